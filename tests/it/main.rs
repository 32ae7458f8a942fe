//! The program as its users run it. One binary, to save link time.

mod advice;
mod batches;
mod check;
mod content;
mod desk;
mod fidelity;
mod inputs;
mod memory;
mod project;
mod promises;
mod reading;
mod report;
mod shards;
mod studies;
mod teams;
mod warnings;
mod writing;
