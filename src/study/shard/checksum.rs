//! A digest of all that a shard says, whatever its spacing, its order of keys and its spelling of numbers.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::study::stored::digest;

/// A shard's text, read for its checksum alone. So fields that come and go with later versions change nothing here.
#[derive(Deserialize)]
pub struct Checksums {
    /// What the shard claims. The first release wrote none.
    pub checksum: Option<String>,
    pieces: Vec<Digest>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

/// Pieces are digested one at a time, since all their values at once would take many times the memory of their text.
#[derive(Deserialize)]
#[serde(from = "Value")]
struct Digest(String);

impl From<Value> for Digest {
    fn from(value: Value) -> Digest {
        Digest(digest(spelt(&value).as_bytes()))
    }
}

impl Checksums {
    /// The checksum that the shard should have.
    pub fn due(self) -> String {
        let pieces: Vec<Value> = self.pieces.into_iter().map(|piece| piece.0.into()).collect();
        Digest::from(Value::Array(vec![self.rest.into(), pieces.into()])).0
    }
}

/// One spelling for all the ways to write a value.
fn spelt(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(spelt).collect::<Vec<_>>().join(",")),
        Value::Object(map) => {
            let field = |(key, item): (&String, &Value)| format!("{}:{}", Value::from(key.as_str()), spelt(item));
            let mut fields: Vec<String> = map.iter().map(field).collect();
            fields.sort();
            format!("{{{}}}", fields.join(","))
        }
        // This writes 1.0 as 1.
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        _ => value.to_string(),
    }
}
