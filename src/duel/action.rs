//! What a fighter can choose.

/// Something that a fighter can choose: an index into his [`Fight::actions`](super::Fight::actions).
pub type Action = u8;

/// The name of an [`Action`], as tactics write it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ActionName {
    pub name: String,
    pub kind: ActionKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ActionKind {
    /// An attack.
    Move,
    /// Any other use of one's own turn.
    Manoeuvre,
    /// An answer to the foe's attack.
    Reaction,
    /// Doing nothing where a reaction was on offer. Not tallied.
    Decline,
}
