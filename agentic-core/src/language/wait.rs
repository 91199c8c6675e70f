//! `wait` nodes, and the events that they and `cancel_on` wait for.

use std::collections::BTreeMap;

use serde_json::Value;

use super::Template;
use crate::diagnostic::Code;
use crate::event::Shape;
use crate::reader::{Field, Mapping};
use crate::{limits, words};

/// A `wait` node.
#[derive(Clone, Debug, PartialEq)]
pub struct Wait {
    /// What ends it early.
    pub until: WaitFor,
    /// How long it lasts at most.
    pub timeout_s: u64,
}

/// What a wait is for.
#[derive(Clone, Debug, PartialEq)]
pub enum WaitFor {
    /// Its timeout.
    Delay,
    /// An event.
    Event {
        /// Which.
        event: EventMatch,
        /// What a timeout means.
        on_timeout: OnTimeout,
    },
}

/// The events that a run looks out for.
#[derive(Clone, Debug, PartialEq)]
pub struct EventMatch {
    /// Their type.
    pub event_type: String,
    /// The scalar that each of these keys of their data must equal.
    pub matches: BTreeMap<String, Template>,
}

words! {
    /// What it means that an event did not come.
    pub enum OnTimeout {
        /// The walk goes on.
        Continue = "continue",
        /// The node fails.
        Fail = "fail",
    }
}

words! {
    enum Mode {
        Event = "event",
        Delay = "delay",
    }
}

impl Wait {
    pub(super) fn read(map: &Mapping<'_>) -> Option<Self> {
        let timeout_s = map.required("timeout_s").and_then(|it| it.whole(1..=limits::DURATION_SECONDS));
        let until = match map.required("mode")?.word()? {
            Mode::Delay => {
                for field in ["event_type", "match", "on_timeout"].iter().filter_map(|key| map.optional(key))
                {
                    field.refuse::<()>(Code::UnknownKey, "only a wait with `mode: event` takes this key");
                }
                WaitFor::Delay
            }
            Mode::Event => {
                let on_timeout =
                    map.optional("on_timeout").and_then(|it| it.word()).unwrap_or(OnTimeout::Continue);
                WaitFor::Event { event: EventMatch::read(map)?, on_timeout }
            }
        };
        Some(Self { until, timeout_s: timeout_s? })
    }
}

impl EventMatch {
    /// The keys on which it matches.
    pub fn shape(&self) -> Shape {
        Shape { event_type: self.event_type.clone(), keys: self.matches.keys().cloned().collect() }
    }

    pub(super) fn read(map: &Mapping<'_>) -> Option<Self> {
        let event_type = map.required("event_type").and_then(|it| it.name());
        let matches = Self::read_matches(&map.required("match")?)?;
        Some(Self { event_type: event_type?.to_owned(), matches })
    }

    fn read_matches(field: &Field<'_>) -> Option<BTreeMap<String, Template>> {
        match Template::read_mapping(field) {
            Template::Unreadable => None,
            Template::Map(matches) if !matches.is_empty() => {
                for (key, value) in &matches {
                    if matches!(value, Template::List(_) | Template::Map(_) | Template::Literal(Value::Null))
                    {
                        let message =
                            "an event is matched on text, a number, a boolean, or a reference to one";
                        field.report.error(Code::WrongType, &field.path.key(key), message);
                    }
                }
                Some(matches)
            }
            _ => field.refuse(Code::InvalidValue, "`match` needs at least one key of the event's data"),
        }
    }
}
