//! Random small scenarios of either system.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed};

pub fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Config::default() }
}

/// A system with its rulings, and two fighters' keys.
#[derive(Clone, Debug)]
pub struct Pairing {
    pub head: String,
    pub fighters: [String; 2],
}

impl Pairing {
    /// The scenario of one fighter against the other, by index.
    pub fn text(&self, a: usize, b: usize) -> String {
        format!("{}\n[fighters.A]\n{}\n[fighters.B]\n{}", self.head, self.fighters[a], self.fighters[b])
    }
}

fn some(lines: &'static [&'static str]) -> impl Strategy<Value = Vec<&'static str>> {
    subsequence(lines, 0..=lines.len() / 2)
}

fn tactic(entries: &'static [&'static str]) -> impl Strategy<Value = String> {
    subsequence(entries, 3..=entries.len() * 2 / 3).prop_shuffle().prop_map(|list| format!("tactic = {list:?}"))
}

fn pairing(
    system: &'static str,
    rulings: &'static [&'static str],
    fighter: BoxedStrategy<String>,
) -> BoxedStrategy<Pairing> {
    let pairing = move |(max_rounds, rulings, a, b): (u32, Vec<&str>, String, String)| Pairing {
        head: format!("system = '{system}'\nmax_rounds = {max_rounds}\n[rulings]\n{}", rulings.join("\n")),
        fighters: [a, b],
    };
    (select(&[2, 7, 12][..]), some(rulings), fighter.clone(), fighter).prop_map(pairing).boxed()
}

pub fn palladium() -> BoxedStrategy<Pairing> {
    const RULINGS: &[&str] = &[
        "knockout = 'stuns'",
        "failed_special = 'hits'",
        "defender_wins_ties = false",
        "equal_to_ar = 'body'",
        "natural_1_misses = true",
        "roll_costs_attack = true",
        "no_attacks_left = 'cannot'",
        "throw_initiative = 'next-melee'",
        "jump_cost = 'attack'",
        "extra_attacks = 1",
        "entangle = 'pins'",
        "entangle_bonus = 'none'",
        "anyone_entangles = true",
        "only_20_stops_20 = false",
        "natural_20_defends = false",
        "halving = 'up'",
        "sneak_from_behind = false",
        "roll_from_behind = false",
        "roll_stops_knockdown = true",
        "parry_stops_pair = true",
        "bonuses_on_shots = true",
    ];
    const EXTRAS: &[&str] = &[
        "armor = { ar = 12, sdc = 3 }",
        "weapon = { damage = '1D4', pair = true, kind = 'blunt' }",
        "opening = 'sneak'",
        "pp = 18",
        "bonus = { initiative = 3, attacks = -2 }",
    ];
    const ENTRIES: &[&str] = &[
        "knockout if me.health < foe.health",
        "death-blow if foe.health > 3",
        "jump-kick",
        "throw if foe.armor == 0",
        "twin-strike",
        "kick",
        "pulled-punch if me.health * foe.health == 12",
        "dodge if strike < 9",
        "entangle if not me.stunned and natural < 12",
        "parry",
        "roll if damage >= me.health or special",
        "roll if cost == 0",
    ];
    let styles = select(&["basic", "expert", "martial-arts", "assassin", "untrained"][..]);
    let health = select(&["6", "9", "'2D3+2'"][..]);
    let keys = |(style, level, health, extras, tactic): (&str, i32, &str, Vec<&str>, String)| {
        format!("style = '{style}'\nlevel = {level}\nsdc = 0\nhit_points = {health}\n{}\n{tactic}", extras.join("\n"))
    };
    pairing("palladium", RULINGS, (styles, 1..=15, health, some(EXTRAS), tactic(ENTRIES)).prop_map(keys).boxed())
}

pub fn blocking_pool() -> BoxedStrategy<Pairing> {
    const RULINGS: &[&str] = &[
        "provoke = 'crossing'",
        "opportunities_provoke = false",
        "grapplers_threaten = false",
        "pursuit = 'at-once'",
        "recover_on_disengage = true",
        "damage_rules = 'modern'",
        "pool_cap = 'none'",
        "massive_damage = false",
        "flat_footed = false",
        "recovery = 'both'",
        "unarmed_dice = 'growing'",
        "one_opportunity_per_foe = true",
        "power_attack_needs_str = true",
        "two_handed_power_attack = 'double'",
        "two_handed_str = 'one-and-a-half'",
        "reckless_provokes = true",
        "standing_provokes = false",
        "retreat = 'prone'",
        "halving = 'up'",
    ];
    const TRAINING: &[&str] = &[
        "feats = []",
        "feats = ['combat-martial-arts', 'combat-reflexes']\nmovesets = ['boxing']",
        "feats = ['toughness', 'combat-expertise', 'bounce-back', 'tough-it-out']\ntumble = 8\nconcentration = 9",
        "feats = ['power-attack', 'reckless-strike']\nreckless = 1\nweapon = { damage = '1d4', threat = 19, two_handed = true }",
    ];
    const ENTRIES: &[&str] = &[
        "power-attack if lead >= 0",
        "stand",
        "retreat",
        "bounce-back if me.health > 2",
        "tough-it-out if lead < -3",
        "disengage if lead < -2",
        "counter-swipe",
        "tackle if foe.health > me.health",
        "choke-hold if safe",
        "arm-bar",
        "haymaker if safe",
        "hook",
        "double-jab",
    ];
    let keys = |(level, health, training, tactic): (i32, &str, &str, String)| {
        format!("level = {level}\ncon = 6\nhit_points = {health}\n{training}\n{tactic}")
    };
    let fighter = (1..=6, select(&["5", "8", "'1d4+3'"][..]), select(TRAINING), tactic(ENTRIES));
    pairing("blocking-pool", RULINGS, fighter.prop_map(keys).boxed())
}

pub fn any_pairing() -> impl Strategy<Value = Pairing> {
    prop_oneof![palladium(), blocking_pool()]
}
