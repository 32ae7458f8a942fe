//! From a line to its words.

use std::ops::Range;

/// Their full stops end no sentence.
const ABBREVIATIONS: [&str; 9] = ["vs", "lvl", "lv", "nat", "crit", "init", "addl", "pts", "ft"];
pub const ORDINAL_ENDINGS: [&str; 4] = ["st", "nd", "rd", "th"];

fn run(text: &str, fits: impl Fn(char) -> bool) -> usize {
    text.find(|letter| !fits(letter)).unwrap_or(text.len())
}

/// The bytes of the word that `rest` begins with. Letters part from digits, so `3Snap` is two words.
fn word_length(rest: &str) -> usize {
    let digits = run(rest, |letter| letter.is_ascii_digit());
    let after = &rest[digits..];
    let sides = after.strip_prefix(['d', 'D']).map_or(0, |sides| run(sides, |letter| letter.is_ascii_digit()));
    if sides > 0 {
        return digits + 1 + sides;
    }
    if digits > 0 {
        let ends = |ending: &&str| after.get(..2).is_some_and(|it| it.eq_ignore_ascii_case(ending));
        let is_ordinal = ORDINAL_ENDINGS.iter().any(ends) && !after[2..].starts_with(char::is_lowercase);
        return digits + if is_ordinal { 2 } else { 0 };
    }
    let letters = run(rest, char::is_alphabetic);
    let dotted =
        2 * rest.as_bytes().chunks_exact(2).take_while(|it| it[0].is_ascii_alphabetic() && it[1] == b'.').count();
    let last_letter = usize::from(run(&rest[dotted..], char::is_alphabetic) == 1 && rest.as_bytes()[dotted].is_ascii());
    if dotted + last_letter > 2 {
        return dotted + last_letter;
    }
    let is_short = ABBREVIATIONS.iter().any(|it| it.eq_ignore_ascii_case(&rest[..letters]));
    letters + usize::from(is_short && rest[letters..].starts_with('.'))
}

pub fn split(line: &str) -> Vec<(String, Range<usize>)> {
    let (mut words, mut at) = (Vec::new(), 0);
    while let Some(first) = line[at..].chars().next() {
        let (before, rest) = line.split_at(at);
        let (length, after) = (word_length(rest).max(first.len_utf8()), &rest[first.len_utf8()..]);
        let word = match first {
            '-' | '–' | '—' | '*' if words.is_empty() && after.starts_with([' ', '\t']) => "•".to_owned(),
            '·' | '◦' | '▪' | '●' | '‣' => "•".to_owned(),
            // A hyphen between letters is a space, so that "knock-out" is "knock out".
            '-' | '‐' if before.ends_with(char::is_alphabetic) && after.starts_with(char::is_alphabetic) => {
                String::new()
            }
            '*' | '_' | '#' | '`' | '"' | '“' | '”' | '\'' | '’' | '\\' => String::new(),
            '–' | '—' | '−' | '‐' => "-".to_owned(),
            '&' => "and".to_owned(),
            '.' | '!' | '?' => ".".to_owned(),
            '|' => ";".to_owned(),
            '[' => "(".to_owned(),
            ']' => ")".to_owned(),
            '×' => "x".to_owned(),
            _ => rest[..length].trim().to_lowercase().replace('.', ""),
        };
        words.extend((!word.is_empty()).then_some((word, at..at + length)));
        at += length;
    }
    words
}

/// The pattern that only these words fit.
pub fn as_pattern(text: &str) -> String {
    split(text).into_iter().map(|(word, _)| word).filter(|word| word != "-").collect::<Vec<_>>().join(" ")
}
