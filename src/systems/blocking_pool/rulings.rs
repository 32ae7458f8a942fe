//! The Blocking Pool's rulings.

use crate::systems::{MAX_BONUS, Ruling, Rulings};

pub const RULINGS: &[Ruling] = &[
    Ruling::new("provoke", ["below", "crossing"], "only the attack that takes its maker below his foe provokes"),
    Ruling::new("opportunities_provoke", ["true", "false"], "an opportunity attack never provokes"),
    Ruling::new("grapplers_threaten", ["true", "false"], "a grapple has no opportunity attacks"),
    Ruling::new("pool_cap", ["start", "none"], "a pool can recover beyond its starting value"),
    Ruling {
        range: Some((-MAX_BONUS, 0)),
        ..Ruling::new("pool_floor", ["none", "-8"], "a pool falls no lower than this")
    },
    Ruling::new("pursuit", ["next-round", "at-once"], "a fighter may close as soon as his foe has disengaged"),
    Ruling::new("recover_on_disengage", ["false", "true"], "disengaging itself regains 2 pool"),
    Ruling::new(
        "damage_rules",
        ["dnd", "modern"],
        "nonlethal damage only dazes or knocks out, and massive damage starts above Con",
    ),
];

/// The rulings as the rules read them.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Readings {
    pub only_crossing_provokes: bool,
    pub opportunities_provoke: bool,
    pub grapplers_threaten: bool,
    pub capped: bool,
    pub floor: Option<i32>,
    pub pursuit_at_once: bool,
    pub recover_on_disengage: bool,
    pub modern_damage: bool,
}

impl Readings {
    pub fn new(rulings: &Rulings) -> Readings {
        Readings {
            only_crossing_provokes: rulings.is_changed("provoke"),
            opportunities_provoke: !rulings.is_changed("opportunities_provoke"),
            grapplers_threaten: !rulings.is_changed("grapplers_threaten"),
            capped: !rulings.is_changed("pool_cap"),
            floor: rulings.number("pool_floor"),
            pursuit_at_once: rulings.is_changed("pursuit"),
            recover_on_disengage: rulings.is_changed("recover_on_disengage"),
            modern_damage: rulings.is_changed("damage_rules"),
        }
    }
}
