//! A rule's expression, taken apart where it rolls dice or looks at the counters.
//!
//! The solvers pay for every value that a step can tell apart. So a comparison with health becomes a question with two
//! answers, and so does a comparison with a die.

use crate::dice::Dice;
use crate::duel::{Counter, Look, Seat, Side, Threshold, Variable, View};
use crate::tactic::{Condition, MAX_DICE, Operator};

pub type Expression = Condition<Variable>;

/// A counter that changes its formula's value at more points than this is told apart value by value.
const MAX_CUTS: usize = 12;
/// No counter larger than this is tried value by value to find those points.
const MAX_PROBED: i32 = 10_000;
/// Larger factors could overflow a threshold.
const MAX_FACTOR: i64 = 1 << 20;

/// Counters are those of the fighter who has the rule, as side A, and of his foe.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Formula {
    /// It has no dice and no counter.
    Plain(Expression),
    /// It reads one counter, and otherwise only what never changes.
    Counted(Counter, Expression),
    /// The same in one duel: its value at 0, and each point at which it changes, with its value from there on.
    Steps(Counter, i64, Vec<(i32, i64)>),
    /// Whether `factors · counters + rest` is at least 0.
    Meets {
        factors: [i64; 4],
        rest: Expression,
    },
    Amount(Dice),
    /// So many dice as the formula gives, out of a list of 1 die, 2 dice and so on.
    Several(Box<Formula>, Vec<Dice>),
    Roll(Roll),
    /// A comparison that no [`Roll`] can settle, as between two rolls.
    Contest(Operator, Box<(Formula, Formula)>),
    Binary(Operator, Box<(Formula, Formula)>),
}

/// A roll that is only compared.
#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Roll {
    pub dice: Dice,
    /// Whether it is the foe's saving throw or his own, if it is one.
    pub save: Option<bool>,
    /// The comparison in which it is the only roll.
    pub comparison: Expression,
}

/// Who rolls a formula's dice, at the table `V`.
pub trait Roller<V> {
    fn amount(&self, dice: &Dice, table: &mut V) -> i64;

    /// The value of the roll's comparison.
    fn judge(&self, roll: &Roll, table: &mut V) -> i64;

    /// Hears what the two sides of a [`Formula::Contest`] came to.
    fn compared(&self, operator: Operator, sides: [i64; 2], table: &mut V);
}

/// For the formulas in which the reader admits no dice.
pub struct NoDice;

impl<V> Roller<V> for NoDice {
    fn amount(&self, _: &Dice, _: &mut V) -> i64 {
        unreachable!("it has no dice")
    }

    fn judge(&self, _: &Roll, _: &mut V) -> i64 {
        unreachable!("it has no dice")
    }

    fn compared(&self, _: Operator, _: [i64; 2], _: &mut V) {}
}

pub fn is_rolled(variable: Variable) -> bool {
    matches!(variable, Variable::Dice { .. } | Variable::Save { .. })
}

fn is_constant(variable: Variable) -> bool {
    matches!(variable, Variable::Level { .. } | Variable::MaxHealth { .. })
}

pub fn counter_of(variable: Variable) -> Option<Counter> {
    match variable {
        Variable::Health { foe } => Some(Counter::health(Side::BOTH[usize::from(foe)])),
        Variable::Armor { foe } => Some(Counter::armor(Side::BOTH[usize::from(foe)])),
        _ => None,
    }
}

