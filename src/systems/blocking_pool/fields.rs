//! The Blocking Pool's keys.

use std::sync::LazyLock;

use super::feats;
use super::lexicon::{ALIASES, LEXICON};
use super::moves::MAX_MULTIPLE;
use crate::house::{carried, rule_form};
use crate::input::field::{dice, either, flag, list, name, of, table, text, whole};
use crate::input::{Form, Shape, form};
use crate::systems::arena::Habit;
use crate::systems::{OWN_RULES, SOURCE, bonus, content};

const NO_REGAINING: &str =
    "no key regains pool: a fighter does so by `disengage`, `observe`, `tough-it-out` or a house rule";

pub static CONTENT: LazyLock<Form> = LazyLock::new(|| {
    form! { "content":
        "moves" => content(MOVE.clone()).with_spellings(ALIASES), "Moves. A move set must teach one that is not `common`.";
        "movesets" => content(moveset()), "Martial arts and weapon styles.";
        "weapons" => content(weapon()), "Melee weapons that a fighter can name.";
        "feats" => content(feat()), "Feats of your own, each of which gives house rules.";
        "rules" => content(rule_form(&LEXICON, MOVE.clone())), "House rules, by name.";
    }
});

pub static FIGHTER: LazyLock<Form> = LazyLock::new(|| {
    let (score, amount) = (|| whole(1..=60), || whole(0..=100).or(0));
    form! { "fighter":
        "str" => score().or(14), "Strength. The modifier of any score is `(score - 10) / 2`.";
        "dex" => score().or(12), "Dexterity.";
        "con" => score().or(12), "Constitution.";
        "bab" => amount().or_else("his level"),
            "His base attack bonus. At 6, 11 and 16 a full attack gains an attack, each 5 lower than the last.";
        "hit_points" => dice().or_else("`8 + 9 * (level - 1) / 2`, and the Con modifier a level"),
            "A number, or dice that are rolled for each duel.";
        "defense_bonus" => bonus().or_else("+1 at level 1, to +12 at 20"), "Defense is 10, this and the Dex modifier.";
        "fortitude" => bonus().or_else("+1 at level 1, to +8 at 20"), "His save, before the Con modifier.";
        "pool" => bonus(), "Where his pool starts, and the most that he can recover to. It has no bottom.";
        "unarmed" => dice().or_else("1d3, or 1d4 with Combat Martial Arts"), "His unarmed dice.";
        "lethal" => flag().or_else("`true` if he is proficient unarmed"), "His unarmed moves try to be lethal.";
        "weapon" => either(name("weapons"), table(weapon())), "What he holds: `\"spear\"` or `{ damage = \"1d8\" }`.";
        "feats" => list(either(of(Shape::Word(feats::names().collect())), name("feats"))), "His feats, with their prerequisites.";
        "movesets" => list(name("movesets")), "His martial arts and weapon styles.";
        ["tumble", "spot", "concentration"] => amount(), "His ranks in this skill.";
        "power_attack" => amount(), "The attack bonus that `power-attack` trades for damage.";
        "reckless" => amount(), "The pool that `power-attack` trades for damage. With `power_attack` it is at most `bab`.";
        "target" => Habit::field(), Habit::MEANING;
        "house_rules" => carried(), OWN_RULES;
    }
    .spelt(&[("hp", "hit_points")])
    .answering(["int", "wis", "cha"], "this score has no effect in melee: remove it")
    .answering(["ac", "defense"], "Defense is 10, the Dex modifier and `defense_bonus`: set that")
    .answering(["regain"], NO_REGAINING)
});

pub static MOVE: LazyLock<Form> = LazyLock::new(|| {
    let pool = || whole(0..=100).or(0).tuned_by(&[1, -1, 2, -2, 3, -3]);
    let multiple = either(whole(1..=MAX_MULTIPLE), of(Shape::Word(vec!["0.5", "1.5", "2.5", "0"])));
    form! { "move":
        "cost" => pool(), "The pool that its maker pays.";
        "drain" => pool(), "The pool that a hit takes from the target.";
        "attack" => bonus().tuned_by(&[1, -1, 2, -2, 4, -4]), "It adds to the attack roll.";
        "damage" => multiple.or(1).tuned_by(&[1, -1]), "A multiple of normal damage. A whole one is so many rolls, and any other scales one roll.";
        "strikes" => whole(1..=MAX_MULTIPLE).or(1), "The attack rolls that it makes for one cost.";
        "die_steps" => whole(0..=7).or(0), "It rolls dice this many sizes larger.";
        "unarmed" => flag(), "It is never made with the weapon.";
        "grapple" => flag(), "It is legal in a grapple, where no other move is, and only there.";
        "counter" => flag(), "It is legal only as an opportunity attack on a foe with less pool. A hit cancels his attack.";
        "knockout" => flag(), "A hit forces a Fortitude save, or its target is out of the fight.";
        "dc" => whole(0..=100).or_else("10 + `bab` / 2 + Str modifier"), "The DC of a save against it.";
        "takedown" => flag(), "A hit leaves both prone and grappling.";
        "common" => flag(), "Everyone knows it, without a move set.";
        "house_rules" => carried(), "House rules for whoever knows it. In his own attacks they hold only for this move.";
    }
    .answering(["regain"], NO_REGAINING)
});

fn moveset() -> Form {
    form! { "moveset":
        "moves" => list(name("moves")).or_else("required"), "The moves that it teaches.";
        "weapon" => flag(), "It needs a weapon that he is proficient with. Any other set needs proficiency unarmed.";
        "house_rules" => carried(), "House rules for whoever has learnt it.";
        "source" => text(), SOURCE;
    }
}

fn feat() -> Form {
    form! { "feat":
        "house_rules" => carried().or_else("required"), "What it does.";
        "needs" => list(text()), "The feats that are its prerequisites.";
    }
}

fn weapon() -> Form {
    form! { "weapon":
        "extends" => name("weapons"), "A weapon whose other keys it takes.";
        "damage" => dice().or_word("1d8"), "Its dice.";
        "threat" => of(Shape::Roll(2)).or(20), "The lowest natural roll that threatens a critical: `19` or `\"19-20\"`.";
        "multiplier" => whole(1..=MAX_MULTIPLE).or(2), "Its multiplier on a critical.";
        "attack" => bonus(), "It adds to the attacks that are made with it.";
        "lethal" => flag().or(true), "Its damage is lethal.";
        "proficient" => flag().or(true), "He is proficient with it.";
        "two_handed" => flag(), "It is held in both hands, which matters only under a ruling.";
        "house_rules" => carried(), "House rules for whoever holds it. In his own attacks they hold only with this weapon.";
        "source" => text(), SOURCE;
    }
    .answering(["parry"], "nobody parries in this system: raise the fighter's `defense_bonus`")
}
