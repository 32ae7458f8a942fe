//! Gathers what one reading of a document finds: its errors, its warnings and the content that it used.

use std::cell::RefCell;
use std::fmt;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::diagnostic::{Diagnostic, InputError, MAX_ERRORS, Place};
use super::names::unknown;

/// Collects all that is wrong with an input, so that one run reports it all.
#[derive(Debug, Default)]
pub struct Problems {
    errors: RefCell<Vec<(Place, String)>>,
    /// Lines that were not TOML. What stands in for them draws no second error.
    muted: RefCell<Vec<Place>>,
    /// Each message once for each place, by where that starts.
    warnings: RefCell<IndexMap<(usize, String), Place>>,
    used: RefCell<IndexSet<Piece>>,
    is_brief: bool,
}

/// A piece of content: its top-level table, and its place there.
pub type Piece = (&'static str, usize);

const MAX_WARNINGS: usize = 100;

impl Problems {
    /// For a study's variant of a valid scenario: content that nobody uses goes unread, and warnings are not sought.
    pub fn brief() -> Problems {
        Problems { is_brief: true, ..Problems::default() }
    }

    pub fn is_thorough(&self) -> bool {
        !self.is_brief
    }

    pub(super) fn note_use(&self, piece: Piece) {
        self.used.borrow_mut().insert(piece);
    }

    /// The content that was taken from a [`Shelf`](super::Shelf), in the order of its first use.
    pub fn used(&self) -> Vec<Piece> {
        self.used.borrow().iter().copied().collect()
    }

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
    pub fn finish(self) -> Result<Vec<Diagnostic>, InputError> {
        let mut errors = self.errors.into_inner();
        if errors.is_empty() {
            let warnings = self.warnings.into_inner();
            let more = warnings.len().saturating_sub(MAX_WARNINGS);
            let first = warnings.iter().take(MAX_WARNINGS).map(|((_, message), place)| Diagnostic::at(place, message));
            return Ok(first.chain((more > 0).then(|| Diagnostic::new(format!("and {more} more")))).collect());
        }
        errors.sort_by(|(x, _), (y, _)| (&x.source.name, x.span.start).cmp(&(&y.source.name, y.span.start)));
        Err(InputError { errors: errors.iter().map(|(place, message)| Diagnostic::at(place, message)).collect() })
    }
}
