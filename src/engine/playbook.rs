//! Adaptive play as a table, for a game's own computer player: each situation that comes up, and what is chosen in it.

use indexmap::IndexMap;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxBuildHasher;

use super::budget::Limit;
use super::game::Game;
use super::roll::play;
use crate::duel::{Action, Counters, Rules, Side, Variable};

/// Situations that first come up after so many others are left out.
const MOST_ROWS: usize = 200_000;

/// What one fighter does in the situations that came up, the commonest first.
pub struct Playbook {
    /// The places of the variables that tell his situations apart, among those that were offered.
    pub variables: Vec<usize>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub situation: &'static str,
    /// The least and the most of each counter.
    pub counters: [[i32; 2]; 4],
    pub values: Vec<i32>,
    pub legal: Vec<String>,
    pub choice: String,
    /// The next best action, and the score that it would lose.
    pub next: Option<(String, f64)>,
    /// How often it comes up in a duel.
    pub times: f64,
}

#[derive(PartialEq, Eq, Hash)]
struct Situation {
    words: &'static str,
    counters: [[i32; 2]; 4],
    values: Vec<i32>,
    legal: Vec<Action>,
}

/// One choice in a situation. Variables do not show the whole state, so a situation may have several.
struct Taken {
    choice: Action,
    next: Option<(Action, f64)>,
    count: u64,
}

/// Plays so many duels, in which `side` plays adaptively. None of the `variables` may be a counter.
pub fn playbook<R: Rules>(
    game: &Game<R>,
    side: Side,
    variables: &[Variable],
    (duels, seed): (u64, u64),
) -> Result<Playbook, Limit> {
    let (duel, mut rng) = (&game.duel, Xoshiro256PlusPlus::seed_from_u64(seed));
    let Some(adaptive) = &game.adaptive else { return Ok(Playbook { variables: Vec::new(), rows: Vec::new() }) };
    let mut found = IndexMap::<Situation, Vec<Taken>, FxBuildHasher>::default();
    // A variable such as a move's cost describes an action, and not the situation.
    let mut describes_actions = vec![false; variables.len()];
    let mut note = |state: &R::State, counters: &Counters, choice: Action| {
        let legal = duel.legal(side, state, counters).to_vec();
        let read = |variable, action| duel.rules.variable(state, variable, action, &mut { *counters });
        let values: Vec<i32> = variables.iter().map(|&variable| read(variable, legal[0])).collect();
        let situation =
            Situation { words: duel.rules.situation(state), counters: adaptive.region(counters), values, legal };
        if situation.legal.len() == 1 || (found.len() >= MOST_ROWS && !found.contains_key(&situation)) {
            return;
        }
        if !found.contains_key(&situation) {
            for (at, &variable) in variables.iter().enumerate() {
                describes_actions[at] |= situation.legal.iter().any(|&it| read(variable, it) != situation.values[at]);
            }
        }
        let all = found.entry(situation).or_default();
        match all.iter_mut().find(|taken| taken.choice == choice) {
            Some(taken) => taken.count += 1,
            None => all.push(Taken { choice, next: next_best(&game.options(side, state, counters), choice), count: 1 }),
        }
    };
    for _ in 0..duels {
        play(game, &mut rng, &mut (), |decider, state, counters, rng| {
            let choice = game.choose(decider, state, counters).draw(rng);
            if decider == side {
                note(state, counters, choice);
            }
            choice
        })?;
    }

    let varies =
        |at: usize| found.keys().any(|it| found.keys().next().is_some_and(|one| one.values[at] != it.values[at]));
    let kept: Vec<usize> = (0..variables.len()).filter(|&at| !describes_actions[at] && varies(at)).collect();
    let mut merged = IndexMap::<Situation, Vec<Taken>, FxBuildHasher>::default();
    for (situation, taken) in found {
        let values = kept.iter().map(|&at| situation.values[at]).collect();
        merged.entry(Situation { values, ..situation }).or_default().extend(taken);
    }
    let name = |action: Action| duel.rules.actions(side)[usize::from(action)].name.clone();
    let row = |(situation, all): (Situation, Vec<Taken>)| {
        let count = |choice: Action| all.iter().filter(|it| it.choice == choice).map(|it| it.count).sum::<u64>();
        let usual = all.iter().max_by_key(|it| (count(it.choice), it.count)).expect("something was chosen");
        Row {
            situation: situation.words,
            counters: situation.counters,
            values: situation.values,
            legal: situation.legal.into_iter().map(name).collect(),
            choice: name(usual.choice),
            next: usual.next.map(|(action, loss)| (name(action), loss)),
            times: all.iter().map(|it| it.count).sum::<u64>() as f64 / duels as f64,
        }
    };
    let mut rows: Vec<Row> = merged.into_iter().map(row).collect();
    rows.sort_by(|x, y| y.times.total_cmp(&x.times));
    Ok(Playbook { variables: kept, rows })
}

/// A score is half a value.
fn next_best(options: &[(Action, f64)], choice: Action) -> Option<(Action, f64)> {
    let (_, own) = options.iter().find(|(action, _)| *action == choice)?;
    let others = options.iter().rev().filter(|(action, _)| *action != choice);
    others.max_by(|x, y| x.1.total_cmp(&y.1)).map(|&(action, value)| (action, (own - value).max(0.0) / 2.0))
}
