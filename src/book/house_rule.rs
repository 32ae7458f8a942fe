//! A house rule in a rulebook's words.

use super::Excerpt;
use super::expression::{Wording, noun};
use super::moveset;
use super::words::{integer, is_on, joined, sentence, titled, written};
use crate::house::is_for_anyone;
use crate::input::{Entry, Node, same_name};
use crate::systems::{System, blocking_pool};

/// The keys under which a rule grants something.
pub const GRANTS: [&str; 3] = ["moves", "actions", "reactions"];

/// When each moment comes: to him, and with `foe-` to his foe. `{}` is "he" or "his foe", and `{}'s` "his".
const MOMENTS: [(&str, &str); 23] = [
    ("fight-start", "when the fight starts"),
    ("initiative", "before initiative is rolled again"),
    ("melee-start", "at the start of each melee"),
    ("melee-end", "at the end of each melee"),
    ("round-start", "at the start of each round"),
    ("round-end", "at the end of each round"),
    ("turn-start", "when his turn starts"),
    ("turn-end", "when his turn ends"),
    ("action", "when {} takes an action that is no attack"),
    ("attack", "when {} attacks"),
    ("strike", "before {} rolls to strike"),
    ("strike-roll", "when {} has rolled to strike"),
    ("miss", "when {} misses"),
    ("defence", "when {} defends"),
    ("hit", "when {} hits"),
    ("damage", "when {} has rolled damage"),
    ("armor-hit", "when {}'s armour is about to take a blow"),
    ("finishing-blow", "when {} is about to suffer a knockout or a death blow"),
    ("hurt", "when {} is about to take damage"),
    ("wounded", "when {} has taken damage"),
    ("landed", "when {}'s strike has dealt its damage"),
    ("drained", "when {}'s strike has drained its target"),
    ("attack-end", "when {}'s attack is over"),
];
/// What each flag of a Palladium move means.
const MOVE_FLAGS: [(&str, &str); 7] = [
    ("jump", "takes all of a melee's attacks, and multiplies its damage"),
    ("power", "is a power strike"),
    ("pulled", "can be pulled"),
    ("knockdown", "the victim loses his next attack"),
    ("disarms", "disarms the victim"),
    ("holds", "leaves the victim held"),
    ("free_hands", "needs both hands free"),
];

/// The moves, actions and reactions that a rule grants.
pub fn grants(rule: &Node) -> impl Iterator<Item = (&'static str, &Entry)> {
    GRANTS.into_iter().flat_map(|key| rule.entries_of(key).iter().map(move |it| (key, it)))
}

/// Its `text` with the numbers filled in, or else what it does, in sentences made from its lines.
pub fn rule_text(rule: &Node) -> String {
    let Some(text) = rule.given("text").map(written).filter(|text| !text.is_empty()) else { return described(rule) };
    let fill = |text: String, Entry { key, node, .. }: &Entry| {
        let (place, number) = (format!("{{{key}}}"), written(node));
        // A sum must stay one amount after a sign.
        let is_a_sum = number.trim_start_matches('-').contains(['+', '-']);
        let bracketed = |text: String, sign| text.replace(&format!("{sign}{place}"), &format!("{sign}({number})"));
        let text = ["-", "+"].into_iter().filter(|_| is_a_sum).fold(text, bracketed);
        // A penalty of -2 is a bonus.
        let turned = |text: String, (sign, other): (&str, &str)| match number.strip_prefix('-') {
            Some(size) => text.replace(&format!("{sign}{place}"), &format!("{other}{size}")),
            None => text,
        };
        [("-", "+"), ("+", "-")].into_iter().fold(text, turned).replace(&place, &number)
    };
    rule.entries_of("numbers").iter().fold(text, fill)
}

