//! Palladium's rulings.

use crate::duel::MAX_TEAM;
use crate::systems::rulings;

rulings! {
    knockout_stuns: bool = is_changed("knockout", ["wins", "stuns"]),
        "a knockout deals its damage and stuns, instead of ending the duel";
    failed_special_hits: bool = is_changed("failed_special", ["misses", "hits"]),
        "a special rolled below its range goes on as a punch";
    attacker_wins_ties: bool = is_changed("defender_wins_ties", ["true", "false"]),
        "a defence must beat the strike, not only match it";
    equal_to_ar_hits_body: bool = is_changed("equal_to_ar", ["armor", "body"]),
        "a strike equal to the A.R. gets past the armour";
    natural_1_misses: bool = is_changed("natural_1_misses", ["false", "true"]), "a natural 1 misses whatever the bonus";
    roll_costs_attack: bool = is_changed("roll_costs_attack", ["false", "true"]),
        "rolling with a blow costs the next attack";
    may_borrow: bool = is_usual("no_attacks_left", ["borrow", "cannot"]),
        "nobody can borrow attacks from the next melee";
    throw_takes_next_initiative: bool = is_changed("throw_initiative", ["this-melee", "next-melee"]),
        "whoever was last knocked down also goes second in the next melee";
    jump_costs_melee: bool = is_usual("jump_cost", ["melee", "attack"]),
        "a jump costs one attack and can come at any time";
    extra_attacks: i32 = count("extra_attacks", ["0", "2"], (0, 10)),
        "trained fighters have this many more attacks per melee";
    entangle_pins: bool = is_changed("entangle", ["holds", "pins"]),
        "an entangle pins only a weapon or an arm, and its victim fights on";
    entangle_has_bonus: bool = is_usual("entangle_bonus", ["parry", "none"]),
        "an entangle is rolled without the bonus to parry";
    anyone_entangles: bool = is_changed("anyone_entangles", ["false", "true"]),
        "every fighter can entangle, whatever his style";
    only_20_stops_20: bool = is_usual("only_20_stops_20", ["true", "false"]),
        "any defence that reaches its total stops a natural 20";
    natural_20_defends: bool = is_usual("natural_20_defends", ["true", "false"]),
        "a defender's natural 20 must reach the strike's total too";
    halves_round_up: bool = is_changed("halving", ["down", "up"]), "halved damage rounds up";
    sneak_from_behind: bool = is_usual("sneak_from_behind", ["true", "false"]),
        "a sneak has the initiative, and no attack from behind";
    roll_from_behind: bool = is_usual("roll_from_behind", ["true", "false"]),
        "a blow from behind cannot be rolled with";
    roll_stops_knockdown: bool = is_changed("roll_stops_knockdown", ["false", "true"]),
        "a fighter who rolls with a throw is not knocked down";
    parry_stops_pair: bool = is_changed("parry_stops_pair", ["false", "true"]),
        "anyone's parry stops both weapons of a twin strike";
    bonuses_on_shots: bool = is_changed("bonuses_on_shots", ["false", "true"]),
        "a shot has his bonuses to strike and damage, and his criticals";
    crowd: i32 = count("crowd", ["6", "3"], (1, MAX_TEAM as i32)), "this many attackers can get at one fighter";
    front: i32 = count("front", ["3", "2"], (1, MAX_TEAM as i32)),
        "a fighter keeps this many attackers in sight, and the others are behind him";
}

impl Readings {
    pub fn half(self, damage: i32) -> i32 {
        (damage + i32::from(self.halves_round_up)) / 2
    }
}
