//! `worth`: the points of score that each row, bonus, move and feat is worth to the fighter who has it.
//!
//! Only his side changes: a foe of the same style keeps the row that he loses.

mod trials;
mod unused;

use serde::Serialize;

use self::trials::{Case, Trial};
use super::lab::{Conclusion, Heading, Lab, compared, written};
use super::spread::spread;
use crate::evaluator::{Error, Odds, Request};
use crate::scenario::Matchup;
use crate::stats::{Confidence, FighterTally, Figure, rounded};
pub use crate::systems::knobs::Kind;

/// Past this many comparisons, each item is measured in only some of its matchups.
const MAX_COMPARISONS: usize = 6000;
/// The combinations whose duels are looked into, in how many matchups, and for how many duels in each.
const WATCHED: (usize, usize, u64) = (48, 3, 4096);

#[derive(Debug, Serialize)]
pub struct Worth {
    #[serde(flatten)]
    pub heading: Heading,
    /// A fighter after another, each by rank.
    pub items: Vec<Item>,
    /// The same for feats tried with one move.
    pub combinations: Vec<Item>,
    /// For the most lopsided pairs, what each thing that the leader has instead of the foe's is worth to him.
    pub differences: Vec<Item>,
}

#[derive(Debug, Serialize)]
pub struct Item {
    pub fighter: String,
    /// With none, all his foes.
    pub foe: Option<String>,
    pub kind: Kind,
    pub label: String,
    /// Its place in its list. It shares the rank of the item above, unless the first with that rank surely outweighs
    /// it. Noise has no rank.
    pub rank: Option<usize>,
    /// His mean score with it, less that without it.
    pub worth: Figure,
    /// False where every duel went the same with it and without. That is not to say that it is worthless.
    pub exercised: bool,
    /// His levels in the matchups that measured it, and their number.
    pub levels: Vec<i32>,
    pub matchups: usize,
    pub score_with: Figure,
    pub score_without: Figure,
    /// The edits, at the first of those levels. They were made for him alone.
    pub with: Vec<String>,
    pub without: Vec<String>,
    /// The entry that was put at the top of his tactic, which would else never have used the feat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub play: Option<Play>,
}

/// What he did in some duels, without the item and then with it.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Play {
    pub duels: u64,
    pub damage_a_blow: [f64; 2],
    /// How often he paid his system's price for an attack. The JSON keeps the name that it had in the first release.
    #[serde(rename = "provoked_a_duel")]
    pub paid_a_duel: [f64; 2],
}

/// With no `fighters`, all of them. A team stands for its members, and what one has is worth its team's score.
pub fn worth(mut lab: Lab<'_>, fighters: &[String]) -> Result<Worth, Error> {
    let fighters = fighters.iter().map(|name| lab.members(name)).collect::<Result<Vec<_>, _>>()?.concat();
    let scenario = lab.scenario;
    let base = lab.odds("as it stands", &scenario.matchups)?;
    lab.warn_of_draws(&base);
    let mut trials = trials::assets(&lab, &fighters);
    trials.extend(trials::differences(&lab, &fighters, &base));
    thin(&mut lab, &mut trials);
    unused::put_to_use(&lab, &mut trials)?;

    let matchups: Vec<Matchup> = trials.iter().flat_map(|it| &it.cases).flat_map(|it| it.matchups.clone()).collect();
    let odds = lab.odds("with and without", &matchups)?;
    let (confidence, mut pairs) = (Confidence::among(3 * trials.len()), odds.chunks(2));
    let pairs: Vec<Vec<&[Odds]>> = trials.iter().map(|it| pairs.by_ref().take(it.cases.len()).collect()).collect();
    let mut items: Vec<Item> = trials.iter().zip(&pairs).map(|(trial, pairs)| item(trial, pairs, confidence)).collect();
    // A combination is a tactic, so adaptive play could say nothing of it.
    let largest =
        trials.iter().zip(&pairs).filter(|(it, _)| it.asset.kind != Kind::Combination).filter_map(|(trial, pairs)| {
            let cases = trial.cases.iter().zip(pairs).map(|(case, pair)| Conclusion {
                what: format!("“{}”", trial.asset.label),
                side: case.side,
                matchups: case.matchups.each_ref(),
                odds: [&pair[0], &pair[1]],
            });
            Conclusion::largest(cases, confidence)
        });
    lab.recheck(largest.collect())?;
    watch(&lab, &trials, &mut items)?;

    let (differences, items): (Vec<Item>, Vec<Item>) = items.into_iter().partition(|it| it.kind == Kind::Difference);
    let (combinations, items) = items.into_iter().partition(|it| it.kind == Kind::Combination);
    let [items, combinations, differences] = [items, combinations, differences].map(ranked);
    Ok(Worth { heading: lab.finish("worth"), items, combinations, differences })
}

