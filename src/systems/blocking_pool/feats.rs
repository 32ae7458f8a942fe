//! Feats and their prerequisites.

use crate::input::Keys;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feat {
    CombatMartialArts,
    ImprovedUnarmedStrike,
    DefensiveMartialArts,
    CombatExpertise,
    WeaponFocus,
    CombatReflexes,
    Toughness,
    PowerAttack,
    RecklessStrike,
    BounceBack,
    ObservantRecovery,
    ToughItOut,
}

pub const FEATS: [(&str, Feat); 12] = [
    ("combat-martial-arts", Feat::CombatMartialArts),
    ("improved-unarmed-strike", Feat::ImprovedUnarmedStrike),
    ("defensive-martial-arts", Feat::DefensiveMartialArts),
    ("combat-expertise", Feat::CombatExpertise),
    ("weapon-focus", Feat::WeaponFocus),
    ("combat-reflexes", Feat::CombatReflexes),
    ("toughness", Feat::Toughness),
    ("power-attack", Feat::PowerAttack),
    ("reckless-strike", Feat::RecklessStrike),
    ("bounce-back", Feat::BounceBack),
    ("observant-recovery", Feat::ObservantRecovery),
    ("tough-it-out", Feat::ToughItOut),
];

pub const RANKS_NEEDED: i32 = 4;

/// A fighter's feats and skill ranks.
#[derive(Clone, Debug)]
pub struct Training {
    feats: Vec<Feat>,
    pub tumble: i32,
    pub spot: i32,
    pub concentration: i32,
}

impl Training {
    /// `weapon` is whether he is proficient with his weapon, if he has one.
    pub fn read(keys: Keys<'_>, weapon: Option<bool>) -> Training {
        let named = keys.list("feats").iter().filter_map(|node| {
            let at = node.one_of("feat", FEATS.map(|(name, _)| name), keys.problems)?;
            Some((node, FEATS[at]))
        });
        let named: Vec<_> = named.collect();
        let [tumble, spot, concentration] = ["tumble", "spot", "concentration"].map(|skill| keys.int(skill));
        let training =
            Training { feats: named.iter().map(|(_, (_, feat))| *feat).collect(), tumble, spot, concentration };
        for (index, &(node, (name, feat))) in named.iter().enumerate() {
            if training.feats[..index].contains(&feat) {
                keys.problems.error(&node.place, format!("`{name}` is listed twice, and does not stack: remove one"));
            }
            for (_, remedy) in training.prerequisites(feat, weapon).into_iter().filter(|(met, _)| !met) {
                keys.problems.error(&node.place, format!("`{name}` needs {remedy}"));
            }
        }
        training
    }

    pub fn has(&self, feat: Feat) -> bool {
        self.feats.contains(&feat)
    }

    pub fn is_proficient_unarmed(&self) -> bool {
        self.has(Feat::CombatMartialArts) || self.has(Feat::ImprovedUnarmedStrike)
    }

    pub fn names(&self) -> Vec<&'static str> {
        FEATS.iter().filter(|(_, feat)| self.has(*feat)).map(|(name, _)| *name).collect()
    }

    /// Each with whether it is met.
    fn prerequisites(&self, feat: Feat, weapon: Option<bool>) -> Vec<(bool, &'static str)> {
        let proficient = (
            self.is_proficient_unarmed() || weapon == Some(true),
            "proficiency: add the feat `combat-martial-arts`, or a weapon that he is proficient with",
        );
        let defensive = (
            self.has(Feat::DefensiveMartialArts) || self.has(Feat::CombatExpertise),
            "Defensive Martial Arts: add the feat `defensive-martial-arts` or `combat-expertise`",
        );
        match feat {
            Feat::WeaponFocus => vec![(weapon.is_some(), "a weapon: add `weapon = \"longsword\"`")],
            Feat::RecklessStrike => {
                vec![proficient, (self.has(Feat::PowerAttack), "Power Attack: add the feat `power-attack`")]
            }
            Feat::BounceBack => vec![defensive, (self.tumble >= RANKS_NEEDED, "4 ranks of Tumble: add `tumble = 4`")],
            Feat::ObservantRecovery => vec![proficient, (self.spot >= RANKS_NEEDED, "4 ranks of Spot: add `spot = 4`")],
            Feat::ToughItOut => {
                vec![
                    defensive,
                    (self.concentration >= RANKS_NEEDED, "4 ranks of Concentration: add `concentration = 4`"),
                ]
            }
            _ => Vec::new(),
        }
    }
}
