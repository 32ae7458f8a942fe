//! The tables of a crowd: for each exchange that comes often, an alias table of its edges.

use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::directory::{Directory, Key};
use super::listing::Edge;
use super::play::Fray;
use super::ranks::Ranks;
use crate::duel::{ByPlace, Cause, Counter, Counters, Exchanges, Harm, Place, Side, Variable, Vital};
use crate::engine::branches::{Event, Journal};
use crate::engine::budget::{Lease, list_bytes};
use crate::engine::regime::Regimes;
use crate::engine::roll::{Defeat, Vitals};
use crate::engine::sample::alias::{self, Column, Handle};
use crate::tactic::{Crowd, Player, Reading};

/// What is needed of an edge each time that it is taken.
#[derive(Clone, Copy)]
struct Effect<Upshot> {
    upshot: Upshot,
    /// What it takes, from whose counter.
    takes: i32,
    side: Side,
    vital: Vital,
    /// Whether its edge does more than that.
    is_other: bool,
}

pub struct Tables<R: Exchanges> {
    /// By the kinds of attacker and target: the regimes of their two tactics, if those can have tables.
    regimes: Vec<Option<Regimes>>,
    /// Whether any of those has more than one.
    has_regimes: bool,
    pub handles: Directory,
    /// These three have an entry for each column. One that is never drawn repeats an edge.
    columns: Vec<Column>,
    effects: Vec<Effect<R::Upshot>>,
    /// With two fighters of the kinds that it is for.
    edges: Vec<(Edge<R::Upshot>, [Place; 2])>,
    /// The events of the edges.
    pub journal: Journal,
    pub lease: Lease,
}

/// What tables have played.
pub struct Taken {
    /// How often each column came up.
    counts: Vec<u64>,
    /// The health that each seat took from his foes.
    pub dealt: ByPlace<u64>,
}

/// The regimes of the two tactics in an exchange, unless one of them reads more than a setting holds.
fn regimes<R: Exchanges>(crowd: &Crowd<R>, [by, target]: [Place; 2]) -> Option<Regimes> {
    let is_beyond = |reading| {
        matches!(
            reading,
            Reading::Rule(Variable::Allies | Variable::Foes | Variable::Attackers { .. } | Variable::Round)
        )
    };
    let mut regimes = Regimes::default();
    for pair in [[by, target], [target, by]] {
        match crowd.player(pair) {
            Player::Scripted(script) if !script.conditions().any(|it| it.reads(&is_beyond)) => regimes.split_by(script),
            _ => return None,
        }
    }
    Some(regimes)
}

impl<R: Exchanges> Tables<R> {
    /// They are empty. There are none where no exchange can have a table.
    pub fn new(crowd: &Crowd<R>, lease: Lease) -> Option<Tables<R>> {
        let (kinds, (handles, columns, effects, edges, journal)) = (crowd.kind_count(), Default::default());
        let mut regimes = vec![None; kinds * kinds];
        for pair in crowd.pairs().filter(|_| crowd.rules.has_settings()) {
            let [by, target] = crowd.kinds(pair).map(usize::from);
            regimes[by * kinds + target] = self::regimes(crowd, pair);
        }
        let is_of_use = regimes.iter().any(Option::is_some);
        is_of_use.then_some(Tables {
            has_regimes: !regimes.iter().flatten().all(Regimes::is_whole),
            regimes,
            handles,
            columns,
            effects,
            edges,
            journal,
            lease,
        })
    }

    /// Makes a table for fighters of the kinds of this `pair`.
    pub fn add(&mut self, edges: &[Edge<R::Upshot>], pair: [Place; 2]) -> Handle {
        let probabilities = Vec::from_iter(edges.iter().map(|edge| f64::from_bits(edge.probability)));
        let table = alias::append(&mut self.columns, &probabilities);
        for edge in edges.iter().cycle().take(self.columns.len() - self.edges.len()) {
            let (side, harm) = edge.way.harm.unwrap_or((Side::B, Harm::Wound(0)));
            let is_other = harm.amount().is_none() || edge.way.fells.is_some();
            let takes = harm.amount().unwrap_or(0);
            self.effects.push(Effect { upshot: edge.way.upshot, takes, side, vital: harm.vital(), is_other });
            self.edges.push((*edge, pair));
        }
        table
    }

    pub fn size(&self) -> u64 {
        let columns = list_bytes::<(Column, Effect<R::Upshot>, Edge<R::Upshot>)>(self.columns.len());
        columns + self.handles.bytes() + self.journal.bytes()
    }

    /// What it holds of the budget.
    pub fn bytes(&self) -> u64 {
        self.lease.bytes()
    }

    /// A table's edges, and perhaps more.
    pub fn edges(&self, table: Handle) -> impl Iterator<Item = &Edge<R::Upshot>> {
        self.edges[alias::start_of(table)..].iter().map(|(edge, _)| edge)
    }