impl Formula {
    pub fn of(expression: &Expression) -> Result<Formula, String> {
        let variables = expression.variables();
        let rolls: Vec<Variable> = variables.iter().copied().filter(|&it| is_rolled(it)).collect();
        let counter = variables.iter().find_map(|&it| counter_of(it));
        let comparison = match expression {
            Condition::Binary(operator, sides) if operator.compares() => Some((*operator, &**sides)),
            _ => None,
        };
        let threshold = comparison.and_then(|(operator, sides)| thresholds(operator, sides));
        let is_of = |counter| variables.iter().all(|&it| is_constant(it) || counter_of(it) == Some(counter));
        let is_logic = matches!(expression, Condition::Binary(Operator::And | Operator::Or, _));
        Ok(match (&rolls[..], counter, threshold, expression) {
            ([], None, ..) => Formula::Plain(expression.clone()),
            ([], _, Some(formula), _) => formula,
            ([], Some(counter), ..) if is_of(counter) && !is_logic => Formula::Counted(counter, expression.clone()),
            (&[rolled], None, ..) if comparison.is_some() && sides_of_several(rolled).is_none() => {
                roll(rolled, expression.clone())
            }
            (.., Condition::Binary(operator, sides)) => Formula::joined(*operator, sides)?,
            (&[Variable::Dice { count, sides }], ..) => Formula::Amount(Dice::plain(count.into(), sides.into())),
            _ => {
                return Err("a save must be compared with a number that needs no dice and no health: write it like \
                            `foe.save < 15`"
                    .to_owned());
            }
        })
    }

    fn joined(operator: Operator, (left, right): &(Expression, Expression)) -> Result<Formula, String> {
        if let &Condition::Variable(variable) = right
            && let Some(sides) = sides_of_several(variable)
        {
            let dice = (1..=MAX_DICE).map(|count| Dice::plain(count.into(), sides.into())).collect();
            return Ok(Formula::Several(Box::new(Formula::of(left)?), dice));
        }
        let is_contest = operator.compares() && (adds_up_dice(left) || adds_up_dice(right));
        let sides = Box::new((Formula::of(left)?, Formula::of(right)?));
        Ok(if is_contest { Formula::Contest(operator, sides) } else { Formula::Binary(operator, sides) })
    }

    /// `read` gives the variables that are neither counters nor dice.
    #[inline]
    pub fn value<S: Seat, V: View<S>>(
        &self,
        pair: [S; 2],
        view: &mut V,
        read: &impl Fn(Variable) -> i64,
        roller: &impl Roller<V>,
    ) -> i64 {
        match self {
            Formula::Plain(expression) => expression.value(&mut &read),
            Formula::Counted(counter, expression) => {
                let value = view.counter(pair[counter.side() as usize], counter.vital()).into();
                expression.value(&mut |it| if is_constant(it) { read(it) } else { value })
            }
            Formula::Steps(counter, lowest, steps) => {
                let is_reached =
                    |(from, _): &&(i32, i64)| view.meets(pair, &Threshold::of(*counter).less((*from).into()));
                steps.iter().take_while(is_reached).last().map_or(*lowest, |&(_, value)| value)
            }
            &Formula::Meets { factors, ref rest } => {
                view.meets(pair, &Threshold { factors, constant: within_reach(rest.value(&mut &read)) }).into()
            }
            Formula::Amount(dice) => roller.amount(dice, view),
            Formula::Several(count, dice) => match count.value(pair, view, read, roller) {
                ..=0 => 0,
                count => roller.amount(&dice[count.min(MAX_DICE.into()) as usize - 1], view),
            },
            Formula::Roll(it) => roller.judge(it, view),
            Formula::Contest(operator, sides) => {
                let sides @ [left, right] = [&sides.0, &sides.1].map(|side| side.value(pair, view, read, roller));
                roller.compared(*operator, sides, view);
                operator.apply(left, right)
            }
            Formula::Binary(operator, sides) => {
                let left = sides.0.value(pair, view, read, roller);
                let right = || operator.apply(left, sides.1.value(pair, view, read, roller));
                operator.settled_by(left).unwrap_or_else(right)
            }
        }
    }

