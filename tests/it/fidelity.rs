//! What the studies measure, and what the sheets and the book print, is what the scenario plays.

use serde_json::Value;

use crate::desk::{Desk, says};

fn palladium(rest: &str) -> Desk {
    Desk::with(&[("s.toml", &format!("system = 'palladium'\nduels = 2000\n{rest}"))])
}

fn pool(rest: &str) -> Desk {
    Desk::with(&[("s.toml", &format!("system = 'blocking-pool'\nduels = 2000\n{rest}"))])
}

/// A's exact score in the first matchup.
fn solved(desk: &Desk, flags: &str) -> f64 {
    let result = desk.run(0, format!("solve s.toml --json --no-report {flags}").trim()).json();
    result["matchups"][0]["score_a"].as_f64().unwrap()
}

/// The items of one of the lists of A's worth.
fn worth(desk: &Desk, list: &str) -> Vec<Value> {
    desk.run(0, "worth s.toml --fighter A --json --no-report").json()[list].as_array().unwrap().clone()
}

#[track_caller]
fn item<'a>(items: &'a [Value], start: &str) -> &'a Value {
    let found = items.iter().find(|item| item["label"].as_str().unwrap().starts_with(start));
    found.unwrap_or_else(|| panic!("no `{start}` among {:?}", Vec::from_iter(items.iter().map(|it| &it["label"]))))
}

#[track_caller]
fn assert_holds(figure: &Value, truth: f64) {
    let [low, high] = [0, 1].map(|end| figure["interval"][end].as_f64().unwrap());
    assert!(low - 1e-9 <= truth && truth <= high + 1e-9, "{truth} is outside {figure}");
}

#[test]
fn a_key_that_the_foe_leaves_out_is_swapped_for_its_default() {
    let desk = palladium("defaults = { style = 'basic', hit_points = 4 }\nfighters = { A = { sdc = 21 }, B = {} }");
    assert_holds(&item(&worth(&desk, "differences"), "sdc: 21 instead of 20")["worth"], solved(&desk, "") - 0.5);
}

#[test]
fn keys_that_need_each_other_are_swapped_together() {
    let desk = pool(
        "defaults = { hit_points = 8, tactic = ['hook'] }
fighters = { A = { feats = ['combat-martial-arts', 'toughness'], movesets = ['boxing'], dex = 14 }, B = {} }",
    );
    let differences = worth(&desk, "differences");
    let feats = item(&differences, "feats:");
    assert!(feats["label"].as_str().unwrap().ends_with(", and movesets: [boxing] instead of the default"), "{feats}");
    assert_holds(&feats["score_without"], solved(&desk, "--set fighters.A={dex=14}"));
}

#[test]
fn a_training_is_no_difference_under_another_key_and_totals_are_told_of() {
    let desk = palladium(
        "defaults = { style = 'basic', hit_points = 4, sdc = 4, totals = true }
fighters = { A = { skills = ['boxing'] }, B = { training = ['boxing'] } }",
    );
    assert!(worth(&desk, "differences").iter().all(|it| it["exercised"] == false));
    assert_eq!(item(&worth(&desk, "items"), "boxing")["label"], "boxing, apart from what his totals hold");
}

#[test]
fn a_swapped_row_brings_nothing_from_the_foes_other_rows() {
    let desk = palladium(
        "levels = 3
defaults = { hit_points = 4, sdc = 4 }
fighters = { A = { style = 'x' }, B = { style = 'y' } }
styles.x = { 1 = { attacks = 2 }, 2 = { move_strike = { throw = 1 }, move_dice = { kick = '1D4' } } }
styles.y = { 1 = { attacks = 2 }, 3 = { move_strike = { punch = 5 }, move_dice = { punch = '2D6' } } }",
    );
    assert_eq!(item(&worth(&desk, "differences"), "row 2")["exercised"], false);
}

