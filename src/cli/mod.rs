//! The command line: a file for each command, and the only code that prints.

mod failure;
mod options;
mod output;
mod progress;
mod run;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use self::failure::Failure;

/// A balance simulator for tabletop melee rules.
#[derive(Parser)]
#[command(name = "duelsim", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Sample a scenario, print a table and write the report
    Run(run::Run),
    /// The same as `run`, with exact probabilities
    Solve(run::Solve),
}

/// Runs the `duelsim` program on this process's arguments.
pub fn command_line() -> ExitCode {
    let done = match Cli::parse().command {
        Command::Run(command) => command.execute(),
        Command::Solve(command) => command.execute(),
    };
    done.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
