//! The program as its users run it. One binary, to save link time.

mod content;
mod inputs;
mod project;
mod report;
mod warnings;
