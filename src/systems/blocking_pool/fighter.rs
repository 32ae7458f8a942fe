//! A fighter's keys, resolved into the numbers that the rules use.

use super::Book;
use super::feats::{Feat, OwnFeat, TRADES, Training, check_specializations};
use super::lexicon::{FREE_CHOICE, Var};
use super::moves::{Damage, Manner, Move, MoveSet, MoveSpec, step_up};
use super::rulings::Readings;
use super::weapon::Weapon;
use crate::dice::Dice;
use crate::duel::{Action, ActionKind};
use crate::house::{Granted, Held, Holdings};
use crate::input::{Keys, Problems};
use crate::systems::MAX_MOVES;
use crate::systems::arena::Habit;
use crate::systems::d20::sum;
use crate::systems::rack;
use crate::systems::repertoire::Repertoire;

pub const MAX_LEVEL: i32 = 20;
const MAX_MOVESETS: usize = 20;
/// By level: a Strong Hero up to 10, and a Martial Artist from there.
const DEFENSE_BONUS: [i32; MAX_LEVEL as usize] = [1, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7, 7, 8, 9, 9, 10, 11, 11, 12];
const FORTITUDE: [i32; MAX_LEVEL as usize] = [1, 2, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5, 6, 6, 6, 7, 7, 7, 8, 8];
/// The base attack bonuses at which a full attack gains an attack.
const EXTRA_ATTACKS: [i32; 3] = [6, 11, 16];
const CLUMSY_PENALTY: i32 = 4;
/// What Power Attack needs in d20 games.
const POWER_ATTACK_STR: i32 = 13;

/// Only a fighter to whom a house rule grants a reaction has this, so an older scenario may have a move of that name.
pub const NO_REACTION: &str = "no-reaction";

/// A choice that is no move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Manoeuvre {
    PowerAttack,
    Stand,
    Observe,
    Close,
    ToughItOut,
    Disengage,
    Retreat,
    Rest,
    Pass,
    BounceBack,
    NoBounceBack,
    /// He declines the reactions that house rules grant him.
    NoReaction,
}

pub const MANOEUVRES: [(&str, Manoeuvre); 11] = [
    ("power-attack", Manoeuvre::PowerAttack),
    ("stand", Manoeuvre::Stand),
    ("observe", Manoeuvre::Observe),
    ("close", Manoeuvre::Close),
    ("tough-it-out", Manoeuvre::ToughItOut),
    ("disengage", Manoeuvre::Disengage),
    ("retreat", Manoeuvre::Retreat),
    ("rest", Manoeuvre::Rest),
    ("pass", Manoeuvre::Pass),
    ("bounce-back", Manoeuvre::BounceBack),
    ("no-bounce-back", Manoeuvre::NoBounceBack),
];

#[derive(Clone, Debug, Hash)]
#[expect(clippy::large_enum_variant, reason = "every attack reads its move, and a box would be one more step")]
pub enum Choice {
    Move(Move),
    Manoeuvre(Manoeuvre),
    Granted(Granted),
}

impl Choice {
    pub fn as_move(&self) -> Option<&Move> {
        if let Choice::Move(made) = self { Some(made) } else { None }
    }

    /// Whether it is to do nothing where a reaction was on offer.
    pub fn declines(&self) -> bool {
        matches!(self, Choice::Manoeuvre(Manoeuvre::NoBounceBack | Manoeuvre::NoReaction))
    }
}

/// What he does when no entry of his tactic applies.
#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Fallbacks {
    pub jab: Action,
    pub grip_limb: Action,
    pub close: Action,
    pub rest: Action,
    pub no_bounce_back: Action,
    pub no_reaction: Action,
}

