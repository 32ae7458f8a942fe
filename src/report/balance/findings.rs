//! The answer in a few sentences. Each claim clears an interval that allows for every comparison in the report.

use super::field::{Bout, Contender, Field, largest, mean};
use super::schedule::Shape;
use super::{jumps, meta};
use crate::report::chart::BALANCED;
use crate::report::frame;
use crate::report::{number, text};
use crate::study::metagame::MetaGame;

const MOST_FINDINGS: usize = 5;
/// Draws, first-turn wins and the worth of going first are worth a sentence above this.
const NOTABLE: f64 = 0.05;

/// The most telling first.
pub fn findings(field: &Field, games: &[(i32, MetaGame)]) -> Vec<String> {
    let mut upsets = upsets(field);
    let findings = [
        leader(field),
        first_turn_win(field),
        draws(field),
        upsets.next().map(|upset| format!("The lead changes hands: {upset}")),
        meta::cycles(field, games).into_iter().next(),
        balance(field),
        upsets.next(),
        going_first(field),
        length(field),
    ];
    findings.into_iter().flatten().take(MOST_FINDINGS).collect()
}

fn names(contenders: &[&Contender]) -> String {
    text::listed(&contenders.iter().map(|one| text::short(&one.label, 40)).collect::<Vec<_>>(), 3)
}

fn leader(field: &Field) -> Option<String> {
    let over_levels = if field.has_levels() { " over all levels" } else { "" };
    let ranking = field.ranking();
    let (&best, &worst) = (ranking.first()?, ranking.last()?);
    if let Some((a, b)) = only_pair(field) {
        let (a, b) = if best.label == field.names[b] { (b, a) } else { (a, b) };
        let score = best.overall.spoken();
        return Some(match (a == b, best.overall.is_above(0.5)) {
            (true, _) => format!("{} meets himself, and the first side scores {score}{over_levels}.", field.name(a)),
            (_, true) => format!("{} beats {}, scoring {score}{over_levels}.", field.name(a), field.name(b)),
            (_, false) => format!("Neither {} nor {} is clearly ahead{over_levels}.", field.name(a), field.name(b)),
        });
    }
    if field.shape == Shape::Listed {
        let told = |one: &Contender| format!("{} in {}", one.overall.spoken(), text::short(&one.label, 60));
        let range = format!("The first of each pair scores from {} down to {}{over_levels}.", told(best), told(worst));
        return best.overall.exceeds(worst.overall).then_some(range);
    }
    let against = field.opposition();
    if !best.overall.exceeds(worst.overall) {
        return Some(format!("No fighter clearly does better than another {against}{over_levels}."));
    }
    let top: Vec<_> = ranking.iter().copied().filter(|one| !best.overall.exceeds(one.overall)).collect();
    let bottom: Vec<_> = ranking.iter().copied().filter(|one| !one.overall.exceeds(worst.overall)).collect();
    let lead = match top.len() {
        1 => format!("{} leads, scoring {}", names(&top), best.overall.spoken()),
        _ => format!("{} lead, too close to rank, with {}", names(&top), best.overall.at_most()),
    };
    let trail = match bottom.len() {
        1 => format!("; {} trails with {}", names(&bottom), worst.overall.spoken()),
        count if count + top.len() > ranking.len() => String::new(),
        _ => format!("; {} trail, with as little as {}", names(&bottom), worst.overall.spoken()),
    };
    Some(format!("{lead} {against}{over_levels}{trail}."))
}

/// The two fighters, or the one, where there are no others.
fn only_pair(field: &Field) -> Option<(usize, usize)> {
    match (field.names.len(), field.shape) {
        (1, _) => Some((0, 0)),
        (2, Shape::RoundRobin) => Some((0, 1)),
        _ => None,
    }
}

pub fn first_turn_win(field: &Field) -> Option<String> {
    let wins = field.bouts().filter_map(|bout| Some((bout, bout.first_turn_win?)));
    let (bout, share) = largest(wins.filter(|(_, share)| share.is_above(NOTABLE)), |(_, share)| share.value)?;
    Some(format!(
        "First-turn kill: when {} goes first{}, he wins {} of duels before {} has had a turn.",
        field.name(bout.fighter),
        field.at(&[bout.stage]),
        share.spoken(),
        if bout.foe == bout.fighter { "his foe".to_owned() } else { field.name(bout.foe) }
    ))
}

fn draws(field: &Field) -> Option<String> {
    let drawn: Vec<&Bout> = field.each_matchup().into_iter().filter(|bout| bout.draw.is_above(NOTABLE)).collect();
    let worst = largest(&drawn, |bout| bout.draw.value)?;
    let others = match drawn.len() - 1 {
        0 => String::new(),
        count => format!(", as are more than 5% in {}", number::counted(count, "other matchup")),
    };
    Some(format!(
        "Stalemates: in {}{}, {} of duels are drawn after {}{others}. A stalemate scores 50% without being balanced.",
        field.versus(worst.fighter, worst.foe),
        field.at(&[worst.stage]),
        worst.draw.spoken(),
        number::counted(field.results.max_rounds as usize, "round"),
    ))
}

