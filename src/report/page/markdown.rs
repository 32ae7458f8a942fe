//! A page as Markdown, for a git host or a CI summary.

use super::model::{Block, Page, TextTable, href};
use crate::report::escape::markdown;
use crate::report::text::{plain, plain_lines, spans};
use crate::study::judge::Verdict;

impl Page {
    /// Charts are links to the SVG files beside it.
    pub fn markdown(&self) -> String {
        let mut parts = vec![format!("# {}", markdown(&self.title)), markdown(&self.summary)];
        if let Some(banner) = &self.banner {
            let sign = match banner.verdict {
                Verdict::Pass => '✅',
                Verdict::Fail => '❌',
                Verdict::Undecided => '❔',
            };
            parts.push(format!("> {sign} **{}**\n{}", sentence(&banner.headline), list("> - ", &banner.details)));
        }
        parts.push(list("- ", &self.findings));
        let (open, folded) = self.split_cautions();
        if !open.is_empty() {
            parts.push(format!("> **Keep in mind**\n{}", list("> - ", open)));
        }
        parts.extend(folded.iter().map(block));
        for section in self.filled_sections() {
            parts.push(format!("## {}", markdown(&section.heading)));
            parts.extend(section.blocks.iter().map(block));
        }
        let parts: Vec<&str> = parts.iter().map(|part| part.trim_end()).filter(|part| !part.is_empty()).collect();
        parts.join("\n\n") + "\n"
    }
}

/// Between backticks a `|` would still end a table's cell, and some readers find links and tags even there. Escapes do
/// not work between backticks, so such code goes between tags.
fn sentence(text: &str) -> String {
    let text = plain(text);
    let piece = |(at, (piece, is_code)): (usize, (&str, bool))| match is_code {
        true if piece.contains(['|', '<', '[']) => format!("<code>{}</code>", markdown(piece)),
        true => format!("`{piece}`"),
        false if at > 0 && piece.starts_with(' ') => format!(" {}", markdown(piece)),
        false => markdown(piece),
    };
    spans(&text).into_iter().enumerate().map(piece).collect()
}

fn list(bullet: &str, items: &[String]) -> String {
    items.iter().map(|item| format!("{bullet}{}", sentence(item))).collect::<Vec<_>>().join("\n")
}

pub(in crate::report) fn block(contents: &Block) -> String {
    match contents {
        Block::Text(text) => sentence(text),
        Block::List(items) => list("- ", items),
        Block::Table(contents) => table(contents),
        Block::Chart(chart) => format!("![{}]({}.svg)", markdown(&chart.title), chart.name),
        Block::Code(code) => {
            let longest_run = code.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(longest_run.max(2) + 1);
            format!("{fence}text\n{}\n{fence}", plain_lines(code))
        }
        Block::Folded(title, inner) => {
            let summary = maud::html! { summary { (plain(title)) } }.into_string();
            let inner: Vec<String> = inner.iter().map(block).collect();
            format!("<details>{summary}\n\n{}\n\n</details>", inner.join("\n\n"))
        }
        Block::Printed(inner) => block(inner),
        Block::Links(links) => {
            let links = links.iter().map(|(label, path)| format!("- [{}]({})", markdown(label), href(path)));
            links.collect::<Vec<_>>().join("\n")
        }
    }
}

fn table(table: &TextTable) -> String {
    let line = |cells: &Vec<String>| {
        format!("| {} |", cells.iter().map(|cell| sentence(cell)).collect::<Vec<_>>().join(" | "))
    };
    let rule: String = table.figures().iter().map(|&is_figure| if is_figure { "--:|" } else { "---|" }).collect();
    let rows: String = table.rows.iter().map(|row| line(row) + "\n").collect();
    let (caption, footnote) = (sentence(&table.caption), sentence(&table.footnote));
    format!("{caption}\n\n{}\n|{rule}\n{rows}\n{footnote}", line(&table.header)).trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_stays_code_whatever_it_holds() {
        assert_eq!(sentence("`jab` if `a < b`, or `[x|y]`"), r"`jab` if <code>a \< b</code>, or <code>\[x\|y\]</code>");
    }
}
