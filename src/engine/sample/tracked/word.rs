//! Where each thing lies in a duel's word.
//!
//! From the lowest bit there are the counters and the rounds left, each under a guard bit that clears when it runs
//! out; one more guard; and the value of each threshold that is on several counters. A key has the slates above those.

use std::array::from_fn;
use std::hint::select_unpredictable;

use crate::duel::{Counter, Counters, Harm, Rules, Side, Threshold, Vital};
use crate::engine::graph::Edge;
use crate::engine::regime::Regimes;
use crate::tactic::Duel;

/// A key counts the thresholds that a counter meets in the bits just under its guard. It has this many for that.
pub const CLASS_BITS: u32 = 3;

/// Some bits of a word.
#[derive(Clone, Copy, Default)]
struct Bits {
    shift: u32,
    /// The most that it holds. The bit above that is its guard, if it has one.
    most: u64,
}

impl Bits {
    /// Takes the next bits of a word, of which so many are `taken`.
    fn new(taken: &mut u32, width: u32, has_guard: bool) -> Option<Bits> {
        let shift = std::mem::replace(taken, *taken + width + u32::from(has_guard));
        (*taken < u64::BITS).then(|| Bits { shift, most: (1 << width) - 1 })
    }

    fn guard(self) -> u64 {
        (self.most + 1) << self.shift
    }

    #[inline(always)]
    fn of(self, word: u64) -> u64 {
        word >> self.shift & self.most
    }
}

fn bits_for(most: u64) -> u32 {
    u64::BITS - most.leading_zeros()
}

/// What a counter is when its bits are 0. Health runs out below 1.
fn least(counter: Counter) -> i32 {
    (counter.vital() == Vital::Health).into()
}

/// What makes a **key** of a word: the bits that rows can depend on.
#[derive(Clone, Default)]
pub struct Keying {
    /// The bits that it takes as they are, beside the slates.
    pub kept: u64,
    /// Each level has one threshold of each counter, which meets it if subtracting leaves its guard. They come in pairs.
    pub levels: Vec<[u64; 2]>,
    /// The guards of the counters that have thresholds.
    pub guards: u64,
}

#[derive(Clone)]
pub struct Layout {
    counters: [Bits; 4],
    rounds: Bits,
    max_rounds: u32,
    pub guards: u64,
    /// Subtracting this clears a guard, whatever the word holds.
    pub always: u64,
    /// The top bit of each is set while its threshold is met.
    mixed: Vec<(Threshold, Bits)>,
    /// The bits of both slates that are kept, and where they begin.
    slates: (u128, u32),
    pub keying: Keying,
    /// The bits of a key that tell its regime.
    pub regime: u64,
}

impl Layout {
    /// There is none if it does not all fit.
    pub fn new<R: Rules>(duel: &Duel<R>, regimes: &Regimes) -> Option<Layout> {
        let (full, mut taken, mut counters) = (duel.full_counters(), 0, [Bits::default(); 4]);
        let (mut keying, mut regime, mut guards, mut cuts) = (Keying::default(), 0, 0, Vec::new());
        for counter in Counter::ALL.into_iter().filter(|it| full.0[it.index()] > 0) {
            let most = (full.0[counter.index()] - least(counter)) as u64;
            let bits = Bits::new(&mut taken, bits_for(most).max(CLASS_BITS), true)?;
            (counters[counter.index()], guards) = (bits, guards | bits.guard());
            let points = points(regimes, counter, most);
            if regimes.is_exact(counter) || points.len() >= 1 << CLASS_BITS {
                keying.kept |= bits.most << bits.shift;
            } else if !points.is_empty() {
                keying.guards |= bits.guard();
                regime |= ((1 << bits_for(points.len() as u64)) - 1) * (bits.guard() >> CLASS_BITS);
                cuts.push((bits, points));
            }
        }
        let level = |at: usize| {
            cuts.iter().map(|(bits, points)| points.get(at).unwrap_or(&(bits.most + 1)) << bits.shift).sum()
        };
        let pairs = cuts.iter().map(|(_, points)| points.len().div_ceil(2)).max().unwrap_or(1);
        keying.levels = (0..pairs).map(|pair| [level(2 * pair), level(2 * pair + 1)]).collect();
        let rounds = Bits::new(&mut taken, bits_for(duel.max_rounds.into()), true)?;
        let always = Bits::new(&mut taken, 0, true)?.guard();
        let mut mixed = Vec::new();
        for &threshold in regimes.thresholds().filter(|it| it.factors.iter().filter(|&&factor| factor != 0).count() > 1)
        {
            let terms = threshold.factors.iter().zip(full.0).map(|(factor, full)| factor.unsigned_abs() * full as u64);
            let reach = terms.fold(threshold.constant.unsigned_abs(), u64::saturating_add);
            let bits = Bits::new(&mut taken, bits_for(reach) + 1, false)?;
            keying.kept |= bits.guard() >> 1;
            mixed.push((threshold, bits));
        }
        let live = u128::from(duel.rules.slate_bits()) * (1 << u64::BITS | 1);
        taken = taken.max(u32::BITS);
        let slates = Bits::new(&mut taken, live.count_ones(), false)?;
        regime |= keying.kept;
        let (guards, slates) = (guards | rounds.guard() | always, (live, slates.shift));
        Some(Layout { counters, rounds, max_rounds: duel.max_rounds, guards, always, mixed, slates, keying, regime })
    }

