//! One pass of probability through a duel, from its start until next to none is left.

use multiversion::multiversion;

use super::agenda::Agenda;
use super::dents::Dents;
use super::flows::{Change, Flows};
use super::piles::{Piles, spread, survivors};
use super::plane::{Area, Patch, Plane, worth_keeping};
use crate::duel::{BySide, Counter, Counters, Lost, Rules, Side};
use crate::engine::budget::{Budget, Limit};
use crate::engine::game::Game;
use crate::engine::graph::{Graph, NodeId, RowId, is_gauged};
use crate::engine::grid::{pairs, starting_armors};
use crate::engine::regime::Regime;
use crate::stats::{Ending, Tally};

/// The pass stops when the duels still open have less probability than this.
const SETTLED: f64 = 1e-12;

/// Two duels are taken to go on alike if their probabilities differ by no more than this in all.
const ALIKE: f64 = 1e-13;

/// What a pass found.
#[derive(Default)]
pub struct Found {
    /// All but the damage in a duel, which depends on where each duel started.
    pub tally: Tally<f64>,
    /// For each side, the probability of ending with each health.
    pub ends: BySide<Vec<f64>>,
    /// Whether his health changed other than by falling some amount.
    pub did_more_than_fall: BySide<bool>,
    pub error: f64,
}

pub struct Pass<'g, R: Rules> {
    game: &'g Game<R>,
    flows: Flows<'g, R>,
    piles: Piles,
    /// By row: how often a duel takes it.
    visits: Vec<f64>,
    /// The rows that have visits, in the order of their first. Their numbers must not decide the order of any sum,
    /// since they depend on what earlier passes built, and so on the threads.
    visited: Vec<RowId>,
    patch: Patch,
    dents: Dents,
    /// The sums of a plane's lines and of its columns.
    sums: [Vec<f64>; 2],
    /// The areas of a strip of lines that each have one row.
    areas: Vec<(Area, Regime)>,
    /// This field and those below describe the pass that is running.
    /// The share of the open duels in which each side went first.
    firsts: BySide<f64>,
    round: u32,
    agenda: Agenda,
    /// By node: whether it was last seen to dent B's armour.
    dents_b: Vec<bool>,
    found: Found,
}

#[multiversion(targets("x86_64+avx+avx2+avx512f", "x86_64+avx+avx2"))]
fn sum(plane: &Plane, sums: &mut [Vec<f64>; 2]) {
    plane.sum(sums);
}

#[multiversion(targets("x86_64+avx+avx2+avx512f", "x86_64+avx+avx2"))]
fn copy(patch: &mut Patch, plane: &Plane, area: Area) -> f64 {
    patch.copy(plane, area)
}

