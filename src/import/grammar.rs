//! Single phrases: "Two attacks per melee", "Knockout on 18-20", "Kick attack does 1D6".

use super::bonus::{bonus, runs_on};
use super::style::{Gain, Meaning};
use super::vocabulary::{KnownMove, WORDS};
use super::words::{Attempt, Cursor, number, ordinal};
use crate::book::HOUSE_RULE;
use crate::dice::Dice;

/// A longer stretch in brackets is taken never to close.
const MAX_REMARK_WORDS: usize = 80;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PhraseKind {
    Attacks,
    Bonus,
    Range,
    Move,
    /// It gives nothing.
    Filler,
}

pub struct Phrase<'a> {
    pub kind: PhraseKind,
    pub meanings: Vec<Meaning>,
    /// The move that later words, such as "does 1D6", are about.
    pub subject: Option<&'a KnownMove>,
}

/// A whole phrase, with nothing after it that changes its meaning.
pub fn phrase<'a>(cursor: &mut Cursor<'a>) -> Option<Phrase<'a>> {
    let mut start = *cursor;
    start.any(&WORDS.openings);
    let adds = start.any(&WORDS.adding);
    let plain = |kind, meanings| Phrase { kind, meanings, subject: None };
    let readers: [Attempt<'_, 'a, Phrase<'a>>; 6] = [
        &|it| Some(plain(PhraseKind::Bonus, house_rule(it)?)),
        &|it| it.any(&WORDS.fillers).then(|| plain(PhraseKind::Filler, Vec::new())),
        &|it| Some(plain(PhraseKind::Attacks, attacks(it, adds)?)),
        &|it| Some(plain(PhraseKind::Bonus, bonus(it, adds)?)),
        &|it| Some(plain(PhraseKind::Range, range(it)?)),
        &taught,
    ];
    readers.into_iter().find_map(|read| {
        let mut ahead = start;
        let phrase = finished(read(&mut ahead)?, &mut ahead)?;
        *cursor = ahead;
        Some(phrase)
    })
}

/// Whether a phrase begins here.
pub fn reads(mut cursor: Cursor<'_>) -> bool {
    phrase(&mut cursor).is_some()
}

/// More about a move that was named before: "does 1D6 damage, and the victim loses initiative and one attack".
pub fn sequel<'a>(cursor: &mut Cursor<'a>, known: &'a KnownMove) -> Option<Phrase<'a>> {
    cursor.attempt(|it| {
        let meanings = details(it, known)?;
        finished(Phrase { kind: PhraseKind::Move, meanings, subject: Some(known) }, it)
    })
}

/// Passes what follows a phrase and belongs to it, and gives the phrase if it then ends.
fn finished<'a>(mut phrase: Phrase<'a>, cursor: &mut Cursor<'a>) -> Option<Phrase<'a>> {
    while let Some(inside) = bracketed(*cursor) {
        if !remark(&mut phrase, inside)? {
            return Some(phrase);
        }
        cursor.at = (inside.end + 1).min(cursor.end);
    }
    while cursor.attempt(|it| (it.eat(",?") && it.any(&WORDS.harmless)).then_some(())).is_some() {}
    phrase.meanings.extend(cursor.attempt(levels).map(Meaning::AtLevels));
    // "Snap kick:" goes on to describe the move, but "Kick attacks:" is a label over others.
    let is_described =
        phrase.kind == PhraseKind::Move && cursor.sees(":|-") && !["attacks", "holds"].contains(&cursor.back(1));
    let goes_on = |known| cursor.sees(",") && details(&mut cursor.stepped(), known).is_some();
    let is_in_run = phrase.kind == PhraseKind::Bonus && runs_on(*cursor);
    (is_at_a_break(*cursor) || is_in_run || is_described || phrase.subject.is_some_and(goes_on)).then_some(phrase)
}

/// The words in the brackets that open here.
pub fn bracketed(mut cursor: Cursor<'_>) -> Option<Cursor<'_>> {
    cursor.need("(")?;
    let mut depth = 1;
    let closes = |it: &Cursor<'_>| {
        depth += i32::from(it.peek() == "(") - i32::from(it.peek() == ")");
        depth == 0
    };
    cursor.places().take(MAX_REMARK_WORDS).find(closes).map(|close| cursor.up_to(close))
}

