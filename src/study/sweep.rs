//! `sweep`: the scores as one or two values run through their ranges.

use std::str::FromStr;

use indexmap::IndexSet;
use rayon::prelude::*;
use serde::Serialize;

use super::how_many::{Count, Match};
use super::lab::{
    BreakEven, Conclusion, Heading, Lab, break_evens, compared, imbalance, names, side_of, sides, written,
};
use super::trend::{Trend, checked_move, trends};
use crate::duel::{BySide, Side};
use crate::evaluator::{Error, Odds};
use crate::input::{InputError, Node, Place, Value, same_name};
use crate::scenario::expect::Metric;
use crate::scenario::{Edit, Entrant, Matchup, Scenario};
use crate::stats::{Confidence, Figure, rounded};
use crate::study::pairing::Pairing;

const MAX_VALUES: usize = 101;
const MAX_MATCHUPS: usize = 200_000;

/// `PATH=0..6`, `PATH=0..20:5`, or `PATH=` a list of any values.
#[derive(Clone, Debug)]
pub struct Range {
    pub path: Vec<String>,
    pub values: Vec<Node>,
}

impl FromStr for Range {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Range, InputError> {
        let place = Place::whole("range", text);
        let refuse = |why: &str| {
            InputError::at(
                &place,
                &format!("{why}: write it like `moves.kick.cost=1..4`, `=0..20:5` or `=1D6,1D8,2D6`"),
            )
        };
        if !text.contains('=') {
            return Err(refuse("a range is a path and its values"));
        }
        let edit: Edit = text.parse()?;
        let mut values: Vec<Node> = match &edit.value.value {
            Value::List(items) => items.clone(),
            Value::Text(list) if list.contains(',') => {
                let items = list.split(',').map(str::trim).filter(|item| !item.is_empty());
                items.map(|item| Node::parse_value(item, &place)).collect::<Result<_, _>>()?
            }
            Value::Text(span) => {
                let numbers = whole_numbers(span).ok_or_else(|| refuse("this is no rising range of whole numbers"))?;
                numbers.map(|number| Node { value: number.into(), place: place.clone() }).collect()
            }
            _ => Vec::new(),
        };
        let mut seen = IndexSet::new();
        values.retain(|value| seen.insert(value.to_string()));
        if !(2..=MAX_VALUES).contains(&values.len()) {
            return Err(refuse(&format!("a range has 2 to {MAX_VALUES} values")));
        }
        if let Some(numbers) = numbers(&values) {
            let mut sorted: Vec<(f64, Node)> = numbers.into_iter().zip(values).collect();
            sorted.sort_by(|x, y| x.0.total_cmp(&y.0));
            values = sorted.into_iter().map(|(_, value)| value).collect();
        }
        Ok(Range { path: edit.path, values })
    }
}

fn whole_numbers(text: &str) -> Option<impl Iterator<Item = i64>> {
    let text = text.replace(['–', '−'], "-");
    let (span, step) = text.split_once(':').unwrap_or((&text, "1"));
    let dash = || span.get(1..)?.find('-').map(|at| (&span[..=at], &span[at + 2..]));
    let (low, high) = span.split_once("..=").or_else(|| span.split_once("..")).or_else(dash)?;
    let [low, high]: [i64; 2] = [low.trim().parse().ok()?, high.trim().parse().ok()?];
    let step = step.trim().parse().ok().filter(|&step| step > 0 && low <= high)?;
    Some((low..=high).step_by(step).take(MAX_VALUES + 1))
}

fn numbers(values: &[Node]) -> Option<Vec<f64>> {
    values.iter().map(|value| value.to_string().parse().ok().filter(|number: &f64| number.is_finite())).collect()
}

#[derive(Debug, Serialize)]
pub struct Sweep {
    #[serde(flatten)]
    pub heading: Heading,
    pub axes: Vec<Axis>,
    /// The fighter whom the sweep is about.
    pub fighter: String,
    /// The matchups that the sweep changes. No figure counts the others.
    pub changed: usize,
    pub unchanged: usize,
    /// False where every duel went the same at every point.
    pub exercised: bool,
    /// The last axis runs fastest.
    pub points: Vec<Point>,
    /// The first is that of `fighter` against all his foes.
    pub curves: Vec<Curve>,
    /// Where the one axis counts fighters: how many of them their foe is a match for, in each matchup.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub matches: Vec<Match>,
    /// Where another metric than the score was asked for: that of `fighter`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub trends: Vec<Trend>,
}

