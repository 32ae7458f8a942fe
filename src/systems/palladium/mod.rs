//! Palladium's hand-to-hand combat.

mod attack;
mod body;
mod choices;
mod damage;
mod dropped;
mod exchange;
mod fields;
mod fighter;
mod gear;
mod hardest;
mod knobs;
mod lexicon;
mod melee;
mod moves;
mod pitfalls;
mod reactions;
mod rulings;
mod seam;
mod sheet;
mod stage;
mod state;
mod style;
mod terms;
#[cfg(test)]
mod tests;
mod training;

use std::rc::Rc;
use std::sync::{Arc, LazyLock};

pub use gear::{DamageDice, FAMILIES};
pub use melee::Melee;
pub use style::{BONUSES, MAX_LEVEL, RANGES};

use self::fighter::Fighter;
use self::gear::{Armor, Weapon};
use self::moves::MoveSpec;
use self::reactions::REACTIONS;
use self::rulings::Readings;
use self::style::{Names, Style};
use super::arena::Seating;
use super::pitfalls::SPARRING_ROUNDS;
use super::rack::Rack;
use super::{HARDEST, Rulings, Seated, System};
use crate::duel::{ActionName, BySide, Place, Sheet, Side};
use crate::house::{Held, Rulebook, Vocabulary};
use crate::input::{Keys, Node, Shelf};
use crate::tactic::Tactic;

static CONTENT: LazyLock<Node> = LazyLock::new(|| {
    super::built_in(&[
        ("built-in moves", include_str!("content/moves.toml")),
        ("built-in styles", include_str!("content/styles.toml")),
        ("built-in styles", include_str!("content/later-styles.toml")),
        ("built-in skills", include_str!("content/skills.toml")),
        ("built-in gear", include_str!("content/gear.toml")),
        ("built-in rules", include_str!("content/rules.toml")),
        ("built-in tactics", include_str!("content/tactics.toml")),
    ])
});

pub static SYSTEM: System = System {
    name: "palladium",
    max_level: MAX_LEVEL,
    terms: &terms::TERMS,
    content: || &CONTENT,
    first_release: include_str!("content/first-release.toml"),
    content_form: || &fields::CONTENT,
    fighter_form: || &fields::FIGHTER,
    rulings: rulings::RULINGS,
    lexicon: &lexicon::LEXICON,
    conditions: choices::CONDITIONS,
    vital: &[],
    knobs: knobs::KNOBS,
    read: |root, rulings| Box::new(Book::read(root, rulings)),
};

/// The reactions that a style unlocks, as it does moves.
pub fn taught_reactions<'a>() -> impl Iterator<Item = &'a str> {
    REACTIONS.into_iter().filter(|(_, reaction)| reaction.needs_style()).map(|(name, _)| name)
}

/// Every key of a row, in the order in which they are written.
pub fn row_keys() -> Vec<&'static str> {
    fields::ROW.names().collect()
}

/// The keys of a style beside its levels.
pub fn style_keys() -> Vec<&'static str> {
    fields::STYLE.names().filter(|key| !style::LEVELS.contains(key)).collect()
}

/// Whether this key of a row or a style takes a table.
pub fn takes_a_table(key: &str) -> bool {
    fields::ROW.inner(key).or(fields::STYLE.inner(key)).is_some()
}

struct Book<'a> {
    readings: Readings,
    moves: Shelf<'a, MoveSpec>,
    names: Names<'a>,
    styles: Shelf<'a, Style>,
    trainings: Shelf<'a, Style>,
    weapons: Rack<'a, Weapon>,
    armors: Rack<'a, Armor>,
    rules: Rulebook<'a, MoveSpec>,
}

impl<'a> Book<'a> {
    fn read(root: Keys<'a>, rulings: &Rulings) -> Book<'a> {
        super::check_move_names(root, &[&REACTIONS.map(|(name, _)| name)[..], &[HARDEST]].concat());
        let moves = Shelf::new(root, "moves", MoveSpec::read);
        let names =
            Names { moves: moves.names().collect(), unlockable: moves.names().chain(taught_reactions()).collect() };
        let [styles, trainings] = ["styles", "trainings"].map(|section| {
            let names = names.clone();
            let shelf = Shelf::new(root, section, move |name, keys| Style::read(name, keys, &names));
            dropped::warn(shelf.entries, root.problems);
            shelf
        });
        let others = REACTIONS.iter().map(|&(name, _)| name).chain([HARDEST]);
        let actions = moves.names().chain(others).map(str::to_owned).collect();
        Book {
            rules: Rulebook::new(root, &lexicon::LEXICON, actions, MoveSpec::read),
            readings: Readings::new(rulings),
            moves,
            names,
            styles,
            trainings,
            weapons: Rack::new(root, "weapons", Weapon::read),
            armors: Rack::new(root, "armors", Armor::read),
        }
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

    fn handicap(&self) -> Option<(&'static str, &'static str)> {
        let remedy = "he can only defend until his style or his `bonus` gives him `attacks`";
        (self.combatant.attacks == 0).then_some(("has no attacks", remedy))
    }

    fn house_rules(&self) -> &[Held] {
        &self.combatant.rules
    }

    fn actions(&self) -> &[ActionName] {
        self.combatant.repertoire.names()
    }

    fn hardest(&self, without: &[String]) -> Vec<String> {
        self.hardest_moves(without).into_iter().map(|(name, _)| name.clone()).collect()
    }
}

impl super::Duellist for Fighter {
    type Duel = Melee<Side>;
    type Crowd = Melee<Place>;

    fn duel(pair: &[Seated<'_, Fighter>], max_rounds: u32) -> Melee<Side> {
        melee(pair, BySide([1, 1]), max_rounds)
    }

    fn crowd(members: &[Seated<'_, Fighter>], sizes: BySide<usize>, max_rounds: u32) -> Melee<Place> {
        melee(members, sizes, max_rounds)
    }

    fn sparring(&self) -> Melee<Side> {
        let (partner, anything) = (self.sparring_partner(), Tactic::Optimal { without: Vec::new() });
        let seats = [&self.combatant, &partner].map(|combatant| (combatant, &anything, self.level));
        Melee::new(self.readings, &seats, BySide([1, 1]), SPARRING_ROUNDS)
    }
}

fn melee<S: Seating>(members: &[Seated<'_, Fighter>], sizes: BySide<usize>, max_rounds: u32) -> Melee<S> {
    let seats: Vec<_> = members.iter().map(|it| (&it.fighter.combatant, it.tactic, it.level)).collect();
    Melee::new(members[0].fighter.readings, &seats, sizes, max_rounds)
}
