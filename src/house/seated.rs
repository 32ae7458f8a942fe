//! The house of one fight: the rules of all its fighters, sorted by whom they are for and when they act.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::formula::{Expression, Formula};
use super::lexicon::{Lexicon, Occasion, Role};
use super::memo::{Layout, Memo, told_apart};
use super::rule::{Clause, Effect, Grant, Granted, Held, Rule, Track};
use crate::dice::Dice;
use crate::duel::{Counter, Incident, Look, Name, Seat, Seats, Side, Slates, Terms, Variable, Vital};
use crate::tactic::Tactic;

/// What stands before a rule's name in the name of the incident that counts how often it fired.
pub const FIRED: &str = "rules.";

/// What the house must know of the fighter in one seat.
pub struct Resident<'a> {
    rules: &'a [Held],
    tactic: &'a Tactic,
    level: i32,
    max_health: i32,
    /// The most that his health and his armour can be.
    full: [i32; 2],
}

impl<'a> Resident<'a> {
    pub fn new(rules: &'a [Held], tactic: &'a Tactic, level: i32, health: &Dice, armor: i32) -> Resident<'a> {
        Resident { rules, tactic, level, max_health: health.mean().max(1), full: [health.max().max(1), armor] }
    }
}

/// The lines that hold for one fighter, by their slots.
#[derive(Clone, Debug)]
pub(super) struct Lines {
    pub modifiers: Vec<Vec<Line<Formula>>>,
    pub triggers: Vec<Vec<Line<Vec<Effect>>>>,
    pub bans: Vec<Line<bool>>,
    pub level: i32,
    pub max_health: i32,
    pub full: [i32; 2],
}

#[derive(Clone, Debug)]
pub(super) struct Line<T> {
    /// Its rule's place in the house.
    pub rule: usize,
    pub condition: Formula,
    pub then: T,
}

#[derive(Clone, Debug)]
pub struct House {
    pub(super) lexicon: &'static Lexicon,
    pub(super) rules: Vec<Arc<Rule>>,
    pub(super) layout: Layout,
    /// By seat. It is empty if nobody has a rule.
    pub(super) lines: Arc<[Lines]>,
    /// A bit for each moment at which anything happens, and for each number that anything modifies.
    moments: u64,
    numbers: u64,
    has_bans: bool,
    forbids_outright: bool,
    seats: usize,
    first_incident: u8,
    incident_names: Vec<String>,
    /// Who holds what, which with the layout is all that the lines are made from.
    holders: Vec<(Vec<Held>, i32)>,
}

impl Hash for House {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.holders, &self.layout).hash(state);
    }
}

