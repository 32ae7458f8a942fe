//! Reads dice as rulebooks print them and as people type them.

use std::str::FromStr;

use super::{Dice, Term};

const MAX_DICE: i64 = 100;
const MAX_SIDES: i64 = 100;
const MAX_TOTAL: i64 = 100_000;
const FORM: &str = "write dice like \"2D6\", \"d4+1\" or \"1D4x10\"";

impl FromStr for Dice {
    /// What is wrong, and the remedy.
    type Err = String;

    fn from_str(text: &str) -> Result<Dice, String> {
        let tidy = text.to_lowercase().replace(['×', '*'], "x").replace(['−', '–'], "-");
        let tidy = tidy.trim_end().trim_end_matches('.');
        let tidy = ["s.d.c", "sdc"].iter().find_map(|unit| tidy.strip_suffix(unit)).unwrap_or(tidy);
        let malformed = || format!("`{text}` is not dice: {FORM}");

        let (mut terms, mut flat, mut dice, mut reach) = (Vec::new(), 0, 0, 0);
        let signed = tidy.replace('-', "+-");
        let signed = signed.trim();
        for part in signed.strip_prefix('+').unwrap_or(signed).split('+') {
            let (sign, part) = part.trim().strip_prefix('-').map_or((1, part), |rest| (-1, rest));
            let number = |digits: &str| whole(digits).ok_or_else(malformed);
            let (part, times) = part.split_once('x').unwrap_or((part, "1"));
            let times = number(times)?;
            let Some((count, sides)) = part.split_once('d') else {
                let amount = number(part)? * times;
                reach += amount;
                within_reach(text, reach)?;
                flat += sign * amount;
                continue;
            };
            let count = if count.trim().is_empty() { 1 } else { number(count)? };
            let sides = number(sides)?;
            if count == 0 || sides == 0 || times == 0 {
                return Err(format!("`{text}` rolls nothing: use at least one die of one side, or a plain number"));
            }
            dice += count;
            if dice > MAX_DICE || sides > MAX_SIDES {
                return Err(format!("`{text}` is too many dice: use at most {MAX_DICE} dice of {MAX_SIDES} sides"));
            }
            reach += count * sides * times;
            within_reach(text, reach)?;
            terms.push(Term { count: count as i32, sides: sides as i32, times: (sign * times) as i32 });
        }
        // `3-18` is how old books print the range of 3D6, so it is no safe subtraction.
        if terms.is_empty() && tidy.trim().rfind('-').is_some_and(|at| at > 0) {
            return Err(format!("`{text}` could be a range or a subtraction: {FORM}, or give one number"));
        }
        Ok(Dice::new(terms, flat as i32))
    }
}

/// Digits alone. A number too long to hold becomes one that every limit refuses.
fn whole(digits: &str) -> Option<i64> {
    let digits = digits.trim();
    let valid = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    valid.then(|| digits.parse().unwrap_or(i64::MAX).min(MAX_TOTAL + 1))
}

fn within_reach(text: &str, reach: i64) -> Result<(), String> {
    if reach > MAX_TOTAL {
        return Err(format!("`{text}` is too large: keep its total within {MAX_TOTAL}"));
    }
    Ok(())
}
