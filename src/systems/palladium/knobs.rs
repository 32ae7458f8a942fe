//! What the design studies may edit in Palladium: the rows of a style, a fighter's bonuses, and moves.

use std::sync::Arc;

use super::fields::{FIGHTER, MOVE, ROW, STYLE};
use super::fighter::Fighter;
use super::style::{BONUSES, MAX_LEVEL};
use super::training;
use crate::input::{Edit, Entry, Keys, Map, Node, Problems, Value, same_name};
use crate::systems::fighter::{Fighter as AnyFighter, of_his_system};
use crate::systems::knobs::{Asset, Change, Kind, Knobs, Reshaping, Subject, whole};

pub const KNOBS: Knobs = Knobs {
    assets,
    differences,
    changes,
    fallbacks: &["punch"],
    with_health_of,
    content_keys: &["style"],
    kindred_keys: &training::KEYS,
};

/// The bonuses that any fighter can use.
const COMMON_BONUSES: [&str; 7] = ["attacks", "strike", "parry", "dodge", "roll", "damage", "initiative"];

/// A style's table, with the rows that it inherits.
struct Table {
    name: String,
    node: Node,
}

/// One thing that a row gives: a key, or one name of a list.
#[derive(Clone)]
struct Gift {
    key: String,
    value: Node,
    is_listed: bool,
}

impl Table {
    fn of(subject: Subject<'_>) -> Option<Table> {
        let styles = subject.root.get("styles")?.as_table()?;
        let style = styles.entry(subject.keys.given("style")?.as_text()?)?;
        let node = style.node.extended("style", &styles.entries, &Problems::default());
        Some(Table { name: style.key.clone(), node })
    }

    fn gifts(&self, level: i32) -> Vec<Gift> {
        let Some(node) = self.node.given(&level.to_string()) else { return Vec::new() };
        let row = Keys { node, form: &ROW, problems: &Problems::default() };
        let of_entry = |Entry { key, node, .. }: &Entry| -> Vec<Gift> {
            let is_listed = same_name(key, "moves") || same_name(key, "house_rules");
            let values = if is_listed { node.items() } else { std::slice::from_ref(node) };
            // A range such as "18-20" becomes the number that the reader takes it for.
            let number = ROW.field(key).and_then(|field| field.shape.range()).and_then(|_| row.whole(key));
            let read = |it: &Node| number.map_or(it.clone(), |number| Node { value: number.into(), ..it.clone() });
            let values = values.iter().filter(|value| !value.is_none() && number != Some(0));
            values.map(|value| Gift { key: key.clone(), value: read(value), is_listed }).collect()
        };
        node.entries().iter().flat_map(of_entry).collect()
    }

    /// What it gives beside its rows: each key, with its value in words.
    fn head(&self) -> [(&'static str, String); 2] {
        let is_trained = Keys { node: &self.node, form: &STYLE, problems: &Problems::default() }.is("trained");
        let learning = self.node.entries_of("on_learning").iter().filter(|it| !it.node.is_none());
        let mut learning = Vec::from_iter(learning.map(|it| format!("{} {}", it.key, it.node.value.as_word())));
        learning.sort();
        let learning = if learning.is_empty() { "nothing".to_owned() } else { learning.join(", ") };
        [("trained", is_trained.to_string()), ("on_learning", learning)]
    }

    fn words(&self, level: i32) -> String {
        let mut words: Vec<String> = self.gifts(level).iter().map(Gift::words).collect();
        if words.is_empty() {
            words.push("nothing".to_owned());
        }
        words.join(", ")
    }

    fn set(&self, level: i32, key: &str, value: impl Into<Value>) -> Edit {
        Edit::new(&["styles", &self.name, &level.to_string(), key], value)
    }

    fn clear(&self, level: i32) -> Edit {
        Edit::new(&["styles", &self.name, &level.to_string()], Value::table(Map::default()))
    }

    /// Sets the key of `gift` in a row that is to hold `gifts`.
    fn write(&self, level: i32, gift: &Gift, gifts: &[Gift]) -> Edit {
        let values: Vec<Node> =
            gifts.iter().filter(|other| same_name(&other.key, &gift.key)).map(|it| it.value.clone()).collect();
        match values.first() {
            _ if gift.is_listed => self.set(level, &gift.key, Value::List(values)),
            Some(value) => self.set(level, &gift.key, value),
            None => self.set(level, &gift.key, if gift.is_bonus() { Value::Integer(0) } else { Value::text("none") }),
        }
    }
}

impl Gift {
    fn is_bonus(&self) -> bool {
        BONUSES.iter().any(|key| same_name(key, &self.key))
    }

