//! What a run is called: its report folder, and the command line that repeats it.

use std::path::Path;

use crate::evaluator::seed_of;
pub use crate::report::escape::shell_line;

/// In bytes, for the words of a slug. A plain stem may be twice as long.
const MAX_PART: usize = 60;

/// One plain path component: the file's stem, then any command but `run`, then the edits.
pub fn folder(command: &str, file: &Path, edits: &[String]) -> String {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let is_plain = |letter: char| letter.is_alphanumeric() || " -_.+(),".contains(letter);
    let is_safe = stem.chars().all(is_plain) && stem.trim_matches(['.', ' ']) == stem;
    let fits = (1..=2 * MAX_PART).contains(&stem.len());
    let mut parts = vec![if is_safe && fits { stem.into_owned() } else { slug(&[&stem]) }];
    parts.extend((command != "run").then(|| command.to_owned()));
    parts.extend((!edits.is_empty()).then(|| slug(&edits.iter().map(String::as_str).collect::<Vec<_>>())));
    parts.join("-")
}

/// The words of some texts, then a hash that keeps `damage=2` apart from `damage=-2`.
fn slug(texts: &[&str]) -> String {
    let words = texts.iter().flat_map(|text| text.split(|letter: char| !letter.is_alphanumeric()));
    let words = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let words = words[..words.floor_char_boundary(MAX_PART)].trim_end_matches('-');
    format!("{words}-{:06x}", seed_of(0, texts) >> 40).trim_start_matches('-').to_owned()
}

/// A path for a report to show, which tells nothing of this machine: from the working folder, or else its last part.
pub fn portable(file: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let file = file.strip_prefix(&here).or_else(|_| file.strip_prefix(".")).unwrap_or(file);
    let shown = if file.is_absolute() { Path::new(file.file_name().unwrap_or_default()) } else { file };
    let shown = shown.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    if shown.starts_with('-') { format!("./{shown}") } else { shown }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_named_after_the_file_the_command_and_the_edits() {
        let file = Path::new("scenarios/styles.toml");
        assert_eq!([folder("run", file, &[]), folder("solve", file, &[])], ["styles", "styles-solve"]);
        let [up, down] = ["a.damage=2", "a.damage=-2"].map(|edit| folder("run", file, &[edit.to_owned()]));
        assert!(up.starts_with("styles-a-damage-2-") && up != down, "{up} {down}");
    }

    #[test]
    fn no_name_leaves_the_reports_folder() {
        for name in ["...toml", "..", "/", "a\\..\\b.toml", "\u{1b}[31m.toml", &"武".repeat(84)] {
            let folder = folder("run", Path::new(name), &["fighters.\"../../x\".ps=1".repeat(40)]);
            assert!(folder.len() < 255 && folder.chars().all(|c| c.is_alphanumeric() || c == '-'), "{folder}");
        }
    }

    #[test]
    fn a_command_line_is_quoted_and_portable() {
        let words = ["run", "my file.toml", "a.b=1", "t=[\"it's\"]"].map(str::to_owned);
        assert_eq!(shell_line(words), r#"run 'my file.toml' a.b=1 't=["it'\''s"]'"#);
        assert_eq!(portable(&std::env::current_dir().unwrap().join("a/b.toml")), "a/b.toml");
        assert_eq!(portable(&std::env::temp_dir().join("elsewhere/b.toml")), "b.toml");
    }
}
