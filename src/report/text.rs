//! Fits text to its room: cut, wrapped, or joined into a list.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::book::joined;
pub use crate::input::{plain, plain_lines};

/// [`plain`], in at most this many terminal columns.
pub fn short(text: &str, columns: usize) -> String {
    elide(&plain(text), columns as f64, &|letter| letter.width().unwrap_or(0) as f64)
}

/// Cuts the middle out of a text that is wider than `room`: long names tend to differ at their ends.
pub fn elide(text: &str, room: f64, width: &dyn Fn(char) -> f64) -> String {
    if text.chars().map(width).sum::<f64>() <= room {
        return text.to_owned();
    }
    let take = |letters: &mut dyn Iterator<Item = char>, share: f64| -> Vec<char> {
        let mut left = (room - width('…')) * share;
        let fits = |&letter: &char| {
            left -= width(letter);
            left >= 0.0
        };
        letters.take_while(fits).collect()
    };
    // Whole words, unless that would leave too little.
    let whole = |mut kept: Vec<char>, next: Option<char>| {
        let last_space =
            kept.iter().rposition(|&letter| letter == ' ').filter(|&at| next != Some(' ') && 3 * at >= kept.len());
        kept.truncate(last_space.map_or(kept.len(), |at| at + 1));
        kept
    };
    let (head, tail) = (take(&mut text.chars(), 0.6), take(&mut text.chars().rev(), 0.4));
    let (after_head, before_tail) = (text.chars().nth(head.len()), text.chars().nth_back(tail.len()));
    let (head, tail) = (whole(head, after_head), whole(tail, before_tail));
    head.into_iter().chain(['…']).chain(tail.into_iter().rev()).collect()
}

/// Breaks a text between words, into lines no wider than `room`.
pub fn wrap(text: &str, room: f64, width: &dyn Fn(char) -> f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    let mut used = 0.0;
    for word in text.split(' ').filter(|word| !word.is_empty()) {
        let word = elide(word, room, width);
        let needs: f64 = word.chars().map(width).sum();
        match lines.last_mut() {
            Some(line) if used + width(' ') + needs <= room => {
                line.push(' ');
                line.push_str(&word);
                used += width(' ') + needs;
            }
            _ => {
                lines.push(word);
                used = needs;
            }
        }
    }
    lines
}

/// The terminal columns that a text takes.
pub fn columns(text: &str) -> usize {
    text.width()
}

/// A sentence in pieces, each with whether it stands between backticks and so is something to type.
pub fn spans(text: &str) -> Vec<(&str, bool)> {
    let pieces = Vec::from_iter(text.split('`').zip([false, true].into_iter().cycle()));
    let are_paired =
        pieces.len() % 2 == 1 && pieces.iter().all(|(piece, is_code)| !is_code || !piece.trim().is_empty());
    if are_paired { pieces } else { vec![(text, false)] }
}

/// "A", "A and B", "A, B and C"; past `most`, "A, B and 3 more".
pub fn listed(items: &[impl AsRef<str>], most: usize) -> String {
    let mut items: Vec<String> = items.iter().map(|item| item.as_ref().to_owned()).collect();
    if items.len() > most + 1 {
        let more = items.split_off(most).len();
        items.push(format!("{more} more"));
    }
    joined(&items)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_characters_are_spelt_out() {
        assert_eq!(plain("a\u{1b}[31m\n\u{202e}武士"), "a\\u{1b}[31m\\n\\u{202e}武士");
    }

    #[test]
    fn long_names_keep_both_ends() {
        assert_eq!(short("abcdefghijklmnopqrstuvwxyz", 11), "abcdef…wxyz");
        assert_eq!(short("武士武士武士武士", 11), "武士武…武士");
        assert_eq!(short("Équipe ½", 8), "Équipe ½");
    }

    #[test]
    fn a_long_label_loses_whole_words() {
        assert_eq!(short("Assassin gains extra attacks at level two", 30), "Assassin gains … level two");
    }

    #[test]
    fn only_paired_backticks_make_code() {
        assert_eq!(spans("run `tune` now"), [("run ", false), ("tune", true), (" now", false)]);
        assert_eq!(spans("a ` b"), [("a ` b", false)]);
    }
}
