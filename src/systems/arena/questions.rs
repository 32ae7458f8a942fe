//! What rules can ask of any arena.

use super::lineup::Lineup;
use crate::duel::{Plain, Seat, Seats, Side, Table, Variable};

/// A fighter's *mark* is the foe whom he is set on, and his *ring* is the foes whose mark he is.
pub trait Arena<S: Seat>: Plain + Default {
    /// Makes it ready for a fight.
    fn clear(&mut self, lineup: &Lineup);

    /// All of a team, up or down.
    fn team(&self, side: Side) -> Seats<S>;

    fn up(&self) -> Seats<S>;

    #[inline]
    fn is_up(&self, seat: S) -> bool {
        self.up().has(seat)
    }

    /// His foes who are up.
    #[inline]
    fn foes(&self, seat: S) -> Seats<S> {
        self.up() & self.team(if self.team(Side::A).has(seat) { Side::B } else { Side::A })
    }

    /// The others of his team who are up.
    #[inline]
    fn allies(&self, seat: S) -> Seats<S> {
        (self.up() - self.foes(seat)).without(seat)
    }

    fn mark_of(&self, seat: S) -> Option<S>;

    /// The foe whom `foe.` means outside an attack: his mark, or with none the first foe who is up.
    #[inline]
    fn foe_of(&self, seat: S) -> S {
        self.mark_of(seat).or_else(|| self.foes(seat).lowest()).unwrap_or(seat)
    }

    fn ring(&self, seat: S) -> Seats<S>;

    fn ring_size(&self, seat: S) -> usize;

    /// Whether he is in the ring of `foe`, but not among the first `front` of it.
    fn is_behind(&self, seat: S, foe: S, front: usize) -> bool;

    /// Picks his mark. With no candidate he has none.
    fn pick(&mut self, lineup: &Lineup, seat: S, table: &mut impl Table<S>) -> Option<S>;

    /// The foe whom he eyes while he is apart, who is no mark.
    fn pick_from_afar(&self, lineup: &Lineup, seat: S, table: &mut impl Table<S>) -> S;

    fn set_mark(&mut self, lineup: &Lineup, seat: S, foe: Option<S>, table: &mut impl Table<S>);

    /// If his mark is in his own ring, that foe comes to the head of it.
    fn face(&mut self, seat: S);

    fn go_down(&mut self, seat: S);

    /// He is away, or all his foes are.
    fn is_apart(&self, seat: S) -> bool;

    /// He is away from now on, with no mark and none on him.
    fn leave(&mut self, seat: S);

    /// Neither of these is away any longer.
    fn rejoin(&mut self, pair: [S; 2]);

    /// Orders those who are up by d20 + bonus. `bonus` also gives what breaks a tie before it is rolled again.
    /// The `openers` go first without a roll, and the one who is `last` goes last.
    fn roll_initiative(
        &mut self,
        openers: Seats<S>,
        last: Option<S>,
        bonus: impl Fn(S) -> [i32; 2],
        table: &mut impl Table<S>,
    );

    fn put_last(&mut self, seat: S);

    /// Says that nothing more depends on who went first, so that more states are equal.
    fn forget_first(&mut self) {}

    /// The first in order who is up.
    fn first(&self) -> S;

    /// The next in order who is up, and whether that begins the order again.
    fn after(&self, seat: S) -> (S, bool);

    /// Which of these comes first in the order.
    fn earliest(&self, seats: Seats<S>) -> Option<S>;

    /// Whether the first of the `pair` comes before the second in the order.
    #[inline]
    fn comes_first(&self, pair: [S; 2]) -> bool {
        self.earliest(pair.into_iter().collect()) == Some(pair[0])
    }

    /// Those who are up, in order.
    fn in_order(&self) -> impl Iterator<Item = S> + use<Self, S>;

    /// A count of fighters, as the first of the `pair` reads it.
    #[inline]
    fn count(&self, pair: [S; 2], variable: Variable) -> i32 {
        let [me, _] = pair;
        (match variable {
            Variable::Allies => self.allies(me).len(),
            Variable::Foes => self.foes(me).len(),
            Variable::Attackers { foe } => self.ring_size(pair[usize::from(foe)]).max(1),
            _ => 0,
        }) as i32
    }
}
