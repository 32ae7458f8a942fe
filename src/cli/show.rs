//! `show`: the built-in content, as a list, as TOML, as CSV, in a rulebook's words or as a resolved fighter.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use indexmap::IndexMap;

use super::{Failure, output};
use crate::book::{self, Excerpt};
use crate::duel::Sheet;
use crate::import::rows_of;
use crate::input::{Entry, Node, Problems, Value, same_name, unknown};
use crate::report::book::{as_html, as_markdown};
use crate::report::escape::spreadsheet;
use crate::report::page::bullets;
use crate::report::text::plain_lines;
use crate::scenario::{Draft, shorthand};
use crate::systems::{SYSTEMS, System};

/// A longer list is written an item a line.
const MAX_LINE: usize = 100;

#[derive(Args)]
#[command(after_help = "Examples:
  duelsim show
  duelsim show expert
  duelsim show expert:7
  duelsim show bleeding
  duelsim show judo --csv > judo.csv
  duelsim show judo --book
  duelsim show street --in street.toml --book --format html > street.html")]
pub struct Show {
    /// A style, move, move set, tactic, house rule or piece of gear; or NAME:LEVEL for a fighter. With none, lists them all
    name: Option<String>,
    /// Write a Palladium style, or all of them, as CSV that `import` reads back
    #[arg(long)]
    csv: bool,
    /// Write a style, a training, a move set, a house rule or a fighter as a rulebook would. With no name, every table
    #[arg(long, conflicts_with = "csv")]
    book: bool,
    /// What `--book` writes [default: text]
    #[arg(long, value_enum, ignore_case = true, requires = "book")]
    format: Option<BookFormat>,
    /// Show only this system's content
    #[arg(long, value_parser = SYSTEMS.map(|system| system.name), ignore_case = true, conflicts_with = "scenario")]
    system: Option<String>,
    /// Show the content and the fighters as this scenario has them
    #[arg(long = "in", value_name = "FILE")]
    scenario: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum BookFormat {
    Text,
    #[value(alias = "md")]
    Markdown,
    Html,
}

/// A system, and its content.
type Shelf<'a> = (&'static System, &'a Node);

impl Show {
    pub fn execute(&self) -> Result<(), Failure> {
        let draft = self.scenario.as_deref().map(Draft::load).transpose()?;
        let shelves: Vec<Shelf<'_>> = match &draft {
            Some(draft) => draft.resolve().map(|_| vec![(draft.system, &draft.root)])?,
            None => {
                let wanted = |system: &&System| self.system.as_ref().is_none_or(|name| same_name(name, system.name));
                SYSTEMS.into_iter().filter(wanted).map(|system| (system, (system.content)())).collect()
            }
        };
        let is_own_fighter = |name| draft.as_ref().and_then(|it| it.root.get("fighters")?.get(name)).is_some();
        let sheets = |name: &str| -> Result<Vec<Sheet>, Failure> {
            let draft = draft.as_ref().map_or_else(|| shorthand(&[name]), |draft| draft.between(&[name]))?;
            Ok(draft.resolve()?.teams.iter().flat_map(|team| team.runs().map(|(it, _)| it.sheet())).collect())
        };
        let text = match self.name.as_deref() {
            name if self.csv => return output::print(&csv(&shelves, name)?),
            name if self.book => {
                let excerpts = match (name, tables(&shelves, name)) {
                    (Some(name), Err(_)) if name.contains(':') || is_own_fighter(name) => {
                        sheets(name)?.iter().map(book::stat_block).collect()
                    }
                    (_, tables) => tables?,
                };
                match self.format.unwrap_or(BookFormat::Text) {
                    BookFormat::Text => excerpts.iter().map(Excerpt::text).collect::<Vec<_>>().join("\n"),
                    BookFormat::Markdown => as_markdown(&excerpts),
                    BookFormat::Html => as_html(&excerpts),
                }
            }
            None => shelves.iter().map(listing).collect::<String>() + HINT,
            Some(name) if name.contains(':') || (is_own_fighter(name) && definitions(&shelves, name).is_err()) => {
                sheets(name)?.iter().map(fighter).collect::<Vec<_>>().join("\n")
            }
            Some(name) => definitions(&shelves, name)?,
        };
        output::print(&(plain_lines(&text) + "\n"))
    }
}

