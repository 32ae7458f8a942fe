//! The part of a duel that adaptive play has looked at: which state each spot of the net stands for.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::likeness::{Examples, Traits};
use super::values::{Net, SpotId};
use crate::duel::{Action, Rules, Side};
use crate::engine::branches::Position;
use crate::engine::budget::map_bytes;

pub struct Sketch<R: Rules> {
    pub net: Net,
    /// All states here have been through [`Rules::blur`].
    pub entries: IndexMap<Position<R::State>, Sketched, FxBuildHasher>,
    /// How many of the entries are decisions.
    pub decisions: u32,
    /// The states with which rounds begin.
    pub rounds: IndexMap<R::State, Round, FxBuildHasher>,
    /// The spots of those among them that were played on from.
    pub played_rounds: Examples<SpotId>,
    /// The nodes at which someone decides and to which play comes most.
    pub nodes: Examples<SpotId>,
    /// For each kind of decision, the weighed ones that come up most.
    pub kinds: IndexMap<Kind, Examples<SpotId>, FxBuildHasher>,
}

#[derive(Clone, Copy)]
pub struct Sketched {
    pub spot: SpotId,
    /// Where a fighter without a script has a choice.
    pub decision: Option<Decision>,
}

#[derive(Clone, Copy)]
pub struct Decision {
    pub number: u32,
    /// Its place among [`Sketch::kinds`].
    pub kind: u32,
    /// Whether it has an arm for every legal action. Otherwise it has just what is done in a like decision.
    pub is_weighed: bool,
    /// Whether the counters have a say in what is legal.
    pub looks: bool,
}

pub struct Round {
    pub spot: SpotId,
    /// While nobody has played on from it, it is worth what the nearest played round is.
    pub stand_in: Option<StandIn>,
}

pub struct StandIn {
    pub traits: Traits,
    pub distance: u32,
    /// How many of the played rounds it has been compared with.
    pub compared: usize,
}

/// Decisions of one kind offer the same actions, so that one can be copied from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Kind {
    side: Side,
    situation: &'static str,
    shape: usize,
    /// A bit for each legal action.
    legal: [u64; 4],
}

impl Kind {
    pub fn of<R: Rules>(rules: &R, (state, traits): (&R::State, &Traits), side: Side, legal: &[Action]) -> Kind {
        let mut kind = Kind { side, situation: rules.situation(state), shape: traits.count, legal: [0; 4] };
        legal.iter().for_each(|&action| kind.legal[usize::from(action / 64)] |= 1 << (action % 64));
        kind
    }

    /// How unlike another kind it is, if that offers all its actions to the same fighter in the same situation.
    fn distance(&self, other: &Kind) -> Option<(u32, usize)> {
        let pairs = || self.legal.into_iter().zip(other.legal);
        let covers = pairs().all(|(mine, his)| mine & !his == 0);
        (covers && (self.side, self.situation) == (other.side, other.situation))
            .then(|| (pairs().map(|(mine, his)| (mine ^ his).count_ones()).sum(), self.shape.abs_diff(other.shape)))
    }
}

impl<R: Rules> Sketch<R> {
    pub fn new(net: Net) -> Sketch<R> {
        let (entries, rounds, played_rounds, nodes, kinds) = Default::default();
        Sketch { net, entries, decisions: 0, rounds, played_rounds, nodes, kinds }
    }

    /// The nearest weighed decision that offers all the actions of this one.
    pub fn like(&self, kind: &Kind, traits: &Traits) -> Option<SpotId> {
        self.kinds.get(kind).and_then(|examples| examples.nearest(traits)).or_else(|| {
            let known = self.kinds.iter().filter(|(_, examples)| !examples.0.is_empty());
            let measured = known.filter_map(|(other, examples)| Some((kind.distance(other)?, examples)));
            measured.min_by_key(|&(distance, _)| distance)?.1.nearest(traits)
        })
    }

    /// Which of the `legal` actions is taken most there.
    pub fn usual(&self, kind: &Kind, traits: &Traits, legal: &[Action]) -> Option<Action> {
        let arms = self.net.arms_of(self.like(kind, traits)?).iter();
        let open = arms.filter(|arm| arm.action.is_some_and(|action| legal.contains(&action)));
        open.rev().max_by(|x, y| x.share.total_cmp(&y.share))?.action
    }

    pub fn bytes(&self) -> u64 {
        let entries = map_bytes::<(Position<R::State>, Sketched)>(self.entries.len());
        self.net.bytes() + entries + map_bytes::<(R::State, Round)>(self.rounds.len())
    }
}
