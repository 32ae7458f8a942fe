//! Text as words, and a cursor that matches patterns of them.

use std::ops::Range;

use indexmap::IndexMap;

use super::lines::Line;
use super::split::{ORDINAL_ENDINGS, split};
use super::vocabulary::{self, KnownMove, Patterns};
use crate::book::NUMBERS;
use crate::dice::Dice;

const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth \
                        fourteenth fifteenth";
/// No dice that can be rolled take more words than this.
const MAX_DICE_WORDS: usize = 64;

/// One way to read what comes next.
pub type Attempt<'r, 'a, T> = &'r dyn Fn(&mut Cursor<'a>) -> Option<T>;

/// A run of letters in lower case, a number, a die or one mark.
pub struct Word {
    pub text: String,
    span: Range<usize>,
    /// The index of its line.
    pub row: usize,
    /// That line's number in the file.
    pub line: usize,
}

/// Lines as one run of words.
pub struct Text<'m> {
    source: String,
    pub words: Vec<Word>,
    moves: &'m [KnownMove],
}

impl<'m> Text<'m> {
    pub fn new(lines: &[Line], moves: &'m [KnownMove]) -> Text<'m> {
        let mut text = Text { source: String::new(), words: Vec::new(), moves };
        for (row, line) in lines.iter().enumerate() {
            let start = text.source.len();
            text.source += &line.text;
            text.source.push('\n');
            for (word, span) in split(&line.text) {
                let span = start + span.start..start + span.end;
                // A word may be broken over two lines, as "dam-" and "age" are.
                if let [.., head, hyphen] = &text.words[..]
                    && text.source[head.span.end..span.start].trim_end() == "-"
                    && hyphen.row < row
                    && [&head.text, &word].iter().all(|it| it.starts_with(char::is_alphabetic))
                {
                    let whole = format!("{}{word}", head.text);
                    text.words.pop();
                    if let Some(head) = text.words.last_mut().filter(|_| vocabulary::knows(&whole)) {
                        (head.text, head.span.end) = (whole, span.end);
                        continue;
                    }
                }
                text.words.push(Word { text: word, span, row, line: line.number });
            }
        }
        text
    }

    pub fn of(number: usize, text: &str, moves: &'m [KnownMove]) -> Text<'m> {
        Text::new(&[Line::new(number, text)], moves)
    }

    pub fn all(&self) -> Cursor<'_> {
        self.part(0..self.words.len())
    }

    pub fn part(&self, words: Range<usize>) -> Cursor<'_> {
        Cursor { text: self, at: words.start, end: words.end }
    }

    /// The index of the first word on this line or after it.
    pub fn start_of(&self, row: usize) -> usize {
        self.words.partition_point(|word| word.row < row)
    }
}

/// Digits, or a number up to twenty as a word.
pub fn number(word: &str) -> Option<i64> {
    let spelt = || NUMBERS.iter().position(|name| *name == word).map(|at| at as i64 + 1);
    word.parse::<u32>().ok().map(i64::from).or_else(spelt)
}

/// `3rd` or `third`.
pub fn ordinal(word: &str) -> Option<i64> {
    let spelt = || ORDINALS.split_whitespace().position(|name| name == word).map(|at| at as i64 + 1);
    ORDINAL_ENDINGS.iter().find_map(|ending| word.strip_suffix(ending)?.parse().ok()).or_else(spelt)
}

/// A place in a stretch of a [`Text`]. It looks ahead no further than the stretch's end.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a Text<'a>,
    pub at: usize,
    pub end: usize,
}

