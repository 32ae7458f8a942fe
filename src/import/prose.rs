//! Level tables pasted from a book or a web page: headings, rows and their wrapped lines.

use super::style::{Style, Unread, WHOLE_STYLE};
use super::{Reading, phrases, words};
use crate::systems::palladium::MAX_LEVEL;

/// A longer run of text outside the tables is an article, and is reported only by its first and last lines.
const MAX_STRAY_LINES: usize = 10;
const MAX_HEADING_WORDS: usize = 8;

/// A line that begins with a level.
#[derive(Clone, Copy)]
struct RowStart<'a> {
    level: i64,
    /// It says "level", and so is no number that a wrapped line happens to begin with.
    labelled: bool,
    rest: &'a str,
}

fn row_start(line: &str) -> Option<RowStart<'_>> {
    let words = words::split(line);
    let mut cursor = words::Cursor { words: &words, at: 0 };
    while matches!(cursor.peek(), "|" | "•" | "#") || (cursor.peek() == "-" && line.trim_start().starts_with("- ")) {
        cursor.at += 1;
    }
    let mut labelled = cursor.eat("level|lvl|lv .?");
    let word = cursor.peek();
    let ordinal = ["st", "nd", "rd", "th"].into_iter().find_map(|suffix| word.strip_suffix(suffix));
    let level = if labelled { words::number(word) } else { ordinal.unwrap_or(word).parse::<u8>().ok().map(i64::from) }?;
    cursor.at += 1;
    labelled |= cursor.eat("level");
    let rest = line[words[cursor.at - 1].span.end..].trim_start_matches(['*', ':', '|', '.', ')', ' ', '\t', '\u{a0}']);
    let rest = ["- ", "– ", "— "].into_iter().find_map(|dash| rest.strip_prefix(dash)).unwrap_or(rest);
    Some(RowStart { level, labelled, rest })
}

/// Whether a line stops where a number must follow.
fn dangles(line: &str) -> bool {
    let words = words::split(line);
    let wants_number = |word: &words::Word| ["+", "of", "or", "natural", "additional", "with"].contains(&&*word.text);
    words.last().is_some_and(wants_number)
}

/// A rule, a code fence or a table's column titles.
fn is_furniture(line: &str) -> bool {
    let slug = words::slug(line);
    let titles =
        ["level", "lvl", "bonus", "bonuses", "ability", "abilities", "and", "benefit", "effect", "description"];
    slug.is_empty() || line.trim_start().starts_with("```") || slug.split('-').all(|word| titles.contains(&word))
}

fn is_short(line: &str) -> bool {
    line.split_whitespace().count() <= MAX_HEADING_WORDS
}

fn is_titled(line: &str) -> bool {
    words::slug(line).starts_with("hand-to-hand") && is_short(line)
}

/// Whether some phrase in it is understood.
fn says_something(line: &str) -> bool {
    let mut trial = Style::default();
    phrases::read(&mut trial, 1, 1, line);
    !trial.is_empty()
}

/// A table's rows: the index of each one's first line, and how it starts.
type Rows<'a> = Vec<(usize, RowStart<'a>)>;

fn tables<'a>(lines: &[&'a str]) -> Vec<Rows<'a>> {
    let mut tables: Vec<Rows<'a>> = Vec::new();
    let (mut last_level, mut previous) = (None, None);
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| !is_furniture(line)) {
        let before = previous.replace(*line);
        if is_titled(line) {
            last_level = None;
        }
        let Some(start) = row_start(line).filter(|it| it.labelled || !before.is_some_and(dangles)) else { continue };
        let continues =
            |last: i64| start.level > 1 && (start.labelled || start.level <= last.max(MAX_LEVEL.into()) + 1);
        let opens = start.labelled || start.level == 1 || before.is_none_or(is_titled);
        match (last_level, tables.last_mut()) {
            (Some(last), Some(rows)) if continues(last) => rows.push((at, start)),
            _ if opens => tables.push(vec![(at, start)]),
            _ => continue,
        }
        last_level = Some(start.level);
    }
    tables
}

