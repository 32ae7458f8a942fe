//! Best play for one duel within one bound: how it is solved, and how it is asked for a choice.

use serde::{Deserialize, Serialize};

use super::build::Ops;
use super::laid::Laid;
use super::plans::Plans;
use super::program::{Kind, Program, Stored, TIE, sign};
use super::unrolled::OpId;
use super::{build, layout, sweep};
use crate::duel::{Action, Bound, Counters, Rules, Side};
use crate::engine::branches::WIDEST_ROLL;
use crate::engine::budget::{Budget, Lease, Limit};
use crate::engine::grid::{Grid, pairs, starting_armors, starting_healths};
use crate::engine::known::KnownPlay;

/// A budget of this many times the estimate is advised, since `solve` then needs room beside the policy.
const MARGIN: u64 = 2;

/// The bound that best play used, and what it is worth.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoundEffect {
    #[serde(flatten)]
    pub bound: Bound,
    /// The smaller bound that was solved before it.
    pub widened_from: Bound,
    /// How far `value_a` moved in that widening.
    pub moved: f64,
}

/// Best play for one duel. Values run from -1 (B wins) to 1 (A wins).
pub struct Policy<R: Rules> {
    pub grid: Grid,
    pub(super) bound: Bound,
    pub effect: Option<BoundEffect>,
    program: Program,
    ops: Ops<R::State>,
    /// The value of each of the program's columns, in a row for each cell (see [`Program::row_after`]).
    values: Stored,
    plans: Plans,
    value: f64,
}

/// Estimates what best play needs, from its program alone.
fn refusal<R: Rules>(known: &KnownPlay<'_, R>, bound: Bound, budget: &Budget) -> Result<Limit, Limit> {
    let duel = known.duel;
    let (grid, mut lease) = (Grid::new(duel.full_counters()), budget.lease());
    let (game, _) = build::unroll(known, bound, (grid.some_regimes(&known.regimes()), 0), &mut lease)?;
    // The unrolled game is dropped before the sweep begins.
    let beyond_game = sweep::bytes(&layout::most_size(&game), &grid).saturating_sub(game.bytes());
    let needed = beyond_game.saturating_add(lease.bytes() + layout::bytes(&game)).max(budget.room() + 1);
    Ok(budget.refusal(needed, needed.saturating_mul(MARGIN)))
}

impl<R: Rules> Policy<R> {
    /// Solves the game within a `bound`. A refusal tells what the `wider` one needs, which would be solved next.
    ///
    /// If the game has been `laid` out already, the lease must hold it.
    pub(super) fn solve(
        known: &KnownPlay<'_, R>,
        [bound, wider]: [Bound; 2],
        laid: Option<Laid<R>>,
        lease: &mut Lease,
    ) -> Result<Policy<R>, Limit> {
        if known.duel.rules.widest_roll() > WIDEST_ROLL {
            return Err(Limit::Cases);
        }
        let laid = laid.map_or_else(|| Laid::new(known, bound, lease), Ok);
        match laid.and_then(|laid| Policy::sweep(known, bound, laid, lease)) {
            // Under a cap, nobody is told to raise the budget, and the estimate would only cost time.
            Err(Limit::Memory { .. }) if !lease.budget.is_capped() => {
                lease.shrink_to(0);
                Err(refusal(known, wider, &lease.budget).unwrap_or_else(|limit| limit))
            }
            solved => solved,
        }
    }

    fn sweep(known: &KnownPlay<'_, R>, bound: Bound, laid: Laid<R>, lease: &mut Lease) -> Result<Policy<R>, Limit> {
        let (duel, Laid { grid, program, ops }, listed) = (known.duel, laid, lease.bytes());
        let (values, plans) = sweep::solve(&program, &grid, lease)?;
        lease.shrink_to(listed + program.size.stored_bytes(&grid) + plans.bytes());
        let mut policy = Policy { grid, bound, effect: None, program, ops, values, plans, value: 0.0 };
        let [healths_a, healths_b] = Side::BOTH.map(|side| starting_healths(duel, side));
        let [armors_a, armors_b] = Side::BOTH.map(|side| starting_armors(duel, side));
        for (armor, armor_of_a, armor_of_b) in pairs(&armors_a, &armors_b) {
            for (health, of_a, of_b) in pairs(&healths_a, &healths_b) {
                lease.budget.running()?;
                let value = policy.recall(policy.program.start, &Counters::starting(health, armor));
                policy.value += of_a * of_b * armor_of_a * armor_of_b * value;
            }
        }
        Ok(policy)
    }

