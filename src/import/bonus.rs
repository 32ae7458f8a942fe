//! Bonuses and their lists: "+2 to strike, parry and dodge", "damage +2", "+2D4 to S.D.C."

use super::grammar::{is_at_a_break, named_move, reads};
use super::style::{Gain, Meaning};
use super::vocabulary::{KnownMove, WORDS};
use super::words::{Attempt, Cursor};
use crate::dice::Dice;
use crate::input::same_name;
use crate::systems::palladium::FAMILIES;

const MAX_ITEMS: usize = 12;
const MAX_UNKNOWN_WORDS: usize = 5;

/// One thing that a bonus is to.
enum Item<'a> {
    Key(&'static str),
    Attribute(&'static str),
    Move(&'a KnownMove),
    Unknown,
}

/// An item, and how it is joined to the one before.
struct Listed<'a> {
    item: Item<'a>,
    words: Cursor<'a>,
    has_comma: bool,
    has_and: bool,
}

impl Listed<'_> {
    /// Whether its name may also be that of something taught.
    fn is_teachable(&self) -> bool {
        matches!(self.item, Item::Move(_) | Item::Key("auto_dodge"))
    }

    /// Whether it can be nothing but a part of the list.
    fn is_sure(&self) -> bool {
        !self.is_teachable() && !matches!(self.item, Item::Unknown)
    }

    /// Whether books give it bonuses as a rule, which they do not for kicks and punches.
    fn is_manoeuvre(&self) -> bool {
        match self.item {
            Item::Move(known) => !known.deals_damage && known.name != "entangle" || known.knockdown,
            _ => self.is_teachable(),
        }
    }
}

/// `adds` if "add" came before, which stands for a plus.
pub fn bonus(cursor: &mut Cursor<'_>, adds: bool) -> Option<Vec<Meaning>> {
    cursor.any(&WORDS.more);
    cursor.eat("a");
    let before = cursor.attempt(|it| amount(it, adds));
    cursor.eat("points|point? bonus? to|on|of? all|his|the?");
    let mut meanings = Vec::new();
    let items = list(cursor, before.is_some(), &mut meanings)?;
    let amount = before.or_else(|| cursor.attempt(|it| it.need(":?").and_then(|()| amount(it, false))))?;
    let number = amount.is_fixed().then(|| Gain::Bonus(amount.flat().into()));

    // "With a sword" narrows the whole list, and only some bonuses can be so narrow.
    let after_list = *cursor;
    let narrowed = cursor.attempt(narrowing);
    let condition = after_list.up_to(*cursor).written();
    let if_known = cursor.eat("( if known )");
    let teach = |known| if if_known { Vec::new() } else { Meaning::teaching(known, false, true) };
    let mut is_read = false;
    for Listed { item, words, .. } in &items {
        let facts = match (item, &narrowed, number.clone()) {
            (Item::Attribute(key), None, number) => {
                let gain = number.unwrap_or_else(|| Gain::Text(amount.to_string()));
                vec![Meaning::Fact(("on_learning", Some((*key).to_owned()), gain))]
            }
            (Item::Key(to), Some(Narrowing::Families(key, families)), Some(gain))
                if *to == "parry"
                    || (*to == "strike"
                        && *key == "parry_with"
                        && families.iter().all(|it| !["punch", "kick"].contains(it))) =>
            {
                let key = if *to == "strike" { "strike_with" } else { key };
                families.iter().map(|it| Meaning::Fact((key, Some((*it).to_owned()), gain.clone()))).collect()
            }
            (Item::Key("strike"), Some(Narrowing::Move(known)), Some(gain)) | (Item::Move(known), None, Some(gain))
                if !known.is_reaction =>
            {
                [vec![Meaning::of_move("move_strike", known, gain)], teach(known)].concat()
            }
            (Item::Key(key), None, Some(gain)) => {
                let taught = cursor.moves().iter().filter(|known| *key == "auto_dodge" && known.name == "auto-dodge");
                [Meaning::fact(key, gain)].into_iter().chain(taught.flat_map(teach)).collect()
            }
            _ => Vec::new(),
        };
        is_read |= !facts.is_empty();
        if facts.is_empty() {
            let sign = if amount.to_string().starts_with('-') { "" } else { "+" };
            meanings.push(Meaning::Left(format!("{sign}{amount} to {} {condition}", words.written())));
            // A reaction such as entangle has no bonus of its own here, but is taught all the same.
            if let (Item::Move(known), None) = (item, &narrowed) {
                meanings.extend(teach(known));
                is_read |= known.is_reaction;
            }
        } else if words.sees("str") {
            meanings.push(Meaning::Note("`str` is read as strike, and not as strength".to_owned()));
        }
        meanings.extend(facts);
    }
    is_read.then_some(meanings)
}

