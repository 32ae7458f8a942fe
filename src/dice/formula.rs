//! The rolls that are no plain sum: kept dice, exploding dice, products and quotients.

use std::fmt;

use rand::{Rng, RngExt};

use super::Dice;
use super::odds::{self, Chances};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Formula {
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
    pub fn range(&self) -> [i32; 2] {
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
    pub fn width(&self) -> u64 {
        let [lowest, highest] = self.range();
        let span = (highest - lowest + 1) as u64;
        match self {
            Formula::Product(x, y) => span.min(x.width() * y.width()),
            Formula::Quotient(dice, _) => span.min(dice.width()),
            Formula::Kept { .. } | Formula::Exploding { .. } => span,
        }
    }

    pub fn roll(&self, rng: &mut impl Rng) -> i32 {
        match *self {
            Formula::Kept { count, sides, keep, highest } => {
                let mut faces: Vec<i32> = (0..count).map(|_| rng.random_range(1..=sides)).collect();
                faces.sort_unstable_by_key(|&face| if highest { -face } else { face });
                faces[..keep as usize].iter().sum()
            }
            Formula::Exploding { count, sides, depth } => {
                let mut total = 0;
                for _ in 0..count {
                    for _ in 0..=depth {
                        let face = rng.random_range(1..=sides);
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

    pub fn odds(&self) -> Chances {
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
