//! Keeps a user's comments where the value that they stood by is replaced or removed.

/// The `new` text, with each comment of the `old` one that it lacks on a line of its own, where the two first differ.
pub(super) fn restored(old: &str, new: &str) -> String {
    let [mut lost, kept] = [old, new].map(comments);
    for comment in kept {
        lost.iter().position(|it| *it == comment).map(|at| lost.remove(at));
    }
    let shared = old.split_inclusive('\n').zip(new.split_inclusive('\n')).take_while(|(one, other)| one == other);
    let (before, after) = new.split_at(shared.map(|(line, _)| line.len()).sum());
    let mended = format!("{before}{}{after}", lost.iter().map(|it| format!("{it}\n")).collect::<String>());
    // That place may lie within a text of several lines.
    if comments(&mended).len() == comments(new).len() + lost.len() {
        mended
    } else {
        format!("{new}\n{}\n", lost.join("\n"))
    }
}

fn comments(text: &str) -> Vec<&str> {
    let tokens = toml_parser::Source::new(text).lex();
    let comments = tokens.filter(|token| token.kind() == toml_parser::lexer::TokenKind::Comment);
    comments.map(|token| &text[token.span().start()..token.span().end()]).collect()
}

#[cfg(test)]
mod tests {
    use super::restored;

    #[test]
    fn a_comment_outlives_its_value() {
        let old = "a = '#1' # stays\n# above\nb = [\n  1, # one\n]\n";
        assert_eq!(restored(old, "a = '#1' # stays\nc = 2\n"), "a = '#1' # stays\n# above\n# one\nc = 2\n");
        assert_eq!(restored(old, &old.replace("1,", "2,")), old.replace("1,", "2,"));
    }
}
