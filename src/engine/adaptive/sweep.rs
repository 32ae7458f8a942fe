//! Works out what each spot of a net is worth, from the spots that it leads to.

use std::array::from_fn;
use std::ops::Range;

use multiversion::multiversion;

use super::lattice::{LANES, Lanes, NARROW, WIDE};
use super::spread::Spread;
use super::values::{Arm, Net, Spot, SpotId, places};
use crate::duel::Side;
use crate::engine::optimal::sign;

/// What a round costs of the stake, so that a fighter who is ahead does not dawdle.
const DISCOUNT: f32 = 0.0005;
/// The share of play that is spread evenly over a decision's arms, since one may only look bad for want of a closer look.
const DOUBT: f32 = 0.15;

impl Net {
    /// Looks one round further ahead, and gives the largest change in the worth of a round.
    ///
    /// With `weights`, which say how much each cell matters, it also notes each arm's share.
    pub fn sweep(&mut self, weights: Option<&[f32]>) -> f32 {
        let weights = weights.map(|weights| weights.as_chunks().0);
        if self.width.is_multiple_of(WIDE) { sweep::<WIDE>(self, weights) } else { sweep::<NARROW>(self, weights) }
    }

    /// The strip of a spot's row that begins `at` these lanes.
    #[inline(always)]
    fn strip<const N: usize>(&self, spot: SpotId, at: usize) -> &[Lanes; N] {
        strip(&self.values, spot as usize * self.width + at)
    }

    #[inline(always)]
    fn sum<const N: usize>(&self, arm: &Arm, at: usize) -> [Lanes; N] {
        let mut sum = [[0.0; LANES]; N];
        for term in &self.terms[places(&arm.terms)] {
            combine(&mut sum, self.strip(term.to, at), |sum, value| sum + term.probability * value);
        }
        sum
    }

    #[inline(always)]
    fn hurt<const N: usize>(&self, spread: &Spread, to: SpotId, at: usize) -> [Lanes; N] {
        let (mut worth, first) = (*strip(&spread.fatal, at), (to as usize * self.width + at) * LANES);
        for (shift, shares) in &spread.shifts {
            // What is read of a neighbouring row has a share of 0.
            let after = &self.values.as_flattened()[first.wrapping_add_signed(*shift)..];
            let mut part = *strip(after.as_chunks().0, 0);
            combine(&mut part, strip(shares, at), |value, share| share * value);
            combine(&mut worth, &part, |sum, part| sum + part);
        }
        worth
    }

    #[inline(always)]
    fn chance<const N: usize>(&self, arms: &[Arm], at: usize) -> [Lanes; N] {
        let mut worth = [[0.0; LANES]; N];
        for arm in arms {
            let mut part = self.sum(arm, at);
            combine(&mut part, strip(&self.masks[arm.mask as usize], at), |value, mask| value * mask);
            combine(&mut worth, &part, |sum, value| sum + value);
        }
        worth
    }

    #[inline(always)]
    fn best<const N: usize>(&self, side: Side, arms: &[Arm], at: usize) -> [Lanes; N] {
        let worst = -sign(side) as f32;
        let mut worth = [[worst; LANES]; N];
        for arm in arms {
            let mut part = self.sum(arm, at);
            if arm.mask != 0 {
                let mask = strip(&self.masks[arm.mask as usize], at);
                combine(&mut part, mask, |it, mask| if mask > 0.0 { it } else { worst });
            }
            match side {
                Side::A => combine(&mut worth, &part, |best, it| if it > best { it } else { best }),
                Side::B => combine(&mut worth, &part, |best, it| if it < best { it } else { best }),
            }
        }
        worth
    }

    /// Gives each of a spot's arms the weight of the cells in which it is taken.
    #[inline(always)]
    fn note_shares<const N: usize>(&mut self, spot: SpotId, arms: Range<usize>, weights: &[Lanes]) {
        let is_decision = matches!(self.spots[spot as usize], Spot::Decision(..));
        let mut total = f32::MIN_POSITIVE;
        for arm in arms.clone() {
            let mut sum = [0.0; LANES];
            for at in (0..self.width).step_by(N) {
                let mut taken = [[1.0; LANES]; N];
                if is_decision {
                    taken = self.sum(&self.arms[arm], at);
                    combine(&mut taken, self.strip(spot, at), |own, best| f32::from(own == best));
                }
                combine(&mut taken, strip(&self.masks[self.arms[arm].mask as usize], at), |taken, mask| taken * mask);
                combine(&mut taken, strip(weights, at), |taken, weight| taken * weight);
                sum = taken.iter().fold(sum, |sum, lanes| from_fn(|lane| sum[lane] + lanes[lane]));
            }
            self.arms[arm].share = sum.iter().sum();
            total += self.arms[arm].share;
        }
        if is_decision {
            let even = DOUBT / arms.len() as f32;
            self.arms[arms].iter_mut().for_each(|arm| arm.share = (1.0 - DOUBT) * arm.share / total + even);
        }
    }
}

#[inline(always)]
fn strip<const N: usize>(row: &[Lanes], at: usize) -> &[Lanes; N] {
    row[at..].first_chunk().expect("a row is a whole number of strips")
}

#[inline(always)]
fn combine<const N: usize>(strip: &mut [Lanes; N], other: &[Lanes; N], join: impl Fn(f32, f32) -> f32) {
    for at in 0..N {
        for lane in 0..LANES {
            strip[at][lane] = join(strip[at][lane], other[at][lane]);
        }
    }
}

#[multiversion(targets("x86_64+avx+avx2"))]
fn sweep<const N: usize>(net: &mut Net, weights: Option<&[Lanes]>) -> f32 {
    let width = net.width;
    for place in 0..net.order.len() {
        let spot = net.order[place];
        let kind = net.spots[spot as usize].clone();
        for at in (0..width / N).map(|strip| strip * N) {
            let worth: [Lanes; N] = match &kind {
                Spot::Fixed | Spot::Round(_) => continue,
                &Spot::Hurt { spread, to } => net.hurt(&net.spreads[spread as usize], to, at),
                Spot::Chance(arms) | Spot::Decision(_, arms) if arms.len() == 1 => {
                    net.sum(&net.arms[arms.start as usize], at)
                }
                Spot::Chance(arms) => net.chance(&net.arms[places(arms)], at),
                Spot::Decision(side, arms) => net.best(*side, &net.arms[places(arms)], at),
            };
            net.values[spot as usize * width + at..][..N].copy_from_slice(&worth);
        }
        if let (Some(weights), Spot::Chance(arms) | Spot::Decision(_, arms)) = (weights, &kind)
            && arms.len() != 1
        {
            net.note_shares::<N>(spot, places(arms), weights);
        }
    }
    let mut change = [[0.0; LANES]; N];
    for &round in &net.rounds {
        let Spot::Round(to) = net.spots[round as usize] else { continue };
        for at in (0..width / N).map(|strip| strip * N) {
            // The first mask has every cell, and nothing beyond them.
            let (mut worth, mut moved): ([Lanes; N], _) = (*net.strip(to, at), *net.strip(round, at));
            combine(&mut worth, strip(&net.masks[0], at), |value, mask| (1.0 - DISCOUNT) * value * mask);
            combine(&mut moved, &worth, |old, new| (new - old).abs());
            combine(&mut change, &moved, |most, moved| if moved > most { moved } else { most });
            net.values[round as usize * width + at..][..N].copy_from_slice(&worth);
        }
    }
    change.as_flattened().iter().copied().fold(0.0, f32::max)
}
