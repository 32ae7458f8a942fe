//! Palladium under the default rulings: blows, parries, dodges, rolling with a blow, throws, knockouts and armour.
//! No fighter here has a bonus to initiative.

use crate::odds::{self, Odds, add, d20, dice};

#[derive(Clone, Copy, PartialEq)]
enum Move {
    Blunt { sides: i32 },
    Edged { count: i32, sides: i32 },
    Throw,
    Knockout { from: i32 },
}

const PUNCH: Move = Move::Blunt { sides: 4 };
const KICK: Move = Move::Blunt { sides: 6 };

/// He makes one move, has one defence, and rolls with every blunt blow.
#[derive(Clone, Copy)]
struct Fighter {
    health: i32,
    attacks: i32,
    strike: i32,
    /// The bonus of his parry or his dodge.
    defence: i32,
    roll: i32,
    damage: i32,
    critical: i32,
    makes: Move,
    /// He defends against a total below this.
    defends_below: i32,
    /// It costs his next attack: a dodge does, and so does the parry of the untrained.
    defence_costs: bool,
    armor_rating: i32,
    armor: i32,
}

/// A fighter of this level with default health, no bonuses, and a parry against everything.
fn at_level(level: i32, attacks: i32, makes: Move) -> Fighter {
    Fighter {
        health: 20 + 10 + 7 * level / 2,
        attacks,
        strike: 0,
        defence: 0,
        roll: 0,
        damage: 0,
        critical: 20,
        makes,
        defends_below: i32::MAX,
        defence_costs: false,
        armor_rating: 0,
        armor: 0,
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    health: [i32; 2],
    armor: [i32; 2],
    /// Attacks left. Below 0 it is a debt on the next melee.
    left: [i32; 2],
    turn: usize,
    winner: Option<usize>,
}

/// What one attack does to the defender.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Blow {
    to_health: i32,
    to_armor: i32,
    attacks_lost: i32,
    knocks_out: bool,
}

fn blows(attacker: &Fighter, defender: &Fighter, can_pay: bool, has_armor: bool) -> Odds<Blow> {
    let (rolled, needs) = match attacker.makes {
        Move::Blunt { sides } => (dice(1, sides), 1),
        Move::Edged { count, sides } => (dice(count, sides), 1),
        Move::Throw => (dice(1, 6), 1),
        Move::Knockout { from } => (dice(1, 4), from),
    };
    let mut all = Odds::default();
    for natural in 1..=20 {
        let (total, chance) = (natural + attacker.strike, 1.0 / 20.0);
        if total <= 4 || natural < needs {
            add(&mut all, Blow::default(), chance);
            continue;
        }
        let defends = total < defender.defends_below && (can_pay || !defender.defence_costs);
        let stops = d20(|face| defends && (face == 20 || (natural < 20 && face + defender.defence >= total)));
        let paid = Blow { attacks_lost: i32::from(defends && defender.defence_costs), ..Blow::default() };
        add(&mut all, paid, chance * stops);

        let landed = Blow { attacks_lost: paid.attacks_lost + i32::from(attacker.makes == Move::Throw), ..paid };
        let is_blunt = !matches!(attacker.makes, Move::Edged { .. });
        let rolls_with_it = d20(|face| is_blunt && face + defender.roll >= total);
        for (sum, share) in &rolled {
            let (base, chance) = ((sum + attacker.damage).max(0), chance * (1.0 - stops) * share);
            let damage = if natural >= attacker.critical { 2 * base } else { base };
            let (softened, full) = if has_armor && total <= defender.armor_rating {
                (Blow { to_armor: damage, ..landed }, Blow { to_armor: damage, ..landed })
            } else if matches!(attacker.makes, Move::Knockout { .. }) {
                (Blow { to_health: 2 * base, ..landed }, Blow { knocks_out: true, ..landed })
            } else {
                (Blow { to_health: damage / 2, ..landed }, Blow { to_health: damage, ..landed })
            };
            add(&mut all, softened, chance * rolls_with_it);
            add(&mut all, full, chance * (1.0 - rolls_with_it));
        }
    }
    all
}

