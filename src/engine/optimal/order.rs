//! Puts a program's operations in the order in which the processor runs them fastest.
//!
//! They are made depth first, so that each is unlike the last, and the processor misjudges every loop over their parts.
//! Here like operations come in runs. Each still comes after all that it uses, and gives the same bits.

use super::program::{Branch, Op, OpId, Program};

/// Operations are sorted within stretches of this many, so that what one uses is mostly still in the cache.
const STRETCH: usize = 2048;

/// Gives each operation's new number.
pub fn sort(program: &mut Program) -> Vec<OpId> {
    // By operation: whether it loops, its stretch among those that do or do not, and its depth in that stretch.
    let (mut places, mut counts) = (Vec::<(bool, u32, u32)>::with_capacity(program.ops.len()), [0; 2]);
    for (op, &loops) in program.ops.iter().zip(&program.loops) {
        let stretch = (counts[usize::from(loops)] / STRETCH) as u32;
        counts[usize::from(loops)] += 1;
        let near = op.parts().map(|part| places[part as usize]).filter(|it| (it.0, it.1) == (loops, stretch));
        let depth = near.map(|(.., depth)| depth + 1).max().unwrap_or(0);
        places.push((loops, stretch, depth));
    }
    let mut order: Vec<OpId> = (0..program.ops.len() as OpId).collect();
    order.sort_by_cached_key(|&op| (places[op as usize], shape(&program.ops[op as usize])));
    let mut numbers = vec![0; order.len()];
    (0..).zip(&order).for_each(|(new, &old)| numbers[old as usize] = new);

    let new = |op: OpId| numbers[op as usize];
    program.ops = order.iter().map(|&op| renumbered(&program.ops[op as usize], new)).collect();
    for flags in [&mut program.loops, &mut program.chooses] {
        *flags = order.iter().map(|&op| flags[op as usize]).collect();
    }
    for ops in [&mut program.columns, &mut program.planned] {
        *ops = ops.iter().copied().map(new).collect();
    }
    program.rounds.iter_mut().for_each(|(guess, op)| (*guess, *op) = (new(*guess), new(*op)));
    program.start = new(program.start);
    numbers
}

/// Operations of one shape take the same path through the code, or read stored values that lie together.
fn shape(op: &Op) -> [u32; 3] {
    match op {
        &Op::Hurt { harm, column } => [0, harm, column],
        Op::Sum(branches) => [1, branches.len() as u32, branches.iter().filter(|it| it.chooses).count() as u32],
        Op::Best(side, options) => [2, options.len() as u32, *side as u32],
        Op::Select(_) => [3, 0, 0],
        Op::Lost(_) | Op::Guess(_) | Op::IfSpared { .. } => [4, 0, 0],
    }
}

fn renumbered(op: &Op, new: impl Fn(OpId) -> OpId) -> Op {
    match op {
        Op::Lost(_) | Op::Guess(_) | Op::Hurt { .. } => op.clone(),
        Op::Sum(branches) => {
            Op::Sum(branches.iter().map(|it| Branch::new(it.probability(), new(it.op), it.chooses)).collect())
        }
        Op::Best(side, options) => Op::Best(*side, options.iter().map(|&(action, op)| (action, new(op))).collect()),
        Op::Select(cases) => Op::Select(cases.iter().copied().map(new).collect()),
        &Op::IfSpared { harm, then, otherwise } => Op::IfSpared { harm, then: new(then), otherwise: new(otherwise) },
    }
}
