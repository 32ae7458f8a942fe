//! The events on the ways through steps.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::duel::{Action, Incident, Side};
use crate::engine::budget::map_bytes;

/// Something to tally.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Event {
    Incident(Side, Incident),
    Chose(Side, Action),
}

/// A list of events, as its place in a [`Journal`]. 0 is the empty list.
pub type Events = u32;

/// Lists of events, each stored once as a shorter list and one more event.
#[derive(Clone, Default)]
pub struct Journal {
    lists: IndexSet<(Events, Event), FxBuildHasher>,
}

impl Journal {
    pub fn bytes(&self) -> u64 {
        map_bytes::<(Events, Event)>(self.lists.len())
    }

    /// Every list has a number below this.
    pub fn count(&self) -> usize {
        1 + self.lists.len()
    }

    pub fn with(&mut self, events: Events, event: Event) -> Events {
        1 + self.lists.insert_full((events, event)).0 as Events
    }

    /// A list's events, from the last to the first.
    pub fn read(&self, mut events: Events) -> impl Iterator<Item = Event> {
        std::iter::from_fn(move || {
            let (earlier, event) = self.lists[events.checked_sub(1)? as usize];
            events = earlier;
            Some(event)
        })
    }
}
