//! Holds the rows that are made from patterns to those that are listed way by way, for any system's tests.

use super::{Edge, Graph, NodeId};
use crate::duel::Rules;
use crate::engine::budget::Budget;
use crate::engine::game::Game;
use crate::engine::grid::Grid;
use crate::tactic::Duel;

/// It compares the first `nodes` in each regime, and gives how many rows that made and how many shared their edges.
pub fn compare_with_listing<R: Rules>(duel: Duel<R>, nodes: NodeId) -> (usize, usize) {
    let game = Game::settle(duel, &Budget::default()).unwrap().0;
    let mut graph = Graph::new(&game).unwrap();
    let examples = Grid::new(game.duel.full_counters()).some_regimes(&graph.regimes);
    let (mut node, mut shared) = (0, 0);
    while node < nodes.min(graph.node_count() as NodeId) {
        for counters in &examples {
            let known_edges = graph.edges.len();
            let row = graph.row(&game, node, counters).unwrap();
            shared += usize::from(graph.edges.len() == known_edges);
            let listed = graph.list(&game, node, None, counters).unwrap();
            let edges = &graph.edges[listed.edges.start as usize..];
            let target = |edge: &Edge| edge.to.map(|at| graph.targets[(listed.targets.start + at) as usize]);
            assert_eq!(graph.edges_of(row).len(), edges.len(), "node {node} at {counters:?}");
            for (made, edge) in graph.edges_of(row).iter().zip(edges) {
                assert_eq!(
                    (made.trace, graph.target(row, made), made.opening),
                    (edge.trace, target(edge), edge.opening)
                );
                assert!((made.probability - edge.probability).abs() < 1e-15);
            }
        }
        node += 1;
    }
    (graph.row_count(), shared)
}
