//! A table with its heading, in no format yet.

use crate::input::plain;

/// All of it is plain text.
#[derive(Clone, Debug, PartialEq)]
pub struct Excerpt {
    pub title: String,
    /// The paragraphs between the heading and the table.
    pub lead: Vec<String>,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// What stands before a row's first cell where there is no header to say what that is.
    label: &'static str,
}

impl Excerpt {
    pub(super) fn new(
        title: String,
        lead: Vec<String>,
        header: [&str; 2],
        label: &'static str,
        rows: Vec<[String; 2]>,
    ) -> Excerpt {
        Excerpt {
            title,
            lead,
            header: header.map(str::to_owned).into(),
            rows: rows.into_iter().map(Vec::from).collect(),
            label,
        }
    }

    /// A line for each paragraph and each row. Long lines are not broken, so that a page can set them as it likes.
    pub fn text(&self) -> String {
        let row = |cells: &Vec<String>| {
            let change = cells.get(2).filter(|it| !it.is_empty()).map_or(String::new(), |it| format!("  [{it}]"));
            format!("{}{}: {}{change}", self.label, cells[0], cells[1])
        };
        let gap = (!self.lead.is_empty() && !self.rows.is_empty()).then(String::new);
        let lines = [self.title.clone(), String::new()].into_iter().chain(self.lead.iter().cloned()).chain(gap);
        lines.chain(self.rows.iter().map(row)).map(|line| plain(&line) + "\n").collect()
    }

    /// This table with a further column, which says of each row that differs from `earlier` what it was.
    pub fn against(&self, earlier: &Excerpt) -> Excerpt {
        let find =
            |table: &Excerpt, label: &str| table.rows.iter().find(|row| row[0] == label).map(|row| row[1].clone());
        let marked = |row: &Vec<String>| {
            let change = match find(earlier, &row[0]) {
                Some(before) if before == row[1] => String::new(),
                Some(before) => format!("Was: {before}"),
                None => "New.".to_owned(),
            };
            vec![row[0].clone(), row[1].clone(), change]
        };
        let gone = earlier.rows.iter().filter(|row| find(self, &row[0]).is_none());
        let gone = gone.map(|row| vec![row[0].clone(), "Removed.".to_owned(), format!("Was: {}", row[1])]);
        let new_lead =
            self.lead.iter().map(|it| if earlier.lead.contains(it) { it.clone() } else { format!("{it} [New.]") });
        let old_lead = earlier.lead.iter().filter(|it| !self.lead.contains(it)).map(|it| format!("[Was: {it}]"));
        Excerpt {
            title: self.title.clone(),
            lead: new_lead.chain(old_lead).collect(),
            header: [&self.header[..2], &["Change".to_owned()]].concat(),
            rows: self.rows.iter().map(marked).chain(gone).collect(),
            label: self.label,
        }
    }
}
