//! A file means what its author meant, or he is told why not.

use crate::input::InputError;
use crate::scenario::{Draft, Edit, Scenario};

const PALLADIUM: &str = "system = 'palladium'\ndefaults.style = 'expert'";
const POOL: &str = "system = 'blocking-pool'";

/// A scenario of A, who has these keys, against B.
fn load(top: &str, keys: &str, rest: &str) -> Result<Scenario, InputError> {
    Draft::parse("a.toml", &format!("{top}\nfighters.A = {{ {keys} }}\nfighters.B = {{}}\n{rest}"))?.resolve()
}

fn fact(keys: &str, rest: &str, name: &str) -> String {
    load(PALLADIUM, keys, rest).unwrap().entrants[0].sheet().facts[name].clone()
}

#[track_caller]
fn only_error(top: &str, keys: &str, rest: &str) -> String {
    let error = load(top, keys, rest).unwrap_err();
    assert_eq!(error.errors.len(), 1, "{error}");
    error.message().to_owned()
}

fn warnings(keys: &str, rest: &str) -> String {
    load(PALLADIUM, keys, rest).unwrap().warning_lines().join("\n")
}

#[test]
fn a_diagnostic_keeps_its_span() {
    let quoted = |diagnostic: &crate::input::Diagnostic| {
        let place = diagnostic.place.clone().unwrap();
        place.source.text[place.span].to_owned()
    };
    assert_eq!(quoted(&load(PALLADIUM, "ps = 500", "").unwrap_err().errors[0]), "500");
    assert_eq!(quoted(&load(PALLADIUM, "", "precision = 0.1\nduels = 77").unwrap().diagnostics[0]), "77");
}

#[test]
fn a_misspelt_key_is_not_also_missing() {
    assert!(only_error(PALLADIUM, "armor = { arr = 12, sdc = 30 }", "").contains("`arr`"));
}

#[test]
fn a_warning_on_a_chosen_fighter_names_his_line() {
    let scenario = load(PALLADIUM, "style = 'idle'", "styles.idle.1 = { strike = 1 }").unwrap();
    let warnings = scenario.draft.between(&["A:3", "B"]).unwrap().resolve().unwrap().warning_lines();
    assert!(warnings[0].starts_with("a.toml:3"), "{warnings:?}");
}

#[test]
fn of_a_style_and_a_training_the_better_stands() {
    let row = |roll, behind, dice| {
        format!(
            "{{ attacks = 1, critical = {roll}, knockout = {roll}, death_blow = {roll}, behind = {behind}, \
                 move_critical.punch = {roll}, move_dice.punch = '{dice}' }}"
        )
    };
    let (good, poor) = (row(17, 3, "2D6"), row(20, 2, "1D6"));
    for (style, training) in [(&good, &poor), (&poor, &good)] {
        let rest = format!("styles.own.1 = {style}\ntrainings.more.1 = {training}");
        let found = ["critical", "knockout", "death blow", "from behind", "also"]
            .map(|name| fact("style = 'own', training = 'more'", &rest, name));
        assert_eq!(found, ["17-20", "17-20", "17-20", "x3", "punch 2D6, punch critical on 17-20"]);
    }
}

#[test]
fn the_unit_of_damage_counts() {
    let clash = "weapon = { extends = 'vibro-sword', damage = '1D8 S.D.C.' }";
    assert!(only_error(PALLADIUM, clash, "").contains("set `mega = false`"));
    assert_eq!(fact(&clash.replace(" }", ", mega = false }"), "", "weapon"), "1D8 edged sword");
    assert_eq!(fact("weapon = { damage = '3D6 M.D.' }", "", "weapon"), "3D6 M.D. edged");
    assert!(only_error(PALLADIUM, "weapon = { damage = '3D6 MD', mega = false }", "").contains("set `mega = true`"));

    // A blow with the hilt is his hardest only if it deals Mega-Damage, as the blade does.
    let hardest = |dice: &str| {
        let hilt = format!("moves.hilt = {{ with = 'weapon', common = true, damage = '{dice}' }}");
        load(PALLADIUM, "weapon = 'vibro-sword'", &hilt).unwrap().entrants[0].fighter.hardest(&[])[0].clone()
    };
    assert_eq!(["5D6", "5D6 S.D.C."].map(hardest), ["hilt", "weapon"]);
}

#[test]
fn a_row_that_drops_a_bonus_draws_a_warning() {
    let of = |parent: &str, rows: &str| warnings("", &format!("[styles.own]\nextends = '{parent}'\n{rows}"));
    assert!(
        of("expert", "3 = { moves = ['kick'] }")
            .contains("a.toml:7: this row replaces level 3 of `expert`, and so drops `strike = 2`:")
    );
    assert!(of("judo", "3 = { move_strike = { throw = 2 } }").contains("drops `move_strike.disarm = 1`:"));
    assert!(of("judo", "on_learning = { sdc = 5 }").contains("drops `pp = 1`:"));
    for meant in [
        "3 = { strike = 1 }",
        "3 = { strike = 0 }",
        "3 = { strike = 'none' }",
        "3 = {}\n4 = { attacks = 1, strike = 2 }",
    ] {
        assert_eq!(of("expert", meant), "", "{meant}");
    }
}

#[test]
fn a_fighter_without_attacks_draws_a_warning() {
    let late = "levels = '1-3'\nstyles.late.3.attacks = 1";
    assert!(
        warnings("style = 'late', tactic = 'optimal'", late).starts_with("a.toml:3: A has no attacks at levels 1, 2:")
    );
    assert!(warnings("bonus.attacks = -2", "").contains("A has no attacks at level 1:"));
    assert_eq!(warnings("style = 'late', level = 3", late), "");
}

