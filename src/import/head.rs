//! What stands between a table's heading and its first row: attacks, starting moves, attribute bonuses and prose.

use super::bonus::basic;
use super::grammar::{bracketed, reads, starts_afresh};
use super::lines::Line;
use super::phrases;
use super::reach::governs_what_follows;
use super::style::{Fact, Gain, Remark, Style, WHOLE_STYLE};
use super::vocabulary::WORDS;
use super::words::Cursor;
use crate::book::{NOT_MODELLED, SOURCE, UNTRAINED};

const MAX_LABEL_WORDS: usize = 7;

/// A line that gives a key of the style itself, word for word.
pub fn field(line: &Line) -> Option<Fact> {
    let names = |list: &str| Gain::Names(list.split(';').map(|name| name.trim().to_owned()).collect());
    let source = line.after(SOURCE).map(|text| ("source", None, Gain::Text(text.to_owned())));
    let left_out = line.after(NOT_MODELLED).map(|list| ("not_modelled", None, names(list)));
    source.or(left_out).or_else(|| (line.bare() == UNTRAINED).then_some(("trained", None, Gain::Flag(false))))
}

/// The words of the label that begins here, up to its colon.
fn label(start: Cursor<'_>) -> Option<Cursor<'_>> {
    let is_plain = |it: &Cursor<'_>| it.sees(":|/") || it.peek().starts_with(char::is_alphanumeric);
    let words = start
        .places()
        .take(MAX_LABEL_WORDS + 1)
        .take_while(|it| is_plain(it) && (it.at == start.at || !starts_afresh(*it)));
    words.into_iter().find(|it| it.sees(":")).map(|colon| start.up_to(colon))
}

/// Reads the statements that say what is gained. Prose, which names moves and bonuses in passing, is left.
pub fn read(style: &mut Style, mut rest: Cursor<'_>) {
    let mut prose: Option<Cursor<'_>> = None;
    // A label with nothing after it on its line governs the lines below.
    let mut is_ruled_out = false;
    while !rest.is_done() {
        let mut statement = statement(&mut rest);
        // A sentence may lead up to its list: "These are known at first level: ...".
        let opens_list =
            |it: &Cursor<'_>| it.sees("at|from the? first|1st level :") && it.at > statement.at + MAX_LABEL_WORDS / 2;
        let is_closed = |words: Cursor<'_>| {
            words.words().any(|word| WORDS.choices.has(word) || WORDS.conditions.has(word) || word == "not")
        };
        if let Some(list) = statement.places().find(opens_list).filter(|list| !is_closed(statement.up_to(*list))) {
            statement = list;
        }
        if !statement.sees("at first|1st level :") {
            statement.eat("at first|1st level ,?");
        }
        let mut start = statement;
        while start.eat("•|;|.") {}
        let is_of_gains = |word| WORDS.head_labels.has(word) || WORDS.move_labels.has(word);
        let is_read = match label(start) {
            Some(label) => {
                let is_closed = is_closed(label);
                is_ruled_out = is_closed && label.end + 1 == statement.end;
                reads(start) || (!is_closed && label.words().any(is_of_gains))
            }
            None => {
                is_ruled_out &= statement.gap().matches('\n').count() < 2 || statement.sees("•");
                let is_list = start.places().any(|it| it.sees("known|learned") && it.sees_any(&WORDS.fillers));
                !is_ruled_out
                    && (reads(start) || basic(&mut { start }).is_some() || is_list || start.sees("+|attacks include?"))
            }
        };
        is_ruled_out |= governs_what_follows(statement);
        if is_read {
            leave(style, prose.take());
            phrases::read(style, WHOLE_STYLE, statement);
        } else if !start.is_done() {
            prose = Some(prose.unwrap_or(statement).up_to(rest));
        }
    }
    leave(style, prose);
}

fn leave(style: &mut Style, prose: Option<Cursor<'_>>) {
    style
        .remarks
        .extend(prose.map(|it| Remark::left(WHOLE_STYLE, it.line(), "above the table, and not read", it.written())));
}

/// Passes a sentence, or a label with what it governs.
fn statement<'a>(rest: &mut Cursor<'a>) -> Cursor<'a> {
    let start = *rest;
    let is_ruling_out = label(start).is_some_and(|label| label.words().any(|word| WORDS.choices.has(word)));
    loop {
        rest.at = bracketed(*rest).map_or(rest.at, |inside| inside.end) + 1;
        let is_new = starts_afresh(*rest) || (rest.starts_line() && rest.sees("•"));
        let is_awaited = match rest.back(1) {
            "," | "and" => true,
            ":" => !is_ruling_out,
            _ => false,
        };
        if rest.is_done() || rest.back(1) == "." || (is_new && (!is_awaited || label(*rest).is_some())) {
            return start.up_to(*rest);
        }
    }
}
