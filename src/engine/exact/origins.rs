//! Which passes a tally takes, and how their findings add up.

use super::pass::Found;
use crate::duel::{BySide, Side};
use crate::stats::Tally;

/// Starting healths in rising order, each with its probability.
pub type Healths<'h> = &'h [(i32, f64)];

/// Where one pass starts: some of the ways to begin, and some of the starting healths.
#[derive(Clone, Copy)]
pub struct Origin<'h> {
    pub first: Option<Side>,
    pub healths: BySide<Healths<'h>>,
    pub aim: Aim,
}

/// What is taken from a pass. It knows the health that is left, and not what that started from, so the damage to a
/// fighter with rolled health takes passes of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    /// All but that.
    Tally,
    /// The damage to him, from one of his starting healths.
    Damage(Side),
    /// The damage to him from all of them, by a pass from the highest. Where nobody looks at his health and it only
    /// falls by amounts, a duel from a lower health is the same until he falls.
    AllDamage(Side),
}

pub fn damage_origins(all: BySide<Healths<'_>>, side: Side, in_one_pass: bool) -> Vec<Origin<'_>> {
    let from =
        |own, aim| Origin { first: None, healths: BySide::from_fn(|it| if it == side { own } else { all[it] }), aim };
    match in_one_pass {
        true => vec![from(&all[side][all[side].len() - 1..], Aim::AllDamage(side))],
        false => all[side].chunks(1).map(|own| from(own, Aim::Damage(side))).collect(),
    }
}

/// The sum of some passes.
pub struct Findings<'h> {
    healths: BySide<Healths<'h>>,
    pub tally: Tally<f64>,
    /// Of the damage to A, of that to B, and of all else.
    errors: [f64; 3],
    /// The passes that turned out to be needed as well.
    pub left: Vec<Origin<'h>>,
}

impl<'h> Findings<'h> {
    pub fn new(healths: BySide<Healths<'h>>) -> Findings<'h> {
        Findings { healths, tally: Tally::default(), errors: [0.0; 3], left: Vec::new() }
    }

    pub fn error(&self) -> f64 {
        self.errors.into_iter().fold(0.0, f64::max)
    }

    pub fn merge(&mut self, other: &Findings<'_>) {
        self.tally.merge(&other.tally);
        self.errors.iter_mut().zip(other.errors).for_each(|(error, more)| *error += more);
    }

    pub fn add(&mut self, origin: &Origin<'_>, found: &Found) {
        let Findings { healths, tally, errors, left } = self;
        match origin.aim {
            Aim::Tally => {
                tally.merge(&found.tally);
                errors[2] += found.error;
                for side in Side::BOTH.into_iter().filter(|&side| healths[side].len() == 1) {
                    add_damage(tally, side, healths[side][0].0, &found.ends[side]);
                }
            }
            Aim::AllDamage(side) if found.did_more_than_fall[side] => {
                left.extend(damage_origins(*healths, side, false))
            }
            Aim::AllDamage(side) => {
                add_all_damage(tally, side, healths[side], &found.ends[side]);
                errors[side as usize] += found.error;
            }
            Aim::Damage(side) => {
                add_damage(tally, side, origin.healths[side][0].0, &found.ends[side]);
                errors[side as usize] += found.error;
            }
        }
    }
}

/// Tallies the damage to a side who starts with this health. `ends` has the probability of each that he ends with.
fn add_damage(tally: &mut Tally<f64>, side: Side, start: i32, ends: &[f64]) {
    for (end, &share) in (0..).zip(ends) {
        tally.fighters[side.foe()].damage_a_duel.add_coarse((start - end).max(0) as u32, share);
    }
}

/// The same for all his `starts`, where `ends` are those from the highest. He takes the same damage, or all his health.
fn add_all_damage(tally: &mut Tally<f64>, side: Side, starts: Healths<'_>, ends: &[f64]) {
    let (mut starts, mut starts_higher, mut takes_as_much) = (starts.iter().rev().peekable(), 0.0, 0.0);
    for (damage, &takes_this) in (0..ends.len() as u32).rev().zip(ends) {
        takes_as_much += takes_this;
        let starts_here = starts.next_if(|start| start.0 as u32 == damage).map_or(0.0, |start| start.1);
        let share = takes_this * starts_higher + takes_as_much * starts_here;
        tally.fighters[side.foe()].damage_a_duel.add_coarse(damage, share);
        starts_higher += starts_here;
    }
}