impl House {
    /// The rules' incidents are numbered after those of the system's `terms`.
    pub fn new(lexicon: &'static Lexicon, residents: &[Resident<'_>], terms: &Terms, max_rounds: u32) -> House {
        let mut rules: Vec<Arc<Rule>> = Vec::new();
        for held in residents.iter().flat_map(|resident| resident.rules) {
            if !rules.contains(&held.rule) {
                rules.push(Arc::clone(&held.rule));
            }
        }
        let of_tactics = residents.iter().flat_map(|resident| resident.tactic.conditions());
        let expressions: Vec<&Expression> = expressions(&rules).chain(of_tactics).collect();
        // A study may set a fighter against his own former self, whose rule of the same name has the same tracks.
        let is_first = |&(at, rule): &(usize, &Arc<Rule>)| rules[..at].iter().all(|other| other.name != rule.name);
        let tracks = rules.iter().enumerate().filter(is_first).flat_map(|(_, rule)| &rule.tracks);
        let layout = Layout::new(tracks, &expressions, max_rounds);

        let seated = residents.iter().filter(|_| !rules.is_empty());
        let mut lines: Vec<Lines> = seated.clone().map(|resident| Lines::new(lexicon, &rules, resident)).collect();
        if let ([a, b], [of_a, of_b]) = (residents, &mut lines[..]) {
            of_a.cut_into_steps([a, b]);
            of_b.cut_into_steps([b, a]);
        }
        let timed = layout.tracks.iter().flat_map(|(track, _)| track.reset.iter().chain(&track.count_down));
        let moments = rules.iter().flat_map(|rule| &rule.triggers).map(|it| &it.slot).chain(timed);
        let numbers = rules.iter().flat_map(|rule| &rule.modifiers).map(|it| &it.slot);
        House {
            lexicon,
            lines: lines.into(),
            moments: moments.fold(0, |bits, slot| bits | 1 << (slot / 2)),
            numbers: numbers.fold(0, |bits, slot| bits | 1 << (slot / 2)),
            has_bans: rules.iter().any(|rule| !rule.bans.is_empty()),
            forbids_outright: rules.iter().flat_map(|rule| &rule.bans).any(|ban| ban.then),
            seats: residents.len(),
            first_incident: Incident::own(terms.incidents.len() as u8).0,
            incident_names: rules.iter().map(|rule| format!("{FIRED}{}", rule.name)).collect(),
            holders: seated.map(|resident| (resident.rules.to_vec(), resident.level)).collect(),
            layout,
            rules,
        }
    }

    /// Whether nobody has a rule.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    #[inline]
    pub fn hears(&self, moment: impl Into<u8>) -> bool {
        self.moments >> moment.into() & 1 == 1
    }

    #[inline]
    pub fn modifies(&self, number: impl Into<u8>) -> bool {
        self.numbers >> number.into() & 1 == 1
    }

    #[inline]
    pub fn has_bans(&self) -> bool {
        self.has_bans
    }

    /// Whether any rule has a `forbid`.
    #[inline]
    pub fn forbids_outright(&self) -> bool {
        self.forbids_outright
    }

    /// Whether any rule reads or changes a variable that passes `test`.
    pub fn touches(&self, test: impl Fn(Variable) -> bool) -> bool {
        expressions(&self.rules).any(|it| it.reads(&test)) || self.changes(&test)
    }

    /// Whether any rule reads this fact, of either fighter.
    pub fn reads_fact(&self, fact: impl Into<u8> + Copy) -> bool {
        self.touches(|variable| matches!(variable, Variable::Fact { fact: it, .. } if it == fact.into()))
    }

    pub fn changes(&self, test: impl Fn(Variable) -> bool) -> bool {
        self.rules.iter().flat_map(|rule| rule.effects()).filter_map(Effect::target).any(test)
    }

    /// For each face of a d20 that rules read as this variable, the lowest that they cannot tell from it.
    pub fn faces(&self, variable: impl Into<u8>) -> [i8; 21] {
        if self.is_empty() {
            return [1; 21];
        }
        let told = told_apart(&Vec::from_iter(expressions(&self.rules)), Variable::System(variable.into()), 1..=20);
        std::array::from_fn(|face| 1 + told.iter().position(|it| *it == told[face.max(1) - 1]).unwrap_or(0) as i8)
    }

    /// Faces of which each is told from all others.
    pub fn every_face() -> [i8; 21] {
        std::array::from_fn(|face| face as i8)
    }

    pub fn start<S: Seat>(&self, memo: &mut Memo<S>) {
        self.layout.start(memo, self.seats);
    }

    #[inline]
    pub fn end_round<S: Seat>(&self, memo: &mut Memo<S>) {
        self.layout.end_round(memo);
    }

    /// A memo's slates, unless nothing is ever written on them.
    pub fn slates<'m>(&self, memo: &'m mut Memo<Side>) -> Option<&'m mut Slates<Side>> {
        (!self.layout.tracks.is_empty() || self.keeps_last()).then_some(&mut memo.slates)
    }

    pub fn slate_bits(&self) -> u64 {
        self.layout.slate_bits()
    }

    pub fn tells_rounds_apart(&self) -> bool {
        self.layout.tells_rounds_apart()
    }

    #[inline]
    pub fn keeps_last(&self) -> bool {
        self.layout.keeps_last()
    }

    /// He has ended an attack, or has done something else with his turn.
    #[inline]
    pub fn note_last<S: Seat>(&self, memo: &mut Memo<S>, seat: S, name: Name, hit: bool) {
        if self.keeps_last() {
            self.layout.note_last(memo, seat, name, hit);
        }
    }

    /// What the house of a duel between two of these fighters would remember.
    pub fn recast<S: Seat>(&self, memo: &Memo<S>, pair: [S; 2], duel: &House) -> Memo<Side> {
        self.layout.recast(memo, pair, &duel.layout)
    }

    /// The place of the rule that grants this, and the grant as that rule has it. A lent one may be in no rule here, or
    /// in a study's other version of its own.
    pub(super) fn grant(&self, granted: &Granted) -> Option<(usize, &Grant)> {
        let is_it = |rule: &Arc<Rule>| match granted.is_lent {
            true => rule.name == granted.rule.name,
            false => Arc::ptr_eq(rule, &granted.rule) || *rule == granted.rule,
        };
        let rule = self.rules.iter().position(is_it)?;
        Some((rule, self.rules[rule].grants.get(granted.place)?))
    }

    /// Whether the rule that grants this is in the fight.
    pub fn offers(&self, granted: &Granted) -> bool {
        self.grant(granted).is_some()
    }

    /// How many in these seats have a rule.
    #[inline(never)]
    pub(super) fn holders_among<S: Seat>(&self, seats: Seats<S>, rule: Name) -> i32 {
        let has_it = |seat: &S| self.holders[seat.number()].0.iter().any(|held| held.rule.key == rule);
        seats.iter().filter(has_it).count() as i32
    }

    /// The name of the rule that keeps a track.
    pub(super) fn keeper_of(&self, track: &Track) -> &str {
        self.rules.iter().find(|rule| rule.tracks.contains(track)).map_or("", |rule| &rule.name)
    }

    pub(super) fn incident(&self, rule: usize) -> Incident {
        Incident(self.first_incident + rule as u8)
    }

    pub fn incident_name(&self, incident: Incident) -> Option<&str> {
        Some(&self.incident_names[usize::from(incident.0.checked_sub(self.first_incident)?)])
    }

    /// His tracks that are not at their start, each after a comma, for a narration's line of status.
    pub fn status<S: Seat>(&self, memo: &Memo<S>, seat: S) -> String {
        let values =
            self.layout.tracks.iter().enumerate().map(|(at, (track, _))| (track, self.layout.get(memo, seat, at)));
        values
            .filter(|(track, value)| *value != track.start)
            .map(|(track, value)| format!(", {} {value}", track.label))
            .collect()
    }

    pub fn heals(&self) -> bool {
        self.rules.iter().flat_map(|rule| rule.effects()).any(|it| matches!(it, Effect::Shift { may_rise: true, .. }))
    }

    /// How the rules of a duel look at its counters.
    pub fn looks(&self) -> Vec<Look> {
        let mut looks = Vec::new();
        for (side, lines) in Side::BOTH.into_iter().zip(&*self.lines) {
            let modifiers = lines.modifiers.iter().flatten().flat_map(|line| [&line.condition, &line.then]);
            let triggers = lines.triggers.iter().flatten();
            let triggers = triggers.flat_map(|it| it.then.iter().filter_map(Effect::formula).chain([&it.condition]));
            let lent = self.rules.iter().flat_map(|rule| &rule.grants).filter(|grant| grant.is_for_anyone);
            let grants = self.holders[side as usize].0.iter().flat_map(|held| &held.rule.grants).chain(lent);
            let grants = grants.flat_map(|it| it.effects.iter().filter_map(Effect::formula).chain([&it.legal]));
            for formula in modifiers.chain(triggers).chain(grants).chain(lines.bans.iter().map(|it| &it.condition)) {
                self.add_looks(formula, side, &mut looks);
            }
        }
        looks
    }

    fn add_looks(&self, formula: &Formula, side: Side, looks: &mut Vec<Look>) {
        let constant = |variable| self.constant([side, side.foe()], variable).unwrap_or(0).into();
        formula.looks(side, &constant, looks);
    }

    #[inline]
    pub(super) fn constant<S: Seat>(&self, pair: [S; 2], variable: Variable) -> Option<i32> {
        match variable {
            Variable::Level { foe } => Some(self.lines[pair[usize::from(foe)].number()].level),
            Variable::MaxHealth { foe } => Some(self.lines[pair[usize::from(foe)].number()].max_health),
            _ => None,
        }
    }

    /// The rule that multiplies a duel's states and regimes most.
    pub fn costliest_rule(&self) -> Option<&str> {
        let cost = |rule: &Arc<Rule>| {
            let mut looks = Vec::new();
            rule.formulas().for_each(|formula| self.add_looks(formula, Side::A, &mut looks));
            let values = looks.iter().filter(|look| matches!(look, Look::Value(_))).count().min(2) as u32;
            let rounds = Layout::new([].into_iter(), &Vec::from_iter(expressions(std::slice::from_ref(rule))), 100);
            // In bits, roughly: each fighter has the tracks, and a counter has some dozens of values.
            2 * rule.bits() + 5 * values + (1 + looks.len()).ilog2() + 4 * u32::from(rounds.tells_rounds_apart())
        };
        self.rules.iter().rev().max_by_key(|rule| cost(rule)).map(|rule| rule.name.as_str())
    }
}

