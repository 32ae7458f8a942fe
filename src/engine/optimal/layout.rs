//! Lays an unrolled game out as a [`Program`], so that the processor runs it fastest.
//!
//! Operations are made depth first, so that each is unlike the last, and the processor misjudges every loop over their
//! parts. Here like operations come in runs. Each still comes after all that it uses, and gives the same bits.
//! Most results are needed only for a moment, so their slots are used again, and stay in the cache.

use super::plans::salt;
use super::program::{Instruction, Kind, NO_CHOICE, Numbered, Part, Program, Round, Size, Slot};
use super::unrolled::{Op, OpId, Unrolled};

/// Operations are sorted within stretches of this many, so that what one uses is mostly still in the cache.
const STRETCH: usize = 1024;

/// The three parts of a program, in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Guess,
    Once,
    Looping,
}

/// What a game's program takes, with the lists by which it is laid out.
pub fn bytes(game: &Unrolled) -> u64 {
    let each_op = size_of::<Instruction>() + size_of::<[OpId; 10]>();
    (game.ops.len() * each_op + game.parts * (size_of::<Part>() + size_of::<OpId>())) as u64
}

/// The size of a game's program, if no slot were used twice.
pub fn most_size(game: &Unrolled) -> Size {
    let [choosing, looping] = [&game.chooses, &game.loops].map(|flags| flags.iter().filter(|&&it| it).count());
    Size { cell_bytes: game.cell_bytes(), slots: [game.ops.len(), choosing + 1], looping, heals: game.heals() }
}

/// Also gives each operation's new number.
pub fn lay_out(game: &Unrolled) -> (Program, Vec<OpId>) {
    let (order, [guesses, once, _]) = order(game);
    let mut numbers = vec![0; order.len()];
    (0..).zip(&order).for_each(|(new, &old)| numbers[old as usize] = new);
    let new = |op: &OpId| numbers[*op as usize];
    let [columns, planned] =
        [&game.columns, &game.planned].map(|ops| Numbered::new(ops.iter().map(new).collect(), order.len()));
    let mut program = Program {
        instructions: Vec::with_capacity(order.len()),
        once: guesses..guesses + once,
        parts: Vec::with_capacity(game.parts),
        operands: Vec::with_capacity(game.parts),
        size: most_size(game),
        harms: game.harms.iter().copied().collect(),
        rounds: Vec::new(),
        columns,
        planned,
        start: new(&game.start),
        regimes: Vec::new(),
    };
    for &op in &order {
        add(&mut program, &game.ops[op as usize], game.chooses[op as usize], new);
    }
    give_slots(&mut program, game.rounds.iter().map(|(_, op)| new(op)));
    let round = |(guess, op): &(OpId, OpId)| {
        let [guess_slot, better] = [guess, op].map(|op| program.instructions[new(op) as usize].value);
        let column = program.columns.number(new(guess)).expect("a guess is a column");
        Round { guess: guess_slot, column, op: new(op), better }
    };
    program.rounds = game.rounds.iter().map(round).collect();
    (program, numbers)
}

/// The operations in their new order, and how many each stage has.
fn order(game: &Unrolled) -> (Vec<OpId>, [usize; 3]) {
    // By operation: its stage, its stretch in that stage, and its depth in that stretch.
    let (mut places, mut counts) = (Vec::<(Stage, u32, u32)>::with_capacity(game.ops.len()), [0; 3]);
    for (op, &loops) in game.ops.iter().zip(&game.loops) {
        let stage = match op {
            Op::Guess(_) => Stage::Guess,
            _ if loops => Stage::Looping,
            _ => Stage::Once,
        };
        let stretch = (counts[stage as usize] / STRETCH) as u32;
        counts[stage as usize] += 1;
        let near = op.parts().map(|part| places[part as usize]).filter(|it| (it.0, it.1) == (stage, stretch));
        let depth = near.map(|(.., depth)| depth + 1).max().unwrap_or(0);
        places.push((stage, stretch, depth));
    }
    let mut order: Vec<OpId> = (0..game.ops.len() as OpId).collect();
    order.sort_by_key(|&op| places[op as usize].0);
    for stretch in order.chunk_by_mut(|&x, &y| places[x as usize].0 == places[y as usize].0) {
        for stretch in stretch.chunks_mut(STRETCH) {
            stretch.sort_by_cached_key(|&op| (places[op as usize].2, shape(&game.ops[op as usize])));
        }
    }
    (order, counts)
}

