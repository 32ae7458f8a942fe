//! The keys of a house rule. Those that depend on the system come from its lexicon.

use super::lexicon::{Lexicon, Occasion};
use crate::input::field::{each, either, flag, list, name, of, table, text, whole, word};
use crate::input::{Field, Form, Node, Shape, form, same_name};

/// No number of a rule, and no bound of a track, lies further from 0 than this.
pub const MAX_AMOUNT: i32 = 10_000;
/// Whether a line of a rule is for anyone.
pub const WHO: [(&str, bool); 2] = [("owner", false), ("anyone", true)];

/// Whether a line of a rule, as it is written, says that it is for anyone.
pub fn is_for_anyone(line: &Node) -> bool {
    line.get("who").and_then(Node::as_text).is_some_and(|who| same_name(who, "anyone"))
}

/// The field of a `house_rules` key.
pub fn carried() -> Field {
    list(name("rules"))
}

fn amount() -> Field {
    either(whole(-MAX_AMOUNT..=MAX_AMOUNT), text())
}

/// `moves` is the form of the system's moves.
pub fn rule_form(lexicon: &Lexicon, moves: Form) -> Form {
    let legal = || form! { "legal": "legal" => text().or_else("always"), "When he may choose it."; };
    let chooser = || {
        legal().and(form! { "chooser":
            "who" => word(&WHO).or_word("owner"),
                "With `\"anyone\"` every fighter in the fight may choose it, such as a victim who lacks the rule.";
        })
    };
    let (currency, [least_action, least_reaction]) = lexicon.currency;
    let cost = |least| whole(least..=100).or(least);
    let paces: Vec<String> =
        lexicon.paces.iter().map(|(name, meaning)| format!("With `\"{name}\"`, {meaning}.")).collect();
    let action = form! { "action":
        "takes" => word(lexicon.paces).or_word(lexicon.paces[0].0), paces.join(" ");
        "cost" => cost(least_action), format!("What he pays for it, in {currency}.");
        "do" => list(text()), "What it does, as in a trigger.";
    };
    let reaction = form! { "reaction":
        "on" => of(Shape::Word(lexicon.windows.into())).or_word(lexicon.windows[0]),
            "The moment at which he may choose it. Its `do` can change that moment's numbers.";
        "cost" => cost(least_reaction), format!("What he pays for it, in {currency}.");
        "do" => list(text()), "What it does, as in a trigger.";
    };
    let mut granted = Form { name: "granted move", ..moves }.and(legal()).answering(
        ["who"],
        "a move is only for those who have its rule: for everyone, put it in a rule at the top of the file",
    );
    granted.fields.retain(|field| !matches!(field.names[..], ["common" | "house_rules"]));
    form! { "rule":
        "text" => text(), "What it does, as you would print it. Write `{deep}` for the value of the number `deep`.";
        "numbers" => each(either(of(Shape::Number), text())),
            "Names for its amounts, which `--set`, `sweep` and `tune` can then change. Each is a number, dice or a sum.";
        "tracks" => each(table(track())), "Small numbers that it keeps for each fighter, by name.";
        "modify" => list(table(modifier(lexicon))), "Its standing bonuses and penalties.";
        "when" => list(table(trigger())), "What it does at named moments.";
        "forbid" => list(either(text(), table(Form { name: "ban", ..who() }))),
            "Conditions under which a `move` or a `choice` is not legal. A fallback is still made.";
        "moves" => each(table(granted)), "The moves that it grants, with the keys of any move and `legal`.";
        "actions" => each(table(action.and(chooser()))), "What he may do on his turn that is no attack, by name.";
        "reactions" => each(table(reaction.and(chooser()))), "What he may do when he is attacked, by name.";
        "everyone" => flag(), "It is an error if only some of a matchup have it.";
    }
    .spelt(&[("modifiers", "modify"), ("triggers", "when"), ("description", "text")])
    .answering(["on", "do", "if"], "this goes in a trigger: write `when = [{ on = \"hit\", if = \"...\", do = \"...\" }]`")
    .answering(
        lexicon.numbers.iter().map(|number| number.name),
        "this goes in a modifier: write, for example, `modify = [{ damage = 1 }]`",
    )
}

fn track() -> Form {
    form! { "track":
        "max" => amount().or_else("required"), "The most that it can be. Keep it small: each value multiplies the work.";
        "min" => amount().or(0), "The least that it can be.";
        "start" => amount().or(0), "What it is when the fight begins.";
        "reset" => list(text()), "The moments at which it goes back to `start`, before their triggers.";
        "count_down" => list(text()), "The moments at which it falls by 1, after their triggers.";
    }
}

fn who() -> Form {
    form! { "who":
        "if" => text().or_else("always"), "When it holds.";
        "who" => word(&WHO).or_word("owner"),
            "With `\"anyone\"` it holds for every fighter in the fight, such as a victim or an ally who lacks the rule.";
    }
}

fn modifier(lexicon: &Lexicon) -> Form {
    let field = |number: &Occasion| {
        let reads: Vec<&str> = number.reads.iter().map(|&at| lexicon.variables[usize::from(at)].name).collect();
        let reads = if reads.is_empty() { String::new() } else { format!(" It can read `{}`.", reads.join("`, `")) };
        amount().called(&[number.name], format!("{}{reads}", number.meaning))
    };
    let fields = lexicon.numbers.iter().map(field).collect();
    let numbers = Form { name: "foe's numbers", fields, ..Form::default() };
    let foe = form! { "modifier":
        "foe" => table(numbers.clone()), "The same numbers for whoever attacks him or is attacked by him.";
    };
    Form { name: "modifier", ..who() }.and(numbers).and(foe)
}

fn trigger() -> Form {
    form! { "trigger":
        "on" => list(text()).or_else("required"), "The moment at which it acts, or a list of them.";
        "do" => list(text()).or_else("required"), "What it changes, such as `\"me.health -= 1\"`, or a list of changes.";
    }
    .and(who())
    .spelt(&[("then", "do")])
}
