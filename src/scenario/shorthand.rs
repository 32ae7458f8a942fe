//! Fighters named on a command line: `expert:7`, `4xboxer:10` or `expert:11:optimal`.

use std::sync::Arc;

use super::Draft;
use super::roster::keep_nearer_tactic;
use super::tactics::UNLISTED;
use crate::duel::Stock;
use crate::input::{Edit, Entry, InputError, Map, Node, Place, Problems, Value, capitalised, same_name, unknown};
use crate::systems::{SYSTEMS, System};

/// A scenario of built-in content in which the first of `words` meets the last: one word makes a mirror match.
pub fn shorthand(words: &[&str]) -> Result<Draft, InputError> {
    let offering = |word: &str| {
        let name = counted(word).1.split(':').next().unwrap_or(word);
        let offers =
            |system: &&'static System| offered(system, (system.content)()).iter().any(|it| same_name(it, name));
        SYSTEMS.into_iter().find(offers).ok_or_else(|| {
            let known = SYSTEMS.iter().flat_map(|system| offered(system, (system.content)()));
            InputError::at(&argument(word), &unknown("style or tactic", name, known))
        })
    };
    let systems = words.iter().map(|word| offering(word)).collect::<Result<Vec<_>, _>>()?;
    if let Some(at) = systems.iter().position(|system| system.name != systems[0].name) {
        let (one, other) = (systems[0].name, systems[at].name);
        let message =
            format!("`{}` plays by the {one} rules, and this by the {other} rules: pick two of one system", words[0]);
        return Err(InputError::at(&argument(words[at]), &message));
    }
    Draft::parse("duel", &format!("system = \"{}\"", systems[0].name))?.between(words)
}

/// What a word stands for.
enum Named {
    /// With the number of him, if the word gives one.
    Fighter(Entry, Option<Node>),
    Team(Entry),
}

/// The `4` of `4xbasic:2`, and the rest.
fn counted(word: &str) -> (Option<&str>, &str) {
    let is_count = |count: &str| !count.trim().is_empty() && count.trim().bytes().all(|byte| byte.is_ascii_digit());
    let parts = word.split_once(['x', 'X', '×', '*']).filter(|(count, _)| is_count(count));
    parts.map_or((None, word), |(count, rest)| (Some(count.trim()), rest.trim_start()))
}

impl Draft {
    /// This scenario with only these fighters, the first against the last. Each word names one of its
    /// own fighters or teams, or else a style or a tactic as in [`shorthand`].
    pub fn between(&self, words: &[&str]) -> Result<Draft, InputError> {
        let mut sides = words.iter().map(|word| self.side(word)).collect::<Result<Vec<Named>, _>>()?;
        if let [Named::Fighter(a, _), Named::Fighter(b, _)] = &mut sides[..]
            && same_name(&a.key, &b.key)
        {
            a.key.push_str(" A");
            b.key.push_str(" B");
        }
        let place = argument(&words.join(" "));
        let node = |value: Value| Node { value, place: place.clone() };
        let (mut fighters, mut teams, mut names) = (Map::default(), Map::default(), Vec::new());
        if sides.iter().any(|side| matches!(side, Named::Team(_))) {
            fighters.entries = self.root.entries_of("fighters").to_vec();
        }
        for side in sides {
            let team = match side {
                Named::Team(team) => team,
                Named::Fighter(mut fighter, count) => {
                    // He is changed for this side alone, and stays as he was in the team that he meets.
                    while let Some(own) = fighters.entry(&fighter.key) {
                        if self.extended_fighter(own)? == *fighter.node.as_table().expect("it was made as one") {
                            break;
                        }
                        fighter.key.push_str(" B");
                    }
                    let name = fighter.key.clone();
                    fighters.set(fighter);
                    let Some(count) = count else {
                        names.push(name);
                        continue;
                    };
                    let members = Value::table(Map { entries: vec![Entry::new(&name, count.clone())] });
                    Entry::new(&format!("{count} x {name}"), Node { value: members, ..count })
                }
            };
            names.push(team.key.clone());
            teams.set(team);
        }
        let pair = [0, names.len() - 1].map(|at| node(Value::Text(names[at].clone())));

        let mut draft = Draft { taken_from: Some(Arc::new(self.clone())), ..self.clone() };
        if let Some(root) = draft.root.as_table_mut() {
            root.remove("expect");
            root.remove("teams");
            root.set(Entry::new("title", node(Value::Text(names.join(" against ")))));
            root.set(Entry::new("matchups", node(Value::List(vec![node(Value::List(pair.to_vec()))]))));
            root.set(Entry::new("fighters", node(Value::table(fighters))));
            if !teams.entries.is_empty() {
                root.set(Entry::new("teams", node(Value::table(teams))));
            }
        }
        Ok(draft)
    }

