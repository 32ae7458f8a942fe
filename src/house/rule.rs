//! A house rule, as it has been read.

use std::sync::Arc;

use super::formula::{Expression, Formula};
use crate::duel::{Name, Variable};

#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Rule {
    pub name: String,
    /// The same, as conditions compare it.
    pub(super) key: Name,
    /// All of a matchup must have it, or nobody.
    pub is_for_everyone: bool,
    pub(super) tracks: Vec<Track>,
    pub(super) modifiers: Vec<Clause<Formula>>,
    pub(super) triggers: Vec<Clause<Vec<Effect>>>,
    /// While one of these holds, the choice in hand is not legal. Those with `true` are the rule's own `forbid`,
    /// and the others guard the moves that it grants.
    pub(super) bans: Vec<Clause<bool>>,
    pub(super) grants: Vec<Grant>,
}

/// A small bounded number that each fighter has.
#[derive(Clone, Debug, PartialEq, Hash)]
pub(super) struct Track {
    pub label: String,
    /// As its own rule names it, and as others do.
    pub names: [Name; 2],
    pub min: i32,
    pub max: i32,
    pub start: i32,
    /// The slots of the moments at which it goes back to its start, and at which it falls by 1.
    pub reset: Vec<usize>,
    pub count_down: Vec<usize>,
}

/// One line of a rule: a modifier, a trigger or a ban.
#[derive(Clone, Debug, PartialEq, Hash)]
pub(super) struct Clause<T> {
    /// Twice the place of its number or its moment in the lexicon, and 1 more if that is his foe's.
    pub slot: usize,
    /// It holds for every fighter, with the rule or without.
    pub is_for_anyone: bool,
    pub condition: Formula,
    pub then: T,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub(super) enum Effect {
    /// Sets a track, a fact or a number in flight. `label` is how the rule wrote it.
    Set {
        target: Variable,
        label: String,
        value: Formula,
    },
    /// Health or armour changes by this much. Unlike setting it, that needs no look at it.
    Shift {
        target: Variable,
        by: Formula,
        may_rise: bool,
    },
    Deed {
        deed: u8,
        moves: Vec<Name>,
    },
    /// He has made a move that the rule grants.
    Use,
}

/// An action or a reaction that a rule grants.
#[derive(Clone, Debug, PartialEq, Hash)]
pub(super) struct Grant {
    pub name: String,
    pub is_reaction: bool,
    /// Every fighter may choose it, in a fight in which any has the rule.
    pub is_for_anyone: bool,
    /// Its place among the lexicon's `windows` for a reaction, and among its `paces` for an action.
    pub when: usize,
    pub cost: i32,
    pub legal: Formula,
    pub effects: Vec<Effect>,
}

/// A granted action or reaction, as a fighter's repertoire holds it.
#[derive(Clone, Debug, Hash)]
pub struct Granted {
    pub(super) rule: Arc<Rule>,
    pub(super) place: usize,
    /// He lacks the rule, and has this because it is for anyone.
    pub is_lent: bool,
}

/// A rule that a fighter has.
#[derive(Clone, Debug, Hash)]
pub struct Held {
    pub rule: Arc<Rule>,
    /// If a move or a weapon carries it: the attacks of his for which it holds.
    pub(super) only: Option<Expression>,
}

impl Held {
    /// The names of a fighter's rules, as his sheet lists them.
    pub fn names(all: &[Held]) -> Option<String> {
        (!all.is_empty()).then(|| all.iter().map(|held| held.rule.name.as_str()).collect::<Vec<_>>().join(", "))
    }
}

impl Granted {
    pub(super) fn grant(&self) -> &Grant {
        &self.rule.grants[self.place]
    }

    pub fn name(&self) -> &str {
        &self.grant().name
    }

    pub fn cost(&self) -> i32 {
        self.grant().cost
    }

