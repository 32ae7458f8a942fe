//! Tables that name each level last: "+2 to parry (Level 2)", "Kick attack at level 3."

use super::grammar::starts_afresh;
use super::headings::is_titled;
use super::levels;
use super::lines::Line;
use super::style::{Remark, WHOLE_STYLE};
use super::vocabulary::KnownMove;
use super::words::{Cursor, Text, ordinal};

/// A sentence, and if it ends by naming its only level, that level and the words before it.
struct Sentence<'a> {
    words: Cursor<'a>,
    row: Option<(i64, Cursor<'a>)>,
}

/// In a text with no other rows, puts each level before its sentence.
pub fn levels_first(lines: Vec<Line>, moves: &[KnownMove], notes: &mut Vec<Remark>) -> Vec<Line> {
    let text = Text::new(&lines, moves);
    let is_trailing = |start: usize| {
        let mark = text.part(start..text.words.len());
        ["level", "levels", "at"].contains(&mark.back(1)) || (mark.back(1) == "(" && !mark.moved_back().starts_line())
    };
    if levels::marks(&text).iter().any(|(mark, is_row)| *is_row && !is_trailing(mark.start))
        || sentences(text.all()).filter(|it| it.row.is_some()).count() < 2
    {
        return lines;
    }
    let mut read = Vec::new();
    for table in lines.chunk_by(|_, line| !is_titled(line)) {
        let (title, body) = table.split_at(usize::from(is_titled(&table[0])));
        read.extend_from_slice(title);
        let (text, mut last) = (Text::new(body, moves), None);
        for Sentence { words, row } in sentences(text.all()) {
            let line = |text: &str| Line::new(words.line(), &text.replace('\n', " "));
            match (row, last) {
                (None, None) => read.push(line(words.written())),
                (None, Some(_)) => {
                    notes.push(Remark::left(WHOLE_STYLE, words.line(), "does not end with one level", words.written()));
                }
                (Some((level, gains)), _) => {
                    let why = "from here, a level that ends a sentence is read as that of the whole sentence";
                    notes.extend(last.is_none().then(|| Remark::note(WHOLE_STYLE, words.line(), why, words.written())));
                    let label =
                        if last.replace(level) == Some(level) { String::new() } else { format!("Level {level}: ") };
                    read.push(line(&format!("{label}{}.", gains.written())));
                }
            }
        }
    }
    read
}

/// The level that is named here, if its sentence can end after it.
fn closing_level(cursor: &mut Cursor<'_>) -> Option<i64> {
    let is_bracketed = cursor.eat("(");
    (cursor.eat("at") || is_bracketed).then_some(())?;
    let level = if cursor.eat("level|lvl") {
        cursor.number()?
    } else {
        let level = ordinal(cursor.peek())?;
        *cursor = cursor.stepped();
        cursor.need("level").map(|()| level)?
    };
    let is_closed = !is_bracketed || cursor.eat(")");
    (is_closed && (cursor.eat(".|;") || cursor.is_done() || starts_afresh(*cursor) || cursor.sees("•")))
        .then_some(level)
}

fn sentences(mut rest: Cursor<'_>) -> impl Iterator<Item = Sentence<'_>> {
    std::iter::from_fn(move || {
        while rest.eat("•") {}
        let start = Some(rest).filter(|it| !it.is_done())?;
        loop {
            rest = rest.stepped();
            let gains = start.up_to(rest);
            let is_new = rest.sees("•") || (starts_afresh(rest) && ![",", "and"].contains(&rest.back(1)));
            if rest.is_done() || rest.back(1) == "." || is_new {
                return Some(Sentence { words: gains, row: None });
            }
            if let Some(level) = rest.attempt(closing_level) {
                let is_only = !gains.words().any(|word| ["level", "levels", "lvl"].contains(&word));
                return Some(Sentence { words: start.up_to(rest), row: is_only.then_some((level, gains)) });
            }
        }
    })
}
