//! Adaptive play: nearly the best play, for a fixed amount of work.
//!
//! Best play is too dear for two reasons, and each has its remedy.
//!
//! - There are too many healths and armours. So positions are valued only on a small [`lattice`] of them.
//! - There are too many states. So only a [`sketch`] of the duel is solved, which [`grow`]s where play goes.
//!
//! A decision that the sketch has not weighed is weighed when it comes up, or copied from its nearest like.

mod ahead;
mod draw;
mod effort;
mod grow;
mod lattice;
mod likeness;
mod probe;
mod regions;
mod sketch;
mod spread;
mod sweep;
mod values;

use std::sync::Mutex;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use self::ahead::Scout;
use self::effort::Effort;
use self::likeness::Traits;
use self::regions::Regions;
use self::sketch::{Kind, Sketch};
use self::values::{Options, SpotId};
use super::branches::{Branches, Position};
use super::budget::{Lease, Limit};
use super::optimal::sign;
use crate::duel::{Action, Counters, Rules, Side, Threshold};
use crate::engine::lock::lock;
use crate::tactic::Duel;

const UNKNOWN: Action = Action::MAX;

/// How the fighters of one duel play who have no script.
pub struct Adaptive<R: Rules> {
    sketch: Sketch<R>,
    regions: Regions,
    /// By decision of the sketch and region: the choice, once it has been asked for.
    choices: Vec<AtomicU8>,
    /// Tables that no scout is using just now.
    tables: Mutex<Vec<Branches<R::State>>>,
    /// Whether the duel was too large for its allowance, so that play often meets decisions that were not weighed.
    pub is_rough: bool,
}

impl<R: Rules> Adaptive<R> {
    /// It fails only when it is stopped, or when others hold the memory. Afterwards the lease holds what it does.
    pub fn solve(duel: &Duel<R>, lease: &mut Lease) -> Result<Adaptive<R>, Limit> {
        let (sketch, is_rough) = grow::sketch(duel, lease)?;
        let regions = Regions::new(duel.full_counters(), Effort::of::<R>().bands);
        let count = sketch.decisions as usize * regions.count();
        lease.cover_what_fits(sketch.bytes() + count as u64)?;
        let choices = (0..count).map(|_| AtomicU8::new(UNKNOWN)).collect();
        Ok(Adaptive { sketch, regions, choices, tables: Mutex::default(), is_rough })
    }

    /// The thresholds at which its choices may change.
    pub fn borders(&self) -> impl Iterator<Item = Threshold> {
        self.regions.borders()
    }

    /// The least and the most of each counter, in the region around these that has the same choices.
    pub fn region(&self, counters: &Counters) -> [[i32; 2]; 4] {
        self.regions.ends(self.regions.at(counters))
    }

    /// The decider's choice. It is legal, whether or not a duel between these two could come to this state and these counters.
    pub fn choose(&self, duel: &Duel<R>, state: &R::State, counters: &Counters) -> Action {
        let (rules, region) = (&duel.rules, self.regions.at(counters));
        let position = Position::Before(rules.blur(state));
        let decision = self.sketch.entries.get(&position).and_then(|entry| entry.decision).filter(|it| !it.looks);
        if let (Some(decision), Position::Before(coarse)) = (decision, &position) {
            let remembered = &self.choices[decision.number as usize * self.regions.count() + region];
            let mut action = remembered.load(Relaxed);
            if action == UNKNOWN {
                action = self.choose_anew(duel, coarse, &self.regions.middle(region));
                remembered.store(action, Relaxed);
            }
            if rules.is_legal(state, action, &mut { *counters }) {
                return action;
            }
        }
        self.choose_anew(duel, state, counters)
    }

    fn choose_anew(&self, duel: &Duel<R>, state: &R::State, counters: &Counters) -> Action {
        let side = duel.rules.decider(state).expect("someone must decide");
        match &duel.legal(side, state, counters)[..] {
            &[only] => only,
            legal => best(&self.weigh(duel, (side, legal), state, counters)),
        }
    }

    /// The legal actions that were weighed, each with its worth to the decider at the middle of the counters' region:
    /// from -1 for a sure loss to 1 for a sure win.
    pub fn options(&self, duel: &Duel<R>, state: &R::State, counters: &Counters) -> Options {
        let side = duel.rules.decider(state).expect("someone must decide");
        self.weigh(duel, (side, &duel.legal(side, state, counters)), state, counters)
    }

    fn weigh(
        &self,
        duel: &Duel<R>,
        (side, legal): (Side, &[Action]),
        state: &R::State,
        counters: &Counters,
    ) -> Options {
        let middle = self.regions.middle(self.regions.at(counters));
        let spot = self.weighed_like(duel, (side, legal), state);
        let mut options = spot.map(|spot| self.sketch.net.options(spot, legal, &middle)).unwrap_or_default();
        if options.is_empty() {
            let tables = || lock(&self.tables);
            let spare = tables().pop();
            let mut table = spare.unwrap_or_else(|| draw::rough_table(duel));
            let mut scout = Scout::new(duel, &self.sketch, &mut table);
            options.extend(legal.iter().map(|&action| (action, scout.weigh(state, action, &middle))));
            tables().push(table);
        }
        options.iter_mut().for_each(|(_, worth)| *worth *= sign(side) as f32);
        options
    }

    /// This very decision if it was weighed, or else its nearest like. But one within an attack is soon played out,
    /// and is never copied.
    fn weighed_like(&self, duel: &Duel<R>, (side, legal): (Side, &[Action]), state: &R::State) -> Option<SpotId> {
        let coarse = duel.rules.blur(state);
        let traits = duel.rules.is_node(state).then(|| Traits::of(&coarse));
        let entry = self.sketch.entries.get(&Position::Before(coarse));
        let own = entry.filter(|entry| entry.decision.is_some_and(|it| it.is_weighed)).map(|entry| entry.spot);
        own.or_else(|| {
            let traits = traits.as_ref()?;
            self.sketch.like(&Kind::of(&duel.rules, (state, traits), side, legal), traits)
        })
    }
}

/// Of equal options it takes the first.
fn best(options: &Options) -> Action {
    options.iter().rev().max_by(|x, y| x.1.total_cmp(&y.1)).expect("some action is legal").0
}
