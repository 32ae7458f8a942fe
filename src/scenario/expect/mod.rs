//! The `[[expect]]` tables.

mod claims;
mod metric;
mod read;
mod select;

pub use claims::{Baseline, Claim, Expectation, Expectations};
pub use metric::{Bounds, METRICS, Metric, Outcome};
pub use read::move_named;
pub(super) use read::read;