pub fn house_rule(system: &System, content: &Node, name: &str) -> Option<Excerpt> {
    let Entry { key, node: rule, .. } = content.get("rules")?.as_table()?.entry(name)?;
    let wording = Wording { rule };
    let row = |(kind, Entry { key, node, .. }): (&str, &Entry)| {
        let mut phrases = match kind {
            "moves" if system.name == blocking_pool::SYSTEM.name => moveset::phrases(node),
            "moves" => palladium_move(system, node),
            _ => action(system, kind, node),
        };
        // The rule's text says when an action or a reaction is legal, and what it does.
        if kind == "moves" {
            phrases.extend(node.given("legal").map(|it| format!("only if {}", wording.condition(&written(it)))));
        }
        [titled(key), sentence(&phrases)]
    };
    let everyone = rule.given("everyone").filter(|it| is_on(it)).map(|_| "It holds for everyone, or for nobody.");
    let lead = [rule_text(rule)].into_iter().chain(everyone.map(str::to_owned)).collect();
    let title = format!("House Rule: {}", titled(key));
    Some(Excerpt::new(title, lead, ["It grants", "Effect"], "", grants(rule).map(row).collect()))
}

fn items<'a>(node: &'a Node, key: &str) -> &'a [Node] {
    node.given(key).map_or(&[], Node::items)
}

fn palladium_move(system: &System, spec: &Node) -> Vec<String> {
    let word = |key| spec.given(key).map(|it| written(it).replace('-', " "));
    let numbers = [
        Some(format!("costs {}", system.lexicon.price(spec.given("cost").map_or(1, integer)))),
        spec.given("damage").map(|dice| format!("does {} damage", written(dice))),
        spec.given("strike").map(integer).filter(|&it| it != 0).map(|it| format!("{it:+} to strike")),
        word("with").filter(|with| with != "body").map(|with| format!("made with his {with}")),
        word("special").map(|special| format!("is a {special}")),
        spec.given("blunt").map(|it| format!("{} be rolled with", if is_on(it) { "can" } else { "cannot" })),
        word("family").map(|family| format!("counts as a {family}")),
    ];
    let flags = MOVE_FLAGS.iter().filter(|(key, _)| spec.given(key).is_some_and(is_on)).map(|it| it.1.to_owned());
    numbers.into_iter().flatten().chain(flags).collect()
}

fn action(system: &System, kind: &str, spec: &Node) -> Vec<String> {
    let (lexicon, is_reaction) = (system.lexicon, kind == "reactions");
    let what = if is_reaction {
        format!("a reaction {}", moment(&spec.given("on").map_or(lexicon.windows[0].to_owned(), written)))
    } else {
        let is_its = |pace: &&(&str, &str)| spec.given("takes").is_some_and(|it| same_name(&written(it), pace.0));
        lexicon.paces.iter().find(is_its).unwrap_or(&lexicon.paces[0]).1.to_owned()
    };
    let cost = spec.given("cost").map_or(lexicon.currency.1[usize::from(is_reaction)].into(), integer);
    let price = (cost > 0).then(|| format!("costs {}", lexicon.price(cost)));
    [what].into_iter().chain(price).chain(is_for_anyone(spec).then(|| "open to any fighter".to_owned())).collect()
}

fn moment(name: &str) -> String {
    let said = |(own, words): &(&str, &str)| match (same_name(own, name), same_name(&format!("foe-{own}"), name)) {
        (true, _) => Some(words.replace("{}'s", "his").replace("{}", "he")),
        (_, true) => Some(words.replace("{}", "his foe")),
        _ => None,
    };
    MOMENTS.iter().find_map(said).unwrap_or_else(|| format!("at {name}"))
}

fn moments(line: &Node, key: &str) -> String {
    Vec::from_iter(items(line, key).iter().map(|it| moment(&written(it)))).join(", or ")
}

fn changes(wording: Wording<'_>, line: &Node) -> String {
    let texts = items(line, "do").iter().filter_map(Node::as_text).flat_map(|it| it.split(';'));
    joined(&Vec::from_iter(texts.filter(|it| !it.trim().is_empty()).map(|it| wording.change(&it.to_lowercase()))))
}

