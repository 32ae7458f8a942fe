//! Regimes: sets of counters between which neither the rules nor the tactics can tell.
//!
//! Rules and tactics mostly compare the counters with numbers. So a few thresholds cut all the
//! counters into a few regimes, and within one the duel is a fixed Markov chain.

use std::array::from_fn;
use std::hash::{Hash, Hasher};
use std::hint::select_unpredictable;

use crate::duel::{Counter, Counters, Look, Rules, Side, Threshold};
use crate::tactic::{Condition, Duel, Operator, Player, Reading, Script};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Regime {
    /// A bit for each threshold that is met.
    met: u64,
    /// The counters that are told apart value by value; 0 for the others.
    exact: [i32; 4],
}

/// A row is looked up at every step, and an array would be hashed byte by byte.
impl Hash for Regime {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let [a, b, c, d] = self.exact.map(|value| u64::from(value as u32));
        (self.met, a << 32 | b, c << 32 | d).hash(hasher);
    }
}

impl Regime {
    /// The whole regime as a number, if it fits in this many bits.
    #[inline(always)]
    pub fn bits(&self, bits: u32) -> Option<u32> {
        (self.met >> bits == 0 && self.exact == [0; 4]).then_some(self.met as u32)
    }

    /// As much of it as a [`Regimes::mask`] lets through.
    pub fn masked(self, mask: Regime) -> Regime {
        Regime { met: self.met & mask.met, exact: from_fn(|index| self.exact[index] & mask.exact[index]) }
    }
}

/// Larger terms could saturate in a condition, which then would not be linear.
const MAX_TERM: i64 = 1 << 31;
/// With a larger one, a threshold could overflow.
const MAX_DIVISOR: i64 = 1000;

/// An expression as `factors · counters + constant`, if it is one.
fn linear(condition: &Condition<Reading>) -> Option<Threshold> {
    let sum = match condition {
        Condition::Number(constant) => Threshold { constant: *constant, ..Threshold::default() },
        Condition::Variable(Reading::Counter(counter)) => Threshold::of(*counter),
        Condition::Variable(Reading::Rule(_)) => return None,
        Condition::Binary(operator, sides) => {
            let (left, right) = (linear(&sides.0)?, linear(&sides.1)?);
            match operator {
                Operator::Plus => plus(left, right, 1),
                Operator::Minus => plus(left, right, -1),
                Operator::Times if left.factors == [0; 4] => plus(Threshold::default(), right, left.constant),
                Operator::Times if right.factors == [0; 4] => plus(Threshold::default(), left, right.constant),
                _ => return None,
            }
        }
    };
    sum.factors.iter().chain([&sum.constant]).all(|term| (-MAX_TERM..MAX_TERM).contains(term)).then_some(sum)
}

/// An expression as a linear one divided by a number, which may be 1, if it is that.
fn quotient(condition: &Condition<Reading>) -> Option<(Threshold, i64)> {
    match condition {
        Condition::Binary(Operator::Divide, sides) => match sides.1 {
            Condition::Number(divisor @ 1..=MAX_DIVISOR) => Some((linear(&sides.0)?, divisor)),
            _ => None,
        },
        whole => Some((linear(whole)?, 1)),
    }
}

fn plus(sum: Threshold, other: Threshold, times: i64) -> Threshold {
    let factors = from_fn(|index| sum.factors[index] + times * other.factors[index]);
    Threshold { factors, constant: sum.constant + times * other.constant }
}

/// A threshold at which regimes are cut.
#[derive(Clone, Copy, Debug)]
struct Cut {
    threshold: Threshold,
    /// How it is crossed while it is not met, and while it is.
    crossings: [Crossing; 2],
}

/// The margin is how far a threshold's value may move before it is crossed. It is shared equally
/// among the counters whose fall moves the value that way.
#[derive(Clone, Copy, Debug)]
struct Crossing {
    /// 0 for each of those counters, and `i32::MAX` for the others, which may fall freely.
    spared: [i32; 4],
    /// Each counter's share is the margin shifted right by this.
    shift: u32,
}

impl Cut {
    fn new(threshold: Threshold) -> Cut {
        let crossings = [-1, 1].map(|sign| {
            let pull = threshold.factors.map(|factor| (sign * factor).max(0) as u64);
            let shift = pull.iter().sum::<u64>().next_power_of_two().ilog2();
            Crossing { spared: pull.map(|pull| if pull > 0 { 0 } else { i32::MAX }), shift }
        });
        Cut { threshold, crossings }
    }
}

/// The thresholds of one duel.
#[derive(Clone, Debug, Default)]
pub struct Regimes {
    cuts: Vec<Cut>,
    /// `i32::MAX` for the counters that are told apart value by value, and else 0.
    exact: [i32; 4],
}

