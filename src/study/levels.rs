//! `levels`: every level against every level, and what each level gained is worth.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;
use serde::Serialize;

use super::lab::{BreakEven, Heading, Lab, Solo, break_evens};
use crate::duel::{BySide, Side};
use crate::evaluator::{Error, Odds};
use crate::input::InputError;
use crate::scenario::{Entrant, Matchup, Team};
use crate::stats::{Confidence, Estimate, Figure, Interval};
use crate::study::pairing::Pairing;
use crate::tactic::Tactic;

/// Up to this many fighters and levels, everyone meets everyone. Past it, all meet the reference alone.
const FULL_GRID: usize = 64;
const MAX_MATCHUPS: usize = 50_000;
/// A level that surely gains less than this is dead.
const DEAD: f64 = 0.01;
/// A spike gains this many times the mean of all levels.
const SPIKE: f64 = 2.0;

#[derive(Debug, Serialize)]
pub struct Levels {
    #[serde(flatten)]
    pub heading: Heading,
    /// The fighter in whose levels the others are measured.
    pub reference: String,
    pub levels: Vec<i32>,
    /// Whether `power` is the mean score against all the fighters at all the levels, or against the reference's alone.
    pub full_grid: bool,
    /// Each fighter at each level.
    pub fighters: Vec<Rung>,
    pub crossovers: Vec<Crossover>,
    /// Each pair once.
    pub grid: Vec<Cell>,
}

#[derive(Debug, Serialize)]
pub struct Rung {
    pub name: String,
    pub level: i32,
    pub power: Figure,
    /// His score against each level of the reference.
    pub against_reference: Vec<Figure>,
    /// The level of the reference that he is even with. With none, he is off the scale.
    pub equivalent: Option<BreakEven>,
    /// From the level before.
    pub step: Option<Climb>,
}

#[derive(Debug, Serialize)]
pub struct Climb {
    /// What the levels gave beside health.
    pub gained: Vec<String>,
    /// His score against himself at the level before, at equal health, less a half.
    pub gain: Figure,
    /// The same with the health that he gains.
    pub gain_with_health: Figure,
    pub verdict: Growth,
}

/// What a level gained comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Growth {
    /// Nothing that he gained came into play, if he gained anything.
    NotExercised,
    Dead,
    /// He is surely worse for it.
    Loss,
    /// Too near to 0 to tell.
    Undecided,
    Gain,
    Spike,
}

/// Between equal levels, `leader` beats `other` at `level`, having lost to him at `from_level`.
#[derive(Debug, Serialize)]
pub struct Crossover {
    pub leader: String,
    pub other: String,
    pub from_level: i32,
    pub level: i32,
    pub score: Figure,
}

#[derive(Debug, Serialize)]
pub struct Cell {
    #[serde(flatten)]
    pub pairing: Pairing,
    pub score_a: Figure,
}

/// One fighter or team through the levels.
type Career = Vec<Arc<Team>>;

