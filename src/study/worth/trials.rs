//! What `worth` measures: each thing that a fighter has or could have, and the matchups with it and without.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use crate::duel::{ActionKind, ActionName, Side};
use crate::evaluator::Odds;
use crate::house::Held;
use crate::input::{Edit, Field, Node, Value};
use crate::scenario::{Entrant, Matchup};
use crate::study::lab::{Lab, Solo, side_of};
use crate::systems::Fighter;
use crate::systems::knobs::{Asset, Kind};

/// The pairs whose differences are measured.
const MAX_PAIRS: usize = 6;

/// One asset of one fighter, through his levels and his foes.
pub struct Trial {
    pub fighter: String,
    pub foe: Option<String>,
    pub asset: Asset,
    pub cases: Vec<Case>,
    /// What the asset lets him do, for a feat.
    pub granted: Vec<ActionName>,
    /// The entry by which he does that, where his own tactic has none.
    pub entry: Option<String>,
}

#[derive(Clone)]
pub struct Case {
    pub side: Side,
    pub level: i32,
    /// Without the asset, and with it.
    pub matchups: [Matchup; 2],
}

/// Those of the `chosen` fighters, or with none of all.
pub fn assets(lab: &Lab<'_>, chosen: &[String]) -> Vec<Trial> {
    let knobs = &lab.scenario.system().knobs;
    let entrants = lab.scenario.entrants.par_iter().filter(|it| chosen.is_empty() || chosen.contains(&it.name));
    let trials = entrants.flat_map_iter(|entrant| {
        let his = |matchup: &Matchup, side: Side| matchup.teams[side].members.iter().any(|it| Arc::ptr_eq(it, entrant));
        let places =
            lab.scenario.matchups.iter().filter_map(|it| Some((it, *Side::BOTH.iter().find(|&&s| his(it, s))?)));
        let places: Vec<(&Matchup, Side)> = places.collect();
        let solo = Solo::new(&lab.draft, entrant);
        let mut assets = (knobs.assets)(solo.subject());
        assets.extend(actions(&solo, entrant, knobs.fallbacks));
        let (shared, own): (Vec<&Held>, Vec<&Held>) =
            entrant.fighter.house_rules().iter().partition(|held| held.rule.is_for_everyone);
        let name = |held: &Held| held.rule.name.clone();
        assets.extend(
            own.into_iter()
                .map(name)
                .map(|name| Asset::had(Kind::Rule, format!("house rule {name}"), solo.without_rule(&name))),
        );
        let shared = shared.into_iter().filter_map(|held| shared_rule(lab, &name(held), entrant, &places));
        assets.into_iter().filter_map(|asset| trial(&solo, asset, None, &places)).chain(shared).collect::<Vec<Trial>>()
    });
    joined(trials.collect())
}

/// A rule that nobody can have alone is taken from his foes too.
fn shared_rule(lab: &Lab<'_>, name: &str, entrant: &Entrant, places: &[(&Matchup, Side)]) -> Option<Trial> {
    let asset = Asset::had(Kind::Rule, format!("house rule {name}, for both sides"), lab.draft.without_rule(name));
    let bare = lab.draft.variant(&asset.without).ok()?.matchups;
    let case = |&(matchup, side): &(&Matchup, Side)| {
        let at = lab.scenario.matchups.iter().position(|other| std::ptr::eq(other, matchup))?;
        Some(Case { side, level: entrant.level, matchups: [bare[at].clone(), matchup.clone()] })
    };
    let cases: Vec<Case> = places.iter().filter_map(case).collect();
    (!cases.is_empty()).then(|| Trial {
        fighter: entrant.name.clone(),
        foe: None,
        asset,
        cases,
        granted: Vec::new(),
        entry: None,
    })
}

/// His moves, and whatever else his tactic may choose.
fn actions(solo: &Solo<'_>, entrant: &Entrant, fallbacks: &[&str]) -> Vec<Asset> {
    let barred = solo.subject().keys.given("without").map_or(&[][..], Node::items);
    let counts = |name: &str, kind: ActionKind| match kind {
        _ if fallbacks.contains(&name) => false,
        ActionKind::Move => true,
        ActionKind::Decline => false,
        ActionKind::Manoeuvre | ActionKind::Reaction => entrant.tactic.may_choose(name),
    };
    let asset = |name: &str| {
        let names: Vec<&str> = barred.iter().filter_map(Node::as_text).chain([name]).collect();
        Asset::had(Kind::Move, name, vec![Edit::list(&["fighters", &entrant.key, "without"], &names)])
    };
    entrant.fighter.actions().iter().filter(|it| counts(&it.name, it.kind)).map(|it| asset(&it.name)).collect()
}

