//! What is settled of an arena before the fight begins: the teams' sizes, and how each fighter picks his foe.

use crate::duel::{BySide, Variable};
use crate::input::field::{list, word};
use crate::input::{Field, Keys};

/// One word of a fighter's `target`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Preference {
    Same,
    Attacker,
    Weakest,
    Strongest,
    Unengaged,
    Engaged,
    First,
}

const PREFERENCES: [(&str, Preference); 7] = [
    ("same", Preference::Same),
    ("attacker", Preference::Attacker),
    ("weakest", Preference::Weakest),
    ("strongest", Preference::Strongest),
    ("unengaged", Preference::Unengaged),
    ("engaged", Preference::Engaged),
    ("first", Preference::First),
];

/// How one fighter stands in a crowd.
#[derive(Clone, Debug, Default, Hash)]
pub struct Habit {
    pub target: Vec<Preference>,
    /// He shoots from a distance, and so is in no ring.
    pub stands_off: bool,
}

impl Habit {
    pub const MEANING: &str =
        "In a crowd, how he picks his foe. Each word narrows the choice, unless it would leave nobody.";

    pub fn field() -> Field {
        list(word(&PREFERENCES)).or_else("`[\"same\", \"attacker\", \"unengaged\"]`")
    }

    pub fn read(keys: Keys<'_>, stands_off: bool) -> Habit {
        let names = PREFERENCES.map(|(name, _)| name);
        let listed = keys.list("target").iter().filter_map(|node| node.one_of("target word", names, keys.problems));
        let target = match keys.get("target") {
            None => vec![Preference::Same, Preference::Attacker, Preference::Unengaged],
            Some(_) => listed.map(|at| PREFERENCES[at].1).take(2 * names.len()).collect(),
        };
        Habit { target, stands_off }
    }
}

/// What is known of the arena before a fight.
#[derive(Clone, Debug, Hash)]
pub struct Lineup {
    pub(super) sizes: BySide<usize>,
    /// How many fit in a ring.
    pub(super) crowd: usize,
    /// By seat. A duel needs none.
    pub(super) habits: Vec<Habit>,
}

impl Lineup {
    pub fn new(sizes: BySide<usize>, crowd: i32, habits: impl Iterator<Item = Habit>) -> Lineup {
        Lineup { sizes, crowd: crowd as usize, habits: habits.filter(|_| sizes.0 != [1, 1]).collect() }
    }

    /// A count of fighters that never changes, as none does in a duel.
    pub fn constant(&self, variable: Variable) -> Option<i32> {
        match variable {
            _ if self.sizes.0 != [1, 1] => None,
            Variable::Allies => Some(0),
            Variable::Foes | Variable::Attackers { .. } => Some(1),
            _ => None,
        }
    }
}
