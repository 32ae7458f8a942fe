//! Reads dice as rulebooks print them and as players type them.

use std::str::FromStr;

use super::{Dice, Formula};

const MAX_DICE: i32 = 100;
const MAX_SIDES: i32 = 100;
const MAX_TOTAL: i32 = 100_000;
/// The most times that one die may explode.
const MAX_DEPTH: i32 = 20;
/// With no depth given, a die is followed until another explosion would be at least this rare.
const RARE: i64 = 1_000_000;
/// The most rolls that are no plain sum, and the deepest brackets.
const MAX_STEPS: usize = 20;
/// The most totals that those rolls may have together. This and the next keep the odds within a moment's work.
const MAX_TOTALS: u64 = 5_000;
const MAX_KEEPING_WORK: i64 = 100_000_000;
const EXAMPLES: &str = "write dice like \"2D6\", \"d4+1\", \"1D4x10\", \"4D6kh3\" or \"(1D8+1)/2\"";

/// What may follow dice: whether it keeps or drops, and whether the highest or the lowest. A longer spelling stands
/// before any that it begins with.
const SELECTIONS: [(&str, bool, bool); 10] = [
    ("keep highest", true, true),
    ("keep lowest", true, false),
    ("drop highest", false, true),
    ("drop lowest", false, false),
    ("kh", true, true),
    ("kl", true, false),
    ("dh", false, true),
    ("dl", false, false),
    ("k", true, true),
    ("d", false, false),
];

/// What is wrong, and the remedy, in words that follow the quoted text.
type Parsed<T> = Result<T, String>;

impl FromStr for Dice {
    /// What is wrong, and the remedy.
    type Err = String;

    fn from_str(text: &str) -> Result<Dice, String> {
        let tidy = text.to_lowercase().replace(['×', '*'], "x").replace(['−', '–'], "-").replace('÷', "/");
        let tidy = tidy.trim().trim_end_matches('.');
        let tidy = ["s.d.c", "sdc"].iter().find_map(|unit| tidy.strip_suffix(unit)).unwrap_or(tidy);
        let mut parser = Parser { rest: tidy, dice: 0, brackets: 0, forms: 0, totals: 0, subtracts: false };
        parser.whole().map_err(|why| format!("`{text}` {why}"))
    }
}

/// The text that is left, and what the text before it has used of each limit.
struct Parser<'a> {
    rest: &'a str,
    dice: i32,
    brackets: usize,
    forms: usize,
    totals: u64,
    subtracts: bool,
}