pub fn levels(mut lab: Lab<'_>, reference: Option<&str>) -> Result<Levels, Error> {
    let reference = reference.map_or_else(|| Ok(lab.scenario.teams[0].name.clone()), |name| lab.fighter(name))?;
    let careers = careers(&mut lab)?;
    let levels: Vec<i32> = careers[0].iter().map(|entrant| entrant.level).collect();
    let (all, count) = (careers.concat(), levels.len());
    let first = all.iter().position(|entrant| entrant.name == reference).expect("every fighter has a career");
    let (ladder, full_grid) = (first..first + count, all.len() <= FULL_GRID);
    let panel = if full_grid { 0..all.len() } else { ladder.clone() };

    let is_played = |a: usize, b: usize| panel.contains(&a) || panel.contains(&b) || a % count == b % count;
    let pairs = (0..all.len()).flat_map(|a| (a + 1..all.len()).map(move |b| (a, b)));
    let pairs: IndexSet<(usize, usize)> = pairs.filter(|&(a, b)| is_played(a, b)).take(MAX_MATCHUPS + 1).collect();
    if pairs.len() > MAX_MATCHUPS {
        return Err(
            InputError::new(format!("the grid is over {MAX_MATCHUPS} matchups: use fewer fighters or levels")).into()
        );
    }
    let max_rounds = lab.scenario.max_rounds;
    let meet = |&(a, b): &(usize, usize)| Matchup { teams: BySide([a, b].map(|at| all[at].clone())), max_rounds };
    let matchups: Vec<Matchup> = pairs.iter().map(meet).collect();
    let odds = lab.odds("level against level", &matchups)?;
    lab.warn_of_draws(&odds);
    let climbs: Vec<&[Arc<Team>]> = careers.iter().flat_map(|career| career.windows(2)).collect();
    let trials = Vec::from_iter(climbs.iter().flat_map(|two| trials(&lab, two)));
    let trials = lab.odds("levels gained", &trials)?;

    let confidence = Confidence::among(pairs.len() + all.len() + 2 * climbs.len());
    let score = |a: usize, b: usize| match pairs.get_index_of(&(a.min(b), a.max(b))) {
        Some(at) => odds[at].score(if a < b { Side::A } else { Side::B }),
        None => Estimate::exactly(0.5),
    };
    let mut steps = steps(&climbs, &trials, confidence).into_iter();
    let rung = |(at, entrant): (usize, &Arc<Team>)| {
        let against_reference: Vec<Figure> = ladder.clone().map(|foe| confidence.figure(score(at, foe))).collect();
        Rung {
            name: entrant.name.clone(),
            level: entrant.level,
            power: confidence.figure(Estimate::mean(panel.clone().map(|foe| score(at, foe)))),
            equivalent: equivalent(&levels, &against_reference, ladder.contains(&at).then_some(entrant.level)),
            against_reference,
            step: if at % count == 0 { None } else { steps.next() },
        }
    };
    let fighters = all.iter().enumerate().map(rung).collect();
    let cell =
        |(matchup, &(a, b))| Cell { pairing: Pairing::of(matchup, Side::A), score_a: confidence.figure(score(a, b)) };
    let grid: Vec<Cell> = matchups.iter().zip(&pairs).map(cell).collect();
    let crossovers = crossovers(&grid);
    Ok(Levels { heading: lab.finish("levels"), reference, levels, full_grid, fighters, crossovers, grid })
}

/// Every fighter through the scenario's levels, or with fewer than two of those through all the system's. All the
/// members of a team rise together.
fn careers(lab: &mut Lab<'_>) -> Result<Vec<Career>, InputError> {
    let entrants = &lab.scenario.entrants;
    let varies = entrants.windows(2).find(|two| two[0].name == two[1].name).map(|two| &two[0].name);
    let mut levels: Vec<i32> = match varies {
        Some(name) => entrants.iter().filter(|it| it.name == *name).map(|it| it.level).collect(),
        None => (1..=lab.scenario.system().max_level).collect(),
    };
    levels.sort_unstable();
    let solos: IndexMap<&String, &Arc<Entrant>> = entrants.iter().map(|it| (&it.name, it)).collect();
    let solos: IndexMap<_, _> = solos.into_iter().map(|(name, it)| (name, Solo::new(&lab.draft, it))).collect();
    let teams: IndexMap<&String, &Arc<Team>> = lab.scenario.teams.iter().map(|it| (&it.name, it)).collect();
    let at_level = |&level: &i32| {
        let member = |member: &Entrant| solos[&member.name].edited(&[solos[&member.name].set("level", level)]);
        teams.values().map(|team| Ok(Team { hidden_stage: None, ..team.try_with_each(member)? })).collect()
    };
    let rows: Vec<Result<Vec<Team>, InputError>> = levels.par_iter().map(at_level).collect();
    let invalid: Vec<String> = levels.iter().zip(&rows).filter(|it| it.1.is_err()).map(|it| it.0.to_string()).collect();
    if levels.len() - invalid.len() < 2 {
        return Err(rows.into_iter().find_map(Result::err).expect("there are two levels or more"));
    }
    if !invalid.is_empty() {
        lab.warn(format!("some fighter is not valid at these levels, which are left out: {}", invalid.join(", ")));
    }
    Ok((0..teams.len()).map(|at| rows.iter().flatten().map(|row| Arc::new(row[at].clone())).collect()).collect())
}

