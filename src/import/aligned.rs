//! Columns that only spaces line up.

use std::ops::Range;

/// The stretches of a line that several spaces part, each with the places of its letters.
pub fn cells(line: &str) -> Vec<(Range<usize>, &str)> {
    let (mut cells, mut at) = (Vec::new(), 0);
    for part in line.split("  ") {
        let (cell, start) = (part.trim(), at + usize::from(part.starts_with(' ')));
        cells.extend((!cell.is_empty()).then(|| (start..start + cell.chars().count(), cell)));
        at += part.chars().count() + 2;
    }
    cells
}

/// A cell for each title, or `None` if some are empty and the others do not each stand under one title.
pub fn under<'a>(titles: &[(Range<usize>, &str)], line: &'a str) -> Option<Vec<&'a str>> {
    let cells = cells(line);
    if cells.len() == titles.len() {
        return Some(cells.into_iter().map(|(_, cell)| cell).collect());
    }
    let mut row = vec![""; titles.len()];
    for (places, cell) in cells {
        let mut above =
            (0..titles.len()).filter(|&at| titles[at].0.start < places.end && places.start < titles[at].0.end);
        let column = above.next().filter(|&at| above.next().is_none() && row[at].is_empty())?;
        row[column] = cell;
    }
    Some(row)
}
