//! What people write, as a tree of values that remember where they stand, and what is wrong with it.

mod count;
mod diagnostic;
mod edit;
mod extends;
pub mod field;
mod files;
mod keys;
mod names;
mod parse;
mod plain;
mod problems;
mod shelf;
mod syntax;
mod text;
mod tree;

pub use count::{count, parse_rate};
pub use diagnostic::{Diagnostic, InputError, Place};
pub use edit::Edit;
pub(crate) use field::form;
pub use field::{Field, Form, Role, Shape};
pub use files::{Files, Sources};
pub use keys::Keys;
pub use names::{capitalised, folded, same_name, unknown};
pub use plain::{plain, plain_lines};
pub use problems::{Piece, Problems};
pub use shelf::Shelf;
pub use text::read_text;
pub use tree::{Entry, Map, Node, Value};