/// A level against the one before it: as it is, at equal health, and at equal health with nothing gained.
fn trials(lab: &Lab<'_>, two: &[Arc<Team>]) -> [Matchup; 3] {
    let meet = |a: &Team, b: &Team| Matchup {
        teams: BySide([a, b].map(|team| Arc::new(team.clone()))),
        max_rounds: lab.scenario.max_rounds,
    };
    let lower = &two[0];
    let upper = two[1].with_each(|member| {
        let before = lower.members.iter().find(|it| it.name == member.name).expect("a team keeps its members");
        let fighter = (lab.scenario.system().knobs.with_health_of)(&*member.fighter, &*before.fighter);
        let member = Entrant { fighter, ..member.clone() };
        // Which of his moves is the hardest may depend on his health.
        if let Tactic::List(_) = member.tactic { member.playing(&member.tactic_name, &member.list) } else { member }
    });
    // With the upper level's number he rolls the upper level's dice.
    let stood_still = lower.with_each(|member| Entrant { level: upper.level, ..member.clone() });
    [meet(&two[1], lower), meet(&upper, lower), meet(&stood_still, lower)]
}

fn steps(climbs: &[&[Arc<Team>]], trials: &[Odds], confidence: Confidence) -> Vec<Climb> {
    let gain = |odds: &Odds| odds.score(Side::A).minus(Estimate::exactly(0.5));
    let mean = confidence.figure(Estimate::mean(trials.chunks(3).map(|three| gain(&three[1]))));
    let step = |(two, three): (&&[Arc<Team>], &[Odds])| {
        let exercised = !three[1].went_the_same(&three[2]);
        let figure = confidence.figure(if exercised { gain(&three[1]) } else { Estimate::exactly(0.0) });
        let verdict = match figure.beside(0.0) {
            _ if !exercised => Growth::NotExercised,
            _ if figure.beside(DEAD) < 0 && figure.beside(-DEAD) > 0 => Growth::Dead,
            0 => Growth::Undecided,
            -1 => Growth::Loss,
            _ if figure.beside(SPIKE * mean.interval.1.max(DEAD)) > 0 => Growth::Spike,
            _ => Growth::Gain,
        };
        // A sheet tells of its own level alone.
        let gained = if two[1].level == two[0].level + 1 { gained(&two[1]) } else { Vec::new() };
        Climb { gained, gain: figure, gain_with_health: confidence.figure(gain(&three[0])), verdict }
    };
    climbs.iter().zip(trials.chunks(3)).map(step).collect()
}

fn gained(team: &Team) -> Vec<String> {
    let whose = |member: &Entrant| if team.runs().count() > 1 { format!("{}: ", member.name) } else { String::new() };
    let gains = team.runs().flat_map(|(it, _)| it.fighter.sheet().gained.into_iter().map(|gain| whose(it) + &gain));
    gains.collect()
}

/// Where he is even with the reference more than once, the interval spans them all.
fn equivalent(levels: &[i32], scores: &[Figure], own: Option<i32>) -> Option<BreakEven> {
    let points: Vec<(f64, Figure)> = levels.iter().map(|&level| f64::from(level)).zip(scores.iter().copied()).collect();
    let found = break_evens(&points);
    let interval = Interval(found.first()?.interval.0, found.last()?.interval.1);
    Some(BreakEven { value: own.map_or(found[found.len() / 2].value, f64::from), interval })
}

fn crossovers(grid: &[Cell]) -> Vec<Crossover> {
    let mut pairs: IndexMap<(&String, &String), Vec<&Cell>> = IndexMap::new();
    for cell in grid.iter().filter(|it| it.pairing.level_a == it.pairing.level_b && it.score_a.beside(0.5) != 0) {
        pairs.entry((&cell.pairing.a, &cell.pairing.b)).or_default().push(cell);
    }
    let turns = pairs.values().flat_map(|cells| cells.windows(2));
    let turns = turns.filter(|two| two[0].score_a.beside(0.5) != two[1].score_a.beside(0.5));
    let crossover = |two: &[&Cell]| {
        let Cell { pairing: Pairing { a, b, level_a, .. }, score_a } = two[1];
        let (leader, other, score) = if score_a.value > 0.5 { (a, b, *score_a) } else { (b, a, score_a.of_the_foe()) };
        Crossover {
            leader: leader.clone(),
            other: other.clone(),
            from_level: two[0].pairing.level_a,
            level: *level_a,
            score,
        }
    };
    turns.map(crossover).collect()
}