/// All that the rules know of a fighter.
#[derive(Clone, Debug, Default, Hash)]
pub struct Combatant {
    pub health: Dice,
    pub bab: i32,
    /// In a full attack.
    pub attacks: u8,
    /// Modifiers.
    pub strength: i32,
    pub dexterity: i32,
    pub strength_score: i32,
    pub constitution_score: i32,
    pub defense: i32,
    pub flat_footed_defense: i32,
    pub fortitude: i32,
    /// The starting pool, which is also the cap.
    pub pool: i32,
    /// Each round.
    pub opportunities: u8,
    pub combat_reflexes: bool,
    /// He has nothing lethal to threaten with, so lethal opportunity attacks hit him more easily: as he
    /// starts, and once he is disarmed.
    pub exposed: [bool; 2],
    /// Skill bonuses.
    pub tumble: i32,
    pub spot: i32,
    pub concentration: i32,
    pub power_attack: i32,
    pub reckless: i32,
    pub armed: bool,
    pub repertoire: Repertoire<Choice>,
    pub fallbacks: Fallbacks,
    pub habit: Habit,
    pub rules: Vec<Held>,
    /// For each window, whether those grant him a reaction in it.
    pub reacts: [bool; 2],
    /// The free choices that they grant him.
    pub free_choices: Vec<Action>,
}

impl Combatant {
    /// The bit that tells a free choice from his others.
    pub fn bit_of(&self, action: Action) -> u8 {
        self.free_choices.iter().position(|&other| other == action).map_or(0, |at| 1 << at)
    }

    pub fn learn(&mut self, name: &str, choice: Choice) {
        let kind = match &choice {
            Choice::Move(_) => ActionKind::Move,
            Choice::Manoeuvre(Manoeuvre::BounceBack) => ActionKind::Reaction,
            Choice::Granted(granted) if granted.window().is_some() => ActionKind::Reaction,
            _ if choice.declines() => ActionKind::Decline,
            _ => ActionKind::Manoeuvre,
        };
        let Fallbacks { jab, grip_limb, close, rest, no_bounce_back, no_reaction } = &mut self.fallbacks;
        let fallback = match (&choice, name) {
            (Choice::Move(_), "jab") => Some(jab),
            (Choice::Move(_), "grip-limb") => Some(grip_limb),
            (Choice::Manoeuvre(Manoeuvre::Close), _) => Some(close),
            (Choice::Manoeuvre(Manoeuvre::Rest), _) => Some(rest),
            (Choice::Manoeuvre(Manoeuvre::NoBounceBack), _) => Some(no_bounce_back),
            (Choice::Manoeuvre(Manoeuvre::NoReaction), _) => Some(no_reaction),
            _ => None,
        };
        let action = self.repertoire.learn(name, kind, choice);
        fallback.into_iter().for_each(|fallback| *fallback = action);
    }
}

/// A combatant, and what he was made from.
#[derive(Clone, Debug)]
pub struct Fighter {
    pub combatant: Combatant,
    pub readings: Readings,
    pub level: i32,
    /// His level, and not a `bab` of his own, has just given him another attack.
    pub gains_an_attack: bool,
    pub numbers: Numbers,
    pub training: Training,
    /// The scenario's own feats that he has.
    pub own_feats: Vec<String>,
    pub hands: Weapon,
    pub weapon: Option<Weapon>,
    pub movesets: Vec<MoveSet>,
    /// Where his weapon and his move sets come from.
    pub notes: Vec<String>,
}

