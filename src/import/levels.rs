//! Finds the levels of a text, wherever they stand in a line, by their rising order.
//!
//! Every number that could start a row is a [`LevelMark`], with a weight for how much it looks like one. The rows are
//! the chain of marks that weighs most, where a mark gains by following the level before it in the same form.
//! A line that starts as those rows do is a row too, in whatever order it comes.

use super::grammar::reads;
use super::vocabulary::WORDS;
use super::words::{Cursor, Text, number, ordinal};

/// A larger bare number is a page's, or a quantity.
const MAX_BARE_LEVEL: i64 = 20;
const ROMAN: &str = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv";
/// How many marks in a row may be passed over.
const MAX_PASSED: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// `Level 3`, `3rd level`.
    Labelled,
    Ordinal,
    Bare,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Opening {
    /// `3.`, `3)` or `3 |`.
    Parted(char),
    Space,
    LineEnd,
}

#[derive(Clone, Copy)]
pub struct LevelMark {
    pub level: i64,
    /// The index of its first word, and of the first word of its row.
    pub start: usize,
    pub body: usize,
    /// It names several levels, as `Levels 3-5` does.
    pub is_span: bool,
    /// A known phrase follows it.
    pub reads: bool,
    /// It starts a row, in whatever order it comes.
    pub is_sure: bool,
    form: Form,
    weight: i32,
    /// What follows it, if it starts a line and looks like a row.
    opening: Option<Opening>,
}

/// Whether only bullets and the rules of a table stand before this word on its line.
fn leads_line(cursor: Cursor<'_>) -> bool {
    let before = cursor.moved_back();
    cursor.starts_line() || ([";", "•", ">", "("].contains(&cursor.back(1)) && before.starts_line())
}

