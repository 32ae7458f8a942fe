//! The workbench: a page on this machine in which a scenario is edited, and its results follow each edit.
//!
//! The page holds the scenario's text, and sends it with every request. So the server keeps no scenario: it reads a
//! text, rewrites one, plays one, or writes one to the disk. Playing goes on in a [`lane`], and answers in a stream.

mod assets;
mod bench;
mod editing;
mod folder;
mod form;
mod guard;
mod lane;
mod play;
mod reading;
mod server;
mod studies;
mod views;

pub use bench::Workbench;
pub use folder::Folder;
pub use server::Server;
