"""A designer's work, from the first page to the saved file. `python -m unittest discover tests/workbench` runs all."""

import json
import re

from harness import PALLADIUM, POOL, ROOT, Case
from playwright.sync_api import expect


class Editing(Case):
    def assert_figures_are_those_of_run(self) -> None:
        self.final()
        result = self.run_json()
        self.assertEqual(self.export("The figures"), result)
        marks = self.page.locator("[data-chart=matchups] .marks rect")
        tips = [str(mark.get_attribute("data-tip")).split("\n") for mark in marks.all()]
        shown = {tip[0]: float(tip[1].split("%")[0]) for tip in tips}
        matchups = json.loads(result)["matchups"]
        self.assertEqual(len(shown), len(matchups))
        for it in matchups:
            self.assertAlmostEqual(
                shown[f"{it['a']} v {it['b']}, level {it['level_a']}"], 100 * it["score_a"], delta=0.051
            )

    def test_palladium_from_a_level_table_to_the_saved_file(self) -> None:
        page = self.start(PALLADIUM)
        before = self.score("Assassin")
        self.click("Assassin")
        for _ in range(3):
            self.field("styles.assassin.4.damage").press("ArrowDown")
        self.assertLess(self.score("Assassin"), before - 5)
        expect(page.locator(".standing", has_text="Assassin")).to_contain_text("▼")
        page.get_by_label("Add to Assassin, level 2", exact=True).select_option(label="Move: kick")
        self.click("Remove Assassin, level 3, pull")
        self.tab("Fighters")
        self.enter("fighters.Basic.ps", "18")
        self.field("fighters.Basic.weapon").select_option("knife")
        self.tab("Gear")
        self.enter("weapons.knife.damage", "1D4")
        self.tab("Rulings")
        self.field("rulings.knockout").select_option("stuns")
        self.tab("House rules")
        page.get_by_role("switch", name="Wounds").check()
        self.enter("rules.wounds.numbers.penalty", "3")

        saved = self.save()
        for wanted in ["4 = { damage = 1 }", '2 = { moves = ["kick"] }', "ps = 18", '"stuns"', "penalty = 3", '"1D4"']:
            self.assertIn(wanted, saved)
        kept = [line for line in PALLADIUM.splitlines() if line and not line.startswith("Basic")]
        self.assertEqual([line for line in saved.splitlines() if line in kept], kept)
        self.assertEqual([it.name for it in self.folder.iterdir()], ["game.toml"])
        self.assert_figures_are_those_of_run()
        self.assertIn("+1 to damage", self.export("Printable tables"))
        self.assertIn("Who beats whom?", self.export("The report"))

    def test_blocking_pool_from_a_move_to_the_saved_file(self) -> None:
        page = self.start(POOL)
        before = self.score("Wild")
        self.enter("moves.haymaker.cost", "0")
        self.assertGreater(self.score("Wild"), before + 5)
        self.enter("moves.haymaker.cost", "4")
        expect(self.source()).to_have_value(POOL)
        self.tab("Moves")
        self.create("+ New move", "elbow")
        self.enter("moves.elbow.drain", "3")
        self.tab("Tactics")
        page.get_by_label("Add to Careful").fill("elbow if safe")
        page.keyboard.press("Enter")
        self.click("Move Careful, entry 3 up")
        self.click("Move Careful, entry 2 up")
        self.final()
        self.assertIn('careful = ["elbow if safe", "hook if safe", "jab"]', self.save())
        self.assert_figures_are_those_of_run()

        self.tab("Teams")
        self.create("+ New team", "Pair")
        self.enter("teams.Pair.Careful", "3")
        self.assertIn("# He swings at anything.\n[fighters.Wild]", self.save())
        self.assertEqual(self.export("The figures"), self.run_json())

    def test_each_new_thing_starts_out_valid(self) -> None:
        for text in [PALLADIUM.replace("20_000", "20"), POOL.replace("10_000", "20")]:
            page = self.start(text)
            self.tab("House rules")
            self.create("+ New rule", "rage")
            page.get_by_role("switch", name="Rage").check()
            self.click("+ Add a modifier")
            page.get_by_label("More for Rage", exact=True).select_option("when")
            self.click("+ Add a trigger")
            for key in ["tracks", "moves", "actions", "reactions"]:
                page.get_by_label("More for Rage", exact=True).select_option(key)
                page.get_by_label(f"Add to Rage, {key}", exact=True).fill(f"my{key}")
                page.keyboard.press("Enter")
            self.tab("Scenario")
            self.click("+ Add an expectation")
            saved = self.save()
            for wanted in [
                "{ damage = 1 }]",
                "when =",
                "mytracks",
                "mymoves",
                "myactions",
                "myreactions",
                "[[expect]]",
            ]:
                self.assertIn(wanted, saved)

    def test_with_no_file_he_starts_from_an_example_and_imports_a_table(self) -> None:
        self.serve()
        page = self.visit()
        expect(page.locator(".standing .who")).to_have_text(["Basic", "Expert", "Assassin"])
        self.click("Paste a table…")
        page.locator("dialog textarea").fill(
            "Hand to Hand: Street\nLevel 1: Three attacks per melee.\nLevel 2: +4 to parry."
        )
        expect(page.locator(".preview")).to_contain_text("+4 to parry")
        self.click("Add to the scenario")
        expect(self.field("styles.street.2.parry")).to_have_value("+4")
        expect(page.locator(".standing .who")).to_have_text(["Basic", "Expert", "Assassin", "Street"])
        self.click("Save")
        page.get_by_label("File name").fill("game")
        page.keyboard.press("Enter")
        expect(page.locator(".file")).to_have_text("game.toml · saved")
        self.assertIn("[styles.street]", self.file.read_text())

    def test_every_example_is_read_and_has_every_form(self) -> None:
        examples = self.serve().ask("examples")["examples"]
        self.assertEqual({it["system"] for it in examples}, {"palladium", "blocking-pool"})
        for example in examples:
            self.assertEqual(self.server.ask("read", text=example["text"])["errors"], [])
        for name in ["brawl", "blocking-pool-combos"]:
            page = self.start(
                re.sub(r"(?m)^duels = .*$", "", (ROOT / f"scenarios/{name}.toml").read_text()).replace(
                    "title", "duels = 50\ntitle", 1
                )
            )
            for tab in page.locator(".rail [role=tab]").all():
                tab.click()
                expect(page.locator(".pane :is(h2, textarea)").first).to_be_visible()

    def test_errors_show_at_their_lines_and_the_last_good_result_stays(self) -> None:
        page = self.start(PALLADIUM)
        score = page.locator(".score").first.inner_text()
        self.source().fill(PALLADIUM.replace('"expert"', '"exprt"'))
        self.status("error")
        expect(page.locator(".line.error")).to_contain_text("exprt")
        expect(page.locator(".remarks")).to_contain_text(re.compile("Line 9.*expert"))
        expect(page.locator(".score").first).to_have_text(score)
        self.source().fill(PALLADIUM.replace('"basic" }', '"basic", ps = 19 }'))
        self.tab("Fighters")
        expect(self.field("fighters.Basic.ps")).to_have_value("19")
        self.enter("fighters.Basic.sdc", "lots")
        expect(self.field("fighters.Basic.sdc")).to_have_attribute("aria-invalid", "true")
        self.assertNotIn("lots", self.source().input_value())

    def test_no_older_answer_is_shown_as_current(self) -> None:
        page = self.start(PALLADIUM)
        self.tab("Scenario")
        self.field("duels").fill("10000000000")
        self.field("duels").press("Enter")
        self.assertIn(page.locator(".results").get_attribute("data-status"), ["busy", "rough"])
        self.status("rough")
        expect(page.locator(".status")).to_contain_text("Provisional")
        self.enter("duels", "1000")
        page.wait_for_timeout(500)
        expect(page.locator(".status")).to_have_text("Final · 1,000 duels a matchup")

    def test_a_baseline_the_history_and_a_matchup(self) -> None:
        page = self.start(PALLADIUM)
        self.enter("styles.basic.4.attacks", "2")
        stronger = self.score("Basic")
        self.click("Pin as baseline")
        self.click("History")
        page.get_by_role("button", name="Name").first.click()
        page.get_by_label("The step's name").fill("Quick hands")
        page.keyboard.press("Enter")
        page.keyboard.press("Escape")
        page.keyboard.press("Control+z")
        self.enter("styles.basic.2.parry", "3")
        self.assertLess(self.score("Basic"), stronger)
        expect(page.locator("[data-chart=standings]")).to_contain_text("baseline")
        self.tab("Changes")
        expect(page.locator(".results .findings")).to_contain_text("2 inputs changed, and 4 of 6 matchups moved")
        self.click("History")
        page.get_by_role("button", name="Quick hands").click()
        page.keyboard.press("Escape")
        expect(self.field("styles.basic.2.parry")).to_have_value("+2")
        self.assertEqual(self.score("Basic"), stronger)

        self.tab("Balance")
        self.final()
        page.locator("[data-chart=matchups]").focus()
        # The focus scrolls the chart into view. The page hears of that a frame later, and would drop the first key's tip.
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        for key in ["ArrowRight", "ArrowRight", "ArrowDown"]:
            page.keyboard.press(key)
        expect(page.locator(".tip")).to_contain_text(re.compile(r"Basic v Assassin, level 4[\d.]+%.*Range [\d.]+ to"))
        page.keyboard.press("Enter")
        expect(page.locator("#dialog-title")).to_have_text("Basic (level 4) against Assassin (level 4)")
        expect(page.locator("dialog [data-chart=damage-a-blow]")).to_be_visible()
        self.tab("One fight")
        first = page.locator(".story").inner_text()
        self.assertIn("d20", first)
        self.click("Roll another fight")
        expect(page.locator(".story")).to_contain_text("seed 2")

    def test_each_study_answers_and_a_suggestion_is_one_click(self) -> None:
        text = PALLADIUM.replace("[3, 4]", "[2]").replace('Expert = { style = "expert" }', "")
        page = self.start(text + "\n[defaults]\nsdc = 0\nhit_points = 6\n\n[[expect]]\nmin = 0.4\nmax = 0.6\n")
        before = self.score("Assassin")
        self.tab("Studies")
        page.get_by_label("For whom").first.select_option("Basic")
        for study in ["Worth", "Rulings", "Sweep", "Advise", "Check", "Tune"]:
            self.click(study)
            expect(page.locator(".run pre").last).to_contain_text(f"duelsim {study.lower()} game.toml")
            if study != "Tune":
                self.click("All studies")
        self.click("All studies")
        self.click("Show it again")
        page.get_by_role("button", name="Apply").last.click()
        self.assertLess(abs(self.score("Assassin") - 50), abs(before - 50) - 5)


