//! Holds the schema to the readers, by what their errors say that they would accept.

use std::collections::BTreeSet;

use super::*;
use crate::scenario::Draft;

struct Probe {
    base: Draft,
    tables: Node,
    visited: BTreeSet<String>,
}

impl Probe {
    /// The errors of the base scenario with `value` in the hole (`%`) of `frame`.
    fn errors(&self, frame: &str, value: &str) -> String {
        let mut draft = self.base.clone();
        let text = frame.replace('%', value);
        draft.root.patch(&Node::parse_value(&text, &draft.root.place.clone()).unwrap());
        draft.resolve().err().unwrap_or_else(|| panic!("{text} is accepted")).to_string()
    }

    /// The words that the reader offers in the place of nonsense.
    fn offered(&self, frame: &str, value: &str) -> BTreeSet<String> {
        let errors = self.errors(frame, value);
        let list = errors.split("`zzqq`: use one of ").nth(1).unwrap_or_else(|| panic!("{frame}: {errors}"));
        let list = list.split(['\n', '(']).next().unwrap();
        list.split('`').skip(1).step_by(2).map(str::to_owned).collect()
    }

    fn walk(&mut self, kind: &str, frame: &str) {
        let (head, rest) = kind.split_once(' ').unwrap_or((kind, ""));
        if let Some((one, other)) = kind.split_once(" | ").filter(|_| head != "each") {
            self.walk(one, frame);
            self.walk(other, frame);
        } else if head == "list" {
            self.walk(rest, &frame.replace('%', "[%]"));
        } else if head == "each" {
            self.walk(rest, &frame.replace('%', "{ punch = % }"));
        } else if head == "one" {
            assert_eq!(self.offered(frame, "\"zzqq\""), rest.split(' ').map(str::to_owned).collect(), "{frame}");
        } else if let Some((low, high)) = head.split_once("..") {
            let errors = self.errors(frame, "-9999");
            assert!(errors.contains(&format!("from {low} to {high},")), "{frame}: {errors}");
        } else if let Some(name) = head.strip_prefix('@').filter(|name| self.visited.insert((*name).to_owned())) {
            let table = self.tables.get(name).unwrap().clone();
            // Readers take `extends` and a style's levels before they look at the other keys.
            let is_listed = |key: &String| key != "extends" && key.parse::<u8>().is_err();
            let described: BTreeSet<_> = keys(&table).map(|(key, ..)| key.to_owned()).filter(is_listed).collect();
            let read: BTreeSet<_> = self.offered(frame, "{ zzqq = 1 }").into_iter().filter(is_listed).collect();
            assert_eq!(described, read, "the schema's [{name}] of {} is out of step", self.base.system.name);
            keys(&table).for_each(|(key, kind, _)| self.walk(kind, &frame.replace('%', &format!("{{ {key} = % }}"))));
        }
    }
}

#[test]
fn the_schema_has_the_readers_keys_words_and_ranges() {
    for system in SYSTEMS {
        let keys = if system.fighter_keys.contains(&"style") { "{ style = \"basic\" }" } else { "{}" };
        let text = format!("system = \"{}\"\n[fighters]\nA = {keys}\nB = {keys}", system.name);
        let mut probe =
            Probe { base: Draft::parse("base", &text).unwrap(), tables: tables(system), visited: BTreeSet::new() };
        probe.walk("@scenario", "%");
        assert_eq!(probe.visited, probe.tables.entries().iter().map(|table| table.key.clone()).collect());
    }
}

#[test]
fn kinds_expand_to_json_schema() {
    let definitions = &json_schema()["definitions"];
    assert_eq!(definitions["palladium.fighter"]["properties"]["level"]["maximum"], 15);
    let rulings = &definitions["palladium.scenario"]["properties"]["rulings"]["properties"];
    assert_eq!(rulings["natural_1_misses"]["enum"], json!([false, true]));
    let styles = definitions["palladium.fighter"]["properties"]["style"]["examples"].as_array().unwrap();
    assert!(styles.contains(&json!("martial-arts")));
}
