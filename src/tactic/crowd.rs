//! Rules joined to the tactics of two teams.

use rand::Rng;

use super::{Player, Tactic};
use crate::duel::{BySide, Fight, Place, Seat, Side};

/// A fight of more than two, ready to play. Its hash covers all that affects play.
#[derive(Clone, Hash)]
pub struct Crowd<R> {
    pub rules: R,
    pub sizes: BySide<usize>,
    /// The kind of each seat.
    kinds: Vec<u8>,
    /// How each kind plays against each kind of foe. Those of one team have no entry for each other.
    players: Vec<Vec<Option<Player>>>,
    pub max_rounds: u32,
}

/// Seats in a row whose fighters are alike, and so share their scripts.
#[derive(Clone, Copy)]
pub struct Kind<'a> {
    pub side: Side,
    pub tactic: &'a Tactic,
    pub level: i32,
    pub count: usize,
}

impl<R: Fight<Place>> Crowd<R> {
    /// `kinds` run through the seats.
    pub fn new(rules: R, kinds: &[Kind<'_>], max_rounds: u32) -> Crowd<R> {
        let of_seats: Vec<u8> = (0..).zip(kinds).flat_map(|(at, kind)| vec![at; kind.count]).collect();
        let first = |kind: usize| Place::numbered(kinds[..kind].iter().map(|kind| kind.count).sum());
        let player = |own: usize, foe: usize| {
            let (Kind { side, tactic, level, .. }, foes) = (kinds[own], &kinds[foe]);
            (side != foes.side)
                .then(|| Player::new(tactic, &rules, [first(own), first(foe)], side, [level, foes.level]))
        };
        let players = (0..kinds.len()).map(|own| (0..kinds.len()).map(|foe| player(own, foe)).collect()).collect();
        let sizes = BySide::from_fn(|side| kinds.iter().filter(|kind| kind.side == side).map(|kind| kind.count).sum());
        Crowd { rules, sizes, kinds: of_seats, players, max_rounds }
    }

    pub fn seats(&self) -> impl ExactSizeIterator<Item = Place> + use<R> {
        (0..self.kinds.len()).map(Place::numbered)
    }

    pub fn side(&self, seat: Place) -> Side {
        if seat.number() < self.sizes[Side::A] { Side::A } else { Side::B }
    }

    pub fn kind(&self, seat: Place) -> u8 {
        self.kinds[seat.number()]
    }

    pub fn kinds(&self, pair: [Place; 2]) -> [u8; 2] {
        pair.map(|seat| self.kind(seat))
    }

    pub fn kind_count(&self) -> usize {
        self.players.len()
    }

    /// How the first of a pair plays against the second.
    #[inline(always)]
    pub fn player(&self, pair: [Place; 2]) -> &Player {
        let [own, foe] = self.kinds(pair).map(usize::from);
        self.players[own][foe].as_ref().expect("a tactic reads a foe")
    }

    /// The first seat of each kind, with that of each kind of his foes.
    pub fn pairs(&self) -> impl Iterator<Item = [Place; 2]> {
        let is_first = |seat: &Place| self.kinds[..seat.number()].last() != Some(&self.kinds[seat.number()]);
        let firsts = move || self.seats().filter(is_first);
        let pairs = firsts().flat_map(move |own| firsts().map(move |foe| [own, foe]));
        pairs.filter(|&[own, foe]| self.side(own) != self.side(foe))
    }

    /// Rolls one fighter's health and armour for a fight.
    pub fn roll_vitals(&self, seat: Place, rng: &mut impl Rng) -> [i32; 2] {
        let health = self.rules.health(seat).roll(rng);
        let armor = self.rules.armor_dice(seat).map_or_else(|| self.rules.armor(seat), |dice| dice.roll(rng));
        [health.max(1), armor.max(0)]
    }
}
