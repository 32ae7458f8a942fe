//! Rules joined to two tactics: all that an engine needs.

use rand::Rng;
use smallvec::SmallVec;

use super::{Choice, Condition, Part, Tactic, TacticEntry};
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
    /// Nearly the best play, likewise.
    Adaptive(Vec<Action>),
}

impl Player {
    /// The actions among which he finds his own choice. A script leaves none open.
    pub fn open_actions(&self) -> &[Action] {
        match self {
            Player::Scripted(_) => &[],
            Player::Optimal(actions) | Player::Adaptive(actions) => actions,
        }
    }
}

/// A priority list for one fighter against one foe.
#[derive(Clone, Debug, Hash)]
pub struct Script {
    /// Whose counters, in its conditions, are his own.
    side: Side,
    entries: Vec<Line>,
}

#[derive(Clone, Debug, Hash)]
struct Line {
    action: Action,
    condition: Condition<Reading>,
    share: Option<Share>,
}

/// A line's part in a mix, which is a run of lines.
#[derive(Clone, Copy, Debug, Hash)]
struct Share {
    /// Tells this mix from the others of its script.
    mix: usize,
    /// As a [`Part`] has them.
    place: u16,
    weight: u32,
}

/// A variable that changes during a duel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reading {
    Counter(Counter),
    Rule(Variable),
}

impl Player {
    /// How the first of a `pair` plays against the second, who are of these `levels`. He stands on this `side`.
    pub fn new<S: Seat>(tactic: &Tactic, rules: &impl Fight<S>, pair: [S; 2], side: Side, levels: [i32; 2]) -> Player {
        match tactic {
            Tactic::List(entries) => Player::Scripted(Script::new(entries, rules, pair, side, levels)),
            Tactic::Random { .. } => Player::Scripted(Script::random(tactic, rules, pair[0], side)),
            Tactic::Optimal { .. } => Player::Optimal(allowed(tactic, rules, pair[0])),
            Tactic::Adaptive { .. } => Player::Adaptive(allowed(tactic, rules, pair[0])),
        }
    }
}

impl<R: Rules> Duel<R> {
    pub fn new(rules: R, tactics: BySide<&Tactic>, levels: BySide<i32>, max_rounds: u32) -> Duel<R> {
        let players = BySide::from_fn(|side| {
            Player::new(tactics[side], &rules, [side, side.foe()], side, [levels[side], levels[side.foe()]])
        });
        Duel { rules, players, max_rounds }
    }

    pub fn has_optimal(&self) -> bool {
        self.players.0.iter().any(|player| matches!(player, Player::Optimal(_)))
    }

    pub fn has_adaptive(&self) -> bool {
        self.players.0.iter().any(|player| matches!(player, Player::Adaptive(_)))
    }