fn melee(fighters: &[Fighter; 2], before: Odds<State>) -> Odds<State> {
    let (mut open, mut ended) = (Odds::default(), Odds::default());
    for (mut state, chance) in before {
        state.left = [0, 1].map(|side| (fighters[side].attacks + state.left[side]).max(0));
        (0..2).for_each(|turn| add(&mut open, State { turn, ..state }, chance / 2.0));
    }
    let mut known = rustc_hash::FxHashMap::default();
    while !open.is_empty() {
        for (state, chance) in std::mem::take(&mut open) {
            let attacker = [state.turn, 1 - state.turn].into_iter().find(|&side| state.left[side] > 0);
            let Some(me) = attacker.filter(|_| state.winner.is_none()) else {
                add(&mut ended, State { turn: 0, ..state }, chance);
                continue;
            };
            let (foe, deepest_debt) = (1 - me, -fighters[1 - me].attacks);
            let (can_pay, has_armor) = (state.left[foe] > deepest_debt, state.armor[foe] > 0);
            let blows = known
                .entry((me, can_pay, has_armor))
                .or_insert_with(|| blows(&fighters[me], &fighters[foe], can_pay, has_armor));
            for (blow, share) in &*blows {
                let mut next = state;
                next.left[me] -= 1;
                next.left[foe] = (state.left[foe] - blow.attacks_lost).max(deepest_debt);
                next.health[foe] = (state.health[foe] - blow.to_health).max(0);
                next.armor[foe] = (state.armor[foe] - blow.to_armor).max(0);
                next.turn = if blow.attacks_lost > 0 { me } else { foe };
                next.winner = (blow.knocks_out || next.health[foe] == 0).then_some(me);
                add(&mut open, next, chance * share);
            }
        }
    }
    ended
}

fn check(name: &str, a: Fighter, b: Fighter) {
    let start = State { health: [a.health, b.health], armor: [a.armor, b.armor], left: [0, 0], turn: 0, winner: None };
    odds::check(name, Odds::from_iter([(start, 1.0)]), |open| melee(&[a, b], open), |it| (it.health, it.winner));
}

fn basic_3() -> Fighter {
    Fighter { defence: 2, roll: 2, ..at_level(3, 2, KICK) }
}

fn assassin_3() -> Fighter {
    Fighter { strike: 2, roll: 3, ..at_level(3, 3, PUNCH) }
}

fn expert_9() -> Fighter {
    Fighter { strike: 2, defence: 3, roll: 2, critical: 18, ..at_level(9, 4, KICK) }
}

#[test]
fn plain() {
    check("palladium-plain", basic_3(), assassin_3());
}

#[test]
fn untrained() {
    let untrained_9 = Fighter { defends_below: 10, defence_costs: true, ..at_level(9, 3, PUNCH) };
    check("palladium-untrained", untrained_9, Fighter { roll: 2, ..at_level(1, 2, PUNCH) });
}

#[test]
fn dodge() {
    let expert_4 = Fighter { strike: 2, defence: 3, roll: 2, ..at_level(4, 3, PUNCH) };
    check("palladium-dodge", Fighter { defends_below: 13, defence_costs: true, ..expert_4 }, assassin_3());
}

#[test]
fn throw() {
    let basic_8 = Fighter { strike: 1, defence: 2, roll: 2, damage: 2, critical: 19, ..at_level(8, 3, Move::Throw) };
    check("palladium-throw", basic_8, expert_9());
}

#[test]
fn knockout() {
    let assassin_7 =
        Fighter { strike: 2, defence: 3, roll: 3, damage: 4, ..at_level(7, 4, Move::Knockout { from: 17 }) };
    check("palladium-knockout", Fighter { health: 12, ..assassin_7 }, Fighter { health: 20, ..expert_9() });
}

#[test]
fn armor() {
    let armed = Fighter { health: 16, makes: Move::Edged { count: 2, sides: 4 }, ..basic_3() };
    check("palladium-armor", armed, Fighter { health: 10, armor_rating: 13, armor: 12, ..basic_3() });
}
