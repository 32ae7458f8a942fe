//! The Blocking Pool: jabs, hooks and haymakers, full attacks, opportunity attacks, and fighters without proficiency.
//!
//! Every fighter here has Dex 12, so initiative is an even chance. Nothing recovers and there is no floor, so of the two
//! pools only the difference matters. No hit reaches 50.

use crate::odds::{self, Odds, add, d20, dice};

#[derive(Clone, Copy, PartialEq)]
struct Move {
    cost: i32,
    /// Its multiple of normal damage, in halves.
    halves: i32,
    drain: i32,
    attack: i32,
}

const JAB: Move = Move { cost: 0, halves: 1, drain: 1, attack: 4 };
const HOOK: Move = Move { cost: 1, halves: 2, drain: 2, attack: 0 };
const HAYMAKER: Move = Move { cost: 4, halves: 4, drain: 2, attack: 0 };

#[derive(Clone, Copy)]
enum When {
    Always,
    Safe,
    Opportunity,
}

#[derive(Clone, Copy)]
struct Fighter {
    bab: i32,
    health: i32,
    strength: i32,
    /// With his Dex modifier of 1.
    defense: i32,
    pool: i32,
    die: i32,
    is_proficient: bool,
    is_lethal: bool,
    /// With none that applies, he jabs.
    tactic: &'static [(Move, When)],
}

/// He has Str 14, Con 12 and Combat Martial Arts.
fn trained(level: i32, tactic: &'static [(Move, When)]) -> Fighter {
    Fighter {
        bab: level,
        health: 8 + 9 * (level - 1) / 2 + level,
        strength: 2,
        defense: 11 + [1, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6][level as usize - 1],
        pool: 0,
        die: 4,
        is_proficient: true,
        is_lethal: true,
        tactic,
    }
}

fn unskilled(level: i32, is_lethal: bool) -> Fighter {
    Fighter { die: 3, is_proficient: false, is_lethal, ..trained(level, &[(HOOK, When::Always)]) }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    health: [i32; 2],
    /// A's pool less B's.
    lead: i32,
    /// Nobody has one while he is flat-footed.
    has_opportunity: [bool; 2],
    is_flat_footed: [bool; 2],
    first: usize,
}

impl State {
    fn lead_of(self, side: usize) -> i32 {
        if side == 0 { self.lead } else { -self.lead }
    }

    fn less_pool(self, side: usize, loss: i32) -> State {
        State { lead: self.lead + if side == 0 { -loss } else { loss }, ..self }
    }

    fn winner(self) -> Option<usize> {
        (0..2).find(|side| self.health[1 - side] == 0)
    }
}

#[derive(Clone, Copy)]
struct Duel {
    fighters: [Fighter; 2],
    /// The ruling `provoke = "crossing"`.
    only_crossing_provokes: bool,
    opportunities_provoke: bool,
}

impl Duel {
    fn round(&self, before: Odds<State>) -> Odds<State> {
        let from =
            |first: usize| before.iter().filter(move |it| it.0.first == first).map(|(state, chance)| (*state, *chance));
        (0..2).flat_map(|first| self.turn(1 - first, self.turn(first, from(first).collect()))).collect()
    }

    fn turn(&self, me: usize, before: Odds<State>) -> Odds<State> {
        let mut odds = Odds::default();
        for (mut state, chance) in before {
            (state.has_opportunity[me], state.is_flat_footed[me]) = (true, false);
            add(&mut odds, state, chance);
        }
        let bases = (1..=self.fighters[me].bab).rev().step_by(5);
        bases.fold(odds, |odds, base| self.attack(me, base, false, odds))
    }

