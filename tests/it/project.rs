//! The source's layering, and the scenarios that the docs show.

use std::fs;
use std::path::{Path, PathBuf};

use duelsim::Scenario;
use tempfile::TempDir;

/// From the top down. A module may import only from the rows below its own.
const LAYERS: &[&[&str]] = &[
    &["cli", "api"],
    &["report"],
    &["study", "import"],
    &["evaluator"],
    &["scenario", "book"],
    &["systems", "engine"],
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
