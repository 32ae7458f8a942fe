use std::collections::BTreeMap;

use proptest::prelude::*;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Dice;

fn dice(text: &str) -> Dice {
    text.parse().unwrap_or_else(|why| panic!("{why}"))
}

#[test]
fn dice_are_read_as_players_type_them() {
    for (typed, printed, lowest, highest, mean) in [
        ("d%", "1D100", 1, 100, 50.5),
        ("4d6kh3", "4D6kh3", 3, 18, 12.2446),
        ("5d6k3", "5D6kh3", 3, 18, 13.4302),
        ("4d6 drop lowest", "4D6kh3", 3, 18, 12.2446),
        ("4d6d1", "4D6kh3", 3, 18, 12.2446),
        ("2d20kl1", "2D20kl1", 1, 20, 7.175),
        ("2d20dh1 + 1", "2D20kl1+1", 2, 21, 8.175),
        ("3d6kh3", "3D6", 3, 18, 10.5),
        ("1d8!", "1D8!(depth 6)", 1, 56, 5.1429),
        ("2d4! depth 1", "2D4!(depth 1)", 2, 16, 6.25),
        ("1d8/2", "1D8/2", 0, 4, 2.0),
        ("(1d4-3)/2", "(1D4-3)/2", -1, 0, -0.5),
        ("10 - 1d8/2", "-1D8/2+10", 6, 10, 8.0),
        ("2*(1d6+1)", "1D6x2+2", 4, 14, 9.0),
        ("1d4x1d6", "1D4x1D6", 1, 24, 8.75),
        ("+2 d 6 − d4 × 10 S.D.C.", "2D6-1D4x10", -38, 2, -18.0),
    ] {
        let read = dice(typed);
        assert_eq!((read.to_string().as_str(), read.min(), read.max()), (printed, lowest, highest), "{typed}");
        assert!((read.average() - mean).abs() < 1e-4, "{typed}: {}", read.average());
        assert_eq!(read.mean(), mean.floor() as i32, "{typed}");
    }
}

#[test]
fn what_cannot_be_rolled_is_refused_with_a_remedy() {
    let (deep, long) = ("(".repeat(9999), format!("9d6{}", "/2x2".repeat(9999)));
    for (typed, why) in [
        ("M.A. + 2", "attributes"),
        ("2d6 d4", "is not dice"),
        ("(1d6", "bracket open"),
        ("3-18", "range"),
        ("1d6/0", "no division"),
        ("1d6/1d6", "no division"),
        ("2d10/19-20", "no division"),
        ("1/2", "rounds down to 0"),
        ("2d6kh3", "no more than the 2"),
        ("2d6dl2", "at least one die"),
        ("1d1!", "every roll"),
        ("1d6!5", "(depth 3)"),
        ("1d6!(depth 99)", "1 to 20"),
        ("4d6!kh3", "both explodes and keeps"),
        ("4d6kh3!", "both explodes and keeps"),
        ("100d100kh50", "too many outcomes"),
        ("90d100!", "too many outcomes"),
        ("50d100x50d100", "too large"),
        ("99999999999/2", "too large"),
        (&deep, "too many brackets"),
        (&long, "too many outcomes"),
    ] {
        assert!(typed.parse::<Dice>().unwrap_err().contains(why), "{typed}");
    }
}

#[test]
fn the_rarest_total_keeps_its_precision() {
    let best = dice("100d100kh1");
    assert!((best.odds()[0].1 / 1e-200 - 1.0).abs() < 1e-9);
    assert_eq!(dice("100d2kh1").mean(), 1);
}

#[test]
fn repeated_dice_are_rolled_apart() {
    assert_eq!(dice("2d6kh1+1d3/2+1").repeated(2), dice("2d6kh1+1d3/2+2d6kh1+1d3/2+2"));
    assert_eq!(dice("1d6+2d6kh1").terms(), []);
}

/// An expression, and the chance of each total, found by listing every way in which its dice can fall.
type Listed = (String, BTreeMap<i32, f64>);

fn listed(count: u32, sides: i32, total: impl Fn(Vec<i32>) -> i32) -> BTreeMap<i32, f64> {
    let (mut chances, ways) = (BTreeMap::new(), sides.pow(count));
    for way in 0..ways {
        let faces = (0..count).map(|die| way / sides.pow(die) % sides + 1).collect();
        *chances.entry(total(faces)).or_default() += 1.0 / f64::from(ways);
    }
    chances
}

