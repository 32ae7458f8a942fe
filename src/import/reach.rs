//! How far words that govern others, such as "choose one" or "the victim is", reach past a full stop or a semicolon.

use super::grammar::{Phrase, PhraseKind};
use super::style::{Gain, Meaning};
use super::vocabulary::WORDS;
use super::words::Cursor;

/// Only this many of a sentence's last words are searched.
const MAX_SENTENCE_WORDS: usize = 40;

/// What the earlier sentences of a row make of the later ones.
#[derive(Default)]
pub struct Reach {
    /// "The following apply only when mounted." governs the rest of the row.
    pub is_over_all: bool,
    /// "Choose one:" governs each bullet of a list under it.
    pub is_over_bullets: bool,
    /// A foe was named, so a penalty may be his.
    has_foe: bool,
    /// A condition or a choice came before, and is taken to have ended with its clause.
    is_in_doubt: bool,
}

impl Reach {
    /// Takes in the unknown `words` that stand before `next`. `is_conditional` if they govern their own clause.
    pub fn mind(&mut self, words: Cursor<'_>, next: Cursor<'_>, is_conditional: bool) {
        let words = last_words(words);
        self.is_over_all |= !next.sees(",|:") && governs_what_follows(words);
        self.is_over_bullets |= is_conditional && next.sees(": •");
        self.mind_foes(words);
        self.is_in_doubt |= is_conditional || words.sees("choose|select|pick");
    }

    /// Takes in any words, understood or not.
    pub fn mind_foes(&mut self, words: Cursor<'_>) {
        self.has_foe |= words.words().any(|word| WORDS.foes.has(word));
    }

    pub fn allows(&self, phrase: &Phrase<'_>) -> bool {
        !(self.has_foe && is_penalty(phrase))
    }

    /// Which reading was taken of a phrase that earlier words might have governed.
    pub fn note(&self, phrase: &Phrase<'_>) -> Option<Meaning> {
        let why = "read as gained outright, whatever condition or choice comes before it";
        (self.is_in_doubt && phrase.kind != PhraseKind::Filler).then(|| Meaning::Note(why.to_owned()))
    }
}

pub fn is_penalty(phrase: &Phrase<'_>) -> bool {
    phrase.meanings.iter().any(|it| matches!(it, Meaning::Fact((_, _, Gain::Bonus(..0)))))
}

fn last_words(mut words: Cursor<'_>) -> Cursor<'_> {
    words.at = words.at.max(words.end.saturating_sub(MAX_SENTENCE_WORDS));
    words
}

/// Whether a sentence sets a condition or a choice on a list that it does not hold itself.
pub fn governs_what_follows(sentence: Cursor<'_>) -> bool {
    let sentence = last_words(sentence);
    let points_on = |mut it: Cursor<'_>| {
        it.any(&WORDS.pointers) && !it.sees("round|melee|turn|attack|action") && it.words().all(|word| word != ":")
    };
    let governs = |it: Cursor<'_>| {
        let is_opening = ["start", "starts", "begin", "begins"].contains(&it.back(1));
        (WORDS.choices.has(it.peek()) || WORDS.conditions.has(it.peek())) && !is_opening
    };
    sentence.places().any(points_on) && sentence.places().any(governs)
}
