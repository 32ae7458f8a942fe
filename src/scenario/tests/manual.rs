//! Keeps the manual's tables of keys equal to the table of fields.
//!
//! In a page, `<!-- keys: SYSTEM FORM -->` is followed by that form's table. `common` in place of a system takes the
//! fields that all systems have, and a system's own table leaves those out. The forms `moments`, `words` and `deeds` are
//! those of the system's lexicon.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use indexmap::IndexMap;

use crate::house::{Deed, Lexicon, Occasion, Role, Scope, Word};
use crate::input::field::Usual;
use crate::input::{Field, Form, Shape, Value};
use crate::scenario::fields;
use crate::systems::SYSTEMS;

const REGENERATE: &str = "UPDATE_DOCS=1 cargo test --lib --no-default-features manual";
/// Forms whose keys the meaning of the field that holds them lists.
const TOLD_IN_PLACE: [&str; 8] = [
    "common exception",
    "common tactic",
    "palladium learning",
    "palladium families",
    "palladium granted move",
    "blocking-pool granted move",
    "palladium foe's numbers",
    "blocking-pool foe's numbers",
];
const COMMON: [&str; 11] =
    ["scenario", "fighter", "tactic", "mix", "expect", "exception", "rule", "track", "trigger", "modifier", "ban"];

fn takes(shape: &Shape) -> String {
    match shape {
        Shape::Text => "text".to_owned(),
        Shape::Flag => "`true` or `false`".to_owned(),
        Shape::Whole(range) if *range.end() > 1 << 32 => format!("{} or more", range.start()),
        Shape::Whole(range) if *range.start() == -*range.end() => format!("up to ±{}", range.end()),
        Shape::Whole(range) if range.end() - range.start() == 1 => format!("{} or {}", range.start(), range.end()),
        Shape::Whole(range) => format!("{} to {}", range.start(), range.end()),
        Shape::Roll(_) => "a natural roll".to_owned(),
        Shape::Number => "a number".to_owned(),
        Shape::Rate(_) => "a number or a percentage".to_owned(),
        Shape::Dice => "dice".to_owned(),
        Shape::Levels => "levels".to_owned(),
        Shape::Word(words) => {
            let written = |word: &&str| word.parse::<f64>().map_or_else(|_| Value::of_word(word), Value::Float);
            words.iter().map(|word| format!("`{}`", written(word))).collect::<Vec<_>>().join(" or ")
        }
        Shape::Name(_) => "a name".to_owned(),
        Shape::Table(_) => "a table".to_owned(),
        Shape::List(_) => "a list".to_owned(),
        Shape::Either(both) => format!("{} or {}", takes(&both[0]), takes(&both[1])),
    }
}

fn row(form: &Form, field: &Field) -> String {
    let keys = match &field.names[..] {
        ["1", .., last] => format!("`1` to `{last}`"),
        names => format!("`{}`", names.join("`, `")),
    };
    let others = form.spellings.iter().filter(|(_, key)| field.names.contains(key));
    let others: String = others.map(|(spelling, _)| format!(" or `{spelling}`")).collect();
    let usual = match &field.usual {
        Usual::Nothing => String::new(),
        Usual::Value(value) => format!("`{value}`"),
        Usual::Described(words) => (*words).to_owned(),
    };
    format!("| {keys}{others} | {} | {usual} | {} |\n", takes(&field.shape), field.meaning)
}

/// The rows of a form and of all those within it, by the form's name.
fn rows(form: &Form, all: &mut IndexMap<&'static str, Vec<String>>) {
    if form.any.is_none() {
        all.insert(form.name, form.fields.iter().map(|field| row(form, field)).collect());
    }
    let fields = form.fields.iter().chain(form.any.as_deref());
    fields.filter_map(|field| field.shape.form()).for_each(|inner| rows(inner, all));
}

