//! The answer of `worth`: ranked lists, with the noise and what was not exercised set apart.

use indexmap::IndexSet;

use super::{Answer, captioned, figure_columns, name};
use crate::report::chart::{Axis, Chart, Colour, Plot, Ranked};
use crate::report::frame::Builder;
use crate::report::page::{Block, Page, Section, Table};
use crate::report::{number, text};
use crate::study::lab::Heading;
use crate::study::worth::{Item, Kind, Play, Worth};

/// The lists that get a chart, the bars of each, and the lines of a table on the terminal.
const CHARTS: usize = 6;
const BARS: usize = 14;
const LINES: usize = 20;

impl Answer for Worth {
    fn heading(&self) -> &Heading {
        &self.heading
    }

    fn question(&self) -> String {
        "what each thing is worth".to_owned()
    }

    fn findings(&self) -> Vec<String> {
        let mut findings: Vec<String> = self.free_damage().into_iter().collect();
        findings.extend(lists(&self.differences).filter_map(largest_difference).take(3));
        let bonuses = self.items.iter().filter(|item| item.kind == Kind::Bonus && item.rank.is_some());
        if let Some(best) = bonuses.max_by(|x, y| x.worth.value.total_cmp(&y.worth.value)) {
            let (label, fighter, worth) = (&best.label, name(&best.fighter), best.worth.change());
            findings.push(format!("Among the bonuses, {label} is worth as much as {worth} points, to {fighter}."));
        }
        let is_owned = |item: &&Item| !item.without.is_empty() && item.kind != Kind::Feat;
        let harmful = self.items.iter().filter(is_owned).filter(|item| item.worth.beside(-0.01) < 0);
        let harmful: Vec<String> =
            harmful.map(|it| format!("{}'s {} ({})", name(&it.fighter), it.label, it.worth.signed())).collect();
        if !harmful.is_empty() {
            findings.push(format!("Better left unused, as the tactics stand: {}.", text::listed(&harmful, 3)));
        }
        let used: IndexSet<&str> = self.items.iter().filter(|it| it.exercised).map(|it| it.label.as_str()).collect();
        let idle: IndexSet<&str> =
            self.items.iter().map(|it| it.label.as_str()).filter(|it| !used.contains(it)).collect();
        if !idle.is_empty() {
            let mut idle: Vec<&str> = idle.into_iter().collect();
            let more = idle.split_off(idle.len().min(6)).len();
            let more = if more > 0 { format!("; and {more} more") } else { String::new() };
            findings.push(format!(
                "Not exercised by these foes and tactics, which is not to say worthless: {}{more}.",
                idle.join("; ")
            ));
        }
        findings
    }

    fn tables(&self) -> String {
        let parts = [
            ("Points of score, from taking each thing away or adding it", &self.items, LINES),
            ("Points of score from a feat with one move, against that move alone", &self.combinations, LINES / 3),
            ("Points of score from having this instead of what the foe has", &self.differences, LINES * 3 / 5),
        ];
        let part = |(caption, items, lines): (&str, &Vec<Item>, usize)| {
            let each = (lines / lists(items).count().max(1)).max(1);
            let best: Vec<&Item> = lists(items).flat_map(|list| ranked(list).take(each)).take(lines).collect();
            (!best.is_empty()).then(|| captioned(caption, &table(&best, true)))
        };
        parts.into_iter().filter_map(part).collect::<Vec<_>>().join("\n")
    }

    fn body(&self) -> Page {
        let alone =
            "Only this fighter changes. Each figure is the mean over his matchups at the levels where it applies.";
        let instead = "His score as he is, less his score with the foe's in its place.";
        let paired = "His score with a tactic of this feat and this move, less his score with the move alone.";
        let sections = vec![
            Section::new("What is each thing worth?", self.blocks(&self.items, "worth", alone)),
            Section::new("Why does one beat the other?", self.blocks(&self.differences, "differences", instead)),
            Section::new("Which feat suits which move?", self.blocks(&self.combinations, "combinations", paired)),
        ];
        let all: Vec<&Item> = self.items.iter().chain(&self.combinations).chain(&self.differences).collect();
        let kinds: Vec<(&Item, String)> =
            all.into_iter().map(|item| (item, format!("{:?}", item.kind).to_lowercase())).collect();
        let frame = Builder::new(&kinds)
            .text("fighter", &|row| &row.0.fighter)
            .maybe_text("foe", &|row| row.0.foe.as_deref())
            .text("kind", &|row| &row.1)
            .text("label", &|row| &row.0.label)
            .real("rank", &|row| row.0.rank.map_or(f64::NAN, |rank| rank as f64))
            .whole("exercised", &|row| row.0.exercised.into())
            .whole("matchups", &|row| row.0.matchups as i64);
        let frame = figure_columns!(frame, "worth" => |row| row.0.worth).named("worth");
        Page { sections, frames: vec![frame], ..Page::default() }
    }
}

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