fn expressions(rules: &[Arc<Rule>]) -> impl Iterator<Item = &Expression> {
    rules.iter().flat_map(|rule| rule.formulas()).flat_map(Formula::expressions)
}

impl Lines {
    /// His own rules come in his order, and then what the others' rules have for anyone.
    fn new(lexicon: &Lexicon, rules: &[Arc<Rule>], resident: &Resident<'_>) -> Lines {
        let mut lines = Lines {
            modifiers: vec![Vec::new(); 2 * lexicon.numbers.len()],
            triggers: vec![Vec::new(); 2 * lexicon.moments.len()],
            bans: Vec::new(),
            level: resident.level,
            max_health: resident.max_health,
            full: resident.full,
        };
        let own = resident.rules.iter().map(|held| (&held.rule, Some(held)));
        let lacks = |rule: &&Arc<Rule>| resident.rules.iter().all(|held| held.rule.name != rule.name);
        for (rule, held) in own.chain(rules.iter().filter(lacks).map(|rule| (rule, None))) {
            let at = rules.iter().position(|other| other == rule).expect("the house has every rule");
            for clause in &rule.modifiers {
                lines.modifiers[clause.slot].extend(line(clause, at, held, Some(&lexicon.numbers[clause.slot / 2])));
            }
            for clause in &rule.triggers {
                lines.triggers[clause.slot].extend(line(clause, at, held, Some(lexicon.moment(clause.slot).0)));
            }
            lines.bans.extend(rule.bans.iter().filter_map(|clause| line(clause, at, held, None)));
        }
        lines
    }

