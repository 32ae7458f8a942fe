//! Undoes the layout of a page: its numbers, its columns, and lists whose items stand for levels.

use std::ops::Range;

use super::grammar::reads;
use super::headings::{is_furniture, is_titled};
use super::levels::{self, mark_at};
use super::lines::Line;
use super::style::{Remark, WHOLE_STYLE};
use super::trailing;
use super::vocabulary::{KnownMove, WORDS};
use super::words::{Text, number};

const MAX_COLUMNS: usize = 4;

/// The lines in the order of reading, with each change noted in `notes`.
pub fn undone(mut lines: Vec<Line>, moves: &[KnownMove], notes: &mut Vec<Remark>) -> Vec<Line> {
    for _ in 1..MAX_COLUMNS {
        lines = in_one_column(lines, moves, notes);
    }
    let mut lines: Vec<Line> = lines.into_iter().flat_map(|line| title_apart(line, moves)).collect();
    number_ones(&mut lines, notes);
    let mut lines = trailing::levels_first(lines, moves, notes);
    drop_page_numbers(&mut lines, moves, notes);
    number_bullets(&mut lines, moves, notes);
    lines
}

/// The level that a text begins with, if it surely does.
fn level_of(text: &str, moves: &[KnownMove]) -> Option<i64> {
    let text = Text::of(0, text.trim_start_matches([' ', '\t', '|']), moves);
    let mark = mark_at(text.all())?;
    (mark.is_sure || text.part(mark.body..text.words.len()).is_capital()).then_some(mark.level)
}

/// Where each stretch of a line begins that follows a tab, a rule or several spaces.
fn cells(line: &str) -> impl Iterator<Item = usize> {
    let begins = |&(at, letter): &(usize, char)| {
        !matches!(letter, ' ' | '\t' | '|')
            && ["  ", "\t", "\t ", "|", "| "].iter().any(|gap| line[..at].ends_with(gap))
    };
    line.char_indices().filter(begins).map(|(at, _)| at).take(2 * MAX_COLUMNS + 1)
}

/// Moves the right-hand column of each block of lines below the left-hand one.
fn in_one_column(lines: Vec<Line>, moves: &[KnownMove], notes: &mut Vec<Remark>) -> Vec<Line> {
    let second_row = |line: &Line| {
        let after_words = cells(&line.text).filter(|&at| line.text[..at].contains(char::is_alphabetic));
        after_words.into_iter().find_map(|at| Some((at, level_of(&line.text[at..], moves)?)))
    };
    let mut read = Vec::new();
    for block in lines.chunk_by(|x, y| x.is_blank() == y.is_blank()) {
        // Levels that rise by one along a line are in the order of reading already.
        let is_abreast = |line: &Line| {
            let (at, right) = second_row(line)?;
            level_of(&line.text[..at], moves).filter(|left| right != left + 1).map(|_| line.text[..at].chars().count())
        };
        let gutters: Vec<(usize, usize)> =
            block.iter().enumerate().filter_map(|(at, it)| Some((at, is_abreast(it)?))).collect();
        let Some(gutter) = gutters.iter().map(|&(_, column)| column).min().filter(|_| gutters.len() > 1) else {
            read.extend_from_slice(block);
            continue;
        };
        let (mut left, mut right) = (Vec::new(), Vec::new());
        for (index, line) in block.iter().enumerate() {
            let is_past_gutter = |&at: &usize| {
                let before = &line.text[..at];
                let is_title =
                    index < gutters[0].0 && is_titled(&Line::new(0, &line.text[at..])) && !before.trim().is_empty();
                let is_wrapped =
                    index >= gutters[0].0 && level_of(&line.text, moves).is_none() && before.ends_with('\t');
                is_title || is_wrapped || before.chars().count() + 2 >= gutter
            };
            let cut = second_row(line).map(|(at, _)| at).or_else(|| cells(&line.text).find(is_past_gutter));
            let (first, second) = line.text.split_at(cut.unwrap_or(line.text.len()));
            left.extend(Some(Line::new(line.number, first)).filter(|it| !it.is_blank()));
            right.extend(Some(Line::new(line.number, second)).filter(|it| !it.is_blank()));
        }
        let first = &block[gutters[0].0];
        notes.push(Remark::note(WHOLE_STYLE, first.number, "read as columns, from the left", &first.text));
        read.extend(left.into_iter().chain(right));
    }
    read
}

/// Parts a title from a first row that follows it on its line.
fn title_apart(line: Line, moves: &[KnownMove]) -> Vec<Line> {
    if !super::headings::starts_as_title(&line) {
        return vec![line];
    }
    let text = Text::of(line.number, &line.text, moves);
    let first = text.all().places().take(20).find(|&it| mark_at(it).is_some_and(|mark| mark.level == 1 && mark.reads));
    let cut = first.and_then(|it| line.text.rfind(it.written())).unwrap_or(line.text.len());
    let (title, rest) = line.text.split_at(cut);
    [title, rest].into_iter().filter(|it| !it.is_empty()).map(|it| Line::new(line.number, it)).collect()
}