/// The runs of levels at which a fighter beats a foe who is the better of the two over all levels, largest first.
fn upsets(field: &Field) -> impl Iterator<Item = String> {
    let mut runs: Vec<(Option<&Bout>, Vec<&Bout>)> = Vec::new();
    for (fighter, foe) in field.pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
        let bouts: Vec<&Bout> = field.between(fighter, foe).collect();
        let wins = |bout: &Bout| bout.score.is_above(0.5);
        let lead: f64 = bouts.iter().map(|bout| bout.score.value - 0.5).sum();
        if lead < 0.0 && bouts.iter().any(|bout| bout.score.is_below(0.5)) {
            for run in bouts.chunk_by(|one, next| wins(one) == wins(next)).filter(|run| wins(run[0])) {
                runs.push((bouts.iter().copied().rfind(|bout| bout.stage < run[0].stage), run.to_vec()));
            }
        }
    }
    let size = |run: &[&Bout]| run.iter().map(|bout| bout.score.value - 0.5).sum::<f64>();
    runs.sort_by(|one, other| size(&other.1).total_cmp(&size(&one.1)));
    runs.into_iter().filter_map(|(before, run)| upset(field, before, &run))
}

fn upset(field: &Field, before: Option<&Bout>, run: &[&Bout]) -> Option<String> {
    let (start, peak) = (run[0], largest(run, |bout| bout.score.value)?);
    // Across levels that were not played, no one gain can be named as the start.
    let before = before.filter(|before| before.level + 1 == start.level);
    let name = field.name(start.fighter);
    let gains = before.and_then(|before| jumps::gains(field, start.fighter, before.level, start.level));
    // What both gain explains nothing.
    let foes = before.and_then(|before| jumps::gains(field, start.foe, before.foe_level, start.foe_level));
    let gains = gains.filter(|gains| Some(gains) != foes.as_ref());
    Some(format!(
        "{name} beats {}{}, scoring {}{}.",
        field.name(start.foe),
        field.at(&run.iter().map(|bout| bout.stage).collect::<Vec<_>>()),
        if run.len() > 1 { peak.score.at_most() } else { peak.score.spoken() },
        gains.map_or(String::new(), |gains| format!(", from his level {}: {gains}", start.level)),
    ))
}

fn balance(field: &Field) -> Option<String> {
    let bouts = field.each_matchup();
    let count = |test: &dyn Fn(&Bout) -> bool| bouts.iter().filter(|bout| test(bout)).count();
    let outside = count(&|bout| bout.score.is_above(BALANCED.1) || bout.score.is_below(BALANCED.0));
    let inside = count(&|bout| bout.score.is_above(BALANCED.0) && bout.score.is_below(BALANCED.1));
    let all = number::counted(bouts.len(), "matchup");
    let worst = largest(field.bouts().filter(|bout| bout.score.is_above(BALANCED.1)), |bout| bout.score.value);
    match worst {
        _ if field.names.len() == 1 || (bouts.len() == 1 && outside + inside == 1) => None,
        Some(worst) => Some(format!(
            "{} of {all} {} clearly outside 45 to 55%. The widest gap found: {} scores {} against {}{}.",
            number::grouped(outside as u128),
            if outside == 1 { "is" } else { "are" },
            field.name(worst.fighter),
            worst.score.spoken(),
            field.name(worst.foe),
            field.at(&[worst.stage]),
        )),
        None if bouts.iter().any(|bout| bout.draw.value > NOTABLE) => None,
        None if inside == bouts.len() => Some(format!("All {all} are within 45 to 55%.")),
        None => Some(format!(
            "No matchup is clearly outside 45 to 55%, but {} of {all} would need more duels to be placed inside.",
            bouts.len() - inside
        )),
    }
}

fn going_first(field: &Field) -> Option<String> {
    let bouts = field.bouts().filter(|bout| bout.score_if_first.is_some() && bout.score_if_second.is_some());
    let (first, second) = (mean(bouts.clone(), |bout| bout.score_if_first)?, mean(bouts, |bout| bout.score_if_second)?);
    (first.exceeds(second) && first.value - second.value >= NOTABLE).then(|| {
        format!(
            "Going first matters: a fighter scores {} when he does, and {} when he doesn't.",
            first.spoken(),
            second.spoken()
        )
    })
}

fn length(field: &Field) -> Option<String> {
    let rounds = number::rate(frame::mean(&field.matchups.rows(), "mean_rounds"));
    (!field.results.matchups.is_empty()).then(|| format!("A duel lasts {rounds} rounds on average."))
}
