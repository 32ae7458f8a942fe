//! A fighter as a stat block.

use super::Excerpt;
use super::words::{sentence, titled};
use crate::duel::Sheet;
use crate::input::capitalised;

/// The facts that a book gathers on one line, with the words for each.
const BONUSES: [(&str, &str); 8] = [
    ("initiative", "initiative"),
    ("strike", "strike"),
    ("parry", "parry"),
    ("dodge", "dodge"),
    ("automatic dodge", "automatic dodge"),
    ("pull", "pull a punch"),
    ("roll", "roll with impact"),
    ("damage", "damage"),
];
/// The facts that a book labels otherwise.
const LABELS: [(&str, &str); 7] = [
    ("style", "Hand to Hand"),
    ("training", "Skills and training"),
    ("unused", "No effect in melee"),
    ("attacks", "Attacks per melee"),
    ("critical", "Critical strike"),
    ("knockout", "Knockout/stun"),
    ("pool", "Blocking Pool"),
];

pub fn stat_block(sheet: &Sheet) -> Excerpt {
    let bonus =
        |(fact, words): &(&str, &str)| Some(format!("{} to {words}", sheet.facts.get(*fact).filter(|it| *it != "+0")?));
    let mut bonuses: Vec<String> = BONUSES.iter().filter_map(bonus).collect();
    let mut rows = Vec::new();
    for (fact, value) in &sheet.facts {
        if !BONUSES.iter().any(|it| it.0 == fact) {
            let label = LABELS.iter().find(|it| it.0 == fact).map_or_else(|| capitalised(fact), |it| it.1.to_owned());
            rows.push([label, if fact == "style" { titled(value) } else { value.clone() }]);
        } else if !bonuses.is_empty() {
            rows.push(["Bonuses".to_owned(), sentence(&std::mem::take(&mut bonuses))]);
        }
    }
    rows.push(["Moves".to_owned(), capitalised(&sheet.moves.join(", ").replace('-', " "))]);
    Excerpt::new(
        format!("{}, level {}", sheet.name, sheet.level),
        sheet.notes.clone(),
        ["Statistic", "Value"],
        "",
        rows,
    )
}