impl Parser<'_> {
    fn whole(&mut self) -> Parsed<Dice> {
        let dice = self.sum()?;
        if !self.rest.trim().is_empty() {
            return Err(self.malformed());
        }
        // `3-18` is how old books print the range of 3D6, so it is no safe subtraction.
        if dice.is_fixed() && self.subtracts {
            return Err(format!("could be a range or a subtraction: {EXAMPLES}, or give one number"));
        }
        Ok(dice)
    }

    fn sum(&mut self) -> Parsed<Dice> {
        let (mut sum, mut sign) = (Dice::fixed(0), self.sign().unwrap_or(1));
        loop {
            sum = sum.plus(&self.product()?.times(sign));
            within_reach(reach(&sum))?;
            let Some(next) = self.sign() else { return Ok(sum) };
            sign = next;
            self.subtracts |= sign < 0;
        }
    }

    fn product(&mut self) -> Parsed<Dice> {
        let mut product = self.factor()?;
        loop {
            product = if self.eat("x") {
                let factor = self.factor()?;
                self.multiplied(product, factor)?
            } else if self.eat("/") {
                let divisor = self.factor()?;
                within_reach(reach(&product).max(reach(&divisor)))?;
                self.divided(product, &divisor)?
            } else {
                return Ok(product);
            };
        }
    }

    fn multiplied(&mut self, x: Dice, y: Dice) -> Parsed<Dice> {
        within_reach(reach(&x) * reach(&y))?;
        let (dice, number) = match (x.is_fixed(), y.is_fixed()) {
            (false, false) => return self.counted(Formula::Product(x, y)),
            (true, _) => (y, x.flat),
            (false, true) => (x, y.flat),
        };
        if number == 0 && !dice.is_fixed() {
            return Err(rolls_nothing());
        }
        Ok(dice.times(number))
    }

    fn divided(&mut self, dice: Dice, divisor: &Dice) -> Parsed<Dice> {
        // Stat blocks also part two weapons with a slash, as in `1d6/1d6`, or dice and a range, as in `2d10/19-20`.
        let by = divisor.flat;
        let is_range = (15..20).contains(&by) && self.rest.replace(' ', "").starts_with("-20");
        if !divisor.is_fixed() || by < 1 || is_range {
            return Err("is no division by a number above 0: give one roll, as in \"1D8\" or \"1D8/2\"".to_owned());
        }
        match (dice.min().div_euclid(by), dice.max().div_euclid(by)) {
            _ if by == 1 => Ok(dice),
            (0, 0) => Err("has a division that always rounds down to 0: divide by less, or leave it out".to_owned()),
            (lowest, highest) if lowest == highest => Ok(Dice::fixed(lowest)),
            _ => self.counted(Formula::Quotient(dice, by)),
        }
    }

    fn factor(&mut self) -> Parsed<Dice> {
        if self.eat("(") {
            self.brackets += 1;
            if self.brackets > MAX_STEPS {
                return Err(format!("has too many brackets: nest at most {MAX_STEPS}"));
            }
            let inside = self.sum()?;
            if !self.eat(")") {
                return Err(self.malformed());
            }
            self.brackets -= 1;
            return Ok(inside);
        }
        let count = self.number();
        let before = self.rest;
        let sides = if self.eat("d") { self.eat("%").then_some(100).or_else(|| self.number()) } else { None };
        match sides {
            Some(sides) => self.rolled(count.unwrap_or(1), sides),
            None => {
                self.rest = before;
                count.map(Dice::fixed).ok_or_else(|| self.malformed())
            }
        }
    }

    /// Dice, with what follows them: `!`, `kh3`.
    fn rolled(&mut self, count: i32, sides: i32) -> Parsed<Dice> {
        if count == 0 || sides == 0 {
            return Err(rolls_nothing());
        }
        self.dice += count;
        if self.dice > MAX_DICE || sides > MAX_SIDES {
            return Err(format!("is too many dice: use at most {MAX_DICE} dice of {MAX_SIDES} sides"));
        }
        let dice = match (self.explosion(sides)?, self.selection(count)?) {
            (None, None) => return Ok(Dice::plain(count, sides)),
            (Some(depth), None) => Some(Formula::Exploding { count, sides, depth }),
            (None, Some((keep, highest))) => Some(Formula::Kept { count, sides, keep, highest }),
            (Some(_), Some(_)) => None,
        };
        match dice.filter(|_| !self.eat("!")) {
            Some(form) => self.counted(form),
            None => Err("both explodes and keeps dice, which groups play in different ways: use one".to_owned()),
        }
    }

    /// The depth, if the dice explode.
    fn explosion(&mut self, sides: i32) -> Parsed<Option<i32>> {
        if !self.eat("!!") && !self.eat("!") {
            return Ok(None);
        }
        if sides == 1 {
            return Err("would explode on every roll: use a die of two sides or more".to_owned());
        }
        let bracketed = self.eat("(");
        let depth = if self.eat("depth") {
            self.number().filter(|depth| (1..=MAX_DEPTH).contains(depth) && (!bracketed || self.eat(")")))
        } else {
            // In `1d6!5` and `1d6!>4` the number may be a face.
            let is_unclear = |next: char| next.is_ascii_digit() || "<>=".contains(next);
            let usual = (1..MAX_DEPTH).find(|&depth| i64::from(sides).pow(depth as u32 + 1) >= RARE);
            usual.filter(|_| !bracketed && !self.rest.trim_start().starts_with(is_unclear))
        };
        depth.map(Some).ok_or_else(|| {
            format!(
                "is not how exploding dice are written: they explode on their highest face, 1 to {MAX_DEPTH} times at \
                 most, as in \"1D{sides}!\" or \"1D{sides}!(depth 3)\""
            )
        })
    }

    /// How many of `count` dice are kept, and whether the highest, if some are dropped.
    fn selection(&mut self, count: i32) -> Parsed<Option<(i32, bool)>> {
        let before = self.rest;
        let Some((word, keeps, highest)) = SELECTIONS.into_iter().find(|(word, ..)| self.eat(word)) else {
            return Ok(None);
        };
        // A lone letter needs its number and must touch the dice: `2d6 d4` lacks a plus, and `2d6k` may be thousands.
        let is_letter = word.len() == 1;
        let number = self.number().or((!is_letter).then_some(1)).filter(|_| !is_letter || before.starts_with(word));
        let Some(number) = number else {
            self.rest = before;
            return Err(self.malformed());
        };
        let keep = if keeps { number } else { count - number };
        if !(1..=count).contains(&keep) {
            return Err(format!("must keep at least one die, and no more than the {count} that it rolls"));
        }
        Ok((keep < count).then_some((keep, highest == keeps)))
    }

    /// The form as dice, if its odds can be worked out in good time.
    fn counted(&mut self, form: Formula) -> Parsed<Dice> {
        self.forms += 1;
        self.totals += form.width();
        let is_slow = match &form {
            Formula::Kept { sides, keep, .. } => i64::from(*sides).pow(2) * i64::from(*keep).pow(3) > MAX_KEEPING_WORK,
            _ => false,
        };
        if is_slow || self.forms > MAX_STEPS || self.totals > MAX_TOTALS {
            return Err("has too many outcomes to work out: keep, explode, multiply or divide fewer dice".to_owned());
        }
        Ok(Dice::of(form))
    }

    fn eat(&mut self, word: &str) -> bool {
        self.rest.trim_start().strip_prefix(word).map(|rest| self.rest = rest).is_some()
    }

    fn sign(&mut self) -> Option<i32> {
        [("+", 1), ("-", -1)].into_iter().find(|(mark, _)| self.eat(mark)).map(|(_, sign)| sign)
    }

    /// A number too long to hold becomes one that every limit refuses.
    fn number(&mut self) -> Option<i32> {
        let text = self.rest.trim_start();
        let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        if digits.is_empty() {
            return None;
        }
        self.rest = rest;
        Some(digits.parse().unwrap_or(i32::MAX).min(MAX_TOTAL + 1))
    }

    /// Why the reading stopped here.
    fn malformed(&self) -> String {
        let rest = self.rest.trim();
        let word: String = rest.chars().take_while(|&letter| letter.is_alphabetic() || letter == '.').collect();
        if rest.is_empty() && self.brackets > 0 {
            "leaves a bracket open: close it with `)`".to_owned()
        } else if word.chars().filter(|letter| letter.is_alphabetic()).count() > 1 {
            format!("is not dice: attributes and other words, such as `{word}`, cannot stand in dice, so {EXAMPLES}")
        } else {
            format!("is not dice: {EXAMPLES}")
        }
    }
}

/// How far from 0 the parts of a roll could take it.
fn reach(dice: &Dice) -> i64 {
    i64::from(dice.flat.abs()) + dice.ends().map(|[x, y]| i64::from(x.abs().max(y.abs()))).sum::<i64>()
}

fn within_reach(reach: i64) -> Parsed<()> {
    if reach > MAX_TOTAL.into() {
        return Err(format!("is too large: keep its total within {MAX_TOTAL}"));
    }
    Ok(())
}

fn rolls_nothing() -> String {
    "rolls nothing: use at least one die of one side, or a plain number".to_owned()
}
