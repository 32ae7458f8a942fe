//! Dice expressions such as `2D6+3` and `1D4x10`: reading, rolling and their odds.

mod parse;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use rand::{Rng, RngExt};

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
    flat: i32,
    /// Shared between clones, since every level of a fighter rolls the same dice.
    odds: Arc<OnceLock<Vec<(i32, f64)>>>,
}

impl Dice {
    pub fn new(terms: Vec<Term>, flat: i32) -> Dice {
        Dice { terms, flat, odds: Arc::default() }
    }

    pub fn fixed(number: i32) -> Dice {
        Dice::new(Vec::new(), number)
    }

    /// `count` dice of `sides` sides.
    pub fn plain(count: i32, sides: i32) -> Dice {
        Dice::new(vec![Term { count, sides, times: 1 }], 0)
    }

    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    pub fn flat(&self) -> i32 {
        self.flat
    }

    pub fn plus(&self, other: &Dice) -> Dice {
        Dice::new([&self.terms[..], &other.terms[..]].concat(), self.flat + other.flat)
    }

    /// The sum of `rolls` separate rolls.
    pub fn repeated(&self, rolls: i32) -> Dice {
        let terms = self.terms.iter().map(|term| Term { count: term.count * rolls, ..*term });
        Dice::new(terms.collect(), self.flat * rolls)
    }

    pub fn min(&self) -> i32 {
        self.flat + self.terms.iter().map(|t| t.count * t.times.min(t.times * t.sides)).sum::<i32>()
    }

    pub fn max(&self) -> i32 {
        self.flat + self.terms.iter().map(|t| t.count * t.times.max(t.times * t.sides)).sum::<i32>()
    }

    /// The mean, rounded down.
    pub fn mean(&self) -> i32 {
        (self.min() + self.max()).div_euclid(2)
    }

    /// At least the number of different totals, found without working out the odds.
    pub fn width(&self) -> u64 {
        let sums = |term: &Term| (term.count * (term.sides - 1) + 1) as u64;
        let combinations = self.terms.iter().map(sums).fold(1, u64::saturating_mul);
        combinations.min((self.max() - self.min() + 1) as u64)
    }

    pub fn roll(&self, rng: &mut impl Rng) -> i32 {
        let mut total = self.flat;
        for term in &self.terms {
            for _ in 0..term.count {
                total += term.times * rng.random_range(1..=term.sides);
            }
        }
        total
    }

    /// Every total that can come up, from the lowest, with its probability.
    pub fn odds(&self) -> &[(i32, f64)] {
        self.odds.get_or_init(|| {
            let mut shares = vec![1.0];
            for term in &self.terms {
                for _ in 0..term.count {
                    shares = with_die(&shares, term.sides as usize, term.times.unsigned_abs() as usize);
                }
            }
            (self.min()..).zip(shares).filter(|&(_, share)| share > 0.0).collect()
        })
    }
}

/// Adds one die whose faces lie `stride` apart.
fn with_die(shares: &[f64], sides: usize, stride: usize) -> Vec<f64> {
    let mut sums = vec![0.0; shares.len() + (sides - 1) * stride];
    for face in 0..sides {
        for (sum, share) in sums[face * stride..].iter_mut().zip(shares) {
            *sum += share / sides as f64;
        }
    }
    sums
}

impl PartialEq for Dice {
    fn eq(&self, other: &Dice) -> bool {
        (&self.terms, self.flat) == (&other.terms, other.flat)
    }
}

impl Eq for Dice {}

impl Hash for Dice {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.terms, self.flat).hash(state);
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, term) in self.terms.iter().enumerate() {
            let sign = if term.times < 0 {
                "-"
            } else if index > 0 {
                "+"
            } else {
                ""
            };
            write!(f, "{sign}{}D{}", term.count, term.sides)?;
            if term.times.abs() != 1 {
                write!(f, "x{}", term.times.abs())?;
            }
        }
        match (self.terms.is_empty(), self.flat) {
            (true, flat) => write!(f, "{flat}"),
            (false, 0) => Ok(()),
            (false, flat) => write!(f, "{flat:+}"),
        }
    }
}
