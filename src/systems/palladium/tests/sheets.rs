//! Fighters as their character sheets have them.

use super::*;
use crate::duel::Fight;
use crate::scenario::{Draft, Scenario};

fn scenario(keys: &str, rest: &str) -> Scenario {
    let text = format!("system = 'palladium'\n{rest}\n[fighters.B]\nstyle = 'basic'\n[fighters.A]\n{keys}");
    Draft::parse("a.toml", &text).and_then(|draft| draft.resolve()).unwrap_or_else(|errors| panic!("{errors}"))
}

/// One fact about a first-level fighter of the basic style.
fn fact(keys: &str, name: &str) -> String {
    facts(&format!("style = 'basic', {keys}"), 1, "", &[name]).remove(0)
}

#[track_caller]
fn refused(keys: &str, words: &[&str]) {
    let errors = read(&format!("style = 'basic', {keys}"), 1, "").unwrap_err();
    assert!(words.iter().all(|word| errors.contains(word)), "{errors}");
}

#[test]
fn a_soldier_with_every_attribute_three_skills_and_two_blades() {
    let keys = "style = 'expert', occ = 'Grunt', iq = 9, me = 13, ma = 8, pb = 11, spd = 20, ps = 20, pp = 16, \
                hit_points = 40, sdc = 50, skills = ['Boxing', 'Wrestling', 'Body Building & Weight Lifting', 'Climbing 55%'], \
                wp = ['sword', 'knife', 'axe'], weapon = ['short-sword', 'knife']";
    let names = ["health", "attacks", "parry", "roll", "damage", "also", "off hand", "unused"];
    let also = "+3 strike with sword, +3 strike with knife, +3 strike with axe, +3 parry with sword, +3 parry with knife, \
                +3 parry with axe";
    let unused =
        "I.Q. 9, M.E. 13, M.A. 8, P.B. 11, Spd 20, occ, Climbing 55%, wp-axe (he holds no weapon of its `family`)";
    assert_eq!(facts(keys, 8, "", &names), ["3D6+4D6+100", "4", "+6", "+4", "+11", also, "1D6 edged knife", unused]);
}

#[test]
fn a_martial_artist_with_two_trainings_and_a_parrying_weapon() {
    let keys = "style = 'martial arts', training = ['gymnastics', 'boxing'], off_hand = 'short-sword', \
                weapon = { damage = '1D10', strike = 1, parry = 3 }";
    let found = facts(keys, 4, "", &["training", "attacks", "roll", "weapon", "off hand"]);
    assert_eq!(found, ["gymnastics, boxing", "4", "+6", "1D10 edged, +1 to strike, +3 to parry", "2D4 edged sword"]);
    assert_eq!(read(keys, 4, "").unwrap().hardest(&[]), ["weapon", "off-hand", "kick"]);
}

#[test]
fn a_killer_with_a_gun_a_blade_and_reflexes_of_his_own() {
    let keys = "style = 'assassin', weapon = ['laser-pistol', 'vibro-sword'], armor = { mdc = 50 }, \
                bonus = { attacks = 1, initiative = 3, auto_dodge = 1, moves = ['auto-dodge'], critical = '18-20' }";
    let found = facts(keys, 10, "", &["attacks", "initiative", "automatic dodge", "critical", "armour"]);
    assert_eq!(found, ["6", "+3", "+1", "18-20", "50 M.D.C."]);
    assert_eq!(read(keys, 10, "").unwrap().hardest(&[])[..2], ["weapon", "shoot"]);
    // With equal dice he shoots, as no parry stops that.
    assert_eq!(
        read("style = 'basic', weapon = [{ strike = 1 }, { kind = 'ranged' }]", 1, "").unwrap().hardest(&[])[0],
        "shoot"
    );
    assert!(fact("bonus.auto_dodge = 2", "unused").contains("lacks the move `auto-dodge`"));
}

#[test]
fn a_monster_with_mega_damage_capacity_and_supernatural_strength() {
    assert_eq!(fact("mdc = '1D4x100'", "health"), "1D4x100 M.D.C.");
    let punches = ["supernatural 15", "Supernatural 26", "30 (supernatural)", "supernatural 31", "supernatural 60"];
    let punches = punches.map(|ps| fact(&format!("ps = '{ps}'"), "also"));
    assert_eq!(punches, ["punch 4D6", "punch 3D6 M.D.", "punch 3D6 M.D.", "punch 4D6 M.D.", "punch 1D6x10 M.D."]);
    assert!(read("style = 'basic', ps = 'supernatural 20'", 1, "").unwrap().notes[0].contains("not checked"));
    refused("ps = 'supernatural 61'", &["ends below", "move_dice"]);
    refused("ps = 'robotic 30'", &["`robotic` strength is not modelled", "move_dice"]);
    refused("mdc = 60, hit_points = 20", &["in place of `hit_points`", "`armor = { mdc = 60 }`"]);
}

#[test]
fn keys_are_read_as_books_spell_them() {
    let keys = "'Hand to Hand' = 'basic'\n'P.S.' = 18\n'H.P.' = 30\n'S.D.C.' = 25\n'I.Q.' = 9\nSpeed = 12\n'O.C.C.' = 'Scout'\n\
                'W.P.' = 'Blunt'\nWeapons = ['mace']\n'Natural A.R.' = 8\narmour = { 'A.R.' = 12, 'S.D.C.' = '2D6' }";
    let facts = scenario(keys, "").entrants[1].sheet().facts;
    let found = ["damage", "health", "unused", "training", "natural A.R.", "armour"].map(|name| &facts[name]);
    assert_eq!(found, ["+3", "55", "I.Q. 9, Spd 12, occ", "wp-blunt", "8", "A.R. 12, 2D6 S.D.C."]);
    assert_eq!(scenario("style = 'basic'\n'M.D.C.' = 70", "").entrants[1].sheet().facts["health"], "70 M.D.C.");
}

