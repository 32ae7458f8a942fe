//! Palladium's rulings.

use crate::systems::{Ruling, Rulings};

pub const RULINGS: &[Ruling] = &[
    Ruling::new("knockout", ["wins", "stuns"], "a knockout deals its damage and stuns, instead of ending the duel"),
    Ruling::new("failed_special", ["misses", "hits"], "a special rolled below its range goes on as a punch"),
    Ruling::new("defender_wins_ties", ["true", "false"], "a defence must beat the strike, not only match it"),
    Ruling::new("equal_to_ar", ["armor", "body"], "a strike equal to the A.R. gets past the armour"),
    Ruling::new("natural_1_misses", ["false", "true"], "a natural 1 misses whatever the bonus"),
    Ruling::new("roll_costs_attack", ["false", "true"], "rolling with a blow costs the next attack"),
    Ruling::new("no_attacks_left", ["borrow", "cannot"], "nobody can borrow attacks from the next melee"),
    Ruling::new(
        "throw_initiative",
        ["this-melee", "next-melee"],
        "whoever was last knocked down also goes second in the next melee",
    ),
    Ruling::new("jump_cost", ["melee", "attack"], "a jump costs one attack and can come at any time"),
    Ruling::new("extra_attacks", ["0", "2"], "trained fighters have two more attacks per melee"),
];

/// The rulings as the rules read them.
#[derive(Clone, Copy, Debug, Hash)]
pub struct Readings {
    pub knockout_stuns: bool,
    pub failed_special_hits: bool,
    pub attacker_wins_ties: bool,
    pub equal_to_ar_hits_body: bool,
    pub natural_1_misses: bool,
    pub roll_costs_attack: bool,
    pub may_borrow: bool,
    pub throw_takes_next_initiative: bool,
    pub jump_costs_melee: bool,
    pub extra_attacks: i32,
}

impl Readings {
    pub fn new(rulings: &Rulings) -> Readings {
        Readings {
            knockout_stuns: rulings.is_changed("knockout"),
            failed_special_hits: rulings.is_changed("failed_special"),
            attacker_wins_ties: rulings.is_changed("defender_wins_ties"),
            equal_to_ar_hits_body: rulings.is_changed("equal_to_ar"),
            natural_1_misses: rulings.is_changed("natural_1_misses"),
            roll_costs_attack: rulings.is_changed("roll_costs_attack"),
            may_borrow: !rulings.is_changed("no_attacks_left"),
            throw_takes_next_initiative: rulings.is_changed("throw_initiative"),
            jump_costs_melee: !rulings.is_changed("jump_cost"),
            extra_attacks: rulings.number("extra_attacks").unwrap_or(0),
        }
    }
}
