//! The phrases of a level table: "+2 to parry and dodge", "Kick attack does 1D6".

use super::style::{Fact, Gain, Style, WHOLE_STYLE};
use super::words::{self, Cursor};
use crate::dice::Dice;
use crate::input::Node;
use crate::systems::palladium::{SYSTEM, taught_reactions};

/// How books name moves, beside the names that they have here.
const MOVES: &[(&str, &[&str])] = &[
    ("automatic|auto body? flip|throw / flip|throw", &["auto-flip"]),
    ("automatic|auto body? flip|throw", &["auto-flip"]),
    ("automatic dodge", &["auto-dodge"]),
    ("judo? style? body? throw|flip / throw|flip", &["throw"]),
    ("judo? style? body? throw|flip", &["throw"]),
    ("karate style kick", &["karate-kick"]),
    ("karate style punch", &["karate-punch"]),
    ("wp? paired weapons?", &["twin-strike"]),
    ("roundhouse kick?", &["roundhouse-kick"]),
    ("palm strike?", &["palm-strike"]),
    ("tripping|trip", &["trip"]),
    ("backward|leg sweep", &["sweep"]),
    ("holds", &["hold"]),
    ("disarm", &["disarm", "counter-disarm"]),
];

/// What a bonus can be to, and the key of each.
const TARGETS: &[(&str, &str)] = &[
    ("strike", "strike"),
    ("parry", "parry"),
    ("dodge", "dodge"),
    ("damage", "damage"),
    ("initiative|init", "initiative"),
    ("automatic|auto dodge", "auto_dodge"),
    ("pull a? punch|punches?", "pull"),
    ("roll", "roll"),
];

/// Words that narrow what came before them, which then cannot stand alone.
const QUALIFIERS: &str = "when|if|with|without|against|only|while|but|except|unless|on|in|for|vs|versus|per|at|or|from|\
                          using|once|until|instead|not|provided|after|during";

/// Reads what one level gives. `text` begins on `line`.
pub fn read(style: &mut Style, level: i64, line: usize, text: &str) {
    let words = words::split(text);
    let mut reader = Reader { cursor: Cursor { words: &words, at: 0 }, last_move: None };
    let (mut line, mut counted) = (line, 0);
    loop {
        while reader.cursor.eat(",|;|.|:|(|)|and|plus|also|•") {}
        let start = reader.cursor.at;
        let Some(first) = words.get(start) else { return };
        line += text[counted..first.span.start].matches('\n').count();
        counted = first.span.start;

        let has_attacks = style.attacks().next().is_some();
        let fits = |facts: &Vec<Fact>| {
            facts.iter().all(|fact| if fact.0 == "on_learning" { level <= 1 } else { level != WHOLE_STYLE })
        };
        match reader.phrase(has_attacks).filter(fits).filter(|_| reader.is_at_a_break(text)) {
            Some(facts) => facts.into_iter().for_each(|fact| style.add(level, line, fact)),
            None => {
                reader = Reader { cursor: Cursor { words: &words, at: start }, last_move: None };
                reader.skip_phrase();
                style.not_understood(level, line, &text[counted..words[reader.cursor.at - 1].span.end]);
            }
        }
    }
}

/// The moves that a whole text names, if that is all it does.
pub fn moves_named(text: &str) -> Option<Vec<String>> {
    let is_it = |name: &&str| crate::input::same_name(name, text);
    let words = words::split(text);
    let mut cursor = Cursor { words: &words, at: 0 };
    let exact = known_moves().find(is_it).map(|name| vec![name.to_owned()]);
    exact.or_else(|| move_names(&mut cursor).filter(|_| cursor.peek().is_empty()))
}

fn known_moves() -> impl Iterator<Item = &'static str> {
    let moves = (SYSTEM.content)().get("moves").map_or(&[][..], Node::entries);
    // These come with a range or a weapon, never by name.
    let by_name = |name: &&str| !["knockout", "death-blow", "weapon", "shoot"].contains(name);
    moves.iter().map(|entry| entry.key.as_str()).filter(by_name).chain(taught_reactions())
}

fn built_in(name: &str, key: &str) -> Option<&'static Node> {
    (SYSTEM.content)().get("moves")?.get(name)?.get(key)
}

fn move_names(cursor: &mut Cursor<'_>) -> Option<Vec<String>> {
    let names = match MOVES.iter().find(|(pattern, _)| cursor.eat(pattern)) {
        Some((_, names)) => names.to_vec(),
        None => vec![known_moves().find(|name| cursor.eat(&name.replace('-', " ")))?],
    };
    cursor.eat("attack|attacks");
    Some(names.into_iter().map(str::to_owned).collect())
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    /// The move that a phrase such as "does 1D6" is about.
    last_move: Option<String>,
}

