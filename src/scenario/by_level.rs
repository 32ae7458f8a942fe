//! A fighter's numbers that depend on his level, such as `spot = "level + 3"`.

use std::sync::Arc;

use crate::dice::Dice;
use crate::duel::Variable;
use crate::input::{Keys, Node, Place, Problems, Shape, Value};
use crate::tactic::{Words, expression};

const LEVEL: &str = "level";
/// These are read before his level is known.
const FIXED: [&str; 2] = ["level", "count"];
/// Working out a longer text would only be slow.
const MAX_BYTES: usize = 400;

/// A fighter's keys at each of these levels, with each sum worked out. It is empty if none mentions his level. A sum that
/// fails is reported once, at the first level at which it does.
pub fn worked_out(keys: Keys<'_>, levels: impl IntoIterator<Item = i32>) -> Vec<Node> {
    let (mut told, mut all) = (Vec::<Place>::new(), Vec::new());
    if !mentions_level(keys.node) {
        return all;
    }
    for level in levels {
        let mut node = keys.node.clone();
        let entries = node.as_table_mut().into_iter().flat_map(|map| &mut map.entries);
        for entry in entries {
            let Some(field) = keys.form.field(&entry.key).filter(|it| !FIXED.contains(&it.names[0])) else { continue };
            work_out(&mut entry.node, &entry.key, &field.shape, level, &mut |place, why| {
                if !told.iter().any(|other| other.is(place)) {
                    told.push(place.clone());
                    keys.problems.error(place, why);
                }
            });
        }
        all.push(node);
    }
    all
}

/// Each key that this level has changed, with its new value.
pub fn raised(keys: Keys<'_>, level: i32) -> Vec<String> {
    let unheard = Keys { problems: &Problems::default(), ..keys };
    let [before, now] = &worked_out(unheard, [(level - 1).max(1), level])[..] else { return Vec::new() };
    let changed = now.entries().iter().filter(|entry| before.get(&entry.key) != Some(&entry.node));
    changed.map(|entry| format!("{} {}", entry.key, entry.node.value.as_word().replace('"', ""))).collect()
}

fn mentions_level(node: &Node) -> bool {
    match &node.value {
        Value::Text(text) => text.as_bytes().windows(LEVEL.len()).any(|it| it.eq_ignore_ascii_case(LEVEL.as_bytes())),
        Value::List(items) => items.iter().any(mentions_level),
        Value::Table(map) => map.entries.iter().any(|entry| mentions_level(&entry.node)),
        _ => false,
    }
}

fn takes_dice(shape: &Shape) -> bool {
    matches!(shape, Shape::Dice) || matches!(shape, Shape::Either(both) if both.iter().any(takes_dice))
}

fn work_out(node: &mut Node, key: &str, shape: &Shape, level: i32, refuse: &mut dyn FnMut(&Place, String)) {
    let is_a_sum = mentions_level(node) && (takes_dice(shape) || shape.range().is_some());
    match &mut node.value {
        Value::List(items) if shape.form().is_some() => {
            items.iter_mut().for_each(|item| work_out(item, key, shape, level, refuse));
        }
        Value::Table(map) => {
            for entry in &mut Arc::make_mut(map).entries {
                if let Some(field) = shape.form().and_then(|form| form.field(&entry.key)) {
                    work_out(&mut entry.node, &entry.key, &field.shape, level, refuse);
                }
            }
        }
        Value::Text(text) if is_a_sum => {
            // What stands in after an error must draw no second one.
            let stand_in = shape.range().map_or(1, |range| 1.clamp(*range.start(), *range.end()));
            let value = value(text, key, shape, level).map_err(|why| refuse(&node.place, why));
            node.value = value.unwrap_or(stand_in.into());
        }
        _ => {}
    }
}

fn value(text: &str, key: &str, shape: &Shape, level: i32) -> Result<Value, String> {
    if text.len() > MAX_BYTES {
        return Err(format!("this sum is too long: keep it within {MAX_BYTES} letters"));
    }
    let number = match sum(text, level) {
        Err(_) if takes_dice(shape) => return dice(text, level),
        number => number.map_err(|why| why.replace("condition", "sum"))?,
    };
    match shape.range().filter(|range| !range.contains(&number)).map(|range| range.into_inner()) {
        Some((low, high)) => {
            let bounded = if number < low { format!("max({low}, {text})") } else { format!("min({high}, {text})") };
            Err(format!(
                "at level {level} this is {number}, and `{key}` must be from {low} to {high}: write \"{bounded}\""
            ))
        }
        None => Ok(number.into()),
    }
}

fn sum(text: &str, level: i32) -> Result<i64, String> {
    Ok(expression(text, &OnlyLevel)?.value(&mut |_| level.into()))
}

/// Dice with a number in the place of each sum in brackets, and of `level` itself: `(level - 1)d6 + level`. All else is
/// left to the reader of dice, which knows more of them than a sum does.
fn dice(text: &str, level: i32) -> Result<Value, String> {
    let (lower, mut written) = (text.to_lowercase().replace("me.level", LEVEL), String::new());
    let mut rest = lower.as_str();
    while let Some(first) = rest.chars().next() {
        let is_bracket = ["(", "min(", "max("].iter().any(|start| rest.starts_with(start));
        let ends = rest.match_indices(')').map(|(at, _)| at + 1).filter(|_| is_bracket);
        let mut ends = ends.chain(rest.starts_with(LEVEL).then_some(LEVEL.len()));
        let Some((end, number)) = ends.find_map(|end| Some((end, sum(&rest[..end], level).ok()?))) else {
            written.push(first);
            rest = &rest[first.len_utf8()..];
            continue;
        };
        rest = &rest[end..];
        if written.ends_with(|it: char| it.is_ascii_digit()) {
            return Err("a sign is missing: write, for example, `2 * level`".to_owned());
        }
        let sides = rest.trim_start().strip_prefix('d').filter(|it| it.starts_with(|it: char| it.is_ascii_digit()));
        match (number, sides) {
            (1.., Some(sides)) => {
                written += &format!("{number}d");
                rest = sides;
            }
            (0, Some(sides)) => {
                written += "0";
                rest = sides.trim_start_matches(|it: char| it.is_ascii_digit());
            }
            (_, Some(_)) => return Err(format!("at level {level} this is {number} dice: bound it with `max(0, ...)`")),
            (..0, None) => written += &format!("(0{number})"),
            (0.., None) if rest.starts_with(|it: char| it.is_ascii_digit()) => written += &format!("({number})"),
            (0.., None) => written += &number.to_string(),
        }
    }
    let unit = |it: char| "md. ".contains(it);
    match written.trim_end_matches(unit).parse::<Dice>().or_else(|_| written.parse()) {
        Ok(_) => Ok(Value::Text(written)),
        Err(why) => Err(format!("at level {level}, {why}. For a die each level, write `(level)d6`")),
    }
}

struct OnlyLevel;

const ONLY_LEVEL: &str = "a fighter's number can depend only on `level`, as in \"level + 3\" or \"min(level / 2, 5)\"";

impl Words for OnlyLevel {
    fn variable(&self, word: &str) -> Result<Variable, String> {
        match word.strip_prefix("me.").unwrap_or(word) {
            LEVEL => Ok(Variable::Level { foe: false }),
            _ => Err(format!("unknown variable `{word}`: {ONLY_LEVEL}")),
        }
    }

    fn action(&self, _: &str) -> Result<String, String> {
        Err(ONLY_LEVEL.to_owned())
    }

    fn refusal(&self, _: Variable) -> Option<String> {
        Some(format!("this key takes no dice: {ONLY_LEVEL}"))
    }
}
