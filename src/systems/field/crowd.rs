//! The field of a fight of more than two.

use std::cmp::Reverse;

use super::lineup::{Lineup, Preference};
use super::questions::Field;
use crate::duel::{ByPlace, BySide, MAX_TEAM, Place, Seat, Seats, Side, Table, Vital};

type Places = Seats<Place>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Throng {
    teams: BySide<Places>,
    up: Places,
    away: Places,
    /// Those whose rings have no room.
    full: Places,
    /// Those who are in no ring, whatever their mark.
    standing_off: Places,
    rings: ByPlace<Places>,
    spots: ByPlace<Spot>,
    /// The first `ordered` are the order of play. It keeps those who have gone down since it was rolled.
    order: [Place; 2 * MAX_TEAM],
    ordered: u8,
    crowd: u8,
    /// It rises with each change to a ring, and so dates it.
    clock: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Spot {
    mark: Option<Place>,
    ring_size: u8,
    /// His place in the order of play.
    rank: u8,
    /// In his mark's ring, those with a lower number stand before him.
    arrival: i32,
}

/// A fighter with his initiative: the total, and what breaks a tie.
type Rolled = (Place, [i32; 2]);

impl Throng {
    #[inline]
    fn is_in_ring(&self, seat: Place, foe: Place) -> bool {
        self.spots[seat].mark == Some(foe) && !self.standing_off.has(seat)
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
        if let Some(foe) = self.spots[seat].mark.take().filter(|_| !self.standing_off.has(seat)) {
            self.set_ring(foe, self.rings[foe].without(seat), self.spots[foe].ring_size - 1);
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
            if candidates.without(candidates.lowest()?).is_empty() {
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
        match candidates.len() {
            0 | 1 => candidates.lowest(),
            count => candidates.iter().nth(table.lot(seat, count)),
        }
    }

    fn rank(&mut self) {
        for rank in 0..self.ordered {
            self.spots[self.order[usize::from(rank)]].rank = rank;
        }
    }
}

/// Those for whom `measure` is lowest.
fn least(seats: Places, mut measure: impl FnMut(Place) -> i32) -> Places {
    let (mut lowest, mut kept) = (i32::MAX, Places::default());
    for seat in seats.iter() {
        let value = measure(seat);
        if value <= lowest {
            kept = if value < lowest { Seats::only(seat) } else { kept.with(seat) };
            lowest = value;
        }
    }
    kept
}

/// Sorts them by a roll each. Those who tie roll again among themselves.
fn roll_off(rollers: &mut [Rolled], bonus: &impl Fn(Place) -> [i32; 2], table: &mut impl Table<Place>) {
    for (seat, initiative) in &mut *rollers {
        let [bonus, tiebreak] = bonus(*seat);
        let tell = |natural, total| format!("rolls initiative: d20 ({natural}) {bonus:+} = {total}");
        *initiative = [table.d20(*seat, |natural| natural + bonus, tell), tiebreak];
    }
    rollers.sort_unstable_by_key(|&(seat, initiative)| (Reverse(initiative), seat));
    for tied in rollers.chunk_by_mut(|x, y| x.1 == y.1).filter(|tied| tied.len() > 1) {
        roll_off(tied, bonus, table);
    }
}

impl Field<Place> for Throng {
    #[inline]
    fn new(lineup: &Lineup) -> Throng {
        let (a, up) = (Seats::first(lineup.sizes[Side::A]), Seats::first(lineup.habits.len()));
        Throng {
            teams: BySide([a, up - a]),
            up,
            away: Places::default(),
            full: Places::default(),
            standing_off: up.those(|seat| lineup.habits[seat.number()].stands_off),
            rings: ByPlace::default(),
            spots: ByPlace::default(),
            order: [Place(0); _],
            ordered: 0,
            crowd: lineup.crowd as u8,
            clock: 0,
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
        let stands_before = |&other: &Place| self.spots[other].arrival < self.spots[seat].arrival;
        self.ring_size(foe) > front
            && self.is_in_ring(seat, foe)
            && self.rings[foe].iter().filter(stands_before).count() >= front
    }

    #[inline]
    fn pick(&mut self, lineup: &Lineup, seat: Place, table: &mut impl Table<Place>) -> Option<Place> {
        let stands_off = self.standing_off.has(seat);
        let kept = self.spots[seat].mark.filter(|&foe| stands_off || self.others_in_ring(seat, foe) < self.crowd);
        // Most fighters keep their mark, and then the other foes need no look.
        if kept.is_some() && lineup.habits[seat.number()].target.first() == Some(&Preference::Same) {
            return kept;
        }
        let present = self.foes(seat) - self.away;
        let candidates = if stands_off { present } else { (present - self.full) | kept.into_iter().collect() };
        let foe = self.narrow(lineup, seat, candidates, table);
        self.set_mark(lineup, seat, foe, table);
        foe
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
        self.clock += 1;
        (self.spots[seat].mark, self.spots[seat].arrival) = (Some(foe), self.clock);
        if !self.standing_off.has(seat) {
            self.set_ring(foe, self.rings[foe].with(seat), self.spots[foe].ring_size + 1);
        }
        table.say_of(seat, |name| match self.rings[foe].without(seat).iter().map(name).collect::<Vec<_>>() {
            _ if self.standing_off.has(seat) => format!("takes aim at {}", name(foe)),
            others if others.is_empty() => format!("sets on {}", name(foe)),
            others => format!("sets on {}, beside {}", name(foe), others.join(", ")),
        });
    }

    #[inline]
    fn face(&mut self, seat: Place) {
        if let Some(foe) = self.spots[seat].mark.filter(|&foe| self.is_in_ring(foe, seat)) {
            self.clock += 1;
            self.spots[foe].arrival = -self.clock;
        }
    }

    fn go_down(&mut self, seat: Place) {
        self.clear_marks(seat);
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
        let (mut rolled, count) = ([(Place(0), [0; 2]); 2 * MAX_TEAM], self.up.len());
        rolled.iter_mut().zip(openers.iter().chain((self.up - openers).iter())).for_each(|(it, seat)| it.0 = seat);
        openers.iter().for_each(|seat| table.say(seat, || "has the initiative without a roll".to_owned()));
        roll_off(&mut rolled[openers.len()..count], &bonus, table);
        self.order.iter_mut().zip(&rolled[..count]).for_each(|(seat, rolled)| *seat = rolled.0);
        self.ordered = count as u8;
        self.rank();
        last.into_iter().for_each(|seat| self.put_last(seat));
    }

    fn put_last(&mut self, seat: Place) {
        if self.is_up(seat) {
            self.order[usize::from(self.spots[seat].rank)..usize::from(self.ordered)].rotate_left(1);
            self.rank();
        }
    }

    #[inline]
    fn first(&self) -> Place {
        *self.order.iter().find(|&&seat| self.is_up(seat)).expect("someone is up")
    }

    #[inline]
    fn after(&self, seat: Place) -> (Place, bool) {
        let later = &self.order[usize::from(self.spots[seat].rank) + 1..usize::from(self.ordered)];
        later.iter().find(|&&next| self.is_up(next)).map_or_else(|| (self.first(), true), |&next| (next, false))
    }

    fn earliest(&self, seats: Places) -> Option<Place> {
        seats.iter().min_by_key(|&seat| self.spots[seat].rank)
    }

    fn in_order(&self) -> impl Iterator<Item = Place> + use<> {
        let up = self.up;
        self.order.into_iter().take(self.ordered.into()).filter(move |&seat| up.has(seat))
    }
}
