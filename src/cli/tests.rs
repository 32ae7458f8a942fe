use clap::{CommandFactory, Parser};

use super::Cli;

/// A shell's words, up to a redirection, a pipe or a comment.
fn words(line: &str) -> Vec<String> {
    let (mut words, mut quote) = (vec![String::new()], None);
    for letter in line.chars() {
        match (quote, letter) {
            (None, '>' | '|' | '#') => break,
            (None, ' ') => words.push(String::new()),
            (None, '\'' | '"') => quote = Some(letter),
            (Some(open), _) if open == letter => quote = None,
            _ => words.last_mut().unwrap().push(letter),
        }
    }
    words.into_iter().filter(|word| !word.is_empty()).collect()
}

#[test]
fn every_command_has_an_example_that_parses() {
    Cli::command().debug_assert();
    for command in Cli::command().get_subcommands_mut() {
        let (name, help) = (command.get_name().to_owned(), command.get_after_help().map(ToString::to_string));
        let help = help.unwrap_or_default().replace("\\\n", " ");
        let examples: Vec<_> =
            help.lines().map(words).filter(|it| it.first().is_some_and(|it| it == "duelsim")).collect();
        assert!(examples.iter().any(|words| words[1] == name), "`{name}` has no example in its `after_help`");
        for example in examples {
            assert_eq!(Cli::try_parse_from(&example).err().map(|error| error.to_string()), None, "{example:?}");
        }
    }
}
