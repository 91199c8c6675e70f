//! Reads typed values out of a JSON document, and collects every mistake instead of stopping at
//! the first. A method that answers `None` has reported why.

use std::{cell::RefCell, fmt::Display, ops::RangeInclusive};

use serde_json::{Map, Value};

use crate::diagnostic::{Code, Diagnostic, Path, nearest};
use crate::{Money, Word, json, limits::NAME_CHARS};

/// The mistakes found so far.
#[derive(Debug, Default)]
pub struct Report(RefCell<Vec<Diagnostic>>);

impl Report {
    /// How many mistakes are kept for one document. Past this it is not worth reading on.
    pub const MOST: usize = 200;

    /// The whole document, as a field that reports here.
    pub fn read<'a>(&'a self, value: &'a Value) -> Field<'a> {
        Field { value, path: Path::ROOT, report: self }
    }

    /// Adds a mistake. It is built only if there is room for it.
    pub fn add(&self, diagnostic: impl FnOnce() -> Diagnostic) {
        if self.0.borrow().len() < Self::MOST {
            let diagnostic = diagnostic();
            self.0.borrow_mut().push(diagnostic);
        }
    }

    /// Adds a mistake that needs no help.
    pub fn error(&self, code: Code, path: &Path, message: impl Into<String>) {
        self.add(|| Diagnostic::new(code, path, message));
    }

    /// Every mistake, in the order found.
    pub fn finish(self) -> Vec<Diagnostic> {
        self.0.into_inner()
    }

    /// Reads a document that must have no mistake at all.
    pub fn strict<T>(
        value: &Value,
        read: impl FnOnce(&Field<'_>) -> Option<T>,
    ) -> Result<T, Vec<Diagnostic>> {
        let report = Self::default();
        let parsed = read(&report.read(value));
        let diagnostics = report.finish();
        parsed.filter(|_| diagnostics.is_empty()).ok_or(diagnostics)
    }
}

/// One value of a document, with its place.
#[derive(Clone, Debug)]
pub struct Field<'a> {
    /// The value.
    pub value: &'a Value,
    /// Its place.
    pub path: Path,
    /// Where its mistakes go.
    pub report: &'a Report,
}

impl<'a> Field<'a> {
    /// Reports a mistake in this value.
    pub fn refuse<T>(&self, code: Code, message: impl Into<String>) -> Option<T> {
        self.report.error(code, &self.path, message);
        None
    }

    fn expect<T>(&self, found: Option<T>, expected: &str) -> Option<T> {
        let describe = json::describe;
        found.or_else(|| {
            self.refuse(Code::WrongType, format!("expected {expected}, found {}", describe(self.value)))
        })
    }

