//! A page as one HTML file that needs no network and runs no script, or as a part of the workbench's screen.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::model::{Block, Page, TextTable, href};
use crate::report::text::{plain, plain_lines, spans};
use crate::study::judge::Verdict;

const STYLE: &str = include_str!("style.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

impl Page {
    pub fn html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    link rel="icon" href="data:,";
                    title { (plain(&self.title)) }
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    (self.header())
                    nav {
                        @for (number, section) in self.filled_sections().enumerate() {
                            a href={ "#s" (number) } { (plain(&section.heading)) }
                        }
                    }
                    main {
                        @for (number, section) in self.filled_sections().enumerate() {
                            "\n"
                            section id={ "s" (number) } { h2 { (plain(&section.heading)) } (blocks(&section.blocks, None)) }
                        }
                    }
                }
            }
        };
        page.into_string() + "\n"
    }

    /// For a screen on which its charts are this wide. It has no folder, and so no links.
    pub fn fragment(&self, width: f64) -> String {
        let fragment = html! {
            (self.header())
            @for section in self.filled_sections() {
                section {
                    @if !section.heading.is_empty() { h2 { (plain(&section.heading)) } }
                    (blocks(&section.blocks, Some(width)))
                }
            }
        };
        fragment.into_string()
    }

    fn header(&self) -> Markup {
        let (open, folded) = self.split_cautions();
        html! {
            header {
                @if !self.title.is_empty() { h1 { (plain(&self.title)) } }
                @if !self.summary.is_empty() { p.summary { (plain(&self.summary)) } }
                @if let Some(banner) = &self.banner {
                    @let tone = match banner.verdict {
                        Verdict::Pass => "pass",
                        Verdict::Fail => "fail",
                        Verdict::Undecided => "undecided",
                    };
                    div.banner.(tone) { strong { (sentence(&banner.headline)) } (list(&banner.details)) }
                }
                div.findings { (list(&self.findings)) }
                @if !open.is_empty() {
                    div.banner.caution {
                        (list(open))
                        (blocks(&folded, None))
                    }
                }
            }
        }
    }
}

fn sentence(text: &str) -> Markup {
    html! { @for (piece, is_code) in spans(&plain(text)) { @if is_code { code { (piece) } } @else { (piece) } } }
}

fn list(items: &[String]) -> Markup {
    html! { @if !items.is_empty() { ul { @for item in items { li { (sentence(item)) } } } } }
}

/// Only a screen has a `width`.
fn blocks(all: &[Block], width: Option<f64>) -> Markup {
    html! {
        @for block in all {
            "\n"
            @match block {
                Block::Text(text) => p { (sentence(text)) },
                Block::List(items) => (list(items)),
                Block::Table(contents) => (table(contents)),
                Block::Chart(chart) => figure {
                    @if let Some(width) = width {
                        div data-chart=(chart.name) { (PreEscaped(chart.live_svg(width))) }
                    } @else {
                        div.wide { (PreEscaped(chart.svg())) }
                        div.narrow { (PreEscaped(chart.phone_svg())) }
                    }
                },
                Block::Code(code) => pre { (plain_lines(code)) },
                Block::Folded(title, inner) => details { summary { (plain(title)) } (blocks(inner, width)) },
                Block::Printed(block) => (blocks(std::slice::from_ref(block), width)),
                Block::Links(_) if width.is_some() => {},
                Block::Links(links) => ul.links {
                    @for (label, path) in links { li { a href=(href(path)) { (plain(label)) } } }
                },
            }
        }
    }
}

fn table(table: &TextTable) -> Markup {
    let figures = table.figures();
    let class = |column: usize| figures.get(column).is_some_and(|&is_figure| is_figure).then_some("n");
    let line = |text: &str| html! { @if !text.is_empty() { p { (sentence(text)) } } };
    html! {
        (line(&table.caption))
        div.scroll {
            table {
                thead { tr { @for (column, title) in table.header.iter().enumerate() { th class=[class(column)] { (plain(title)) } } } }
                tbody {
                    @for row in &table.rows {
                        tr { @for (column, cell) in row.iter().enumerate() { td class=[class(column)] { (sentence(cell)) } } }
                    }
                }
            }
        }
        (line(&table.footnote))
    }
}
