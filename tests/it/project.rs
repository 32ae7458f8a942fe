//! The source's layering, and the scenarios that the docs show.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use duelsim::Scenario;
use tempfile::TempDir;

/// From the top down. A module may import only from the rows below its own.
const LAYERS: &[&[&str]] = &[
    &["cli", "api"],
    &["workbench"],
    &["report"],
    &["study", "import"],
    &["evaluator"],
    &["scenario", "book"],
    &["systems", "engine"],
    &["house"],
    &["tactic", "stats"],
    &["duel"],
    &["input"],
    &["dice"],
];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let all = paths.flat_map(|path| if path.is_dir() { files_under(&path, extension) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|it| it == extension)).collect()
}

/// Each file's top module, its path, and its text without the tests, which may reach anywhere.
fn sources() -> Vec<(String, PathBuf, String)> {
    let source = |path: PathBuf| {
        let inner = path.strip_prefix(root().join("src")).unwrap().with_extension("");
        let module = inner.iter().next().unwrap().to_str().unwrap().to_owned();
        let is_product = !["lib", "main", "fuzzing"].contains(&module.as_str())
            && !inner.iter().any(|part| part.to_string_lossy().ends_with("tests"));
        let text = fs::read_to_string(&path).unwrap();
        is_product.then(|| (module, path, text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned()))
    };
    files_under(&root().join("src"), "rs").into_iter().filter_map(source).collect()
}

#[test]
fn imports_run_one_way() {
    let layer = |module: &str| {
        LAYERS.iter().position(|row| row.contains(&module)).unwrap_or_else(|| panic!("`{module}` has no layer"))
    };
    for (module, path, text) in sources() {
        for rest in text.split("crate::").skip(1) {
            // A list in braces has no layer: each module gets a line of its own.
            let used = rest.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap();
            let is_below = layer(used) > layer(&module) && (used != "engine" || module == "evaluator");
            assert!(used == module || is_below, "{} imports `{used}`", path.display());
        }
    }
}

/// A path from the crate's root, such as `["study", "lab", "Lab"]`.
type ItemPath = Vec<String>;

/// What a module's text names, in its `use` lines and in the midst of its code. Other crates' items are left out.
fn paths_in(module: &[String], text: &str, is_module: impl Fn(&[String]) -> bool) -> Vec<ItemPath> {
    let code: String = text.lines().map(|line| line.split("//").next().unwrap().to_owned() + " ").collect();
    // A visibility names a module without importing it.
    let code = code.replace("pub(in crate::", "");
    let is_in_path = |letter: char| letter.is_alphanumeric() || "_:".contains(letter);
    let mut written: Vec<String> = code.split(|letter| !is_in_path(letter)).map(str::to_owned).collect();
    for (at, _) in code.match_indices("::{") {
        let start = code[..at].rsplit(|letter| !is_in_path(letter)).next().unwrap();
        let items = code[at + 3..].split('}').next().unwrap().split(',');
        written.extend(items.filter_map(|item| Some(format!("{start}::{}", item.split_whitespace().next()?))));
    }
    let from_the_root = |written: &String| {
        let (first, _) = written.split_once("::")?;
        let is_child = is_module(&[module, &[first.to_owned()]].concat());
        let mut path = (is_child || ["crate", "super", "self"].contains(&first)).then(|| module.to_vec())?;
        for part in written.split("::") {
            match part {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                "self" => {}
                "" => return None,
                name => path.push(name.to_owned()),
            }
        }
        Some(path)
    };
    written.iter().filter_map(from_the_root).collect()
}

/// The groups of files that import each other, each file by its module's path.
fn circles(files: &[(&str, &str)]) -> BTreeSet<Vec<String>> {
    let parts = |name: &str| name.split('/').filter(|part| *part != "mod").map(str::to_owned).collect::<ItemPath>();
    let texts: BTreeMap<ItemPath, &str> = files.iter().map(|&(name, text)| (parts(name), text)).collect();
    let named = |module: &[String], text: &str| paths_in(module, text, |it| texts.contains_key(it));
    let uses =
        |text: &str| text.split(';').filter_map(|it| Some(it.rsplit_once("use ")?.1)).collect::<Vec<_>>().join(";");
    let used: BTreeMap<&[String], Vec<ItemPath>> =
        texts.iter().map(|(module, text)| (&module[..], named(module, &uses(text)))).collect();
    // An item that a module only passes on belongs to the file that it comes from.
    let home = |path: &ItemPath| {
        let mut path = path;
        loop {
            let length = (1..=path.len()).rfind(|&length| texts.contains_key(&path[..length]))?;
            let (module, item) = (&path[..length], path.get(length));
            match used[module].iter().find(|other| other.last() == item && other[..other.len() - 1] != *module) {
                Some(source) => path = source,
                None => return Some(module.join("/")),
            }
        }
    };
    let imports: BTreeMap<String, BTreeSet<String>> = texts
        .iter()
        .map(|(module, text)| (module.join("/"), named(module, text).iter().filter_map(home).collect()))
        .collect();
    let reach = |start| {
        let (mut reached, mut next) = (BTreeSet::new(), vec![start]);
        while let Some(file) = next.pop() {
            next.extend(imports[file].iter().filter(|&other| reached.insert(other)));
        }
        reached
    };
    let reached: BTreeMap<&String, BTreeSet<&String>> = imports.keys().map(|file| (file, reach(file))).collect();
    let circle =
        |file| reached[file].iter().filter(|&&other| reached[other].contains(file)).map(|&it| it.clone()).collect();
    imports.keys().map(circle).filter(|circle: &Vec<String>| circle.len() > 1).collect()
}

