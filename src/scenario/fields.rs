//! The keys that every system shares. Each system adds its own, in its `fields.rs`.

use std::sync::LazyLock;

use super::effort::{CONFIDENCES, MAX_DUELS, MAX_ROUNDS, MAX_SEED, PRECISIONS};
use super::expect::METRICS;
use crate::duel::MAX_TEAM;
use crate::house::carried;
use crate::input::field::{each, either, flag, list, name, of, table, text, whole, word};
use crate::input::{Field, Form, Role, Shape, Value, form};
use crate::systems::{SYSTEMS, System};

/// The top-level keys that are no tables, and so belong to whichever table's heading they are typed under.
pub static HEAD: LazyLock<Form> = LazyLock::new(|| {
    let setting = |field: Field| field.role(Role::Setting);
    let duels = || setting(of(Shape::Whole(1..=MAX_DUELS as i64)));
    form! { "scenario":
        "system" => word(&SYSTEMS.map(|it| (it.name, ()))).or_else("required"), "The rules to play by.";
        "title" => setting(text()).or_else("the file's name"), "The report's heading.";
        "include" => setting(list(text())), "Files of styles, moves and tactics, by their paths from this file.";
        "seed" => setting(of(Shape::Whole(0..=MAX_SEED as i64))).or(1),
            "A matchup's dice depend only on this and on its two names and levels.";
        "duels" => duels().or(100_000), "The duels that `run` plays of each matchup.";
        "precision" => setting(of(Shape::Rate(PRECISIONS))),
            "In place of `duels`: sample until each score's 95% interval reaches no further than this.";
        "confidence" => setting(of(Shape::Rate(CONFIDENCES))).or(Value::Float(0.99)),
            "The chance that no verdict in the file is wrong.";
        "max_duels" => duels().or(10_000_000), "The most duels that `check` plays of one matchup.";
        "max_rounds" => whole(1..=MAX_ROUNDS).or(100), "A duel that is still open after this many rounds is a draw.";
        "levels" => of(Shape::Levels),
            "Each matchup is repeated at these levels, for every fighter who sets none: `\"1-15\"` or \
             `[1, 5, \"10-12\"]`. It is an error beside a `level` in `[defaults]`.";
        "matchups" => list(list(text())).or_else("every pair, in file order"),
            "Pairs of fighters or teams: `[[\"Basic\", \"Expert\"]]`. A fighter may meet himself.";
    }
});

/// All the keys of a scenario of this system.
pub fn scenario(system: &System) -> &'static Form {
    static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| SYSTEMS.into_iter().map(whole_scenario).collect());
    &FORMS[SYSTEMS.iter().position(|other| other.name == system.name).expect("every system is listed")]
}

fn whole_scenario(system: &System) -> Form {
    let fighter = || table(fighter(system).and((system.fighter_form)().clone()));
    let tables = form! { "scenario":
        "house_rules" => carried(), "The house rules that every fighter has, in the order in which they act.";
        "rulings" => table(system.rulings_form()), "Where groups read the rules differently.";
        "defaults" => fighter(),
            "Keys for every fighter who does not set them. A key is taken whole: tables are not merged.";
        "fighters" => each(fighter()),
            "The fighters, by name. Quote a name with spaces or accents: `[fighters.\"Martial Arts\"]`.";
        "teams" => each(either(list(name("fighters")), each(whole(0..=MAX_TEAM as i32)))),
            "Teams, by name: a list of fighters, or a table of how many there are of each. With no `matchups`, every \
             pair of teams meets.";
        "tactics" => each(either(table(tactic()), entries())).role(Role::Content), "Priority lists, by name.";
        "expect" => list(table(expectation())).role(Role::Setting), "What `duelsim check` holds the matchups to.";
    };
    HEAD.clone().and(tables).and((system.content_form)().clone())
}

fn fighter(system: &System) -> Form {
    form! { "fighter":
        "level" => whole(1..=system.max_level).or_else("each of `levels`, or else 1"), "His level.";
        "tactic" => either(name("tactics"), entries()).or_word("standard"),
            "A tactic's name, or the list itself. `\"adaptive\"`, `\"optimal\"` and `\"random\"` need no list.";
        "tactics" => list(name("tactics")),
            "He enters once with each, as `NAME (tactic)`. In `matchups`, `NAME` stands for all of him.";
        "count" => whole(1..=MAX_TEAM as i32).or(1), "So many of him fight together, as a team under his name.";
        "without" => list(text()), "Moves and actions that he never uses, whatever his tactic.";
        "extends" => name("fighters"),
            "Another fighter. His own keys come first, then that fighter's, then `[defaults]`.";
    }
}

/// An entry of a tactic that draws its action.
pub static MIX: LazyLock<Form> = LazyLock::new(|| {
    form! { "mix":
        "mix" => each(of(Shape::Number)).or_else("required"), "The actions that it draws from, each with its weight.";
        "if" => text(), "A condition. Only the actions for which it holds are drawn.";
    }
});

fn entries() -> Field {
    list(either(text(), table(MIX.clone())))
}

fn tactic() -> Form {
    form! { "tactic":
        "idea" => text(), "A line on how it means to win.";
        "list" => entries().or_else("required"), "Its entries, such as `\"kick\"` or `\"parry if cost == 0\"`.";
    }
}

/// The keys by which an expectation, or an exception to one, picks its matchups.
fn selection() -> Form {
    form! { "selection":
        ["a", "b"] => list(name("fighters")).or_else("everyone"),
            "Who stands on each side. The metric is seen from `a`'s side, and with neither key from the first \
             fighter's, or for a metric of play from both. A fighter with `tactics` stands for each of him.";
        "levels" => of(Shape::Levels).or_else("all"), "`a`'s levels, or his foe's where `a` has a level of his own. If both have, either counts.";
    }
}

fn expectation() -> Form {
    let exception = form! { "exception": "reason" => text().or_else("required"), "Why it is accepted."; };
    let asks = form! { "expect":
        "name" => text().or_else("what it asks"), "What reports call it.";
        "metric" => word(&METRICS).or_word("score"), "In a score a win counts 1, and a draw a half.";
        "move" => text().or_else("each that he has"), "The move whose `use` is meant.";
        ["min", "max"] => of(Shape::Number), "The metric must lie within them.";
        "order" => list(name("fighters")), "Fighters from the strongest down.";
        "field" => flag(), "The bounds are on each fighter's mean over his foes, at each level.";
        "improves" => flag(), "A level gained must never make a fighter worse.";
        "baseline" => text(), "A stored result to stay close to, by its path from this file.";
        "max_drift" => of(Shape::Number), "How far the metric may lie from the baseline's.";
        "except" => list(table(exception.and(selection()))),
            "Known exceptions. Each has a `reason`, and selects by `a`, `b` and `levels`. They are shown and never \
             fail, and one that is no longer needed draws a warning. A pair may be named either way round, unless \
             the metric is of how one fighter plays. A mean against the field is excused only as a whole.";
    };
    asks.and(selection())
}
