//! Reads and validates the `[[expect]]` tables.

use std::sync::Arc;

use indexmap::IndexMap;

use super::select::{Cast, Selection};
use super::{Baseline, Bounds, Claim, Expectation, Expectations, METRICS, Metric};
use crate::duel::{ActionKind, Side};
use crate::input::{Keys, same_name};
use crate::scenario::{Draft, MAX_ROUNDS, Matchup, Team};
use crate::tactic::Words;

const MAX_EXPECTATIONS: usize = 500;
const MAX_EXCEPTIONS: usize = 100;
const MAX_CLAIMS: usize = 100_000;

struct Reader<'a> {
    draft: &'a Draft,
    cast: Cast<'a>,
    max_rounds: u32,
    /// The scenario's matchups and then the extra ones.
    all: IndexMap<Who, Matchup>,
}

/// Who fights in a matchup, and which side has been made to adapt.
type Who = ([(String, i32); 2], Option<Side>);

pub fn read(root: Keys<'_>, draft: &Draft, teams: &[Arc<Team>], matchups: &[Matchup]) -> Expectations {
    let (Some(first), [_, ..]) = (matchups.first(), root.list("expect")) else { return Expectations::default() };
    let cast = Cast::new(teams, matchups, draft.system.max_level);
    let all = matchups.iter().map(|matchup| (who(matchup), matchup.clone())).collect();
    let mut reader = Reader { draft, cast, max_rounds: first.max_rounds, all };
    let (mut list, mut claims) = (Vec::new(), 0);
    for node in root.list("expect") {
        let keys = Keys::new(node, root.inner("expect"), root.problems);
        if node.as_table().is_none() {
            continue;
        }
        let expectation = reader.expectation(keys);
        claims += expectation.claims.len();
        list.push(expectation);
        if list.len() > MAX_EXPECTATIONS || claims > MAX_CLAIMS {
            let limits = format!("{MAX_EXPECTATIONS} expectations, selecting {MAX_CLAIMS} matchups between them");
            root.problems.error(&node.place, format!("too much to check: keep within {limits}"));
            break;
        }
    }
    Expectations { list, extra: reader.all.into_values().skip(matchups.len()).collect() }
}

fn who(matchup: &Matchup) -> Who {
    (matchup.teams.0.each_ref().map(|team| (team.name.clone(), team.stage())), None)
}

