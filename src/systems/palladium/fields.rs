//! Palladium's keys.

use std::sync::LazyLock;

use super::body::{IDLE_NUMBERS, IDLE_WORDS};
use super::fighter::OPENINGS;
use super::gear::{FAMILIES, KINDS, MAX_ARMOR};
use super::lexicon::LEXICON;
use super::moves::{MAX_ATTACKS, SPECIALS, WITH};
use super::style::{ATTRIBUTES, BONUSES, LEVELS, MAX_ATTRIBUTE, RANGES};
use crate::house::{carried, rule_form};
use crate::input::field::{dice, each, either, flag, list, name, of, table, text, whole, word};
use crate::input::{Field, Form, Shape, form};
use crate::systems::arena::Habit;
use crate::systems::{MAX_BONUS, OWN_RULES, SOURCE, bonus, content};

pub static CONTENT: LazyLock<Form> = LazyLock::new(|| {
    form! { "content":
        "styles" => content(STYLE.clone()), "Hand-to-hand styles.";
        "trainings" => content(STYLE.clone()), "Tables that add to a fighter's style: skills, weapon proficiencies and power armour training.";
        "moves" => content(MOVE.clone()), "Moves. A style must unlock one that is not `common`.";
        "weapons" => content(weapon()), "Weapons that a fighter can name.";
        "armors" => content(armor()), "Armour that a fighter can name.";
        "rules" => content(rule_form(&LEXICON, MOVE.clone())), "House rules, by name.";
    }
});

pub static FIGHTER: LazyLock<Form> = LazyLock::new(|| {
    let attribute = || whole(1..=MAX_ATTRIBUTE).or(10);
    let a_weapon = || either(name("weapons"), table(weapon()));
    form! { "fighter":
        "style" => name("styles").or_else("required"), "His hand-to-hand style.";
        ["training", "skills"] => list(name("trainings")), "Tables on top of his style: `[\"boxing\", \"running\"]`.";
        "wp" => list(text()), "His weapon proficiencies: `[\"sword\"]` gives him the training `wp-sword`.";
        "ps" => attribute(), "Physical Strength. Each point above 15 is +1 to damage. It may be `\"supernatural 30\"`.";
        "pp" => attribute(), "Physical Prowess. 16 is +1 to strike, parry and dodge, and every two points add another.";
        "pe" => attribute(), "Physical Endurance. It counts only in the default hit points.";
        "hit_points" => dice().or_else("`pe + 7 * level / 2`"), "A number, or dice that are rolled for each duel.";
        "sdc" => dice().or(20), "Structural Damage Capacity, as a number or dice.";
        "mdc" => dice(), "The Mega-Damage Capacity of a creature's own body, in place of `hit_points` and `sdc`.";
        "totals" => flag(),
            "The `ps`, `pp`, `pe` and `sdc` that he is given already hold what his style and skills add to them.";
        "armor" => either(name("armors"), table(armor())), "What he wears: `\"chain\"` or `{ ar = 13, sdc = 38 }`.";
        "natural_ar" => whole(0..=MAX_BONUS), "The Armour Rating of his own hide, under any armour.";
        "weapon" => either(a_weapon(), list(a_weapon())),
            "What he holds: `\"mace\"`, `{ damage = \"2D6\" }`, or a list of two.";
        "off_hand" => a_weapon(), "His second weapon.";
        "bonus" => table(ROW.clone()),
            "His own bonuses and abilities, as a row of a style: `{ strike = 1, critical = 19, moves = [\"kick\"] }`.";
        "opening" => word(&OPENINGS).or_word("none"),
            "It gives him the first initiative. A sneak also attacks from behind.";
        "target" => Habit::field(), Habit::MEANING;
        "house_rules" => carried(), OWN_RULES;
        IDLE_NUMBERS.map(|(key, _)| key) => whole(0..=MAX_ARMOR), "They have no effect in melee, and `show` says so.";
        IDLE_WORDS => list(text()), "They are for the reader, and have no effect.";
    }
    .spelt(&[
        ("hp", "hit_points"),
        ("hand_to_hand", "style"),
        ("trainings", "training"),
        ("weapons", "weapon"),
        ("speed", "spd"),
    ])
    .answering(["ar"], "for armour write `armor = { ar = 13, sdc = 38 }`, and for his own hide `natural_ar = 13`")
    .answering(ROW.names(), "a fighter's own bonuses go in a table: write, for example, `bonus = { strike = 1 }`")
});

pub static STYLE: LazyLock<Form> = LazyLock::new(|| {
    let learning = form! { "learning":
        "sdc" => dice(), "It is rolled for each duel, and adds to his own.";
        ATTRIBUTES => dice(), "It adds to his own. Dice count as their mean.";
    };
    form! { "style":
        "extends" => name("styles"), "It starts from another style. A row here replaces the whole of that style's row.";
        "trained" => flag().or(true), "With `false`, a parry costs an attack.";
        "on_learning" => table(learning),
            "`sdc`, `ps`, `pp` and `pe`, on top of the fighter's own. S.D.C. dice are rolled for each duel, and dice \
             for an attribute count as their mean.";
        "source" => text(), SOURCE;
        "not_modelled" => list(text()), "What the book gives and this table leaves out. It is shown with the source.";
        LEVELS => table(ROW.clone()), "The row of what this level gives.";
    }
    .answering(ROW.names(), "this goes in a level's row: write, for example, `3 = { strike = 1 }`")
});