const HINT: &str = "`duelsim show NAME` prints any of these as TOML, and `duelsim show expert:7` a fighter.";

fn sections<'a>(&(system, root): &Shelf<'a>) -> impl Iterator<Item = (&'static str, &'a [Entry])> + use<'a> {
    let names = system.sections().chain(["tactics"]);
    names.filter_map(move |section| Some((section, root.get(section)?.entries())))
}

fn listing(shelf: &Shelf<'_>) -> String {
    let mut text = format!("{}\n{}\n\n", shelf.0.name, "=".repeat(shelf.0.name.len()));
    for (section, entries) in sections(shelf) {
        // Names with the same thing to be said of them share a line.
        let mut by_remark: IndexMap<String, Vec<&str>> = IndexMap::new();
        let mut left_out = Vec::new();
        for Entry { key, node, .. } in entries {
            let remark = ["idea", "source"].into_iter().find_map(|key| node.get(key)?.as_text()).map(str::to_owned);
            let remark = if section == "rules" { Some(book::rule_text(node)) } else { remark };
            by_remark.entry(remark.unwrap_or_default()).or_default().push(key);
            if let Some(list) = node.get("not_modelled") {
                let names: Vec<&str> = list.items().iter().filter_map(Node::as_text).collect();
                left_out.push(format!("not modelled in {key}: {}", names.join(", ")));
            }
        }
        let line = |(remark, names): (&String, &Vec<&str>)| match remark.as_str() {
            "" => names.join(", "),
            _ => format!("{}: {remark}", names.join(", ")),
        };
        let section = if section == "rules" { "house rules" } else { section };
        text += &format!("{section}\n{}\n", bullets(&by_remark.iter().map(line).chain(left_out).collect::<Vec<_>>()));
    }
    let rulings = shelf.0.rulings.iter();
    let rulings = rulings.map(|it| format!("{} = {}, or {}: {}", it.name, it.values[0], it.values[1], it.meaning));
    text + &format!("rulings\n{}\n", bullets(&rulings.collect::<Vec<_>>()))
}

