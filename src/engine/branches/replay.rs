//! The table on which a step is played again and again, each time with other answers.

use std::array::from_fn;

use smallvec::SmallVec;

use super::journal::{Event, Events, Journal};
use super::looks::{Ranges, Seen, as_seated};
use super::thin::thin;
use crate::dice::Dice;
use crate::duel::{Counter, Counters, Harm, Incident, Lost, Side, Table, Threshold, View, Vital};

/// A step with more damage rolls than this has too many to list.
pub const WIDEST_ROLL: u64 = 20_000;
/// A total is compared with at most this many of the verdicts before it, which keeps wide dice from taking quadratic time.
const VERDICTS_COMPARED: usize = 64;

/// What happened on one way through a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Trace {
    pub events: Events,
    pub harm: Option<(Side, Harm)>,
    /// The gauge, if the round ended.
    pub round_end: Option<i32>,
}

/// One of the wounds that a roll of damage can deal, with the bits of its share of that roll.
pub type Wound = (i32, u64);

impl Trace {
    /// The ways for which one with this trace and `probability` stands: itself, or else a share for each of the `wounds`.
    #[inline(always)]
    pub fn run(self, probability: f64, wounds: &[Wound]) -> impl Iterator<Item = (Trace, f64)> {
        let each = move |&(wound, share): &Wound| {
            let harm = self.harm.map(|(side, _)| (side, Harm::Wound(wound)));
            (Trace { harm, ..self }, probability * f64::from_bits(share))
        };
        wounds.is_empty().then_some((self, probability)).into_iter().chain(wounds.iter().map(each))
    }
}

/// One question with several answers, on the way that is being played.
#[derive(Clone, Default)]
pub struct Fork {
    /// For each branch, an answer that leads down it, and the branch's probability.
    pub branches: Vec<(i32, f64)>,
    pub taken: usize,
}

/// What a step did after its first harm. Questions have the number of their fork.
#[derive(Clone, Copy)]
pub enum Deed {
    Incident(Side, Incident),
    Hurt(Side, Harm),
    Roll(usize),
    Ask(usize, Threshold),
    Read(usize, Counter),
}

#[derive(Clone, Default)]
pub struct Replay {
    pub journal: Journal,
    /// The first `known` are the questions of the present way. The others are kept only to reuse their memory.
    pub forks: Vec<Fork>,
    known: usize,
    /// How many questions the step has asked on the present way.
    depth: usize,
    /// The counters before the step, and the highest that they can ever be.
    counters: Counters,
    full: Counters,
    pub seen: Seen,
    /// Whether the step rolled dice with too many totals to list.
    pub too_wide: bool,
    /// How many totals a roll may show, where they need not all be listed.
    pub most_totals: Option<usize>,
    pub ignores_incidents: bool,
    pub pauses: bool,
    /// These two describe the present way up to its first harm, but for the end of the round.
    pub probability: f64,
    pub trace: Trace,
    /// The rest of it.
    pub deeds: Vec<Deed>,
    /// If it stands for several ways that differ only in their wound: those wounds, and the probability before their roll.
    pub wounds: Vec<Wound>,
    pub before_wounds: f64,
    /// The counters that it has changed.
    harmed: [bool; 4],
    /// What it has learnt of those since.
    ranges: Option<Ranges>,
}

impl Replay {
    pub fn new(full: Counters) -> Replay {
        Replay { full, ..Replay::default() }
    }

    pub fn begin_step(&mut self, counters: &Counters) {
        (self.counters, self.known, self.too_wide) = (*counters, 0, false);
        self.seen.clear();
    }

    pub fn begin_way(&mut self, events: Events) {
        (self.depth, self.probability, self.harmed, self.ranges) = (0, 1.0, [false; 4], None);
        self.trace = Trace { events, ..Trace::default() };
        self.wounds.clear();
        self.deeds.clear();
    }

    /// Moves on to the next way, if there is one.
    pub fn advance(&mut self) -> bool {
        let open = self.forks[..self.known].iter().rposition(|fork| fork.taken + 1 < fork.branches.len());
        let Some(last) = open else { return false };
        self.forks[last].taken += 1;
        self.known = last + 1;
        true
    }

