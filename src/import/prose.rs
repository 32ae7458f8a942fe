//! Level tables pasted from a book or a web page: which words belong to which table, and to which row.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::grammar::{reads, starts_afresh};
use super::headings::{is_furniture, is_name, is_titled, is_training, name_in};
use super::levels::{self, LevelMark};
use super::lines::Line;
use super::style::{Reading, Remark, Style, WHOLE_STYLE};
use super::vocabulary::KnownMove;
use super::words::{Cursor, Text};
use super::{head, layout, phrases};
use crate::systems::palladium::MAX_LEVEL;

/// A longer run of text outside the tables is an article, and is reported only by its first and last lines.
const MAX_STRAY_LINES: usize = 10;
/// A line of more words than this, none of them a phrase, is no part of a last row.
const MAX_AFTERTHOUGHT_WORDS: usize = 8;

struct Page<'a> {
    lines: &'a [Line],
    /// The words of the lines, without titles, furniture and fields.
    text: Text<'a>,
    marks: Vec<(LevelMark, bool)>,
}

pub fn read(lines: Vec<Line>, moves: &[KnownMove]) -> Reading {
    let mut reading = Reading::default();
    let is_verbatim = |line: &Line| head::field(line).is_some() || line.text.contains('“');
    // A PDF gives ligatures and wide signs.
    let plain = |line: Line| if is_verbatim(&line) { line } else { Line { text: line.text.nfkc().collect(), ..line } };
    let (fields, lines): (Vec<Line>, Vec<Line>) =
        lines.into_iter().map(plain).partition(|it| head::field(it).is_some());
    let lines = layout::undone(lines, moves, &mut reading.strays);
    let is_apart = |at: usize| {
        // "Level" may also be the start of a wrapped label, and "bonus" the end of a wrapped phrase.
        let is_wrapped =
            lines[at].text.trim_start().starts_with(char::is_lowercase) && at > 0 && !lines[at - 1].is_blank();
        is_titled(&lines[at]) || (is_furniture(&lines[at]) && !is_wrapped && lines[at].text.trim() != "+")
    };
    let kept: Vec<Line> = lines
        .iter()
        .enumerate()
        .map(|(at, it)| Line::new(it.number, if is_apart(at) { "" } else { &it.text }))
        .collect();
    let text = Text::new(&kept, moves);
    let page = Page { lines: &lines, marks: levels::marks(&text), text };

    let tables = page.tables();
    let mut headings: Vec<Option<Range<usize>>> = Vec::new();
    let mut from = 0;
    for rows in &tables {
        headings.push(page.heading(from..page.row_of(rows[0].start).max(from)));
        from = page.row_of(rows[rows.len() - 1].start) + 1;
    }
    let mut read_up_to = 0;
    let mut starts = Vec::new();
    for (index, (rows, heading)) in tables.iter().zip(&headings).enumerate() {
        let next = tables.get(index + 1).map_or(page.text.words.len(), |rows| rows[0].start);
        let next_heading = headings.get(index + 1).cloned().flatten();
        let limit = next_heading.map_or(next, |it| page.text.start_of(it.start));
        let mut style = Style::default();
        let mut head = read_up_to..rows[0].start;
        if let Some(heading) = heading {
            reading.strays.extend(page.strays(read_up_to..page.text.start_of(heading.start)));
            head.start = page.text.start_of(heading.end).min(head.end);
            style.name = name_in(&lines[heading.end - 1]);
            style.is_training = is_training(&lines[heading.start]);
        }
        page.mind_stacked_titles(&headings, index, &mut style);
        head::read(&mut style, page.text.part(head.clone()));
        read_up_to = page.read_rows(&mut style, rows, limit);
        if style.is_empty() && !style.has_rows {
            reading.strays.extend(page.strays(head.start..read_up_to));
        } else {
            starts.push(
                heading.as_ref().map_or_else(|| page.text.part(head.start..limit).line(), |it| lines[it.start].number),
            );
            reading.styles.push(style);
        }
    }
    reading.strays.extend(page.strays(read_up_to..page.text.words.len()));
    for line in &fields {
        let table = starts.partition_point(|&start| start <= line.number).saturating_sub(1);
        if let (Some(style), Some(fact)) = (reading.styles.get_mut(table), head::field(line)) {
            style.add(WHOLE_STYLE, line.number, fact);
        }
    }
    reading
}

