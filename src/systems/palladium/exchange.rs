//! An exchange in a Palladium crowd: one attack, with all that answers it.

use super::melee::Melee;
use super::state::{Attack, Grip, Phase, Stance, State};
use crate::duel::{BySide, Exchanges, Fight, Lost, Place, Setting, Side, Table};
use crate::systems::arena::{Arena, Seating};

/// Its arrays go by the attacker, and then his target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Upshot {
    changes: [Change; 2],
    /// The exchange ended with a throw by the target.
    is_turned: bool,
    /// Whether he is newly the one who goes last in the next melee.
    thrown: [bool; 2],
    first_attack: bool,
}

/// The attacks that he has lost, and the rest of his stance as it now is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Change {
    lost: i8,
    stun: u8,
    disarmed: bool,
    off_balance: bool,
    /// The other's grip on him.
    grip: Grip,
}

impl Exchanges for Melee<Place> {
    type Duel = Melee<Side>;
    type Upshot = Upshot;

    fn exchange(&self, state: &State<Place>, pair: [Place; 2], duel: &Melee<Side>) -> State<Side> {
        let side = |seat: Place| if seat == pair[0] { Side::A } else { Side::B };
        let turn = side(state.turn);
        let stance = |own: Side| {
            let [seat, other] = [own, own.foe()].map(|side| pair[side as usize]);
            let Stance { attacks, gained, grip, disarmed, stun, off_balance, owed, .. } = state.stances[seat];
            Stance {
                holder: if state.stances[seat].is_held() { own.foe() } else { Side::A },
                holding: state.stances[other].is_held().into(),
                off_balance: off_balance && own != turn && state.phase != Phase::Turn,
                sneaking: self.is_from_behind(state, [seat, other]),
                attacks,
                gained,
                grip,
                disarmed,
                stun,
                owed,
            }
        };
        let attack = |Attack { by, target, action, natural, total, critical }| Attack {
            by: side(by),
            target: side(target),
            action,
            natural,
            total,
            critical,
        };
        let mut arena = <Side as Seating>::Arena::default();
        if duel.heeds_order && !state.arena.comes_first(pair) {
            arena.put_last(Side::A);
        }
        State {
            stances: BySide::from_fn(stance),
            arena,
            memo: self.house.recast(&state.memo, pair, &duel.house),
            turn,
            phase: match state.phase {
                Phase::Defend(it) => Phase::Defend(attack(it)),
                Phase::RollWith(it, blow) => Phase::RollWith(attack(it), blow),
                _ => Phase::Turn,
            },
            first_attack: false,
            is_free: state.is_free,
            thrown: state.thrown.filter(|seat| pair.contains(seat)).map(side),
        }
    }

    fn has_settings(&self) -> bool {
        self.house.is_empty() && !self.house.keeps_last()
    }

    #[inline(always)]
    fn setting(&self, state: &State<Place>) -> Option<([Place; 2], Setting)> {
        let pair @ [by, target] =
            [state.turn, state.arena.mark_of(state.turn).filter(|_| matches!(state.phase, Phase::Turn))?];
        let [his, foes] = pair.map(|seat| state.stances[seat].word());
        if !state.has_attack(by) || (his | foes) & Stance::<Place>::GRIPPING != 0 {
            return None;
        }
        let thrown = state.thrown.map_or(0, |seat| 2 * u64::from(seat == by) + u64::from(seat == target));
        Some((
            pair,
            [his, foes, thrown << 2 | u64::from(state.first_attack) << 1 | u64::from(self.is_from_behind(state, pair))],
        ))
    }

    #[inline(always)]
    fn move_on(&self, state: &mut State<Place>, table: &mut impl Table<Place>) -> Result<(), Lost> {
        let Phase::Over(pair) = state.phase else { unreachable!("an exchange has just ended") };
        self.end_turn(state, pair, table)
    }

    fn upshot(&self, before: &State<Place>, after: &State<Place>, pair: [Place; 2]) -> Option<Upshot> {
        let change = |seat: Place| {
            let Stance { attacks, stun, disarmed, off_balance, grip, .. } = after.stances[seat];
            let lost = if after.arena.is_up(seat) { before.stances[seat].attacks.peek() - attacks.peek() } else { 0 };
            Change { lost, stun, disarmed, off_balance, grip }
        };
        self.is_over(after).then(|| Upshot {
            changes: pair.map(change),
            is_turned: after.phase != Phase::Over(pair),
            thrown: pair.map(|seat| after.thrown == Some(seat) && before.thrown != Some(seat)),
            first_attack: after.first_attack,
        })
    }

    #[inline(always)]
    fn apply(&self, state: &mut State<Place>, [by, target]: [Place; 2], upshot: &Upshot) {
        for (at, [seat, other]) in [[by, target], [target, by]].into_iter().enumerate() {
            let (Change { lost, stun, disarmed, off_balance, grip }, stance) =
                (upshot.changes[at], &mut state.stances[seat]);
            stance.attacks.add((-lost).into());
            (stance.stun, stance.disarmed, stance.off_balance) = (stun, disarmed, off_balance);
            if grip != Grip::Free {
                state.catch(other, seat, grip);
            }
            if upshot.thrown[at] {
                state.thrown = Some(seat);
            }
        }
        state.first_attack = upshot.first_attack;
        state.phase = Phase::Over(if upshot.is_turned { [target, by] } else { [by, target] });
    }

    fn go_down(&self, state: &mut State<Place>, seat: Place) {
        state.go_down(seat);
    }
}
