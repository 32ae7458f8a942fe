//! A game for testing the seam: A and then B take one turn a round, and each test says what a turn does.

use std::hash::{Hash, Hasher};

use crate::dice::Dice;
use crate::duel::{
    Action, ActionKind, ActionName, Bound, BySide, Fight, IncidentWords, Look, Lost, Rules, Side, Slates, Stock, Table,
    Terms, Variable, View,
};
use crate::tactic::{Duel, Tactic};

/// A game's whole memory.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Notes {
    pub plain: u32,
    pub slates: Slates<Side>,
}

pub trait Play: Clone + Send + Sync + 'static {
    /// Gives whether he goes again.
    fn turn(&self, me: Side, notes: &mut Notes, table: &mut impl Table) -> Result<bool, Lost>;

    /// In a game with choices, which has actions of these names, this takes the place of `turn`.
    const ACTIONS: &[&str] = &["act"];

    fn act(&self, _action: &str, me: Side, notes: &mut Notes, table: &mut impl Table) -> Result<bool, Lost> {
        self.turn(me, notes, table)
    }

    fn allows(&self, _action: &str, _me: Side, view: &mut impl View) -> bool {
        self.is_legal(view)
    }

    fn first(&self, _table: &mut impl Table) -> Side {
        Side::A
    }

    fn is_legal(&self, _view: &mut impl View) -> bool {
        true
    }
}

#[derive(Clone)]
pub struct Toy<P> {
    play: P,
    healths: BySide<Dice>,
    pub armor: i32,
    pub looks: Vec<Look>,
    pub has_patterns: bool,
    pub slate_bits: u64,
    pub house_rule: Option<&'static str>,
    actions: Vec<ActionName>,
}

impl<P> Hash for Toy<P> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

pub fn duel<P: Play>(play: P, healths: [Dice; 2], max_rounds: u32) -> Duel<Toy<P>> {
    let actions = P::ACTIONS.iter().map(|&name| ActionName { name: name.to_owned(), kind: ActionKind::Move }).collect();
    let rules = Toy {
        play,
        healths: BySide(healths),
        armor: 0,
        looks: Vec::new(),
        has_patterns: true,
        slate_bits: 0,
        house_rule: None,
        actions,
    };
    Duel::new(rules, BySide([&Tactic::Random { without: Vec::new() }; 2]), BySide([1; 2]), max_rounds)
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct State {
    turn: Side,
    is_opening: bool,
    notes: Notes,
}

impl<P: Play> Fight<Side> for Toy<P> {
    type State = State;

    const TERMS: &'static Terms = &Terms {
        round: "round",
        odd_blow: None,
        causes: &["fright"],
        incidents: &[IncidentWords { name: "after", title: "", counted: "" }],
        gauge: None,
        price: None,
        beside_damage: "",
        known_fact: None,
        stock: Stock { section: "", key: "", others: "" },
    };

    fn health(&self, side: Side) -> &Dice {
        &self.healths[side]
    }

    fn armor(&self, _: Side) -> i32 {
        self.armor
    }

    fn actions(&self, _: Side) -> &[ActionName] {
        &self.actions
    }

    fn open(&self, state: &mut State, table: &mut impl Table) -> Side {
        *state = State { turn: self.play.first(table), is_opening: true, notes: Notes::default() };
        state.turn
    }

    fn is_opening(&self, state: &State) -> bool {
        state.is_opening
    }

    fn decider(&self, state: &State) -> Option<Side> {
        Some(state.turn)
    }

    fn foe(&self, state: &State) -> Side {
        state.turn.foe()
    }

    fn is_legal(&self, state: &State, action: Action, view: &mut impl View) -> bool {
        self.play.allows(P::ACTIONS[usize::from(action)], state.turn, view)
    }

    fn fallback(&self, _: &State) -> Action {
        0
    }

    fn variable(&self, _: &State, _: Variable, _: Action, _: &mut impl View) -> i32 {
        0
    }

    fn situation(&self, _: &State) -> &'static str {
        "acting"
    }

    fn step(&self, state: &mut State, action: Option<Action>, table: &mut impl Table) -> Result<(), Lost> {
        if !self.play.act(P::ACTIONS[usize::from(action.unwrap_or(0))], state.turn, &mut state.notes, table)? {
            (state.turn, state.is_opening) = (state.turn.foe(), false);
            if state.turn == Side::A {
                table.end_round(0);
            }
        }
        Ok(())
    }
}

impl<P: Play> Rules for Toy<P> {
    fn widest_roll(&self) -> u64 {
        1
    }

    fn looks(&self) -> Vec<Look> {
        self.looks.clone()
    }

    fn costliest_rule(&self) -> Option<&str> {
        self.house_rule
    }

    fn is_node(&self, state: &State) -> bool {
        state.notes.plain.is_multiple_of(2)
    }

    fn is_junction(&self, state: &State) -> bool {
        state.notes.plain == 1
    }

    fn slates<'s>(&self, state: &'s mut State) -> Option<&'s mut Slates<Side>> {
        self.has_patterns.then_some(&mut state.notes.slates)
    }

    fn slate_bits(&self) -> u64 {
        self.slate_bits
    }

    /// The worst of hints.
    fn remaining(&self, state: &State) -> i64 {
        state.turn as i64
    }

    fn coarsen(&self, state: &State, _: Bound) -> State {
        state.clone()
    }
}