    /// Any text.
    pub fn text(&self) -> Option<&'a str> {
        if self.value.is_number() || self.value.is_boolean() {
            let message = format!("expected text, found {}", json::describe(self.value));
            self.report
                .add(|| Diagnostic::new(Code::WrongType, &self.path, message).help("put it in quotes"));
            return None;
        }
        self.expect(self.value.as_str(), "text")
    }

    /// Text that is not blank.
    pub fn prose(&self) -> Option<&'a str> {
        match self.text()? {
            text if text.trim().is_empty() => self.refuse(Code::InvalidValue, "this text is empty"),
            text => Some(text),
        }
    }

    /// One short line of text.
    pub fn name(&self) -> Option<&'a str> {
        match self.prose()? {
            text if text.chars().count() > NAME_CHARS
                || text.contains(char::is_control)
                || text.trim() != text =>
            {
                let message =
                    format!("expected one line of at most {NAME_CHARS} characters, with no space around it");
                self.refuse(Code::InvalidValue, message)
            }
            text => Some(text),
        }
    }

    /// `true` or `false`.
    pub fn flag(&self) -> Option<bool> {
        self.expect(self.value.as_bool(), "`true` or `false`")
    }

    /// A number in a range.
    pub fn number(&self, range: RangeInclusive<f64>) -> Option<f64> {
        let number = self.expect(self.value.as_f64(), "a number")?;
        self.within(Some(number), &range, "a number")
    }

    /// A whole number in a range. `1.0` and `"1"` are not whole numbers.
    pub fn whole<T: TryFrom<u64> + PartialOrd + Display>(&self, range: RangeInclusive<T>) -> Option<T> {
        let number = self.expect(self.value.as_number(), "a whole number")?;
        self.within(number.as_u64().and_then(|number| number.try_into().ok()), &range, "a whole number")
    }

    fn within<T: PartialOrd + Display>(
        &self,
        found: Option<T>,
        range: &RangeInclusive<T>,
        what: &str,
    ) -> Option<T> {
        found.filter(|number| range.contains(number)).or_else(|| {
            let message =
                format!("expected {what} from {} to {}, found {}", range.start(), range.end(), self.value);
            self.refuse(Code::InvalidValue, message)
        })
    }

    /// A number of cents.
    pub fn money(&self) -> Option<Money> {
        let cents = self.expect(self.value.as_f64(), "a number of cents")?;
        Money::try_from(cents)
            .map_or_else(|what| self.refuse(Code::InvalidValue, format!("expected {what}")), Some)
    }

    /// One of a closed set of words.
    pub fn word<T: Word>(&self) -> Option<T> {
        let text = self.text()?;
        T::parse(text).or_else(|| {
            let wrong =
                || Diagnostic::new(Code::InvalidValue, &self.path, format!("`{text}` is not allowed here"));
            self.report.add(|| wrong().suggest(text, T::ALL.iter().map(|word| word.as_str())));
            None
        })
    }

    /// The items of a list.
    pub fn list(&self) -> Option<Vec<Self>> {
        let items = self.expect(self.value.as_array(), "a list")?.iter().enumerate();
        Some(
            items
                .map(|(index, value)| Self { value, path: self.path.index(index), report: self.report })
                .collect(),
        )
    }

    /// A mapping with any keys.
    pub fn entries(&self) -> Option<Mapping<'a>> {
        let map = self.expect(self.value.as_object(), "a mapping")?;
        Some(Mapping { map, field: self.clone(), misspelt: Vec::new() })
    }

    /// A mapping with only these keys.
    pub fn mapping(&self, known: &[&'static str]) -> Option<Mapping<'a>> {
        let mut mapping = self.entries()?;
        for key in mapping.map.keys().filter(|key| !known.contains(&key.as_str())) {
            self.report.add(|| {
                mapping.misspelt.extend(nearest(key, known.iter().copied()));
                Diagnostic::new(Code::UnknownKey, &self.path.key(key), format!("unknown key `{key}`"))
                    .suggest(key, known.iter().copied())
            });
        }
        Some(mapping)
    }
}

/// A mapping of a document.
#[derive(Debug)]
pub struct Mapping<'a> {
    map: &'a Map<String, Value>,
    field: Field<'a>,
    /// Keys that an unknown key was probably meant to be, so that one typo makes one mistake.
    misspelt: Vec<&'static str>,
}

impl<'a> Mapping<'a> {
    /// The value under a key, even if it is null.
    pub fn get(&self, key: &str) -> Option<Field<'a>> {
        Some(Field { value: self.map.get(key)?, path: self.field.path.key(key), report: self.field.report })
    }

    /// The value under a key. A key with no value counts as absent.
    pub fn optional(&self, key: &str) -> Option<Field<'a>> {
        self.get(key).filter(|field| !field.value.is_null())
    }

    /// The value under a key that must be there.
    pub fn required(&self, key: &str) -> Option<Field<'a>> {
        match self.get(key) {
            None if !self.misspelt.contains(&key) => {
                self.field.refuse(Code::MissingKey, format!("`{key}` is missing"))
            }
            found => found,
        }
    }

    /// The items of the list under a key, or none if it is absent.
    pub fn items(&self, key: &str) -> Vec<Field<'a>> {
        self.optional(key).and_then(|field| field.list()).unwrap_or_default()
    }

    /// Every key with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&'a str, Field<'a>)> {
        self.map.keys().filter_map(|key| Some((key.as_str(), self.get(key)?)))
    }
}
