//! The equilibrium of greatest entropy in a symmetric game.
//!
//! The equilibria form a convex set, on which entropy has exactly one maximum. So the answer does not depend on the
//! order of the choices, and choices that are alike get equal shares.

use microlp::{ComparisonOp, OptimizationDirection, Problem};

/// Edges that are closer than this are the same edge, worked out twice.
const SAME_EDGE: f64 = 1e-8;
/// A step that promises less entropy than this is not worth taking.
const SETTLED: f64 = 1e-9;
/// Only a guard: the mix is an equilibrium after any number of steps.
const MAX_STEPS: usize = 20_000;
/// Shares are given in millionths, which hides the rounding of the search.
const PARTS: f64 = 1e6;

/// How often to make each choice so that no reply has an edge. `edges[a][b]` is what `a` gains against `b`, and so is
/// `-edges[b][a]`. Gives nothing if the linear solver fails.
///
/// The mix is kept as a blend of corners of the set of equilibria. Each step moves weight from the corner that does
/// least for the entropy to the one that does most, and when none is left to move, a linear program looks for a better
/// corner. This is the pairwise method of Frank and Wolfe.
pub fn equilibrium(edges: &[Vec<f64>]) -> Option<Vec<f64>> {
    let edges = levelled(edges);
    let (mut corners, mut weights) = (vec![best_corner(&edges, &vec![0.0; edges.len()])?], vec![1.0]);
    let mut mix = corners[0].clone();
    for _ in 0..MAX_STEPS {
        let slopes: Vec<f64> = mix.iter().copied().map(slope).collect();
        let gain = |shares: &[f64]| shares.iter().zip(&slopes).map(|(share, slope)| share * slope).sum::<f64>();
        let gains: Vec<f64> = corners.iter().map(|corner| gain(corner)).collect();
        let by_gain = |one: &usize, other: &usize| gains[*one].total_cmp(&gains[*other]);
        let best = (0..gains.len()).max_by(by_gain)?;
        let worst = (0..gains.len()).filter(|&corner| weights[corner] > 0.0).min_by(by_gain)?;
        if gains[best] - gains[worst] > SETTLED {
            let way: Vec<f64> = corners[best].iter().zip(&corners[worst]).map(|(to, from)| to - from).collect();
            let step = best_step(&mix, &way, weights[worst]);
            weights[best] += step;
            weights[worst] -= step;
            mix.iter_mut().zip(&way).for_each(|(share, way)| *share += step * way);
            continue;
        }
        let corner = best_corner(&edges, &slopes)?;
        if gain(&corner) - gains[best] <= SETTLED {
            break;
        }
        corners.push(corner);
        weights.push(0.0);
    }
    Some(mix.iter().map(|share| (share.max(0.0) * PARTS).round() / PARTS).collect())
}

/// How fast the entropy grows with a share, but for a constant. This logarithm has the same digits on every machine.
fn slope(share: f64) -> f64 {
    -libm::log(share.max(1e-12))
}

/// How far to go from `mix` along `way`, up to `most`, for the greatest entropy.
fn best_step(mix: &[f64], way: &[f64], most: f64) -> f64 {
    let rises = |step: f64| mix.iter().zip(way).map(|(share, way)| way * slope(share + step * way)).sum::<f64>() > 0.0;
    let (mut low, mut high) = (0.0, most);
    for _ in 0..50 {
        let middle = (low + high) / 2.0;
        if rises(middle) { low = middle } else { high = middle }
    }
    high
}

/// The equilibrium whose shares are worth most at these `values`. The game is symmetric, so a mix is an equilibrium
/// when no reply has an edge against it.
fn best_corner(edges: &[Vec<f64>], values: &[f64]) -> Option<Vec<f64>> {
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let shares: Vec<_> = values.iter().map(|&value| problem.add_var(value, (0.0, 1.0))).collect();
    problem.add_constraint(shares.iter().map(|&share| (share, 1.0)), ComparisonOp::Eq, 1.0);
    for reply in edges {
        problem.add_constraint(shares.iter().copied().zip(reply.iter().copied()), ComparisonOp::Le, 0.0);
    }
    let solution = problem.solve().ok()?.into_solution().ok()?;
    Some(shares.iter().map(|&share| solution.var_value(share)).collect())
}

