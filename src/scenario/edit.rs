//! `--set PATH=VALUE`: one changed value of a scenario or of the built-in content.

use std::fmt;
use std::str::FromStr;

use super::Draft;
use super::draft::proper_name;
use crate::input::{Entry, InputError, Map, Node, Place, Problems, Value, same_name, unknown};

/// No document is deeper.
const MAX_PATH: usize = 8;

#[derive(Clone, Debug)]
pub struct Edit {
    pub path: Vec<String>,
    pub value: Node,
}

impl FromStr for Edit {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Edit, InputError> {
        let place = Place::whole("--set", text);
        let malformed = || InputError::at(&place, "write an edit as PATH=VALUE, such as `fighters.Basic.ps=18`");
        let (mut path, mut rest) = (Vec::new(), text.trim_start());
        loop {
            // A name with a dot or an equals sign in it is quoted, as in TOML.
            let mut quoted = serde_json::Deserializer::from_str(rest).into_iter::<String>();
            let (key, length) = match quoted.next() {
                Some(Ok(key)) => (key, quoted.byte_offset()),
                _ => rest.find(['.', '=']).map(|end| (rest[..end].trim().to_owned(), end)).ok_or_else(malformed)?,
            };
            if key.is_empty() || path.len() == MAX_PATH {
                return Err(malformed());
            }
            path.push(key);
            match rest[length..].trim_start().split_at_checked(1) {
                Some((".", more)) => rest = more.trim_start(),
                Some(("=", value)) if !value.trim().is_empty() => {
                    return Ok(Edit { path, value: Node::parse_value(value.trim(), &place)? });
                }
                _ => return Err(malformed()),
            }
        }
    }
}

/// As `--set` takes it.
impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keys: Vec<String> = self.path.iter().map(|key| self.entry(key, self.value.clone()).written_key()).collect();
        write!(f, "{}={}", keys.join("."), self.value)
    }
}

impl Edit {
    fn entry(&self, key: &str, node: Node) -> Entry {
        Entry { key: key.to_owned(), place: self.value.place.clone(), node }
    }
}

impl Draft {
    pub fn edited(&self, edits: &[Edit]) -> Result<Draft, InputError> {
        let mut draft = self.clone();
        edits.iter().try_for_each(|edit| draft.apply(edit))?;
        Ok(draft)
    }

    fn apply(&mut self, edit: &Edit) -> Result<(), InputError> {
        let refuse = |message: &str| InputError::at(&edit.value.place, message);
        let mut path: Vec<&str> = edit.path.iter().map(String::as_str).collect();
        match &mut path[..] {
            [key] if same_name(key, "system") => {
                return Err(refuse("the system cannot be changed: write another scenario"));
            }
            [key] if same_name(key, "include") => {
                return Err(refuse("`include` cannot be changed from here: change it in the file"));
            }
            [section, name, ..] if same_name(section, "moves") => *name = proper_name(self.system, name),
            _ => {}
        }
        // A mistyped name would quietly define something that nobody uses. A whole new one is set as a table.
        if let [section, name, _, ..] = path[..]
            && ["fighters", "tactics"].iter().chain(self.system.sections).any(|known| same_name(known, section))
            && self.root.get(section).and_then(|all| all.get(name)).is_none()
        {
            let known = self.root.get(section).map_or(&[][..], Node::entries).iter().map(|entry| &entry.key);
            return Err(refuse(&unknown(section.trim_end_matches('s'), name, known)));
        }
        if let [section, name, key, _, ..] = path[..]
            && let Some(inherited) = self.inherited(section, name, key)
        {
            self.set(&path[..3], inherited, edit)?;
        }
        self.set(&path, edit.value.clone(), edit)?;
        self.drop_rival_tactic(&path);
        Ok(())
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
        let all = self.root.get(section)?;
        let whole = all.get(name)?.extended(section, all.entries(), &Problems::default());
        let default = || self.root.get("defaults").filter(|_| same_name(section, "fighters"))?.get(key);
        whole.get(key).or_else(default).cloned()
    }

    fn set(&mut self, path: &[&str], value: Node, edit: &Edit) -> Result<(), InputError> {
        let empty = Node { value: Value::Table(Map::default()), place: edit.value.place.clone() };
        let mut node = &mut self.root;
        for key in path {
            if node.is_none() {
                *node = empty.clone();
            }
            let Value::Table(map) = &mut node.value else {
                let message = format!("`{key}` is not inside a table: set the whole of what comes before it");
                return Err(InputError::at(&edit.value.place, &message));
            };
            if map.get(key).is_none() {
                map.set(edit.entry(key, empty.clone()));
            }
            node = map.get_mut(key).expect("the key was just set");
        }
        *node = value;
        Ok(())
    }
}
