//! The one place where a payload is cut to size, and the one place that knows what was cut.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::json::{descend, size};

const MARKER: &str = "$dropped";

/// A value that fits a limit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bounded {
    /// The value, with a marker in place of each part that was dropped.
    pub value: Value,
    /// Whether anything was dropped. Without it, what looks like a marker is ordinary data.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
}

/// What a path leads to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Found<'v> {
    /// A whole value.
    Value(&'v Value),
    /// Nothing.
    Missing,
    /// A part that [`bound`] dropped, or a value that holds one.
    Cut,
}

impl<'v> Found<'v> {
    /// Looks up a path in a value that was never cut.
    pub fn within(value: &'v Value, path: &[String]) -> Self {
        descend(value, path).map_or(Self::Missing, Self::Value)
    }
}

impl Bounded {
    /// Looks up a path, and never hands out cut data.
    pub fn read(&self, path: &[String]) -> Found<'_> {
        if !self.truncated {
            return Found::within(&self.value, path);
        }
        let mut value = &self.value;
        for segment in path {
            let lost_something = match value {
                Value::Array(items) => items.last().is_some_and(|last| last[MARKER]["reason"] == "tail"),
                other => other.get(MARKER).is_some(),
            };
            match descend(value, std::slice::from_ref(segment)).filter(|_| segment != MARKER) {
                Some(inner) => value = inner,
                None => return if lost_something { Found::Cut } else { Found::Missing },
            }
        }
        if holds_marker(value) { Found::Cut } else { Found::Value(value) }
    }
}

/// A marker can lie at any depth, because one bounded value may be gathered into another.
fn holds_marker(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(holds_marker),
        Value::Object(map) => map.contains_key(MARKER) || map.values().any(holds_marker),
        _ => false,
    }
}

/// Fits a value into `limit` bytes of compact JSON, for any limit of 64 or more.
///
/// Each top-level item that is too large alone becomes `{"$dropped": {"reason": "too_large",
/// "bytes": N}}`. If that is not enough, the head stays (a list in order, a mapping by sorted key)
/// and one marker with the reason `tail` stands for the rest: as a list's last item, or as a
/// mapping's `$dropped` key.
pub fn bound(value: Value, limit: usize) -> Bounded {
    let bytes = size(&value);
    if bytes <= limit {
        return Bounded { value, truncated: false };
    }
    let value = match value {
        Value::Array(items) => {
            let (head, tail) = keep_head(items.into_iter().map(|item| (None, item)), limit);
            head.into_iter().map(|(_, item)| item).chain(tail.map(|tail| json!({ MARKER: tail }))).collect()
        }
        Value::Object(mut map) => {
            map.sort_keys();
            let (head, tail) = keep_head(map.into_iter().map(|(key, item)| (Some(key), item)), limit);
            let head = head.into_iter().filter_map(|(key, item)| Some((key?, item)));
            Value::Object(head.chain(tail.map(|tail| (MARKER.to_owned(), tail))).collect::<Map<_, _>>())
        }
        _ => json!({ MARKER: dropped("too_large", bytes) }),
    };
    Bounded { value, truncated: true }
}

/// For a model: the head of a text that is longer than `limit` bytes, with a note that it was cut.
pub fn head(text: &str, limit: usize) -> Option<String> {
    (text.len() > limit).then(|| {
        let note = format!("\n[cut here: the whole is {} bytes]", text.len());
        let kept = limit.checked_sub(note.len()).map(|room| &text[..text.floor_char_boundary(room)]);
        kept.map(|kept| format!("{kept}{note}")).unwrap_or_default()
    })
}

fn dropped(reason: &str, bytes: usize) -> Value {
    json!({"reason": reason, "bytes": bytes})
}

type Item = (Option<String>, Value);

/// The items that fit, and the body of the marker for those that do not.
fn keep_head(items: impl Iterator<Item = Item>, limit: usize) -> (Vec<Item>, Option<Value>) {
    // Each item is charged one comma, which for the last one is the closing bracket.
    let mut items: Vec<(Item, usize, usize)> = items
        .map(|(key, item)| {
            let (frame, original) = (key.as_ref().map_or(0, |key| size(key) + 1) + 1, size(&item));
            let item =
                if original > limit { json!({ MARKER: dropped("too_large", original) }) } else { item };
            let cost = frame + size(&item);
            ((key, item), cost, original)
        })
        .collect();
    let mut total = 1 + items.iter().map(|(_, cost, _)| cost).sum::<usize>();
    let (mut tail, mut tail_cost, mut tail_bytes) = (None, 0, 0);
    while total + tail_cost > limit {
        let Some(((key, _), cost, original)) = items.pop() else { break };
        total -= cost;
        tail_bytes += original;
        let marker = dropped("tail", tail_bytes);
        let braces = if key.is_some() { 0 } else { 2 };
        tail_cost = braces + size(MARKER) + 1 + size(&marker) + 1;
        tail = Some(marker);
    }
    (items.into_iter().map(|(item, ..)| item).collect(), tail)
}
