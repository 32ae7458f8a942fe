//! Findings on results whose truth is known, because the tallies are made up.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::duel::{CauseName, Sheet, Side};
use crate::stats::{Basis, Ending, Tally};
use crate::study::pairing::Pairing;
use crate::study::results::{FORMAT, MatchupResult, Method, Narration};

/// `a` wins this share of the duels against `b` at this level, and the rest are `b`'s or drawn.
struct Played {
    a: &'static str,
    b: &'static str,
    levels: [i32; 2],
    win: f64,
    draw: f64,
    /// The share of all duels that `a` wins in the first turn. Each side goes first in half.
    opening: f64,
}

fn played(a: &'static str, b: &'static str, level: i32, win: f64) -> Played {
    Played { a, b, levels: [level; 2], win, draw: 0.0, opening: 0.0 }
}

/// With no duels, the results are exact.
fn results(duels: u64, all: &[Played]) -> Results {
    let mut fighters: Vec<Sheet> = Vec::new();
    let mut matchup = |played: &Played| {
        let sheets = [(played.a, played.levels[0]), (played.b, played.levels[1])].map(|(name, level)| Sheet {
            name: name.to_owned(),
            level,
            tactic: "standard".to_owned(),
            moves: vec!["punch".to_owned(), "kick".to_owned()],
            gained: vec![format!("+{level} {}", if name == "Expert" { "parry" } else { "damage" })],
            ..Sheet::default()
        });
        let (mut tally, total) = (Tally::<f64>::default(), duels.max(1) as f64);
        let mut add = |first: Side, winner: Option<Side>, opening: bool, share: f64| {
            tally.add_ending(
                Ending { first, winner, cause: winner.map(|_| CauseName::new("damage")), opening },
                share * total,
            );
        };
        add(Side::A, Some(Side::A), true, played.opening);
        for (first, opening) in [(Side::A, played.opening), (Side::B, 0.0)] {
            add(first, Some(Side::A), false, played.win / 2.0 - opening);
            add(first, Some(Side::B), false, (1.0 - played.win - played.draw) / 2.0);
            add(first, None, false, played.draw / 2.0);
        }
        tally.rounds.add(4, (1.0 - played.draw) * total);
        Side::BOTH.into_iter().for_each(|side| tally.fighters[side].add_action("punch", total));
        for sheet in &sheets {
            if !fighters.contains(sheet) {
                fighters.push(sheet.clone());
            }
        }
        let basis = if duels == 0 { Basis::Exact { error: 5e-10 } } else { Basis::Duels(duels) };
        let [(a, level_a), (b, level_b)] = sheets.each_ref().map(|it| (it.name.clone(), it.level));
        MatchupResult::new(Pairing { a, b, level_a, level_b, ..Pairing::default() }, 100, &tally, basis, None)
    };
    let matchups = all.iter().map(&mut matchup).collect();
    Results {
        house_rules: Vec::new(),
        teams: Vec::new(),
        extras: Default::default(),
        idle: Vec::new(),
        format: FORMAT,
        title: "Made up".to_owned(),
        system: "palladium".to_owned(),
        method: if duels == 0 { Method::Exact } else { Method::Sampled { seed: 1, sampler_revision: 1 } },
        max_rounds: 100,
        rulings: Default::default(),
        gauge: None,
        matchups,
        fighters,
        inputs: Default::default(),
        narration: Narration::default(),
        warnings: Vec::new(),
    }
}

fn report(duels: u64, all: &[Played]) -> String {
    balance_page(&results(duels, all), "duelsim run made-up.toml", true).markdown()
}

#[track_caller]
fn assert_says(report: &str, words: &str) {
    assert!(report.contains(words), "no {words:?} in:\n{report}");
}

#[test]
fn a_lead_is_claimed_only_with_enough_duels() {
    assert_says(&report(100, &[played("A", "B", 1, 0.46)]), "Neither B nor A is clearly ahead.");
    assert_says(&report(100_000, &[played("A", "B", 1, 0.46)]), "B beats A, scoring 54%.");
}

#[test]
fn a_clean_sweep_of_four_duels_proves_nothing() {
    let all: Vec<_> = (1..=4).map(|level| played("A", "B", level, 1.0)).collect();
    assert_says(&report(1, &all), "Neither A nor B is clearly ahead");
}

#[test]
fn a_stalemate_is_not_called_balanced() {
    let all = [1, 2].map(|level| Played { draw: 1.0, ..played("A", "B", level, 0.0) });
    assert!(!report(10_000, &all).contains("are within 45 to 55%"));
}

