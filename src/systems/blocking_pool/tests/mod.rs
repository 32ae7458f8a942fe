//! Single rules, with scripted dice.
//!
//! Unless a test says otherwise both fighters are of level 1, with 200 health: +3 to hit and +2 to damage,
//! Defense 12 (11 flat-footed) and Fortitude +2. A goes first.

mod attacks;
mod fighters;
mod house_rules;
mod opportunities;
mod readings;
mod turns;

use super::fighter::Fighter;
use super::terms::{KNOCKOUT, MASSIVE, PROVOKED};
use super::{Bout, SYSTEM};
use crate::duel::scripted::Play;
use crate::duel::{Cause, Fight, Incident, Lost, Side};
use crate::systems::testing;

const A: Side = Side::A;
const B: Side = Side::B;
const TRAINED: &str = "feats = ['combat-martial-arts']";
const BOXER: &str = "feats = ['combat-martial-arts'], movesets = ['boxing']";

fn read(keys: &str, level: i32, rest: &str) -> Result<Fighter, String> {
    testing::read(&SYSTEM, keys, level, rest)
}

fn bout(a: &str, b: &str, rest: &str) -> Bout<Side> {
    testing::rules([a, b].map(|keys| {
        let health = if keys.contains("hit_points") { "" } else { "hit_points = 200, " };
        read(&format!("{health}{keys}"), 1, rest).unwrap()
    }))
}

/// A's first turn, with B flat-footed.
fn opening(a: &str, b: &str, rest: &str) -> Play<Bout<Side>> {
    Play::open(bout(a, b, rest), &[20, 1])
}

/// A's second turn, after a round in which both passed.
fn squared_up(a: &str, b: &str, rest: &str) -> Play<Bout<Side>> {
    let mut play = opening(a, b, rest);
    play.choose(A, "pass", &[]).choose(B, "pass", &[]);
    play
}

/// B's first turn, after A has tackled him for 3 damage. A has paid 8 pool, and both are prone.
fn grappling(a: &str, b: &str, rest: &str) -> Play<Bout<Side>> {
    let mut play = opening(a, b, rest);
    play.attack(A, "tackle", &[15, 1]);
    play
}

impl Play<Bout<Side>> {
    /// A move that provokes nothing, and its first strike.
    #[track_caller]
    fn attack(&mut self, side: Side, name: &str, dice: &[i32]) -> &mut Self {
        self.choose(side, name, &[]).go(dice)
    }

    fn pools(&self) -> [i32; 2] {
        self.state.stances.0.map(|stance| stance.pool)
    }

    fn count(&self, side: Side, incident: Incident) -> usize {
        self.table.incidents.iter().filter(|&&it| it == (side, incident)).count()
    }

    fn has_lost(&self, loser: Side, cause: Cause) -> bool {
        self.lost == Some(Lost { loser, cause })
    }

    fn sees(&self, variable: &str, action: &str) -> i32 {
        testing::sees(&SYSTEM, self, variable, action)
    }

    /// The lowest natural roll with which the decider's move would hit.
    fn needs(&self, name: &str) -> i32 {
        let (side, action) = (self.decider().unwrap(), self.action(name));
        let hits = |&natural: &i32| {
            let mut state = self.state.clone();
            let mut table = Probe { natural, hit: false };
            self.rules.step(&mut state, action, &mut table).unwrap();
            assert_eq!(self.rules.decider(&state), None, "{side:?} provoked");
            self.rules.step(&mut state, None, &mut table).ok();
            table.hit
        };
        (1..=20).find(hits).unwrap()
    }
}

/// A table on which every d20 shows one face, and which notes a hit.
struct Probe {
    natural: i32,
    hit: bool,
}

impl crate::duel::View for Probe {
    fn counter(&mut self, _: Side, _: crate::duel::Vital) -> i32 {
        1
    }

    fn tally(&mut self, _: Side, incident: Incident) {
        self.hit |= incident == Incident::HIT;
    }
}

impl crate::duel::Table for Probe {
    fn d20<T: Copy + PartialEq>(&mut self, _: Side, judge: impl Fn(i32) -> T, _: impl Fn(i32, T) -> String) -> T {
        judge(self.natural)
    }

    fn opposed(
        &mut self,
        _: Side,
        _: impl Fn(i32, i32) -> Option<bool>,
        _: impl Fn(i32, i32, Option<bool>) -> String,
    ) -> bool {
        unreachable!("only initiative is opposed")
    }

    fn roll(&mut self, _: Side, dice: &crate::dice::Dice, _: impl Fn(i32) -> String) -> i32 {
        dice.min()
    }

    fn hurt(&mut self, _: Side, _: Side, _: crate::duel::Harm) -> Result<(), Lost> {
        Ok(())
    }

    fn end_round(&mut self, _: i32) {}
}