    /// Turns each part that changes at only a few points of one counter into steps. `constant` gives the variables that
    /// never change, and `full` the most that a counter can be.
    pub fn cut_into_steps(&mut self, constant: &impl Fn(Variable) -> i64, full: &impl Fn(Counter) -> i32) {
        match self {
            Formula::Counted(counter, expression) if full(*counter) <= MAX_PROBED => {
                let at =
                    |value: i32| expression.value(&mut |it| if is_constant(it) { constant(it) } else { value.into() });
                let cuts = (1..=full(*counter)).filter(|&value| at(value) != at(value - 1));
                let steps: Vec<(i32, i64)> = cuts.take(MAX_CUTS + 1).map(|from| (from, at(from))).collect();
                if steps.len() <= MAX_CUTS {
                    *self = Formula::Steps(*counter, at(0), steps);
                }
            }
            Formula::Several(count, _) => count.cut_into_steps(constant, full),
            Formula::Binary(_, sides) | Formula::Contest(_, sides) => {
                [&mut sides.0, &mut sides.1].into_iter().for_each(|it| it.cut_into_steps(constant, full))
            }
            _ => {}
        }
    }

    /// Adds how it looks at the counters, when it is read for `side`.
    pub fn looks(&self, side: Side, constant: &impl Fn(Variable) -> i64, looks: &mut Vec<Look>) {
        let own = |it: Counter| Counter::of(if it.side() == Side::A { side } else { side.foe() }, it.vital());
        match self {
            Formula::Plain(_) | Formula::Amount(_) | Formula::Roll(_) => {}
            Formula::Several(count, _) => count.looks(side, constant, looks),
            Formula::Counted(counter, _) => looks.push(Look::Value(own(*counter))),
            Formula::Steps(counter, _, steps) => {
                looks.extend(
                    steps.iter().map(|&(from, _)| Look::Threshold(Threshold::of(own(*counter)).less(from.into()))),
                );
            }
            Formula::Meets { factors, rest } if rest.reads(&|it| !is_constant(it)) => {
                looks.extend(Counter::ALL.into_iter().filter(|it| factors[it.index()] != 0).map(own).map(Look::Value));
            }
            Formula::Meets { factors, rest } => {
                let factors = Counter::ALL.map(|counter| factors[own(counter).index()]);
                looks.push(Look::Threshold(Threshold { factors, constant: within_reach(rest.value(&mut &constant)) }));
            }
            Formula::Binary(_, sides) | Formula::Contest(_, sides) => {
                [&sides.0, &sides.1].iter().for_each(|it| it.looks(side, constant, looks))
            }
        }
    }

    /// All its parts that read anything but dice and counters.
    pub fn expressions(&self) -> Vec<&Expression> {
        match self {
            Formula::Plain(it) | Formula::Counted(_, it) | Formula::Meets { rest: it, .. } => vec![it],
            Formula::Steps(..) | Formula::Amount(_) => Vec::new(),
            Formula::Several(count, _) => count.expressions(),
            Formula::Roll(roll) => vec![&roll.comparison],
            Formula::Binary(_, sides) | Formula::Contest(_, sides) => {
                [sides.0.expressions(), sides.1.expressions()].concat()
            }
        }
    }

    /// Whether it is sure to be 0 where the variables that `known` gives have those values.
    pub fn is_ruled_out(&self, known: &impl Fn(Variable) -> Option<i64>) -> bool {
        match self {
            Formula::Plain(expression) => {
                is_zero(&expression.substitute(&|it| known(it).map_or(Condition::Variable(it), Condition::Number)))
            }
            Formula::Binary(Operator::And, sides) => sides.0.is_ruled_out(known) || sides.1.is_ruled_out(known),
            Formula::Binary(Operator::Or, sides) => sides.0.is_ruled_out(known) && sides.1.is_ruled_out(known),
            _ => false,
        }
    }

