//! Palladium's own ways to lose.

use crate::duel::{Cause, Terms};

pub const TERMS: Terms = Terms { causes: &["knockout", "death_blow"], marks: &[], gauge: None };

pub const KNOCKOUT: Cause = Cause::own(0);
pub const DEATH_BLOW: Cause = Cause::own(1);
