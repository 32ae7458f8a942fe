//! Reads a tactic's entries, and the expressions of house rules. An error is a message with its remedy.

use super::{Condition, Operator, TacticEntry};
use crate::duel::{Name, Variable};

/// These two limits keep the recursion of parsing and evaluating shallow.
const MAX_NESTING: usize = 32;
const MAX_TOKENS: usize = 256;
const MAX_NUMBER: i64 = 1_000_000_000;
pub const MAX_DICE: u16 = 100;
const MAX_SIDES: u16 = 1000;
/// A fight remembers which of these many a fighter last did.
const MAX_NAMES: usize = 250;
const MAX_DECIMALS: usize = 3;

/// What the words of an expression mean where it stands.
pub trait Words {
    /// A word's variable, or the message for one that is unknown or out of place.
    fn variable(&self, word: &str) -> Result<Variable, String>;

    /// The system's spelling of an action's name, or the message for an unknown one.
    fn action(&self, name: &str) -> Result<String, String>;

    /// Why a variable that the parser made, from dice or a name, cannot stand here.
    fn refusal(&self, variable: Variable) -> Option<String>;

    /// The name of every action.
    fn actions(&self) -> Vec<Name> {
        Vec::new()
    }

    /// The text for which a word stands, as a rule's `numbers` do.
    fn short_for(&self, _word: &str) -> Option<String> {
        None
    }
}

/// The operators, from those that bind loosest. `not` binds between `and` and the comparisons, and products tightest.
const LEVELS: [&[(&str, Operator)]; 4] = [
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
];
const COMPARISONS: usize = 2;
const PRODUCTS: [(&str, Operator); 3] = [("*", Operator::Times), ("/", Operator::Divide), ("%", Operator::Remainder)];

type Expression = Condition<Variable>;
type IsNamed = fn(Name) -> Variable;

/// The words that hold an action's name, and so can only be compared with one.
const NAMING: [(&str, IsNamed); 4] = [
    ("move", Variable::Move),
    ("choice", Variable::Choice),
    ("me.last", |name| Variable::Last { foe: false, name }),
    ("foe.last", |name| Variable::Last { foe: true, name }),
];

impl TacticEntry {
    pub fn parse(text: &str, words: &dyn Words) -> Result<TacticEntry, String> {
        let spaced = text.replace('(', " (");
        let parts: Vec<&str> = spaced.split_whitespace().collect();
        let keyword = parts.iter().position(|word| word.eq_ignore_ascii_case("if"));
        let name = words.action(&parts[..keyword.unwrap_or(parts.len())].join(" "))?;
        let Some(keyword) = keyword else {
            return Ok(TacticEntry { name, condition: None, condition_text: String::new(), mix: Vec::new() });
        };
        let condition_text = parts[keyword + 1..].join(" ").replace("( (", "((");
        let condition_text = condition_text.replace("min (", "min(").replace("max (", "max(");
        Ok(TacticEntry { name, condition: Some(expression(&condition_text, words)?), condition_text, mix: Vec::new() })
    }
}

pub fn expression(text: &str, words: &dyn Words) -> Result<Expression, String> {
    let mut parser = Parser { tokens: tokens(text, &|word| words.short_for(word))?, at: 0, words };
    let expression = parser.level(0, 0)?;
    match parser.peek() {
        None => Ok(expression),
        Some(")") => Err("this has a `)` too many: remove it".to_owned()),
        Some(token) if dice(token).is_some() => {
            Err(format!("unexpected `{token}`: put a sign before it, or its count in brackets, as in `(me.level)d4`"))
        }
        Some(token) => Err(format!("unexpected `{token}`: join the parts with `and`, `or` or a sign such as `+`")),
    }
}

