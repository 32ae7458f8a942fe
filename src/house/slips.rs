//! Expressions that are well formed, and almost surely not what their author meant.

use std::ops::RangeInclusive;

use super::formula::Expression;
use crate::duel::Variable;
use crate::tactic::{self, Condition, Operator, Words};

/// A rule's expression. A tactic's is not held to this, since stored tactics must keep their meaning.
pub fn expression(text: &str, words: &dyn Words) -> Result<Expression, String> {
    let expression = tactic::expression(text, words)?;
    joints(&expression).into_iter().find_map(slip).map_or(Ok(expression.clone()), Err)
}

type Joint<'a> = (Operator, &'a Expression, &'a Expression);

fn joints(expression: &Expression) -> Vec<Joint<'_>> {
    let Condition::Binary(operator, sides) = expression else { return Vec::new() };
    [vec![(*operator, &sides.0, &sides.1)], joints(&sides.0), joints(&sides.1)].concat()
}

fn slip(joint: Joint<'_>) -> Option<String> {
    use Condition::{Number, Variable as Word};
    match joint {
        (Operator::Or, Condition::Binary(Operator::Equal, _), Number(number @ 2..)) => {
            Some(format!("`or {number}` always holds: repeat the comparison, as in `natural == 19 or natural == 20`"))
        }
        (Operator::Divide, Word(Variable::Health { .. }), Word(Variable::MaxHealth { .. })) => Some(
            "a division rounds down, so this is 0 after any scratch: multiply first, as in \
             `100 * me.health / me.max_health`"
                .to_owned(),
        ),
        _ => None,
    }
}

/// A warning for each comparison with a number that no value of its variable satisfies. `range` gives a variable's name
/// and values, where those are few and known.
pub fn never_met(
    expression: &Expression,
    range: impl Fn(Variable) -> Option<(String, RangeInclusive<i64>)>,
) -> Vec<String> {
    let warning = |joint: Joint<'_>| {
        let (operator, &Condition::Variable(variable), &Condition::Number(number)) = joint else { return None };
        let (name, values) = range(variable).filter(|_| operator.compares())?;
        let (low, high) = (values.start(), values.end());
        values.clone().all(|value| operator.apply(value, number) == 0).then(|| {
            format!(
                "`{name}` runs from {low} to {high}, so this comparison with {number} never holds: change one of them"
            )
        })
    };
    joints(expression).into_iter().filter_map(warning).collect()
}
