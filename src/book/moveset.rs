//! A Blocking Pool move set as a table of its moves.

use super::Excerpt;
use super::carried::carried;
use super::words::{is_on, sentence, source, titled, written};
use crate::input::{Field, Node, Value};
use crate::systems::blocking_pool::SYSTEM;

pub const MOVESET_TITLE: &str = "Move Set";
pub const WEAPON_STYLE: &str = "This is a weapon style, and needs a weapon.";

/// A key of a move, with the words in which it is both written and read.
pub struct MovePhrase {
    pub key: &'static str,
    /// With `{}` for a number. A flag has none.
    words: &'static str,
    /// The values that have words of their own.
    special: &'static [(&'static str, &'static str)],
}

const fn effect(key: &'static str, words: &'static str) -> MovePhrase {
    MovePhrase { key, words, special: &[] }
}

pub const EFFECTS: [MovePhrase; 13] = [
    MovePhrase { special: &[("0", "costs no BP")], ..effect("cost", "costs {} BP") },
    MovePhrase {
        special: &[
            ("0", "no damage"),
            ("0.5", "half damage"),
            ("1", "normal damage"),
            ("2", "double damage"),
            ("3", "triple damage"),
        ],
        ..effect("damage", "{} times normal damage")
    },
    effect("drain", "a hit takes {} BP from the foe"),
    effect("attack", "{} to the attack roll"),
    effect("strikes", "makes {} attack rolls"),
    MovePhrase {
        special: &[("1", "its dice are one size larger")],
        ..effect("die_steps", "its dice are {} sizes larger")
    },
    effect("unarmed", "always unarmed"),
    effect("grapple", "only in a grapple"),
    effect("counter", "only as an attack of opportunity, which on a hit ends the foe's attack"),
    effect("knockout", "a foe who is hit must make a Fortitude save or fall unconscious"),
    effect("dc", "a save against it has DC {}"),
    effect("takedown", "a hit leaves both fighters prone and grappling"),
    effect("common", "anyone may use it"),
];

impl MovePhrase {
    fn is_flag(&self) -> bool {
        !self.words.contains("{}")
    }

    /// What a move has that does not mention it.
    pub fn unsaid(&self) -> Value {
        let field =
            (SYSTEM.content_form)().inner("moves").and_then(|moves| moves.any.as_ref()?.shape.form()?.field(self.key));
        field.and_then(Field::usual_value).map_or(Value::text("none"), Value::clone)
    }

    fn write(&self, spec: &Node) -> Option<String> {
        let node = spec.given(self.key);
        if self.is_flag() {
            return node.filter(|it| is_on(it)).map(|_| self.words.to_owned());
        }
        let amount =
            |value: &Value| value.as_whole().map(|it| it as f64).or_else(|| value.as_word().trim().parse().ok());
        let usual = amount(&self.unsaid());
        let number = node.and_then(|it| amount(&it.value)).or(usual)?;
        let value = number.to_string();
        let signed = if self.key == "attack" { format!("{number:+}") } else { value.clone() };
        let special = self.special.iter().find(|it| it.0 == value).map(|it| it.1.to_owned());
        special.or_else(|| (Some(number) != usual).then(|| self.words.replace("{}", &signed)))
    }

    /// The value, if the phrase is this effect's.
    pub fn read(&self, phrase: &str) -> Option<Value> {
        let phrase =
            phrase.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase().replace('’', "'").replace('−', "-");
        let words = self.words.to_lowercase();
        let Some((before, after)) = words.split_once("{}") else {
            return (phrase == words).then_some(Value::Bool(true));
        };
        let special = self.special.iter().find(|it| it.1.eq_ignore_ascii_case(&phrase)).map(|it| it.0);
        let value = special.or_else(|| phrase.strip_prefix(before)?.strip_suffix(after))?;
        value
            .parse()
            .ok()
            .map(Value::Integer)
            .or_else(|| value.parse().ok().filter(|_| value.ends_with(".5")).map(Value::Float))
    }
}

pub(super) fn phrases(spec: &Node) -> Vec<String> {
    EFFECTS.iter().filter_map(|effect| effect.write(spec)).chain(carried(spec)).collect()
}

/// All that a move does.
pub fn effects(spec: &Node) -> String {
    sentence(&phrases(spec))
}

pub fn moveset(content: &Node, name: &str) -> Option<Excerpt> {
    let set = content.get("movesets")?.as_table()?.entry(name)?;
    let row = |listed: &Node| {
        let listed = written(listed);
        let moves = content.get("moves")?.as_table()?;
        let entry = moves.entry(&listed).or_else(|| moves.entry(SYSTEM.proper_name(&listed)))?;
        Some([titled(&entry.key), effects(&entry.node)])
    };
    let rows = set.node.given("moves").map_or(&[][..], Node::items).iter().filter_map(row).collect();
    let weapon = set.node.given("weapon").filter(|it| is_on(it)).map(|_| WEAPON_STYLE.to_owned());
    let rules = carried(&set.node).into_iter().map(|rule| sentence(&[rule]));
    let lead = source(&set.node).into_iter().chain(weapon).chain(rules).collect();
    Some(Excerpt::new(format!("{MOVESET_TITLE}: {}", titled(&set.key)), lead, ["Move", "Effect"], "", rows))
}

/// The moves that everyone has.
pub fn common_moves(content: &Node) -> Excerpt {
    let common = content.entries_of("moves").iter().filter(|it| it.node.given("common").is_some_and(is_on));
    let rows = common.map(|entry| [titled(&entry.key), effects(&entry.node)]).collect();
    Excerpt::new("Common Moves".to_owned(), Vec::new(), ["Move", "Effect"], "", rows)
}