impl Fighter {
    pub(super) fn read(book: &Book<'_>, keys: Keys<'_>, level: i32) -> Fighter {
        let mut notes = Vec::new();
        let name = keys.get("weapon").and_then(rack::name_of).map(str::to_owned);
        let weapon = book.weapons.carried(keys, "weapon", &mut notes).map(|weapon| Weapon { name, ..weapon });
        let training = Training::read(keys, weapon.as_ref().map(|weapon| weapon.proficient), book.feats.names());
        let numbers = Numbers::read(keys, level);
        let mut fighter = Fighter {
            combatant: combatant(keys, (level, numbers), &training, weapon.as_ref()),
            numbers,
            readings: book.readings,
            level,
            gains_an_attack: keys.get("bab").is_none() && EXTRA_ATTACKS.contains(&level),
            hands: Weapon::hands(keys, &training, level, book.readings),
            training,
            own_feats: Vec::new(),
            weapon,
            movesets: Vec::new(),
            notes,
        };
        fighter.read_movesets(book, keys);
        let own_feats = OwnFeat::taken(&book.feats, keys, &fighter.movesets);
        fighter.own_feats = own_feats.iter().map(|feat| feat.name.clone()).collect();
        let mut holdings = book.rules.holdings(keys);
        own_feats.iter().for_each(|feat| holdings.add(&feat.rules));
        fighter.movesets.iter().for_each(|set| holdings.add(&set.rules));
        let make = |spec: &MoveSpec| (spec.common || fighter.has_learnt(&spec.name)).then(|| fighter.make(spec, keys));
        for (spec, made) in book.moves.make_each(MAX_MOVES, keys.problems, make) {
            fighter.combatant.learn(&spec.name, Choice::Move(made));
            holdings.add_with(&spec.rules, Some(&[&spec.name]), None);
        }
        if let Some(weapon) = &fighter.weapon {
            holdings.add_with(&weapon.rules, None, Some(Var::WithWeapon as u8));
        }
        for (name, manoeuvre) in MANOEUVRES {
            let feat = match manoeuvre {
                Manoeuvre::PowerAttack => Some(Feat::PowerAttack),
                Manoeuvre::Observe => Some(Feat::ObservantRecovery),
                Manoeuvre::ToughItOut => Some(Feat::ToughItOut),
                Manoeuvre::BounceBack | Manoeuvre::NoBounceBack => Some(Feat::BounceBack),
                _ => None,
            };
            if feat.is_some_and(|feat| !fighter.training.has(feat)) {
                continue;
            }
            let is_weak = book.readings.power_attack_needs_str && fighter.combatant.strength_score < POWER_ATTACK_STR;
            if manoeuvre == Manoeuvre::PowerAttack && is_weak {
                fighter.notes.push(format!("power-attack: he cannot use it, as it needs Str {POWER_ATTACK_STR}."));
            } else {
                fighter.combatant.learn(name, Choice::Manoeuvre(manoeuvre));
            }
        }
        for fallback in ["jab", "grip-limb"] {
            if fighter.combatant.repertoire.action(fallback).is_none() {
                keys.error("movesets", format!("`{fallback}` is every fighter's fallback: leave it `common`"));
            }
        }
        fighter.learn_granted(holdings, keys);
        fighter
    }

    fn learn_granted(&mut self, holdings: Holdings<'_, '_, MoveSpec>, keys: Keys<'_>) {
        for (rule, spec) in holdings.moves() {
            let made = self.make(spec, keys);
            if self.combatant.repertoire.has_room_for(&spec.name, rule, keys.problems) {
                self.combatant.learn(&spec.name, Choice::Move(made));
            }
        }
        let me = &mut self.combatant;
        for (rule, granted) in holdings.grants() {
            let is_free = granted.pace() == Some(FREE_CHOICE);
            if is_free && me.free_choices.len() == u8::BITS as usize {
                keys.error_at(
                    rule,
                    format!("with the rule {rule} he has too many free choices: keep them within {}", u8::BITS),
                );
            } else if me.repertoire.takes(&granted, rule, keys.problems) {
                me.free_choices.extend(is_free.then(|| me.repertoire.actions().end));
                granted.window().into_iter().for_each(|window| me.reacts[window] = true);
                me.learn(granted.name(), Choice::Granted(granted.clone()));
            }
        }
        if me.reacts.contains(&true) {
            me.learn(NO_REACTION, Choice::Manoeuvre(Manoeuvre::NoReaction));
        }
        for (name, choice) in me.repertoire.choices_mut() {
            if let Choice::Move(made) = choice {
                made.may_be_forbidden = holdings.may_forbid(name);
            }
        }
        me.rules = holdings.finish();
    }