fn joined(x: Listed, sign: char, y: Listed) -> Listed {
    let mut chances = BTreeMap::new();
    for ((&a, p), (&b, q)) in x.1.iter().flat_map(|a| y.1.iter().map(move |b| (a, b))) {
        let total = match sign {
            '+' => a + b,
            '-' => a - b,
            '*' => a * b,
            _ => (f64::from(a) / f64::from(b)).floor() as i32,
        };
        *chances.entry(total).or_default() += p * q;
    }
    (format!("({}){sign}({})", x.0, y.0), chances)
}

fn expression() -> impl Strategy<Value = Listed> {
    let number = || (1..5).prop_map(|number: i32| (number.to_string(), BTreeMap::from([(number, 1.0)])));
    let kept = (1..5_u32, 1..7, 0..4_usize, any::<bool>()).prop_map(|(count, sides, dropped, lowest)| {
        let dropped = dropped % count as usize;
        let total = |mut faces: Vec<i32>| {
            faces.sort_by_key(|&face| if lowest { face } else { -face });
            faces[dropped..].iter().sum()
        };
        (format!("{count}d{sides}d{}{dropped}", if lowest { 'l' } else { 'h' }), listed(count, sides, total))
    });
    let exploding = (1..3_u32, 2..5, 1..3_u32).prop_map(|(count, sides, depth)| {
        let die = |faces: &[i32]| faces.split_inclusive(|&face| face < sides).next().unwrap().iter().sum::<i32>();
        let total = |faces: Vec<i32>| faces.chunks(depth as usize + 1).map(die).sum();
        (format!("{count}d{sides}!(depth {depth})"), listed(count * (depth + 1), sides, total))
    });
    prop_oneof![number(), kept, exploding].prop_recursive(2, 4, 2, move |inner| {
        let sign = prop::sample::select(vec!['+', '-', '*']);
        prop_oneof![(inner.clone(), sign, inner.clone()), (inner, Just('/'), number())]
            .prop_map(|(x, sign, y)| joined(x, sign, y))
    })
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = prop::test_runner::RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, max_shrink_iters: 100, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn odds_agree_with_listing_and_with_rolling((text, chances) in expression()) {
        const ROLLS: f64 = 2000.0;
        let parsed = text.parse::<Dice>();
        prop_assume!(parsed.is_ok());
        let read = parsed.unwrap();
        prop_assert_eq!(&dice(&read.to_string()), &read);
        let totals: Vec<i32> = chances.keys().copied().collect();
        prop_assert_eq!(&read.odds().iter().map(|it| it.0).collect::<Vec<_>>(), &totals);
        prop_assert_eq!([read.min(), read.max()], [totals[0], totals[totals.len() - 1]]);
        prop_assert!(read.width() >= totals.len() as u64);
        let mean: f64 = chances.iter().map(|(&total, chance)| f64::from(total) * chance).sum();
        prop_assert!((read.average() - mean).abs() < 1e-6);

        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let rolled: Vec<i32> = (0..ROLLS as usize).map(|_| read.roll(&mut rng)).collect();
        prop_assert!(rolled.iter().all(|total| chances.contains_key(total)));
        let mut at_most = 0.0;
        for &(total, share) in read.odds() {
            prop_assert!((share / chances[&total] - 1.0).abs() < 1e-9);
            at_most += share;
            // True odds stray this far from their sample less than once in a million.
            let seen = rolled.iter().filter(|&&it| it <= total).count() as f64 / ROLLS;
            prop_assert!((seen - at_most).abs() < 2.7 / ROLLS.sqrt());
        }
    }

    #[test]
    fn any_text_is_an_error_or_dice_that_read_back(text in "([0-9]{1,3}|d[0-9]{1,2}|d%|kh|dl|!|[-+x/() ]){1,9}") {
        if let Ok(read) = text.parse::<Dice>() {
            prop_assert!((read.min()..=read.max()).contains(&read.mean()));
            prop_assert_eq!(dice(&read.to_string()), read);
        }
    }
}
