//! A few totals that stand for all those of a roll.

use crate::dice::Dice;

/// Lists at most so many totals, which are at least two. They have the roll's mean, and about its spread.
/// Without `has_odds` its odds would take too long to work out, and the spread is guessed.
pub fn thin(dice: &Dice, most: usize, has_odds: bool, totals: &mut Vec<(i32, f64)>) {
    if dice.width() <= most as u64 {
        return totals.extend_from_slice(dice.odds());
    }
    let (mean, deviation) = if !has_odds {
        (dice.average(), f64::from(dice.max() - dice.min()) / 6.0)
    } else {
        let mean: f64 = dice.odds().iter().map(|&(total, share)| f64::from(total) * share).sum();
        let square = |&(total, share): &(i32, f64)| (f64::from(total) - mean) * (f64::from(total) - mean) * share;
        (mean, dice.odds().iter().map(square).sum::<f64>().sqrt())
    };
    // Evenly spaced totals with this gap have that deviation.
    let count = most as f64;
    let gap = deviation * (12.0 / (count * count - 1.0)).sqrt();
    for at in 0..most {
        let total = ((mean + gap * (at as f64 - (count - 1.0) / 2.0)).round() as i32).clamp(dice.min(), dice.max());
        match totals.last_mut() {
            Some((last, share)) if *last == total => *share += 1.0 / count,
            _ => totals.push((total, 1.0 / count)),
        }
    }
    // Rounding has moved the mean, and a little probability goes from one end to the other to bring it back.
    let shortfall = mean - totals.iter().map(|&(total, share)| f64::from(total) * share).sum::<f64>();
    if let [(least, low), .., (most, high)] = &mut totals[..] {
        let moved = (shortfall / f64::from(*most - *least)).clamp(-0.99 * *high, 0.99 * *low);
        (*low, *high) = (*low - moved, *high + moved);
    }
}