/// Takes in a remark in brackets: `false` if it is a phrase of its own, and `None` if it narrows the phrase.
fn remark(phrase: &mut Phrase<'_>, mut inside: Cursor<'_>) -> Option<bool> {
    let is_all = |patterns| {
        let mut ahead = inside;
        ahead.any(patterns) && ahead.is_done()
    };
    let is_range = phrase.kind == PhraseKind::Range;
    if is_all(&WORDS.harmless) || (is_range && is_all(&WORDS.double)) {
        return Some(true);
    }
    let adds = |it: &Meaning| matches!(it, Meaning::Fact((_, _, Gain::Bonus(_))));
    if phrase.subject.is_none() && phrase.meanings.iter().any(adds) && is_total(inside) {
        phrase.meanings.push(Meaning::Note("read as what the level adds, and its total is not checked".to_owned()));
        return Some(true);
    }
    if let Some(known) = phrase.subject {
        if inside.sees("only|not|no|except") || inside.places().any(names_a_level) {
            return None;
        }
        loop {
            if let Some(amount) = inside.attempt(to_strike).filter(|_| !known.is_reaction) {
                phrase.meanings.push(Meaning::of_move("move_strike", known, Gain::Bonus(amount)));
            } else if let Some(more) = inside.attempt(|it| details(it, known).filter(|_| is_at_a_break(*it))) {
                phrase.meanings.extend(more);
            } else if !inside.eat(",|;|.|and|plus") {
                break;
            }
        }
    } else if inside.words().take(8).all(|word| word != "(") && reads(inside) && named_move(&mut { inside }).is_none() {
        return Some(false);
    } else if !inside.sees("+|-") {
        // A word or two, as in "(swords)" or "(mounted)", is mostly a condition.
        let is_terse = inside.end - inside.at <= 2 && !inside.words().any(|word| WORDS.prose.has(word));
        if (is_terse && !is_range)
            || inside.words().any(|word| WORDS.conditions.has(word) || super::bonus::is_gear(word))
        {
            return None;
        }
    }
    phrase.meanings.extend((!inside.is_done()).then(|| Meaning::Left(inside.written().to_owned())));
    Some(true)
}

/// "Total +7", "5 in all".
fn is_total(mut words: Cursor<'_>) -> bool {
    let is_led = words.any(&WORDS.totals);
    words.sign();
    words.number().is_some() && (is_led || words.any(&WORDS.totals)) && words.is_done()
}

/// A bonus to strike that is a whole phrase.
fn to_strike(cursor: &mut Cursor<'_>) -> Option<i64> {
    cursor.amount().filter(|_| cursor.eat("to? strike|hit") && is_at_a_break(*cursor))
}

fn names_a_level(cursor: Cursor<'_>) -> bool {
    cursor.sees("level") && number(cursor.stepped().peek()).or(ordinal(cursor.back(1))).is_some()
}

/// Whether a phrase can end here.
pub fn is_at_a_break(cursor: Cursor<'_>) -> bool {
    let mut ahead = cursor;
    if ahead.eat(".|;|•") {
        return !ahead.sees("but? only");
    }
    if ahead.eat(",|and|plus and?") {
        return !WORDS.qualifiers.has(ahead.peek()) || starts_afresh(ahead);
    }
    let is_dash = ahead.eat("-") && !cursor.touches() && (number(ahead.peek()).is_some() || reads(ahead));
    cursor.is_done() || cursor.sees("+|)") || is_dash || starts_afresh(cursor) || cursor.sees_any(&WORDS.fillers)
}

/// Whether a line or a sentence begins here with no mark before it.
pub fn starts_afresh(cursor: Cursor<'_>) -> bool {
    let is_new = (cursor.starts_line() || cursor.follows_stop()) && (cursor.is_capital() || cursor.sees("+"));
    let is_joined = [cursor.back(1), cursor.peek()].iter().any(|word| WORDS.qualifiers.has(word))
        && !cursor.sees("at first|1st level");
    cursor.gap().matches('\n').count() > 1 || (is_new && !is_joined && cursor.back(1) != "to")
}

/// "House rule “bleeding”". The quotation marks are no words, and so lie in the gaps between them.
fn house_rule(cursor: &mut Cursor<'_>) -> Option<Vec<Meaning>> {
    cursor.need(HOUSE_RULE)?;
    let (start, (_, before)) = (*cursor, cursor.gap().split_once(['“', '"'])?);
    let mut ends = start.places().take(MAX_REMARK_WORDS).map(Cursor::stepped);
    let (end, (after, _)) = ends.find_map(|end| Some((end, end.gap().split_once(['”', '"'])?)))?;
    *cursor = end;
    let name = format!("{before}{}{after}", start.up_to(end).written());
    Some(vec![Meaning::fact("house_rules", Gain::Names(vec![name]))])
}

