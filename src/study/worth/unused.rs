//! Puts a feat to use where the fighter's list would never choose what it grants.

use super::trials::{Case, Trial};
use crate::evaluator::{Error, Odds, Request, seed_of};
use crate::scenario::{Entrant, Matchup};
use crate::study::lab::{Lab, entries_for};
use crate::study::spread::spread;
use crate::tactic::{Tactic, TacticEntry};

/// The matchups in which each entry is tried, and the duels of each.
const CASES: usize = 3;
const DUELS: u64 = 2000;

/// Gives each such trial the entry that does best, among those that make a difference at all.
pub fn put_to_use(lab: &Lab<'_>, trials: &mut [Trial]) -> Result<(), Error> {
    // The study's own dice are kept for measuring, lest a lucky entry look better than it is.
    let request = Request::cheaper(DUELS.min(lab.duels(1)), seed_of(lab.scenario.seed, &["entries"]));
    for trial in trials {
        let ignores = |it: &Entrant| {
            it.name == trial.fighter && !trial.granted.iter().any(|action| it.tactic.may_choose(&action.name))
        };
        let is_idle = |case: &Case| case.matchups[1].teams[case.side].members.iter().any(|it| ignores(it));
        let idle: Vec<&Case> = trial.cases.iter().filter(|case| !trial.granted.is_empty() && is_idle(case)).collect();
        if idle.is_empty() {
            continue;
        }
        let using = |case: &Case, entry: &TacticEntry| {
            case.matchups[1].with_each(case.side, |it| match &it.tactic {
                Tactic::List(own) if ignores(it) => {
                    it.playing(&it.tactic_name, &Tactic::List([std::slice::from_ref(entry), own].concat()))
                }
                _ => it.clone(),
            })
        };
        let (cases, system) = (spread(&idle, CASES), lab.scenario.system());
        let entries = Vec::from_iter(trial.granted.iter().flat_map(|it| entries_for(system, &it.name, it.kind)));
        let tried = entries.iter().flat_map(|entry| cases.iter().map(|case| using(case, entry)));
        let matchups: Vec<Matchup> = cases.iter().map(|case| case.matchups[1].clone()).chain(tried).collect();
        let odds = lab.evaluator.odds("putting feats to use", &matchups, &request)?;
        let (unused, used) = odds.split_at(cases.len());
        let acts = |odds: &[Odds]| odds.iter().zip(unused).any(|(x, y)| !x.went_the_same(y));
        let score = |odds: &[Odds]| odds.iter().zip(&cases).map(|(it, case)| it.score(case.side).value).sum::<f64>();
        let acting = entries.iter().zip(used.chunks(cases.len())).filter(|(_, odds)| acts(odds));
        let Some((best, _)) = acting.min_by(|x, y| score(y.1).total_cmp(&score(x.1))) else { continue };
        let with: Vec<Matchup> = trial.cases.iter().map(|case| using(case, best)).collect();
        trial.cases.iter_mut().zip(with).for_each(|(case, with)| case.matchups[1] = with);
        trial.entry = Some(best.to_string());
    }
    Ok(())
}
