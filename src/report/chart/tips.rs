//! What a chart tells of the mark under the pointer, and which matchup that mark opens.

use maud::html;
use serde::{Deserialize, Serialize};

use super::canvas::Tip;

/// Whom a mark is about, as far as its chart tells.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Subject {
    pub fighter: Option<String>,
    pub foe: Option<String>,
    pub level: Option<i32>,
}

/// The subjects of a chart's lines, bars or rows, and of a heat map's columns. A mark has both.
#[derive(Default)]
pub struct Subjects {
    pub rows: Vec<Subject>,
    pub columns: Vec<Subject>,
}

impl Subject {
    pub fn of(fighter: &str, foe: Option<&str>) -> Subject {
        Subject { fighter: Some(fighter.to_owned()), foe: foe.map(str::to_owned), level: None }
    }

    pub fn at(level: i32) -> Subject {
        Subject { level: Some(level), ..Subject::default() }
    }
}

impl Subjects {
    fn of(&self, tip: &Tip) -> Option<Subject> {
        let row = self.rows.get(tip.row)?.clone();
        let column = tip.column.and_then(|column| self.columns.get(column)).cloned().unwrap_or_default();
        let level = row.level.or(column.level).or(tip.x.map(|x| x.round() as i32));
        Some(Subject { fighter: row.fighter, foe: row.foe.or(column.foe), level })
    }

    /// An unpainted rectangle over each mark, for a script to read.
    pub(super) fn svg(&self, tips: &[Tip]) -> String {
        let marks = html! {
            g.marks fill="none" {
                @for tip in tips {
                    @let ((left, top), (right, bottom)) = (tip.from, tip.to);
                    @let subject = self.of(tip).and_then(|subject| serde_json::to_string(&subject).ok());
                    rect x=(left.round()) y=(top.round()) width=((right - left).round()) height=((bottom - top).round())
                        data-tip=(tip.lines.join("\n")) data-subject=[subject] {}
                }
            }
        };
        marks.into_string()
    }
}
