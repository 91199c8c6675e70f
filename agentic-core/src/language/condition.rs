//! Conditions, with three truth values. Branches and policy rules share this one evaluator.

use std::cmp::Ordering;

use serde_json::{Number, Value};

use super::{Namespace, Reference};
use crate::diagnostic::Code;
use crate::{Found, json, reader::Field, words};

words! {
    enum Op {
        Eq = "eq",
        Ne = "ne",
        Lt = "lt",
        Lte = "lte",
        Gt = "gt",
        Gte = "gte",
        In = "in",
        NotIn = "not_in",
        Exists = "exists",
        And = "and",
        Or = "or",
        Not = "not",
    }
}

/// A tree of tests.
#[derive(Clone, Debug, PartialEq)]
pub enum Condition {
    /// One test of one fact.
    Test(Reference, Test),
    /// All of these.
    And(Vec<Condition>),
    /// Any of these.
    Or(Vec<Condition>),
    /// The opposite.
    Not(Box<Condition>),
}

/// A test of one fact.
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    /// The fact is there, and is not null.
    Exists,
    /// `eq`, `ne`, `in` and `not_in`.
    Among {
        /// The values to compare with.
        values: Vec<Value>,
        /// Whether the fact must be one of them, or none.
        wanted: bool,
    },
    /// `lt`, `lte`, `gt` and `gte`.
    Compare {
        /// The number to compare with.
        bound: Number,
        /// How the fact may stand to it.
        accepts: &'static [Ordering],
    },
}

/// The value of a condition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Truth<'c> {
    /// It holds.
    True,
    /// It does not hold.
    False,
    /// The facts do not say.
    Unknown {
        /// The fact that had to be a number and was not, if that is the cause.
        not_a_number: Option<&'c Reference>,
    },
}

impl From<bool> for Truth<'_> {
    fn from(holds: bool) -> Self {
        if holds { Self::True } else { Self::False }
    }
}

impl Truth<'_> {
    fn not(self) -> Self {
        match self {
            Self::True => Self::False,
            Self::False => Self::True,
            unknown => unknown,
        }
    }

    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::False, _) | (_, Self::False) => Self::False,
            (Self::True, other) | (other, Self::True) => other,
            (Self::Unknown { not_a_number: a }, Self::Unknown { not_a_number: b }) => {
                Self::Unknown { not_a_number: a.or(b) }
            }
        }
    }
}

impl Condition {
    /// Evaluates every test, by Kleene's logic. The error is a reference that reads cut data.
    pub fn evaluate<'v>(&self, read: &impl Fn(&Reference) -> Found<'v>) -> Result<Truth<'_>, &Reference> {
        Ok(match self {
            Self::And(all) => {
                all.iter().try_fold(Truth::True, |so_far, it| Ok(so_far.and(it.evaluate(read)?)))?
            }
            Self::Or(any) => {
                any.iter().try_fold(Truth::True, |none, it| Ok(none.and(it.evaluate(read)?.not())))?.not()
            }
            Self::Not(inner) => inner.evaluate(read)?.not(),
            Self::Test(reference, test) => match (read(reference), test) {
                (Found::Cut, _) => return Err(reference),
                (found, Test::Exists) => matches!(found, Found::Value(value) if !value.is_null()).into(),
                (Found::Missing, _) => Truth::Unknown { not_a_number: None },
                (Found::Value(fact), Test::Among { values, wanted }) => {
                    (values.iter().any(|value| json::equal(fact, value)) == *wanted).into()
                }
                (Found::Value(Value::Number(fact)), Test::Compare { bound, accepts }) => {
                    accepts.contains(&json::compare(fact, bound)).into()
                }
                (Found::Value(_), Test::Compare { .. }) => Truth::Unknown { not_a_number: Some(reference) },
            },
        })
    }

    /// Every test in it.
    pub fn tests(&self) -> Vec<(&Reference, &Test)> {
        match self {
            Self::Test(reference, test) => vec![(reference, test)],
            Self::And(parts) | Self::Or(parts) => parts.iter().flat_map(Self::tests).collect(),
            Self::Not(inner) => inner.tests(),
        }
    }

    /// Reads a condition.
    pub fn read(field: &Field<'_>, namespace: Namespace) -> Option<Self> {
        let op = field.entries()?.required("op")?.word()?;
        let map = field.mapping(match op {
            Op::And | Op::Or | Op::Not => &["op", "of"],
            Op::Exists => &["op", "path"],
            _ => &["op", "path", "value"],
        })?;
        if matches!(op, Op::And | Op::Or | Op::Not) {
            return Self::read_parts(op, &map.required("of")?, namespace);
        }
        let reference = map.required("path").and_then(|path| Reference::read(&path, namespace));
        let test = if op == Op::Exists { Test::Exists } else { Test::read(op, &map.required("value")?)? };
        Some(Self::Test(reference?, test))
    }

    fn read_parts(op: Op, of: &Field<'_>, namespace: Namespace) -> Option<Self> {
        let fields = if op == Op::Not && of.value.is_object() { vec![of.clone()] } else { of.list()? };
        let parts: Vec<_> = fields.iter().map(|part| Self::read(part, namespace)).collect();
        let mut parts: Vec<_> = parts.into_iter().collect::<Option<_>>()?;
        match (op, parts.len()) {
            (Op::Not, 1) => parts.pop().map(|inner| Self::Not(Box::new(inner))),
            (Op::Not, _) => of.refuse(Code::InvalidValue, "`not` takes exactly one condition"),
            (_, 0) => of.refuse(Code::InvalidValue, format!("`{op}` needs at least one condition")),
            (Op::And, _) => Some(Self::And(parts)),
            _ => Some(Self::Or(parts)),
        }
    }
}

impl Test {
    fn read(op: Op, value: &Field<'_>) -> Option<Self> {
        let literal = |field: &Field<'_>| match field.value.get("$ref") {
            Some(_) => {
                field.refuse(Code::InvalidValue, "a condition compares with a literal, not with a reference")
            }
            None => Some(field.value.clone()),
        };
        let accepts: &[Ordering] = match op {
            Op::Lt => &[Ordering::Less],
            Op::Lte => &[Ordering::Less, Ordering::Equal],
            Op::Gt => &[Ordering::Greater],
            Op::Gte => &[Ordering::Greater, Ordering::Equal],
            Op::In | Op::NotIn => {
                let values = value.list()?.iter().filter_map(literal).collect();
                return Some(Self::Among { values, wanted: op == Op::In });
            }
            _ => return Some(Self::Among { values: vec![literal(value)?], wanted: op == Op::Eq }),
        };
        value.number(f64::MIN..=f64::MAX)?;
        Some(Self::Compare { bound: value.value.as_number()?.clone(), accepts })
    }
}
