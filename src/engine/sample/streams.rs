//! Several Xoshiro256++ generators side by side, laid out for vector registers.

use multiversion::multiversion;
use rand::Rng;

/// Fixed, so that every processor draws the same numbers; and many, so that the compiler makes a vector loop.
pub const STREAMS: usize = 64;

/// Aligned, since a vector that straddles two cache lines takes twice as long.
#[repr(align(64))]
pub struct Streams {
    /// Each of the generator's four words, for all the streams.
    words: [[u64; STREAMS]; 4],
}

impl Streams {
    pub fn new(seeder: &mut impl Rng) -> Streams {
        Streams { words: [(); 4].map(|()| [(); STREAMS].map(|()| seeder.next_u64())) }
    }

    /// One draw of each stream for each group.
    pub fn fill(&mut self, groups: &mut [[u64; STREAMS]]) {
        fill(&mut self.words, groups);
    }
}

#[multiversion(targets("x86_64+avx+avx2+avx512f+avx512vl", "x86_64+avx+avx2"))]
fn fill(words: &mut [[u64; STREAMS]; 4], groups: &mut [[u64; STREAMS]]) {
    let [a, b, c, d] = words;
    for group in groups {
        for stream in 0..STREAMS {
            group[stream] = a[stream].wrapping_add(d[stream]).rotate_left(23).wrapping_add(a[stream]);
            let shifted = b[stream] << 17;
            c[stream] ^= a[stream];
            d[stream] ^= b[stream];
            b[stream] ^= c[stream];
            a[stream] ^= d[stream];
            c[stream] ^= shifted;
            d[stream] = d[stream].rotate_left(45);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn each_stream_is_the_reference_generator() {
        let mut streams = Streams::new(&mut Xoshiro256PlusPlus::seed_from_u64(7));
        let seeds = streams.words;
        let mut drawn = [[0; STREAMS]; 100];
        drawn.chunks_mut(33).for_each(|groups| streams.fill(groups));
        for stream in 0..STREAMS {
            let seed = seeds.map(|word| word[stream].to_le_bytes());
            let mut reference = Xoshiro256PlusPlus::from_seed(seed.as_flattened().try_into().unwrap());
            assert!(drawn.iter().all(|group| group[stream] == reference.next_u64()));
        }
    }
}
