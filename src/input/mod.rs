//! What people write, as a tree of values that remember where they stand, and what is wrong with it.

mod count;
mod diagnostic;
mod edit;
mod files;
mod keys;
mod names;
mod parse;
mod plain;
mod problems;
mod syntax;
mod text;
mod tree;

pub use count::count;
pub use diagnostic::{Diagnostic, InputError, Place};
pub use edit::Edit;
pub use files::{Files, Purpose};
pub use keys::Keys;
pub use names::{folded, same_name, unknown};
pub use plain::{plain, plain_lines};
pub use problems::Problems;
pub use text::read_text;
pub use tree::{Entry, Map, Node, Value};
