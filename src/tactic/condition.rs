//! The expression after `if`, which house rules also use for their amounts.

/// A whole-number expression over variables `V`. True is 1, and anything but 0 is true.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Condition<V> {
    Number(i64),
    Variable(V),
    /// `not x` is held as `x == 0`, and `-x` as `0 - x`.
    Binary(Operator, Box<(Condition<V>, Condition<V>)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Or,
    And,
    Less,
    AtMost,
    More,
    AtLeast,
    Equal,
    Unequal,
    Plus,
    Minus,
    Times,
    /// It rounds down. The parser admits only divisors that are sure to be above 0.
    Divide,
    Remainder,
    Min,
    Max,
}

impl Operator {
    /// Arithmetic saturates, so that no condition can overflow.
    pub fn apply(self, left: i64, right: i64) -> i64 {
        match self {
            Operator::Or => (left != 0 || right != 0).into(),
            Operator::And => (left != 0 && right != 0).into(),
            Operator::Less => (left < right).into(),
            Operator::AtMost => (left <= right).into(),
            Operator::More => (left > right).into(),
            Operator::AtLeast => (left >= right).into(),
            Operator::Equal => (left == right).into(),
            Operator::Unequal => (left != right).into(),
            Operator::Plus => left.saturating_add(right),
            Operator::Minus => left.saturating_sub(right),
            Operator::Times => left.saturating_mul(right),
            Operator::Divide => left.div_euclid(right.max(1)),
            Operator::Remainder => left.rem_euclid(right.max(1)),
            Operator::Min => left.min(right),
            Operator::Max => left.max(right),
        }
    }

    /// The result, if the left side alone settles it. The right side is then not read, and its dice are not rolled.
    #[inline]
    pub fn settled_by(self, left: i64) -> Option<i64> {
        match self {
            Operator::And if left == 0 => Some(0),
            Operator::Or if left != 0 => Some(1),
            _ => None,
        }
    }

    pub fn compares(self) -> bool {
        use Operator::{AtLeast, AtMost, Equal, Less, More, Unequal};
        matches!(self, Less | AtMost | More | AtLeast | Equal | Unequal)
    }
}

impl<V: Copy> Condition<V> {
    /// Joins two expressions, working out at once what is constant.
    pub fn binary(operator: Operator, left: Condition<V>, right: Condition<V>) -> Condition<V> {
        match (operator, &left, &right) {
            (_, Condition::Number(left), Condition::Number(right)) => Condition::Number(operator.apply(*left, *right)),
            (Operator::And, Condition::Number(0), _) | (Operator::And, _, Condition::Number(0)) => Condition::Number(0),
            _ => Condition::Binary(operator, Box::new((left, right))),
        }
    }

    #[inline]
    pub fn value(&self, read: &mut impl FnMut(V) -> i64) -> i64 {
        match self {
            Condition::Number(number) => *number,
            Condition::Variable(variable) => read(*variable),
            Condition::Binary(operator, sides) => Condition::joined(*operator, sides, read),
        }
    }

    /// This is apart from `value`, so that a number or a variable costs no call.
    fn joined(operator: Operator, (left, right): &(Self, Self), read: &mut impl FnMut(V) -> i64) -> i64 {
        let left = left.value(read);
        operator.settled_by(left).unwrap_or_else(|| operator.apply(left, right.value(read)))
    }

    /// Each of its variables, as often as it stands in it.
    pub fn variables(&self) -> Vec<V> {
        match self {
            Condition::Number(_) => Vec::new(),
            Condition::Variable(variable) => vec![*variable],
            Condition::Binary(_, sides) => [sides.0.variables(), sides.1.variables()].concat(),
        }
    }

    /// Its largest parts that have variables, and only ones which pass `test`.
    pub fn parts_within(&self, test: &impl Fn(V) -> bool) -> Vec<&Condition<V>> {
        match self {
            _ if !self.reads(test) => Vec::new(),
            Condition::Binary(_, sides) if self.reads(&|variable| !test(variable)) => {
                [sides.0.parts_within(test), sides.1.parts_within(test)].concat()
            }
            _ => vec![self],
        }
    }

    /// Whether any of its variables passes `test`.
    pub fn reads(&self, test: &impl Fn(V) -> bool) -> bool {
        match self {
            Condition::Number(_) => false,
            Condition::Variable(variable) => test(*variable),
            Condition::Binary(_, sides) => sides.0.reads(test) || sides.1.reads(test),
        }
    }

    /// The same expression with another in the place of each variable.
    pub fn substitute<U: Copy>(&self, by: &impl Fn(V) -> Condition<U>) -> Condition<U> {
        match self {
            Condition::Number(number) => Condition::Number(*number),
            Condition::Variable(variable) => by(*variable),
            Condition::Binary(operator, sides) => {
                Condition::binary(*operator, sides.0.substitute(by), sides.1.substitute(by))
            }
        }
    }
}
