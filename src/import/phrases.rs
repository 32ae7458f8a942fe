//! A run of phrases, in which one that is unknown costs only itself, unless it governs those after it.

use super::bonus::basic;
use super::grammar::{self, Phrase, PhraseKind, bracketed, named_move, starts_afresh};
use super::reach::{Reach, is_penalty};
use super::style::{Meaning, Style, WHOLE_STYLE};
use super::vocabulary::{KnownMove, WORDS};
use super::words::{Cursor, number};

/// What the unknown words before a phrase make of it. Each lasts to the end of its sentence or clause, and
/// [`Reach`] says what lasts longer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Setting {
    Plain,
    /// "Keeps his footing,": as prose, but a move's name in capitals is the next item of a list.
    Aside,
    /// "It is a wide, slow, kick": a move's name here teaches nothing, and a penalty may be the foe's.
    Prose,
    /// "Sword kata:" may list moves, but its bonuses may hold only for it.
    Labelled,
    /// "When mounted," or "choose one:": nothing here is simply gained.
    Conditional,
}

impl Setting {
    fn allows(self, phrase: &Phrase<'_>, is_capital: bool) -> bool {
        let any = |is: fn(&Meaning) -> bool| phrase.meanings.iter().any(is);
        match (self, phrase.kind) {
            (Setting::Plain, _) | (_, PhraseKind::Filler) => true,
            (Setting::Aside, PhraseKind::Move) if is_capital => true,
            (Setting::Aside | Setting::Prose, PhraseKind::Move) => any(|it| matches!(it, Meaning::Dice { .. })),
            (Setting::Aside | Setting::Prose, _) => !is_penalty(phrase),
            (Setting::Labelled, kind) => kind == PhraseKind::Move,
            (Setting::Conditional, _) => false,
        }
    }
}

/// Reads what one level gives, or with [`WHOLE_STYLE`] what stands above the table.
pub fn read(style: &mut Style, level: i64, mut cursor: Cursor<'_>) {
    let (mut setting, mut under_label) = (Setting::Plain, false);
    let mut subject: Option<&KnownMove> = None;
    // The words that have not been understood since the last report, and the phrase before them.
    let (mut unknown, mut last): (Option<Cursor<'_>>, Option<Cursor<'_>>) = (None, None);
    let report = |style: &mut Style, unknown: Option<Cursor<'_>>| {
        if let Some(words) = unknown {
            style.not_understood(level, words.line(), words.written());
        }
    };
    let (mut has_strayed, mut reach) = (false, Reach::default());
    loop {
        let gap = cursor;
        while cursor.eat(",|;|.|:|(|)|•|and|plus|also") || (!is_minus(cursor) && cursor.eat("-")) {}
        let gap = gap.up_to(cursor);
        let passed = |marks: &[&str]| gap.words().any(|word| marks.contains(&word));
        let is_new_clause = passed(&[";", "•"]) || starts_afresh(cursor);
        if passed(&["."]) || (is_new_clause && !under_label) {
            (setting, under_label) = (Setting::Plain, false);
        }
        if reach.is_over_all || (reach.is_over_bullets && passed(&["•"])) {
            (setting, subject) = (Setting::Conditional, None);
        }
        if setting == Setting::Plain || cursor.is_done() {
            report(style, unknown.take());
        }
        if cursor.is_done() {
            return;
        }

        let start = cursor;
        let sequel = subject.and_then(|known| grammar::sequel(&mut cursor, known));
        let is_sequel = sequel.is_some();
        if !is_sequel
            && level == WHOLE_STYLE
            && ![Setting::Aside, Setting::Prose].contains(&setting)
            && basic(&mut cursor).is_some()
        {
            subject = None;
            continue;
        }
        let found = sequel.or_else(|| {
            let is_allowed = |phrase: &Phrase<'_>| setting.allows(phrase, start.is_capital()) && reach.allows(phrase);
            cursor.attempt(|it| grammar::phrase(it).filter(is_allowed))
        });
        if let Some(mut phrase) = found {
            report(style, unknown.take());
            if let Some(known) = subject.filter(|_| is_sequel && has_strayed) {
                phrase.meanings.push(Meaning::Note(format!("read as said of `{}`", known.name)));
            }
            phrase.meanings.extend(reach.note(&phrase));
            let follows_dice =
                passed(&[","]) && (start.back(2) == "damage" || start.moved_back().moved_back().dice().is_some());
            if let (Some(known), [Meaning::Fact(("strike", ..))], true) = (subject, &phrase.meanings[..], follows_dice)
            {
                phrase.meanings.push(Meaning::Note(format!("read as for every attack, and not only `{}`", known.name)));
            }
            reach.mind_foes(start.up_to(cursor));
            style.take(level, start.line(), start.up_to(cursor).written(), phrase.meanings);
            (subject, has_strayed) = (phrase.subject, false);
            last = (phrase.kind != PhraseKind::Move).then(|| start.up_to(cursor));
            // What follows "Snap kick:" is about the snap kick.
            if phrase.kind == PhraseKind::Move && cursor.sees(":|-") && !is_minus(cursor) {
                setting = Setting::Conditional;
            }
            continue;
        }

        skip(&mut cursor);
        let words = start.up_to(cursor);
        let all_unknown = unknown.unwrap_or(start).up_to(cursor);
        if cursor.sees(":") {
            let is_of_moves = |word| WORDS.labels.has(word) || WORDS.move_labels.has(word) || word == "/";
            (under_label, subject) = (true, None);
            if words.words().all(|word| WORDS.labels.has(word)) {
                (setting, under_label) = (Setting::Plain, false);
                continue;
            } else if words.words().all(is_of_moves) {
                setting = Setting::Labelled;
                continue;
            }
            let is_condition = |word| WORDS.choices.has(word) || WORDS.conditions.has(word) || number(word).is_some();
            let is_conditional = WORDS.qualifiers.has(words.peek()) || words.words().any(is_condition);
            setting = if is_conditional { Setting::Conditional } else { Setting::Labelled };
            reach.mind(all_unknown, cursor, is_conditional);
        } else {
            let is_about_subject = subject.is_some()
                && (WORDS.pronouns.has(words.peek())
                    || (has_strayed && setting != Setting::Plain)
                    || passed(&[":", "-"]));
            let own_setting = if is_about_subject { Setting::Conditional } else { setting_after(words) };
            reach.mind(all_unknown, cursor, own_setting == Setting::Conditional && !is_about_subject);
            setting = setting.max(own_setting);
            // "Snap kick. A quick, low blow. Does 2D6."
            let is_about_subject = is_about_subject || (passed(&["."]) && words.sees("a|an|the"));
            (subject, has_strayed) = (subject.filter(|_| is_about_subject), true);
            let is_narrow = words.sees("+") && words.words().any(|word| WORDS.conditions.has(word) && word != "vs");
            if let Some(last) = last.filter(|_| is_narrow && passed(&["and"]) && !passed(&[",", ";", "."])) {
                style.note(level, last.line(), "read without the condition that follows it", last.written());
            }
        }
        last = None;
        unknown = Some(all_unknown);
    }
}

