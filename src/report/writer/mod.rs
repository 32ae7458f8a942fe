//! The only code that writes files. It never destroys what it did not write, and never changes a command's input.
//!
//! A command makes one [`Writer`] from the files that it reads, asks it about each output before the long work starts,
//! and hands it the contents afterwards. The writer then looks again, since the disk may have changed meanwhile.

mod edited;
mod file;
mod folder;
mod guard;
mod manifest;

pub use edited::{Saved, stamp};
pub use file::FileKind;
pub use folder::NamedFile;
pub use guard::{WriteError, Writer, exit_between_writes, resolved};
pub use manifest::is_part_of_a_report;
