//! Reads one `[rules.NAME]` table. Whatever could not be played as it is written is an error at its line.

use super::change::{effect, is_factor};
use super::fields::{MAX_AMOUNT, WHO};
use super::formula::{Expression, Formula};
use super::lexicon::{Lexicon, Occasion, Role, Scope};
use super::rule::{Clause, Effect, Grant, Rule, Track};
use super::slips::{expression, never_met};
use super::vocabulary::{Context, Vocabulary};
use crate::duel::{Name, Variable};
use crate::input::{Entry, Keys, Node, same_name, unknown};
use crate::tactic::{Condition, Operator};

/// The most lines of each kind in one rule, and the most changes in one `do`.
const MAX_LINES: usize = 40;
/// What a ban, or a granted action, can read.
const CHOOSING: Occasion = Occasion { name: "action", role: Role::Chooser, reads: &[], writes: &[], meaning: "" };
const ALWAYS: Formula = Formula::Plain(Condition::Number(1));

struct Reader<'a> {
    name: &'a str,
    keys: Keys<'a>,
    vocabulary: &'a Vocabulary,
    lexicon: &'static Lexicon,
    numbers: Vec<(String, String)>,
    tracks: Vec<Track>,
}

/// The rule, and what `read_move` makes of each move that it grants.
pub fn rule<M>(
    name: &str,
    keys: Keys<'_>,
    vocabulary: &Vocabulary,
    read_move: fn(&str, Keys<'_>) -> M,
) -> (Rule, Vec<M>) {
    let mut reader =
        Reader { name, keys, vocabulary, lexicon: vocabulary.lexicon, numbers: Vec::new(), tracks: Vec::new() };
    reader.numbers = reader.named("numbers").map(|entry| reader.number(entry)).collect();
    reader.tracks = reader.pieces("tracks").map(|(entry, keys)| reader.track(entry, keys)).collect();
    reader.check_text();
    let mut rule = Rule {
        name: name.to_owned(),
        key: Name::of(name),
        is_for_everyone: keys.is("everyone"),
        tracks: reader.tracks.clone(),
        modifiers: reader.lines("modify").flat_map(|keys| reader.modifiers(keys)).collect(),
        triggers: reader.lines("when").flat_map(|keys| reader.triggers(keys)).collect(),
        bans: reader.within_limit(keys.list("forbid")).iter().map(|node| reader.ban(node)).collect(),
        grants: reader.pieces("actions").map(|(entry, keys)| reader.grant(entry, keys, false)).collect(),
    };
    rule.grants.extend(reader.pieces("reactions").map(|(entry, keys)| reader.grant(entry, keys, true)));
    let mut moves = Vec::new();
    for (entry, keys) in reader.pieces("moves") {
        let is_made = Formula::Plain(Condition::Variable(Variable::Move(Name::of(&entry.key))));
        if keys.get("legal").is_some() {
            let legal = reader.condition(keys, "legal", reader.context(&CHOOSING, false));
            let is_barred = Formula::Binary(Operator::Equal, Box::new((legal, Formula::Plain(Condition::Number(0)))));
            let is_weighed = Formula::Plain(Condition::Variable(Variable::Choice(Name::of(&entry.key))));
            rule.bans.push(Clause { slot: 0, is_for_anyone: false, condition: is_weighed.and(is_barred), then: false });
        }
        let slot = reader.lexicon.slot_of("attack");
        rule.triggers.push(Clause { slot, is_for_anyone: false, condition: is_made, then: vec![Effect::Use] });
        moves.push(read_move(&entry.key, keys));
    }
    let is_idle =
        rule.modifiers.is_empty() && rule.triggers.is_empty() && rule.bans.is_empty() && rule.grants.is_empty();
    if is_idle && rule.tracks.is_empty() && !keys.problems.has_errors() {
        keys.error(
            "text",
            format!("the rule `{name}` does nothing: give it `modify`, `when`, `forbid` or something to grant"),
        );
    }
    (rule, moves)
}

fn is_for_anyone(line: Keys<'_>) -> bool {
    line.word("who", &WHO).unwrap_or_default()
}

impl<'a> Reader<'a> {
    fn error<T>(&self, node: &Node, found: Result<T, String>) -> Option<T> {
        found.map_err(|why| self.keys.problems.error(&node.place, why)).ok()
    }

    fn within_limit<'n>(&self, items: &'n [Node]) -> &'n [Node] {
        if let Some(extra) = items.get(MAX_LINES) {
            self.keys.problems.error(&extra.place, format!("this list is too long: keep it within {MAX_LINES}"));
        }
        &items[..items.len().min(MAX_LINES)]
    }

    fn lines(&self, key: &'static str) -> impl Iterator<Item = Keys<'a>> + use<'a> {
        let keys = self.keys;
        self.within_limit(keys.list(key)).iter().map(move |node| Keys::new(node, keys.inner(key), keys.problems))
    }

    fn named(&self, key: &str) -> impl Iterator<Item = &'a Entry> + use<'a> {
        let entries = self.keys.section(key);
        if let Some(extra) = entries.get(MAX_LINES) {
            self.keys.problems.error(&extra.place, format!("too many {key}: keep a rule's within {MAX_LINES}"));
        }
        entries.iter().take(MAX_LINES)
    }

    fn pieces(&self, key: &'static str) -> impl Iterator<Item = (&'a Entry, Keys<'a>)> + use<'a> {
        let (form, problems) = (self.keys.inner(key).inner("").expect("each is a table"), self.keys.problems);
        self.named(key).map(move |entry| {
            if key == "tracks" && entry.node.as_table().is_none() {
                let message = format!("a track needs its bounds: write `{} = {{ max = 3 }}`", entry.key);
                problems.error(&entry.node.place, message);
                return (entry, Keys { node: &entry.node, form, problems });
            }
            (entry, Keys::new(&entry.node, form, problems))
        })
    }

    fn context<'c>(&'c self, occasion: &'c Occasion, acts: bool) -> Context<'c> {
        Context { vocabulary: self.vocabulary, rule: self.name, numbers: &self.numbers, occasion, also: &[], acts }
    }

    /// Reports a name that an expression could not use. `prefix` is what stands before it there.
    fn check_name(&self, entry: &Entry, prefix: &str) {
        let name = &entry.key;
        let is_word = name.starts_with(char::is_alphabetic) && name.chars().all(|it| it.is_alphanumeric() || it == '_');
        let is_die = name.starts_with(['d', 'D']) && name[1..].starts_with(|it: char| it.is_ascii_digit());
        if !is_word || is_die {
            let message =
                format!("`{name}` could not be told from a sum or dice: use letters and `_`, as in `deep_cut`");
            self.keys.problems.error(&entry.place, message);
        } else if self.vocabulary.is_taken(&format!("{prefix}{name}")) {
            self.keys
                .problems
                .error(&entry.place, format!("`{prefix}{name}` already means something: pick another name"));
        }
    }

    fn number(&self, entry: &Entry) -> (String, String) {
        self.check_name(entry, "");
        let text = entry.node.value.as_word();
        // A number is checked on its own line, in a context that admits all that any use of it could.
        let all: Vec<u8> = (0..self.lexicon.variables.len() as u8).collect();
        let is_known = |word: &&str| !self.keys.section("numbers").iter().any(|it| same_name(&it.key, word));
        let words =
            || text.split(|it: char| !it.is_alphanumeric() && it != '_' && it != '.').filter(|it| !it.is_empty());
        let fault = if words().any(|word| !is_known(&word)) {
            Err("a number cannot use another number: write that one's value here".to_owned())
        } else {
            let context = Context { also: &all, ..self.context(&CHOOSING, true) };
            expression(&if is_factor(&text) { format!("1 * {text}") } else { text.clone() }, &context).map(drop)
        };
        self.error(&entry.node, fault);
        (entry.key.clone(), text)
    }

    fn expression(&self, node: &Node, context: Context<'_>) -> Option<Expression> {
        let expression = self.error(node, expression(&node.value.as_word(), &context))?;
        let range = |variable| match variable {
            Variable::Track { name, .. } => {
                let track = self.tracks.iter().find(|track| track.names[0] == name)?;
                Some((track.label.clone(), track.min.into()..=track.max.into()))
            }
            Variable::System(at) => {
                let name = self.lexicon.variables[usize::from(at)].name;
                (name == "natural").then(|| (name.to_owned(), 1..=20))
            }
            _ => None,
        };
        never_met(&expression, range).into_iter().for_each(|why| self.keys.problems.warn(&node.place, why));
        Some(expression)
    }

    /// Only the book prints a rule's text, and it would print a mistyped `{name}` as it stands.
    fn check_text(&self) {
        let Some((text, node)) = self.keys.text("text").zip(self.keys.get("text")) else { return };
        let places = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
        for place in places.filter(|place| self.numbers.iter().all(|(name, _)| name != place)) {
            let why = format!("`{{{place}}}` in this text is none of the rule's `numbers`: add it there, or remove it");
            self.keys.problems.warn(&node.place, why);
        }
    }

    fn formula(&self, node: &Node, context: Context<'_>) -> Formula {
        self.expression(node, context).and_then(|it| self.error(node, Formula::of(&it))).unwrap_or(ALWAYS)
    }

    fn condition(&self, keys: Keys<'_>, key: &str, context: Context<'_>) -> Formula {
        keys.get(key).map_or(ALWAYS, |node| self.formula(node, context))
    }

    /// The slots of the moments under `key`.
    fn moments(&self, keys: Keys<'_>, key: &str) -> Vec<usize> {
        let names = self.lexicon.moment_names();
        let slot = |node: &Node| {
            let word = node.value.as_word();
            let slot = names.clone().position(|name| name.is_some_and(|name| same_name(&name, &word)));
            let all = || self.lexicon.moments.iter().map(|it| it.name).collect::<Vec<_>>().join("`, `");
            let why = || match unknown("moment", &word, names.clone().flatten()) {
                guess if guess.ends_with('?') => format!("{guess} The moments are `{}`", all()),
                _ => format!("unknown moment `{word}`: use one of `{}`", all()),
            };
            self.error(node, slot.ok_or_else(why))
        };
        self.within_limit(keys.list(key)).iter().filter_map(slot).collect()
    }

    fn track(&self, entry: &Entry, keys: Keys<'_>) -> Track {
        self.check_name(entry, "me.");
        if keys.get("max").is_none() && keys.node.as_table().is_some() {
            keys.error("max", format!("the track `{}` has no bound: add, for example, `max = 3`", entry.key));
        }
        let bound = |key| {
            let node = keys.get(key)?;
            let number = match self.expression(node, self.context(&CHOOSING, false))? {
                Condition::Number(number) if number.abs() <= MAX_AMOUNT.into() => Ok(number as i32),
                _ => Err(format!("`{key}` must be a whole number up to {MAX_AMOUNT}, or one of the rule's `numbers`")),
            };
            self.error(node, number)
        };
        let min = bound("min").unwrap_or(0);
        let (max, start) = (bound("max").unwrap_or(min), bound("start").unwrap_or(min.max(0)));
        if max < min || (keys.get("max").is_some() && !(min..=max).contains(&start)) {
            keys.error(
                "max",
                format!("this track starts at {start}, outside {min} to {max}: change `start`, `min` or `max`"),
            );
        }
        Track {
            label: entry.key.clone(),
            names: [Name::of(&format!("{}.{}", self.name, entry.key)), Name::of(&entry.key)],
            min,
            max: max.max(min),
            start: start.clamp(min, max.max(min)),
            reset: self.moments(keys, "reset"),
            count_down: self.moments(keys, "count_down"),
        }
    }

    fn modifiers(&self, keys: Keys<'_>) -> Vec<Clause<Formula>> {
        let is_for_anyone = is_for_anyone(keys);
        let mut clauses = Vec::new();
        for (is_foes, numbers) in [(false, Some(keys)), (true, keys.table("foe"))] {
            for (at, number) in self.lexicon.numbers.iter().enumerate() {
                let Some(node) = numbers.and_then(|numbers| numbers.get(number.name)) else { continue };
                if is_foes && number.role == Role::Alone {
                    let remedy = "give the foe a track, and modify it with `who = \"anyone\"`";
                    keys.problems
                        .error(&node.place, format!("`{}` is worked out against no foe: {remedy}", number.name));
                }
                let context = self.context(number, false);
                let (condition, then) = (self.condition(keys, "if", context), self.formula(node, context));
                clauses.push(Clause { slot: 2 * at + usize::from(is_foes), is_for_anyone, condition, then });
            }
        }
        if clauses.is_empty() && !keys.problems.has_errors() {
            keys.error("if", "this modifier changes no number: add one, such as `damage = 1`");
        }
        clauses
    }

    fn triggers(&self, keys: Keys<'_>) -> Vec<Clause<Vec<Effect>>> {
        keys.require("on", "\"hit\"");
        keys.require("do", "\"damage += 1\"");
        let is_for_anyone = is_for_anyone(keys);
        let trigger = |slot| {
            let context = self.context(self.lexicon.moment(slot).0, true);
            let (condition, then) = (self.condition(keys, "if", context), self.effects(keys, context));
            for effect in &then {
                let Effect::Deed { deed, .. } = effect else { continue };
                let deed = &self.lexicon.deeds[usize::from(*deed)];
                let Some(during) = deed.during else { continue };
                if !condition.is_ruled_out(&|it| (it == Variable::System(during)).then_some(1)) {
                    let (name, during) = (deed.name, self.lexicon.variables[usize::from(during)].name);
                    let remedy = format!("put `not {during}` in this trigger's `if`");
                    keys.error("do", format!("each `{name}` could set off another, without end: {remedy}"));
                }
            }
            Clause { slot, is_for_anyone, condition, then }
        };
        self.moments(keys, "on").into_iter().map(trigger).collect()
    }

    fn ban(&self, node: &Node) -> Clause<bool> {
        let context = self.context(&CHOOSING, false);
        if node.as_table().is_none() {
            return Clause { slot: 0, is_for_anyone: false, condition: self.formula(node, context), then: true };
        }
        let keys = Keys::new(node, self.keys.inner("forbid"), self.keys.problems);
        keys.require("if", "\"move == kick\"");
        Clause {
            slot: 0,
            is_for_anyone: is_for_anyone(keys),
            condition: self.condition(keys, "if", context),
            then: true,
        }
    }

    fn grant(&self, entry: &Entry, keys: Keys<'_>, is_reaction: bool) -> Grant {
        let places = |names: Vec<&'static str>| names.into_iter().zip(0..).collect::<Vec<(&str, usize)>>();
        let (when, occasion) = if is_reaction {
            let window = keys.word("on", &places(self.lexicon.windows.into())).unwrap_or(0);
            (window, self.lexicon.moment(self.lexicon.slot_of(self.lexicon.windows[window])).0)
        } else {
            (keys.word("takes", &places(self.lexicon.paces.iter().map(|it| it.0).collect())).unwrap_or(0), &CHOOSING)
        };
        // A reaction is weighed before the moment's own dice are rolled, on what a tactic sees.
        let is_seen = |at: &&u8| self.lexicon.variables[usize::from(**at)].scope == Scope::Seen;
        let seen: Vec<u8> = occasion.reads.iter().chain(occasion.writes).filter(is_seen).copied().collect();
        let legal = keys.get("legal").and_then(|node| {
            let read = expression(&node.value.as_word(), &Context { also: &seen, ..self.context(&CHOOSING, false) });
            self.error(node, read.and_then(|it| Formula::of(&it)))
        });
        let (legal, effects) = (legal.unwrap_or(ALWAYS), self.effects(keys, self.context(occasion, true)));
        let (name, cost) = (entry.key.clone(), keys.int("cost"));
        Grant { name, is_reaction, is_for_anyone: is_for_anyone(keys), when, cost, legal, effects }
    }

    fn effects(&self, keys: Keys<'_>, context: Context<'_>) -> Vec<Effect> {
        let mut effects = Vec::new();
        for node in self.within_limit(keys.list("do")) {
            let texts =
                node.text("do", keys.problems).unwrap_or_default().split(';').filter(|it| !it.trim().is_empty());
            effects.extend(texts.take(MAX_LINES).filter_map(|text| self.error(node, effect(text.trim(), context))));
        }
        effects
    }
}
