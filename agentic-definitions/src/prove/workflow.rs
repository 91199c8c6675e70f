//! A workflow's nodes, one by one.

use agentic_core::definition::{Definition, Kind};
use agentic_core::diagnostic::{Code, Diagnostic, Path};
use agentic_core::language::{
    EventMatch, Node, NodeIndex, NodeKind, Target, ToolName, WaitFor, Work, Worker, Workflow,
};
use agentic_core::limits::WORKFLOW_DEPTH;
use agentic_core::reader::Report;
use agentic_core::registry::ToolSpec;

use super::references::{Reader, Site};
use super::{Parsed, Prover, budgets};

impl Prover<'_> {
    pub(super) fn prove_workflow(&mut self, definition: &Definition, workflow: &Workflow, report: &Report) {
        let site = |reader| Site { workflow, reader, report };
        for (index, node) in workflow.nodes() {
            let site = site(Reader::Node(index));
            match &node.kind {
                NodeKind::Work(work) => self.prove_work(site, node, work),
                NodeKind::Branch { cases, .. } => self.prove_cases(site, cases),
                NodeKind::Wait(wait) => {
                    if let WaitFor::Event { event, .. } = &wait.until {
                        self.prove_match(site, event);
                    }
                }
                NodeKind::Approval(approval) => {
                    let types: &[&str] = if approval.editable.is_empty() { &[] } else { &["object"] };
                    self.prove_template(site, &approval.input, types);
                }
                NodeKind::End(result) => result.iter().for_each(|it| self.prove_template(site, it, &[])),
                NodeKind::Sequence(_) | NodeKind::Parallel(_) | NodeKind::Unreadable => {}
            }
        }
        workflow.result.iter().for_each(|result| self.prove_template(site(Reader::Result), result, &[]));
        workflow.cancel_on.iter().for_each(|event| self.prove_match(site(Reader::CancelOn), event));
        workflow.exits().iter().for_each(|&exit| prove_exit(workflow, exit, report));
        budgets::prove_state(workflow, self.registry, report);
        self.prove_scopes(definition, report);
    }

    fn prove_match(&mut self, site: Site<'_>, event: &EventMatch) {
        event.matches.values().for_each(|it| self.prove_template(site, it, &["string", "number", "boolean"]));
    }

    fn prove_work(&mut self, site: Site<'_>, node: &Node, work: &Work) {
        match &work.by {
            Worker::Tool(tool) => {
                let spec = self.prove_tool(tool, site.report);
                if let Some((fanout, spec)) = work.fanout.as_ref().zip(spec) {
                    budgets::prove_wide_tool(node, fanout, spec, site.report);
                }
                self.prove_input(site, node, work, spec.map(|it| (it.name.as_str(), &it.input_schema)));
            }
            Worker::Agent(target) => {
                self.target(target, Kind::Agent, site.report);
                self.prove_input(site, node, work, None);
            }
            Worker::Workflow(target) => {
                let child = self.prove_subworkflow(target, site.report);
                let receiver = child.as_ref().and_then(|(definition, read)| match &read.parsed {
                    Parsed::Workflow(child) => Some((definition.name.as_str(), child.input_schema.as_ref()?)),
                    _ => None,
                });
                self.prove_input(site, node, work, receiver);
            }
        }
    }

    fn prove_scopes(&mut self, definition: &Definition, report: &Report) {
        let reach = self.reach(definition.id);
        if reach.cycle.is_some() || reach.is_stored_in(definition) {
            return;
        }
        let now: Vec<_> = reach.declared.iter().collect();
        report.add(|| {
            let message = format!(
                "the tools of this workflow's tree are now [{}], not those that it stores",
                now.join(", ")
            );
            Diagnostic::new(Code::StaleScopes, &Path::ROOT, message).help(
                "publish it along with the change, or ask that publish to refresh its referrers' scopes",
            )
        });
    }
}

/// An ending must find nothing else at work, which only a `parallel` above it could cause.
fn prove_exit(workflow: &Workflow, exit: NodeIndex, report: &Report) {
    if !workflow.ancestors(exit).any(|above| matches!(workflow[above].kind, NodeKind::Parallel(_))) {
        return;
    }
    let places = match &workflow[exit].kind {
        NodeKind::Approval(approval) => approval.handlers().collect(),
        _ => vec![exit],
    };
    for place in places {
        report.add(|| {
            let message = "a branch of a `parallel` cannot end the workflow";
            Diagnostic::new(Code::EndInParallel, &workflow[place].path, message)
                .help("move the branch into a subworkflow, which can end by itself")
        });
    }
}

impl<'g> Prover<'g> {
    fn prove_tool(&self, tool: &ToolName, report: &Report) -> Option<&'g ToolSpec> {
        let spec = self.registry.tool(&tool.name, &tool.path).map_err(|unknown| report.add(unknown)).ok()?;
        if !spec.workflow_allowed {
            report.error(Code::ToolNotAllowed, &tool.path, format!("only an agent may call `{}`", tool.name));
        }
        Some(spec)
    }

    fn prove_subworkflow(
        &mut self,
        target: &Target,
        report: &Report,
    ) -> Option<(&'g Definition, std::sync::Arc<super::Read>)> {
        let (child, read) = self.target(target, Kind::Workflow, report)?;
        let below = self.reach(child.id);
        if let Some(looping) = below.cycle.and_then(|id| self.graph.get(id)) {
            let message = format!("`{}` reaches itself through its subworkflows", looping.name);
            report.error(Code::WorkflowCycle, &target.path, message);
        } else if below.depth >= WORKFLOW_DEPTH {
            let message = format!(
                "`{}` makes this tree {} workflows deep; the limit is {WORKFLOW_DEPTH}",
                child.name,
                below.depth + 1
            );
            report.error(Code::DepthExceeded, &target.path, message);
        }
        Some((child, read))
    }
}
