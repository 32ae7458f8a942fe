//! The answer in a few sentences. Each clears an interval that allows for every comparison in the report.

use super::jumps::Jump;
use super::meta;
use super::schedule::Format;
use super::scores::Scores;
use super::tallies::APPEARANCE;
use crate::report::chart::BALANCED;
use crate::report::frame::{Aggregate, Frame, FrameRow};
use crate::report::words::{self, largest, largest_first};
use crate::report::{number, text};
use crate::study::metagame::MetaGame;
use crate::study::results::Method;

const MOST_FINDINGS: usize = 5;
/// Draws, first-turn wins and the worth of going first are worth a sentence above this.
const NOTABLE: f64 = 0.05;
/// A score above this is a rout.
const CRUSHING: f64 = 0.6;
/// A score from here to 50% is shown as 50, so no sentence calls it a loss.
const ABOUT_EVEN: f64 = 0.495;
/// A figure that may be off by more than this is given with its interval.
const ROUGH_POINTS: f64 = 2.0;

/// The most telling first.
pub fn findings(scores: &Scores, games: &[(i32, MetaGame)]) -> Vec<String> {
    let mut upsets = upsets(scores).into_iter();
    let findings = [
        leader(scores),
        first_turn_win(scores),
        draws(scores),
        upsets.next().map(|upset| format!("The lead changes hands: {upset}")),
        meta::cycles(scores, games).into_iter().next(),
        balance(scores),
        upsets.next(),
        going_first(scores),
        length(scores),
    ];
    findings.into_iter().flatten().take(MOST_FINDINGS).collect()
}

/// A row's figure for a sentence: "68%", or where it is rough "68% (55 to 81)". A finding picks the largest of many
/// figures, which luck has probably raised, so only the interval that allows for them all may be quoted.
fn spoken(row: FrameRow) -> String {
    let (figure, whole) = (row.sure(), row.sure().whole());
    if figure.margin().is_none_or(|margin| margin <= ROUGH_POINTS) || whole.starts_with(['<', '>']) {
        return figure.spoken();
    }
    format!("{whole}% ({})", number::outwards(figure.interval, 100.0, 0, number::fixed))
}

/// The same, as the highest of several: "up to 68%".
fn at_most(row: FrameRow) -> String {
    let spoken = spoken(row);
    if spoken.starts_with("over") { format!("{spoken} at best") } else { format!("up to {spoken}") }
}

/// The names of a row's fighter and his foe, and " at level 7" unless the two meet only once.
fn who_and_when(scores: &Scores, row: FrameRow) -> [String; 3] {
    let (fighter, foe) = (row.index("fighter"), row.index("foe"));
    let mut meetings =
        scores.appearances.iter().filter(|it| (it.fighter, it.foe) == (fighter, foe)).map(|it| it.number);
    let is_once = meetings.next().is_some_and(|first| meetings.all(|other| other == first));
    [scores.name(fighter), scores.name(foe), if is_once { String::new() } else { scores.at(&[row.whole("stage")]) }]
}