/// For the most lopsided pairs of fighters, from the side of a chosen fighter, or else of the one who leads.
pub fn differences(lab: &Lab<'_>, chosen: &[String], base: &[Odds]) -> Vec<Trial> {
    let mut pairs: IndexMap<[&String; 2], Vec<(&Matchup, f64)>> = IndexMap::new();
    for (matchup, odds) in lab.scenario.matchups.iter().zip(base) {
        if !matchup.teams.0.iter().all(|team| team.is_a_fighter()) {
            continue;
        }
        let [a, b] = matchup.teams.0.each_ref().map(|team| &team.name);
        let lead = odds.score(Side::A).value - 0.5;
        if a != b && (chosen.is_empty() || chosen.contains(a) || chosen.contains(b)) {
            let (pair, lead) = if pairs.contains_key(&[b, a]) { ([b, a], -lead) } else { ([a, b], lead) };
            pairs.entry(pair).or_default().push((matchup, lead));
        }
    }
    let mean = |leads: &[(&Matchup, f64)], of: fn(f64) -> f64| {
        leads.iter().map(|it| of(it.1)).sum::<f64>() / leads.len() as f64
    };
    pairs.sort_by(|_, x, _, y| mean(y, f64::abs).total_cmp(&mean(x, f64::abs)));
    pairs.truncate(MAX_PAIRS);
    let places = pairs.iter().flat_map(|(&[a, b], leads)| {
        let a_first =
            if chosen.contains(a) == chosen.contains(b) { mean(leads, |x| x) >= 0.0 } else { chosen.contains(a) };
        leads.iter().filter_map(move |&(matchup, _)| Some((matchup, side_of(matchup, if a_first { a } else { b })?)))
    });
    let places: Vec<(&Matchup, Side)> = places.collect();
    let trials = places.par_iter().flat_map_iter(|&(matchup, side)| {
        let (own, foe) = (matchup.entrant(side), matchup.entrant(side.foe()));
        let [solo, other] = [own, foe].map(|entrant| Solo::new(&lab.draft, entrant));
        let mut assets = (lab.scenario.system().knobs.differences)(solo.subject(), other.subject());
        assets.extend(keys_that_differ(lab, &solo, &other));
        let [his, theirs] = [&solo, &other].map(tactic);
        if his != theirs {
            let label = match own.tactic_name == foe.tactic_name {
                true => "his tactic instead of the foe's".to_owned(),
                false => format!("tactic: {} instead of {}", own.tactic_name, foe.tactic_name),
            };
            assets.push(Asset::had(Kind::Difference, label, vec![solo.set("tactic", theirs)]));
        }
        let trial = |asset| trial(&solo, asset, Some(&foe.name), &[(matchup, side)]);
        assets.into_iter().filter_map(trial).collect::<Vec<Trial>>()
    });
    joined(trials.collect())
}

fn tactic(solo: &Solo<'_>) -> Value {
    solo.subject().keys.given("tactic").map_or(Value::text("standard"), Value::from)
}

