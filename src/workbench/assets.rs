//! The page's files and the examples, which are built into the program.

use serde_json::{Value, json};

/// Each file's name with its text.
macro_rules! files {
    ($folder:literal: $($name:literal)*) => {
        [$(($name, include_str!(concat!($folder, $name)))),*]
    };
}

const FILES: &[(&str, &str)] = &files! { "page/":
    "icon.svg" "base.css" "layout.css" "forms.css" "results.css"
    "api.js" "app.js" "cast.js" "dialogs.js" "dom.js" "editors.js" "export.js" "file.js" "history.js" "import.js"
    "inputs.js" "matchup.js" "pieces.js" "results.js" "rules.js" "slots.js" "steps.js" "store.js" "studies.js"
    "text.js" "tips.js" "widgets.js" "words.js"
};

const SHIPPED: &[(&str, &str)] = &files! { "../../scenarios/":
    "styles.toml" "house-rules.toml" "brawl.toml" "power-armor.toml"
    "blocking-pool.toml" "blocking-pool-weapons.toml" "blocking-pool-combos.toml" "weapon-styles.toml"
};

/// The page itself. All that it loads lies under the token.
pub fn page(token: &str) -> String {
    include_str!("page/index.html").replace("TOKEN", token)
}

/// A file's media type and its text.
pub fn file(name: &str) -> Option<(&'static str, &'static str)> {
    let kind = match name.rsplit_once('.')?.1 {
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    FILES.iter().find(|(known, _)| *known == name).map(|(_, text)| (kind, *text))
}

/// Scenarios to start from. The first is the one that the workbench opens with.
pub fn examples() -> Value {
    let example = |text: &str| {
        let head: toml::Table = text.parse().expect("a test opens each example");
        json!({ "title": head["title"].as_str(), "system": head["system"].as_str(), "text": text })
    };
    let texts = [include_str!("first.toml")].into_iter().chain(SHIPPED.iter().map(|(_, text)| *text));
    json!({ "examples": Vec::from_iter(texts.map(example)) })
}
