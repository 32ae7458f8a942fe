//! `--help`, with the commands grouped by the question that they answer.

use clap::Command;

const GROUPS: [(&str, &[&str]); 7] = [
    ("Where do I start?", &["serve", "init", "import", "show"]),
    ("Who wins?", &["duel", "how-many", "run", "solve", "levels"]),
    ("Is it the fighter, or how he is played?", &["advise", "playbook"]),
    ("What does this rule or number do?", &["rule", "worth", "sweep", "rulings"]),
    ("How do I balance it?", &["tune"]),
    ("Is it still balanced?", &["check", "diff"]),
    ("How do I use it with other programs?", &["merge", "fingerprint", "schema", "completions"]),
];

/// Clap lists all commands under one heading, so the template holds the list.
pub fn grouped(program: Command) -> Command {
    let heading = *program.get_styles().get_header();
    let line = |name: &&str| {
        let about = program.find_subcommand(name).and_then(Command::get_about).map(ToString::to_string);
        format!("  {name:<13}{}\n", about.unwrap_or_default())
    };
    let group = |(question, names): (&str, &[&str])| {
        format!("{heading}{question}{heading:#}\n{}\n", String::from_iter(names.iter().map(line)))
    };
    let groups = GROUPS.map(group).concat();
    program.help_template(format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{groups}{heading}Options:{heading:#}\n{{options}}{{after-help}}"
    ))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_is_in_one_group() {
        let program = super::super::Cli::command();
        let mut all = Vec::from_iter(program.get_subcommands().map(Command::get_name));
        let mut grouped = GROUPS.map(|group| group.1).concat();
        all.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(all, grouped);
    }
}
