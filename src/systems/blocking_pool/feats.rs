//! Feats and their prerequisites.

use super::moves::MoveSet;
use crate::house::Carried;
use crate::input::{Keys, Node, Shelf, same_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

/// The feats that each give one martial art, and one weapon style. A name in `movesets` implies its own.
const SPECIALIZATIONS: [&str; 2] = ["martial-arts-specialization", "weapon-style-specialization"];

/// All that `feats` may list.
pub fn names() -> impl Iterator<Item = &'static str> + Clone {
    FEATS.iter().map(|(name, _)| *name).chain(SPECIALIZATIONS)
}

/// Reports a specialization that has none of the fighter's move sets to go with it.
pub fn check_specializations(keys: Keys<'_>, movesets: &[MoveSet]) {
    for (name, (is_weapon_style, example)) in SPECIALIZATIONS.into_iter().zip([(false, "boxing"), (true, "power")]) {
        let mut taken = keys.list("feats").iter().filter(|node| node.as_text().is_some_and(|it| same_name(it, name)));
        if let Some(spare) = taken.nth(movesets.iter().filter(|set| set.weapon == is_weapon_style).count()) {
            let remedy = format!("add one to `movesets`, such as \"{example}\"");
            keys.error_at(spare, format!("each `{name}` needs a move set of its own: {remedy}"));
        }
    }
}

/// The keys that say how much a Power Attack trades, each with the feat that allows it.
pub const TRADES: [(&str, Feat); 2] = [("power_attack", Feat::PowerAttack), ("reckless", Feat::RecklessStrike)];

impl Feat {
    pub fn name(self) -> &'static str {
        FEATS.iter().find(|it| it.1 == self).expect("every feat is listed").0
    }
}

/// A feat that a scenario defines, by the house rules that it gives.
#[derive(Clone, Debug)]
pub struct OwnFeat {
    pub name: String,
    pub rules: Carried,
    /// Its prerequisites.
    needs: Vec<String>,
}

impl OwnFeat {
    /// `known` has the name of every feat.
    pub fn read(name: &str, keys: Keys<'_>, known: &[&str]) -> OwnFeat {
        if names().any(|built_in| same_name(built_in, name)) {
            keys.error(
                "house_rules",
                format!("the feat `{name}` is built in and cannot be changed: pick another name"),
            );
        }
        keys.require("house_rules", "[\"momentum\"]");
        OwnFeat { name: name.to_owned(), rules: Carried::read(keys), needs: keys.names("needs", "feat", known) }
    }

    /// Those among a fighter's `feats`. A prerequisite that he lacks is an error.
    pub fn taken<'a>(shelf: &'a Shelf<'_, OwnFeat>, keys: Keys<'_>, movesets: &[MoveSet]) -> Vec<&'a OwnFeat> {
        let listed = Vec::from_iter(keys.list("feats").iter().filter_map(Node::as_text));
        let is_own = |node: &&Node| node.as_text().is_some_and(|it| shelf.names().any(|name| same_name(it, name)));
        let mut taken = Vec::new();
        for node in keys.list("feats").iter().filter(is_own) {
            let Some(feat) = shelf.pick(node, keys.problems) else { continue };
            for need in feat.lacks(&listed, movesets) {
                keys.error_at(node, format!("`{}` needs another feat: add `{need}`", feat.name));
            }
            taken.push(feat);
        }
        taken
    }

    /// What one with these feats and move sets lacks of its prerequisites.
    pub fn lacks<'m>(&self, feats: &[&str], movesets: impl IntoIterator<Item = &'m MoveSet>) -> Vec<&str> {
        let implied = Vec::from_iter(movesets.into_iter().map(|set| SPECIALIZATIONS[usize::from(set.weapon)]));
        let is_lacking = |need: &&str| !feats.iter().chain(&implied).any(|it| same_name(it, need));
        self.needs.iter().map(String::as_str).filter(is_lacking).collect()
    }
}

const RANKS_NEEDED: i32 = 4;

/// The keys of the skills that feats need.
pub const SKILLS: [&str; 3] = ["tumble", "spot", "concentration"];

/// A fighter's feats and skill ranks.
#[derive(Clone, Debug)]
pub struct Training {
    pub feats: Vec<Feat>,
    /// Whether he is proficient with his weapon, if he has one.
    weapon: Option<bool>,
    /// In the order of [`SKILLS`].
    pub ranks: [i32; SKILLS.len()],
}