/// The mark that begins at this word, if one could.
pub fn mark_at(start: Cursor<'_>) -> Option<LevelMark> {
    let mut cursor = start;
    let leads = leads_line(start);
    let has_at = (leads || start.follows_stop()) && start.is_capital() && cursor.eat("at");
    let is_plural = cursor.sees("levels");
    let is_labelled = cursor.eat("level|levels|lvl|lv") || (cursor.stepped().touches() && cursor.eat("l"));
    let word = cursor.peek();
    let roman = ROMAN.split(' ').zip(1..).find(|(numeral, _)| *numeral == word).map(|(_, level)| level);
    let is_digits = word.starts_with(|first: char| first.is_ascii_digit());
    let (level, mut form) = match (number(word).or(roman.filter(|_| is_labelled && cursor.is_capital())), ordinal(word))
    {
        (Some(level), _) if is_labelled => (level, Form::Labelled),
        (Some(level), _) if is_digits && level <= MAX_BARE_LEVEL && !has_at => (level, Form::Bare),
        (_, Some(level)) if is_digits || cursor.stepped().sees("level|:") => (level, Form::Ordinal),
        _ => return None,
    };
    // A column's title may stand over a row that begins with a number of its own.
    if is_labelled && cursor.starts_line() && (leads || cursor.stepped().sees(".|)|:")) && is_digits {
        return None;
    }
    cursor = cursor.stepped();
    if form == Form::Ordinal && !cursor.starts_line() && cursor.eat("level|lvl") {
        form = Form::Labelled;
    }
    let span_end = |it: &mut Cursor<'_>| {
        let is_joined = (it.sees("-") && it.touches()) || (form == Form::Labelled && !it.sees("-"));
        it.need("-|to|through|and|, and?").filter(|()| is_joined)?;
        it.number().filter(|&end| {
            end > level && (form == Form::Labelled || leads && it.sees(":|;|)|.|+")) && !it.sees_any(&WORDS.attacks)
        })
    };
    let is_span = std::iter::from_fn(|| cursor.attempt(span_end)).count() > 0;
    if is_plural && !is_span {
        return None;
    }
    let next = cursor;
    let is_dash = cursor.sees("-") && (!cursor.stepped().touches() || number(cursor.stepped().peek()).is_none());
    let is_parted = cursor.eat(":|;|.|)|=") || ((is_dash || has_at) && cursor.eat("-|,"));
    while cursor.eat(":|;|)") {}
    // A row with no full stop ends where the next line begins with a number.
    let next_row = leads.then(|| cursor.places().skip(1).find(Cursor::starts_line)).flatten();
    let next_row = next_row.filter(|it| it.peek().starts_with(|first: char| first.is_ascii_digit()));
    let reads = reads(cursor) || next_row.is_some_and(|end| reads(cursor.up_to(end)));
    let looks_like_row = is_parted || cursor.is_capital() || cursor.sees("+|•") || cursor.starts_line();

    let (before, is_fresh) = (start.back(1), start.follows_stop() || start.gap().len() > 1);
    let (weight, is_sure) = if form == Form::Bare {
        if belongs_to_phrase(start, next, level, reads) {
            return None;
        }
        let place = if leads {
            1
        } else if is_fresh {
            -1
        } else {
            -2
        };
        let look = if reads {
            4
        } else if looks_like_row && !next.starts_line() {
            1
        } else {
            -1
        };
        (place + look, leads && reads && !next.starts_line())
    } else {
        let is_set_off =
            is_parted && next.sees(":") && start.is_capital() && !["at", "from", "to", "by"].contains(&before);
        let is_in_sentence =
            WORDS.before_level.has(before) && !(is_set_off || leads && (is_parted && !next.sees(".") || reads));
        if is_in_sentence || (!leads && !looks_like_row && !reads) || ["level", "lvl"].contains(&before) && !leads {
            return None;
        }
        let is_row = reads || (looks_like_row && (start.is_capital() || is_digits && !is_labelled || !next.sees(".")));
        (if is_row { 3 } else { 0 }, (is_row && leads) || (is_set_off && form == Form::Labelled))
    };
    let is_like_row = if form == Form::Bare {
        weight >= 2 && before != "level"
    } else {
        !start.written().starts_with(char::is_lowercase)
    };
    let opening = match next.peek().chars().next() {
        _ if !(leads && is_like_row) => None,
        Some(mark) if is_parted => Some(Opening::Parted(mark)),
        _ if next.starts_line() => Some(Opening::LineEnd),
        _ => Some(Opening::Space),
    };
    Some(LevelMark { level, start: start.at, body: cursor.at, is_span, reads, is_sure, form, weight, opening })
}

/// Whether the bare number at `start`, with `next` after it, is an amount, a count or a natural roll.
fn belongs_to_phrase(start: Cursor<'_>, next: Cursor<'_>, level: i64, reads: bool) -> bool {
    let (before, earlier) = (start.back(1), number(start.back(2)));
    // The plus of `17+` waits for no number.
    let is_signed =
        before == "+" && !(earlier.is_some_and(|it| it > 9) && start.moved_back().touches() && !start.touches());
    let is_glued = start.touches()
        && ![".", ";", ")", "•", "("].contains(&before)
        && !(reads && (next.touches() || WORDS.labels.has(before)) && before.starts_with(char::is_alphabetic));
    let is_wrapped = ["-", "/"].contains(&before) && earlier.is_some_and(|it| it > 9 && it < level);
    let is_in_series = before == "," && earlier.is_some_and(|it| it + 1 == level || !reads);
    let is_range = level > 15 && ["ko", "db", "crit", "critical", "knockout", "stun", "blow"].contains(&before);
    let is_value = before == ":" && !start.starts_line() && !reads;
    let awaited = WORDS.before_number.has(before) && !(start.starts_line() && reads && next.sees(":|)|;"));

    let mut counted = next;
    counted.any(&WORDS.more);
    let is_plural = !counted.sees("melee? attack|action");
    let is_count = !next.starts_line() && counted.any(&WORDS.attacks) && (is_plural || level == 1) && !reads;
    let goes_on = next.sees(",|/|%|or|to|and|on") && !next.starts_line();
    let is_open = next.touches() && next.sees("+|-") && !reads && !start.starts_line();
    is_signed
        || is_glued
        || is_wrapped
        || is_in_series
        || is_range
        || is_value
        || awaited
        || is_count
        || goes_on
        || is_open
}

