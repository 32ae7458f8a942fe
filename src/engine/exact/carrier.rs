//! Empties a node: carries the probability in its planes along its rows.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{PoisonError, RwLock};

use multiversion::multiversion;

use super::dents::Dents;
use super::flows::{Change, Flows};
use super::piles::Piles;
use super::plane::{Area, Patch, Plane, worth_keeping};
use super::spread::{spread, survivors};
use crate::duel::{Counter, Counters, Rules, Side};
use crate::engine::budget::Limit;
use crate::engine::graph::{NodeId, RowId};
use crate::engine::regime::Regime;

/// A node that is to be emptied.
pub struct Errand<'a, 'g, R: Rules> {
    pub flows: &'a RwLock<Flows<'g, R>>,
    pub node: NodeId,
    /// Whose armour it is expected to dent. The inner loop goes down that, so that the dents to one plane can be added
    /// together.
    pub dented: Side,
    pub is_gauged: bool,
}

/// What there is to tally of an errand.
#[derive(Default)]
pub struct Receipt {
    pub visits: Vec<(RowId, f64)>,
    /// The probability that ended the round with each gauge.
    pub gauges: BTreeMap<i32, f64>,
    /// The probability that was dropped.
    pub error: f64,
}

/// How often a duel takes each row.
#[derive(Default)]
pub struct Visits {
    by_row: Vec<f64>,
    /// The rows that have visits, in the order of their first. Their numbers must not decide the order of any sum,
    /// since they depend on what was built before, and so on the threads.
    rows: Vec<RowId>,
}

impl Visits {
    pub fn add(&mut self, row: RowId, probability: f64) {
        if self.by_row.len() <= row as usize {
            self.by_row.resize(row as usize + 1, 0.0);
        }
        if self.by_row[row as usize] == 0.0 {
            self.rows.push(row);
        }
        self.by_row[row as usize] += probability;
    }

    pub fn drain(&mut self) -> impl Iterator<Item = (RowId, f64)> {
        self.rows.drain(..).map(|row| (row, std::mem::take(&mut self.by_row[row as usize])))
    }
}

/// All that one thread needs to run an errand.
pub struct Carrier {
    pub piles: Piles,
    patch: Patch,
    dents: Dents,
    /// The sums of a plane's lines and of its columns.
    sums: [Vec<f64>; 2],
    /// The areas of a strip of lines that each have one row, with its plan and its regime.
    areas: Vec<(Area, u32, Regime)>,
    visits: Visits,
    receipt: Receipt,
}

#[multiversion(targets("x86_64+avx+avx2+avx512f", "x86_64+avx+avx2"))]
pub fn sum(plane: &Plane, sums: &mut [Vec<f64>; 2]) {
    plane.sum(sums);
}

#[multiversion(targets("x86_64+avx+avx2+avx512f", "x86_64+avx+avx2"))]
fn copy(patch: &mut Patch, plane: &Plane, area: Area) -> f64 {
    patch.copy(plane, area)
}

impl Carrier {
    pub fn new(piles: Piles) -> Carrier {
        let (patch, dents, sums, areas, visits, receipt) = Default::default();
        Carrier { piles, patch, dents, sums, areas, visits, receipt }
    }

    /// Empties the node, whose planes must all lie in these `stripes`: values of the armour that is not dented.
    pub fn run<R: Rules>(&mut self, errand: &Errand<'_, '_, R>, stripes: Range<usize>) -> Result<Receipt, Limit> {
        let mut pile = self.piles.take(errand.node, false);
        if pile.is_empty() {
            return Ok(Receipt::default());
        }
        let ([inner, outer], mut counters) =
            ([errand.dented, errand.dented.foe()].map(Counter::armor), Counters::default());
        for stripe in stripes.rev() {
            for armor in (0..self.piles.armors[errand.dented]).rev() {
                (counters.0[outer.index()], counters.0[inner.index()]) = (stripe as i32, armor as i32);
                let plane = pile[self.piles.place(&counters)].take();
                if let Some(plane) = &plane {
                    self.empty_plane(errand, plane, counters)?;
                }
                self.dents.settle(plane, (inner, &counters), &mut self.piles)?;
            }
        }
        self.piles.give_back_empty(pile);
        Ok(Receipt { visits: self.visits.drain().collect(), ..std::mem::take(&mut self.receipt) })
    }