#[test]
fn known_words_get_their_true_answer() {
    for (top, keys, rest, answer) in [
        (PALLADIUM, "'A.R.' = 12", "", "`natural_ar = 13`"),
        (PALLADIUM, "critical = 19", "", "`bonus = { strike = 1 }`"),
        (PALLADIUM, "", "styles.own.strike = 1", "in a level's row"),
        (PALLADIUM, "", "styles.own.1-2.strike = 1", "is no level"),
        (PALLADIUM, "xp = 9", "", "use one of `level`"),
        (PALLADIUM, "hp = 9, hit_points = 9", "", "given twice"),
        (POOL, "", "moves.jab.regain = 1", "`observe`"),
    ] {
        let message = only_error(top, keys, rest);
        assert!(message.contains(answer) && !message.contains("did you mean"), "{message}");
    }
    let guess = only_error(PALLADIUM, "styel = 'basic'", "");
    assert!(guess.contains("did you mean `style`?") && guess.contains("`hit_points`"), "{guess}");
}

#[test]
fn keys_and_numbers_are_read_as_a_sheet_has_them() {
    assert_eq!(fact("hp = 31, 'S.D.C.' = '1,000'", "defaults.hit_points = 5", "health"), "1031");
    assert_eq!(
        fact("hit_points = '1D4x1,000', sdc = '2k'", "", "health"),
        fact("hit_points = '1D4x1000', sdc = 2000", "", "health")
    );
    assert_eq!(fact("'P.S.' = 19", "", "damage"), "+4");
    assert!(only_error(PALLADIUM, "sdc = '1,5'", "").contains("`1,5`"));
}

#[test]
fn a_users_own_name_may_be_that_of_a_setting() {
    for name in ["precision", "title", "levels", "include"] {
        let scenario =
            load(PALLADIUM, &format!("tactic = '{name}'"), &format!("[tactics]\n{name} = ['hardest', 'parry']"));
        assert_eq!(scenario.unwrap().entrants[0].tactic_name, name);
    }
    assert!(load(PALLADIUM, "", "moves.seed.damage = 3\nstyles.own.1.move_strike.seed = 1").is_ok());
    for slip in ["precision = 0.01", "precision = '1%'", "title = 'Mine'", "levels = ['1-3']", "include = []"] {
        let slip = slip.replace("[]", "['more.toml']");
        let errors = load(PALLADIUM, "", &format!("[tactics]\n{slip}")).unwrap_err().to_string();
        assert!(errors.contains("is a top-level key"), "{errors}");
    }
}

#[test]
fn a_failed_extends_is_the_only_error() {
    let chain: String = (1..=17).map(|at| format!("fighters.F{at}.extends = 'F{}'\n", at - 1)).collect();
    let top = "system = 'palladium'\nfighters.F0.style = 'basic'";
    let error = Draft::parse("a.toml", &format!("{top}\n{chain}")).unwrap().resolve().unwrap_err();
    assert!(error.errors.len() == 1 && error.message().contains("too long"), "{error}");
    assert!(only_error(PALLADIUM, "armor = { extends = 'chian' }", "").contains("`chain`"));
    assert!(
        only_error(POOL, "extends = 'Boxer', movesets = 'boxing', feats = 'weapon-focus'", "")
            .contains("unknown fighter")
    );
}

#[test]
fn none_removes_a_fighter_or_a_piece_of_content() {
    let draft = load(PALLADIUM, "", "fighters.C = {}\nfighters.D = 'none'").unwrap().draft;
    let edited = |edit: &str| draft.edited(&[edit.parse::<Edit>().unwrap()]).and_then(|draft| draft.resolve());
    assert_eq!(edited("fighters.A=none").unwrap().entrants.iter().map(|it| &it.name).collect::<Vec<_>>(), ["B", "C"]);
    for (edit, error) in [
        ("fighters.Z=none", "unknown fighter `Z`"),
        ("styles.expert=none", "unknown style `expert`"),
        ("tactics.standard=none", "give this fighter a `tactic`"),
    ] {
        assert!(edited(edit).unwrap_err().message().contains(error), "{edit}");
    }
}

#[test]
fn each_move_set_allows_one_specialization() {
    let fighter = |feats: &str, sets: &str| {
        format!("weapon = 'club', feats = ['combat-martial-arts', {feats}], movesets = [{sets}]")
    };
    let (art, style) = ("'martial-arts-specialization',", "'Weapon Style Specialization',");
    let play = |feats: &str| {
        load(POOL, &fighter(feats, "'boxing', 'kicking', 'power'"), "").unwrap().matchups[0].fingerprint()
    };
    assert_eq!(play(&[art, art, style].concat()), play(""));
    for feats in [[art, art].concat(), style.to_owned()] {
        assert!(only_error(POOL, &fighter(&feats, "'boxing'"), "").contains("needs a move set of its own"));
    }
}

#[test]
fn a_variant_plays_as_the_whole_reading_and_skips_unused_content() {
    let draft = load(PALLADIUM, "level = 5", "").unwrap().draft;
    let edits = [Edit::new(&["styles", "expert", "3", "strike"], 5), Edit::new(&["fighters", "A", "ps"], 20)];
    let [whole, variant] = [draft.edited(&edits).unwrap().resolve(), draft.variant(&edits)].map(Result::unwrap);
    assert_eq!(whole.matchups[0].fingerprint(), variant.matchups[0].fingerprint());
    let spoils = |style| draft.variant(&[Edit::new(&["styles", style, "3", "critical"], 21)]).is_err();
    assert!(spoils("expert") && !spoils("judo"));
}