/// Whether bonuses that each follow their name run on from here with no marks between: "Strike +2 Parry +3".
pub fn runs_on(mut cursor: Cursor<'_>) -> bool {
    let named = |it: &mut Cursor<'_>| {
        it.key(&WORDS.targets).inspect(|&key| rolled_with(it, key))?;
        it.need(":?").and_then(|()| it.amount())
    };
    let follows_amount = ["+", "-"].contains(&cursor.back(2));
    let count = std::iter::from_fn(|| cursor.attempt(named)).take(MAX_ITEMS).count();
    follows_amount && count > 0 && is_at_a_break(cursor)
}

/// A number or dice, with a sign.
fn amount(cursor: &mut Cursor<'_>, adds: bool) -> Option<Dice> {
    let mut after_sign = *cursor;
    let sign = after_sign.sign().or(adds.then_some(1))?;
    let mut as_dice = if sign < 0 { *cursor } else { after_sign };
    if let Some(dice) = as_dice.dice().filter(|dice| !dice.is_fixed()) {
        *cursor = as_dice;
        return Some(dice);
    }
    *cursor = after_sign;
    Some(Dice::fixed(i32::try_from(sign * cursor.number()?).ok()?))
}

/// The items that share a bonus. `is_led` if the bonus stands before them. Doubts go to `notes`.
fn list<'a>(cursor: &mut Cursor<'a>, is_led: bool, notes: &mut Vec<Meaning>) -> Option<Vec<Listed<'a>>> {
    let (mut ahead, mut items) = (*cursor, Vec::<Listed<'a>>::new());
    while items.len() < MAX_ITEMS {
        let has_comma = !items.is_empty() && ahead.eat(",");
        let has_and = !items.is_empty() && ahead.eat("and");
        // With the bonus last, a comma ends the phrase before: "Snap kick, parry +2".
        if !(items.is_empty() || has_comma || has_and || ahead.eat("/"))
            || (has_comma && !is_led && !items[0].is_sure())
        {
            break;
        }
        ahead.eat("to|on");
        let start = ahead;
        let Some(item) = ahead.attempt(|it| item(it, is_led)) else { break };
        items.push(Listed { item, words: start.up_to(ahead), has_comma, has_and });
    }
    items.first()?;

    // The list runs to its last sure item. A move after that may share the bonus, or be newly taught.
    let mut length = items.iter().rposition(Listed::is_sure).map_or(1, |last| last + 1);
    while let Some(next) = items.get(length) {
        let is_closed = items[..length].iter().any(|it| it.has_and) && next.has_comma;
        let is_series =
            length > 1 || items[length..].iter().any(|it| it.has_and && (it.is_manoeuvre() || it.is_sure()));
        let is_of_moves = items[..length].iter().all(Listed::is_teachable) && !next.has_comma;
        let may_share = !is_closed && (!next.has_comma || is_series);
        let is_passed = matches!(next.item, Item::Unknown) && items.get(length + 1).is_some_and(Listed::is_manoeuvre);
        if !(may_share && (next.is_manoeuvre() || is_passed || (is_of_moves && next.is_teachable()))) {
            if next.is_teachable() && (next.has_and || next.is_manoeuvre()) {
                notes.push(Meaning::Note(format!("`{}` is read as taught, with no bonus", next.words.written())));
            }
            break;
        }
        length += 1;
    }
    items.truncate(length);
    let shares = |it: &Listed<'_>| Meaning::Note(format!("`{}` is read as sharing the bonus", it.words.written()));
    notes.extend(items[1..].iter().filter(|it| it.is_teachable()).map(shares));
    cursor.at = items[length - 1].words.end;
    // "+2 to strike and back flip when mounted" may narrow both.
    let after = cursor.stepped();
    let mut rest = after.words().take(MAX_UNKNOWN_WORDS).take_while(|word| word.starts_with(char::is_alphabetic));
    if cursor.sees("and") && rest.any(|word| ["when", "while", "if", "using"].contains(&word)) && !reads(after) {
        return None;
    }
    Some(items)
}

