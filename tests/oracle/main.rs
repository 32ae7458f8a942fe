//! A second solver, which shares no code with the program: it checks some of `tests/cases/answers.json` from the rules
//! alone. When a rule changes on purpose, change it here too, and take the new answer from here.
//!
//! It carries the chance of every state forward, round by round. Each case restates its scenario in plain figures.

mod blocking_pool;
mod odds;
mod palladium;
