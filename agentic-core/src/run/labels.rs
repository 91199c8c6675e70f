//! The host's own tags on a tree of runs.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::chore::RESERVED_PREFIX;
use crate::diagnostic::Code;
use crate::{limits::LABELS, reader::Field};

/// Short texts by key, by which runs are listed, summed and purged.
pub type Labels = BTreeMap<String, String>;

/// Labels from pairs that were given one by one, unless two give one key different values.
pub fn gather_labels(pairs: impl IntoIterator<Item = (String, String)>) -> Result<Labels, String> {
    let mut labels = Labels::new();
    for (key, value) in pairs {
        if labels.insert(key.clone(), value.clone()).is_some_and(|earlier| earlier != value) {
            return Err(format!("the label `{key}` is given two values, and a run has only one"));
        }
    }
    Ok(labels)
}

/// Reads labels that a caller wrote. Each key and each value is a name.
pub fn read_labels(field: &Field<'_>) -> Option<Labels> {
    let labels = Vec::from_iter(field.entries()?.iter().take(LABELS + 1));
    if labels.len() > LABELS {
        return field.refuse(Code::LimitExceeded, format!("there may be at most {LABELS} labels"));
    }
    let read = |(key, value): (&str, Field<'_>)| {
        Field { value: &Value::from(key), ..value.clone() }.name()?;
        if key.starts_with(RESERVED_PREFIX) || key.contains('=') {
            return value.refuse(
                Code::InvalidValue,
                format!("a label's key holds no `=`, and does not begin with `{RESERVED_PREFIX}`"),
            );
        }
        Some((key.to_owned(), value.name()?.to_owned()))
    };
    Vec::from_iter(labels.into_iter().map(read)).into_iter().collect()
}
