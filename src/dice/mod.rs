//! Dice expressions such as `2D6+3`, `4D6kh3` and `(1D8+1)/2`: reading, rolling and their odds.

mod odds;
mod parse;
#[cfg(test)]
pub mod tests;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use rand::Rng;
use rand::distr::uniform::{UniformInt, UniformSampler};

use self::odds::Chances;

/// Rolls one die. This is what `random_range` calls, and unlike that it is inlined.
#[inline(always)]
pub fn die(sides: i32, rng: &mut impl Rng) -> i32 {
    UniformInt::<i32>::sample_single_inclusive(1, sides, rng).expect("a die has a side")
}

/// `count` dice of `sides` sides, summed, then multiplied by `times` (negative to subtract them).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    pub count: i32,
    pub sides: i32,
    pub times: i32,
}

/// A sum of dice and a number.
#[derive(Clone, Debug, Default)]
pub struct Dice {
    terms: Vec<Term>,
    /// The rolls that are no plain sum, each with what it is multiplied by.
    forms: Vec<(Formula, i32)>,
    flat: i32,
    /// Shared between clones, since every level of a fighter rolls the same dice.
    odds: Arc<OnceLock<Chances>>,
}

impl Dice {
    fn new(terms: Vec<Term>, forms: Vec<(Formula, i32)>, flat: i32) -> Dice {
        Dice { terms, forms, flat, odds: Arc::default() }
    }

    pub fn fixed(number: i32) -> Dice {
        Dice::new(Vec::new(), Vec::new(), number)
    }

    /// `count` dice of `sides` sides.
    pub fn plain(count: i32, sides: i32) -> Dice {
        Dice::new(vec![Term { count, sides, times: 1 }], Vec::new(), 0)
    }

    fn of(form: Formula) -> Dice {
        Dice::new(Vec::new(), vec![(form, 1)], 0)
    }

    /// Whether it is a number, with no die to roll.
    pub fn is_fixed(&self) -> bool {
        self.terms.is_empty() && self.forms.is_empty()
    }

    /// The dice that it adds to [`flat`](Dice::flat), if it is a plain sum. Any other roll has none to show.
    pub fn terms(&self) -> &[Term] {
        if self.forms.is_empty() { &self.terms } else { &[] }
    }

    pub fn flat(&self) -> i32 {
        self.flat
    }

    pub fn plus(&self, other: &Dice) -> Dice {
        let terms = [&self.terms[..], &other.terms].concat();
        Dice::new(terms, [&self.forms[..], &other.forms].concat(), self.flat + other.flat)
    }

    /// One roll, multiplied.
    fn times(&self, factor: i32) -> Dice {
        let terms = self.terms.iter().map(|term| Term { times: term.times * factor, ..*term });
        let forms = self.forms.iter().map(|(form, times)| (form.clone(), times * factor));
        Dice::new(terms.collect(), forms.collect(), self.flat * factor)
    }

    /// The sum of `rolls` separate rolls.
    pub fn repeated(&self, rolls: i32) -> Dice {
        let terms = self.terms.iter().map(|term| Term { count: term.count * rolls, ..*term });
        let forms = (0..rolls).flat_map(|_| self.forms.iter().cloned());
        Dice::new(terms.collect(), forms.collect(), self.flat * rolls)
    }

    /// For each thing that is rolled, the two ends of what it adds, in either order.
    fn ends(&self) -> impl Iterator<Item = [i32; 2]> {
        let terms = self.terms.iter().map(|term| [1, term.sides].map(|face| term.count * face * term.times));
        terms.chain(self.forms.iter().map(|(form, times)| form.range().map(|end| end * times)))
    }

    pub fn min(&self) -> i32 {
        self.flat + self.ends().map(|[x, y]| x.min(y)).sum::<i32>()
    }

    pub fn max(&self) -> i32 {
        self.flat + self.ends().map(|[x, y]| x.max(y)).sum::<i32>()
    }

    /// The mean, with its fraction.
    pub fn average(&self) -> f64 {
        let doubled = self.terms.iter().map(|term| term.count * (term.sides + 1) * term.times).sum::<i32>();
        let of_form = |(form, times): &(Formula, i32)| -> f64 {
            form.odds().iter().map(|&(total, share)| f64::from(total * times) * share).sum()
        };
        f64::from(self.flat) + f64::from(doubled) / 2.0 + self.forms.iter().map(of_form).sum::<f64>()
    }

    /// The mean, rounded down.
    pub fn mean(&self) -> i32 {
        // A whole mean may be summed to a hair less, but no mean reaches the highest of several totals.
        ((self.average() + 1e-9).floor() as i32).min(self.max() - 1).max(self.min())
    }

    /// At least the number of different totals, found without working out the odds.
    pub fn width(&self) -> u64 {
        let sums = self.terms.iter().map(|term| (term.count * (term.sides - 1) + 1) as u64);
        let combinations = sums.chain(self.forms.iter().map(|(form, _)| form.width())).fold(1, u64::saturating_mul);
        combinations.min((self.max() - self.min() + 1) as u64)
    }

    #[inline]
    pub fn roll(&self, rng: &mut impl Rng) -> i32 {
        let mut total = self.flat;
        for term in &self.terms {
            for _ in 0..term.count {
                total += term.times * die(term.sides, rng);
            }
        }
        if self.forms.is_empty() { total } else { total + self.roll_forms(rng) }
    }

    #[inline(never)]
    fn roll_forms(&self, rng: &mut impl Rng) -> i32 {
        self.forms.iter().map(|(form, times)| times * form.roll(rng)).sum()
    }