    /// Whether the present way rolled any dice, if it has not hurt.
    pub fn rolled(&self) -> bool {
        self.depth > 0
    }

    fn fork(&mut self, list: impl FnOnce(&mut Vec<(i32, f64)>)) -> (i32, f64) {
        if self.depth == self.known {
            if self.forks.len() == self.known {
                self.forks.push(Fork::default());
            }
            let fork = &mut self.forks[self.known];
            fork.taken = 0;
            fork.branches.clear();
            list(&mut fork.branches);
            self.known += 1;
        }
        let fork = &self.forks[self.depth];
        self.depth += 1;
        fork.branches[fork.taken]
    }

    /// One of the outcomes that `list` gives, with their probabilities.
    pub fn roll_fork(&mut self, list: impl FnOnce(&mut Vec<(i32, f64)>)) -> i32 {
        let (roll, probability) = self.fork(list);
        match self.trace.harm {
            None => self.probability *= probability,
            Some(_) => self.deeds.push(Deed::Roll(self.depth - 1)),
        }
        roll
    }

    /// Rolls dice whose branches `list` makes of their odds.
    fn roll_dice(&mut self, dice: &Dice, list: impl FnOnce(&mut Vec<(i32, f64)>, &[(i32, f64)])) -> i32 {
        if self.depth == self.known && dice.width() > WIDEST_ROLL {
            self.too_wide = true;
            return self.roll_fork(|branches| branches.push((dice.min(), 1.0)));
        }
        self.roll_fork(|branches| list(branches, dice.odds()))
    }

    fn ranges(&mut self) -> &mut Ranges {
        self.ranges.get_or_insert_with(|| Ranges::standing(self.full))
    }
}

/// Makes one branch of the totals that are judged alike, with the sum of their weights.
fn merge<T: PartialEq>(branches: &mut Vec<(i32, f64)>, totals: &[(i32, f64)], judge: impl Fn(i32) -> T) {
    let mut verdicts: SmallVec<[T; 20]> = SmallVec::new();
    for &(total, weight) in totals {
        let verdict = judge(total);
        match verdicts.iter().enumerate().rev().take(VERDICTS_COMPARED).find(|(_, other)| **other == verdict) {
            Some((at, _)) => branches[at].1 += weight,
            None => {
                verdicts.push(verdict);
                branches.push((total, weight));
            }
        }
    }
}

/// A counter that the step has changed may be anything, so a look at it gets every answer.
impl View for Replay {
    fn counter(&mut self, side: Side, vital: Vital) -> i32 {
        let counter = Counter::of(side, vital);
        if !self.harmed[counter.index()] {
            return self.seen.value(counter, &self.counters);
        }
        let values = self.ranges().of(counter);
        let (value, _) = self.fork(|branches| branches.extend(values.map(|value| (value, 1.0))));
        self.deeds.push(Deed::Read(self.depth - 1, counter));
        self.ranges().fix(counter, value);
        value
    }

    fn meets(&mut self, pair: [Side; 2], threshold: &Threshold) -> bool {
        let threshold = as_seated(pair, threshold);
        if !self.harmed.iter().zip(threshold.factors).any(|(&harmed, factor)| harmed && factor != 0) {
            return self.seen.meets(threshold, &self.counters);
        }
        if let Some(met) = self.ranges().decide(&threshold) {
            return met;
        }
        // A question that comes again, with no harm in between, gets the same answer.
        let lately = self.deeds.iter().rev().take_while(|deed| !matches!(deed, Deed::Hurt(..)));
        let asked = lately.copied().find(|deed| matches!(deed, Deed::Ask(_, other) if *other == threshold));
        if let Some(Deed::Ask(fork, _)) = asked {
            return self.forks[fork].taken == 1;
        }
        let met = self.fork(|branches| branches.extend([(0, 1.0), (1, 1.0)])).0 == 1;
        self.deeds.push(Deed::Ask(self.depth - 1, threshold));
        self.ranges().learn(&threshold, met);
        met
    }

