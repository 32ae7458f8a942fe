//! Finds the table of an exchange. Each exchange of a fight waits for that, and a general map takes twice as long.

use crate::duel::Setting;
use crate::engine::sample::alias::Handle;

/// The setting, and then the two kinds, whether each has armour left, and the regime.
pub type Key = (Setting, u32);

/// There are this many slots for each table, so that a search seldom goes past its first.
const SLOTS_A_TABLE: usize = 8;

/// One for each word of a key. Any odd numbers with mixed bits would do.
const FACTORS: [u64; 4] = [0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb, 0xd6e8_feb8_6659_fd93];

/// No table has the handle 0, which marks a free slot.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Slot {
    setting: Setting,
    rest: u32,
    table: Handle,
}

pub struct Directory {
    /// A power of two.
    slots: Vec<Slot>,
    /// How far a hash is shifted right to pick one of them.
    shift: u32,
    len: usize,
}

impl Default for Directory {
    fn default() -> Directory {
        Directory::with_slots(SLOTS_A_TABLE)
    }
}

impl Directory {
    fn with_slots(count: usize) -> Directory {
        Directory { slots: vec![Slot::default(); count], shift: u64::BITS - count.ilog2(), len: 0 }
    }

    pub fn bytes(&self) -> u64 {
        size_of_val(&self.slots[..]) as u64
    }

    /// The slot that has this key, or else the free one where it would go.
    #[inline(always)]
    fn find(&self, (setting, rest): Key) -> usize {
        let words = setting.into_iter().chain([rest.into()]);
        let hash = words.zip(FACTORS).fold(0, |hash, (word, factor)| hash ^ word.wrapping_mul(factor));
        let is_it = |slot: &Slot| (0..setting.len()).all(|at| slot.setting[at] == setting[at]) && slot.rest == rest;
        let mut at = (hash >> self.shift) as usize;
        while !is_it(&self.slots[at]) && self.slots[at].table != 0 {
            at = (at + 1) & (self.slots.len() - 1);
        }
        at
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<Handle> {
        Some(self.slots[self.find(key)].table).filter(|&table| table != 0)
    }

    pub fn insert(&mut self, key @ (setting, rest): Key, table: Handle) {
        if self.slots.len() <= SLOTS_A_TABLE * self.len {
            let old = std::mem::replace(self, Directory::with_slots(2 * self.slots.len()));
            let taken = old.slots.into_iter().filter(|slot| slot.table != 0);
            taken.for_each(|slot| self.insert((slot.setting, slot.rest), slot.table));
        }
        let at = self.find(key);
        (self.slots[at], self.len) = (Slot { setting, rest, table }, self.len + 1);
    }
}