    /// Whether it adds to what other rows give, as a bonus for one move or family does too.
    fn adds_up(&self) -> bool {
        self.is_bonus()
            || (self.value.as_table().is_some()
                && !["move_dice", "move_critical"].iter().any(|key| same_name(key, &self.key)))
    }

    /// [`Gift::is_like`], and for a table, of the same moves.
    fn stands_for(&self, other: &Gift) -> bool {
        let covers = |one: &Gift, other: &Gift| one.value.entries().iter().all(|it| other.value.get(&it.key).is_some());
        self.is_like(other) && covers(self, other) && covers(other, self)
    }

    fn is_finishing(&self) -> bool {
        ["knockout", "death_blow"].iter().any(|key| same_name(key, &self.key))
    }

    /// The same ability, at whatever strength.
    fn is_like(&self, other: &Gift) -> bool {
        let names = (self.value.as_text(), other.value.as_text());
        same_name(&self.key, &other.key) && (!self.is_listed || matches!(names, (Some(x), Some(y)) if same_name(x, y)))
    }

    fn words(&self) -> String {
        let key = self.key.replace('_', " ");
        match (whole(&self.value), self.value.as_text()) {
            (Some(bonus), _) if self.is_bonus() => bonus_words(&key, bonus),
            (Some(times), _) if key == "behind" => format!("x{times} from behind"),
            (Some(20), _) => format!("{key} on 20"),
            (Some(lowest), _) => format!("{key} on {lowest}-20"),
            (_, Some(name)) if same_name(&self.key, "house_rules") => format!("house rule {name}"),
            (_, Some(name)) if self.is_listed => name.to_owned(),
            _ => format!("{key} {}", self.value.to_string().replace('"', "")),
        }
    }
}

fn bonus_words(key: &str, bonus: i64) -> String {
    format!("{bonus:+} {}", if (key, bonus) == ("attacks", 1) { "attack" } else { key })
}

/// The end of a label, for a fighter whose numbers keep what he has learnt when its table is taken away.
fn beside_totals(subject: Subject<'_>) -> &'static str {
    let keys = Keys { node: subject.keys, form: &FIGHTER, problems: &Problems::default() };
    if keys.is("totals") { ", apart from what his totals hold" } else { "" }
}

fn assets(subject: Subject<'_>) -> Vec<Asset> {
    let mut assets = subject.gear(&["weapon", "off_hand", "armor", "natural_ar"]);
    for key in training::KEYS {
        let (prefix, suffix) = if key == "wp" { ("W.P. ", "") } else { ("", beside_totals(subject)) };
        let all = subject.keys.given(key).map_or(&[][..], Node::items);
        assets.extend(all.iter().enumerate().map(|(at, skill)| {
            let others = Value::List([&all[..at], &all[at + 1..]].concat());
            let without = Edit::new(&["fighters", subject.name, key], others);
            Asset::had(Kind::Feat, format!("{prefix}{}{suffix}", skill.value.as_word()), vec![without])
        }));
    }
    if let Some(table) = Table::of(subject) {
        let rows = (1..=subject.level).filter(|&level| !table.gifts(level).is_empty());
        assets.extend(rows.map(|level| {
            Asset::had(Kind::Row, format!("{} {level}: {}", table.name, table.words(level)), vec![table.clear(level)])
        }));
    }
    assets.extend(COMMON_BONUSES.map(|key| {
        let own = subject.keys.given("bonus").and_then(|bonus| bonus.given(key)).and_then(whole).unwrap_or(0);
        let more = Edit::new(&["fighters", subject.name, "bonus", key], own + 1);
        Asset::added(Kind::Bonus, format!("another {}", bonus_words(key, 1)), vec![more])
    }));
    assets
}

/// Each row and each other key in which the two styles differ, swapped for the foe's.
fn differences(subject: Subject<'_>, foe: Subject<'_>) -> Vec<Asset> {
    let (Some(own), Some(other)) = (Table::of(subject), Table::of(foe)) else { return Vec::new() };
    let sorted = |table: &Table, level| {
        let mut words: Vec<String> = table.gifts(level).iter().map(Gift::words).collect();
        words.sort();
        words
    };
    let swap = |level: i32| {
        let theirs = other.gifts(level);
        let mut without = vec![own.clear(level)];
        without.extend(theirs.iter().map(|gift| own.write(level, gift, &theirs)));
        // An ability that the foe learns at another level is no loss: it comes when his does.
        let lost = own.gifts(level).into_iter().filter(|it| !it.adds_up() && !theirs.iter().any(|t| t.stands_for(it)));
        for gift in lost {
            let taught = |at| Some((at, other.gifts(at).into_iter().find(|it| it.stands_for(&gift))?));
            if let Some((at, instead)) = (1..=MAX_LEVEL).find_map(taught) {
                without.push(own.write(at, &gift, &[own.gifts(at), vec![instead]].concat()));
            }
        }
        let label = format!("row {level}: {} instead of {}", own.words(level), other.words(level));
        Asset::had(Kind::Difference, label, without)
    };
    let rows = (1..=subject.level.min(foe.level)).filter(|&level| sorted(&own, level) != sorted(&other, level));
    let head = own.head().into_iter().zip(other.head()).filter(|(his, theirs)| his != theirs);
    let head = head.map(|((key, his), (_, theirs))| {
        let suffix = if key == "on_learning" { beside_totals(subject) } else { "" };
        let swapped =
            Edit::new(&["styles", &own.name, key], other.node.given(key).map_or(Value::text("none"), Value::from));
        Asset::had(Kind::Difference, format!("{key}: {his} instead of {theirs}{suffix}"), vec![swapped])
    });
    rows.map(swap).chain(head).collect()
}

fn with_health_of(fighter: &dyn AnyFighter, other: &dyn AnyFighter) -> Arc<dyn AnyFighter> {
    let (mut fighter, other) = (of_his_system::<Fighter>(fighter).clone(), &of_his_system::<Fighter>(other).combatant);
    (fighter.combatant.health, fighter.combatant.hit_points) = (other.health.clone(), other.hit_points);
    Arc::new(fighter)
}

fn changes(subject: Subject<'_>) -> Vec<Change> {
    let mut changes = [subject.move_changes(&MOVE), subject.rule_changes()].concat();
    let Some(table) = Table::of(subject) else { return changes };
    for level in 1..=subject.level {
        let gifts = table.gifts(level);
        let mut add = |words: String, settings: Vec<Edit>, reshapes: Option<Reshaping>| {
            let is_new = reshapes.as_ref().is_some_and(|it| it.from.is_none());
            changes.push(Change { words: format!("{} {level}: {words}", table.name), settings, is_new, reshapes });
        };
        let reshaping = |from, to, is_finishing| Some(Reshaping { table: table.name.clone(), from, to, is_finishing });
        for (index, gift) in gifts.iter().enumerate() {
            let leaves_for = |to| reshaping(Some((level, gifts.len())), to, gift.is_finishing());
            let taken = table.write(level, gift, &[&gifts[..index], &gifts[index + 1..]].concat());
            // Nobody is left without an attack.
            let is_vital = level == 1 && same_name(&gift.key, "attacks");
            if !is_vital {
                add(format!("drop {}", gift.words()), vec![taken.clone()], leaves_for(None));
            }
            for to in other_values(gift) {
                let changed = Gift { value: Node { value: Value::Integer(to), ..gift.value.clone() }, ..gift.clone() };
                add(
                    format!("{} becomes {}", gift.words(), changed.words()),
                    vec![table.set(level, &gift.key, to)],
                    None,
                );
            }
            for to in (1..=MAX_LEVEL).filter(|&to| !is_vital && !table.gifts(to).iter().any(|it| it.is_like(gift))) {
                let put = table.write(to, gift, &[table.gifts(to), vec![gift.clone()]].concat());
                add(format!("{} moves to level {to}", gift.words()), vec![taken.clone(), put], leaves_for(Some(to)));
            }
        }
        for key in COMMON_BONUSES.into_iter().filter(|key| !gifts.iter().any(|gift| same_name(&gift.key, key))) {
            for bonus in steps(key).filter(|&step| step > 0) {
                add(
                    format!("add {}", bonus_words(key, bonus)),
                    vec![table.set(level, key, bonus)],
                    reshaping(None, Some(level), false),
                );
            }
        }
    }
    changes
}

/// The numbers near a gift's own. A bonus does not become a penalty.
fn other_values(gift: &Gift) -> Vec<i64> {
    let Some(from) = whole(&gift.value) else { return Vec::new() };
    steps(&gift.key).map(|step| from + step).filter(|to| to.signum() == from.signum()).collect()
}

/// What `tune` may add to this number of a row. An attack is worth so much that one is step enough.
fn steps(key: &str) -> impl Iterator<Item = i64> {
    let steps = ROW.field(key).map_or(&[][..], |field| field.steps).iter().copied();
    steps.filter(move |step| step.abs() == 1 || !same_name(key, "attacks"))
}
