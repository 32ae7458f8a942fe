//! Errors and warnings that point at a line.

use std::cell::RefCell;
use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use indexmap::IndexMap;

use super::unknown;

/// A file, a piece of built-in content or a command-line argument.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
}

/// A stretch of a [`Source`].
#[derive(Clone, Debug)]
pub struct Place {
    pub source: Arc<Source>,
    pub span: Range<usize>,
}

impl Place {
    /// All of a text.
    pub fn whole(name: &str, text: &str) -> Place {
        Place { source: Arc::new(Source { name: name.to_owned(), text: text.to_owned() }), span: 0..text.len() }
    }

    pub fn at(&self, span: Range<usize>) -> Place {
        Place { source: Arc::clone(&self.source), span }
    }

    /// `file:line`.
    pub fn line(&self) -> String {
        let breaks = self.source.text.as_bytes()[..self.span.start].iter().filter(|&&byte| byte == b'\n').count();
        // Results record their warnings, and must not depend on the folder that a file was run from.
        let name = Path::new(&self.source.name).file_name().unwrap_or_default();
        format!("{}:{}", name.display(), breaks + 1)
    }

    fn is(&self, other: &Place) -> bool {
        self.span == other.span && Arc::ptr_eq(&self.source, &other.source)
    }

    /// The message over the place's first line, which it underlines.
    fn show(&self, message: &str) -> String {
        let text = &self.source.text;
        let start = text.floor_char_boundary(self.span.start);
        let end = text.ceil_char_boundary(self.span.end).max(start);
        let end = text[start..end].find(['\r', '\n']).map_or(end, |length| start + length);
        let snippet =
            Snippet::source(text).path(&self.source.name).annotation(AnnotationKind::Primary.span(start..end));
        Renderer::plain().render(&[Level::ERROR.primary_title(abridged(message)).element(snippet)])
    }
}

/// A message that quotes a very long value keeps its start, and its end with the remedy.
fn abridged(message: &str) -> String {
    const END: usize = 400;
    if message.len() <= 2 * END {
        return message.to_owned();
    }
    let (head, tail) = (message.floor_char_boundary(END), message.ceil_char_boundary(message.len() - END));
    format!("{}…{}", &message[..head], &message[tail..])
}

/// Collects all that is wrong with an input, so that one run reports it all.
#[derive(Debug, Default)]
pub struct Problems {
    errors: RefCell<Vec<(Place, String)>>,
    /// Lines that were not TOML. What stands in for them draws no second error.
    muted: RefCell<Vec<Place>>,
    /// By where they start, since finding a line's number costs a pass over its file.
    warnings: RefCell<IndexMap<(usize, String), Place>>,
}

/// More errors than this are one mistake many times over.
const MAX_ERRORS: usize = 50;
const MAX_WARNINGS: usize = 100;

impl Problems {
    /// The message says what is wrong and how to mend it.
    pub fn error(&self, place: &Place, message: impl Into<String>) {
        let (message, mut errors) = (message.into(), self.errors.borrow_mut());
        // A key in `[defaults]` is read for every fighter at every level.
        let is_new = !errors.iter().any(|(other, said)| other.is(place) && *said == message);
        let mutes = |line: &Place| Arc::ptr_eq(&line.source, &place.source) && line.span.contains(&place.span.start);
        if errors.len() < MAX_ERRORS && is_new && !self.muted.borrow().iter().any(mutes) {
            errors.push((place.clone(), message));
        }
    }

    /// Reports a word that is no known `kind`. Finding the nearest is slow, so it is done only where it will show.
    pub fn unknown<S: AsRef<str>>(&self, place: &Place, kind: &str, word: &str, known: impl IntoIterator<Item = S>) {
        let start = format!("unknown {kind} `{word}`");
        let is_new = !self.errors.borrow().iter().any(|(other, said)| other.is(place) && said.starts_with(&start));
        if is_new && !self.is_full() {
            self.error(place, unknown(kind, word, known));
        }
    }

    pub(super) fn mute(&self, line: Place) {
        self.muted.borrow_mut().push(line);
    }

    pub fn warn(&self, place: &Place, message: impl fmt::Display) {
        self.warnings.borrow_mut().entry((place.span.start, message.to_string())).or_insert_with(|| place.clone());
    }

    /// Whether more errors would go unreported, so that a long reading may as well stop.
    pub fn is_full(&self) -> bool {
        self.errors.borrow().len() == MAX_ERRORS
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.borrow().is_empty()
    }

    /// The errors in the order of their lines, or with none the warnings.
    pub fn finish(self) -> Result<Vec<String>, InputError> {
        let mut errors = self.errors.into_inner();
        if errors.is_empty() {
            let warnings = self.warnings.into_inner();
            let line = |((_, message), place): (&(usize, String), &Place)| format!("{}: {message}", place.line());
            let more = warnings.len().checked_sub(MAX_WARNINGS + 1).map(|more| format!("and {} more", more + 1));
            return Ok(warnings.iter().take(MAX_WARNINGS).map(line).chain(more).collect());
        }
        errors.sort_by(|(x, _), (y, _)| (&x.source.name, x.span.start).cmp(&(&y.source.name, y.span.start)));
        let mut shown: Vec<String> = errors.iter().map(|(place, message)| place.show(message)).collect();
        if shown.len() == MAX_ERRORS {
            shown.push(format!("These are the first {MAX_ERRORS} errors, and there may be more."));
        }
        Err(InputError { shown: shown.join("\n\n") })
    }
}

/// What is wrong with a file or an argument. It displays every error with its line and its remedy.
#[derive(Clone, Debug)]
pub struct InputError {
    shown: String,
}

impl InputError {
    /// An error that has no line to show.
    pub(crate) fn new(message: impl fmt::Display) -> InputError {
        InputError { shown: format!("error: {message}") }
    }

    pub(crate) fn at(place: &Place, message: &str) -> InputError {
        InputError { shown: place.show(message) }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shown)
    }
}

impl std::error::Error for InputError {}
