//! The house rules in force: what each says, and how often it fired for whom.

use super::schedule::{Appearance, Schedule};
use super::tallies;
use crate::report::chart::{Colour, FEW, HeatCell, Plot, Shading};
use crate::report::columns::Columns;
use crate::report::frame::{Aggregate, Frame, FrameRow};
use crate::report::page::{Block, Section};
use crate::report::words::{FIRING, listing, name};
use crate::report::{number, text};
use crate::study::in_force::RuleInForce;

const FIRED: &str = "fired_a_duel";

/// The mean firings for each value of the keys, over the appearances in which he has the `rule`.
fn firings(schedule: &Schedule, keys: &[&str]) -> Frame {
    let results = schedule.results;
    let counted = |it: &Appearance, rule: &RuleInForce| {
        let holds =
            |side| results.members(&it.matchup.pairing, side).iter().any(|it| rule.is_held_by(&it.name, it.level));
        rule.fired(&it.matchup.tally, it.side, holds).map(|weight| it.a_duel(weight))
    };
    let records =
        results.house_rules.iter().enumerate().flat_map(|(at, rule)| {
            schedule.appearances.iter().filter_map(move |it| Some((it, (at, counted(it, rule)?))))
        });
    let columns = tallies::keyed(records).whole("rule", |(_, (at, _))| at).real(FIRED, |(_, (_, times))| times);
    columns.frame().aggregate(keys, Aggregate::Mean, &[FIRED])
}

fn rule_names<'a>(schedule: &Schedule<'a>) -> Vec<&'a str> {
    schedule.results.house_rules.iter().map(|rule| rule.name.as_str()).collect()
}

/// The tidy table, if any rule is in force.
pub fn frame(schedule: &Schedule) -> Option<Frame> {
    schedule.results.house_rules.first()?;
    let frame = firings(schedule, &["rule", "fighter", "stage"]).with_names("rule", &rule_names(schedule));
    Some(frame.with_names("fighter", &schedule.names).named("house_rules"))
}

pub fn finding(schedule: &Schedule) -> Option<String> {
    let results = schedule.results;
    let has_fired = |rule: &&RuleInForce| rule.has_fired(results.matchups.iter().map(|it| &it.tally));
    let (fired, idle): (Vec<&RuleInForce>, Vec<&RuleInForce>) = results.house_rules.iter().partition(has_fired);
    let idle = idle.iter().map(|rule| format!("{} (NEVER fired)", name(&rule.name)));
    listing("House rules in force:", idle.chain(fired.iter().map(|rule| name(&rule.name))), 2 * FEW)
}

pub fn section(schedule: &Schedule) -> Section {
    let (results, fight) = (schedule.results, schedule.results.fight());
    if results.house_rules.is_empty() {
        return Section::new("", []);
    }
    let cast = schedule.cast();
    let told = |rule: &RuleInForce| {
        let holder = |(who, levels): (&String, &Vec<i32>)| {
            let sheets = cast.iter().find(|sheets| sheets[0].name == *who);
            let is_always = sheets.is_none_or(|sheets| sheets.len() == levels.len());
            if is_always { name(who) } else { format!("{} at {}", name(who), number::levels(levels)) }
        };
        let is_everyones = cast.iter().flatten().all(|sheet| rule.is_held_by(&sheet.name, sheet.level));
        let holders = text::listed(&Vec::from_iter(rule.holders.iter().map(holder)), FEW);
        format!("{}, for {}: {}", name(&rule.name), if is_everyones { "everyone" } else { &holders }, rule.text)
    };
    let texts = Block::List(results.house_rules.iter().map(told).collect());

    let firings = firings(schedule, &["rule", "fighter"]);
    let by_rule = firings.groups(&["rule"]);
    let rules = rule_names(schedule);
    let columns = Columns::new(&by_rule).shown("House rule", |rows| name(rules[rows[0].index("rule")]));
    let whose = |row: &FrameRow| schedule.name(row.index("fighter"));
    let (columns, chart) = if schedule.names.len() <= FEW {
        let column = |columns: Columns<_>, fighter: usize| {
            columns.maybe_shown(schedule.name(fighter), |rows: &Vec<FrameRow>| {
                rows.iter().find(|row| row.index("fighter") == fighter).map(|row| number::firings(row.number(FIRED)))
            })
        };
        ((0..schedule.names.len()).fold(columns, column), Block::default())
    } else {
        let times = |rows: &[FrameRow]| Vec::from_iter(rows.iter().map(|row| row.number(FIRED)));
        let columns = columns
            .maybe_shown("Least", |rows| times(rows).into_iter().reduce(f64::min).map(number::firings))
            .maybe_shown("Most", |rows| times(rows).into_iter().reduce(f64::max).map(number::firings))
            .shown("Never for", |rows| {
                text::listed(&Vec::from_iter(rows.iter().filter(|row| row.number(FIRED) == 0.0).map(whose)), 3)
            });
        (columns, heat(schedule, &firings))
    };
    let whom = if results.has_crowds() { "each side" } else { "each fighter" };
    let caption = format!("How often each rule fired in a {fight}, for {whom} who has it");
    let blocks = [texts.printed(), columns.table().captioned(caption).printed(), chart, Block::text(FIRING)];
    Section::new("Do the house rules matter?", blocks)
}

fn heat(schedule: &Schedule, firings: &Frame) -> Block {
    let cell = |row: FrameRow| {
        let times = row.number(FIRED);
        // Shading by the root keeps rare rules visible beside common ones.
        let cell = HeatCell { interval: None, value: times.sqrt(), text: number::firings(times), is_undecided: false };
        (row.index("fighter"), row.index("rule"), cell)
    };
    let most = firings.rows().map(|row| row.number(FIRED)).fold(1.0, f64::max);
    let shading = Shading::Rising { colour: Colour(0x41566e), most: most.sqrt() };
    let plot = Plot::heat(&schedule.names, ("", rule_names(schedule)), shading, firings.rows().map(cell));
    let caption = format!("Times in a {}. A blank is one who lacks the rule.", schedule.results.fight());
    Block::chart("house-rules", "How often each house rule fired", &caption, plot)
}
