//! The page of `worth`: ranked lists, with the noise and what was not exercised set apart.

use indexmap::IndexSet;

use super::StudyReport;
use crate::duel::Price;
use crate::report::chart::{Colour, Plot, PlotAxis};
use crate::report::columns::Columns;
use crate::report::page::{Block, Page, Section, TextTable};
use crate::report::words::{largest, largest_first, listing, name};
use crate::report::{number, text};
use crate::study::lab::Heading;
use crate::study::worth::{Item, Kind, Play, Worth};
use crate::systems::terms;

/// The lists that get a chart, the bars of each, and the lines of the table that sums them up.
const CHARTS: usize = 6;
const BARS: usize = 14;
const LINES: usize = 20;

impl StudyReport for Worth {
    fn heading(&self) -> &Heading {
        &self.heading
    }

    fn body(&self) -> Page {
        let alone =
            "Only this fighter changes. Each figure is the mean over his matchups at the levels where it applies.";
        let instead = "His score as he is, less his score with the foe's in its place.";
        let paired = "His score with a tactic of this feat and this move, less his score with the move alone.";
        let best = [
            self.best(&self.items, LINES, "Points of score, from taking each thing away or adding it"),
            self.best(
                &self.combinations,
                LINES / 3,
                "Points of score from a feat with one move, against that move alone",
            ),
            self.best(&self.differences, LINES * 3 / 5, "Points of score from having this instead of what the foe has"),
        ];
        let sections = vec![
            Section::new("What is each thing worth?", self.blocks(&self.items, "worth", alone)),
            Section::new("Why does one beat the other?", self.blocks(&self.differences, "differences", instead)),
            Section::new("Which feat suits which move?", self.blocks(&self.combinations, "combinations", paired)),
            Section::new("The numbers", [Block::folded("The top of each list", best)]),
        ];
        let columns = Columns::new(self.items.iter().chain(&self.combinations).chain(&self.differences))
            .text("fighter", |item| &item.fighter)
            .maybe_text("foe", |item| item.foe.as_ref())
            .text("kind", |item| format!("{:?}", item.kind).to_lowercase())
            .text("label", |item| &item.label)
            .real("rank", |item| item.rank.map(|rank| rank as f64))
            .whole("exercised", |item| item.exercised)
            .whole("matchups", |item| item.matchups)
            .figure("worth", |item| item.worth);
        let (title, frames) = ("what each thing is worth".to_owned(), vec![columns.frame().named("worth")]);
        Page { title, findings: self.findings(), sections, frames, ..Page::default() }
    }
}

/// The items of each fighter, or of each fighter and foe.
fn lists(items: &[Item]) -> impl Iterator<Item = &[Item]> {
    items.chunk_by(|x, y| (&x.fighter, &x.foe) == (&y.fighter, &y.foe))
}

fn ranked(list: &[Item]) -> impl Iterator<Item = &Item> {
    list.iter().filter(|item| item.rank.is_some())
}

fn owner(item: &Item) -> String {
    item.foe
        .as_ref()
        .map_or_else(|| name(&item.fighter), |foe| format!("{} against {}", name(&item.fighter), name(foe)))
}

fn largest_difference(list: &[Item]) -> Option<String> {
    let first: Vec<&Item> = list.iter().filter(|item| item.rank == Some(1)).collect();
    let words: Vec<String> = first.iter().map(|it| format!("{} ({} points)", it.label, it.worth.change())).collect();
    let verb = if first.len() == 1 { "difference is" } else { "differences are" };
    Some(format!("For {}, the largest {verb} {}.", owner(first.first()?), text::listed(&words, 2)))
}

impl Worth {
    fn price(&self) -> Option<Price> {
        terms::of(self.heading.system)?.price
    }

    /// The first of each list, in one table of at most so many lines.
    fn best(&self, items: &[Item], lines: usize, caption: &str) -> Block {
        let each = (lines / lists(items).count().max(1)).max(1);
        let best = lists(items).flat_map(|list| ranked(list).take(each).enumerate()).take(lines);
        self.table(best.map(|(place, item)| (item, place == 0))).captioned(caption).printed()
    }

