//! Best play: the value of a duel with its choices left open, and a policy that reaches it.
//!
//! Counters fall, so the grid is solved from the low cells up, and again and again if they can also heal. Within one cell, play can go
//! round in circles, and is iterated. Every round costs a sliver of the stake (see [`program::DISCOUNT`]),
//! which gives that iteration one fixed point, in which stalling is worth a draw and of two equal
//! choices the one that wins sooner is the better. What ties after that goes to the first name.

mod build;
mod focus;
mod group;
mod iteration;
mod laid;
mod layout;
mod plans;
mod policy;
mod program;
mod sweep;
mod unrolled;
mod widening;

pub use self::policy::{BoundEffect, Policy};
pub(super) use self::program::sign;
pub use self::widening::solve;