#[derive(Debug, Serialize)]
pub struct Axis {
    pub path: String,
    pub values: Vec<String>,
    /// Where every value is a number.
    #[serde(skip)]
    pub numbers: Option<Vec<f64>>,
}

#[derive(Debug, Serialize)]
pub struct Point {
    /// As `--set` takes them.
    pub edits: Vec<String>,
    /// Whether the scenario plays like this already.
    pub is_current: bool,
    /// The mean distance from 50%.
    pub imbalance: Figure,
    pub draws: f64,
    pub matchups: Vec<Played>,
}

#[derive(Debug, Serialize)]
pub struct Played {
    #[serde(flatten)]
    pub pairing: Pairing,
    pub score_a: f64,
    pub draw: f64,
}

/// A fighter's mean score at each point.
#[derive(Debug, Serialize)]
pub struct Curve {
    pub fighter: String,
    /// With none, all his foes.
    pub foe: Option<String>,
    pub scores: Vec<Figure>,
    /// From the current point, or with none from the first.
    pub changes: Vec<Figure>,
    /// Along the last axis, for each value of the one before it.
    pub break_evens: Vec<Vec<BreakEven>>,
}

/// `ranges` are one or two.
pub fn sweep(lab: Lab<'_>, ranges: &[Range], fighter: Option<&str>) -> Result<Sweep, Error> {
    sweep_of(lab, ranges, fighter, (Metric::Score, None))
}

