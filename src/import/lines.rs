//! A file as lines of plain text, whether it was text, Markdown or HTML.

use html5gum::{DefaultEmitter, Token, Tokenizer};
use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Debug)]
pub struct Line {
    /// In the file.
    pub number: usize,
    pub text: String,
}

impl Line {
    pub fn new(number: usize, text: &str) -> Line {
        Line { number, text: text.to_owned() }
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// Without the marks of a heading, a quotation or emphasis.
    pub fn bare(&self) -> &str {
        self.text.trim().trim_start_matches(['#', '*', '_', '>', '=', ' ']).trim_end_matches(['*', '=', ' '])
    }

    /// What follows `label` and a colon at its start.
    pub fn after(&self, label: &str) -> Option<&str> {
        let (before, rest) = self.text.split_once(':')?;
        let is_label = crate::input::same_name(before.trim_matches(['#', '*', ' ']), label);
        is_label.then(|| rest.strip_prefix("** ").unwrap_or(rest).trim())
    }
}

/// The text with one kind of line end, one way to write each accent, and no hidden characters.
pub fn tidied(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace(['\u{ad}', '\u{200b}'], "");
    let is_hidden = |letter: char| {
        (letter.is_control() && !matches!(letter, '\n' | '\t')) || matches!(letter, '\u{feff}' | '\u{a0}')
    };
    text.replace(is_hidden, " ").nfc().collect()
}

/// The lines of a text, and apart from them whatever it has struck out.
pub fn lines(text: &str) -> (Vec<Line>, Vec<Line>) {
    let (start, mut struck) = (text.trim_start(), Vec::new());
    if start.starts_with('<') && start.contains("</") {
        return (of_html(text, &mut struck), struck);
    }
    let is_markdown = text.lines().any(|line| line.starts_with(['#', '|']));
    let line = |(line, number)| {
        let text = standing(Line::new(number, line), &mut struck);
        Line { number, text: if is_markdown { unescaped(&text) } else { text } }
    };
    (text.lines().zip(1..).map(line).collect(), struck)
}

/// A line without what Markdown strikes out, which goes to `struck`.
fn standing(Line { number, mut text }: Line, struck: &mut Vec<Line>) -> String {
    for (open, close) in [("~~", "~~"), ("<s>", "</s>"), ("<del>", "</del>"), ("<strike>", "</strike>")] {
        let (mut kept, mut rest) = (String::new(), text.as_str());
        // Tildes with a space inside them only decorate a title.
        while let Some((before, after)) = rest.split_once(open)
            && let Some((inside, after)) = after.split_once(close)
            && (open != close || !(inside.is_empty() || inside.starts_with(['~', ' '])))
        {
            struck.push(Line::new(number, inside));
            kept += before;
            rest = after;
        }
        text = kept + rest;
    }
    text
}

/// Markdown's `\*` as `*`.
fn unescaped(line: &str) -> String {
    let (mut letters, mut text) = (line.chars().peekable(), String::new());
    while let Some(letter) = letters.next() {
        text.push(letters.next_if(|next| letter == '\\' && next.is_ascii_punctuation()).unwrap_or(letter));
    }
    text
}

/// A line for each block, with headings, list items and cells marked as Markdown marks them.
fn of_html(html: &str, struck: &mut Vec<Line>) -> Vec<Line> {
    let starts: Vec<usize> = html.match_indices('\n').map(|(at, _)| at).collect();
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    let (mut lines, mut open) = (Vec::new(), Line::new(1, ""));
    // For each list that is open, the number of its last item if it has numbers.
    let mut lists: Vec<Option<usize>> = Vec::new();
    let (mut is_hidden, mut keeps_lines, mut in_row) = (false, false, false);
    let mut open_strikes = 0_usize;
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        let (name, opens, at) = match &token {
            Token::StartTag(tag) => (&tag.name, true, tag.span.end),
            Token::EndTag(tag) => (&tag.name, false, tag.span.end),
            Token::String(text) if !is_hidden && open_strikes > 0 => {
                let line = Line::new(open.number, &String::from_utf8_lossy(&text.value));
                struck.extend(Some(line).filter(|it| !it.is_blank()));
                continue;
            }
            Token::String(text) if !is_hidden => {
                for (index, part) in String::from_utf8_lossy(&text.value).split('\n').enumerate() {
                    if index > 0 && (keeps_lines || open.is_blank()) {
                        let ended = std::mem::replace(&mut open, Line::new(0, ""));
                        open.number = ended.number + 1;
                        lines.extend(keeps_lines.then_some(ended));
                    }
                    open.text += &format!("{}{part}", if index > 0 && !open.is_blank() { " " } else { "" });
                }
                continue;
            }
            _ => continue,
        };
        let mark = match (&name[..], opens) {
            (b"script" | b"style" | b"title", _) => {
                is_hidden = opens;
                continue;
            }
            (b"s" | b"del" | b"strike", _) => {
                open_strikes = if opens { open_strikes + 1 } else { open_strikes.saturating_sub(1) };
                continue;
            }
            (b"td" | b"th", true) => {
                open.text += " | ";
                continue;
            }
            (b"p" | b"div" | b"br" | b"li", _) if in_row => {
                open.text += if opens && name[..] != *b"br" { " " } else { "\u{2028}" };
                continue;
            }
            (b"li", true) => match lists.last_mut() {
                Some(Some(last)) => {
                    *last += 1;
                    format!("{last}. ")
                }
                _ => "- ".to_owned(),
            },
            ([b'h', b'1'..=b'6'], true) => "# ".to_owned(),
            ([b'h', b'1'..=b'6' | b'r'] | b"p" | b"div" | b"br" | b"li" | b"dt" | b"dd" | b"caption", _) => {
                String::new()
            }
            (b"ol" | b"ul" | b"pre" | b"tr" | b"table", _) => {
                match &name[..] {
                    b"pre" => keeps_lines = opens,
                    b"tr" | b"table" => in_row = opens && name[..] == *b"tr",
                    _ if opens => lists.push((name[..] == *b"ol").then_some(0)),
                    _ => drop(lists.pop()),
                }
                String::new()
            }
            _ => continue,
        };
        let number = 1 + starts.partition_point(|&start| start < at);
        lines.extend(Some(std::mem::replace(&mut open, Line { number, text: mark })).filter(|it| !it.is_blank()));
        if !opens && matches!(&name[..], b"p" | b"table" | b"ol" | b"ul") {
            lines.push(Line::new(number, ""));
        }
    }
    lines.push(open);
    let parts = |line: &Line| line.text.split('\u{2028}').map(|it| Line::new(line.number, it)).collect::<Vec<_>>();
    lines.iter().flat_map(parts).collect()
}