    /// For an action, its place among the lexicon's `paces`.
    pub fn pace(&self) -> Option<usize> {
        Some(self.grant().when).filter(|_| !self.grant().is_reaction)
    }

    /// For a reaction, its place among the lexicon's `windows`.
    pub fn window(&self) -> Option<usize> {
        Some(self.grant().when).filter(|_| self.grant().is_reaction)
    }

    pub fn has_deed(&self) -> bool {
        self.grant().effects.iter().any(|effect| matches!(effect, Effect::Deed { .. }))
    }
}

impl Track {
    pub fn bits(&self) -> u32 {
        u32::BITS - ((self.max - self.min) as u32).leading_zeros()
    }
}

impl Effect {
    pub fn formula(&self) -> Option<&Formula> {
        match self {
            Effect::Set { value: formula, .. } | Effect::Shift { by: formula, .. } => Some(formula),
            Effect::Deed { .. } | Effect::Use => None,
        }
    }

    pub fn formula_mut(&mut self) -> Option<&mut Formula> {
        match self {
            Effect::Set { value: formula, .. } | Effect::Shift { by: formula, .. } => Some(formula),
            Effect::Deed { .. } | Effect::Use => None,
        }
    }

    pub fn target(&self) -> Option<Variable> {
        match self {
            Effect::Set { target, .. } | Effect::Shift { target, .. } => Some(*target),
            Effect::Deed { .. } | Effect::Use => None,
        }
    }
}

impl Rule {
    pub(super) fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.triggers.iter().flat_map(|it| &it.then).chain(self.grants.iter().flat_map(|it| &it.effects))
    }

    pub(super) fn formulas(&self) -> impl Iterator<Item = &Formula> {
        let modifiers = self.modifiers.iter().flat_map(|it| [&it.condition, &it.then]);
        let conditions = self.triggers.iter().map(|it| &it.condition).chain(self.bans.iter().map(|it| &it.condition));
        let legal = self.grants.iter().map(|it| &it.legal);
        modifiers.chain(conditions).chain(legal).chain(self.effects().filter_map(Effect::formula))
    }

    /// Whether all that it does is to keep tracks, for tactics or other rules to read.
    pub(super) fn only_keeps_tracks(&self) -> bool {
        let is_track = |effect: &Effect| matches!(effect.target(), Some(Variable::Track { .. }));
        self.modifiers.is_empty() && self.bans.is_empty() && self.grants.is_empty() && self.effects().all(is_track)
    }

    /// A track that it only ever gives to the foe, and that only a line for its owner reads of himself. That line does
    /// nothing to a victim who lacks the rule.
    pub fn track_lost_on_victims(&self) -> Option<&str> {
        let is_lost = |track: &&Track| {
            let [mine, his] = [false, true].map(|foe| Variable::Track { foe, name: track.names[0] });
            let sets = |variable| self.effects().any(|effect| effect.target() == Some(variable));
            let reads = |formula: &Formula| formula.expressions().iter().any(|it| it.reads(&|other| other == mine));
            let modifiers = self.modifiers.iter().filter(|it| reads(&it.condition) || reads(&it.then));
            let triggers = self.triggers.iter().filter(|it| reads(&it.condition));
            let bans = self.bans.iter().filter(|it| reads(&it.condition)).map(|it| it.is_for_anyone);
            let grants = self.grants.iter().filter(|it| reads(&it.legal)).map(|it| it.is_for_anyone);
            let audiences = modifiers.map(|it| it.is_for_anyone).chain(triggers.map(|it| it.is_for_anyone));
            let audiences = audiences.chain(bans).chain(grants);
            sets(his) && !sets(mine) && audiences.reduce(|one, other| one || other) == Some(false)
        };
        self.tracks.iter().find(is_lost).map(|track| track.label.as_str())
    }

    /// The bits that its tracks take of each fighter's state.
    pub(super) fn bits(&self) -> u32 {
        self.tracks.iter().map(Track::bits).sum()
    }
}
