//! What keeps a tuned level table one that a designer would print.

use crate::systems::knobs::{Change, Reshaping};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// A level may be left with nothing to give.
    pub may_empty: bool,
    /// An ability moves by at most so many levels.
    pub move_by: i32,
    /// A finishing move is never brought forward to a level before this one.
    pub finishers_from: i32,
}

impl Limits {
    pub const USUAL: Limits = Limits { may_empty: false, move_by: 3, finishers_from: 10 };

    /// Whether it can be part of a printable set at all.
    pub fn admit(self, change: &Change) -> bool {
        let Some(Reshaping { from: Some((from, _)), to: Some(to), is_finishing, .. }) = change.reshapes else {
            return true;
        };
        (to - from).abs() <= self.move_by && !(is_finishing && to < from.min(self.finishers_from))
    }

    /// Whether these can be made together. One may take the last thing from a level that another fills.
    pub fn allow<'a>(self, changes: impl Iterator<Item = &'a Change>) -> bool {
        let all: Vec<&Reshaping> = changes.filter_map(|change| change.reshapes.as_ref()).collect();
        let empties = |one: &&Reshaping| {
            let of_table = || all.iter().filter(|other| other.table == one.table);
            one.from.is_some_and(|(level, gave)| {
                of_table().filter(|it| it.from == one.from).count() >= gave && of_table().all(|it| it.to != Some(level))
            })
        };
        self.may_empty || !all.iter().any(empties)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn change(from: Option<(i32, usize)>, to: Option<i32>, is_finishing: bool) -> Change {
        let reshapes = Some(Reshaping { table: "own".to_owned(), from, to, is_finishing });
        Change { words: String::new(), settings: Vec::new(), is_new: false, reshapes }
    }

    #[test]
    fn an_ability_moves_a_few_levels_and_a_finishing_move_stays_late() {
        let admits = |from, to, is_finishing| Limits::USUAL.admit(&change(Some((from, 2)), Some(to), is_finishing));
        assert_eq!(
            [(7, 4), (7, 10), (7, 3), (7, 11)].map(|(from, to)| admits(from, to, false)),
            [true, true, false, false]
        );
        assert_eq!(
            [(12, 10), (7, 8), (12, 9), (7, 6)].map(|(from, to)| admits(from, to, true)),
            [true, true, false, false]
        );
    }

    #[test]
    fn no_set_of_changes_empties_a_level() {
        let (one_of_two, filler) = (change(Some((3, 2)), None, false), change(None, Some(3), false));
        let other = change(Some((3, 2)), Some(4), false);
        assert!(Limits::USUAL.allow([&one_of_two].into_iter()));
        assert!(!Limits::USUAL.allow([&one_of_two, &other].into_iter()));
        assert!(Limits::USUAL.allow([&one_of_two, &other, &filler].into_iter()));
        assert!(Limits { may_empty: true, ..Limits::USUAL }.allow([&one_of_two, &other].into_iter()));
    }
}
