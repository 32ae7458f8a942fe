//! A scenario's `[rules]`, and which of them each fighter holds.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use super::fields::is_for_anyone;
use super::formula::Expression;
use super::lexicon::Lexicon;
use super::memo::TRACK_BITS;
use super::read;
use super::rule::{Granted, Held, Rule};
use super::vocabulary::{Coined, Vocabulary};
use crate::duel::{Name, Variable};
use crate::input::{Entry, Keys, Node, Problems, Shelf, Value, same_name};
use crate::tactic::{Condition, Operator};

const KEY: &str = "house_rules";
/// The most rules that a scenario may have in force. Each needs an incident, and an incident must fit in a byte.
const MAX_IN_FORCE: usize = 100;
const MAX_DEFINED: usize = 1000;

/// The `house_rules` of a piece of content. They are looked up when a fighter comes to have it.
#[derive(Clone, Debug, Default)]
pub struct Carried(Vec<Node>);

impl Carried {
    pub fn read(keys: Keys<'_>) -> Carried {
        Carried(keys.list(KEY).to_vec())
    }

    pub fn extend(&mut self, other: &Carried) {
        self.0.extend_from_slice(&other.0);
    }

    pub fn names(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|node| node.value.as_word())
    }
}

/// The rules themselves are hashed with the fighter who holds them.
impl Hash for Carried {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// `M` is what the system makes of a granted move.
pub struct Rulebook<'a, M> {
    pub vocabulary: Rc<Vocabulary>,
    shelf: Shelf<'a, (Arc<Rule>, Vec<M>)>,
    everyones: Carried,
    /// The rules that grant or forbid a choice to anyone. A fighter is made before his foes are known, so he is made
    /// ready for them all.
    lenders: Carried,
    /// The rules that some fighter holds. A fight may have to keep the tracks of them all.
    in_force: RefCell<Vec<Arc<Rule>>>,
}

impl<'a, M: 'a> Rulebook<'a, M> {
    /// `actions` has every name that a tactic could list if there were no rules.
    pub fn new(
        root: Keys<'a>,
        lexicon: &'static Lexicon,
        actions: Vec<String>,
        read_move: fn(&str, Keys<'_>) -> M,
    ) -> Rulebook<'a, M> {
        let mut vocabulary = Vocabulary::new(lexicon, actions);
        let mut named = Vec::new();
        if root.problems.is_thorough() {
            mentions(root.node, &mut named);
        }
        if let Some(extra) = root.section("rules").get(MAX_DEFINED) {
            root.problems.error(&extra.place, format!("too many rules: keep them within {MAX_DEFINED}"));
        }
        let mut lenders = Carried::default();
        for Entry { key: rule, node, place } in root.section("rules").iter().take(MAX_DEFINED) {
            // A study may take a rule away, and then what a tactic says of it is skipped.
            let is_dormant = root.problems.is_thorough() && !named.iter().any(|name| same_name(name, rule));
            let coined = |key| {
                let coin = |entry: &Entry| Coined { name: entry.key.clone(), rule: rule.clone(), is_dormant };
                node.entries_of(key).iter().map(coin)
            };
            vocabulary.grants.extend(["moves", "actions", "reactions"].into_iter().flat_map(coined));
            vocabulary.tracks.extend(coined("tracks"));
            vocabulary.dormant.extend(is_dormant.then(|| rule.clone()));
            if !is_dormant && lends(node) {
                lenders.0.push(Node { value: Value::Text(rule.clone()), place: place.clone() });
            }
        }
        // A variant keeps the lenders that nobody in it has, since it may fight one who has. They must hide no other.
        if lenders.0.len() > 1 && !root.problems.is_thorough() {
            mentions(root.node, &mut named);
            lenders.0.sort_by_key(|rule| !named.iter().any(|name| same_name(name, &rule.value.as_word())));
        }
        vocabulary.has_lenders = !lenders.0.is_empty();
        let vocabulary = Rc::new(vocabulary);
        let words = Rc::clone(&vocabulary);
        let shelf = Shelf::new(root, "rules", move |name, keys| {
            let (rule, moves) = read::rule(name, keys, &words, read_move);
            (Arc::new(rule), moves)
        });
        Rulebook { vocabulary, shelf, everyones: Carried::read(root), lenders, in_force: RefCell::default() }
    }

    /// The rules of everyone, and then those under this fighter's own key.
    pub fn holdings<'b>(&'b self, fighter: Keys<'b>) -> Holdings<'b, 'a, M> {
        let mut holdings = Holdings { book: self, problems: fighter.problems, held: Vec::new(), sources: Vec::new() };
        holdings.add(&self.everyones);
        holdings.add(&Carried::read(fighter));
        holdings
    }

    fn enforce(&self, rule: &Arc<Rule>, node: &Node, problems: &Problems) {
        let mut in_force = self.in_force.borrow_mut();
        if in_force.iter().any(|other| Arc::ptr_eq(other, rule)) {
            return;
        }
        in_force.push(Arc::clone(rule));
        if in_force.len() > MAX_IN_FORCE {
            problems.error(&node.place, format!("too many rules are in force: keep them within {MAX_IN_FORCE}"));
        } else if in_force.iter().map(|rule| rule.bits()).sum::<u32>() > TRACK_BITS {
            let remedy = "lower the `max` of the largest, or use fewer rules in one scenario";
            problems.error(&node.place, format!("with this rule, the tracks in force have too many values: {remedy}"));
        }
    }
}