pub static ROW: LazyLock<Form> = LazyLock::new(|| {
    let roll = || of(Shape::Roll(1));
    let by_family = || table(form! { "families": FAMILIES => bonus(), "The bonus with, or against, this family."; });
    const STEPS: &[i64] = &[-1, 1, -2, 2, -3, 3];
    form! { "row":
        BONUSES => bonus().tuned_by(STEPS), "The bonuses of all his rows add up.";
        RANGES => roll().tuned_by(STEPS),
            "The lowest natural roll that counts: `18` or `\"18-20\"`. The latest row of a style stands. A natural 20 is \
             always critical.";
        "behind" => whole(2..=3).tuned_by(STEPS), "The multiplier from behind. It brings the knockout from behind with it.";
        "moves" => list(name("moves")),
            "It unlocks moves, and the defences `entangle`, `auto-dodge`, `auto-flip` and `counter-disarm`.";
        "move_strike" => each(bonus()), "A bonus to strike with one move, which adds up: `{ throw = 1 }`.";
        "move_critical" => each(roll()),
            "One move's critical range, where it is wider than `critical`. `{ karate-kick = 1 }` is always critical.";
        "move_dice" => each(dice()), "The style's own dice for a move: `{ kick = \"2D6\" }`.";
        "strike_with" => by_family(), "A bonus to strike with a weapon of one `family`, shots included: `{ sword = 1 }`.";
        "parry_with" => by_family(), "A bonus to parry while he holds a weapon of one `family`: `{ sword = 2 }`.";
        "parry_against" => by_family(), "A bonus to parry a weapon or a move of one `family`.";
        "house_rules" => carried(), "House rules that he has from this level on.";
    }
});

pub static MOVE: LazyLock<Form> = LazyLock::new(|| {
    form! { "move":
        "damage" => dice().or_else("the weapon's"),
            "A bare-handed move may do without if it knocks down, disarms or holds, or if a house rule gives it its \
             effect. It then deals none, whatever the bonus.";
        "blunt" => flag().or_else("`true`, or as the weapon"), "The defender can roll with it.";
        "cost" => whole(1..=MAX_ATTACKS).or(1).tuned_by(&[1, -1]), "The attacks that he must have and spend.";
        "strike" => bonus().tuned_by(&[1, -1, 2, -2]), "It adds to the strike roll.";
        "jump" => flag(), "It takes all of a melee's attacks, and multiplies its damage.";
        "power" => flag(), "It is a power strike, which multiplies its damage.";
        "pulled" => flag(), "A roll to pull the punch halves its damage.";
        "knockdown" => flag(), "The defender loses his next attack.";
        "disarms" => flag(), "It takes the foe's weapon.";
        "holds" => flag(), "It leaves the foe held.";
        "free_hands" => flag(), "He cannot make it while he holds his foe.";
        "with" => word(&WITH).or_word("body"), "What it is made with.";
        "special" => word(&SPECIALS), "It ends the duel unless the defender rolls with it.";
        "family" => family(), "What it counts as, for `parry_against`.";
        "common" => flag(), "Everyone knows it, without a style to unlock it.";
        "house_rules" => carried(), "House rules for whoever knows it. In his own attacks they hold only for this move.";
    }
});

fn weapon() -> Form {
    form! { "weapon":
        "extends" => name("weapons"), "A weapon whose other keys it takes.";
        "damage" => dice().or_word("2D6"), "Its dice, which may end in their unit: `\"1D8 S.D.C.\"` or `\"3D6 M.D.\"`.";
        "kind" => word(&KINDS).or_word("edged"), "A blunt weapon can be rolled with, and a ranged one shoots.";
        "pair" => flag(), "He holds two.";
        "strike" => bonus(), "It adds to the moves that are made with it.";
        "parry" => bonus(), "It adds to his parry while he holds it.";
        "family" => family(), "What it counts as, for weapon proficiencies, `strike_with`, `parry_with` and `parry_against`.";
        "mega" => flag().or_else("`true` if its dice say `M.D.`"), "It deals Mega-Damage.";
        "house_rules" => carried(), "House rules for whoever holds it. In his own attacks they hold only with this weapon.";
        "source" => text(), SOURCE;
    }
    .answering(["md", "mdc"], "for Mega-Damage write `damage = \"2D6 M.D.\"`, or `mega = true`")
}

fn armor() -> Form {
    let capacity = || either(whole(0..=MAX_ARMOR), dice());
    form! { "armor":
        "extends" => name("armors"), "Armour whose other keys it takes.";
        "ar" => whole(0..=MAX_BONUS).or_else("required"), "Its Armour Rating.";
        "sdc" => capacity(), "The damage that it can take. Dice are rolled for each duel. Without it, the A.R. is natural.";
        "mdc" => capacity(), "For Mega-Damage armour, in place of `ar` and `sdc`.";
        "house_rules" => carried(), "House rules for whoever wears it.";
        "source" => text(), SOURCE;
    }
}

fn family() -> Field {
    of(Shape::Word(FAMILIES.into()))
}
