//! A policy. A misspelt name would make a denial match nothing, so every name must exist.

use agentic_core::Scope;
use agentic_core::diagnostic::{Code, Diagnostic, Path, Subject};
use agentic_core::policy::Policy;
use agentic_core::reader::Report;
use agentic_core::registry::Registry;
use serde_json::Value;

use crate::graph::Graph;

pub(crate) fn prove_policy(document: &Value, graph: &Graph, registry: &Registry) -> Vec<Diagnostic> {
    let report = Report::default();
    let policy = Policy::read(&report.read(document)).unwrap_or_default();
    let actions = || registry.tools.keys().map(String::as_str).chain([Scope::RUN_START]);
    for rule in &policy.rules {
        if !actions().any(|action| rule.action.covers(action)) {
            let action = rule.action.as_str();
            report.add(|| {
                Diagnostic::new(
                    Code::UnknownTool,
                    &rule.path.key("action"),
                    format!("`{action}` matches no tool"),
                )
                .suggest(action, actions())
            });
        }
        if let Some(target) = &rule.definition {
            super::find(graph, target, &report);
        }
    }
    let path = Path::ROOT.key("revoked_tools");
    policy
        .revoked_tools
        .iter()
        .filter_map(|name| registry.tool(name, &path).err())
        .for_each(|it| report.add(it));
    report.finish().into_iter().map(|diagnostic| diagnostic.about(Subject::Policy)).collect()
}
