//! The arena of a duel, in which each is always the other's mark.

use super::{Arena, Lineup};
use crate::duel::{Seats, Side, Table};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pair {
    first: Side,
    apart: bool,
}

impl Arena<Side> for Pair {
    #[inline]
    fn clear(&mut self, _: &Lineup) {
        *self = Pair::default();
    }

    #[inline]
    fn team(&self, side: Side) -> Seats<Side> {
        Seats::only(side)
    }

    #[inline]
    fn up(&self) -> Seats<Side> {
        Seats::first(2)
    }

    #[inline]
    fn is_up(&self, _: Side) -> bool {
        true
    }

    #[inline]
    fn mark_of(&self, side: Side) -> Option<Side> {
        Some(side.foe())
    }

    #[inline]
    fn ring(&self, side: Side) -> Seats<Side> {
        Seats::only(side.foe())
    }

    #[inline]
    fn ring_size(&self, _: Side) -> usize {
        1
    }

    #[inline]
    fn is_behind(&self, _: Side, _: Side, _: usize) -> bool {
        false
    }

    #[inline]
    fn pick(&mut self, _: &Lineup, side: Side, _: &mut impl Table) -> Option<Side> {
        Some(side.foe())
    }

    fn pick_from_afar(&self, _: &Lineup, side: Side, _: &mut impl Table) -> Side {
        side.foe()
    }

    fn set_mark(&mut self, _: &Lineup, _: Side, _: Option<Side>, _: &mut impl Table) {}

    fn face(&mut self, _: Side) {}

    fn go_down(&mut self, _: Side) {}

    #[inline]
    fn is_apart(&self, _: Side) -> bool {
        self.apart
    }

    fn leave(&mut self, _: Side) {
        self.apart = true;
    }

    fn rejoin(&mut self, _: [Side; 2]) {
        self.apart = false;
    }

    fn roll_initiative(
        &mut self,
        openers: Seats<Side>,
        last: Option<Side>,
        bonus: impl Fn(Side) -> [i32; 2],
        table: &mut impl Table,
    ) {
        if let Some(opener) = openers.lowest().or(last.map(Side::foe)) {
            table.say(opener, || "has the initiative without a roll".to_owned());
            self.first = opener;
            return;
        }
        let [[a, a_breaks], [b, b_breaks]] = Side::BOTH.map(bonus);
        let a_wins = table.opposed(
            Side::A,
            |mine, his| {
                let (mine, his) = ((mine + a, a_breaks), (his + b, b_breaks));
                (mine != his).then_some(mine > his)
            },
            |mine, his, won| {
                let verdict = won.map_or("a tie, rolled again", |won| if won { "goes first" } else { "goes second" });
                let (total, target) = (mine + a, his + b);
                format!(
                    "rolls initiative: d20 ({mine}) {a:+} = {total} against d20 ({his}) {b:+} = {target}: {verdict}"
                )
            },
        );
        self.first = if a_wins { Side::A } else { Side::B };
    }

    fn put_last(&mut self, side: Side) {
        self.first = side.foe();
    }

    #[inline]
    fn forget_first(&mut self) {
        self.first = Side::A;
    }

    #[inline]
    fn first(&self) -> Side {
        self.first
    }

    #[inline]
    fn after(&self, side: Side) -> (Side, bool) {
        (side.foe(), side != self.first)
    }

    fn earliest(&self, seats: Seats<Side>) -> Option<Side> {
        self.in_order().find(|&side| seats.has(side))
    }

    fn in_order(&self) -> impl Iterator<Item = Side> + use<> {
        [self.first, self.first.foe()].into_iter()
    }
}
