//! All that changes in a fight, but for health.

use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use crate::duel::{Action, Seat, Seats};
use crate::house::{Memo, Scene};
use crate::systems::arena::{Arena, Seating};

/// The engines copy a state for each way through a step. A plain `SmallVec` would copy these one by one.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Attacks<S: Seat>(pub SmallVec<S::Stack<Attack<S>>>);

impl<S: Seat> Default for Attacks<S> {
    fn default() -> Self {
        Attacks(SmallVec::new())
    }
}

impl<S: Seat> Clone for Attacks<S> {
    #[inline]
    fn clone(&self) -> Self {
        Attacks(SmallVec::from_slice(&self.0))
    }
}

impl<S: Seat> Deref for Attacks<S> {
    type Target = SmallVec<S::Stack<Attack<S>>>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<S: Seat> DerefMut for Attacks<S> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct State<S: Seating> {
    pub(super) stances: S::Each<Stance<S>>,
    pub(super) arena: S::Arena,
    pub(super) memo: Memo<S>,
    /// Whose turn it is, the foe whom he has picked for his next choice, and how far he is into it.
    pub(super) turn: S,
    pub(super) facing: S,
    pub(super) progress: Progress,
    /// A bit for each of his free choices that a house rule grants and he has made in this turn.
    pub(super) spent: u8,
    pub(super) extra: Extra,
    /// The fight's first turn is not over.
    pub(super) first_turn: bool,
    /// Those who have yet to be offered an opportunity for what he did that was no attack.
    pub(super) offers: Seats<S>,
    /// Attacks declared and not over. Each but the first is an opportunity that the one before it gave.
    pub(super) attacks: Attacks<S>,
    pub(super) phase: Phase<S>,
}

/// The order of its fields lets one load fetch [`Stance::word`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub(super) struct Stance<S: Seat> {
    pub pool: i32,
    pub opportunities: u8,
    /// The drain of the last strike that hit him, if he may ever tough it out.
    pub last_loss: u8,
    /// His first turn has not begun.
    pub yet_to_act: bool,
    pub prone: bool,
    pub dazed: bool,
    pub power_attacking: bool,
    /// A house rule has taken his weapon.
    pub disarmed: bool,
    /// He was apart when his last turn ended.
    pub ended_apart: bool,
    /// With whom he is in a grapple.
    pub partner: Option<S>,
    /// The foes on whom he has taken the one opportunity attack that a ruling allows him in a round.
    pub answered: Seats<S>,
}

/// The one extra attack that house rules can give in a turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Extra {
    #[default]
    Unearned,
    Owed,
    Over,
}

/// How far a fighter is into his turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Progress {
    #[default]
    Start,
    AfterPowerAttack,
    /// He is getting up, and his foes have their opportunities first.
    Standing,
    AfterMoveAction,
    /// This many attacks of a full attack are declared, and more may follow.
    FullAttack(u8),
    /// His last attack is declared.
    Spent,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Phase<S> {
    /// House rules have yet to begin the turn, and if it is the first, the round.
    TurnStart { of_round: bool },
    /// The fighter whose turn it is chooses.
    #[default]
    Choose,
    /// He loses the turn.
    Dazed,
    /// He has no foe to get at.
    Waits,
    /// This fighter may take an opportunity attack.
    Opportunity(S),
    /// The latest attack is about to roll its next strike, and its target may react as a house rule grants.
    Braced,
    /// It rolls that strike.
    Strike,
    /// Its damage is rolled, and its target may react likewise.
    Hurt(Blow),
    /// Its target may bounce back from so much drain.
    Drain(u8),
    /// In a crowd, what he chose is done, with all the attacks that came of it.
    Over,
}

/// A strike that has hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Blow {
    /// As far as house rules tell natural rolls apart.
    pub natural: i8,
    pub critical: bool,
    pub damage: i32,
    /// The total of the roll to hit, if any house rule reads that, and else 0.
    pub total: i32,
}

/// An attack that is declared and paid for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Attack<S: Seat> {
    pub by: S,
    pub target: S,
    pub action: Action,
    /// Added to the attack roll: the penalty of a later attack in a full attack, or the bonus of an opportunity.
    pub modifier: i8,
    pub opportunity: bool,
    pub strikes_left: u8,
    /// A strike of it has hit. That is kept only for a counter, or for house rules.
    pub has_hit: bool,
    /// A counter has hit its maker, or he or its target has entered a grapple.
    pub is_stopped: bool,
    /// Those who have yet to be offered an opportunity before it goes on.
    pub offers: Seats<S>,
}