    /// For the first of a duel's `pair`.
    fn cut_into_steps(&mut self, pair: [&Resident<'_>; 2]) {
        let constant = |variable| match variable {
            Variable::Level { foe } => pair[usize::from(foe)].level.into(),
            Variable::MaxHealth { foe } => pair[usize::from(foe)].max_health.into(),
            _ => 0,
        };
        let full = |counter: Counter| pair[counter.side() as usize].full[usize::from(counter.vital() == Vital::Armor)];
        let modifiers = self.modifiers.iter_mut().flatten().flat_map(|it| [&mut it.condition, &mut it.then]);
        let triggers = self.triggers.iter_mut().flatten();
        let triggers =
            triggers.flat_map(|it| it.then.iter_mut().filter_map(Effect::formula_mut).chain([&mut it.condition]));
        for formula in modifiers.chain(triggers).chain(self.bans.iter_mut().map(|it| &mut it.condition)) {
            formula.cut_into_steps(&constant, &full);
        }
    }
}

/// A clause as it holds for a fighter who has `held` its rule, or lacks it.
fn line<T: Clone>(
    clause: &Clause<T>,
    rule: usize,
    held: Option<&Held>,
    occasion: Option<&Occasion>,
) -> Option<Line<T>> {
    let is_foes = clause.slot % 2 == 1;
    let is_his_attack = occasion.is_some_and(|it| match it.role {
        Role::Attacker => !is_foes,
        Role::Defender => is_foes,
        Role::Alone | Role::Chooser => false,
    });
    let only = if clause.is_for_anyone { None } else { held?.only.clone().filter(|_| is_his_attack) };
    let condition = only.into_iter().fold(clause.condition.clone(), |it, only| Formula::Plain(only).and(it));
    Some(Line { rule, condition, then: clause.then.clone() })
}
