//! Tells one fight, so that a reader can check it against the book.

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::budget::Limit;
use super::game::Game;
use super::roll::{Observer, Vitals, play};
use crate::dice::Dice;
use crate::duel::{Cause, Fight, Harm, Names, Rules, Seat, Side, Terms, Vital};

/// One fight, roll by roll.
pub struct Told {
    pub lines: Vec<String>,
    /// Nobody, in a draw.
    pub winner: Option<Side>,
}

pub struct Narrator<'a> {
    terms: &'static Terms,
    /// By seat, as are the next two.
    names: &'a [String],
    armored: Vec<bool>,
    /// The words for his health and his armour.
    units: Vec<[&'static str; 2]>,
    pub lines: Vec<String>,
    /// The heading that the next step opens.
    round: Option<u32>,
    drawn: bool,
}

impl<'a> Narrator<'a> {
    pub fn new<S: Seat, R: Fight<S>>(rules: &R, names: &'a [String]) -> Narrator<'a> {
        let armored = (0..names.len()).map(|seat| rules.armor(S::numbered(seat)) > 0).collect();
        let units = |seat| [Vital::Health, Vital::Armor].map(|vital| rules.unit(S::numbered(seat), vital));
        let units = (0..names.len()).map(units).collect();
        Narrator { terms: R::TERMS, names, armored, units, lines: Vec::new(), round: Some(1), drawn: false }
    }

    fn step(&mut self, line: String) {
        if let Some(round) = self.round.take() {
            let (initial, rest) = self.terms.round.split_at(1);
            self.lines.push(format!("{}{rest} {round}", initial.to_uppercase()));
        }
        if !self.drawn {
            self.lines.push(format!("  {line}"));
        }
    }
}

pub fn amount(number: i32, unit: &str) -> String {
    format!("{number} {}", unit.strip_suffix('s').filter(|_| number == 1).unwrap_or(unit))
}

impl<S: Seat> Observer<S> for Narrator<'_> {
    fn health(&mut self, seat: S, dice: &Dice, health: i32) {
        let rolled = if dice.is_fixed() { String::new() } else { format!(", rolled on {dice}") };
        let health = amount(health, self.units[seat.number()][0]);
        self.lines.push(format!("{} has {health}{rolled}", self.names[seat.number()]));
    }

    fn rolled_armor(&mut self, seat: S, dice: &Dice, armor: i32) {
        self.lines.push(format!(
            "{} has {armor} {}, rolled on {dice}",
            self.names[seat.number()],
            self.units[seat.number()][1]
        ));
    }

    fn line(&mut self, seat: S, tell: impl FnOnce(&dyn Fn(S) -> String) -> String) {
        self.step(format!("{} {}", self.names[seat.number()], tell(&|other| self.names[other.number()].clone())));
    }

    fn status(&mut self, pair: [S; 2], vitals: &impl Vitals<S>, tell: impl Fn(S) -> String) {
        let [a, b] = pair.map(|seat| {
            let [health, armor] = [Vital::Health, Vital::Armor].map(|vital| vitals.get(seat, vital));
            let [of_health, of_armor] = self.units[seat.number()];
            let armor = if self.armored[seat.number()] { format!(", {armor} {of_armor}") } else { String::new() };
            format!("{}: {}{armor}, {}", self.names[seat.number()], amount(health, of_health), tell(seat))
        });
        self.step(format!("  [{a} | {b}]"));
    }

    fn hurt(&mut self, _: S, target: S, harm: Harm, [before, after]: [i32; 2]) {
        let unit = self.units[target.number()][usize::from(harm.vital() == Vital::Armor)];
        self.line(target, |_| {
            let what = match harm {
                Harm::Wound(amount) | Harm::Dent(amount) => format!("takes {amount}"),
                Harm::Toll(_, amount) => format!("loses {amount}"),
                Harm::Heal { .. } => format!("regains {}", after - before),
                Harm::Halve => "loses half of what he has left".to_owned(),
            };
            format!("{what}: {unit} {before} to {after}")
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

pub fn narrate<R: Rules>(game: &Game<R>, names: &Names, seed: u64) -> Result<Told, Limit> {
    let mut narrator = Narrator::new(&game.duel.rules, &names.seats);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let duel =
        play(game, &mut rng, &mut narrator, |side, state, counters, rng| game.choose(side, state, counters).draw(rng))?;
    narrator.lines.push(match duel.lost {
        Some(lost) => {
            let (winner, left) = (&names.seats[lost.loser.foe().number()], duel.end[lost.loser.foe()]);
            let cause = R::TERMS.cause_name(lost.cause).label();
            let left = amount(left, game.duel.rules.unit(lost.loser.foe(), Vital::Health));
            format!("{winner} wins by {cause} in {} {}, with {left} left", R::TERMS.round, duel.round)
        }
        None => format!("A draw: both still stand after {} {}", R::TERMS.round, duel.round),
    });
    Ok(Told { lines: narrator.lines, winner: duel.lost.map(|lost| lost.loser.foe()) })
}