/// The same, with a metric beside the score and, for a [`Metric::Use`], perhaps one move.
pub fn sweep_of(
    mut lab: Lab<'_>,
    ranges: &[Range],
    fighter: Option<&str>,
    (metric, used): (Metric, Option<&str>),
) -> Result<Sweep, Error> {
    let used = checked_move(&lab, metric, used)?;
    let fighter = fighter.map(|name| lab.fighter(name)).transpose()?;
    let settings = points(ranges, lab.scenario)?;
    let scenarios: Vec<_> = settings.par_iter().map(|point| lab.edited(point).map(|it| it.matchups)).collect();
    let scenarios = scenarios.into_iter().collect::<Result<Vec<Vec<Matchup>>, InputError>>()?;
    let changed = changed(&scenarios)?;
    let only_changed = |all: &[Matchup]| changed.iter().map(|&at| all[at].clone()).collect::<Vec<Matchup>>();
    let played: Vec<Vec<Matchup>> = scenarios.iter().map(|all| only_changed(all)).collect();
    let odds = lab.odds("sweeping", &played.concat())?;
    lab.warn_of_draws(&odds);
    let odds: Vec<&[Odds]> = odds.chunks(changed.len()).collect();

    let prints = |matchups: &[Matchup]| matchups.iter().map(Matchup::fingerprint).collect::<Vec<u64>>();
    let now = prints(&lab.scenario.matchups);
    let current = scenarios.iter().position(|matchups| prints(matchups) == now);
    let counted = if let [range] = ranges { counted(range, &played) } else { Vec::new() };
    // A count is asked about by whoever has to face it.
    let facing = |&(at, side, _): &(usize, Side, &Entrant)| played[0][at].teams[side].name.clone();
    let fighter = fighter.or_else(|| counted.first().map(facing));
    let subjects = subjects(&played, &odds, fighter)?;
    let confidence = Confidence::among(settings.len() * (2 * subjects.len() + 1 + counted.len()));
    let axes: Vec<Axis> = ranges.iter().map(axis).collect();
    let last = &axes[axes.len() - 1];

    let curve = |(fighter, foe): (String, Option<String>)| {
        let sides = sides(&played[0], &fighter, foe.as_deref());
        let from = odds[current.unwrap_or(0)];
        let compare = |at: &&[Odds]| compared(sides.iter().map(|&(m, side)| (&from[m], &at[m], side)), confidence);
        let (scores, changes): (Vec<Figure>, _) = odds.iter().map(compare).map(|[_, to, change]| (to, change)).unzip();
        let along = |row: &[Figure]| {
            break_evens(&last.numbers.iter().flatten().copied().zip(row.iter().copied()).collect::<Vec<_>>())
        };
        let break_evens = scores.chunks(last.values.len()).map(along).collect();
        Curve { fighter, foe, scores, changes, break_evens }
    };
    let curves: Vec<Curve> = subjects.into_iter().map(curve).collect();
    let seats = sides(&played[0], &curves[0].fighter, None);
    let trends = if metric == Metric::Score { Vec::new() } else { trends(&lab, &played, &seats, (metric, used))? };
    let from = current.unwrap_or(0);
    let conclusions = (0..settings.len()).filter_map(|to| {
        let conclusion = |&(at, side): &(usize, Side)| Conclusion {
            what: written(&settings[to]).join(" with "),
            side,
            matchups: [from, to].map(|point| &played[point][at]),
            odds: [from, to].map(|point| &odds[point][at]),
        };
        Conclusion::largest(seats.iter().map(conclusion), confidence)
    });
    lab.recheck(conclusions.collect())?;
    let found = |&(at, side, foe): &(usize, Side, &Entrant)| {
        let count = |(matchups, odds): (&Vec<Matchup>, &&[Odds])| Count {
            count: matchups[at].teams[side.foe()].seats_of(&foe.name),
            score: confidence.figure(odds[at].score(side)),
        };
        let counts = Vec::from_iter(played.iter().zip(&odds).map(count));
        Match::new(&played[played.len() - 1][at], side, foe, &counts)
    };
    let matches = counted.iter().map(found).collect();
    let point = |at: usize| {
        let one = |(matchup, odds): (&Matchup, &Odds)| Played {
            pairing: Pairing::of(matchup, Side::A),
            score_a: rounded(odds.score(Side::A).value),
            draw: rounded(odds.outcome.draw),
        };
        Point {
            edits: written(&settings[at]),
            is_current: current == Some(at),
            imbalance: imbalance(odds[at], confidence),
            draws: rounded(odds[at].iter().map(|it| it.outcome.draw).sum::<f64>() / changed.len() as f64),
            matchups: played[at].iter().zip(odds[at]).map(one).collect(),
        }
    };
    Ok(Sweep {
        heading: lab.finish("sweep"),
        fighter: curves[0].fighter.clone(),
        changed: changed.len(),
        unchanged: scenarios[0].len() - changed.len(),
        exercised: odds.iter().any(|point| point.iter().zip(odds[0]).any(|(x, y)| !x.went_the_same(y))),
        points: (0..settings.len()).map(point).collect(),
        curves,
        matches,
        trends,
        axes,
    })
}

