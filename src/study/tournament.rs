//! Every matchup of a scenario, sampled or solved.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::best_play::{self, BestPlay};
use super::context::{Context, Error, matchup_seed};
use super::pairing::Pairing;
use super::precision;
use super::results::{Basis, FORMAT, MatchupResult, Method, Narration, Results};
use super::sampling::{self, Job, Sampled, Sampler};
use crate::duel::{BySide, Rules, Side};
use crate::engine::{Detail, REVISION, seed_of};
use crate::scenario::{FighterLines, Matchup, Scenario};
use crate::stats::Tally;
use crate::systems::with_duel;

pub fn run(scenario: &Scenario, sampler: Sampler, context: &Context) -> Result<Results, Error> {
    let jobs: Vec<Job<'_>> = scenario.matchups.iter().map(|matchup| Job::whole(matchup, scenario.duels)).collect();
    let sampled = sample(scenario, &jobs, sampler, context)?;
    let matchups = scenario.matchups.iter().zip(&sampled).map(|(matchup, sampled)| sampled_result(matchup, sampled));
    let method = Method::Sampled { seed: scenario.seed, sampler_revision: REVISION };
    Ok(outline(scenario, method, context)?.complete(matchups.collect()))
}

/// Plays the jobs' blocks, or where the scenario asks for a precision their whole matchups to that.
pub fn sample(
    scenario: &Scenario,
    jobs: &[Job<'_>],
    sampler: Sampler,
    context: &Context,
) -> Result<Vec<Sampled>, Error> {
    let Some(precision) = scenario.effort.precision else {
        return sampling::sample(jobs, scenario.seed, sampler, context);
    };
    let matchups: Vec<&Matchup> = jobs.iter().map(|job| job.matchup).collect();
    precision::sample(&matchups, precision, scenario.seed, sampler, context)
}

pub fn solve(scenario: &Scenario, context: &Context) -> Result<Results, Error> {
    context.progress.begin("solving", scenario.matchups.len() as u64);
    let alone = scenario.matchups.len() == 1;
    let solve = |index: usize| {
        let matchup = &scenario.matchups[index];
        let (engines, best_play) = best_play::prepare(matchup, context)?;
        let solved = engines.solve(Detail::Full, alone).map_err(|limit| Error::unsolvable(matchup, &limit))?;
        context.progress.advance(1);
        let basis = Basis::ErrorBound(solved.error);
        Ok((index, result(&Pairing::of(matchup, Side::A), matchup.max_rounds, &solved.tally, basis, best_play)))
    };
    let order = best_play::largest_first(scenario.matchups.iter());
    let mut solved = order.into_iter().par_bridge().map(solve).collect::<Result<Vec<_>, Error>>()?;
    solved.sort_by_key(|(index, _)| *index);
    Ok(outline(scenario, Method::Exact, context)?.complete(solved.into_iter().map(|(_, result)| result).collect()))
}

pub fn sampled_result(matchup: &Matchup, sampled: &Sampled) -> MatchupResult {
    tallied(&Pairing::of(matchup, Side::A), matchup.max_rounds, sampled)
}

pub fn tallied(who: &Pairing, max_rounds: u32, sampled: &Sampled) -> MatchupResult {
    let duels = sampled.tally.weight(|_| true) as u64;
    result(who, max_rounds, &sampled.tally.map(|count| count as f64), Basis::Duels(duels), sampled.best_play)
}

fn result(
    who: &Pairing,
    max_rounds: u32,
    tally: &Tally<f64>,
    basis: Basis,
    best_play: Option<BestPlay>,
) -> MatchupResult {
    let fighters = BySide([(who.a.as_str(), who.level_a), (who.b.as_str(), who.level_b)]);
    MatchupResult {
        value_a: best_play.map(|best_play| best_play.value),
        bound: best_play.and_then(|best_play| best_play.bound),
        ..MatchupResult::new(fighters, max_rounds, tally, basis)
    }
}

/// All of a result that is known before its matchups are played. `merge` has this, and no scenario.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outline {
    pub results: Results,
    lines: FighterLines,
}