impl Reader<'_> {
    fn phrase(&mut self, has_attacks: bool) -> Option<Vec<Fact>> {
        if let Some(facts) = self.last_move.as_ref().and_then(|name| self.cursor.attempt(|it| about_move(it, name))) {
            return Some(facts);
        }
        self.last_move = None;
        let cursor = &mut self.cursor;
        cursor.eat("starts|begins with");
        cursor.eat("gains|gain|gets|add|adds|learns");
        let others = [learning, bonus, from_behind, range];
        let found = cursor.attempt(|it| attacks(it, has_attacks));
        found.or_else(|| others.into_iter().find_map(|read| cursor.attempt(read))).or_else(|| {
            let names = move_names(cursor)?;
            let details = cursor.attempt(|it| about_move(it, &names[0])).unwrap_or_default();
            self.last_move = Some(names[0].clone());
            Some([vec![("moves", None, Gain::Names(names))], details].concat())
        })
    }

    /// Whether the phrase ends here, with nothing after it that changes its meaning.
    fn is_at_a_break(&self, text: &str) -> bool {
        let (mut ahead, Cursor { words, at }) = (self.cursor, self.cursor);
        let Some(next) = words.get(at) else { return true };
        let starts_line = text[words[at - 1].span.end..next.span.start].contains('\n')
            && text[next.span.start..].starts_with(char::is_uppercase);
        let mut past_comma = ahead;
        past_comma.eat(",");
        let goes_on = |name: &String| about_move(&mut past_comma, name).is_some();
        if self.last_move.as_ref().is_some_and(goes_on) || ahead.sees(".|+") {
            return true;
        }
        if ahead.eat("(") {
            // What stands in brackets is part of the phrase, unless it is a phrase itself.
            let mut inside = Reader { cursor: ahead, last_move: self.last_move.clone() };
            return inside.phrase(false).is_some();
        }
        let is_parted = ahead.eat(",|;|)|and|plus") || starts_line;
        ahead.eat("and");
        is_parted && !ahead.sees(QUALIFIERS)
    }

    /// Passes a phrase that was not understood, up to where another surely begins.
    fn skip_phrase(&mut self) {
        let cursor = &mut self.cursor;
        // The items of a list share its bonus or its "critical", so none of them stands alone.
        let (mut heads_list, mut depth) = (false, 0);
        loop {
            heads_list |= cursor.sees("+|-|critical|to|on|with|against|no|not|cannot|except|loses");
            depth += i32::from(cursor.sees("(")) - i32::from(cursor.sees(")"));
            cursor.at += 1;
            let mut ahead = *cursor;
            let ends = ahead.sees(".")
                || ahead.sees(",|and and? +")
                || ((ahead.eat(";") || (!heads_list && ahead.eat(","))) && !ahead.sees(QUALIFIERS));
            if cursor.peek().is_empty() || (ends && depth <= 0) {
                return;
            }
        }
    }
}

/// "Two attacks per melee", "+ One additional attack". A bare count is a total, and so only good for the first.
fn attacks(cursor: &mut Cursor<'_>, has_attacks: bool) -> Option<Vec<Fact>> {
    let sign = cursor.sign();
    let article = cursor.eat("an additional|extra") || cursor.eat("another");
    let sign = sign.or_else(|| cursor.sign());
    let count = cursor.number().or(article.then_some(1))?;
    let adds = cursor.eat("additional|extra|more") || article || sign.is_some();
    cursor.need("melee? attack|attacks")?;
    cursor.eat("/ action|actions");
    let _ = cursor.eat("per|a|each|/ melee round?") || cursor.eat("per round");
    cursor.eat("to start|begin with?");
    (adds || !has_attacks).then(|| vec![("attacks", None, Gain::Bonus(sign.unwrap_or(1) * count))])
}

/// "+2D4 S.D.C.", "+1 to P.P."
fn learning(cursor: &mut Cursor<'_>) -> Option<Vec<Fact>> {
    cursor.eat("bonus|bonuses :");
    cursor.need("+")?;
    let gain = cursor.dice().map(|dice| Gain::Text(dice.to_string())).or_else(|| cursor.number().map(Gain::Bonus))?;
    cursor.eat("to");
    let key = ["sdc", "ps", "pp", "pe"].into_iter().find(|key| cursor.eat(key))?;
    Some(vec![("on_learning", Some(key.to_owned()), gain)])
}

