//! A house rule's conditions and changes in words, for a rule that has no `text` of its own.

use super::words::written;
use crate::input::{Node, same_name};

/// What a fighter is, or is not.
const STATES: [&str; 9] =
    ["prone", "dazed", "held", "stunned", "armed", "down", "trained", "flat_footed", "power_attacking"];
/// The other words that are true or false: whom each is said of, and what is said.
const FLAGS: [(&str, &str, &str); 20] = [
    ("is_kick", "the attack", "a kick"),
    ("is_punch", "the attack", "a punch"),
    ("allies_with_rule", "an ally with this rule", "up"),
    ("hit", "the attack", "a hit"),
    ("miss", "the strike", "a miss"),
    ("critical", "the strike", "critical"),
    ("stopped", "the strike", "stopped"),
    ("rolled", "the blow", "rolled with"),
    ("pierces", "the blow", "piercing"),
    ("behind", "the attack", "from behind"),
    ("special", "the attack", "a knockout or a death blow"),
    ("ranged", "the attack", "a shot"),
    ("blunt", "the blow", "blunt"),
    ("twin", "the attack", "made with both weapons"),
    ("with_weapon", "the attack", "made with a weapon"),
    ("free", "the attack", "a free one"),
    ("lethal", "the attack", "lethal"),
    ("opportunity", "the attack", "an attack of opportunity"),
    ("grappling", "he", "in a grapple"),
    ("apart", "he", "out of reach"),
];
const SIGNS: [(&str, &str); 7] = [
    ("<=", "is at most"),
    (">=", "is at least"),
    ("==", "is"),
    ("!=", "is not"),
    ("<", "is below"),
    (">", "is above"),
    ("*", "×"),
];
const NOUNS: [(&str, &str); 11] = [
    ("allies", "number of his allies"),
    ("foes", "number of his foes"),
    ("allies_with_rule", "number of his allies with this rule"),
    ("armor", "armour"),
    ("natural_ar", "natural A.R."),
    ("natural", "natural roll"),
    ("max_health", "full health"),
    ("last", "last move"),
    ("die", "defence's natural roll"),
    ("dc", "DC"),
    ("ar", "A.R."),
];

/// Puts one rule's expressions into words.
#[derive(Clone, Copy)]
pub struct Wording<'a> {
    pub rule: &'a Node,
}

/// `max_health` as "full health".
pub fn noun(word: &str) -> String {
    NOUNS.iter().find(|it| same_name(it.0, word)).map_or_else(|| word.replace('_', " "), |it| it.1.to_owned())
}

/// For a word of a fighter: who he is, as subject and as owner, and what follows its `me.` or `foe.`.
fn of_a_fighter(word: &str) -> Option<([&str; 2], &str)> {
    let own = word.strip_prefix("me.").map(|name| (["he", "his"], name));
    own.or_else(|| Some((["his foe", "his foe's"], word.strip_prefix("foe.")?)))
}

fn tokens(text: &str) -> Vec<&str> {
    let in_word = |it: char| it.is_alphanumeric() || it == '_' || it == '.';
    let (mut found, mut rest) = (Vec::<&str>::new(), text.trim());
    while let Some(first) = rest.chars().next() {
        let is_name = matches!(found[..], [.., "move" | "choice" | "me.last" | "foe.last", "==" | "!="]);
        let length = match in_word(first) {
            true => rest.find(|it| !(in_word(it) || (is_name && it == '-'))).unwrap_or(rest.len()),
            false => first.len_utf8() + usize::from(rest[first.len_utf8()..].starts_with('=')),
        };
        found.push(&rest[..length]);
        rest = rest[length..].trim_start_matches(|it: char| it.is_whitespace() || "'\"".contains(it));
    }
    found
}

fn one_of(things: &str) -> &str {
    match things {
        "attacks" => "attack",
        "opportunities" => "opportunity",
        _ => things,
    }
}

/// Whether it is true or false as a whole.
fn is_a_condition(text: &str) -> bool {
    let mut depth = 0;
    tokens(text).into_iter().any(|token| {
        depth += i32::from(token == "(") - i32::from(token == ")");
        depth == 0 && ["and", "or", "not", "<", "<=", ">", ">=", "==", "!="].contains(&token)
    })
}

