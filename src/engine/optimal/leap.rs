//! Leaps ahead of a slow iteration (Anderson's method).
//!
//! Each sweep turns guesses into better ones, and the gap between the two is its miss. Of the last few sweeps, some
//! weighted mean has the least miss, and the same mean of their results is the next guess. A leap is only a guess: the
//! sweep after it tests it as it would any other.

use std::array::from_fn;

use multiversion::multiversion;

use super::program::{GROUP, Values};

/// How many sweeps before the last one count.
const DEPTH: usize = 8;
/// Keeps the weights small where two sweeps missed in nearly the same way.
const DAMPING: f64 = 1e-9;

type Lanes = [f64; GROUP];

/// What is remembered of one guess.
#[derive(Clone, Copy, Default)]
struct History {
    result: Values,
    miss: Values,
    /// How each of the last sweeps changed those two.
    changes: [[Values; 2]; DEPTH],
}

pub struct Leaper {
    histories: Vec<History>,
    /// The products of each two changes of the misses.
    products: [[Lanes; DEPTH]; DEPTH],
    sweeps: usize,
}

impl Leaper {
    pub const BYTES_A_GUESS: usize = size_of::<History>();

    pub fn new(guesses: usize) -> Leaper {
        Leaper { histories: vec![History::default(); guesses], products: Default::default(), sweeps: 0 }
    }

    pub fn forget(&mut self) {
        self.sweeps = 0;
    }

    /// Changes the `results` of a sweep that began with these `guesses` into the next guesses.
    pub fn leap(&mut self, guesses: &[Values], results: &mut [Values]) {
        leap(self, guesses, results);
    }
}

#[multiversion(targets("x86_64+avx+avx2"))]
fn leap(leaper: &mut Leaper, guesses: &[Values], results: &mut [Values]) {
    let (known, newest) = (leaper.sweeps.min(DEPTH), (leaper.sweeps + DEPTH - 1) % DEPTH);
    leaper.sweeps += 1;
    let (mut products, mut pulls) = ([[0.0; GROUP]; DEPTH], [[0.0; GROUP]; DEPTH]);
    for ((history, guess), result) in leaper.histories.iter_mut().zip(guesses).zip(&*results) {
        let miss = less(result, guess);
        let change = less(&miss, &history.miss);
        history.changes[newest] = [less(result, &history.result), change];
        (history.result, history.miss) = (*result, miss);
        for (sweep, [_, other]) in history.changes[..known].iter().enumerate() {
            for at in 0..GROUP {
                products[sweep][at] += other.0[at] * change.0[at];
                pulls[sweep][at] += other.0[at] * miss.0[at];
            }
        }
    }
    for (sweep, &product) in products[..known].iter().enumerate() {
        (leaper.products[sweep][newest], leaper.products[newest][sweep]) = (product, product);
    }
    let weights = least_squares(leaper.products, pulls, known);
    for (history, result) in leaper.histories.iter().zip(results) {
        let mut leapt = result.0;
        for ([change, _], weight) in history.changes[..known].iter().zip(&weights) {
            leapt = from_fn(|at| leapt[at] - weight[at] * change.0[at]);
        }
        // A leap to what is no value is not made.
        result.0 = from_fn(|at| if leapt[at].abs() <= 1.0 { leapt[at] } else { result.0[at] });
    }
}

#[inline(always)]
fn less(one: &Values, other: &Values) -> Values {
    Values(from_fn(|at| one.0[at] - other.0[at]))
}

/// Solves the first `count` equations of each cell by elimination. The damping keeps every pivot above 0.
fn least_squares(mut products: [[Lanes; DEPTH]; DEPTH], mut pulls: [Lanes; DEPTH], count: usize) -> [Lanes; DEPTH] {
    for (row, products) in products.iter_mut().enumerate() {
        products[row] = products[row].map(|square| square * (1.0 + DAMPING) + 1e-40);
    }
    for pivot in 0..count {
        for row in (0..count).filter(|&row| row != pivot) {
            let factor: Lanes = from_fn(|at| products[row][pivot][at] / products[pivot][pivot][at]);
            let reduce = |own: Lanes, other: Lanes| from_fn(|at| own[at] - factor[at] * other[at]);
            products[row] = from_fn(|column| reduce(products[row][column], products[pivot][column]));
            pulls[row] = reduce(pulls[row], pulls[pivot]);
        }
    }
    from_fn(|row| from_fn(|at| pulls[row][at] / products[row][row][at]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_few_leaps_settle_what_hundreds_of_sweeps_would() {
        // Each guess keeps 99% of the next one's distance from its true value. Cell 0 is right from the start.
        let truth = |guess: usize, cell: usize| 0.03 * (cell * (guess + 1)) as f64;
        let (mut leaper, mut guesses) = (Leaper::new(3), [Values::default(); 3]);
        for _ in 0..10 {
            let swept = |own: usize, next: usize| {
                Values(from_fn(|cell| truth(own, cell) + 0.99 * (guesses[next].0[cell] - truth(next, cell))))
            };
            let mut results = [swept(0, 1), swept(1, 2), swept(2, 0)];
            leaper.leap(&guesses, &mut results);
            guesses = results;
        }
        for (guess, values) in guesses.iter().enumerate() {
            assert!((0..GROUP).all(|cell| (values.0[cell] - truth(guess, cell)).abs() < 1e-9), "{:?}", values.0);
        }
    }
}
