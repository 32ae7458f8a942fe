//! Exact odds. Shares are only added, multiplied and divided, so even the smallest keeps its precision.

/// Every total that can come up, from the lowest, with its probability.
pub type Chances = Vec<(i32, f64)>;

/// The odds of `shares`, which are those of the totals from `lowest` up.
pub fn from_shares(lowest: i32, shares: Vec<f64>) -> Chances {
    (lowest..).zip(shares).filter(|&(_, share)| share > 0.0).collect()
}

/// Adds one die whose faces lie `stride` apart.
pub fn with_die(shares: &[f64], sides: usize, stride: usize) -> Vec<f64> {
    let mut sums = vec![0.0; shares.len() + (sides - 1) * stride];
    for face in 0..sides {
        for (sum, share) in sums[face * stride..].iter_mut().zip(shares) {
            *sum += share / sides as f64;
        }
    }
    sums
}

/// The odds of `join` on two separate rolls. It must have its extremes at theirs, as sums and products do.
pub fn combined(left: &[(i32, f64)], right: &[(i32, f64)], join: impl Fn(i32, i32) -> i32) -> Chances {
    let [[a, b], [c, d]] = [left, right].map(|odds| [odds[0].0, odds[odds.len() - 1].0]);
    let mut corners = [join(a, c), join(a, d), join(b, c), join(b, d)];
    corners.sort_unstable();
    let mut shares = vec![0.0; (corners[3] - corners[0] + 1) as usize];
    for &(x, x_share) in left {
        for &(y, y_share) in right {
            shares[(join(x, y) - corners[0]) as usize] += x_share * y_share;
        }
    }
    from_shares(corners[0], shares)
}

/// One die that is rolled again on its highest face, at most `depth` times.
pub fn exploding(sides: i32, depth: i32) -> Chances {
    let (mut odds, mut share) = (Vec::new(), 1.0);
    for explosions in 0..=depth {
        share /= f64::from(sides);
        let last_face = if explosions == depth { sides } else { sides - 1 };
        odds.extend((1..=last_face).map(|face| (explosions * sides + face, share)));
    }
    odds
}

/// The sum of the `keep` highest of `count` dice. It goes down the faces, and asks how many dice show each.
pub fn highest(count: usize, sides: usize, keep: usize) -> Chances {
    let mut done = vec![0.0; keep * sides + 1];
    // By the number of dice above the present face, and by their sum.
    let mut open = vec![done.clone(); keep];
    open[0][0] = 1.0;
    for face in (1..=sides).rev() {
        let showing = binomials(count, face);
        let mut next = vec![vec![0.0; done.len()]; keep];
        for (above, sums) in open.iter().enumerate() {
            let (too_few, enough) = showing[count - above].split_at(keep - above);
            let enough: f64 = enough.iter().sum();
            for (sum, share) in sums.iter().enumerate().filter(|&(_, &share)| share > 0.0) {
                done[sum + (keep - above) * face] += share * enough;
                for (dice, chance) in too_few.iter().enumerate() {
                    next[above + dice][sum + dice * face] += share * chance;
                }
            }
        }
        open = next;
    }
    from_shares(0, done)
}

/// By the number of dice, up to `count`: the chances that none, one, two and so on show a given one of `faces`.
fn binomials(count: usize, faces: usize) -> Vec<Vec<f64>> {
    let (hit, miss) = (1.0 / faces as f64, (faces - 1) as f64 / faces as f64);
    let one_more = |row: &Vec<f64>| {
        let (same, fewer) = (row.iter().chain(&[0.0]), [0.0].iter().chain(row));
        Some(same.zip(fewer).map(|(same, fewer)| same * miss + fewer * hit).collect())
    };
    std::iter::successors(Some(vec![1.0]), one_more).take(count + 1).collect()
}