#[test]
fn a_feat_keeps_its_place_and_a_rule_for_everyone_is_given_to_nobody_alone() {
    let desk = pool(
        "defaults = { hit_points = 12, tactic = ['hook'], feats = ['double', 'add'] }
fighters = { A = {}, B = {} }
feats = { add.house_rules = 'add', double.house_rules = 'double', shared.house_rules = 'shared' }
rules.add.when = [{ on = 'damage', do = 'damage += 3' }]
rules.double.when = [{ on = 'damage', do = 'damage *= 2' }]
rules.shared = { everyone = true, modify = [{ attack = 5 }] }",
    );
    let items = worth(&desk, "items");
    assert!(item(&items, "double")["with"][0].as_str().unwrap().ends_with(r#"["double", "add"]"#));
    assert!(items.iter().all(|it| it["label"] != "adding shared"));
}

#[test]
fn what_tune_prints_can_be_pasted_over_any_built_in_table() {
    let desk = palladium(
        "levels = 3
defaults = { style = 'basic', hit_points = 4 }
fighters = { A = { skills = ['athletics'], sdc = 4, totals = false }, B = { sdc = 8 } }",
    );
    let edit = "trainings.athletics.1.parry";
    let tune = desk.run(0, &format!("tune s.toml --edits 1 --adapt 0 --may {edit}=0,5 --json --no-report")).json();
    let edited = solved(&desk, &format!("--set {edit}=0"));
    desk.write("s.toml", &format!("{}\n{}", desk.read("s.toml"), tune["toml"].as_str().unwrap()));
    assert_eq!(solved(&desk, ""), edited);
}

#[test]
fn a_style_that_tune_is_to_keep_is_not_changed_through_its_parent() {
    let desk = palladium(
        "levels = 2
fighters = { A = { style = 'street' }, B = { style = 'basic' }, C = { style = 'expert' } }
styles.street = { extends = 'basic', 3 = { strike = 1 } }",
    );
    let tune = "tune s.toml --edits 1 --adapt 0 --may styles.basic --json --no-report";
    let edits = |flags: &str| {
        let output = desk.command(&format!("{tune}{flags}")).output().unwrap();
        String::from_utf8(output.stdout).unwrap().contains("[styles.basic]")
    };
    assert!(edits("") && !edits(" --keep styles.street"));
}

#[test]
fn the_audits_advice_leaves_an_heir_his_list() {
    let desk = palladium(
        "levels = 3\nfighters = { A = { style = 'basic', tactic = ['punch'] }, B = { extends = 'A', sdc = 22 } }",
    );
    let said = desk.run(0, "run s.toml --out out").out.replace("\n  ", " ");
    says(&said, &["fighters.A.tactic=adaptive", r#"fighters.B.tactic=["punch"]"#]);
}

#[test]
fn a_duel_from_a_file_is_the_files_own_matchup() {
    let desk = palladium(
        "defaults = { style = 'expert', hit_points = 4, sdc = 4 }
matchups = [['Armed', 'Unarmed']]
fighters.Sire = { tactics = ['standard', 'slugger'] }
fighters.Armed = { extends = 'Sire', weapon = 'knife', tactic = 'standard' }
fighters.Unarmed = { extends = 'Armed', weapon = 'none' }
fighters.Bystander = {}",
    );
    for edit in ["--set fighters.Armed.ps=18", "--set fighters.Sire.ps=18"] {
        let duel = desk.run(0, &format!("duel Armed Unarmed --in s.toml --duels 1e9 --json {edit}")).json();
        assert!((duel["matchups"][0]["score_a"].as_f64().unwrap() - solved(&desk, edit)).abs() < 1e-9, "{edit}");
    }
    let replaced = "--set fighters.Armed.bonus.strike=2 --set fighters.Armed.bonus=none --set fighters.Armed.iq=9";
    says(&desk.run(0, &format!("duel Armed Unarmed --in s.toml --json {replaced}")).err, &["changes no duel"]);
    says(&desk.run(2, "duel Armed Unarmed --in s.toml --set fighters.Bystander.ps=18").err, &["Bystander"]);
}

#[test]
fn an_exception_excuses_only_what_it_names() {
    let fighters = "defaults = { hit_points = 4, sdc = 0 }
fighters = { A = { style = 'untrained' }, B = { style = 'basic' }, C = { style = 'expert' } }";
    let field = |except| {
        palladium(&format!("{fighters}\nexpect = [{{ field = true, a = 'A', min = 0.45, except = [{except}] }}]"))
    };
    says(&field("{ a = 'A', b = 'B', reason = 'known' }").run(1, "check s.toml --no-report").err, &["part of a mean"]);
    field("{ a = 'A', reason = 'known' }").run(0, "check s.toml --no-report");

    let kickers = |names| {
        palladium(&format!(
            "defaults = {{ style = 'basic', level = 5, tactic = ['kick', 'parry'] }}\nfighters = {{ A = {{}}, B = {{}} }}
expect = [{{ metric = 'use', move = 'kick', max = 0.5, except = [{{ a = {names}, reason = 'a kicker' }}] }}]"
        ))
    };
    kickers("'A'").run(1, "check s.toml --no-report");
    kickers("['A', 'B']").run(0, "check s.toml --no-report");
}

#[test]
fn diff_prints_the_scenarios_own_moves_at_levels_that_nobody_reaches() {
    let desk = palladium(
        "moves = { karate-kick.damage = '5D6', claw = { damage = '2D6 M.D.', house_rules = 'sharp' } }
rules.sharp.modify = [{ strike = 1 }]
styles.s = { 1 = { attacks = 4, strike = 1 }, 9 = { moves = ['karate-kick', 'claw'] } }
fighters = { A = { style = 's' }, B = { style = 'basic' } }",
    );
    desk.write("old.json", &desk.run(0, "run s.toml --json --no-report").out);
    desk.write("new.json", &desk.run(0, "run s.toml --json --no-report --set styles.s.1.strike=2").out);
    let said = desk.run(0, "diff old.json new.json").out;
    says(&Vec::from_iter(said.split_whitespace()).join(" "), &["(does 5D6 damage)", "2D6 M.D."]);
}

#[test]
fn diff_sees_that_a_team_was_seated_anew() {
    let desk = palladium(
        "defaults = { style = 'basic', hit_points = 4, sdc = 0 }
fighters = { Boss = { level = 8 }, Thug = {}, Hero = { target = 'first' } }
teams = { Gang = { Boss = 1, Thug = 1 }, Alone = ['Hero'] }",
    );
    desk.write("old.json", &desk.run(0, "run s.toml --json --no-report").out);
    desk.write("new.json", &desk.run(0, "run s.toml --json --no-report --set teams.Gang={Thug=1,Boss=1}").out);
    says(&desk.run(0, "diff old.json new.json").out, &["teams.Gang", "seated as Thug, Boss"]);
}

#[test]
fn a_rule_is_worded_as_it_plays() {
    let desk = palladium(
        "fighters = { A = { style = 'basic' }, B = { style = 'basic' } }
rules.lucky = { tracks.luck = { max = 3, start = 2 }, when = [{ on = 'hit', if = 'me.luck > 0', do = 'foe.health −= 3' }] }
rules.slow = { text = 'He has -{p} to strike.', numbers.p = '1 + me.level', modify = [{ strike = '-p' }] }",
    );
    let book = |name| desk.run(0, &format!("show {name} --book --in s.toml")).out.replace('\n', " ");
    says(&book("lucky"), &["loses 3 health", "starting at 2"]);
    says(&book("slow"), &["-(1 + me.level)"]);
}

#[test]
fn a_list_is_judged_without_what_he_is_barred_from() {
    let warnings = |keys: &str| {
        let fighters =
            format!("defaults = {{ style = 'basic', level = 5 }}\nfighters = {{ A = {{ {keys} }}, B = {{}} }}");
        palladium(&fighters).run(0, "run s.toml --duels 1 --no-report").err
    };
    says(&warnings("tactic = ['kick', 'parry'], without = 'parry'"), &["never defends"]);
    assert!(!warnings("tactic = ['karate-kick', 'parry'], without = 'kick'").contains("he has `kick`"));
    assert!(
        !warnings("tactic = ['kick', 'simultaneous-attack'], house_rules = 'simultaneous-attack'")
            .contains("never defends")
    );
}

#[test]
fn a_sheet_says_what_is_played() {
    let desk = palladium(
        "trainings.wp-guard = { trained = false, 1 = { parry = 3, strike_with = { club = 1 } } }
fighters.A = { style = 'basic', level = 5, wp = 'guard', without = 'kick', bonus = { critical = 17, move_critical.kick = 20 } }
fighters.B = { style = 'basic' }",
    );
    let sheet = desk.run(0, "show A --in s.toml").out;
    says(&sheet, &["kick critical on 17-20", "does without"]);
    assert!(!sheet.contains("he holds no weapon"), "{sheet}");
    says(&desk.run(0, "run s.toml --duels 1 --no-report").err, &["`trained` does nothing"]);
    assert!(!desk.run(0, "show wp-guard --book --in s.toml").out.contains("costs an attack"));

    let desk =
        pool("levels = 6\nfighters = { A = { bab = 6, weapon = { damage = '2d6', two_handed = true } }, B = {} }");
    let [fixed, rising] = ["A", "B"].map(|name| desk.run(0, &format!("show {name} --in s.toml")).out);
    assert!(
        fixed.contains("two-handed") && !fixed.contains("+1 attack") && rising.contains("+1 attack"),
        "{fixed}{rising}"
    );
}

#[test]
fn a_duels_edits_keep_their_order_and_its_advice_leaves_an_heir_his_list() {
    let desk = palladium(
        "levels = 3
defaults = { style = 'basic', bonus = { strike = 0 } }
fighters = { A = { tactic = ['punch'] }, B = { extends = 'A', sdc = 22 }, C = { extends = 'A' } }",
    );
    let edits = "--set defaults.bonus.strike=5 --set fighters.A.bonus.damage=1 --set fighters.B.bonus.damage=0";
    let duel = desk.run(0, &format!("duel A B --in s.toml --duels 1e9 --json {edits}")).json();
    assert!((duel["matchups"][0]["score_a"].as_f64().unwrap() - solved(&desk, edits)).abs() < 1e-9);
    let said = desk.run(0, "duel A B --in s.toml").out;
    assert!(said.contains(r#"fighters.B.tactic=["punch"]"#) && !said.contains("fighters.C"), "{said}");
}

#[test]
fn the_advice_to_adapt_can_be_followed_where_matchups_name_a_tactic() {
    let desk = palladium(
        "matchups = [['A (standard)', 'B'], ['A (slugger)', 'B']]
defaults = { style = 'basic', hit_points = 4, sdc = 0 }
fighters = { A = { tactics = ['standard', 'slugger'] }, B = {} }",
    );
    let study = desk.run(0, "rulings s.toml --json --no-report").json();
    let edits = study["adaptive_edits"].as_array().unwrap().iter().map(|it| it.as_str().unwrap().replace(' ', ""));
    let flags = Vec::from_iter(edits.map(|edit| format!("--set {edit}"))).join(" ");
    assert!((solved(&desk, &flags) - 0.5).abs() < 0.01, "{flags}");
}

const GANG: &str = "defaults = { style = 'basic', hit_points = 4, sdc = 0 }
matchups = [['Hero', 'Gang']]
fighters = { Hero = { style = 'expert', level = 6, sdc = 20 }, Boss = { level = 2 }, Thug = {} }";

#[test]
fn the_numbers_in_a_match_are_those_who_fought() {
    let desk = palladium(&format!("{GANG}\nteams.Gang = ['Thug', 'Thug']"));
    let sweep = desk.run(0, "sweep s.toml fighters.Thug.count=1,10 --json --no-report").json();
    assert_eq!([&sweep["matches"][0]["beats"]["count"], &sweep["matches"][0]["falls_to"]["count"]], [2, 20]);
    let heirs = "--set fighters.Boss.extends=Thug --set teams.Gang=['Boss','Thug']";
    let sweep = desk.run(0, &format!("sweep s.toml fighters.Thug.count=1,10 {heirs} --json --no-report")).json();
    assert!(sweep["matches"][0].is_null(), "{}", sweep["matches"]);
    let three = desk.run(0, "how-many Thug Boss --in s.toml --set fighters.Thug.count=3 --duels 500 --json").json();
    assert_eq!(three["matches"][0]["fighter"], "3 x Thug");
}

#[test]
fn tune_prints_a_whole_team_in_its_seats() {
    let desk = palladium(&format!("{GANG}\nteams.Gang = ['Thug', 'Boss']"));
    let output = desk.command("tune s.toml --edits 1 --adapt 0 --may teams.Gang.Thug=1..8 --no-report").output();
    let said = String::from_utf8(output.unwrap().stdout).unwrap();
    assert!(said.contains("[teams.Gang]\nThug = ") && said.contains("\nBoss = 1"), "{said}");
}

#[test]
fn a_row_is_valued_apart_from_a_rule_for_everyone() {
    let desk = palladium(
        "defaults = { style = 'x', hit_points = 4, sdc = 4 }
fighters = { A = {}, B = {} }
styles.x.1 = { attacks = 2, strike = 3, house_rules = 'shared' }
rules.shared = { everyone = true, modify = [{ strike = 5 }] }",
    );
    let bare = solved(&desk, "--set styles.y={1={house_rules='shared'}} --set fighters.A.style=y");
    assert_holds(&item(&worth(&desk, "items"), "x 1")["score_without"], bare);
}

#[test]
fn an_allys_blows_do_not_pass_for_his_own() {
    let desk = pool(
        "defaults = { level = 4, hit_points = 10 }
fighters = { A = { feats = ['combat-martial-arts'] }, Ally = { weapon = 'longsword' }, B = {} }
teams = { Red = ['A', 'Ally'], Blue = { B = 2 } }",
    );
    let combinations = worth(&desk, "combinations");
    assert!(
        combinations.iter().any(|it| it["exercised"] == true) && combinations.iter().all(|it| it["play"].is_null())
    );
}

#[test]
fn a_mean_against_the_field_is_that_of_the_standings() {
    let desk = palladium(
        "levels = [1, 8]
defaults = { style = 'basic', hit_points = 4, sdc = 4 }
matchups = [['Boss', 'Rat'], ['Boss', 'Hero'], ['Hero', 'Boss']]
fighters = { Boss = { level = 5 }, Rat = { level = 2 }, Hero = {} }
expect = [{ a = 'Boss', field = true, min = 0.99, except = [{ levels = 8, reason = 'outgrown' }] }]",
    );
    let scores = desk.run(0, "solve s.toml --set expect=none --json --no-report").json();
    let score = |at: usize| scores["matchups"][at]["score_a"].as_f64().unwrap();
    let said = desk.run(1, "check s.toml --no-report").out;
    for (verdict, level, at) in [("FAIL", 1, 1), ("known", 8, 2)] {
        let line = said.lines().find(|line| line.contains(&format!("Boss 5 against the field {level} ")));
        says(line.unwrap_or(&said), &[verdict, &format!("{:.1}%", 50.0 * (score(0) + score(at)))]);
    }
    // His own level names him too.
    desk.run(
        0,
        "check s.toml --no-report --set expect=[{a='Boss',field=true,min=0.99,except=[{levels=5,reason='x'}]}]",
    );
    desk.run(0, "check s.toml --no-report --set expect=[{a='Boss',field=true,levels=5,min=0.5}]");
    let by_the_foes_level = "--set expect=[{a='Boss',b='Rat',levels=2,max=0.5}]";
    says(&desk.run(1, &format!("check s.toml --no-report {by_the_foes_level}")).out, &["Boss 5 against Rat 2"]);
}

#[test]
fn diff_pairs_a_team_whose_member_has_changed_level_and_tells_of_stalemates() {
    let desk = palladium(
        "levels = [2, 3]
defaults = { style = 'basic', hit_points = 9, sdc = 9 }
fighters = { Hero = { level = 4 }, Medic = {}, Thug = {} }
teams = { Party = ['Hero', 'Medic'], Gang = { Thug = 2 } }",
    );
    let diff = desk.run(0, "diff s.toml s.toml --set fighters.Hero.level=5 --json --no-report").json();
    assert_eq!(diff["compared"], 2);
    says(&desk.run(0, "diff s.toml s.toml --set max_rounds=1 --no-report").out, &["But draws have become common"]);
}

#[test]
fn a_jump_is_put_down_to_his_own_numbers_too() {
    let desk = palladium(
        "levels = '3-6'\nfighters = { A = { style = 'basic', ps = '10 + (level / 5) * 20' }, B = { style = 'expert' } }",
    );
    desk.run(0, "solve s.toml --out out");
    says(&desk.read("out/index.html"), &["ps 30 and +1 strike"]);
}

#[test]
fn the_book_has_a_move_set_that_teaches_only_a_rule() {
    let desk = pool("movesets.zen.house_rules = ['momentum']\nfighters = { A = {}, B = {} }");
    says(&desk.run(0, "show zen --book --in s.toml").out, &["Move Set: Zen", "momentum"]);
}
