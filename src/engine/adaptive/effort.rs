//! How hard adaptive play tries. `benches/adaptive.py` shows what these figures lose, and what they cost.

use crate::duel::Rules;

#[derive(Clone, Copy)]
pub struct Effort {
    /// The most that a sketch may cost, in about the time that one way through a step takes.
    pub work: u64,
    /// What a second one may cost, if the first is rough.
    pub second_try: Option<u64>,
    /// It stops growing sooner once play meets a gap at only this share of its decisions.
    pub gaps: f32,
    /// How many totals stand for those of a roll.
    pub totals: usize,
    /// The lattice's points for each health, by how many of the two wear armour, which multiplies the cells.
    pub points: [usize; 3],
    /// Into how many bands the regions cut each health.
    pub bands: usize,
}

impl Effort {
    pub fn of<R: Rules>() -> Effort {
        // A gauge is a second thing to fight over, and multiplies the states.
        match R::GAUGE {
            None => Effort {
                work: 150_000,
                second_try: Some(1_200_000),
                gaps: 0.003,
                totals: 2,
                points: [6, 5, 4],
                bands: 6,
            },
            Some(_) => {
                Effort { work: 1_200_000, second_try: None, gaps: 0.0002, totals: 5, points: [8, 6, 5], bands: 12 }
            }
        }
    }
}
