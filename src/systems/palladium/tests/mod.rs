//! Single rules, with scripted dice.
//!
//! A fighter is written `ROW | KEYS`: the first row of a style of his own, and his other keys. Unless a test
//! says otherwise he has two attacks, no bonus and 100 health, and A goes first.

mod attacks;
mod fighters;
mod mechanics;
mod melees;
mod readings;

use super::fighter::{Fighter, KEYS};
use super::melee::Phase;
use super::{Book, CONTENT, Melee, rulings};
use crate::duel::Side::{A, B};
use crate::duel::scripted::Play;
use crate::duel::{BySide, Cause, Lost, Rules, Side};
use crate::input::{Keys, Node, Problems};
use crate::systems::Rulings;

/// A fighter of these keys, in a scenario whose other lines are `rest`; or the errors.
fn read(keys: &str, level: i32, rest: &str) -> Result<Fighter, String> {
    let mut root = CONTENT.clone();
    root.patch(&Node::parse("test", &format!("fighter = {{ {keys} }}\n{rest}")).unwrap());
    let problems = Problems::default();
    let root = Keys { node: &root, problems: &problems };
    let book = Book::read(root, &Rulings::read(root, rulings::RULINGS));
    let fighter = Fighter::read(&book, root.table("fighter", KEYS).unwrap(), level);
    problems.finish().map(|_| fighter).map_err(|errors| errors.to_string())
}

fn melee(a: &str, b: &str, rest: &str) -> Melee {
    let [a, b] = [a, b].map(|fighter| {
        let (row, keys) = fighter.split_once('|').unwrap_or((fighter, ""));
        let attacks = if row.contains("attacks") { "" } else { "attacks = 2," };
        let style = if keys.contains("style") { "" } else { "style = 'own'," };
        let rest = format!("styles.own.1 = {{ {attacks} {row} }}\n{rest}");
        read(&format!("{style} hit_points = 80, {keys}"), 1, &rest).unwrap_or_else(|errors| panic!("{errors}"))
    });
    Melee::new(a.readings, BySide([a.combatant, b.combatant]))
}

fn ruled(a: &str, b: &str, rest: &str) -> Play<Melee> {
    let melee = melee(a, b, rest);
    Play::open(melee, if a.contains("opening") == b.contains("opening") { &[20, 1] } else { &[] })
}

fn duel(a: &str, b: &str) -> Play<Melee> {
    ruled(a, b, "")
}

impl Play<Melee> {
    fn attacks(&self) -> [i8; 2] {
        self.state.stances.0.map(|stance| stance.attacks)
    }

    fn turn(&self) -> Option<Side> {
        if let Phase::Turn(side) = self.state.phase { Some(side) } else { None }
    }

    fn miss(&mut self, side: Side) -> &mut Self {
        self.choose(side, "punch", &[1])
    }

    /// An attack that meets neither a defence nor a roll.
    #[track_caller]
    fn hit(&mut self, side: Side, name: &str, natural: i32, damage: &[i32]) -> &mut Self {
        self.choose(side, name, &[natural]).choose(side.foe(), "no-defence", damage);
        if self.may("no-roll") { self.choose(side.foe(), "no-roll", &[]) } else { self }
    }

    /// A variable as the decider reads it when he weighs this action.
    fn sees(&self, variable: &str, name: &str) -> i32 {
        let found = super::choices::VARIABLES.iter().find(|(other, _)| *other == variable);
        let Some(&(_, crate::tactic::Variable::Rule(index))) = found else { panic!("no variable {variable}") };
        self.rules.variable(&self.state, index, self.action(name).unwrap())
    }
}
