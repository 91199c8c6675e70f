//! Literal JSON with references in it.

use std::{borrow::Cow, collections::BTreeMap};

use serde_json::Value;

use super::{Namespace, Reference};
use crate::diagnostic::{Code, Diagnostic, Path};
use crate::reader::{Field, Mapping};
use crate::{Found, json, limits::ARGUMENT_BYTES};

const REF: &str = "$ref";
const FIRST: &str = "$first";

/// A value in which any part may be `{"$ref": path}` or `{"$first": [...]}`.
#[derive(Clone, Debug, PartialEq)]
pub enum Template {
    /// A value with no reference in it.
    Literal(Value),
    /// A reference.
    Reference(Reference),
    /// The first of two or more options that resolves, and where their list is written.
    First(Vec<Template>, Path),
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
    pub fn read(field: &Field<'_>, namespace: Namespace) -> Self {
        let read = |field: &Field<'_>| Self::read(field, namespace);
        let parsed = match field.value {
            Value::Array(_) => field.list().map(|items| Self::List(items.iter().map(read).collect())),
            Value::Object(keys) => field.entries().and_then(|map| match (map.get(REF), map.get(FIRST)) {
                (None, None) => {
                    Some(Self::Map(map.iter().map(|(key, item)| (key.to_owned(), read(&item))).collect()))
                }
                (path, _) if keys.len() > 1 => {
                    let key = path.map_or(FIRST, |_| REF);
                    field.refuse(Code::InvalidReference, format!("`{key}` must be alone in its mapping"))
                }
                (Some(path), _) => Reference::read(&path, namespace).map(Self::Reference),
                (_, Some(options)) => Self::read_first(&options, namespace),
            }),
            literal => Some(Self::Literal(literal.clone())),
        };
        parsed.unwrap_or(Self::Unreadable)
    }

    fn read_first(field: &Field<'_>, namespace: Namespace) -> Option<Self> {
        let options = Vec::from_iter(field.list()?.iter().map(|option| Self::read(option, namespace)));
        match options.iter().position(Self::is_literal) {
            _ if options.len() < 2 => {
                field.refuse(Code::InvalidReference, "`$first` needs at least two items")
            }
            Some(at) if at + 1 < options.len() => {
                let message = "a literal always resolves, so only the last item may be one";
                field.report.add(|| {
                    Diagnostic::new(Code::InvalidReference, &field.path.index(at), message)
                        .help("write a reference as `{$ref: PATH}`")
                });
                None
            }
            _ => Some(Self::First(options, field.path.clone())),
        }
    }

    /// Reads a workflow's mapping, or one reference that stands for the whole.
    pub(super) fn read_mapping(field: &Field<'_>) -> Self {
        field.entries().map_or(Self::Unreadable, |_| Self::read(field, Namespace::Workflow))
    }

    /// The same, under a key that may be absent.
    pub(super) fn read_under(map: &Mapping<'_>, key: &str) -> Option<Self> {
        map.optional(key).map(|field| Self::read_mapping(&field))
    }

    /// Whether all of it is known before any run.
    pub fn is_literal(&self) -> bool {
        match self {
            Self::Literal(_) => true,
            Self::Reference(_) | Self::First(..) | Self::Unreadable => false,
            Self::List(items) => items.iter().all(Self::is_literal),
            Self::Map(map) => map.values().all(Self::is_literal),
        }
    }

    /// Names what it reads, for a message.
    pub fn describe(&self) -> String {
        match Vec::from_iter(self.references().iter().map(|reference| format!("`{reference}`"))) {
            none if none.is_empty() => "the value".into(),
            some => some.join(" or "),
        }
    }

    /// Every reference in it.
    pub fn references(&self) -> Vec<&Reference> {
        match self {
            Self::Literal(_) | Self::Unreadable => Vec::new(),
            Self::Reference(reference) => vec![reference],
            Self::List(items) | Self::First(items, _) => items.iter().flat_map(Self::references).collect(),
            Self::Map(map) => map.values().flat_map(Self::references).collect(),
        }
    }

    /// What it stands for, without a copy where one reference gives the whole.
    pub fn find<'a, 't: 'a, 'v: 'a>(
        &'t self,
        read: &impl Fn(&Reference) -> Found<'v>,
    ) -> Result<Cow<'a, Value>, Unresolved<'t>> {
        self.fill(read, &mut { ARGUMENT_BYTES })
    }

    /// Replaces each reference with what it leads to.
    pub fn resolve<'v>(&self, read: impl Fn(&Reference) -> Found<'v>) -> Result<Value, Unresolved<'_>> {
        let value = self.copy(&read, &mut { ARGUMENT_BYTES })?;
        if json::fault(&value).is_some() { Err(Unresolved::TooLarge) } else { Ok(value) }
    }

    /// `room` is spent before each copy, so many references to one large value cannot fill memory.
    fn copy<'v>(
        &self,
        read: &impl Fn(&Reference) -> Found<'v>,
        room: &mut usize,
    ) -> Result<Value, Unresolved<'_>> {
        let value = self.fill(read, room)?;
        if let (Cow::Borrowed(found), Self::Reference(_) | Self::First(..)) = (&value, self) {
            *room = room.checked_sub(json::size(found)).ok_or(Unresolved::TooLarge)?;
        }
        Ok(value.into_owned())
    }

    fn fill<'a, 't: 'a, 'v: 'a>(
        &'t self,
        read: &impl Fn(&Reference) -> Found<'v>,
        room: &mut usize,
    ) -> Result<Cow<'a, Value>, Unresolved<'t>> {
        match self {
            Self::Literal(value) => Ok(Cow::Borrowed(value)),
            Self::Unreadable => Ok(Cow::Owned(Value::Null)),
            Self::Reference(reference) => match read(reference) {
                Found::Value(value) => Ok(Cow::Borrowed(value)),
                Found::Missing => Err(Unresolved::Missing(reference)),
                Found::Cut => Err(Unresolved::Cut(reference)),
            },
            // Only what is missing is passed over. Data that was cut is there, and would have been chosen.
            Self::First(options, _) => {
                let mut found = Ok(Cow::Owned(Value::Null));
                for option in options {
                    found = option.fill(read, room);
                    if !matches!(found, Err(Unresolved::Missing(_))) {
                        break;
                    }
                }
                found
            }
            Self::List(items) => {
                items.iter().map(|item| item.copy(read, room)).collect::<Result<_, _>>().map(Cow::Owned)
            }
            Self::Map(map) => {
                let entries = map.iter().map(|(key, item)| Ok((key.clone(), item.copy(read, room)?)));
                entries.collect::<Result<_, _>>().map(Cow::Owned)
            }
        }
    }
}
