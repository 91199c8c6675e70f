//! The proof that a reference can resolve: its node has finished by then, and its path can exist.

use agentic_core::diagnostic::{Code, Diagnostic};
use agentic_core::language::{NodeIndex, NodeKind, Part, Reference, Root, Template, Workflow};
use agentic_core::reader::Report;

use super::{Prover, shape};

/// Where a reference is written.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub workflow: &'a Workflow,
    pub reader: Reader,
    pub report: &'a Report,
}

/// When a reference is read.
#[derive(Clone, Copy)]
pub(super) enum Reader {
    /// Before any node.
    CancelOn,
    Node(NodeIndex),
    /// After them all.
    Result,
}

impl Prover<'_> {
    /// Proves every reference in a template. If it is one reference or a `$first`, its value must have
    /// one of the types.
    pub(super) fn prove_template(&mut self, site: Site<'_>, template: &Template, types: &[&str]) {
        match template {
            Template::Reference(reference) => self.prove_reference(site, reference, types),
            Template::First(options, path) => {
                for (position, option) in options.iter().enumerate() {
                    self.prove_template(site, option, types);
                    if let Some(found) =
                        shape::own_type(option).filter(|it| !types.is_empty() && !overlaps(it, types))
                    {
                        let message = format!("this has type {found}, but must have {}", types.join(" or "));
                        site.report.error(Code::TypeMismatch, &path.index(position), message);
                    }
                }
            }
            _ => template.references().into_iter().for_each(|it| self.prove_reference(site, it, &[])),
        }
    }

    /// Proves a reference whose value must have one of these JSON types, or any if there are none.
    pub(super) fn prove_reference(&mut self, site: Site<'_>, reference: &Reference, types: &[&str]) {
        let Site { workflow, reader, report } = site;
        if let Root::Step(id, part) = &reference.root {
            let Some(producer) = workflow.find(id) else {
                return report.add(|| {
                    Diagnostic::new(Code::UnknownNode, &reference.path, format!("there is no node `{id}`"))
                        .suggest(id, workflow.nodes().map(|(_, node)| &*node.id))
                });
            };
            if let Some(help) = lacks(&workflow[producer].kind, *part) {
                let message = format!("`{id}` has no `{part}`");
                return report.add(|| Diagnostic::new(Code::NoOutput, &reference.path, message).help(help));
            }
            let too_late = match reader {
                Reader::CancelOn => {
                    Some("has not run when `cancel_on` is read, which can match on `input` alone")
                }
                Reader::Node(reader) => too_late(workflow, producer, *part, reader),
                Reader::Result => None,
            };
            if let Some(why) = too_late {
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

/// Which nodes do have this part, if a node of this kind does not.
fn lacks(kind: &NodeKind, part: Part) -> Option<&'static str> {
    let (has, help) = match part {
        Part::Output => (
            kind.has_output(),
            "only `tool`, `agent` and `subworkflow` nodes have one, and approvals with `editable`",
        ),
        Part::Status => (
            matches!(kind, NodeKind::Work(_) | NodeKind::Wait(_) | NodeKind::Approval(_)),
            "only `tool`, `agent`, `subworkflow`, `wait` and `approval` nodes have one",
        ),
        Part::Error => (
            matches!(kind, NodeKind::Work(work) if work.continue_on_error)
                || matches!(kind, NodeKind::Approval(approval) if approval.handlers().next().is_some()),
            "only a node with `continue_on_error`, `on_reject` or `on_expire` has one",
        ),
        Part::Data | Part::Failed => (
            matches!(kind, NodeKind::Work(work) if work.fanout.is_some()),
            "only a node with `max_fanout` above 1 has it",
        ),
    };
    (!has && *kind != NodeKind::Unreadable).then_some(help)
}

/// Why the producer cannot have this part when the reader starts.
fn too_late(workflow: &Workflow, producer: NodeIndex, part: Part, reader: NodeIndex) -> Option<&'static str> {
    let holds_reader = |node| workflow.ancestors(reader).any(|above| above == node);
    if producer == reader {
        return Some("is this node, which has no output yet");
    }
    if holds_reader(producer) {
        return (part == Part::Output).then_some("has an output only once it is approved");
    }
    for above in workflow.ancestors(producer) {
        match workflow[above].kind {
            _ if above == reader => return Some("runs after this node"),
            NodeKind::Approval(_) => {
                return Some("is in an `on_reject` or `on_expire`, after which the workflow ends");
            }
            _ if !holds_reader(above) => {}
            NodeKind::Parallel(_) => {
                return Some("runs at the same time as this node, in another branch of a `parallel`");
            }
            NodeKind::Branch { .. } => {
                return Some("is in another arm of the same `branch`, so only one runs");
            }
            _ => return (producer > reader).then_some("runs after this node"),
        }
    }
    None
}
