//! The order in which the nodes of a round are emptied.
//!
//! A node is best emptied once, after all that lead to it. The rules' hint gives it its first rank, and whenever
//! probability reaches it from a node that ranks no higher, it moves just below that one. So a poor hint costs time
//! only until the order has been learnt.

use std::collections::BinaryHeap;

use crate::engine::budget::Limit;
use crate::engine::graph::NodeId;
use crate::engine::roll::LONGEST_ROUND;

/// A hint, and then 0 or less for the places below it. The highest goes first.
type Rank = (i64, i64);

#[derive(Clone, Copy)]
struct Ticket {
    rank: Rank,
    is_waiting: bool,
    /// The most edges that have led to it in this round, while it is waiting.
    steps: u32,
}

#[derive(Default)]
pub struct Agenda {
    tickets: Vec<Option<Ticket>>,
    /// Ties go by the order of arrival, since the numbers of nodes depend on what other passes have built.
    waiting: BinaryHeap<(Rank, u64, NodeId)>,
    arrivals: u64,
    /// The node that is being emptied.
    present: Option<Ticket>,
}

impl Agenda {
    /// Notes that a node has gained probability, from the present one if there is any.
    pub fn add(&mut self, node: NodeId, hint: impl FnOnce() -> i64) -> Result<(), Limit> {
        if self.tickets.len() <= node as usize {
            self.tickets.resize(node as usize + 1, None);
        }
        let ticket = self.tickets[node as usize].get_or_insert_with(|| Ticket {
            rank: (hint(), 0),
            is_waiting: false,
            steps: 0,
        });
        let before = *ticket;
        if let Some(Ticket { rank: (hint, below), steps, .. }) = self.present {
            ticket.rank = ticket.rank.min((hint, below - 1));
            ticket.steps = ticket.steps.max(steps + 1);
        }
        if !before.is_waiting || before.rank != ticket.rank {
            (ticket.is_waiting, self.arrivals) = (true, self.arrivals + 1);
            self.waiting.push((ticket.rank, self.arrivals, node));
        }
        if ticket.steps > LONGEST_ROUND { Err(Limit::Endless) } else { Ok(()) }
    }

    /// The next node to empty, until the round is over.
    pub fn next(&mut self) -> Option<NodeId> {
        self.present = None;
        loop {
            let (rank, _, node) = self.waiting.pop()?;
            if let Some(ticket) = self.tickets[node as usize].as_mut().filter(|ticket| ticket.rank == rank) {
                self.present = Some(std::mem::replace(ticket, Ticket { rank, is_waiting: false, steps: 0 }));
                return Some(node);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many nodes are emptied in each of three rounds, where each of 40 leads to the next two.
    fn emptied(hint: fn(NodeId) -> i64) -> [u32; 3] {
        let mut agenda = Agenda::default();
        [(); 3].map(|()| {
            agenda.add(0, || hint(0)).unwrap();
            let mut count = 0;
            while let Some(node) = agenda.next() {
                count += 1;
                (node + 1..(node + 3).min(40)).for_each(|next| agenda.add(next, || hint(next)).unwrap());
            }
            count
        })
    }

    #[test]
    fn a_poor_hint_costs_little_and_only_at_first() {
        assert_eq!(emptied(|node| -i64::from(node)), [40; 3]);
        for hint in [|_| 0, i64::from, |node| i64::from(node * 7 % 11)] {
            let [first, _, third] = emptied(hint);
            assert!(first < 40 * 10 && third == 40, "{first}, then {third}");
        }
    }
}
