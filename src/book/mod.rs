//! Rules in a rulebook's words: level tables, move sets, house rules and stat blocks. `import` reads the first two back.

mod carried;
mod excerpt;
mod expression;
mod house_rule;
mod level_table;
mod moveset;
mod stat_block;
mod tables;
#[cfg(all(test, feature = "app"))]
mod tests;
mod words;

pub use carried::{HOUSE_RULE, rule_in};
pub use excerpt::Excerpt;
pub use house_rule::{GRANTS, grants, house_rule, rule_text};
pub use level_table::{NOT_MODELLED, STYLE_TITLE, TRAINING_TITLE, UNTRAINED, plural};
pub use moveset::{EFFECTS, MOVESET_TITLE, WEAPON_STYLE, effects};
pub use stat_block::stat_block;
pub use tables::{changed_tables, contents, table, used_tables};
pub use words::{NUMBERS, SOURCE, dice, is_on, joined, name_in, slug};
