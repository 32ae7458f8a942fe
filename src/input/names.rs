//! Names as people spell them.

/// A name without its case, its separators and its side of the Atlantic.
fn folded(name: &str) -> String {
    let letters: String = name.chars().filter(|c| !matches!(c, ' ' | '-' | '_')).flat_map(char::to_lowercase).collect();
    letters.replace("armour", "armor").replace("defence", "defense")
}

/// Whether two spellings are one name, as `Martial Arts` and `martial-arts` are.
pub fn same_name(one: &str, other: &str) -> bool {
    // Most pairs are settled by their first letters, and studies compare a great many.
    let initials_differ = match (one.bytes().next(), other.bytes().next()) {
        (Some(x), Some(y)) => x.is_ascii_alphanumeric() && y.is_ascii_alphanumeric() && !x.eq_ignore_ascii_case(&y),
        _ => false,
    };
    one == other || (!initials_differ && folded(one) == folded(other))
}

/// The message for a `word` that is no known `kind`, with the nearest one that is.
pub fn unknown<S: AsRef<str>>(kind: &str, word: &str, known: impl IntoIterator<Item = S>) -> String {
    const LISTED: usize = 24;
    let known: Vec<S> = known.into_iter().collect();
    let known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
    let wanted: String = folded(word).chars().take(64).collect();
    let likeness = |name: &str| {
        let name: String = folded(name).chars().take(64).collect();
        strsim::normalized_damerau_levenshtein(&wanted, &name).max(strsim::jaro_winkler(&wanted, &name) - 0.3)
    };
    let nearest = known.iter().map(|&name| (likeness(name), name)).rev().max_by(|x, y| x.0.total_cmp(&y.0));
    let remedy = match nearest {
        None => format!("no {kind} is defined"),
        Some((likeness, name)) if likeness >= 0.5 => format!("did you mean `{name}`?"),
        Some((_, name)) if known.len() > LISTED => format!("the nearest is `{name}`"),
        Some(_) => format!("use one of `{}`", known.join("`, `")),
    };
    format!("unknown {kind} `{word}`: {remedy}")
}