/// "At levels 3, 7 and 11".
fn levels(cursor: &mut Cursor<'_>) -> Option<Vec<i64>> {
    cursor.need("at level|levels")?;
    let first = cursor.number()?;
    let next = || cursor.attempt(|it| it.need(",|and and?").and_then(|()| it.number()).filter(|_| is_at_a_break(*it)));
    Some([first].into_iter().chain(std::iter::from_fn(next)).collect())
}

/// "Two attacks per melee", "+ One additional attack", "Attacks per melee: 3".
fn attacks(cursor: &mut Cursor<'_>, adds: bool) -> Option<Vec<Meaning>> {
    let noun = |cursor: &mut Cursor<'_>| {
        cursor.any(&WORDS.attacks).then_some(())?;
        cursor.eat("( s )");
        cursor.eat("/|or melee? action|actions|attack|attacks");
        Some(cursor.any(&WORDS.each_melee))
    };
    let is_gained = adds || ["gain", "gains", "gets", "receives"].contains(&cursor.back(1));
    let by_rank = |it: &mut Cursor<'_>| {
        it.need("a|an").and_then(|()| ordinal(it.peek())).filter(|&rank| is_gained && rank > 1)?;
        *it = it.stepped();
        noun(it)
    };
    if cursor.attempt(by_rank).is_some() {
        return Some(vec![
            Meaning::fact("attacks", Gain::Bonus(1)),
            Meaning::Note("read as one more attack".to_owned()),
        ]);
    }
    cursor.eat("number of");
    let named_first = cursor.attempt(|it| {
        let each_melee = noun(it)?;
        let is_parted = it.eat(if it.stepped().touches() { ":|=" } else { ":|=|-" });
        (is_parted || (!it.starts_line() && (each_melee || it.sees("+|-")))).then_some(())
    });
    let sign = cursor.sign();
    let more = cursor.any(&WORDS.more);
    let sign = sign.or_else(|| cursor.sign());
    let count = cursor.number().or((more || (adds && cursor.eat("an"))).then_some(1))?;
    let more = cursor.any(&WORDS.more) || more;
    if named_first.is_none() {
        // "+1 to attack" is a bonus to strike in other games.
        let is_unclear = cursor.eat("to");
        noun(cursor).filter(|&each_melee| each_melee || !is_unclear)?;
    }
    let gain = Meaning::fact("attacks", Gain::Bonus(sign.unwrap_or(1) * count));
    Some(vec![if adds || more || sign.is_some() { gain } else { Meaning::Attacks(count) }])
}

/// "Knockout/stun on an unmodified roll of 17-20", "Critical body flip on 19 or 20", "Critical strike from behind".
fn range(cursor: &mut Cursor<'_>) -> Option<Vec<Meaning>> {
    let mut keys = vec![cursor.key(&WORDS.ranges)?];
    let mut meanings = Vec::new();
    while keys.len() < WORDS.ranges.len() {
        let has_comma = cursor.sees(",");
        let Some(next) = cursor.attempt(|it| it.need(",|/|or|and and|or?").and_then(|()| it.key(&WORDS.ranges))) else {
            break;
        };
        meanings.extend(has_comma.then(|| Meaning::Note("read as one range for all that it lists".to_owned())));
        keys.push(next);
    }
    let with_move = |it: &mut Cursor<'_>| {
        it.eat("with? a|an?");
        named_move(it).filter(|known| keys == ["critical"] && !known.is_reaction).map(|known| known.name.clone())
    };
    let of_move = cursor.attempt(with_move);
    let behind = |it: &mut Cursor<'_>| {
        (it.any(&WORDS.behind) && keys.contains(&"critical") && !keys.contains(&"death_blow")).then_some(())?;
        let says = |it: &mut Cursor<'_>, patterns| (it.eat("(|,|-?") && it.any(patterns) && it.eat(")?")).then_some(());
        it.attempt(|it| says(it, &WORDS.double));
        let multiplier = if it.attempt(|it| says(it, &WORDS.triple)).is_some() { 3 } else { 2 };
        Some(Meaning::fact("behind", Gain::Number(multiplier)))
    };
    if let Some(behind) = cursor.attempt(behind) {
        return of_move.is_none().then(|| vec![behind]);
    }
    let lowest = if cursor.eat("on any roll") {
        1
    } else {
        let bracket = cursor.eat("(");
        cursor.any(&WORDS.rolls);
        let lowest = naturals(cursor).or_else(|| {
            let is_alone = |it: &Cursor<'_>| !it.sees(",") || number(it.stepped().peek()).is_none_or(|next| next < 10);
            let lone = cursor.number().filter(|lone| (10..20).contains(lone) && is_alone(cursor))?;
            meanings.push(Meaning::Note(format!("read as {lone} to 20")));
            Some(lone)
        })?;
        (!bracket || cursor.eat(")")).then_some(lowest)?
    };
    match of_move.or_else(|| cursor.attempt(|it| it.sees("with").then(|| with_move(it))?)) {
        Some(name) => meanings.push(Meaning::Fact(("move_critical", Some(name), Gain::Number(lowest)))),
        None => {
            meanings.extend(keys.iter().map(|key| Meaning::fact(key, Gain::Number(lowest))));
            meanings.extend(cursor.attempt(|it| it.need(",? or|and").and_then(|()| behind(it))));
        }
    }
    Some(meanings)
}

