//! Colours that readers with any common colour blindness can tell apart.

use crate::systems::terms;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u32);

/// Okabe and Ito's palette without its yellow, then Paul Tol's muted one. Charts name what they colour as well.
const PALETTE: [u32; 14] = [
    0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x332288, 0x882255, 0x999933, 0x44aa99, 0xaa4499,
    0x117733, 0xcc6677, 0x555555,
];

impl Colour {
    pub const INK: Colour = Colour(0x1f2933);
    pub const SOFT: Colour = Colour(0x5f6b78);
    pub const GREY: Colour = Colour(0xaab2bb);
    pub const GRID: Colour = Colour(0xe3e6ea);
    pub const WASH: Colour = Colour(0xeceef1);
    pub const WHITE: Colour = Colour(0xffffff);
    /// The two ends of a diverging scale.
    pub const HIGH: Colour = Colour(0x2166ac);
    pub const LOW: Colour = Colour(0xc2451e);

    /// The colour of the nth fighter, or of the nth of anything.
    pub fn nth(index: usize) -> Colour {
        Colour(PALETTE[index % PALETTE.len()])
    }

    /// For a way in which a fight ends. None is a fighter's colour, and what is no cause, such as a draw, is grey.
    pub fn of_cause(cause: &str) -> Colour {
        const COLOURS: [u32; 5] = [0x41566e, 0xf2c14e, 0x8c1c13, 0xa58fd0, 0x7fb7a4];
        terms::causes().get_index_of(cause).map_or(Colour::GREY, |at| Colour(COLOURS[at % COLOURS.len()]))
    }

    pub(super) fn channels(self) -> [u8; 3] {
        let [_, channels @ ..] = self.0.to_be_bytes();
        channels
    }

    /// This colour at 0, and the other at 1.
    pub fn towards(self, other: Colour, share: f64) -> Colour {
        let mix = |(from, to): (u8, u8)| f64::from(from) + (f64::from(to) - f64::from(from)) * share.clamp(0.0, 1.0);
        let channels = self.channels().into_iter().zip(other.channels()).map(mix);
        Colour(channels.fold(0, |colour, channel| colour << 8 | channel.round() as u32))
    }

    /// The colour for text on this ground.
    pub(super) fn ink(self) -> Colour {
        let [red, green, blue] = self.channels().map(f64::from);
        if 0.299 * red + 0.587 * green + 0.114 * blue < 135.0 { Colour::WHITE } else { Colour::INK }
    }
}