    /// Whether one of his move sets has this move.
    pub fn has_learnt(&self, name: &str) -> bool {
        self.movesets.iter().any(|set| set.moves.iter().any(|other| other == name))
    }

    fn read_movesets(&mut self, book: &Book<'_>, keys: Keys<'_>) {
        if let Some(extra) = keys.list("movesets").get(MAX_MOVESETS) {
            keys.problems.error(&extra.place, format!("too many movesets: keep a fighter's within {MAX_MOVESETS}"));
        }
        for node in keys.list("movesets").iter().take(MAX_MOVESETS) {
            let Some(set) = book.movesets.pick(node, keys.problems) else { continue };
            if let Some(need) = self.training.lacks_for_moveset(set.weapon) {
                keys.error_at(node, format!("`{}` needs {}", set.name, need.remedy));
            }
            self.notes.extend(set.source.iter().map(|source| format!("{}: {source}", set.name)));
            self.movesets.push(set.clone());
        }
        // A move set that was refused has its own error.
        if self.movesets.len() == keys.list("movesets").len() {
            check_specializations(keys, &self.movesets);
        }
    }

    /// What each roll of this weapon's damage adds for his Str, and for a Power Attack.
    fn damage_bonuses(&self, weapon: &Weapon) -> (i32, i32) {
        let Combatant { strength, power_attack, reckless, bab, .. } = self.combatant;
        let more_strength = if weapon.two_handed && self.readings.two_hands_add_str { strength.max(0) / 2 } else { 0 };
        let times = if weapon.two_handed && self.readings.two_hands_double_power_attack { 2 } else { 1 };
        // Reckless Strike never takes the extra damage past his base attack bonus.
        (strength + more_strength, (times * (power_attack + reckless)).min(bab.max(times * power_attack)))
    }

    fn make(&self, spec: &MoveSpec, keys: Keys<'_>) -> Move {
        let armed = self.weapon.as_ref().filter(|_| !spec.unarmed);
        // Few fighters are ever disarmed, so a move whose dice suit only his weapon is no error.
        let unheard = Keys { problems: &Problems::default(), ..keys };
        Move { bare: armed.map(|_| Box::new(self.make_with(None, spec, unheard))), ..self.make_with(armed, spec, keys) }
    }

    fn make_with(&self, armed: Option<&Weapon>, spec: &MoveSpec, keys: Keys<'_>) -> Move {
        let weapon = armed.unwrap_or(&self.hands);
        let focus = i32::from(armed.is_some() && self.training.has(Feat::WeaponFocus));
        let attack_parts = vec![
            ("Str", self.combatant.strength),
            ("move", spec.attack),
            ("weapon", weapon.attack),
            ("Weapon Focus", focus),
        ];
        let manners = [false, true].map(|opportunity| {
            let lethal = weapon.lethal && !(opportunity && armed.is_none() && !weapon.proficient);
            let clumsy = lethal && !weapon.proficient;
            let attack = sum(&attack_parts);
            if clumsy {
                Manner { lethal, cost: 2 * spec.cost, attack: attack - CLUMSY_PENALTY }
            } else {
                Manner { lethal, cost: spec.cost, attack }
            }
        });
        let dice = (0..spec.die_steps).try_fold(weapon.damage.clone(), |dice, _| step_up(&dice)).unwrap_or_else(|| {
            let (name, dice) = (&spec.name, &weapon.damage);
            let message = format!(
                "`{name}` rolls larger dice, and {dice} has none: use 1d2 to 1d12, 2d6, 2d8 or 3d6, \
                 or set `die_steps = 0` under `[moves.{name}]`"
            );
            keys.error(if armed.is_some() { "weapon" } else { "unarmed" }, message);
            dice.clone()
        });
        let damage =
            [spec.rolls, spec.rolls + weapon.multiplier - 1].map(|rolls| Damage { dice: dice.repeated(rolls), rolls });
        let (strength, power) = self.damage_bonuses(weapon);
        Move {
            manners,
            attack_parts,
            weapon: weapon.name.clone(),
            strength,
            power,
            proficient: weapon.proficient,
            damage: (spec.rolls > 0).then_some(damage),
            threat: weapon.threat,
            dc: spec.dc.unwrap_or(10 + self.combatant.bab / 2 + self.combatant.strength),
            listed_cost: spec.cost,
            armed: armed.is_some(),
            bare: None,
            may_be_forbidden: false,
            effects: spec.effects,
        }
    }
}

