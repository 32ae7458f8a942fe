//! Regimes: sets of counters between which neither the rules nor the tactics can tell.
//!
//! Rules ask only whether armour is left, and tactics compare. So a few thresholds cut all the
//! counters into a few regimes, and within one the duel is a fixed Markov chain.

use std::array::from_fn;

use crate::duel::{Counter, Counters, Rules, Side};
use crate::tactic::{Condition, Duel, Operator, Player, Reading};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Regime {
    /// A bit for each threshold that is met.
    met: u64,
    /// The counters that are told apart value by value; 0 for the others.
    exact: [i32; 4],
}

impl Regime {
    /// The whole regime as a number, if it fits in this many bits.
    #[inline(always)]
    pub fn bits(&self, bits: u32) -> Option<u32> {
        (self.met >> bits == 0 && self.exact == [0; 4]).then_some(self.met as u32)
    }
}

/// `factors · counters + constant`. As a threshold, it is met when it is at least 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Linear {
    factors: [i64; 4],
    constant: i64,
}

/// Larger terms could saturate in a condition, which then would not be linear.
const MAX_TERM: i64 = 1 << 31;

impl Linear {
    fn of(condition: &Condition<Reading>) -> Option<Linear> {
        let linear = match condition {
            Condition::Number(constant) => Linear { constant: *constant, ..Linear::default() },
            Condition::Variable(Reading::Counter(counter)) => Linear::counter(*counter),
            Condition::Variable(Reading::Rule(_)) => return None,
            Condition::Binary(operator, sides) => {
                let (left, right) = (Linear::of(&sides.0)?, Linear::of(&sides.1)?);
                match operator {
                    Operator::Plus => left.plus(right, 1),
                    Operator::Minus => left.plus(right, -1),
                    Operator::Times if left.factors == [0; 4] => Linear::default().plus(right, left.constant),
                    Operator::Times if right.factors == [0; 4] => Linear::default().plus(left, right.constant),
                    _ => return None,
                }
            }
        };
        linear
            .factors
            .iter()
            .chain([&linear.constant])
            .all(|term| (-MAX_TERM..MAX_TERM).contains(term))
            .then_some(linear)
    }

    fn counter(counter: Counter) -> Linear {
        Linear { factors: from_fn(|index| (index == counter.index()).into()), constant: 0 }
    }

    fn plus(self, other: Linear, times: i64) -> Linear {
        let factors = from_fn(|index| self.factors[index] + times * other.factors[index]);
        Linear { factors, constant: self.constant + times * other.constant }
    }

    fn minus(self, amount: i64) -> Linear {
        Linear { constant: self.constant - amount, ..self }
    }

    #[inline(always)]
    fn value(&self, counters: &Counters) -> i64 {
        (0..4).fold(self.constant, |sum, index| sum + self.factors[index] * i64::from(counters.0[index]))
    }
}

#[derive(Clone, Copy, Debug)]
struct Threshold {
    linear: Linear,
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

impl Threshold {
    fn new(linear: Linear) -> Threshold {
        let crossings = [-1, 1].map(|sign| {
            let pull = linear.factors.map(|factor| (sign * factor).max(0) as u64);
            let shift = pull.iter().sum::<u64>().next_power_of_two().ilog2();
            Crossing { spared: pull.map(|pull| if pull > 0 { 0 } else { i32::MAX }), shift }
        });
        Threshold { linear, crossings }
    }
}

/// The thresholds of one duel.
#[derive(Clone, Debug, Default)]
pub struct Regimes {
    thresholds: Vec<Threshold>,
    /// `i32::MAX` for the counters that are told apart value by value, and else 0.
    exact: [i32; 4],
}

impl Regimes {
    pub fn of<R: Rules>(duel: &Duel<R>) -> Regimes {
        let mut regimes = Regimes::default();
        for side in Side::BOTH {
            if duel.rules.armor(side) > 0 {
                regimes.add(Linear::counter(Counter::armor(side)).minus(1));
            }
            if let Player::Scripted(script) = &duel.players[side] {
                script.conditions().for_each(|condition| regimes.split_by_truth(condition));
            }
        }
        regimes
    }

    /// Cuts the regimes so that `condition` is true throughout each, or false throughout.
    fn split_by_truth(&mut self, condition: &Condition<Reading>) {
        let zero = Condition::Number(0);
        match condition {
            Condition::Binary(Operator::And | Operator::Or, sides) => {
                self.split_by_truth(&sides.0);
                self.split_by_truth(&sides.1);
            }
            Condition::Binary(Operator::Plus | Operator::Minus | Operator::Times, _) | Condition::Variable(_) => {
                self.split_by_comparison(Operator::Unequal, condition, &zero);
            }
            Condition::Binary(operator, sides) => self.split_by_comparison(*operator, &sides.0, &sides.1),
            Condition::Number(_) => {}
        }
    }

    fn split_by_comparison(&mut self, operator: Operator, left: &Condition<Reading>, right: &Condition<Reading>) {
        let (Some(minuend), Some(subtrahend)) = (Linear::of(left), Linear::of(right)) else {
            self.split_by_value(left);
            return self.split_by_value(right);
        };
        let gap = minuend.plus(subtrahend, -1);
        if !matches!(operator, Operator::More | Operator::AtMost) {
            self.add(gap);
        }
        if !matches!(operator, Operator::Less | Operator::AtLeast) {
            self.add(gap.minus(1));
        }
    }

    /// Cuts the regimes so that `expression` has one value throughout each.
    fn split_by_value(&mut self, expression: &Condition<Reading>) {
        match expression {
            Condition::Variable(Reading::Counter(counter)) => self.exact[counter.index()] = i32::MAX,
            Condition::Number(_) | Condition::Variable(Reading::Rule(_)) => {}
            Condition::Binary(Operator::Plus | Operator::Minus | Operator::Times, sides) => {
                self.split_by_value(&sides.0);
                self.split_by_value(&sides.1);
            }
            Condition::Binary(..) => self.split_by_truth(expression),
        }
    }

    /// Once a regime has no bit left for a threshold, its counters are told apart value by value.
    fn add(&mut self, threshold: Linear) {
        if self.thresholds.len() == u64::BITS as usize {
            self.exact
                .iter_mut()
                .zip(threshold.factors)
                .for_each(|(exact, factor)| *exact |= if factor == 0 { 0 } else { i32::MAX });
        } else if threshold.factors != [0; 4] && !self.thresholds.iter().any(|other| other.linear == threshold) {
            self.thresholds.push(Threshold::new(threshold));
        }
    }

    pub fn at(&self, counters: &Counters) -> Regime {
        self.with_slack(counters).0
    }

    /// The regime, and how far the counters can all fall at once and surely stay in it.
    #[inline(always)]
    pub fn with_slack(&self, counters: &Counters) -> (Regime, [i32; 4]) {
        let mut regime = Regime { met: 0, exact: from_fn(|index| counters.0[index] & self.exact[index]) };
        let mut slack = from_fn(|index| i32::MAX - self.exact[index]);
        for Threshold { linear, crossings } in &self.thresholds {
            let value = linear.value(counters);
            regime.met = regime.met << 1 | u64::from(value >= 0);
            let Crossing { spared, shift } = &crossings[usize::from(value >= 0)];
            // The margin is `value` if that is at least 0, and else `-1 - value`. This finds it without a branch.
            let each = ((value ^ value >> 63) >> shift).min(i32::MAX.into()) as i32;
            slack = from_fn(|index| slack[index].min(each | spared[index]));
        }
        (regime, slack)
    }
}
