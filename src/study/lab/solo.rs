//! One fighter at one level, in a scenario of his own: an edit to his style or his moves there leaves his foes alone.

use crate::input::{Edit, InputError, Map, Node, Problems, Value};
use crate::scenario::{Draft, Entrant};
use crate::systems::knobs::Subject;

pub struct Solo<'a> {
    entrant: &'a Entrant,
    draft: Draft,
}

impl<'a> Solo<'a> {
    pub fn new(draft: &Draft, entrant: &'a Entrant) -> Solo<'a> {
        let fighters = draft.root.get("fighters").expect("an entrant is one of the fighters");
        let own = fighters.get(&entrant.key).expect("an entrant is one of the fighters");
        let whole = own.extended("fighter", fighters.entries(), &Problems::default());
        let mut keys = Map::default();
        let defaults = draft.root.get("defaults").map_or(&[][..], Node::entries);
        defaults.iter().chain(whole.entries()).for_each(|entry| keys.set(entry.clone()));
        keys.remove("tactics");

        let name = entrant.key.as_str();
        let mut settings = vec![
            Edit::new(&["fighters"], Value::Table(Map::default())),
            Edit::new(&["fighters", name], Value::Table(keys)),
            Edit::new(&["fighters", name, "level"], entrant.level),
            Edit::new(&["matchups"], Value::List(vec![Edit::list(&[], &[name, name]).value])),
            Edit::none(&["levels"]),
            Edit::none(&["defaults"]),
        ];
        if entrant.name != entrant.key {
            settings.push(Edit::new(&["fighters", name, "tactic"], Value::text(&entrant.tactic_name)));
        }
        Solo { entrant, draft: draft.edited(&settings).expect("each path leads through tables") }
    }

    pub fn subject(&self) -> Subject<'_> {
        let (root, name) = (&self.draft.root, self.entrant.key.as_str());
        let keys = root.get("fighters").and_then(|fighters| fighters.get(name)).expect("he was put there");
        Subject { root, name, keys, level: self.entrant.level, fighter: &*self.entrant.fighter }
    }

    /// Sets one of his own keys.
    pub fn set(&self, key: &str, value: impl Into<Value>) -> Edit {
        Edit::new(&["fighters", &self.entrant.key, key], value)
    }

    /// He keeps his name, and so the dice of his matchups.
    pub fn edited(&self, settings: &[Edit]) -> Result<Entrant, InputError> {
        if settings.is_empty() {
            return Ok(self.entrant.clone());
        }
        let scenario = self.draft.edited(settings)?.resolve()?;
        Ok(Entrant { name: self.entrant.name.clone(), ..Entrant::clone(&scenario.entrants[0]) })
    }
}
