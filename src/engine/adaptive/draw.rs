//! Adds to a sketch, by playing the rules.

use indexmap::map::Entry as Slot;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::effort::Effort;
use super::lattice::Cells;
use super::likeness::Traits;
use super::probe::Answers;
use super::sketch::{Decision, Kind, Round, Sketch, Sketched, StandIn};
use super::spread::Spread;
use super::values::{Arm, Net, Spot, SpotId, Term, places};
use crate::duel::{Action, Counter, Harm, Rules, Side};
use crate::engine::branches::{Branches, Position, Way};
use crate::tactic::{Choice, Duel, Player};

/// A step with more ways than this is not played on from.
const MOST_WAYS: u64 = 20_000;

/// A table on which a roll has only a few totals.
pub fn rough_table<R: Rules>(duel: &Duel<R>) -> Branches<R::State> {
    let mut table = Branches::new(duel).without_events();
    table.most_ways = MOST_WAYS;
    table.thin_rolls_to(Effort::of::<R>().totals);
    table
}

/// The harms of one roll, each with the bits of its probability.
type Harms = SmallVec<[(Counter, Harm, u32); 6]>;
/// Each action that is legal anywhere, with the cells in which it is.
type Legal = SmallVec<[(Action, Cells); 16]>;

pub struct Pen<'a, R: Rules> {
    duel: &'a Duel<R>,
    pub sketch: Sketch<R>,
    table: Branches<R::State>,
    answers: Answers,
    /// The entries whose spots have yet to be filled in.
    blank: Vec<usize>,
    spreads: FxHashMap<Harms, u32>,
    hurts: FxHashMap<(u32, SpotId), SpotId>,
    /// Once this much work is done, nothing more is played on from.
    last_work: u64,
    /// These two are kept only to reuse their memory.
    ways: Vec<Way<R::State>>,
    ends: Vec<End>,
}

/// Where a way leads, the harm that is done on it, and its probability.
type End = (Option<(Counter, Harm)>, SpotId, f64);

