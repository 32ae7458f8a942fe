//! Grows a sketch in stages, each time where play goes most, until its allowance of work is spent.

use super::draw::Pen;
use super::effort::Effort;
use super::lattice::Lattice;
use super::likeness::Traits;
use super::sketch::Sketch;
use super::values::{Net, Spot, SpotId};
use crate::duel::{Counters, Rules, Side};
use crate::engine::branches::{Position, likely_openings};
use crate::engine::budget::{Budget, Lease, Limit};
use crate::tactic::Duel;

/// A sketch is rough if play meets a gap at more than this share of its decisions.
const ROUGH: f32 = 0.25;
/// The share of duels that are taken to go on after each round.
const GOING_ON: f32 = 0.8;
/// A stand-in for a round is worse than a guess at a decision, so it counts this many times over.
const ROUND_URGENCY: f32 = 4.0;
/// How many decisions of a kind, and how many nodes, are kept to be copied from.
const EXAMPLES: usize = 64;
const NODES: usize = 512;

/// How long to sweep.
struct Sweeping {
    /// What it may cost, for each unit of the sketch's allowance.
    work: u64,
    least: u64,
    most: u64,
    /// It stops once no round's worth moves by this much.
    change: f32,
}

/// Each stage goes on from the values of the last, and needs them only to see where play goes.
const STAGE: Sweeping = Sweeping { work: 12, least: 2, most: 12, change: 0.004 };
const FINISH: Sweeping = Sweeping { work: 70, least: 4, most: 200, change: 0.0005 };

/// What could be added to a sketch.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    Round(usize),
    Decision(usize),
}

struct Grower<'a, R: Rules> {
    pen: Pen<'a, R>,
    starts: Vec<(SpotId, f32)>,
    /// By spot: about how often a duel comes there.
    reach: Vec<f32>,
    /// For rounds, and then by kind of decision: the work that filling such gaps took, and how many were filled.
    costs: Vec<(u64, u64)>,
}

/// The sketch, and whether it is rough.
pub fn sketch<R: Rules>(duel: &Duel<R>, lease: &mut Lease) -> Result<(Sketch<R>, bool), Limit> {
    let Effort { work, second_try, .. } = Effort::of::<R>();
    let (first, is_rough) = sketch_within(duel, work, lease)?;
    let Some(work) = second_try.filter(|_| is_rough) else { return Ok((first, is_rough)) };
    // It starts afresh, since the first may have broken off in the middle of a round.
    drop(first);
    sketch_within(duel, work, lease)
}

fn sketch_within<R: Rules>(duel: &Duel<R>, work: u64, lease: &mut Lease) -> Result<(Sketch<R>, bool), Limit> {
    let Effort { gaps, points, .. } = Effort::of::<R>();
    let sketch = Sketch::new(Net::new(Lattice::new(duel.full_counters(), points)));
    let pen = Pen::new(duel, sketch, 2 * work);
    let mut grower = Grower { pen, starts: Vec::new(), reach: Vec::new(), costs: Vec::new() };
    grower.begin(duel);
    while grower.pen.work() < work {
        grower.settle(&STAGE, work, &lease.budget)?;
        if grower.gaps() < gaps {
            break;
        }
        // Each stage adds two fifths, and none is left with a mere remainder.
        let goal = grower.pen.work() * 7 / 5 + work / 200;
        grower.fill(if goal > work * 9 / 10 { work } else { goal }, lease)?;
    }
    grower.settle(&FINISH, work, &lease.budget)?;
    grower.find_nodes(&duel.rules);
    let is_rough = grower.gaps() > ROUGH;
    Ok((grower.pen.sketch, is_rough))
}

