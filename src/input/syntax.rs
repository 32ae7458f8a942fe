//! Text that is not TOML: what the writer most likely did, and a way to read on past it.

use std::ops::Range;

use super::count;

/// Spaces that look like any other, or like nothing.
const ODD_SPACES: [char; 8] =
    ['\u{a0}', '\u{2002}', '\u{2003}', '\u{2009}', '\u{200b}', '\u{202f}', '\u{3000}', '\u{feff}'];

pub struct Slip {
    pub message: String,
    /// Within the line, where that is known better than the parser knows it.
    pub span: Option<Range<usize>>,
    /// A line of the same length in bytes that lets the rest of the file be read.
    pub mended: Option<String>,
}

/// `complaint` is the parser's own, about this line.
pub fn diagnose(line: &str, complaint: &str) -> Slip {
    let blank = || Some(" ".repeat(line.len()));
    let slip = |message: String, mended| Slip { message, span: None, mended };
    let text = line.trim();
    if text.starts_with("```") || text.starts_with("~~~") {
        let message = "this line is a code fence, pasted along with the text: remove it".to_owned();
        return Slip { message, span: Some(0..line.len()), mended: blank() };
    }
    if let Some(slip) = typography(line) {
        return slip;
    }
    if text.starts_with("//") || text.starts_with(';') {
        return slip("a comment starts with `#`: change this one".to_owned(), blank());
    }
    let other = format!("this is not valid TOML: {complaint}");
    if complaint.contains("recurs") {
        return slip(
            "these tables or lists nest too deeply: no key of a scenario takes more than a few".to_owned(),
            None,
        );
    }
    if complaint.contains("duplicate") {
        let is_one_line = !text.starts_with('[') && is_balanced(text);
        return slip("this is given twice: rename or remove one".to_owned(), blank().filter(|_| is_one_line));
    }
    if let Some((table, name)) = text.strip_prefix('[').and_then(|it| it.strip_suffix(']')?.split_once('.'))
        && !name.contains(['"', '\'', ']'])
        && !is_bare(&name.replace('.', ""))
    {
        return slip(format!("a name with spaces, accents or signs needs quotes: write `[{table}.\"{name}\"]`"), None);
    }
    let Some((key, value)) = line.split_once('=').filter(|_| !text.starts_with('[')) else {
        let pair = text.split_once(':').filter(|(key, _)| is_bare(key));
        return slip(pair.map_or(other, |(key, _)| format!("a key takes `=`, not `:`: write `{key} = ...`")), None);
    };
    let name = key.trim();
    if !name.contains(['"', '\'', '.']) && !name.is_empty() && !is_bare(name) {
        return slip(format!("a key with spaces, accents or signs needs quotes: write `\"{name}\" = ...`"), None);
    }
    let word = value.split('#').next().unwrap_or(value).trim();
    let message = match count(word).filter(|number| number.to_string() != word) {
        Some(number) => format!("TOML cannot read this number: write `{name} = {number}`"),
        None if ["true", "false"].contains(&word.to_lowercase().as_str()) && word != word.to_lowercase() => {
            format!("TOML writes this in small letters: `{name} = {}`", word.to_lowercase())
        }
        None if word.is_empty() => format!("`{name}` has no value: give one, or remove the line"),
        None if word.parse::<f64>().is_err() && !word.contains(['"', '\'', '[', '{', '=']) => {
            format!("text needs quotes: write `{name} = \"{word}\"`")
        }
        None => other,
    };
    let stand_in = (!value.is_empty() && is_balanced(value)).then(|| format!("{key}=0{}", " ".repeat(value.len() - 1)));
    slip(message, stand_in)
}

/// Whether TOML takes this key without quotes.
pub fn is_bare(key: &str) -> bool {
    !key.is_empty() && key.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-' || letter == '_')
}

fn is_balanced(text: &str) -> bool {
    text.matches(['[', '{']).count() == text.matches([']', '}']).count() && !text.contains("\"\"\"")
}

/// What a word processor or a web page does to quotes and spaces, outside strings and comments.
fn typography(line: &str) -> Option<Slip> {
    let straight = |letter: char| match letter {
        '"' | '“' | '”' | '„' => Some('"'),
        '\'' | '‘' | '’' => Some('\''),
        _ => None,
    };
    let (mut mended, mut first, mut open) = (String::new(), None, None::<char>);
    for (at, letter) in line.char_indices() {
        let padding = " ".repeat(letter.len_utf8() - 1);
        let replacement = match (open, straight(letter)) {
            (None, _) if letter == '#' => {
                mended.push_str(&line[at..]);
                break;
            }
            (None, Some(quote)) => {
                open = Some(letter);
                format!("{padding}{quote}")
            }
            // A curly quote is plain text in a string that a straight one opens and closes.
            (Some(opener), Some(quote))
                if straight(opener) == Some(quote)
                    && (letter == opener || opener != quote || !line[at..].contains(quote)) =>
            {
                open = None;
                format!("{quote}{padding}")
            }
            (None, None) if ODD_SPACES.contains(&letter) => format!(" {padding}"),
            _ => letter.to_string(),
        };
        if !replacement.contains(letter) {
            first.get_or_insert((at, letter));
        }
        mended.push_str(&replacement);
    }
    let (at, letter) = first?;
    let message = match straight(letter) {
        Some(_) => {
            "this line has curly quotes, as word processors make them: retype them as straight ones (\")".to_owned()
        }
        None => {
            format!("this is a no-break or other special space (U+{:04X}): retype it as a plain one", u32::from(letter))
        }
    };
    Some(Slip { message, span: Some(at..at + letter.len_utf8()), mended: Some(mended) })
}