#[test]
fn a_circle_is_found_through_a_module_that_passes_an_item_on() {
    let files = |last| [("a/mod", "pub use b::B;"), ("a/b", "use super::{c::C, D};"), ("a/c", last)];
    let found = |files: &[(&str, &str)]| Vec::from_iter(circles(files));
    assert_eq!(found(&files("")), [["a", "a/b"]]);
    assert_eq!(found(&files("fn f() -> crate::a::B {}")), [["a", "a/b", "a/c"]]);
    assert!(found(&[("a/mod", "pub use b::B; use c::C;"), ("a/b", "use super::C;"), ("a/c", "")]).is_empty());
}

#[test]
fn files_do_not_import_each_other_in_circles() {
    let name = |path: &Path| {
        path.strip_prefix(root().join("src")).unwrap().with_extension("").to_string_lossy().replace('\\', "/")
    };
    let files: Vec<(String, String)> = sources().into_iter().map(|(_, path, text)| (name(&path), text)).collect();
    let mut found = circles(&Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_str()))));
    // One system's rules are one state machine. And the grammar of a level table is recursive: a bonus is a phrase,
    // which ends where the next phrase begins.
    let systems = ["systems/palladium", "systems/blocking_pool"];
    found.retain(|circle| !systems.iter().any(|system| circle.iter().all(|file| file.starts_with(system))));
    assert_eq!(Vec::from_iter(found), [["import/bonus", "import/grammar"]]);
}

#[test]
fn only_the_command_line_prints() {
    for (_, path, text) in sources().into_iter().filter(|(module, ..)| module != "cli") {
        let prints = ["println!", "print!", "dbg!", "stdout()", "stderr()"].iter().any(|call| text.contains(call));
        assert!(!prints, "{} prints", path.display());
    }
}

#[test]
fn only_the_writer_changes_files() {
    for (_, path, text) in
        sources().into_iter().filter(|(_, path, _)| !path.starts_with(root().join("src/report/writer")))
    {
        let calls =
            ["fs::write", "fs::rename", "fs::remove", "fs::copy", "fs::create", "File::create", "File::options"];
        assert!(!calls.iter().any(|call| text.contains(call)), "{} changes files", path.display());
    }
}

/// The whole scenarios of which a snippet might be a part.
fn completions(snippet: &str) -> Vec<String> {
    let palladium =
        ["Basic", "Expert", "Martial Arts", "Assassin"].map(|name| format!("[fighters.'{name}']\nstyle = '{name}'\n"));
    let pool = ["Boxer", "Slugger"].map(|name| format!("[fighters.{name}]\ntactic = '{name}'\n"));
    let mut all = vec![snippet.to_owned()];
    for (system, cast, keys) in
        [("palladium", palladium.concat(), "style = 'basic'"), ("blocking-pool", pool.concat(), "")]
    {
        let (system, extra) =
            (format!("system = '{system}'\n"), format!("[fighters.Extra]\n{keys}\n[fighters.Other]\n{keys}\n"));
        for start in [String::new(), system.clone(), format!("{system}levels = '1-15'\n")] {
            all.extend([format!("{start}{snippet}\n{cast}"), format!("{start}{snippet}\n{extra}")]);
        }
        // Keys of a fighter, and rows of a style.
        all.extend(["[defaults]", "[styles.extra]"].map(|table| format!("{system}{table}\n{snippet}\n{extra}")));
    }
    all
}

#[test]
fn every_toml_snippet_in_the_docs_loads() {
    let mut pages = files_under(&root().join("docs"), "md");
    pages.extend(Some(root().join("README.md")).filter(|readme| readme.exists()));
    let mut loaded = 0;
    for page in pages {
        let (text, folder) = (fs::read_to_string(&page).unwrap(), TempDir::new().unwrap());
        let snippets = text.split("```toml\n").skip(1).map(|rest| rest.split("```").next().unwrap());
        for snippet in snippets.filter(|snippet| !snippet.contains("[dependencies]")) {
            // One that starts with a file's name can be included by those after it.
            if let Some(name) = snippet.lines().next().unwrap().strip_prefix("# ").filter(|it| it.ends_with(".toml")) {
                fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
                fs::write(folder.path().join(name), snippet).unwrap();
            }
            let load = |text: String| {
                fs::write(folder.path().join("snippet.toml"), text).unwrap();
                Scenario::load(folder.path().join("snippet.toml")).err().map(|error| error.to_string())
            };
            if let Some(errors) = completions(snippet).into_iter().map(load).collect::<Option<Vec<String>>>() {
                panic!("{}:\n{snippet}\n{}", page.display(), errors.iter().min_by_key(|it| it.len()).unwrap());
            }
            loaded += 1;
        }
    }
    assert!(loaded > 0);
}
