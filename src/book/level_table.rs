//! A Palladium style or training as a level table.

use indexmap::IndexMap;

use super::Excerpt;
use super::carried::carried;
use super::words::{NUMBERS, dice, integer, is_on, joined, sentence, slug, source, titled, written};
use crate::dice::Dice;
use crate::input::{Entry, Node, Problems, same_name};
use crate::systems::palladium::{DamageDice, FAMILIES, MAX_LEVEL, taught_reactions};

pub const STYLE_TITLE: &str = "Hand to Hand";
pub const TRAINING_TITLE: &str = "Added Training";
pub const NOT_MODELLED: &str = "Not modelled";
pub const UNTRAINED: &str = "This is no combat training, so each parry costs an attack.";

/// The keys of a row that hold a bonus, with the book's words.
const BONUSES: [(&str, &str); 7] = [
    ("initiative", "initiative"),
    ("strike", "strike"),
    ("parry", "parry"),
    ("dodge", "dodge"),
    ("pull", "pull a punch"),
    ("roll", "roll with impact"),
    ("damage", "damage"),
];
const RANGES: [(&str, &str); 3] =
    [("critical", "critical strike"), ("knockout", "knockout/stun"), ("death_blow", "death blow")];
const ATTRIBUTES: [(&str, &str); 4] = [("sdc", "S.D.C."), ("ps", "P.S."), ("pp", "P.P."), ("pe", "P.E.")];
/// The keys of a row that have phrases of their own.
const OTHER_KEYS: [&str; 11] = [
    "house_rules",
    "attacks",
    "auto_dodge",
    "behind",
    "moves",
    "move_strike",
    "move_critical",
    "move_dice",
    "strike_with",
    "parry_with",
    "parry_against",
];
/// The moves that books call otherwise.
const MOVE_NAMES: [(&str, &str); 6] = [
    ("throw", "body flip/throw"),
    ("twin-strike", "paired weapons"),
    ("auto-dodge", "automatic dodge"),
    ("auto-flip", "automatic body flip"),
    ("hold", "holds"),
    ("kick", "kick attack"),
];

/// The table of `name` in `section`, which is `styles` or `trainings`, with what it extends worked in.
pub fn level_table(content: &Node, section: &str, name: &str) -> Option<Excerpt> {
    let all = content.get(section)?.entries();
    let entry = all.iter().find(|entry| same_name(&entry.key, name))?;
    let style = entry.node.extended("style", all, &Problems::default());
    let is_training = section == "trainings";
    let mut writer = Writer { content, known: Vec::new(), dice: IndexMap::new(), has_attacks: is_training };
    let row = |level: i32| {
        let phrases = style.given(&level.to_string()).map(|row| writer.row(row)).unwrap_or_default();
        [level.to_string(), if phrases.is_empty() { "No new bonus.".to_owned() } else { sentence(&phrases) }]
    };
    let rows = (1..=MAX_LEVEL).map(row).collect();

    let gained = |(key, words): &(&str, &str)| {
        let gain = dice(style.get("on_learning")?.given(key)?).filter(|gain| *gain != Dice::fixed(0))?.to_string();
        Some(format!("{}{gain} to {words}", if gain.starts_with('-') { "" } else { "+" }))
    };
    let learning: Vec<String> = ATTRIBUTES.iter().filter_map(gained).collect();
    let left_out: Vec<String> = style.given("not_modelled").map_or(&[][..], Node::items).iter().map(written).collect();
    let lead = [
        source(&style),
        (!left_out.is_empty()).then(|| format!("{NOT_MODELLED}: {}", left_out.join("; "))),
        style.given("trained").filter(|it| !is_training && !is_on(it)).map(|_| UNTRAINED.to_owned()),
        (!learning.is_empty()).then(|| format!("Bonuses on learning it: {}", sentence(&learning))),
    ];
    let title = format!("{}: {}", if is_training { TRAINING_TITLE } else { STYLE_TITLE }, titled(&entry.key));
    Some(Excerpt::new(title, lead.into_iter().flatten().collect(), ["Level", "Gains"], "Level ", rows))
}

fn damage(node: &Node) -> Option<DamageDice> {
    DamageDice::in_a_unit(node, &Problems::default()).or_else(|| dice(node).map(DamageDice::from))
}

/// What the rows so far have on which the words of the next depend.
struct Writer<'a> {
    content: &'a Node,
    known: Vec<String>,
    dice: IndexMap<String, DamageDice>,
    has_attacks: bool,
}

