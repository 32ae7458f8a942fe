//! Puts lists together from what good play has taught of each entry, without playing them.

use crate::evaluator::Lessons;

/// The score that an entry must earn to be worth remembering.
pub const ENTRY_PRICE: f64 = 0.002;
/// The most changes that are made one upon another.
const LONGEST_CHAIN: usize = 8;

/// Entries by their numbers.
pub type List = Vec<usize>;

/// The lessons of several matchups, as one.
pub struct Teacher {
    lessons: Lessons,
    matchups: f64,
    /// So many entries at the top of every list stay as they are.
    fixed: usize,
}

/// A list that is one change away, the entry that the change is about, and what the list would cost.
pub struct Step {
    pub list: List,
    pub entry: usize,
    cost: f64,
}

impl Teacher {
    pub fn new(all: Vec<Lessons>, fixed: usize) -> Teacher {
        let (mut joined, matchups) = (Lessons::default(), all.len() as f64);
        for Lessons { fallbacks, entries } in all {
            let start = joined.fallbacks.len() as u32;
            joined.entries.resize(entries.len(), Vec::new());
            for (found, more) in joined.entries.iter_mut().zip(entries) {
                found.extend(more.into_iter().map(|(decision, loss)| (start + decision, loss)));
            }
            joined.fallbacks.extend(fallbacks);
        }
        Teacher { lessons: joined, matchups, fixed }
    }

    /// Whether the entry applied at any decision.
    pub fn has_seen(&self, entry: usize) -> bool {
        !self.lessons.entries[entry].is_empty()
    }

    /// For each decision, the place of the entry that makes it, and its loss.
    fn choices(&self, list: &[usize]) -> Vec<(usize, f32)> {
        let mut choices: Vec<_> = self.lessons.fallbacks.iter().map(|&loss| (list.len(), loss)).collect();
        for (place, &entry) in list.iter().enumerate().rev() {
            self.lessons.entries[entry].iter().for_each(|&(decision, loss)| choices[decision as usize] = (place, loss));
        }
        choices
    }

    /// For each place in the list, whether its entry makes any decision.
    pub fn deciding(&self, list: &[usize]) -> Vec<bool> {
        let mut decides = vec![false; list.len() + 1];
        self.choices(list).into_iter().for_each(|(place, _)| decides[place] = true);
        decides
    }

    /// About what a list loses against good play.
    fn loss(&self, list: &[usize]) -> f64 {
        self.choices(list).iter().map(|&(_, loss)| f64::from(loss)).sum::<f64>() / self.matchups
    }

    fn cost(&self, list: &[usize]) -> f64 {
        self.loss(list) + ENTRY_PRICE * list.len() as f64
    }

    /// The changes that promise a gain, the best first: an entry added, removed, or put in place of another.
    pub fn steps(&self, list: &[usize]) -> Vec<Step> {
        let (mut steps, now, loss) = (Vec::new(), self.cost(list), self.loss(list));
        self.add_each(list, &mut steps);
        // An entry that never applied here may be for another of his matchups.
        for place in (self.fixed..list.len()).filter(|&place| self.has_seen(list[place])) {
            let shorter = [&list[..place], &list[place + 1..]].concat();
            self.add_each(&shorter, &mut steps);
            if self.loss(&shorter) < loss - ENTRY_PRICE / 4.0 {
                steps.push(Step { cost: self.cost(&shorter), entry: list[place], list: shorter });
            }
        }
        steps.retain(|step| step.cost < now - ENTRY_PRICE / 4.0 && self.is_a_gain(step, loss));
        steps.sort_by(|x, y| x.cost.total_cmp(&y.cost));
        steps
    }

    /// Being shorter is not enough.
    fn is_a_gain(&self, step: &Step, loss: f64) -> bool {
        step.cost - ENTRY_PRICE * (step.list.len() as f64) < loss
    }

    /// Each entry, at the lowest of its best places in the list.
    fn add_each(&self, list: &[usize], steps: &mut Vec<Step>) {
        let (choices, cost) = (self.choices(list), self.cost(list) + ENTRY_PRICE);
        for (entry, applies) in self.lessons.entries.iter().enumerate() {
            // By place: what it would gain at the decisions that are now made there.
            let mut gains = vec![0.0; list.len() + 1];
            for &(decision, loss) in applies {
                let (place, now) = choices[decision as usize];
                gains[place] += f64::from(now - loss) / self.matchups;
            }
            let (mut total, mut best) = (0.0, (0.0, None));
            for place in (self.fixed..=list.len()).rev() {
                total += gains[place];
                if total > best.0 {
                    best = (total, Some(place));
                }
            }
            if let (gain, Some(place)) = best {
                steps.push(Step {
                    list: [&list[..place], &[entry], &list[place..]].concat(),
                    entry,
                    cost: cost - gain,
                });
            }
        }
    }

    /// The lists on the way, if the best step is taken again and again.
    pub fn chain(&self, start: &[usize]) -> Vec<List> {
        let next = |list: &List| self.steps(list).into_iter().next().map(|step| step.list);
        std::iter::successors(next(&start.to_vec()), next).take(LONGEST_CHAIN).collect()
    }
}
