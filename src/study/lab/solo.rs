//! One fighter at one level, in a scenario of his own: an edit to his style or his moves there leaves his foes alone.

use crate::input::{Edit, Entry, InputError, Map, Node, Value};
use crate::scenario::{Draft, Entrant};
use crate::systems::knobs::Subject;

pub struct Solo<'a> {
    entrant: &'a Entrant,
    draft: Draft,
    /// His keys, with the numbers of his level.
    keys: Node,
}

impl<'a> Solo<'a> {
    pub fn new(draft: &Draft, entrant: &'a Entrant) -> Solo<'a> {
        let name = entrant.key.as_str();
        let keys = draft.whole("fighters", name).expect("an entrant is one of the fighters");
        let mut edits = vec![
            Edit::new(&["fighters"], Value::table(Map { entries: vec![Entry::new(name, keys)] })),
            Edit::new(&["fighters", name, "level"], entrant.level),
            Edit::new(&["matchups"], Value::List(vec![Edit::list(&[], &[name, name]).value])),
            Edit::none(&["teams"]),
            Edit::none(&["levels"]),
            Edit::none(&["defaults"]),
        ];
        if entrant.name != entrant.key {
            edits.push(Edit::new(&["fighters", name, "tactic"], Value::text(&entrant.tactic_name)));
        }
        let draft = draft.edited(&edits).expect("each path leads through tables");
        Solo { entrant, keys: draft.fighter_at(name, entrant.level).expect("he was put there"), draft }
    }

    pub fn subject(&self) -> Subject<'_> {
        let (root, name) = (&self.draft.root, self.entrant.key.as_str());
        Subject { root, name, keys: &self.keys, level: self.entrant.level, fighter: &*self.entrant.fighter }
    }

    /// Takes a house rule from him, whatever carries it.
    pub fn without_rule(&self, name: &str) -> Vec<Edit> {
        self.draft.without_rule(name)
    }

    /// Sets one of his own keys.
    pub fn set(&self, key: &str, value: impl Into<Value>) -> Edit {
        Edit::new(&["fighters", &self.entrant.key, key], value)
    }

    /// Only what he uses is read again. He keeps his name, and so the dice of his matchups.
    pub fn edited(&self, edits: &[Edit]) -> Result<Entrant, InputError> {
        if edits.is_empty() {
            return Ok(self.entrant.clone());
        }
        let scenario = self.draft.variant(edits)?;
        Ok(Entrant { name: self.entrant.name.clone(), ..Entrant::clone(&scenario.entrants[0]) })
    }
}