/// Whether a minus comes next, and no mere dash.
fn is_minus(cursor: Cursor<'_>) -> bool {
    cursor.sees("-") && cursor.stepped().peek().starts_with(|first: char| first.is_ascii_digit())
}

/// What unknown words make of the rest of their clause.
fn setting_after(words: Cursor<'_>) -> Setting {
    let outside = || words.words().take_while(|word| *word != "(");
    let is_prose = outside().any(|word| WORDS.prose.has(word))
        || (!words.sees("+|-") && outside().any(|word| ["a", "an", "the"].contains(&word)));
    let has_own_bonus = is_prose && outside().any(|word| word == "+" || word == "-");
    // "One kick of his choice" is whole, but "choose from axe kick" and "axe kick or" open a list of choices.
    let offers = outside().any(|word| ["from", "between", "either", "following"].contains(&word))
        || words.sees("a|his? choice of");
    let is_choice = offers && outside().any(|word| WORDS.choices.has(word));
    let is_denial = outside().any(|word| ["no", "not", "cannot", "never", "except", "immune", "loses"].contains(&word));
    if WORDS.qualifiers.has(words.peek()) && !words.sees("or") || has_own_bonus || is_choice {
        return Setting::Conditional;
    }
    // "+1 to strike with axe kick" may go on with other kicks.
    let names_move = words.places().any(|mut it| named_move(&mut it).is_some() && it.is_done());
    let is_governed = outside().any(|word| WORDS.conditions.has(word) || WORDS.choices.has(word));
    if is_denial || (names_move && (is_prose || is_governed)) {
        Setting::Prose
    } else if is_prose {
        Setting::Aside
    } else {
        Setting::Plain
    }
}

/// Passes words that were not understood, up to where another phrase may begin.
fn skip(cursor: &mut Cursor<'_>) {
    let mut is_plain = true;
    loop {
        is_plain &= !WORDS.prose.has(cursor.peek()) && !WORDS.choices.has(cursor.peek());
        cursor.at = bracketed(*cursor).map_or(cursor.at, |inside| inside.end) + 1;
        let after = cursor.stepped();
        let joins_another = cursor.sees("and|plus") && (after.sees("+") || (is_plain && grammar::reads(after)));
        if cursor.is_done() || cursor.sees(",|;|.|:|•") || joins_another || starts_afresh(*cursor) {
            return;
        }
    }
}
