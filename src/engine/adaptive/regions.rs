//! The regions of the counters within which adaptive play makes the same choices.
//!
//! They are few and wide, since the sampler must take a closer look whenever a duel leaves one.

use std::array::from_fn;

use super::lattice::spaced;
use crate::duel::{Counter, Counters, Threshold, Vital};

/// One counter's part of a region.
#[derive(Clone, Copy)]
struct Band {
    from: i32,
    /// The value for which its choices are made.
    middle: i32,
}

pub struct Regions {
    /// By counter, from the lowest.
    bands: [Vec<Band>; 4],
    full: Counters,
}

impl Regions {
    /// Each health is cut into `count` bands. Of armour they tell only whether any is left.
    pub fn new(full: Counters, count: usize) -> Regions {
        let bands = Counter::ALL.map(|counter| {
            let full = full.0[counter.index()];
            let starts = match counter.vital() {
                Vital::Health => spaced(full + 1, count + 1),
                Vital::Armor if full == 0 => vec![0, 1],
                Vital::Armor => vec![0, 1, full + 1],
            };
            starts.windows(2).map(|ends| Band { from: ends[0], middle: (ends[0] + ends[1] - 1) / 2 }).collect()
        });
        Regions { bands, full }
    }

    pub fn count(&self) -> usize {
        self.bands.iter().map(Vec::len).product()
    }

    /// The number of the region that holds these counters, or that lies nearest to them.
    #[inline]
    pub fn at(&self, counters: &Counters) -> usize {
        self.bands.iter().zip(counters.0).fold(0, |region, (bands, value)| {
            region * bands.len() + bands[1..].iter().filter(|band| band.from <= value).count()
        })
    }

    /// Which of each counter's bands a region lies in.
    fn places(&self, region: usize) -> [usize; 4] {
        from_fn(|axis| region / self.bands[axis + 1..].iter().map(Vec::len).product::<usize>() % self.bands[axis].len())
    }

    /// The counters for which a region's choices are made.
    pub fn middle(&self, region: usize) -> Counters {
        let places = self.places(region);
        Counters(from_fn(|axis| self.bands[axis][places[axis]].middle))
    }

    /// The least and the most of each counter in a region.
    pub fn ends(&self, region: usize) -> [[i32; 2]; 4] {
        let places = self.places(region);
        from_fn(|axis| {
            let bands = &self.bands[axis][places[axis]..];
            [bands[0].from, bands.get(1).map_or(self.full.0[axis], |next| next.from - 1)]
        })
    }

    /// The thresholds that part the regions.
    pub fn borders(&self) -> impl Iterator<Item = Threshold> {
        Counter::ALL.into_iter().flat_map(|counter| {
            self.bands[counter.index()][1..].iter().map(move |band| Threshold::of(counter).less(band.from.into()))
        })
    }
}
