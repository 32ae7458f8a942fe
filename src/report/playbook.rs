//! A playbook as one table.

use super::columns::Columns;
use super::frame::Frame;
use crate::study::playbook::Playbook;

pub fn frame(playbook: &Playbook) -> Frame {
    let mut columns = Columns::new(&playbook.rows).text("situation", |row| row.situation);
    for (name, counter) in &playbook.counters {
        for (at, end) in ["from", "to"].into_iter().enumerate() {
            columns = columns.whole(&format!("{name}.{end}"), |row| row.counters[counter.index()][at]);
        }
    }
    for (at, name) in playbook.variables.iter().enumerate() {
        columns = columns.whole(name, |row| row.values[at]);
    }
    columns
        .text("legal", |row| row.legal.join(" "))
        .text("choice", |row| &row.choice)
        .maybe_text("next_best", |row| row.next.as_ref().map(|(name, _)| name))
        .real("next_best_loses", |row| row.next.as_ref().map(|(_, loss)| (loss * 1e4).round() / 100.0))
        .real("times_a_duel", |row| row.times)
        .frame()
}
