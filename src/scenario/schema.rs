//! The table of fields as a JSON Schema, for editors.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value, json};

use super::fields;
use crate::input::field::{Usual, table};
use crate::input::{Field, Form, Shape};
use crate::systems::{SYSTEMS, System};

pub fn json_schema() -> Value {
    let mut definitions = Map::new();
    let by_system = SYSTEMS.map(|system| {
        json!({
            "if": { "properties": { "system": { "const": system.name } }, "required": ["system"] },
            "then": Writer { system, definitions: &mut definitions }.table(fields::scenario(system)),
        })
    });
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A duelsim scenario",
        "type": "object",
        "properties": { "system": { "enum": SYSTEMS.map(|system| system.name) } },
        "allOf": by_system,
        // Taplo checks by `if` and `then`, but takes no hints from them. Beside `true`, these hints forbid nothing.
        "anyOf": [all_hints(), true],
        "definitions": definitions,
    })
}

fn all_hints() -> Value {
    let scenarios = SYSTEMS.map(|system| (system, table(fields::scenario(system).clone())));
    let mut all = hints(&scenarios.each_ref().map(|(system, field)| (*system, field)));
    // Taplo 0.10 loses its way in `[[expect]]`: it completes a key from one list deeper, and explains it from the top.
    let expectation = all["properties"]["expect"]["items"].clone();
    for (key, hint) in expectation["properties"].as_object().into_iter().flatten() {
        all["patternProperties"][format!("^{key}$")]["description"] =
            format!("In `[[expect]]`: {}", hint["description"].as_str().unwrap_or_default()).into();
    }
    all["properties"]["expect"]["items"]["items"] = expectation;
    all
}

/// What an editor offers and explains at one key, given the field that each system has there.
fn hints(fields: &[(&System, &Field)]) -> Value {
    let mut hint = json!({});
    let values: IndexSet<Value> = fields.iter().flat_map(|(system, field)| offered(&field.shape, system)).collect();
    if !values.is_empty() {
        hint["enum"] = Value::from_iter(values);
    }
    let (mut named, mut any) = (IndexMap::<&str, Vec<_>>::new(), Vec::new());
    for (system, form) in fields.iter().filter_map(|&(system, field)| Some((system, field.shape.form()?))) {
        hint["type"] = "object".into();
        any.extend(form.any.as_deref().map(|field| (system, field)));
        for field in &form.fields {
            field.names.iter().for_each(|name| named.entry(name).or_default().push((system, field)));
        }
    }
    if !any.is_empty() {
        hint["additionalProperties"] = hints(&any);
    }
    for (name, fields) in named {
        // The rows of all levels are alike, and are written once.
        let (place, key) =
            if name.parse::<u8>().is_ok() { ("patternProperties", "^[0-9]+$") } else { ("properties", name) };
        hint[place][key] = hints(&fields);
        let is_shared =
            fields.len() == SYSTEMS.len() && fields.iter().all(|it| description(it.1) == description(fields[0].1));
        let by_system = fields.iter().map(|(system, field)| format!("{}: {}", system.name, description(field)));
        let words = if is_shared { description(fields[0].1) } else { by_system.collect::<Vec<_>>().join("\n\n") };
        hint[place][key]["description"] = words.into();
    }
    if !matches!(fields[0].1.shape, Shape::List(_)) {
        return hint;
    }
    // An editor offers whatever has the type of an array as a `[[heading]]`.
    if hint["type"] == "object" { json!({ "type": "array", "items": hint }) } else { json!({ "items": hint }) }
}

/// The words and the built-in names that it takes.
fn offered(shape: &Shape, system: &System) -> Vec<Value> {
    match shape {
        Shape::Flag => vec![true.into(), false.into()],
        Shape::Word(words) => words.iter().copied().map(typed).collect(),
        Shape::Name(section) => {
            (system.content)().entries_of(section).iter().map(|it| it.key.as_str().into()).collect()
        }
        Shape::List(item) => offered(item, system),
        Shape::Either(both) => both.iter().flat_map(|shape| offered(shape, system)).collect(),
        _ => Vec::new(),
    }
}

/// A word as a number or a truth value, if it is one.
fn typed(word: &str) -> Value {
    word.parse().unwrap_or_else(|_| word.into())
}

fn description(field: &Field) -> String {
    match &field.usual {
        Usual::Nothing => field.meaning.clone(),
        Usual::Value(value) => format!("{} Default: `{value}`.", field.meaning),
        Usual::Described(words) => format!("{} Default: {words}.", field.meaning),
    }
}

/// Writes what one system allows.
struct Writer<'a> {
    system: &'static System,
    definitions: &'a mut Map<String, Value>,
}

impl Writer<'_> {
    /// A table with these keys, or `"none"`, which takes an inherited one away.
    fn table(&mut self, form: &Form) -> Value {
        let mut table = json!({ "type": ["object", "string"], "pattern": "^none$" });
        if let Some(any) = &form.any {
            table["additionalProperties"] = self.shape(&any.shape);
            return table;
        }
        table["additionalProperties"] = false.into();
        for field in &form.fields {
            let mut schema = self.shape(&field.shape);
            schema["description"] = description(field).into();
            field.names.iter().for_each(|name| table["properties"][name] = schema.clone());
        }
        for (spelling, key) in &form.spellings {
            table["properties"][spelling] = table["properties"][key].clone();
        }
        let name = format!("{}.{}", self.system.name, form.name).replace([' ', '\''], "-");
        self.definitions.insert(name.clone(), table);
        // In this draft of JSON Schema, a description beside a bare reference would be ignored.
        json!({ "allOf": [{ "$ref": format!("#/definitions/{name}") }] })
    }

    fn shape(&mut self, shape: &Shape) -> Value {
        match shape {
            Shape::Text => json!({ "type": "string" }),
            Shape::Flag => json!({ "enum": [true, false, "none"] }),
            Shape::Whole(_) | Shape::Roll(_) => {
                let (low, high) = shape.range().map(|range| range.into_inner()).unzip();
                json!({ "type": ["integer", "string"], "minimum": low, "maximum": high })
            }
            Shape::Number | Shape::Rate(_) => json!({ "type": ["number", "string"] }),
            Shape::Dice => json!({ "type": ["integer", "string"], "examples": ["2D6", "1D4x10"] }),
            Shape::Levels => {
                json!({ "type": ["integer", "string", "array"], "items": { "type": ["integer", "string"] } })
            }
            Shape::Word(words) => {
                let words: IndexSet<&str> = words.iter().copied().chain(["none"]).collect();
                json!({ "enum": Value::from_iter(words.into_iter().map(typed)) })
            }
            Shape::Name(_) => {
                json!({ "type": "string", "examples": offered(shape, self.system) })
            }
            Shape::Table(form) => self.table(form),
            Shape::List(item) => {
                let item = self.shape(item);
                json!({ "anyOf": [{ "type": "array", "items": item }, item] })
            }
            Shape::Either(both) => json!({ "anyOf": [self.shape(&both[0]), self.shape(&both[1])] }),
        }
    }
}
