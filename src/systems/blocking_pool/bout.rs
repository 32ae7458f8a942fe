//! The duel: initiative, turns, and every choice that is no attack.

use smallvec::SmallVec;

use super::attack::{Attack, later_attack};
use super::fighter::{Choice, Combatant, Manoeuvre};
use super::memory::Memory;
use super::rulings::Readings;
use super::terms::{BOUNDS, TERMS};
use crate::dice::Dice;
use crate::duel::{Action, ActionName, Bound, BySide, Fight, Lost, Rules, Side, Table, Terms, Variable, View};
use crate::systems::d20::{self, Naturals};
use crate::tactic::Tactic;

/// The pool regained in a round apart, and by toughing it out.
const RECOVERY: i32 = 2;
/// The base of the Spot and Concentration checks that regain pool.
const RECOVERY_DC: i32 = 15;

/// The Blocking Pool's rules for two fighters.
#[derive(Clone, Debug, Hash)]
pub struct Bout {
    pub(super) readings: Readings,
    pub(super) fighters: BySide<Combatant>,
    pub(super) memory: Memory,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct State {
    pub(super) stances: BySide<Stance>,
    pub(super) grappling: bool,
    pub(super) apart: bool,
    /// Who begins each round.
    pub(super) first: Side,
    /// Whose turn it is, and how far he is into it.
    pub(super) turn: Side,
    pub(super) moment: Moment,
    /// Attacks declared and not over. Each but the first was provoked by the one before it.
    pub(super) attacks: SmallVec<[Attack; 3]>,
    pub(super) phase: Phase,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Stance {
    pub pool: i32,
    pub opportunities: u8,
    /// The drain of the last strike that hit him.
    pub last_loss: u8,
    /// His first turn has not begun.
    pub yet_to_act: bool,
    /// He has taken the one opportunity attack on his foe that a ruling allows him in a round.
    pub took_opportunity: bool,
    pub prone: bool,
    pub dazed: bool,
    pub power_attacking: bool,
    /// The two were apart when his last turn ended.
    pub ended_apart: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Moment {
    Start,
    AfterPowerAttack,
    /// He is getting up, and the foe has his opportunity first.
    Standing,
    AfterMoveAction,
    /// This many attacks of a full attack are declared, and more may follow.
    FullAttack(u8),
    /// His last attack is declared.
    Spent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Phase {
    /// The fighter whose turn it is chooses.
    Choose,
    /// He loses the turn.
    Dazed,
    /// This fighter may take an opportunity attack.
    Opportunity(Side),
    /// The latest attack rolls its next strike.
    Strike,
    /// Its target may bounce back.
    Drain,
}

impl Bout {
    pub(super) fn new(readings: Readings, fighters: BySide<Combatant>, tactics: BySide<&Tactic>) -> Bout {
        Bout { memory: Memory::new(readings, &fighters, tactics), readings, fighters }
    }

    pub(super) fn pool_after(&self, state: &State, side: Side, loss: i32) -> i32 {
        let pool = state.stances[side].pool;
        self.readings.floor.map_or(pool - loss, |floor| (pool - loss).max(floor.min(pool)))
    }

    pub(super) fn lose_pool(&self, state: &mut State, side: Side, loss: i32) {
        state.stances[side].pool = self.pool_after(state, side, loss);
    }

    /// Whether his pool is below the cap, if there is one.
    pub(super) fn can_regain(&self, state: &State, side: Side) -> bool {
        !self.readings.capped || state.stances[side].pool < self.fighters[side].pool
    }

    pub(super) fn is_flat_footed(&self, state: &State, side: Side) -> bool {
        state.stances[side].yet_to_act && self.readings.flat_footed
    }

    fn regain(&self, state: &mut State, side: Side, gain: i32, table: &mut impl Table) {
        let before = state.stances[side].pool;
        let after = if self.readings.capped { (before + gain).min(self.fighters[side].pool) } else { before + gain };
        state.stances[side].pool = after;
        table.say(side, || format!("regains {} pool", after - before));
    }

    pub(super) fn show_pools(&self, state: &State, table: &mut impl Table) {
        table.status(Side::BOTH, |side| {
            let stance = state.stances[side];
            let posture = if state.grappling {
                ", grappling"
            } else if stance.prone {
                ", prone"
            } else {
                ""
            };
            format!("pool {}{posture}{}", stance.pool, if stance.dazed { ", dazed" } else { "" })
        });
    }

    fn begin_turn(&self, state: &mut State, side: Side, table: &mut impl Table) {
        let stance = &mut state.stances[side];
        (stance.yet_to_act, stance.took_opportunity) = (false, false);
        stance.opportunities = self.fighters[side].opportunities;
        stance.power_attacking = false;
        let (dazed, ended_apart) = (std::mem::take(&mut stance.dazed), stance.ended_apart);
        (state.turn, state.moment) = (side, Moment::Start);
        state.phase = if dazed { Phase::Dazed } else { Phase::Choose };
        if !dazed && state.apart && ended_apart {
            self.regain(state, side, RECOVERY, table);
        }
    }

    fn end_turn(&self, state: &mut State, table: &mut impl Table) {
        state.stances[state.turn].ended_apart = state.apart;
        if state.turn != state.first {
            table.end_round(state.stances[Side::A].pool - state.stances[Side::B].pool);
        }
        self.begin_turn(state, state.turn.foe(), table);
    }

    /// Goes on with the turn once no attack is under way.
    pub(super) fn resume_turn(&self, state: &mut State, table: &mut impl Table) {
        state.phase = Phase::Choose;
        match state.moment {
            Moment::Standing => {
                state.stances[state.turn].prone = state.grappling;
                state.moment = Moment::AfterMoveAction;
            }
            Moment::Spent => self.end_turn(state, table),
            _ => {}
        }
    }

    fn take_turn(&self, state: &mut State, action: Action, table: &mut impl Table) {
        let side = state.turn;
        match *self.choice(side, action) {
            Choice::Move(_) => {
                let made = if let Moment::FullAttack(made) = state.moment { made } else { 0 };
                let last = state.moment == Moment::AfterMoveAction || made + 1 == self.fighters[side].attacks;
                state.moment = if last { Moment::Spent } else { Moment::FullAttack(made + 1) };
                self.declare(state, side, action, later_attack(made), false, table);
            }
            Choice::Manoeuvre(manoeuvre) => {
                let provoked = self.manoeuvre_provokes(state, side, manoeuvre);
                state.moment = self.manoeuvre(state, manoeuvre, table);
                self.show_pools(state, table);
                if provoked {
                    self.offer_opportunity(state, side, table);
                } else {
                    self.resume_turn(state, table);
                }
            }
        }
    }

    /// Returns how far into his turn that leaves him.
    fn manoeuvre(&self, state: &mut State, manoeuvre: Manoeuvre, table: &mut impl Table) -> Moment {
        let side = state.turn;
        let fighter = &self.fighters[side];
        let mut say = |words: &str| table.say(side, || words.to_owned());
        match manoeuvre {
            Manoeuvre::PowerAttack => {
                say("makes a Power Attack");
                self.lose_pool(state, side, fighter.reckless);
                state.stances[side].power_attacking = true;
                Moment::AfterPowerAttack
            }
            Manoeuvre::Stand => {
                say("stands up");
                Moment::Standing
            }
            Manoeuvre::Observe => {
                let dc = RECOVERY_DC + self.fighters[side.foe()].bab;
                if Naturals::Nothing.check("observes", fighter.spot, dc).roll(side, table) {
                    self.regain(state, side, 1, table);
                }
                Moment::AfterMoveAction
            }
            Manoeuvre::Close => {
                say("closes");
                state.apart = false;
                // The foe will not begin his next turn apart, so he regains now for the last turn that he spent so.
                // A foe who is pursued at once has spent none.
                if self.readings.both_recover && state.stances[side].ended_apart {
                    self.regain(state, side.foe(), RECOVERY, table);
                }
                Moment::AfterMoveAction
            }
            Manoeuvre::ToughItOut => {
                let dc = RECOVERY_DC + i32::from(state.stances[side].last_loss);
                if Naturals::Nothing.check("toughs it out", fighter.concentration, dc).roll(side, table) {
                    self.regain(state, side, RECOVERY, table);
                }
                Moment::Spent
            }
            Manoeuvre::Disengage => {
                say("disengages");
                state.apart = true;
                if self.readings.recover_on_disengage {
                    self.regain(state, side, RECOVERY, table);
                }
                Moment::Spent
            }
            Manoeuvre::Retreat => {
                say("retreats from the grapple");
                state.grappling = false;
                state.stances[side].prone = self.readings.retreats_prone;
                Moment::Spent
            }
            Manoeuvre::Rest | Manoeuvre::Pass | Manoeuvre::BounceBack | Manoeuvre::NoBounceBack => {
                say(if state.apart { "rests" } else { "passes" });
                Moment::Spent
            }
        }
    }
}

impl Fight<Side> for Bout {
    type State = State;

    const TERMS: &'static Terms = &TERMS;

    fn health(&self, side: Side) -> &Dice {
        &self.fighters[side].health
    }

    fn armor(&self, _side: Side) -> i32 {
        0
    }

    fn actions(&self, side: Side) -> &[ActionName] {
        self.fighters[side].repertoire.names()
    }

    fn open(&self, table: &mut impl Table) -> (State, Side) {
        let dexterity = Side::BOTH.map(|side| self.fighters[side].dexterity);
        let first = d20::initiative(dexterity, dexterity, table);
        let stances = BySide::from_fn(|side| {
            let fighter = &self.fighters[side];
            Stance { pool: fighter.pool, opportunities: fighter.opportunities, yet_to_act: true, ..Stance::default() }
        });
        let mut state = State {
            stances,
            grappling: false,
            apart: false,
            first,
            turn: first,
            moment: Moment::Start,
            attacks: SmallVec::new(),
            phase: Phase::Choose,
        };
        self.begin_turn(&mut state, first, table);
        (state, first)
    }

    fn is_opening(&self, state: &State) -> bool {
        state.stances[state.first.foe()].yet_to_act
    }

    fn decider(&self, state: &State) -> Option<Side> {
        (!matches!(state.phase, Phase::Dazed | Phase::Strike)).then(|| state.chooser())
    }

    fn foe(&self, state: &State) -> Side {
        state.chooser().foe()
    }

    fn is_legal(&self, state: &State, action: Action, _: &mut impl View) -> bool {
        self.allows(state, action)
    }

    fn fallback(&self, state: &State) -> Action {
        let name = match state.phase {
            Phase::Drain => "no-bounce-back",
            _ if self.may_close(state) => "close",
            _ if state.apart => "rest",
            _ if state.grappling => "grip-limb",
            _ => "jab",
        };
        self.fighters[state.chooser()].repertoire.action(name).expect("a fighter has his fallbacks")
    }

    fn variable(&self, state: &State, variable: Variable, action: Action, _: &mut impl View) -> i32 {
        let Variable::Rule(variable) = variable else { return 0 };
        self.read(state, variable, action)
    }

    fn situation(&self, state: &State) -> &'static str {
        match state.phase {
            Phase::Drain => "when hit",
            Phase::Opportunity(_) => "on an opportunity",
            _ if state.apart => "while apart",
            _ if state.grappling => "in a grapple",
            _ if state.stances[state.turn].prone => "while prone",
            _ => "on his turn",
        }
    }

    fn step(&self, state: &mut State, action: Option<Action>, table: &mut impl Table) -> Result<(), Lost> {
        match (state.phase, action) {
            (Phase::Choose, Some(action)) => self.take_turn(state, action, table),
            (Phase::Opportunity(side), Some(action)) => self.take_opportunity(state, side, action, table),
            (Phase::Drain, Some(action)) => self.bounce_back(state, action, table),
            (Phase::Strike, _) => self.strike(state, table)?,
            _ => {
                table.say(state.turn, || "is dazed and loses his turn".to_owned());
                self.end_turn(state, table);
            }
        }
        Ok(())
    }
}

impl Rules for Bout {
    fn widest_roll(&self) -> u64 {
        let widths =
            self.fighters.0.iter().flat_map(|fighter| fighter.repertoire.iter()).filter_map(
                |(_, choice)| match choice {
                    Choice::Move(made) => made.damage.as_ref().map(|[_, critical]| critical.dice.width()),
                    Choice::Manoeuvre(_) => None,
                },
            );
        widths.max().unwrap_or(1)
    }

    fn is_node(&self, _state: &State) -> bool {
        true
    }

    fn remaining(&self, node: &State) -> i64 {
        let moment = match node.moment {
            Moment::Start => 0,
            Moment::AfterPowerAttack => 1,
            Moment::Standing => 2,
            Moment::AfterMoveAction => 3,
            Moment::FullAttack(made) => 3 + i64::from(made),
            Moment::Spent => 9,
        };
        let opportunities = node.stances.0.iter().map(|stance| i64::from(stance.opportunities)).sum();
        let strikes = node.attacks.iter().map(|attack| i64::from(attack.strikes_left)).sum();
        let phase = [Phase::Choose, Phase::Drain, Phase::Strike].iter().position(|&it| it == node.phase).unwrap_or(3);
        // Each of these falls before the one to its left does, so together they read as the digits of one falling number.
        let digits = [i64::from(node.turn == node.first), 9 - moment, opportunities, strikes, phase as i64];
        digits.into_iter().fold(0, |number, digit| number << 10 | digit)
    }

    fn forget(&self, node: &mut State) {
        self.memory.forget(node);
    }

    fn bounds(&self) -> Option<[Bound; 2]> {
        (self.readings.floor.is_none() || !self.readings.capped).then_some(BOUNDS)
    }

    fn coarsen(&self, node: &State, bound: Bound) -> State {
        self.within(node, bound)
    }
}
