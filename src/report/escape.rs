//! Users' text stays text, in Markdown, in a spreadsheet and on a command line.
//!
//! HTML, SVG and JUnit writers escape their own markup, and need only [`plain`].

use super::text::plain;

/// Text for a Markdown paragraph, list item or table cell, in which nothing becomes markup or a link.
pub fn markdown(text: &str) -> String {
    let text = plain(text);
    let text = text.trim_start();
    let digits = text.len() - text.trim_start_matches(|letter: char| letter.is_ascii_digit()).len();
    let mut shown = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        let rest = &text[at + letter.len_utf8()..];
        let ends_word = rest.is_empty() || rest.starts_with(' ');
        let is_markup = match letter {
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '#' | '$' | '@' => true,
            '-' | '+' => at == 0 && (ends_word || rest.starts_with('-')),
            '.' | ')' if digits > 0 && at == digits && ends_word => true,
            '.' => text[..at].ends_with("www"),
            ':' => rest.starts_with("//"),
            _ => false,
        };
        if is_markup {
            shown.push('\\');
        }
        shown.push(letter);
    }
    shown
}

/// A CSV cell that no spreadsheet takes for a formula. The CSV writer does the quoting.
///
/// A spreadsheet that expects another separator than the comma ignores those quotes, and starts a cell after each of its
/// own. Tabs and line ends are spelt out already.
pub fn spreadsheet(text: &str) -> String {
    let text = plain(text);
    if text.parse::<i64>().is_ok() {
        return text;
    }
    let defused = |cell: &str| {
        let start = cell.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        if is_formula { format!("'{cell}") } else { cell.to_owned() }
    };
    text.split_inclusive([';', '|']).map(defused).collect()
}

/// Words as a POSIX shell takes them.
pub fn shell_line(words: impl IntoIterator<Item = String>) -> String {
    let quoted = |word: String| {
        let is_bare = |letter: char| letter.is_ascii_alphanumeric() || "-_./=:,+@%".contains(letter);
        if !word.is_empty() && word.chars().all(is_bare) { word } else { format!("'{}'", word.replace('\'', r"'\''")) }
    };
    words.into_iter().map(quoted).collect::<Vec<_>>().join(" ")
}

/// A flag once for each of its values.
pub fn flag<T: ToString>(name: &str, values: impl IntoIterator<Item = T>) -> Vec<String> {
    values.into_iter().flat_map(|value| [format!("--{name}"), value.to_string()]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_has_no_markup_left() {
        assert_eq!(markdown("<b>a|b *c* [d](e)"), r"\<b\>a\|b \*c\* \[d\](e)");
        assert_eq!(markdown("1. www.x.org http://y"), r"1\. www\.x.org http\://y");
        assert_eq!(markdown("- x"), r"\- x");
        assert_eq!(markdown("+2.5 to 3.5"), "+2.5 to 3.5");
    }

    #[test]
    fn formulas_are_defused_and_numbers_are_not() {
        assert_eq!(["=1+1", " @x", "-a", "+2", "a=b"].map(spreadsheet), ["'=1+1", "' @x", "'-a", "+2", "a=b"]);
        assert_eq!(["＝1", "＋1", "－1", "\u{3000}＠x"].map(spreadsheet), ["'＝1", "'＋1", "'－1", "'\u{3000}＠x"]);
    }

    #[test]
    fn no_separator_lays_a_formula_bare() {
        let cells = ["a;=1+1;b", "a;\"=1\"", "a| @b", "a\t=1", "a; b-c"];
        assert_eq!(cells.map(spreadsheet), ["a;'=1+1;b", "a;'\"=1\"", "a|' @b", "a\\t=1", "a; b-c"]);
    }
}
