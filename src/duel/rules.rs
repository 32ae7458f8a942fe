//! What a system's rules owe the engines.

use std::fmt::Debug;
use std::hash::Hash;

use super::{Bound, Gauge, Lost, Mark, Side, Table, Terms};
use crate::dice::Dice;

/// Something that a fighter can choose: an index into his [`Rules::actions`].
pub type Action = u8;

/// The name of an [`Action`], as tactics write it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ActionName {
    pub name: String,
    pub kind: ActionKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ActionKind {
    /// An attack.
    Move,
    /// Any other use of one's own turn.
    Manoeuvre,
    /// An answer to the foe's attack.
    Reaction,
    /// Doing nothing where a reaction was on offer. Not tallied.
    Decline,
}

/// The rules of one system, set up for two fighters.
///
/// Engines rely on three promises:
///
/// - No state comes twice within a round.
/// - A step hurts at most once.
/// - A step that has hurt ends in a [node](Rules::is_node), and on its way neither marks anything nor asks about
///   armour. So nothing is counted after a blow that turns out to be fatal.
pub trait Rules: Clone + Hash + Send + Sync {
    /// Everything about a duel under way but its counters and the number of the round.
    type State: Clone + Debug + Eq + Hash + Send + Sync;

    const TERMS: &'static Terms;
    const GAUGE: Option<&'static Gauge> = Self::TERMS.gauge;

    /// The name under which tallies count a mark. Rules that add marks of their own name those here.
    fn mark_name(&self, mark: Mark) -> &str {
        Self::TERMS.mark_name(mark)
    }

    /// A fighter's starting health. Engines raise a lower roll to 1.
    fn health(&self, side: Side) -> &Dice;

    /// The most armour that a fighter can start with.
    fn armor(&self, side: Side) -> i32;

    /// The dice of his starting armour, if it is rolled for each duel. Engines raise a lower roll to 0.
    fn armor_dice(&self, _side: Side) -> Option<&Dice> {
        None
    }

    /// An upper limit on the number of totals that the damage dice of one step can show. Engines estimate their work by it.
    fn widest_roll(&self) -> u64;

    /// All that a fighter may ever choose in this duel, fallbacks included.
    fn actions(&self, side: Side) -> &[ActionName];

    /// Begins a duel: gives the first node, and who goes first.
    fn open(&self, table: &mut impl Table) -> (Self::State, Side);

    /// Whether this state is a node: one for which the solvers keep a grid of counters. The states in the middle of
    /// an attack are many and short-lived, so a system does well to leave them out.
    fn is_node(&self, state: &Self::State) -> bool;

    /// Whether the fighter who went first has yet to finish his first turn.
    fn is_opening(&self, state: &Self::State) -> bool;

    /// How much of the round is left at this node: a number that falls from node to node until
    /// the round ends. Only the exact solver's speed depends on it.
    fn remaining(&self, node: &Self::State) -> i64;

    /// Who must choose before the next step, if anyone.
    fn decider(&self, state: &Self::State) -> Option<Side>;

    /// Whether the decider may choose this.
    fn is_legal(&self, state: &Self::State, action: Action) -> bool;

    /// What the decider does when no entry of his tactic applies. Always legal.
    fn fallback(&self, state: &Self::State) -> Action;

    /// One of the system's own variables, as the decider sees it when he weighs `action`.
    fn variable(&self, state: &Self::State, variable: u8, action: Action) -> i32;

    /// That variable's value, if it is the same throughout the duel. Health compared with it is then
    /// compared with a number, which keeps the tables small.
    fn constant(&self, _side: Side, _variable: u8, _action: Action) -> Option<i32> {
        None
    }

    /// The decision at hand in a few words, such as "defending". Advice is grouped by it.
    fn situation(&self, state: &Self::State) -> &'static str;

    /// Plays on to the next decision or node. `action` is the decider's choice, if there is one.
    fn step(&self, state: &mut Self::State, action: Option<Action>, table: &mut impl Table) -> Result<(), Lost>;

    /// Clears whatever in a node can make no difference under these two tactics, so that more nodes are equal.
    fn forget(&self, _node: &mut Self::State) {}

    /// Where best play needs a [`Bound`] to be finite: a narrow one that is solved to see how much a bound matters,
    /// and the wide one that is played.
    fn bounds(&self) -> Option<[Bound; 2]> {
        None
    }

    /// The bound that is played. For a finite game any will do.
    fn played_bound(&self) -> Bound {
        self.bounds().map_or(Bound::COARSEST, |[_, wide]| wide)
    }

    /// The state that best play takes this one for. It forgets what matters only under a round limit, and
    /// brings what lies beyond the bound back to its edge.
    fn coarsen(&self, node: &Self::State, bound: Bound) -> Self::State;
}
