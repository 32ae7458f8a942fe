//! The game of choosing a fighter without knowing the foe's choice.

use std::collections::VecDeque;

use crate::stats::{Interval, equilibrium};

/// Against third parties, a rival may be this much worse and still dominate: two scores near 100% never part.
const DOMINANCE_SLACK: f64 = 0.005;

/// One fighter's score against another, with an interval that allows for all the comparisons made.
pub type Score = (f64, Interval);

/// Fighters are numbered as in the matrix of scores.
#[derive(Clone, Debug, PartialEq)]
pub struct MetaGame {
    /// How often to pick each, so that no reply scores above a half. A matchup within noise of even
    /// counts as even. Where several mixes will do, it is the most even one.
    pub mix: Vec<f64>,
    /// Those outside the mix who, for all the intervals say, may score a half against it.
    pub close: Vec<usize>,
    /// A fighter, and a rival who beats him and does at least as well against everyone else.
    pub dominated: Vec<(usize, usize)>,
    /// Rings in which each beats the next and the last beats the first, the most marked first.
    pub cycles: Vec<Vec<usize>>,
}

/// `scores[a][b]` is the score of `a` against `b`, and exactly a half for `a` against himself.
/// Gives nothing if the linear solver fails.
pub fn metagame(scores: &[Vec<Score>]) -> Option<MetaGame> {
    let edge = |&(score, Interval(low, high)): &Score| if low > 0.5 || high < 0.5 { score - 0.5 } else { 0.0 };
    let edges: Vec<Vec<f64>> = scores.iter().map(|row| row.iter().map(edge).collect()).collect();
    let mix = equilibrium(&edges)?;
    let at_best =
        |fighter: usize| scores[fighter].iter().zip(&mix).map(|(score, share)| score.1.1 * share).sum::<f64>();
    let close = (0..mix.len()).filter(|&fighter| mix[fighter] == 0.0 && at_best(fighter) >= 0.5).collect();
    Some(MetaGame { close, dominated: dominated(scores, &edges), cycles: cycles(&edges), mix })
}

fn dominated(scores: &[Vec<Score>], edges: &[Vec<f64>]) -> Vec<(usize, usize)> {
    let total = |fighter: usize| edges[fighter].iter().sum::<f64>();
    let best_rival = |fighter: usize| {
        let dominates = |&rival: &usize| {
            let is_no_worse = |(his, mine): (&Score, &Score)| his.1.0 + DOMINANCE_SLACK >= mine.1.1;
            edges[rival][fighter] > 0.0 && scores[rival].iter().zip(&scores[fighter]).all(is_no_worse)
        };
        (0..scores.len()).filter(dominates).max_by(|&one, &other| total(one).total_cmp(&total(other)))
    };
    (0..scores.len()).filter_map(|fighter| Some((fighter, best_rival(fighter)?))).collect()
}

/// Every ring of three, and the shortest ring through each fighter who is in none of those.
fn cycles(edges: &[Vec<f64>]) -> Vec<Vec<usize>> {
    let count = edges.len();
    let mut rings: Vec<Vec<usize>> = Vec::new();
    for a in 0..count {
        for b in (a + 1..count).filter(|&b| edges[a][b] > 0.0) {
            rings.extend((a + 1..count).filter(|&c| edges[b][c] > 0.0 && edges[c][a] > 0.0).map(|c| vec![a, b, c]));
        }
    }
    for fighter in 0..count {
        if !rings.iter().any(|ring| ring.contains(&fighter)) {
            rings.extend(shortest_ring(edges, fighter));
        }
    }
    let weakest_link = |ring: &[usize]| {
        ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&one, &next)| edges[one][next]).fold(1.0, f64::min)
    };
    rings.sort_by(|one, other| weakest_link(other).total_cmp(&weakest_link(one)));
    rings
}

fn shortest_ring(edges: &[Vec<f64>], start: usize) -> Option<Vec<usize>> {
    let mut is_reached = vec![false; edges.len()];
    let mut paths = VecDeque::from([vec![start]]);
    while let Some(path) = paths.pop_front() {
        let last = *path.last()?;
        for next in (0..edges.len()).filter(|&next| edges[last][next] > 0.0) {
            if next == start {
                return Some(path);
            }
            if !std::mem::replace(&mut is_reached[next], true) {
                paths.push_back([&path[..], &[next]].concat());
            }
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The pairs that are not given are even.
    fn game(count: usize, noise: f64, wins: &[(usize, usize, f64)]) -> MetaGame {
        let mut scores = vec![vec![(0.5, Interval::around(0.5, noise)); count]; count];
        (0..count).for_each(|fighter| scores[fighter][fighter].1 = Interval(0.5, 0.5));
        for &(a, b, score) in wins {
            scores[a][b] = (score, Interval::around(score, noise));
            scores[b][a] = (1.0 - score, Interval::around(1.0 - score, noise));
        }
        metagame(&scores).unwrap()
    }

    fn assert_mix(game: &MetaGame, expected: &[f64]) {
        assert!(game.mix.iter().zip(expected).all(|(found, share)| (found - share).abs() < 1e-6), "{game:?}");
    }

    #[test]
    fn in_a_cycle_each_is_played_by_the_edge_between_the_other_two() {
        let game = game(3, 0.01, &[(0, 1, 0.6), (1, 2, 0.7), (2, 0, 0.8)]);
        assert_mix(&game, &[2.0 / 6.0, 3.0 / 6.0, 1.0 / 6.0]);
        assert_eq!((game.cycles, game.dominated), (vec![vec![0, 1, 2]], vec![]));
    }

    #[test]
    fn a_ladder_has_one_choice() {
        let game = game(3, 0.01, &[(2, 1, 0.6), (1, 0, 0.7), (2, 0, 0.8)]);
        assert_mix(&game, &[0.0, 0.0, 1.0]);
        assert_eq!((game.cycles, game.dominated), (vec![], vec![(0, 2), (1, 2)]));
    }

    #[test]
    fn noise_makes_no_cycle_and_no_winner() {
        let game = game(3, 0.02, &[(0, 1, 0.51), (1, 2, 0.505), (2, 0, 0.515)]);
        assert_mix(&game, &[1.0 / 3.0; 3]);
        assert_eq!((game.cycles, game.dominated), (vec![], vec![]));
    }

    #[test]
    fn twins_share_their_place() {
        assert_mix(&game(3, 0.01, &[(1, 2, 0.503), (1, 0, 0.7), (2, 0, 0.7)]), &[0.0, 0.5, 0.5]);
    }

    #[test]
    fn twins_in_a_cycle_share_their_place() {
        let wins = [(0, 1, 0.6), (1, 2, 0.7), (1, 3, 0.7), (2, 0, 0.7), (3, 0, 0.7)];
        assert_mix(&game(4, 0.01, &wins), &[0.4, 0.4, 0.1, 0.1]);
    }

    #[test]
    fn a_ring_of_four_is_found() {
        assert_eq!(game(4, 0.01, &[(0, 1, 0.6), (1, 2, 0.6), (2, 3, 0.6), (3, 0, 0.6)]).cycles, [[0, 1, 2, 3]]);
    }
}
