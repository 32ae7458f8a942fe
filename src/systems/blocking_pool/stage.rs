//! How house rules read and change a Blocking Pool fight.

use super::bout::Bout;
use super::lexicon::{EXTRA_ATTACK, Fact, Number, Var};
use super::moves::Move;
use super::state::{Extra, Progress, State};
use super::terms::HOUSE_RULE;
use crate::duel::{Action, Cause, Harm, Lost, Name, Seats, Table, Variable, View};
use crate::house::{House, Housed, Memo, Scene, Stage};
use crate::systems::arena::{Arena, Seating};

impl<S: Seating> Bout<S> {
    /// A fact that is the same throughout a fight.
    pub(super) fn fixed_fact(&self, seat: S, fact: Fact) -> Option<i32> {
        let fighter = &self.fighters[seat];
        Some(match fact {
            Fact::Str => fighter.strength,
            Fact::Dex => fighter.dexterity,
            Fact::Con => (fighter.constitution_score - 10).div_euclid(2),
            Fact::Bab => fighter.bab,
            Fact::Defense => fighter.defense,
            Fact::Tumble => fighter.tumble,
            Fact::Spot => fighter.spot,
            Fact::Concentration => fighter.concentration,
            Fact::Armed if !fighter.armed || self.house.is_empty() => fighter.armed.into(),
            Fact::Pursues => self.readings.pursuit_at_once.into(),
            _ => return None,
        })
    }

    pub(super) fn fell(
        &self,
        state: &mut State<S>,
        seat: S,
        cause: Cause,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost> {
        table.fell(seat, cause)?;
        state.go_down(seat);
        Ok(())
    }
}

impl<S: Seating> Stage<S> for Bout<S> {
    #[inline]
    fn house(&self) -> &House {
        &self.house
    }

    fn memo(state: &State<S>) -> &Memo<S> {
        &state.memo
    }

    fn memo_mut(state: &mut State<S>) -> &mut Memo<S> {
        &mut state.memo
    }

    fn is_up(state: &State<S>, seat: S) -> bool {
        state.arena.is_up(seat)
    }

    fn allies(state: &State<S>, seat: S) -> Seats<S> {
        state.arena.allies(seat)
    }

    fn name_of(&self, seat: S, action: Action) -> Name {
        self.fighters[seat].repertoire.key(action)
    }

    #[inline]
    fn read(&self, state: &State<S>, scene: &Scene<S>, pair: [S; 2], variable: Variable) -> i32 {
        let of_move =
            |read: &dyn Fn(&Move) -> i32| scene.attack.map_or(0, |(by, action)| read(self.made(state, by, action)));
        // While he weighs an opportunity, the attack in hand is yet to be declared.
        let is_opportunity = || state.is_opportunity() || state.attacks.last().is_some_and(|attack| attack.opportunity);
        match variable {
            Variable::Fact { foe, fact } => {
                let seat = pair[usize::from(foe)];
                let stance = &state.stances[seat];
                match Fact::numbered(fact) {
                    Fact::Pool => stance.pool,
                    Fact::Prone => stance.prone.into(),
                    Fact::Dazed => stance.dazed.into(),
                    Fact::Opportunities => stance.opportunities.into(),
                    Fact::Armed => (self.fighters[seat].armed && !stance.disarmed).into(),
                    Fact::Down => (!state.arena.is_up(seat)).into(),
                    Fact::FlatFooted => self.is_flat_footed(state, seat).into(),
                    Fact::PowerAttacking => stance.power_attacking.into(),
                    Fact::Recovers => (self.readings.both_recover && self.can_regain(state, seat)).into(),
                    Fact::HasInitiative => state.arena.comes_first([seat, pair[usize::from(!foe)]]).into(),
                    Fact::OwnTurn => (state.turn == seat).into(),
                    fact => self.fixed_fact(seat, fact).expect("every other fact is fixed"),
                }
            }
            Variable::System(variable) => match Var::numbered(variable) {
                Var::Lead => state.stances[pair[0]].pool - state.stances[pair[1]].pool,
                Var::Grappling => state.is_grappling(pair[0]).into(),
                Var::Apart => state.arena.is_apart(pair[0]).into(),
                Var::Opportunity => is_opportunity().into(),
                Var::ListedCost => of_move(&|made| made.listed_cost),
                Var::WithWeapon => of_move(&|made| made.armed.into()),
                Var::Lethal => of_move(&|made| made.manners[usize::from(is_opportunity())].lethal.into()),
                Var::Threat => of_move(&|made| made.threat),
                Var::MaxDice => of_move(&|made| made.damage.as_ref().map_or(0, |[plain, _]| plain.dice.max())),
                Var::Dc => of_move(&|made| made.dc),
                in_flight => scene.get(in_flight),
            },
            _ => state.arena.count(pair, variable),
        }
    }

    fn set(
        &self,
        state: &mut State<S>,
        [seat, _]: [S; 2],
        fact: u8,
        value: i32,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost> {
        let stance = state.stances[seat];
        match Fact::numbered(fact) {
            Fact::Pool if value < stance.pool => self.lose_pool(state, seat, stance.pool - value),
            Fact::Pool => state.stances[seat].pool = self.pool_with(state, seat, value - stance.pool),
            Fact::Prone => state.stances[seat].prone = value > 0 || state.is_grappling(seat),
            Fact::Dazed => state.stances[seat].dazed = value > 0,
            Fact::Armed => state.stances[seat].disarmed = value <= 0 && self.fighters[seat].armed,
            // If rules could give them back, opportunity attacks could answer each other without end.
            Fact::Opportunities => {
                state.stances[seat].opportunities = value.clamp(0, stance.opportunities.into()) as u8
            }
            Fact::Down if value > 0 => self.fell(state, seat, HOUSE_RULE, table)?,
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn hurt(&self, state: &mut State<S>, by: S, target: S, harm: Harm, table: &mut impl Table<S>) -> Result<(), Lost> {
        if state.arena.is_up(target) {
            table.hurt(by, target, harm)?;
            if table.is_down(target) {
                state.go_down(target);
            }
        }
        Ok(())
    }

    fn deed(&self, state: &mut State<S>, [seat, foe]: [S; 2], deed: u8, _moves: &[Name]) -> bool {
        if deed == EXTRA_ATTACK {
            let is_attacking =
                seat == state.turn && matches!(state.progress, Progress::FullAttack(_) | Progress::Spent);
            let is_earned = is_attacking && state.extra == Extra::Unearned && !state.latest().opportunity;
            state.extra = if is_earned { Extra::Owed } else { state.extra };
            return is_earned;
        }
        let can_answer = self.can_answer(state, seat, foe);
        if can_answer {
            state.latest_mut().offers = state.latest().offers.with(seat);
        }
        can_answer
    }

    fn save(&self, state: &State<S>, scene: &Scene<S>, view: &mut impl View<S>) -> (i32, bool) {
        (self.fighters[scene.pair[0]].fortitude + self.modifier(state, Number::Fortitude, scene, view), true)
    }
}