#[test]
fn dice_on_a_sheet_are_read_as_players_type_them() {
    let spread = |dice: &crate::dice::Dice| (dice.min(), dice.max(), (dice.average() * 100.0).round() / 100.0);
    let fighter = |keys| read(&format!("style = 'basic', {keys}"), 1, "").unwrap();
    assert_eq!(spread(&fighter("sdc = 0, hit_points = '4d6kh3'").combatant.health), (3, 18, 12.24));
    assert_eq!(spread(&fighter("sdc = 'd%', hit_points = 0").combatant.health), (1, 100, 50.5));
    assert_eq!(spread(&fighter("weapon.damage = '1d6/2'").weapons[0].damage), (0, 3, 1.5));
    assert_eq!(spread(&fighter("weapon.damage = '1d6!'").weapons[0].damage).2, 4.2);
    refused("hit_points = 'P.E. + 1D6'", &["attributes", "cannot stand in dice"]);

    let rules = melee("| armor = { mdc = '1D6x10+15' }", "| armor = { mdc = 1000000 }", "");
    assert_eq!(rules.armor_dice(A).map(spread), Some((25, 75, 50.0)));
    assert_eq!((rules.armor(A), rules.armor(B), rules.armor_dice(B)), (75, 1_000_000, None));
}

#[test]
fn what_has_no_known_rule_is_refused_by_name() {
    refused("skills = ['boxng']", &["`boxng`", "did you mean `boxing`?", "`[trainings.NAME]`", "`notes`"]);
    refused("skills = ['Sniper']", &["`Sniper`", "`notes`"]);
    refused("wp = ['whip']", &["W.P. `whip`", "`[trainings.wp-NAME]`"]);
    refused("wp = ['climbing']", &["W.P. `climbing`"]);
    refused("skills = ['W.P. Sword'], wp = ['sword']", &["`wp-sword` twice"]);
    refused("weapon = ['mace', 'knife', 'club']", &["no hand left"]);
    refused("weapon = { pair = true }, off_hand = 'knife'", &["no hand left"]);
    refused("armor = { ar = 9 }, natural_ar = 9", &["natural A.R. too"]);
    refused("armor = { mdc = '1D4-9' }", &["cannot be negative"]);
    refused("iq = 'high'", &["`iq` must be a whole number"]);
}

#[test]
fn a_sheet_says_whether_its_numbers_hold_what_its_skills_gave() {
    let of = |totals: &str| {
        let scenario = scenario(&format!("style = 'basic'\nps = 17\nsdc = 30\nskills = ['wrestling']\n{totals}"), "");
        let facts = scenario.entrants[1].sheet().facts;
        (format!("{} {}", facts["damage"], facts["health"]), scenario.warning_lines().concat())
    };
    // His P.E. is not on the sheet, so the point that wrestling adds to it counts either way.
    assert_eq!(of("totals = true"), ("+2 44".to_owned(), String::new()));
    assert_eq!(of("totals = false"), ("+4 4D6+44".to_owned(), String::new()));
    let (unsaid, warning) = of("");
    assert!(unsaid == "+4 4D6+44" && warning.contains("raises his `ps` to 19, `sdc` to 4D6+30"), "{warning}");
}

#[test]
fn proficiencies_add_up_to_their_transcription() {
    for (name, family, strike, parry) in [
        ("axe", "axe", 5, 5),
        ("blunt", "club", 5, 5),
        ("chain", "chain", 5, 3),
        ("knife", "knife", 5, 5),
        ("spear", "spear", 5, 5),
        ("staff", "staff", 5, 5),
        ("sword", "sword", 6, 5),
        ("handguns", "handgun", 7, 0),
        ("rifles", "rifle", 7, 0),
        ("energy pistol", "energy-pistol", 4, 0),
        ("energy rifle", "energy-rifle", 4, 0),
    ] {
        let keys = format!("style = 'untrained', wp = '{name}', weapon = {{ kind = 'ranged', family = '{family}' }}");
        let combatant = read(&keys, 15, "").unwrap().combatant;
        let shot = combatant.repertoire.named("shoot").unwrap().as_move().unwrap();
        assert_eq!((shot.strike, combatant.parry_with_weapon), (strike, parry), "{name}");
    }
    for training in (SYSTEM.content)().entries_of("trainings") {
        assert!(training.node.get("source").unwrap().to_string().contains("not checked against the books"));
    }
}

#[test]
fn a_scenario_keeps_the_names_that_it_defined_for_itself() {
    let own = "styles.boxing.1.attacks = 5\ntrainings.Boxing.1.strike = 3\ntrainings.climbing.1.dodge = 1\n\
               weapons.laser-pistol.damage = '1D4'\nmoves.off-hand.damage = '9D6'";
    let sheet = |keys| scenario(&format!("style = 'boxing'\nweapon = 'laser-pistol'\n{keys}"), own).entrants[1].sheet();
    let boxer = sheet("training = 'boxing'");
    let found = ["attacks", "strike", "parry", "health", "weapon"].map(|name| &boxer.facts[name]);
    assert_eq!(found, ["5", "+3", "+0", "33", "1D4 edged"]);
    assert!(boxer.notes.is_empty() && !boxer.moves.contains(&"off-hand".to_owned()));
    assert_eq!(sheet("training = 'climbing'").facts["dodge"], "+1");
}