impl Training {
    /// `own` has the names of the scenario's own feats, which are no part of this.
    pub fn read<'a>(keys: Keys<'_>, weapon: Option<bool>, own: impl Iterator<Item = &'a str> + Clone) -> Training {
        let known = names().map(|name| -> &'a str { name }).chain(own);
        let named = keys
            .list("feats")
            .iter()
            .filter_map(|node| Some((node, *FEATS.get(node.one_of("feat", known.clone(), keys.problems)?)?)));
        let named: Vec<_> = named.collect();
        let feats = named.iter().map(|(_, (_, feat))| *feat).collect();
        let training = Training { feats, weapon, ranks: SKILLS.map(|skill| keys.int(skill)) };
        for (index, &(node, (name, feat))) in named.iter().enumerate() {
            if training.feats[..index].contains(&feat) {
                keys.problems.error(&node.place, format!("`{name}` is listed twice, and does not stack: remove one"));
            }
            for Need { remedy, .. } in training.lacks_for(feat) {
                keys.error_at(node, format!("`{name}` needs {remedy}"));
            }
        }
        training
    }

    pub fn has(&self, feat: Feat) -> bool {
        self.feats.contains(&feat)
    }

    /// Learns a feat, with the least feats and ranks that it needs.
    pub fn learn(&mut self, feat: Feat) {
        for Need { feat, skill, .. } in self.lacks_for(feat) {
            self.feats.extend(feat);
            skill.into_iter().for_each(|skill| self.ranks[skill] = RANKS_NEEDED);
        }
        self.feats.extend((!self.has(feat)).then_some(feat));
    }

    pub fn without_weapon(&self) -> Training {
        Training { weapon: None, ..self.clone() }
    }

    pub fn is_proficient_unarmed(&self) -> bool {
        self.has(Feat::CombatMartialArts) || self.has(Feat::ImprovedUnarmedStrike)
    }

    pub fn names(&self) -> Vec<&'static str> {
        FEATS.iter().filter(|(_, feat)| self.has(*feat)).map(|(name, _)| *name).collect()
    }

    /// What he lacks of the prerequisites of a feat.
    pub fn lacks_for(&self, feat: Feat) -> Vec<Need> {
        let proficiency = need(
            self.is_proficient_unarmed() || self.weapon == Some(true),
            Some(Feat::ImprovedUnarmedStrike),
            "proficiency: add the feat `combat-martial-arts`, or a weapon that he is proficient with",
        );
        let defence = need(
            self.has(Feat::DefensiveMartialArts) || self.has(Feat::CombatExpertise),
            Some(Feat::CombatExpertise),
            "Defensive Martial Arts: add the feat `defensive-martial-arts` or `combat-expertise`",
        );
        let power =
            need(self.has(Feat::PowerAttack), Some(Feat::PowerAttack), "Power Attack: add the feat `power-attack`");
        let ranks = |name: &str, remedy| {
            let skill = SKILLS.iter().position(|it| *it == name).expect("the skill is listed");
            (self.ranks[skill] < RANKS_NEEDED).then_some(Need { feat: None, skill: Some(skill), remedy })
        };
        let needs = match feat {
            Feat::WeaponFocus => [need(self.weapon.is_some(), None, "a weapon: add `weapon = \"longsword\"`"), None],
            Feat::RecklessStrike => [proficiency, power],
            Feat::BounceBack => [defence, ranks("tumble", "4 ranks of Tumble: add `tumble = 4`")],
            Feat::ObservantRecovery => [proficiency, ranks("spot", "4 ranks of Spot: add `spot = 4`")],
            Feat::ToughItOut => [defence, ranks("concentration", "4 ranks of Concentration: add `concentration = 4`")],
            _ => [None, None],
        };
        needs.into_iter().flatten().collect()
    }

    /// What he lacks for a weapon style, or else for a martial art.
    pub fn lacks_for_moveset(&self, is_weapon_style: bool) -> Option<Need> {
        if is_weapon_style {
            return need(self.weapon == Some(true), None, "a weapon that he is proficient with: add `weapon`");
        }
        let remedy = "proficiency unarmed: add the feat `combat-martial-arts`";
        need(self.is_proficient_unarmed(), Some(Feat::ImprovedUnarmedStrike), remedy)
    }
}

/// A prerequisite that is not met.
pub struct Need {
    /// The least of the feats that would meet it, if any would.
    pub feat: Option<Feat>,
    /// The place among the [`SKILLS`] of the one whose ranks would.
    skill: Option<usize>,
    /// What follows "needs" in an error.
    pub remedy: &'static str,
}

fn need(is_met: bool, feat: Option<Feat>, remedy: &'static str) -> Option<Need> {
    (!is_met).then_some(Need { feat, skill: None, remedy })
}
