//! What the design studies may edit in the Blocking Pool: a fighter's numbers, feats and move sets, and moves.

use std::any::Any;

use super::Book;
use super::feats::{FEATS, Feat, OwnFeat, RANKS_NEEDED, TRADES, Training};
use super::fields::{CONTENT, MOVE};
use super::fighter::{Choice, Fighter, Numbers, modifier};
use super::moves::MoveSet;
use crate::input::{Edit, Keys, Problems};
use crate::systems::knobs::{Asset, Change, Kind, Knobs, Subject};

pub const KNOBS: Knobs = Knobs {
    assets,
    differences: |_, _| Vec::new(),
    changes,
    fallbacks: &["jab", "grip-limb"],
    health: "hit_points",
    content_keys: &[],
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

    /// The least feats that he must learn before this one.
    fn needs(&self, feat: Feat) -> Vec<Feat> {
        self.training.lacks_for(feat).iter().filter_map(|need| need.feat).collect()
    }

    /// With a feat and what it needs.
    fn with(&self, feat: Feat) -> Kit<'a> {
        let mut kit = self.clone();
        kit.training.feats.extend(self.needs(feat).into_iter().chain((!self.training.has(feat)).then_some(feat)));
        kit
    }

    /// Without a feat and what needs it.
    fn without(&self, feat: Feat) -> Kit<'a> {
        let mut bare = self.clone();
        bare.training.feats.retain(|&other| other != feat);
        let mut kit = bare.clone();
        kit.training.feats.retain(|&other| bare.needs(other).is_empty());
        kit.movesets.retain(|set| bare.training.lacks_for_moveset(set.weapon).is_none());
        kit.pruned()
    }

    /// What he lacks for one of the scenario's own feats.
    fn lacks_for(&self, own: &'a OwnFeat) -> Vec<&'a str> {
        own.lacks(&self.feat_names(), self.movesets.iter().copied())
    }

    /// Without those of the scenario's own feats whose prerequisites are gone.
    fn pruned(mut self) -> Kit<'a> {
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

    fn settings(&self) -> Vec<Edit> {
        let path = |key| ["fighters", self.name, key];
        let names = self.names();
        let (feats, movesets) = names.split_at(names.len() - self.movesets.len());
        let training = &self.training;
        let skills = [("tumble", training.tumble), ("spot", training.spot), ("concentration", training.concentration)];
        // A skill does nothing without its feat, so he may as well have the ranks that each needs.
        let ranks = skills.map(|(skill, ranks)| Edit::new(&path(skill), ranks.max(RANKS_NEEDED)));
        let trade = |((key, feat), amount)| Edit::new(&path(key), if training.has(feat) { amount } else { 0 });
        let trades = TRADES.into_iter().zip([self.power_attack, self.reckless]).map(trade);
        let lists = [Edit::list(&path("feats"), feats), Edit::list(&path("movesets"), movesets)];
        lists.into_iter().chain(trades).chain(ranks).collect()
    }

    /// One thing, between two kits that differ in nothing else. The label says how both differ from this one.
    fn asset(&self, name: &str, with: &Kit<'_>, without: &Kit<'_>) -> Asset {
        let (own, both) = (self.names(), without.names());
        let mut label = if own.contains(&name) { name.to_owned() } else { format!("adding {name}") };
        for (words, some, others) in [("on top of", &both, &own), ("apart from", &own, &both)] {
            let rest: Vec<&str> = some.iter().copied().filter(|it| *it != name && !others.contains(it)).collect();
            if !rest.is_empty() {
                label += &format!(", {words} {}", rest.join(" and "));
            }
        }
        Asset { kind: Kind::Feat, label, with: with.settings(), without: without.settings() }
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
            trade = format!(" ({share} his base attack bonus)");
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
    let fighter = (subject.fighter as &dyn Any).downcast_ref::<Fighter>().expect("a scenario has one system");
    let problems = &Problems::brief();
    let book = Book::read(Keys { node: subject.root, form: &CONTENT, problems }, fighter.readings);
    let (own_feats, movesets) = (book.feats.all(), book.movesets.all());
    let kit = Kit::of(subject.name, fighter, &own_feats);
    let mut assets = subject.gear(&["weapon"]);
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

fn changes(subject: Subject<'_>) -> Vec<Change> {
    [subject.move_changes(&MOVE), subject.rule_changes()].concat()
}
