//! A draft under edits.

use super::by_level;
use super::document::remove_unwanted;
use super::draft::Draft;
use super::house_rules::stray_number;
use super::roster::whole_fighter;
use crate::input::{Edit, Entry, Form, InputError, Keys, Map, Node, Problems, Shape, Value, same_name, unknown};

impl Draft {
    pub fn edited(&self, edits: &[Edit]) -> Result<Draft, InputError> {
        let mut draft = self.clone();
        edits.iter().try_for_each(|edit| draft.apply(edit))?;
        Ok(draft)
    }

    /// A path in full, with each key as the table of fields spells it.
    pub fn proper_path(&self, path: &[String]) -> Vec<String> {
        self.follow(path).0
    }

    /// The same, with the form and the shape of what it leads to.
    fn follow(&self, path: &[String]) -> (Vec<String>, Option<&'static Form>, Option<&'static Shape>) {
        let (mut keys, mut form, mut shape) = (Vec::new(), Some(self.form()), None);
        for key in &self.full_path(path) {
            let key = form.and_then(|form| form.proper_key(key)).unwrap_or(key);
            shape = form.and_then(|form| form.field(key)).map(|field| &field.shape);
            form = form.and_then(|form| form.inner(key));
            keys.push(key.to_owned());
        }
        (keys, form, shape)
    }

    fn apply(&mut self, edit: &Edit) -> Result<(), InputError> {
        let refuse = |message: &str| InputError::at(&edit.value.place, message);
        let (keys, form, shape) = self.follow(&edit.path);
        let (path, mut value) = (Vec::from_iter(keys.iter().map(String::as_str)), edit.value.clone());
        form.inspect(|form| value.respell(form));
        if let Some(names) = shape.and_then(|shape| self.listed(&value, shape)) {
            value.value = Value::List(names);
        }
        match path[..] {
            [section, name, key, number] if same_name(section, "rules") && same_name(key, "numbers") => {
                if let Some(why) = self.rule(name).ok().and_then(|rule| stray_number(&rule.node, number)) {
                    return Err(refuse(&why));
                }
            }
            [key] if same_name(key, "system") => {
                return Err(refuse("the system cannot be changed: write another scenario"));
            }
            [key] if same_name(key, "include") => {
                return Err(refuse("`include` cannot be changed from here: change it in the file"));
            }
            _ => {}
        }
        // A mistyped name would quietly define something that nobody uses. A whole new one is set as a table.
        if let [section, name, ref inside @ ..] = path[..]
            && (!inside.is_empty() || value.is_none())
            && self.form().holds_names(section)
            && self.root.get(section).and_then(|all| all.get(name)).is_none()
        {
            return Err(refuse(&self.unknown_name(section, name)));
        }
        if let [section, name, key, _, ..] = path[..]
            && let Some(inherited) = self.inherited(section, name, key)
        {
            self.set(&path[..3], inherited, edit)?;
        }
        if let [section, team, _] = path[..]
            && same_name(section, "teams")
            && let Some(counted) = self.counted(team)
        {
            self.set(&path[..2], counted, edit)?;
        }
        self.set(&path, value, edit)?;
        self.drop_rival_tactic(&path);
        let form = self.form();
        remove_unwanted(&mut self.root, form);
        Ok(())
    }

    /// The names in `wounds,bleeding`, where a list of names is wanted and nothing has that very name.
    fn listed(&self, value: &Node, shape: &Shape) -> Option<Vec<Node>> {
        let Shape::List(item) = shape else { return None };
        let (&Shape::Name(section), Some(text)) = (&**item, value.as_text()) else { return None };
        let is_list = text.contains(',') && self.root.get(section).is_none_or(|all| all.get(text).is_none());
        let names = text.split(',').map(str::trim).filter(|name| !name.is_empty());
        is_list.then(|| names.map(|name| Node { value: Value::text(name), place: value.place.clone() }).collect())
    }

    /// A team that is written as a list, as a table of numbers, so that one of them can be set.
    fn counted(&self, team: &str) -> Option<Node> {
        let list = self.root.get("teams")?.get(team).filter(|team| team.as_table().is_none())?;
        let mut members = Map::default();
        for item in list.items() {
            let (name, whole) = (item.as_text()?, |node: &Node| node.value.as_whole());
            let his = self.inherited("fighters", name, "count").as_ref().and_then(whole).unwrap_or(1);
            let count = members.get(name).and_then(whole).unwrap_or(0).saturating_add(his);
            members.set(Entry::new(name, Node { value: count.into(), place: item.place.clone() }));
        }
        Some(Node { value: Value::table(members), place: list.place.clone() })
    }

    /// The message for a name that a top-level table lacks.
    pub fn unknown_name(&self, section: &str, name: &str) -> String {
        unknown(section.trim_end_matches('s'), name, self.root.entries_of(section).iter().map(|entry| &entry.key))
    }

    /// A fighter's `tactic` and `tactics` are one setting, so setting either replaces the other.
    fn drop_rival_tactic(&mut self, path: &[&str]) {
        let (owner, key) = match path {
            [section, _, key] if same_name(section, "fighters") => (&path[..2], key),
            [section, key] if same_name(section, "defaults") => (&path[..1], key),
            _ => return,
        };
        let Some((_, rival)) =
            [("tactic", "tactics"), ("tactics", "tactic")].into_iter().find(|it| same_name(it.0, key))
        else {
            return;
        };
        let owner = owner.iter().try_fold(&mut self.root, |node, key| node.as_table_mut()?.get_mut(key));
        owner.and_then(Node::as_table_mut).and_then(|keys| keys.remove(rival));
    }

    /// A key's value with what `extends` and `[defaults]` bring, so that an edit inside it keeps the rest.
    pub fn inherited(&self, section: &str, name: &str, key: &str) -> Option<Node> {
        self.whole(section, name)?.get(key).cloned()
    }

    /// One table of a top-level table, with all the keys that it inherits.
    pub fn whole(&self, section: &str, name: &str) -> Option<Node> {
        let (all, unheard) = (self.root.get(section)?.as_table()?, Problems::default());
        let entry = all.entry(name)?;
        Some(match same_name(section, "fighters") {
            true => whole_fighter(entry, &all.entries, &self.root, &unheard),
            false => entry.node.extended(section, &all.entries, &unheard),
        })
    }

    /// All the keys of a fighter, with the numbers that he has at this level.
    pub fn fighter_at(&self, name: &str, level: i32) -> Option<Node> {
        let (node, problems) = (self.whole("fighters", name)?, &Problems::default());
        let keys = Keys { node: &node, form: self.form().inner("defaults")?, problems };
        by_level::worked_out(keys, [level]).pop().or(Some(node))
    }

    fn set(&mut self, path: &[&str], value: Node, edit: &Edit) -> Result<(), InputError> {
        let empty = Node { value: Value::table(Map::default()), place: edit.value.place.clone() };
        let mut node = &mut self.root;
        for key in path {
            if node.is_none() {
                *node = empty.clone();
            }
            let Some(map) = node.as_table_mut() else {
                let message = format!("`{key}` is not inside a table: set the whole of what comes before it");
                return Err(InputError::at(&edit.value.place, &message));
            };
            if map.get(key).is_none() {
                map.set(Entry::new(key, empty.clone()));
            }
            node = map.get_mut(key).expect("the key was just set");
        }
        *node = value;
        Ok(())
    }
}