fn tokens(text: &str, short_for: &dyn Fn(&str) -> Option<String>) -> Result<Vec<String>, String> {
    let text = text.to_lowercase().replace('≤', "<=").replace('≥', ">=").replace('≠', "!=").replace(['−', '–'], "-");
    let text = text.replace('×', "*").replace(['\'', '"', '‘', '’'], " ");
    let in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let mut found: Vec<String> = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        // Only the name of an action can hold a hyphen, which is otherwise a minus.
        let is_name =
            matches!(&found[..], [.., word, sign] if sign.ends_with('=') && NAMING.iter().any(|it| it.0 == word));
        let length = match first {
            _ if in_word(first) => rest.find(|c| !(in_word(c) || (is_name && c == '-'))).unwrap_or(rest.len()),
            '<' | '>' | '=' | '!' if rest[1..].starts_with('=') => 2,
            '<' | '>' | '+' | '-' | '*' | '/' | '%' | '(' | ')' | ',' => 1,
            '=' => return Err("`=` cannot stand here: compare with `==`, `<=` or `>=`".to_owned()),
            '&' | '|' | '!' => return Err(format!("`{first}` cannot stand here: write `and`, `or` or `not`")),
            _ => return Err(format!("`{}` cannot stand here: remove it", first.escape_debug())),
        };
        match short_for(&rest[..length]).filter(|_| !is_name).map(|text| tokens(&text, &|_| None)).transpose()? {
            Some(inner) if inner.len() == 1 => found.extend(inner),
            Some(inner) => found.extend([vec!["(".to_owned()], inner, vec![")".to_owned()]].concat()),
            None => found.push(rest[..length].to_owned()),
        }
        if found.len() > MAX_TOKENS {
            return Err(format!("this is too long: keep it within {MAX_TOKENS} words and signs"));
        }
        rest = rest[length..].trim_start();
    }
    Ok(found)
}