/// Operations of one shape take the same path through the code, or read stored values that lie together.
fn shape(op: &Op) -> [u32; 3] {
    match op {
        &Op::Hurt { harm, column } => [0, harm, column],
        Op::Sum(branches) => [1, branches.len() as u32, branches.iter().any(|it| it.chooses).into()],
        Op::Best(side, options) => [2, options.len() as u32, *side as u32],
        Op::Select(_) => [3, 0, 0],
        Op::Lost(_) | Op::Guess(_) | Op::IfSpared { .. } => [4, 0, 0],
    }
}

/// Until slots are given, all that have a fingerprint have this one.
const SOME_CHOICE: Slot = NO_CHOICE + 1;

fn print_if(chooses: bool) -> Slot {
    if chooses { SOME_CHOICE } else { NO_CHOICE }
}

/// Appends an operation.
fn add(program: &mut Program, op: &Op, chooses: bool, new: impl Fn(&OpId) -> OpId) {
    let (first, number) = (program.parts.len() as u32, program.instructions.len() as OpId);
    let Program { parts, operands, .. } = program;
    let part = |number: u64, chooses: bool| Part { value: 0, print: print_if(chooses), number };
    operands.extend(op.parts().map(|op| new(&op)));
    match op {
        Op::Sum(branches) => parts.extend(branches.iter().map(|it| part(it.probability().to_bits(), it.chooses))),
        Op::Best(_, options) => parts.extend(options.iter().map(|&(action, _)| part(salt(number, action), true))),
        _ => parts.resize(operands.len(), part(0, chooses)),
    }
    let kind = match *op {
        Op::Lost(side) => Kind::Lost(side),
        Op::Guess(_) => Kind::Guess,
        Op::Hurt { harm, column } => Kind::Hurt { harm, column },
        Op::Sum(_) => Kind::Sum,
        Op::Best(side, _) => Kind::Best(side),
        Op::Select(_) => Kind::Select,
        Op::IfSpared { harm, .. } => Kind::IfSpared { harm },
    };
    let parts = first..parts.len() as u32;
    program.instructions.push(Instruction { kind, parts, value: 0, print: print_if(chooses) });
}

/// Hands out slots, and takes each back after its last use.
struct Slots {
    /// By operation: the last part that needs its slot, or `KEPT`.
    last_uses: Vec<u32>,
    free: Vec<Slot>,
    count: Slot,
}

const KEPT: u32 = u32::MAX;

impl Slots {
    /// A slot that is kept is a new one, so that such slots lie in the order in which they are read.
    fn give(&mut self, op: usize) -> Slot {
        let free = if self.last_uses[op] == KEPT { None } else { self.free.pop() };
        self.count += u32::from(free.is_none());
        free.unwrap_or(self.count - 1)
    }

    fn note_use(&mut self, op: OpId, part: u32, slot: Slot) {
        if self.last_uses[op as usize] == part {
            self.free.push(slot);
        }
    }
}

/// `improving` are the operations that improve a guess.
fn give_slots(program: &mut Program, improving: impl Iterator<Item = OpId>) {
    let Program { instructions, once, parts, operands, columns, planned, size, .. } = program;
    let mut last_uses = vec![KEPT; instructions.len()];
    (0..).zip(&*operands).for_each(|(part, &op)| last_uses[op as usize] = part);
    let mut prints = Slots { last_uses: last_uses.clone(), free: Vec::new(), count: NO_CHOICE + 1 };
    planned.ops.iter().for_each(|&op| prints.last_uses[op as usize] = KEPT);
    // The looping operations are run again and again, so every value that they read is kept.
    let first_looping = instructions.get(once.end).map_or(KEPT, |it| it.parts.start);
    last_uses.iter_mut().filter(|last| **last >= first_looping).for_each(|last| *last = KEPT);
    columns.ops.iter().copied().chain(improving).for_each(|op| last_uses[op as usize] = KEPT);
    let mut values = Slots { last_uses, free: Vec::new(), count: 0 };
    for op in 0..instructions.len() {
        for at in instructions[op].parts.clone() {
            let (part, operand) = (&mut parts[at as usize], operands[at as usize]);
            let Instruction { value, print, .. } = instructions[operand as usize];
            (part.value, part.print) = (value, if part.print == NO_CHOICE { NO_CHOICE } else { print });
            values.note_use(operand, at, value);
            if print != NO_CHOICE {
                prints.note_use(operand, at, print);
            }
        }
        instructions[op].value = values.give(op);
        if instructions[op].print != NO_CHOICE {
            instructions[op].print = prints.give(op);
        }
    }
    size.slots = [values.count as usize, prints.count as usize];
}
