//! A balance simulator for tabletop melee rules.
//!
//! Load a [`Scenario`], [`run`](Scenario::run) or [`solve`](Scenario::solve) it, and read its [`Results`] as polars
//! frames:
//!
//! ```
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
//! # Ok::<(), duelsim::Error>(())
//! ```

#![warn(missing_docs)]

mod api;
mod cli;
mod dice;
mod duel;
mod engine;
mod import;
mod input;
mod report;
mod scenario;
mod stats;
mod study;
mod systems;
mod tactic;

pub use api::{Error, Results, Scenario};
#[doc(hidden)]
pub use cli::command_line;
/// The core of the version of polars that the frames belong to.
pub use polars_core;
