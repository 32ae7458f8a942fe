//! The scenario format as a JSON Schema, for editors.
//!
//! `common.toml` and each system's `schema.toml` list tables of `"key key" = [KIND, description]`. A kind is one of:
//!
//! | kind | value |
//! |---|---|
//! | `text`, `flag`, `number`, `dice`, `levels`, `rulings` | as named |
//! | `1..20` | a whole number |
//! | `one a b c` | one of these words |
//! | `name styles` | a name; those built into that section are offered |
//! | `@weapon` | that table |
//! | `list KIND`, `each KIND` | a list of them; a table of them under the user's own names |
//! | `KIND \| KIND` | either. Only a leading `each` covers both |

#[cfg(test)]
mod tests;

use serde_json::{Map, Value, json};

use crate::input::Node;
use crate::systems::{Ruling, SYSTEMS, System};

pub fn json_schema() -> Value {
    let mut definitions = Map::new();
    for system in SYSTEMS {
        for table in tables(system).entries() {
            let keys = keys(&table.node).map(|(key, kind, about)| {
                let mut schema = expand(kind, system);
                schema["description"] = about.into();
                (key.to_owned(), schema)
            });
            definitions.insert(format!("{}.{}", system.name, table.key), object(keys.collect()));
        }
    }
    let by_system = SYSTEMS.map(|system| {
        json!({
            "if": { "properties": { "system": { "const": system.name } }, "required": ["system"] },
            "then": expand("@scenario", system),
        })
    });
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A duelsim scenario",
        "type": "object",
        "properties": { "system": { "enum": SYSTEMS.map(|system| system.name) } },
        "allOf": by_system,
        "definitions": definitions,
    })
}

fn tables(system: &System) -> Node {
    let [mut common, own] =
        [include_str!("common.toml"), system.schema].map(|text| Node::parse("schema", text).expect("tests parse it"));
    common.patch(&own);
    common
}

/// Each key of a table, with its kind and its description.
fn keys(table: &Node) -> impl Iterator<Item = (&str, &str, &str)> {
    table.entries().iter().flat_map(|entry| {
        let [kind, about] = [0, 1].map(|at| entry.node.items()[at].as_text().expect("tests read it"));
        entry.key.split(' ').map(move |key| (key, kind, about))
    })
}

/// A table with these keys, or `"none"`, which takes an inherited one away.
fn object(keys: Map<String, Value>) -> Value {
    json!({ "type": ["object", "string"], "pattern": "^none$", "properties": keys, "additionalProperties": false })
}

fn expand(kind: &str, system: &System) -> Value {
    let (head, rest) = kind.split_once(' ').unwrap_or((kind, ""));
    if let Some(either) = kind.split_once(" | ").filter(|_| head != "each") {
        return json!({ "anyOf": [expand(either.0, system), expand(either.1, system)] });
    }
    match head {
        "text" => json!({ "type": "string" }),
        "flag" => json!({ "enum": [true, false, "none"] }),
        "number" => json!({ "type": ["number", "string"] }),
        "dice" => json!({ "type": ["integer", "string"], "examples": ["2D6", "1D4x10"] }),
        "levels" => json!({ "type": ["integer", "string", "array"], "items": { "type": ["integer", "string"] } }),
        "rulings" => object(system.rulings.iter().map(|it| (it.name.to_owned(), ruling(it))).collect()),
        "one" => json!({ "enum": rest.split(' ').chain(["none"]).collect::<indexmap::IndexSet<_>>() }),
        "name" => {
            let built_in = (system.content)().get(rest).map_or(&[][..], Node::entries);
            json!({ "type": "string", "examples": built_in.iter().map(|entry| &entry.key).collect::<Vec<_>>() })
        }
        "list" => json!({ "anyOf": [{ "type": "array", "items": expand(rest, system) }, expand(rest, system)] }),
        "each" => {
            json!({ "type": ["object", "string"], "pattern": "^none$", "additionalProperties": expand(rest, system) })
        }
        _ => match head.strip_prefix('@') {
            // In this draft of JSON Schema, a description beside a bare reference would be ignored.
            Some(table) => json!({ "allOf": [{ "$ref": format!("#/definitions/{}.{table}", system.name) }] }),
            None => {
                let (low, high) = head.split_once("..").expect("tests expand every kind");
                json!({ "type": ["integer", "string"], "minimum": typed(low), "maximum": typed(high) })
            }
        },
    }
}

fn ruling(ruling: &Ruling) -> Value {
    let values = ruling.values.map(typed);
    let description = format!("Default {}. Otherwise: {}", values[0], ruling.meaning);
    match ruling.range {
        Some((low, high)) => {
            json!({ "type": ["integer", "string"], "minimum": low, "maximum": high, "description": description })
        }
        None => json!({ "enum": values, "description": description }),
    }
}

/// A word as a number or a truth value, if it is one.
fn typed(word: &str) -> Value {
    word.parse().unwrap_or_else(|_| word.into())
}
