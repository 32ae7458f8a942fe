//! From a file's bytes to its text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, WINDOWS_1252};

use super::InputError;

/// Reads a text file of at most `max_bytes`, in whatever encoding an editor saved it.
pub fn read_text(path: &Path, max_bytes: u64) -> Result<String, InputError> {
    let name = path.display();
    if path.is_dir() {
        return Err(InputError::new(format!("{name} is a folder: name a file in it")));
    }
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes))
        .map_err(|error| InputError::new(format!("cannot read {name}: {error}")))?;
    if bytes.len() as u64 > max_bytes {
        return Err(InputError::new(format!("{name} is too large: keep it within {} MB", max_bytes >> 20)));
    }
    Ok(match Encoding::for_bom(&bytes) {
        Some((encoding, mark)) => encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned(),
        None => String::from_utf8(bytes).unwrap_or_else(|error| WINDOWS_1252.decode(error.as_bytes()).0.into_owned()),
    })
}
