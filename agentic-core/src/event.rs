//! Events, and the hashes by which they and their waits find each other.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Digest, OrganizationId, Timestamp};

/// Something that happened outside a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// Its identity in its organization. A second event with the same id is ignored.
    pub id: String,
    /// Its owner.
    pub organization_id: OrganizationId,
    /// What kind of thing happened.
    pub event_type: String,
    /// A mapping, on whose top-level keys waits match.
    pub data: Value,
    /// When the store received it.
    pub at: Timestamp,
}

/// A set of keys on which some wait node matches one type of event.
///
/// Shapes are stored with snapshots, so each is known before any run that waits on it exists. An
/// event is filed under one topic for each shape of its type, and neither side ever scans the other.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Shape {
    /// The type.
    pub event_type: String,
    /// The keys, in order.
    pub keys: Vec<String>,
}

impl Shape {
    /// The hash of the data's values under these keys, if each is text, a number or a boolean.
    pub fn topic(&self, data: &Value) -> Option<Digest> {
        let scalar = |key: &String| match data.get(key)? {
            // `1` and `1.0` are one number, so they need one spelling.
            Value::Number(number) => Some(json!([match number.as_f64().filter(|_| number.is_f64()) {
                // `Display` would round a long one to its shortest digits, and pad it with zeros.
                Some(whole) if whole.fract() == 0.0 => format!("{:.0}", whole + 0.0),
                Some(float) => float.to_string(),
                None => number.to_string(),
            }])),
            value @ (Value::String(_) | Value::Bool(_)) => Some(value.clone()),
            _ => None,
        };
        let values: Vec<_> = self.keys.iter().map(scalar).collect::<Option<_>>()?;
        Some(Digest::of(json!([self.event_type, self.keys, values]).to_string()))
    }
}