impl Outline {
    pub fn complete(self, matchups: Vec<MatchupResult>) -> Results {
        let Outline { mut results, lines } = self;
        let draws = matchups.iter().map(|it| ([it.a.as_str(), it.b.as_str()], it.level_a, it.draw));
        results.warnings.extend(lines.draw_warnings(results.max_rounds, draws));
        Results { matchups, ..results }
    }
}

pub fn outline(scenario: &Scenario, method: Method, context: &Context) -> Result<Outline, Error> {
    fn gauge<R: Rules>(_: &R) -> Option<&'static str> {
        R::GAUGE
    }
    // Best play is solved again for the narration, so that takes the smallest matchup.
    let all = &scenario.matchups;
    let has_optimal = all.iter().any(|matchup| with_duel!(matchup.duel(), duel => duel.has_optimal()));
    let told = if has_optimal { best_play::largest_first(all.iter())[all.len() - 1] } else { typical(scenario) };
    let results = Results {
        format: FORMAT,
        title: scenario.title.clone(),
        system: scenario.system().name.to_owned(),
        method,
        max_rounds: scenario.max_rounds,
        rulings: scenario.rulings.changed.iter().map(|(name, value)| ((*name).to_owned(), value.clone())).collect(),
        gauge: with_duel!(all[0].duel(), duel => gauge(&duel.rules)).map(str::to_owned),
        fighters: scenario.entrants.iter().map(|entrant| entrant.sheet()).collect(),
        inputs: scenario.inputs(),
        narration: abridged(narrate(&all[told], scenario.seed, context)?),
        warnings: scenario.warnings.clone(),
        matchups: Vec::new(),
    };
    Ok(Outline { results, lines: scenario.fighter_lines() })
}

/// Changes whenever a result could: with any input, the seed, the number of duels or the sampler's revision.
pub fn fingerprint(scenario: &Scenario) -> u64 {
    let settings = ["precision", "confidence", "max_duels", "expect"]
        .map(|key| scenario.draft.root.get(key).map(ToString::to_string));
    let (inputs, run) = (
        scenario.inputs(),
        format!(
            "{} {REVISION} {FORMAT} {} {}",
            scenario.duels,
            scenario.title,
            settings.map(Option::unwrap_or_default).join(" ")
        ),
    );
    let labels: Vec<&str> = inputs.iter().flat_map(|(path, value)| [path.as_str(), value]).chain([&*run]).collect();
    seed_of(scenario.seed, &labels)
}

/// The first pair, halfway through its levels.
fn typical(scenario: &Scenario) -> usize {
    let names = |matchup: &Matchup| matchup.entrants.0.each_ref().map(|entrant| entrant.name.clone());
    scenario.matchups.iter().take_while(|matchup| names(matchup) == names(&scenario.matchups[0])).count() / 2
}

/// One seeded duel, roll by roll.
pub fn narrate(matchup: &Matchup, seed: u64, context: &Context) -> Result<Narration, Error> {
    let [a, b] = matchup.entrants.0.each_ref().map(|entrant| entrant.name.as_str());
    let names = if a == b { [format!("{a} A"), format!("{b} B")] } else { [a.to_owned(), b.to_owned()] };
    let lines = context.engines(matchup)?.narrate(BySide([&names[0], &names[1]]), matchup_seed(seed, matchup))?;
    Ok(Narration { title: matchup.to_string(), seed, lines })
}

/// A stored result keeps the start and the end of a very long duel.
fn abridged(mut narration: Narration) -> Narration {
    const START: usize = 500;
    const END: usize = 40;
    let length = narration.lines.len();
    if length > START + 2 * END {
        narration.lines.splice(START..length - END, [format!("({} lines left out)", length - END - START)]);
    }
    narration
}