pub fn leader(scores: &Scores) -> Option<String> {
    let over_levels = scores.if_levels(" over all levels");
    let ranking: Vec<FrameRow> = scores.ranking.rows().collect();
    let (&best, &worst) = (ranking.first()?, ranking.last()?);
    let name = |row: &FrameRow| words::name(scores.label(*row));
    match (scores.names.len(), scores.format) {
        (1, _) => {
            let (name, score) = (scores.name(0), spoken(best));
            return Some(format!("{name} meets himself, and the first side scores {score}{over_levels}."));
        }
        (2, Format::RoundRobin) if best.sure().is_above(0.5) => {
            return Some(format!("{} beats {}, scoring {}{over_levels}.", name(&best), name(&worst), spoken(best)));
        }
        (2, Format::RoundRobin) => {
            return Some(format!("Neither {} nor {} is clearly ahead{over_levels}.", name(&best), name(&worst)));
        }
        (_, Format::Listed) => {
            let [high, low] =
                [best, worst].map(|it| format!("{} in {}", spoken(it), text::short(scores.label(it), 60)));
            let range = format!("The first of each pair scores from {high} down to {low}{over_levels}.");
            return best.exceeds(worst).then_some(range);
        }
        _ => {}
    }
    let against = scores.opposition();
    if !best.exceeds(worst) {
        return Some(format!("No fighter clearly does better than another {against}{over_levels}."));
    }
    let top: Vec<String> = ranking.iter().filter(|&&one| !best.exceeds(one)).map(name).collect();
    let bottom: Vec<String> = ranking.iter().filter(|one| !one.exceeds(worst)).map(name).collect();
    // A mean can be won by crushing the weak, so it makes no leader of one who loses to others.
    let by_foe = by_foe(scores, best);
    let conquerors = by_foe.rows().filter(|row| row.sure().is_below(0.5) && row.value() < ABOUT_EVEN);
    let conquerors = Vec::from_iter(conquerors.map(|row| scores.name(row.index("foe"))));
    let lead = match top.len() {
        1 if !conquerors.is_empty() => {
            let (score, conquerors) = (spoken(best), text::listed(&conquerors, 3));
            return Some(format!(
                "{} has the best mean, {score} {against}{over_levels}, but loses to {conquerors}.",
                top[0]
            ));
        }
        1 if let Some((foe, crushing)) = victim(scores, &by_foe) => {
            let score = spoken(best);
            return Some(format!(
                "{} has the best mean, {score} {against}{over_levels}, but only by crushing {foe}, against whom he scores {crushing}.",
                top[0]
            ));
        }
        1 => format!("{} leads, scoring {}", top[0], spoken(best)),
        _ => format!("{} lead, too close to rank, with {}", text::listed(&top, 3), at_most(best)),
    };
    let trail = match bottom.len() {
        1 => format!("; {} trails with {}", bottom[0], spoken(worst)),
        count if count + top.len() > ranking.len() => String::new(),
        _ => format!("; {} trail, with as little as {}", text::listed(&bottom, 3), spoken(worst)),
    };
    Some(format!("{lead} {against}{over_levels}{trail}."))
}

/// The mean score against each foe, over all levels, of the fighter in a row of the ranking.
fn by_foe(scores: &Scores, ranked: FrameRow) -> Frame {
    let fighter = ranked.index("contender");
    let his = scores.sides.filter(|row| row.index("fighter") == fighter && row.index("foe") != fighter);
    scores.means(&his, &["fighter", "foe"], "score")
}

/// The foe whom the leader beats most, with his score against him, if he crushes that one and would not lead without him.
fn victim(scores: &Scores, by_foe: &Frame) -> Option<(String, String)> {
    let most = largest(by_foe.rows(), |row| row.value()).filter(|most| most.sure().is_above(CRUSHING))?;
    let (leader, foe) = (most.index("fighter"), most.index("foe"));
    let rest = scores.sides.filter(|row| {
        let [one, other] = [row.index("fighter"), row.index("foe")];
        one != other && one != foe && other != foe
    });
    let rest = scores.means(&rest, &["fighter"], "score");
    let own = rest.rows().find(|row| row.index("fighter") == leader)?;
    let is_overtaken = rest.rows().any(|rival| rival.index("fighter") != leader && rival.value() >= own.value());
    is_overtaken.then(|| (scores.name(foe), spoken(most)))
}

pub fn first_turn_win(scores: &Scores) -> Option<String> {
    let column = "first_turn_win_if_first";
    let wins = scores.means(&scores.sides.filter(|row| row.number(column) > NOTABLE), &APPEARANCE, column);
    let most = largest(wins.rows().filter(|row| row.sure().is_above(NOTABLE)), |row| row.value())?;
    let ([fighter, foe, at], share) = (who_and_when(scores, most), spoken(most));
    let foe = if most.index("foe") == most.index("fighter") { "his foe" } else { &foe };
    Some(format!(
        "First-turn kill: when {fighter} goes first{at}, he wins {share} of duels before {foe} has had a turn."
    ))
}

pub fn draws(scores: &Scores) -> Option<String> {
    let drawn = scores.sides.filter(|row| row.number("draw") > NOTABLE);
    let drawn = scores.means(&drawn, &["matchup"], "draw").join(&scores.sides, &["matchup"]);
    let drawn: Vec<FrameRow> = drawn.rows().filter(|row| row.sure().is_above(NOTABLE)).collect();
    let &worst = largest(&drawn, |row| row.value())?;
    let others = match drawn.len() - 1 {
        0 => String::new(),
        count => format!(", as are more than 5% in {}", number::counted(count, "other matchup")),
    };
    Some(format!(
        "Stalemates: in {}{}, {} of {}s are drawn after {}{others}. A stalemate scores 50% without being balanced.",
        scores.pair(worst),
        scores.at(&[worst.whole("stage")]),
        spoken(worst),
        scores.results.fight(),
        number::counted(scores.results.max_rounds as usize, "round"),
    ))
}

