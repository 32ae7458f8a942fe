//! Errors and warnings that point at a line.

use std::cell::RefCell;
use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use indexmap::IndexSet;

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

    /// The message over the place's first line, which it underlines.
    fn show(&self, message: &str) -> String {
        let text = &self.source.text;
        let start = text.floor_char_boundary(self.span.start);
        let end = text.ceil_char_boundary(self.span.end).max(start);
        let end = text[start..end].find(['\r', '\n']).map_or(end, |length| start + length);
        let snippet =
            Snippet::source(text).path(&self.source.name).annotation(AnnotationKind::Primary.span(start..end));
        Renderer::plain().render(&[Level::ERROR.primary_title(message).element(snippet)])
    }
}

/// Collects all that is wrong with an input, so that one run reports it all.
#[derive(Debug, Default)]
pub struct Problems {
    errors: RefCell<Vec<(Place, String)>>,
    warnings: RefCell<IndexSet<String>>,
}

/// More errors than this are one mistake many times over.
const MAX_ERRORS: usize = 50;

impl Problems {
    /// The message says what is wrong and how to mend it.
    pub fn error(&self, place: &Place, message: impl Into<String>) {
        let (message, mut errors) = (message.into(), self.errors.borrow_mut());
        // A key in `[defaults]` is read for every fighter at every level.
        let same_place = |other: &Place| other.span == place.span && Arc::ptr_eq(&other.source, &place.source);
        if errors.len() < MAX_ERRORS && !errors.iter().any(|(other, said)| same_place(other) && *said == message) {
            errors.push((place.clone(), message));
        }
    }

    pub fn warn(&self, place: &Place, message: impl fmt::Display) {
        self.warnings.borrow_mut().insert(format!("{}: {message}", place.line()));
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.borrow().is_empty()
    }

    /// The errors in the order of their lines, or with none the warnings.
    pub fn finish(self) -> Result<Vec<String>, InputError> {
        let mut errors = self.errors.into_inner();
        if errors.is_empty() {
            return Ok(self.warnings.into_inner().into_iter().collect());
        }
        errors.sort_by(|(x, _), (y, _)| (&x.source.name, x.span.start).cmp(&(&y.source.name, y.span.start)));
        let shown: Vec<String> = errors.iter().map(|(place, message)| place.show(message)).collect();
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
