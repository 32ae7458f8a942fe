//! Rules joined to two tactics: all that an engine needs.

use rand::Rng;

use super::{Condition, Tactic, Variable};
use crate::duel::{Action, BySide, Counter, Counters, Rules, Side};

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
    entries: Vec<(Action, Condition<Reading>)>,
}

/// A variable that changes during a duel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reading {
    Counter(Counter),
    Rule(u8),
}

impl<R: Rules> Duel<R> {
    pub fn new(rules: R, tactics: BySide<&Tactic>, levels: BySide<i32>, max_rounds: u32) -> Duel<R> {
        let players = BySide::from_fn(|side| {
            let actions = rules.actions(side);
            match tactics[side] {
                Tactic::List(entries) => {
                    let bound = entries.iter().filter_map(|entry| {
                        let action = actions.iter().position(|action| action.name == entry.name)? as Action;
                        let bind = |variable| bind(variable, side, action, &rules, levels);
                        let condition =
                            entry.condition.as_ref().map_or(Condition::Number(1), |it| it.substitute(&bind));
                        (condition != Condition::Number(0)).then_some((action, condition))
                    });
                    Player::Scripted(Script { entries: bound.collect() })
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

/// Turns a tactic's variable into a number if that is known before the duel starts, and otherwise into what to read.
fn bind(variable: Variable, me: Side, action: Action, rules: &impl Rules, levels: BySide<i32>) -> Condition<Reading> {
    let whose = |foe: bool| if foe { me.foe() } else { me };
    match variable {
        Variable::Health { foe } => Condition::Variable(Reading::Counter(Counter::health(whose(foe)))),
        Variable::Armor { foe } if rules.armor(whose(foe)) == 0 => Condition::Number(0),
        Variable::Armor { foe } => Condition::Variable(Reading::Counter(Counter::armor(whose(foe)))),
        Variable::MaxHealth { foe } => Condition::Number(rules.health(whose(foe)).mean().max(1).into()),
        Variable::Level { foe } => Condition::Number(levels[whose(foe)].into()),
        Variable::Rule(index) => match rules.constant(me, index, action) {
            Some(value) => Condition::Number(value.into()),
            None => Condition::Variable(Reading::Rule(index)),
        },
    }
}

impl Script {
    /// The first entry that is legal and whose condition holds, or the system's fallback.
    pub fn choose<R: Rules>(&self, rules: &R, state: &R::State, counters: &Counters) -> Action {
        let applies = |(action, condition): &&(Action, Condition<Reading>)| {
            let read = |reading| match reading {
                Reading::Counter(counter) => counters.0[counter.index()].into(),
                Reading::Rule(variable) => rules.variable(state, variable, *action).into(),
            };
            rules.is_legal(state, *action) && condition.value(&read) != 0
        };
        self.entries.iter().find(applies).map_or_else(|| rules.fallback(state), |entry| entry.0)
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Condition<Reading>> {
        self.entries.iter().map(|(_, condition)| condition)
    }
}