fn table(items: &[&Item], with_owner: bool) -> Table {
    let row = |(at, item): (usize, &&Item)| {
        let is_first = at == 0 || owner(items[at - 1]) != owner(item);
        let play = |figures: fn(Play) -> [f64; 2]| {
            item.play.map(|play| figures(play).map(number::rate).join(" to ")).unwrap_or_default()
        };
        let levels = number::levels(&item.levels);
        let levels = if item.levels.len() > 3 && levels.len() > 20 {
            format!("{} to {}, some", item.levels[0], item.levels[item.levels.len() - 1])
        } else {
            levels.split_once(' ').unwrap_or_default().1.to_owned()
        };
        vec![
            if with_owner && is_first { owner(item) } else { String::new() },
            item.rank.map(|rank| rank.to_string()).unwrap_or_default(),
            item.label.clone(),
            item.worth.change(),
            levels,
            play(|play| play.damage_a_blow),
            play(|play| play.provoked_a_duel),
        ]
    };
    let header = ["Fighter", "Rank", "What", "Points", "Levels", "Damage a blow", "Provokes a duel"];
    Table::new(&header, items.iter().enumerate().map(row).collect()).without_empty_columns()
}

impl Worth {
    /// The combinations that raise the damage and give the foe nothing for it.
    fn free_damage(&self) -> Option<String> {
        let is_free =
            |play: &Play| play.provoked_a_duel[1] == 0.0 && play.damage_a_blow[1] > 1.1 * play.damage_a_blow[0];
        let gaining = self.combinations.iter().filter(|item| item.worth.beside(0.0) > 0);
        let free: Vec<(&Item, Play)> = gaining.filter_map(|it| Some((it, it.play.filter(is_free)?))).collect();
        // The one to name adds much damage, and wins with it.
        let weight =
            |(item, play): &(&Item, Play)| (play.damage_a_blow[1] - play.damage_a_blow[0]) * item.score_with.value;
        let &(best, play) = free.iter().max_by(|x, y| weight(x).total_cmp(&weight(y)))?;
        let others: IndexSet<&str> = free.iter().map(|it| it.0.label.as_str()).filter(|it| *it != best.label).collect();
        let others: Vec<&str> = others.into_iter().collect();
        let [from, to] = play.damage_a_blow.map(number::rate);
        Some(format!(
            "A loophole: {} adds damage and never provokes. It takes {}'s blows from {from} to {to} points \
             and his score from {} to {}, with no opportunity attack provoked in {} duels.{}",
            best.label,
            name(&best.fighter),
            best.score_without.spoken(),
            best.score_with.spoken(),
            number::grouped(play.duels.into()),
            if others.is_empty() {
                String::new()
            } else {
                format!(" The same holds for {}.", text::listed(&others, 3))
            },
        ))
    }

    fn blocks(&self, items: &[Item], stem: &str, caption: &str) -> Vec<Block> {
        let fighters: IndexSet<&String> = self.items.iter().map(|item| &item.fighter).collect();
        let mut blocks = Vec::new();
        for (index, list) in lists(items).enumerate() {
            let colour = Colour::nth(fighters.get_index_of(&list[0].fighter).unwrap_or(0));
            let bars: Vec<_> = ranked(list).take(BARS).map(|item| item.worth.bar(&item.label, colour)).collect();
            if index < CHARTS && !bars.is_empty() {
                let plot =
                    Plot::Ranked(Ranked { axis: Axis::real("points of score"), origin: 0.0, shaded: None, bars });
                blocks.push(Block::Chart(Chart::new(format!("{stem}-{}", index + 1), owner(&list[0]), caption, plot)));
            }
            let (exercised, idle): (Vec<&Item>, Vec<&Item>) = list.iter().partition(|item| item.exercised);
            let mut inside = Vec::new();
            if !exercised.is_empty() {
                inside.push(Block::Table(table(&exercised, false)));
            }
            if !idle.is_empty() {
                inside.push(Block::Text(
                    "Not exercised: every duel went the same with these as without them.".to_owned(),
                ));
                inside.push(Block::List(idle.iter().map(|item| item.label.clone()).collect()));
            }
            blocks.push(Block::Folded(format!("{}: all {}", owner(&list[0]), list.len()), inside));
        }
        blocks
    }
}
