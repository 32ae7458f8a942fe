//! An exchange in a Blocking Pool crowd: one choice of a turn, with the attacks that come of it.

use super::bout::Bout;
use super::state::{Attack, Attacks, Extra, Phase, Progress, Stance, State};
use crate::duel::{Action, BySide, Exchanges, Lost, Place, Seats, Setting, Side, Table};
use crate::systems::arena::{Arena, Seating};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Upshot {
    /// Of the fighter whose turn it is, and of the foe whom he faces.
    changes: [Change; 2],
    /// Whether the two are now partners in a grapple, if that is new.
    are_partners: Option<bool>,
    progress: Progress,
    phase: Phase<Place>,
    attack: Option<Rest>,
}

/// The pool that he has lost, and the rest of his stance as it now is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Change {
    lost: i32,
    opportunities: u8,
    last_loss: u8,
    prone: bool,
    dazed: bool,
    power_attacking: bool,
}

/// What is left of an attack on the foe whom he faces, once all its opportunities are over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Rest {
    action: Action,
    modifier: i8,
    strikes_left: u8,
    has_hit: bool,
}

impl State<Place> {
    /// The rest of the attack under way, if there is one. It fails if there is more to come than that.
    #[inline(always)]
    fn rest(&self) -> Result<Option<Rest>, ()> {
        match self.attacks[..] {
            _ if !self.offers.is_empty() => Err(()),
            [] => Ok(None),
            [
                Attack {
                    by: _,
                    target: _,
                    action,
                    modifier,
                    strikes_left,
                    has_hit,
                    opportunity: false,
                    is_stopped: false,
                    offers,
                },
            ] if offers.is_empty() => Ok(Some(Rest { action, modifier, strikes_left, has_hit })),
            _ => Err(()),
        }
    }
}

impl Stance<Place> {
    /// His part of a setting, but for his pool. What he is to the `other` lies in the spare bits of the last byte.
    #[inline(always)]
    fn setting(&self, other: Place) -> u64 {
        let grapple = self.partner.map_or(0, |partner| 1 + u64::from(partner == other));
        let has_answered = !self.answered.is_empty() && self.answered.has(other);
        self.word() | grapple << 57 | u64::from(has_answered) << 59
    }
}

impl Progress {
    fn number(self) -> u32 {
        match self {
            Progress::Start => 0,
            Progress::AfterPowerAttack => 1,
            Progress::Standing => 2,
            Progress::AfterMoveAction => 3,
            Progress::Spent => 4,
            Progress::FullAttack(made) => 5 + u32::from(made),
        }
    }
}

impl Exchanges for Bout<Place> {
    type Duel = Bout<Side>;
    type Upshot = Upshot;

    fn exchange(&self, state: &State<Place>, pair: [Place; 2], duel: &Bout<Side>) -> State<Side> {
        let side = |seat: Place| if seat == pair[0] { Side::A } else { Side::B };
        let are_partners = state.stances[pair[0]].partner == Some(pair[1]);
        let stance = |own: Side| {
            let it = state.stances[pair[own as usize]];
            let Stance {
                pool,
                opportunities,
                last_loss,
                yet_to_act,
                prone,
                dazed,
                power_attacking,
                disarmed,
                ended_apart,
                ..
            } = it;
            let answered = Seats::only(own.foe()).those(|other| it.answered.has(pair[other as usize]));
            let partner = are_partners.then(|| own.foe());
            Stance {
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
            }
        };
        // Of the attacks under way he heeds the latest, which he answers. It is taken to be the last of its maker's turn.
        let attacks = state.attacks.last().map(
            |&Attack { by, action, modifier, opportunity, strikes_left, has_hit, is_stopped, .. }| {
                let (by, offers) = (side(by), Seats::default());
                Attack {
                    by,
                    target: by.foe(),
                    action,
                    modifier,
                    opportunity,
                    strikes_left,
                    has_hit,
                    is_stopped,
                    offers,
                }
            },
        );
        let is_theirs = pair.contains(&state.turn);
        let mut arena = <Side as Seating>::Arena::default();
        if state.arena.is_apart(pair[0]) {
            arena.leave(Side::A);
        }
        if duel.memory.order && !state.arena.comes_first(pair) {
            arena.put_last(Side::A);
        }
        State {
            stances: BySide::from_fn(stance),
            arena,
            memo: self.house.recast(&state.memo, pair, &duel.house),
            turn: side(state.turn),
            facing: side(state.turn).foe(),
            progress: if is_theirs { state.progress } else { Progress::Spent },
            spent: if is_theirs { state.spent } else { 0 },
            extra: if is_theirs { state.extra } else { Extra::Unearned },
            first_turn: state.stances[pair[0]].yet_to_act || state.stances[pair[1]].yet_to_act,
            offers: Seats::default(),
            attacks: Attacks(attacks.into_iter().collect()),
            phase: match state.phase {
                Phase::Opportunity(_) => Phase::Opportunity(Side::A),
                Phase::Braced => Phase::Braced,
                Phase::Hurt(blow) => Phase::Hurt(blow),
                Phase::Drain(drain) => Phase::Drain(drain),
                _ => Phase::Choose,
            },
        }
    }

