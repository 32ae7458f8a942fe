//! Records made readable: polars frames, charts, and pages that are written as a folder.

pub mod advice;
mod balance;
pub mod chart;
pub mod check;
pub mod diff;
pub mod frame;
pub mod index;
pub mod number;
pub mod odds;
pub mod page;
pub mod studies;
pub mod text;
pub mod writer;

pub use balance::{balance_gist, balance_page, balance_terminal, frames};

pub use crate::study::json::json;
