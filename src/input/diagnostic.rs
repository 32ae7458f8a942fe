//! Errors and warnings as data. Each keeps its place, and becomes text only where it is shown.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// More errors than this are one mistake many times over.
pub(super) const MAX_ERRORS: usize = 50;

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

    /// Counted from 1.
    pub fn line_number(&self) -> usize {
        1 + self.source.text.as_bytes()[..self.span.start].iter().filter(|&&byte| byte == b'\n').count()
    }

    /// `file:line`.
    pub fn line(&self) -> String {
        // Results record their warnings, and must not depend on the folder that a file was run from.
        let name = Path::new(&self.source.name).file_name().unwrap_or_default();
        format!("{}:{}", name.display(), self.line_number())
    }

    pub fn is(&self, other: &Place) -> bool {
        self.span == other.span && Arc::ptr_eq(&self.source, &other.source)
    }
}

/// One error or one warning.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// What is wrong, and how to mend it.
    pub message: String,
    /// A file that cannot be read, for one, has no line to show.
    pub place: Option<Place>,
}

impl Diagnostic {
    pub fn new(message: impl fmt::Display) -> Diagnostic {
        Diagnostic { message: message.to_string(), place: None }
    }

    pub fn at(place: &Place, message: impl fmt::Display) -> Diagnostic {
        Diagnostic { place: Some(place.clone()), ..Diagnostic::new(message) }
    }

    /// As a terminal shows an error: the message over the place's first line, which it underlines.
    fn as_error(&self) -> String {
        let Some(Place { source, span }) = &self.place else { return format!("error: {}", self.message) };
        let text = &source.text;
        let start = text.floor_char_boundary(span.start);
        let end = text.ceil_char_boundary(span.end).max(start);
        let end = text[start..end].find(['\r', '\n']).map_or(end, |length| start + length);
        let snippet = Snippet::source(text).path(&source.name).annotation(AnnotationKind::Primary.span(start..end));
        Renderer::plain().render(&[Level::ERROR.primary_title(abridged(&self.message)).element(snippet)])
    }
}

/// On one line, after its `file:line`, as a result records a warning.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Some(place) => write!(f, "{}: {}", place.line(), self.message),
            None => f.write_str(&self.message),
        }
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

/// What is wrong with a file or an argument. It displays every error with its line and its remedy.
#[derive(Clone, Debug)]
pub struct InputError {
    /// At least one, in the order of their lines.
    pub errors: Vec<Diagnostic>,
}

impl InputError {
    /// An error that has no line to show.
    pub(crate) fn new(message: impl fmt::Display) -> InputError {
        InputError { errors: vec![Diagnostic::new(message)] }
    }

    pub(crate) fn at(place: &Place, message: &str) -> InputError {
        InputError { errors: vec![Diagnostic::at(place, message)] }
    }

    /// The first error's own words, to quote in another message or in a summary.
    pub(crate) fn message(&self) -> &str {
        &self.errors[0].message
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.errors.iter().map(Diagnostic::as_error).collect::<Vec<_>>().join("\n\n"))?;
        if self.errors.len() == MAX_ERRORS {
            write!(f, "\n\nThese are the first {MAX_ERRORS} errors, and there may be more.")?;
        }
        Ok(())
    }
}

impl std::error::Error for InputError {}
