//! Palladium's hand-to-hand combat.

mod attack;
mod choices;
mod fighter;
mod melee;
mod moves;
mod rulings;
mod sheet;
mod style;

use std::sync::{Arc, LazyLock};

pub use melee::Melee;

use self::fighter::{Fighter, REACTIONS};
use self::moves::MoveSpec;
use self::rulings::Readings;
use self::style::Style;
use super::{AnyDuel, Rulings, System};
use crate::duel::{ActionName, BySide, Sheet};
use crate::input::{Keys, Node};
use crate::tactic::{Duel, Tactic};

static CONTENT: LazyLock<Node> = LazyLock::new(|| {
    super::built_in(&[
        ("built-in moves", include_str!("content/moves.toml")),
        ("built-in styles", include_str!("content/styles.toml")),
        ("built-in tactics", include_str!("content/tactics.toml")),
    ])
});

pub static SYSTEM: System = System {
    name: "palladium",
    max_level: style::MAX_LEVEL,
    content: || &CONTENT,
    sections: &["styles", "moves"],
    aliases: &[],
    fighter_keys: fighter::KEYS,
    rulings: rulings::RULINGS,
    variables: choices::VARIABLES,
    read: |root, rulings| Box::new(Book::read(root, rulings)),
};

struct Book {
    readings: Readings,
    moves: Vec<MoveSpec>,
    styles: Vec<Style>,
}

impl Book {
    fn read(root: Keys<'_>, rulings: &Rulings) -> Book {
        super::check_move_names(root, &REACTIONS.map(|(name, _)| name));
        let moves: Vec<MoveSpec> = root.section("moves").iter().map(|it| MoveSpec::read(it, root.problems)).collect();
        let unlockable: Vec<&str> = moves.iter().map(|spec| spec.name.as_str()).chain(["entangle"]).collect();
        let styles = root.section("styles");
        let styles = styles.iter().map(|entry| Style::read(entry, styles, &unlockable, root.problems)).collect();
        Book { readings: Readings::new(rulings), moves, styles }
    }
}

impl super::Book for Book {
    fn action_names(&self) -> Vec<String> {
        self.moves.iter().map(|spec| spec.name.clone()).chain(REACTIONS.map(|(name, _)| name.to_owned())).collect()
    }

    fn fighter(&self, keys: Keys<'_>, level: i32) -> Arc<dyn super::Fighter> {
        Arc::new(Fighter::read(self, keys, level))
    }
}

impl super::Fighter for Fighter {
    fn sheet(&self) -> Sheet {
        sheet::describe(self)
    }

    fn actions(&self) -> &[ActionName] {
        &self.combatant.names
    }

    fn duel(
        &self,
        foe: &dyn super::Fighter,
        tactics: BySide<&Tactic>,
        levels: BySide<i32>,
        max_rounds: u32,
    ) -> AnyDuel {
        let combatants = BySide(super::pair(self, foe).0.map(|fighter| fighter.combatant));
        AnyDuel::Palladium(Duel::new(Melee::new(self.readings, combatants), tactics, levels, max_rounds))
    }
}