/// Everything of this name, as TOML.
fn definitions(shelves: &[Shelf<'_>], name: &str) -> Result<String, Failure> {
    let (mut found, mut known) = (Vec::new(), Vec::new());
    for shelf in shelves {
        let proper = shelf.0.proper_name(name);
        for (section, entries) in sections(shelf) {
            known.extend(entries.iter().map(|entry| entry.key.as_str()));
            let entry = entries.iter().find(|entry| same_name(&entry.key, proper));
            found.extend(entry.map(|entry| format!("# system = \"{}\"\n{}", shelf.0.name, toml(section, entry))));
        }
    }
    if found.is_empty() {
        for (system, root) in shelves {
            let grants_it = |rule: &&Entry| book::grants(&rule.node).any(|(_, it)| same_name(&it.key, name));
            let rules = root.entries_of("rules").iter().filter(grants_it);
            found.extend(rules.map(|rule| format!("# system = \"{}\"\n{}", system.name, toml("rules", rule))));
            let meanings = system.lexicon.meanings().filter(|(word, _)| same_name(word, &name.replace("foe.", "me.")));
            found.extend(meanings.map(|(word, meaning)| format!("{word}, in {}. {meaning}\n", system.name)));
        }
    }
    if found.is_empty() {
        let message = unknown("style, move, tactic, rule or gear", name, known);
        return Err(Failure::bad_input(format!("{message} (`duelsim show` lists them all)")));
    }
    Ok(found.join("\n"))
}

/// The tables of this name, or all of them, in the first system that has any: `import` reads one system at a time.
fn tables(shelves: &[Shelf<'_>], name: Option<&str>) -> Result<Vec<Excerpt>, Failure> {
    let is_wanted = |&(_, key): &(&str, &str)| name.is_none_or(|name| same_name(name, key));
    let of_shelf = |&(system, root): &Shelf<'_>| {
        let found: Vec<Excerpt> = book::contents(root)
            .filter(is_wanted)
            .filter_map(|(section, key)| book::table(root, section, key))
            .chain(name.and_then(|name| book::house_rule(system, root, name)))
            .collect();
        (!found.is_empty()).then_some((system.name, found))
    };
    let mut found = shelves.iter().filter_map(of_shelf);
    let Some((_, tables)) = found.next() else {
        let known = shelves.iter().flat_map(|(_, root)| book::contents(root)).map(|(_, key)| key);
        let known =
            known.chain(shelves.iter().flat_map(|(_, root)| root.entries_of("rules")).map(|it| it.key.as_str()));
        let message = unknown("style, training, move set or rule", name.unwrap_or_default(), known);
        return Err(Failure::bad_input(format!("{message} (for a fighter's stat block, add a level: `expert:7`)")));
    };
    found.for_each(|(system, _)| output::note(&format!("For the tables of {system}, add `--system {system}`.")));
    Ok(tables)
}

fn toml(section: &str, entry: &Entry) -> String {
    let pair = |entry: &Entry| match &entry.node.value {
        Value::List(items) if entry.node.to_string().len() > MAX_LINE => {
            let items: String = items.iter().map(|item| format!("    {item},\n")).collect();
            format!("{} = [\n{items}]\n", entry.written_key())
        }
        _ => format!("{} = {}\n", entry.written_key(), entry.node),
    };
    // What a rule grants gets a line for each key. All stays under one heading, so a copy is renamed in one place.
    let lines = |entry: &Entry| match book::GRANTS.contains(&entry.key.as_str()) && section == "rules" {
        true if !entry.node.entries().is_empty() => {
            let granted = |granted: &Entry| {
                let start = format!("{}.{}", entry.key, granted.written_key());
                match granted.node.to_string().len() + start.len() > MAX_LINE {
                    true => granted.node.entries().iter().map(|it| format!("{start}.{}", pair(it))).collect(),
                    false => format!("{}.{}", entry.key, pair(granted)),
                }
            };
            entry.node.entries().iter().map(granted).collect()
        }
        _ => pair(entry),
    };
    match entry.node.as_table() {
        Some(map) => {
            format!("[{section}.{}]\n", entry.written_key()) + &map.entries.iter().map(lines).collect::<String>()
        }
        None => format!("[{section}]\n{}", pair(entry)),
    }
}

fn fighter(sheet: &Sheet) -> String {
    let width = sheet.facts.keys().map(String::len).max().unwrap_or(0);
    let facts: String = sheet.facts.iter().map(|(name, fact)| format!("  {name:width$}  {fact}\n")).collect();
    let mut text = format!("{}, level {}\n{facts}", sheet.name, sheet.level);
    let lists = [
        ("moves".to_owned(), vec![sheet.moves.join(", ")]),
        ("gained at this level".to_owned(), vec![sheet.gained.join(", ")]),
        (format!("tactic: {}", sheet.tactic), sheet.entries.clone()),
        ("notes".to_owned(), sheet.notes.clone()),
    ];
    for (title, items) in lists.iter().filter(|(_, items)| items.iter().any(|item| !item.is_empty())) {
        text += &format!("\n{title}\n{}", bullets(items));
    }
    text
}

/// Styles with what they extend worked in.
fn csv(shelves: &[Shelf<'_>], name: Option<&str>) -> Result<String, Failure> {
    let Some(all) = shelves.iter().find_map(|(_, root)| root.get("styles")).map(Node::entries) else {
        return Err(Failure::bad_input("only Palladium styles are level tables: leave out `--csv`"));
    };
    let wanted = all.iter().filter(|style| name.is_none_or(|name| same_name(name, &style.key)));
    let whole =
        |style: &Entry| Entry { node: style.node.extended("style", all, &Problems::default()), ..style.clone() };
    let styles: Vec<Entry> = wanted.map(whole).collect();
    if let (Some(name), []) = (name, &styles[..]) {
        let message = unknown("style", name, all.iter().map(|style| &style.key));
        return Err(Failure::bad_input(format!("`--csv` writes a Palladium style's whole table: {message}")));
    }
    let failed = |error: &dyn std::fmt::Display| Failure::other(format!("cannot write CSV: {error}"));
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows_of(&styles) {
        writer.write_record(row.iter().map(|cell| spreadsheet(cell))).map_err(|error| failed(&error))?;
    }
    Ok(String::from_utf8_lossy(&writer.into_inner().map_err(|error| failed(&error))?).into_owned())
}
