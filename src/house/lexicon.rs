//! What a system offers to house rules and tactics. The reader, the schema and the manual's lists all come from it.

#[derive(Debug)]
pub struct Lexicon {
    /// What follows `me.` or `foe.`.
    pub facts: &'static [Word],
    /// The words for the situation. Those in flight come first, since a [`Scene`](super::Scene) holds them by place.
    pub variables: &'static [Word],
    /// When a trigger can act.
    pub moments: &'static [Occasion],
    /// What a modifier can add to.
    pub numbers: &'static [Occasion],
    pub deeds: &'static [Deed],
    /// How much of a turn a granted action takes, each with its meaning. The first is the default.
    pub paces: &'static [(&'static str, &'static str)],
    /// The moments at which a granted reaction can be chosen. The first is the default.
    pub windows: &'static [&'static str],
    /// What a granted action's and a granted reaction's `cost` is paid in, with the least that each may cost.
    pub currency: (&'static str, [i32; 2]),
    /// What `me.save` rolls.
    pub save: &'static str,
    pub has_armor: bool,
    /// Other names for moves.
    pub aliases: &'static [(&'static str, &'static str)],
}

#[derive(Debug)]
pub struct Word {
    pub name: &'static str,
    pub scope: Scope,
    pub meaning: &'static str,
}

/// Where a word may stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Anywhere,
    /// Anywhere, and a rule may change it.
    Settable,
    /// Likewise, but only between 0 and 1.
    Switch,
    /// It needs the order of play, which is kept only for rules. A modifier outside an attack can come before there is one.
    Ordered,
    /// It describes the attack in hand, so a moment outside an attack lacks it.
    Attack,
    /// A number in flight, which only the occasions that list it have.
    Flight,
    /// A number in flight, which tactics see too.
    Seen,
    /// Only in tactics. It depends on modifiers, so a rule that read it could depend on itself.
    Tactic,
}

impl Scope {
    pub fn is_settable(self) -> bool {
        matches!(self, Scope::Settable | Scope::Switch)
    }
}

/// A moment, or the working out of a number.
#[derive(Debug)]
pub struct Occasion {
    pub name: &'static str,
    pub role: Role,
    /// The numbers in flight that a rule may read, and those that it may also change.
    pub reads: &'static [u8],
    pub writes: &'static [u8],
    pub meaning: &'static str,
}

/// The part played by the fighter to whom an occasion comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// No attack is in hand.
    Alone,
    /// He has made a choice that is no attack, or weighs one of any kind.
    Chooser,
    Attacker,
    Defender,
}

/// Something that a rule can have a fighter do, which takes more than changing a number.
#[derive(Debug)]
pub struct Deed {
    pub name: &'static str,
    /// It is followed by moves, of which he makes the first that he can.
    pub takes_moves: bool,
    /// The moments at which it can be asked for.
    pub moments: &'static [&'static str],
    /// The variable that is 1 during the deed, if nothing else keeps one from setting off the next.
    pub during: Option<u8>,
    pub meaning: &'static str,
}

impl Lexicon {
    /// A moment as a rule names it, by its place among [`Lexicon::moment_names`].
    pub fn moment(&self, slot: usize) -> (&Occasion, bool) {
        (&self.moments[slot / 2], slot % 2 == 1)
    }

    /// Two names for each moment: his own, and where there is one, that of the same moment for his foe.
    pub fn moment_names(&self) -> impl Iterator<Item = Option<String>> + Clone {
        self.moments.iter().flat_map(|moment| {
            [Some(moment.name.to_owned()), (moment.role != Role::Alone).then(|| format!("foe-{}", moment.name))]
        })
    }

    /// Each moment, word and deed, with what it means.
    pub fn meanings(&self) -> impl Iterator<Item = (String, String)> {
        let word = |prefix: &str, it: &Word| (format!("{prefix}{}", it.name), it.meaning.to_owned());
        let moments = self.moments.iter().map(|it| (it.name.to_owned(), format!("A moment: {}", it.meaning)));
        (moments.chain(self.facts.iter().map(move |it| word("me.", it))))
            .chain([("me.save".to_owned(), format!("It rolls {}.", self.save))])
            .chain(self.variables.iter().map(move |it| word("", it)))
            .chain(self.deeds.iter().map(|it| (it.name.to_owned(), it.meaning.to_owned())))
    }

    /// "1 attack", or "2 pool".
    pub fn price(&self, cost: i64) -> String {
        format!("{cost} {}", if cost == 1 { self.currency.0.trim_end_matches('s') } else { self.currency.0 })
    }

    pub fn slot_of(&self, moment: &str) -> usize {
        self.moment_names().position(|name| name.as_deref() == Some(moment)).expect("the system has this moment")
    }
}

/// Declares an enum for a system's rules to match on, and the table of its words.
macro_rules! words {
    ($kind:ident, $table:ident: $($variant:ident = $name:literal, $scope:ident, $meaning:literal;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum $kind {
            $($variant),*
        }

        impl $kind {
            #[inline]
            pub fn numbered(number: u8) -> $kind {
                [$($kind::$variant),*][usize::from(number)]
            }
        }

        impl From<$kind> for u8 {
            fn from(word: $kind) -> u8 {
                word as u8
            }
        }

        const $table: &[$crate::house::Word] =
            &[$($crate::house::Word { name: $name, scope: $crate::house::Scope::$scope, meaning: $meaning }),*];
    };
}
pub(crate) use words;

/// Likewise for occasions. Each lists the variables of `Var` that it has in flight: `[read only] [settable]`.
macro_rules! occasions {
    ($kind:ident, $table:ident:
        $($variant:ident = $name:literal, $role:ident, [$($read:ident),*] [$($write:ident),*], $meaning:literal;)*
    ) => {
        #[derive(Clone, Copy)]
        pub enum $kind {
            $($variant),*
        }

        impl From<$kind> for u8 {
            fn from(occasion: $kind) -> u8 {
                occasion as u8
            }
        }

        const $table: &[$crate::house::Occasion] = &[$($crate::house::Occasion {
            name: $name,
            role: $crate::house::Role::$role,
            reads: &[$(Var::$read as u8),*],
            writes: &[$(Var::$write as u8),*],
            meaning: $meaning,
        }),*];
    };
}
pub(crate) use occasions;
