//! The sampler for duels that house rules give many rows.
//!
//! Tracks and thresholds multiply the nodes and rows of a graph, until tables of long legs would not fit the
//! processor's cache. Here a duel is two numbers. Its **word** holds its counters and its round. Its **spot** holds its
//! slates and its **core**, which is its node with blank slates. The few bits of both that a core's rows depend on pick a
//! table of single edges, and to take an edge is to add to both numbers.

mod cores;
mod kernel;
mod scout;
mod stepper;
mod word;

pub use scout::Scout;