#[test]
fn one_unlucky_level_among_many_is_no_finding() {
    // 2.4 standard errors would clear a lone 95% interval.
    let at_ten =
        |win| Vec::from_iter((1..=20).map(|level| played("A", "B", level, if level == 10 { win } else { 0.3 })));
    assert!(!report(10_000, &at_ten(0.512)).contains("changes hands"));
    assert_says(&report(10_000, &at_ten(0.53)), "A beats B at level 10, scoring 53%");
}

#[test]
fn an_upset_names_its_levels_and_what_was_gained() {
    let wins = [0.2, 0.2, 0.6, 0.68, 0.6, 0.2];
    let all: Vec<_> = (5..).zip(wins).map(|(level, win)| played("Basic", "Expert", level, win)).collect();
    let report = report(100_000, &all);
    assert_says(&report, "Basic beats Expert at levels 7 to 9, scoring up to 68%, from his level 7: +7 damage.");
}

#[test]
fn a_lead_that_rests_on_one_rout_says_so() {
    let field = |over_b: f64| {
        let pairs = [
            ("A", "B", over_b),
            ("A", "C", over_b),
            ("A", "D", 0.95),
            ("B", "C", 0.6),
            ("B", "D", 0.55),
            ("C", "D", 0.5),
        ];
        report(100_000, &pairs.map(|(a, b, win)| played(a, b, 1, win)))
    };
    assert_says(&field(0.51), "but only by crushing D, against whom he scores 95%.");
    assert_says(&field(0.7), "A leads, scoring 78%");
}

#[test]
fn characters_of_different_levels_are_no_picks() {
    let three = |level_of_c: i32| {
        let against_c = |name| Played { levels: [1, level_of_c], ..played(name, "C", 1, 0.3) };
        report(10_000, &[played("A", "B", 1, 0.4), against_c("A"), against_c("B")])
    };
    assert_says(&three(1), "What should a player pick?");
    assert!(!three(5).contains("What should a player pick?"));
}

#[test]
fn a_cycle_is_named_though_the_standings_are_level() {
    let all =
        [played("Rock", "Paper", 1, 0.2), played("Rock", "Scissors", 1, 0.8), played("Paper", "Scissors", 1, 0.2)];
    let report = report(10_000, &all);
    assert_says(&report, "No fighter clearly does better than another against the field.");
    assert_says(&report, "A cycle: Rock beats Scissors, who beats Paper, who beats Rock.");
}

#[test]
fn a_list_against_one_fighter_is_not_called_a_field() {
    let report = report(10_000, &[played("Dodge", "Plain", 1, 0.6), played("Plain", "Tough", 1, 0.3)]);
    assert_says(&report, "Tough leads, scoring 70% against Plain; Dodge trails with 60%.");
    assert!(!report.contains("the field") && !report.contains("equilibrium"));
}

#[test]
fn stalemates_first_turn_kills_and_unused_moves_are_told() {
    let report = report(100_000, &[Played { draw: 0.2, opening: 0.315, ..played("Boxer", "Target", 10, 0.7) }]);
    assert_says(&report, "when Boxer goes first, he wins 63% of duels before Target has had a turn.");
    assert_says(&report, "20% of duels are drawn after 100 rounds");
    assert_says(&report, "| Boxer, Target | kick |");
}

#[test]
fn an_exact_result_states_its_bound_and_decides_the_closest_matchup() {
    let report = report(0, &[played("A", "B", 1, 0.5001)]);
    assert_says(&report, "exact to within 1e-9");
    assert_says(&report, "A beats B");
}

#[test]
fn fixed_levels_stand_at_every_stage_and_count_once() {
    let rising =
        |foe, foe_level| (1..=3).map(move |level| Played { levels: [level, foe_level], ..played("Hero", foe, 0, 0.5) });
    let bosses = Played { levels: [7, 9], ..played("Ogre", "Troll", 0, 0.1) };
    let all: Vec<_> = rising("Ogre", 7).chain(rising("Troll", 9)).chain([bosses]).collect();
    let report = report(10_000, &all);
    assert_says(&report, "Troll has the best mean, 70% against the field over all levels");
    assert_says(&report, "1 of 7 matchups is clearly outside 45 to 55%");
}

#[test]
fn a_note_that_several_styles_share_is_told_once() {
    let mut results = results(100, &[played("Judo", "Kendo", 1, 0.5)]);
    results.fighters[0].notes = ["judo: Unchecked.", "judo: No tackle."].map(str::to_owned).into();
    results.fighters[1].notes = ["kendo: Unchecked.", "sword: Heavy."].map(str::to_owned).into();
    let notes = "- judo and kendo: Unchecked.\n- judo: No tackle.\n- sword, for Kendo: Heavy.";
    assert_says(&balance_page(&results, "", true).markdown(), notes);
}

