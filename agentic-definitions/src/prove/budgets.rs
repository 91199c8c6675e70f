//! The time and data that a workflow may need, in the worst case.

use std::time::Duration;

use agentic_core::diagnostic::{Code, Diagnostic, Path};
use agentic_core::language::{Fanout, Node, Work, Worker, Workflow};
use agentic_core::limits::{FANOUT_BYTES, FANOUT_SECONDS, PAYLOAD_BYTES, STATE_BYTES};
use agentic_core::reader::Report;
use agentic_core::registry::{Registry, SideEffects, ToolSpec};

pub(super) fn prove_wide_tool(node: &Node, fanout: &Fanout, tool: &ToolSpec, report: &Report) {
    let path = node.path.key("max_fanout");
    if tool.side_effects != SideEffects::Read {
        let message =
            format!("only a `read` tool can be wide, and `{}` is a `{}`", tool.name, tool.side_effects);
        report.error(Code::FanoutNotAllowed, &path, message);
    }
    let rounds = fanout.width.div_ceil(fanout.concurrency);
    if tool.timeout * rounds > Duration::from_secs(FANOUT_SECONDS) {
        let message =
            format!("{rounds} rounds of up to {:?} each may take over {FANOUT_SECONDS}s", tool.timeout);
        let help = "raise `fanout_concurrency`, or lower `max_fanout` or the tool's timeout";
        report.add(|| Diagnostic::new(Code::FanoutTooSlow, &path, message).help(help));
    }
    if fanout.width as usize * tool.max_output_bytes > FANOUT_BYTES {
        let message = format!(
            "{} outputs of up to {} bytes may exceed {FANOUT_BYTES} bytes",
            fanout.width, tool.max_output_bytes
        );
        let help = "lower `max_fanout` or the tool's `max_output_bytes`";
        report.add(|| Diagnostic::new(Code::FanoutTooLarge, &path, message).help(help));
    }
}

/// A worker keeps every output of a run in memory. Both sides of a branch count.
pub(super) fn prove_state(workflow: &Workflow, registry: &Registry, report: &Report) {
    let worst = |work: &Work| {
        let each = match &work.by {
            Worker::Tool(tool) => registry.tools.get(&tool.name).map_or(0, |spec| spec.max_output_bytes),
            Worker::Agent(_) | Worker::Workflow(_) => PAYLOAD_BYTES,
        };
        each * work.fanout.as_ref().map_or(1, |fanout| fanout.width as usize)
    };
    let total: usize = workflow.work().map(|(_, work)| worst(work)).sum();
    if total > STATE_BYTES {
        let message = format!("the nodes' outputs may total {total} bytes; the limit is {STATE_BYTES}");
        let help =
            "lower a `max_fanout` or the tools' `max_output_bytes`, or move some nodes into a subworkflow";
        report.add(|| {
            Diagnostic::new(Code::WorkflowStateTooLarge, &Path::ROOT.key("root"), message).help(help)
        });
    }
}