    /// Sides that were taken out of a scenario no longer extend anyone. So each edit of one of that scenario's fighters
    /// is followed by what it does there to them, and is itself left out if he is gone.
    pub fn handed_down(&self, edits: Vec<Edit>) -> Vec<Edit> {
        let Some(file) = self.taken_from.as_deref() else { return edits };
        let (mut before, mut all) = (file.clone(), Vec::new());
        for edit in edits {
            // One that the whole scenario refuses is for the sides alone.
            let after = before.edited(std::slice::from_ref(&edit)).unwrap_or_else(|_| before.clone());
            let mut handed = Vec::new();
            if let [section, parent, _, ..] = &edit.path[..]
                && same_name(section, "fighters")
            {
                let sides = self.root.entries_of(section).iter().filter(|it| it.node.given("extends").is_none());
                for heir in sides.map(|it| it.key.as_str()).filter(|heir| !same_name(heir, parent)) {
                    for Entry { key, node, .. } in after.whole(section, heir).iter().flat_map(Node::entries) {
                        let [own, first, last] = [self, file, &before].map(|it| it.inherited(section, heir, key));
                        // A level or a tactic from the command line stands.
                        if own == first && last.as_ref() != Some(node) {
                            handed.push(Edit {
                                path: vec![section.clone(), heir.to_owned(), key.clone()],
                                value: node.clone(),
                            });
                        }
                    }
                }
            }
            let is_gone = !handed.is_empty() && self.whole("fighters", &edit.path[1]).is_none();
            all.extend((!is_gone).then_some(edit).into_iter().chain(handed));
            before = after;
        }
        all
    }

    fn side(&self, word: &str) -> Result<Named, InputError> {
        let team = |name: &str| self.root.get("teams")?.as_table()?.entry(name);
        if let Some(team) = team(word) {
            return Ok(Named::Team(team.clone()));
        }
        // A name that the scenario has is never taken for a count.
        let (count, one) = if self.fighter(word).is_ok() { (None, word) } else { counted(word) };
        if self.fighter(one).is_err() && one.split(':').next().and_then(team).is_some() {
            let remedy = "give its name alone, and change it with `--set levels=5` or `--set teams.TEAM.FIGHTER=6`";
            return Err(InputError::at(&argument(word), &format!("this is a team: {remedy}")));
        }
        let count = count.map(|count| Node { value: Value::of_word(count), place: argument(word) });
        Ok(Named::Fighter(self.fighter(one)?, count))
    }

    fn fighter(&self, word: &str) -> Result<Entry, InputError> {
        let place = argument(word);
        let text =
            |key: &str, text: &str| Entry::new(key, Node { value: Value::Text(text.to_owned()), place: place.clone() });
        // A fighter's own name may hold a colon.
        let own = word.match_indices(':').map(|(at, _)| at).chain([word.len()]).rev().find_map(|end| {
            let entry = self.root.get("fighters")?.as_table()?.entry(&word[..end])?;
            Some((entry, end))
        });
        let end = own.map_or_else(|| word.find(':').unwrap_or(word.len()), |(_, end)| end);
        let (name, mut keys) =
            match (own, offered(self.system, &self.root).into_iter().find(|it| same_name(it, &word[..end]))) {
                (Some((entry, _)), _) => (entry.key.clone(), self.extended_fighter(entry)?),
                (None, Some(name)) => {
                    let Stock { key, others, .. } = self.system.terms.stock;
                    let others = Node::parse_value(others, &place)?;
                    (title_case(name), Map { entries: [others.entries(), &[text(key, name)]].concat() })
                }
                (None, None) => {
                    let own = ["fighters", "teams"].into_iter().flat_map(|it| self.root.entries_of(it));
                    let own = own.map(|it| it.key.as_str());
                    return Err(InputError::at(
                        &place,
                        &unknown("fighter", &word[..end], own.chain(offered(self.system, &self.root))),
                    ));
                }
            };
        let parts: Vec<&str> = word[end..].split(':').skip(1).map(str::trim).collect();
        let (level, tactic) = match parts[..] {
            [] => (None, None),
            [tactic] if tactic.starts_with(char::is_alphabetic) => (None, Some(tactic)),
            [level] => (Some(level), None),
            [level, tactic] => (Some(level), Some(tactic)),
            _ => {
                return Err(InputError::at(&place, "write a fighter as NAME:LEVEL:TACTIC, such as `expert:7:optimal`"));
            }
        };
        level.inspect(|level| keys.set(text("level", level)));
        if let Some(tactic) = tactic {
            keys.remove("tactics");
            keys.set(text("tactic", tactic));
        }
        // A warning about a fighter of the file is to name his line there.
        let place = own.map_or(place, |(entry, _)| entry.place.clone());
        Ok(Entry::new(&name, Node { value: Value::table(keys), place }))
    }

    /// His keys with those of whom he extends, who will not be in the duel's scenario.
    fn extended_fighter(&self, entry: &Entry) -> Result<Map, InputError> {
        let problems = Problems::default();
        let siblings = self.root.entries_of("fighters");
        let whole = entry.node.extended("fighter", siblings, &problems);
        let mut keys = Map { entries: whole.named_entries(&problems).to_vec() };
        keep_nearer_tactic(&mut keys, entry, &problems);
        problems.finish().map(|_| keys)
    }
}

fn argument(word: &str) -> Place {
    Place::whole("command line", word)
}

/// The names in a system's content that stand for a fighter. Where those are its tactics, those that are no list count too.
fn offered<'a>(system: &System, root: &'a Node) -> Vec<&'a str> {
    let section = system.terms.stock.section;
    let names = root.entries_of(section).iter().map(|entry| entry.key.as_str());
    names.chain(UNLISTED.map(|(name, _)| name).into_iter().filter(|_| section == "tactics")).collect()
}

/// `Martial Arts` for `martial-arts`.
fn title_case(name: &str) -> String {
    name.split('-').map(capitalised).collect::<Vec<_>>().join(" ")
}
