//! The words that the reader knows: those of `vocabulary.toml`, and the names of moves.

use std::collections::HashSet;
use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

use super::split::as_pattern;
use crate::book;
use crate::dice::Dice;
use crate::input::Node;
use crate::systems::palladium::taught_reactions;

const SOURCE: &str = include_str!("vocabulary.toml");

pub static WORDS: LazyLock<Vocabulary> = LazyLock::new(|| toml::from_str(SOURCE).expect("tests read the vocabulary"));

/// Ways to say one thing, each in the notation of `Cursor::need`.
pub type Patterns = Vec<String>;

/// The file says what each list is for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vocabulary {
    pub openings: Patterns,
    pub adding: Patterns,
    pub more: Patterns,
    pub attacks: Patterns,
    pub each_melee: Patterns,
    pub fillers: Patterns,
    pub basics: Patterns,
    pub impacts: Patterns,
    pub rolls: Patterns,
    pub or_better: Patterns,
    pub behind: Patterns,
    pub deals: Patterns,
    pub damage: Patterns,
    pub knockdown: Patterns,
    pub harmless: Patterns,
    pub totals: Patterns,
    pub double: Patterns,
    pub triple: Patterns,
    pub pointers: Patterns,
    pub foes: WordSet,
    pub qualifiers: WordSet,
    pub conditions: WordSet,
    pub prose: WordSet,
    pub pronouns: WordSet,
    pub choices: WordSet,
    pub labels: WordSet,
    pub move_labels: WordSet,
    pub head_labels: WordSet,
    pub before_number: WordSet,
    pub before_level: WordSet,
    pub targets: IndexMap<String, Patterns>,
    pub initials: IndexMap<String, Patterns>,
    pub attributes: IndexMap<String, Patterns>,
    pub ranges: IndexMap<String, Patterns>,
    moves: IndexMap<String, Patterns>,
}

#[derive(Deserialize)]
#[serde(from = "String")]
pub struct WordSet(HashSet<String>);

impl From<String> for WordSet {
    fn from(words: String) -> WordSet {
        WordSet(words.split_whitespace().map(str::to_owned).collect())
    }
}

impl WordSet {
    pub fn has(&self, word: &str) -> bool {
        self.0.contains(word)
    }
}

/// Whether the vocabulary has this word anywhere.
pub fn knows(word: &str) -> bool {
    static ALL: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let lists = SOURCE.lines().filter(|line| !line.starts_with('#'));
        lists.flat_map(|line| line.split(|letter: char| !letter.is_alphabetic())).collect()
    });
    ALL.contains(word)
}

/// A move, or a reaction that a style teaches as it does a move.
pub struct KnownMove {
    pub name: String,
    pub patterns: Patterns,
    /// Its own, where it does not use a weapon's.
    pub dice: Option<Dice>,
    pub deals_damage: bool,
    pub is_reaction: bool,
    /// Everyone knows it.
    pub common: bool,
    /// Its name is also a word for something else, as `weapon` and `knockout` are.
    pub needs_article: bool,
    pub jump: bool,
    pub knockdown: bool,
}

/// The moves of the built-in content, or of a scenario.
pub fn known_moves(content: &Node) -> Vec<KnownMove> {
    let moves = content.get("moves").map_or(&[][..], Node::entries).iter().map(|it| (it.key.as_str(), Some(&it.node)));
    let known = |(name, node): (&str, Option<&Node>)| {
        let get = |key| node?.get(key);
        let is = |key| get(key).is_some_and(book::is_on);
        let mut patterns = WORDS.moves.get(name).cloned().unwrap_or_default();
        patterns.push(as_pattern(&book::slug(name)));
        KnownMove {
            name: name.to_owned(),
            patterns,
            dice: get("damage").and_then(book::dice),
            deals_damage: get("damage").or(get("with")).is_some(),
            is_reaction: node.is_none(),
            common: is("common"),
            needs_article: is("common") && get("special").or(get("with")).is_some(),
            jump: is("jump"),
            knockdown: is("knockdown"),
        }
    };
    moves.chain(taught_reactions().map(|name| (name, None))).map(known).collect()
}