/// Each table, by the words of its marker.
fn tables() -> IndexMap<String, String> {
    let systems = SYSTEMS.map(|system| {
        let mut all = IndexMap::new();
        rows(fields::scenario(system), &mut all);
        (system.name, all)
    });
    let mut tables: IndexMap<String, String> = IndexMap::new();
    for (at, (system, forms)) in systems.iter().enumerate() {
        for (name, row) in forms.iter().flat_map(|(name, rows)| rows.iter().map(move |row| (name, row))) {
            let is_common = COMMON.contains(name) && systems.iter().all(|(_, forms)| forms[name].contains(row));
            if !is_common || at == 0 {
                let marker = format!("{} {name}", if is_common { "common" } else { system });
                let heading = || "| key | takes | default | meaning |\n|---|---|---|---|\n".to_owned();
                tables.entry(marker).or_insert_with(heading).push_str(row);
            }
        }
    }
    for system in SYSTEMS {
        let of_lexicon =
            [("moments", moments(system.lexicon)), ("words", words(system.lexicon)), ("deeds", deeds(system.lexicon))];
        tables.extend(of_lexicon.map(|(name, table)| (format!("{} {name}", system.name), table)));
    }
    tables
}

fn moments(lexicon: &Lexicon) -> String {
    let names = |variables: &[u8]| {
        variables
            .iter()
            .map(|&at| format!("`{}`", lexicon.variables[usize::from(at)].name))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let row = |it: &Occasion| {
        let who = match it.role {
            Role::Alone => "each",
            Role::Chooser => "the actor",
            Role::Attacker => "the attacker",
            Role::Defender => "the defender",
        };
        format!("| `{}` | {who} | {} | {} | {} |\n", it.name, it.meaning, names(it.reads), names(it.writes))
    };
    "| moment | comes to | when | can read | can read and change |\n|---|---|---|---|---|\n".to_owned()
        + &lexicon.moments.iter().map(row).collect::<String>()
}

fn words(lexicon: &Lexicon) -> String {
    let row = |prefix: &str, it: &Word| {
        let place = match it.scope {
            Scope::Anywhere => "anywhere",
            Scope::Settable | Scope::Switch => "anywhere, and a rule can change it",
            Scope::Ordered => "in a rule's trigger, and in an attack",
            Scope::Attack => "in an attack",
            Scope::Flight => "where a moment has it",
            Scope::Seen => "in a tactic, and where a moment has it",
            Scope::Tactic => "in a tactic",
        };
        format!("| `{prefix}{}` | {place} | {} |\n", it.name, it.meaning)
    };
    let rows = lexicon.facts.iter().map(|it| row("me.", it)).chain(lexicon.variables.iter().map(|it| row("", it)));
    format!(
        "| word | where | meaning |\n|---|---|---|\n| `me.save` | in a trigger | It rolls {}. |\n{}",
        lexicon.save,
        rows.collect::<String>()
    )
}

fn deeds(lexicon: &Lexicon) -> String {
    let row =
        |it: &Deed| format!("| `{}{}` | {} |\n", it.name, if it.takes_moves { "(MOVE, ...)" } else { "" }, it.meaning);
    "| deed | what it does |\n|---|---|\n".to_owned() + &lexicon.deeds.iter().map(row).collect::<String>()
}

#[test]
fn the_manuals_tables_of_keys_are_current() {
    let (tables, mut shown) = (tables(), BTreeSet::from(TOLD_IN_PLACE.map(str::to_owned)));
    let pages = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs")).unwrap().map(|it| it.unwrap().path());
    for page in pages.filter(|page| page.extension().is_some_and(|it| it == "md")) {
        let (text, mut current) = (fs::read_to_string(&page).unwrap(), String::new());
        let mut lines = text.lines().peekable();
        while let Some(line) = lines.next() {
            current += &format!("{line}\n");
            if let Some(marker) = line.strip_prefix("<!-- keys: ").and_then(|rest| rest.strip_suffix(" -->")) {
                current += tables.get(marker).unwrap_or_else(|| panic!("{}: no form `{marker}`", page.display()));
                shown.insert(marker.to_owned());
                while lines.next_if(|line| line.starts_with('|')).is_some() {}
            }
        }
        if !current.lines().eq(text.lines()) {
            assert!(std::env::var_os("UPDATE_DOCS").is_some(), "{} is stale: run `{REGENERATE}`", page.display());
            fs::write(&page, current).unwrap();
        }
    }
    assert_eq!(shown, tables.into_keys().collect(), "each form needs its `<!-- keys: ... -->` in a page");
}
