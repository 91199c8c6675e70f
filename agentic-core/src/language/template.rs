//! Literal JSON with references in it.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Namespace, Reference};
use crate::diagnostic::Code;
use crate::{Found, json, limits::ARGUMENT_BYTES, reader::Field};

const REF: &str = "$ref";

/// A value in which any part may be `{"$ref": path}`.
#[derive(Clone, Debug, PartialEq)]
pub enum Template {
    /// Null, a boolean, a number or text.
    Literal(Value),
    /// A reference.
    Reference(Reference),
    /// A list.
    List(Vec<Template>),
    /// A mapping.
    Map(BTreeMap<String, Template>),
    /// A malformed reference, which the reader has reported.
    Unreadable,
}

/// Why a template has no value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unresolved<'t> {
    /// The reference leads nowhere. It never becomes null instead.
    Missing(&'t Reference),
    /// The reference leads to data that was cut.
    Cut(&'t Reference),
    /// The value would be larger than [`ARGUMENT_BYTES`], or nested too deep.
    TooLarge,
}

impl Default for Template {
    fn default() -> Self {
        Self::Map(BTreeMap::new())
    }
}

impl Template {
    /// Reads any value.
    pub fn read(field: &Field<'_>) -> Self {
        let parsed = match field.value {
            Value::Array(_) => field.list().map(|items| Self::List(items.iter().map(Self::read).collect())),
            Value::Object(keys) => field.entries().and_then(|map| match map.get(REF) {
                Some(_) if keys.len() > 1 => {
                    field.refuse(Code::InvalidReference, "`$ref` must be alone in its mapping")
                }
                Some(path) => Reference::read(&path, Namespace::Workflow).map(Self::Reference),
                None => Some(Self::Map(
                    map.iter().map(|(key, item)| (key.to_owned(), Self::read(&item))).collect(),
                )),
            }),
            literal => Some(Self::Literal(literal.clone())),
        };
        parsed.unwrap_or(Self::Unreadable)
    }

    /// Reads a mapping, or one reference that stands for the whole.
    pub fn read_mapping(field: &Field<'_>) -> Self {
        field.entries().map_or(Self::Unreadable, |_| Self::read(field))
    }

    /// Every reference in it.
    pub fn references(&self) -> Vec<&Reference> {
        match self {
            Self::Literal(_) | Self::Unreadable => Vec::new(),
            Self::Reference(reference) => vec![reference],
            Self::List(items) => items.iter().flat_map(Self::references).collect(),
            Self::Map(map) => map.values().flat_map(Self::references).collect(),
        }
    }

    /// Replaces each reference with what it leads to.
    pub fn resolve<'v>(&self, read: impl Fn(&Reference) -> Found<'v>) -> Result<Value, Unresolved<'_>> {
        let value = self.fill(&read, &mut { ARGUMENT_BYTES })?;
        if json::fault(&value).is_some() { Err(Unresolved::TooLarge) } else { Ok(value) }
    }

    /// `room` is spent before each copy, so many references to one large value cannot fill memory.
    fn fill<'v>(
        &self,
        read: &impl Fn(&Reference) -> Found<'v>,
        room: &mut usize,
    ) -> Result<Value, Unresolved<'_>> {
        match self {
            Self::Literal(value) => Ok(value.clone()),
            Self::Unreadable => Ok(Value::Null),
            Self::Reference(reference) => match read(reference) {
                Found::Value(value) => {
                    *room = room.checked_sub(json::size(value)).ok_or(Unresolved::TooLarge)?;
                    Ok(value.clone())
                }
                Found::Missing => Err(Unresolved::Missing(reference)),
                Found::Cut => Err(Unresolved::Cut(reference)),
            },
            Self::List(items) => items.iter().map(|item| item.fill(read, room)).collect(),
            Self::Map(map) => {
                map.iter().map(|(key, item)| Ok((key.clone(), item.fill(read, room)?))).collect()
            }
        }
    }
}