fn bonuses(wording: Wording<'_>, [who, whose]: [&str; 2], numbers: &Node) -> Option<String> {
    let is_a_number =
        |it: &&Entry| !it.node.is_none() && !["if", "who", "foe"].iter().any(|key| same_name(key, &it.key));
    let (mut plain, mut worked_out) = (Vec::new(), Vec::new());
    for Entry { key, node, .. } in numbers.entries().iter().filter(is_a_number) {
        let (amount, number) = (wording.amount(&written(node)).replacen("--", "", 1), noun(key));
        let is_one_term = !amount.contains(" + ") && !amount.contains(" - ");
        match (amount.trim_start_matches('+').parse::<i64>(), amount.strip_prefix('-')) {
            (Ok(amount), _) => plain.push(format!("{amount:+} to {number}")),
            (_, Some(loss)) if is_one_term => worked_out.push(format!("{whose} {number} falls by {loss}")),
            _ => worked_out.push(format!("{whose} {number} rises by {amount}")),
        }
    }
    let all = Vec::from_iter(
        (!plain.is_empty()).then(|| format!("{who} has {}", joined(&plain))).into_iter().chain(worked_out),
    );
    (!all.is_empty()).then(|| all.join(", and "))
}

fn described(rule: &Node) -> String {
    let wording = Wording { rule };
    let clauses = |line: &Node, when: String, then: String| {
        let whom = if is_for_anyone(line) { "for any fighter".to_owned() } else { String::new() };
        let condition = line.given("if").map(|it| format!("if {}", wording.condition(&written(it))));
        let parts = [whom, when, condition.unwrap_or_default(), then];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(", ")
    };
    let modifiers = items(rule, "modify").iter().map(|line| {
        let foes = line.given("foe").and_then(|numbers| bonuses(wording, ["his foe", "his foe's"], numbers));
        clauses(
            line,
            String::new(),
            Vec::from_iter(bonuses(wording, ["he", "his"], line).into_iter().chain(foes)).join(", and "),
        )
    });
    let triggers = items(rule, "when").iter().map(|line| clauses(line, moments(line, "on"), changes(wording, line)));
    let ban = |ban: &Node| {
        let whom = if is_for_anyone(ban) { "any fighter" } else { "him" };
        format!("a choice is forbidden to {whom} if {}", wording.condition(&written(ban.given("if").unwrap_or(ban))))
    };
    let track = |Entry { key, node, .. }: &Entry| {
        let bound = |key| node.given(key).map_or("0".to_owned(), |it| wording.amount(&written(it)));
        let timed = [("reset", "starts afresh"), ("count_down", "falls by 1")].into_iter();
        let timed = timed.filter(|(key, _)| node.given(key).is_some());
        let timed: String = timed.map(|(key, what)| format!(", and {what} {}", moments(node, key))).collect();
        let start = node.given("start").map_or(String::new(), |_| format!(", starting at {}", bound("start")));
        format!("his count of {} runs from {} to {}{start}{timed}", noun(key), bound("min"), bound("max"))
    };
    let grant = |(kind, Entry { key, node, .. }): (&str, &Entry)| {
        let who = if is_for_anyone(node) { "any fighter" } else { "he" };
        let parts = [
            node.given("on").filter(|_| kind == "reactions").map(|it| format!(" {}", moment(&written(it)))),
            node.given("cost").map(integer).filter(|&it| it > 0).map(|it| format!(" at a cost of {it}")),
            node.given("legal").map(|it| format!(", if {}", wording.condition(&written(it)))),
            Some(changes(wording, node)).filter(|it| !it.is_empty()).map(|it| format!(": {it}")),
        ];
        format!("{who} may use {}{}", key.replace('-', " "), String::from_iter(parts.into_iter().flatten()))
    };
    let sentences =
        grants(rule).map(grant).chain(triggers).chain(modifiers).chain(items(rule, "forbid").iter().map(ban));
    Vec::from_iter(sentences.chain(rule.entries_of("tracks").iter().map(track)).map(|it| sentence(&[it]))).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::systems::SYSTEMS;

    #[test]
    fn every_moment_has_words() {
        for name in SYSTEMS.iter().flat_map(|system| system.lexicon.moment_names()).flatten() {
            assert_ne!(moment(&name), format!("at {name}"));
        }
    }
}
