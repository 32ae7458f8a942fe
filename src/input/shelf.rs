//! Named content, such as styles or weapons. A piece can be had only from its shelf, which records each use, and so a
//! result's inputs are what its readers took.

use std::cell::OnceCell;

use super::field::{Field, Shape};
use super::keys::Keys;
use super::problems::Problems;
use super::tree::{Entry, Node};

/// Makes a piece from its name and its keys, with those that it inherits.
type Reader<'a, T> = Box<dyn Fn(&str, Keys<'_>) -> T + 'a>;

/// The pieces under one top-level table. Each is read once, when it is first wanted.
pub struct Shelf<'a, T> {
    section: &'static str,
    /// What each piece takes.
    field: &'a Field,
    pub entries: &'a [Entry],
    /// Each with the places of those that it extends.
    pieces: Vec<OnceCell<(T, Vec<usize>)>>,
    reader: Reader<'a, T>,
    problems: &'a Problems,
}

impl<'a, T> Shelf<'a, T> {
    /// A thorough reading reads every piece at once, for its errors.
    pub fn new(root: Keys<'a>, section: &'static str, reader: impl Fn(&str, Keys<'_>) -> T + 'a) -> Shelf<'a, T> {
        let field = root.inner(section).any.as_deref().expect("a section's keys are the user's own names");
        let entries = root.section(section);
        let pieces = entries.iter().map(|_| OnceCell::new()).collect();
        let shelf = Shelf { section, field, entries, pieces, reader: Box::new(reader), problems: root.problems };
        if root.problems.is_thorough() {
            for at in 0..entries.len() {
                shelf.piece(at);
            }
        }
        shelf
    }

    fn noun(&self) -> &'static str {
        self.section.trim_end_matches('s')
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a, T> {
        self.entries.iter().map(|entry| entry.key.as_str())
    }

    fn read(&self, name: &str, node: &Node, problems: &Problems) -> (T, Vec<usize>) {
        let form = self.field.shape.form().expect("a piece can be a table");
        let extends = form.field("extends").map(|_| node.with_ancestors(self.noun(), self.entries, problems));
        let node = extends.as_ref().map_or(node, |(whole, _)| whole);
        // Where a piece may be something else too, as a tactic may be a plain list, its reader judges that.
        let is_other = node.as_table().is_none() && matches!(self.field.shape, Shape::Either(_));
        let keys = if is_other { Keys { node, form, problems } } else { Keys::new(node, form, problems) };
        ((self.reader)(name, keys), extends.map(|(_, ancestors)| ancestors).unwrap_or_default())
    }

    fn piece(&self, at: usize) -> &(T, Vec<usize>) {
        self.pieces[at].get_or_init(|| self.read(&self.entries[at].key, &self.entries[at].node, self.problems))
    }

    /// `user` is the reading that uses it.
    fn take(&self, at: usize, user: &Problems) -> &T {
        let (piece, ancestors) = self.piece(at);
        [at].iter().chain(ancestors).for_each(|&at| user.note_use((self.section, at)));
        piece
    }

    /// Every piece, for a study to choose from. That uses none of them.
    pub fn all(&self) -> Vec<&T> {
        (0..self.entries.len()).map(|at| &self.piece(at).0).collect()
    }

    /// The piece of exactly this name.
    pub fn get(&self, name: &str, user: &Problems) -> Option<&T> {
        self.names().position(|other| other == name).map(|at| self.take(at, user))
    }

    /// The piece that a value names. An unknown name is an error.
    pub fn pick(&self, node: &Node, user: &Problems) -> Option<&T> {
        node.one_of(self.noun(), self.names(), user).map(|at| self.take(at, user))
    }

    /// What can be made of the first `most` pieces. One of which nothing comes is not used.
    pub fn make_each<R>(&self, most: usize, user: &Problems, make: impl Fn(&T) -> Option<R>) -> Vec<(&T, R)> {
        let made = |at| make(&self.piece(at).0).map(|made| (self.take(at, user), made));
        (0..self.entries.len().min(most)).filter_map(made).collect()
    }

    /// A piece by its name, or one written out in place, which may extend a named one.
    pub fn named_or_written(&self, node: &Node, user: &Problems) -> Option<T>
    where
        T: Clone,
    {
        if node.as_text().is_some() {
            return self.pick(node, user).cloned();
        }
        let (piece, ancestors) = self.read(self.noun(), node, user);
        ancestors.into_iter().for_each(|at| user.note_use((self.section, at)));
        Some(piece)
    }
}
