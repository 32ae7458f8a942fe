//! Whether big moves are earned: the lead with which they are thrown, and what comes before them.

use super::scores::Scores;
use crate::duel::Gauge;
use crate::report::chart::{Colour, FEW, HeatCell, Plot, Shading};
use crate::report::columns::Columns;
use crate::report::number;
use crate::report::page::Block;
use crate::report::words::{self, largest_first};
use crate::study::highlights::{BigMove, LARGEST_LEAD};

/// A move that is thrown less often in a duel than this has too few sightings for a row.
const RARE: f64 = 0.02;
const MOST_ROWS: usize = 40;
/// Of the winners' big moves, a lead must pay for this share before the gauge matters at all, and for this to decide.
const PAID_FOR: [f64; 2] = [0.25, 0.6];

fn times(big: &BigMove) -> f64 {
    big.leads.iter().sum()
}

fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

/// The answer to the gauge's question, and the chart and the table that it rests on. A fight of more than two is
/// not watched.
pub fn blocks(scores: &Scores, gauge: &Gauge) -> Vec<Block> {
    if scores.results.has_crowds() {
        return Vec::new();
    }
    let all = scores
        .results
        .extras
        .highlights
        .iter()
        .flat_map(|it| it.big_moves.iter().map(move |(name, big)| (it, name, big)));
    let all = Vec::from_iter(all.map(|(it, name, big)| (format!("{}: {name}", words::name(&it.fighter)), big)));
    let mut rows = Vec::from_iter(all.iter().filter(|(_, big)| times(big) >= RARE));
    if rows.len() > MOST_ROWS {
        rows = largest_first(rows, |(_, big)| times(big)).into_iter().take(MOST_ROWS).collect();
    }
    let levels =
        if scores.has_levels() { format!(" at {}", number::levels(&scores.landmarks())) } else { String::new() };
    let answer = answer(all.iter().map(|it| it.1), gauge)
        .map(|it| format!("{it} That is from a small sample of duels{levels}."));
    vec![
        Block::Text(answer.unwrap_or_default()),
        leads(&rows, gauge),
        combos(&rows).folded_if(rows.len() > 2 * FEW, "What came before each big move"),
    ]
}

fn answer<'a>(all: impl Iterator<Item = &'a BigMove>, gauge: &Gauge) -> Option<String> {
    let (thrown, paid_for) = all.fold((0.0, 0.0), |sums, big| (sums.0 + big.in_wins, sums.1 + big.paid_for_in_wins));
    let share = (thrown > 0.0).then(|| paid_for / thrown)?;
    let verdict = ["Hardly", "In part", "Yes"][PAID_FOR.iter().filter(|&&least| share >= least).count()];
    Some(format!(
        "{verdict}: a {} pays for {} of the big moves that winners throw{}. A big move is one that costs {} or more.",
        gauge.name,
        percent(share),
        if share < 0.995 { ", and they throw the rest without the lead to cover them" } else { "" },
        gauge.big_cost,
    ))
}

fn leads(rows: &[&(String, &BigMove)], gauge: &Gauge) -> Block {
    let inner = (0..=LARGEST_LEAD).map(|lead| lead.to_string());
    let columns = ["behind".to_owned()].into_iter().chain(inner).chain(["more".to_owned()]);
    let cells = rows.iter().enumerate().flat_map(|(row, (_, big))| {
        let shares = big.leads.iter().map(|count| count / times(big)).enumerate().filter(|it| it.1 >= 0.005);
        shares.map(move |(column, value)| {
            (
                row,
                column,
                HeatCell { value, text: format!("{:.0}", value * 100.0), is_undecided: false, interval: None },
            )
        })
    });
    let shading = Shading::Rising { colour: Colour::HIGH, most: 1.0 };
    let plot = Plot::heat(rows.iter().map(|it| &it.0), (gauge.name, columns), shading, cells);
    let caption = "The percentage of each move's uses, by the lead that the fighter had before he paid for it.";
    Block::chart("big-moves", "The lead when a big move is thrown", caption, plot)
}

fn combos(rows: &[&(String, &BigMove)]) -> Block {
    let before = |big: &BigMove| {
        let common =
            largest_first(&big.before, |it| *it.1).into_iter().map(|(words, count)| (words, count / times(big)));
        let common = common.take(3).filter(|it| it.1 >= 0.05);
        Vec::from_iter(common.map(|(words, share)| format!("{words} ({})", percent(share)))).join(", ")
    };
    Columns::new(rows)
        .shown("Big move", |it| &it.0)
        .shown("Uses a duel", |it| number::rate(times(it.1)))
        .shown("His attack before it", |it| before(it.1))
        .table()
        .block()
}
