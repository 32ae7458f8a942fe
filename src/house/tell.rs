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
    format!("{} {before} to {after}", noun(label.rsplit('.').next().unwrap_or(label)))
}

pub fn choice(lexicon: &Lexicon, name: &str, cost: i32) -> String {
    if cost == 0 { format!("chooses {name}") } else { format!("chooses {name}, for {}", lexicon.price(cost.into())) }
}

pub fn comparison(operator: Operator, [left, right]: [i64; 2]) -> String {
    let relation = match (operator, operator.apply(left, right) != 0) {
        (Operator::Less, true) | (Operator::AtLeast, false) => "is below",
        (Operator::Less, false) | (Operator::AtLeast, true) => "is at least",
        (Operator::More, true) | (Operator::AtMost, false) => "is above",
        (Operator::More, false) | (Operator::AtMost, true) => "is at most",
        _ if left == right => "is",
        _ => "is not",
    };
    format!("{left} {relation} {right}")
}

/// The comparison that is nearest to the roll, as `d20 < 5` is in `not d20 < 5`.
fn innermost(expression: &Expression) -> Option<(Operator, [&Expression; 2])> {
    let Condition::Binary(operator, sides) = expression else { return None };
    let sides = [&sides.0, &sides.1];
    let rolled = sides.into_iter().find(|side| side.reads(&is_rolled))?;
    innermost(rolled).or(operator.compares().then_some((*operator, sides)))
}

fn nearest_comparison(whole: &Expression, read: Reader<'_>, total: i64) -> (Operator, [i64; 2]) {
    let (operator, sides) = innermost(whole).expect("the roll stands in a comparison");
    (operator, sides.map(|side| side.value(&mut |it| read(total, it))))
}

pub fn roll(whole: &Expression, read: Reader<'_>, dice: &Dice, rolled: i32) -> String {
    let (operator, sides) = nearest_comparison(whole, read, rolled.into());
    format!("rolls {dice}: {rolled}, and {}", comparison(operator, sides))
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