struct Parser<'a> {
    tokens: Vec<String>,
    at: usize,
    words: &'a dyn Words,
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

    fn operator(&mut self, operators: &[(&str, Operator)]) -> Option<Operator> {
        operators.iter().find(|(token, _)| self.take(token)).map(|&(_, operator)| operator)
    }

    fn word(&mut self) -> Result<String, String> {
        let word = self.peek().ok_or("this ends too early: add a number or a variable")?.to_owned();
        self.at += 1;
        Ok(word)
    }

    fn level(&mut self, level: usize, depth: usize) -> Result<Expression, String> {
        let Some(operators) = LEVELS.get(level) else { return self.product(depth) };
        if level == COMPARISONS && self.take("not") {
            return Ok(not(self.level(level, deeper(depth)?)?));
        }
        let mut left = self.level(level + 1, depth)?;
        let mut joined = false;
        while let Some(operator) = self.operator(operators) {
            // `1 < x < 5` would quietly compare 5 with the truth of `1 < x`.
            if joined && level == COMPARISONS {
                return Err("comparisons cannot be chained: write `1 < x and x < 5`".to_owned());
            }
            left = Condition::binary(operator, left, self.level(level + 1, depth)?);
            joined = true;
        }
        Ok(left)
    }

    /// A factor such as 1.5 is held as 15 over 10, and the product is rounded down once, at its end.
    fn product(&mut self, depth: usize) -> Result<Expression, String> {
        let scaled =
            |operator, it, by| if by == 1 { it } else { Condition::binary(operator, it, Condition::Number(by)) };
        let (start, (mut left, mut over)) = (self.at, self.factor(depth)?);
        while let Some(operator) = self.operator(&PRODUCTS) {
            if operator == Operator::Remainder && matches!(self.peek(), None | Some("and" | "or" | ")")) {
                return Err(
                    "`%` gives a remainder: for half his health, write `2 * me.health < me.max_health`".to_owned()
                );
            }
            let (right, right_over) = self.factor(depth)?;
            if operator == Operator::Times {
                (left, over) = (Condition::binary(operator, left, right), over.saturating_mul(right_over));
                continue;
            }
            if lowest(&right).is_none_or(|lowest| lowest < 1) {
                return Err(
                    "this can divide by zero or less: divide by a number above 0, or by `max(1, ...)`".to_owned()
                );
            }
            let whole = scaled(Operator::Times, scaled(Operator::Divide, left, over), right_over);
            (left, over) = (Condition::binary(operator, whole, right), 1);
        }
        if over > 1 && self.at == start + 1 {
            let word = &self.tokens[start];
            return Err(format!("`{word}` must be a whole number, unless it multiplies, as in `damage * {word}`"));
        }
        Ok(scaled(Operator::Divide, left, over))
    }

    /// An operand, and what it is to be divided by.
    fn factor(&mut self, depth: usize) -> Result<(Expression, i64), String> {
        let decimal = self.peek().and_then(|word| word.split_once('.')).and_then(|(whole, decimals)| {
            let digits = format!("{whole}{decimals}").parse().ok().filter(|&digits| digits <= MAX_NUMBER)?;
            (1..=MAX_DECIMALS).contains(&decimals.len()).then(|| (digits, 10_i64.pow(decimals.len() as u32)))
        });
        let Some((digits, over)) = decimal else { return Ok((self.operand(depth)?, 1)) };
        self.at += 1;
        Ok((Condition::Number(digits), over))
    }

    fn operand(&mut self, depth: usize) -> Result<Expression, String> {
        if self.take("-") {
            return Ok(Condition::binary(Operator::Minus, Condition::Number(0), self.operand(deeper(depth)?)?));
        }
        if self.take("(") {
            let inner = self.level(0, deeper(depth)?)?;
            let inner = self.closed(inner)?;
            return match self.peek().filter(|word| word.starts_with('d')).and_then(dice) {
                Some(die) => self.several(inner, die?),
                None => Ok(inner),
            };
        }
        let word = self.word()?;
        if let Some(dice) = dice(&word) {
            return self.admitted(dice?);
        }
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            let number = word.parse().ok().filter(|&number| number <= MAX_NUMBER);
            return number.map(Condition::Number).ok_or(format!("`{word}` must be a whole number up to {MAX_NUMBER}"));
        }
        if word == "not" {
            return Err("`not` cannot follow a sign: put it in brackets, as in `1 + (not me.armed)`".to_owned());
        }
        if !word.starts_with(char::is_alphabetic) || ["and", "or"].contains(&word.as_str()) {
            return Err(format!("unexpected `{word}`: put a number, a variable or `(` before it"));
        }
        match (word.as_str(), NAMING.iter().find(|(naming, _)| *naming == word)) {
            ("true" | "false", _) => Ok(Condition::Number((word == "true").into())),
            ("min", _) => self.function(&word, Operator::Min, depth),
            ("max", _) => self.function(&word, Operator::Max, depth),
            (_, Some(&(_, variable))) => self.named(&word, variable),
            _ => self.words.variable(&word).map(Condition::Variable).map_err(|why| match self.words.action(&word) {
                Ok(name) if why.starts_with("unknown") => format!("`{word}` is a name: write `move == {name}`"),
                _ => why,
            }),
        }
    }

    fn closed(&mut self, inner: Expression) -> Result<Expression, String> {
        if self.take(")") { Ok(inner) } else { Err("this lacks a `)`: add it".to_owned()) }
    }

    fn admitted(&self, variable: Variable) -> Result<Expression, String> {
        self.words.refusal(variable).map_or(Ok(Condition::Variable(variable)), Err)
    }

    /// Dice whose count stands in brackets, as in `(me.cuts)d4`.
    fn several(&mut self, count: Expression, die: Variable) -> Result<Expression, String> {
        let Variable::Dice { sides, .. } = die else { unreachable!("it is a die") };
        self.at += 1;
        match count {
            Condition::Number(count) if count > MAX_DICE.into() => Err(format!("too many dice: roll up to {MAX_DICE}")),
            Condition::Number(count @ 1..) => self.admitted(Variable::Dice { count: count as u16, sides }),
            _ => Ok(Condition::binary(Operator::Times, count, self.admitted(Variable::Dice { count: 0, sides })?)),
        }
    }

    fn function(&mut self, word: &str, operator: Operator, depth: usize) -> Result<Expression, String> {
        let misuse = || format!("`{word}` picks among two amounts or more: write it like `{word}(round, 6)`");
        let mut value = if self.take("(") { self.level(0, deeper(depth)?)? } else { return Err(misuse()) };
        if self.peek() != Some(",") {
            return Err(misuse());
        }
        while self.take(",") {
            value = Condition::binary(operator, value, self.level(0, deeper(depth)?)?);
        }
        self.closed(value)
    }

    fn named(&mut self, word: &str, variable: fn(Name) -> Variable) -> Result<Expression, String> {
        let is_equal = self.take("==");
        if !is_equal && !self.take("!=") {
            return Err(format!(
                "`{word}` is a name: compare it with one, as in `{word} == punch` or `{word} != punch`"
            ));
        }
        let name = self.word()?;
        let holds = match NAMING.iter().find(|(naming, _)| *naming == name) {
            Some(&(_, other)) => self.alike([variable, other])?,
            None => self.admitted(variable(Name::of(&self.words.action(&name)?)))?,
        };
        Ok(if is_equal { holds } else { not(holds) })
    }

    /// Whether two words hold the same name, as in `move == me.last`.
    fn alike(&self, words: [fn(Name) -> Variable; 2]) -> Result<Expression, String> {
        let names = self.words.actions();
        if names.len() > MAX_NAMES {
            return Err("this scenario has too many moves to compare them all: name those that you mean".to_owned());
        }
        names.into_iter().try_fold(Condition::Number(0), |any, name| {
            let [one, other] = words.map(|variable| self.admitted(variable(name)));
            Ok(Condition::binary(Operator::Or, any, Condition::binary(Operator::And, one?, other?)))
        })
    }
}

