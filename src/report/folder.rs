//! Writes a report's files into a folder that may hold other people's too.
//!
//! Every file is first written whole to a staging folder, and only then are all renamed into place.
//! A manifest names our files, so that a rerun knows what it may replace and remove.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::text;

const MANIFEST: &str = ".duelsim-files";
const MANIFEST_HEADING: &str = "# The files that duelsim wrote here, and may replace.";
const STAGING: &str = ".duelsim-staging";
const EXTENSIONS: [&str; 8] = ["html", "md", "svg", "png", "json", "csv", "parquet", "toml"];

/// Held while a folder is being changed.
static WRITING: Mutex<()> = Mutex::new(());

/// A file's name and contents.
pub type NamedFile = (String, Vec<u8>);

/// Why a report was not written. The previous one is as it was.
#[derive(Debug)]
pub enum WriteError {
    /// Something that we did not write has the name of one of our files: the user must choose.
    Foreign(PathBuf),
    Io(PathBuf, io::Error),
}

impl std::fmt::Display for WriteError {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let shown = |path: &Path| text::plain(&path.to_string_lossy());
        match self {
            WriteError::Foreign(path) => write!(
                f,
                "{} is in the report's way, and duelsim did not write it: move it, or choose another folder with --out",
                shown(path)
            ),
            WriteError::Io(path, error) => write!(f, "cannot write the report to {}: {error}", shown(path)),
        }
    }
}

impl std::error::Error for WriteError {}

/// Ends the process once no folder is half changed. For an interrupt's handler.
pub fn exit_between_writes(status: i32) -> ! {
    let _idle = WRITING.lock();
    std::process::exit(status)
}

/// Replaces our files in `folder` with these.
pub fn write(folder: &Path, files: &[NamedFile]) -> Result<(), WriteError> {
    let failed = |error| WriteError::Io(folder.to_owned(), error);
    assert!(files.iter().all(|(name, _)| is_our_kind_of_name(name)), "file names are the program's own");
    fs::create_dir_all(folder).map_err(failed)?;
    let _lock = lock(folder).map_err(failed)?;
    let _writing = WRITING.lock().unwrap_or_else(PoisonError::into_inner);

    let old = read_manifest(folder)?;
    for (name, contents) in files {
        let path = folder.join(name);
        let Ok(found) = path.symlink_metadata() else { continue };
        let is_listed = old.iter().any(|entry| entry.name == *name);
        if !(found.is_file() && (is_listed || fs::read(&path).is_ok_and(|found| found == *contents))) {
            return Err(WriteError::Foreign(path));
        }
    }

    let staging = folder.join(STAGING);
    // One that is there now was left by a run that was killed.
    if staging.symlink_metadata().is_ok() {
        fs::remove_dir_all(&staging).map_err(failed)?;
    }
    let replaced = replace(folder, &staging, files, &old);
    let cleared = fs::remove_dir_all(&staging);
    replaced.and(cleared).map_err(failed)
}

/// Replaces one file whole. A device or a pipe, such as `/dev/stdout`, is written to as it is.
pub fn write_file(path: &Path, contents: &[u8]) -> Result<(), WriteError> {
    let replace = || {
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return fs::write(path, contents);
        }
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let _writing = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
        let mut staged = tempfile::Builder::new().prefix(STAGING).make_in(folder, |path| File::create_new(path))?;
        staged.as_file_mut().write_all(contents)?;
        staged.persist(&path).map(drop).map_err(|failed| failed.error)
    };
    match replace() {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(WriteError::Io(path.to_owned(), error)),
        _ => Ok(()),
    }
}

fn replace(folder: &Path, staging: &Path, files: &[NamedFile], old: &[Entry]) -> io::Result<()> {
    let new: Vec<Entry> =
        files.iter().map(|(name, contents)| Entry { name: name.clone(), digest: digest(contents) }).collect();
    let stage = |name: &str, contents: &[u8]| File::create_new(staging.join(name))?.write_all(contents);
    fs::create_dir(staging)?;
    stage(".gitignore", b"*\n")?;
    for (name, contents) in files {
        stage(name, contents)?;
    }
    stage("during", manifest(old.iter().chain(&new)).as_bytes())?;
    stage("after", manifest(new.iter()).as_bytes())?;

    // While files move, the manifest names old and new alike, so that any later run owns them all.
    fs::rename(staging.join("during"), folder.join(MANIFEST))?;
    for (name, _) in files {
        fs::rename(staging.join(name), folder.join(name))?;
    }
    for stale in old.iter().filter(|entry| new.iter().all(|kept| kept.name != entry.name)) {
        let path = folder.join(&stale.name);
        let is_file = path.symlink_metadata().is_ok_and(|found| found.is_file());
        if is_file && fs::read(&path).is_ok_and(|contents| digest(&contents) == stale.digest) {
            fs::remove_file(path)?;
        }
    }
    fs::rename(staging.join("after"), folder.join(MANIFEST))
}