impl Reader<'_> {
    fn expectation(&mut self, keys: Keys<'_>) -> Expectation {
        let metric = keys.word("metric", &METRICS).unwrap_or(Metric::Score);
        let mut selection = self.cast.selection(keys);
        // A score tells of both sides at once, but each has his own way of playing.
        if metric.is_of_play() && selection.b.is_none() {
            selection.a.get_or_insert_with(|| self.cast.everyone());
        }
        let used = self.used(keys, metric);
        let listed = |key: &str, and: &str| {
            let words: Vec<String> = keys.list(key).iter().map(|node| node.value.as_word()).collect();
            (!words.is_empty()).then(|| words.join(and))
        };
        let against = listed("b", ", ").map_or(String::new(), |b| format!(" against {b}"));
        let everyone = if metric.is_of_play() { "everyone's" } else { "every" };
        let whose = listed("a", ", ").map_or(everyone.to_owned(), |a| format!("{a}'s"));
        let noun = match metric {
            Metric::Use => format!("use of {}", used.as_deref().unwrap_or("each move")),
            _ => metric.noun().to_owned(),
        };
        let subject = format!("{whose} {noun}{against}");
        let mut baseline = None;

        let (bounds, mut claims, asks) = if keys.is("field") {
            refuse(keys, "field", &["order", "improves", "baseline", "max_drift"]);
            if keys.get("min").or(keys.get("max")).is_none() {
                keys.error("field", "this expects nothing of the field: add `min` or `max`");
            }
            let bounds = bounds(keys, metric, false, None);
            let asks = if against.is_empty() { "against the field is" } else { "is on average" };
            (
                bounds,
                self.cast.against_the_field(&selection),
                format!("{subject} {asks} {}", bounds.words(metric, false)),
            )
        } else if keys.get("order").is_some() {
            refuse(keys, "order", &["a", "b", "metric", "improves", "baseline", "max_drift"]);
            let bounds = bounds(keys, metric, false, Some(0.5));
            let by = if bounds == (Bounds { min: Some(0.5), max: None }) {
                String::new()
            } else {
                format!(", scoring {}", bounds.words(metric, false))
            };
            let order = listed("order", " over ").unwrap_or_default();
            (bounds, self.ordered(keys, &selection), format!("{order}{by}"))
        } else if keys.is("improves") {
            refuse(keys, "improves", &["baseline", "max_drift"]);
            let bounds = bounds(keys, metric, true, Some(0.0));
            let asks = if bounds == (Bounds { min: Some(0.0), max: None }) && metric == Metric::Score {
                format!("a level gained never makes {} worse{against}", listed("a", ", ").unwrap_or("anyone".into()))
            } else {
                format!("a level gained adds {} to {subject}", bounds.words(metric, true))
            };
            (bounds, self.gains(&selection), asks)
        } else if keys.get("baseline").or(keys.get("max_drift")).is_some() {
            refuse(keys, "max_drift", &["min", "max"]);
            keys.require("baseline", "\"baseline.json\"");
            keys.require("max_drift", "0.02");
            let (drift, path) = (figure(keys, "max_drift", metric, false).unwrap_or(0.0), keys.text("baseline"));
            baseline = path.zip(keys.get("baseline")).map(|(path, node)| Baseline::new(self.draft, path, &node.place));
            let asks = format!("{subject} stays within {} of {}", metric.bound(drift, true), path.unwrap_or_default());
            (Bounds { min: Some(0.0 - drift), max: Some(drift) }, self.cast.claims(&selection), asks)
        } else {
            if keys.get("min").or(keys.get("max")).is_none() {
                keys.error("min", "this expects nothing: add `min`, `max`, `order`, `improves` or `baseline`");
            }
            let bounds = bounds(keys, metric, false, None);
            (bounds, self.cast.claims(&selection), format!("{subject} is {}", bounds.words(metric, false)))
        };

        self.excuse(keys, metric, &mut claims);
        let claims = match metric {
            Metric::Use => self.by_move(keys, claims, used),
            Metric::Loss => claims.into_iter().map(|claim| self.against_adaptive_play(claim)).collect(),
            _ => claims,
        };
        let at = match (listed("levels", ", "), selection.levels.as_deref()) {
            (Some(level), Some([_])) => format!(" at level {level}"),
            (Some(levels), _) => format!(" at levels {levels}"),
            (None, _) => String::new(),
        };
        let title = keys.text("name").map_or_else(|| format!("{asks}{at}"), str::to_owned);
        Expectation { title, place: keys.node.place.clone(), metric, bounds, baseline, claims }
    }

    /// The `move` of an expectation on use. It also refuses the keys that its metric has no meaning with.
    fn used(&self, keys: Keys<'_>, metric: Metric) -> Option<String> {
        let word = keys.get("metric").map(|node| node.value.as_word()).unwrap_or_default();
        match metric {
            Metric::FirstTurnKill => refuse(keys, &word, &["baseline"]),
            Metric::Use | Metric::Loss => refuse(keys, &word, &["baseline", "improves"]),
            _ => {}
        }
        let name = keys.text("move")?;
        if metric != Metric::Use {
            keys.error("move", "`move` says whose use to measure: add `metric = \"use\"`, or remove it");
            return None;
        }
        move_named(self.draft, self.cast.matchups, name).map_err(|why| keys.error("move", why)).ok()
    }

    /// Each claim for the one move that is `used`, or with none for each that its fighter has.
    fn by_move(&self, keys: Keys<'_>, claims: Vec<Claim>, used: Option<String>) -> Vec<Claim> {
        let moves = |claim: &Claim| self.all[claim.matchup].teams[claim.side].moves();
        let is_had = |name: &&String| claims.is_empty() || claims.iter().any(|it| moves(it).contains(name.as_str()));
        if let (Some(name), Some(node)) = (used.as_ref().filter(|name| !is_had(name)), keys.get("move")) {
            keys.problems.warn(&node.place, format!("nobody whom this selects has `{name}`, so its use is 0"));
        }
        let each = claims.iter().flat_map(|claim| {
            let names = used.as_deref().map_or_else(|| Vec::from_iter(moves(claim)), |name| vec![name]);
            names.into_iter().map(|name| Claim { used: Some(name.to_owned()), ..claim.clone() })
        });
        each.take(MAX_CLAIMS + 1).collect()
    }

    /// The claim about what its fighter would gain by adapting.
    fn against_adaptive_play(&mut self, claim: Claim) -> Claim {
        let mut adapted = |(at, side): (usize, Side)| {
            let (key, matchup) = ((who(&self.all[at]).0, Some(side)), self.all[at].adapted(side));
            (if self.all[at].teams[side].adapts() { at } else { self.all.insert_full(key, matchup).0 }, side)
        };
        Claim {
            matchup: adapted((claim.matchup, claim.side)).0,
            others: claim.others.iter().copied().map(adapted).collect(),
            before: Some(claim.matchup),
            others_before: claim.others.iter().map(|&(at, _)| at).collect(),
            ..claim
        }
    }

    /// Each fighter of `order` against each later one.
    fn ordered(&self, keys: Keys<'_>, selection: &Selection<'_>) -> Vec<Claim> {
        let mut ranks: IndexMap<&str, usize> = IndexMap::new();
        for (rank, node) in keys.list("order").iter().enumerate() {
            if self.cast.named(node, keys).into_iter().filter_map(|name| ranks.insert(name, rank)).count() > 0 {
                keys.problems.error(&node.place, format!("{node} has a place in this order already: name him once"));
            }
        }
        if keys.list("order").len() < 2 {
            keys.error("order", "an order needs two fighters or more: list them from the strongest down");
        }
        let among = Selection { a: Some(ranks.keys().copied().collect()), b: None, levels: selection.levels.clone() };
        let mut claims = self.cast.claims(&among);
        claims.retain(|claim| {
            let rank = |side: Side| ranks.get(self.cast.matchups[claim.matchup].teams[side].name.as_str());
            rank(claim.side) < rank(claim.side.foe())
        });
        claims
    }

    fn gains(&mut self, selection: &Selection<'_>) -> Vec<Claim> {
        let claim = |pair: [Matchup; 2]| {
            let [after, before] = pair.map(|matchup| self.all.insert_full(who(&matchup), matchup).0);
            Claim { before: Some(before), ..Claim::on(after, Side::A) }
        };
        self.cast.gains(selection, self.max_rounds).take(MAX_CLAIMS + 1).map(claim).collect()
    }

    /// Marks the known exceptions.
    fn excuse(&self, keys: Keys<'_>, metric: Metric, claims: &mut [Claim]) {
        if let Some(extra) = keys.list("except").get(MAX_EXCEPTIONS) {
            keys.problems.error(&extra.place, format!("too many exceptions: keep them within {MAX_EXCEPTIONS}"));
        }
        for node in keys.list("except").iter().take(MAX_EXCEPTIONS) {
            let keys = Keys::new(node, keys.inner("except"), keys.problems);
            let reason = keys.text("reason").unwrap_or_default();
            if reason.trim().is_empty() && node.as_table().is_some() {
                keys.error("reason", "an exception needs its reason: add `reason = \"...\"`");
            }
            let (selection, mut is_used, mut is_partial) = (self.cast.selection(keys), false, false);
            for claim in claims.iter_mut() {
                let picks = |(at, side): (usize, Side)| self.cast.picks_in(&selection, claim, &self.all[at], side);
                // A pair may be named either way round, but a level gained or a way of playing is one fighter's.
                let is_of_both = claim.matchups().count() == 1 && !metric.is_of_play();
                if claim.seats().all(picks) || (is_of_both && picks((claim.matchup, claim.side.foe()))) {
                    claim.exception.get_or_insert_with(|| reason.to_owned());
                    is_used = true;
                } else {
                    is_partial |= claim.seats().any(picks);
                }
            }
            if is_partial {
                let why = "this exception covers only part of a mean against the field, and so does not excuse it";
                keys.problems.warn(
                    &node.place,
                    format!("{why}: name only the fighter, or leave that foe out of the expectation's `b`"),
                );
            } else if !is_used && !claims.is_empty() {
                keys.problems.warn(&node.place, "this exception is none of its expectation's matchups: remove it");
            }
        }
    }
}

