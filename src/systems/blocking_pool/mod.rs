//! The Blocking Pool system, on d20 melee rules.

mod attack;
mod bout;
mod choices;
mod feats;
mod fields;
mod fighter;
mod hardest;
mod knobs;
mod memory;
mod moves;
mod pitfalls;
mod rulings;
mod sheet;
mod terms;
#[cfg(test)]
mod tests;
mod weapon;

use std::sync::{Arc, LazyLock};

pub use bout::Bout;

use self::fighter::{Fighter, MANOEUVRES};
use self::moves::{MoveSet, MoveSpec};
use self::rulings::Readings;
use self::weapon::Weapon;
use super::rack::Rack;
use super::{HARDEST, Rulings, System};
use crate::duel::{ActionName, BySide, Sheet};
use crate::input::{Keys, Node, Shelf};
use crate::tactic::Tactic;

static CONTENT: LazyLock<Node> = LazyLock::new(|| {
    super::built_in(&[
        ("built-in moves", include_str!("content/moves.toml")),
        ("built-in styles", include_str!("content/styles.toml")),
        ("built-in weapons", include_str!("content/weapons.toml")),
        ("built-in tactics", include_str!("content/tactics.toml")),
    ])
});

pub static SYSTEM: System = System {
    name: "blocking-pool",
    max_level: fighter::MAX_LEVEL,
    terms: &terms::TERMS,
    content: || &CONTENT,
    first_release: include_str!("content/first-release.toml"),
    content_form: || &fields::CONTENT,
    fighter_form: || &fields::FIGHTER,
    rulings: rulings::RULINGS,
    variables: choices::VARIABLES,
    conditions: choices::CONDITIONS,
    knobs: knobs::KNOBS,
    read: |root, rulings| Box::new(Book::read(root, rulings)),
};

struct Book<'a> {
    readings: Readings,
    moves: Shelf<'a, MoveSpec>,
    movesets: Shelf<'a, MoveSet>,
    weapons: Rack<'a, Weapon>,
}

impl<'a> Book<'a> {
    fn read(root: Keys<'a>, rulings: &Rulings) -> Book<'a> {
        super::check_move_names(root, &[&MANOEUVRES.map(|(name, _)| name)[..], &[HARDEST]].concat());
        let moves = Shelf::new(root, "moves", MoveSpec::read);
        let known: Vec<&str> = moves.names().chain(fields::ALIASES.iter().map(|it| it.0)).collect();
        let movesets = Shelf::new(root, "movesets", move |name, keys| MoveSet::read(name, keys, &known));
        Book { readings: Readings::new(rulings), moves, movesets, weapons: Rack::new(root, "weapons", Weapon::read) }
    }
}

impl super::Book for Book<'_> {
    fn action_names(&self) -> Vec<String> {
        let others = MANOEUVRES.iter().map(|&(name, _)| name).chain([HARDEST]);
        self.moves.names().chain(others).map(str::to_owned).collect()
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
        self.combatant.repertoire.names()
    }

    fn hardest(&self, without: &[String]) -> Vec<String> {
        self.hardest_moves(without)
    }
}

impl super::Duellist for Fighter {
    type Rules = Bout;

    fn against(&self, foe: &Fighter, tactics: BySide<&Tactic>) -> Bout {
        Bout::new(self.readings, BySide([self.combatant.clone(), foe.combatant.clone()]), tactics)
    }

    fn sparring(&self) -> Bout {
        self.sparring_bout()
    }
}
