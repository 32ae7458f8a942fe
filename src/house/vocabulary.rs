//! The words that an expression may use: in a tactic, or in one line of a rule.

use indexmap::IndexSet;

use super::formula::is_rolled;
use super::lexicon::{Lexicon, Occasion, Role, Scope};
use crate::duel::{Name, Variable};
use crate::input::{same_name, unknown};
use crate::tactic::Words;

/// The variable for a fact about the foe (`true`) or about oneself.
type Fact = fn(bool) -> Variable;

/// What follows `me.` or `foe.` in every system.
const COMMON_FACTS: [(&str, Fact); 7] = [
    ("health", |foe| Variable::Health { foe }),
    ("max_health", |foe| Variable::MaxHealth { foe }),
    ("level", |foe| Variable::Level { foe }),
    ("armor", |foe| Variable::Armor { foe }),
    ("last_hit", |foe| Variable::LastHit { foe }),
    ("attackers", |foe| Variable::Attackers { foe }),
    ("save", |foe| Variable::Save { foe }),
];
const COMMON: [(&str, Variable); 3] =
    [("round", Variable::Round), ("allies", Variable::Allies), ("foes", Variable::Foes)];
/// Only a rule has this word.
const ALLIES_WITH_RULE: &str = "allies_with_rule";
/// The words that the parser keeps for itself.
const KEYWORDS: [&str; 12] =
    ["and", "or", "not", "if", "min", "max", "true", "false", "move", "choice", "last", ALLIES_WITH_RULE];

/// All that one scenario names. As [`Words`], it is the language of tactics.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    pub(super) lexicon: &'static Lexicon,
    /// The system's own actions, and the scenario's moves.
    actions: Vec<String>,
    pub(super) grants: Vec<Coined>,
    pub(super) tracks: Vec<Coined>,
    /// The rules that nothing in the scenario names.
    pub(super) dormant: Vec<String>,
    /// Whether some rule grants or forbids a choice to those who lack it.
    pub has_lenders: bool,
}

/// A name that a rule brings.
#[derive(Clone, Debug)]
pub(super) struct Coined {
    pub name: String,
    pub rule: String,
    /// Nothing in the scenario names the rule.
    pub is_dormant: bool,
}

impl Vocabulary {
    /// Without any house rule.
    pub fn new(lexicon: &'static Lexicon, actions: Vec<String>) -> Vocabulary {
        Vocabulary { lexicon, actions, grants: Vec::new(), tracks: Vec::new(), dormant: Vec::new(), has_lenders: false }
    }

    /// The words of the system, each with where it may stand.
    fn built_in(&self) -> impl Iterator<Item = (String, Variable, Scope)> {
        let lexicon = self.lexicon;
        let of_one = move |(who, foe): (&'static str, bool)| {
            let common = COMMON_FACTS.into_iter().filter(|(name, _)| *name != "armor" || lexicon.has_armor);
            let common = common.map(move |(name, variable)| (name, variable(foe), Scope::Anywhere));
            let own = (0..).zip(lexicon.facts).map(move |(fact, it)| (it.name, Variable::Fact { foe, fact }, it.scope));
            common.chain(own).map(move |(name, variable, scope)| (format!("{who}.{name}"), variable, scope))
        };
        let common = COMMON.into_iter().map(|(name, variable)| (name.to_owned(), variable, Scope::Anywhere));
        let own = (0..).zip(lexicon.variables).map(|(at, it)| (it.name.to_owned(), Variable::System(at), it.scope));
        [("me", false), ("foe", true)].into_iter().flat_map(of_one).chain(common).chain(own)
    }

    /// Every variable that a tactic can read, by name.
    pub fn variables(&self) -> impl Iterator<Item = (String, Variable)> {
        let tracks = self.tracks.iter().flat_map(|track| ["me", "foe"].map(|who| format!("{who}.{}", track.name)));
        let words: IndexSet<String> = self.built_in().map(|(word, ..)| word).chain(tracks).collect();
        words.into_iter().filter_map(|word| self.variable(&word).ok().map(|variable| (word, variable)))
    }

    /// The same words, found without spelling each out.
    fn find(&self, word: &str) -> Option<(Variable, Scope)> {
        let lexicon = self.lexicon;
        let Some((foe, name)) = of_a_fighter(word) else {
            let common = COMMON.iter().find(|(name, _)| same_name(name, word)).map(|it| (it.1, Scope::Anywhere));
            let own = || (0..).zip(lexicon.variables).find(|(_, it)| same_name(it.name, word));
            return common.or_else(|| own().map(|(at, it)| (Variable::System(at), it.scope)));
        };
        let common = COMMON_FACTS.iter().find(|it| same_name(it.0, name) && (it.0 != "armor" || lexicon.has_armor));
        let own = || (0..).zip(lexicon.facts).find(|(_, it)| same_name(it.name, name));
        let common = common.map(|(_, variable)| (variable(foe), Scope::Anywhere));
        common.or_else(|| own().map(|(fact, it)| (Variable::Fact { foe, fact }, it.scope)))
    }

