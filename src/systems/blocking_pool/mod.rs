//! The Blocking Pool system, on d20 melee rules.

mod attack;
mod bout;
mod choices;
mod exchange;
mod feats;
mod fields;
mod fighter;
mod hardest;
mod knobs;
mod lexicon;
mod memory;
mod moves;
mod opportunity;
mod pitfalls;
mod rulings;
mod seam;
mod sheet;
mod stage;
mod state;
mod terms;
#[cfg(test)]
mod tests;
mod weapon;

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

pub use bout::Bout;

use self::feats::OwnFeat;
use self::fighter::{Fighter, MANOEUVRES, NO_REACTION};
use self::moves::{MoveSet, MoveSpec};
use self::rulings::Readings;
use self::weapon::Weapon;
use super::arena::Seating;
use super::rack::Rack;
use super::{HARDEST, Seated, System};
use crate::duel::{ActionName, BySide, Place, Sheet, Side};
use crate::house::{Held, Rulebook, Vocabulary};
use crate::input::{Keys, Node, Shelf};

static CONTENT: LazyLock<Node> = LazyLock::new(|| {
    super::built_in(&[
        ("built-in moves", include_str!("content/moves.toml")),
        ("built-in styles", include_str!("content/styles.toml")),
        ("built-in weapons", include_str!("content/weapons.toml")),
        ("built-in rules", include_str!("content/rules.toml")),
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
    lexicon: &lexicon::LEXICON,
    conditions: choices::CONDITIONS,
    vital: &["stand"],
    knobs: knobs::KNOBS,
    read: |root, rulings| Box::new(Book::read(root, Readings::new(rulings))),
};

struct Book<'a> {
    readings: Readings,
    moves: Shelf<'a, MoveSpec>,
    movesets: Shelf<'a, MoveSet>,
    weapons: Rack<'a, Weapon>,
    feats: Shelf<'a, OwnFeat>,
    rules: Rulebook<'a, MoveSpec>,
}

impl<'a> Book<'a> {
    fn read(root: Keys<'a>, readings: Readings) -> Book<'a> {
        super::check_move_names(root, &[&MANOEUVRES.map(|(name, _)| name)[..], &[HARDEST]].concat());
        let moves = Shelf::new(root, "moves", MoveSpec::read);
        let known: Vec<&str> = moves.names().chain(lexicon::ALIASES.iter().map(|it| it.0)).collect();
        let movesets = Shelf::new(root, "movesets", move |name, keys| MoveSet::read(name, keys, &known));
        let own_feats = root.section("feats").iter().map(|entry| entry.key.as_str());
        let known: Vec<&str> = own_feats.chain(feats::names().map(|name| -> &str { name })).collect();
        let feats = Shelf::new(root, "feats", move |name, keys| OwnFeat::read(name, keys, &known));
        let others = MANOEUVRES.iter().map(|&(name, _)| name).chain([HARDEST, NO_REACTION]);
        let rules = Rulebook::new(
            root,
            &lexicon::LEXICON,
            moves.names().chain(others).map(str::to_owned).collect(),
            MoveSpec::read,
        );
        Book { readings, feats, rules, moves, movesets, weapons: Rack::new(root, "weapons", Weapon::read) }
    }
}

impl super::Book for Book<'_> {
    fn vocabulary(&self) -> Rc<Vocabulary> {
        Rc::clone(&self.rules.vocabulary)
    }

    fn fighter(&self, keys: Keys<'_>, level: i32) -> Arc<dyn super::Fighter> {
        Arc::new(Fighter::read(self, keys, level))
    }
}

impl super::Fighter for Fighter {
    fn sheet(&self) -> Sheet {
        sheet::describe(self)
    }

    fn house_rules(&self) -> &[Held] {
        &self.combatant.rules
    }

    fn actions(&self) -> &[ActionName] {
        self.combatant.repertoire.names()
    }

    fn hardest(&self, without: &[String]) -> Vec<String> {
        self.hardest_moves(without)
    }
}

impl super::Duellist for Fighter {
    type Duel = Bout<Side>;
    type Crowd = Bout<Place>;

    fn duel(pair: &[Seated<'_, Fighter>], max_rounds: u32) -> Bout<Side> {
        bout(pair, BySide([1, 1]), max_rounds)
    }

    fn crowd(members: &[Seated<'_, Fighter>], sizes: BySide<usize>, max_rounds: u32) -> Bout<Place> {
        bout(members, sizes, max_rounds)
    }

    fn sparring(&self) -> Bout<Side> {
        self.sparring_bout()
    }
}

fn bout<S: Seating>(members: &[Seated<'_, Fighter>], sizes: BySide<usize>, max_rounds: u32) -> Bout<S> {
    let seats: Vec<_> = members.iter().map(|it| (&it.fighter.combatant, it.tactic, it.level)).collect();
    Bout::new(members[0].fighter.readings, &seats, sizes, max_rounds)
}
