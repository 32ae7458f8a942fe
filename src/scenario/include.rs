//! `include`: files of content, laid one over another between the built-in content and the scenario.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::document::{MAX_FILE_BYTES, document, remove_unwanted};
use super::fields;
use super::house_rules::stray_number;
use crate::input::{Files, Form, Node, Place, Problems, Role, folded, same_name};
use crate::systems::System;

const MAX_DEPTH: usize = 8;
const MAX_FILES: usize = 100;

/// Files, by the paths that identify them.
type Identities = HashSet<PathBuf>;

pub struct Layers<'a> {
    system: &'static System,
    form: &'static Form,
    problems: &'a Problems,
    files: &'a Files,
    asked_for: HashSet<PathBuf>,
    root: Node,
    /// The built-in names that a file patches, by section.
    patchable: Node,
    /// The files that are being read, from the scenario inwards.
    open: Vec<PathBuf>,
    /// Each file that has been laid, with itself and all that it includes.
    laid: HashMap<PathBuf, Identities>,
    /// Who first defined each name of each section, and where.
    definers: HashMap<(String, String), (PathBuf, Place)>,
    bytes: u64,
}

impl<'a> Layers<'a> {
    pub fn new(system: &'static System, problems: &'a Problems, files: &'a Files) -> Layers<'a> {
        let root = (system.content)().clone();
        let (laid, definers) = (HashMap::new(), HashMap::new());
        Layers {
            system,
            form: fields::scenario(system),
            problems,
            files,
            asked_for: HashSet::new(),
            root,
            patchable: system.first_release("names"),
            open: Vec::new(),
            laid,
            definers,
            bytes: 0,
        }
    }

    /// All the layers with the scenario on top. With a file missing there are none, since its names would all be unknown.
    pub fn under(mut self, scenario: Node, path: Option<&Path>) -> Option<Node> {
        if let (None, Some(include)) = (path, scenario.get("include")) {
            self.problems.error(&include.place, "only a file can `include`: save this scenario as one");
            return None;
        }
        let identity = path.and_then(|path| self.files.identity(path).ok().flatten());
        self.lay(scenario, path.unwrap_or(Path::new("")), identity.unwrap_or_default())?;
        Some(self.root)
    }

    fn lay(&mut self, mut document: Node, path: &Path, identity: PathBuf) -> Option<Identities> {
        self.open.push(identity.clone());
        let list = document.given("include").map_or(&[][..], Node::items);
        let below: Vec<Option<Identities>> =
            list.iter().take(MAX_FILES + 1).map(|node| self.include(node, path)).collect();
        self.open.pop();
        if let Some(extra) = list.get(MAX_FILES) {
            self.problems.error(&extra.place, format!("too many included files: keep them within {MAX_FILES}"));
        }
        let below = below.into_iter().collect::<Option<Vec<Identities>>>()?;
        let files: Identities = below.into_iter().flatten().chain([identity.clone()]).collect();

        document.respell(self.form);
        self.note_definitions(&document, &identity, &files);
        check_patches(&document, &self.root, self.problems);
        self.root.patch(&document);
        remove_unwanted(&mut self.root, self.form);
        self.laid.insert(identity, files.clone());
        Some(files)
    }

    /// `node` is one item of the `include` in the file at `from`.
    fn include(&mut self, node: &Node, from: &Path) -> Option<Identities> {
        let problems = self.problems;
        let name = node.text("include", problems)?.replace('\\', "/");
        let path = from.parent().unwrap_or(Path::new("")).join(name);
        self.asked_for.insert(path.clone());
        let refuse = |message: String| problems.error(&node.place, message);
        let identity = self.admit(&path).map_err(refuse).ok()?;
        if let Some(files) = self.laid.get(&identity) {
            return Some(files.clone());
        }
        let text = self.text_of(&path).map_err(refuse).ok()?;
        let mut document = document(&path.display().to_string(), &text, problems)?;
        self.keep_content(&mut document)?;
        self.lay(document, &path, identity)
    }

    /// The file's identity, or why it cannot be included here.
    fn admit(&self, path: &Path) -> Result<PathBuf, String> {
        let shown = path.display();
        let identity = self
            .files
            .identity(path)
            .map_err(|error| format!("cannot include {shown}: {error}; give its path from this file's folder"))?;
        let identity = identity.ok_or_else(|| format!("{shown} is no plain file: name a TOML file"))?;
        if self.open.contains(&identity) {
            Err(format!("{shown} includes itself, in a cycle that closes here: remove this `include`"))
        } else if self.open.len() > MAX_DEPTH {
            Err(format!("includes nest too deeply: keep them within {MAX_DEPTH} levels"))
        } else if self.asked_for.len() > MAX_FILES + 1 {
            Err(format!("too many included files: keep them within {MAX_FILES}"))
        } else {
            Ok(identity)
        }
    }

    /// Every reading counts against one allowance, since a file with an error is read each time that it is asked for.
    fn text_of(&mut self, path: &Path) -> Result<String, String> {
        let too_large =
            || format!("the included files are too large: keep them within {} MB together", MAX_FILE_BYTES >> 20);
        if self.bytes > MAX_FILE_BYTES {
            return Err(too_large());
        }
        let text = self.files.text(path, MAX_FILE_BYTES);
        self.bytes += text.as_ref().map_or(MAX_FILE_BYTES / 10, |text| text.len().max(100) as u64);
        let text = text.map_err(|error| error.message().to_owned())?;
        if self.bytes > MAX_FILE_BYTES { Err(too_large()) } else { Ok(text) }
    }

    /// Reports and removes what only a scenario may say.
    fn keep_content(&self, document: &mut Node) -> Option<()> {
        let (system, problems) = (self.system.name, self.problems);
        let map = document.as_table_mut()?;
        if let Some(named) =
            map.remove("system").filter(|it| !it.node.as_text().is_some_and(|it| same_name(it, system)))
        {
            problems
                .error(&named.node.place, format!("the scenario plays by \"{system}\": include a file of that system"));
            return None;
        }
        let allowed = Vec::from_iter(self.form.names_of(Role::Content).chain(["rulings", "include"]));
        for entry in map.entries.extract_if(.., |entry| !allowed.iter().any(|key| same_name(key, &entry.key))) {
            if self.form.field(&entry.key).is_some() {
                let (key, allowed) = (&entry.key, allowed.join("`, `"));
                let message =
                    format!("`{key}` belongs in the scenario itself: an included file holds only `{allowed}`");
                problems.error(&entry.place, message);
            } else {
                problems.unknown(&entry.place, "key", &entry.key, &allowed);
            }
        }
        Some(())
    }

    /// A file may patch what it includes. Two that know nothing of each other must not blend their definitions.
    fn note_definitions(&mut self, document: &Node, identity: &Path, known: &Identities) {
        for section in self.form.names_of(Role::Content) {
            for entry in document.entries_of(section) {
                if is_patchable(&self.patchable, section, &entry.key) {
                    continue;
                }
                if section == "rules"
                    && only_adjusts(&entry.node)
                    && let Some(rule) = self.root.get(section).and_then(|all| all.get(&entry.key))
                {
                    for number in entry.node.entries_of("numbers") {
                        stray_number(rule, &number.key).inspect(|why| self.problems.error(&number.place, why));
                    }
                    continue;
                }
                let name = (section.to_owned(), folded(&entry.key));
                // The file may be older than a built-in piece of this name, so its own definition stands alone.
                if !self.definers.contains_key(&name) {
                    self.root.table_mut(section).and_then(|all| all.remove(&entry.key));
                }
                let (file, place) =
                    self.definers.entry(name).or_insert_with(|| (identity.to_owned(), entry.place.clone()));
                if !known.contains(file) {
                    let (key, other) = (&entry.key, place.line());
                    let message = format!(
                        "`{key}` is also defined at {other}: rename one, or `include` that file here to patch it"
                    );
                    self.problems.error(&entry.place, message);
                }
            }
        }
    }
}

/// `patchable` has the built-in names that a file patches, by section.
fn is_patchable(patchable: &Node, section: &str, name: &str) -> bool {
    let names = patchable.get(section).map_or(&[][..], Node::items);
    names.iter().filter_map(Node::as_text).any(|it| same_name(it, name))
}

/// Whether a piece is built in, but so new that a file's table of its name takes its place.
pub fn is_replaced_whole(system: &System, section: &str, name: &str) -> bool {
    let is_built_in = (system.content)().get(section).is_some_and(|all| all.get(name).is_some());
    is_built_in && !is_patchable(&system.first_release("names"), section, name)
}

/// Whether a rule's table only changes the amounts of a rule that exists. Any other says what a rule does, and nothing of
/// a built-in rule of the same name must linger in it.
fn only_adjusts(rule: &Node) -> bool {
    rule.entries().iter().all(|entry| ["numbers", "moves"].iter().any(|key| same_name(key, &entry.key)))
}

/// Reports what patching would hide: a name given twice, and a known name that tries to start afresh.
fn check_patches(document: &Node, content: &Node, problems: &Problems) {
    for entry in document.named_entries(problems) {
        let Some(known) = content.get(&entry.key) else { continue };
        if entry.node.get("extends").is_some_and(|extends| extends.as_table().is_none()) {
            let remedy = "remove `extends`, or pick a new name";
            problems
                .error(&entry.place, format!("`{}` is built in or included, so this patches it: {remedy}", entry.key));
        }
        if entry.node.as_table().is_some() {
            check_patches(&entry.node, known, problems);
        }
    }
}
