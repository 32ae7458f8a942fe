//! Styles as a spreadsheet holds them: a row for each level, and a column for each key.

use std::collections::BTreeMap;

use super::style::{Fact, Gain, Style, Unread, WHOLE_STYLE};
use super::{Reading, phrases, words};
use crate::dice::Dice;
use crate::input::{Entry, Node, Value, same_name};
use crate::systems::palladium::{BONUSES, MAX_LEVEL, RANGES, STYLE_KEYS, TABLES, row_keys};

/// Other titles that people give to columns.
const TITLES: &[(&str, &str)] = &[
    ("attacks per melee", "attacks"),
    ("attack", "attacks"),
    ("crit", "critical"),
    ("critical strike", "critical"),
    ("ko", "knockout"),
    ("init", "initiative"),
    ("move", "moves"),
    ("from behind", "behind"),
];

enum Column {
    Level,
    Name,
    /// With the key inside it, as in `move_dice.kick`.
    Key(&'static str, Option<String>),
    /// Its cells are read as phrases, and a bare number as a bonus to its title.
    Other,
}

impl Column {
    fn titled(title: &str) -> Column {
        let is = |names: &[&str]| names.iter().any(|name| same_name(name, title));
        let title = TITLES.iter().find(|(other, _)| same_name(other, title)).map_or(title, |(_, key)| key);
        let (key, inner) = title.split_once('.').map_or((title, None), |(key, inner)| (key, Some(inner)));
        match row_keys().into_iter().chain(STYLE_KEYS).find(|known| same_name(known, key)) {
            _ if is(&["level", "lvl"]) => Column::Level,
            _ if is(&["style", "name"]) => Column::Name,
            Some(key) if inner.is_some() == (TABLES.contains(&key) || key == "on_learning") => {
                Column::Key(key, inner.map(words::slug))
            }
            _ => Column::Other,
        }
    }
}

/// A line's number and its cells.
type Record = (usize, Vec<String>);

fn records(text: &str, delimiter: u8) -> Vec<Record> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut line, mut counted) = (1, 0);
    let record = |record: csv::StringRecord| {
        // A record's position lies before the empty lines that come first.
        let start = record.position().map_or(counted, |position| position.byte() as usize);
        let start = start + text.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count();
        line += text.as_bytes()[counted..start].iter().filter(|&&byte| byte == b'\n').count();
        counted = start;
        // A leading apostrophe keeps a spreadsheet from taking text for a formula.
        let cell = |cell: &str| cell.trim().strip_prefix('\'').unwrap_or(cell.trim()).to_owned();
        (line, record.iter().map(cell).collect::<Vec<_>>())
    };
    reader
        .into_records()
        .filter_map(Result::ok)
        .map(record)
        .filter(|(_, cells)| filled(cells).next().is_some())
        .collect()
}

fn filled(cells: &[String]) -> impl Iterator<Item = &str> {
    cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
}

fn is_header(cells: &[String]) -> bool {
    filled(cells).count() > 1 && filled(cells).any(|cell| same_name(cell, "level") || same_name(cell, "lvl"))
}

fn integer(cell: &str) -> Option<i64> {
    let cell = cell.replace(['−', '–'], "-").replace([' ', '\u{a0}'], "").replace(',', ".");
    let cell = [".0", ".00"].into_iter().find_map(|zeros| cell.strip_suffix(zeros)).unwrap_or(&cell);
    cell.parse::<i32>().ok().map(i64::from)
}

/// `None` unless some line is a header with a `level` column.
pub fn read(text: &str) -> Option<Reading> {
    let split = [b'\t', b';', b','].into_iter().map(|delimiter| records(text, delimiter));
    let records = split.into_iter().find(|records| records.iter().any(|(_, cells)| is_header(cells)))?;
    let mut reading = Reading::default();
    let (mut header, mut columns, mut title, mut is_new): (&[String], Vec<Column>, _, _) =
        (&[], Vec::new(), None, true);
    let mut levels = Vec::new();
    for (index, (line, cells)) in records.iter().enumerate() {
        if is_header(cells) {
            (header, columns, is_new) = (cells, cells.iter().map(|title| Column::titled(title)).collect(), true);
            continue;
        }
        let cell_of =
            |wanted: fn(&Column) -> bool| cells.get(columns.iter().position(wanted)?).filter(|it| !it.is_empty());
        let level = cell_of(|column| matches!(column, Column::Level)).map(|cell| cell.to_lowercase());
        let level = level.and_then(|cell| integer(cell.trim_start_matches("level")).or_else(|| words::number(&cell)));
        let whole_line = || filled(cells).collect::<Vec<_>>().join(", ");
        let Some(level) = level else {
            let is_title = filled(cells).count() == 1 && records.get(index + 1).is_some_and(|next| is_header(&next.1));
            if is_title && !whole_line().starts_with("sep=") {
                title = Some(words::name_in(&whole_line()));
            } else {
                reading.strays.push(Unread {
                    line: *line,
                    level: WHOLE_STYLE,
                    why: "has no level",
                    text: whole_line(),
                });
            }
            continue;
        };
        let name = cell_of(|column| matches!(column, Column::Name));
        let is_another = |name: &String| reading.styles.last().is_none_or(|last| !same_name(&last.name, name));
        if std::mem::take(&mut is_new) || name.is_some_and(is_another) {
            let mut style = Style::default();
            style.name = name.cloned().or(title.take()).unwrap_or_default();
            reading.styles.push(style);
            levels.clear();
        }
        let style = reading.styles.last_mut()?;
        if levels.contains(&level) || !(1..=MAX_LEVEL.into()).contains(&level) {
            let why = if levels.contains(&level) { "this level came before" } else { "there is no such level" };
            style.unread.push(Unread { line: *line, level, why, text: whole_line() });
            continue;
        }
        levels.push(level);
        // Commas in a last column of phrases are often left unquoted.
        let last = if matches!(columns.last(), Some(Column::Other)) { columns.len() - 1 } else { columns.len() };
        let rest = filled(cells.get(last..).unwrap_or_default()).collect::<Vec<_>>().join(", ");
        for (at, cell) in cells.iter().take(last).enumerate().chain([(last, &rest)]) {
            let (column, title) = (columns.get(at).unwrap_or(&Column::Other), header.get(at).map_or("", |it| it));
            read_cell(style, level, *line, (column, title), cell);
        }
    }
    Some(reading)
}

