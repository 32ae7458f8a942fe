//! Styles as a spreadsheet holds them: a row for each level, and a column for each key.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use super::headings::{is_furniture, is_name, is_titled, name_in};
use super::lines::Line;
use super::style::{Fact, Gain, Reading, Remark, Style, WHOLE_STYLE};
use super::vocabulary::KnownMove;
use super::words::{self, Text};
use super::{aligned, grammar, head, phrases};
use crate::book::slug;
use crate::dice::Dice;
use crate::input::{Entry, Node, Value, same_name};
use crate::systems::palladium::{BONUSES, MAX_LEVEL, RANGES, row_keys, style_keys, takes_a_table};

/// Other titles that people give to columns.
const TITLES: &[(&str, &str)] = &[
    ("attacks per melee", "attacks"),
    ("attack", "attacks"),
    ("apm", "attacks"),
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
        match row_keys().into_iter().chain(style_keys()).find(|known| same_name(known, key)) {
            _ if is(&["level", "lvl"]) => Column::Level,
            _ if is(&["style", "name"]) => Column::Name,
            Some(key) if inner.is_some() == takes_a_table(key) => Column::Key(key, inner.map(slug)),
            _ => Column::Other,
        }
    }
}

/// A line's number and its cells.
type Record = (usize, Vec<String>);

fn records(lines: &[Line], delimiter: u8) -> Vec<Record> {
    let text = lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n");
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let (mut line, mut counted) = (0, 0);
    let record = |record: csv::StringRecord| {
        // A record's position lies before the empty lines that come first.
        let start = record.position().map_or(counted, |position| position.byte() as usize);
        let start = start + text.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count();
        line += text.as_bytes()[counted..start].iter().filter(|&&byte| byte == b'\n').count();
        counted = start;
        // A leading apostrophe keeps a spreadsheet from taking text for a formula.
        let cell = |cell: &str| cell.trim().strip_prefix('\'').unwrap_or(cell.trim()).to_owned();
        (lines.get(line).map_or(1, |it| it.number), record.iter().map(cell).collect::<Vec<_>>())
    };
    reader
        .into_records()
        .filter_map(Result::ok)
        .map(record)
        .filter(|(_, cells)| filled(cells).any(|cell| cell.contains(char::is_alphanumeric)))
        .collect()
}

fn filled(cells: &[String]) -> impl Iterator<Item = &str> {
    cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
}

fn is_header(cells: &[String]) -> bool {
    filled(cells).count() > 1 && filled(cells).filter(|cell| matches!(Column::titled(cell), Column::Level)).count() == 1
}

fn integer(cell: &str) -> Option<i64> {
    let cell = cell.nfkc().collect::<String>().replace(['−', '–'], "-").replace([' ', '\u{a0}'], "").replace(',', ".");
    // Three places after the point may be thousands.
    let is_grouped = cell.rsplit_once('.').is_some_and(|(_, places)| places == "000");
    cell.parse::<f64>().ok().filter(|it| it.fract() == 0.0 && it.abs() < 1e9 && !is_grouped).map(|it| it as i64)
}

/// `None` unless some line is a header with a `level` column, over rows that have their levels there.
pub fn read(lines: &[Line], moves: &[KnownMove]) -> Option<Reading> {
    read_delimited(lines, moves).or_else(|| read_aligned(lines, moves))
}

