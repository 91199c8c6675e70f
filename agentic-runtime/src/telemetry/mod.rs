//! What the runtime tells whoever listens through `tracing` and `metrics`. It exports nothing itself.

mod meters;
mod tree;

use std::sync::Arc;

use agentic_core::run::{Run, RunKey, Status};
use agentic_core::store::{Batch, Receipt, Receipts, StartReceipt};

pub(crate) use meters::Meters;
pub(crate) use tree::Readers;
pub use tree::TRACE_TARGET;

use crate::Shared;

impl Shared {
    /// Reports a write that is durable. However often it was sent, it is answered once.
    pub fn report_write(self: &Arc<Self>, batch: &Batch, receipts: &Receipts) {
        for (start, receipt) in batch.starts.iter().zip(&receipts.starts) {
            // A start that a rule denies is stored as a run that has ended.
            if matches!(receipt, StartReceipt::Inserted) {
                self.report_if_over(&start.run);
            }
        }
        for (commit, receipt) in batch.commits.iter().zip(&receipts.commits) {
            let Receipt::Recorded(recorded) = receipt else { continue };
            commit.spends.iter().for_each(|spend| self.meters.spent(spend));
            if recorded.decided
                && commit.ancestors.is_empty()
                && let Some(lifecycle) = commit.decision.as_ref().and_then(|it| it.lifecycle.as_ref())
            {
                self.report_root(commit.run, lifecycle.state.status());
            }
        }
    }

    /// Reports a run that this process has just written, if that ended a tree.
    pub fn report_if_over(self: &Arc<Self>, run: &Run) {
        if run.lineage.is_none() {
            self.report_root(run.key(), run.status());
        }
    }

    fn report_root(self: &Arc<Self>, root: RunKey, status: Status) {
        if !status.is_live() {
            self.meters.ended(status);
            self.emit_tree(root);
        }
    }
}
