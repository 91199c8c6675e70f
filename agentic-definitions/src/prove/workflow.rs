//! A workflow's nodes, one by one.

use agentic_core::definition::{Definition, Kind};
use agentic_core::diagnostic::{Code, Diagnostic, Path};
use agentic_core::language::{Node, NodeKind, Target, Test, ToolName, WaitFor, Work, Worker, Workflow};
use agentic_core::limits::WORKFLOW_DEPTH;
use agentic_core::reader::Report;

use super::references::Site;
use super::{Parsed, Prover, budgets};

impl Prover<'_> {
    pub(super) fn prove_workflow(&mut self, definition: &Definition, workflow: &Workflow, report: &Report) {
        for (index, node) in workflow.nodes() {
            let site = Site { workflow, reader: Some(index), report };
            match &node.kind {
                NodeKind::Work(work) => self.prove_work(site, node, work),
                NodeKind::Branch { cases, .. } => {
                    for (reference, test) in cases.iter().flat_map(|case| case.when.tests()) {
                        let types = if matches!(test, Test::Compare { .. }) { &["number"][..] } else { &[] };
                        self.prove_reference(site, reference, types);
                    }
                }
                NodeKind::Wait(wait) => {
                    let WaitFor::Event { matches, .. } = &wait.until else { continue };
                    matches
                        .values()
                        .for_each(|it| self.prove_template(site, it, &["string", "number", "boolean"]));
                }
                NodeKind::Approval(approval) => self.prove_template(site, &approval.input, &[]),
                NodeKind::Sequence(_) | NodeKind::Parallel(_) | NodeKind::Unreadable => {}
            }
        }
        if let Some(result) = &workflow.result {
            self.prove_template(Site { workflow, reader: None, report }, result, &[]);
        }
        budgets::prove_state(workflow, self.registry, report);
        self.prove_scopes(definition, report);
    }

    fn prove_work(&mut self, site: Site<'_>, node: &Node, work: &Work) {
        match &work.by {
            Worker::Tool(tool) => self.prove_tool(site, node, work, tool),
            Worker::Agent(target) => {
                if work.fanout.is_some() {
                    site.report.error(
                        Code::FanoutNotAllowed,
                        &node.path.key("max_fanout"),
                        "an agent node cannot be wide",
                    );
                }
                self.target(target, Kind::Agent, site.report);
                self.prove_arguments(site, node, &work.input, None);
            }
            Worker::Workflow(target) => {
                let child = self.prove_subworkflow(target, site.report);
                let receiver = child.as_ref().and_then(|(definition, read)| match &read.parsed {
                    Parsed::Workflow(child) => Some((definition.name.as_str(), child.input_schema.as_ref()?)),
                    _ => None,
                });
                self.prove_arguments(site, node, &work.input, receiver);
            }
        }
    }

    fn prove_tool(&mut self, site: Site<'_>, node: &Node, work: &Work, tool: &ToolName) {
        let spec =
            self.registry.tool(&tool.name, &tool.path).map_err(|unknown| site.report.add(unknown)).ok();
        if spec.is_some_and(|spec| !spec.workflow_allowed) {
            site.report.error(
                Code::ToolNotAllowed,
                &tool.path,
                format!("only an agent may call `{}`", tool.name),
            );
        }
        match work.fanout {
            Some(fanout) => {
                budgets::prove_fanout(node, work, fanout, spec, site.report);
                self.prove_template(site, &work.input, &["array"]);
            }
            None => self.prove_arguments(
                site,
                node,
                &work.input,
                spec.map(|it| (it.name.as_str(), &it.input_schema)),
            ),
        }
    }

    fn prove_scopes(&mut self, definition: &Definition, report: &Report) {
        let reach = self.reach(definition.id);
        let stored = definition.published.as_ref().and_then(|published| published.scopes());
        if reach.cycle.is_some()
            || stored.as_ref().is_some_and(|it| (&it.0, &it.1) == (&reach.required, &reach.declared))
        {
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

impl<'g> Prover<'g> {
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
