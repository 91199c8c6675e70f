//! Continuing a run that has ended.

mod agents;
mod children;
mod effects;
mod requests;
mod waits;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use agentic_runtime::ErrorClass::{Business, Platform};
use agentic_runtime::{
    Money, Request, RerunRefusal, RerunRequest, Run, RunId, Status, Tool, ToolError, Verdict,
};
use serde_json::{Value, json};

use crate::build::*;
use crate::world::{DAY, Ending, HOUR, Process, World};

fn again(id: RunId) -> RerunRequest {
    RerunRequest::new(id, uuid::Uuid::now_v7())
}

/// A step that fails until the test mends it.
fn flaky(id: &str) -> Value {
    call(id, "flaky", json!({"name": id, "broken": true}))
}

impl World {
    /// A process with the read `flaky`, which fails on `broken: true` until the function is called.
    fn with_flaky(&self) -> (Process, impl Fn()) {
        let mended = Arc::new(AtomicBool::new(false));
        let seen = mended.clone();
        let tool = Tool::untyped("flaky", json!({"type": "object"}), move |_, arguments| {
            let works = seen.load(SeqCst) || arguments["broken"] != true;
            async move {
                works.then(|| json!({"name": arguments["name"]})).ok_or(ToolError::business("down", "no"))
            }
        });
        let tool = tool.read().max_output_bytes(1024).timeout(std::time::Duration::from_secs(1));
        (self.process_with(|it| it.tool(tool)), move || mended.store(true, SeqCst))
    }
}

impl Process {
    async fn try_rerun(&self, request: RerunRequest) -> Result<Run, RerunRefusal> {
        let id = self.runtime.rerun(&self.admin, request).await.unwrap()?.run.id;
        self.settle().await;
        Ok(self.read(id).await)
    }

    pub async fn rerun(&self, id: RunId) -> Run {
        self.try_rerun(again(id)).await.unwrap()
    }

    /// The path of each effect that a rerun from a node would repeat.
    async fn repeats(&self, id: RunId, from: &str) -> Vec<String> {
        match self.try_rerun(again(id).from(from)).await {
            Err(RerunRefusal::WouldRepeat(repeats)) => repeats.into_iter().map(|it| it.node).collect(),
            other => panic!("{other:?}"),
        }
    }
}