impl<'g, R: Rules> Pass<'g, R> {
    /// `known` is the pilot's graph.
    pub fn new(game: &'g Game<R>, known: &Graph<R>, budget: &Budget) -> Result<Pass<'g, R>, Limit> {
        let mut piles = Piles::new(&game.duel.full_counters(), budget.lease())?;
        let flows = Flows::new(game, known, &mut piles.lease)?;
        let (visits, visited, patch, dents, sums, areas, agenda, dents_b, found) = Default::default();
        let (firsts, round) = (BySide::default(), 0);
        Ok(Pass {
            game,
            flows,
            piles,
            visits,
            visited,
            patch,
            dents,
            sums,
            areas,
            firsts,
            round,
            agenda,
            dents_b,
            found,
        })
    }

    /// Plays out the duels in which `first` goes first, or all, from these starting healths.
    pub fn run(&mut self, first: Option<Side>, healths: &BySide<&[(i32, f64)]>) -> Result<Found, Limit> {
        self.reset();
        let whole = self.first_round(first, healths)?;
        self.finish(whole)
    }

    /// Plays out all duels in one pass, if after the first round it no longer matters who went first. That is so where
    /// neither fighter's attacks change the other's, except by felling him.
    pub fn run_both(mut self, healths: &BySide<&[(i32, f64)]>) -> Result<Option<Found>, Limit> {
        self.reset();
        let whole_of_a = self.first_round(Some(Side::A), healths)?;
        let (open_of_a, piles) = (self.open()?, self.piles.take_next_round());
        let whole_of_b = self.first_round(Some(Side::B), healths)?;
        let open_of_b = self.open()?;
        if open_of_a == 0.0 || !self.piles.join(open_of_b / open_of_a, &piles, ALIKE)? {
            return Ok(None);
        }
        piles.into_iter().for_each(|(_, pile)| self.piles.give_back_pile(pile));
        // B's other planes can hold no more than was missing in those that were compared.
        self.found.error += 2.0 * ALIKE;
        self.firsts = BySide([open_of_a, open_of_b].map(|open| open / (open_of_a + open_of_b)));
        self.finish(whole_of_a + whole_of_b).map(Some)
    }

    fn reset(&mut self) {
        (self.agenda, self.dents_b) = Default::default();
        self.found.ends = BySide(self.piles.healths.map(|healths| vec![0.0; healths]));
    }

    /// Gives the probability of the starts.
    fn first_round(&mut self, first: Option<Side>, healths: &BySide<&[(i32, f64)]>) -> Result<f64, Limit> {
        (self.firsts, self.round) = (BySide::from_fn(|side| f64::from(side == first.unwrap_or(Side::A))), 1);
        let whole = self.begin(first, healths)?;
        self.play_round().map(|()| whole)
    }

    /// Plays the rounds after the first, of duels whose starts had this `whole` probability.
    fn finish(&mut self, whole: f64) -> Result<Found, Limit> {
        let mut drawn = true;
        while self.round < self.game.duel.max_rounds {
            let open = self.open()?;
            if open <= SETTLED * whole {
                self.found.error += open;
                drawn = false;
                break;
            }
            self.round += 1;
            self.play_round()?;
        }
        for (_, pile) in self.piles.take_next_round() {
            self.game.budget.running()?;
            if drawn {
                pile.iter().flatten().for_each(|plane| self.record(plane, None, false));
            }
            self.piles.give_back_pile(pile);
        }

        let graph = &self.flows.graph;
        let edges = self.visited.drain(..).flat_map(|row| {
            let visits = std::mem::take(&mut self.visits[row as usize]);
            graph.edges_of(row).iter().map(move |edge| (edge, visits * edge.probability))
        });
        graph.tally(&self.game.duel.rules, edges, &mut self.found.tally);
        Ok(std::mem::take(&mut self.found))
    }

    /// Lays out the starts, and gives their probability.
    fn begin(&mut self, first: Option<Side>, healths: &BySide<&[(i32, f64)]>) -> Result<f64, Limit> {
        let mut whole = 0.0;
        let [armors_a, armors_b] = Side::BOTH.map(|side| starting_armors(&self.game.duel, side));
        for start in self.flows.graph.starts.iter().filter(|start| first.is_none_or(|first| first == start.first)) {
            for (armor, armor_of_a, armor_of_b) in pairs(&armors_a, &armors_b) {
                self.game.budget.running()?;
                let place = self.piles.place(&Counters::starting(BySide::default(), armor));
                let plane = self.piles.at_node(start.node, true, place)?;
                for (BySide([a, b]), of_a, of_b) in pairs(healths[Side::A], healths[Side::B]) {
                    let probability = start.probability * of_a * of_b * armor_of_a * armor_of_b;
                    *plane.cell(a as usize, b as usize) += probability;
                    whole += probability;
                }
            }
        }
        Ok(whole)
    }

    /// The probability of the duels that go into the next round.
    fn open(&mut self) -> Result<f64, Limit> {
        let mut open = 0.0;
        for plane in self.piles.fresh[1].iter().flat_map(|&node| self.piles.of_next_round(node)).flatten() {
            self.game.budget.running()?;
            sum(plane, &mut self.sums);
            open += self.sums[0].iter().sum::<f64>();
        }
        Ok(open)
    }

    fn play_round(&mut self) -> Result<(), Limit> {
        self.piles.begin_round();
        for node in std::mem::take(&mut self.piles.fresh[0]) {
            self.agenda.add(node, || self.flows.graph.remaining(self.game, node))?;
        }
        while let Some(node) = self.agenda.next() {
            self.empty(node)?;
            self.piles.fresh[0].clear();
        }
        for ((lost, opening), plane) in std::mem::take(&mut self.piles.ended) {
            self.record(&plane, Some(lost), opening);
            self.piles.give_back(plane);
        }
        Ok(())
    }

    fn empty(&mut self, node: NodeId) -> Result<(), Limit> {
        let mut pile = self.piles.take(node, false);
        if pile.is_empty() {
            return Ok(());
        }
        self.dents_b.resize(self.dents_b.len().max(node as usize + 1), false);
        // The inner loop goes down the armour that is dented, so that the dents to one plane can be added together.
        let inner = if self.dents_b[node as usize] { Side::B } else { Side::A };
        let mut counters = Counters::default();
        for outer_armor in (0..self.piles.armors[inner.foe()] as i32).rev() {
            for inner_armor in (0..self.piles.armors[inner] as i32).rev() {
                counters.0[Counter::armor(inner.foe()).index()] = outer_armor;
                counters.0[Counter::armor(inner).index()] = inner_armor;
                let plane = pile[self.piles.place(&counters)].take();
                if let Some(plane) = &plane {
                    self.empty_plane(node, plane, counters, Counter::armor(inner))?;
                }
                self.dents.settle(plane, (Counter::armor(inner), &counters), &mut self.piles)?;
            }
        }
        self.piles.give_back_pile(pile);
        Ok(())
    }

    /// `counters` have the plane's armour. Dents to the `inner` one may be put off.
    fn empty_plane(
        &mut self,
        node: NodeId,
        plane: &Plane,
        mut counters: Counters,
        inner: Counter,
    ) -> Result<(), Limit> {
        sum(plane, &mut self.sums);
        let [(lines, dropped), (columns, also_dropped)] = self.sums.each_ref().map(|sums| worth_keeping(sums));
        self.found.error += if lines.is_empty() { dropped } else { dropped + also_dropped };
        let whole = Area { lines, columns };
        let may_put_off = counters.0[inner.index()] > 0 && self.dents.has_room();
        let mut left = whole.clone();
        while !left.lines.is_empty() && !left.columns.is_empty() {
            self.game.budget.running()?;
            left.lines.end = self.cut_strip(node, &left, counters);
            while let Some((area, regime)) = self.areas.pop() {
                (counters.0[0], counters.0[1]) = (area.lines.start as i32, area.columns.start as i32);
                let put_off = (may_put_off && area == whole).then_some(inner);
                let probability = copy(&mut self.patch, plane, area);
                if probability > 0.0 {
                    let row = self.flows.row(node, &counters, regime, &mut self.piles.lease)?;
                    self.send(node, row, &counters, probability, put_off)?;
                }
            }
        }
        Ok(())
    }

    /// Cuts the last few lines of an area into `areas` that have one row each, and gives the first of those lines.
    fn cut_strip(&mut self, node: NodeId, whole: &Area, mut counters: Counters) -> usize {
        let graph = &self.flows.graph;
        // Best play may have another plan in any cell.
        let is_planned = graph.is_planned(node);
        let mut height = if is_planned { 1 } else { whole.lines.len().min(Patch::LINES) };
        counters.0[0] = whole.lines.end as i32 - 1;
        let (mut end, mut last) = (whole.columns.end, None);
        while end > whole.columns.start {
            let at = |column: usize| Counters([counters.0[0], column as i32, counters.0[2], counters.0[3]]);
            let (regime, slack) = graph.regimes.with_slack(&at(end - 1));
            height = height.min(slack[0] as usize + 1);
            let mut start = (end - 1).saturating_sub(slack[1] as usize).max(whole.columns.start);
            let plan_at = |column| graph.plan(self.game, node, &at(column));
            let plan = plan_at(end - 1);
            if is_planned {
                start = (start..end - 1).rfind(|&column| plan_at(column) != plan).map_or(start, |other| other + 1);
            }
            match self.areas.last_mut() {
                Some((area, _)) if last == Some((regime, plan)) => area.columns.start = start,
                _ => self.areas.push((Area { lines: 0..0, columns: start..end }, regime)),
            }
            (end, last) = (start, Some((regime, plan)));
        }
        let lines = whole.lines.end - height..whole.lines.end;
        self.areas.iter_mut().for_each(|(area, _)| area.lines = lines.clone());
        lines.start
    }

    /// Sends the patch, which holds this `probability`, along a row of the node.
    fn send(
        &mut self,
        node: NodeId,
        row: RowId,
        counters: &Counters,
        probability: f64,
        put_off: Option<Counter>,
    ) -> Result<(), Limit> {
        let (flows, falls) = self.flows.of(row);
        spread(&mut self.piles, &self.patch, counters, flows, falls, put_off.map(Change::Fall))?;
        for (flow, span) in flows {
            if let Some(armor) = put_off.filter(|&armor| flow.change == Change::Fall(armor)) {
                let from = counters.0[armor.index()] as usize;
                self.dents.put_off(*flow, &falls[span.clone()], from, &self.patch.area.lines);
            }
            match flow.change {
                Change::Other(side, _) => self.found.did_more_than_fall[side] = true,
                Change::Fall(counter) if counter == Counter::armor(Side::B) => self.dents_b[node as usize] = true,
                _ => {}
            }
            match (flow.to, flow.round_end) {
                (Ok(next), None) => self.agenda.add(next, || self.flows.graph.remaining(self.game, next))?,
                (_, Some(gauge)) if is_gauged::<R>(self.round) => {
                    let alive = survivors(&self.patch, probability, flow, &falls[span.clone()]);
                    self.found.tally.add_gauge(self.round as usize, gauge, alive);
                }
                _ => {}
            }
        }
        if self.visits.len() <= row as usize {
            self.visits.resize(row as usize + 1, 0.0);
        }
        if self.visits[row as usize] == 0.0 {
            self.visited.push(row);
        }
        self.visits[row as usize] += probability;
        Ok(())
    }

    /// Tallies duels that are over.
    fn record(&mut self, plane: &Plane, lost: Option<Lost>, opening: bool) {
        sum(plane, &mut self.sums);
        let Found { tally, ends, .. } = &mut self.found;
        let (winner, total) = (lost.map(|lost| lost.loser.foe()), self.sums[0].iter().sum());
        let cause = lost.map(|lost| R::TERMS.cause_name(lost.cause));
        for first in Side::BOTH {
            tally.add_ending(Ending { first, winner, cause, opening }, self.firsts[first] * total);
        }
        if lost.is_some() {
            tally.rounds.add(self.round, total);
        }
        for (side, sums) in Side::BOTH.into_iter().zip(&self.sums) {
            for (health, (end, &share)) in (0..).zip(ends[side].iter_mut().zip(sums)) {
                *end += share;
                if winner == Some(side) {
                    tally.fighters[side].health_left.add_coarse(health, share);
                }
            }
        }
    }
}
