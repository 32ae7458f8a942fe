//! What a system's rules owe the engines.

use std::hash::Hash;

use super::{
    Action, ActionName, Bound, Gauge, Incident, Look, Lost, Place, Plain, Seat, Side, Slates, Supply, Table, Terms,
    Variable, View, Vital,
};
use crate::dice::Dice;

/// The rules of one system, set up for the fighters in some seats.
///
/// No state comes twice within a round. Otherwise a step may roll, hurt, heal, tally and look at the counters as often
/// as it likes, in any order: the engines that need it split a step after each harm.
pub trait Fight<S: Seat>: Clone + Hash + Send + Sync {
    /// Everything about a fight under way but its counters and the number of the round.
    ///
    /// Adaptive play judges how alike two states are by what they show to a hasher. So each field must be hashed as a
    /// number of its own, or as a byte of its own in a wider one.
    type State: Plain + Default;

    const TERMS: &'static Terms;
    const GAUGE: Option<&'static Gauge> = Self::TERMS.gauge;

    /// The name under which tallies count an incident. Rules that add incidents of their own name those here.
    fn incident_name(&self, incident: Incident) -> &str {
        Self::TERMS.incident_name(incident)
    }

    /// What the narration calls his health, or his armour.
    fn unit(&self, _seat: S, vital: Vital) -> &'static str {
        if vital == Vital::Health { "hit points" } else { "armour" }
    }

    /// A fighter's starting health. Engines raise a lower roll to 1.
    fn health(&self, seat: S) -> &Dice;

    /// The most armour that a fighter can start with.
    fn armor(&self, seat: S) -> i32;

    /// The dice of his starting armour, if it is rolled for each fight. Engines raise a lower roll to 0.
    fn armor_dice(&self, _seat: S) -> Option<&Dice> {
        None
    }

    /// All that a fighter may ever choose in this fight, fallbacks included.
    fn actions(&self, seat: S) -> &[ActionName];

    /// Begins a fight, and says who goes first. It hurts nobody, and tallies nothing.
    ///
    /// The state is a default one, or what an earlier fight of these rules has left, since a crowd's is slow to make.
    fn open(&self, state: &mut Self::State, table: &mut impl Table<S>) -> S;

    /// The first node of a fight, and who goes first.
    fn opened(&self, table: &mut impl Table<S>) -> (Self::State, S) {
        let mut state = Self::State::default();
        let first = self.open(&mut state, table);
        (state, first)
    }

    /// Whether the fighter who went first has yet to finish his first turn.
    fn is_opening(&self, state: &Self::State) -> bool;

    /// Who must choose before the next step, if anyone.
    fn decider(&self, state: &Self::State) -> Option<S>;

    /// The foe whom the decider's tactic reads.
    fn foe(&self, state: &Self::State) -> S;

    /// Whether the decider may choose this. Under house rules that can depend on the counters.
    fn is_legal(&self, state: &Self::State, action: Action, view: &mut impl View<S>) -> bool;

    /// What the decider does when no entry of his tactic applies. It can always be played.
    fn fallback(&self, state: &Self::State) -> Action;

    /// A variable that is no counter, as the decider sees it when he weighs `action`.
    fn variable(&self, state: &Self::State, variable: Variable, action: Action, view: &mut impl View<S>) -> i32;

    /// That variable's value for the first of a pair against the second, if it is the same throughout the fight.
    /// Health compared with it is then compared with a number, which keeps the tables small.
    fn constant(&self, _pair: [S; 2], _variable: Variable, _action: Action) -> Option<i32> {
        None
    }

    /// The decision at hand in a few words, such as "defending". Advice is grouped by it.
    fn situation(&self, state: &Self::State) -> &'static str;

    /// Whether one of its [`Exchanges`] has just ended. A duel stops there only for a table that [pauses](Table::pauses).
    /// In a duel without house rules, the next step may end the round, but it rolls, tallies and hurts nothing.
    fn is_over(&self, _state: &Self::State) -> bool {
        false
    }

    /// Plays on to the next decision or node. `action` is the decider's choice, if there is one.
    fn step(&self, state: &mut Self::State, action: Option<Action>, table: &mut impl Table<S>) -> Result<(), Lost>;
}

