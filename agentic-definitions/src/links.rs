//! The one walk that finds where a configuration names other definitions. It works on raw JSON,
//! so it also serves drafts that do not parse.

use std::collections::BTreeSet;

use agentic_core::DefinitionId;
use agentic_core::definition::Kind;
use serde_json::Value;

/// Calls `visit` on each id or name of a definition, which it may replace.
pub(crate) fn rewrite(kind: Kind, config: &mut Value, visit: &mut impl FnMut(&mut String)) {
    match kind {
        Kind::Agent => items(config, "skill_ids").for_each(|skill| text(Some(skill), visit)),
        Kind::Workflow => node(config.get_mut("root"), visit),
        Kind::Skill => {}
    }
}

/// The same, for a policy document.
pub(crate) fn rewrite_policy(policy: &mut Value, visit: &mut impl FnMut(&mut String)) {
    items(policy, "rules").for_each(|rule| text(rule.get_mut("definition"), visit));
}

/// The same, for a list of triggers.
pub(crate) fn rewrite_triggers(triggers: &mut Value, visit: &mut impl FnMut(&mut String)) {
    triggers.as_array_mut().into_iter().flatten().for_each(|it| text(it.get_mut("definition"), visit));
}

/// Everything that a configuration writes where a definition belongs.
pub(crate) fn written(kind: Kind, config: &Value) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    rewrite(kind, &mut config.clone(), &mut |link| found.extend([link.clone()]));
    found
}

/// The ids that a configuration names, in order.
pub(crate) fn ids(kind: Kind, config: &Value) -> Vec<DefinitionId> {
    let ids: BTreeSet<_> = written(kind, config).iter().filter_map(|link| link.parse().ok()).collect();
    ids.into_iter().collect()
}

fn node(value: Option<&mut Value>, visit: &mut impl FnMut(&mut String)) {
    let Some(value) = value else { return };
    match value.get("type").and_then(Value::as_str) {
        Some("agent") => text(value.get_mut("agent"), visit),
        Some("subworkflow") => text(value.get_mut("workflow"), visit),
        Some("sequence") => items(value, "steps").for_each(|step| node(Some(step), visit)),
        Some("parallel") => items(value, "branches").for_each(|branch| node(Some(branch), visit)),
        Some("branch") => {
            items(value, "cases").for_each(|case| node(case.get_mut("then"), visit));
            node(value.get_mut("default"), visit);
        }
        Some("approval") => {
            node(value.get_mut("on_reject"), visit);
            node(value.get_mut("on_expire"), visit);
        }
        _ => {}
    }
}

fn items<'v>(value: &'v mut Value, key: &str) -> impl Iterator<Item = &'v mut Value> {
    value.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

fn text(value: Option<&mut Value>, visit: &mut impl FnMut(&mut String)) {
    if let Some(Value::String(link)) = value {
        visit(link);
    }
}