impl Wording<'_> {
    pub fn condition(self, text: &str) -> String {
        self.words(text, true)
    }

    pub fn amount(self, text: &str) -> String {
        self.words(text, false)
    }

    /// One change of a `do`.
    pub fn change(self, text: &str) -> String {
        let text = &text.replace(['−', '–'], "-");
        let Some((left, right)) = text.split_once('=') else {
            let (deed, moves) = text.trim().trim_end_matches(')').split_once('(').unwrap_or((text.trim(), ""));
            let with =
                if moves.is_empty() { String::new() } else { format!(", with {}", moves.replace(',', " or else")) };
            return format!("he may make the {}{with}", noun(deed));
        };
        let target = left.trim().trim_end_matches(['+', '-', '*', '/']).trim();
        let (sign, amount) = (left.trim().strip_prefix(target).unwrap_or_default().trim(), self.amount(right));
        match (sign, of_a_fighter(target), self.flag(target, amount == "0")) {
            ("+" | "-", Some(([who, _], what)), _) if !amount.contains(' ') => {
                let what = if amount == "1" { one_of(what) } else { what };
                format!("{who} {} {amount} {}", if sign == "+" { "gains" } else { "loses" }, noun(what))
            }
            ("", _, Some(state)) if amount == "0" || amount == "1" => state,
            ("", _, Some(state)) if is_a_condition(right) => format!("{state} only if {}", self.condition(right)),
            ("", ..) if is_a_condition(right) => {
                format!("{} becomes 1 if {}, and else 0", self.value(target), self.condition(right))
            }
            _ => {
                let verbs = [("+", "rises by"), ("-", "falls by"), ("*", "is multiplied by"), ("/", "is divided by")];
                let verb = verbs.iter().find(|it| it.0 == sign).map_or("becomes", |it| it.1);
                format!("{} {verb} {amount}", self.value(target))
            }
        }
    }

    /// "He is prone", for a word that is true or false.
    fn flag(self, word: &str, is_denied: bool) -> Option<String> {
        let is = if is_denied { "is not" } else { "is" };
        let Some(([who, _], name)) = of_a_fighter(word) else {
            return FLAGS.iter().find(|it| it.0 == word).map(|(_, whom, what)| format!("{whom} {is} {what}"));
        };
        if name == "has_initiative" {
            return Some(format!("{who} {} the initiative", if is_denied { "lacks" } else { "has" }));
        }
        if name == "own_turn" {
            return Some(format!("{who} {is} in his own turn"));
        }
        STATES.contains(&name).then(|| format!("{who} {is} {}", noun(name)))
    }

    fn value(self, word: &str) -> String {
        match (self.rule.get("numbers").and_then(|numbers| numbers.get(word)), of_a_fighter(word)) {
            (Some(number), _) => {
                let number = Wording { rule: number }.amount(&written(number));
                if number.contains(' ') { format!("({number})") } else { number }
            }
            (_, Some(([_, whose], name))) => format!("{whose} {}", noun(name)),
            _ if word.trim_start_matches('d').starts_with(|it: char| it.is_ascii_digit()) => word.to_owned(),
            _ => format!("the {}", noun(word)),
        }
    }

    fn words(self, text: &str, is_condition: bool) -> String {
        let text = text.to_lowercase();
        let (tokens, mut words) = (tokens(&text), Vec::<String>::new());
        for (at, &token) in tokens.iter().enumerate() {
            let near = |step: isize| at.checked_add_signed(step).and_then(|at| tokens.get(at)).copied();
            let stands_alone = is_condition
                && matches!(near(-1), None | Some("and" | "or" | "not" | "("))
                && matches!(near(1), None | Some("and" | "or" | ")"));
            let is_a_name = matches!(near(-2), Some("move" | "choice" | "me.last" | "foe.last"))
                && matches!(near(-1), Some("==" | "!="));
            let word = match token {
                "not" => "it is not so that".to_owned(),
                "min" => "the lesser of".to_owned(),
                "max" => "the greater of".to_owned(),
                "and" | "or" | "true" | "false" => token.to_owned(),
                _ if !token.starts_with(char::is_alphanumeric) => {
                    SIGNS.iter().find(|it| it.0 == token).map_or(token, |it| it.1).to_owned()
                }
                _ if is_a_name && !token.ends_with(".last") => token.replace('-', " "),
                _ if stands_alone => {
                    let is_denied = near(-1) == Some("not") && words.pop().is_some();
                    let zero = if is_denied { "is 0" } else { "is not 0" };
                    self.flag(token, is_denied).unwrap_or_else(|| format!("{} {zero}", self.value(token)))
                }
                _ => self.value(token),
            };
            words.push(word);
        }
        let words = words.join(" ").replace(") d", ")d").replace("( ", "(").replace(" )", ")").replace(" ,", ",");
        words.strip_prefix("- ").map_or(words.clone(), |rest| format!("-{rest}"))
    }
}