impl<'a> Cursor<'a> {
    pub fn moves(&self) -> &'a [KnownMove] {
        self.text.moves
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.end
    }

    fn word(&self) -> Option<&'a Word> {
        self.text.words[..self.end].get(self.at)
    }

    fn last_word(&self) -> Option<&'a Word> {
        self.text.words.get(self.at.checked_sub(1)?)
    }

    /// The next word; empty at the end.
    pub fn peek(&self) -> &'a str {
        self.word().map_or("", |word| &word.text)
    }

    /// The word that many places back; empty before the text.
    pub fn back(&self, places: usize) -> &'a str {
        self.at.checked_sub(places).and_then(|at| self.text.words.get(at)).map_or("", |word| &word.text)
    }

    /// The cursor one word on.
    pub fn stepped(self) -> Cursor<'a> {
        Cursor { at: (self.at + 1).min(self.end), ..self }
    }

    pub fn moved_back(self) -> Cursor<'a> {
        Cursor { at: self.at.saturating_sub(1), ..self }
    }

    /// The stretch from here to where `later` stands.
    pub fn up_to(self, later: Cursor<'_>) -> Cursor<'a> {
        Cursor { end: later.at, ..self }
    }

    /// A cursor at each word that is left.
    pub fn places(self) -> impl Iterator<Item = Cursor<'a>> {
        (self.at..self.end).map(move |at| Cursor { at, ..self })
    }

    pub fn words(self) -> impl Iterator<Item = &'a str> {
        self.places().map(|it| it.peek())
    }

    /// The number in the file of the next word's line.
    pub fn line(&self) -> usize {
        self.word().or(self.last_word()).map_or(1, |word| word.line)
    }

    /// What is left, as it was written.
    pub fn written(&self) -> &'a str {
        self.word().map_or("", |first| &self.text.source[first.span.start..self.text.words[self.end - 1].span.end])
    }

    /// What stands between the last word and the next.
    pub fn gap(&self) -> &'a str {
        let next = self.text.words.get(self.at).map_or(self.text.source.len(), |word| word.span.start);
        self.last_word().map_or("\n", |last| &self.text.source[last.span.end..next])
    }

    pub fn starts_line(&self) -> bool {
        self.gap().contains('\n')
    }

    pub fn touches(&self) -> bool {
        !self.gap().contains(char::is_whitespace)
    }

    pub fn is_capital(&self) -> bool {
        self.written().starts_with(char::is_uppercase)
    }

    /// Whether a full stop comes just before, as a word or as the end of an abbreviation.
    pub fn follows_stop(&self) -> bool {
        self.back(1) == "." || self.last_word().is_some_and(|last| self.text.source[..last.span.end].ends_with('.'))
    }

    /// Runs `read`, and steps back if it finds nothing.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Cursor<'a>) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    /// Passes the words of `pattern`, or none. In it `a|b` is either word, and `a?` may be left out.
    pub fn need(&mut self, pattern: &str) -> Option<()> {
        self.attempt(|cursor| {
            for part in pattern.split(' ') {
                if !cursor.is_done() && part.trim_end_matches('?').split('|').any(|word| word == cursor.peek()) {
                    cursor.at += 1;
                } else if !part.ends_with('?') {
                    return None;
                }
            }
            Some(())
        })
    }

    pub fn eat(&mut self, pattern: &str) -> bool {
        self.need(pattern).is_some()
    }

    /// Whether `pattern` comes next.
    pub fn sees(mut self, pattern: &str) -> bool {
        self.eat(pattern)
    }

    /// Passes the longest pattern that fits, and gives the thing whose pattern it is: of equals, the last.
    pub fn longest<'p, T>(&mut self, things: impl IntoIterator<Item = (T, &'p Patterns)>) -> Option<T> {
        let end = |pattern: &String| {
            let mut ahead = *self;
            ahead.need(pattern).map(|()| ahead.at).filter(|&at| at > self.at)
        };
        let ends = things.into_iter().filter_map(|(thing, all)| Some((all.iter().filter_map(end).max()?, thing)));
        let (at, thing) = ends.max_by_key(|(at, _)| *at)?;
        self.at = at;
        Some(thing)
    }

    pub fn any(&mut self, patterns: &Patterns) -> bool {
        self.longest([((), patterns)]).is_some()
    }

    pub fn sees_any(mut self, patterns: &Patterns) -> bool {
        self.any(patterns)
    }

    /// Passes one of the things in a table of the vocabulary, and gives its key.
    pub fn key(&mut self, table: &'static IndexMap<String, Patterns>) -> Option<&'static str> {
        self.longest(table.iter().map(|(key, patterns)| (key.as_str(), patterns)))
    }

    /// A number, which books may give twice: `three (3)`.
    pub fn number(&mut self) -> Option<i64> {
        let found = number(self.peek())?;
        self.at += 1;
        self.attempt(|it| it.need(&format!("( {found} )")));
        Some(found)
    }

    pub fn sign(&mut self) -> Option<i64> {
        self.need("+").map(|()| 1).or_else(|| self.need("-").map(|()| -1))
    }

    /// A number with its sign.
    pub fn amount(&mut self) -> Option<i64> {
        self.attempt(|it| Some(it.sign()? * it.number()?))
    }

    /// The longest dice, or number, that stand here. A `+ 2` after a space is left alone if it is a bonus to something.
    pub fn dice(&mut self) -> Option<Dice> {
        let is_joined = |it: &Cursor<'_>| {
            let mut after = *it;
            let goes_on = !it.starts_line() && after.eat("+|-|x") && after.number().is_some();
            let ends = after.is_done() || after.sees(",|;|.|)|damage|dmg|points|sdc") || it.sees("x");
            it.at == self.at || it.touches() || (goes_on && ends) || ["+", "-", "x", "depth"].contains(&it.back(1))
        };
        let ends: Vec<Cursor<'_>> =
            self.places().take(MAX_DICE_WORDS).take_while(is_joined).map(Cursor::stepped).collect();
        let (dice, end) = ends.into_iter().rev().find_map(|end| {
            let text = self.up_to(end).written();
            let is_whole = text.ends_with(|last: char| last.is_ascii_digit() || matches!(last, ')' | '%'));
            Some((is_whole.then(|| text.parse().ok())??, end.at))
        })?;
        self.at = end;
        Some(dice)
    }
}