    /// Whether a rule's number, or with `me.` its track, would hide a word of the language.
    pub(super) fn is_taken(&self, word: &str) -> bool {
        self.find(word).is_some() || KEYWORDS.iter().any(|it| same_name(it, word.trim_start_matches("me.")))
    }

    fn unknown(&self, word: &str, fits: impl Fn(Variable, Scope) -> bool, others: Vec<String>) -> String {
        let of_me = format!("me.{word}");
        if self.find(&of_me).is_some() || self.tracks.iter().any(|track| same_name(&track.name, word)) {
            return format!("unknown variable `{word}`: say whose it is, as in `me.{word}` or `foe.{word}`");
        }
        let tracks = self.tracks.iter().filter(|track| !track.is_dormant);
        let tracks = tracks.flat_map(|track| ["me", "foe"].map(|who| format!("{who}.{}", track.name)));
        let words = self.built_in().filter(|&(_, variable, scope)| fits(variable, scope)).map(|(word, ..)| word);
        unknown("variable", word, others.into_iter().chain(words).chain(tracks))
    }

    /// The system's spelling of an action's name. A `dormant` rule's counts only if that is set.
    fn spelling(&self, name: &str, dormant: bool) -> Result<String, String> {
        let alias = self.lexicon.aliases.iter().find(|(alias, _)| same_name(alias, name));
        let name = alias.map_or(name, |(_, proper)| proper);
        let granted = self.grants.iter().filter(|grant| dormant || !grant.is_dormant).map(|grant| &grant.name);
        let known = self.actions.iter().chain(granted);
        let found = known.clone().find(|known| same_name(known, name)).cloned();
        found.ok_or_else(|| match self.grants.iter().find(|grant| same_name(&grant.name, name)) {
            Some(grant) => grant.refusal("move or action"),
            None => unknown("move or action", name, known),
        })
    }
}

impl Coined {
    fn refusal(&self, kind: &str) -> String {
        let Coined { name, rule, .. } = self;
        format!("unknown {kind} `{name}`: it comes with the rule `{rule}`, so add that to someone's `house_rules`")
    }
}

/// Whether a word is of the foe, and what follows its `me.` or `foe.`.
fn of_a_fighter(word: &str) -> Option<(bool, &str)> {
    word.strip_prefix("me.").map(|name| (false, name)).or_else(|| Some((true, word.strip_prefix("foe.")?)))
}

impl Words for Vocabulary {
    fn variable(&self, word: &str) -> Result<Variable, String> {
        let fits = |variable, scope| !matches!(scope, Scope::Flight | Scope::Ordered) && !is_rolled(variable);
        if let Some((variable, scope)) = self.find(word) {
            let refusal = || format!("only a house rule can read `{word}`: let one keep it in a track, and read that");
            return if fits(variable, scope) { Ok(variable) } else { Err(refusal()) };
        }
        let (foe, name) = of_a_fighter(word).unwrap_or_default();
        match self.tracks.iter().filter(|track| same_name(&track.name, name)).min_by_key(|track| track.is_dormant) {
            Some(track) if track.is_dormant => Err(track.refusal("track")),
            Some(_) => Ok(Variable::Track { foe, name: Name::of(name) }),
            None => Err(self.unknown(word, fits, Vec::new())),
        }
    }

    fn action(&self, name: &str) -> Result<String, String> {
        self.spelling(name, false)
    }

    fn actions(&self) -> Vec<Name> {
        let granted = self.grants.iter().filter(|grant| !grant.is_dormant).map(|grant| &grant.name);
        self.actions.iter().chain(granted).map(|name| Name::of(name)).collect()
    }

    fn refusal(&self, variable: Variable) -> Option<String> {
        is_rolled(variable).then(|| "a tactic's condition rolls no dice: use a `mix` to choose by chance".to_owned())
    }
}

/// The language of one line of a rule.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub vocabulary: &'a Vocabulary,
    pub rule: &'a str,
    /// The rule's own, each with its text.
    pub numbers: &'a [(String, String)],
    pub occasion: &'a Occasion,
    /// Variables of the system that it may read beside those of its occasion.
    pub also: &'a [u8],
    /// Whether it is acted on once, and so may roll dice.
    pub acts: bool,
}

