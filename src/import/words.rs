//! Text as words, and a cursor that matches patterns of them.

use std::ops::Range;

use crate::dice::Dice;

const NUMBERS: &str = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
                       sixteen seventeen eighteen nineteen twenty";
/// Their full stops end no sentence.
const ABBREVIATIONS: [&str; 4] = ["s.d.c.", "p.s.", "p.p.", "p.e."];

/// A run of letters and digits in lower case, or one mark.
pub struct Word {
    pub text: String,
    pub span: Range<usize>,
}

pub fn split(text: &str) -> Vec<Word> {
    let (mut words, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let is_next = |short: &&str| rest.get(..short.len()).is_some_and(|it| it.eq_ignore_ascii_case(short));
        let run = rest.find(|letter: char| !letter.is_alphanumeric()).unwrap_or(rest.len());
        let length = ABBREVIATIONS.into_iter().find(is_next).map_or(run.max(first.len_utf8()), str::len);
        // A hyphen between letters is a space, so that "knock-out" is "knock out".
        let joins = first == '-'
            && text[..at].ends_with(char::is_alphabetic)
            && rest[1..].trim_start_matches('\n').starts_with(char::is_alphabetic);
        if !first.is_whitespace() && !joins && !matches!(first, '*' | '"' | '“' | '”') {
            let word = match first {
                '–' | '—' | '−' => "-".to_owned(),
                '&' => "and".to_owned(),
                '.' => ".".to_owned(),
                _ => rest[..length].to_lowercase().replace('.', ""),
            };
            words.push(Word { text: word, span: at..at + length });
        }
        at += length;
    }
    words
}

/// Digits, or a number up to twenty as a word.
pub fn number(word: &str) -> Option<i64> {
    let spelt = || NUMBERS.split_whitespace().position(|name| name == word).map(|at| at as i64 + 1);
    word.parse::<u16>().ok().map(i64::from).or_else(spelt)
}

/// `martial-arts` for `MARTIAL ARTS`.
pub fn slug(title: &str) -> String {
    let words = title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase()
}

/// A style's name out of the heading over its table.
pub fn name_in(heading: &str) -> String {
    let slug = format!("-{}-", slug(heading)).replace("-hand-to-hand-", "-");
    slug.strip_prefix("-combat-").unwrap_or(&slug).trim_matches('-').to_owned()
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub words: &'a [Word],
    pub at: usize,
}

impl<'a> Cursor<'a> {
    /// The next word; empty at the end.
    pub fn peek(&self) -> &'a str {
        self.words.get(self.at).map_or("", |word| &word.text)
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
                if part.trim_end_matches('?').split('|').any(|word| word == cursor.peek()) {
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

    pub fn number(&mut self) -> Option<i64> {
        number(self.peek()).inspect(|_| self.at += 1)
    }

    pub fn sign(&mut self) -> Option<i64> {
        self.need("+").map(|()| 1).or_else(|| self.need("-").map(|()| -1))
    }

    /// Dice such as `2D6` or `1D6+2`, where a `+2` that is a bonus to something is left alone.
    pub fn dice(&mut self) -> Option<Dice> {
        let dice: Dice = self.peek().parse().ok().filter(|_| self.peek().contains('d'))?;
        let end = self.words[self.at].span.end;
        self.at += 1;
        let touches = self.words.get(self.at).is_some_and(|next| next.span.start == end);
        let flat = self.attempt(|it| Some(it.sign()? * it.number()?).filter(|_| touches || !it.sees("to|on")));
        Some(dice.plus(&Dice::fixed(flat.unwrap_or(0) as i32)))
    }

    /// The lowest of natural rolls that run up to 20: `18, 19 or 20`, `17-20`, `19 or better`, `20`.
    pub fn naturals(&mut self) -> Option<i64> {
        self.attempt(|cursor| {
            let lowest = cursor.number().filter(|lowest| (1..=20).contains(lowest))?;
            let open = cursor.eat("or|and better|higher|more|above|up|greater")
                || cursor.eat("-|to|through 20|twenty")
                || cursor.attempt(|it| it.need("+").filter(|()| number(it.peek()).is_none())).is_some();
            for next in (lowest + 1..=20).filter(|_| !open) {
                cursor.eat(",|/? or|and?");
                cursor.number().filter(|&number| number == next)?;
            }
            Some(lowest)
        })
    }
}