/// A sheet whose columns only spaces line up. Its header must name two keys, since spaces also set off sentences.
fn read_aligned(lines: &[Line], moves: &[KnownMove]) -> Option<Reading> {
    let (mut titles, mut tabbed, mut remarks) = (Vec::new(), Vec::new(), Vec::new());
    for line in lines {
        let cells = aligned::cells(&line.text);
        let texts: Vec<String> = cells.iter().map(|(_, cell)| (*cell).to_owned()).collect();
        let is_key = |title: &&String| matches!(Column::titled(title), Column::Key(..));
        if is_header(&texts) && texts.iter().filter(is_key).count() > 1 {
            titles = cells;
            remarks.push(Remark::note(
                WHOLE_STYLE,
                line.number,
                "each value is read by the title above it",
                &line.text,
            ));
        } else if titles.is_empty() || (cells.len() < 2 && !line.text.starts_with(' ')) {
            tabbed.push(line.clone());
            continue;
        }
        match aligned::under(&titles, &line.text).filter(|_| !line.text.contains('\t')) {
            Some(row) => tabbed.push(Line::new(line.number, &row.join("\t"))),
            None => {
                remarks.push(Remark::left(WHOLE_STYLE, line.number, "does not line up with the titles", &line.text))
            }
        }
    }
    let mut reading = (!titles.is_empty()).then(|| read_delimited(&tabbed, moves))??;
    reading.strays.extend(remarks);
    Some(reading)
}

fn read_delimited(lines: &[Line], moves: &[KnownMove]) -> Option<Reading> {
    // Bars and tabs also rule tables of sentences, whose rows may wrap.
    let is_sheet = |delimiter: u8, cells: &[String]| {
        let has_keys =
            filled(cells).count() > 2 || filled(cells).any(|it| matches!(Column::titled(it), Column::Key(..)));
        is_header(cells) && (has_keys || !b"|\t".contains(&delimiter))
    };
    let (delimiter, records) = [b'\t', b';', b',', b'|'].into_iter().find_map(|delimiter| {
        let records = records(lines, delimiter);
        let has_number = |(_, cells): &Record| cells.iter().any(|cell| level_in(cell).is_some());
        let header = records.iter().position(|(_, cells)| is_sheet(delimiter, cells))?;
        records[header..].iter().any(has_number).then_some((delimiter, records))
    })?;
    let mut reading = Reading::default();
    let (mut header, mut columns, mut is_new): (&[String], Vec<Column>, _) = (&[], Vec::new(), true);
    // The lines since the last row: a title and what stands above a table, if a header follows.
    let (mut levels, mut loose) = (Vec::new(), Vec::<Line>::new());
    let stray = |line: Line| Remark::left(WHOLE_STYLE, line.number, "has no level", &line.text);
    let mut above = Vec::new();
    for (line, cells) in &records {
        if is_header(cells) {
            above = std::mem::take(&mut loose);
            (header, columns, is_new) = (cells, cells.iter().map(|title| Column::titled(title)).collect(), true);
            continue;
        }
        let cell_of =
            |wanted: fn(&Column) -> bool| cells.get(columns.iter().position(wanted)?).filter(|it| !it.is_empty());
        let whole_line = || filled(cells).collect::<Vec<_>>().join(if delimiter == b';' { "; " } else { ", " });
        let Some(level) = cell_of(|column| matches!(column, Column::Level)).and_then(|cell| level_in(cell)) else {
            loose.extend(Some(Line::new(*line, &whole_line())).filter(|it| !it.text.starts_with("sep=")));
            continue;
        };
        reading.strays.extend(loose.drain(..).map(stray));
        let name = cell_of(|column| matches!(column, Column::Name));
        let is_another = |name: &String| reading.styles.last().is_none_or(|last| !same_name(&last.name, name));
        if std::mem::take(&mut is_new) || name.is_some_and(is_another) {
            let mut style = headed(std::mem::take(&mut above), moves);
            name.inspect(|name| style.name.clone_from(name));
            reading.styles.push(style);
            levels.clear();
        }
        let style = reading.styles.last_mut()?;
        if levels.contains(&level) || !(1..=MAX_LEVEL.into()).contains(&level) {
            let why = if levels.contains(&level) { "this level came before" } else { "there is no such level" };
            style.remarks.push(Remark::left(level, *line, why, &whole_line()));
            continue;
        }
        levels.push(level);
        // Commas in a last column of phrases are often left unquoted.
        let last = if matches!(columns.last(), Some(Column::Other)) { columns.len() - 1 } else { columns.len() };
        let rest = filled(cells.get(last..).unwrap_or_default()).collect::<Vec<_>>().join(", ");
        for (at, cell) in cells.iter().take(last).enumerate().chain([(last, &rest)]) {
            let (column, title) = (columns.get(at).unwrap_or(&Column::Other), header.get(at).map_or("", |it| it));
            read_cell(style, level, *line, (column, title), cell, moves);
        }
    }
    reading.strays.extend(above.into_iter().chain(loose).map(stray));
    Some(reading)
}

