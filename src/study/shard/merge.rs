//! Adds shards up, one at a time, and refuses any set that is not exactly one run.

use std::collections::BTreeMap;

use super::record::{Amount, Origin, Part, Shard};
use crate::evaluator::BestPlay;
use crate::input::{Diagnostic, InputError};
use crate::scenario::inputs::changed_inputs;
use crate::stats::Tally;
use crate::study::check::Gate;
use crate::study::results::{MatchupResult, Method, Results};

/// More names than this are no help in a message.
const MAX_NAMED: usize = 20;

/// What the shards were parts of.
pub struct Merged {
    pub results: Results,
    pub gate: Gate,
    pub origin: Origin,
}

#[derive(Default)]
pub struct Merger {
    /// Shards that agree with each other. There is one such set unless some are foreign.
    runs: Vec<Set>,
    faults: Vec<Diagnostic>,
}

struct Set {
    /// The shard of the lowest number, without its pieces.
    first: Shard,
    /// Each shard's file, by its number.
    names: BTreeMap<u32, String>,
    /// For each matchup, with whether adaptive play was rough in it.
    found: Vec<(Tally<u128>, Option<BestPlay>, bool)>,
}

impl Merger {
    /// Takes a shard, or why it could not be read.
    pub fn add(&mut self, name: &str, shard: Result<Shard, InputError>) {
        let mut shard = match shard {
            Ok(shard) => shard,
            Err(fault) => return self.faults.extend(fault.errors),
        };
        let (part, pieces) = (shard.shard, std::mem::take(&mut shard.pieces));
        let at = self.runs.iter().position(|set| difference(&set.first, &shard).is_none()).unwrap_or_else(|| {
            let found = vec![Default::default(); shard.plan.matchups.len()];
            self.runs.push(Set { first: shard.clone(), names: BTreeMap::new(), found });
            self.runs.len() - 1
        });
        let set = &mut self.runs[at];
        if let Some(other) = set.names.get(&part.index) {
            return self.faults.push(Diagnostic::new(format!("{name} repeats shard {part} of {other}: give it once")));
        }
        set.names.insert(part.index, name.to_owned());
        if part.index < set.first.shard.index {
            set.first = shard;
        }
        for piece in pieces {
            set.found[piece.matchup].0.merge(&piece.tally);
            set.found[piece.matchup].1 = piece.best_play;
            set.found[piece.matchup].2 = piece.rough;
        }
    }

    /// The run, or all that is wrong with its shards.
    pub fn finish(mut self) -> Result<Merged, InputError> {
        // The odd ones out are the foreign ones, wherever they came in the list.
        self.runs.sort_by_key(|set| std::cmp::Reverse(set.names.len()));
        let mut runs = self.runs.into_iter();
        let Some(Set { first, names, found }) = runs.next() else { return Err(InputError { errors: self.faults }) };
        for other in runs {
            let (differs, ours) = (difference(&first, &other.first).unwrap_or_default(), &names[&first.shard.index]);
            let foreign = |name| format!("{name} is from another run than {ours}: they differ in {differs}");
            self.faults.extend(other.names.values().map(foreign).map(Diagnostic::new));
        }
        let of = first.shard.of;
        let missing = (1..=of).filter(|index| !names.contains_key(index)).map(|index| Part { index, of }.to_string());
        let (count, mut missing) = (of as usize - names.len(), missing.take(MAX_NAMED).collect::<Vec<_>>().join(", "));
        if count > MAX_NAMED {
            missing += &format!(" and {} more", count - MAX_NAMED);
        }
        match count {
            0 => {}
            1 => self
                .faults
                .push(Diagnostic::new(format!("shard {missing} is missing: run it with `--shard {missing}`"))),
            _ => self.faults.push(Diagnostic::new(format!("shards {missing} are missing: run each with `--shard`"))),
        }
        if !self.faults.is_empty() {
            return Err(InputError { errors: self.faults });
        }
        let max_rounds = first.outline.results.max_rounds;
        let matchups = first.plan.matchups.into_iter().zip(found);
        let matchups = matchups.map(|(who, (counts, best, rough))| MatchupResult {
            rough,
            ..MatchupResult::counted(who, max_rounds, &counts, best)
        });
        let precision = if let Amount::Precision(precision) = first.plan.amount { Some(precision) } else { None };
        Ok(Merged {
            results: Results { extras: first.extras.unwrap_or_default(), ..first.outline.complete(matchups.collect()) },
            gate: Gate { precision, ..first.gate },
            origin: first.origin,
        })
    }
}

/// The first thing that shows two shards to be of different runs. Warnings may name a path, and are not compared.
fn difference(one: &Shard, other: &Shard) -> Option<String> {
    let (x, y) = (&one.outline.results, &other.outline.results);
    if let Some(input) = changed_inputs((&x.system, &x.inputs), (&y.system, &y.inputs)).first() {
        return Some(format!("`{}`", input.path));
    }
    let dice = |results: &Results| match results.method {
        Method::Sampled { seed, sampler_revision } => (seed, sampler_revision),
        Method::Exact => (0, 0),
    };
    let differences = [
        (dice(x).0 != dice(y).0, "the seed"),
        (dice(x).1 != dice(y).1, "the sampler's revision"),
        (one.shard.of != other.shard.of, "the number of shards"),
        (one.plan.amount != other.plan.amount, "the duels or the precision"),
        (one.plan.rolls_every_die != other.plan.rolls_every_die, "`--roll-every-die`"),
        (one.plan.matchups != other.plan.matchups, "their matchups"),
        (x.title != y.title, "the title"),
        (
            (&x.system, x.max_rounds, &x.fighters, &x.teams) != (&y.system, y.max_rounds, &y.fighters, &y.teams),
            "their fighters",
        ),
    ];
    differences.into_iter().find(|&(differs, _)| differs).map(|(_, what)| what.to_owned())
}
