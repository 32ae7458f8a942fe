//! The sampler for duels that house rules give many rows.
//!
//! Tracks and thresholds multiply the nodes and rows of a graph, until tables of long legs would not fit the
//! processor's cache. Here a duel is a **core**, which is a node with blank slates, and one **word** that holds its
//! counters, its round and its slates. The few bits of the word that a core's rows depend on pick a table of single edges,
//! and to take an edge is to add to the word.

mod cores;
mod kernel;
mod scout;
mod stepper;
mod word;

pub use scout::Scout;
