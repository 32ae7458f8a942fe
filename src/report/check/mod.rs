//! Verdicts on expectations: a page, a summary of it for a CI job, and JUnit XML.

mod junit;
mod words;

pub use self::junit::junit;
use self::words::{Words, label};
use super::chart::{Bar, Colour, Plot, PlotAxis, Ranked};
use super::columns::Columns;
use super::page::{Banner, Block, Page, Section};
use super::{number, text};
use crate::scenario::expect::Metric;
use crate::study::check::{Checked, Finding, Gate, Judged};
use crate::study::judge::Verdict;
use crate::study::results::Results;

/// For one expectation: the rows of its table on a page, those in a summary, and the bars of its chart.
const PAGE_ROWS: usize = 200;
const SUMMARY_ROWS: usize = 10;
const BARS: usize = 12;
/// The expectations that get a line in the banner, and those that get a chart.
const BANNER_LINES: usize = 4;
const CHARTS: usize = 12;

/// Adds to a balance report what its results say of the scenario's expectations.
pub fn add_verdict(page: &mut Page, gate: &Gate, results: &Results) {
    let checked = gate.judge(results);
    page.banner = checked.as_ref().map(banner);
    page.cautions.extend(checked.map_or_else(|| gate.warnings.clone(), |checked| checked.warnings));
}

/// For the first screen of any report.
pub fn banner(checked: &Checked) -> Banner {
    let open = worst_first(checked).into_iter().filter(|judged| judged.verdict != Verdict::Pass);
    let details = open.take(BANNER_LINES).map(|judged| Words(judged).trouble()).collect();
    Banner { verdict: checked.verdict, headline: words::headline(checked), details }
}

fn worst_first(checked: &Checked) -> Vec<&Judged> {
    let mut all: Vec<&Judged> = checked.expectations.iter().collect();
    all.sort_by_key(|judged| std::cmp::Reverse(judged.verdict));
    all
}

fn overview(checked: &Checked) -> Block {
    let mut columns = Columns::new(&checked.expectations)
        .shown("Verdict", |judged| words::verdict(judged.verdict))
        .shown("Expectation", |judged| &judged.heading.title);
    for (title, wanted) in [("Pass", "pass"), ("Fail", "FAIL"), ("Undecided", "undecided"), ("Known", "known")] {
        columns = columns.maybe_shown(title, |judged| {
            let count = judged.matchups.iter().filter(|finding| label(finding) == wanted).count();
            (count > 0).then(|| number::grouped(count as u128))
        });
    }
    columns.table().block().printed()
}

/// `title` heads the column of their figures.
fn verdicts<'a>(
    findings: impl IntoIterator<Item = (&'a Judged, &'a Finding)>,
    title: &str,
) -> Columns<(&'a Judged, &'a Finding)> {
    Columns::new(findings)
        .text("expectation", |(judged, _)| &judged.heading.title)
        .shown("Verdict", |(_, it)| label(it))
        .pairing(|(_, it)| &it.pairing)
        .maybe_shown("Move", |(_, it)| it.used.as_ref())
        .text("verdict", |(_, it)| words::verdict(it.verdict).to_lowercase())
        .maybe_text("exception", |(_, it)| it.exception.as_ref())
        .figure("figure", |(_, it)| it.measure.map(words::figure))
        .real("min", |(judged, _)| judged.heading.bounds.min)
        .real("max", |(judged, _)| judged.heading.bounds.max)
        .whole("duels", |(_, it)| it.measure.and_then(|it| it.basis.duels()).unwrap_or(0))
        .maybe_text("move", |(_, it)| it.used.as_ref())
        .maybe_shown(title, |(judged, it)| Some(Words(judged).figure(it.measure?)))
        .maybe_shown("Interval", |(judged, it)| Some(Words(judged).interval(it.measure?)))
        .maybe_shown("Duels", |(_, it)| it.measure.map(words::duels))
        .shown("Remark", |(judged, it)| Words(judged).remark(it))
}

/// The first `most` of an expectation's findings, under its place and its title.
fn listing(judged: &Judged, findings: &[&Finding], most: usize) -> Block {
    let table = verdicts(findings.iter().map(|&it| (judged, it)), &Words(judged).column()).table();
    table.first(most).captioned(format!("{}: {}", judged.heading.place, judged.heading.title))
}

/// Those that do not simply pass.
fn notable(judged: &Judged) -> Vec<&Finding> {
    Words(judged).ranked().into_iter().filter(|finding| label(finding) != "pass").collect()
}