impl<R: Rules> Grower<'_, R> {
    fn begin(&mut self, duel: &Duel<R>) {
        let full = duel.full_counters();
        let openings = likely_openings(duel);
        let rounds: Vec<usize> = openings.iter().map(|(state, ..)| self.pen.round(state)).collect();
        for (&round, &(.., probability)) in rounds.iter().zip(&openings) {
            let Sketch { net, rounds, .. } = &mut self.pen.sketch;
            self.starts.push((rounds[round].spot, probability as f32));
            // The first guess is that whoever has more of his health left is ahead.
            let lead = |cell: &Counters| {
                let [a, b] = Side::BOTH.map(|side| cell.health(side) as f32 / full.health(side) as f32);
                (a - b) / (a + b)
            };
            let guesses: Vec<f32> = net.lattice.cells.iter().map(lead).collect();
            net.row_mut(rounds[round].spot)[..guesses.len()].copy_from_slice(&guesses);
        }
        rounds.into_iter().for_each(|round| self.pen.play_round(round));
    }

    /// Sweeps until the values hold or the sweeping is spent, and then finds where play goes.
    fn settle(&mut self, sweeping: &Sweeping, work: u64, budget: &Budget) -> Result<(), Limit> {
        self.find_stand_ins();
        let net = &mut self.pen.sketch.net;
        net.sort();
        for _ in 1..(sweeping.work * work / net.sweep_work()).clamp(sweeping.least, sweeping.most) {
            budget.running()?;
            if net.sweep(None) < sweeping.change {
                break;
            }
        }
        // A cell matters while the duel in it is open.
        let mut weights = net.row(self.starts[0].0).to_vec();
        let cells = net.lattice.cells.len();
        weights[..cells].iter_mut().for_each(|worth| *worth = 1.02 - *worth * *worth);
        weights[cells..].fill(0.0);
        let total: f32 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        net.sweep(Some(&weights));
        self.flow();
        self.flow();
        self.find_examples();
        Ok(())
    }

    fn find_stand_ins(&mut self) {
        let Sketch { net, rounds, played_rounds, .. } = &mut self.pen.sketch;
        for round in rounds.values_mut() {
            let Some(stand_in) = &mut round.stand_in else { continue };
            let nearest = played_rounds.nearest_from(stand_in.compared, &stand_in.traits);
            if let Some((distance, like)) = nearest.filter(|&(distance, _)| distance < stand_in.distance) {
                stand_in.distance = distance;
                net.spots[round.spot as usize] = net.spots[like as usize].clone();
            }
            stand_in.compared = played_rounds.0.len();
        }
    }

    /// Follows play for one more round.
    fn flow(&mut self) {
        let Sketch { net, rounds, .. } = &self.pen.sketch;
        let mut reach = vec![0.0; net.spots.len()];
        let later = rounds.values().filter_map(|it| Some((it.spot, GOING_ON * self.reach.get(it.spot as usize)?)));
        for (round, arriving) in later.chain(self.starts.iter().copied()) {
            if let Spot::Round(to) = net.spots[round as usize] {
                reach[to as usize] += arriving;
            }
        }
        net.flow(&mut reach);
        self.reach = reach;
    }

    fn find_examples(&mut self) {
        let Sketch { entries, kinds, .. } = &mut self.pen.sketch;
        let weighed = entries.values().enumerate().filter_map(|(at, entry)| {
            let decision = entry.decision.filter(|it| it.is_weighed)?;
            // Among positive numbers, the larger has the larger bits.
            Some((decision.kind, !self.reach[entry.spot as usize].to_bits(), at))
        });
        let mut weighed: Vec<(u32, u32, usize)> = weighed.collect();
        weighed.sort_unstable();
        for of_a_kind in weighed.chunk_by(|x, y| x.0 == y.0) {
            let example = |&(.., at): &(u32, u32, usize)| match entries.get_index(at) {
                Some((Position::Before(state), entry)) => Some((Traits::of(state), entry.spot)),
                _ => None,
            };
            kinds[of_a_kind[0].0 as usize].0 = of_a_kind.iter().take(EXAMPLES).filter_map(example).collect();
        }
    }

    fn find_nodes(&mut self, rules: &R) {
        let nodes = self.pen.sketch.entries.iter().filter_map(|(position, entry)| match position {
            Position::Before(state) if rules.is_node(state) && rules.decider(state).is_some() => {
                Some((state, entry.spot))
            }
            _ => None,
        });
        let mut nodes: Vec<(&R::State, SpotId)> = nodes.collect();
        nodes.sort_unstable_by_key(|&(_, spot)| (!self.reach[spot as usize].to_bits(), spot));
        let nodes = nodes.into_iter().take(NODES).map(|(state, spot)| (Traits::of(state), spot));
        self.pen.sketch.nodes.0 = nodes.collect();
    }

    /// The share of its decisions and rounds at which play meets a gap.
    fn gaps(&self) -> f32 {
        let Sketch { entries, rounds, .. } = &self.pen.sketch;
        let decisions = entries.values().filter_map(|entry| Some((entry.spot, !entry.decision?.is_weighed)));
        let (mut gaps, mut all) = (0.0, f32::MIN_POSITIVE);
        for (spot, is_gap) in decisions.chain(rounds.values().map(|round| (round.spot, round.stand_in.is_some()))) {
            all += self.reach[spot as usize];
            gaps += f32::from(is_gap) * self.reach[spot as usize];
        }
        gaps / all
    }

    /// Fills the gaps that play meets most for their cost, until the work reaches the `goal`.
    fn fill(&mut self, goal: u64, lease: &mut Lease) -> Result<(), Limit> {
        let Sketch { entries, rounds, kinds, .. } = &self.pen.sketch;
        self.costs.resize(1 + kinds.len(), (1, 1));
        let rounds = rounds.values().enumerate().filter(|(_, round)| round.stand_in.is_some());
        let decisions = entries.values().enumerate().filter_map(|(at, entry)| {
            entry.decision.filter(|it| !it.is_weighed).map(|it| (Gap::Decision(at), entry.spot, 1 + it.kind as usize))
        });
        let gaps =
            rounds.map(|(at, round)| (Gap::Round(at), round.spot, 0)).chain(decisions).map(|(gap, spot, kind)| {
                let (work, filled) = self.costs[kind];
                let cost = (work as f32 / filled as f32).sqrt();
                let urgency = self.reach[spot as usize] * if kind == 0 { ROUND_URGENCY } else { 1.0 } / cost;
                (!urgency.to_bits(), gap, kind)
            });
        let mut gaps: Vec<(u32, Gap, usize)> = gaps.collect();
        gaps.sort_unstable();
        for &(_, gap, kind) in &gaps {
            let before = self.pen.work();
            if before >= goal {
                break;
            }
            match gap {
                Gap::Round(at) => self.pen.play_round(at),
                Gap::Decision(at) => self.pen.weigh(at),
            }
            self.costs[kind] = (self.costs[kind].0 + self.pen.work() - before, self.costs[kind].1 + 1);
            lease.cover_what_fits(self.pen.sketch.bytes())?;
        }
        Ok(())
    }
}
