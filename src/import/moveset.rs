//! Blocking Pool move sets, as `show --book` prints them.

use super::imported::{Imported, validate};
use super::lines::Line;
use super::style::{Remark, WHOLE_STYLE};
use crate::book::{self, EFFECTS, MOVESET_TITLE, SOURCE, WEAPON_STYLE, rule_in, slug};
use crate::input::{Entry, InputError, Map, Node, Place, Value, same_name, unknown};
use crate::systems::blocking_pool::SYSTEM;

const MAX_LINES: usize = 2000;
const CARRIED: &str = "house_rules";

/// `None` unless the text has the title of a move set. `name` renames a lone set, or picks one of several.
pub fn read(file: &str, lines: &[Line], name: Option<&str>) -> Option<Result<Imported, InputError>> {
    let is_title = |line: &Line| line.after(MOVESET_TITLE).is_some();
    let first = lines.iter().position(is_title)?;
    if lines.last()?.number > MAX_LINES {
        return Some(Err(InputError::new(format!(
            "{file} is too long for move sets: keep it within {MAX_LINES} lines"
        ))));
    }
    let title = |set: &[Line]| book::name_in(set[0].after(MOVESET_TITLE).unwrap_or_default());
    let mut sets: Vec<(String, &[Line])> =
        lines[first..].chunk_by(|_, next| !is_title(next)).map(|set| (title(set), &set[1..])).collect();
    match (name.map(str::trim), &mut sets[..]) {
        (None, _) => {}
        (Some(name), [only]) => name.clone_into(&mut only.0),
        (Some(name), several) if !several.iter().any(|set| same_name(&set.0, name)) => {
            let message = unknown("move set", name, several.iter().map(|set| &set.0));
            return Some(Err(InputError::new(format!("{file} holds several, so `--name` picks one: {message}"))));
        }
        (Some(name), _) => sets.retain(|set| same_name(&set.0, name)),
    }
    let mut reader = Reader { file, moves: Map::default(), sets: Map::default(), remarks: Vec::new(), read: 0 };
    lines[..first]
        .iter()
        .filter(|line| !line.is_blank())
        .for_each(|line| reader.leave(line, "outside any move set", &line.text));
    Some(sets.iter().try_for_each(|(name, lines)| reader.set(name, lines)).and_then(|()| reader.imported()))
}

/// Adds a name to the house rules of a move or a move set.
fn carry(keys: &mut Map, name: Node) {
    let names = [keys.get(CARRIED).map_or(&[][..], Node::items), std::slice::from_ref(&name)].concat();
    keys.set(Entry::new(CARRIED, Node { value: Value::List(names), ..name }));
}

struct Reader<'a> {
    file: &'a str,
    moves: Map,
    sets: Map,
    remarks: Vec<Remark>,
    read: usize,
}

