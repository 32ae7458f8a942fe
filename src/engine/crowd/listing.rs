//! Lists every way through an exchange, as far as the end of the step in which it first does harm.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::dice::Dice;
use crate::duel::{ActionKind, Cause, Exchanges, Harm, Incident, Lost, Place, Side, Table, View, Vital};
use crate::engine::branches::{Event, Events, Journal, Replay};
use crate::tactic::{Choice, Crowd, Player};

/// An exchange with more ways than this is left to the dice.
const MOST_WAYS: u64 = 20_000;

/// One way through an exchange. Its attacker is side A throughout, and his target side B.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Way<Upshot> {
    pub events: Events,
    pub harm: Option<(Side, Harm)>,
    /// Whom it puts down, whatever his health.
    pub fells: Option<(Side, Cause)>,
    pub upshot: Upshot,
    /// Whether its last step lies in the first turn.
    pub opening: bool,
}

/// The ways that end alike, as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge<Upshot> {
    pub way: Way<Upshot>,
    /// What comes of it instead if its harm is fatal.
    pub if_fatal: Upshot,
    /// The bits of its probability.
    pub probability: u64,
}

/// An exchange that is about to be played.
pub struct Sample<'a, R: Exchanges> {
    pub crowd: &'a Crowd<R>,
    pub state: &'a R::State,
    pub pair: [Place; 2],
    /// The health and the armour of each.
    pub vitals: [[i32; 2]; 2],
}

#[derive(Default)]
pub struct Listing {
    replay: Replay,
    /// How many ways were played in all: the cost of the listing.
    pub ways: u64,
}

impl Listing {
    pub fn into_journal(self) -> Journal {
        self.replay.journal
    }

    /// The edges of an exchange, unless it has too many or reaches beyond its two fighters.
    ///
    /// Ways that end alike are taken to do so when their harm is fatal too. A `thorough` listing asserts that.
    pub fn list<R: Exchanges>(&mut self, sample: &Sample<'_, R>, thorough: bool) -> Option<Vec<Edge<R::Upshot>>> {
        let mut ends: IndexMap<Way<R::Upshot>, (R::Upshot, f64), FxBuildHasher> = IndexMap::default();
        let (mut after, mut proven) = (sample.state.clone(), SmallVec::<[_; 16]>::new());
        // An upshot must make of the state just what the rules did. Damage alone makes no difference to that.
        let mut is_true = |way: Way<R::Upshot>, after: &R::State| {
            let claim = (way.events, way.fells, way.upshot);
            !thorough && proven.contains(&claim) || {
                proven.push(claim);
                sample.after(&way) == *after
            }
        };
        self.replay.begin_step(&Default::default());
        for _ in 0..MOST_WAYS {
            let way = self.play(sample, &mut after, false)?;
            let probability = self.replay.probability;
            if thorough || !ends.contains_key(&way) {
                let mut fatal = Some(way).filter(|&way| is_true(way, &after))?;
                if matches!(way.harm, Some((_, Harm::Wound(1..)))) {
                    fatal = self.play(sample, &mut after, true).filter(|&way| is_true(way, &after))?;
                }
                assert_eq!(ends.entry(way).or_insert((fatal.upshot, 0.0)).0, fatal.upshot, "{way:?}");
            }
            ends[&way].1 += probability;
            if !self.replay.advance() {
                let edge =
                    |(way, (if_fatal, share)): (_, (_, f64))| Edge { way, if_fatal, probability: share.to_bits() };
                return Some(ends.into_iter().map(edge).collect());
            }
        }
        None
    }

    /// Plays the present way into `state`, and takes its harm to be fatal or not.
    fn play<R: Exchanges>(
        &mut self,
        sample: &Sample<'_, R>,
        state: &mut R::State,
        is_fatal: bool,
    ) -> Option<Way<R::Upshot>> {
        let (&Sample { crowd, pair, vitals, .. }, rules) = (sample, &sample.crowd.rules);
        self.ways += 1;
        self.replay.begin_way(0);
        state.clone_from(sample.state);
        let two = Two { pair, vitals };
        let mut table = Between { replay: &mut self.replay, two, is_fatal, harm: None, fells: None, strays: false };
        loop {
            let mut action = None;
            if let Some(seat) = rules.decider(state) {
                let (side, deciding) = (two.side(seat)?, [seat, rules.foe(state)]);
                let Player::Scripted(script) = crowd.player(two.side(deciding[1]).map(|_| deciding)?) else {
                    return None;
                };
                let chosen = match script.choose_for(deciding, rules, state, &mut { two }) {
                    Choice::Sure(chosen) => chosen,
                    mixed => {
                        table.replay.roll_fork(|all| all.extend(mixed.odds().map(|(it, share)| (it.into(), share))))
                            as _
                    }
                };
                if rules.actions(seat)[usize::from(chosen)].kind != ActionKind::Decline {
                    let Replay { journal, trace, .. } = table.replay;
                    trace.events = journal.with(trace.events, Event::Chose(side, chosen));
                }
                action = Some(chosen);
            }
            let opening = rules.is_opening(state);
            rules.step(state, action, &mut table).ok()?;
            let Between { harm, fells, strays, .. } = table;
            if strays || table.replay.too_wide || rules.has_strayed(state) {
                return None;
            } else if harm.is_some() || fells.is_some() || rules.is_over(state) {
                let upshot = rules.upshot(sample.state, state, pair)?;
                return Some(Way { events: table.replay.trace.events, harm, fells, upshot, opening });
            }
        }
    }
}