fn read_cell(style: &mut Style, level: i64, line: usize, (column, title): (&Column, &str), cell: &str) {
    if ["", "-", "–", "—"].contains(&cell) {
        return;
    }
    match (column, integer(cell)) {
        (Column::Level | Column::Name, _) => {}
        (Column::Other, None) => phrases::read(style, level, line, cell),
        (Column::Other, Some(0)) => {}
        (Column::Other, Some(bonus)) => phrases::read(style, level, line, &format!("{bonus:+} {title}")),
        (Column::Key("moves", _), _) => {
            for item in cell.split([',', ';', '\n']).map(str::trim).filter(|item| !item.is_empty()) {
                match phrases::moves_named(item) {
                    Some(names) => style.add(level, line, ("moves", None, Gain::Names(names))),
                    None => phrases::read(style, level, line, item),
                }
            }
        }
        (Column::Key(key, _), Some(0)) if !["move_dice", "trained"].contains(key) => {}
        (Column::Key(key, inner), _) => match fact(key, inner.clone(), cell) {
            Some(fact) => style.add(level, line, fact),
            None => style.not_understood(level, line, &format!("{title}: {cell}")),
        },
    }
}

fn fact(key: &'static str, inner: Option<String>, cell: &str) -> Option<Fact> {
    let gain = match key {
        "extends" | "source" => Gain::Text(cell.to_owned()),
        "not_modelled" => Gain::Names(cell.split(';').map(|name| name.trim().to_owned()).collect()),
        "trained" => Gain::Flag(cell.to_lowercase().parse().ok()?),
        "behind" => Gain::Number(integer(cell.trim_start_matches(['x', 'X', '×']))?),
        "move_dice" | "on_learning" => match integer(cell) {
            Some(number) => Gain::Number(number),
            None => Gain::Text(cell.parse::<Dice>().ok()?.to_string()),
        },
        _ if RANGES.contains(&key) || key == "move_critical" => Gain::Number(integer(cell).or_else(|| {
            let words = words::split(cell);
            let mut cursor = words::Cursor { words: &words, at: 0 };
            cursor.naturals().filter(|_| cursor.peek().is_empty())
        })?),
        _ => Gain::Bonus(integer(cell)?),
    };
    Some((key, inner, gain))
}

/// A style's values by level and column. Those of the whole style stand in its first row.
pub(super) fn cells(style: &Node) -> BTreeMap<(i32, String), String> {
    let text = |node: &Node| node.as_text().map_or_else(|| node.to_string(), str::to_owned);
    let mut cells = BTreeMap::new();
    for entry in style.entries().iter().filter(|entry| !entry.node.is_none()) {
        let (level, keys) = entry.key.parse().map_or((1, std::slice::from_ref(entry)), |it| (it, entry.node.entries()));
        for Entry { key, node, .. } in keys.iter().filter(|entry| !entry.node.is_none()) {
            let key = row_keys().into_iter().chain(STYLE_KEYS).find(|known| same_name(known, key)).unwrap_or(key);
            if let Value::Table(map) = &node.value {
                let inside = map.entries.iter().filter(|entry| !entry.node.is_none());
                cells.extend(inside.map(|it| ((level, format!("{key}.{}", it.key)), text(&it.node))));
            } else {
                cells.insert((level, key.to_owned()), node.items().iter().map(text).collect::<Vec<_>>().join("; "));
            }
        }
    }
    cells
}

/// A header, and a row for each level of each style: the form that [`read`] reads back.
pub fn rows_of(styles: &[Entry]) -> Vec<Vec<String>> {
    let all: Vec<_> = styles.iter().map(|style| cells(&style.node)).collect();
    let always = BONUSES.into_iter().filter(|key| *key != "auto_dodge").chain(RANGES).chain(["behind", "moves"]);
    let used = all.iter().flat_map(|cells| cells.keys().map(|(_, column)| column.as_str()));
    let mut columns: Vec<&str> = always.chain(used).collect();
    let order = [&row_keys()[..], &STYLE_KEYS].concat();
    columns.sort_by_key(|&column| (order.iter().position(|&key| column.split('.').next() == Some(key)), column));
    columns.dedup();

    let mut rows = vec![["style", "level"].iter().chain(&columns).map(|&title| title.to_owned()).collect()];
    for (style, cells) in styles.iter().zip(&all) {
        rows.extend((1..=MAX_LEVEL).map(|level| {
            let cells =
                columns.iter().map(|&column| cells.get(&(level, column.to_owned())).cloned().unwrap_or_default());
            [style.key.clone(), level.to_string()].into_iter().chain(cells).collect::<Vec<_>>()
        }));
    }
    rows
}
