//! Reads one item of a rule's `do`: a change such as `me.health -= 1`, or a deed such as `strike_back(punch)`.

use super::formula::{Formula, counter_of};
use super::lexicon::Scope;
use super::rule::Effect;
use super::slips::expression;
use super::vocabulary::Context;
use crate::duel::{Name, Variable, Vital};
use crate::input::same_name;
use crate::tactic::{Condition, Words};

pub fn effect(text: &str, context: Context<'_>) -> Result<Effect, String> {
    let text = text.replace(['−', '–'], "-");
    let Some((left, right)) = text.split_once('=').filter(|(_, right)| !right.starts_with('=')) else {
        return deed(&text, context);
    };
    let sign = left.trim_end().chars().next_back().filter(|sign| "+-*/".contains(*sign));
    if sign.is_none() && right.starts_with(['-', '+']) {
        let sign = &right[..1];
        return Err(format!(
            "`={sign}` is ambiguous: write `{sign}=` to change it by so much, or put a space after `=`"
        ));
    }
    if ["+=", "-=", "*=", "/=", " = "].iter().any(|sign| right.contains(sign)) {
        return Err("this makes two changes: list them, as in `do = [\"me.x += 1\", \"damage += 2\"]`".to_owned());
    }
    let label = left.trim().trim_end_matches(sign.as_slice()).trim().to_lowercase();
    if context.short_for(&label).is_some() {
        return Err(format!("`{label}` is one of the rule's `numbers`, which never change: keep it in a track"));
    }
    let target = context.variable(&label)?;
    let value = match sign {
        // A factor such as 1.5 must not stand alone in brackets.
        Some(sign @ ('*' | '/')) if is_factor(right) => format!("{label} {sign} {right}"),
        _ => {
            // It is read alone first, so that its brackets cannot pair with those that are put round it here.
            expression(right, &context)?;
            sign.map_or(right.to_owned(), |sign| format!("{label} {sign} ({right})"))
        }
    };
    let formula = |text: String| Formula::of(&expression(&text, &context)?);
    let shift = |by, may_rise| Ok(Effect::Shift { target, by: formula(by)?, may_rise });
    match (counter_of(target).map(|counter| counter.vital()), sign) {
        (None, _) => {
            let value = formula(value)?;
            check_settable(target, &label, context)?;
            let is_switch = matches!(target, Variable::Fact { fact, .. } if scope_of(fact, context) == Scope::Switch);
            if is_switch && matches!(value, Formula::Plain(Condition::Number(2..))) {
                return Err(format!("`{label}` is only 0 or 1: to make it last, count it down in a track"));
            }
            Ok(Effect::Set { target, value, label })
        }
        (Some(_), Some('-')) => shift(format!("-max(0, {right})"), false),
        (Some(Vital::Health), Some('+')) => shift(format!("max(0, {right})"), true),
        (Some(Vital::Health), _) => shift(format!("({value}) - {label}"), true),
        (Some(Vital::Armor), _) => {
            Err("armour can only be lost: use `-=`, or keep what soaks up damage in a track".to_owned())
        }
    }
}

/// Whether it is one number or one word.
pub fn is_factor(text: &str) -> bool {
    text.trim().chars().all(|it| it.is_alphanumeric() || it == '_' || it == '.')
}

fn scope_of(fact: u8, context: Context<'_>) -> Scope {
    context.vocabulary.lexicon.facts[usize::from(fact)].scope
}

fn check_settable(target: Variable, label: &str, context: Context<'_>) -> Result<(), String> {
    let lexicon = context.vocabulary.lexicon;
    let is_settable = match target {
        Variable::Track { .. } => true,
        Variable::Fact { fact, .. } => scope_of(fact, context).is_settable(),
        Variable::System(at) => context.occasion.writes.contains(&at),
        _ => false,
    };
    let moments = if let Variable::System(at) = target { context.moments_with(at, true) } else { String::new() };
    let facts = lexicon.facts.iter().filter(|it| it.scope.is_settable()).map(|it| it.name);
    let remedy = match lexicon.numbers.iter().find(|it| label.rsplit('.').next() == Some(it.name)) {
        _ if is_settable => return Ok(()),
        _ if !moments.is_empty() => format!("change it on `{moments}`"),
        Some(number) => format!("write `modify = [{{ if = \"...\", {} = 1 }}]`", number.name),
        None => format!("a rule can change a track, `health`, `{}`", facts.collect::<Vec<_>>().join("`, `")),
    };
    Err(format!("`{label}` cannot be changed here: {remedy}"))
}

fn deed(text: &str, context: Context<'_>) -> Result<Effect, String> {
    let (name, moves) = text.trim_end_matches(')').split_once('(').unwrap_or((text, ""));
    let deeds = context.vocabulary.lexicon.deeds;
    let Some(at) = deeds.iter().position(|deed| same_name(deed.name, name)) else {
        let names = deeds.iter().map(|deed| deed.name).collect::<Vec<_>>().join("`, `");
        return Err(format!("`{text}` changes nothing: write a change with `=`, `+=` or `-=`, or one of `{names}`"));
    };
    let (deed, name) = (&deeds[at], deeds[at].name);
    if !deed.moments.contains(&context.occasion.name) {
        return Err(format!("`{name}` cannot come here: use it on `{}`", deed.moments.join("`, `")));
    }
    let moves = moves.split(',').map(|it| it.trim().trim_matches(['\'', '"'])).filter(|it| !it.is_empty());
    let moves: Vec<Name> = moves.map(|it| Ok(Name::of(&context.action(it)?))).collect::<Result<_, String>>()?;
    match (deed.takes_moves, moves.is_empty()) {
        (true, true) => Err(format!("`{name}` needs its moves: write `{name}(weapon, punch)`")),
        (false, false) => Err(format!("his tactic picks the move: write `{name}` alone")),
        _ => Ok(Effect::Deed { deed: at as u8, moves }),
    }
}