impl Regimes {
    pub fn of<R: Rules>(duel: &Duel<R>) -> Regimes {
        let mut regimes = Regimes::default();
        for side in Side::BOTH {
            if duel.rules.armor(side) > 0 {
                regimes.add(Threshold::of(Counter::armor(side)).less(1));
            }
            if let Player::Scripted(script) = &duel.players[side] {
                regimes.split_by(script);
            }
        }
        for look in duel.rules.looks() {
            match look {
                Look::Threshold(threshold) => regimes.add(threshold),
                Look::Value(counter) => regimes.exact[counter.index()] = i32::MAX,
            }
        }
        regimes
    }

    /// Cuts the regimes so that a script chooses alike throughout each.
    pub fn split_by(&mut self, script: &Script) {
        script.conditions().for_each(|condition| self.split_by_truth(condition));
    }

    /// Whether all counters are one regime.
    #[inline]
    pub fn is_whole(&self) -> bool {
        self.cuts.is_empty() && self.exact == [0; 4]
    }

    /// Whether the thresholds that are met are all of any regime, and take no more than so many bits.
    pub fn fit_in(&self, bits: u32) -> bool {
        self.cuts.len() <= bits as usize && self.exact == [0; 4]
    }

    /// Cuts the regimes so that `condition` is true throughout each, or false throughout.
    fn split_by_truth(&mut self, condition: &Condition<Reading>) {
        match condition {
            Condition::Binary(Operator::And | Operator::Or, sides) => {
                self.split_by_truth(&sides.0);
                self.split_by_truth(&sides.1);
            }
            Condition::Binary(operator, sides) if operator.compares() => {
                self.split_by_comparison(*operator, &sides.0, &sides.1);
            }
            number => self.split_by_comparison(Operator::Unequal, number, &Condition::Number(0)),
        }
    }

    fn split_by_comparison(&mut self, operator: Operator, left: &Condition<Reading>, right: &Condition<Reading>) {
        // The side that is divided comes first. `at_least` is whether it counts that it reaches the other, and `more`
        // whether it counts that it passes it.
        let mut at_least = !matches!(operator, Operator::More | Operator::AtMost);
        let mut more = !matches!(operator, Operator::Less | Operator::AtLeast);
        let (dividend, divisor, other) = match (quotient(left), quotient(right)) {
            (Some((dividend, divisor)), Some((other, 1))) => (dividend, divisor, other),
            (Some((other, 1)), Some((dividend, divisor))) => {
                (at_least, more) = (more, at_least);
                (dividend, divisor, other)
            }
            _ => {
                self.split_by_value(left);
                return self.split_by_value(right);
            }
        };
        let gap = plus(dividend, other, -divisor);
        if at_least {
            self.add(gap);
        }
        if more {
            self.add(gap.less(divisor));
        }
    }

    /// Cuts the regimes so that `expression` has one value throughout each.
    fn split_by_value(&mut self, expression: &Condition<Reading>) {
        match expression {
            Condition::Variable(Reading::Counter(counter)) => self.exact[counter.index()] = i32::MAX,
            Condition::Number(_) | Condition::Variable(Reading::Rule(_)) => {}
            Condition::Binary(Operator::And | Operator::Or, _) => self.split_by_truth(expression),
            Condition::Binary(operator, _) if operator.compares() => self.split_by_truth(expression),
            Condition::Binary(_, sides) => {
                self.split_by_value(&sides.0);
                self.split_by_value(&sides.1);
            }
        }
    }

    /// Once a regime has no bit left for a threshold, its counters are told apart value by value.
    pub fn add(&mut self, threshold: Threshold) {
        if self.cuts.len() == u64::BITS as usize {
            self.exact
                .iter_mut()
                .zip(threshold.factors)
                .for_each(|(exact, factor)| *exact |= if factor == 0 { 0 } else { i32::MAX });
        } else if threshold.factors != [0; 4] && !self.cuts.iter().any(|other| other.threshold == threshold) {
            self.cuts.push(Cut::new(threshold));
        }
    }

    pub fn thresholds(&self) -> impl Iterator<Item = &Threshold> {
        self.cuts.iter().map(|cut| &cut.threshold)
    }

    /// Whether this counter is told apart value by value.
    pub fn is_exact(&self, counter: Counter) -> bool {
        self.exact[counter.index()] != 0
    }

    /// Whether the regime can change with this counter.
    pub fn depend_on(&self, counter: Counter) -> bool {
        self.exact[counter.index()] != 0 || self.cuts.iter().any(|cut| cut.threshold.factors[counter.index()] != 0)
    }

