//! Walks the states that rules can reach, to find what side A can be asked to choose from.
//!
//! It asks only what can happen, and not how likely that is. So it needs no counters, and few faces of each die.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Action, Bound, Harm, Lost, Rules, Side, Table, Threshold, View, Vital};
use crate::dice::Dice;

/// A decision of side A's, as far as his tactic's order of entries goes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Menu {
    pub situation: &'static str,
    pub legal: SmallVec<[Action; 16]>,
    pub fallback: Action,
}

/// Gives every action that side A might take from a menu, or `None` to end the walk.
pub type Chooser<'a> = &'a mut dyn FnMut(&Menu) -> Option<Vec<Action>>;

/// Shows `choose` each menu once, the earliest first, while side B tries all that is legal.
///
/// Gives `Some` only if it met every menu: not if `choose` ended the walk, or `steps_left` ran out.
pub fn explore<R: Rules>(rules: &R, steps_left: &mut u32, choose: Chooser<'_>) -> Option<()> {
    let (mut table, mut reached) = (Extremes::default(), Vec::new());
    table.each_way(|table| reached.push(rules.opened(table).0));
    let (mut seen, mut answers) = (FxHashSet::default(), FxHashMap::default());
    while !reached.is_empty() {
        for state in std::mem::take(&mut reached) {
            let state = rules.coarsen(&state, Bound::COARSEST);
            if !seen.insert(state.clone()) {
                continue;
            }
            let mut menus = Vec::new();
            if let Some(side) = rules.decider(&state) {
                let all = || 0..rules.actions(side).len() as Action;
                let (situation, fallback) = (rules.situation(&state), rules.fallback(&state));
                let ways = table.each_way(|view| {
                    let legal = all().filter(|&it| rules.is_legal(&state, it, view)).collect();
                    menus.push(Menu { situation, legal, fallback });
                });
                *steps_left = steps_left.checked_sub(ways - 1)?;
            }
            let mut actions: SmallVec<[Option<Action>; 16]> = menus.is_empty().then_some(None).into_iter().collect();
            for menu in menus {
                let taken = match rules.decider(&state) {
                    Some(Side::A) => answers.entry(menu).or_insert_with_key(|menu| choose(menu)).clone()?,
                    _ => menu.legal.to_vec(),
                };
                actions.extend(taken.into_iter().map(Some));
            }
            for action in actions {
                let ways = table.each_way(|table| {
                    let mut next = state.clone();
                    if rules.step(&mut next, action, table).is_ok() {
                        reached.push(next);
                    }
                });
                *steps_left = steps_left.checked_sub(ways)?;
            }
        }
    }
    (!table.is_blind).then_some(())
}

/// A table on which dice show only their extremes, which lead to every kind of outcome that the others do.
#[derive(Default)]
struct Extremes {
    /// For each question of the step that is being replayed: the answer given, and how many there are.
    forks: Vec<(usize, usize)>,
    depth: usize,
    /// The rules asked for a counter's value, whose extremes need not lead to every outcome.
    is_blind: bool,
}

impl Extremes {
    /// Calls `play` once for each way that its questions can be answered, and counts the ways.
    fn each_way(&mut self, mut play: impl FnMut(&mut Extremes)) -> u32 {
        let mut ways = 0;
        loop {
            (self.depth, ways) = (0, ways + 1);
            play(self);
            while self.forks.pop_if(|(taken, count)| *taken + 1 == *count).is_some() {}
            let Some((taken, _)) = self.forks.last_mut() else { return ways };
            *taken += 1;
        }
    }

    fn one_of<T: Copy>(&mut self, answers: &[T]) -> T {
        if self.depth == self.forks.len() {
            self.forks.push((0, answers.len()));
        }
        self.depth += 1;
        answers[self.forks[self.depth - 1].0]
    }
}

impl View for Extremes {
    fn counter(&mut self, _: Side, _: Vital) -> i32 {
        self.is_blind = true;
        1
    }

    fn meets(&mut self, _: [Side; 2], _: &Threshold) -> bool {
        self.one_of(&[true, false])
    }
}

impl Table for Extremes {
    /// The worst verdict, the one just above it (such as the weakest hit), and the best.
    fn d20<T: Copy + PartialEq>(&mut self, _: Side, judge: impl Fn(i32) -> T, _: impl Fn(i32, T) -> String) -> T {
        let mut verdicts: SmallVec<[T; 3]> = [judge(1)].into_iter().collect();
        verdicts.extend((2..20).map(&judge).find(|&verdict| verdict != judge(1)));
        verdicts.push(judge(20));
        verdicts.dedup();
        self.one_of(&verdicts)
    }

    fn opposed(
        &mut self,
        _: Side,
        _: impl Fn(i32, i32) -> Option<bool>,
        _: impl Fn(i32, i32, Option<bool>) -> String,
    ) -> bool {
        self.one_of(&[true, false])
    }

    fn roll(&mut self, _: Side, dice: &Dice, _: impl Fn(i32) -> String) -> i32 {
        let ends = [dice.min(), dice.max()];
        self.one_of(&ends[..1 + usize::from(ends[0] < ends[1])])
    }

    fn hurt(&mut self, _: Side, _: Side, _: Harm) -> Result<(), Lost> {
        Ok(())
    }

    fn end_round(&mut self, _: i32) {}
}