/// If the range is a number of fighters: each matchup in which one side grows by it, the side that faces them, and who
/// they are.
fn counted<'m>(range: &Range, played: &'m [Vec<Matchup>]) -> Vec<(usize, Side, &'m Entrant)> {
    let name = match &range.path[..] {
        [section, _, name] if same_name(section, "teams") => name,
        [section, name, key] if same_name(section, "fighters") && same_name(key, "count") => name,
        _ => return Vec::new(),
    };
    let grown = |(at, (first, last)): (usize, (&Matchup, &'m Matchup))| {
        let grows = |side: Side| last.teams[side].members.len() > first.teams[side].members.len();
        let side = Side::BOTH.into_iter().find(|&side| grows(side.foe()) && !grows(side))?;
        let foe = &**last.teams[side.foe()].members.iter().find(|member| member.is_called(name))?;
        // Those who extend him inherit his `count`, and then he is not all that grows.
        let others = |it: &Matchup| it.teams[side.foe()].members.len() - it.teams[side.foe()].seats_of(&foe.name);
        (others(first) == others(last)).then_some((at, side, foe))
    };
    let matchups = played[0].iter().zip(&played[played.len() - 1]).enumerate();
    matchups.filter(|_| numbers(&range.values).is_some()).filter_map(grown).collect()
}

fn axis(range: &Range) -> Axis {
    let values = range.values.iter().map(|value| value.to_string().trim_matches('"').to_owned()).collect();
    Axis { path: Edit::new(&range.path, 0).written_path(), values, numbers: numbers(&range.values) }
}

fn points(ranges: &[Range], scenario: &Scenario) -> Result<Vec<Vec<Edit>>, InputError> {
    if matches!(ranges, [first, second] if first.path == second.path) {
        return Err(InputError::new("the two ranges have one path: give it once"));
    }
    if ranges.iter().map(|range| range.values.len()).product::<usize>() * scenario.matchups.len() > MAX_MATCHUPS {
        let message = format!("this sweep is over {MAX_MATCHUPS} matchups: use fewer values, fighters or levels");
        return Err(InputError::new(message));
    }
    let mut points = vec![Vec::new()];
    for range in ranges {
        let setting = |value: &Node| vec![Edit::new(&range.path, value)];
        let longer = |point: &Vec<Edit>| range.values.iter().map(|it| [point.clone(), setting(it)].concat()).collect();
        points = points.iter().flat_map::<Vec<_>, _>(longer).collect();
    }
    Ok(points)
}

/// The matchups that do not play alike at every point.
fn changed(scenarios: &[Vec<Matchup>]) -> Result<Vec<usize>, InputError> {
    let cast =
        |all: &[Matchup]| all.iter().map(|it| Pairing::of(it, Side::A)).map(|it| (it.a, it.b)).collect::<Vec<_>>();
    let first = &scenarios[0];
    if scenarios.iter().any(|other| cast(other) != cast(first)) {
        return Err(InputError::new("these values change who meets whom: sweep something that keeps the matchups"));
    }
    let differs = |&at: &usize| scenarios.iter().any(|other| other[at].fingerprint() != first[at].fingerprint());
    let changed: Vec<usize> = (0..first.len()).filter(differs).collect();
    if changed.is_empty() {
        return Err(InputError::new(
            "these values change no matchup: sweep something that a fighter has at his levels",
        ));
    }
    Ok(changed)
}

/// Whose curves to draw: the chosen fighter's, his against each foe, and then everyone else's.
fn subjects(
    played: &[Vec<Matchup>],
    odds: &[&[Odds]],
    chosen: Option<String>,
) -> Result<Vec<(String, Option<String>)>, InputError> {
    let matchups = &played[0];
    let mut fighters = names(matchups);
    fighters.retain(|name| !sides(matchups, name, None).is_empty());
    // Unless the user chooses, it is one whom the sweep edits, and among those the one whose scores it moves most.
    let claim = |name: &String| {
        let sides = sides(matchups, name, None);
        let own = |at: &[Matchup], &(m, side): &(usize, Side)| {
            Matchup { teams: BySide::from_fn(|_| at[m].teams[side].clone()), ..at[m] }.fingerprint()
        };
        let is_edited = sides.iter().any(|one| played.iter().any(|at| own(at, one) != own(matchups, one)));
        let totals = odds.iter().map(|at| sides.iter().map(|&(m, side)| at[m].score(side).value).sum::<f64>());
        let (low, high) = totals.fold((f64::MAX, f64::MIN), |(low, high), total| (low.min(total), high.max(total)));
        (is_edited, ((high - low) * 1e6).round() as i64)
    };
    let first = match chosen {
        Some(name) => fighters.iter().find(|known| **known == name),
        None => fighters.iter().rev().max_by_key(|name| claim(name)),
    };
    let remedy = "these values change no matchup between this fighter and another: pick a `--fighter` whom they touch";
    let first = first.ok_or_else(|| InputError::new(remedy))?;
    let others = || fighters.iter().filter(|name| *name != first);
    let foes: Vec<&String> = others().filter(|foe| !sides(matchups, first, Some(foe)).is_empty()).collect();
    let mut subjects = vec![(first.clone(), None)];
    subjects.extend(foes.iter().filter(|_| foes.len() > 1).map(|&foe| (first.clone(), Some(foe.clone()))));
    if matchups.iter().any(|matchup| side_of(matchup, first).is_none()) {
        subjects.extend(others().map(|name| (name.clone(), None)));
    }
    Ok(subjects)
}
