//! The warning for matchups that mostly end in draws.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Scenario;

/// The most pairs that are named for their draws. More than that is likely to be one mistake many times over.
const MAX_DRAWN_PAIRS: usize = 3;

/// Each fighter's or team's `file:line`, by name. A shard keeps them, to warn of draws once it is merged.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FighterLines(IndexMap<String, String>);

impl Scenario {
    pub(crate) fn fighter_lines(&self) -> FighterLines {
        let mut lines = IndexMap::new();
        for team in &self.teams {
            lines.entry(team.name.clone()).or_insert_with(|| {
                let entry = |section| self.draft.root.get(section)?.as_table()?.entry(&team.key);
                entry("fighters").or_else(|| entry("teams")).map_or(&self.draft.root.place, |it| &it.place).line()
            });
        }
        FighterLines(lines)
    }
}

impl FighterLines {
    /// For the pairs whose duels mostly end in draws, given each matchup's fighters, its level and its share of draws.
    pub fn draw_warnings<'a>(
        &self,
        max_rounds: u32,
        shares: impl Iterator<Item = ([&'a str; 2], i32, f64)>,
    ) -> Vec<String> {
        let mut worst: IndexMap<[&str; 2], (i32, f64)> = IndexMap::new();
        for (pair, level, share) in shares.filter(|&(.., share)| share > 0.5) {
            let most = worst.entry(pair).or_insert((level, share));
            if share > most.1 {
                *most = (level, share);
            }
        }
        let warning = |([a, b], (level, share)): (&[&str; 2], &(i32, f64))| {
            format!(
                "{}: {a} against {b} mostly ends in draws ({:.0}% at level {level}), which score 50% without being \
                 balanced: see that their tactics can do damage, or raise `max_rounds` from {}",
                self.0.get(*a).map_or("", String::as_str),
                100.0 * share,
                max_rounds
            )
        };
        let mut warnings: Vec<String> = worst.iter().take(MAX_DRAWN_PAIRS).map(warning).collect();
        if worst.len() > MAX_DRAWN_PAIRS {
            warnings.push(format!("in all, {} pairs of fighters mostly end in draws", worst.len()));
        }
        warnings
    }
}