/// A duel's rules: a fight of one a side, with what the tables and the solvers must know of it.
pub trait Rules: Fight<Side> {
    /// An upper limit on the number of totals that the damage dice of one step can show. Engines estimate their work
    /// by it. The dice of house rules come on top.
    fn widest_roll(&self) -> u64;

    /// Every way in which the rules look at the counters, but for whether armour is left.
    fn looks(&self) -> Vec<Look> {
        Vec::new()
    }

    /// Whether health can ever rise.
    fn heals(&self) -> bool {
        false
    }

    /// The house rule that multiplies the states most, if there is any. A solver that refuses the duel names it.
    fn costliest_rule(&self) -> Option<&str> {
        None
    }

    /// Whether this state is a node: one for which the solvers keep a grid of counters. The states in the middle of
    /// an attack are many and short-lived, so a system does well to leave them out. A step that has hurt or has
    /// ended a round may end in any state, and engines keep a grid for that too.
    fn is_node(&self, state: &Self::State) -> bool;

    /// Whether many ways through an attack meet in this state, which is no node. The graph plays on from it once.
    fn is_junction(&self, _state: &Self::State) -> bool {
        false
    }

    /// The state's slates, if these rules keep any.
    fn slates<'s>(&self, _state: &'s mut Self::State) -> Option<&'s mut Slates<Side>> {
        None
    }

    /// The supplies of A and of B, if these rules keep any.
    fn supplies<'s>(&self, _state: &'s mut Self::State) -> Option<[&'s mut Supply; 2]> {
        None
    }

    /// The bits of a fighter's slate that can ever be set.
    fn slate_bits(&self) -> u64 {
        0
    }

    /// How much of the round is left at this node: a number that mostly falls from node to node until
    /// the round ends. Only the exact solver's speed depends on it.
    fn remaining(&self, node: &Self::State) -> i64;

    /// Clears whatever in a node can make no difference under these two tactics, so that more nodes are equal.
    fn forget(&self, _node: &mut Self::State) {}

    /// Where best play needs a [`Bound`] to be finite: three or more, each wider than the one before.
    fn bounds(&self) -> &'static [Bound] {
        &[]
    }

    /// The state that best play takes this one for. It forgets what matters only under a round limit, and
    /// brings what lies beyond the bound back to its edge.
    fn coarsen(&self, node: &Self::State, bound: Bound) -> Self::State;

    /// The state that adaptive play takes this one for. It may also forget what makes only a little difference.
    fn blur(&self, node: &Self::State) -> Self::State {
        self.coarsen(node, self.bounds().last().copied().unwrap_or(Bound::COARSEST))
    }
}

/// Numbers that tell apart all that an exchange can read or change, but for its two fighters' sheets and counters, and
/// for the counts of fighters and rounds that a tactic can read.
pub type Setting = [u64; 3];

/// A crowd's rules, as a series of **exchanges**: what passes between two fighters from the choice of one of them until
/// play moves on.
pub trait Exchanges: Fight<Place> {
    type Duel: Rules;
    /// What an exchange, or a part of one, has changed. It holds for any two fighters in the same setting.
    type Upshot: Plain + Copy;

    /// The state of a `duel` between the `pair`, of whom the first must decide. He is its side A.
    fn exchange(&self, state: &Self::State, pair: [Place; 2], duel: &Self::Duel) -> <Self::Duel as Fight<Side>>::State;

    /// Whether a setting can hold all that the rules read. House rules may read anything.
    fn has_settings(&self) -> bool;

    /// If what comes next passes between two fighters alone: those two, the attacker first, and their setting.
    fn setting(&self, state: &Self::State) -> Option<([Place; 2], Setting)>;

    /// Whether an exchange has come to a point from which it may read more than its setting holds.
    fn has_strayed(&self, _state: &Self::State) -> bool {
        false
    }

    /// The step that follows once an exchange is over, at which nobody chooses.
    fn move_on(&self, state: &mut Self::State, table: &mut impl Table<Place>) -> Result<(), Lost>;

    /// What has changed since a state that had a setting, if an upshot can say that. It need not say who has gone down.
    fn upshot(&self, before: &Self::State, after: &Self::State, pair: [Place; 2]) -> Option<Self::Upshot>;

    fn apply(&self, state: &mut Self::State, pair: [Place; 2], upshot: &Self::Upshot);

    fn go_down(&self, state: &mut Self::State, seat: Place);
}