/// Takes out each line that holds only a number, unless that is a level or its phrase waits for it.
fn drop_page_numbers(lines: &mut Vec<Line>, moves: &[KnownMove], notes: &mut Vec<Remark>) {
    let text = Text::new(lines, moves);
    let rows = levels::marks(&text).into_iter().filter(|(_, is_row)| *is_row);
    let rows: Vec<usize> = rows.map(|(mark, _)| text.words[mark.start].row).collect();
    let is_page_number = |row: usize| {
        let mut cursor = text.part(text.start_of(row)..text.start_of(row + 1));
        let is_awaited = WORDS.before_number.has(cursor.back(1)) || ["+", "-", ",", ":"].contains(&cursor.back(1));
        let is_marked = cursor.eat("•|-|(? page") || cursor.eat("•|-|(");
        let page = cursor.peek().parse::<u32>().ok().and_then(|_| cursor.number());
        cursor.eat("-|)");
        page.is_some_and(|page| is_marked || page > 20 || !is_awaited)
            && cursor.is_done()
            && rows.binary_search(&row).is_err()
    };
    let mut kept: Vec<Line> = Vec::new();
    let mut is_page_break = false;
    for (row, line) in lines.iter().enumerate() {
        if is_page_number(row) {
            notes.push(Remark::note(WHOLE_STYLE, line.number, "read as a page number", &line.text));
            is_page_break = true;
        } else if !(is_page_break && line.is_blank()) {
            // A sentence that the page broke goes on.
            let goes_on = line.text.trim_start().starts_with(char::is_lowercase) || number(line.text.trim()).is_some();
            while is_page_break && goes_on && kept.pop_if(|last| last.is_blank()).is_some() {}
            is_page_break = false;
            kept.push(line.clone());
        }
    }
    *lines = kept;
}

/// Numbers a list whose items all have the number 1, as Markdown does.
fn number_ones(lines: &mut [Line], notes: &mut Vec<Remark>) {
    let is_item = |line: &Line| {
        let rest = line.text.trim_start_matches(|letter: char| letter.is_ascii_digit());
        rest.len() < line.text.len() && rest.starts_with(['.', ')', ' '])
    };
    let is_one = |line: &Line| ["1.", "1)"].contains(&line.text.split_whitespace().next().unwrap_or_default());
    let is_same_list = |before: &Line, line: &Line| {
        let is_paragraph = before.is_blank() && line.text.starts_with(|first: char| !first.is_whitespace());
        is_item(line) || !(is_paragraph || is_titled(line) || line.text.starts_with('#'))
    };
    for list in lines.chunk_by_mut(is_same_list) {
        let items: Vec<&mut Line> = list.iter_mut().filter(|line| is_item(line)).collect();
        if items.len() > 1 && items.iter().all(|line| is_one(line)) {
            let why = "each item numbered 1 from here is read as a level, from 1 up";
            notes.push(Remark::note(WHOLE_STYLE, items[0].number, why, &items[0].text));
            for (line, level) in items.into_iter().zip(1..) {
                line.text = format!("Level {level}:{}", &line.text["1.".len()..]);
            }
        }
    }
}

/// Where a title has no numbered rows under it, numbers the items of its list.
fn number_bullets(lines: &mut [Line], moves: &[KnownMove], notes: &mut Vec<Remark>) {
    let text = Text::new(lines, moves);
    let rows = levels::marks(&text).into_iter().filter(|(_, is_row)| *is_row);
    let rows: Vec<usize> = rows.map(|(mark, _)| text.words[mark.start].row).collect();
    let at = |row: usize| text.part(text.start_of(row)..text.start_of(row + 1));
    let titles: Vec<usize> =
        [0].into_iter().chain((1..lines.len()).filter(|&row| is_titled(&lines[row]))).chain([lines.len()]).collect();
    let has_rows = |part: &Range<usize>| {
        rows.get(rows.partition_point(|&row| row < part.start)).is_some_and(|row| part.contains(row))
    };
    let mut numbered = Vec::new();
    for part in titles.windows(2).map(|ends| ends[0]..ends[1]).filter(|part| !has_rows(part)) {
        // Each list, and whether it stands under the word "level".
        let (mut lists, mut is_open, mut under_level) = (Vec::<(bool, Vec<usize>)>::new(), false, false);
        let indent = |row: usize| lines[row].text.len() - lines[row].text.trim_start().len();
        for row in part.filter(|&row| !lines[row].is_blank()) {
            match lists.last_mut().filter(|_| is_open) {
                Some((_, items)) if at(row).sees("•") => {
                    items.extend((indent(row) <= indent(items[0])).then_some(row))
                }
                None if at(row).sees("•") => {
                    lists.push((under_level, vec![row]));
                    is_open = true;
                }
                _ if is_open && !lines[row - 1].is_blank() && !is_furniture(&lines[row]) => {}
                _ => {
                    (is_open, under_level) =
                        (false, is_furniture(&lines[row]) && at(row).words().any(|word| word == "level"))
                }
            }
        }
        lists.retain(|(_, items)| items.len() > 1 && items.iter().any(|&row| reads(at(row).stepped())));
        let longest = lists.iter().map(|(under_level, items)| (*under_level, items.len())).max();
        numbered.extend(
            lists.into_iter().filter(|(under_level, items)| *under_level || longest == Some((false, items.len()))),
        );
    }
    for (_, items) in numbered {
        let first = &lines[items[0]];
        notes.push(Remark::note(
            WHOLE_STYLE,
            first.number,
            "each bullet from here is read as a level, from 1 up",
            &first.text,
        ));
        for (index, row) in items.into_iter().enumerate() {
            let item: String = lines[row].text.trim_start().chars().skip(1).collect();
            lines[row].text = format!("Level {}: {item}", index + 1);
        }
    }
}
