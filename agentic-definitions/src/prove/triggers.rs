//! A list of triggers. One that could never start its definition is refused now, not at two in the morning.

use std::collections::HashSet;

use agentic_core::definition::Kind;
use agentic_core::diagnostic::{Code, Diagnostic, Subject};
use agentic_core::reader::{Field, Report};
use agentic_core::schema::Schema;
use agentic_core::{Timestamp, limits};
use serde_json::Value;

use crate::graph::Graph;
use crate::{Firing, Trigger};

/// Answers the triggers, which are all there unless there is a mistake.
pub(crate) fn prove_triggers(
    document: &Value,
    graph: &Graph,
    now: Timestamp,
) -> (Vec<Trigger>, Vec<Diagnostic>) {
    let (report, mut names) = (Report::default(), HashSet::new());
    let list = report.read(document);
    let fields = list.list().unwrap_or_default();
    if fields.len() > limits::TRIGGERS {
        list.refuse::<()>(
            Code::LimitExceeded,
            format!("an organization has at most {} triggers", limits::TRIGGERS),
        );
    }
    let prove = |field: &Field<'_>| {
        let trigger = Trigger::read(field)?;
        let wrong = |code, key, message: String| report.error(code, &field.path.key(key), message);
        if !names.insert(trigger.name.clone()) {
            wrong(Code::Duplicate, "name", format!("two triggers have the name `{}`", trigger.name));
        }
        if trigger.schedule().is_some_and(|schedule| schedule.next(now).is_none()) {
            wrong(Code::InvalidValue, "cron", "this schedule names a day that never comes".into());
        }
        let target = super::find(graph, &trigger.definition, &report)?;
        match (&target.published, &trigger.firing) {
            (None, _) => wrong(
                Code::UnknownDefinition,
                "definition",
                format!("`{}` has never been published", target.name),
            ),
            _ if target.kind == Kind::Skill => {
                wrong(Code::WrongKind, "definition", format!("`{}` is a skill", target.name))
            }
            (Some(published), Firing::Tick(_, input)) => {
                let schema =
                    published.config.get("input_schema").and_then(|it| Schema::try_from(it.clone()).ok());
                if let Some(Err(why)) = schema.map(|schema| schema.check(input)) {
                    wrong(
                        Code::InvalidValue,
                        "input",
                        format!("`{}` rejects this input: {why}", target.name),
                    );
                }
            }
            _ => {}
        }
        Some(trigger)
    };
    let triggers = fields.iter().take(limits::TRIGGERS).filter_map(prove).collect();
    (triggers, report.finish().into_iter().map(|diagnostic| diagnostic.about(Subject::Triggers)).collect())
}
