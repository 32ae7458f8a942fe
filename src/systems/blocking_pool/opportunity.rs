//! Threat, provoking, and the order in which attacks interrupt each other.

use super::bout::Bout;
use super::fighter::{Choice, Manoeuvre};
use super::lexicon::{ALIASES, BEFORE_STRIKE, Moment, Var};
use super::moves::Move;
use super::state::{Attack, Phase, Progress, State};
use super::terms::PROVOKED;
use crate::duel::{Action, Highlight, Lost, Seats, Table};
use crate::house::{Housed, Stage};
use crate::systems::arena::{Arena, Seating};

/// A lethal opportunity attack has this bonus against a fighter with nothing lethal of his own.
const EXPOSED_BONUS: i8 = 4;

impl Move {
    /// As the narration names it. With a weapon in hand, the rules have other names for two of the moves.
    fn told(&self, name: &str) -> String {
        let alias = ALIASES.iter().find(|(_, unarmed)| self.armed && *unarmed == name);
        let name = alias.map_or(name, |(armed, _)| armed);
        self.weapon.as_ref().map_or_else(|| name.to_owned(), |weapon| format!("{name} ({weapon})"))
    }
}

impl<S: Seating> Bout<S> {
    /// Why he can take no opportunity attack on anyone now, as the narration says it.
    #[inline(always)]
    fn unreadiness(&self, state: &State<S>, seat: S) -> Option<&'static str> {
        match &state.stances[seat] {
            stance if stance.dazed => Some("he is dazed"),
            _ if self.is_flat_footed(state, seat) && !self.fighters[seat].combat_reflexes => {
                Some("he is still flat-footed")
            }
            stance if stance.opportunities == 0 => Some("he has none left this round"),
            _ => None,
        }
    }

    /// Why he can take none on this foe.
    #[inline(always)]
    fn hindrance(&self, state: &State<S>, seat: S, foe: S) -> Option<&'static str> {
        let (arena, stance) = (&state.arena, &state.stances[seat]);
        let threatens =
            || !arena.is_apart(seat) && (arena.mark_of(seat) == Some(foe) || arena.mark_of(foe) == Some(seat));
        self.unreadiness(state, seat).or_else(|| match stance.partner {
            _ if stance.answered.has(foe) => Some("he has had one against this foe this round"),
            Some(partner) if partner != foe || !self.readings.grapplers_threaten => Some("he is grappling"),
            None if !threatens() => Some("he does not threaten this foe"),
            _ => None,
        })
    }

    #[inline(always)]
    pub(super) fn can_use_opportunity(&self, state: &State<S>, seat: S) -> bool {
        self.unreadiness(state, seat).is_none()
    }

    /// Whether he could take an opportunity attack on this foe now.
    #[inline]
    pub(super) fn can_answer(&self, state: &State<S>, seat: S, foe: S) -> bool {
        self.hindrance(state, seat, foe).is_none()
    }

    /// All who might come to threaten him before he has picked again.
    #[inline]
    fn around(state: &State<S>, seat: S) -> Seats<S> {
        state.arena.ring(seat) | state.arena.mark_of(seat).into_iter().chain(state.stances[seat].partner).collect()
    }

    /// The foes to whom paying `cost` for an attack on the second of the `pair` would offer an opportunity.
    #[inline]
    pub(super) fn provoked(&self, state: &State<S>, [seat, target]: [S; 2], cost: i32, opportunity: bool) -> Seats<S> {
        if cost <= 0 || (opportunity && !self.readings.opportunities_provoke) {
            return Seats::default();
        }
        let (before, after) = (state.stances[seat].pool, self.pool_after(state, seat, cost));
        let falls_below = |foe: S| {
            let his = state.stances[foe].pool;
            after < his && !(self.readings.only_crossing_provokes && before < his)
        };
        match self.readings.provokes_each {
            true => Self::around(state, seat).those(falls_below),
            false if falls_below(target) => Self::around(state, seat),
            false => Seats::default(),
        }
    }

    /// Likewise for a manoeuvre.
    #[inline]
    pub(super) fn provoked_by(&self, state: &State<S>, pair: [S; 2], manoeuvre: Manoeuvre) -> Seats<S> {
        match manoeuvre {
            Manoeuvre::Stand if self.readings.standing_provokes => Self::around(state, pair[0]),
            Manoeuvre::PowerAttack if self.readings.reckless_provokes => {
                self.provoked(state, pair, self.fighters[pair[0]].reckless, false)
            }
            _ => Seats::default(),
        }
    }

    /// The first of the `pair` pays the cost of a move, which may provoke.
    #[inline]
    pub(super) fn declare(
        &self,
        state: &mut State<S>,
        pair: [S; 2],
        (action, cost): (Action, i32),
        modifier: i8,
        opportunity: bool,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost> {
        let ([by, target], offers) = (pair, self.provoked(state, pair, cost, opportunity));
        let lead = state.stances[by].pool - state.stances[target].pool;
        table.highlight(by, Highlight::Pays { action, cost, lead });
        self.lose_pool(state, by, cost);
        table.say(by, || {
            let with = self.made(state, by, action).told(self.fighters[by].repertoire.name(action));
            format!("{} with {with}, paying {cost} pool", if opportunity { "takes the opportunity" } else { "attacks" })
        });
        let strikes_left = self.made(state, by, action).effects.strikes;
        let attack = Attack {
            by,
            target,
            action,
            modifier,
            opportunity,
            strikes_left,
            has_hit: false,
            is_stopped: false,
            offers,
        };
        state.attacks.push(attack);
        state.phase = Phase::Strike;
        self.at(state, Moment::Attack, attack.scene().with(Var::Cost, cost), table)?;
        self.resume(state, table)
    }

    /// Whether none of its strikes has been rolled. An opportunity that it gives later comes from a house rule.
    #[inline]
    fn is_fresh(&self, attack: &Attack<S>) -> bool {
        self.choice(attack.by, attack.action).as_move().is_some_and(|made| attack.strikes_left == made.effects.strikes)
    }

    #[inline]
    pub(super) fn take_opportunity(
        &self,
        state: &mut State<S>,
        action: Action,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost> {
        let pair @ [seat, foe] = state.pair();
        if !matches!(self.choice(seat, action), Choice::Move(_)) {
            table.say(seat, || "lets the opportunity pass".to_owned());
            return self.resume(state, table);
        }
        let (made, cost) = (self.made(state, seat, action), self.cost(state, action, table));
        let stance = &mut state.stances[seat];
        stance.opportunities -= 1;
        if self.readings.one_opportunity_per_foe {
            stance.answered = stance.answered.with(foe);
        }
        let is_for_paying = state.attacks.last().map_or(state.progress != Progress::Standing, |it| self.is_fresh(it));
        let exposed = is_for_paying
            && made.manners[1].lethal
            && self.fighters[foe].exposed[usize::from(state.stances[foe].disarmed)];
        self.declare(state, pair, (action, cost), if exposed { EXPOSED_BONUS } else { 0 }, true, table)
    }

    /// Offers the next opportunity that the latest attack, or else the turn, still owes. It says whether there was one.
    #[inline]
    fn offer(&self, state: &mut State<S>, table: &mut impl Table<S>) -> bool {
        loop {
            let latest = state.attacks.last().copied();
            let offers = latest.map_or(state.offers, |attack| attack.offers);
            if offers.is_empty() {
                return false;
            }
            let target = latest.map(|attack| attack.target).filter(|&target| offers.has(target));
            let seat = target.or_else(|| state.arena.earliest(offers)).expect("there are offers");
            *state.attacks.last_mut().map_or(&mut state.offers, |attack| &mut attack.offers) = offers.without(seat);
            let foe = latest.map_or(state.turn, |attack| attack.other_than(seat));
            if !state.arena.is_up(seat) || !state.arena.is_up(foe) {
                continue;
            }
            if let Some(hindrance) = self.hindrance(state, seat, foe) {
                table.say(seat, || format!("gets no opportunity attack, as {hindrance}"));
                continue;
            }
            if latest.is_none_or(|attack| self.is_fresh(&attack)) {
                latest.inspect(|_| self.show_pools(state, [foe, seat], table));
                table.tally(foe, PROVOKED);
                table.say(foe, || "provokes an opportunity attack".to_owned());
            }
            state.phase = Phase::Opportunity(seat);
            return true;
        }
    }

    /// Goes on to whatever is next: an opportunity, the next strike of the latest attack, the attack that it
    /// interrupted, or the turn.
    #[inline]
    pub(super) fn resume(&self, state: &mut State<S>, table: &mut impl Table<S>) -> Result<(), Lost> {
        while !self.offer(state, table) {
            let Some(&attack) = state.attacks.last() else {
                state.phase = Phase::Over;
                return if S::IS_IN_CROWD { Ok(()) } else { self.resume_turn(state, table) };
            };
            state.phase = Phase::Strike;
            if attack.strikes_left > 0 && state.arena.is_up(attack.by) && state.arena.is_up(attack.target) {
                if !attack.is_stopped {
                    self.offer_reaction(state, BEFORE_STRIKE, Phase::Braced, table);
                    return Ok(());
                }
                table.say(attack.by, || "is interrupted, and his attack is lost".to_owned());
            }
            self.at(state, Moment::AttackEnd, attack.scene().with(Var::Hit, attack.has_hit), table)?;
            if self.house.keeps_last() {
                self.house.note_last(
                    &mut state.memo,
                    attack.by,
                    self.name_of(attack.by, attack.action),
                    attack.has_hit,
                );
            }
            state.attacks.pop();
            let counters = attack.has_hit && self.made(state, attack.by, attack.action).effects.counter;
            if let Some(interrupted) = state.attacks.last_mut().filter(|it| counters && self.is_fresh(it)) {
                interrupted.is_stopped = true;
            }
        }
        Ok(())
    }
}
