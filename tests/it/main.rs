//! The program as its users run it. One binary, to save link time.

mod report;
mod warnings;