    /// Every total that can come up, from the lowest, with its probability.
    pub fn odds(&self) -> &[(i32, f64)] {
        self.odds.get_or_init(|| {
            let (mut lowest, mut shares) = (self.flat, vec![1.0]);
            for term in &self.terms {
                for _ in 0..term.count {
                    lowest += term.times.min(term.times * term.sides);
                    shares = odds::with_die(&shares, term.sides as usize, term.times.unsigned_abs() as usize);
                }
            }
            let add =
                |sum: Chances, (form, times): &(Formula, i32)| odds::combined(&sum, &form.odds(), |x, y| x + y * times);
            self.forms.iter().fold(odds::from_shares(lowest, shares), add)
        })
    }
}

impl PartialEq for Dice {
    fn eq(&self, other: &Dice) -> bool {
        (&self.terms, &self.forms, self.flat) == (&other.terms, &other.forms, other.flat)
    }
}

impl Eq for Dice {}

impl Hash for Dice {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Stored fingerprints rest on the hash of a plain sum, so its empty list of forms adds nothing.
        (&self.terms, self.flat).hash(state);
        self.forms.iter().for_each(|form| form.hash(state));
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let terms = self.terms.iter().map(|term| (format!("{}D{}", term.count, term.sides), term.times));
        let forms = self.forms.iter().map(|(form, times)| (form.to_string(), *times));
        for (index, (rolled, times)) in terms.chain(forms).enumerate() {
            let sign = if times < 0 {
                "-"
            } else if index > 0 {
                "+"
            } else {
                ""
            };
            write!(f, "{sign}{rolled}")?;
            if times.abs() != 1 {
                write!(f, "x{}", times.abs())?;
            }
        }
        match (self.is_fixed(), self.flat) {
            (true, flat) => write!(f, "{flat}"),
            (false, 0) => Ok(()),
            (false, flat) => write!(f, "{flat:+}"),
        }
    }
}

/// The rolls that are no plain sum. Their parts may be any dice in turn.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Formula {
    /// The sum of the `keep` highest, or lowest, of `count` dice.
    Kept {
        count: i32,
        sides: i32,
        keep: i32,
        highest: bool,
    },
    /// A die that shows its highest face is rolled again and added, at most `depth` times.
    Exploding {
        count: i32,
        sides: i32,
        depth: i32,
    },
    Product(Dice, Dice),
    /// Divided by a positive number, and rounded down.
    Quotient(Dice, i32),
}

impl Formula {
    /// The lowest and the highest total.
    fn range(&self) -> [i32; 2] {
        match self {
            Formula::Kept { sides, keep, .. } => [*keep, keep * sides],
            Formula::Exploding { count, sides, depth } => [*count, count * sides * (depth + 1)],
            Formula::Product(x, y) => {
                let mut corners = [x.min() * y.min(), x.min() * y.max(), x.max() * y.min(), x.max() * y.max()];
                corners.sort_unstable();
                [corners[0], corners[3]]
            }
            Formula::Quotient(dice, by) => [dice.min(), dice.max()].map(|total| total.div_euclid(*by)),
        }
    }

    /// At least the number of different totals.
    fn width(&self) -> u64 {
        let [lowest, highest] = self.range();
        let span = (highest - lowest + 1) as u64;
        match self {
            Formula::Product(x, y) => span.min(x.width() * y.width()),
            Formula::Quotient(dice, _) => span.min(dice.width()),
            Formula::Kept { .. } | Formula::Exploding { .. } => span,
        }
    }

    fn roll(&self, rng: &mut impl Rng) -> i32 {
        match *self {
            Formula::Kept { count, sides, keep, highest } => {
                let mut faces: Vec<i32> = (0..count).map(|_| die(sides, rng)).collect();
                faces.sort_unstable_by_key(|&face| if highest { -face } else { face });
                faces[..keep as usize].iter().sum()
            }
            Formula::Exploding { count, sides, depth } => {
                let mut total = 0;
                for _ in 0..count {
                    for _ in 0..=depth {
                        let face = die(sides, rng);
                        total += face;
                        if face < sides {
                            break;
                        }
                    }
                }
                total
            }
            Formula::Product(ref x, ref y) => x.roll(rng) * y.roll(rng),
            Formula::Quotient(ref dice, by) => dice.roll(rng).div_euclid(by),
        }
    }

    fn odds(&self) -> Chances {
        match *self {
            Formula::Kept { count, sides, keep, highest } => {
                let of_highest = odds::highest(count as usize, sides as usize, keep as usize);
                // Turning every die over makes the highest dice the lowest.
                let turned = |&(total, share): &(i32, f64)| (keep * (sides + 1) - total, share);
                if highest { of_highest } else { of_highest.iter().rev().map(turned).collect() }
            }
            Formula::Exploding { count, sides, depth } => {
                let die = odds::exploding(sides, depth);
                (1..count).fold(die.clone(), |sum, _| odds::combined(&sum, &die, |x, y| x + y))
            }
            Formula::Product(ref x, ref y) => odds::combined(x.odds(), y.odds(), |x, y| x * y),
            Formula::Quotient(ref dice, by) => odds::combined(dice.odds(), &[(by, 1.0)], i32::div_euclid),
        }
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let operand = |dice: &Dice| {
            let text = dice.to_string();
            if text.contains(['+', '-', 'x', '/']) { format!("({text})") } else { text }
        };
        match self {
            Formula::Kept { count, sides, keep, highest } => {
                write!(f, "{count}D{sides}k{}{keep}", if *highest { 'h' } else { 'l' })
            }
            Formula::Exploding { count, sides, depth } => write!(f, "{count}D{sides}!(depth {depth})"),
            Formula::Product(x, y) => write!(f, "{}x{}", operand(x), operand(y)),
            Formula::Quotient(dice, by) => write!(f, "{}/{by}", operand(dice)),
        }
    }
}
