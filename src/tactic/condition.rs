//! The expression after `if`.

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
}

impl Operator {
    /// Arithmetic saturates, so that no condition can overflow.
    fn apply(self, left: i64, right: i64) -> i64 {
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
        }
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

    pub fn value(&self, read: &mut impl FnMut(V) -> i64) -> i64 {
        match self {
            Condition::Number(number) => *number,
            Condition::Variable(variable) => read(*variable),
            Condition::Binary(operator, sides) => operator.apply(sides.0.value(read), sides.1.value(read)),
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
