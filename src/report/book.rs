//! The book's tables as Markdown, as HTML, and as blocks of a page.

use maud::{DOCTYPE, PreEscaped, html};

use super::escape::markdown;
use super::page::{Block, Section, TextTable, block_markdown};
use super::text::plain;
use crate::book::Excerpt;

/// For paper, and for pasting into a word processor.
const STYLE: &str = "body { max-width: 42em; margin: 2em auto; padding: 0 1em; font: 11pt/1.4 Georgia, serif } \
    section { break-inside: avoid } h2 { margin: 1.4em 0 .4em } p { margin: .3em 0 } \
    table { width: 100%; margin-top: .8em; border-collapse: collapse } \
    th, td { padding: .25em .6em; border-bottom: 1px solid #ccc; text-align: left; vertical-align: top } \
    th { border-color: #000 } td:first-child { width: 1%; font-weight: bold; white-space: nowrap }";

fn table(excerpt: &Excerpt) -> TextTable {
    TextTable { header: excerpt.header.clone(), rows: excerpt.rows.clone(), ..TextTable::default() }
}

/// Tables with their changes marked, for a page and for the terminal.
pub fn changed(excerpts: &[Excerpt]) -> Section {
    as_section("The changed tables", excerpts)
}

pub fn as_section(heading: &str, excerpts: &[Excerpt]) -> Section {
    let blocks = |excerpt: &Excerpt| {
        let paragraphs = excerpt.lead.clone().into_iter().map(Block::Text);
        let title = &excerpt.title;
        [if excerpt.rows.is_empty() { Block::text(title) } else { table(excerpt).captioned(title) }]
            .into_iter()
            .chain(paragraphs)
            .map(Block::printed)
    };
    Section::new(heading, excerpts.iter().flat_map(blocks))
}

pub fn as_markdown(excerpts: &[Excerpt]) -> String {
    let section = |excerpt: &Excerpt| {
        let rows = (!excerpt.rows.is_empty()).then(|| table(excerpt).block());
        let blocks = excerpt.lead.iter().cloned().map(Block::Text).chain(rows);
        let blocks: Vec<String> = blocks.map(|block| block_markdown(&block)).collect();
        format!("## {}\n\n{}\n", markdown(&excerpt.title), blocks.join("\n\n"))
    };
    excerpts.iter().map(section).collect::<Vec<_>>().join("\n")
}

/// One file that needs no network and runs no script.
pub fn as_html(excerpts: &[Excerpt]) -> String {
    let title = if let [only] = excerpts { plain(&only.title) } else { "Combat tables".to_owned() };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head { meta charset="utf-8"; title { (title) } style { (PreEscaped(STYLE)) } }
            body {
                @for excerpt in excerpts {
                    "\n"
                    section {
                        h2 { (plain(&excerpt.title)) } "\n"
                        @for paragraph in &excerpt.lead { p { (plain(paragraph)) } "\n" }
                        @if !excerpt.rows.is_empty() {
                            table {
                                thead { tr { @for title in &excerpt.header { th { (title) } } } } "\n"
                                tbody { @for row in &excerpt.rows { tr { @for cell in row { td { (plain(cell)) } } } "\n" } }
                            }
                        }
                    }
                }
            }
        }
    };
    page.into_string() + "\n"
}