    /// The word of a duel that is not over.
    #[inline(always)]
    pub fn pack(&self, counters: &Counters, round: u32) -> u64 {
        let bits = |it: Counter| ((counters.0[it.index()] - least(it)) as u64) << self.counters[it.index()].shift;
        let mut word = self.guards | u64::from(self.max_rounds - round) << self.rounds.shift;
        word |= Counter::ALL.map(bits).into_iter().sum::<u64>();
        for (Threshold { factors, constant }, bits) in &self.mixed {
            let value =
                factors.iter().zip(counters.0).map(|(factor, counter)| factor * i64::from(counter)).sum::<i64>();
            word |= bits.most.div_ceil(2).wrapping_add_signed(value + constant) << bits.shift;
        }
        word
    }

    #[inline(always)]
    pub fn counters(&self, word: u64) -> Counters {
        Counters(from_fn(|at| self.counters[at].of(word) as i32 + least(Counter::ALL[at])))
    }

    /// Whose health a step has used up, if it has been subtracted from.
    #[inline(always)]
    pub fn fallen(&self, word: u64) -> Option<Side> {
        let [a, b] = Side::BOTH.map(|side| word & self.counters[Counter::health(side).index()].guard() == 0);
        (a | b).then_some(select_unpredictable(a, Side::A, Side::B))
    }

    #[inline(always)]
    pub fn round(&self, word: u64) -> u32 {
        self.max_rounds - self.rounds.of(word) as u32
    }

    /// Each bit of the slates, with its bit in a key or a spot.
    fn slate_bits(&self) -> impl Iterator<Item = (u128, u64)> {
        let rests = std::iter::successors(Some(self.slates.0), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).zip(self.slates.1..).map(|(rest, at)| (rest & rest.wrapping_neg(), 1 << at))
    }

    pub fn pack_slates(&self, slates: u128) -> u64 {
        self.slate_bits().map(|(bit, packed)| u64::from(slates & bit != 0) * packed).sum()
    }

    pub fn slates(&self, key: u64) -> u128 {
        self.slate_bits().map(|(bit, packed)| u128::from(key & packed != 0) * bit).sum()
    }

    /// What an edge subtracts from a word. If a subtraction cannot say it, that clears a guard.
    pub fn uses(&self, edge: &Edge) -> u64 {
        let round = u64::from(edge.trace.round_end.is_some()) << self.rounds.shift;
        match edge.trace.harm {
            _ if edge.to.is_err() => self.always,
            None => round,
            Some((target, harm @ (Harm::Wound(amount) | Harm::Dent(amount) | Harm::Toll(_, amount)))) => {
                let counter = harm.counter(target).index();
                if amount as u64 > self.counters[counter].most {
                    return self.always;
                }
                let fall = |(threshold, bits): &(Threshold, Bits)| {
                    (threshold.factors[counter] * i64::from(amount)) << bits.shift
                };
                self.mixed
                    .iter()
                    .map(fall)
                    .fold(round | (amount as u64) << self.counters[counter].shift, u64::wrapping_add_signed)
            }
            Some((_, Harm::Halve | Harm::Heal { .. })) => self.always,
        }
    }
}

/// The values of a counter's bits, up to `most`, from each of which a threshold on it alone has another answer.
fn points(regimes: &Regimes, counter: Counter, most: u64) -> Vec<u64> {
    let is_own =
        |it: &&Threshold| Counter::ALL.into_iter().all(|other| (it.factors[other.index()] != 0) == (other == counter));
    let point = |threshold: &Threshold| match (threshold.factors[counter.index()], threshold.constant) {
        (factor @ 1.., constant) => -constant.div_euclid(factor),
        (factor, constant) => constant.div_euclid(-factor) + 1,
    };
    let points = regimes.thresholds().filter(is_own).map(|it| point(it) - i64::from(least(counter)));
    let mut points = Vec::from_iter(points.filter(|it| (1..=most as i64).contains(it)).map(|it| it as u64));
    points.sort_unstable();
    points.dedup();
    points
}