/// `3`, `Level 3`, `3rd` or `three`.
fn level_in(cell: &str) -> Option<i64> {
    let cell = cell.to_lowercase().replace("level", "").replace("lvl", "");
    let cell = cell.trim_matches([' ', ':', '*', '.']);
    integer(cell).or_else(|| words::number(cell)).or_else(|| words::ordinal(cell))
}

/// A style with what the lines above its header say.
fn headed(mut above: Vec<Line>, moves: &[KnownMove]) -> Style {
    let mut style = Style::default();
    above.retain(|line| !is_furniture(line));
    let is_plain_name = |line: &Line| is_name(line) && !grammar::reads(Text::of(0, &line.text, moves).all());
    if let Some(at) = above.iter().rposition(is_titled).or_else(|| above.iter().position(is_plain_name)) {
        style.name = name_in(&above.remove(at));
    }
    head::read(&mut style, Text::new(&above, moves).all());
    style
}

fn read_cell(
    style: &mut Style,
    level: i64,
    line: usize,
    (column, title): (&Column, &str),
    cell: &str,
    moves: &[KnownMove],
) {
    if ["", "-", "–", "—"].contains(&cell) {
        return;
    }
    let as_phrases = |style: &mut Style, text: &str| phrases::read(style, level, Text::of(line, text, moves).all());
    let as_fact = |style: &mut Style, fact| {
        style.read += 1;
        style.add(level, line, fact);
    };
    match (column, integer(cell)) {
        (Column::Level | Column::Name, _) => {}
        (Column::Other, None) => as_phrases(style, cell),
        (Column::Other, Some(0)) => {}
        (Column::Other, Some(bonus)) => as_phrases(style, &format!("{bonus:+} {title}")),
        (Column::Key("moves", _), _) => {
            // A move's own name means that move alone, so a sheet can tell `disarm` from `counter-disarm`.
            let known = |item: &str| moves.iter().find(|it| !it.needs_article && same_name(&it.name, item));
            for part in cell.split([';', '\n']) {
                let names: Option<Vec<String>> = part.split(',').map(|it| Some(known(it)?.name.clone())).collect();
                match names {
                    Some(names) => as_fact(style, ("moves", None, Gain::Names(names))),
                    None => as_phrases(style, part),
                }
            }
        }
        (Column::Key(key, _), Some(0)) if !["move_dice", "trained"].contains(key) => {}
        (Column::Key(key, inner), _) => match fact(key, inner.clone(), cell) {
            Some(fact) => as_fact(style, fact),
            None => style.not_understood(level, line, &format!("{title}: {cell}")),
        },
    }
}

fn fact(key: &'static str, inner: Option<String>, cell: &str) -> Option<Fact> {
    let gain = match key {
        "extends" | "source" => Gain::Text(cell.to_owned()),
        "not_modelled" | "house_rules" => Gain::Names(cell.split(';').map(|name| name.trim().to_owned()).collect()),
        "trained" => Gain::Flag(cell.to_lowercase().parse().ok()?),
        "behind" => Gain::Number(integer(cell.trim_start_matches(['x', 'X', '×']))?),
        "move_dice" | "on_learning" => match integer(cell) {
            Some(number) => Gain::Number(number),
            None => Gain::Text(cell.parse::<Dice>().ok()?.to_string()),
        },
        _ if RANGES.contains(&key) || key == "move_critical" => Gain::Number(integer(cell).or_else(|| {
            let text = Text::of(0, cell, &[]);
            let mut cursor = text.all();
            grammar::naturals(&mut cursor).filter(|_| cursor.is_done())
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
            let key = row_keys().into_iter().chain(style_keys()).find(|known| same_name(known, key)).unwrap_or(key);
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
    let order = [row_keys(), style_keys()].concat();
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
