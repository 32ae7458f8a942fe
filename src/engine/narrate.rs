//! Tells one fight, so that a reader can check it against the book.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::budget::Limit;
use super::game::Game;
use super::roll::{Observer, Vitals, play};
use crate::dice::Dice;
use crate::duel::{Cause, Fight, Harm, Names, Rules, Seat, Terms, Vital};

pub struct Narrator<'a> {
    terms: &'static Terms,
    /// By seat, as is the next.
    names: &'a [String],
    armored: Vec<bool>,
    pub lines: Vec<String>,
    /// The heading that the next step opens.
    round: Option<u32>,
    drawn: bool,
}

impl<'a> Narrator<'a> {
    pub fn new<S: Seat, R: Fight<S>>(rules: &R, names: &'a [String]) -> Narrator<'a> {
        let armored = (0..names.len()).map(|seat| rules.armor(S::numbered(seat)) > 0).collect();
        Narrator { terms: R::TERMS, names, armored, lines: Vec::new(), round: Some(1), drawn: false }
    }

    fn step(&mut self, line: String) {
        if let Some(round) = self.round.take() {
            self.lines.push(format!("Round {round}"));
        }
        if !self.drawn {
            self.lines.push(format!("  {line}"));
        }
    }
}

impl<S: Seat> Observer<S> for Narrator<'_> {
    fn health(&mut self, seat: S, dice: &Dice, health: i32) {
        let rolled = if dice.is_fixed() { String::new() } else { format!(", rolled on {dice}") };
        self.lines.push(format!("{} has {health} health{rolled}", self.names[seat.number()]));
    }

    fn rolled_armor(&mut self, seat: S, dice: &Dice, armor: i32) {
        self.lines.push(format!("{} has {armor} armour, rolled on {dice}", self.names[seat.number()]));
    }

    fn line(&mut self, seat: S, tell: impl FnOnce(&dyn Fn(S) -> String) -> String) {
        self.step(format!("{} {}", self.names[seat.number()], tell(&|other| self.names[other.number()].clone())));
    }

    fn status(&mut self, pair: [S; 2], vitals: &impl Vitals<S>, tell: impl Fn(S) -> String) {
        let [a, b] = pair.map(|seat| {
            let [health, armor] = [Vital::Health, Vital::Armor].map(|vital| vitals.get(seat, vital));
            let armor = if self.armored[seat.number()] { format!(", armour {armor}") } else { String::new() };
            format!("{}: health {health}{armor}, {}", self.names[seat.number()], tell(seat))
        });
        self.step(format!("  [{a} | {b}]"));
    }

    fn hurt(&mut self, _: S, target: S, harm: Harm, [before, after]: [i32; 2]) {
        self.line(target, |_| match harm {
            Harm::Wound(amount) => format!("takes {amount}: health {before} to {after}"),
            Harm::Dent(amount) => format!("takes {amount} on his armour: {before} to {after}"),
            Harm::Toll(Vital::Health, amount) => format!("loses {amount}: health {before} to {after}"),
            Harm::Toll(Vital::Armor, amount) => format!("loses {amount} of his armour: {before} to {after}"),
            Harm::Heal { .. } => format!("regains {}: health {before} to {after}", after - before),
            Harm::Halve => format!("loses half his health: {before} to {after}"),
        });
    }

    /// A duel's last line tells of its one fall.
    fn down(&mut self, seat: S, cause: Cause) {
        if self.names.len() > 2 {
            let how = if cause == Cause::DAMAGE {
                String::new()
            } else {
                format!(", by {}", self.terms.cause_name(cause).label())
            };
            self.line(seat, |_| format!("is down{how}"));
        }
    }

    fn end_round(&mut self, round: u32, _gauge: i32, last: bool) {
        self.drawn = last;
        self.round = (!last).then_some(round + 1);
    }
}

pub fn narrate<R: Rules>(game: &Game<R>, names: &Names, seed: u64) -> Result<Vec<String>, Limit> {
    let mut narrator = Narrator::new(&game.duel.rules, &names.seats);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let duel =
        play(game, &mut rng, &mut narrator, |side, state, counters, rng| game.choose(side, state, counters).draw(rng))?;
    narrator.lines.push(match duel.lost {
        Some(lost) => {
            let (winner, left) = (&names.seats[lost.loser.foe().number()], duel.end.health(lost.loser.foe()));
            let cause = R::TERMS.cause_name(lost.cause).label();
            format!("{winner} wins by {cause} in round {}, with {left} health left", duel.round)
        }
        None => format!("A draw: both still stand after round {}", duel.round),
    });
    Ok(narrator.lines)
}
