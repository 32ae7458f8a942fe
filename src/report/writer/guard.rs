//! What a command must not write over, and what single files and report folders share.

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::{fmt, fs, io};

use crate::evaluator::lock;
use crate::report::text::plain;

/// The start of the name of anything that is still being written.
pub(super) const STAGING: &str = ".duelsim-staging";
/// As many as Linux follows.
const MAX_LINKS: u32 = 40;

/// Held while files are being moved into place.
static WRITING: Mutex<()> = Mutex::new(());

/// Writes the files of one command.
#[derive(Clone, Default)]
pub struct Writer {
    inputs: Vec<PathBuf>,
    /// The single files that the command will write, each as [`resolved`] gives it.
    pub(super) reserved: Vec<PathBuf>,
    /// Those of them that another output wanted too. Neither gets such a path, in any clone of this writer.
    contested: Arc<Mutex<Vec<PathBuf>>>,
}

/// Why something was not written. What was there before is as it was.
#[derive(Debug)]
pub enum WriteError {
    /// The command reads this file.
    Input(PathBuf),
    /// Two of the command's outputs would share this path.
    Twice(PathBuf),
    /// The file exists, and is not what is named here, such as "a summary".
    OtherKind(PathBuf, &'static str),
    /// Something that we did not write has the name of one of a report's files.
    InTheWay(PathBuf),
    Io(PathBuf, io::Error),
}

impl Writer {
    /// `inputs` are all the files that the command reads.
    pub fn new(inputs: impl IntoIterator<Item = PathBuf>) -> Writer {
        Writer { inputs: inputs.into_iter().collect(), ..Writer::default() }
    }

    /// Whether the command reads this file, by whatever path or link.
    pub(super) fn reads(&self, path: &Path) -> bool {
        // Comparing opens both files, and opening a pipe could wait for ever.
        let is_same = |input: &PathBuf| input.is_file() && same_file::is_same_file(input, path).unwrap_or(false);
        path.is_file() && self.inputs.iter().any(is_same)
    }

    /// Refuses a path that the command reads, or that clashes with one that it has reserved.
    pub(super) fn refuse_taken(&self, path: &Path) -> Result<(), WriteError> {
        let target = resolved(path);
        if self.reads(path) {
            return Err(WriteError::Input(path.to_owned()));
        }
        let clash = self.reserved.iter().find(|other| target.starts_with(other) || other.starts_with(&target));
        let Some(clash) = clash else { return Ok(()) };
        lock(&self.contested).push(clash.clone());
        Err(WriteError::Twice(path.to_owned()))
    }

    /// Whether another output was refused because this path is reserved. It is then to be left as it is.
    pub fn is_contested(&self, path: &Path) -> bool {
        lock(&self.contested).contains(&resolved(path))
    }
}

impl fmt::Display for WriteError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            WriteError::Input(path) => write!(
                f,
                "this command reads {}, and will not write over it: send the output elsewhere, and copy it here \
                 if it is to take that file's place",
                shown(path)
            ),
            WriteError::Twice(path) => {
                write!(f, "two outputs of this command would meet at {}: give each a path of its own", shown(path))
            }
            WriteError::OtherKind(path, kind) => {
                write!(f, "{} exists, and is not {kind}: name another file, or remove this one", shown(path))
            }
            WriteError::InTheWay(path) => write!(
                f,
                "{} is in the report's way, and duelsim did not write it: move it, or choose another folder with --out",
                shown(path)
            ),
            WriteError::Io(path, error) => write!(f, "cannot write {}: {error}", shown(path)),
        }
    }
}

impl std::error::Error for WriteError {}

pub(super) fn shown(path: &Path) -> String {
    plain(&path.to_string_lossy())
}

/// An interrupt waits for as long as this is held.
pub(super) fn uninterrupted() -> MutexGuard<'static, ()> {
    lock(&WRITING)
}

/// Ends the process once nothing is half written. For an interrupt's handler.
pub fn exit_between_writes(status: i32) -> ! {
    let _idle = uninterrupted();
    std::process::exit(status)
}

/// The absolute path that a write would reach, with every link followed. Its last parts need not exist yet.
pub fn resolved(path: &Path) -> PathBuf {
    fn follow(mut here: PathBuf, path: &Path, links_left: &mut u32) -> PathBuf {
        for part in path.components() {
            let next = here.join(part);
            match fs::read_link(&next) {
                _ if part == Component::ParentDir => drop(here.pop()),
                Ok(target) if *links_left > 0 => {
                    *links_left -= 1;
                    here = follow(here, &target, links_left);
                }
                _ => here = next,
            }
        }
        here
    }
    follow(std::env::current_dir().unwrap_or_default(), path, &mut { MAX_LINKS })
}

/// A free name under which to keep a file that someone has changed, and the note that tells him so.
pub(super) fn aside(path: &Path) -> (PathBuf, String) {
    let extension = path.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    let mut names = (1..).map(|count: u64| {
        let number = if count == 1 { String::new() } else { format!("-{count}") };
        path.with_extension(format!("edited{number}{extension}"))
    });
    let free = names.find(|name| name.symlink_metadata().is_err()).expect("the numbers never run out");
    let note = format!("{} may hold changes of yours, so it is kept as {}", shown(path), shown(&free));
    (free, note)
}