impl Page<'_> {
    fn row_of(&self, word: usize) -> usize {
        self.text.words[word].row
    }

    /// The rows of each table. A title or a second level 1 starts another.
    fn tables(&self) -> Vec<Vec<LevelMark>> {
        let mut tables: Vec<Vec<LevelMark>> = Vec::new();
        for &(mark, _) in self.marks.iter().filter(|(_, is_row)| *is_row) {
            // "At first level he knows ..." stands above a table that has a level 1 of its own.
            let is_preface = |only: &LevelMark| {
                let is_near = !self.lines[self.row_of(only.start)..self.row_of(mark.start)].iter().any(is_titled);
                mark.level == 1 && is_near && self.text.words[only.start].text == "at"
            };
            tables.pop_if(|rows| matches!(&rows[..], [only] if is_preface(only)));
            let goes_on = |rows: &&mut Vec<LevelMark>| {
                let between = &self.lines[self.row_of(rows[rows.len() - 1].start)..self.row_of(mark.start)];
                let is_restart =
                    mark.level == 1 && (rows.iter().any(|it| it.level == 1) || between.iter().skip(1).any(is_name));
                !is_restart && !between.iter().any(is_titled)
            };
            match tables.last_mut().filter(goes_on) {
                Some(rows) => rows.push(mark),
                None => tables.push(vec![mark]),
            }
        }
        tables
    }

    /// The lines of the heading among those that come before a table.
    fn heading(&self, above: Range<usize>) -> Option<Range<usize>> {
        let lines = self.lines;
        let is_unread = |at: usize| !reads(self.text.part(self.text.start_of(at)..self.text.start_of(at + 1)));
        let is_named = |at: usize| is_name(&lines[at]) && is_unread(at);
        if let Some(at) = above.clone().rfind(|&at| is_titled(&lines[at])) {
            let below = (at + 1..above.end).find(|&below| !lines[below].is_blank());
            let is_bare_name = |below: &usize| is_named(*below) || lines[*below].bare().eq_ignore_ascii_case("basic");
            return Some(at..below.filter(|_| name_in(&lines[at]).is_empty()).filter(is_bare_name).unwrap_or(at) + 1);
        }
        let stands_alone = |at: usize| {
            let is_wrapped = at > 0
                && !lines[at - 1].is_blank()
                && (lines[at].bare().starts_with(char::is_lowercase)
                    || lines[at - 1].text.trim_end().ends_with([',', ':']));
            is_named(at) && !is_wrapped
        };
        let at = above
            .clone()
            .rfind(|&at| lines[at].text.starts_with('#') && is_named(at))
            .or_else(|| above.clone().rfind(|&at| stands_alone(at)))?;
        Some(at..at + 1)
    }

    /// Where titles stand together over as many tables, as a copied row of columns leaves them, names each in turn.
    fn mind_stacked_titles(&self, headings: &[Option<Range<usize>>], index: usize, style: &mut Style) {
        let Some((first, Some(last_title))) =
            headings[..=index].iter().enumerate().rev().take(4).find(|(_, it)| it.is_some())
        else {
            return;
        };
        let count = 1 + headings[first + 1..].iter().take(4).take_while(|it| it.is_none()).count();
        let above = self.lines[..last_title.end].iter().rev().filter(|line| !line.is_blank());
        let titles: Vec<&Line> = above.take_while(|line| is_titled(line)).take(count).collect();
        if count > 1 && titles.len() == count {
            let title = titles[count - 1 - (index - first)];
            style.name = name_in(title);
            style.note(
                WHOLE_STYLE,
                title.number,
                "the titles here are read as those of the tables in turn",
                &title.text,
            );
        }
    }

    /// Reads a table that ends by the word `limit`, and gives where it does end.
    fn read_rows(&self, style: &mut Style, rows: &[LevelMark], limit: usize) -> usize {
        let (mut seen, mut end) = (Vec::new(), limit);
        for (index, mark) in rows.iter().enumerate() {
            let next = rows.get(index + 1);
            end = next.map_or_else(|| last_row_end(self.text.part(mark.body.min(limit)..limit)), |next| next.start);
            let (whole, mut body) = (self.text.part(mark.start..end), self.text.part(mark.body.min(end)..end));
            // A copied table may give a column of levels, and then a column of what they gain.
            let stacked = rows[..=index]
                .windows(2)
                .rev()
                .take(MAX_LEVEL as usize)
                .take_while(|it| it[0].body == it[1].start)
                .count();
            let lines = body.places().filter(|it| it.at == body.at || it.starts_line()).count();
            let fault = match mark.level {
                _ if stacked > 1 && lines > stacked => {
                    Some("the levels stand apart from their rows: put each before its own")
                }
                _ if mark.is_span => Some("this row names several levels: give each a row"),
                level if !(1..=MAX_LEVEL.into()).contains(&level) => Some("there is no such level"),
                level if seen.contains(&level) => Some("this level came before"),
                _ => None,
            };
            if let Some(why) = fault {
                style.remarks.push(Remark::left(mark.level, whole.line(), why, whole.written()));
                continue;
            }
            if seen.last().is_some_and(|&last| last > mark.level) {
                style.note(
                    mark.level,
                    whole.line(),
                    &format!("read as level {}, out of order", mark.level),
                    whole.written(),
                );
            }
            seen.push(mark.level);
            // What follows a level that is out of place must not fall to this one.
            let inside = &self.marks[self.marks.partition_point(|(it, _)| it.start < body.at)..];
            if let Some((other, _)) =
                inside.iter().take_while(|(it, _)| it.start < end).find(|(it, _)| it.reads && it.start > body.at)
            {
                let rest = self.text.part(other.start..end);
                let why = format!("may belong to level {}, which is out of place here", other.level);
                style.remarks.push(Remark::left(mark.level, rest.line(), &why, rest.written()));
                body.end = other.start;
            }
            let is_own_line =
                |it: &Cursor<'_>| it.starts_line() && (starts_afresh(*it) || it.follows_stop()) && reads(*it);
            if next.is_some_and(|next| next.level > mark.level + 1)
                && !body.starts_line()
                && let Some(line) = body.places().skip(1).find(is_own_line)
            {
                let why = format!("read as part of level {}, though level {} has no row", mark.level, mark.level + 1);
                style.note(mark.level, line.line(), &why, line.written());
            }
            style.has_rows |= reads(body);
            phrases::read(style, mark.level, body);
        }
        end
    }

    fn strays(&self, words: Range<usize>) -> Vec<Remark> {
        let all = self.text.part(words.start..words.end.max(words.start));
        let starts: Vec<Cursor<'_>> = all.places().filter(|it| it.at == all.at || it.starts_line()).collect();
        let stray = |at: &Cursor<'_>, text: &str| Remark::left(WHOLE_STYLE, at.line(), "outside any level table", text);
        match &starts[..] {
            [first, .., last] if starts.len() > MAX_STRAY_LINES => {
                vec![stray(first, &format!("all from here to line {}", last.line()))]
            }
            few => few.iter().map(|it| stray(it, it.written().lines().next().unwrap_or_default())).collect(),
        }
    }
}

/// A last row has no level after it, and ends at a blank line, a label or a paragraph of something else.
fn last_row_end(body: Cursor<'_>) -> usize {
    let ends = |it: &Cursor<'_>| {
        let line: Vec<&str> = [it.peek()]
            .into_iter()
            .chain(it.stepped().places().take_while(|it| !it.starts_line()).map(|it| it.peek()))
            .collect();
        let is_other = line.iter().take(6).any(|word| *word == ":")
            || (line.len() > MAX_AFTERTHOUGHT_WORDS && !reads(*it) && !it.sees("it|this|does"));
        it.gap().matches('\n').count() > 1 || (it.is_capital() && is_other)
    };
    body.places().skip(1).filter(Cursor::starts_line).find(ends).map_or(body.end, |it| it.at)
}