/// The lowest of natural rolls that run up to 20: `18, 19 or 20`, `17-20`, `19 or better`, `18+`, `20`.
pub fn naturals(cursor: &mut Cursor<'_>) -> Option<i64> {
    cursor.attempt(|cursor| {
        let lowest = cursor.number().filter(|lowest| (1..=20).contains(lowest))?;
        let is_bonus = |after: Cursor<'_>| number(after.peek()).is_some() && !after.starts_line();
        let is_open = cursor.any(&WORDS.or_better) || (!is_bonus(cursor.stepped()) && cursor.eat("+"));
        for next in (lowest + 1..=20).filter(|_| !is_open) {
            cursor.eat(",|/|-? or|and? a? natural?");
            cursor.number().filter(|&number| number == next)?;
        }
        Some(lowest)
    })
}

pub fn named_move<'a>(cursor: &mut Cursor<'a>) -> Option<&'a KnownMove> {
    cursor.attempt(|it| {
        let has_article = it.eat("the");
        let moves = it.moves().iter().filter(|known| has_article || !known.needs_article);
        let known = it.longest(moves.map(|known| (known, &known.patterns)))?;
        if !it.starts_line() || !it.is_capital() {
            it.eat("attack|attacks|maneuver|manoeuvre|technique");
        }
        Some(known)
    })
}

/// A move's name, and what is said of it.
fn taught<'a>(cursor: &mut Cursor<'a>) -> Option<Phrase<'a>> {
    cursor.eat("a|an");
    let known = named_move(cursor)?;
    let is_attack_only = cursor.eat("( as an attack only )");
    let has_dash = cursor.sees("-");
    let mut meanings = cursor.attempt(|it| it.need(":|-|=?").and_then(|()| details(it, known))).unwrap_or_default();
    // "Kick - 2D6 damage - +1 to strike" is all about the kick.
    let own_bonus = |it: &mut Cursor<'_>| {
        it.need("-").filter(|()| has_dash && !meanings.is_empty())?;
        to_strike(it).filter(|_| !it.sees(",|and"))
    };
    if let Some(amount) = cursor.attempt(own_bonus) {
        meanings.push(Meaning::of_move("move_strike", known, Gain::Bonus(amount)));
        meanings.push(Meaning::Note(format!("read as a bonus to `{}` alone", known.name)));
    }
    if !cursor.eat("( if known )") {
        let has_dice = !meanings.is_empty() || cursor.stepped().dice().is_some_and(|_| cursor.sees("("));
        meanings.splice(0..0, Meaning::teaching(known, is_attack_only, has_dice));
    }
    Some(Phrase { kind: PhraseKind::Move, meanings, subject: Some(known) })
}

/// A move's dice, or words for what it does here anyway.
fn details(cursor: &mut Cursor<'_>, known: &KnownMove) -> Option<Vec<Meaning>> {
    if known.knockdown && cursor.any(&WORDS.knockdown) {
        cursor.any(&WORDS.each_melee);
        return Some(Vec::new());
    }
    if (known.jump && cursor.back(1) == "(" && cursor.eat("an? automatic? critical strike?"))
        || (!known.deals_damage && cursor.eat("does? no damage"))
    {
        return Some(Vec::new());
    }
    cursor.any(&WORDS.deals);
    let is_bonus = cursor.sees("+") || (cursor.sees("-") && cursor.back(1) != "does");
    let dice: Dice = cursor.dice().filter(|_| known.deals_damage && !is_bonus)?;
    // A bare number is damage only if it says so.
    (cursor.any(&WORDS.damage) || !dice.is_fixed()).then_some(())?;
    let is_usual = known.dice.as_ref() == Some(&dice);
    Some(vec![Meaning::Dice { name: known.name.clone(), dice: dice.to_string(), is_usual }])
}
