//! The command line: a file for each command or family of commands, and the only code that prints.

mod advise;
mod batch;
mod check;
mod destination;
mod diff;
mod duel;
mod failure;
mod files;
mod fingerprint;
mod help;
mod how_many;
mod import;
mod interrupt;
mod merge;
mod naming;
mod options;
mod output;
mod playbook;
mod progress;
mod rule;
mod run;
mod serve;
mod setup;
mod show;
mod studies;
mod study;
#[cfg(test)]
mod tests;
mod tune;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::failure::Failure;

/// A balance simulator for tabletop melee rules.
#[derive(Parser)]
#[command(
    name = "duelsim",
    version,
    after_help = "To begin:
  duelsim serve
  duelsim duel basic:5 expert:5
  duelsim init
  duelsim run palladium.toml

`duelsim help COMMAND` explains one command, with examples.
Exit status: 0 done, 1 an expectation failed, 2 bad input, 3 undecided, 4 anything else."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Open the workbench: edit a rule in the browser, and see the balance move
    Serve(serve::Serve),
    /// Sample a scenario, print a table and write the report
    Run(run::Run),
    /// The same as `run`, with exact probabilities
    Solve(run::Solve),
    /// Say what each tactic loses against the best reply, and find a better one
    Advise(advise::Advise),
    /// Judge a scenario's expectations, for CI
    Check(check::CheckArgs),
    /// Show which inputs changed between two results or scenarios, and which matchups moved
    Diff(diff::DiffArgs),
    /// Join the shards of a run into its result and report
    Merge(merge::Merge),
    /// Give the odds between two fighters or teams, or tell one fight
    Duel(duel::DuelArgs),
    /// Find how many foes a fighter or a team is a match for
    HowMany(how_many::HowManyArgs),
    /// Print what adaptive play chooses in each situation, as a table
    Playbook(playbook::PlaybookArgs),
    /// Run one or two values through a range, and find where the scores break even
    Sweep(studies::SweepArgs),
    /// Set every level against every level, and find dead levels, spikes and crossovers
    Levels(studies::LevelsArgs),
    /// Rank each row, bonus, move, feat and house rule by the points of score that it is worth
    Worth(studies::WorthArgs),
    /// Play a scenario with a house rule and without it, and say what the rule does
    Rule(rule::RuleArgs),
    /// Flip each ruling, and show which conclusions depend on it
    Rulings(studies::RulingsArgs),
    /// Search for the fewest edits that balance a scenario
    Tune(tune::TuneArgs),
    /// List the built-in content, or print a piece of it or a fighter
    Show(show::Show),
    /// Print a hash of all that a scenario's numbers depend on
    Fingerprint(fingerprint::Fingerprint),
    /// Turn a pasted level table or a spreadsheet into a style
    Import(import::Import),
    /// Write commented scenarios to start from
    Init(setup::Init),
    /// Print the JSON Schema of a scenario, for editors
    Schema(setup::Schema),
    /// Print a shell's completion script
    Completions(setup::Completions),
}

/// Runs the `duelsim` program on this process's arguments.
pub fn command_line() -> ExitCode {
    interrupt::listen();
    let matches = help::grouped(Cli::command()).get_matches();
    let done = match Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()).command {
        Command::Serve(command) => command.execute(),
        Command::Run(command) => command.execute(),
        Command::Solve(command) => command.execute(),
        Command::Advise(command) => command.execute(),
        Command::Check(command) => command.execute(),
        Command::Diff(command) => command.execute(),
        Command::Merge(command) => command.execute(),
        Command::Duel(command) => command.execute(),
        Command::HowMany(command) => command.execute(),
        Command::Playbook(command) => command.execute(),
        Command::Sweep(command) => command.execute(),
        Command::Levels(command) => command.execute(),
        Command::Worth(command) => command.execute(),
        Command::Rule(command) => command.execute(),
        Command::Rulings(command) => command.execute(),
        Command::Tune(command) => command.execute(),
        Command::Show(command) => command.execute(),
        Command::Fingerprint(command) => command.execute(),
        Command::Import(command) => command.execute(),
        Command::Init(command) => command.execute(),
        Command::Schema(command) => command.execute(),
        Command::Completions(command) => command.execute(Cli::command()),
    };
    done.map_or_else(output::fail, |()| ExitCode::SUCCESS)
}