class Keeping(Case):
    def edit(self) -> None:
        self.enter("styles.basic.2.parry", "5")
        while "parry = 5" not in self.draft():
            self.page.wait_for_timeout(20)

    def draft(self) -> str:
        path = self.folder / ".game.toml.duelsim-draft"
        return path.read_text() if path.exists() else ""

    def test_a_reload_and_a_restart_lose_no_edit(self) -> None:
        page = self.start(PALLADIUM)
        self.edit()
        page.reload()
        expect(self.field("styles.basic.2.parry")).to_have_value("+5")
        self.server.stop()
        expect(page.locator(".notice")).to_contain_text("The workbench has stopped. Your edits are kept.")
        self.serve("game.toml")
        self.visit()
        expect(self.field("styles.basic.2.parry")).to_have_value("+5")
        self.assertEqual(self.file.read_text(), PALLADIUM)
        self.click("Undo")
        expect(self.field("styles.basic.2.parry")).to_have_value("+2")

    def test_a_bad_draft_never_disables_the_page(self) -> None:
        draft = self.folder / ".game.toml.duelsim-draft"
        draft.write_text('{"text": "cut sh')
        page = self.start(PALLADIUM)
        expect(page.locator(".notice")).to_contain_text("could not be read")
        self.assertEqual([it.read_text() for it in self.folder.glob("*edited*")], ['{"text": "cut sh'])
        draft.write_text(json.dumps({"text": "not [ toml", "steps": [None], "at": {}, "baseline": 3, "saved": []}))
        page.reload()
        expect(self.source()).to_have_value("not [ toml")
        self.click("Undo")
        self.final()

    def test_a_change_on_disk_is_never_overwritten_unasked(self) -> None:
        page = self.start(PALLADIUM)
        theirs = PALLADIUM.replace("Three styles", "Theirs")
        self.file.write_text(theirs)
        expect(page.locator("h1").first).to_have_text("Theirs")
        self.edit()
        self.file.write_text(theirs + "# again\n")
        self.click("Save")
        expect(page.locator("#dialog-title")).to_have_text("game.toml has changed on disk")
        self.click("Cancel")
        page.reload()
        self.click("Save")
        expect(page.locator("#dialog-title")).to_have_text("game.toml has changed on disk")
        self.assertEqual(self.file.read_text(), theirs + "# again\n")
        self.click("Replace it")
        expect(page.locator(".file")).to_have_text("game.toml · saved")
        self.assertIn("parry = 5", self.file.read_text())

    def test_saving_keeps_line_ends_and_permissions(self) -> None:
        self.start(PALLADIUM.replace("\n", "\r\n"))
        self.file.chmod(0o640)
        self.edit()
        saved = self.save()
        self.assertEqual(self.file.read_bytes(), saved.replace("\n", "\r\n").encode())
        self.assertEqual(self.file.stat().st_mode & 0o777, 0o640)

    def test_an_older_tab_does_not_replace_the_draft_of_a_newer_one(self) -> None:
        older = self.start(PALLADIUM)
        self.visit()
        self.edit()
        self.page = older
        self.enter("styles.basic.2.parry", "1")
        expect(older.locator(".notice")).to_contain_text("another tab")
        self.assertIn("parry = 5", self.draft())