/// A move's name as its system spells it, or why there is no such move.
pub fn move_named(draft: &Draft, matchups: &[Matchup], name: &str) -> Result<String, String> {
    let mut actions = matchups.iter().flat_map(Matchup::members).flat_map(|member| member.fighter.actions());
    match actions.find(|action| same_name(&action.name, draft.system.proper_name(name))) {
        Some(action) if action.kind == ActionKind::Move => Ok(action.name.clone()),
        Some(_) => Err(format!("`{name}` is no attack, so it has no share of a fighter's moves: name a move")),
        None => draft.system.vocabulary(&draft.root).action(name),
    }
}

/// Reports keys that belong to another kind of expectation.
fn refuse(keys: Keys<'_>, kind: &str, others: &[&str]) {
    for other in others.iter().filter(|other| keys.get(other).is_some()) {
        keys.error(other, format!("`{other}` does not go with `{kind}`: remove it, or give it its own `[[expect]]`"));
    }
}

fn bounds(keys: Keys<'_>, metric: Metric, is_change: bool, default_min: Option<f64>) -> Bounds {
    let [min, max] = ["min", "max"].map(|key| figure(keys, key, metric, is_change));
    let min = min.or(default_min);
    if let Some((min, max)) = min.zip(max).filter(|(min, max)| min > max) {
        keys.error("max", format!("nothing is at least {min} and at most {max}: raise `max` or lower `min`"));
    }
    Bounds { min, max }
}

fn figure(keys: Keys<'_>, key: &str, metric: Metric, may_be_negative: bool) -> Option<f64> {
    let is_rate = metric != Metric::MeanRounds;
    let high = if is_rate { 1.0 } else { f64::from(MAX_ROUNDS) };
    keys.number(key, if may_be_negative { -high..=high } else { 0.0..=high }, is_rate)
}
