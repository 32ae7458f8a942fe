use proptest::prelude::*;
use serde_json::{Value, json};

use super::record::{Amount, Workload};
use super::*;
use crate::study::pairing::Pairing;

const SHARDS: [&str; 2] = [
    include_str!("../../../tests/formats/shard-1/1-of-2.json"),
    include_str!("../../../tests/formats/shard-1/2-of-2.json"),
];

#[test]
fn the_parts_share_out_each_block_once() {
    let who = Pairing { a: "A".into(), b: "B".into(), level_a: 1, level_b: 1, ..Pairing::default() };
    for (each, matchups, of) in [(1, 1, 3), (50, 3, 7), (10, 5, 2), (95, 4, 100), (41, 2, 1)] {
        let amount = Amount::Duels { each, block: 10 };
        let plan = Workload { amount, rolls_every_die: false, matchups: vec![who.clone(); matchups] };
        let shares = (1..=of).flat_map(|index| plan.share(Part { index, of }));
        let shared: Vec<_> = shares.flat_map(|(matchup, blocks)| blocks.map(move |block| (matchup, block))).collect();
        let all = (0..matchups).flat_map(|matchup| (0..each.div_ceil(10)).map(move |block| (matchup, block)));
        assert_eq!(shared, all.collect::<Vec<_>>());
    }
}

#[test]
fn a_shard_cut_anywhere_is_refused_as_truncated() {
    let whole = SHARDS[0].trim_end();
    assert!(Shard::parse("one.json", whole).is_ok());
    for length in (0..whole.len()).step_by(41).filter(|&length| whole.is_char_boundary(length)) {
        let refusal = Shard::parse("one.json", &whole[..length]).unwrap_err().to_string();
        assert!(refusal.contains("one.json is truncated"), "{length}: {refusal}");
    }
}

const WITH_CHECKSUM: &str = include_str!("../../../tests/formats/shard-1-checksum/1-of-2.json");

#[test]
fn any_changed_digit_is_refused() {
    assert!(Shard::parse("one.json", WITH_CHECKSUM).is_ok());
    let digits: Vec<_> = WITH_CHECKSUM.match_indices(|letter: char| letter.is_ascii_digit()).collect();
    assert!(digits.len() > 500);
    for &(at, digit) in digits.iter().step_by(3) {
        let mut changed = WITH_CHECKSUM.to_owned();
        changed.replace_range(at..=at, if digit == "1" { "2" } else { "1" });
        assert!(Shard::parse("one.json", &changed).is_err(), "the digit at byte {at}");
    }
}

#[test]
fn a_checksum_outlasts_a_change_of_layout() {
    let mut shard: Value = serde_json::from_str(WITH_CHECKSUM).unwrap();
    shard.sort_all_objects();
    let text = format!("{shard:#}").replace('\n', "\r\n").replace("Jabber", "\\u004aabber").replace("0.99", "9.9e-1");
    assert_eq!(Shard::parse("one.json", &text).err().map(|error| error.to_string()), None);
}

/// The path of every value in a document. Long lists give only their first few, so that no kind crowds out the rest.
fn pointers(value: &Value, at: &str, all: &mut Vec<String>) {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => items.iter().take(2).enumerate().map(|(at, item)| (at.to_string(), item)).collect(),
        Value::Object(map) if !at.ends_with("inputs") => map.iter().map(|(key, item)| (key.clone(), item)).collect(),
        _ => Vec::new(),
    };
    for (key, child) in children {
        all.push(format!("{at}/{key}"));
        pointers(child, &format!("{at}/{key}"), all);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_changed_value_is_refused_or_gives_shares_that_add_up(
        place: prop::sample::Index,
        value in prop::sample::select(vec![
            json!(0), json!(1), json!(3), json!(-1), json!(u32::MAX), json!(i32::MIN), json!(u64::MAX), json!(1e300),
            json!(""), json!("b"), json!([]), json!({}), json!(null),
        ]),
    ) {
        let mut shards = SHARDS.map(|text| serde_json::from_str::<Value>(text).unwrap());
        let mut all = Vec::new();
        pointers(&shards[0], "", &mut all);
        let mut merger = Merger::default();
        for shard in &mut shards {
            shard.pointer_mut(place.get::<String>(&all)).into_iter().for_each(|found| *found = value.clone());
            merger.add("shard.json", Shard::parse("shard.json", &shard.to_string()));
        }
        if let Ok(Merged { results, gate, .. }) = merger.finish() {
            prop_assert!(results.matchups.iter().all(|it| (it.win_a + it.win_b + it.draw - 1.0).abs() < 1e-9));
            prop_assert_eq!(gate.judge(&results).is_some(), !gate.expectations.is_empty());
        }
    }
}
