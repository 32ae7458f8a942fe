//! Names as people spell them.

/// The letters of a name, without their case and what separates them.
fn letters(name: &str) -> impl Iterator<Item = char> {
    let separates = |letter: char| letter.is_whitespace() || matches!(letter, '-' | '_' | '\u{2010}'..='\u{2014}');
    name.chars().filter(move |&letter| !separates(letter)).flat_map(char::to_lowercase)
}

/// What all the spellings of a name share, on either side of the Atlantic.
pub fn folded(name: &str) -> String {
    let mut folded = String::with_capacity(name.len());
    for letter in letters(name) {
        folded.push(letter);
        for (british, american) in [("armour", "armor"), ("defence", "defense")] {
            if folded.ends_with(british) {
                folded.replace_range(folded.len() - british.len().., american);
            }
        }
    }
    folded
}

/// Whether two spellings are one name, as `Martial Arts` and `martial-arts` are.
pub fn same_name(one: &str, other: &str) -> bool {
    // Studies compare a great many names, and nearly all pairs are settled where they first differ.
    let shared = one.floor_char_boundary(one.bytes().zip(other.bytes()).take_while(|(x, y)| x == y).count());
    let is_respelt =
        |x: char, y: char| matches!((x.min(y), x.max(y)), ('r', 'u') | ('c', 's')) && folded(one) == folded(other);
    if let [Some(x @ 'a'..='z'), Some(y @ 'a'..='z')] = [one, other].map(|name| name[shared..].chars().next()) {
        return is_respelt(x, y);
    }
    let (mut left, mut right) = (letters(&one[shared..]), letters(&other[shared..]));
    loop {
        match (left.next(), right.next()) {
            (None, None) => return true,
            (x, y) if x == y => {}
            (Some(x), Some(y)) => return is_respelt(x, y),
            _ => return false,
        }
    }
}

/// The message for a `word` that is no known `kind`, with the nearest one that is.
pub fn unknown<S: AsRef<str>>(kind: &str, word: &str, known: impl IntoIterator<Item = S>) -> String {
    let known: Vec<S> = known.into_iter().collect();
    unknown_among(kind, word, &Vec::from_iter(known.iter().map(AsRef::as_ref)))
}

fn unknown_among(kind: &str, word: &str, known: &[&str]) -> String {
    const LISTED: usize = 32;
    let wanted: String = folded(word).chars().take(64).collect();
    let likeness = |name: &str| {
        let name: String = folded(name).chars().take(64).collect();
        strsim::normalized_damerau_levenshtein(&wanted, &name).max(strsim::jaro_winkler(&wanted, &name) - 0.3)
    };
    let nearest = known.iter().map(|&name| (likeness(name), name)).rev().max_by(|x, y| x.0.total_cmp(&y.0));
    // A short word is a letter or two from many others.
    let is_likely = |likeness: f64| likeness >= if wanted.chars().count() > 3 { 0.5 } else { 0.7 };
    let all = known.join("`, `");
    let remedy = match nearest {
        None => format!("no {kind} is defined"),
        // A wrong key is as often another idea as a slip of the finger, so a guess does not replace their list.
        Some((likeness, name)) if is_likely(likeness) && kind == "key" => {
            format!("did you mean `{name}`? The keys here are `{all}`")
        }
        Some((likeness, name)) if is_likely(likeness) => format!("did you mean `{name}`?"),
        Some((_, name)) if known.len() > LISTED && kind != "key" => format!("the nearest is `{name}`"),
        Some(_) => format!("use one of `{all}`"),
    };
    format!("unknown {kind} `{word}`: {remedy}")
}

/// With its first letter in upper case.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
