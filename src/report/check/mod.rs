//! Verdicts on expectations: a page, a summary for a CI job, lines for a terminal, and JUnit XML.

mod junit;
mod words;

pub use self::junit::junit;
pub use self::words::headline;
use self::words::{Words, label};
use super::chart::{Axis, Bar, Chart, Colour, Plot, Ranked};
use super::frame::{Builder, Frame};
use super::page::{self, Block, Page, Section, Table, Tone, bullets};
use super::{json, number, text};
use crate::scenario::expect::Metric;
use crate::stats::Interval;
use crate::study::check::{Checked, Finding, Judged};
use crate::study::judge::{Measure, Verdict};

/// For one expectation: the rows of its table on a page, those in a summary, and the bars of its chart.
const PAGE_ROWS: usize = 200;
const SUMMARY_ROWS: usize = 10;
const BARS: usize = 12;
/// The expectations that get a line in the banner, and those that get a chart.
const BANNER_LINES: usize = 4;
const CHARTS: usize = 12;

pub fn tone(verdict: Verdict) -> Tone {
    match verdict {
        Verdict::Pass => Tone::Pass,
        Verdict::Undecided => Tone::Undecided,
        Verdict::Fail => Tone::Fail,
    }
}

/// For the first screen of any report.
pub fn banner(checked: &Checked) -> page::Verdict {
    let open = worst_first(checked).into_iter().filter(|judged| judged.verdict != Verdict::Pass);
    let details = open.take(BANNER_LINES).map(|judged| Words(judged).trouble()).collect();
    page::Verdict { tone: tone(checked.verdict), headline: headline(checked), details }
}

fn worst_first(checked: &Checked) -> Vec<&Judged> {
    let mut all: Vec<&Judged> = checked.expectations.iter().collect();
    all.sort_by_key(|judged| std::cmp::Reverse(judged.verdict));
    all
}

fn overview(checked: &Checked) -> Table {
    let row = |judged: &Judged| {
        let count = |wanted: &str| judged.matchups.iter().filter(|finding| label(finding) == wanted).count();
        let counts = ["pass", "FAIL", "undecided", "known"].map(count);
        let counts = counts.map(|count| if count == 0 { String::new() } else { number::grouped(count as u128) });
        let heading = [words::verdict(judged.verdict).to_owned(), judged.heading.title.clone()];
        heading.into_iter().chain(counts).collect()
    };
    let header = ["Verdict", "Expectation", "Pass", "Fail", "Undecided", "Known"];
    Table::new(&header, checked.expectations.iter().map(row).collect()).without_empty_columns()
}

/// `findings` in a table, and a line on those past `most`.
fn listing(judged: &Judged, findings: &[&Finding], most: usize) -> (Table, Option<String>) {
    let words = Words(judged);
    let row = |finding: &&Finding| {
        let measured = finding.measure.map(|it| [words.figure(it), words.interval(it), words::duels(it)]);
        let start = [label(finding).to_owned(), finding.pairing.to_string()];
        start.into_iter().chain(measured.unwrap_or_default()).chain([words.remark(finding)]).collect()
    };
    let header = ["Verdict", "Matchup", &words.column(), "Interval", "Duels", "Remark"];
    let table = Table::new(&header, findings.iter().take(most).map(row).collect()).without_empty_columns();
    let rest = findings.len().saturating_sub(most);
    (table, (rest > 0).then(|| format!("And {} more: `--json` lists every matchup.", number::grouped(rest as u128))))
}

fn blocks((table, rest): (Table, Option<String>)) -> Vec<Block> {
    [Block::Table(table)].into_iter().chain(rest.map(Block::Text)).collect()
}

/// Those that do not simply pass.
fn notable(judged: &Judged) -> Vec<&Finding> {
    Words(judged).ranked().into_iter().filter(|finding| label(finding) != "pass").collect()
}

/// Lines that each end in a newline.
pub fn terminal(checked: &Checked) -> String {
    let mut parts = vec![format!("{}\n{}\n", text::plain(&checked.title), words::method(checked))];
    let line = |judged: &Judged| {
        let (verdict, matchups) = (words::verdict(judged.verdict), number::counted(judged.matchups.len(), "matchup"));
        format!("{verdict:<9}  {} ({matchups})\n", text::plain(&judged.heading.title))
    };
    parts.push(checked.expectations.iter().map(line).collect());
    for judged in worst_first(checked) {
        let findings = notable(judged);
        if !findings.is_empty() {
            let (table, rest) = listing(judged, &findings, SUMMARY_ROWS);
            let heading = text::plain(&format!("{}: {}", judged.heading.place, judged.heading.title));
            parts.push(format!("{heading}\n{}{}", table.terminal(), bullets(rest.as_slice())));
        }
    }
    parts.push(headline(checked) + "\n");
    parts.join("\n")
}

fn first_screen(checked: &Checked) -> Page {
    Page {
        title: checked.title.clone(),
        summary: words::method(checked),
        verdict: Some(banner(checked)),
        cautions: checked.warnings.clone(),
        sections: vec![Section::new("What is expected?", vec![Block::Table(overview(checked))])],
        ..Page::default()
    }
}

/// Markdown that needs no other file.
pub fn summary(checked: &Checked) -> String {
    let mut page = first_screen(checked);
    for judged in worst_first(checked).into_iter().filter(|judged| !notable(judged).is_empty()) {
        let heading = format!("{} ({})", judged.heading.title, judged.heading.place);
        page.sections.push(Section::new(heading, blocks(listing(judged, &notable(judged), SUMMARY_ROWS))));
    }
    page.markdown()
}

