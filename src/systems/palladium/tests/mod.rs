//! Single rules, with scripted dice.
//!
//! A fighter is written `ROW | KEYS`: the first row of a style of his own, and his other keys. Unless a test
//! says otherwise he has two attacks, no bonus and 100 health, and A goes first.

mod attacks;
mod fighters;
mod gear;
mod house_rules;
mod mechanics;
mod melees;
mod readings;
mod sheets;

use super::fighter::Fighter;
use super::state::Phase;
use super::terms::{DEATH_BLOW, KNOCKOUT};
use super::{Melee, SYSTEM};
use crate::duel::Side::{A, B};
use crate::duel::scripted::Play;
use crate::duel::{Lost, Side};
use crate::systems::{Fighter as _, testing};

fn read(keys: &str, level: i32, rest: &str) -> Result<Fighter, String> {
    testing::read(&SYSTEM, keys, level, rest)
}

fn facts(keys: &str, level: i32, rest: &str, names: &[&str]) -> Vec<String> {
    let sheet = read(keys, level, rest).unwrap().sheet();
    names.iter().map(|name| sheet.facts.get(*name).cloned().unwrap_or_default()).collect()
}

fn melee(a: &str, b: &str, rest: &str) -> Melee<Side> {
    testing::rules([a, b].map(|fighter| {
        let (row, keys) = fighter.split_once('|').unwrap_or((fighter, ""));
        let attacks = if row.contains("attacks") { "" } else { "attacks = 2," };
        let style = if keys.contains("style") { "" } else { "style = 'own'," };
        let rest = format!("styles.own.1 = {{ {attacks} {row} }}\n{rest}");
        let health = if keys.starts_with(" mdc") { "" } else { "hit_points = 80," };
        read(&format!("{style} {health} {keys}"), 1, &rest).unwrap_or_else(|errors| panic!("{errors}"))
    }))
}

fn ruled(a: &str, b: &str, rest: &str) -> Play<Melee<Side>> {
    let melee = melee(a, b, rest);
    Play::open(melee, if a.contains("opening") == b.contains("opening") { &[20, 1] } else { &[] })
}

fn duel(a: &str, b: &str) -> Play<Melee<Side>> {
    ruled(a, b, "")
}

impl Play<Melee<Side>> {
    fn attacks(&self) -> [i8; 2] {
        self.state.stances.0.map(|stance| stance.attacks.peek())
    }

    fn turn(&self) -> Option<Side> {
        (self.state.phase == Phase::Turn).then_some(self.state.turn)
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

    fn sees(&self, variable: &str, action: &str) -> i32 {
        testing::sees(&SYSTEM, self, variable, action)
    }
}
