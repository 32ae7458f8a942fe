"""What makes the workbench safe to leave running."""

import json
import time
from pathlib import Path

from harness import PALLADIUM, PATIENCE, Case
from playwright.sync_api import expect

ENDLESS = PALLADIUM.replace("20_000", "1_000_000_000_000")


class Guards(Case):
    def status_of(self, path: str, body: bytes | None = None, **headers: str) -> int:
        with self.server.request(path, body, **headers) as response:
            return response.status

    def test_it_listens_on_loopback_alone(self) -> None:
        port = f":{self.serve().port:04X}"
        sockets = [
            line.split() for name in Path("/proc/net").glob("tcp*") for line in name.read_text().splitlines()[1:]
        ]
        self.assertEqual([it[1] for it in sockets if it[1].endswith(port) and it[3] == "0A"], [f"0100007F{port}"])

    def test_it_needs_its_token_its_host_and_its_origin(self) -> None:
        server = self.serve()
        page, read, body = f"/?token={server.token}", f"/{server.token}/api/read", b'{"text": ""}'
        self.assertEqual([self.status_of(page), self.status_of(read, body)], [200, 200])
        self.assertEqual(self.status_of(read, body, Origin=f"http://127.0.0.1:{server.port}"), 200)
        for path in ["/", "/?token=", page[:-1], page + "0", "/app.js", f"/{'0' * 32}/app.js"]:
            self.assertEqual(self.status_of(path), 403, path)
        self.assertEqual(self.status_of("/api/read", body), 403)
        for host in [f"elsewhere.test:{server.port}", "127.0.0.1:1", f"127.0.0.1.elsewhere.test:{server.port}"]:
            self.assertEqual(self.status_of(page, Host=host), 403, host)
        for origin in ["http://elsewhere.test", "null", "http://127.0.0.1:1"]:
            self.assertEqual(self.status_of(read, body, Origin=origin), 403, origin)
        self.assertNotEqual(self.serve().token, server.token)

    def test_it_reads_and_writes_only_within_the_folder(self) -> None:
        outside = self.folder.parent / "outside.toml"
        outside.write_text("private_words = 1\n")
        (self.folder / "link.toml").symlink_to(outside)
        (self.folder / ".game.toml.duelsim-draft").symlink_to(outside)
        (self.folder / "inside.toml").write_text("moves.kick.cost = 2\n")
        self.file.write_text(PALLADIUM)
        server = self.serve("game.toml")
        self.assertEqual(server.ask("read", text=f"include = 'inside.toml'\n{PALLADIUM}")["errors"], [])
        for path in ["../outside.toml", "../missing.toml", str(outside), "link.toml"]:
            errors = json.dumps(server.ask("read", text=f"include = '{path}'\n{PALLADIUM}")["errors"])
            self.assertIn("only within the scenario's folder", errors)
            self.assertNotIn("private_words", errors)
        self.assertIsNone(server.ask("open", tab="t")["draft"])
        server.ask("keep", tab="t", draft={"text": "mine"})
        for name in ["../new.toml", str(outside), "link.toml", ".hidden.toml", "notes.txt"]:
            self.assertIn("refusal", server.ask("save", tab="t", name=name, text="mine", stamp=None), name)
        self.assertTrue(server.ask("save", tab="t", name="inside.toml", text="mine", stamp=None)["is_changed"])
        self.assertEqual(sorted(it.name for it in self.folder.parent.iterdir()), ["game", "outside.toml"])
        self.assertEqual(outside.read_text(), "private_words = 1\n")
        self.assertEqual(self.status_of(f"/{server.token}/..%2Fgame.toml"), 404)

    def test_no_scenario_and_no_request_takes_it_down(self) -> None:
        server = self.serve("--memory", "50")
        read = f"/{server.token}/api/read"
        self.assertEqual(self.status_of(read, b" " * ((8 << 20) + 1)), 413)
        self.assertEqual([self.status_of(read, body) for body in [b"\xff", b"{}", b"[" * 9999]], [400] * 3)
        crowd = "".join(f"F{at} = {{ style = 'basic' }}\n" for at in range(60))
        texts = {
            "is empty": "",
            "too large": PALLADIUM + "#" * (1 << 20),
            "plays up to 2000": PALLADIUM + crowd,
            "cannot solve best play": PALLADIUM + "[defaults]\ntactic = 'optimal'\nhit_points = 9000\n",
            "": "a = " + "[" * 100_000,
        }
        for words, text in texts.items():
            self.assertIn(words, server.ask("live", text=text, view="balance", width=700)["refusal"][0])
        for change in [{"clear": []}, {"reset": ["system"]}, {"set": ["="]}]:
            self.assertIn("refusal", server.ask("edit", text=PALLADIUM, changes=[change]), change)
        self.assertTrue(server.ask("live", text=PALLADIUM, view="report", width=1e99)["picture"]["is_final"])

    def assert_comes_to_rest(self) -> None:
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            before = self.server.processor_seconds()
            time.sleep(0.7)
            if self.server.processor_seconds() - before < 0.02:
                return
        self.fail("the server is still at work")

    def test_a_closed_tab_stops_its_work(self) -> None:
        self.file.write_text(ENDLESS)
        self.serve("game.toml")
        self.visit()
        self.status("rough")
        self.page.close()
        self.assert_comes_to_rest()

    def test_a_study_shows_its_progress_and_can_be_stopped(self) -> None:
        page = self.start(PALLADIUM.replace("[3, 4]", '"1-15"').replace("20_000", "500") + "[defaults]\nsdc = 300\n")
        self.tab("Studies")
        self.click("Advise")
        expect(page.locator(".run [role=status]")).not_to_have_text("Starting…")
        self.enter("styles.basic.2.parry", "3")
        self.click("Stop")
        self.assert_comes_to_rest()

    def test_a_users_text_stays_text(self) -> None:
        markup = "<img src=x onerror=alert(1)></svg>\"'<b id=planted>"
        name = json.dumps(markup)
        text = PALLADIUM.replace('"Three styles"', name).replace("Basic =", f"{name} =")
        page = self.start(f"house_rules = ['own']\n{text}\n[rules.own]\ntext = {name}\nmodify = [{{ damage = 1 }}]\n")
        expect(page.locator("h1").first).to_have_text(markup)
        self.enter("styles.basic.2.parry", "4")
        for tab in page.get_by_role("tab").all():
            tab.click()
            self.final()
            self.assertEqual(page.locator("#planted, img[src=x]").count(), 0)
        page.locator(".standing").first.click()
        expect(page.locator("#dialog-title")).to_contain_text(markup)
        for tab in page.locator("dialog [role=tab]").all():
            tab.click()
            self.assertEqual(page.locator("#planted, img[src=x]").count(), 0)
