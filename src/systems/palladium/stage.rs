//! How house rules read and change a Palladium fight.

use super::fighter::Choice;
use super::gear::FAMILIES;
use super::lexicon::{CLEAVE, Fact, Number, Var};
use super::melee::Melee;
use super::moves::Move;
use super::state::{Grip, State};
use super::terms::HOUSE_RULE;
use crate::duel::{Action, Cause, Harm, Lost, Name, Seats, Table, Variable, View};
use crate::house::{House, Housed, Memo, Scene, Stage};
use crate::systems::arena::{Arena, Seating};

/// The most melees that a rule can stun for.
const MAX_STUN: i32 = 100;

impl Move {
    fn is_of(&self, family: &str) -> bool {
        self.family.is_some_and(|own| FAMILIES[own.0] == family)
    }
}

impl<S: Seating> Melee<S> {
    /// A fact of the first of the `pair` that is the same throughout a fight.
    pub(super) fn fixed_fact(&self, [seat, other]: [S; 2], fact: Fact) -> Option<i32> {
        let fighter = &self.fighters[seat];
        Some(match fact {
            Fact::FullAttacks => fighter.attacks,
            Fact::HitPoints => fighter.hit_points,
            Fact::MaxArmor => fighter.armor.capacity.mean(),
            Fact::Trained => fighter.trained.into(),
            Fact::Ps => fighter.attributes[0],
            Fact::Pp => fighter.attributes[1],
            Fact::Pe => fighter.attributes[2],
            Fact::Strike => fighter.strike,
            Fact::Parry => fighter.parry,
            Fact::Dodge => fighter.dodge,
            Fact::Hardest => self.felt_by(other, fighter.hardest),
            Fact::Bare => self.felt_by(other, fighter.bare),
            Fact::MegaArmor => fighter.armor.mega.into(),
            Fact::Rating if fighter.armor.capacity.max() == 0 => 0,
            Fact::Rating => fighter.armor.rating,
            Fact::NaturalRating => fighter.natural_rating.unwrap_or(0),
            Fact::Attacks
            | Fact::Held
            | Fact::Stunned
            | Fact::Armed
            | Fact::Down
            | Fact::HasInitiative
            | Fact::OwnTurn => return None,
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

    /// Gives him more attacks, or fewer, as far as the rules let that go, and says how many that is.
    fn add_attacks(&self, state: &mut State<S>, seat: S, more: i32) -> i32 {
        if more < 0 {
            let lost = self.attacks_to_lose(state, seat, -more).max(0);
            state.lose_attacks(seat, lost);
            return -lost;
        }
        // Without this limit, rules that give attacks could keep a melee from ever ending.
        let stance = &mut state.stances[seat];
        let more = more.min(self.fighters[seat].attacks - i32::from(stance.gained));
        stance.attacks.add(more);
        stance.gained += more as i8;
        more
    }
}

impl<S: Seating> Stage<S> for Melee<S> {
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
        let is = |test: fn(&Move) -> bool| scene.attack.is_some_and(|(by, it)| test(self.made(state, by, it))).into();
        match variable {
            Variable::Fact { foe, fact } => {
                let pair = if foe { [pair[1], pair[0]] } else { pair };
                let stance = &state.stances[pair[0]];
                match Fact::numbered(fact) {
                    Fact::Attacks => stance.attacks.get(pair[0]),
                    Fact::Held => stance.is_held().into(),
                    Fact::Stunned => (stance.stun > 0).into(),
                    Fact::Armed => self.is_armed(state, pair[0]).into(),
                    Fact::Down => (!state.arena.is_up(pair[0])).into(),
                    Fact::HasInitiative => state.arena.comes_first(pair).into(),
                    Fact::OwnTurn => (state.turn == pair[0]).into(),
                    fact => self.fixed_fact(pair, fact).expect("every other fact is fixed"),
                }
            }
            Variable::System(variable) => match Var::numbered(variable) {
                Var::Behind => {
                    let [first, second] = scene.pair;
                    let is_attacked = scene.attack.is_some_and(|(by, _)| by == second);
                    self.is_from_behind(state, if is_attacked { [second, first] } else { scene.pair }).into()
                }
                Var::Special => is(|made| made.effects.special.is_some()),
                Var::Ranged => is(|made| made.ranged),
                Var::Blunt => is(|made| made.blunt),
                Var::Twin => is(|made| made.twin),
                Var::WithWeapon => is(|made| made.armed),
                Var::IsKick => is(|made| made.is_of("kick")),
                Var::IsPunch => is(|made| made.is_of("punch")),
                Var::MaxDice => scene.attack.map_or(0, |(by, it)| self.made(state, by, it).dice.max()),
                Var::Free => state.is_free.into(),
                Var::EntangleHolds => (!self.readings.entangle_pins).into(),
                Var::KnockoutWins => (!self.readings.knockout_stuns).into(),
                in_flight => scene.get(in_flight),
            },
            _ => state.arena.count(pair, variable),
        }
    }

    fn add(&self, state: &mut State<S>, seat: S, fact: u8, more: i32) -> Option<i32> {
        matches!(Fact::numbered(fact), Fact::Attacks).then(|| self.add_attacks(state, seat, more))
    }

    fn set(
        &self,
        state: &mut State<S>,
        [seat, other]: [S; 2],
        fact: u8,
        value: i32,
        table: &mut impl Table<S>,
    ) -> Result<(), Lost> {
        match Fact::numbered(fact) {
            Fact::Attacks => _ = self.add_attacks(state, seat, value - state.stances[seat].attacks.get(seat)),
            Fact::Held if value > 0 => state.catch(other, seat, Grip::Entangle),
            Fact::Held => state.release(seat),
            Fact::Stunned if value > 0 => Self::stun(state, seat, value.min(MAX_STUN)),
            Fact::Stunned => state.stances[seat].stun = 0,
            Fact::Armed => state.stances[seat].disarmed = value <= 0 && self.fighters[seat].armed,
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

    fn deed(&self, state: &mut State<S>, pair: [S; 2], deed: u8, moves: &[Name]) -> bool {
        let [seat, other] = pair;
        let can_make = |&action: &Action| {
            matches!(self.choice(seat, action), Choice::Move(_))
                && self.made(state, seat, action).is_legal_in(self.position(state, pair, false))
        };
        let action = moves.iter().filter_map(|&name| self.fighters[seat].repertoire.keyed(name)).find(can_make);
        let is_able = !state.is_free && state.stances[seat].owed.is_none() && !state.stances[seat].must_struggle();
        let has_target = deed == CLEAVE || state.arena.is_up(other);
        let owed = action.filter(|_| is_able && has_target).map(|action| (action, deed));
        state.stances[seat].owed = state.stances[seat].owed.or(owed);
        owed.is_some()
    }

    fn save(&self, state: &State<S>, scene: &Scene<S>, view: &mut impl View<S>) -> (i32, bool) {
        (state.stances[scene.pair[0]].modifier(|| self.modifier(state, Number::Save, scene, view)), false)
    }
}
