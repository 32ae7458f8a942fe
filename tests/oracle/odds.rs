//! Chances, dice, and the comparison with a stored answer.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use serde_json::Value;

const MAX_ROUNDS: i32 = 100;
/// A state that is less likely than this is dropped. The check that the chances sum to 1 bounds what that loses.
const NEGLIGIBLE: f64 = 1e-16;
const TOLERANCE: f64 = 1e-8;

pub type Odds<T> = FxHashMap<T, f64>;

pub fn add<T: Hash + Eq>(odds: &mut Odds<T>, value: T, chance: f64) {
    if chance > NEGLIGIBLE {
        *odds.entry(value).or_default() += chance;
    }
}

/// The sum of `count` dice.
pub fn dice(count: i32, sides: i32) -> Odds<i32> {
    let mut sums = Odds::from_iter([(0, 1.0)]);
    for _ in 0..count {
        for (sum, chance) in std::mem::take(&mut sums) {
            (1..=sides).for_each(|face| add(&mut sums, sum + face, chance / f64::from(sides)));
        }
    }
    sums
}

/// The chance that a d20 shows a face for which this holds.
pub fn d20(holds: impl Fn(i32) -> bool) -> f64 {
    (1..=20).filter(|&face| holds(face)).count() as f64 / 20.0
}

/// Plays rounds from `start`, and compares the outcome with the stored answer of this name.
/// `standing` gives each fighter's health, and the winner if there is one.
pub fn check<S: Hash + Eq>(
    name: &str,
    start: Odds<S>,
    round: impl Fn(Odds<S>) -> Odds<S>,
    standing: impl Fn(&S) -> ([i32; 2], Option<usize>),
) {
    let full = standing(start.keys().next().unwrap()).0;
    let (mut wins, mut draw, mut rounds, mut dealt) = ([0.0; 2], 0.0, 0.0, [0.0; 2]);
    let mut open = start;
    for number in 1..=MAX_ROUNDS {
        for (state, chance) in round(std::mem::take(&mut open)) {
            let (health, winner) = standing(&state);
            match winner {
                Some(winner) => wins[winner] += chance,
                None if number == MAX_ROUNDS => draw += chance,
                None => {
                    add(&mut open, state, chance);
                    continue;
                }
            }
            rounds += chance * f64::from(number);
            dealt[0] += chance * f64::from(full[1] - health[1]);
            dealt[1] += chance * f64::from(full[0] - health[0]);
        }
    }
    assert!((wins[0] + wins[1] + draw - 1.0).abs() < TOLERANCE / 100.0, "{name}: chances were lost");

    let answers: Value = serde_json::from_str(include_str!("../cases/answers.json")).unwrap();
    let found = [
        ("win_a", wins[0]),
        ("win_b", wins[1]),
        ("draw", draw),
        ("mean_rounds", rounds),
        ("mean_damage_a", dealt[0]),
        ("mean_damage_b", dealt[1]),
    ];
    for (field, figure) in found {
        let stored = answers[name][0][field].as_f64().unwrap();
        assert!((figure - stored).abs() < TOLERANCE, "{name}: {field} is {stored}, but these rules give {found:?}");
    }
}