/// "An additional +2 to pull/roll with punch, fall or impact", "parry +2".
fn bonus(cursor: &mut Cursor<'_>) -> Option<Vec<Fact>> {
    let amount = |cursor: &mut Cursor<'_>| Some(cursor.sign()? * cursor.number()?);
    let _ = cursor.eat("an? additional|extra|further") || cursor.eat("another");
    let before = cursor.attempt(amount);
    cursor.eat("bonus? to|on?");
    let mut targets = vec![target(cursor)?];
    // In "+1 to strike, parry +2" the parry has a bonus of its own.
    let has_its_own = |mut it: Cursor<'_>| before.is_some() && amount(&mut it).is_some() && !it.sees("to|on");
    while let Some(next) = cursor.attempt(|it| {
        it.need(",|/|and and? to|on?")?;
        target(it).filter(|_| !has_its_own(*it) && it.peek().parse::<Dice>().is_err() && !it.sees("does"))
    }) {
        targets.push(next);
    }
    let amount = before.or_else(|| cursor.attempt(amount))?;
    let mut facts = Vec::new();
    for (key, names) in targets {
        facts.push((key, names.first().filter(|_| key == "move_strike").cloned(), Gain::Bonus(amount)));
        facts.extend((!names.is_empty()).then_some(("moves", None, Gain::Names(names))));
    }
    Some(facts)
}

/// A key, and the moves that a bonus to it brings with it.
fn target(cursor: &mut Cursor<'_>) -> Option<(&'static str, Vec<String>)> {
    let Some(&(_, key)) = TARGETS.iter().find(|(pattern, _)| cursor.eat(pattern)) else {
        let names = cursor.attempt(|it| move_names(it).filter(|names| ["throw", "disarm"].contains(&&*names[0])))?;
        return Some(("move_strike", names));
    };
    if key == "roll" && cursor.eat("with a|the? punch|punches|fall|impact") {
        while cursor.eat(",|/|or|and or|and? punch|fall|impact") {}
    }
    Some((key, if key == "auto_dodge" { vec!["auto-dodge".to_owned()] } else { Vec::new() }))
}

/// "Critical strike or knockout from behind (triple damage)".
fn from_behind(cursor: &mut Cursor<'_>) -> Option<Vec<Fact>> {
    cursor.need("critical strike|strikes?")?;
    let _ = cursor.eat("or|and|/ knockout") || cursor.eat("or|and|/ knock out");
    cursor.eat("/ stun");
    cursor.need("from behind")?;
    let triple = cursor.eat("(|,? does? triple damage )?");
    cursor.eat("(|,? does? double damage )?");
    Some(vec![("behind", None, Gain::Number(if triple { 3 } else { 2 }))])
}

/// "Knockout/stun on an unmodified roll of 17-20", "Critical body flip on a natural 19 or 20".
fn range(cursor: &mut Cursor<'_>) -> Option<Vec<Fact>> {
    let (key, inner) = if cursor.eat("critical|crit") {
        let name = cursor.attempt(move_names).map(|mut names| names.remove(0));
        cursor.eat("strike|strikes|hit?");
        (if name.is_some() { "move_critical" } else { "critical" }, name)
    } else if cursor.eat("knockout|ko") || cursor.eat("knock out") {
        cursor.eat("/|or stun");
        ("knockout", None)
    } else {
        cursor.need("death blow").or_else(|| cursor.need("deathblow"))?;
        ("death_blow", None)
    };
    cursor.eat("on|:? a|an? unmodified|natural? roll|rolls? of? a|an? unmodified|natural?");
    Some(vec![(key, inner, Gain::Number(cursor.naturals()?))])
}

/// What follows a move's name: its dice, or words for what it does here anyway.
fn about_move(cursor: &mut Cursor<'_>, name: &str) -> Option<Vec<Fact>> {
    if built_in(name, "jump").is_some() && cursor.eat("( critical strike? )") {
        return Some(Vec::new());
    }
    if built_in(name, "knockdown").is_some() && cursor.eat("the? victim|opponent|foe|target loses the? initiative") {
        cursor.need("and one|1|an melee? attack")?;
        cursor.eat("per|that|this melee round?");
        return Some(Vec::new());
    }
    let usual: Dice = built_in(name, "damage")?.as_text()?.parse().ok()?;
    cursor.eat(":|(? which|that? does|doing|deals|inflicts|for?");
    let dice = cursor.dice()?;
    cursor.eat("points? of? sdc? damage?");
    let own = (dice != usual).then(|| ("move_dice", Some(name.to_owned()), Gain::Text(dice.to_string())));
    Some(own.into_iter().collect())
}
