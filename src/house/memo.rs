//! What house rules and tactics have a fight remember: tracks, the round, and what each fighter last did.
//!
//! Every bit of it multiplies the states of a duel. So it is kept only as finely as some expression tells it apart.

use super::formula::Expression;
use super::rule::Track;
use crate::duel::{Name, Seat, Slates, Variable};

/// The bits that tracks may take of a fighter's slate. The others hold what he last did.
pub const TRACK_BITS: u32 = 55;
const LAST_HIT: u32 = TRACK_BITS;
const LAST: u32 = LAST_HIT + 1;
/// The longest cycle of rounds that is looked for, as in `round % 3`.
const MAX_PERIOD: usize = 12;

/// The part of a fight's state that belongs to its house.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Memo<S: Seat> {
    /// The rounds that are over, as far as they are told apart.
    rounds: u16,
    pub(super) slates: Slates<S>,
}

/// Where each thing lies in a [`Memo`].
#[derive(Clone, Debug, Default, Hash)]
pub(super) struct Layout {
    /// Each with the bit at which it starts.
    pub tracks: Vec<(Track, u32)>,
    /// A bit for each slot at which any of them is reset or counts down.
    timed: u128,
    /// The names with which someone's last action is compared. Any other is remembered as none.
    lasts: Vec<Name>,
    keeps_last_hit: bool,
    /// After so many rounds the count goes back to the second number, since every expression repeats from there.
    cycle: (u16, u16),
}

