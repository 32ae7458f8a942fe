//! Sends a patch of probability along the flows of its row.

use std::ops::Range;

use multiversion::multiversion;

use super::flows::{Change, Flow};
use super::piles::Piles;
use super::plane::{Fall, Patch};
use crate::duel::{Cause, Counters, Lost, Side, Vital};
use crate::engine::budget::Limit;

/// The probability of a fall of at least each amount, where the amounts are asked for in rising order.
#[inline(always)]
fn at_least(mut falls: &[Fall]) -> impl FnMut(usize) -> f64 {
    move |amount| {
        while falls.first().is_some_and(|fall| fall.amount < amount) {
            falls = &falls[1..];
        }
        falls.first().map_or(0.0, |fall| fall.at_least)
    }
}

/// What these falls leave of some armour, with the share of each.
#[inline(always)]
pub fn dented(falls: &[Fall], armor: usize) -> impl Iterator<Item = (usize, f64)> {
    let (dents, breaks) = falls.split_at(falls.partition_point(|fall| fall.amount < armor));
    dents.iter().map(move |fall| (armor - fall.amount, fall.share)).chain(breaks.first().map(|fall| (0, fall.at_least)))
}

/// Sends a patch along each flow of its row, but for those with the `skipped` change. `counters` have its armour.
#[multiversion(targets("x86_64+avx+avx2+avx512f", "x86_64+avx+avx2"))]
pub fn spread(
    piles: &mut Piles,
    patch: &Patch,
    counters: &Counters,
    flows: &[(Flow, Range<usize>)],
    falls: &[Fall],
    skipped: Option<Change>,
) -> Result<(), Limit> {
    let (lines, columns) = (patch.area.lines.clone(), patch.area.columns.clone());
    for (flow, span) in flows {
        let falls = &falls[span.clone()];
        let (least, most, share) = (falls[0].amount, falls[falls.len() - 1].amount, falls[0].share);
        match flow.change {
            change if Some(change) == skipped => {}
            Change::None => patch.add(share, piles.after(flow, counters)?),
            Change::Fall(counter) if counter.vital() == Vital::Armor => {
                let mut after = *counters;
                for (left, share) in dented(falls, counters.0[counter.index()] as usize) {
                    after.0[counter.index()] = left as i32;
                    patch.add(share, piles.after(flow, &after)?);
                }
            }
            Change::Fall(counter) if counter.side() == Side::A => {
                if least + 1 < lines.end {
                    patch.add_lower_lines(falls, piles.after(flow, counters)?);
                }
                if most >= lines.start {
                    let fallen = piles.at_end(Lost { loser: Side::A, cause: Cause::DAMAGE }, flow.opening)?;
                    let mut fatal = at_least(falls);
                    for line in lines.start..lines.end.min(most + 1) {
                        patch.add_line(line, fatal(line), fallen, 0);
                    }
                }
            }
            Change::Fall(_) => {
                if least + 1 < columns.end {
                    patch.add_lower_columns(falls, piles.after(flow, counters)?);
                }
                if most >= columns.start {
                    let fallen = piles.at_end(Lost { loser: Side::B, cause: Cause::DAMAGE }, flow.opening)?;
                    patch.add_to_first_column(most + 1, at_least(falls), fallen);
                }
            }
            Change::Other(side, harm) => {
                let (to, after) = (piles.after(flow, counters)?, |health| harm.leaves(health as i32) as usize);
                for line in lines.clone() {
                    if side == Side::A {
                        patch.add_line(line, share, to, after(line));
                        continue;
                    }
                    for (column, cell) in columns.clone().zip(patch.cells(line)) {
                        *to.cell(line, after(column)) += share * cell;
                    }
                }
            }
        }
    }
    Ok(())
}

/// How much of a patch, which holds this `probability`, takes a flow and lives.
pub fn survivors(patch: &Patch, probability: f64, flow: &Flow, falls: &[Fall]) -> f64 {
    let whole = falls[0].at_least;
    let side = match flow.change {
        Change::Fall(counter) if counter.vital() == Vital::Health => counter.side(),
        _ => return whole * probability,
    };
    let (lines, columns) = (&patch.area.lines, &patch.area.columns);
    let healths = if side == Side::A { lines } else { columns };
    if falls[falls.len() - 1].amount < healths.start {
        return whole * probability;
    }
    let (mut falls, mut share, mut alive) = (falls.iter().peekable(), 0.0, 0.0);
    for (at, health) in healths.clone().enumerate() {
        while let Some(fall) = falls.next_if(|fall| fall.amount < health) {
            share += fall.share;
        }
        let held: f64 = match side {
            Side::A => patch.cells(health).iter().sum(),
            Side::B => lines.clone().map(|line| patch.cells(line)[at]).sum(),
        };
        alive += share * held;
    }
    alive
}