    /// An empty count.
    pub fn taken(&self) -> Taken {
        Taken { counts: vec![0; self.columns.len()], dealt: ByPlace::default() }
    }

    /// Makes room in a count for the tables that were added since it was made.
    pub fn widen(&self, taken: &mut Taken) {
        taken.counts.resize(self.columns.len(), 0);
    }

    /// The two fighters of the exchange that comes next, and what picks its table, if it can have one.
    #[inline(always)]
    pub fn key(&self, crowd: &Crowd<R>, Fray { state, ranks, .. }: &Fray<R>) -> Option<([Place; 2], Key)> {
        let (pair, setting) = crowd.rules.setting(state)?;
        let [his, foes] =
            pair.map(|seat| &ranks.bodies[seat]).map(|it| u32::from(it.kind) << 1 | u32::from(it.vitals[1] > 0));
        let mut regime = 0;
        if self.has_regimes {
            // A script knows the counters by their teams.
            let of_team = |side: Side| pair[usize::from(crowd.side(pair[0]) != side)];
            let counters = Counters(Counter::ALL.map(|it| ranks.get(of_team(it.side()), it.vital())));
            regime = self.regimes(crowd, pair)?.at(&counters).bits(16)?;
        }
        Some((pair, (setting, regime << 16 | his << 8 | foes)))
    }

    /// There are none if an exchange of these two can have no table.
    #[inline(always)]
    pub fn regimes(&self, crowd: &Crowd<R>, pair: [Place; 2]) -> Option<&Regimes> {
        let [by, target] = crowd.kinds(pair).map(usize::from);
        self.regimes[by * crowd.kind_count() + target].as_ref()
    }

    /// Plays what comes next, if there is a table for it.
    #[inline(always)]
    pub fn play(
        &self,
        crowd: &Crowd<R>,
        fray: &mut Fray<R>,
        rng: &mut Xoshiro256PlusPlus,
        taken: &mut Taken,
    ) -> Option<Result<(), Defeat>> {
        let (pair, key) = self.key(crowd, fray)?;
        let table = self.handles.get(key)?;
        Some(self.take(&crowd.rules, (pair, table, rng.next_u64()), &mut fray.state, &mut fray.ranks, taken))
    }

    /// Takes the edge that a draw picks from a table.
    #[inline(always)]
    fn take(
        &self,
        rules: &R,
        (pair, table, draw): ([Place; 2], Handle, u64),
        state: &mut R::State,
        ranks: &mut Ranks,
        taken: &mut Taken,
    ) -> Result<(), Defeat> {
        let column = alias::pick(&self.columns, table, draw) as usize;
        taken.counts[column] += 1;
        let Effect { ref upshot, takes, side, vital, is_other } = self.effects[column];
        let (hurt, is_health) = (pair[side as usize], vital == Vital::Health);
        let before = ranks.get(hurt, vital);
        if is_other | (is_health & (takes >= before)) {
            return Self::take_in_full(rules, pair, &self.edges[column].0, state, ranks, taken);
        }
        ranks.set(hurt, vital, Harm::Dent(takes).leaves(before));
        taken.dealt[pair[side.foe() as usize]] += u64::from(is_health) * takes as u64;
        rules.apply(state, pair, upshot);
        Ok(())
    }

    /// The same for an edge that halves a health or puts someone down.
    #[inline(never)]
    fn take_in_full(
        rules: &R,
        pair: [Place; 2],
        Edge { way, if_fatal, .. }: &Edge<R::Upshot>,
        state: &mut R::State,
        ranks: &mut Ranks,
        taken: &mut Taken,
    ) -> Result<(), Defeat> {
        let (mut upshot, mut fells) = (&way.upshot, way.fells);
        if let Some((side, harm)) = way.harm {
            let before = ranks.get(pair[side as usize], harm.vital());
            let after = harm.leaves(before);
            ranks.set(pair[side as usize], harm.vital(), after);
            if harm.vital() == Vital::Health {
                taken.dealt[pair[side.foe() as usize]] += (before - after) as u64;
                if after == 0 {
                    (upshot, fells) = (if_fatal, Some((side, Cause::DAMAGE)));
                }
            }
        }
        rules.apply(state, pair, upshot);
        if let Some((side, cause)) = fells {
            ranks.fell(pair[side as usize], cause).map_err(|lost| Defeat { lost, opening: way.opening })?;
            rules.go_down(state, pair[side as usize]);
        }
        Ok(())
    }

    /// Each edge that was taken: its two fighters, its harm and its events, with how often.
    pub fn read<'a>(
        &'a self,
        taken: &'a Taken,
    ) -> impl Iterator<Item = ([Place; 2], Option<(Side, Harm)>, impl Iterator<Item = Event>, u64)> {
        let counted = self.edges.iter().zip(&taken.counts).filter(|(_, count)| **count > 0);
        counted.map(|((edge, pair), &count)| (*pair, edge.way.harm, self.journal.read(edge.way.events), count))
    }
}
