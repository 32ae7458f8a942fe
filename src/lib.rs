//! A balance simulator for tabletop melee rules.
//!
//! Load a [`Scenario`], [`run`](Scenario::run) or [`solve`](Scenario::solve) it, and read its [`Results`] as polars
//! frames:
//!
//! ```
//! # #[cfg(feature = "app")] {
//! let scenario = duelsim::Scenario::parse(
//!     r#"
//!     system = "palladium"
//!     [fighters]
//!     Basic = { style = "basic", level = 5 }
//!     Expert = { style = "expert", level = 5 }
//!     "#,
//! )?;
//! let score = |results: duelsim::Results| results.frame("matchups")?.column("score_a").ok()?.f64().ok()?.get(0);
//!
//! let exact = score(scenario.solve()?).unwrap();
//! let stronger = score(scenario.edited(&["fighters.Basic.ps=20", "duels=10k"])?.run()?).unwrap();
//! assert!(exact < 0.5 && stronger > 0.5);
//! # }
//! # Ok::<(), duelsim::Error>(())
//! ```
//!
//! The frames, the reports and the command line are the default feature `app`. Without it the crate needs no polars,
//! and results are read as JSON.

#![warn(missing_docs)]
// Most studies are reached only from the command line.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports))]

mod api;
mod book;
#[cfg(feature = "app")]
mod cli;
mod dice;
mod duel;
mod engine;
mod evaluator;
#[cfg(any(fuzzing, test))]
#[doc(hidden)]
pub mod fuzzing;
mod house;
mod import;
mod input;
#[cfg(feature = "app")]
mod report;
mod scenario;
mod stats;
mod study;
mod systems;
mod tactic;
#[cfg(feature = "app")]
mod workbench;

pub use api::{Error, Results, Scenario};
#[cfg(feature = "app")]
#[doc(hidden)]
pub use cli::command_line;
/// The core of the version of polars that the frames belong to.
#[cfg(feature = "app")]
pub use polars_core;
