//! Rules joined to two tactics: all that an engine needs.

use rand::Rng;

use super::{Condition, Tactic, TacticEntry};
use crate::duel::{Action, BySide, Counter, Counters, Fight, Rules, Seat, Side, Variable, View};

/// One matchup, ready to play. Its hash covers all that affects play, so it can serve as the key of a cache.
#[derive(Clone, Hash)]
pub struct Duel<R> {
    pub rules: R,
    pub players: BySide<Player>,
    pub max_rounds: u32,
}

#[derive(Clone, Debug, Hash)]
pub enum Player {
    Scripted(Script),
    /// Best play among these actions, which are in the order of their names.
    Optimal(Vec<Action>),
}

/// A priority list for one fighter against one foe.
#[derive(Clone, Debug, Hash)]
pub struct Script {
    /// Whose counters, in its conditions, are his own.
    side: Side,
    entries: Vec<(Action, Condition<Reading>)>,
}

/// A variable that changes during a duel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reading {
    Counter(Counter),
    Rule(Variable),
}

impl<R: Rules> Duel<R> {
    pub fn new(rules: R, tactics: BySide<&Tactic>, levels: BySide<i32>, max_rounds: u32) -> Duel<R> {
        let players = BySide::from_fn(|side| {
            let actions = rules.actions(side);
            match tactics[side] {
                Tactic::List(entries) => {
                    let levels = [levels[side], levels[side.foe()]];
                    Player::Scripted(Script::new(entries, &rules, [side, side.foe()], side, levels))
                }
                tactic @ Tactic::Optimal { .. } => {
                    let name = |action: &Action| &actions[usize::from(*action)].name;
                    let mut allowed: Vec<Action> =
                        (0..actions.len() as Action).filter(|action| tactic.may_choose(name(action))).collect();
                    allowed.sort_by_key(name);
                    Player::Optimal(allowed)
                }
            }
        });
        Duel { rules, players, max_rounds }
    }

    pub fn has_optimal(&self) -> bool {
        self.players.0.iter().any(|player| matches!(player, Player::Optimal(_)))
    }

    /// Rolls the counters at the start of a duel.
    pub fn roll_counters(&self, rng: &mut impl Rng) -> Counters {
        let health = BySide::from_fn(|side| self.rules.health(side).roll(rng));
        let armor = |side| self.rules.armor_dice(side).map_or_else(|| self.rules.armor(side), |dice| dice.roll(rng));
        Counters::starting(health, BySide(Side::BOTH.map(armor)))
    }

    /// The highest that the counters can be.
    pub fn full_counters(&self) -> Counters {
        let health = BySide::from_fn(|side| self.rules.health(side).max());
        Counters::starting(health, BySide::from_fn(|side| self.rules.armor(side)))
    }
}

impl Script {
    /// The script of the first of a `pair` against the second, who are of these `levels`. He stands on this `side`.
    pub fn new<S: Seat>(
        entries: &[TacticEntry],
        rules: &impl Fight<S>,
        pair: [S; 2],
        side: Side,
        levels: [i32; 2],
    ) -> Script {
        let whose = |foe: bool| if foe { side.foe() } else { side };
        // What is known before the fight starts becomes a number.
        let bind = |variable, action| match variable {
            Variable::Health { foe } => Condition::Variable(Reading::Counter(Counter::health(whose(foe)))),
            Variable::Armor { foe } if rules.armor(pair[usize::from(foe)]) == 0 => Condition::Number(0),
            Variable::Armor { foe } => Condition::Variable(Reading::Counter(Counter::armor(whose(foe)))),
            Variable::MaxHealth { foe } => Condition::Number(rules.health(pair[usize::from(foe)]).mean().max(1).into()),
            Variable::Level { foe } => Condition::Number(levels[usize::from(foe)].into()),
            _ => match rules.constant(pair, variable, action) {
                Some(value) => Condition::Number(value.into()),
                None => Condition::Variable(Reading::Rule(variable)),
            },
        };
        let bound = entries.iter().filter_map(|entry| {
            let action = rules.actions(pair[0]).iter().position(|action| action.name == entry.name)? as Action;
            let condition = entry.condition.as_ref().map(|it| it.substitute(&|variable| bind(variable, action)));
            Some((action, condition.unwrap_or(Condition::Number(1)))).filter(|it| it.1 != Condition::Number(0))
        });
        Script { side, entries: bound.collect() }
    }

    /// [`Script::choose_for`], in a duel.
    pub fn choose<R: Rules>(&self, rules: &R, state: &R::State, counters: &Counters) -> Action {
        self.choose_for([self.side, self.side.foe()], rules, state, &mut { *counters })
    }

    /// The first entry that is legal and whose condition holds, or the system's fallback. The first of the `pair` decides.
    #[inline]
    pub fn choose_for<S: Seat, R: Fight<S>>(
        &self,
        pair: [S; 2],
        rules: &R,
        state: &R::State,
        view: &mut impl View<S>,
    ) -> Action {
        for (action, condition) in &self.entries {
            if !rules.is_legal(state, *action, view) {
                continue;
            }
            let mut read = |reading| match reading {
                Reading::Counter(it) => view.counter(pair[usize::from(it.side() != self.side)], it.vital()).into(),
                Reading::Rule(variable) => rules.variable(state, variable, *action, view).into(),
            };
            if condition.value(&mut read) != 0 {
                return *action;
            }
        }
        rules.fallback(state)
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Condition<Reading>> {
        self.entries.iter().map(|(_, condition)| condition)
    }
}