    /// The parts of a regime that can matter to work which has `read` only some of the counters.
    pub fn mask(&self, read: [bool; 4]) -> Regime {
        let matters = |threshold: &Threshold| (0..4).any(|index| read[index] && threshold.factors[index] != 0);
        let met = self.thresholds().fold(0, |met, threshold| met << 1 | u64::from(matters(threshold)));
        Regime { met, exact: from_fn(|index| if read[index] { self.exact[index] } else { 0 }) }
    }

    /// Whether a look gets one answer throughout each regime, where the counters can be as high as `full`.
    pub fn allow(&self, look: &Look, full: &Counters) -> bool {
        let is_known = |index: usize| self.exact[index] != 0 || full.0[index] == 0;
        match look {
            Look::Value(counter) => is_known(counter.index()),
            Look::Threshold(threshold) => {
                let opposite = plus(Threshold::default(), *threshold, -1).less(1);
                (0..4).all(|index| threshold.factors[index] == 0 || is_known(index))
                    || self.cuts.iter().any(|cut| [*threshold, opposite].contains(&cut.threshold))
            }
        }
    }

    pub fn at(&self, counters: &Counters) -> Regime {
        self.with_slack(counters).0
    }

    /// The regime, and how far the counters can all fall at once and surely stay in it.
    #[inline(always)]
    pub fn with_slack(&self, counters: &Counters) -> (Regime, [i32; 4]) {
        let (mut met, mut slack) = ([0], [[0]; 4]);
        self.with_slacks(1, &counters.0.map(|counter| [counter]), &mut met, &mut slack);
        (self.regime(met[0], counters), slack.map(|[slack]| slack))
    }

    /// The regime of counters that have `met` these thresholds.
    #[inline(always)]
    pub fn regime(&self, met: u64, counters: &Counters) -> Regime {
        Regime { met, exact: from_fn(|index| counters.0[index] & self.exact[index]) }
    }

    /// Finds the thresholds that are `met`, and the `slack`, for so many `duels` at once. Each counter's values lie
    /// together, as vector registers need them.
    #[inline(always)]
    pub fn with_slacks<const N: usize>(
        &self,
        duels: usize,
        counters: &[[i32; N]; 4],
        met: &mut [u64; N],
        slack: &mut [[i32; N]; 4],
    ) {
        met[..duels].fill(0);
        (0..4).for_each(|index| slack[index][..duels].fill(i32::MAX - self.exact[index]));
        for &Cut { threshold: Threshold { factors, constant }, crossings: [unmet, is_met] } in &self.cuts {
            for duel in 0..duels {
                let value = (0..4).fold(constant, |sum, index| sum + factors[index] * i64::from(counters[index][duel]));
                met[duel] = met[duel] << 1 | u64::from(value >= 0);
                let shift = select_unpredictable(value >= 0, is_met.shift, unmet.shift);
                // The margin is `value` if that is at least 0, and else `-1 - value`. This finds it without a branch.
                let each = ((value ^ value >> 63) >> shift).min(i32::MAX.into()) as i32;
                for (index, slack) in slack.iter_mut().enumerate() {
                    let spared = select_unpredictable(value >= 0, is_met.spared[index], unmet.spared[index]);
                    slack[duel] = slack[duel].min(each | spared);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::{Config, RngSeed};
    use rustc_hash::FxHashMap;

    use super::Operator::*;
    use super::*;

    fn conditions() -> impl Strategy<Value = Condition<Reading>> {
        const OPERATORS: &[Operator] =
            &[Or, And, Less, AtMost, More, AtLeast, Equal, Unequal, Plus, Minus, Times, Divide, Remainder, Min, Max];
        let counter = select(&Counter::ALL[..3]).prop_map(|it| Condition::Variable(Reading::Counter(it)));
        prop_oneof![counter, (0..9_i64).prop_map(Condition::Number)].prop_recursive(3, 8, 2, |side| {
            (select(OPERATORS), side.clone(), side).prop_map(|(it, left, right)| Condition::binary(it, left, right))
        })
    }

    proptest! {
        #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_condition_has_one_answer_throughout_a_regime(condition in conditions()) {
            let (mut regimes, mut answers) = (Regimes::default(), FxHashMap::default());
            regimes.split_by_truth(&condition);
            for counters in (0..1000).map(|it| Counters([it % 10, it / 10 % 10, it / 100, 0])) {
                let holds = 0 != condition.value(&mut |reading| match reading {
                    Reading::Counter(it) => counters.0[it.index()].into(),
                    Reading::Rule(_) => 0,
                });
                prop_assert_eq!(*answers.entry(regimes.at(&counters)).or_insert(holds), holds, "{:?}", counters);
            }
        }
    }
}