    /// The attacker chooses and pays, the foe takes any opportunity, and then the attacker rolls.
    fn attack(&self, me: usize, base: i32, is_opportunity: bool, before: Odds<State>) -> Odds<State> {
        let (attacker, foe) = (&self.fighters[me], 1 - me);
        let is_lethal = attacker.is_lethal && (attacker.is_proficient || !is_opportunity);
        let is_clumsy = is_lethal && !attacker.is_proficient;
        let punishes = is_opportunity && is_lethal && !self.fighters[foe].is_proficient;
        let bonus = base + attacker.strength + 4 * i32::from(punishes) - 4 * i32::from(is_clumsy);
        let cost = |made: Move| if is_clumsy { 2 * made.cost } else { made.cost };
        let provokes = |state: State, made: Move| {
            let lead = state.lead_of(me);
            (made.cost > 0 && lead < cost(made) && state.has_opportunity[foe])
                && (lead >= 0 || !self.only_crossing_provokes)
                && (self.opportunities_provoke || !is_opportunity)
        };
        let choice = |state: State| {
            let applies = |&&(made, when): &&(Move, When)| match when {
                When::Always => true,
                When::Safe => !provokes(state, made),
                When::Opportunity => is_opportunity,
            };
            attacker.tactic.iter().find(applies).map_or(JAB, |entry| entry.0)
        };

        let (mut after, open): (Odds<State>, Odds<State>) = before.into_iter().partition(|it| it.0.winner().is_some());
        for made in [JAB, HOOK, HAYMAKER] {
            let (mut paid, mut provoked) = (Odds::default(), Odds::default());
            for (&state, &chance) in open.iter().filter(|it| choice(*it.0) == made) {
                let mut next = state.less_pool(me, cost(made));
                next.has_opportunity[foe] &= !provokes(state, made);
                add(if provokes(state, made) { &mut provoked } else { &mut paid }, next, chance);
            }
            if !provoked.is_empty() {
                let answered = self.attack(foe, self.fighters[foe].bab, true, provoked);
                answered.into_iter().for_each(|(state, chance)| add(&mut paid, state, chance));
            }
            self.roll(me, made, bonus + made.attack, paid, &mut after);
        }
        after
    }

    fn roll(&self, me: usize, made: Move, bonus: i32, before: Odds<State>, after: &mut Odds<State>) {
        let (attacker, foe) = (&self.fighters[me], 1 - me);
        // For a foe who is ready, and for one who is flat-footed: the chance of a miss, and of each amount of damage.
        let outcomes = [0, 1].map(|lost_dex| {
            let hits = d20(|face| face == 20 || (face > 1 && face + bonus >= self.fighters[foe].defense - lost_dex));
            let (critical, mut damages) = (hits / 20.0, Odds::default());
            for (extra, chance) in [(0, hits - critical), (1, critical)] {
                let rolls = (made.halves / 2).max(1) + extra;
                for (sum, share) in dice(rolls, attacker.die) {
                    let whole = sum + rolls * attacker.strength;
                    add(&mut damages, if made.halves == 1 { whole / 2 } else { whole }.max(1), chance * share);
                }
            }
            (1.0 - hits, damages)
        });
        for (state, chance) in before {
            if state.winner().is_some() {
                add(after, state, chance);
                continue;
            }
            let (misses, damages) = &outcomes[usize::from(state.is_flat_footed[foe])];
            add(after, state.less_pool(me, i32::from(!attacker.is_proficient)), chance * misses);
            for (damage, share) in damages {
                let mut next = state.less_pool(foe, made.drain);
                next.health[foe] = (state.health[foe] - damage).max(0);
                add(after, next, chance * share);
            }
        }
    }

    fn check(&self, name: &str) {
        let [a, b] = self.fighters;
        let (health, lead) = ([a.health, b.health], a.pool - b.pool);
        let start =
            |first| (State { health, lead, has_opportunity: [false; 2], is_flat_footed: [true; 2], first }, 0.5);
        odds::check(name, (0..2).map(start).collect(), |open| self.round(open), |it| (it.health, it.winner()));
    }
}

fn duel(a: Fighter, b: Fighter) -> Duel {
    Duel { fighters: [a, b], only_crossing_provokes: false, opportunities_provoke: true }
}

fn slugger_and_counter() -> Duel {
    duel(trained(4, &[(HAYMAKER, When::Always)]), trained(4, &[(HAYMAKER, When::Opportunity), (HOOK, When::Safe)]))
}

const SAFE_HOOKS: &[(Move, When)] = &[(HOOK, When::Safe)];

#[test]
fn jab() {
    let plain = trained(3, &[]);
    let tough = Fighter { health: plain.health + 3, pool: 1, ..plain };
    duel(trained(4, &[]), tough).check("pool-jab");
}

#[test]
fn provoke() {
    slugger_and_counter().check("pool-provoke");
}

#[test]
fn provoke_only_on_crossing() {
    Duel { only_crossing_provokes: true, ..slugger_and_counter() }.check("pool-provoke-provoke");
}

#[test]
fn opportunities_do_not_provoke() {
    Duel { opportunities_provoke: false, ..slugger_and_counter() }.check("pool-provoke-opportunities-provoke");
}

#[test]
fn full_attack() {
    let strong = Fighter { health: 60, strength: 3, ..trained(6, &[(HAYMAKER, When::Safe)]) };
    duel(Fighter { health: 40, ..trained(11, SAFE_HOOKS) }, strong).check("pool-full-attack");
}

#[test]
fn untrained() {
    duel(unskilled(5, false), trained(3, SAFE_HOOKS)).check("pool-untrained");
}

#[test]
fn clumsy() {
    duel(unskilled(6, true), trained(3, SAFE_HOOKS)).check("pool-clumsy");
}
