//! What `advise` prints and writes.

use super::chart::{Axis, Bar, Chart, Colour, Plot, Ranked};
use super::frame::{Builder, Frame};
use super::json;
use super::number::{counted, rate};
use super::page::{Block, Page, Section, Table, bullets};
use super::text::plain;
use crate::stats::Figure;
use crate::stats::Interval;
use crate::study::advise::{Advice, FighterAdvice, NO_ROUND_LIMIT, SeatAdvice};

/// In percentage points, with the interval of a sampled figure.
fn points(figure: Figure) -> String {
    let margin = if is_sampled(figure) {
        format!(" ±{:.1}", (1000.0 * figure.interval.half_width()).ceil() / 10.0)
    } else {
        String::new()
    };
    format!("{:.1}{margin}", (1000.0 * figure.value).round() / 10.0 + 0.0).replace('-', "−")
}

fn is_sampled(figure: Figure) -> bool {
    figure.interval.half_width() > 1e-8
}

fn exact(value: f64) -> Figure {
    Figure { value, interval: Interval(value, value), is_exact: true }
}

fn verdict(fighter: &FighterAdvice) -> String {
    let (name, tactic, all) = (&fighter.name, &fighter.tactic, fighter.matchups.len());
    let scores = format!(
        "{name} scores {}% with his tactic ({tactic}), and {}% with the best list found.",
        points(fighter.score),
        points(fighter.list_score)
    );
    let Some((loss, list_loss)) = fighter.loss.zip(fighter.list_loss) else {
        return format!("{scores} Best play was not solved, so a better list may exist.");
    };
    let over = match fighter.solved {
        1 if all == 1 => String::new(),
        solved if solved == all => format!(", on average over {}", counted(all, "matchup")),
        solved => format!(", on average over the {solved} of {all} matchups that were small enough to solve"),
    };
    format!(
        "{scores} Against the best reply the tactic loses {} points and the list {}{over}.",
        points(loss),
        points(list_loss)
    )
}

fn dead_moves(fighter: &FighterAdvice) -> Option<String> {
    let scope = if fighter.solved < fighter.matchups.len() { " in the solved matchups" } else { "" };
    Some(match fighter.dead.as_deref()? {
        [] => format!("No dead moves{scope}: best play needs each of them."),
        dead => format!("Dead moves{scope}, each of which best play can spare: {}.", dead.join(", ")),
    })
}

fn mistakes(fighter: &FighterAdvice) -> Option<Table> {
    let rows = fighter.mistakes.iter().map(|it| {
        vec![it.situation.clone(), it.chosen.clone(), it.better.clone(), rate(it.times_a_duel), points(it.loss)]
    });
    let header = ["decision", "he picks", "best play picks", "times a duel", "points lost"];
    (!fighter.mistakes.is_empty()).then(|| Table::new(&header, rows.collect()))
}

/// As TOML, to paste under the fighter.
fn list(fighter: &FighterAdvice) -> String {
    let entries: String = fighter
        .list
        .iter()
        .map(|entry| format!("    {},\n", serde_json::Value::from(plain(entry).to_string())))
        .collect();
    format!("tactic = [\n{entries}]\n")
}

pub fn terminal(advice: &Advice) -> String {
    let part = |fighter: &FighterAdvice| {
        let sentences: Vec<String> = [Some(verdict(fighter)), dead_moves(fighter)].into_iter().flatten().collect();
        let table = mistakes(fighter).map_or(String::new(), |table| format!("\n{}", table.terminal()));
        format!("{}\n{}{table}\n{}", plain(&fighter.name), bullets(&sentences), list(fighter))
    };
    advice.fighters.iter().map(part).collect::<Vec<_>>().join("\n")
}

pub fn page(advice: &Advice, command: &str) -> Page {
    let mut sections =
        vec![Section::new("What does each tactic leave on the table?", vec![Block::Chart(chart(advice))])];
    sections.extend(advice.fighters.iter().map(section));
    sections.push(Section::new("How to repeat it", vec![Block::Code(command.to_owned())]));
    Page {
        title: format!("Advice: {}", advice.title),
        summary: format!(
            "Each fighter against his foes' present tactics, in duels of up to {NO_ROUND_LIMIT} rounds. Seed {}; ± gives a 95% interval.",
            advice.seed
        ),
        findings: advice.fighters.iter().map(verdict).collect(),
        sections,
        frames: vec![frame(advice)],
        files: vec![("result.json".to_owned(), json(advice).into_bytes())],
        ..Page::default()
    }
}

fn section(fighter: &FighterAdvice) -> Section {
    let row = |seat: &SeatAdvice| {
        let best = seat.best_reply.map_or(String::new(), |value| points(exact(value)));
        vec![
            seat.level.to_string(),
            format!("{} {}", seat.foe, seat.foe_level),
            points(seat.score),
            points(seat.list_score),
            best,
        ]
    };
    let header = ["level", "foe", "his tactic, %", "the list, %", "best reply, %"];
    let scores = Table::new(&header, fighter.matchups.iter().map(row).collect()).without_empty_columns();
    let blocks = [
        mistakes(fighter).map(Block::Table),
        Some(Block::Text("The best list found, ready to paste:".to_owned())),
        Some(Block::Code(list(fighter))),
        dead_moves(fighter).map(Block::Text),
        Some(Block::Folded("Scores by matchup".to_owned(), vec![Block::Table(scores)])),
    ];
    Section::new(fighter.name.as_str(), blocks.into_iter().flatten().collect())
}

fn chart(advice: &Advice) -> Chart {
    let bars = advice.fighters.iter().enumerate().flat_map(|(index, fighter)| {
        let everywhere = fighter.loss.filter(|_| fighter.solved == fighter.matchups.len());
        let best = everywhere.map(|loss| exact(fighter.score.value + loss.value));
        let scores = [
            ("his tactic", Some(fighter.score), 0.6),
            ("best list found", Some(fighter.list_score), 0.3),
            ("best reply", best, 0.0),
        ];
        scores.into_iter().filter_map(move |(label, figure, paleness)| {
            let figure = figure?;
            Some(Bar {
                label: format!("{}: {label}", fighter.name),
                colour: Colour::nth(index).towards(Colour::WHITE, paleness),
                value: figure.value,
                interval: is_sampled(figure).then_some(figure.interval),
                text: format!("{}%", points(figure)),
            })
        })
    });
    let plot =
        Ranked { axis: Axis::percent("Score").between(0.0, 1.0), origin: 0.0, shaded: None, bars: bars.collect() };
    Chart::new(
        "advice",
        "Score by way of playing",
        "Means over each fighter's matchups. The foes keep their tactics.",
        Plot::Ranked(plot),
    )
}

fn frame(advice: &Advice) -> Frame {
    let rows: Vec<(&FighterAdvice, &SeatAdvice)> =
        advice.fighters.iter().flat_map(|fighter| fighter.matchups.iter().map(move |seat| (fighter, seat))).collect();
    Builder::new(&rows)
        .text("fighter", &|(fighter, _)| &fighter.name)
        .whole("level", &|(_, seat)| seat.level.into())
        .text("foe", &|(_, seat)| &seat.foe)
        .whole("foe_level", &|(_, seat)| seat.foe_level.into())
        .real("score", &|(_, seat)| seat.score.value)
        .real("score_margin", &|(_, seat)| seat.score.interval.half_width())
        .real("list_score", &|(_, seat)| seat.list_score.value)
        .real("list_score_margin", &|(_, seat)| seat.list_score.interval.half_width())
        .real("best_reply", &|(_, seat)| seat.best_reply.unwrap_or(f64::NAN))
        .named("advice")
}