impl<'a, R: Rules> Pen<'a, R> {
    pub fn new(duel: &'a Duel<R>, sketch: Sketch<R>, last_work: u64) -> Pen<'a, R> {
        let (answers, blank, spreads, hurts, ways, ends) = Default::default();
        Pen { duel, sketch, table: rough_table(duel), answers, blank, spreads, hurts, last_work, ways, ends }
    }

    /// What the sketch has cost so far, to draw and to keep.
    pub fn work(&self) -> u64 {
        let Sketch { net, rounds, played_rounds, .. } = &self.sketch;
        let comparisons = rounds.len() * played_rounds.0.len();
        self.table.ways + (net.spots.len() * (2 + net.lattice.cells.len() / 32) + comparisons / 32) as u64
    }

    /// The place among the rounds of one that begins with this state.
    pub fn round(&mut self, state: &R::State) -> usize {
        let Sketch { net, rounds, played_rounds, .. } = &mut self.sketch;
        match rounds.entry(self.duel.rules.blur(state)) {
            Slot::Occupied(known) => known.index(),
            Slot::Vacant(slot) => {
                let (traits, at) = (Traits::of(slot.key()), slot.index());
                let (distance, like) = played_rounds.nearest_from(0, &traits).unwrap_or((u32::MAX, 0));
                let spot = net.add_round(like);
                slot.insert(Round {
                    spot,
                    stand_in: Some(StandIn { traits, distance, compared: played_rounds.0.len() }),
                });
                at
            }
        }
    }

    /// Plays on from a round that had a stand-in.
    pub fn play_round(&mut self, at: usize) {
        let (state, round) = self.sketch.rounds.get_index_mut(at).expect("the round is known");
        let Some(StandIn { traits, .. }) = round.stand_in.take() else { return };
        let (state, spot) = (state.clone(), round.spot);
        self.sketch.net.spots[spot as usize] = Spot::Round(self.spot_of(Position::Before(state)));
        self.sketch.played_rounds.0.push((traits, spot));
        self.fill_blanks();
    }

    /// Gives a decision an arm for each legal action that has none.
    pub fn weigh(&mut self, at: usize) {
        let (position, entry) = self.sketch.entries.get_index_mut(at).expect("the entry is known");
        entry.decision.as_mut().expect("it is a decision").is_weighed = true;
        let (position, spot) = (position.clone(), entry.spot as usize);
        let (Position::Before(state), Spot::Decision(side, old)) = (&position, self.sketch.net.spots[spot].clone())
        else {
            return;
        };
        let first = self.next_arm();
        self.sketch.net.arms.extend_from_within(places(&old));
        for (action, cells) in self.legal(state, side).0 {
            let net = &self.sketch.net;
            let had = net.arms[places(&old)].iter().filter(|arm| arm.action == Some(action));
            let cells = had.fold(cells, |cells, arm| cells.without(*net.cells_of(arm)));
            self.add_arms(&position, Some(action), cells, 1.0);
        }
        self.sketch.net.spots[spot] = Spot::Decision(side, first..self.next_arm());
        self.fill_blanks();
    }

    fn next_arm(&self) -> u32 {
        self.sketch.net.arms.len() as u32
    }

    fn spot_of(&mut self, position: Position<R::State>) -> SpotId {
        match self.sketch.entries.entry(position) {
            Slot::Occupied(known) => known.get().spot,
            Slot::Vacant(slot) => {
                self.blank.push(slot.index());
                slot.insert(Sketched { spot: self.sketch.net.add(Spot::Fixed), decision: None }).spot
            }
        }
    }

    /// Plays on from every new spot, as far as the end of the round.
    fn fill_blanks(&mut self) {
        let (duel, all) = (self.duel, self.sketch.net.lattice.all);
        while let Some(at) = self.blank.pop() {
            let (position, entry) = self.sketch.entries.get_index(at).expect("the entry is known");
            let (position, spot, first) = (position.clone(), entry.spot, self.next_arm());
            let decider = match &position {
                Position::Before(state) => duel.rules.decider(state).map(|side| (state, side, &duel.players[side])),
                Position::Within(_) => None,
            };
            let mut chooser = None;
            match decider {
                None => self.add_arms(&position, None, all, 1.0),
                Some((state, side, Player::Scripted(script))) => {
                    let mut choices: SmallVec<[(Choice, Cells); 4]> = SmallVec::new();
                    self.answers.survey(
                        &self.sketch.net.lattice,
                        |probe| script.choose_for([side, side.foe()], &duel.rules, state, probe),
                        |choice, cells| match choices.iter_mut().find(|(other, _)| *other == choice) {
                            Some((_, known)) => *known = known.or(cells),
                            None => choices.push((choice, cells)),
                        },
                    );
                    for (choice, cells) in &choices {
                        choice.odds().for_each(|(action, share)| self.add_arms(&position, Some(action), *cells, share));
                    }
                }
                Some((state, side, _)) => {
                    chooser = Some(side);
                    self.sketch.entries[at].decision = self.guess(&position, state, side);
                }
            }
            let arms = first..self.next_arm();
            self.sketch.net.spots[spot as usize] = match chooser {
                Some(side) => Spot::Decision(side, arms),
                None => Spot::Chance(arms),
            };
        }
    }

    /// Gives a new decision the one action that is usual in its like, and others only where that is not legal.
    fn guess(&mut self, position: &Position<R::State>, state: &R::State, side: Side) -> Option<Decision> {
        let (mut legal, looks) = self.legal(state, side);
        let mut decision = None;
        if legal.len() > 1 {
            let (rules, traits) = (&self.duel.rules, Traits::of(state));
            let actions: SmallVec<[Action; 16]> = legal.iter().map(|&(action, _)| action).collect();
            let kind = Kind::of(rules, (state, &traits), side, &actions);
            let usual = self.sketch.usual(&kind, &traits, &actions).unwrap_or_else(|| rules.fallback(state));
            legal.swap(0, actions.iter().position(|&action| action == usual).unwrap_or(0));
            let (slot, number) = (self.sketch.kinds.entry(kind), self.sketch.decisions);
            decision = Some(Decision { number, kind: slot.index() as u32, is_weighed: false, looks });
            slot.or_default();
            self.sketch.decisions += 1;
        }
        let mut left = self.sketch.net.lattice.all;
        for (action, cells) in legal {
            self.add_arms(position, Some(action), cells.and(left), 1.0);
            left = left.without(cells);
        }
        decision
    }

    /// The fallback counts where nothing else does. It also gives whether the rules looked at the counters.
    fn legal(&mut self, state: &R::State, side: Side) -> (Legal, bool) {
        let (rules, lattice) = (&self.duel.rules, &self.sketch.net.lattice);
        let (mut legal, mut left, mut looks) = (Legal::new(), lattice.all, false);
        for &action in self.duel.players[side].open_actions() {
            let mut cells = Cells::default();
            looks |= self.answers.survey(
                lattice,
                |probe| rules.is_legal(state, action, probe),
                |is_legal, more| cells = if is_legal { cells.or(more) } else { cells },
            );
            if cells.first().is_some() {
                legal.push((action, cells));
                left = left.without(cells);
            }
        }
        if left.first().is_some() {
            legal.push((rules.fallback(state), left));
        }
        (legal, looks)
    }

    /// Lists a step once for each set of these cells that the rules tell apart. `share` is the chance that it is taken.
    fn add_arms(&mut self, from: &Position<R::State>, action: Option<Action>, mut left: Cells, share: f64) {
        while let Some(cell) = left.first() {
            let (counters, mut ways) = (self.sketch.net.lattice.cells[cell], std::mem::take(&mut self.ways));
            let keep = |way| ways.push(way);
            let is_listed = self.work() < self.last_work
                && match from {
                    Position::Before(state) => self.table.step(&self.duel.rules, state, action, &counters, 0, keep),
                    Position::Within(rest) => self.table.resume(*rest, &counters, keep),
                }
                .is_ok();
            let (first, mut cells) = (self.sketch.net.terms.len() as u32, left);
            if is_listed {
                cells = self.answers.alike(&self.sketch.net.lattice, left, cell, &self.table.seen);
                self.add_terms(&mut ways, share);
            } else {
                // It is too much to list, so it is taken for the start of a duel that is this far gone.
                ways.clear();
                self.sketch.net.terms.push(Term { probability: share as f32, to: self.sketch.rounds[0].spot });
            }
            self.ways = ways;
            let net = &mut self.sketch.net;
            let arm = Arm { action, mask: net.mask(cells), terms: first..net.terms.len() as u32, share: 1.0 };
            net.arms.push(arm);
            left = left.without(cells);
        }
    }

    /// Ways that differ only in how much they take of one counter become one term.
    fn add_terms(&mut self, ways: &mut Vec<Way<R::State>>, share: f64) {
        let mut ends = std::mem::take(&mut self.ends);
        for Way { probability, trace, to, .. } in ways.drain(..) {
            let harm = trace.harm.filter(|(_, harm)| to.is_ok() && harm.amount() != Some(0));
            let to = match to {
                Err(lost) => Net::lost(lost.loser),
                Ok(Position::Before(state)) if trace.round_end.is_some() => {
                    let round = self.round(&state);
                    self.sketch.rounds[round].spot
                }
                Ok(Position::Before(state)) => self.spot_of(Position::Before(self.duel.rules.blur(&state))),
                Ok(rest) => self.spot_of(rest),
            };
            ends.push((harm.map(|(side, harm)| (harm.counter(side), harm)), to, probability));
        }
        let term = |&(harm, to, _): &(Option<(Counter, Harm)>, SpotId, f64)| (to, harm.map(|(counter, _)| counter));
        ends.sort_by_key(term);
        for alike in ends.chunk_by(|x, y| term(x) == term(y)) {
            let probability: f64 = alike.iter().map(|&(.., probability)| probability).sum();
            let harms = alike.iter().filter_map(|&(harm, _, own)| {
                harm.map(|(counter, harm)| (counter, harm, ((own / probability) as f32).to_bits()))
            });
            let to = self.hurt(harms.collect(), alike[0].1);
            self.sketch.net.terms.push(Term { probability: (share * probability) as f32, to });
        }
        ends.clear();
        self.ends = ends;
    }

    /// The spot that suffers one of these harms on its way to another.
    fn hurt(&mut self, harms: Harms, to: SpotId) -> SpotId {
        let Some(&(counter, ..)) = harms.first() else { return to };
        let net = &mut self.sketch.net;
        let spread = *self.spreads.entry(harms).or_insert_with_key(|harms| {
            let harms = harms.iter().map(|&(_, harm, bits)| (harm, f32::from_bits(bits)));
            net.add_spread(Spread::new(&net.lattice, counter, harms))
        });
        *self.hurts.entry((spread, to)).or_insert_with(|| net.add(Spot::Hurt { spread, to }))
    }
}