/// Waits for other runs. Locking the folder itself leaves nothing behind; where the system
/// cannot do that (Windows, NFS), a file in the temporary folder stands in for it.
fn lock(folder: &Path) -> io::Result<File> {
    let locked = |file: File| file.lock().map(|()| file);
    File::open(folder).and_then(locked).or_else(|_| {
        let name = format!("duelsim-{}.lock", digest(folder.canonicalize()?.as_os_str().as_encoded_bytes()));
        File::options().append(true).read(true).create(true).open(std::env::temp_dir().join(name)).and_then(locked)
    })
}

/// A line of the manifest. A stale file is removed only if it still has this digest.
struct Entry {
    name: String,
    digest: String,
}

fn manifest<'a>(entries: impl Iterator<Item = &'a Entry>) -> String {
    entries.fold(format!("{MANIFEST_HEADING}\n"), |text, entry| text + &entry.digest + " " + &entry.name + "\n")
}

/// Anyone may have edited the manifest: a line that names anything but a plain file of our kinds is dropped.
fn read_manifest(folder: &Path) -> Result<Vec<Entry>, WriteError> {
    let path = folder.join(MANIFEST);
    let bytes = match path.symlink_metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        Ok(found) if !found.is_file() => return Err(WriteError::Foreign(path)),
        _ => fs::read(&path).map_err(|error| WriteError::Io(path, error))?,
    };
    let text = String::from_utf8_lossy(&bytes);
    let lines = text.lines().filter_map(|line| line.split_once(' ')).filter(|(_, name)| is_our_kind_of_name(name));
    Ok(lines.map(|(digest, name)| Entry { name: name.to_owned(), digest: digest.to_owned() }).collect())
}

fn is_our_kind_of_name(name: &str) -> bool {
    name.split_once('.').is_some_and(|(stem, extension)| {
        let is_plain = |letter| matches!(letter, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_');
        !stem.is_empty() && stem.bytes().all(is_plain) && EXTENSIONS.contains(&extension)
    })
}

/// FNV-1a, which is the same on every machine and in every release.
fn digest(bytes: &[u8]) -> String {
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", bytes.iter().fold(0xcbf2_9ce4_8422_2325, step))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn files(names: &[&str], contents: &str) -> Vec<NamedFile> {
        names.iter().map(|&name| (name.to_owned(), contents.into())).collect()
    }

    /// Every name but the manifest's, with its contents.
    fn found(folder: &Path) -> Vec<NamedFile> {
        let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let read = |name: String| (name.clone(), fs::read(folder.join(name)).unwrap_or_default());
        let mut found: Vec<_> = names.filter(|name| name != MANIFEST).map(read).collect();
        found.sort();
        found
    }

    #[test]
    fn a_rerun_replaces_and_removes_only_our_files() {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), &files(&["edited.svg", "kept.svg", "stale.svg"], "old")).unwrap();
        fs::write(folder.path().join("edited.svg"), "mine").unwrap();
        fs::write(folder.path().join("notes.md"), "mine").unwrap();
        write(folder.path(), &files(&["kept.svg"], "new")).unwrap();
        let expected = [files(&["edited.svg"], "mine"), files(&["kept.svg"], "new"), files(&["notes.md"], "mine")];
        assert_eq!(found(folder.path()), expected.concat());
    }

    #[test]
    fn a_foreign_file_of_our_name_stops_everything() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("report.md"), "mine").unwrap();
        let refusal = write(folder.path(), &files(&["a.svg", "report.md"], "new"));
        assert!(matches!(refusal, Err(WriteError::Foreign(path)) if path.ends_with("report.md")));
        assert_eq!(found(folder.path()), files(&["report.md"], "mine"));
    }

    #[test]
    fn a_manifest_cannot_reach_outside_its_folder() {
        let root = tempfile::tempdir().unwrap();
        let (folder, outside) = (root.path().join("report"), root.path().join("outside.md"));
        fs::create_dir(&folder).unwrap();
        fs::write(&outside, "mine").unwrap();
        let lines = format!("{0} ../outside.md\n{0} {1}\n", digest(b"mine"), outside.display());
        fs::write(folder.join(MANIFEST), lines).unwrap();
        write(&folder, &files(&["a.svg"], "new")).unwrap();
        assert!(outside.exists());
    }

    #[test]
    fn a_failure_while_writing_leaves_the_previous_report() {
        let folder = tempfile::tempdir().unwrap();
        write(folder.path(), &files(&["a.svg", "b.svg"], "old")).unwrap();
        let too_long = format!("{}.svg", "x".repeat(300));
        assert!(matches!(write(folder.path(), &files(&["a.svg", &too_long], "new")), Err(WriteError::Io(..))));
        assert_eq!(found(folder.path()), files(&["a.svg", "b.svg"], "old"));
    }

    #[test]
    fn what_a_killed_run_left_is_cleared() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join(STAGING)).unwrap();
        fs::write(folder.path().join(STAGING).join("a.svg"), "half").unwrap();
        write(folder.path(), &files(&["a.svg"], "new")).unwrap();
        assert_eq!(found(folder.path()), files(&["a.svg"], "new"));
    }

    #[test]
    fn the_lock_shuts_out_another_run() {
        let folder = tempfile::tempdir().unwrap();
        let _held = lock(folder.path()).unwrap();
        assert!(File::open(folder.path()).and_then(|other| Ok(other.try_lock()?)).is_err());
    }
}
