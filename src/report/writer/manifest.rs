//! The list of the files that we wrote in a folder, each with a digest that tells whether it has been edited since.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use super::guard::WriteError;
use crate::study::stored::digest;

pub const MANIFEST: &str = ".duelsim-files";
const HEADING: &str = "# The files that duelsim wrote here, and may replace.";
const EXTENSIONS: [&str; 8] = ["html", "md", "svg", "png", "json", "csv", "parquet", "toml"];

/// A line of the manifest. After a run was killed, a name may have two.
#[derive(Clone, PartialEq)]
pub struct Listed {
    pub name: String,
    digest: String,
}

impl Listed {
    pub fn new(name: &str, contents: &[u8]) -> Listed {
        Listed { name: name.to_owned(), digest: digest(contents) }
    }
}

pub fn text<'a>(lines: impl Iterator<Item = &'a Listed>) -> String {
    lines.fold(format!("{HEADING}\n"), |text, line| text + &line.digest + " " + &line.name + "\n")
}

/// Anyone may have edited the manifest: a line that names anything but a plain file of our kinds is dropped.
pub fn read(folder: &Path) -> Result<Vec<Listed>, WriteError> {
    let path = folder.join(MANIFEST);
    let bytes = match path.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        Ok(found) if !found.is_file() => return Err(WriteError::InTheWay(path)),
        _ => fs::read(&path).map_err(|error| WriteError::Io(folder.to_owned(), error))?,
    };
    let text = String::from_utf8_lossy(&bytes);
    let lines = text.lines().filter_map(|line| line.split_once(' ')).filter(|(_, name)| is_our_kind_of_name(name));
    Ok(lines.map(|(digest, name)| Listed { name: name.to_owned(), digest: digest.to_owned() }).collect())
}

/// Whether the manifest beside a file lists it.
pub fn is_part_of_a_report(file: &Path) -> bool {
    let listed = file.parent().and_then(|folder| read(folder).ok()).unwrap_or_default();
    listed.iter().any(|line| file.ends_with(&line.name))
}

pub fn is_our_kind_of_name(name: &str) -> bool {
    name.split_once('.').is_some_and(|(stem, extension)| {
        let is_plain = |letter| matches!(letter, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_');
        !stem.is_empty() && stem.bytes().all(is_plain) && EXTENSIONS.contains(&extension)
    })
}
