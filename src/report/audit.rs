//! What the audit of the tactics has found.

use super::columns::Columns;
use super::number;
use super::page::Block;
use super::words::{flags, name};
use crate::study::audit::{Audit, Gain};

/// For the first screen, where some fighter's list costs him much.
pub fn finding(audit: &Audit) -> Option<String> {
    let notable: Vec<Gain<'_>> = audit.gains().into_iter().filter(Gain::is_notable).collect();
    let &worst @ Gain { of, before, after, gain } = notable.iter().find(|it| it.reverses()).or(notable.first())?;
    let reversal = if worst.reverses() { ", which reverses the winner" } else { "" };
    let others = match notable.len() {
        1 => String::new(),
        count if count == audit.tried.len() => {
            format!(" Adapting matters in each of the {count} cases that were tried.")
        }
        count => format!(" Adapting matters in {count} of the {} cases that were tried.", audit.tried.len()),
    };
    let is_for_all = of.edits.iter().any(|edit| edit.starts_with("defaults."));
    let rerun = if is_for_all { "To let everyone adapt, rerun" } else { "Rerun" };
    Some(format!(
        "Tactics matter here: by adaptive play in place of “{}”, {} would gain {} points, from {}% to {}%{reversal}.{others} \
         {rerun} with {}",
        name(&of.tactic),
        of.pairing.words(),
        gain.digits(number::fixed),
        before.whole(),
        after.whole(),
        flags(&of.edits),
    ))
}

/// All that was tried.
pub fn blocks(audit: &Audit) -> Vec<Block> {
    let gains = audit.gains();
    let Some(largest) = gains.first() else { return Vec::new() };
    let outcome = match largest.gain.is_above(0.0) {
        true => format!("The largest gain was {} points.", largest.gain.digits(number::fixed)),
        false => "None clearly gained by it.".to_owned(),
    };
    let said = format!(
        "To test the tactics, a fighter played adaptively instead of following his list, in {} of the {} that there are. {outcome}",
        gains.len(),
        number::counted(audit.sides, "case"),
    );
    let table = Columns::new(&gains)
        .shown("Matchup", |it| it.of.pairing.words())
        .shown("His tactic", |it| &it.of.tactic)
        .shown("Score", |it| it.before.points())
        .shown("If he adapts", |it| it.after.points())
        .shown("Gain", |it| it.gain.change());
    vec![Block::Text(said), Block::folded("The audit of the tactics", [table.table().block()])]
}
