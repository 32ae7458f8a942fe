//! Writes a report's files into a folder that may hold other people's too.
//!
//! Every file is first written whole to a staging folder, and only then are all renamed into place. If a rename fails,
//! those before it are undone. A manifest names our files, so that a rerun knows what it may replace and remove.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::guard::{STAGING, WriteError, Writer, aside, uninterrupted};
use super::manifest::{self, Listed, MANIFEST};
use crate::study::stored::digest;

/// A file's name and contents.
pub type NamedFile = (String, Vec<u8>);

/// Tests put one that fails in the place of [`fs::rename`].
type Rename<'a> = &'a mut dyn FnMut(&Path, &Path) -> io::Result<()>;

/// What is found under a name in the folder.
#[derive(PartialEq)]
enum Occupant {
    Nothing,
    /// A file that is as we wrote it.
    Ours,
    /// A file that we wrote, and that has been changed since.
    Edited,
    Foreign,
}

/// All that turns the folder's report into the new one.
struct Changeover {
    /// The files to write into the staging folder, beside the report's own.
    manifests: Vec<NamedFile>,
    /// From where to where, in order.
    renames: Vec<(PathBuf, PathBuf)>,
    notes: Vec<String>,
}

impl Writer {
    /// Refuses now what [`Writer::report`] would refuse later, going by the names that are known before the work.
    pub fn admit_report(&self, folder: &Path, names: &[&str]) -> Result<(), WriteError> {
        self.refuse_taken(&folder.join(MANIFEST))?;
        // Another run may be halfway through its renames.
        let _lock = lock(folder);
        let listed = manifest::read(folder)?;
        for &name in names {
            let path = folder.join(name);
            self.refuse_taken(&path)?;
            // A report that has lost its manifest may yet turn out to be the very one that we would write.
            let may_be_the_same = || {
                is_plain_file(&path)
                    && fs::read_to_string(&path)
                        .is_ok_and(|text| text.contains("duelsim") || text.contains("\"format\":"))
            };
            if occupant(folder, name, &listed) == Occupant::Foreign && !may_be_the_same() {
                return Err(WriteError::InTheWay(path));
            }
        }
        Ok(())
    }

    /// Replaces our files in `folder` with these. It gives a note for each edited file that it has kept aside.
    pub fn report(&self, folder: &Path, files: &[NamedFile]) -> Result<Vec<String>, WriteError> {
        self.replace(folder, files, &mut |from, to| fs::rename(from, to))
    }

    fn replace(&self, folder: &Path, files: &[NamedFile], rename: Rename) -> Result<Vec<String>, WriteError> {
        let failed = |error| WriteError::Io(folder.to_owned(), error);
        assert!(files.iter().all(|(name, _)| manifest::is_our_kind_of_name(name)), "file names are the program's own");
        fs::create_dir_all(folder).map_err(failed)?;
        let _lock = lock(folder).map_err(failed)?;
        let _writing = uninterrupted();

        let staging = folder.join(STAGING);
        let changeover = self.changeover(folder, &staging, files)?;
        // One that is there now was left by a run that was killed.
        if staging.symlink_metadata().is_ok() {
            fs::remove_dir_all(&staging).map_err(failed)?;
        }
        let staged = stage(&staging, files.iter().chain(&changeover.manifests)).map_err(failed);
        let replaced = staged.and_then(|()| rename_all(&changeover.renames, &staging, rename));
        let cleared = fs::remove_dir_all(&staging).map_err(failed);
        replaced.and(cleared).map(|()| changeover.notes)
    }

    fn changeover(&self, folder: &Path, staging: &Path, files: &[NamedFile]) -> Result<Changeover, WriteError> {
        let old = manifest::read(folder)?;
        let mut new: Vec<Listed> = files.iter().map(|(name, contents)| Listed::new(name, contents)).collect();
        // While files move, the manifest names old and new alike, so that after a kill the next run owns them all.
        let during = manifest::text(old.iter().chain(&new));
        let (mut renames, mut notes) = (vec![(staging.join("during"), folder.join(MANIFEST))], Vec::new());

        for (name, contents) in files {
            let path = folder.join(name);
            self.refuse_taken(&path)?;
            let is_the_same = || is_plain_file(&path) && fs::read(&path).is_ok_and(|found| found == *contents);
            match occupant(folder, name, &old) {
                Occupant::Foreign if !is_the_same() => return Err(WriteError::InTheWay(path)),
                Occupant::Edited if !is_the_same() => {
                    let (free, note) = aside(&path);
                    renames.push((path.clone(), free));
                    notes.push(note);
                }
                _ => {}
            }
            renames.push((staging.join(name), path));
        }
        for stale in old.iter().filter(|line| files.iter().all(|(name, _)| *name != line.name)) {
            let path = folder.join(&stale.name);
            match occupant(folder, &stale.name, &old) {
                Occupant::Ours if renames.iter().any(|(from, _)| *from == path) => {}
                Occupant::Ours if !self.reads(&path) => renames.push((path, staging.join(&stale.name))),
                // It stays, and stays listed, lest a later report find it in its way.
                Occupant::Ours | Occupant::Edited => new.push(stale.clone()),
                Occupant::Nothing | Occupant::Foreign => {}
            }
        }
        renames.push((staging.join("after"), folder.join(MANIFEST)));
        let manifests =
            vec![("during".to_owned(), during.into()), ("after".to_owned(), manifest::text(new.iter()).into())];
        Ok(Changeover { manifests, renames, notes })
    }
}

