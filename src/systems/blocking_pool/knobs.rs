//! What the design studies may edit in the Blocking Pool: a fighter's numbers, feats and move sets, and moves.

use std::sync::Arc;

use super::Book;
use super::feats::{FEATS, Feat, OwnFeat, SKILLS, TRADES, Training};
use super::fields::{CONTENT, MOVE};
use super::fighter::{Choice, Fighter, Numbers, modifier};
use super::moves::MoveSet;
use crate::input::{Edit, Keys, Problems};
use crate::systems::fighter::{Fighter as AnyFighter, of_his_system};
use crate::systems::knobs::{Asset, Change, Kind, Knobs, Subject};

pub const KNOBS: Knobs = Knobs {
    assets,
    differences: |_, _| Vec::new(),
    changes,
    fallbacks: &["jab", "grip-limb"],
    with_health_of,
    content_keys: &[],
    kindred_keys: &[],
};

/// What a fighter has learnt, as a study varies it.
#[derive(Clone)]
struct Kit<'a> {
    name: &'a str,
    fighter: &'a Fighter,
    training: Training,
    /// The scenario's own feats, and those of them that he has.
    offered: &'a [&'a OwnFeat],
    own_feats: Vec<&'a OwnFeat>,
    movesets: Vec<&'a MoveSet>,
    power_attack: i32,
    reckless: i32,
}