    /// A's score with no round limit.
    pub fn value(&self) -> f64 {
        (1.0 + self.value) / 2.0
    }

    /// The same from each cell in which both stand.
    pub(super) fn scores(&self) -> Vec<f32> {
        let standing = (0..self.grid.cells).map(|cell| self.grid.counters(cell)).filter(|it| it.fallen().is_none());
        standing.map(|counters| (1.0 + self.recall(self.program.start, &counters)) as f32 / 2.0).collect()
    }

    /// The nodes whose values it stores.
    pub fn nodes(&self) -> usize {
        self.program.columns.len()
    }

    /// The operation for a state of the real duel. One beyond the bound is played as the nearest
    /// one within it that the solver met.
    fn op_of(&self, rules: &R, state: &R::State) -> Option<OpId> {
        self.bound.and_narrower().find_map(|bound| self.ops.get(&rules.coarsen(state, bound)).copied())
    }

    /// A node's number among those that have plans, if best play makes a choice before the next node.
    pub fn planned(&self, rules: &R, node: &R::State) -> Option<u32> {
        self.program.planned.number(self.op_of(rules, node)?)
    }

    /// The numbers of such a node's plans, from this cell on.
    pub fn plans(&self, planned: u32, cell: usize) -> &[u32] {
        self.plans.numbers(planned as usize, cell)
    }

    /// Every choice that the solver weighed here, with its value to the decider.
    pub fn options(&self, rules: &R, state: &R::State, counters: &Counters) -> impl Iterator<Item = (Action, f64)> {
        let (program, cell) = (&self.program, self.grid.cell(counters));
        let in_regime = |op: OpId| match &program.instructions[op as usize] {
            select if select.kind == Kind::Select => {
                &program.instructions[program.operands_of(select)[program.regimes[cell] as usize] as usize]
            }
            other => other,
        };
        let best = self.op_of(rules, state).map(in_regime).and_then(|it| match it.kind {
            Kind::Best(side) => Some((sign(side), it)),
            _ => None,
        });
        best.into_iter().flat_map(move |(sign, best)| {
            program.options(best).map(move |(action, op)| (action, sign * self.recall_in(op, cell, counters)))
        })
    }

    pub fn choose(&self, rules: &R, state: &R::State, counters: &Counters) -> Action {
        let planned =
            self.planned(rules, state).map(|planned| self.plans.choice(planned as usize, self.grid.cell(counters)));
        let better = |best: (Action, f64), option: (Action, f64)| if option.1 > best.1 + TIE { option } else { best };
        let best = planned.or_else(|| self.options(rules, state, counters).reduce(better).map(|(action, _)| action));
        best.filter(|&it| rules.is_legal(state, it, &mut { *counters })).unwrap_or_else(|| rules.fallback(state))
    }

    /// An operation's value, stored or worked out again. The sweep ran the same code, so a plan and
    /// the choices made under it agree to the bit.
    fn recall(&self, op: OpId, counters: &Counters) -> f64 {
        self.recall_in(op, self.grid.cell(counters), counters)
    }

    fn recall_in(&self, op: OpId, cell: usize, counters: &Counters) -> f64 {
        let (program, instruction) = (&self.program, &self.program.instructions[op as usize]);
        if let Some(column) = program.columns.number(op) {
            return self.values.get(cell * program.columns.len() + column as usize);
        }
        let stored = |harm, column| [self.values.get(program.row_after(&self.grid, counters, harm) + column)];
        let operands = program.operands_of(instruction);
        let of = |at: usize, _: &_| [self.recall_in(operands[at], cell, counters)];
        program.value((instruction.kind, program.parts_of(instruction)), (&[cell], &[*counters]), of, stored)[0]
    }
}
