//! The table of fields as a JSON Schema, for editors.

use indexmap::IndexSet;
use serde_json::{Map, Value, json};

use super::fields;
use crate::input::field::Usual;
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
        "definitions": definitions,
    })
}

/// Writes the forms of one system.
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
            let schema = self.field(field);
            field.names.iter().for_each(|name| table["properties"][name] = schema.clone());
        }
        let name = format!("{}.{}", self.system.name, form.name);
        self.definitions.insert(name.clone(), table);
        // In this draft of JSON Schema, a description beside a bare reference would be ignored.
        json!({ "allOf": [{ "$ref": format!("#/definitions/{name}") }] })
    }

    fn field(&mut self, field: &Field) -> Value {
        let mut schema = self.shape(&field.shape);
        schema["description"] = match &field.usual {
            Usual::Nothing => field.meaning.clone().into(),
            Usual::Value(value) => format!("{} Default: `{value}`.", field.meaning).into(),
            Usual::Described(words) => format!("{} Default: {words}.", field.meaning).into(),
        };
        schema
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
                let typed = |word: &str| word.parse().unwrap_or_else(|_| Value::from(word));
                json!({ "enum": Value::from_iter(words.into_iter().map(typed)) })
            }
            Shape::Name(section) => {
                let built_in = (self.system.content)().entries_of(section).iter().map(|entry| entry.key.as_str());
                json!({ "type": "string", "examples": Value::from_iter(built_in) })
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
