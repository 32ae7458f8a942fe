//! From a file's bytes to its text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::InputError;

/// Reads a text file of at most `max_bytes`, in whatever encoding an editor saved it. Its lines end in `\n`.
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
    decode(&bytes).ok_or_else(|| {
        InputError::new(format!("{name} is not a text file: save it as plain text, in UTF-8 if there is a choice"))
    })
}

fn decode(bytes: &[u8]) -> Option<String> {
    // Our files start with ASCII, so UTF-16 shows even without its byte-order mark.
    let encoding = match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => encoding,
        (None, [1..=127, 0, 1..=127, 0, ..]) => UTF_16LE,
        (None, [0, 1..=127, 0, 1..=127, ..]) => UTF_16BE,
        (None, _) if str::from_utf8(bytes).is_ok() => UTF_8,
        (None, _) => WINDOWS_1252,
    };
    let text = encoding.decode_without_bom_handling(bytes).0;
    // A mark may have been added twice, and DOS ends a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    let line_end = if text.contains('\n') { "" } else { "\n" };
    (!text.contains('\0')).then(|| text.replace('\r', line_end))
}