    /// Each item comes with whether its row names its owner.
    fn table<'a>(&self, items: impl Iterator<Item = (&'a Item, bool)>) -> TextTable {
        let from_to = |figures: [f64; 2]| figures.map(number::rate).join(" to ");
        Columns::new(items)
            .maybe_shown("Fighter", |(item, is_named)| is_named.then(|| owner(item)))
            .maybe_shown("Rank", |(item, _)| item.rank)
            .shown("What", |(item, _)| &item.label)
            .shown("Points", |(item, _)| item.worth.change())
            .maybe_shown("Levels", |(item, _)| Some(number::levels(&item.levels).split_once(' ')?.1.to_owned()))
            .maybe_shown("Used as", |(item, _)| item.entry.as_ref())
            .maybe_shown("Damage a blow", |(item, _)| Some(from_to(item.play?.damage_a_blow)))
            .maybe_shown(self.price().map_or("", |it| it.column), |(item, _)| {
                self.price().and(item.play).map(|play| from_to(play.paid_a_duel))
            })
            .table()
    }

    fn findings(&self) -> Vec<String> {
        let mut findings = Vec::from_iter(self.free_damage());
        findings.extend(lists(&self.differences).filter_map(largest_difference).take(3));
        if let Some(best) = largest(ranked(&self.items).filter(|it| it.kind == Kind::Bonus), |it| it.worth.value) {
            let (label, fighter, worth) = (&best.label, name(&best.fighter), best.worth.change());
            findings.push(format!("Among the bonuses, {label} is worth as much as {worth} points, to {fighter}."));
        }
        findings.extend(listing("In points, each house rule is worth as much as:", self.house_rules(), 6));
        let is_owned = |item: &&Item| !item.without.is_empty() && ![Kind::Feat, Kind::Rule].contains(&item.kind);
        let harmful = self.items.iter().filter(is_owned).filter(|item| item.worth.is_below(-0.01));
        let told = |it: &Item| format!("{}'s {} ({})", name(&it.fighter), it.label, it.worth.digits(number::signed));
        findings.extend(listing("Better left unused, as the tactics stand:", harmful.map(told), 3));
        let used: IndexSet<&str> = self.items.iter().filter(|it| it.exercised).map(|it| it.label.as_str()).collect();
        let all: IndexSet<&str> = self.items.iter().map(|it| it.label.as_str()).collect();
        let mut idle: Vec<&str> = all.difference(&used).copied().collect();
        if !idle.is_empty() {
            let more = idle.split_off(idle.len().min(6)).len();
            let idle = idle.join("; ") + &if more > 0 { format!("; and {more} more") } else { String::new() };
            findings.push(format!("Not exercised by these foes and tactics, which is not to say worthless: {idle}."));
        }
        findings
    }

    /// For each house rule that surely matters to anyone, the most that it does to one who has it.
    fn house_rules(&self) -> Vec<String> {
        let rules = largest_first(ranked(&self.items).filter(|it| it.kind == Kind::Rule), |it| it.worth.value.abs());
        let mut told = IndexSet::new();
        let first = rules.into_iter().filter(|item| told.insert(&item.label));
        let label = |item: &Item| item.label.trim_start_matches("house rule ").to_owned();
        first.map(|item| format!("{} to {} ({})", item.worth.change(), name(&item.fighter), label(item))).collect()
    }

    /// The combinations that raise the damage and give the foe nothing for it.
    fn free_damage(&self) -> Option<String> {
        let Price { never, none, .. } = self.price()?;
        let is_free = |play: &Play| play.paid_a_duel[1] == 0.0 && play.damage_a_blow[1] > 1.1 * play.damage_a_blow[0];
        let gaining = self.combinations.iter().filter(|item| item.worth.beside(0.0) > 0);
        let free: Vec<(&Item, Play)> = gaining.filter_map(|it| Some((it, it.play.filter(is_free)?))).collect();
        // The one to name adds much damage, and wins with it.
        let added = |play: Play| play.damage_a_blow[1] - play.damage_a_blow[0];
        let &(best, play) = largest(&free, |(item, play)| added(*play) * item.score_with.value)?;
        let others: IndexSet<&str> = free.iter().map(|it| it.0.label.as_str()).filter(|it| *it != best.label).collect();
        let [from, to] = play.damage_a_blow.map(number::rate);
        Some(format!(
            "A loophole: {} adds damage and {never}. It takes {}'s blows from {from} to {to} points \
             and his score from {} to {}, with {none} in {} duels.{}",
            best.label,
            name(&best.fighter),
            best.score_without.spoken(),
            best.score_with.spoken(),
            number::grouped(play.duels.into()),
            listing(" The same holds for", others, 3).unwrap_or_default(),
        ))
    }

    fn blocks(&self, items: &[Item], stem: &str, caption: &str) -> Vec<Block> {
        let fighters: IndexSet<&String> = self.items.iter().map(|item| &item.fighter).collect();
        let mut blocks = Vec::new();
        for (index, list) in lists(items).enumerate() {
            let colour = Colour::nth(fighters.get_index_of(&list[0].fighter).unwrap_or(0));
            let bar = |item: &Item| item.worth.times(100.0).bar(&item.label, colour, item.worth.change());
            if index < CHARTS {
                let plot = Plot::bars(PlotAxis::real("points of score"), ranked(list).take(BARS).map(bar));
                blocks.push(Block::chart(&format!("{stem}-{}", index + 1), &owner(&list[0]), caption, plot));
            }
            let (exercised, idle): (Vec<&Item>, Vec<&Item>) = list.iter().partition(|item| item.exercised);
            let meaning = "Every duel went the same with these as without them.";
            let idle = Columns::new(idle).shown("Not exercised", |item| &item.label).table().captioned(meaning);
            let exercised = self.table(exercised.into_iter().map(|item| (item, false))).block();
            blocks.push(Block::folded(format!("{}: all {}", owner(&list[0]), list.len()), [exercised, idle]));
        }
        blocks
    }
}