/// Adaptive play compares states field by field in this order, and a partner shifts the fields after him. So another
/// order would change how it plays a grapple that it has not weighed.
impl<S: Seat> Hash for Stance<S> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let Stance {
            pool,
            opportunities,
            last_loss,
            yet_to_act,
            answered,
            partner,
            prone,
            dazed,
            power_attacking,
            disarmed,
            ended_apart,
        } = self;
        // Bytes that are packed into a word are hashed at once, and still compared one by one.
        let early = u16::from_le_bytes([*opportunities, *last_loss]);
        let late = u32::from_le_bytes([*prone, *dazed, *power_attacking, *disarmed].map(u8::from));
        (pool, early, yet_to_act, answered, partner, late, ended_apart).hash(hasher);
    }
}

impl<S: Seat> Stance<S> {
    /// All of it as one number, but for his pool and what he is to others.
    #[inline(always)]
    pub fn word(&self) -> u64 {
        let &Stance {
            opportunities,
            last_loss,
            yet_to_act,
            prone,
            dazed,
            power_attacking,
            disarmed,
            ended_apart,
            pool: _,
            partner: _,
            answered: _,
        } = self;
        let [a, b, c, d, e, f] = [yet_to_act, prone, dazed, power_attacking, disarmed, ended_apart].map(u8::from);
        u64::from_le_bytes([opportunities, last_loss, a, b, c, d, e, f])
    }
}

impl<S: Seat> Attack<S> {
    /// As it comes to its maker.
    #[inline]
    pub fn scene(&self) -> Scene<S> {
        Scene::of([self.by, self.target]).attacking(self.action)
    }

    /// On whom this fighter would take an opportunity that the attack gives.
    #[inline]
    pub fn other_than(&self, seat: S) -> S {
        if seat == self.by { self.target } else { self.by }
    }
}

impl<S: Seating> State<S> {
    /// Whose choice it is, where there is one, and the foe whom it concerns.
    #[inline(always)]
    pub(super) fn pair(&self) -> [S; 2] {
        match (self.phase, self.attacks.last()) {
            (Phase::Opportunity(seat), attack) => [seat, attack.map_or(self.turn, |attack| attack.other_than(seat))],
            (Phase::Braced | Phase::Hurt(_) | Phase::Drain(_), Some(attack)) => [attack.target, attack.by],
            _ => [self.turn, self.facing],
        }
    }

    #[inline]
    pub(super) fn is_opportunity(&self) -> bool {
        matches!(self.phase, Phase::Opportunity(_))
    }

    #[inline]
    pub(super) fn is_first_action(&self) -> bool {
        self.phase == Phase::Choose && matches!(self.progress, Progress::Start | Progress::AfterPowerAttack)
    }

    #[inline]
    pub(super) fn is_grappling(&self, seat: S) -> bool {
        self.stances[seat].partner.is_some()
    }

    #[inline]
    pub(super) fn latest(&self) -> Attack<S> {
        *self.attacks.last().expect("an attack is under way")
    }

    #[inline]
    pub(super) fn latest_mut(&mut self) -> &mut Attack<S> {
        self.attacks.last_mut().expect("an attack is under way")
    }

    /// Leaves both prone and grappling, which overtakes the attacks that either was making or meeting.
    pub(super) fn take_down(&mut self, pair: [S; 2]) {
        if self.stances[pair[0]].partner != Some(pair[1]) {
            let earlier = self.attacks.len() - 1;
            for attack in &mut self.attacks[..earlier] {
                attack.is_stopped |= pair.contains(&attack.by) || pair.contains(&attack.target);
            }
            pair.into_iter().for_each(|seat| self.end_grapple(seat));
        }
        for [seat, other] in [pair, [pair[1], pair[0]]] {
            (self.stances[seat].partner, self.stances[seat].prone) = (Some(other), true);
        }
    }

    pub(super) fn end_grapple(&mut self, seat: S) {
        if let Some(partner) = self.stances[seat].partner.take() {
            self.stances[partner].partner = None;
        }
    }

    pub(super) fn go_down(&mut self, seat: S) {
        self.end_grapple(seat);
        self.arena.go_down(seat);
    }
}