/// The runs of levels at which a fighter beats a foe who is the better of the two over all levels, largest first.
fn upsets(scores: &Scores) -> Vec<String> {
    let (rivalries, mut runs) = (scores.rivalries(), Vec::new());
    let wins = |row: &FrameRow| row.sure().is_above(0.5);
    for (_, rows) in rivalries.iter().filter(|it| it.0 < 0.5 && it.1.iter().any(|row| row.sure().is_below(0.5))) {
        for run in rows.chunk_by(|one, next| wins(one) == wins(next)).filter(|run| wins(&run[0])) {
            // Across levels that were not played, no one gain can be named as the start.
            let before = rows.iter().find(|row| row.whole("level") + 1 == run[0].whole("level"));
            // Nor can one where noise may account for the step.
            let before = before.filter(|&&before| run[0].exceeds(before));
            runs.push((before.map(|&before| Jump { before, after: run[0] }), run));
        }
    }
    let runs = largest_first(runs, |(_, run)| run.iter().map(|row| row.value() - 0.5).sum());
    runs.into_iter().take(2).filter_map(|(start, run)| upset(scores, start, run)).collect()
}

fn upset(scores: &Scores, start: Option<Jump>, run: &[FrameRow]) -> Option<String> {
    let &peak = largest(run, |row| row.value())?;
    let [fighter, foe, _] = who_and_when(scores, peak);
    let cause = match start.map(|jump| jump.both_gains(scores)) {
        // What both gain explains nothing.
        Some([Some(his), foes]) if Some(&his) != foes.as_ref() => {
            format!(", from his level {}: {his}", run[0].whole("level"))
        }
        _ => String::new(),
    };
    let at = scores.at(&run.iter().map(|row| row.whole("stage")).collect::<Vec<_>>());
    let score = if run.len() > 1 { at_most(peak) } else { spoken(peak) };
    Some(format!("{fighter} beats {foe}{at}, scoring {score}{cause}."))
}

pub fn balance(scores: &Scores) -> Option<String> {
    let matchups: Vec<FrameRow> = scores.meetings.groups(&["matchup"]).iter().map(|rows| rows[0]).collect();
    let sure = || matchups.iter().map(|row| row.sure());
    let outside = sure().filter(|score| score.is_above(BALANCED.1) || score.is_below(BALANCED.0)).count();
    let inside = sure().filter(|score| score.is_above(BALANCED.0) && score.is_below(BALANCED.1)).count();
    let all = number::counted(matchups.len(), "matchup");
    match largest(scores.meetings.rows().filter(|row| row.sure().is_above(BALANCED.1)), |row| row.value()) {
        _ if scores.names.len() == 1 || (matchups.len() == 1 && outside + inside == 1) => None,
        Some(worst) => {
            let ([fighter, foe, at], score) = (who_and_when(scores, worst), spoken(worst));
            let (outside, are) = (number::grouped(outside as u128), if outside == 1 { "is" } else { "are" });
            Some(format!(
                "{outside} of {all} {are} clearly outside 45 to 55%. \
                 The widest gap found: {fighter} scores {score} against {foe}{at}."
            ))
        }
        None if matchups.iter().any(|row| row.number("draw") > NOTABLE) => None,
        None if inside == matchups.len() => Some(format!("All {all} are within 45 to 55%.")),
        None => Some(format!(
            "No matchup is clearly outside 45 to 55%, but {} of {all} would need more duels to be placed inside.",
            matchups.len() - inside
        )),
    }
}

fn going_first(scores: &Scores) -> Option<String> {
    let [first, second] = scores.by_order(&[]);
    let (first, second) = first.rows().zip(second.rows()).next()?;
    first.sure().is_above(second.sure().interval.1 + NOTABLE).then(|| {
        let [first, second] = [first, second].map(spoken);
        format!("Going first matters: a fighter scores {first} when he does, and {second} when he doesn't.")
    })
}

fn length(scores: &Scores) -> Option<String> {
    let by_matchup = scores.sides.aggregate(&["matchup"], Aggregate::Mean, &["mean_rounds"]);
    let rounds = by_matchup.aggregate(&[], Aggregate::Mean, &["mean_rounds"]).rows().next()?.number("mean_rounds");
    // A sample's mean has no interval here, so it is told as a fact about the sample.
    let lasts = if scores.results.method == Method::Exact { "A duel lasts" } else { "The duels played lasted" };
    Some(format!("{lasts} {} rounds on average.", number::rate(rounds)))
}
