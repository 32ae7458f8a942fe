//! What a designer reads: the narration, the big moves, and the verdict of `diff`.

use crate::desk::{Desk, says};

const BOXERS: &str = r#"
system = "blocking-pool"
levels = 8
duels = 500
defaults = { feats = ["combat-martial-arts"] }
fighters.Patient = { tactic = ["stand", "haymaker if lead >= 4", "jab"] }
fighters.Twin = { extends = "Patient" }
"#;

const STYLES: &str = r#"
system = "palladium"
levels = "7-9"
duels = 2000
fighters.Expert = { style = "expert" }
fighters.Assassin = { style = "assassin" }
"#;

fn told(arguments: &str) -> String {
    Desk::with(&[]).run(0, &format!("duel {arguments}")).out
}

#[test]
fn the_narration_names_the_weapon_and_itemises_the_bonus() {
    let duel = told("expert:8 basic:6 --set defaults.weapon=long-sword --set defaults.pp=18 --narrate");
    says(&duel, &["Melee 1", "Expert attacks with his long-sword", "+4 (+2 training, +2 P.P.)", "S.D.C./H.P."]);
    assert!(duel.find("Melee 1") < duel.find("Expert plays standard"));
}

#[test]
fn the_narration_says_why_a_costly_attack_did_not_provoke() {
    let duel = told("slugger:3 slugger:3 --set defaults.weapon=longsword --narrate");
    says(&duel, &["attacks with flourish (longsword)", "gets no opportunity attack, as he is still flat-footed"]);
}

#[test]
fn a_duel_can_be_asked_for_by_its_kind() {
    let [typical, shortest, upset] =
        ["typical", "shortest", "upset"].map(|kind| told(&format!("expert:5 basic:4 --tell {kind}")));
    says(&typical, &["\nExpert wins"]);
    says(&upset, &["\nBasic wins"]);
    assert!(shortest.lines().count() < typical.lines().count());
    let seed = upset.lines().next().unwrap().rsplit(' ').next().unwrap();
    assert_eq!(told(&format!("expert:5 basic:4 --narrate --seed {seed}")), upset);
}

#[test]
fn the_report_says_whether_big_moves_wait_for_a_lead() {
    let desk = Desk::with(&[("patient.toml", BOXERS), ("wild.toml", &BOXERS.replace("lead >= 4", "lead < 4"))]);
    desk.run(0, "run patient.toml wild.toml");
    let patient = desk.read("reports/patient/report.md");
    says(&patient, &["Yes: a pool lead pays for 100% of the big moves", "Patient: haymaker", "jab that hit"]);
    says(&desk.read("reports/wild/report.md"), &["Hardly: a pool lead pays for 0% of the big moves"]);
}

#[test]
fn the_damage_chart_sets_apart_the_knockouts_that_were_rolled_with() {
    let desk = Desk::with(&[("a.toml", STYLES)]);
    let has_them = |edit: &str| {
        desk.run(0, &format!("run a.toml --out out {edit}"));
        desk.read("out/damage-a-blow.svg").contains("a knockout that was rolled with")
    };
    assert!(has_them("--seed 1"));
    assert!(!has_them("--set styles.assassin.7.knockout=none"));
}

#[test]
fn diff_says_whether_the_game_is_better_balanced() {
    let desk = Desk::with(&[("a.toml", &STYLES.replace("7-9", "4-6"))]);
    let diff =
        |damage: i32| desk.run(0, &format!("diff a.toml a.toml --out out --set styles.assassin.4.damage={damage}")).out;
    says(&diff(0), &["The game is better balanced"]);
    says(&desk.read("out/before-and-after.svg"), &["Expert against Assassin", "before", "after"]);
    says(&diff(12), &["The game is less balanced"]);
}
