//! Reading, measuring, ordering and comparing JSON, whatever order its maps keep.

use std::{cmp::Ordering, fmt, io};

use serde::de::{DeserializeOwned, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Number, Value};

use crate::limits::JSON_DEPTH;

/// The length of the value as compact UTF-8 JSON.
pub fn size(value: &(impl Serialize + ?Sized)) -> usize {
    struct Counter(usize);
    impl io::Write for Counter {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += bytes.len();
            Ok(bytes.len())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut counter = Counter(0);
    serde_json::to_writer(&mut counter, value).map_or(usize::MAX, |()| counter.0)
}

/// One of this crate's records as compact JSON.
///
/// # Panics
///
/// If the type cannot be JSON, such as a map with structs for keys. No record is like that,
/// whatever data it holds.
pub fn text(record: &(impl Serialize + ?Sized)) -> String {
    serde_json::to_string(record).expect("records serialize to JSON")
}

/// serde_json reads a map with such a key as something else, so it could not be read back.
const RESERVED_KEY: &str = "$serde_json::private::";
const RAW_KEY: &str = "$serde_json::private::RawValue";

/// Reads JSON text that comes from outside, if it passes [`vet`].
pub fn parse<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    vet(text.as_bytes())?;
    serde_json::from_str(text)
}

/// Checks that text is JSON without serde_json's key for raw values. Under that key it reads a
/// string as JSON of its own, with a fresh limit on depth, so a small text could overflow the stack.
pub fn vet(text: &[u8]) -> serde_json::Result<()> {
    serde_json::from_slice(text).map(|Vetted| ())
}

struct Vetted;

impl<'de> Deserialize<'de> for Vetted {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Self)
    }
}

macro_rules! pass {
    ($($method:ident($($kind:ty)?)),+) => {$(
        fn $method<E>(self $(, _: $kind)?) -> Result<Self, E> {
            Ok(self)
        }
    )+};
}

impl<'de> Visitor<'de> for Vetted {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    pass!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, Self)) = map.next_entry::<String, _>()? {
            if key == RAW_KEY {
                return Err(A::Error::custom(format!("the key `{RAW_KEY}` is reserved")));
            }
        }
        Ok(self)
    }
}

/// What keeps a value from being stored, as the rest of a sentence about it.
pub fn fault(value: &Value) -> Option<String> {
    fn within(value: &Value, room: usize) -> Option<String> {
        match value {
            Value::Array(_) | Value::Object(_) if room == 0 => {
                Some(format!("nests more than {JSON_DEPTH} deep"))
            }
            Value::Array(items) => items.iter().find_map(|item| within(item, room - 1)),
            Value::Object(map) if map.keys().any(|key| key.starts_with(RESERVED_KEY)) => {
                Some(format!("has a key that begins with `{RESERVED_KEY}`, which is reserved"))
            }
            Value::Object(map) => map.values().find_map(|item| within(item, room - 1)),
            _ => None,
        }
    }
    within(value, JSON_DEPTH)
}

/// Compact JSON with keys in byte order. Unlike RFC 8785 it keeps 64-bit integers whole, so two
/// different values never share a text.
pub fn canonical(mut value: Value) -> String {
    value.sort_all_objects();
    value.to_string()
}

/// Compares two numbers exactly: `1` equals `1.0`, and no integer is rounded to a float.
pub fn compare(a: &Number, b: &Number) -> Ordering {
    let float = |number: &Number| number.as_f64().unwrap_or_default();
    let by_float = float(a).partial_cmp(&float(b)).unwrap_or(Ordering::Equal);
    // Rounding keeps order, so only a tie can hide a difference, and a tied float is whole.
    let whole = |number: &Number| number.as_i128().unwrap_or(float(number) as i128);
    by_float.then_with(|| whole(a).cmp(&whole(b)))
}

/// Structural equality, with numbers compared by [`compare`].
pub fn equal(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => compare(a, b).is_eq(),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equal(a, b)),
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| equal(a, b)))
        }
        _ => a == b,
    }
}

/// The position in a list that a path segment names, if it is a whole number.
pub fn index(segment: &str) -> Option<usize> {
    segment.bytes().all(|byte| byte.is_ascii_digit()).then(|| segment.parse().ok())?
}

/// The part of a value at a path.
pub fn descend<'v>(value: &'v Value, path: &[String]) -> Option<&'v Value> {
    path.iter().try_fold(value, |value, segment| match value {
        Value::Array(items) => items.get(index(segment)?),
        _ => value.get(segment),
    })
}

/// Names the value's type for a message: "a list", "text".
pub fn describe(value: &Value) -> &'static str {
    match value {
        Value::Null => "nothing",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "text",
        Value::Array(_) => "a list",
        Value::Object(_) => "a mapping",
    }
}

/// Deserializes a count that may be written as `2.0`, which JSON Schema takes for an integer.
pub fn whole<'de, D: Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
    let number: f64 = Deserialize::deserialize(from)?;
    let whole = Some(number as u32).filter(|&whole| f64::from(whole) == number);
    whole.ok_or_else(|| Error::custom(format!("expected a whole number from 0 to {}", u32::MAX)))
}
