//! A fighter's attributes and health, as his sheet gives them.

use super::gear::{DamageDice, points};
use super::style::{ATTRIBUTES, Knack, Row, Style};
use crate::dice::Dice;
use crate::input::{Keys, Node, same_name};

/// The numbers of a sheet that no rule of melee reads, each with the books' spelling.
pub const IDLE_NUMBERS: [(&str, &str); 7] = [
    ("iq", "I.Q."),
    ("me", "M.E."),
    ("ma", "M.A."),
    ("pb", "P.B."),
    ("spd", "Spd"),
    ("ppe", "P.P.E."),
    ("isp", "I.S.P."),
];
/// The keys of a sheet that hold words for its reader.
pub const IDLE_WORDS: [&str; 5] = ["occ", "rcc", "race", "alignment", "notes"];

/// A full-strength punch, by the highest supernatural P.S. that deals it: its dice, and whether they are Mega-Damage.
const SUPERNATURAL_PUNCHES: [(i32, &str, bool); 8] = [
    (15, "4D6", false),
    (20, "1D6", true),
    (25, "2D6", true),
    (30, "3D6", true),
    (35, "4D6", true),
    (40, "5D6", true),
    (50, "6D6", true),
    (60, "1D6x10", true),
];
const SUPERNATURAL_NOTE: &str = "supernatural P.S.: The punch's dice are from a fan page on Rifts (temporalnexus.net), \
    not checked against the books. Not modelled: its effect on any other move, or on a weapon.";
const OWN_PUNCH: &str =
    "give `ps` as a number, and his punch as, for example, `bonus = { move_dice = { punch = \"2D6 M.D.\" } }`";

pub struct Body {
    /// In the order of [`ATTRIBUTES`].
    pub attributes: [i32; ATTRIBUTES.len()],
    pub health: Dice,
    /// The mean of that part of it which is no S.D.C.
    pub hit_points: i32,
    /// His health counts M.D.C.
    pub mega: bool,
    /// What his strength gives him beside a bonus to damage.
    pub abilities: Row,
}

impl Body {
    /// `tables` are his style and his trainings.
    pub fn read(keys: Keys<'_>, tables: &[&Style], level: i32, notes: &mut Vec<String>) -> Body {
        let supernatural = supernatural_strength(keys);
        let mut attributes = [supernatural.unwrap_or_else(|| plain_strength(keys)), keys.int("pp"), keys.int("pe")];
        let mut sdc =
            points(keys, "sdc").filter(|_| !keys.node.get("sdc").is_some_and(Node::is_none)).unwrap_or_default();

        // A number on a sheet may or may not hold what his skills gave, and only its author knows which.
        let is_typed = |key: &str| keys.get(key).is_some();
        let is_raised = |key: &str| !(is_typed(key) && keys.is("totals"));
        let mut raised = Vec::new();
        for (at, key) in ATTRIBUTES.into_iter().enumerate().filter(|(_, key)| is_raised(key)) {
            let bonus: i32 = tables.iter().map(|table| table.learning.attributes[at]).sum();
            attributes[at] += bonus;
            raised.extend((bonus != 0 && is_typed(key)).then(|| format!("`{key}` to {}", attributes[at])));
        }
        let learnt_sdc = tables.iter().fold(Dice::fixed(0), |sum, table| sum.plus(&table.learning.sdc));
        if is_raised("sdc") && learnt_sdc != Dice::fixed(0) {
            sdc = sdc.plus(&learnt_sdc);
            raised.extend(is_typed("sdc").then(|| format!("`sdc` to {sdc}")));
        }
        if let Some(skills) = keys.get("skills").filter(|_| !raised.is_empty() && !is_typed("totals")) {
            let remedy = "add `totals = true` if his sheet already counts that, or `totals = false` if not";
            keys.problems.warn(&skills.place, format!("what he has learnt raises his {}: {remedy}", raised.join(", ")));
        }

        let [ps, _, pe] = attributes;
        let mut abilities = Row::default();
        if supernatural.is_some() {
            abilities
                .knacks
                .insert("punch".to_owned(), Knack { dice: supernatural_punch(keys, ps), ..Knack::default() });
            notes.push(SUPERNATURAL_NOTE.to_owned());
        }
        let mdc = points(keys, "mdc");
        for key in ["hit_points", "sdc"].into_iter().filter(|key| mdc.is_some() && is_typed(key)) {
            let remedy = format!("set `{key} = \"none\"`, or if the M.D.C. is worn write `armor = {{ mdc = 60 }}`");
            keys.error("mdc", format!("a Mega-Damage creature has `mdc` in place of `{key}`: {remedy}"));
        }
        let mega = mdc.is_some();
        let flesh = mdc.or_else(|| points(keys, "hit_points")).unwrap_or_else(|| Dice::fixed(pe + 7 * level / 2));
        Body {
            attributes,
            mega,
            hit_points: flesh.mean(),
            health: if mega { flesh } else { flesh.plus(&sdc) },
            abilities,
        }
    }
}

/// The kind and the number of a P.S. such as `"supernatural 30"` or `"30 (supernatural)"`.
fn kind_of_strength(keys: Keys<'_>) -> Option<(String, i32)> {
    let text = keys.get("ps").filter(|node| node.value.as_whole().is_none())?.as_text()?.replace(['(', ')'], " ");
    let [first, last] = text.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let read =
        |kind: &str, number: &str| Some((kind.to_owned(), number.parse::<u8>().ok().filter(|&it| it > 0)?.into()));
    read(first, last).or_else(|| read(last, first))
}

fn supernatural_strength(keys: Keys<'_>) -> Option<i32> {
    kind_of_strength(keys).filter(|(kind, _)| same_name(kind, "supernatural")).map(|(_, ps)| ps)
}

fn plain_strength(keys: Keys<'_>) -> i32 {
    let Some((kind, ps)) = kind_of_strength(keys) else { return keys.int("ps") };
    keys.error("ps", format!("`{kind}` strength is not modelled, and only `supernatural` is: {OWN_PUNCH}"));
    ps
}

fn supernatural_punch(keys: Keys<'_>, ps: i32) -> Option<DamageDice> {
    let Some(&(_, dice, is_mega)) = SUPERNATURAL_PUNCHES.iter().find(|&&(highest, ..)| ps <= highest) else {
        keys.error("ps", format!("the table of supernatural strength ends below his P.S. of {ps}: {OWN_PUNCH}"));
        return None;
    };
    Some(DamageDice { dice: dice.parse().expect("the table holds dice"), is_mega: Some(is_mega) })
}

/// The keys of his sheet that have no effect in melee.
pub fn unused(keys: Keys<'_>) -> Vec<String> {
    let numbers = IDLE_NUMBERS.iter().filter_map(|(key, name)| Some(format!("{name} {}", keys.whole(key)?)));
    let has_words = |key: &&str| keys.list(key).iter().filter_map(|node| node.text(key, keys.problems)).count() > 0;
    numbers.chain(IDLE_WORDS.into_iter().filter(has_words).map(str::to_owned)).collect()
}