#[test]
fn json_reads_back_and_writes_counts_whole() {
    let results = results(1000, &[played("A", "B", 1, 0.5)]);
    let text = json(&results);
    assert_eq!(serde_json::from_str::<Results>(&text).unwrap(), results);
    assert!(text.contains("\"punch\":1000}") && text.contains("\"draw\":0.0"), "{text}");
}

/// The findings on three equal fighters at six levels, from duels whose endings are drawn at random. Whoever goes first
/// wins at once with the chance `opening`. Otherwise the duel is drawn with the chance `draw`, or else a coin decides.
fn findings_by_luck(seed: u64, duels: u64, opening: f64, draw: f64) -> Vec<String> {
    let pairs = [("A", "B"), ("A", "C"), ("B", "C")];
    let all: Vec<_> = pairs.iter().flat_map(|&(a, b)| (1..=6).map(move |level| played(a, b, level, 0.5))).collect();
    let (mut results, mut dice) = (results(duels, &all), Xoshiro256PlusPlus::seed_from_u64(seed));
    for (matchup, played) in results.matchups.iter_mut().zip(&all) {
        let mut tally = Tally::<f64>::default();
        for _ in 0..duels {
            let [first, lucky] = [(); 2].map(|()| if dice.random_bool(0.5) { Side::A } else { Side::B });
            let opening = dice.random_bool(opening);
            let winner = if opening { Some(first) } else { (!dice.random_bool(draw)).then_some(lucky) };
            tally.add_ending(Ending { first, winner, cause: winner.map(|_| CauseName::new("damage")), opening }, 1.0);
        }
        let ([a, b], [level_a, level_b]) = ([played.a, played.b].map(str::to_owned), played.levels);
        *matchup = MatchupResult::new(
            Pairing { a, b, level_a, level_b, ..Pairing::default() },
            100,
            &tally,
            Basis::Duels(duels),
            None,
        );
    }
    balance_page(&results, "", false).findings
}

#[test]
fn luck_makes_no_finding_however_few_the_duels() {
    // First-turn wins, draws and the worth of going first are all just short of the 5% that earns a sentence.
    let is_true = |it: &String| {
        ["No fighter clearly", "No matchup is", "The duels played"].iter().any(|start| it.starts_with(start))
    };
    for duels in [1, 4, 20, 300] {
        let all = (0..20).map(|seed| findings_by_luck(seed, duels, 0.049, 0.049));
        let wrong: Vec<_> = all.filter(|findings| !findings.iter().all(is_true)).collect();
        assert!(wrong.len() <= 1, "with {duels} duels: {wrong:?}");
    }
}

#[test]
fn the_largest_of_many_is_told_with_an_interval_that_holds_the_truth() {
    for seed in 0..10 {
        let findings = findings_by_luck(seed, 200, 0.4, 0.0).concat();
        let (_, rest) = findings.split_once("% (").expect(&findings);
        let (low, high) = rest.split_once(") of duels before").and_then(|it| it.0.split_once(" to ")).expect(&findings);
        assert!((low.parse().unwrap()..=high.parse().unwrap()).contains(&40), "{findings}");
    }
}

#[test]
fn a_gain_is_not_blamed_for_a_step_that_may_be_noise() {
    let wins = [0.1, 0.1, 0.51, 0.53, 0.1];
    let all: Vec<_> = (5..).zip(wins).map(|(level, win)| played("Basic", "Expert", level, win)).collect();
    assert_says(&report(10_000, &all), "Basic beats Expert at level 8, scoring 53%.");
}

#[test]
fn pooled_histograms_take_the_widest_bins_and_weigh_each_matchup_alike() {
    let mut results = results(100, &[played("A", "B", 1, 0.5), played("A", "C", 1, 0.5)]);
    let [narrow, wide] = &mut results.matchups[..] else { unreachable!() };
    narrow.tally.fighters[Side::A].damage_a_duel.add(7, 100.0);
    // Ten times the duels, and a value that needs bins two wide.
    wide.duels = 1000;
    [6, 301].into_iter().for_each(|value| wide.tally.fighters[Side::A].damage_a_duel.add_coarse(value, 500.0));
    let distributions = frames(&results).into_iter().find(|frame| frame.name == "distributions").unwrap();
    let expected = "fighter,stage,measure,from,to,share\nA,1,damage_a_duel,6,7,0.75\nA,1,damage_a_duel,300,301,0.25\n";
    assert_eq!(String::from_utf8(distributions.csv().unwrap()).unwrap(), expected);
}
