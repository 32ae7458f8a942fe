//! What is left of a step after a harm, as data.
//!
//! Rules cannot be stopped in the middle of a step, so every way is played to its end, and what followed its first
//! harm is kept as a tree. Equal trees are stored once: a cut that bleeds is one rest, however the damage fell.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::duel::{Counter, Harm, Incident, Lost, Side, Threshold};
use crate::engine::budget::map_bytes;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RestId(u32);

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Rest<State> {
    /// The step's end, and the gauge if it ended the round.
    End(Result<State, Lost>, Option<i32>),
    Incident(Side, Incident, RestId),
    Hurt(Side, Harm, RestId),
    /// Each branch has the bits of its probability.
    Roll(Box<[(u64, RestId)]>),
    /// What follows if the threshold is not met, and if it is.
    Ask(Box<Threshold>, [RestId; 2]),
    /// Each branch holds from its value of the counter up to that of the next.
    Read(Counter, Box<[(i32, RestId)]>),
}

#[derive(Clone)]
pub struct Rests<State> {
    all: IndexSet<Rest<State>, FxBuildHasher>,
    /// By rest, and for each side: whether it only rolls dice and ends, and the other side never loses in it.
    /// Such a rest can stay in the way that hurt this side.
    quiet: Vec<[bool; 2]>,
    boxed_bytes: usize,
    latest_end: RestId,
}

impl<State: Clone + Eq + Hash> Rests<State> {
    pub fn new() -> Rests<State> {
        Rests { all: IndexSet::default(), quiet: Vec::new(), boxed_bytes: 0, latest_end: RestId(0) }
    }

    pub fn bytes(&self) -> u64 {
        map_bytes::<(Rest<State>, [bool; 2])>(self.all.len()) + self.boxed_bytes as u64
    }

    pub fn get(&self, rest: RestId) -> &Rest<State> {
        &self.all[rest.0 as usize]
    }

    pub fn is_quiet(&self, rest: RestId, hurt: Side) -> bool {
        self.quiet[rest.0 as usize][hurt as usize]
    }

    /// Most ways end as the one before did, and a state is compared sooner than it is hashed.
    #[inline(always)]
    pub fn add_end(&mut self, end: Result<State, Lost>, gauge: Option<i32>) -> RestId {
        let end = Rest::End(end, gauge);
        if self.all.get_index(self.latest_end.0 as usize) != Some(&end) {
            self.latest_end = self.add(end);
        }
        self.latest_end
    }

    pub fn add(&mut self, rest: Rest<State>) -> RestId {
        let (at, is_new) = self.all.insert_full(rest);
        if is_new {
            let quiet = Side::BOTH.map(|side| match &self.all[at] {
                Rest::End(end, _) => end.as_ref().err().is_none_or(|lost| lost.loser == side),
                Rest::Roll(branches) => branches.iter().all(|&(_, rest)| self.is_quiet(rest, side)),
                _ => false,
            });
            self.quiet.push(quiet);
            self.boxed_bytes += match &self.all[at] {
                Rest::Roll(branches) => size_of_val(&**branches),
                Rest::Read(_, branches) => size_of_val(&**branches),
                Rest::Ask(..) => size_of::<Threshold>(),
                _ => 0,
            };
        }
        RestId(at as u32)
    }

    /// Copies a rest from another store, or from this one, with a `change` to each state in which it ends.
    pub fn copy(&mut self, from: Option<&Rests<State>>, rest: RestId, change: &impl Fn(&mut State)) -> RestId {
        let mut copy = from.unwrap_or(self).get(rest).clone();
        let mut follow = |next: &mut RestId| *next = self.copy(from, *next, change);
        match &mut copy {
            Rest::End(end, _) => end.iter_mut().for_each(change),
            Rest::Incident(.., next) | Rest::Hurt(.., next) => follow(next),
            Rest::Roll(branches) => branches.iter_mut().for_each(|(_, next)| follow(next)),
            Rest::Ask(_, answers) => answers.iter_mut().for_each(follow),
            Rest::Read(_, branches) => branches.iter_mut().for_each(|(_, next)| follow(next)),
        }
        self.add(copy)
    }
}