impl Reader<'_> {
    fn leave(&mut self, line: &Line, why: &str, text: &str) {
        self.remarks.push(Remark::left(WHOLE_STYLE, line.number, why, text));
    }

    /// A value that errors show as this line of the file.
    fn node(&self, line: &Line, value: Value) -> Node {
        let text = "\n".repeat(line.number - 1) + &line.text;
        Node { value, place: Place::whole(self.file, &text).at(line.number - 1..text.len()) }
    }

    fn set(&mut self, name: &str, lines: &[Line]) -> Result<(), InputError> {
        let (mut keys, mut moves) = (Map::default(), Vec::new());
        for line in lines.iter().filter(|line| !["", "move-effect"].contains(&&*slug(&line.text))) {
            let row = line.text.trim().trim_matches('|');
            let parts = if row.len() < line.text.trim().len() { row.rsplit_once('|') } else { row.rsplit_once(':') };
            if let Some(source) = line.after(SOURCE) {
                keys.set(Entry::new("source", self.node(line, Value::Text(source.to_owned()))));
            } else if let Some(rule) = rule_in(line.bare()) {
                carry(&mut keys, self.node(line, Value::text(rule)));
            } else if line.bare() == WEAPON_STYLE {
                keys.set(Entry::new("weapon", self.node(line, Value::Bool(true))));
            } else if let Some(entry) = parts.and_then(|(name, effects)| self.one_move(line, name, effects)) {
                if self.moves.get(&entry.key).is_some_and(|earlier| earlier.to_string() != entry.node.to_string()) {
                    let at = format!("{}:{}", self.file, line.number);
                    return Err(InputError::new(format!("{at}: `{}` was another move above: rename one", entry.key)));
                }
                moves.push(Node { value: Value::Text(entry.key.clone()), place: entry.place.clone() });
                self.moves.set(entry);
            } else {
                self.leave(line, "not understood", &line.text);
            }
        }
        let place = moves.first().map(|first| first.place.clone());
        let Some(place) = place.filter(|_| !name.is_empty() && self.sets.get(name).is_none()) else {
            return Err(InputError::new(format!(
                "{}: the move set `{name}` needs a name of its own, and moves as `duelsim show boxing --book` writes them",
                self.file
            )));
        };
        keys.entries.insert(0, Entry::new("moves", Node { value: Value::List(moves), place: place.clone() }));
        let built_in = (SYSTEM.content)().get("movesets").and_then(|sets| sets.get(name));
        if built_in.is_some_and(|set| set.get("weapon").is_some()) && keys.get("weapon").is_none() {
            keys.set(Entry::new("weapon", Node { value: Value::Bool(false), place: place.clone() }));
        }
        self.sets.set(Entry::new(name, Node { value: Value::table(keys), place }));
        Ok(())
    }

    /// `None` unless some of its effects are understood.
    fn one_move(&mut self, line: &Line, name: &str, effects: &str) -> Option<Entry> {
        let name = Some(book::name_in(name.trim()))
            .filter(|name| !name.is_empty() && self.moves.entries.len() < crate::systems::MAX_MOVES)?;
        let phrases = effects.trim().trim_end_matches('.').split(';');
        let read: Vec<_> = phrases
            .take(4 * EFFECTS.len())
            .map(|it| (it, EFFECTS.iter().find_map(|effect| Some((effect.key, effect.read(it)?)))))
            .map(|(it, found)| (it, found.or_else(|| Some((CARRIED, Value::text(rule_in(it)?))))))
            .collect();
        read.iter().find(|(_, found)| found.is_some())?;
        let (table, mut keys) = (self.node(line, Value::Bool(true)), Map::default());
        let node = |value| Node { value, place: table.place.clone() };
        for (phrase, found) in read {
            match found {
                Some((CARRIED, name)) => {
                    self.read += 1;
                    carry(&mut keys, node(name));
                }
                Some((key, _)) if keys.get(key).is_some() => self.leave(line, "contradicts what came before", phrase),
                Some((key, value)) => {
                    self.read += 1;
                    keys.set(Entry::new(key, node(value)));
                }
                None => self.leave(line, "not understood", phrase),
            }
        }
        // A built-in name patches key by key, so what the text leaves out must be taken away.
        let built_in = (SYSTEM.content)().get("moves").and_then(|moves| moves.get(&name));
        for effect in EFFECTS.iter().filter(|effect| built_in.is_some_and(|it| it.get(effect.key).is_some())) {
            if keys.get(effect.key).is_none() {
                keys.set(Entry::new(effect.key, node(effect.unsaid())));
            }
        }
        Some(Entry::new(&name, node(Value::table(keys))))
    }

    fn imported(&self) -> Result<Imported, InputError> {
        let (moves, sets) = (&self.moves.entries, &self.sets.entries);
        let entries = moves.iter().map(|it| ("moves", it)).chain(sets.iter().map(|it| ("movesets", it)));
        validate(&SYSTEM, (SYSTEM.content)(), entries)?;
        let pairs = |entries: &[Entry]| {
            entries.iter().map(|it| format!("{} = {}\n", it.written_key(), it.node)).collect::<String>()
        };
        let mut toml = self.remarks.iter().map(Remark::comment).collect::<String>() + "[moves]\n" + &pairs(moves);
        for set in sets {
            toml += &format!("\n[movesets.{}]\n{}", set.written_key(), pairs(set.node.entries()));
        }
        let built_in = |entry: &Entry| (SYSTEM.content)().get("moves")?.get(&entry.key);
        let changed =
            moves.iter().filter(|it| built_in(it).is_some_and(|old| book::effects(old) != book::effects(&it.node)));
        let doubt = |it: &Entry| {
            format!("`{}` is built in, so this changes it for every fighter: for a new move, rename it", it.key)
        };
        let doubts: Vec<String> = changed.map(doubt).collect();
        let toml = doubts.iter().map(|doubt| format!("# Warning: {doubt}.\n")).collect::<String>() + &toml;
        Ok(Imported::new(self.file, toml, self.read, self.remarks.iter().collect(), doubts))
    }
}