/// His own keys, each swapped for the foe's. Content is compared piece by piece instead.
fn keys_that_differ(lab: &Lab<'_>, solo: &Solo<'_>, foe: &Solo<'_>) -> Vec<Asset> {
    let (knobs, form) = (&lab.scenario.system().knobs, (lab.scenario.system().fighter_form)());
    // A key that is left out has its default, which need not be what "none" gives.
    let value = |whose: &Solo<'_>, key: &str| match form.field(key).and_then(Field::usual_value) {
        Some(usual) => Some(whose.subject().keys.get(key).map_or(usual, |node| &node.value).clone()),
        None => whose.subject().keys.given(key).map(Value::from),
    };
    let words = |whose: &Solo<'_>, key: &str| {
        value(whose, key).map_or("the default".to_owned(), |it| it.to_string().replace('"', ""))
    };
    let keys: IndexSet<&str> = form.names().chain(["without"]).collect();
    let differs = |key: &&str| !knobs.content_keys.contains(key) && words(solo, key) != words(foe, key);
    let all = Vec::from_iter(keys.into_iter().filter(differs));
    let swap = |keys: &[&str]| {
        Vec::from_iter(keys.iter().map(|key| solo.set(key, value(foe, key).unwrap_or(Value::text("none")))))
    };
    let is_valid = |keys: &[&str]| solo.edited(&swap(keys)).is_ok();

    // With each key go those that say the same thing, and the fewest others without which he would not be valid.
    let together = |key: &&str| {
        let is_kin = |other: &&str| other == key || [key, other].iter().all(|it| knobs.kindred_keys.contains(it));
        let (kin, others): (Vec<&str>, Vec<&str>) = all.iter().copied().partition(is_kin);
        let fewer = |keys: Vec<_>, other: &str| {
            Some(Vec::from_iter(keys.iter().copied().filter(|it| *it != other)))
                .filter(|it| is_valid(it))
                .unwrap_or(keys)
        };
        if is_valid(&kin) { kin } else { others.into_iter().fold(all.clone(), fewer) }
    };
    let asset = |keys: Vec<&str>| {
        let parts = keys.iter().map(|key| format!("{key}: {} instead of {}", words(solo, key), words(foe, key)));
        Asset::had(Kind::Difference, Vec::from_iter(parts).join(", and "), swap(&keys))
    };
    all.iter().map(together).collect::<IndexSet<_>>().into_iter().map(asset).collect()
}

/// Him after some edits. A rule for everyone cannot come or go for him alone, so he keeps those that he had, and there is
/// no such fighter if he would gain one.
fn sharing(solo: &Solo<'_>, edits: &[Edit]) -> Option<Entrant> {
    let shared = |it: &dyn Fighter| -> IndexSet<String> {
        let rules = it.house_rules().iter().map(|held| &held.rule);
        rules.filter(|rule| rule.is_for_everyone).map(|rule| rule.name.clone()).collect()
    };
    let (had, edited) = (shared(solo.subject().fighter), solo.edited(edits).ok()?);
    match shared(&*edited.fighter) {
        has if has == had => Some(edited),
        has if has.is_subset(&had) => {
            let listed = solo.subject().root.given("house_rules").map_or(&[][..], Node::items).iter();
            let names = Vec::from_iter(listed.map(|it| it.value.as_word()).chain(had));
            solo.edited(&[edits, &[Edit::list(&["house_rules"], &names)]].concat()).ok()
        }
        _ => None,
    }
}

/// None where the fighter cannot be made, as with a feat whose weapon he lacks.
fn trial(solo: &Solo<'_>, asset: Asset, foe: Option<&String>, places: &[(&Matchup, Side)]) -> Option<Trial> {
    places.first()?;
    let entrants = [sharing(solo, &asset.without)?, sharing(solo, &asset.with)?];
    let case = |&(matchup, side): &(&Matchup, Side)| Case {
        side,
        level: entrants[0].level,
        matchups: entrants
            .each_ref()
            .map(|his| matchup.with_each(side, |it| if it.name == his.name { his } else { it }.clone())),
    };
    // What a feat's prerequisite grants counts too, since the feat may work through that.
    let lacks = |it: &Entrant, action: &ActionName| !it.fighter.actions().contains(action);
    let own = solo.edited(&[]).ok()?;
    let is_granted = |it: &&ActionName| it.kind != ActionKind::Decline && (lacks(&entrants[0], it) || lacks(&own, it));
    Some(Trial {
        granted: entrants[1].actions().filter(|_| asset.kind == Kind::Feat).filter(is_granted).cloned().collect(),
        entry: None,
        fighter: entrants[0].name.clone(),
        foe: foe.cloned(),
        asset,
        cases: places.iter().map(case).collect(),
    })
}

/// One trial for all the levels of each.
fn joined(trials: Vec<Trial>) -> Vec<Trial> {
    let mut all: IndexMap<_, Trial> = IndexMap::new();
    for trial in trials {
        let key = (trial.fighter.clone(), trial.foe.clone(), trial.asset.kind, trial.asset.label.clone());
        match all.get_mut(&key) {
            Some(first) => first.cases.extend(trial.cases),
            None => drop(all.insert(key, trial)),
        }
    }
    all.into_values().collect()
}