/// Makes edges equal that differ only by a solver's rounding, which would otherwise choose between twins.
fn levelled(edges: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let mut sizes: Vec<f64> = edges.iter().flatten().map(|edge| edge.abs()).collect();
    sizes.sort_by(f64::total_cmp);
    let levels: Vec<f64> = sizes.chunk_by(|size, next| next - size < SAME_EDGE).map(|alike| alike[0]).collect();
    let level = |edge: &f64| levels[levels.partition_point(|&level| level <= edge.abs()) - 1].copysign(*edge);
    edges.iter().map(|row| row.iter().map(level).collect()).collect()
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    /// The pairs that are not given are even.
    fn game(count: usize, wins: &[(usize, usize, f64)]) -> Vec<Vec<f64>> {
        let mut edges = vec![vec![0.0; count]; count];
        for &(a, b, edge) in wins {
            (edges[a][b], edges[b][a]) = (edge, -edge);
        }
        edges
    }

    /// The game in which each choice is this one of another game.
    fn picked(edges: &[Vec<f64>], choices: &[usize]) -> Vec<Vec<f64>> {
        choices.iter().map(|&a| choices.iter().map(|&b| edges[a][b]).collect()).collect()
    }

    #[test]
    fn twins_in_a_cycle_halve_their_share_despite_rounding() {
        let edges = game(4, &[(0, 1, 0.1), (1, 2, 0.2), (1, 3, 0.2 + 3e-9), (2, 0, 0.2), (3, 0, 0.2 - 3e-9)]);
        assert_eq!(equilibrium(&edges).unwrap(), [0.4, 0.4, 0.1, 0.1]);
    }

    #[test]
    fn the_mix_is_as_even_as_a_reply_allows() {
        // The first three are even, but the last beats any mix with more than half as much of 0 as of 1. On that
        // bound the shares are x, 2x and 1 - 3x, and the entropy is greatest at x = 1 / (3 + the cube root of 4).
        let mix = equilibrium(&game(4, &[(3, 0, 0.2), (1, 3, 0.1)])).unwrap();
        let x = 1.0 / (3.0 + 4f64.cbrt());
        assert!(mix.iter().zip([x, 2.0 * x, 1.0 - 3.0 * x, 0.0]).all(|(it, due)| (it - due).abs() < 1e-6), "{mix:?}");
    }

    #[test]
    fn no_reply_has_an_edge_and_the_order_changes_nothing() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for round in 0..120 {
            let count = 2 + round % 12;
            let pairs = (0..count).flat_map(|a| (0..a).map(move |b| (a, b)));
            // Many even pairs make for many equilibria.
            let is_decided = [0.1, 0.3, 0.6, 0.9, 1.0][round % 5];
            let mut edge = || if random.random_bool(is_decided) { random.random_range(-0.4..0.4) } else { 0.0 };
            let edges = game(count, &pairs.map(|(a, b)| (a, b, edge())).collect::<Vec<_>>());
            let mut choices: Vec<usize> = (0..count).chain([0]).collect();
            let mix = equilibrium(&picked(&edges, &choices)).unwrap();
            assert!(mix[0] == mix[count] && (mix.iter().sum::<f64>() - 1.0).abs() < 1e-5, "round {round}: {mix:?}");
            for reply in picked(&edges, &choices) {
                assert!(reply.iter().zip(&mix).map(|(edge, share)| edge * share).sum::<f64>() < 1e-5, "round {round}");
            }
            choices.reverse();
            let reversed = equilibrium(&picked(&edges, &choices)).unwrap();
            assert!(reversed.iter().rev().eq(&mix), "round {round}: {mix:?} {reversed:?}");
        }
    }
}
