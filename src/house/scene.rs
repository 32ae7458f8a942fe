//! What a rule sees of one moment.

use crate::duel::{Action, Seat};

/// The most numbers in flight that a system may have.
const FLIGHT: usize = 16;

#[derive(Clone, Copy)]
pub struct Scene<S> {
    /// The fighter to whom the moment comes, and the foe with whom he has to do.
    pub pair: [S; 2],
    /// The attack in hand: who makes it, and with what.
    pub attack: Option<(S, Action)>,
    /// What the first of the pair weighs, or has chosen.
    pub choice: Option<Action>,
    numbers: [i32; FLIGHT],
    /// A bit for each of those that a rule has set, if only to what it was.
    was_set: u16,
}

impl<S: Seat> Scene<S> {
    #[inline]
    pub fn of(pair: [S; 2]) -> Scene<S> {
        Scene { pair, attack: None, choice: None, numbers: [0; FLIGHT], was_set: 0 }
    }

    /// The same, as it comes to the other of the pair.
    #[inline]
    pub fn turned(self) -> Scene<S> {
        Scene { pair: [self.pair[1], self.pair[0]], choice: None, ..self }
    }

    /// The first of the pair attacks with this move.
    #[inline]
    pub fn attacking(self, action: Action) -> Scene<S> {
        Scene { attack: Some((self.pair[0], action)), choice: Some(action), ..self }
    }

    #[inline]
    pub fn choosing(self, action: Action) -> Scene<S> {
        Scene { choice: Some(action), ..self }
    }

    #[inline]
    pub fn with(mut self, variable: impl Into<u8>, value: impl Into<i32>) -> Scene<S> {
        self.numbers[usize::from(variable.into())] = value.into();
        self
    }

    /// A rule sets a number.
    pub(super) fn set(&mut self, variable: u8, value: i32) {
        *self = Scene { was_set: self.was_set | 1 << variable, ..self.with(variable, value) };
    }

    /// Whether this holds, if a rule has had its say on that.
    #[inline]
    pub fn verdict(&self, variable: impl Into<u8> + Copy) -> Option<bool> {
        (self.was_set >> variable.into() & 1 == 1).then(|| self.is(variable))
    }

    #[inline]
    pub fn get(&self, variable: impl Into<u8>) -> i32 {
        self.numbers[usize::from(variable.into())]
    }

    #[inline]
    pub fn is(&self, variable: impl Into<u8>) -> bool {
        self.get(variable) != 0
    }
}
