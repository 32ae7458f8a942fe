//! Watches a few duels for what no tally counts: when big moves are thrown, and which blows are odd ones.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::budget::Limit;
use super::game::Game;
use super::roll::{Observer, play};
use crate::duel::{Action, BySide, Harm, Highlight, Incident, Rules, Side};

/// Starting a duel is as much work as about this many decisions.
const START: u64 = 4;

#[derive(Default)]
pub struct Closeup {
    pub duels: u64,
    /// How often each side threw a big move in each way.
    pub big_moves: BySide<BTreeMap<Thrown<String>, u64>>,
    /// For each damage, how many of a side's blows were odd ones, and how many there were in all.
    pub blows: BySide<BTreeMap<i32, [u64; 2]>>,
}

/// A big move, and all that is noted of it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Thrown<Move> {
    pub made: Move,
    /// His attack before it, and whether that hit.
    pub before: Option<(Move, bool)>,
    pub lead: i32,
    /// Whether the lead was as large as the cost.
    pub is_paid_for: bool,
    /// Whether he went on to win.
    pub by_winner: bool,
}

/// Watches one duel.
struct Watcher<'a> {
    big_cost: i32,
    last: BySide<Option<(Action, bool)>>,
    thrown: Vec<(Side, Thrown<Action>)>,
    is_odd: bool,
    blows: &'a mut BySide<BTreeMap<i32, [u64; 2]>>,
}

impl Observer for Watcher<'_> {
    fn highlight(&mut self, side: Side, highlight: Highlight) {
        match highlight {
            Highlight::Pays { action, cost, lead } => {
                let before = self.last[side].replace((action, false));
                if cost >= self.big_cost {
                    self.thrown.push((
                        side,
                        Thrown { made: action, before, lead, is_paid_for: lead >= cost, by_winner: false },
                    ));
                }
            }
            Highlight::OddBlow => self.is_odd = true,
        }
    }

    fn tally(&mut self, side: Side, incident: Incident) {
        if let Some((_, has_hit)) = &mut self.last[side] {
            *has_hit |= incident == Incident::HIT;
        }
    }

    fn hurt(&mut self, _: Side, target: Side, harm: Harm, _: [i32; 2]) {
        if let Some(damage) = harm.amount() {
            let [odd, all] = self.blows[target.foe()].entry(damage).or_default();
            *odd += u64::from(std::mem::take(&mut self.is_odd));
            *all += 1;
        }
    }
}

pub fn closeup<R: Rules>(game: &Game<R>, decisions: u64, seed: u64) -> Result<Closeup, Limit> {
    let (mut rng, mut seen, mut made) = (Xoshiro256PlusPlus::seed_from_u64(seed), Closeup::default(), 0);
    let big_cost = R::GAUGE.map_or(i32::MAX, |gauge| gauge.big_cost);
    while made < decisions {
        let mut watcher =
            Watcher { big_cost, last: BySide([None; 2]), thrown: Vec::new(), is_odd: false, blows: &mut seen.blows };
        let duel = play(game, &mut rng, &mut watcher, |side, state, counters, rng| {
            made += 1;
            game.choose(side, state, counters).draw(rng)
        })?;
        for (side, Thrown { made, before, lead, is_paid_for, .. }) in watcher.thrown {
            let name = |action: Action| game.duel.rules.actions(side)[usize::from(action)].name.clone();
            let (before, by_winner) =
                (before.map(|(it, hit)| (name(it), hit)), duel.lost.is_some_and(|it| it.loser != side));
            *seen.big_moves[side]
                .entry(Thrown { made: name(made), before, lead, is_paid_for, by_winner })
                .or_default() += 1;
        }
        seen.duels += 1;
        made += START;
    }
    Ok(seen)
}
