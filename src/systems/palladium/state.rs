//! All that changes in a fight, but for health and armour.

use std::hash::{Hash, Hasher};

use crate::duel::{Action, Seat, Supply};
use crate::house::{Memo, Scene};
use crate::systems::arena::{Arena, Seating};
use crate::systems::d20::{Part, itemised};

use super::lexicon::Var;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct State<S: Seating> {
    pub(super) stances: S::Each<Stance<S>>,
    pub(super) arena: S::Arena,
    pub(super) memo: Memo<S>,
    /// Whose turn it is.
    pub(super) turn: S,
    pub(super) phase: Phase<S>,
    /// The fight's first attack is not over.
    pub(super) first_attack: bool,
    /// The attack in hand is one that a house rule gave for free.
    pub(super) is_free: bool,
    /// Who goes last in the next melee, for having been knocked down.
    pub(super) thrown: Option<S>,
}

/// The order of its fields lets one load fetch [`Stance::word`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub(super) struct Stance<S> {
    /// The attacks that he has left in this melee. A number below 0 is a debt on the next melee.
    pub attacks: Supply,
    /// The attacks that house rules have given him in this melee.
    pub gained: i8,
    pub grip: Grip,
    /// How many he holds himself.
    pub holding: u8,
    /// He had a weapon, and has lost it.
    pub disarmed: bool,
    /// Stunned melees left, this one included.
    pub stun: u8,
    /// An attack on him has cost him one, so he is passed over when his turn comes.
    pub off_balance: bool,
    /// His first turn is yet to end, and its attack is from behind.
    pub sneaking: bool,
    /// Whose grip is on him.
    pub holder: S,
    /// The free attack that he makes when this one is over, and the deed that gave it.
    pub owed: Option<(Action, u8)>,
}

/// What he is held by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Grip {
    #[default]
    Free,
    /// Only his weapon or an arm is caught, and he fights on with the rest.
    Pin,
    /// He can do nothing with his attacks but struggle.
    Entangle,
    /// He can only struggle, and his holder cannot attack either.
    Hold,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Phase<S: Seat> {
    /// House rules have yet to begin the first melee.
    #[default]
    Start,
    Initiative,
    /// House rules have yet to begin the turn.
    TurnStart,
    Turn,
    Defend(Attack<S>),
    /// The attack was not stopped, though one of two weapons may have been.
    Land(Attack<S>, bool),
    RollWith(Attack<S>, Blow),
    /// The first of these makes the free attack that he is owed on the second.
    Free([S; 2]),
    /// An attack of the first of these on the second is over, and the turn has yet to pass.
    Over([S; 2]),
}

/// An attack that is paid for. Its natural roll and its total are 0 until it is rolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Attack<S> {
    pub by: S,
    pub target: S,
    pub action: Action,
    pub natural: i8,
    pub total: i32,
    pub critical: bool,
}

/// The damage of an attack that landed: in S.D.C., and once it reaches a body in the points of that body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Blow {
    /// Dice and damage bonus, before any multiplier.
    pub base: i32,
    pub damage: i32,
}

impl<S: Seat> Attack<S> {
    #[inline]
    pub fn new([by, target]: [S; 2], action: Action) -> Attack<S> {
        Attack { by, target, action, natural: 0, total: 0, critical: false }
    }

    /// As it comes to the attacker.
    #[inline(always)]
    pub fn scene(self) -> Scene<S> {
        let scene = Scene::of([self.by, self.target]).attacking(self.action);
        scene.with(Var::Natural, self.natural).with(Var::Strike, self.total).with(Var::Critical, self.critical)
    }
}

/// The graph hashes a state for each way through a step, so this hashes its eight bytes at once.
impl<S: Hash> Hash for Stance<S> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.word(), &self.holder, self.owed).hash(hasher);
    }
}

impl<S> Stance<S> {
    /// The bits of a word that are set only if he is in a grip, or has one on another.
    pub const GRIPPING: u64 = 0xffff_0000;

