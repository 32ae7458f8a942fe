//! What a study's page says of figures that rest on scripts.

use crate::report::number;
use crate::report::words::flags;
use crate::study::lab::{Heading, Recheck};

/// Past this many, the flags are too long for a sentence.
const MOST_FLAGS: usize = 3;

/// `edits` would let everyone adapt.
pub fn only_for_scripts(edits: &[String]) -> String {
    let remedy = match edits.len() {
        ..=MOST_FLAGS => format!("rerun with {}", flags(edits)),
        _ => format!("rerun with {}, and likewise for the others.", flags(&edits[..MOST_FLAGS - 1])),
    };
    format!("These figures hold only for these scripts, which do not re-adapt to a change. To let them, {remedy}")
}

/// Each conclusion that adaptive play overturns, or else that those which were tried stand; and then the caveat.
pub fn doubts(Heading { rechecked, adaptive_edits, .. }: &Heading) -> Vec<String> {
    let overturned = |it: &Recheck| {
        let (what, matchup, adaptive) = (&it.what, it.pairing.words(), it.adaptive.change());
        let scripted = it.scripted.digits(number::signed);
        format!("Once both sides adapt, {what} moves {matchup} by {adaptive} points, and not by {scripted}.")
    };
    let mut doubts: Vec<String> = rechecked.iter().filter(|it| it.differs).map(overturned).collect();
    if doubts.is_empty() && !rechecked.is_empty() {
        let tried = number::counted(rechecked.len(), "large change");
        doubts
            .push(format!("Adaptive play on both sides was tried for {tried}, and gave no clearly different figure."));
    }
    doubts.extend((!adaptive_edits.is_empty()).then(|| only_for_scripts(adaptive_edits)));
    doubts
}
