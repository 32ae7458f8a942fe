//! A fighter's keys, resolved into the numbers that the rules use.

use super::Book;
use super::body::{self, Body};
use super::gear::{Armor, FAMILIES, Family, Weapon, WeaponKind};
use super::lexicon::Var;
use super::moves::{MAX_ATTACKS, Move, MoveSpec, Special, With};
use super::reactions::{REACTIONS, Reaction};
use super::rulings::Readings;
use super::style::{Row, Style};
use super::training::Trainings;
use crate::dice::Dice;
use crate::duel::{Action, ActionKind};
use crate::house::{Granted, Held};
use crate::input::Keys;
use crate::systems::MAX_MOVES;
use crate::systems::arena::Habit;
use crate::systems::d20::{Part, sum};
use crate::systems::repertoire::Repertoire;

#[derive(Clone, Debug, Hash)]
#[expect(clippy::large_enum_variant, reason = "every attack reads its move, and a box would be one more step")]
pub enum Choice {
    Move(Move),
    Reaction(Reaction),
    Granted(Granted),
}

impl Choice {
    pub fn as_move(&self) -> Option<&Move> {
        if let Choice::Move(made) = self { Some(made) } else { None }
    }

    /// Whether it is to do nothing where a reaction was on offer.
    pub fn declines(&self) -> bool {
        matches!(self, Choice::Reaction(Reaction::NoDefence | Reaction::NoRoll))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Opening {
    #[default]
    None,
    Sneak,
    LongRange,
}

pub const OPENINGS: [(&str, Opening); 3] =
    [("none", Opening::None), ("sneak", Opening::Sneak), ("long-range", Opening::LongRange)];

/// All that the rules know of a fighter.
#[derive(Clone, Debug, Default, Hash)]
pub struct Combatant {
    pub health: Dice,
    /// The mean of that part of it which is no S.D.C.
    pub hit_points: i32,
    /// He is a Mega-Damage creature, whose health counts M.D.C.
    pub mega: bool,
    pub armor: Armor,
    /// The A.R. of his own hide.
    pub natural_rating: Option<i32>,
    pub armed: bool,
    /// Per melee.
    pub attacks: i32,
    /// P.S., P.P. and P.E.
    pub attributes: [i32; 3],
    /// What P.P. adds to his strike, his parry and his dodges.
    pub prowess: i32,
    /// With that from P.P. Each move has it worked in.
    pub strike: i32,
    pub parry: i32,
    /// On top of `parry`: while he has his weapons, and against each family of blows.
    pub parry_with_weapon: i32,
    pub parry_against: [i32; FAMILIES.len()],
    pub dodge: i32,
    pub auto_dodge: i32,
    pub roll: i32,
    pub pull: i32,
    pub initiative: i32,
    /// The multiplier from behind.
    pub behind: Option<i32>,
    pub trained: bool,
    /// He could twin-strike, and so parries both weapons of one.
    pub paired: bool,
    pub opening: Opening,
    /// The throw of his `auto-flip`.
    pub flip: Option<Move>,
    /// The mean damage for each attack of his hardest move, and of his hardest without a weapon.
    pub hardest: i32,
    pub bare: i32,
    pub repertoire: Repertoire<Choice>,
    /// His fallbacks.
    pub punch: Action,
    pub no_defence: Action,
    pub no_roll: Action,
    /// His plain parry.
    pub parrying: Action,
    pub habit: Habit,
    pub rules: Vec<Held>,
    /// Once he is in a fight: one of its rules grants him a reaction to a blow that is about to hurt him.
    pub reacts_when_hurt: bool,
}

impl Combatant {
    pub fn learn(&mut self, name: &str, choice: Choice) {
        let (kind, fallback) = match &choice {
            Choice::Move(_) => (ActionKind::Move, (name == "punch").then_some(&mut self.punch)),
            Choice::Reaction(Reaction::NoDefence) => (ActionKind::Decline, Some(&mut self.no_defence)),
            Choice::Reaction(Reaction::NoRoll) => (ActionKind::Decline, Some(&mut self.no_roll)),
            Choice::Reaction(Reaction::Parry) => (ActionKind::Reaction, Some(&mut self.parrying)),
            Choice::Granted(granted) if granted.window().is_none() => (ActionKind::Manoeuvre, None),
            Choice::Reaction(_) | Choice::Granted(_) => (ActionKind::Reaction, None),
        };
        let action = self.repertoire.learn(name, kind, choice);
        if let Some(fallback) = fallback {
            *fallback = action;
        }
    }
}

/// A combatant, and what he was made from.
#[derive(Clone, Debug)]
pub struct Fighter {
    pub combatant: Combatant,
    pub readings: Readings,
    pub style: String,
    pub trainings: Vec<String>,
    /// Where his tables come from, and what they leave out.
    pub notes: Vec<String>,
    /// What his sheet gives that changes no duel.
    pub unused: Vec<String>,
    /// One for each hand at most, the main one first.
    pub weapons: Vec<Weapon>,
    /// The rows of his style and trainings and his own `bonus`, summed.
    pub learnt: Row,
    /// The row of his present level.
    pub gained: Row,
    pub level: i32,
    /// What his training and his P.S. add to damage.
    pub damage: [Part; 2],
}

impl Fighter {
    pub(super) fn read(book: &Book<'_>, keys: Keys<'_>, level: i32) -> Fighter {
        keys.require("style", "\"basic\"");
        let stand_in = Style::default();
        let style = keys.get("style").and_then(|node| book.styles.pick(node, keys.problems)).unwrap_or(&stand_in);
        let trainings = Trainings::read(&book.trainings, keys);
        let tables = [&[style], &trainings.tables[..]].concat();

        let (mut learnt, mut gained, mut notes) = (Row::default(), Row::default(), Vec::new());
        for table in &tables {
            learnt.join(&table.up_to(level));
            gained.join(table.row(level));
            notes.extend(table.notes());
        }
        let body = Body::read(keys, &tables, level, &mut notes);
        learnt.join(&body.abilities);
        let own = keys.table("bonus").map(|bonus| Row::read(bonus, &book.names)).unwrap_or_default();
        learnt.join(&own);
        let [attacks, strike, parry, dodge, roll, pull, damage, initiative, auto_dodge] = learnt.bonuses;
        let [ps, pp, _] = body.attributes;
        let prowess = if pp > 15 { (pp - 14) / 2 } else { 0 };
        let attacks = (attacks + if style.trained { book.readings.extra_attacks } else { 0 }).max(0);
        if attacks > MAX_ATTACKS {
            keys.error("style", format!("this fighter has too many attacks per melee: keep them within {MAX_ATTACKS}"));
        }

        let weapons = Weapon::held(&book.weapons, keys, &mut notes);
        let guard = |weapon: &Weapon| weapon.parry + by_family(&learnt.parry_with, weapon.family);
        let armor = book.armors.carried(keys, "armor", &mut notes).unwrap_or_default();
        if armor.natural && keys.get("natural_ar").is_some() {
            keys.error(
                "natural_ar",
                "his `armor` has no `sdc`, and so is a natural A.R. too: give it `sdc`, or remove one",
            );
        }
        let mut unused = body::unused(keys);
        unused.extend(trainings.unused(&weapons));
        if matches!(own.bonuses, [.., auto_dodge] if auto_dodge != 0) && !learnt.unlocks("auto-dodge") {
            unused.push("his bonus to automatic dodge (he lacks the move `auto-dodge`)".to_owned());
        }
        let combatant = Combatant {
            health: body.health,
            hit_points: body.hit_points,
            mega: body.mega,
            natural_rating: keys.some_int("natural_ar").or(armor.natural.then_some(armor.rating)),
            armor,
            armed: !weapons.is_empty(),
            attacks,
            attributes: body.attributes,
            prowess,
            strike: strike + prowess,
            habit: Habit::read(keys, weapons.first().is_some_and(Weapon::is_ranged)),
            parry: parry + prowess,
            parry_with_weapon: weapons.iter().map(guard).max().unwrap_or(0),
            parry_against: learnt.parry_against,
            dodge: dodge + prowess,
            auto_dodge: auto_dodge + prowess,
            roll,
            pull,
            initiative,
            behind: learnt.behind,
            trained: style.trained,
            opening: keys.word("opening", &OPENINGS).unwrap_or_default(),
            ..Combatant::default()
        };
        let mut fighter = Fighter {
            combatant,
            readings: book.readings,
            style: style.name.clone(),
            trainings: trainings.tables.iter().map(|table| table.name.clone()).collect(),
            notes,
            unused,
            weapons,
            learnt,
            gained,
            level,
            damage: [("training", damage), ("P.S.", (ps - 15).max(0))],
        };
        fighter.learn_all(book, keys);
        if fighter.combatant.repertoire.name(fighter.combatant.punch) != "punch" {
            keys.error("style", "this fighter cannot `punch`, which is his fallback: leave `moves.punch` open to all");
        }
        fighter
    }

    fn learn_all(&mut self, book: &Book<'_>, keys: Keys<'_>) {
        let (moves, problems, mut holdings) = (&book.moves, keys.problems, book.rules.holdings(keys));
        holdings.add(&self.learnt.rules);
        holdings.add(&self.combatant.armor.rules);
        let make = |spec: &MoveSpec| {
            let comes_with_weapon = spec.with == With::OffHand && spec.name == "off-hand";
            let known = spec.common || comes_with_weapon || self.learnt.unlocks(&spec.name);
            known.then(|| self.make(spec, &self.weapons)).flatten()
        };
        for (spec, made) in moves.make_each(MAX_MOVES, problems, make) {
            self.combatant.paired |= made.twin;
            self.combatant.learn(&spec.name, Choice::Move(made));
            holdings.add_with(&spec.rules, Some(&[&spec.name]), None);
        }
        for (hand, weapon) in self.weapons.iter().enumerate() {
            let is_with_it = |choice: &Choice| choice.as_move().is_some_and(|made| made.hands[hand]);
            let names =
                self.combatant.repertoire.iter().filter(|(_, choice)| is_with_it(choice)).map(|(name, _)| &**name);
            holdings.add_with(&weapon.rules, Some(&Vec::from_iter(names)), Some(Var::WithWeapon as u8));
        }
        for (name, reaction) in REACTIONS {
            let is_for_anyone = reaction == Reaction::Entangle && self.readings.anyone_entangles;
            if reaction.needs_style() && !is_for_anyone && !self.learnt.unlocks(name) {
                continue;
            }
            if reaction == Reaction::AutoFlip {
                let throw = moves.get("throw", problems);
                let Some(throw) = throw.and_then(|spec| self.make(spec, &[])) else { continue };
                self.combatant.flip = Some(throw);
            }
            self.combatant.learn(name, Choice::Reaction(reaction));
        }
        for (rule, spec) in holdings.moves() {
            let made = self.make(spec, &self.weapons);
            if let Some(made) = made.filter(|_| self.combatant.repertoire.has_room_for(&spec.name, rule, problems)) {
                self.combatant.learn(&spec.name, Choice::Move(made));
            }
        }
        for (rule, granted) in holdings.grants() {
            if self.combatant.repertoire.takes(&granted, rule, problems) {
                self.combatant.learn(granted.name(), Choice::Granted(granted.clone()));
            }
        }
        for (name, choice) in self.combatant.repertoire.choices_mut() {
            if let Choice::Move(made) = choice {
                made.may_be_forbidden = holdings.may_forbid(name);
            }
        }
        self.combatant.rules = holdings.finish();
        let moves = self.hardest_moves(&[]);
        let [hardest, bare] = [true, false].map(|armed| {
            let first = moves.iter().find(|(_, made)| armed || !made.armed);
            first.map_or(0, |(_, made)| (made.mean_damage() / f64::from(made.cost.max(1))) as i32)
        });
        (self.combatant.hardest, self.combatant.bare) = (hardest, bare);
    }

    /// The move as he makes it with these in his hands, if he can.
    fn make(&self, spec: &MoveSpec, held: &[Weapon]) -> Option<Move> {
        let first = |is_ranged: bool| held.iter().find(|weapon| weapon.is_ranged() == is_ranged);
        let off_hand = held.get(1).filter(|other| other.is_ranged() == held[0].is_ranged());
        let (weapon, second) = match spec.with {
            With::Body => (None, None),
            With::WeaponOrBody => (first(false), None),
            With::Weapon => (Some(first(false)?), None),
            With::RangedWeapon => (Some(first(true)?), None),
            With::OffHand => (Some(off_hand?), None),
            With::Pair => match first(false)? {
                pair if pair.pair => (Some(pair), None),
                // One blow meets armour in one way, so its two halves must count in one unit.
                main => (Some(main), Some(off_hand.filter(|other| other.mega == main.mega)?)),
            },
        };
        let range = match spec.effects.special {
            None => Some(1),
            Some(Special::DeathBlow) => Some(self.learnt.death_blow?),
            Some(Special::Knockout) if self.learnt.behind.is_some() => self.learnt.knockout,
            Some(Special::Knockout) => Some(self.learnt.knockout?),
        };
        let ranged = weapon.is_some_and(Weapon::is_ranged);
        let knack = self.learnt.knacks.get(&spec.name).cloned().unwrap_or_default();
        let own = knack.dice.as_ref().or(spec.damage.as_ref());
        let dice = own.map(|own| &own.dice).or(weapon.map(|weapon| &weapon.damage));
        let mega = own.and_then(|own| own.is_mega).unwrap_or(weapon.is_some_and(|weapon| weapon.mega));
        let aim = |weapon: &Weapon| weapon.strike + by_family(&self.learnt.strike_with, weapon.family);
        let both = || weapon.into_iter().chain(second);
        let is_bare_shot = ranged && !self.readings.bonuses_on_shots;
        let Combatant { strike, prowess, .. } = self.combatant;
        let mut strike_parts =
            if is_bare_shot { Vec::new() } else { vec![("training", strike - prowess), ("P.P.", prowess)] };
        strike_parts.extend([("weapon", both().map(aim).min().unwrap_or(0)), ("move", spec.strike + knack.strike)]);
        let damage_parts = if is_bare_shot || mega { Vec::new() } else { self.damage.to_vec() };
        Some(Move {
            dice: dice.cloned().unwrap_or_else(|| Dice::plain(1, 4)),
            damage_bonus: sum(&damage_parts),
            strike: sum(&strike_parts),
            damage_parts,
            strike_parts,
            weapons: both().filter_map(|weapon| weapon.name.clone()).collect(),
            cost: match (spec.effects.jump, self.readings.jump_costs_melee) {
                (true, true) => self.combatant.attacks,
                (true, false) => 1,
                (false, _) => spec.cost,
            },
            critical: self.learnt.critical.filter(|_| !is_bare_shot).unwrap_or(20).min(knack.critical.unwrap_or(20)),
            range,
            blunt: spec.blunt.unwrap_or(both().all(|weapon| weapon.kind == WeaponKind::Blunt)),
            twin: spec.with == With::Pair,
            second_dice: second.filter(|_| own.is_none()).map(|second| second.damage.clone()),
            ranged,
            armed: weapon.is_some(),
            mega,
            family: weapon.map_or(spec.family, |weapon| weapon.family),
            effects: spec.effects,
            hands: [0, 1].map(|hand| both().any(|used| held.get(hand).is_some_and(|it| std::ptr::eq(it, used)))),
            may_be_forbidden: false,
            bare: weapon.and_then(|_| self.make(spec, &[])).map(Box::new),
        })
    }
}

fn by_family(bonuses: &[i32; FAMILIES.len()], family: Option<Family>) -> i32 {
    family.map_or(0, |family| bonuses[family.0])
}
