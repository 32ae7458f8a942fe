//! Dense loops. Their order of operations is fixed, so every processor gives the same bits.

/// `to += times * from`.
#[inline(always)]
pub fn add_scaled(to: &mut [f64], times: f64, from: &[f64]) {
    for (to, from) in to.iter_mut().zip(from) {
        *to += times * from;
    }
}

#[inline(always)]
pub fn sum(values: &[f64]) -> f64 {
    let (groups, rest) = values.as_chunks::<4>();
    let mut sums = [0.0; 4];
    for group in groups {
        add_scaled(&mut sums, 1.0, group);
    }
    rest.iter().fold((sums[0] + sums[1]) + (sums[2] + sums[3]), |sum, value| sum + value)
}