impl<R: Exchanges> Sample<'_, R> {
    /// The state that tables would make of this one.
    fn after(&self, way: &Way<R::Upshot>) -> R::State {
        let (rules, mut state) = (&self.crowd.rules, self.state.clone());
        rules.apply(&mut state, self.pair, &way.upshot);
        way.fells.into_iter().for_each(|(side, _)| rules.go_down(&mut state, self.pair[side as usize]));
        state
    }
}

/// The two fighters, as their tactics see them.
#[derive(Clone, Copy)]
struct Two {
    pair: [Place; 2],
    vitals: [[i32; 2]; 2],
}

impl Two {
    fn side(&self, seat: Place) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.pair[side as usize] == seat)
    }
}

impl View<Place> for Two {
    fn counter(&mut self, seat: Place, vital: Vital) -> i32 {
        self.vitals[self.side(seat).expect("a tactic reads only these two") as usize][vital as usize]
    }
}

/// The table on which an exchange is listed.
struct Between<'a> {
    replay: &'a mut Replay,
    two: Two,
    is_fatal: bool,
    harm: Option<(Side, Harm)>,
    fells: Option<(Side, Cause)>,
    /// The rules did something that an edge cannot hold.
    strays: bool,
}

impl Between<'_> {
    /// An edge can hold this only if it concerns one of the two, and comes before any harm.
    fn first_thing(&mut self, seat: Place) -> Side {
        let side = self.two.side(seat).filter(|_| self.harm.is_none() && self.fells.is_none());
        self.strays |= side.is_none();
        side.unwrap_or_default()
    }

    /// A fatal way is played with the dice of the one that was not, and those hold only until someone is down.
    fn may_roll(&mut self) -> bool {
        self.strays |= self.fells.is_some();
        self.fells.is_none()
    }
}

impl View<Place> for Between<'_> {
    fn counter(&mut self, _: Place, _: Vital) -> i32 {
        self.strays = true;
        1
    }

    fn has_armor(&mut self, seat: Place) -> bool {
        self.two.vitals[self.first_thing(seat) as usize][Vital::Armor as usize] > 0
    }

    fn tally(&mut self, seat: Place, incident: Incident) {
        let side = self.first_thing(seat);
        self.replay.tally(side, incident);
    }
}

impl Table<Place> for Between<'_> {
    fn d20<T: Copy + PartialEq>(&mut self, _: Place, judge: impl Fn(i32) -> T, tell: impl Fn(i32, T) -> String) -> T {
        if self.may_roll() { self.replay.d20(Side::A, judge, tell) } else { judge(1) }
    }

    fn opposed(
        &mut self,
        _: Place,
        judge: impl Fn(i32, i32) -> Option<bool>,
        tell: impl Fn(i32, i32, Option<bool>) -> String,
    ) -> bool {
        self.may_roll() && self.replay.opposed(Side::A, judge, tell)
    }

    fn roll(&mut self, _: Place, dice: &Dice, tell: impl Fn(i32) -> String) -> i32 {
        if self.may_roll() { self.replay.roll(Side::A, dice, tell) } else { dice.min() }
    }

    fn hurt(&mut self, by: Place, target: Place, harm: Harm) -> Result<(), Lost> {
        let side = self.first_thing(target);
        self.strays |= self.two.side(by) != Some(side.foe()) || matches!(harm, Harm::Toll(..) | Harm::Heal { .. });
        self.harm = Some((side, harm));
        if self.is_fatal { self.fell(target, Cause::DAMAGE) } else { Ok(()) }
    }

    fn fell(&mut self, seat: Place, cause: Cause) -> Result<(), Lost> {
        self.strays |= self.fells.is_some() || self.two.side(seat).is_none();
        self.fells = self.two.side(seat).map(|side| (side, cause));
        Ok(())
    }

    fn is_down(&self, seat: Place) -> bool {
        self.fells.is_some_and(|(side, _)| self.two.side(seat) == Some(side))
    }

    fn end_round(&mut self, _: i32) {
        self.strays = true;
    }
}