fn is_plain_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.is_file())
}

fn occupant(folder: &Path, name: &str, listed: &[Listed]) -> Occupant {
    let path = folder.join(name);
    if path.symlink_metadata().is_err() {
        Occupant::Nothing
    } else if !is_plain_file(&path) || listed.iter().all(|line| line.name != name) {
        Occupant::Foreign
    } else if fs::read(&path).is_ok_and(|contents| listed.contains(&Listed::new(name, &contents))) {
        Occupant::Ours
    } else {
        Occupant::Edited
    }
}

fn stage<'a>(staging: &Path, mut files: impl Iterator<Item = &'a NamedFile>) -> io::Result<()> {
    fs::create_dir(staging)?;
    fs::write(staging.join(".gitignore"), "*\n")?;
    files.try_for_each(|(name, contents)| fs::write(staging.join(name), contents))
}

/// Does all the renames, or none. A file that one of them replaces is first saved in `staging`.
fn rename_all(renames: &[(PathBuf, PathBuf)], staging: &Path, rename: Rename) -> Result<(), WriteError> {
    let mut undoing: Vec<(PathBuf, &Path)> = Vec::new();
    for (from, to) in renames {
        let saved = is_plain_file(to).then(|| staging.join(format!("saved-{}", undoing.len())));
        let save = |saved| fs::hard_link(to, saved).or_else(|_| fs::copy(to, saved).map(drop));
        if let Err(error) = saved.as_ref().map_or(Ok(()), save).and_then(|()| rename(from, to)) {
            // Should an undoing fail too, the manifest of both runs stays, and the next run puts the folder right.
            undoing.iter().rev().try_for_each(|(from, to)| rename(from, to)).ok();
            return Err(WriteError::Io(if from.starts_with(staging) { to } else { from }.clone(), error));
        }
        undoing.push(saved.map_or((to.clone(), from.as_path()), |saved| (saved, to)));
    }
    Ok(())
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

#[cfg(test)]
mod tests {
    use super::*;

    fn files(names: &[&str], contents: &str) -> Vec<NamedFile> {
        names.iter().map(|&name| (name.to_owned(), contents.into())).collect()
    }

    fn write(folder: &Path, files: &[NamedFile]) -> Result<Vec<String>, WriteError> {
        Writer::default().report(folder, files)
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
        assert!(matches!(refusal, Err(WriteError::InTheWay(path)) if path.ends_with("report.md")));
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
    fn whichever_rename_fails_the_previous_report_is_whole() {
        let new = files(&["a.svg", "added.svg", "edited.md"], "new");
        for failing in 1.. {
            let folder = tempfile::tempdir().unwrap();
            let folder = folder.path();
            write(folder, &files(&["a.svg", "edited.md", "stale.svg"], "old")).unwrap();
            fs::write(folder.join("edited.md"), "mine").unwrap();
            let all = || (found(folder), fs::read(folder.join(MANIFEST)).unwrap());
            let (before, mut count) = (all(), 0);
            let mut rename = |from: &Path, to: &Path| {
                count += 1;
                if count == failing { Err(io::ErrorKind::PermissionDenied.into()) } else { fs::rename(from, to) }
            };
            if Writer::default().replace(folder, &new, &mut rename).is_ok() {
                assert_eq!(failing, 8, "the manifest moves twice, three files come, one goes and one is kept aside");
                let kept = files(&["edited.edited.md"], "mine");
                return assert_eq!(found(folder), [&new[..2], &kept, &new[2..]].concat());
            }
            assert!(all() == before, "rename {failing}");
        }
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