fn deeper(depth: usize) -> Result<usize, String> {
    let too_deep = || format!("this nests too deeply: keep it within {MAX_NESTING} levels");
    Some(depth + 1).filter(|&depth| depth <= MAX_NESTING).ok_or_else(too_deep)
}

fn not(expression: Expression) -> Expression {
    Condition::binary(Operator::Equal, expression, Condition::Number(0))
}

/// A word such as `d20` or `2d6`.
fn dice(word: &str) -> Option<Result<Variable, String>> {
    let (count, sides) = word.split_once('d')?;
    if !count.bytes().all(|it| it.is_ascii_digit()) || !sides.starts_with(|it: char| it.is_ascii_digit()) {
        return None;
    }
    let count = if count.is_empty() { Some(1) } else { count.parse().ok().filter(|it| (1..=MAX_DICE).contains(it)) };
    let sides = sides.parse().ok().filter(|sides| (1..=MAX_SIDES).contains(sides));
    Some(count.zip(sides).map(|(count, sides)| Variable::Dice { count, sides }).ok_or_else(|| {
        format!(
            "`{word}` must be plain dice, up to {MAX_DICE}d{MAX_SIDES}: for more, write for example `1d4 * 10` or \
             `max(d20, d20)`"
        )
    }))
}

/// A value that the expression is never below, if one is known.
fn lowest(expression: &Expression) -> Option<i64> {
    use Variable::{Allies, Armor, Attackers, Dice, Foes, Health, Level, MaxHealth, Round};
    match expression {
        Condition::Number(number) => Some(*number),
        Condition::Variable(Level { .. } | MaxHealth { .. } | Round | Dice { .. } | Attackers { .. } | Foes) => Some(1),
        Condition::Variable(Health { .. } | Armor { .. } | Allies) => Some(0),
        Condition::Variable(_) => None,
        Condition::Binary(operator, sides) => {
            let (left, right) = (lowest(&sides.0), lowest(&sides.1));
            match operator {
                Operator::Max => left.max(right),
                Operator::Min | Operator::Plus => Some(operator.apply(left?, right?)),
                Operator::Times => Some(operator.apply(left.filter(|&it| it >= 0)?, right.filter(|&it| it >= 0)?)),
                Operator::Divide => left.map(|left| left.min(0)),
                Operator::Minus => None,
                _ => Some(0),
            }
        }
    }
}
