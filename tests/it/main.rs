//! The program as its users run it. One binary, to save link time.

mod inputs;
mod project;
mod content;
mod report;
mod warnings;
