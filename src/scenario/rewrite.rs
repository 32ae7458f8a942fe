//! A scenario's own text with some edits made in it. Its comments, its order and its spellings stay.

use std::path::Path;

use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike};

use super::comments::restored;
use super::draft::Draft;
use crate::input::{Edit, Entry, Form, InputError, Node, Role, Value, same_name};

/// A longer list is written an item a line.
const MAX_LINE: usize = 100;

impl Draft {
    /// The text of this draft's file, changed so that it plays as it would under these edits. Edits that the draft has
    /// already taken count only if they are given again.
    pub fn rewritten(&self, edits: &[Edit]) -> Result<String, InputError> {
        let read = |text: &str| Draft::read(&self.name, text, Some(Path::new(&self.name)), &self.files);
        let refuse = |why: &str| InputError::new(format!("the edits cannot be written into {}: {why}", self.name));
        let text = &self.root.place.source.text;
        let wanted = read(text)?.edited(edits)?;
        let mut document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| refuse(error.message()))?;
        // A key that is taken out of the file may uncover a built-in or included one, which the second pass covers.
        for _ in 0..2 {
            let now = read(&document.to_string())?;
            reconcile(document.as_item_mut(), &now.root, &wanted.root, Some(self.form()), 0);
        }
        let text = restored(text, &document.to_string());
        let sheets = |draft: &Draft| -> Result<_, InputError> {
            let scenario = draft.variant(&[])?;
            // A sheet only names its house rules.
            let mut rules = scenario.inputs();
            rules.retain(|path, value| path.starts_with("rules.") && value != "\"none\"");
            Ok((Vec::from_iter(scenario.entrants.iter().map(|entrant| entrant.sheet())), rules))
        };
        if sheets(&wanted)? != sheets(&read(&text)?)? {
            return Err(refuse("its fighters would not be the same; make the edits by hand"));
        }
        Ok(text)
    }

    /// The text of this draft's file without what it says at a path, so that whatever lies under the file shows there.
    pub fn unwritten(&self, path: &[String]) -> String {
        let text = &self.root.place.source.text;
        let Ok(mut document) = text.parse::<DocumentMut>() else { return text.clone() };
        let known =
            self.form().field(path.first().map_or("", String::as_str)).is_some_and(|it| it.role == Role::Content);
        let built_in = Some((self.system.content)()).filter(|_| known);
        remove(document.as_item_mut(), path, Some(self.form()), built_in);
        restored(text, &document.to_string())
    }
}

/// Takes a key out, and with it each table that is left empty where it only patched the `built_in` content.
fn remove(item: &mut Item, path: &[String], form: Option<&Form>, built_in: Option<&Node>) {
    let (Some(table), [key, rest @ ..]) = (item.as_table_like_mut(), path) else { return };
    let (spelling, built_in) = (spelt(table, key, form), built_in.and_then(|it| it.get(key)));
    let Some(inner) = table.get_mut(&spelling) else { return };
    remove(inner, rest, form.and_then(|form| form.inner(key)), built_in);
    let is_idle = built_in.is_some() && inner.as_table_like().is_some_and(|it| it.is_empty());
    if rest.is_empty() || is_idle {
        table.remove(&spelling);
        if let Some(table) = item.as_inline_table_mut().filter(|table| !table.to_string().contains('\n')) {
            table.fmt();
        }
    }
}

/// The same for a list of tables under `[[headings]]`. A table that is still wanted is left as it is.
fn reconcile_list(tables: &mut ArrayOfTables, now: &[Node], wanted: &Node, form: Option<&Form>) {
    let nothing = Node { value: Value::table(Default::default()), place: wanted.place.clone() };
    let table = |(at, node): (usize, &Node)| {
        let known = if now.len() == wanted.items().len() { Some(at) } else { now.iter().position(|it| it == node) };
        let mut item = Item::Table(known.and_then(|at| tables.get(at)).cloned().unwrap_or_default());
        reconcile(&mut item, known.map_or(&nothing, |at| &now[at]), node, form, 2);
        item.into_table().ok()
    };
    *tables = wanted.items().iter().enumerate().filter_map(table).collect();
}

/// Only a table that `has_lines`, one for each key, has room for a list of several.
fn written(node: &Node, has_lines: bool) -> String {
    match &node.value {
        Value::List(items) if has_lines && node.to_string().len() > MAX_LINE => {
            format!("[\n{}]", items.iter().map(|item| format!("    {item},\n")).collect::<String>())
        }
        _ => node.to_string(),
    }
}