impl<'a> Kit<'a> {
    fn of(name: &'a str, fighter: &'a Fighter, offered: &'a [&'a OwnFeat]) -> Kit<'a> {
        let mut training = fighter.training.clone();
        training.feats.sort();
        let own_feat = |name: &String| offered.iter().copied().find(|feat| feat.name == *name);
        Kit {
            name,
            fighter,
            training,
            offered,
            own_feats: fighter.own_feats.iter().filter_map(own_feat).collect(),
            movesets: fighter.movesets.iter().collect(),
            power_attack: fighter.combatant.power_attack,
            reckless: fighter.combatant.reckless,
        }
    }

    /// With a feat and what it needs.
    fn with(&self, feat: Feat) -> Kit<'a> {
        let mut kit = self.clone();
        kit.training.learn(feat);
        kit
    }

    /// Without a feat and what needs it.
    fn without(&self, feat: Feat) -> Kit<'a> {
        let mut kit = self.clone();
        kit.training.feats.retain(|&other| other != feat);
        kit.pruned()
    }

    /// What he lacks for one of the scenario's own feats.
    fn lacks_for(&self, own: &'a OwnFeat) -> Vec<&'a str> {
        own.lacks(&self.feat_names(), self.movesets.iter().copied())
    }

    /// Without the feats and move sets whose prerequisites are gone.
    fn pruned(mut self) -> Kit<'a> {
        let training = self.training.clone();
        self.training.feats.retain(|&feat| training.lacks_for(feat).is_empty());
        self.movesets.retain(|set| training.lacks_for_moveset(set.weapon).is_none());
        while let Some(at) = self.own_feats.iter().position(|own| !self.lacks_for(own).is_empty()) {
            self.own_feats.remove(at);
        }
        self
    }

    /// With a feat of either kind, by its name, and all that it needs.
    fn with_named(mut self, name: &str) -> Kit<'a> {
        if let Some(&(_, feat)) = FEATS.iter().find(|it| it.0 == name) {
            return self.with(feat);
        }
        let is_new = |own: &&OwnFeat| own.name == name && !self.feat_names().contains(&name);
        let Some(own) = self.offered.iter().copied().find(is_new) else { return self };
        self.own_feats.push(own);
        self.lacks_for(own).into_iter().fold(self, Kit::with_named)
    }

    fn own_feat(&self, name: &str) -> Asset {
        let mut without = self.clone().with_named(name);
        without.own_feats.retain(|own| own.name != name);
        let without = without.pruned();
        self.asset(name, &without.clone().with_named(name), &without)
    }

    fn trading(self, power_attack: i32, reckless: i32) -> Kit<'a> {
        Kit { power_attack, reckless, ..self }
    }

    fn feat_names(&self) -> Vec<&'a str> {
        let built_in = self.training.feats.iter().map(|&feat| -> &'a str { feat.name() });
        built_in.chain(self.own_feats.iter().map(|own| own.name.as_str())).collect()
    }

    /// Those of his feats, and then of his move sets.
    fn names(&self) -> Vec<&'a str> {
        self.feat_names().into_iter().chain(self.movesets.iter().map(|set| set.name.as_str())).collect()
    }

    /// The skills in which he has been given ranks for a feat. The others stay, since a house rule may read them.
    fn raised_ranks(&self) -> impl Iterator<Item = (&'static str, i32)> {
        let all = SKILLS.into_iter().zip(self.training.ranks).zip(self.fighter.training.ranks);
        all.filter(|&((_, ranks), own)| ranks != own).map(|(raised, _)| raised)
    }

    fn settings(&self) -> Vec<Edit> {
        let path = |key| ["fighters", self.name, key];
        // House rules act in the order of what carries them, so his own keep their places.
        let (mut kit, Fighter { own_feats, movesets, .. }) = (self.clone(), self.fighter);
        kit.own_feats.sort_by_key(|own| own_feats.iter().position(|it| *it == own.name).unwrap_or(usize::MAX));
        kit.movesets.sort_by_key(|set| movesets.iter().position(|it| it.name == set.name).unwrap_or(usize::MAX));
        let names = kit.names();
        let (feats, movesets) = names.split_at(names.len() - self.movesets.len());
        let training = &self.training;
        let ranks = self.raised_ranks().map(|(skill, ranks)| Edit::new(&path(skill), ranks));
        let trade = |((key, feat), amount)| Edit::new(&path(key), if training.has(feat) { amount } else { 0 });
        let trades = TRADES.into_iter().zip([self.power_attack, self.reckless]).map(trade);
        let lists = [Edit::list(&path("feats"), feats), Edit::list(&path("movesets"), movesets)];
        lists.into_iter().chain(trades).chain(ranks).collect()
    }

    /// How the `other` kit differs from this one, but for `name`, as the end of a label.
    fn beside(&self, name: &str, other: &Kit<'_>) -> String {
        let (own, others) = (self.names(), other.names());
        let only = |some: &[&str], rest: &[&str]| {
            Vec::from_iter(some.iter().filter(|it| **it != name && !rest.contains(it)).map(|it| it.to_string()))
        };
        let mut added = only(&others, &own);
        added.extend(other.raised_ranks().map(|(skill, ranks)| format!("{skill} {ranks}")));
        let parts = [("on top of", added), ("apart from", only(&own, &others))].into_iter();
        parts.filter(|it| !it.1.is_empty()).map(|(words, names)| format!(", {words} {}", names.join(" and "))).collect()
    }

    /// One thing, between two kits that differ in nothing else. The label says how both differ from this one.
    fn asset(&self, name: &str, with: &Kit<'_>, without: &Kit<'_>) -> Asset {
        let adding = if self.names().contains(&name) { "" } else { "adding " };
        let label = format!("{adding}{name}{}", self.beside(name, without));
        Asset { kind: Kind::Feat, label, with: with.settings(), without: without.settings() }
    }

    /// The `plain` asset of his weapon, between two kits that lack whatever needs a weapon.
    fn weapon(&self, plain: Asset) -> Asset {
        let unarmed = Kit { training: self.training.without_weapon(), ..self.clone() }.pruned();
        if unarmed.names() == self.names() {
            return plain;
        }
        let (label, with) = (plain.label + &self.beside("", &unarmed), unarmed.settings());
        Asset { label, without: [plain.without, with.clone()].concat(), with, ..plain }
    }

    fn feat(&self, feat: Feat) -> Asset {
        let without = self.with(feat).without(feat);
        let (mut with, bab) = (without.with(feat), self.fighter.combatant.bab);
        // Newly learnt, these two would trade nothing.
        let amount = match Some(feat).filter(|&feat| !self.training.has(feat)) {
            Some(Feat::PowerAttack) => Some(((bab + 1) / 2, 0, "half")),
            Some(Feat::RecklessStrike) => Some((0, bab, "all")),
            _ => None,
        };
        let mut trade = String::new();
        if let Some((power_attack, reckless, share)) = amount {
            with = with.trading(power_attack, reckless);
            let instead = if self.power_attack > 0 { ", in place of his present trade" } else { "" };
            trade = format!(" ({share} his base attack bonus{instead})");
        }
        let asset = self.asset(feat.name(), &with, &without);
        Asset { label: asset.label + &trade, ..asset }
    }

    fn moveset(&self, set: &'a MoveSet) -> Asset {
        let mut without = self.clone();
        without.movesets.retain(|other| other.name != set.name);
        without.training.feats.extend(self.training.lacks_for_moveset(set.weapon).and_then(|need| need.feat));
        let without = without.pruned();
        let mut with = without.clone();
        with.movesets.push(set);
        Asset { kind: Kind::Move, ..self.asset(&set.name, &with, &without) }
    }

    /// Each feat that trades something for damage, with each plain attack, against that attack alone.
    fn combinations(&self) -> Vec<Asset> {
        let (combatant, mut assets) = (&self.fighter.combatant, Vec::new());
        let trades = [(Feat::PowerAttack, (combatant.bab + 1) / 2, 0), (Feat::RecklessStrike, 0, combatant.bab)];
        for (name, choice) in combatant.repertoire.iter() {
            let Choice::Move(made) = choice else { continue };
            if made.damage.is_none() || made.effects.grapple || made.effects.counter || made.effects.takedown {
                continue;
            }
            for (feat, power_attack, reckless) in trades {
                let playing = |power_attack, reckless, tactic: &[&str]| {
                    let mut settings = self.with(Feat::RecklessStrike).trading(power_attack, reckless).settings();
                    settings.push(Edit::list(&["fighters", self.name, "tactic"], tactic));
                    settings.push(Edit::none(&["fighters", self.name, "without"]));
                    settings
                };
                assets.push(Asset {
                    kind: Kind::Combination,
                    label: format!("{} with {name}", feat.name()),
                    with: playing(power_attack, reckless, &["power-attack", name]),
                    without: playing(0, 0, &[name]),
                });
            }
        }
        assets
    }
}