fn thin(lab: &mut Lab<'_>, trials: &mut [Trial]) {
    let total = |most: usize| trials.iter().map(|trial| trial.cases.len().min(most)).sum::<usize>();
    let longest = trials.iter().map(|trial| trial.cases.len()).max().unwrap_or(0);
    let most = (3..=longest).take_while(|&most| total(most) <= MAX_COMPARISONS).last().unwrap_or(3);
    if most < longest {
        trials.iter_mut().for_each(|trial| trial.cases = spread(&trial.cases, most));
        lab.warn(format!(
            "each item is the mean of at most {most} of its matchups, evenly spread, and its interval is for those: \
             narrow the study with `--fighter` or `--set levels=`, and it will use them all"
        ));
    }
}

/// `pairs` are the odds without it and with it, for each case.
fn item(trial: &Trial, pairs: &[&[Odds]], confidence: Confidence) -> Item {
    let cases = pairs.iter().zip(&trial.cases).map(|(pair, case)| (&pair[0], &pair[1], case.side));
    let [score_without, score_with, worth] = compared(cases, confidence);
    let mut levels: Vec<i32> = trial.cases.iter().map(|case| case.level).collect();
    levels.sort_unstable();
    levels.dedup();
    Item {
        fighter: trial.fighter.clone(),
        foe: trial.foe.clone(),
        kind: trial.asset.kind,
        label: trial.asset.label.clone(),
        rank: None,
        worth,
        exercised: pairs.iter().any(|pair| !pair[0].went_the_same(&pair[1])),
        levels,
        matchups: pairs.len(),
        score_with,
        score_without,
        with: written(&trial.asset.with),
        without: written(&trial.asset.without),
        entry: trial.entry.clone(),
        play: None,
    }
}

/// Looks into the duels of the combinations that gain most, to tell why they do.
fn watch(lab: &Lab<'_>, trials: &[Trial], items: &mut [Item]) -> Result<(), Error> {
    let (most, cases, duels) = WATCHED;
    let counts = |it: &(&mut Item, &Trial)| it.0.kind == Kind::Combination && it.0.exercised;
    let mut best: Vec<(&mut Item, &Trial)> = items.iter_mut().zip(trials).filter(counts).collect();
    best.sort_by(|x, y| y.0.worth.value.total_cmp(&x.0.worth.value));
    best.truncate(most);
    let duels = duels.min(lab.duels(1));
    let request = Request::sample(duels, lab.scenario.seed);
    let terms = lab.scenario.system().terms;
    let price = terms.price.map(|price| terms.incident_name(price.incident));
    for (item, trial) in best {
        // A tally tells only of a whole side.
        let is_alone = |case: &&Case| case.matchups[0].teams[case.side].members.len() == 1;
        let cases = spread(&Vec::from_iter(trial.cases.iter().filter(is_alone)), cases);
        if cases.is_empty() {
            continue;
        }
        let matchups = cases.iter().flat_map(|case| &case.matchups);
        let tallies =
            lab.evaluator.evaluate("watching combinations", matchups, |_, inquiry| inquiry.sample(&request))?;
        // Without the item, and then with it.
        let total = |count: &dyn Fn(&FighterTally<u128>) -> u128| {
            let his =
                |with: usize| tallies.chunks(2).zip(&cases).map(move |(pair, case)| &pair[with].fighters[case.side]);
            [0, 1].map(|with| his(with).map(count).sum::<u128>() as f64)
        };
        let (damage, blows) = (total(&|his| his.damage_a_blow.sum), total(&|his| his.damage_a_blow.total()));
        let duels = duels * cases.len() as u64;
        item.play = Some(Play {
            duels,
            damage_a_blow: [0, 1].map(|with| rounded(damage[with] / blows[with].max(1.0))),
            paid_a_duel: total(&|his| price.map_or(0, |incident| his.incident(incident)))
                .map(|paid| rounded(paid / duels as f64)),
        });
    }
    Ok(())
}

/// Each list from its weightiest item down, then the noise, then what was not exercised.
fn ranked(items: Vec<Item>) -> Vec<Item> {
    let mut lists: indexmap::IndexMap<(String, Option<String>), Vec<Item>> = indexmap::IndexMap::new();
    for item in items {
        lists.entry((item.fighter.clone(), item.foe.clone())).or_default().push(item);
    }
    for list in lists.values_mut() {
        let is_clear = |item: &Item| item.worth.beside(0.0) != 0;
        let weight = |item: &Item| if is_clear(item) { item.worth.value.abs() } else { -f64::from(!item.exercised) };
        list.sort_by(|x, y| weight(y).total_cmp(&weight(x)));
        let mut first_of_tie: Option<(usize, Figure)> = None;
        for (rank, item) in (1..).zip(list.iter_mut().filter(|item| is_clear(item))) {
            first_of_tie = first_of_tie.filter(|(_, first)| !first.outweighs(item.worth)).or(Some((rank, item.worth)));
            item.rank = first_of_tie.map(|(rank, _)| rank);
        }
    }
    lists.into_values().flatten().collect()
}
