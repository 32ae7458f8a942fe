//! The narration's words for what a rule does. Each line follows a fighter's name and the rule's.

use super::formula::{Expression, is_rolled};
use super::lexicon::Lexicon;
use crate::dice::Dice;
use crate::duel::Variable;
use crate::tactic::{Condition, Operator};

/// The total that a save needs is looked for this far from 0.
const MAX_NEEDED: i64 = 1000;

/// A variable's value, supposing that the roll comes to this total.
type Reader<'a> = &'a dyn Fn(i64, Variable) -> i64;

pub fn noun(word: &str) -> String {
    if word == "ar" { "A.R.".to_owned() } else { word.replace('_', " ") }
}

/// `label` is how the rule wrote what it changes.
pub fn change(label: &str, [before, after]: [i32; 2]) -> String {
    let now = if after == 0 { "no longer" } else { "now" };
    match label {
        "stopped" => format!("the attack is {now} stopped"),
        "miss" => format!("the strike is {now} a miss"),
        "critical" => format!("the strike is {now} critical"),
        _ => format!("{} from {before} to {after}", noun(label.rsplit('.').next().unwrap_or(label))),
    }
}

pub fn choice(lexicon: &Lexicon, name: &str, cost: i32) -> String {
    if cost == 0 { format!("chooses {name}") } else { format!("chooses {name}, for {}", lexicon.price(cost.into())) }
}

fn relation(operator: Operator, [left, right]: [i64; 2]) -> &'static str {
    match operator {
        Operator::Less | Operator::AtLeast if left < right => "is below",
        Operator::Less | Operator::AtLeast => "is at least",
        Operator::More | Operator::AtMost if left > right => "is above",
        Operator::More | Operator::AtMost => "is at most",
        _ if left == right => "is",
        _ => "is not",
    }
}

pub fn comparison(operator: Operator, sides @ [left, right]: [i64; 2]) -> String {
    format!("{left} {} {right}", relation(operator, sides))
}

/// The comparison that is nearest to the roll, as `d20 < 5` is in `not d20 < 5`. The side with the roll comes first.
fn innermost(expression: &Expression) -> Option<(Operator, [&Expression; 2])> {
    let Condition::Binary(operator, sides) = expression else { return None };
    let (operator, sides) = match (sides.0.reads(&is_rolled), *operator) {
        (true, operator) => (operator, [&sides.0, &sides.1]),
        (false, operator) => (mirrored(operator), [&sides.1, &sides.0]),
    };
    innermost(sides[0]).or(operator.compares().then_some((operator, sides)))
}

fn mirrored(operator: Operator) -> Operator {
    match operator {
        Operator::Less => Operator::More,
        Operator::More => Operator::Less,
        Operator::AtMost => Operator::AtLeast,
        Operator::AtLeast => Operator::AtMost,
        other => other,
    }
}

fn nearest_comparison(whole: &Expression, read: Reader<'_>, total: i64) -> (Operator, [i64; 2]) {
    let (operator, sides) = innermost(whole).expect("the roll stands in a comparison");
    (operator, sides.map(|side| side.value(&mut |it| read(total, it))))
}

pub fn roll(whole: &Expression, read: Reader<'_>, dice: &Dice, rolled: i32) -> String {
    let (operator, sides @ [total, other]) = nearest_comparison(whole, read, rolled.into());
    let total = if total == i64::from(rolled) { String::new() } else { format!(", for a total of {total}") };
    format!("rolls {dice}: {rolled}{total}, which {} {other}", relation(operator, sides))
}

/// A save passes where it does what the highest total would. `total` differs from the sum where a natural roll decides.
pub fn save(whole: &Expression, read: Reader<'_>, [rolled, bonus]: [i32; 2], total: i64) -> String {
    let holds = |total| {
        let (operator, [left, right]) = nearest_comparison(whole, read, total);
        operator.apply(left, right)
    };
    let passes = |total| holds(total) == holds(MAX_NEEDED);
    let verdict = match (-MAX_NEEDED..MAX_NEEDED).find(|&total| passes(total)) {
        Some(needed) if needed > -MAX_NEEDED => {
            format!(", needs {needed}: {}", if passes(total) { "succeeds" } else { "fails" })
        }
        _ => String::new(),
    };
    format!("makes a save: d20 ({rolled}) {bonus:+} = {}{verdict}", rolled + bonus)
}
