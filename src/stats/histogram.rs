//! Weights of whole numbers.

use std::ops::{AddAssign, Mul};

use serde::{Deserialize, Serialize};

/// A count of duels, or a probability. Counts are wide, so that no sum of them can overflow.
pub trait Weight: Copy + Default + PartialEq + AddAssign + Mul<Output = Self> {
    fn whole(number: u32) -> Self;
}

impl Weight for u128 {
    fn whole(number: u32) -> u128 {
        number.into()
    }
}

impl Weight for f64 {
    fn whole(number: u32) -> f64 {
        number.into()
    }
}

/// `weights[i]` is the weight of the values from `i * width` to `(i + 1) * width - 1`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Histogram<W> {
    /// 1, but for values that run into the hundreds. Always a power of two.
    pub width: u32,
    /// Ends with a weight above zero.
    pub weights: Vec<W>,
    /// The weighted sum of the values themselves, so that a mean is exact at any width.
    pub sum: W,
}

/// The most bins that [`Histogram::add_coarse`] makes.
const MAX_BINS: usize = 256;

impl<W: Weight> Default for Histogram<W> {
    fn default() -> Histogram<W> {
        Histogram { width: 1, weights: Vec::new(), sum: W::default() }
    }
}

impl<W: Weight> Histogram<W> {
    /// Adds a value, keeping every whole number apart.
    pub fn add(&mut self, value: u32, weight: W) {
        if weight != W::default() {
            self.add_to_bin((value / self.width) as usize, weight);
            self.sum += W::whole(value) * weight;
        }
    }

    /// Adds a value, and widens the bins to keep them few. The order of the adding changes nothing.
    pub fn add_coarse(&mut self, value: u32, weight: W) {
        if weight != W::default() {
            while (value / self.width) as usize >= MAX_BINS {
                self.widen();
            }
            self.add(value, weight);
        }
    }

    pub fn merge(&mut self, other: &Histogram<W>) {
        while self.width < other.width {
            self.widen();
        }
        let ratio = (self.width / other.width.max(1)) as usize;
        for (bin, &weight) in other.weights.iter().enumerate() {
            self.add_to_bin(bin / ratio, weight);
        }
        self.sum += other.sum;
    }

    pub fn total(&self) -> W {
        let mut total = W::default();
        self.weights.iter().for_each(|&weight| total += weight);
        total
    }

    pub fn map<V: Weight>(&self, convert: &impl Fn(W) -> V) -> Histogram<V> {
        let mut weights: Vec<V> = self.weights.iter().map(|&weight| convert(weight)).collect();
        while weights.last() == Some(&V::default()) {
            weights.pop();
        }
        Histogram { width: self.width, weights, sum: convert(self.sum) }
    }

    fn add_to_bin(&mut self, bin: usize, weight: W) {
        if bin >= self.weights.len() {
            self.weights.resize(bin + 1, W::default());
        }
        self.weights[bin] += weight;
    }

    fn widen(&mut self) {
        for (bin, weight) in std::mem::take(&mut self.weights).into_iter().enumerate() {
            self.add_to_bin(bin / 2, weight);
        }
        self.width *= 2;
    }
}