fn item<'a>(cursor: &mut Cursor<'a>, is_led: bool) -> Option<Item<'a>> {
    let start = *cursor;
    // In "+1 to strike, parry +2" the parry has a bonus of its own.
    let ends = |mut it: Cursor<'_>| {
        let starts_line = it.starts_line();
        if it.amount().is_some() {
            return !is_led || starts_line || it.peek().starts_with(char::is_alphabetic) && !it.sees("and");
        }
        let mut dice = it;
        let has_dice = dice.eat("(") && dice.dice().is_some_and(|dice| !dice.is_fixed());
        (is_at_a_break(it)
            || it.sees(",|/|(|:|at")
            || WORDS.conditions.has(it.peek())
            || it.sees_any(&WORDS.harmless)
            || narrowing(&mut it).is_some())
            && !(has_dice && start.back(1) == ",")
    };
    let readers: [Attempt<'_, 'a, Item<'a>>; 4] = [
        &|it| it.key(&WORDS.targets).inspect(|&key| rolled_with(it, key)).map(Item::Key),
        &|it| it.key(&WORDS.initials).filter(|_| start.back(1) == "/" || it.sees("/")).map(Item::Key),
        &|it| it.key(&WORDS.attributes).map(Item::Attribute),
        &|it| named_move(it).map(Item::Move),
    ];
    let known = readers.into_iter().find_map(|read| cursor.attempt(|it| read(it).filter(|_| ends(*it))));
    known.or_else(|| {
        // What is known but goes on, as "parry when mounted" does, ends the list.
        if !is_led || readers.into_iter().any(|read| read(&mut { start }).is_some() && start.back(1) != "to") || {
            start
        }
        .key(&WORDS.ranges)
        .is_some()
        {
            return None;
        }
        let is_plain = |word: &str| {
            word.starts_with(char::is_alphabetic)
                && !WORDS.prose.has(word)
                && (!WORDS.conditions.has(word) || word == "vs")
        };
        let words = start.places().take(MAX_UNKNOWN_WORDS).take_while(|it| is_plain(it.peek()) && !it.sees("and"));
        *cursor = words.map(Cursor::stepped).find(|end| end.sees("/") || is_at_a_break(*end))?;
        Some(Item::Unknown)
    })
}

/// Passes "with punch, fall or impact" after "roll".
fn rolled_with(cursor: &mut Cursor<'_>, key: &str) {
    let mut impact = |joint| cursor.attempt(|it| (it.eat(joint) && it.any(&WORDS.impacts)).then_some(())).is_some();
    if key == "roll" && (impact("with") || impact("w /")) {
        while impact(".? ,|/|or|and or|and?") {}
    }
}

/// Passes "roll with punch", which lists above a table name with no bonus.
pub fn basic(cursor: &mut Cursor<'_>) -> Option<()> {
    cursor.attempt(|it| {
        it.any(&WORDS.openings);
        let key = it.peek();
        it.any(&WORDS.basics).then(|| rolled_with(it, key)).filter(|()| is_at_a_break(*it))
    })
}

enum Narrowing<'a> {
    /// With the key that a bonus to parry goes under.
    Families(&'static str, Vec<&'static str>),
    Move(&'a KnownMove),
}

/// "With a sword or staff", "against punches", "with the snap kick".
fn narrowing<'a>(cursor: &mut Cursor<'a>) -> Option<Narrowing<'a>> {
    let is_against = cursor.eat("against|vs|versus");
    if !is_against {
        cursor.need("with|using").or_else(|| cursor.need("when|while using"))?;
    }
    let family = |it: &mut Cursor<'_>| {
        it.eat("a|an|any|all");
        let kind = if it.eat("energy") { "energy " } else { "" };
        family_of(&format!("{kind}{}", it.peek())).inspect(|_| it.at += 1)
    };
    let mut as_move = *cursor;
    as_move.eat("a|an");
    let known = named_move(&mut as_move).filter(|_| !is_against);
    if let Some(known) = known {
        *cursor = as_move;
        return Some(Narrowing::Move(known));
    }
    let first = family(cursor)?;
    let next = || {
        cursor.attempt(|it| {
            it.need(",|/|or|and or|and?").and_then(|()| family(it)).filter(|_| it.sees("/|or") || is_at_a_break(*it))
        })
    };
    let families = [first].into_iter().chain(std::iter::from_fn(next)).collect();
    Some(Narrowing::Families(if is_against { "parry_against" } else { "parry_with" }, families))
}

fn family_of(word: &str) -> Option<&'static str> {
    FAMILIES
        .into_iter()
        .find(|family| same_name(word, family) || word == crate::book::plural(family) || word == format!("{family}s"))
}

/// Whether the word names a weapon, a punch or a kick.
pub fn is_gear(word: &str) -> bool {
    family_of(word).is_some() || ["weapon", "weapons", "armed", "unarmed"].contains(&word)
}
