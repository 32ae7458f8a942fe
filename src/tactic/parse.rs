//! Reads a tactic's entries. An error is a message with its remedy.

use super::{Condition, Operator, TacticEntry, Variable};
use crate::input::{same_name, unknown};

/// These two limits keep the recursion of parsing and evaluating shallow.
const MAX_NESTING: usize = 32;
const MAX_TOKENS: usize = 256;
const MAX_NUMBER: i64 = 1_000_000_000;

/// The variables that every system offers.
const COMMON: [(&str, Variable); 6] = [
    ("me.health", Variable::Health { foe: false }),
    ("foe.health", Variable::Health { foe: true }),
    ("me.max_health", Variable::MaxHealth { foe: false }),
    ("foe.max_health", Variable::MaxHealth { foe: true }),
    ("me.level", Variable::Level { foe: false }),
    ("foe.level", Variable::Level { foe: true }),
];

/// The operators, from those that bind loosest to the tightest. `not` binds between `and` and the comparisons.
const LEVELS: [&[(&str, Operator)]; 5] = [
    &[("or", Operator::Or)],
    &[("and", Operator::And)],
    &[
        ("<", Operator::Less),
        ("<=", Operator::AtMost),
        (">", Operator::More),
        (">=", Operator::AtLeast),
        ("==", Operator::Equal),
        ("!=", Operator::Unequal),
    ],
    &[("+", Operator::Plus), ("-", Operator::Minus)],
    &[("*", Operator::Times)],
];
const COMPARISONS: usize = 2;

impl TacticEntry {
    /// `action` gives the system's spelling of a name, or the message for an unknown one.
    /// `variables` are the system's own.
    pub fn parse(
        text: &str,
        action: impl Fn(&str) -> Result<String, String>,
        variables: &[(&str, Variable)],
    ) -> Result<TacticEntry, String> {
        let spaced = text.replace('(', " (");
        let words: Vec<&str> = spaced.split_whitespace().collect();
        let keyword = words.iter().position(|word| word.eq_ignore_ascii_case("if"));
        let name = action(&words[..keyword.unwrap_or(words.len())].join(" "))?;
        let Some(keyword) = keyword else {
            return Ok(TacticEntry { name, condition: None, condition_text: String::new() });
        };
        let condition_text = words[keyword + 1..].join(" ").replace("( (", "((");
        let mut parser = Parser { tokens: tokens(&condition_text)?, at: 0, variables };
        let condition = parser.level(0, 0)?;
        match parser.peek() {
            None => Ok(TacticEntry { name, condition: Some(condition), condition_text }),
            Some(")") => Err("this condition has a `)` too many: remove it".to_owned()),
            Some(token) => Err(format!("unexpected `{token}` in this condition: join its parts with `and` or `or`")),
        }
    }
}

fn tokens(text: &str) -> Result<Vec<String>, String> {
    let text = text.to_lowercase().replace('≤', "<=").replace('≥', ">=").replace('≠', "!=").replace(['−', '–'], "-");
    let in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let mut found = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            _ if in_word(first) => rest.find(|c| !in_word(c)).unwrap_or(rest.len()),
            '<' | '>' | '=' | '!' if rest[1..].starts_with('=') => 2,
            '<' | '>' | '+' | '-' | '*' | '(' | ')' => 1,
            '=' => return Err("a condition cannot use `=`: compare with `==`, `<=` or `>=`".to_owned()),
            '&' | '|' | '!' => return Err(format!("a condition cannot use `{first}`: write `and`, `or` or `not`")),
            '/' | '%' => return Err(format!("a condition cannot use `{first}`: multiply the other side instead")),
            _ => return Err(format!("a condition cannot use `{}`: remove it", first.escape_debug())),
        };
        found.push(rest[..length].to_owned());
        if found.len() > MAX_TOKENS {
            return Err(format!("this condition is too long: keep it within {MAX_TOKENS} words and signs"));
        }
        rest = rest[length..].trim_start();
    }
    Ok(found)
}

struct Parser<'a> {
    tokens: Vec<String>,
    at: usize,
    variables: &'a [(&'a str, Variable)],
}

impl Parser<'_> {
    fn peek(&self) -> Option<&str> {
        self.tokens.get(self.at).map(String::as_str)
    }

    fn take(&mut self, token: &str) -> bool {
        let found = self.peek() == Some(token);
        self.at += usize::from(found);
        found
    }

    fn level(&mut self, level: usize, depth: usize) -> Result<Condition<Variable>, String> {
        if depth > MAX_NESTING {
            return Err(format!("this condition nests too deeply: keep it within {MAX_NESTING} levels"));
        }
        let Some(operators) = LEVELS.get(level) else { return self.operand(depth) };
        if level == COMPARISONS && self.take("not") {
            return Ok(Condition::binary(Operator::Equal, self.level(level, depth + 1)?, Condition::Number(0)));
        }
        let mut left = self.level(level + 1, depth)?;
        let mut joined = false;
        while let Some(&(_, operator)) = operators.iter().find(|(token, _)| self.take(token)) {
            // `1 < x < 5` would quietly compare 5 with the truth of `1 < x`.
            if joined && level == COMPARISONS {
                return Err("comparisons cannot be chained: write `1 < x and x < 5`".to_owned());
            }
            left = Condition::binary(operator, left, self.level(level + 1, depth)?);
            joined = true;
        }
        Ok(left)
    }

    fn operand(&mut self, depth: usize) -> Result<Condition<Variable>, String> {
        if self.take("-") {
            return Ok(Condition::binary(Operator::Minus, Condition::Number(0), self.level(LEVELS.len(), depth + 1)?));
        }
        if self.take("(") {
            let inner = self.level(0, depth + 1)?;
            return if self.take(")") { Ok(inner) } else { Err("this condition lacks a `)`: add it".to_owned()) };
        }
        let word = self.peek().ok_or("this condition ends too early: add a number or a variable")?.to_owned();
        self.at += 1;
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            let number = word.parse().ok().filter(|&number| number <= MAX_NUMBER);
            return number.map(Condition::Number).ok_or(format!("`{word}` must be a whole number up to {MAX_NUMBER}"));
        }
        if !word.starts_with(char::is_alphabetic) || ["and", "or", "not"].contains(&word.as_str()) {
            return Err(format!("unexpected `{word}` in this condition: put a number, a variable or `(` before it"));
        }
        let known = COMMON.iter().chain(self.variables);
        let found = known.clone().find(|(name, _)| same_name(name, &word));
        found
            .map(|&(_, variable)| Condition::Variable(variable))
            .ok_or_else(|| unknown("variable", &word, known.map(|it| it.0)))
    }
}