fn assets(subject: Subject<'_>) -> Vec<Asset> {
    let fighter = of_his_system::<Fighter>(subject.fighter);
    let problems = &Problems::brief();
    let book = Book::read(Keys { node: subject.root, form: &CONTENT, problems }, fighter.readings);
    let (own_feats, movesets) = (book.feats.all(), book.movesets.all());
    let kit = Kit::of(subject.name, fighter, &own_feats);
    let mut assets = Vec::from_iter(subject.gear(&["weapon"]).into_iter().map(|plain| kit.weapon(plain)));
    assets.extend(bonuses(subject, fighter));
    assets.extend(FEATS.map(|(_, feat)| kit.feat(feat)));
    assets.extend(own_feats.iter().map(|feat| kit.own_feat(&feat.name)));
    assets.extend(movesets.into_iter().map(|set| kit.moveset(set)));
    assets.extend(kit.combinations());
    assets
}

/// One more of each number.
fn bonuses(subject: Subject<'_>, fighter: &Fighter) -> [Asset; 7] {
    let Numbers { scores, bab, defense_bonus, fortitude, pool } = fighter.numbers;
    let raised = |score: i32| if modifier(score + 1) > modifier(score) { score + 1 } else { score + 2 };
    let [strength, dexterity, constitution] = scores.map(raised);
    let more = [
        ("Str modifier", "str", strength),
        ("Dex modifier", "dex", dexterity),
        ("Con modifier", "con", constitution),
        ("base attack bonus", "bab", bab + 1),
        ("Defense", "defense_bonus", defense_bonus + 1),
        ("Fortitude", "fortitude", fortitude + 1),
        ("starting pool", "pool", pool + 1),
    ];
    more.map(|(words, key, value)| {
        let setting = Edit::new(&["fighters", subject.name, key], value);
        Asset::added(Kind::Bonus, format!("another +1 {words}"), vec![setting])
    })
}

fn with_health_of(fighter: &dyn AnyFighter, other: &dyn AnyFighter) -> Arc<dyn AnyFighter> {
    let (mut fighter, other) = (of_his_system::<Fighter>(fighter).clone(), &of_his_system::<Fighter>(other).combatant);
    fighter.combatant.health = other.health.clone();
    Arc::new(fighter)
}

fn changes(subject: Subject<'_>) -> Vec<Change> {
    [subject.move_changes(&MOVE), subject.rule_changes()].concat()
}
