//! Tells one duel, so that a reader can check it against the book.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::budget::Limit;
use super::game::Game;
use super::roll::{Observer, play};
use crate::dice::Dice;
use crate::duel::{BySide, Counters, Harm, Rules, Side, Vital};

struct Narrator<'a> {
    names: BySide<&'a str>,
    armored: BySide<bool>,
    lines: Vec<String>,
    /// The heading that the next step opens.
    round: Option<u32>,
    drawn: bool,
}

impl Narrator<'_> {
    fn step(&mut self, line: String) {
        if let Some(round) = self.round.take() {
            self.lines.push(format!("Round {round}"));
        }
        if !self.drawn {
            self.lines.push(format!("  {line}"));
        }
    }
}

impl Observer for Narrator<'_> {
    fn health(&mut self, side: Side, dice: &Dice, health: i32) {
        let rolled = if dice.is_fixed() { String::new() } else { format!(", rolled on {dice}") };
        self.lines.push(format!("{} has {health} health{rolled}", self.names[side]));
    }

    fn rolled_armor(&mut self, side: Side, dice: &Dice, armor: i32) {
        self.lines.push(format!("{} has {armor} armour, rolled on {dice}", self.names[side]));
    }

    fn line(&mut self, side: Side, tell: impl FnOnce() -> String) {
        self.step(format!("{} {}", self.names[side], tell()));
    }

    fn status(&mut self, counters: &Counters, tell: impl Fn(Side) -> String) {
        let [a, b] = Side::BOTH.map(|side| {
            let armor = if self.armored[side] { format!(", armour {}", counters.armor(side)) } else { String::new() };
            format!("{}: health {}{armor}, {}", self.names[side], counters.health(side), tell(side))
        });
        self.step(format!("  [{a} | {b}]"));
    }

    fn hurt(&mut self, target: Side, harm: Harm, before: &Counters, after: &Counters) {
        let [before, after] = [before, after].map(|counters| counters.0[harm.counter(target).index()]);
        self.line(target, || match harm {
            Harm::Wound(amount) => format!("takes {amount}: health {before} to {after}"),
            Harm::Dent(amount) => format!("takes {amount} on his armour: {before} to {after}"),
            Harm::Toll(Vital::Health, amount) => format!("loses {amount}: health {before} to {after}"),
            Harm::Toll(Vital::Armor, amount) => format!("loses {amount} of his armour: {before} to {after}"),
            Harm::Heal { .. } => format!("regains {}: health {before} to {after}", after - before),
            Harm::Halve => format!("loses half his health: {before} to {after}"),
        });
    }

    fn end_round(&mut self, round: u32, _gauge: i32, last: bool) {
        self.drawn = last;
        self.round = (!last).then_some(round + 1);
    }
}

pub fn narrate<R: Rules>(game: &Game<R>, names: BySide<&str>, seed: u64) -> Result<Vec<String>, Limit> {
    let armored = BySide::from_fn(|side| game.duel.rules.armor(side) > 0);
    let mut narrator = Narrator { names, armored, lines: Vec::new(), round: Some(1), drawn: false };
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let duel = play(game, &mut rng, &mut narrator, |side, state, counters| game.choose(side, state, counters))?;
    narrator.lines.push(match duel.lost {
        Some(lost) => {
            let (winner, left) = (names[lost.loser.foe()], duel.end.health(lost.loser.foe()));
            let cause = R::TERMS.cause_name(lost.cause).label();
            format!("{winner} wins by {cause} in round {}, with {left} health left", duel.round)
        }
        None => format!("A draw: both still stand after round {}", duel.round),
    });
    Ok(narrator.lines)
}
