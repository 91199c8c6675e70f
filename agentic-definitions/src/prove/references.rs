//! The proof that a reference can resolve: its node has finished by then, and its path can exist.

use agentic_core::diagnostic::{Code, Diagnostic};
use agentic_core::language::{NodeIndex, NodeKind, Reference, Root, Template, Workflow};
use agentic_core::reader::Report;

use super::Prover;

/// Where a reference is written.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub workflow: &'a Workflow,
    /// The node that reads it. The workflow's `result` is read after them all.
    pub reader: Option<NodeIndex>,
    pub report: &'a Report,
}

impl Prover<'_> {
    /// Proves every reference in a template. If it is one reference, its value must have one of the types.
    pub(super) fn prove_template(&mut self, site: Site<'_>, template: &Template, types: &[&str]) {
        let types = if matches!(template, Template::Reference(_)) { types } else { &[] };
        template.references().into_iter().for_each(|reference| self.prove_reference(site, reference, types));
    }

    /// Proves a reference whose value must have one of these JSON types, or any if there are none.
    pub(super) fn prove_reference(&mut self, site: Site<'_>, reference: &Reference, types: &[&str]) {
        let Site { workflow, report, .. } = site;
        if let Root::Output(id) = &reference.root {
            let Some(producer) = workflow.find(id) else {
                return report.add(|| {
                    Diagnostic::new(Code::UnknownNode, &reference.path, format!("there is no node `{id}`"))
                        .suggest(id, workflow.work().map(|(node, _)| &*node.id))
                });
            };
            if !matches!(workflow[producer].kind, NodeKind::Work(_) | NodeKind::Unreadable) {
                let help = "only `tool`, `agent` and `subworkflow` nodes have one";
                let message = format!("`{id}` has no output");
                return report.add(|| Diagnostic::new(Code::NoOutput, &reference.path, message).help(help));
            }
            if let Some(why) = site.reader.and_then(|reader| too_late(workflow, producer, reader)) {
                return report.error(Code::UnreachableReference, &reference.path, format!("`{id}` {why}"));
            }
        }
        match self.shape(workflow, &reference.root, &reference.segments) {
            Err(ruled_out) => report.add(|| ruled_out.explain(reference)),
            Ok(found)
                if found.is_empty() || types.is_empty() || found.iter().any(|it| overlaps(it, types)) => {}
            Ok(found) => {
                let message = format!(
                    "`{reference}` has type {}, but this needs {}",
                    found.join(" or "),
                    types.join(" or ")
                );
                report.error(Code::TypeMismatch, &reference.path, message);
            }
        }
    }
}

fn overlaps(found: &str, wanted: &[&str]) -> bool {
    let numeric = |name: &str| matches!(name, "number" | "integer");
    wanted.iter().any(|&name| name == found || (numeric(name) && numeric(found)))
}

/// Why the producer cannot have finished when the reader starts.
fn too_late(workflow: &Workflow, producer: NodeIndex, reader: NodeIndex) -> Option<&'static str> {
    if producer == reader {
        return Some("is this node, which has no output yet");
    }
    let around_both = workflow
        .ancestors(producer)
        .find(|&it| it == reader || workflow.ancestors(reader).any(|a| a == it))?;
    match workflow[around_both].kind {
        NodeKind::Parallel(_) => {
            Some("runs at the same time as this node, in another branch of a `parallel`")
        }
        NodeKind::Branch { .. } if around_both != reader => {
            Some("is in another arm of the same `branch`, so only one runs")
        }
        _ => (producer > reader).then_some("runs after this node"),
    }
}
