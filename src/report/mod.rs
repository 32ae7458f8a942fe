//! Records made readable: polars frames, charts, and pages that a terminal prints and a folder holds.

pub mod advice;
pub mod audit;
mod balance;
pub mod book;
pub mod chart;
pub mod check;
mod columns;
pub mod diff;
pub mod escape;
pub mod frame;
pub mod index;
pub mod number;
pub mod odds;
pub mod page;
pub mod playbook;
mod shifts;
pub mod studies;
pub mod text;
mod words;
pub mod writer;

pub use balance::{balance_page, frames, house_rules_section, screens};

pub use crate::study::json::json;