    /// All of it as one number, but for whose grip is on him and what he is owed.
    #[inline(always)]
    pub fn word(&self) -> u64 {
        let &Stance { attacks, gained, grip, holding, disarmed, stun, off_balance, sneaking, holder: _, owed: _ } =
            self;
        let [disarmed, off_balance, sneaking] = [disarmed, off_balance, sneaking].map(u8::from);
        u64::from_le_bytes([
            attacks.peek() as u8,
            gained as u8,
            grip as u8,
            holding,
            disarmed,
            stun,
            off_balance,
            sneaking,
        ])
    }

    #[inline]
    pub fn is_held(&self) -> bool {
        self.grip != Grip::Free
    }

    #[inline]
    pub fn must_struggle(&self) -> bool {
        matches!(self.grip, Grip::Entangle | Grip::Hold)
    }

    /// Whether a weapon that he carries is in his hand, and free to be used.
    #[inline]
    pub fn can_wield(&self) -> bool {
        !self.disarmed && self.grip != Grip::Pin
    }

    /// A stunned fighter has no modifier on any d20.
    #[inline(always)]
    pub fn modifier(&self, bonus: impl FnOnce() -> i32) -> i32 {
        if self.stun > 0 { 0 } else { bonus() }
    }

    /// Such a modifier, as the narration gives it.
    pub fn told(&self, bonus: i32, parts: &[Part]) -> String {
        if self.stun > 0 { "+0 (stunned)".to_owned() } else { itemised(bonus, parts) }
    }
}

impl<S: Seating> State<S> {
    /// Whose choice it is, where there is one, and the foe whom it concerns.
    #[inline(always)]
    pub(super) fn pair(&self) -> [S; 2] {
        match self.phase {
            Phase::Defend(attack) | Phase::RollWith(attack, _) => [attack.target, attack.by],
            _ => [self.turn, self.arena.foe_of(self.turn)],
        }
    }

    #[inline]
    pub(super) fn are_up(&self, attack: Attack<S>) -> bool {
        self.arena.is_up(attack.by) && self.arena.is_up(attack.target)
    }

    /// Those whom he holds.
    #[inline(never)]
    pub(super) fn held_by(&self, holder: S) -> impl Iterator<Item = S> {
        let is_his = move |&seat: &S| self.stances[seat].is_held() && self.stances[seat].holder == holder;
        self.arena.foes(holder).iter().filter(is_his).take(self.stances[holder].holding.into())
    }

    /// Whether he has a foe in a hold, and so must spend his attacks on keeping it.
    #[inline(always)]
    pub(super) fn keeps_hold(&self, holder: S) -> bool {
        self.stances[holder].holding > 0 && self.held_by(holder).any(|seat| self.stances[seat].grip == Grip::Hold)
    }

    /// A new grip takes the place of any other that was on him.
    pub(super) fn catch(&mut self, holder: S, held: S, grip: Grip) {
        self.release(held);
        if self.arena.is_up(holder) && self.arena.is_up(held) {
            (self.stances[held].grip, self.stances[held].holder) = (grip, holder);
            self.stances[holder].holding += 1;
        }
    }

    pub(super) fn release(&mut self, held: S) {
        if std::mem::take(&mut self.stances[held].grip) != Grip::Free {
            let holder = std::mem::take(&mut self.stances[held].holder);
            self.stances[holder].holding -= 1;
        }
    }

    #[inline(always)]
    pub(super) fn has_attack(&self, seat: S) -> bool {
        self.stances[seat].attacks.reaches(seat, 1)
    }

    /// He has so many attacks fewer. If that happens in another's turn, he is off balance.
    #[inline]
    pub(super) fn lose_attacks(&mut self, seat: S, lost: i32) {
        self.stances[seat].attacks.add(-lost);
        let is_in_a_turn = !matches!(self.phase, Phase::Start | Phase::Initiative);
        self.stances[seat].off_balance |= lost > 0 && seat != self.turn && is_in_a_turn;
    }

    pub(super) fn go_down(&mut self, seat: S) {
        self.release(seat);
        while let Some(held) = { self.held_by(seat).next() } {
            self.release(held);
        }
        self.stances[seat] = Stance::default();
        self.arena.go_down(seat);
    }
}