    /// What a fighter without a script may choose here: his legal actions, or else the fallback.
    pub fn legal(&self, side: Side, state: &R::State, counters: &Counters) -> SmallVec<[Action; 16]> {
        let is_legal = |&action: &Action| self.rules.is_legal(state, action, &mut { *counters });
        let mut legal: SmallVec<_> = self.players[side].open_actions().iter().copied().filter(is_legal).collect();
        if legal.is_empty() {
            legal.push(self.rules.fallback(state));
        }
        legal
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

/// The actions that a tactic may choose, in the order of their names.
fn allowed<S: Seat>(tactic: &Tactic, rules: &impl Fight<S>, seat: S) -> Vec<Action> {
    let actions = rules.actions(seat);
    let name = |action: &Action| &actions[usize::from(*action)].name;
    let mut allowed: Vec<Action> =
        (0..actions.len() as Action).filter(|action| tactic.may_choose(name(action))).collect();
    allowed.sort_by_key(name);
    allowed
}

impl Script {
    /// One even mix of all that the tactic may choose.
    pub fn random<S: Seat>(tactic: &Tactic, rules: &impl Fight<S>, seat: S, side: Side) -> Script {
        let line = |action: Action| {
            let share = Share { mix: 0, place: action.into(), weight: 1 };
            Line { action, condition: Condition::Number(1), share: Some(share) }
        };
        Script { side, entries: allowed(tactic, rules, seat).into_iter().map(line).collect() }
    }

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
        let line = |entry: &TacticEntry, name: &str, share| {
            let action = rules.actions(pair[0]).iter().position(|action| action.name == name)? as Action;
            let condition = entry.condition.as_ref().map(|it| it.substitute(&|variable| bind(variable, action)));
            let condition = condition.unwrap_or(Condition::Number(1));
            (condition != Condition::Number(0)).then_some(Line { action, condition, share })
        };
        let bound = entries.iter().enumerate().flat_map(|(mix, entry)| {
            let share = move |&Part { place, weight, .. }: &Part| Share { mix, place, weight };
            entry.names().enumerate().filter_map(move |(at, name)| line(entry, name, entry.mix.get(at).map(share)))
        });
        Script { side, entries: bound.collect() }
    }

    /// [`Script::choose_for`], in a duel.
    pub fn choose<R: Rules>(&self, rules: &R, state: &R::State, counters: &Counters) -> Choice {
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
    ) -> Choice {
        self.listed_choice(pair, rules, state, view).unwrap_or_else(|| Choice::Sure(rules.fallback(state)))
    }

    /// The same without the fallback.
    pub fn listed_choice<S: Seat, R: Fight<S>>(
        &self,
        pair: [S; 2],
        rules: &R,
        state: &R::State,
        view: &mut impl View<S>,
    ) -> Option<Choice> {
        let mut applies = |line: &Line| self.applies(line, pair, rules, state, view);
        let mut lines = self.entries.iter();
        Some(match *lines.find(|line| applies(line))? {
            Line { action, share: None, .. } => Choice::Sure(action),
            Line { action, share: Some(share), .. } => mix((action, share), lines.as_slice(), &mut applies),
        })
    }

    /// An action drawn from [`Script::choose_for`]. Only a mix needs a whole [`Choice`], which is slow to pass around.
    #[inline(always)]
    pub fn draw<S: Seat, R: Fight<S>>(
        &self,
        pair: [S; 2],
        rules: &R,
        state: &R::State,
        view: &mut impl View<S>,
        rng: &mut impl Rng,
    ) -> Action {
        for line in &self.entries {
            if line.share.is_some() {
                return self.draw_from_mix(pair, rules, state, view, rng);
            } else if self.applies(line, pair, rules, state, view) {
                return line.action;
            }
        }
        rules.fallback(state)
    }

    #[inline(never)]
    fn draw_from_mix<S: Seat, R: Fight<S>>(
        &self,
        pair: [S; 2],
        rules: &R,
        state: &R::State,
        view: &mut impl View<S>,
        rng: &mut impl Rng,
    ) -> Action {
        self.choose_for(pair, rules, state, view).draw(rng)
    }

    #[inline(always)]
    fn applies<S: Seat, R: Fight<S>>(
        &self,
        &Line { action, ref condition, .. }: &Line,
        pair: [S; 2],
        rules: &R,
        state: &R::State,
        view: &mut impl View<S>,
    ) -> bool {
        if !rules.is_legal(state, action, view) {
            return false;
        } else if let Condition::Number(always) = condition {
            return *always != 0;
        }
        let mut read = |reading| match reading {
            Reading::Counter(it) => view.counter(pair[usize::from(it.side() != self.side)], it.vital()).into(),
            Reading::Rule(variable) => rules.variable(state, variable, action, view).into(),
        };
        condition.value(&mut read) != 0
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Condition<Reading>> {
        self.entries.iter().map(|line| &line.condition)
    }
}

/// The mix whose `first` line to apply has been found. The rest of it begins the lines that follow.
fn mix(first: (Action, Share), following: &[Line], applies: &mut dyn FnMut(&Line) -> bool) -> Choice {
    let (action, mut last) = first;
    let mut weighted = SmallVec::from_slice(&[(action, last.weight)]);
    for line in following {
        let Some(share) = line.share.filter(|share| share.mix == last.mix) else { break };
        if share.place != last.place && applies(line) {
            weighted.push((line.action, share.weight));
            last = share;
        }
    }
    if weighted.len() == 1 { Choice::Sure(action) } else { Choice::Mixed(weighted) }
}