    /// `counters` have the plane's armour.
    fn empty_plane<R: Rules>(
        &mut self,
        errand: &Errand<'_, '_, R>,
        plane: &Plane,
        mut counters: Counters,
    ) -> Result<(), Limit> {
        sum(plane, &mut self.sums);
        let [(lines, dropped), (columns, also_dropped)] = self.sums.each_ref().map(|sums| worth_keeping(sums));
        self.receipt.error += if lines.is_empty() { dropped } else { dropped + also_dropped };
        let (whole, inner) = (Area { lines, columns }, Counter::armor(errand.dented));
        let may_put_off = counters.0[inner.index()] > 0 && self.dents.has_room();
        let read = || errand.flows.read().unwrap_or_else(PoisonError::into_inner);
        let (mut left, mut flows) = (whole.clone(), read());
        while !left.lines.is_empty() && !left.columns.is_empty() {
            self.piles.budget.running()?;
            left.lines.end = self.cut_strip(&flows, errand.node, &left, counters);
            while let Some((area, plan, regime)) = self.areas.pop() {
                (counters.0[0], counters.0[1]) = (area.lines.start as i32, area.columns.start as i32);
                let put_off = (may_put_off && area == whole).then_some(inner);
                let probability = copy(&mut self.patch, plane, area);
                if probability <= 0.0 {
                    continue;
                }
                let row = match flows.row(errand.node, plan, regime) {
                    Some(row) => row,
                    None => {
                        drop(flows);
                        let mut own = errand.flows.write().unwrap_or_else(PoisonError::into_inner);
                        let row = own.build(errand.node, &counters, regime, &mut self.piles.stock().lease)?;
                        drop(own);
                        flows = read();
                        row
                    }
                };
                self.visits.add(row, probability);
                self.send(&flows, (row, probability), &counters, put_off, errand.is_gauged)?;
            }
        }
        Ok(())
    }

    /// Cuts the last few lines of an area into `areas` that have one row each, and gives the first of those lines.
    fn cut_strip<R: Rules>(
        &mut self,
        flows: &Flows<'_, R>,
        node: NodeId,
        whole: &Area,
        mut counters: Counters,
    ) -> usize {
        (counters.0[0], counters.0[1]) = (whole.lines.end as i32 - 1, 0);
        // Best play may have another plan in any cell.
        let plans = flows.graph.plans(flows.game, node, &counters);
        let mut height = if plans.is_some() { 1 } else { whole.lines.len().min(Patch::LINES) };
        let mut end = whole.columns.end;
        while end > whole.columns.start {
            counters.0[1] = end as i32 - 1;
            let (regime, slack) = flows.graph.regimes.with_slack(&counters);
            height = height.min(slack[0] as usize + 1);
            let mut start = (end - 1).saturating_sub(slack[1] as usize).max(whole.columns.start);
            let plan = plans.map_or(0, |plans| plans[end - 1]);
            if let Some(other) = plans.and_then(|plans| plans[start..end].iter().rposition(|&other| other != plan)) {
                start += other + 1;
            }
            match self.areas.last_mut() {
                Some((area, its_plan, its_regime)) if (*its_plan, *its_regime) == (plan, regime) => {
                    area.columns.start = start
                }
                _ => self.areas.push((Area { lines: 0..0, columns: start..end }, plan, regime)),
            }
            end = start;
        }
        let lines = whole.lines.end - height..whole.lines.end;
        self.areas.iter_mut().for_each(|(area, ..)| area.lines = lines.clone());
        lines.start
    }

    /// Sends the patch, which holds this `probability`, along a row. Dents to one armour may be `put_off`.
    fn send<R: Rules>(
        &mut self,
        flows: &Flows<'_, R>,
        (row, probability): (RowId, f64),
        counters: &Counters,
        put_off: Option<Counter>,
        is_gauged: bool,
    ) -> Result<(), Limit> {
        let (flows, falls) = flows.of(row);
        spread(&mut self.piles, &self.patch, counters, flows, falls, put_off.map(Change::Fall))?;
        for (flow, span) in flows.iter().filter(|_| put_off.is_some() || is_gauged) {
            if let Some(armor) = put_off.filter(|&armor| flow.change == Change::Fall(armor)) {
                let from = counters.0[armor.index()] as usize;
                self.dents.put_off(*flow, &falls[span.clone()], from, &self.patch.area.lines);
            }
            if let Some(gauge) = flow.round_end.filter(|_| is_gauged) {
                *self.receipt.gauges.entry(gauge).or_default() +=
                    survivors(&self.patch, probability, flow, &falls[span.clone()]);
            }
        }
        Ok(())
    }
}