/// Changes a table of the file, which with all that lies under it reads as `now`, so that it reads as `wanted`.
fn reconcile(item: &mut Item, now: &Node, wanted: &Node, form: Option<&Form>, depth: usize) {
    // Books and the built-in content write a row on one line, under the heading of its style.
    let (has_headings, has_lines) = (depth < 2 && item.is_table(), item.is_table());
    let was_on_one_line =
        item.as_inline_table().filter(|table| !table.to_string().contains('\n')).map(InlineTable::len);
    let Some(table) = item.as_table_like_mut() else { return };
    for gone in now.entries().iter().filter(|it| wanted.get(&it.key).is_none() && !it.node.is_none()) {
        if table.remove(&spelt(table, &gone.key, form)).is_none() {
            table.insert(&gone.key, toml_edit::value("none"));
        }
    }
    for Entry { key, node, .. } in wanted.entries().iter().filter(|it| now.get(&it.key) != Some(&it.node)) {
        let (spelling, inner) = (spelt(table, key, form), form.and_then(|form| form.inner(key)));
        let old = now.get(key).filter(|old| old.as_table().is_some());
        let are_tables = matches!(&node.value, Value::List(items) if !items.is_empty())
            && node.items().iter().all(|it| it.as_table().is_some());
        let item = table.entry(&spelling).or_insert_with(|| match node.as_table() {
            None if are_tables && depth == 0 => Item::ArrayOfTables(ArrayOfTables::new()),
            Some(map) if has_headings && !map.entries.is_empty() => {
                let mut heading = Table::new();
                heading.set_implicit(true);
                Item::Table(heading)
            }
            _ => toml_edit::value(InlineTable::new()),
        });
        if node.as_table().is_some() && item.is_table_like() {
            let nothing = Node { value: Value::table(Default::default()), place: node.place.clone() };
            reconcile(item, old.unwrap_or(&nothing), node, inner, depth + 1);
        } else if let Some(tables) = item.as_array_of_tables_mut().filter(|_| are_tables) {
            let now = now.get(key).filter(|_| !tables.is_empty()).map_or(&[][..], Node::items);
            reconcile_list(tables, now, node, inner);
        } else if let Ok(mut value) = written(node, has_lines).parse::<toml_edit::Value>() {
            // The comment after a value belongs to it.
            item.as_value().inspect(|old| *value.decor_mut() = old.decor().clone());
            *item = Item::Value(value);
        }
    }
    if let Some(table) = item.as_inline_table_mut().filter(|it| was_on_one_line.is_some_and(|keys| keys != it.len())) {
        table.fmt();
    }
}

/// A key as the file spells it, if it has that key.
fn spelt(table: &dyn TableLike, key: &str, form: Option<&Form>) -> String {
    let is_meant = |own: &&str| same_name(form.and_then(|form| form.proper_key(own)).unwrap_or(own), key);
    table.iter().map(|(own, _)| own).find(is_meant).unwrap_or(key).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    const MINE: &str = r#"# My game.
system = "palladium"

[styles.street]            # learned the hard way
extends = "expert"
3 = { strike = 2, damage = 3 }   # too much?

[defaults]
bonus = { parry = 1 }

[fighters]
Kid = { style = "street", level = 8, HP = 20 }
Monk = { style = "basic", level = 8 }
"#;

    fn rewritten(text: &str, edits: &[&str]) -> String {
        let edits: Vec<Edit> = edits.iter().map(|edit| edit.parse().unwrap()).collect();
        Draft::parse("mine.toml", text).unwrap().rewritten(&edits).unwrap()
    }

    #[test]
    fn a_value_changes_where_it_stands_and_all_else_stays() {
        assert_eq!(rewritten(MINE, &[]), MINE);
        let expected = MINE.replace("damage = 3", "damage = 1").replace("HP = 20", "HP = 25");
        assert_eq!(rewritten(MINE, &["styles.street.3.damage=1", "fighters.kid.hit_points=25"]), expected);
    }

    #[test]
    fn what_was_inherited_is_written_out_whole_and_what_was_built_in_is_patched() {
        let text =
            rewritten(MINE, &["styles.street.2.dodge=1", "fighters.Monk.bonus.roll=2", "styles.basic.7.damage=1"]);
        assert!(text.contains("# too much?\n2 = { parry = 3, dodge = 1 }\n"), "{text}");
        assert!(text.contains("level = 8, bonus = { parry = 1, roll = 2 } }"), "{text}");
        assert!(text.contains("[styles.basic]\n7 = { damage = 1 }\n"), "{text}");
    }

    #[test]
    fn a_row_that_is_emptied_hides_the_built_in_one_under_it() {
        let text = rewritten(&format!("{MINE}\n[styles.basic.7]\ndamage = 5\n"), &["styles.basic.7={}"]);
        assert!(text.ends_with("[styles.basic.7]\ndamage = \"none\"\n"), "{text}");
    }

    #[test]
    fn a_list_of_tables_keeps_its_headings() {
        let text = format!("{MINE}\n[[expect]] # fair\nmin = 0.2\n\n[[expect]]\nmetric = 'draw'\nmax = 0.1\n");
        assert_eq!(
            rewritten(&text, &["expect=[{ min = 0.3 }, { metric = 'draw', max = 0.1 }]"]),
            text.replace("0.2", "0.3")
        );
        assert!(rewritten(MINE, &["expect=[{ min = 0.3 }]"]).ends_with("\n[[expect]]\nmin = 0.3\n"));
    }

    #[test]
    fn a_patch_that_is_taken_out_leaves_no_trace() {
        let patched = rewritten(MINE, &["styles.basic.7.damage=1"]);
        let path = ["styles", "basic", "7", "damage"].map(str::to_owned);
        assert_eq!(Draft::parse("mine.toml", &patched).unwrap().unwritten(&path), MINE);
    }

    #[test]
    fn a_move_keeps_the_name_under_which_the_file_changes_it() {
        let text = "system = 'blocking-pool'\nmoves.flourish.cost = 5\n[fighters]\nA = {}\nB = {}\n";
        assert_eq!(rewritten(text, &["moves.haymaker.cost=3"]), text.replace("= 5", "= 3"));
    }
}
