//! Numbers as people type them.

/// Reads `1000000`, `1,000,000`, `1_000_000`, `1e6`, `1M` or `2.5k`. `1,5` and `1.000` mean different things in
/// different countries, so they are no counts.
pub fn count(text: &str) -> Option<u64> {
    let text = text.trim().to_lowercase();
    let text = text.strip_prefix('+').unwrap_or(&text);
    let suffixed = [('k', 3), ('m', 6), ('b', 9), ('g', 9), ('t', 12)]
        .iter()
        .find_map(|&(suffix, power)| Some((text.strip_suffix(suffix)?.trim_end(), power)));
    let (figure, power) = match (suffixed, text.split_once('e')) {
        (Some(suffixed), _) => suffixed,
        (None, Some((figure, power))) => (figure, power.parse().ok()?),
        (None, None) => (text, 0u32),
    };
    let (whole, fraction) = figure.split_once('.').unwrap_or((figure, ""));
    let groups: Vec<&str> = whole.split([',', '_', ' ', '\u{a0}', '\u{202f}']).collect();
    let in_threes = (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|group| group.len() == 3);
    let digits = groups.concat() + fraction;
    if (groups.len() > 1 && !in_threes) || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let zeros = power.checked_sub(u32::try_from(fraction.len()).ok()?)?;
    digits.parse::<u64>().ok()?.checked_mul(10u64.checked_pow(zeros)?)
}

/// A text without the commas that group its numbers' digits in threes.
pub fn without_thousands(text: &str) -> String {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let groups = |at: usize| {
        text[..at].ends_with(is_digit) && text[at + 1..].chars().take_while(|&it| is_digit(it)).count() == 3
    };
    text.char_indices().filter(|&(at, letter)| letter != ',' || !groups(at)).map(|(_, letter)| letter).collect()
}

/// `0.45`, or `45%`.
pub fn parse_rate(text: &str) -> Option<f64> {
    text.trim().strip_suffix('%').map_or(text.trim().parse(), |percent| format!("{}e-2", percent.trim()).parse()).ok()
}

#[cfg(test)]
mod tests {
    use super::count;

    #[test]
    fn a_million_has_many_spellings() {
        for text in ["1000000", "1,000,000", "1_000_000", "1 000 000", "1e6", "1E+6", "1M", "1 m", "1000k", "0.001B"] {
            assert_eq!(count(text), Some(1_000_000), "{text}");
        }
        assert_eq!(count("2.5k"), Some(2500));
    }

    #[test]
    fn what_is_ambiguous_or_no_whole_number_is_refused() {
        for text in ["", "M", "1,5", "1,5M", "1.000", "1.5", "10,00", ",100", "-1", "1e-3", "1e99", "1e", "many"] {
            assert_eq!(count(text), None, "{text}");
        }
    }
}