/// `command` is the one that repeats the check.
pub fn page(checked: &Checked, command: &str) -> Page {
    let mut page = first_screen(checked);
    let mut details = Vec::new();
    for (rank, judged) in worst_first(checked).into_iter().enumerate() {
        let (ranked, notable) = (Words(judged).ranked(), notable(judged));
        let has_chart = rank < CHARTS && ranked.len() > 1;
        let title = format!("{} ({})", judged.heading.title, judged.heading.place);
        details.push(if has_chart { Block::Chart(chart(rank + 1, judged, &ranked)) } else { Block::Text(title) });
        if !notable.is_empty() {
            details.extend(blocks(listing(judged, &notable, SUMMARY_ROWS)));
        }
        if ranked.len() > notable.len().min(SUMMARY_ROWS) {
            let title = format!("Every matchup of {}", judged.heading.place);
            details.push(Block::Folded(title, blocks(listing(judged, &ranked, PAGE_ROWS))));
        }
    }
    let method = "An exact figure is judged to within 1e-9. Any other is sampled until its interval lies wholly inside \
                  or outside its bounds, or the cap on duels is reached. The intervals allow for all the matchups and \
                  for every look at each. This command repeats the check:";
    page.sections.push(Section::new("Where, and by how much?", details));
    page.sections.push(Section::new("Can I trust it?", vec![Block::Text(method.into()), Block::Code(command.into())]));
    page.frames = vec![frame(checked)];
    page.files = vec![("check.json".to_owned(), json(checked).into())];
    page
}

fn chart(number: usize, judged: &Judged, ranked: &[&Finding]) -> Chart {
    let (words, heading) = (Words(judged), &judged.heading);
    let is_rate = heading.metric != Metric::MeanRounds;
    let scale = if is_rate && heading.is_change { 100.0 } else { 1.0 };
    let bar = |finding: &&Finding| {
        let measure = finding.measure?;
        let colour = match (finding.verdict, &finding.exception) {
            (_, Some(_)) => Colour::GREY,
            (Verdict::Pass, _) => Colour::HIGH,
            (Verdict::Undecided, _) => Colour::nth(4),
            (Verdict::Fail, _) => Colour::LOW,
        };
        let interval = Interval(measure.interval.0 * scale, measure.interval.1 * scale);
        let text = format!("{} {}", words.figure(measure), label(finding));
        Some(Bar {
            label: finding.pairing.to_string(),
            colour,
            value: measure.figure * scale,
            interval: Some(interval),
            text,
        })
    };
    let bars: Vec<Bar> = ranked.iter().filter_map(bar).take(BARS).collect();
    let origin = if heading.metric == Metric::Score && !heading.is_change { 0.5 } else { 0.0 };
    let [min, max] = [heading.bounds.min, heading.bounds.max].map(|end| end.map(|end| end * scale));
    let ends = bars.iter().filter_map(|bar| bar.interval).flat_map(|it| [it.0, it.1]).chain(min).chain(max);
    let (low, high) = ends.fold((origin, origin), |(low, high): (f64, f64), end| (low.min(end), high.max(end)));
    let margin = ((high - low) * 0.08).max(0.005);
    let (floor, ceiling) =
        if heading.is_change { (f64::MIN, f64::MAX) } else { (0.0, if is_rate { 1.0 } else { f64::MAX }) };
    let (low, high) = ((low - margin).max(floor), (high + margin).min(ceiling));
    let mut axis =
        if is_rate && !heading.is_change { Axis::percent(words.column()) } else { Axis::real(words.column()) };
    axis.range = Some((low, high));
    let which = match ranked.len() {
        ..=BARS => String::new(),
        all => format!("The {BARS} worst of {}. ", number::counted(all, "matchup")),
    };
    let caption =
        format!("{which}The shaded stretch is expected: {}.", heading.bounds.words(heading.metric, heading.is_change));
    let plot = Ranked { axis, origin, shaded: Some((min.unwrap_or(low), max.unwrap_or(high))), bars };
    Chart::new(format!("expectation-{number}"), text::short(&heading.title, 200), caption, Plot::Ranked(plot))
}

fn frame(checked: &Checked) -> Frame {
    let rows: Vec<(&Judged, &Finding)> =
        checked.expectations.iter().flat_map(|judged| judged.matchups.iter().map(move |it| (judged, it))).collect();
    let measured = |finding: &Finding, figure: fn(Measure) -> f64| finding.measure.map_or(f64::NAN, figure);
    Builder::new(&rows)
        .text("expectation", &|row| &row.0.heading.title)
        .text("a", &|row| &row.1.pairing.a)
        .text("b", &|row| &row.1.pairing.b)
        .whole("level_a", &|row| row.1.pairing.level_a.into())
        .whole("level_b", &|row| row.1.pairing.level_b.into())
        .text("verdict", &|row| if row.1.verdict == Verdict::Fail { "fail" } else { words::verdict(row.1.verdict) })
        .maybe_text("exception", &|row| row.1.exception.as_deref())
        .real("figure", &|row| measured(row.1, |it| it.figure))
        .real("figure_low", &|row| measured(row.1, |it| it.interval.0))
        .real("figure_high", &|row| measured(row.1, |it| it.interval.1))
        .real("min", &|row| row.0.heading.bounds.min.unwrap_or(f64::NAN))
        .real("max", &|row| row.0.heading.bounds.max.unwrap_or(f64::NAN))
        .whole("duels", &|row| row.1.measure.and_then(|it| it.basis.duels()).unwrap_or(0) as i64)
        .named("verdicts")
}
