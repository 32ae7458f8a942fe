//! What a system declares of itself, so that engines, tallies and reports need know no game.

use serde::{Deserialize, Serialize};

/// A system's own ways to lose, incidents to count and number to watch, with its words for them.
#[derive(Debug)]
pub struct Terms {
    /// Beside damage, by the names that results give them. [`Cause::own`] counts through these.
    pub causes: &'static [&'static str],
    /// Beside strikes, hits and criticals. [`Incident::own`] counts through these.
    pub incidents: &'static [IncidentWords],
    pub gauge: Option<&'static Gauge>,
    pub price: Option<Price>,
    /// What the damage dealt in a duel does not count, as a caption lists it.
    pub beside_damage: &'static str,
    /// The fact on a sheet that lists what a fighter knows, if `duel` is to mention what both do.
    pub known_fact: Option<&'static str>,
    pub stock: Stock,
    /// What the narration calls a round, as a sentence has it.
    pub round: &'static str,
    /// What a [`Highlight::OddBlow`](super::Highlight) is, as a chart's key has it.
    pub odd_blow: Option<&'static str>,
}

/// The incident that a stronger attack usually costs. `worth` calls an attack that never brings it about a loophole.
#[derive(Clone, Copy, Debug)]
pub struct Price {
    pub incident: Incident,
    /// The heading over how often it comes about.
    pub column: &'static str,
    /// What a loophole does, after its name: "never provokes".
    pub never: &'static str,
    /// What its duels showed, after "with": "no opportunity attack provoked".
    pub none: &'static str,
}

/// The fighter that a bare name on the command line stands for.
#[derive(Debug)]
pub struct Stock {
    /// The top-level table that holds such names, and the fighter's key that takes one.
    pub section: &'static str,
    pub key: &'static str,
    /// His other keys, as a table in TOML.
    pub others: &'static str,
}

/// How results and reports speak of an incident.
#[derive(Debug)]
pub struct IncidentWords {
    pub name: &'static str,
    pub title: &'static str,
    /// What is counted, as a caption begins: "Opportunity attacks that each fighter offers".
    pub counted: &'static str,
}

/// The number that rules give to `Table::end_round`: how far side A is ahead in something other than health.
#[derive(Debug)]
pub struct Gauge {
    /// Such as "pool lead".
    pub name: &'static str,
    /// The heading under which a report shows it.
    pub question: &'static str,
    /// What it compares, in the plural: that is what a [`Bound`] limits.
    pub compares: &'static str,
    /// A move that costs this much of it or more is a big move.
    pub big_cost: i32,
}

/// Why a fighter lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cause(pub u8);

impl Cause {
    /// The most that a system may have, damage included.
    pub const MOST: usize = 8;
    /// He has no health left.
    pub const DAMAGE: Cause = Cause(0);
    pub const DAMAGE_NAME: &str = "damage";

    pub const fn own(index: u8) -> Cause {
        assert!(1 + (index as usize) < Cause::MOST);
        Cause(1 + index)
    }
}

/// An event that the rules must tell of, for tallies to count. Engines count choices and damage on their own.
///
/// `Rules::incident_name` names it, so the rules of one matchup may have more incidents than their system declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Incident(pub u8);

impl Incident {
    /// He rolled to hit.
    pub const STRIKE: Incident = Incident(0);
    /// His strike was neither a miss nor stopped.
    pub const HIT: Incident = Incident(1);
    /// His hit was critical.
    pub const CRITICAL: Incident = Incident(2);
    /// The names of those three, which every system has.
    pub const COMMON: [&str; 3] = ["strikes", "hits", "criticals"];

    pub const fn own(index: u8) -> Incident {
        Incident(Incident::COMMON.len() as u8 + index)
    }
}

impl Terms {
    pub fn cause_name(&self, cause: Cause) -> CauseName {
        CauseName::new(usize::from(cause.0).checked_sub(1).map_or(Cause::DAMAGE_NAME, |own| self.causes[own]))
    }

    pub fn incident_name(&self, incident: Incident) -> &'static str {
        let at = usize::from(incident.0);
        at.checked_sub(Incident::COMMON.len()).map_or_else(|| Incident::COMMON[at], |own| self.incidents[own].name)
    }
}

/// A cause as results name it, which means the same without its system at hand.
///
/// Shorter names sort first, which is the order of the endings in stored results.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct CauseName {
    length: usize,
    letters: [u8; CauseName::LONGEST],
}

impl CauseName {
    const LONGEST: usize = 24;

    pub fn new(name: &str) -> CauseName {
        let mut letters = [0; CauseName::LONGEST];
        letters[..name.len()].copy_from_slice(name.as_bytes());
        CauseName { length: name.len(), letters }
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.letters[..self.length]).expect("it was made from text")
    }

    /// As a sentence has it: "death blow".
    pub fn label(self) -> String {
        self.as_str().replace('_', " ")
    }
}

impl TryFrom<String> for CauseName {
    type Error = &'static str;

    fn try_from(name: String) -> Result<CauseName, &'static str> {
        (name.len() <= CauseName::LONGEST).then(|| CauseName::new(&name)).ok_or("no cause has so long a name")
    }
}

impl From<CauseName> for String {
    fn from(name: CauseName) -> String {
        name.as_str().to_owned()
    }
}

impl std::fmt::Debug for CauseName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.as_str())
    }
}

/// How finely best play tells apart the positions of a game that has no end of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Bound {
    /// The largest lead, either way, in the system's gauge.
    pub lead: i32,
    /// The furthest that the leader is known to be from where he started.
    pub depth: i32,
}

impl Bound {
    /// It tells only who leads, and whether he is where he started.
    pub const COARSEST: Bound = Bound { lead: 1, depth: 1 };

    /// This bound, and then each that lies within it.
    pub fn and_narrower(self) -> impl Iterator<Item = Bound> {
        (1..=self.lead).rev().flat_map(move |lead| (1..=self.depth).rev().map(move |depth| Bound { lead, depth }))
    }
}