/// The numbers of his sheet, as he wrote them or as his level gives them.
#[derive(Clone, Copy, Debug)]
pub struct Numbers {
    /// Str, Dex and Con.
    pub scores: [i32; 3],
    pub bab: i32,
    pub defense_bonus: i32,
    pub fortitude: i32,
    pub pool: i32,
}

impl Numbers {
    fn read(keys: Keys<'_>, level: i32) -> Numbers {
        let row = level as usize - 1;
        Numbers {
            scores: ["str", "dex", "con"].map(|key| keys.int(key)),
            bab: keys.some_int("bab").unwrap_or(level),
            defense_bonus: keys.some_int("defense_bonus").unwrap_or(DEFENSE_BONUS[row]),
            fortitude: keys.some_int("fortitude").unwrap_or(FORTITUDE[row]),
            pool: keys.int("pool"),
        }
    }
}

pub fn modifier(score: i32) -> i32 {
    (score - 10).div_euclid(2)
}

/// All of a combatant but his choices.
fn combatant(
    keys: Keys<'_>,
    (level, numbers): (i32, Numbers),
    training: &Training,
    weapon: Option<&Weapon>,
) -> Combatant {
    let Numbers { scores, bab, defense_bonus, fortitude, pool } = numbers;
    let [strength, dexterity, constitution] = scores.map(modifier);
    let has = |feat: Feat| i32::from(training.has(feat));

    let [power_attack, reckless] = TRADES.map(|(key, feat)| {
        if keys.int(key) > 0 && !training.has(feat) {
            keys.error(key, format!("`{key}` above 0 needs a feat: add `{}` to `feats`", feat.name()));
        }
        keys.int(key)
    });
    if power_attack + reckless > bab {
        let message =
            "`power_attack` and `reckless` together pass the base attack bonus: lower them, or raise the level";
        keys.error(if reckless > 0 { "reckless" } else { "power_attack" }, message);
    }

    let given = keys.dice("hit_points");
    if given.as_ref().is_some_and(|dice| dice.max() < 0) {
        keys.error("hit_points", "`hit_points` cannot be negative: use 1 or more");
    }
    let hit_points = given.unwrap_or_else(|| Dice::fixed(8 + 9 * (level - 1) / 2 + level * constitution));
    let (defense, [tumble, spot, concentration]) = (10 + defense_bonus, training.ranks);
    Combatant {
        health: hit_points.plus(&Dice::fixed(has(Feat::Toughness) * level)),
        bab,
        attacks: 1 + EXTRA_ATTACKS.iter().filter(|&&step| bab >= step).count() as u8,
        strength,
        dexterity,
        strength_score: scores[0],
        constitution_score: scores[2],
        defense: defense + dexterity + has(Feat::DefensiveMartialArts),
        flat_footed_defense: defense + dexterity.min(0),
        fortitude: fortitude + constitution,
        pool: pool + has(Feat::Toughness),
        opportunities: 1 + (has(Feat::CombatReflexes) * dexterity.max(0)) as u8,
        combat_reflexes: training.has(Feat::CombatReflexes),
        exposed: [weapon, None].map(|it| it.map_or(!training.is_proficient_unarmed(), |weapon| !weapon.lethal)),
        tumble: tumble + dexterity,
        spot,
        concentration: concentration + constitution,
        power_attack,
        reckless,
        armed: weapon.is_some(),
        habit: Habit::read(keys, false),
        ..Combatant::default()
    }
}
