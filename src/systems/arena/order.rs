//! The order of play in a crowd.

use crate::duel::{ByPlace, MAX_TEAM, Place, Seats, Table};

/// A circle of those who are up. One who has gone down keeps his place in it, and still leads on to the next.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Order {
    links: ByPlace<Link>,
    first: Place,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Link {
    next: Place,
    previous: Place,
    /// It rises through the order.
    rank: u8,
    is_down: bool,
}

/// Rolls are compared this many at a time.
const PACK: usize = 8;
const MOST: usize = (2 * MAX_TEAM).next_multiple_of(PACK);

/// Sorts them by a roll each. Those who tie roll again among themselves.
fn roll_off(rollers: &mut [Place], bonus: &impl Fn(Place) -> [i32; 2], table: &mut impl Table<Place>) {
    let (mut rolls, mut seats, mut tied) = ([i32::MIN; MOST], [Place(0); MOST], [0_u8; MOST]);
    for ((roll, copy), &seat) in rolls.iter_mut().zip(&mut seats).zip(&*rollers) {
        let [bonus, tiebreak] = bonus(seat);
        let tell = |natural, total| format!("rolls initiative: d20 ({natural}) {bonus:+} = {total}");
        (*roll, *copy) = ((table.d20(seat, |natural| natural + bonus, tell) << 10) + tiebreak, seat);
    }
    // To count who comes before each takes no branch on the dice, and so is quicker than a sort.
    let packs = &rolls.as_chunks::<PACK>().0[..rollers.len().div_ceil(PACK)];
    for (&roll, &seat) in rolls.iter().zip(&seats).take(rollers.len()) {
        let before =
            packs.iter().map(|pack| pack.iter().map(|&other| u32::from(other > roll)).sum::<u32>()).sum::<u32>()
                as usize;
        rollers[before + usize::from(tied[before])] = seat;
        tied[before] += 1;
    }
    let mut ties = (0..rollers.len()).rev().fold(0_u128, |ties, at| ties << 1 | u128::from(tied[at] > 1));
    while ties != 0 {
        let at = ties.trailing_zeros() as usize;
        ties &= ties - 1;
        let tied = &mut rollers[at..][..tied[at].into()];
        tied.iter().for_each(|&seat| table.say(seat, || "is tied, and rolls again".to_owned()));
        roll_off(tied, bonus, table);
    }
}

impl Order {
    /// The `openers` go first without a roll, and the `others` by d20 + bonus.
    pub fn roll(
        &mut self,
        [openers, others]: [Seats<Place>; 2],
        bonus: impl Fn(Place) -> [i32; 2],
        table: &mut impl Table<Place>,
    ) {
        let (mut seats, mut count) = ([Place(0); MOST], 0);
        let mut add = |added: Seats<Place>| {
            added.iter().for_each(|seat| (seats[count], count) = (seat, count + 1));
            count
        };
        let rollers = add(openers)..add(others);
        openers.iter().for_each(|seat| table.say(seat, || "has the initiative without a roll".to_owned()));
        roll_off(&mut seats[rollers], &bonus, table);
        let mut previous = seats[count - 1];
        for (rank, &seat) in (0..).zip(&seats[..count]) {
            let link = &mut self.links[seat];
            (link.previous, link.rank, link.is_down) = (previous, rank, false);
            (self.links[previous].next, previous) = (seat, seat);
        }
        self.first = seats[0];
    }

    /// Joins those on either side of him.
    fn unlink(&mut self, seat: Place) {
        let Link { next, previous, .. } = self.links[seat];
        (self.links[previous].next, self.links[next].previous) = (next, previous);
        if self.first == seat {
            self.first = next;
        }
    }

    pub fn go_down(&mut self, seat: Place) {
        if !std::mem::replace(&mut self.links[seat].is_down, true) {
            self.unlink(seat);
        }
    }

    pub fn put_last(&mut self, seat: Place) {
        self.unlink(seat);
        let (next, previous) = (self.first, self.links[self.first].previous);
        (self.links[seat].next, self.links[seat].previous) = (next, previous);
        (self.links[previous].next, self.links[next].previous) = (seat, seat);
        (0..).zip(self.all()).for_each(|(rank, seat)| self.links[seat].rank = rank);
    }

    #[inline]
    pub fn first(&self) -> Place {
        self.first
    }

    #[inline]
    pub fn rank(&self, seat: Place) -> u8 {
        self.links[seat].rank
    }

    /// The next who is up, and whether that begins the order again.
    #[inline(always)]
    pub fn after(&self, seat: Place) -> (Place, bool) {
        let mut next = self.links[seat].next;
        while self.links[next].is_down {
            next = self.links[next].next;
        }
        (next, self.rank(next) <= self.rank(seat))
    }

    /// Those who are up now.
    pub fn all(&self) -> impl Iterator<Item = Place> + use<> {
        let (links, first) = (self.links, self.first);
        std::iter::successors(Some(first), move |&seat| Some(links[seat].next).filter(|&next| next != first))
    }
}
