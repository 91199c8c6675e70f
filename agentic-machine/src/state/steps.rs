//! What `steps.<id>` holds. A leaf that succeeds stores nothing but its output.

use std::sync::{LazyLock, OnceLock};

use agentic_core::language::{NodeIndex, Part, Reference, Root, StepStatus};
use agentic_core::run::RunError;
use agentic_core::{Bounded, Found, Word};
use serde_json::{Value, json};

use super::{Progress, State};

static SUCCEEDED: LazyLock<Value> = LazyLock::new(|| json!(StepStatus::Succeeded));

#[derive(Debug)]
pub(super) struct Setback {
    status: Value,
    error: Option<Value>,
}

#[derive(Debug)]
pub(super) struct Tally {
    failed: Value,
    /// A second copy of the items' data, so it is made only if it is read.
    data: OnceLock<Bounded>,
}

impl Tally {
    pub fn new(failed: usize) -> Self {
        Self { failed: failed.into(), data: OnceLock::new() }
    }
}

/// An error as a workflow reads it.
pub(super) fn error_json(error: &RunError) -> Value {
    json!({"code": error.code, "message": error.message})
}

impl State {
    pub(super) fn set_back(&mut self, node: NodeIndex, status: StepStatus, error: Option<&RunError>) {
        self.setbacks.insert(node, Setback { status: json!(status), error: error.map(error_json) });
    }

    /// How a leaf ended, if it did not succeed and the walk went past it.
    pub fn setback(&self, node: NodeIndex) -> Option<StepStatus> {
        StepStatus::parse(self.setbacks.get(&node)?.status.as_str()?)
    }

    /// What a reference reads in a run with this input.
    pub fn found<'v>(&'v self, input: &'v Value, reference: &Reference) -> Found<'v> {
        match &reference.root {
            Root::Input => Found::within(input, &reference.segments),
            Root::Step(id, part) => self.read(id, *part, &reference.segments).unwrap_or(Found::Missing),
            Root::Principal | Root::Arguments | Root::Run => Found::Missing,
        }
    }

    fn read(&self, id: &str, part: Part, path: &[String]) -> Option<Found<'_>> {
        let node = self.program.workflow.find(id)?;
        let whole = match part {
            Part::Output => return Some(self.outputs.get(&node)?.read(path)),
            Part::Data => {
                let envelope = self.outputs.get(&node)?;
                return Some(self.tallies.get(&node)?.data.get_or_init(|| data_of(envelope)).read(path));
            }
            Part::Failed => &self.tallies.get(&node)?.failed,
            Part::Error => self.setbacks.get(&node)?.error.as_ref()?,
            Part::Status => match self.setbacks.get(&node) {
                Some(setback) => &setback.status,
                None => matches!(self.progress[node.0], Progress::Done(None)).then_some(&*SUCCEEDED)?,
            },
        };
        Some(Found::within(whole, path))
    }
}

fn data_of(envelope: &Bounded) -> Bounded {
    let items = envelope.value.as_array().into_iter().flatten();
    Bounded {
        value: items.filter_map(|item| item.get("data")).cloned().collect(),
        truncated: envelope.truncated,
    }
}
