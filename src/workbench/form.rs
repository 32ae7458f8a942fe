//! The table of fields, and the values of a document, as the page's forms take them.

use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use crate::input::field::Usual;
use crate::input::{Field, Form, InputError, Node, Shape, Value, same_name};
use crate::scenario::form_of;
use crate::systems;

#[derive(Deserialize)]
pub struct Asked {
    system: String,
}

/// A system's fields, and its built-in content.
pub fn of_system(asked: Asked) -> Result<Json, InputError> {
    let system = systems::named(&asked.system).ok_or_else(|| InputError::new("there is no such system"))?;
    let (form, content) = (form_of(system), (system.content)());
    Ok(json!({ "form": described(form), "built_in": table(content, Some(form), content) }))
}

fn described(form: &Form) -> Json {
    let fields = form.fields.iter().flat_map(|it| it.names.iter().map(move |name| field(name, it)));
    json!({ "name": form.name, "fields": Vec::from_iter(fields), "any": form.any.as_ref().map(|any| field("", any)) })
}

fn field(key: &str, field: &Field) -> Json {
    let (usual, otherwise) = match &field.usual {
        Usual::Nothing => (None, None),
        Usual::Value(value) => (Some(plain(value)), None),
        Usual::Described(words) => (None, Some(words)),
    };
    json!({
        "key": key, "shape": shape(&field.shape), "meaning": field.meaning,
        "usual": usual, "otherwise": otherwise, "is_tuned": !field.steps.is_empty(),
    })
}

fn shape(it: &Shape) -> Json {
    match it {
        Shape::Text => json!({ "kind": "text" }),
        Shape::Flag => json!({ "kind": "flag" }),
        Shape::Whole(range) => json!({ "kind": "whole", "min": range.start(), "max": range.end() }),
        Shape::Roll(lowest) => json!({ "kind": "roll", "min": lowest, "max": 20 }),
        Shape::Number | Shape::Rate(_) => json!({ "kind": "number" }),
        Shape::Dice => json!({ "kind": "dice" }),
        Shape::Levels => json!({ "kind": "levels" }),
        Shape::Word(words) => json!({ "kind": "word", "words": words }),
        Shape::Name(section) => json!({ "kind": "name", "section": section }),
        Shape::Table(form) => json!({ "kind": "table", "form": described(form) }),
        Shape::List(item) => json!({ "kind": "list", "item": shape(item) }),
        Shape::Either(both) => json!({ "kind": "either", "shapes": both.each_ref().map(shape) }),
    }
}

fn plain(value: &Value) -> Json {
    match value {
        Value::Integer(number) => json!(number),
        Value::Float(number) => json!(number),
        Value::Bool(flag) => json!(flag),
        Value::Text(text) => json!(text),
        Value::List(items) => items.iter().map(|item| plain(&item.value)).collect(),
        Value::Table(map) => map.entries.iter().map(|it| (it.key.clone(), plain(&it.node.value))).collect(),
    }
}

/// A table with each key, word and name in its proper spelling, so that the page need know no other. The names are
/// those of `root`.
pub fn table(node: &Node, form: Option<&Form>, root: &Node) -> Json {
    let entry = |key: &String, node: &Node| {
        let field = form.and_then(|form| form.field(key));
        let proper = field.and_then(|field| field.names.iter().find(|name| same_name(name, key)));
        (proper.map_or(key.clone(), |name| (*name).to_owned()), value(node, field.map(|field| &field.shape), root))
    };
    Json::Object(node.entries().iter().map(|it| entry(&it.key, &it.node)).collect::<Map<_, _>>())
}

fn value(node: &Node, shape: Option<&Shape>, root: &Node) -> Json {
    match &node.value {
        Value::Table(_) => table(node, shape.and_then(Shape::form), root),
        Value::List(items) => items.iter().map(|item| value(item, shape, root)).collect(),
        _ if node.is_none() => json!("none"),
        Value::Text(text) => json!(shape.and_then(|shape| proper(text, shape, root)).unwrap_or(text)),
        other => plain(other),
    }
}

fn proper<'a>(text: &str, shape: &'a Shape, root: &'a Node) -> Option<&'a str> {
    match shape {
        Shape::Word(words) => words.iter().copied().find(|word| same_name(word, text)),
        Shape::Name(section) => Some(&root.get(section)?.as_table()?.entry(text)?.key),
        Shape::List(item) => proper(text, item, root),
        Shape::Either(both) => both.iter().find_map(|shape| proper(text, shape, root)),
        _ => None,
    }
}
