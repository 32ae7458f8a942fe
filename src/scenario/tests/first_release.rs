//! Content that is built in after the first release leaves older scenarios as they were.

use std::path::Path;

use crate::input::{Files, Node, Problems};
use crate::scenario::include::Layers;
use crate::systems::{SYSTEMS, System};

/// Palladium's content, had `basic` been its only name in the first release, under the scenario in `a.toml`.
fn layered(files: &[(&str, &str)]) -> Node {
    let first_release = "names.styles = ['basic']";
    let system = Box::leak(Box::new(System { first_release, ..*SYSTEMS[0] }));
    let (problems, document) = (Problems::default(), Node::parse("a.toml", files[0].1).unwrap());
    let root = Layers::new(system, &problems, &Files::memory(files)).under(document, Some(Path::new("a.toml")));
    problems.finish().unwrap();
    root.unwrap()
}

fn piece(root: &Node, section: &str, name: &str) -> String {
    root.get(section).unwrap().get(name).unwrap().to_string()
}

#[test]
fn a_definition_of_a_later_name_stands_alone_and_a_first_name_is_patched() {
    let text = "styles.Judo = { extends = 'basic' }\nstyles.basic.2.parry = 5\nmoves.trip.damage = 3\n\
                weapons.mace.strike = 1\ntactics.cautious = { list = ['roll'] }\ntrainings.power-armor-basic.2.roll = 1";
    let root = layered(&[("a.toml", text)]);
    assert_eq!(piece(&root, "styles", "judo"), "{ extends = \"basic\" }");
    assert_eq!(piece(&root, "moves", "trip"), "{ damage = 3 }");
    assert_eq!(piece(&root, "weapons", "mace"), "{ strike = 1 }");
    assert_eq!(piece(&root, "tactics", "cautious"), "{ list = [\"roll\"] }");
    assert_eq!(piece(&root, "trainings", "power-armor-basic"), "{ 2 = { roll = 1 } }");
    assert!(piece(&root, "styles", "basic").contains("2 = { parry = 5, dodge = 2 }"));
}

#[test]
fn a_scenario_patches_the_definition_of_a_later_name_that_it_includes() {
    let root = layered(&[("a.toml", "include = 'b.toml'\nmoves.trip.cost = 2"), ("b.toml", "moves.trip.damage = 3")]);
    assert_eq!(piece(&root, "moves", "trip"), "{ damage = 3, cost = 2 }");
}

#[test]
fn the_first_names_are_still_built_in_and_no_later_move_is_common() {
    for (system, count) in SYSTEMS.into_iter().zip([61, 57]) {
        let (content, first) = ((system.content)(), system.first_release("names"));
        let names = |section: &str| first.get(section).unwrap().items().iter().map(|name| name.as_text().unwrap());
        assert_eq!(first.entries().iter().flat_map(|section| names(&section.key)).count(), count);
        for section in first.entries() {
            names(&section.key)
                .for_each(|name| assert!(content.get(&section.key).unwrap().get(name).is_some(), "{name}"));
        }
        // Every fighter of every older scenario would gain it.
        for common in content.entries_of("moves").iter().filter(|entry| entry.node.get("common").is_some()) {
            assert!(names("moves").any(|name| name == common.key), "{}", common.key);
        }
    }
}
