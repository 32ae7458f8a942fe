//! One changed value of a document, typed as `--set PATH=VALUE` or made by a study.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use super::diagnostic::{InputError, Place};
use super::tree::{Node, Value, written_key};

/// No document is deeper.
const MAX_PATH: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub path: Vec<String>,
    pub value: Node,
}

impl Edit {
    /// An error in the value shows the edit as `--set` would take it.
    pub fn new(path: &[impl AsRef<str>], value: impl Into<Value>) -> Edit {
        let path: Vec<String> = path.iter().map(|key| key.as_ref().to_owned()).collect();
        let value = value.into();
        let place = Place::whole("edit", &format!("{}={value}", path.join(".")));
        Edit { path, value: Node { value, place: place.clone() }.placed_at(&place) }
    }

    /// Takes a value away.
    pub fn none(path: &[&str]) -> Edit {
        Edit::new(path, Value::text("none"))
    }

    pub fn list(path: &[&str], names: &[impl AsRef<str>]) -> Edit {
        let place = Place::whole("edit", "");
        let item = |name| Node { value: Value::text(name), place: place.clone() };
        Edit::new(path, Value::List(names.iter().map(AsRef::as_ref).map(item).collect()))
    }

    /// The path as `--set` takes it.
    pub fn written_path(&self) -> String {
        self.path.iter().map(|key| written_key(key)).collect::<Vec<_>>().join(".")
    }
}

impl Eq for Edit {}

impl Hash for Edit {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.path.hash(state);
    }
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
        write!(f, "{}={}", self.written_path(), self.value)
    }
}