/// The first screen, and then these details.
fn with_details(checked: &Checked, details: Vec<Block>) -> Page {
    Page {
        title: checked.title.clone(),
        summary: words::method(checked),
        banner: Some(banner(checked)),
        cautions: checked.warnings.clone(),
        sections: vec![
            Section::new("What is expected?", [overview(checked)]),
            Section::new("Where, and by how much?", details),
        ],
        ..Page::default()
    }
}

/// Markdown that needs no other file.
pub fn summary(checked: &Checked) -> String {
    let details = worst_first(checked).into_iter().map(|judged| listing(judged, &notable(judged), SUMMARY_ROWS));
    with_details(checked, details.collect()).markdown()
}

/// `command` is the one that repeats the check.
pub fn page(checked: &Checked, command: &str) -> Page {
    let mut details = Vec::new();
    for (rank, judged) in worst_first(checked).into_iter().enumerate() {
        let (ranked, notable) = (Words(judged).ranked(), notable(judged));
        details.extend((rank < CHARTS && ranked.len() > 1).then(|| chart(rank + 1, judged, &ranked)));
        details.push(listing(judged, &notable, SUMMARY_ROWS).printed());
        if ranked.len() > notable.len().min(SUMMARY_ROWS) {
            let title = format!("Every matchup of “{}”", judged.heading.title);
            details.push(Block::folded(title, [listing(judged, &ranked, PAGE_ROWS)]));
        }
    }
    let all = checked.expectations.iter().flat_map(|judged| judged.matchups.iter().map(move |it| (judged, it)));
    let page = Page { frames: vec![verdicts(all, "").frame().named("verdicts")], ..with_details(checked, details) };
    let method = "An exact figure is judged to within 1e-9. Any other is sampled until its interval lies wholly inside \
                  or outside its bounds, or the cap on duels is reached. The intervals allow for all the matchups and \
                  for every look at each. This command repeats the check:";
    page.made_by(method, command, "check.json", checked)
}

fn chart(number: usize, judged: &Judged, ranked: &[&Finding]) -> Block {
    let (words, heading) = (Words(judged), &judged.heading);
    let is_rate = heading.metric != Metric::MeanRounds;
    let scale = if words.is_in_points() { 100.0 } else { 1.0 };
    let bar = |finding: &&Finding| {
        let measure = finding.measure?;
        let colour = match (finding.verdict, &finding.exception) {
            (_, Some(_)) => Colour::GREY,
            (Verdict::Pass, _) => Colour::HIGH,
            (Verdict::Undecided, _) => Colour::nth(4),
            (Verdict::Fail, _) => Colour::LOW,
        };
        let text = format!("{} {}", words.figure(measure), label(finding));
        Some(words::figure(measure).times(scale).bar(
            words::subject(finding, finding.pairing.to_string()),
            colour,
            text,
        ))
    };
    let bars: Vec<Bar> = ranked.iter().filter_map(bar).take(BARS).collect();
    let origin = if heading.metric == Metric::Score && !heading.is_change { 0.5 } else { 0.0 };
    let [min, max] = [heading.bounds.min, heading.bounds.max].map(|end| end.map(|end| end * scale));
    let ends = bars.iter().flat_map(|bar| [bar.interval.0, bar.interval.1]).chain(min).chain(max);
    let (low, high) = ends.fold((origin, origin), |(low, high): (f64, f64), end| (low.min(end), high.max(end)));
    let margin = ((high - low) * 0.08).max(0.005);
    let (floor, ceiling) = if heading.is_change || words.is_in_points() {
        (f64::MIN, f64::MAX)
    } else {
        (0.0, if is_rate { 1.0 } else { f64::MAX })
    };
    let (low, high) = ((low - margin).max(floor), (high + margin).min(ceiling));
    let axis = if is_rate && !words.is_in_points() { PlotAxis::percent } else { PlotAxis::real }(words.column())
        .between(low, high);
    let which = match ranked.len() {
        ..=BARS => String::new(),
        all => format!("The {BARS} worst of {}. ", number::counted(all, words.noun())),
    };
    let caption =
        format!("{which}The shaded stretch is expected: {}.", heading.bounds.words(heading.metric, heading.is_change));
    let plot = Ranked { axis, origin, shaded: Some((min.unwrap_or(low), max.unwrap_or(high))), bars };
    Block::chart(&format!("expectation-{number}"), &text::short(&heading.title, 200), &caption, Plot::Ranked(plot))
}
