//! What the tests of every system's rules share.

use std::any::Any;

use super::{Duellist, Rulings, Seated, System};
use crate::duel::Rules;
use crate::duel::scripted::Play;
use crate::house::{Vocabulary, carried};
use crate::input::field::table;
use crate::input::{Keys, Node, Problems, form};
use crate::tactic::{Tactic, Words};

/// A fighter of these keys, in a scenario whose other lines are `rest`; or the errors.
pub fn read<F: Any + Clone>(system: &System, keys: &str, level: i32, rest: &str) -> Result<F, String> {
    let mut root = (system.content)().clone();
    root.patch(&Node::parse("test", &format!("fighter = {{ {keys} }}\n{rest}")).unwrap());
    let problems = Problems::default();
    let form = form! { "test": "fighter" => table((system.fighter_form)().clone()), ""; "house_rules" => carried(), ""; "rulings" => table(system.rulings_form()), ""; };
    let root = Keys { node: &root, form: &form.and((system.content_form)().clone()), problems: &problems };
    let book = (system.read)(root, &Rulings::read(root, system.rulings));
    let fighter = book.fighter(root.table("fighter").unwrap(), level);
    drop(book);
    problems.finish().map_err(|errors| errors.to_string())?;
    Ok((&*fighter as &dyn Any).downcast_ref::<F>().unwrap().clone())
}

/// The rules for two fighters who may choose anything.
pub fn rules<F: Duellist>([a, b]: [F; 2]) -> F::Duel {
    let tactic = &Tactic::Optimal { without: Vec::new() };
    F::duel(&[&a, &b].map(|fighter| Seated { fighter, tactic, level: 1 }), 100)
}

/// A tactic's variable, as the decider sees it in an entry for `action`.
pub fn sees<R: Rules>(system: &System, play: &Play<R>, variable: &str, action: &str) -> i32 {
    let variable = Vocabulary::new(system.lexicon, Vec::new()).variable(variable).unwrap();
    play.rules.variable(&play.state, variable, play.action(action).unwrap(), &mut { play.table.counters })
}
