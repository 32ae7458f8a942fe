//! The page of `advise`.

use super::chart::{Colour, Plot, PlotAxis};
use super::columns::Columns;
use super::number::{counted, rate};
use super::page::{Block, Page, Section};
use super::text::plain;
use crate::stats::{Estimate, Figure, Interval};
use crate::study::advise::{Advice, FighterAdvice, NO_ROUND_LIMIT, SeatAdvice};

fn finding(fighter: &FighterAdvice) -> String {
    let (name, tactic, all) = (&fighter.name, &fighter.tactic, fighter.matchups.len());
    let scores = format!(
        "{name} scores {}% with his tactic ({tactic}), and {}% with the best list found.",
        fighter.score.points(),
        fighter.list_score.points()
    );
    let losses = |against: &str, losses: [Figure; 2], count: usize| {
        let over = match count {
            1 if all == 1 => String::new(),
            _ if count == all => format!(", on average over {}", counted(all, "matchup")),
            _ => format!(", in {count} of his {all} matchups"),
        };
        let [loss, list_loss] = losses.map(Figure::points);
        format!("Against {against} the tactic loses {loss} points and the list {list_loss}{over}.")
    };
    let adaptive = || losses("adaptive play", [fighter.adaptive_loss, fighter.adaptive_list_loss], fighter.adapted);
    let Some((loss, list_loss)) = fighter.loss.zip(fighter.list_loss) else {
        return format!("{scores} {}", adaptive());
    };
    let best = losses("the best reply", [loss, list_loss], fighter.solved);
    if fighter.solved < fighter.adapted {
        format!("{scores} {} {best}", adaptive())
    } else {
        format!("{scores} {best}")
    }
}

fn dead_moves(fighter: &FighterAdvice) -> Option<String> {
    let scope = if fighter.solved < fighter.matchups.len() { " in the solved matchups" } else { "" };
    Some(match fighter.dead.as_deref()? {
        [] => format!("No dead moves{scope}: best play needs each of them."),
        dead => format!("Dead moves{scope}, each of which best play can spare: {}.", dead.join(", ")),
    })
}

/// `command` is the one that repeats the advice.
pub fn page(advice: &Advice, command: &str) -> Page {
    let mut sections = vec![Section::new("What does each tactic leave on the table?", [chart(advice)])];
    sections.extend(advice.fighters.iter().map(section));
    let rounds = format!("in duels of up to {NO_ROUND_LIMIT} rounds. Seed {}", advice.seed);
    let page = Page {
        title: format!("Advice: {}", advice.title),
        summary: format!("Each fighter against his foes' present tactics, {rounds}; ± gives a 95% interval."),
        findings: advice.fighters.iter().map(finding).collect(),
        sections,
        frames: vec![scores(&advice.fighters).frame().named("advice")],
        ..Page::default()
    };
    page.made_by("This command repeats the advice:", command, "result.json", advice)
}

/// What to do with the list. It can be worse than a tactic that is no list.
fn offer(FighterAdvice { name, tactic, score, list_score, .. }: &FighterAdvice) -> String {
    if list_score.value > score.value {
        format!("The best list found for {name}, ready to paste:")
    } else if list_score.is_below(score.interval.0) {
        format!(
            "Keep {name}'s tactic ({tactic}): it beats every list found. If you need a list, this one comes nearest:"
        )
    } else {
        format!("No list was found that beats {name}'s tactic ({tactic}). This one is about as good:")
    }
}

fn section(fighter: &FighterAdvice) -> Section {
    let model = if fighter.solved > 0 { "best play" } else { "adaptive play" };
    let mistakes = Columns::new(&fighter.mistakes)
        .shown("decision", |it| &it.situation)
        .shown("he picks", |it| &it.chosen)
        .shown(format!("{model} picks"), |it| &it.better)
        .shown("times a duel", |it| rate(it.times_a_duel))
        .shown("points lost", |it| it.loss.points());
    // A JSON string is a TOML string too.
    // A mix is a table, and takes no quotes.
    let written =
        |entry: String| if entry.starts_with("{ mix") { entry } else { serde_json::Value::from(entry).to_string() };
    let entries = fighter.list.iter().map(|entry| format!("    {},\n", written(plain(entry))));
    let blocks = [
        Block::Text(offer(fighter)).printed(),
        Block::Code(format!("tactic = [\n{}]\n", entries.collect::<String>())).printed(),
        mistakes.table().captioned(format!("Where his tactic departs from {model}")).printed(),
        Block::Text(dead_moves(fighter).unwrap_or_default()).printed(),
        Block::folded("Scores by matchup", [scores([fighter]).table().block()]),
    ];
    Section::new(&fighter.name, blocks)
}

fn scores<'a>(fighters: impl IntoIterator<Item = &'a FighterAdvice>) -> Columns<(&'a String, &'a SeatAdvice)> {
    Columns::new(fighters.into_iter().flat_map(|fighter| fighter.matchups.iter().map(|seat| (&fighter.name, seat))))
        .text("fighter", |(name, _)| name)
        .whole("level", |(_, seat)| seat.level)
        .text("foe", |(_, seat)| &seat.foe)
        .whole("foe_level", |(_, seat)| seat.foe_level)
        .real("score", |(_, seat)| seat.score.value)
        .real("score_margin", |(_, seat)| seat.score.interval.half_width())
        .real("list_score", |(_, seat)| seat.list_score.value)
        .real("list_score_margin", |(_, seat)| seat.list_score.interval.half_width())
        .real("best_reply", |(_, seat)| seat.best_reply)
        .real("adaptive", |(_, seat)| seat.adaptive.map(|it| it.value))
        .shown("level", |(_, seat)| seat.level)
        .shown("foe", |(_, seat)| format!("{} {}", seat.foe, seat.foe_level))
        .shown("his tactic, %", |(_, seat)| seat.score.points())
        .shown("the list, %", |(_, seat)| seat.list_score.points())
        .maybe_shown("adaptive, %", |(_, seat)| seat.adaptive.map(Figure::points))
        .maybe_shown("best reply, %", |(_, seat)| Some(Estimate::exactly(seat.best_reply?).shown().points()))
}

fn chart(advice: &Advice) -> Block {
    let bars = advice.fighters.iter().enumerate().flat_map(|(index, fighter)| {
        let everywhere = fighter.loss.filter(|_| fighter.solved == fighter.matchups.len());
        let best = everywhere.map(|loss| Estimate::exactly(fighter.score.value + loss.value).shown());
        let adaptive = (best.is_none() && fighter.adapted == fighter.matchups.len()).then(|| {
            let (Figure { value, interval, is_exact }, own) = (fighter.adaptive_loss, fighter.score.value);
            Figure { value: own + value, interval: Interval(own + interval.0, own + interval.1), is_exact }
        });
        let scores = [
            ("his tactic", Some(fighter.score), 0.6),
            ("best list found", Some(fighter.list_score), 0.3),
            ("best reply", best, 0.0),
            ("adaptive play", adaptive, 0.0),
        ];
        scores.into_iter().filter_map(move |(label, score, paleness)| {
            let colour = Colour::nth(index).towards(Colour::WHITE, paleness);
            Some(score?.bar(format!("{}: {label}", fighter.name), colour, score?.points() + "%"))
        })
    });
    let caption = "Means over each fighter's matchups. The foes keep their tactics.";
    Block::chart("advice", "Score by way of playing", caption, Plot::bars(PlotAxis::score("Score"), bars))
}