impl Layout {
    pub fn new<'a>(tracks: impl Iterator<Item = &'a Track>, expressions: &[&Expression], max_rounds: u32) -> Layout {
        let mut layout = Layout { cycle: cycle(expressions, max_rounds), ..Layout::default() };
        let mut bit = 0;
        for track in tracks {
            layout.tracks.push((track.clone(), bit));
            layout.timed |= track.reset.iter().chain(&track.count_down).fold(0, |bits, slot| bits | 1 << slot);
            bit += track.bits();
        }
        for variable in expressions.iter().flat_map(|expression| expression.variables()) {
            match variable {
                Variable::Last { name, .. } if !layout.lasts.contains(&name) => layout.lasts.push(name),
                Variable::LastHit { .. } => layout.keeps_last_hit = true,
                _ => {}
            }
        }
        layout
    }

    pub fn start<S: Seat>(&self, memo: &mut Memo<S>, seats: usize) {
        memo.rounds = 0;
        (0..seats).for_each(|seat| memo.slates.wipe(S::numbered(seat)));
        for (at, (track, _)) in self.tracks.iter().enumerate().filter(|(_, (track, _))| track.start != track.min) {
            (0..seats).for_each(|seat| self.set(memo, S::numbered(seat), at, track.start.into()));
        }
    }

    /// The places of the tracks of this name.
    #[inline]
    pub fn named(&self, name: Name) -> impl Iterator<Item = usize> {
        (0..self.tracks.len()).filter(move |&at| self.tracks[at].0.names.contains(&name))
    }

    #[inline]
    pub fn get<S: Seat>(&self, memo: &Memo<S>, seat: S, at: usize) -> i32 {
        self.value(at, |mask| memo.slates.get(seat, mask))
    }

    #[inline]
    fn value(&self, at: usize, bits: impl FnOnce(u64) -> u64) -> i32 {
        let (track, bit) = &self.tracks[at];
        track.min + (bits(((1 << track.bits()) - 1) << bit) >> bit) as i32
    }

    /// The value is brought within the track's bounds.
    pub fn set<S: Seat>(&self, memo: &mut Memo<S>, seat: S, at: usize, value: i64) {
        let (track, bit) = &self.tracks[at];
        let value = value.clamp(track.min.into(), track.max.into()) as i32;
        memo.slates.set(seat, ((1 << track.bits()) - 1) << bit, ((value - track.min) as u64) << bit);
    }

    /// The places of the tracks that have this slot in one of their lists.
    #[inline]
    fn timed_by(&self, slot: usize, list: impl Fn(&Track) -> &[usize]) -> impl Iterator<Item = usize> {
        let count = if self.timed >> slot & 1 == 1 { self.tracks.len() } else { 0 };
        (0..count).filter(move |&at| list(&self.tracks[at].0).contains(&slot))
    }

    /// Here and in [`Layout::count_down`], `changed` hears of each track that moves, with its value before and after.
    #[inline]
    pub fn reset<S: Seat>(&self, memo: &mut Memo<S>, seat: S, slot: usize, mut changed: impl FnMut(&Track, [i32; 2])) {
        for at in self.timed_by(slot, |track| &track.reset) {
            // What comes after a reset does not depend on the old value, so this is no use of it.
            let (track, before) = (&self.tracks[at].0, self.value(at, |mask| memo.slates.peek(seat, mask)));
            self.set(memo, seat, at, track.start.into());
            if before != track.start {
                changed(track, [before, track.start]);
            }
        }
    }

    #[inline]
    pub fn count_down<S: Seat>(
        &self,
        memo: &mut Memo<S>,
        seat: S,
        slot: usize,
        mut changed: impl FnMut(&Track, [i32; 2]),
    ) {
        for at in self.timed_by(slot, |track| &track.count_down) {
            let (track, before) = (&self.tracks[at].0, self.get(memo, seat, at));
            self.set(memo, seat, at, (before - 1).into());
            if before > track.min {
                changed(track, [before, before - 1]);
            }
        }
    }

    /// The bits of a slate that can ever be set.
    pub fn slate_bits(&self) -> u64 {
        let tracks = (1 << self.tracks.iter().map(|(track, _)| track.bits()).sum::<u32>()) - 1;
        let last = (self.lasts.len() as u64 + 1).next_power_of_two() - 1;
        tracks | last << LAST | u64::from(self.keeps_last_hit) << LAST_HIT
    }

    pub fn tells_rounds_apart(&self) -> bool {
        self.cycle != (0, 0)
    }

    pub fn end_round<S: Seat>(&self, memo: &mut Memo<S>) {
        memo.rounds = if memo.rounds == self.cycle.0 { self.cycle.1 } else { memo.rounds + 1 };
    }

    pub fn keeps_last(&self) -> bool {
        self.keeps_last_hit || !self.lasts.is_empty()
    }

    pub fn note_last<S: Seat>(&self, memo: &mut Memo<S>, seat: S, name: Name, hit: bool) {
        let last = self.lasts.iter().position(|&other| other == name).map_or(0, |at| at + 1) as u64;
        memo.slates.set(seat, u64::MAX << TRACK_BITS, last << LAST | u64::from(hit && self.keeps_last_hit) << LAST_HIT);
    }

    fn last<S: Seat>(&self, memo: &Memo<S>, seat: S) -> Option<Name> {
        Some(self.lasts[((memo.slates.get(seat, u64::MAX << LAST) >> LAST) as usize).checked_sub(1)?])
    }

    /// The value of a variable that a memo holds, as the first of the `pair` reads it.
    #[inline]
    pub fn read<S: Seat>(&self, memo: &Memo<S>, pair: [S; 2], variable: Variable) -> Option<i32> {
        let whose = |foe: bool| pair[usize::from(foe)];
        Some(match variable {
            Variable::Round => 1 + i32::from(memo.rounds),
            Variable::Track { foe, name } => self.named(name).map(|at| self.get(memo, whose(foe), at)).sum(),
            Variable::Last { foe, name } => (self.last(memo, whose(foe)) == Some(name)).into(),
            Variable::LastHit { foe } => (memo.slates.get(whose(foe), 1 << LAST_HIT) != 0).into(),
            _ => return None,
        })
    }

    /// What `other` would remember of two of these fighters.
    pub fn recast<S: Seat, T: Seat>(&self, memo: &Memo<S>, pair: [S; 2], other: &Layout) -> Memo<T> {
        let mut recast = Memo::default();
        other.start(&mut recast, pair.len());
        (0..memo.rounds.min(2 * other.cycle.0)).for_each(|_| other.end_round(&mut recast));
        for (from, to) in pair.into_iter().zip([0, 1].map(T::numbered)) {
            for (at, (track, _)) in other.tracks.iter().enumerate() {
                self.named(track.names[0])
                    .for_each(|own| other.set(&mut recast, to, at, self.get(memo, from, own).into()));
            }
            let hit = memo.slates.get(from, 1 << LAST_HIT) != 0;
            other.note_last(&mut recast, to, self.last(memo, from).unwrap_or_default(), hit);
        }
        recast
    }
}

/// For each of these values of a variable, what all the expressions make of it. Values with equal lists are alike.
pub(super) fn told_apart(
    expressions: &[&Expression],
    variable: Variable,
    values: std::ops::RangeInclusive<i64>,
) -> Vec<Vec<i64>> {
    let parts: Vec<&Expression> = expressions.iter().flat_map(|it| it.parts_within(&|it| it == variable)).collect();
    values.map(|value| parts.iter().map(|part| part.value(&mut |_| value)).collect()).collect()
}

/// The shortest count of rounds, with the place to which it then goes back, that no expression can tell from the truth.
fn cycle(expressions: &[&Expression], max_rounds: u32) -> (u16, u16) {
    if !expressions.iter().any(|it| it.reads(&|it| it == Variable::Round)) {
        return (0, 0);
    }
    // Best play knows no round limit, so the count goes on a little beyond it.
    let last = (max_rounds as usize + 2 * MAX_PERIOD).min(u16::MAX.into());
    let rounds = told_apart(expressions, Variable::Round, 1..=last as i64);
    let with_period = |period: usize| {
        let start = (period..last).rfind(|&at| rounds[at] != rounds[at - period]).map_or(0, |at| at + 1 - period);
        ((start + period - 1) as u16, start as u16)
    };
    (1..=MAX_PERIOD).map(with_period).min_by_key(|&(end, _)| end).expect("there are periods")
}
