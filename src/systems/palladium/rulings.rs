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
    Ruling {
        range: Some((0, 10)),
        ..Ruling::new("extra_attacks", ["0", "2"], "trained fighters have this many more attacks per melee")
    },
    Ruling::new("entangle", ["holds", "pins"], "an entangle pins only a weapon or an arm, and its victim fights on"),
    Ruling::new("entangle_bonus", ["parry", "none"], "an entangle is rolled without the bonus to parry"),
    Ruling::new("anyone_entangles", ["false", "true"], "every fighter can entangle, whatever his style"),
    Ruling::new("only_20_stops_20", ["true", "false"], "any defence that reaches its total stops a natural 20"),
    Ruling::new("natural_20_defends", ["true", "false"], "a defender's natural 20 must reach the strike's total too"),
    Ruling::new("halving", ["down", "up"], "halved damage rounds up"),
    Ruling::new("sneak_from_behind", ["true", "false"], "a sneak has the initiative, and no attack from behind"),
    Ruling::new("roll_from_behind", ["true", "false"], "a blow from behind cannot be rolled with"),
    Ruling::new("roll_stops_knockdown", ["false", "true"], "a fighter who rolls with a throw is not knocked down"),
    Ruling::new("parry_stops_pair", ["false", "true"], "anyone's parry stops both weapons of a twin strike"),
    Ruling::new(
        "bonuses_on_shots",
        ["false", "true"],
        "a shot has his bonuses to strike and damage, and his criticals",
    ),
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
    pub entangle_pins: bool,
    pub entangle_has_bonus: bool,
    pub anyone_entangles: bool,
    pub only_20_stops_20: bool,
    pub natural_20_defends: bool,
    pub halves_round_up: bool,
    pub sneak_from_behind: bool,
    pub roll_from_behind: bool,
    pub roll_stops_knockdown: bool,
    pub parry_stops_pair: bool,
    pub bonuses_on_shots: bool,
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
            entangle_pins: rulings.is_changed("entangle"),
            entangle_has_bonus: !rulings.is_changed("entangle_bonus"),
            anyone_entangles: rulings.is_changed("anyone_entangles"),
            only_20_stops_20: !rulings.is_changed("only_20_stops_20"),
            natural_20_defends: !rulings.is_changed("natural_20_defends"),
            halves_round_up: rulings.is_changed("halving"),
            sneak_from_behind: !rulings.is_changed("sneak_from_behind"),
            roll_from_behind: !rulings.is_changed("roll_from_behind"),
            roll_stops_knockdown: rulings.is_changed("roll_stops_knockdown"),
            parry_stops_pair: rulings.is_changed("parry_stops_pair"),
            bonuses_on_shots: rulings.is_changed("bonuses_on_shots"),
        }
    }

    pub fn half(self, damage: i32) -> i32 {
        (damage + i32::from(self.halves_round_up)) / 2
    }
}