    /// The number that it adds to this variable, if that is all that it does.
    pub fn added_to(&self, variable: Variable) -> Option<i64> {
        let Formula::Plain(Condition::Binary(operator @ (Operator::Plus | Operator::Minus), sides)) = self else {
            return None;
        };
        match **sides {
            (Condition::Variable(it), Condition::Number(number)) if it == variable => Some(operator.apply(0, number)),
            _ => None,
        }
    }

    pub fn and(self, other: Formula) -> Formula {
        Formula::Binary(Operator::And, Box::new((self, other)))
    }
}

/// The sides of the die in `(me.cuts)d4`.
fn sides_of_several(variable: Variable) -> Option<u16> {
    if let Variable::Dice { count: 0, sides } = variable { Some(sides) } else { None }
}

/// Whether it is an amount with dice in it, and not only the outcome of comparing them.
fn adds_up_dice(expression: &Expression) -> bool {
    match expression {
        Condition::Binary(operator, sides) if !operator.compares() => adds_up_dice(&sides.0) || adds_up_dice(&sides.1),
        Condition::Variable(variable) => is_rolled(*variable),
        _ => false,
    }
}

fn is_zero(expression: &Expression) -> bool {
    *expression == Condition::Number(0)
}

/// No counters can make up for more than this, and sums of it cannot overflow.
fn within_reach(constant: i64) -> i64 {
    constant.clamp(-(1 << 50), 1 << 50)
}

fn roll(variable: Variable, comparison: Expression) -> Formula {
    let (dice, save) = match variable {
        Variable::Dice { count, sides } => (Dice::plain(count.into(), sides.into()), None),
        other => (Dice::plain(1, 20), Some(other == Variable::Save { foe: true })),
    };
    Formula::Roll(Roll { dice, save, comparison })
}

/// A comparison as thresholds, if both of its sides are sums of multiples of the counters.
fn thresholds(operator: Operator, (left, right): &(Expression, Expression)) -> Option<Formula> {
    let exceeds = |larger: &Expression, smaller: &Expression, by: i64| {
        let gap = Condition::binary(Operator::Minus, larger.clone(), smaller.clone());
        let (factors, rest) = linear(&Condition::binary(Operator::Minus, gap, Condition::Number(by)))?;
        Some(Formula::Meets { factors, rest })
    };
    let both = |join, by| Some(Formula::Binary(join, Box::new((exceeds(left, right, by)?, exceeds(right, left, by)?))));
    match operator {
        Operator::AtLeast => exceeds(left, right, 0),
        Operator::More => exceeds(left, right, 1),
        Operator::AtMost => exceeds(right, left, 0),
        Operator::Less => exceeds(right, left, 1),
        Operator::Equal => both(Operator::And, 0),
        _ => both(Operator::Or, 1),
    }
}

/// The factor of each counter, and the rest.
fn linear(expression: &Expression) -> Option<([i64; 4], Expression)> {
    let (operator, (left, right)) = match expression {
        _ if !expression.reads(&|it| counter_of(it).is_some()) => return Some(([0; 4], expression.clone())),
        Condition::Binary(operator, sides) => (*operator, (linear(&sides.0)?, linear(&sides.1)?)),
        Condition::Variable(it) => return Some((Threshold::of(counter_of(*it)?).factors, Condition::Number(0))),
        Condition::Number(_) => return None,
    };
    let factors: [i64; 4] = match (operator, &left, &right) {
        (Operator::Plus | Operator::Minus, ..) => std::array::from_fn(|at| operator.apply(left.0[at], right.0[at])),
        (Operator::Times, ([0, 0, 0, 0], Condition::Number(times)), (factors, _))
        | (Operator::Times, (factors, _), ([0, 0, 0, 0], Condition::Number(times))) => {
            factors.map(|factor| factor.saturating_mul(*times))
        }
        _ => return None,
    };
    let is_small = factors.iter().all(|factor| (-MAX_FACTOR..=MAX_FACTOR).contains(factor));
    is_small.then(|| (factors, Condition::binary(operator, left.1, right.1)))
}
