//! House rules: mechanics that a scenario writes as data. This module knows no game.
//!
//! A system names its moments, numbers and words in a [`Lexicon`]. A [`Rulebook`] reads `[rules]` by it, and gives each
//! fighter the rules that he [holds](Held). The [`House`] of one fight sorts those by moment, and the system, as a
//! [`Stage`], calls on them as it plays. So they run inside the system's step, and every engine plays them.

mod act;
mod change;
mod fields;
mod formula;
mod housed;
mod lexicon;
mod memo;
mod read;
mod rule;
mod rulebook;
mod scene;
mod seated;
mod slips;
mod stage;
mod tell;
#[cfg(test)]
mod tests;
mod vocabulary;

pub use fields::{carried, is_for_anyone, rule_form};
pub use housed::Housed;
pub use lexicon::{Deed, Lexicon, Occasion, Role, Scope, Word};
pub(crate) use lexicon::{occasions, words};
pub use memo::Memo;
pub use rule::{Granted, Held};
pub use rulebook::{Carried, Holdings, Rulebook};
pub use scene::Scene;
pub use seated::{FIRED, House, Resident};
pub use stage::{Stage, Unheard};
pub use vocabulary::Vocabulary;