/// Whether any choice that a rule grants or forbids is for anyone.
fn lends(rule: &Node) -> bool {
    let grants = ["actions", "reactions"].into_iter().flat_map(|key| rule.entries_of(key)).map(|entry| &entry.node);
    grants.chain(rule.get("forbid").map_or(&[][..], Node::items)).any(is_for_anyone)
}

/// Every name in any `house_rules`.
fn mentions(node: &Node, named: &mut Vec<String>) {
    for entry in node.entries() {
        if same_name(&entry.key, KEY) {
            named.extend(entry.node.items().iter().map(|item| item.value.as_word()));
        } else {
            entry.node.items().iter().for_each(|item| mentions(item, named));
        }
    }
}

/// One fighter's rules, while they are gathered from all that carries any.
pub struct Holdings<'b, 'a, M> {
    book: &'b Rulebook<'a, M>,
    problems: &'b Problems,
    held: Vec<Held>,
    /// For each of those, where it was first named, and the moves that it grants.
    sources: Vec<(Node, &'b [M])>,
}

impl<'b, M> Holdings<'b, '_, M> {
    pub fn add(&mut self, carried: &Carried) {
        self.add_for(carried, None);
    }

    /// Rules that hold for an attack of his only if it is made with one of these `moves`, and `variable` is not 0.
    pub fn add_with(&mut self, carried: &Carried, moves: Option<&[&str]>, variable: Option<u8>) {
        if !carried.0.is_empty() {
            let is_made = |name: &&str| Condition::Variable(Variable::Move(Name::of(name)));
            let either = |any, name| Condition::binary(Operator::Or, any, is_made(name));
            let is_any = moves.map_or(Condition::Number(1), |moves| moves.iter().fold(Condition::Number(0), either));
            let holds = variable.map_or(Condition::Number(1), |it| Condition::Variable(Variable::System(it)));
            self.add_for(carried, Some(Condition::binary(Operator::And, is_any, holds)));
        }
    }

    fn add_for(&mut self, carried: &Carried, only: Option<Expression>) {
        for node in carried.0.iter().take_while(|_| !self.problems.is_full()) {
            let Some((rule, moves)) = self.book.shelf.pick(node, self.problems) else { continue };
            self.book.enforce(rule, node, self.problems);
            match self.held.iter_mut().find(|held| Arc::ptr_eq(&held.rule, rule)) {
                // A rule that he has twice counts once, wherever either would.
                Some(held) => {
                    held.only = held.only.take().zip(only.clone()).map(|(x, y)| Condition::binary(Operator::Or, x, y));
                }
                None => {
                    self.held.push(Held { rule: Arc::clone(rule), only: only.clone() });
                    self.sources.push((node.clone(), moves));
                }
            }
        }
    }

    /// The moves that his rules grant, each with where its rule was named.
    pub fn moves(&self) -> impl Iterator<Item = (&Node, &'b M)> {
        self.sources.iter().flat_map(|(node, moves)| moves.iter().map(move |it| (node, it)))
    }

    /// The lenders that he lacks.
    fn lenders(&self) -> impl Iterator<Item = (&Node, &Arc<Rule>)> {
        let all = self.book.lenders.0.iter();
        let rules = all.filter_map(|node| Some((node, &self.book.shelf.pick(node, self.problems)?.0)));
        rules.filter(|(_, rule)| self.held.iter().all(|held| held.rule.name != rule.name))
    }

    /// Likewise the actions and the reactions, and after them those that other rules grant to anyone.
    pub fn grants(&self) -> impl Iterator<Item = (&Node, Granted)> {
        let own = self.held.iter().zip(&self.sources).map(|(held, (node, _))| (node, &held.rule, false));
        own.chain(self.lenders().map(|(node, rule)| (node, rule, true))).flat_map(|(node, rule, is_lent)| {
            let places = (0..rule.grants.len()).filter(move |&place| !is_lent || rule.grants[place].is_for_anyone);
            places.map(move |place| (node, Granted { rule: Arc::clone(rule), place, is_lent }))
        })
    }

    /// Whether a rule could ever forbid him this move on his own turn.
    pub fn may_forbid(&self, name: &str) -> bool {
        let lent = self.lenders().flat_map(|(_, rule)| &rule.bans).filter(|ban| ban.is_for_anyone);
        let mut bans = self.held.iter().flat_map(|held| &held.rule.bans).chain(lent);
        bans.any(|ban| {
            !ban.condition.is_ruled_out(&|variable| match variable {
                Variable::Move(other) | Variable::Choice(other) => Some((other == Name::of(name)).into()),
                _ => None,
            })
        })
    }

    pub fn finish(self) -> Vec<Held> {
        self.held
    }
}