/// Every mark of a text, and whether it starts a row.
pub fn marks(text: &Text<'_>) -> Vec<(LevelMark, bool)> {
    let mut all: Vec<LevelMark> = Vec::new();
    for cursor in text.all().places() {
        if all.last().is_none_or(|last| cursor.at >= last.body) {
            all.extend(mark_at(cursor));
        }
    }
    // For each mark, the weight of the best chain that ends with it, and the mark before it there.
    let mut chains: Vec<(i32, Option<usize>)> = Vec::new();
    let mut last_sure = None;
    let best = |chains: &[(i32, Option<usize>)], last_sure: Option<usize>, step: &dyn Fn(Option<usize>) -> i32| {
        let recent = chains.len().saturating_sub(MAX_PASSED).max(last_sure.unwrap_or(0));
        let earlier = (recent..chains.len()).chain(last_sure).map(|at| (chains[at].0 + step(Some(at)), Some(at)));
        // Of equal chains the one with the later marks is taken, since a phrase's numbers come before the next level.
        let alone = last_sure.is_none().then(|| (step(None), None));
        earlier.chain(alone).max().unwrap_or_default()
    };
    for (at, mark) in all.iter().enumerate() {
        let (weight, before) = best(&chains, last_sure, &|before| step(before.map(|it| &all[it]), mark));
        chains.push((weight + mark.weight, before));
        last_sure = if mark.is_sure { Some(at) } else { last_sure };
    }
    let mut marks: Vec<(LevelMark, bool)> = all.into_iter().map(|mark| (mark, false)).collect();
    let ends = (last_sure.unwrap_or(0)..chains.len()).filter(|&at| last_sure.is_some() || chains[at].0 > 0);
    let mut link = ends.rev().max_by_key(|&at| chains[at].0);
    while let Some(at) = link {
        marks[at].1 = true;
        link = chains[at].1;
    }
    marks.chunk_by_mut(|_, (mark, is_row)| !(*is_row && mark.level == 1)).for_each(add_rows_out_of_order);
    marks
}

/// Makes a row of each line of one table that starts as most of its rows do.
fn add_rows_out_of_order(table: &mut [(LevelMark, bool)]) {
    let rows: Vec<LevelMark> =
        table.iter().filter(|(_, is_row)| *is_row).map(|(mark, _)| *mark).take(MAX_PASSED).collect();
    for (mark, is_row) in table.iter_mut().filter(|(mark, _)| mark.opening.is_some() && mark.level > 1) {
        let is_alike =
            2 * rows.iter().filter(|row| (row.form, row.opening) == (mark.form, mark.opening)).count() > rows.len();
        // A number that wrapped to the start of a line must not take the place of the row that has its level.
        let is_parted = matches!(mark.opening, Some(Opening::Parted(_)));
        let is_taken = rows.iter().any(|row| row.level == mark.level && (row.start > mark.start || !is_parted));
        *is_row |= is_alike && !is_taken;
    }
}

/// What a chain gains by going from one mark to the next.
fn step(before: Option<&LevelMark>, mark: &LevelMark) -> i32 {
    const OUT_OF_ORDER: i32 = -50;
    let Some(before) = before.filter(|before| mark.level != 1 || (before.level == 1 && before.body == mark.start))
    else {
        return if mark.level == 1 { -2 } else { -5 };
    };
    // Tables often label their first row alone.
    let change_of_form = if before.form == mark.form || (before.level == 1 && mark.level == 2) { 0 } else { -4 };
    let order = match mark.level - before.level {
        1 => 3,
        2.. => -1,
        _ if before.is_sure && mark.is_sure => 0,
        _ => OUT_OF_ORDER,
    };
    order + change_of_form
}
