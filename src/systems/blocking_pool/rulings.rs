//! The Blocking Pool's rulings.

use crate::duel::MAX_TEAM;
use crate::systems::{MAX_BONUS, rulings};

rulings! {
    only_crossing_provokes: bool = is_changed("provoke", ["below", "crossing"]),
        "only the attack that takes its maker below his foe provokes";
    opportunities_provoke: bool = is_usual("opportunities_provoke", ["true", "false"]),
        "an opportunity attack never provokes";
    grapplers_threaten: bool = is_usual("grapplers_threaten", ["true", "false"]),
        "a grapple has no opportunity attacks";
    capped: bool = is_usual("pool_cap", ["start", "none"]), "a pool can recover beyond its starting value";
    floor: Option<i32> = number("pool_floor", ["none", "-8"], (-MAX_BONUS, 0)), "a pool falls no lower than this";
    pursuit_at_once: bool = is_changed("pursuit", ["next-round", "at-once"]),
        "a fighter may close as soon as his foe has disengaged";
    recover_on_disengage: bool = is_changed("recover_on_disengage", ["false", "true"]),
        "disengaging itself regains 2 pool";
    modern_damage: bool = is_changed("damage_rules", ["dnd", "modern"]),
        "nonlethal damage only dazes or knocks out, and massive damage starts above Con";
    massive_damage: bool = is_usual("massive_damage", ["true", "false"]), "no lethal hit forces a save, however heavy";
    flat_footed: bool = is_usual("flat_footed", ["true", "false"]), "nobody is flat-footed before his first turn";
    both_recover: bool = is_changed("recovery", ["disengager", "both"]),
        "the fighter who is left behind also regains 2 for each turn apart";
    unarmed_dice_grow: bool = is_changed("unarmed_dice", ["fixed", "growing"]),
        "Combat Martial Arts deals 1d6 from level 11, 1d8 from 14, 1d10 from 18";
    one_opportunity_per_foe: bool = is_changed("one_opportunity_per_foe", ["false", "true"]),
        "Combat Reflexes gives no second opportunity attack on a foe in a round";
    power_attack_needs_str: bool = is_changed("power_attack_needs_str", ["false", "true"]),
        "a fighter below Str 13 cannot use Power Attack";
    two_hands_double_power_attack: bool = is_changed("two_handed_power_attack", ["single", "double"]),
        "Power Attack adds twice as much to a two-handed weapon";
    two_hands_add_str: bool = is_changed("two_handed_str", ["single", "one-and-a-half"]),
        "a two-handed weapon adds half as much again of the Str bonus";
    reckless_provokes: bool = is_changed("reckless_provokes", ["false", "true"]),
        "paying for Reckless Strike provokes, as paying for a move does";
    standing_provokes: bool = is_usual("standing_provokes", ["true", "false"]),
        "standing up gives no opportunity attack";
    retreats_prone: bool = is_changed("retreat", ["standing", "prone"]),
        "a fighter who retreats from a grapple is still prone";
    halves_round_up: bool = is_changed("halving", ["down", "up"]), "halved damage rounds up";
    crowd: i32 = count("crowd", ["8", "4"], (1, MAX_TEAM as i32)), "this many attackers can get at one fighter";
    flanking: Option<i32> = number("flanking", ["2", "none"], (2, MAX_TEAM as i32)),
        "it takes this many attackers to flank a fighter";
    provokes_each: bool = is_changed("provoke_against", ["target", "each"]),
        "in a crowd, each foe compares his own pool with the attacker's";
}