    fn has_settings(&self) -> bool {
        self.house.is_empty() && !self.house.keeps_last()
    }

    #[inline(always)]
    fn setting(&self, state: &State<Place>) -> Option<([Place; 2], Setting)> {
        let pair @ [by, target] = [state.turn, state.arena.mark_of(state.turn)?];
        if !matches!(state.phase, Phase::Choose | Phase::Strike) || state.arena.is_apart(by) {
            return None;
        }
        // Whoever else could take an opportunity attack decides what is safe, though tables never play that attack.
        let others = state.arena.ring(by).without(target);
        let is_threatened = others.iter().any(|foe| self.can_answer(state, foe, by));
        if is_threatened && self.readings.provokes_each {
            return None;
        }
        let rest = state.rest().ok()?.map_or(0, |Rest { action, modifier, strikes_left, has_hit }| {
            u32::from_le_bytes([action, modifier as u8, strikes_left, has_hit.into()])
        });
        let (his, foes) = (&state.stances[by], &state.stances[target]);
        // Pools that are this far from 0 are too rare for tables.
        let pools = if self.memory.pools { [his.pool, foes.pool] } else { [his.pool - foes.pool, 0] };
        let [his_pool, foes_pool] = [i16::try_from(pools[0]).ok()?, i16::try_from(pools[1]).ok()?].map(|it| it as u16);
        let flags =
            u64::from(is_threatened) << 2 | u64::from(self.flanks(state, pair)) << 1 | u64::from(state.first_turn);
        let pools = u64::from(his_pool) << 16 | u64::from(foes_pool);
        // A flag uses only the lowest bit of its byte. So `flags` and `progress` fit from bit 49, in the byte of `disarmed`.
        let progress = u64::from(state.progress.number());
        Some((
            pair,
            [his.setting(target) | flags << 49, foes.setting(by) | progress << 49, u64::from(rest) << 32 | pools],
        ))
    }

    /// An opportunity attack can provoke others in its turn, and be flanking.
    fn has_strayed(&self, state: &State<Place>) -> bool {
        state.is_opportunity()
    }

    #[inline(always)]
    fn move_on(&self, state: &mut State<Place>, table: &mut impl Table<Place>) -> Result<(), Lost> {
        self.resume_turn(state, table)
    }

    fn upshot(&self, before: &State<Place>, after: &State<Place>, pair: [Place; 2]) -> Option<Upshot> {
        let change = |seat: Place| {
            let Stance { pool, opportunities, last_loss, prone, dazed, power_attacking, .. } = after.stances[seat];
            Change { lost: before.stances[seat].pool - pool, opportunities, last_loss, prone, dazed, power_attacking }
        };
        let [were_partners, are_partners] = [before, after].map(|it| it.stances[pair[0]].partner == Some(pair[1]));
        Some(Upshot {
            changes: pair.map(change),
            are_partners: Some(are_partners).filter(|_| are_partners != were_partners),
            progress: after.progress,
            phase: Some(after.phase).filter(|it| matches!(it, Phase::Strike | Phase::Drain(_) | Phase::Over))?,
            attack: after.rest().ok()?,
        })
    }

    #[inline(always)]
    fn apply(&self, state: &mut State<Place>, pair @ [by, target]: [Place; 2], upshot: &Upshot) {
        for (seat, change) in pair.into_iter().zip(upshot.changes) {
            let (Change { lost, opportunities, last_loss, prone, dazed, power_attacking }, it) =
                (change, &mut state.stances[seat]);
            it.pool -= lost;
            (it.opportunities, it.last_loss) = (opportunities, last_loss);
            (it.prone, it.dazed, it.power_attacking) = (prone, dazed, power_attacking);
        }
        if let Some(are_partners) = upshot.are_partners {
            state.stances[by].partner = are_partners.then_some(target);
            state.stances[target].partner = are_partners.then_some(by);
        }
        (state.progress, state.phase) = (upshot.progress, upshot.phase);
        state.attacks.clear();
        if let Some(Rest { action, modifier, strikes_left, has_hit }) = upshot.attack {
            let (opportunity, is_stopped, offers) = (false, false, Seats::default());
            state.attacks.push(Attack {
                by,
                target,
                action,
                modifier,
                opportunity,
                strikes_left,
                has_hit,
                is_stopped,
                offers,
            });
        }
    }

    fn go_down(&self, state: &mut State<Place>, seat: Place) {
        state.go_down(seat);
    }
}