    fn tally(&mut self, side: Side, incident: Incident) {
        match self.trace.harm {
            None if self.ignores_incidents => {}
            None => self.trace.events = self.journal.with(self.trace.events, Event::Incident(side, incident)),
            Some(_) => self.deeds.push(Deed::Incident(side, incident)),
        }
    }
}

impl Table for Replay {
    fn d20<T: Copy + PartialEq>(&mut self, _: Side, judge: impl Fn(i32) -> T, _: impl Fn(i32, T) -> String) -> T {
        judge(self.roll_fork(|branches| {
            // A set of faces is a word of bits, so that the processor can compare all twenty at once.
            let (verdicts, mut left) = (from_fn::<T, 20, _>(|face| judge(face as i32 + 1)), (1_u32 << 20) - 1);
            while left != 0 {
                let first = left.trailing_zeros() as usize;
                let alike = (0..20).fold(0, |alike, face| alike | u32::from(verdicts[face] == verdicts[first]) << face);
                branches.push((first as i32 + 1, f64::from(alike.count_ones()) / 20.0));
                left &= !alike;
            }
        }))
    }

    fn opposed(
        &mut self,
        _: Side,
        judge: impl Fn(i32, i32) -> Option<bool>,
        _: impl Fn(i32, i32, Option<bool>) -> String,
    ) -> bool {
        let verdict = self.roll_fork(|branches| {
            let mut counts = [0_u32; 2];
            for verdict in (0..400).filter_map(|pair| judge(1 + pair / 20, 1 + pair % 20)) {
                counts[usize::from(verdict)] += 1;
            }
            let decided = f64::from(counts[0] + counts[1]);
            branches.extend(
                (0..).zip(counts).filter(|&(_, count)| count > 0).map(|(it, count)| (it, f64::from(count) / decided)),
            );
        });
        verdict == 1
    }

    fn roll(&mut self, _: Side, dice: &Dice, _: impl Fn(i32) -> String) -> i32 {
        match self.most_totals {
            Some(most) => self.roll_fork(|branches| thin(dice, most, dice.width() <= WIDEST_ROLL, branches)),
            None => self.roll_dice(dice, Vec::extend_from_slice),
        }
    }

    /// The unbroken run of the lowest totals that only wound is played as one way.
    fn roll_wound(
        &mut self,
        seat: Side,
        dice: &Dice,
        wound: impl Fn(i32) -> Option<i32>,
        tell: impl Fn(i32) -> String,
    ) -> i32 {
        if self.most_totals.is_some() || self.trace.harm.is_some() || dice.width() > WIDEST_ROLL {
            return self.roll(seat, dice, tell);
        }
        let (before, odds) = (self.probability, dice.odds());
        let wounds = || odds.iter().map_while(|&(total, share)| Some((wound(total)?, share.to_bits())));
        let total =
            self.roll_fork(|branches| branches.extend([&odds[0]].into_iter().chain(&odds[wounds().count().max(1)..])));
        if total == odds[0].0 {
            self.wounds.extend(wounds());
            self.before_wounds = before;
        }
        total
    }

    fn judge<T: Copy + PartialEq>(
        &mut self,
        _: Side,
        dice: &Dice,
        judge: impl Fn(i32) -> T,
        _: impl Fn(i32, T) -> String,
    ) -> T {
        judge(self.roll_dice(dice, |branches, odds| merge(branches, odds, &judge)))
    }

    fn hurt(&mut self, _: Side, target: Side, harm: Harm) -> Result<(), Lost> {
        debug_assert!(self.trace.round_end.is_none(), "a step hurt after it ended the round");
        let counter = harm.counter(target);
        debug_assert!(!matches!(harm, Harm::Heal { most, .. } if most > self.full.health(target)), "he heals too far");
        self.harmed[counter.index()] = true;
        if let Some(ranges) = &mut self.ranges {
            ranges.forget(counter, self.full);
        }
        match self.trace.harm {
            None => self.trace.harm = Some((target, harm)),
            Some(_) => self.deeds.push(Deed::Hurt(target, harm)),
        }
        Ok(())
    }

    fn pauses(&self) -> bool {
        self.pauses
    }

    fn end_round(&mut self, gauge: i32) {
        assert!(self.trace.round_end.replace(gauge).is_none(), "a step ended two rounds");
    }
}
