//! Triggers: what starts a definition on a schedule or on an event.

use agentic_core::chore::{APPROVAL_REQUESTED, RESERVED_PREFIX, RUN_ENDED};
use agentic_core::diagnostic::{Code, Diagnostic};
use agentic_core::language::{Condition, Namespace, Target, Truth};
use agentic_core::reader::{Field, Mapping};
use agentic_core::run::{Labels, read_labels};
use agentic_core::{Found, Timestamp, json, limits};
use chrono::{DateTime, Utc};
use chrono_tz::{TZ_VARIANTS, Tz};
use croner::Cron;
use croner::parser::{CronParser, FixedTimeRule, Year};
use serde_json::{Value, json};

/// One trigger.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trigger {
    /// Its name, which is also that of its runs' actor.
    pub name: String,
    /// What it starts.
    pub definition: Target,
    /// The labels of its runs.
    pub labels: Labels,
    /// When.
    pub firing: Firing,
}

/// What fires a trigger.
#[derive(Clone, Debug)]
pub enum Firing {
    /// Each tick of a schedule, with this input.
    Tick(Box<Schedule>, Value),
    /// Each event of this type whose data meets the condition. The data is the input.
    Event(String, Option<Condition>),
}

/// A cron pattern in a time zone. A fixed time that daylight saving skips ticks as the gap ends, and
/// one that it repeats ticks the first time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Schedule(Cron, Tz);

impl Schedule {
    fn local(&self, at: Timestamp) -> DateTime<Tz> {
        let second = Timestamp::from_micros(at.micros() / 1_000_000 * 1_000_000);
        DateTime::<Utc>::from(second).with_timezone(&self.1)
    }

    /// The first tick after an instant.
    pub fn next(&self, after: Timestamp) -> Option<Timestamp> {
        Some(self.0.find_next_occurrence(&self.local(after), false).ok()?.to_utc().into())
    }

    /// The last tick at or before an instant.
    pub fn latest(&self, until: Timestamp) -> Option<Timestamp> {
        Some(self.0.find_previous_occurrence(&self.local(until), true).ok()?.to_utc().into())
    }

    fn read(cron: &Field<'_>, zone: Option<Field<'_>>) -> Option<Self> {
        let parser =
            CronParser::builder().year(Year::Disallowed).fixed_time_rule(FixedTimeRule::NoWildcard).build();
        let pattern = cron.name().and_then(|text| {
            let refuse =
                |error| cron.refuse(Code::InvalidValue, format!("`{text}` is not a cron schedule: {error}"));
            parser.parse(text).map_or_else(refuse, Some)
        });
        let zone = zone.map_or(Some(Tz::UTC), |field| {
            let text = field.name()?;
            text.parse().ok().or_else(|| {
                let unknown = || {
                    Diagnostic::new(
                        Code::InvalidValue,
                        &field.path,
                        format!("`{text}` is not an IANA time zone"),
                    )
                };
                field.report.add(|| unknown().suggest(text, TZ_VARIANTS.iter().map(|zone| zone.name())));
                None
            })
        });
        Some(Self(pattern?, zone?))
    }
}

impl Trigger {
    /// Reads one trigger.
    pub fn read(field: &Field<'_>) -> Option<Self> {
        let map = field.mapping(&[
            "name",
            "definition",
            "labels",
            "cron",
            "timezone",
            "input",
            "event_type",
            "when",
        ])?;
        let name = map.required("name").and_then(|name| name.name());
        let definition = map.required("definition").and_then(|target| Target::read(&target));
        let labels = map.optional("labels").map_or(Some(Labels::new()), |labels| read_labels(&labels));
        let only_with = |keys: &[&str], other| {
            for misplaced in keys.iter().filter_map(|key| map.optional(key)) {
                misplaced
                    .refuse::<()>(Code::UnknownKey, format!("only a trigger with `{other}` takes this key"));
            }
        };
        let firing = match (map.optional("cron"), map.optional("event_type")) {
            (Some(cron), None) => {
                only_with(&["when"], "event_type");
                let schedule = Schedule::read(&cron, map.optional("timezone"));
                Firing::Tick(Box::new(schedule?), read_input(&map)?)
            }
            (None, Some(event_type)) => {
                only_with(&["timezone", "input"], "cron");
                let when = map.optional("when").map(|when| Condition::read(&when, Namespace::Trigger));
                Firing::Event(read_event_type(&event_type)?, when.map_or(Some(None), |read| read.map(Some))?)
            }
            _ => {
                return field
                    .refuse(Code::MissingKey, "a trigger takes exactly one of `cron` and `event_type`");
            }
        };
        Some(Self { name: name?.to_owned(), definition: definition?, labels: labels?, firing })
    }

    /// Its schedule, unless events fire it.
    pub(crate) fn schedule(&self) -> Option<&Schedule> {
        match &self.firing {
            Firing::Tick(schedule, _) => Some(schedule),
            Firing::Event(..) => None,
        }
    }

    /// Whether an event fires it. A condition that is unknown does not.
    pub fn takes(&self, event_type: &str, data: &Value) -> bool {
        let holds =
            |when: &Condition| when.evaluate(&|path| Found::within(data, &path.segments)) == Ok(Truth::True);
        matches!(&self.firing, Firing::Event(wanted, when) if wanted == event_type && when.iter().all(holds))
    }
}

fn read_input(map: &Mapping<'_>) -> Option<Value> {
    let Some(input) = map.optional("input") else { return Some(json!({})) };
    input.entries()?;
    if json::size(input.value) > limits::PAYLOAD_BYTES {
        return input
            .refuse(Code::LimitExceeded, format!("an input is at most {} bytes", limits::PAYLOAD_BYTES));
    }
    Some(input.value.clone())
}

fn read_event_type(field: &Field<'_>) -> Option<String> {
    let (text, own) = (field.name()?, [APPROVAL_REQUESTED, RUN_ENDED]);
    if text.starts_with(RESERVED_PREFIX) && !own.contains(&text) {
        let unknown =
            || Diagnostic::new(Code::InvalidValue, &field.path, format!("Agentic raises no event `{text}`"));
        field.report.add(|| unknown().suggest(text, own));
        return None;
    }
    Some(text.to_owned())
}