impl Writer<'_> {
    fn row(&mut self, row: &Node) -> Vec<String> {
        let number = |key| row.given(key).map(integer).filter(|&number| number != 0);
        let inside = |key| row.given(key).map_or(&[][..], Node::entries).iter().filter(|it| !it.node.is_none());
        let mut phrases: Vec<String> = number("attacks").map(|count| self.attacks(count)).into_iter().collect();

        let mut by_amount: IndexMap<i64, Vec<&str>> = IndexMap::new();
        for (key, words) in BONUSES {
            number(key).into_iter().for_each(|amount| by_amount.entry(amount).or_default().push(words));
        }
        phrases.extend(by_amount.iter().map(|(amount, all)| format!("{amount:+} to {}", joined(all))));
        for key in ["strike_with", "parry_with", "parry_against"] {
            for Entry { key: family, node, .. } in inside(key).filter(|it| integer(&it.node) != 0) {
                let family = FAMILIES.into_iter().find(|it| same_name(it, family)).unwrap_or(family);
                phrases.push(format!("{:+} to {} {}", integer(node), key.replace('_', " "), plural(family)));
            }
        }

        let mut new_dice: IndexMap<String, DamageDice> =
            inside("move_dice").filter_map(|it| Some((self.proper(&it.key), damage(&it.node)?))).collect();
        self.dice.extend(new_dice.clone());
        let names = row.given("moves").map_or(&[][..], Node::items).iter().map(|it| self.proper(&written(it)));
        let names: Vec<String> = names.collect();
        for name in &names {
            let has = |other: &str| names.iter().any(|it| it == other);
            let own = self.spec(name).and_then(|spec| damage(spec.given("damage")?));
            let own = own.filter(|_| !self.dice.contains_key(name));
            match (name.as_str(), new_dice.shift_remove(name).or(own)) {
                ("counter-disarm", _) if has("disarm") => {}
                ("disarm", _) if !has("counter-disarm") => phrases.push("disarm (as an attack only)".to_owned()),
                (_, Some(dice)) => phrases.push(format!("{} (does {dice} damage)", self.called(name))),
                (_, None) => phrases.push(self.called(name)),
            }
        }
        self.known.extend(names);
        for (name, dice) in &new_dice {
            phrases.push(format!("{} now does {dice} damage{}", self.called(name), self.proviso(name)));
        }
        phrases
            .extend(number("auto_dodge").map(|it| format!("{it:+} to automatic dodge{}", self.proviso("auto-dodge"))));
        for entry in inside("move_strike").filter(|it| integer(&it.node) != 0) {
            let name = self.proper(&entry.key);
            let with = if ["throw", "disarm"].contains(&name.as_str()) { "" } else { "strike with " };
            phrases.push(format!("{:+} to {with}{}{}", integer(&entry.node), self.called(&name), self.proviso(&name)));
        }

        phrases.extend(RANGES.iter().filter_map(|(key, words)| Some(format!("{words} on {}", naturals(number(key)?)))));
        for entry in inside("move_critical") {
            let name = self.called(&self.proper(&entry.key));
            phrases.push(format!("critical strike with {name} on {}", naturals(integer(&entry.node))));
        }
        let triple = |multiplier| if multiplier == 3 { " (triple damage)" } else { "" };
        phrases.extend(number("behind").map(|it| format!("critical strike or knockout from behind{}", triple(it))));
        phrases.extend(carried(row));

        // A key that has no words here is shown as it is written, so that the table never hides a rule.
        let keys = || BONUSES.iter().chain(&RANGES).map(|(key, _)| key).chain(&OTHER_KEYS);
        let others = row.entries().iter().filter(|it| !it.node.is_none() && !keys().any(|key| same_name(key, &it.key)));
        phrases.extend(others.map(|it| format!("{} = {}", it.key, it.node)));
        phrases
    }

    fn attacks(&mut self, count: i64) -> String {
        let noun = if count.abs() == 1 { "attack" } else { "attacks" };
        let is_first = !std::mem::replace(&mut self.has_attacks, true);
        match usize::try_from(count - 1).ok().and_then(|at| NUMBERS.get(at)) {
            Some(word) if is_first => format!("{word} {noun} per melee"),
            Some(word) => format!("{word} more {noun} per melee"),
            None => format!("{count:+} {noun} per melee"),
        }
    }

    fn spec(&self, name: &str) -> Option<&Node> {
        self.content.get("moves")?.get(name)
    }

    /// A move's name as the content spells it.
    fn proper(&self, name: &str) -> String {
        let moves = self.content.entries_of("moves").iter().map(|it| it.key.as_str());
        moves.chain(taught_reactions()).find(|it| same_name(it, name)).unwrap_or(name).to_owned()
    }

    fn is_common(&self, name: &str) -> bool {
        self.spec(name).and_then(|spec| spec.get("common")).is_some_and(is_on)
    }

    /// A move's name in a sentence. One that everyone has is "the punch" or "the weapon".
    fn called(&self, name: &str) -> String {
        let words = MOVE_NAMES
            .iter()
            .find(|it| it.0 == name)
            .map_or_else(|| slug(name).replace('-', " "), |it| it.1.to_owned());
        if self.is_common(name) { format!("the {words}") } else { words }
    }

    /// In a book a bonus to a move teaches it, so a table that does not must say so.
    fn proviso(&self, name: &str) -> &'static str {
        let knows = |name: &str| self.known.iter().any(|it| it == name);
        let is_known = knows(name) && (name != "disarm" || knows("counter-disarm"));
        if is_known || self.is_common(name) { "" } else { " (if known)" }
    }
}

fn naturals(lowest: i64) -> String {
    match lowest {
        1 => "any roll".to_owned(),
        19 => "a natural 19 or 20".to_owned(),
        20 => "a natural 20".to_owned(),
        _ => format!("a natural {lowest}-20"),
    }
}

/// Of a family of weapons or blows.
pub fn plural(family: &str) -> String {
    match family {
        "staff" => "staves".to_owned(),
        "knife" => "knives".to_owned(),
        "punch" => "punches".to_owned(),
        _ => format!("{}s", family.replace('-', " ")),
    }
}
