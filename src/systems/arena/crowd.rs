//! The arena of a fight of more than two.

use std::hint::select_unpredictable;

use super::lineup::{Habit, Lineup, Preference};
use super::order::Order;
use super::questions::Arena;
use crate::duel::{ByPlace, BySide, Place, Seat, Seats, Side, Table, Vital};

type Places = Seats<Place>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Throng {
    teams: BySide<Places>,
    up: Places,
    away: Places,
    /// Those whose rings have no room.
    full: Places,
    standing_off: Places,
    rings: ByPlace<Places>,
    spots: ByPlace<Spot>,
    order: Order,
    crowd: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Spot {
    mark: Option<Place>,
    ring_size: u8,
    /// How many stand before him in his mark's ring.
    before: u8,
    /// He is in no ring, whatever his mark.
    stands_off: bool,
    /// The first word of his `target` is `same`.
    keeps_mark: bool,
}

impl Throng {
    #[inline]
    fn is_in_ring(&self, seat: Place, foe: Place) -> bool {
        (self.spots[seat].mark == Some(foe)) & !self.spots[seat].stands_off
    }

    #[inline]
    fn others_in_ring(&self, seat: Place, foe: Place) -> u8 {
        self.spots[foe].ring_size - u8::from(self.is_in_ring(seat, foe))
    }

    #[inline]
    fn set_ring(&mut self, seat: Place, ring: Places, size: u8) {
        (self.rings[seat], self.spots[seat].ring_size) = (ring, size);
        self.full = if size >= self.crowd { self.full.with(seat) } else { self.full.without(seat) };
    }

    #[inline]
    fn drop_mark(&mut self, seat: Place) {
        if let Some(foe) = self.spots[seat].mark.take().filter(|_| !self.spots[seat].stands_off) {
            self.set_ring(foe, self.rings[foe].without(seat), self.spots[foe].ring_size - 1);
            let before = self.spots[seat].before;
            self.rings[foe]
                .iter()
                .for_each(|other| self.spots[other].before -= u8::from(self.spots[other].before > before));
        }
    }

    /// He loses his mark, and all marks on him are cleared.
    fn clear_marks(&mut self, seat: Place) {
        self.drop_mark(seat);
        for foe in (self.rings[seat] | (self.standing_off & self.foes(seat))).iter() {
            self.spots[foe].mark.take_if(|mark| *mark == seat);
        }
        self.set_ring(seat, Places::default(), 0);
    }

    /// `kept` is his mark, if there is room for him in that ring.
    #[inline(never)]
    fn pick_anew(
        &mut self,
        lineup: &Lineup,
        seat: Place,
        kept: Option<Place>,
        table: &mut impl Table<Place>,
    ) -> Option<Place> {
        let present = self.foes(seat) - self.away;
        let candidates =
            if self.spots[seat].stands_off { present } else { (present - self.full) | kept.into_iter().collect() };
        let foe = self.narrow(lineup, seat, candidates, table);
        self.set_mark(lineup, seat, foe, table);
        foe
    }

    /// Each word of his `target` narrows the candidates, and chance decides among the rest.
    #[inline]
    fn narrow(
        &self,
        lineup: &Lineup,
        seat: Place,
        mut candidates: Places,
        table: &mut impl Table<Place>,
    ) -> Option<Place> {
        for preference in &lineup.habits[seat.number()].target {
            if !candidates.has_several() {
                break;
            }
            let kept = match preference {
                Preference::Same => candidates & self.spots[seat].mark.into_iter().collect(),
                Preference::Attacker => candidates & self.rings[seat],
                Preference::Weakest => least(candidates, |foe| table.counter(foe, Vital::Health)),
                Preference::Strongest => least(candidates, |foe| -table.counter(foe, Vital::Health)),
                Preference::Unengaged => least(candidates, |foe| self.others_in_ring(seat, foe).into()),
                Preference::Engaged => least(candidates, |foe| -i32::from(self.others_in_ring(seat, foe))),
                Preference::First => candidates.lowest().into_iter().collect(),
            };
            candidates = if kept.is_empty() { candidates } else { kept };
        }
        if candidates.has_several() {
            candidates.iter().nth(table.lot(seat, candidates.len()))
        } else {
            candidates.lowest()
        }
    }
}

/// Those for whom `measure` is lowest.
fn least(seats: Places, mut measure: impl FnMut(Place) -> i32) -> Places {
    let (mut lowest, mut kept) = (i32::MAX, Places::default());
    for seat in seats.iter() {
        let value = measure(seat);
        kept = select_unpredictable(value < lowest, Places::default(), kept);
        kept = select_unpredictable(value <= lowest, kept.with(seat), kept);
        lowest = lowest.min(value);
    }
    kept
}

impl Arena<Place> for Throng {
    #[inline]
    fn clear(&mut self, lineup: &Lineup) {
        let Throng { teams, up, away, full, standing_off, rings, spots, order: _, crowd } = self;
        let (a, all) = (Seats::first(lineup.sizes[Side::A]), Seats::first(lineup.habits.len()));
        (*teams, *up, *crowd) = (BySide([a, all - a]), all, lineup.crowd as u8);
        (*away, *full, *standing_off) = Default::default();
        for (seat, &Habit { ref target, stands_off }) in (0..).map(Place).zip(&lineup.habits) {
            let keeps_mark = target.first() == Some(&Preference::Same);
            (rings[seat], spots[seat]) = (Places::default(), Spot { stands_off, keeps_mark, ..Spot::default() });
            if stands_off {
                *standing_off = standing_off.with(seat);
            }
        }
    }

    #[inline]
    fn team(&self, side: Side) -> Places {
        self.teams[side]
    }

    #[inline]
    fn up(&self) -> Places {
        self.up
    }

    #[inline]
    fn mark_of(&self, seat: Place) -> Option<Place> {
        self.spots[seat].mark
    }

    #[inline]
    fn ring(&self, seat: Place) -> Places {
        self.rings[seat]
    }

    #[inline]
    fn ring_size(&self, seat: Place) -> usize {
        self.spots[seat].ring_size.into()
    }

    #[inline]
    fn is_behind(&self, seat: Place, foe: Place, front: usize) -> bool {
        self.is_in_ring(seat, foe) & (usize::from(self.spots[seat].before) >= front)
    }

    #[inline(always)]
    fn pick(&mut self, lineup: &Lineup, seat: Place, table: &mut impl Table<Place>) -> Option<Place> {
        let Spot { mark, stands_off, keeps_mark, .. } = self.spots[seat];
        let kept = mark.filter(|&foe| stands_off | (self.spots[foe].ring_size <= self.crowd));
        // Most fighters keep their mark, and then the other foes need no look.
        if kept.is_some() & keeps_mark { kept } else { self.pick_anew(lineup, seat, kept, table) }
    }

    fn pick_from_afar(&self, lineup: &Lineup, seat: Place, table: &mut impl Table<Place>) -> Place {
        let (all, present) = (self.foes(seat), self.foes(seat) - self.away);
        let candidates = if present.is_empty() { all } else { present };
        self.narrow(lineup, seat, candidates, table).expect("a fight that goes on has a foe who is up")
    }

    #[inline]
    fn set_mark(&mut self, _: &Lineup, seat: Place, foe: Option<Place>, table: &mut impl Table<Place>) {
        if self.spots[seat].mark == foe {
            return;
        }
        self.drop_mark(seat);
        let Some(foe) = foe else { return };
        (self.spots[seat].mark, self.spots[seat].before) = (Some(foe), self.spots[foe].ring_size);
        if !self.spots[seat].stands_off {
            self.set_ring(foe, self.rings[foe].with(seat), self.spots[foe].ring_size + 1);
        }
        table.say_of(seat, |name| match self.rings[foe].without(seat).iter().map(name).collect::<Vec<_>>() {
            _ if self.spots[seat].stands_off => format!("takes aim at {}", name(foe)),
            others if others.is_empty() => format!("sets on {}", name(foe)),
            others => format!("sets on {}, beside {}", name(foe), others.join(", ")),
        });
    }

    #[inline(always)]
    fn face(&mut self, seat: Place) {
        if let Some(foe) =
            self.spots[seat].mark.filter(|&foe| self.is_in_ring(foe, seat) & (self.spots[foe].before > 0))
        {
            let before = self.spots[foe].before;
            self.rings[seat]
                .iter()
                .for_each(|other| self.spots[other].before += u8::from(self.spots[other].before < before));
            self.spots[foe].before = 0;
        }
    }

    fn go_down(&mut self, seat: Place) {
        self.clear_marks(seat);
        self.order.go_down(seat);
        (self.up, self.away) = (self.up.without(seat), self.away.without(seat));
    }

    #[inline]
    fn is_apart(&self, seat: Place) -> bool {
        !self.away.is_empty() && (self.away.has(seat) || (self.foes(seat) - self.away).is_empty())
    }

    fn leave(&mut self, seat: Place) {
        self.clear_marks(seat);
        self.away = self.away.with(seat);
    }

    fn rejoin(&mut self, pair: [Place; 2]) {
        self.away = self.away - pair.into_iter().collect();
    }

    fn roll_initiative(
        &mut self,
        openers: Places,
        last: Option<Place>,
        bonus: impl Fn(Place) -> [i32; 2],
        table: &mut impl Table<Place>,
    ) {
        self.order.roll([openers, self.up - openers], bonus, table);
        last.into_iter().for_each(|seat| self.put_last(seat));
    }

    fn put_last(&mut self, seat: Place) {
        if self.is_up(seat) {
            self.order.put_last(seat);
        }
    }

    #[inline]
    fn first(&self) -> Place {
        self.order.first()
    }

    #[inline(always)]
    fn after(&self, seat: Place) -> (Place, bool) {
        self.order.after(seat)
    }

    fn earliest(&self, seats: Places) -> Option<Place> {
        seats.iter().min_by_key(|&seat| self.order.rank(seat))
    }

    fn in_order(&self) -> impl Iterator<Item = Place> + use<> {
        self.order.all()
    }
}
