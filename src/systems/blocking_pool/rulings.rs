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
    Ruling::new("massive_damage", ["true", "false"], "no lethal hit forces a save, however heavy"),
    Ruling::new("flat_footed", ["true", "false"], "nobody is flat-footed before his first turn"),
    Ruling::new(
        "recovery",
        ["disengager", "both"],
        "the fighter who is left behind also regains 2 for each turn apart",
    ),
    Ruling::new(
        "unarmed_dice",
        ["fixed", "growing"],
        "Combat Martial Arts deals 1d6 from level 11, 1d8 from 14, 1d10 from 18",
    ),
    Ruling::new(
        "one_opportunity_per_foe",
        ["false", "true"],
        "Combat Reflexes gives no second opportunity attack on a foe in a round",
    ),
    Ruling::new("power_attack_needs_str", ["false", "true"], "a fighter below Str 13 cannot use Power Attack"),
    Ruling::new(
        "two_handed_power_attack",
        ["single", "double"],
        "Power Attack adds twice as much to a two-handed weapon",
    ),
    Ruling::new(
        "two_handed_str",
        ["single", "one-and-a-half"],
        "a two-handed weapon adds half as much again of the Str bonus",
    ),
    Ruling::new(
        "reckless_provokes",
        ["false", "true"],
        "paying for Reckless Strike provokes, as paying for a move does",
    ),
    Ruling::new("standing_provokes", ["true", "false"], "standing up gives no opportunity attack"),
    Ruling::new("retreat", ["standing", "prone"], "a fighter who retreats from a grapple is still prone"),
    Ruling::new("halving", ["down", "up"], "halved damage rounds up"),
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
    pub massive_damage: bool,
    pub flat_footed: bool,
    pub both_recover: bool,
    pub unarmed_dice_grow: bool,
    pub one_opportunity_per_foe: bool,
    pub power_attack_needs_str: bool,
    pub two_hands_double_power_attack: bool,
    pub two_hands_add_str: bool,
    pub reckless_provokes: bool,
    pub standing_provokes: bool,
    pub retreats_prone: bool,
    pub halves_round_up: bool,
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
            massive_damage: !rulings.is_changed("massive_damage"),
            flat_footed: !rulings.is_changed("flat_footed"),
            both_recover: rulings.is_changed("recovery"),
            unarmed_dice_grow: rulings.is_changed("unarmed_dice"),
            one_opportunity_per_foe: rulings.is_changed("one_opportunity_per_foe"),
            power_attack_needs_str: rulings.is_changed("power_attack_needs_str"),
            two_hands_double_power_attack: rulings.is_changed("two_handed_power_attack"),
            two_hands_add_str: rulings.is_changed("two_handed_str"),
            reckless_provokes: rulings.is_changed("reckless_provokes"),
            standing_provokes: !rulings.is_changed("standing_provokes"),
            retreats_prone: rulings.is_changed("retreat"),
            halves_round_up: rulings.is_changed("halving"),
        }
    }
}