/// The lines of the heading among those that come before a table. `adjoins` if the first follows another table's row.
fn heading(lines: &[&str], adjoins: bool) -> Option<std::ops::Range<usize>> {
    if let Some(at) = lines.iter().rposition(|line| is_titled(line)) {
        let wrapped = words::name_in(lines[at]).is_empty();
        let name = lines[at + 1..].iter().position(|line| !is_furniture(line)).filter(|_| wrapped);
        return Some(at..at + 1 + name.map_or(0, |below| below + 1));
    }
    let at = lines.iter().rposition(|line| !is_furniture(line) && !says_something(line))?;
    let line = lines[at].trim();
    let is_wrapped_row =
        adjoins && lines[..at].iter().all(|line| !line.trim().is_empty()) && line.starts_with(char::is_lowercase);
    (is_short(line) && !line.ends_with('.') && !is_wrapped_row).then_some(at..at + 1)
}

pub fn read(text: &str) -> Reading {
    let lines: Vec<&str> = text.lines().collect();
    let tables = tables(&lines);
    // Where each table begins with its heading, and where that heading ends.
    let mut heads = Vec::new();
    let mut from = 0;
    for rows in &tables {
        let found = heading(&lines[from..rows[0].0], from > 0);
        heads.push(found.map_or(rows[0].0..rows[0].0, |it| from + it.start..from + it.end));
        from = rows[rows.len() - 1].0 + 1;
    }

    let mut reading = Reading::default();
    let mut read_up_to = 0;
    for (index, (rows, head)) in tables.iter().zip(&heads).enumerate() {
        reading.strays.extend(strays(&lines, read_up_to..head.start));
        let mut style = Style::default();
        style.name = words::name_in(&lines[head.clone()].join(" "));
        for at in (head.end..rows[0].0).filter(|&at| !is_furniture(lines[at])) {
            phrases::read(&mut style, WHOLE_STYLE, at + 1, lines[at]);
        }
        let limit = heads.get(index + 1).map_or(lines.len(), |next| next.start);
        for (row, &(at, start)) in rows.iter().enumerate() {
            // The last row ends at a blank line, unless its words have yet to come.
            let is_end = |&end: &usize| lines[end].trim().is_empty() && (end > at + 1 || !start.rest.is_empty());
            let end = rows.get(row + 1).map_or_else(|| (at + 1..limit).find(is_end).unwrap_or(limit), |next| next.0);
            let wrapped =
                lines[at + 1..end].iter().map(|line| if is_furniture(line) && !dangles(line) { "" } else { line });
            let text = [start.rest].into_iter().chain(wrapped).collect::<Vec<_>>().join("\n").replace('|', ";");
            let is_repeat = rows[..row].iter().rev().take(MAX_LEVEL as usize).any(|it| it.1.level == start.level);
            if is_repeat || !(1..=MAX_LEVEL.into()).contains(&start.level) {
                let why = if is_repeat { "this level came before" } else { "there is no such level" };
                style.unread.push(Unread { line: at + 1, level: start.level, why, text: lines[at..end].join(" ") });
            } else {
                phrases::read(&mut style, start.level, at + 1, &text);
            }
            read_up_to = end;
        }
        if style.is_empty() {
            reading.strays.extend(strays(&lines, head.start..read_up_to));
        } else {
            reading.styles.push(style);
        }
    }
    reading.strays.extend(strays(&lines, read_up_to..lines.len()));
    reading
}

fn strays(lines: &[&str], range: std::ops::Range<usize>) -> Vec<Unread> {
    let stray = |at: usize, text| Unread { line: at + 1, level: WHOLE_STYLE, why: "outside any level table", text };
    match &range.filter(|&at| !is_furniture(lines[at])).collect::<Vec<_>>()[..] {
        all @ &[first, .., last] if all.len() > MAX_STRAY_LINES => {
            vec![stray(first, format!("all from here to line {}", last + 1))]
        }
        few => few.iter().map(|&at| stray(at, lines[at].to_owned())).collect(),
    }
}