impl Context<'_> {
    fn offers(&self, variable: Variable, scope: Scope) -> bool {
        let Occasion { reads, writes, role, .. } = self.occasion;
        match (variable, scope) {
            (Variable::System(at), _) if self.also.contains(&at) => true,
            (Variable::System(at), Scope::Flight | Scope::Seen) => reads.contains(&at) || writes.contains(&at),
            (_, Scope::Ordered) => self.acts || *role != Role::Alone,
            (_, Scope::Attack) => *role != Role::Alone,
            _ => scope != Scope::Tactic,
        }
    }

    /// The moments that have a number in flight, and with `to_change` let a rule change it.
    pub fn moments_with(&self, variable: u8, to_change: bool) -> String {
        let has = |it: &&Occasion| it.writes.contains(&variable) || (!to_change && it.reads.contains(&variable));
        let moments = self.vocabulary.lexicon.moments.iter().filter(has).map(|it| it.name);
        moments.collect::<Vec<_>>().join("`, `")
    }

    fn out_of_place(&self, word: &str, variable: Variable, scope: Scope) -> String {
        match (variable, scope) {
            (_, Scope::Tactic) => format!("only a tactic can read `{word}`: work it out from the other variables"),
            (_, Scope::Ordered) => {
                format!("`{word}` is not known here: read it in a trigger, and make the change there")
            }
            (Variable::System(at), Scope::Flight | Scope::Seen) => {
                let listed = format!("listed_{word}");
                let other = self.vocabulary.find(&listed).map_or(String::new(), |_| format!(", or use `{listed}`"));
                format!("`{word}` is not known here: read it in a trigger on `{}`{other}", self.moments_with(at, false))
            }
            _ => self.lacks_attack(word),
        }
    }

    fn is_dormant(&self) -> bool {
        self.vocabulary.dormant.iter().any(|rule| rule == self.rule)
    }

    /// `track` is what follows the word's `me.` or `foe.`, if anything does.
    fn unknown(&self, word: &str, track: &str) -> String {
        let numbers = self.numbers.iter().map(|(name, _)| name.clone()).collect();
        let message = self.vocabulary.unknown(word, |variable, scope| self.offers(variable, scope), numbers);
        let new = match track {
            "" => format!("A new number goes in `numbers = {{ {word} = 1 }}`"),
            _ => format!("A new track goes in `tracks = {{ {track} = {{ max = 1 }} }}`"),
        };
        format!("{message}. {new}").replace("?.", "?")
    }

    fn lacks_attack(&self, word: &str) -> String {
        format!("no attack is under way at `{}`, so it has no `{word}`: pick a moment of an attack", self.occasion.name)
    }
}

impl Words for Context<'_> {
    fn variable(&self, word: &str) -> Result<Variable, String> {
        match self.vocabulary.find(word) {
            _ if same_name(word, ALLIES_WITH_RULE) => Ok(Variable::AlliesWith(Name::of(self.rule))),
            Some((variable, scope)) if !self.offers(variable, scope) => Err(self.out_of_place(word, variable, scope)),
            Some((variable, _)) => self.refusal(variable).map_or(Ok(variable), Err),
            None => {
                let (foe, name) = of_a_fighter(word).unwrap_or_default();
                let named = || self.vocabulary.tracks.iter().filter(|track| same_name(&track.name, name));
                if named().any(|track| track.rule == self.rule) {
                    return Ok(Variable::Track { foe, name: Name::of(&format!("{}.{name}", self.rule)) });
                }
                match named().min_by_key(|track| track.is_dormant) {
                    // A forgotten `tracks` must not pass because some built-in rule has a track of that name.
                    Some(track) if !track.is_dormant || self.is_dormant() => {
                        Ok(Variable::Track { foe, name: Name::of(name) })
                    }
                    _ => Err(self.unknown(word, name)),
                }
            }
        }
    }

    fn action(&self, name: &str) -> Result<String, String> {
        self.vocabulary.spelling(name, true)
    }

    fn actions(&self) -> Vec<Name> {
        self.vocabulary.actions()
    }

    fn refusal(&self, variable: Variable) -> Option<String> {
        match variable {
            _ if is_rolled(variable) && !self.acts => Some(
                "only a trigger or a `do` can roll dice: roll in one, and change a number there or keep it in a track"
                    .to_owned(),
            ),
            Variable::Move(_) if self.occasion.role == Role::Alone => Some(self.lacks_attack("move")),
            Variable::Choice(_) if self.occasion.role == Role::Alone => Some(self.lacks_attack("choice")),
            _ => None,
        }
    }

    fn short_for(&self, word: &str) -> Option<String> {
        self.numbers.iter().find(|(name, _)| same_name(name, word)).map(|(_, text)| text.clone())
    }
}
