//! The spans of a tree, read once or as they grow.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use agentic_core::run::{Run, RunKey};
use agentic_core::store::StoreError;
use agentic_core::{Actor, RunId};
use agentic_machine::{NodeState, Span, Trace};

use crate::{Access, Runtime};

/// Follows one run and everything below it. Each refresh reads only what is new.
pub struct Follower {
    pub(crate) runtime: Runtime,
    top: RunKey,
    /// A purged run has no trace.
    pub(crate) runs: HashMap<RunId, (Run, Option<Trace>)>,
}

impl Runtime {
    /// The spans of a run and of everything below it. Each comes after its parent.
    pub async fn spans(&self, actor: &Actor, id: RunId) -> Access<Vec<Span>> {
        Ok(self.follow(actor, id).await?.map(|follower| follower.spans()))
    }

    /// Reads a run and everything below it, so as to read on later.
    pub async fn follow(&self, actor: &Actor, id: RunId) -> Access<Follower> {
        let top = match self.run(actor, id).await? {
            Ok(run) => run.key(),
            Err(refusal) => return Ok(Err(refusal)),
        };
        let mut follower = Follower { runtime: self.clone(), top, runs: HashMap::new() };
        follower.refresh().await?;
        Ok(Ok(follower))
    }
}

impl Follower {
    /// The run, as of the last refresh.
    pub fn run(&self) -> &Run {
        &self.runs[&self.top.id].0
    }

    /// The run that it continues, if it is a rerun.
    pub fn rerun_of(&self) -> Option<RunId> {
        self.runs[&self.top.id].1.as_ref()?.rerun_of()
    }

    /// How each node of the run's own workflow stands, by its id.
    pub fn nodes(&self) -> BTreeMap<Arc<str>, NodeState> {
        let (run, trace) = &self.runs[&self.top.id];
        trace.as_ref().map(|trace| trace.nodes(run)).unwrap_or_default()
    }

    /// Every run of the tree from there down, as of the last refresh, in no order.
    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        self.runs.values().map(|(run, _)| run)
    }

    /// The spans, as of the last refresh. Each comes after its parent.
    pub fn spans(&self) -> Vec<Span> {
        let (mut spans, mut pending) = (Vec::new(), vec![(self.top.id, None)]);
        while let Some((id, parent_span)) = pending.pop() {
            let Some((run, Some(trace))) = self.runs.get(&id) else { continue };
            spans.extend(trace.spans(run, parent_span));
            pending.extend(trace.children().iter().rev().map(|&(child, span)| (child, Some(span))));
        }
        spans
    }

    /// Reads on, with two queries for each level of the tree.
    pub async fn refresh(&mut self) -> Result<(), StoreError> {
        let (shared, mut level) = (&self.runtime.0, vec![self.top]);
        while !level.is_empty() {
            // Rows before journals, so that the journal of a run that reads ended is whole.
            let mut session = shared.store.read().await?;
            let rows = session.runs(&level).await?;
            let position = |run: &Run| {
                self.runs.get(&run.id).and_then(|it| it.1.as_ref()).map_or(0, Trace::next_position)
            };
            let tails =
                session.journals(&Vec::from_iter(rows.iter().map(|run| (run.key(), position(run))))).await?;
            drop(session);

            level.clear();
            for (run, tail) in rows.into_iter().zip(tails) {
                if run.is_purged() {
                    self.runs.retain(|&id, _| id == self.top.id);
                    self.runs.insert(run.id, (run, None));
                    continue;
                }
                let program = shared.program(run.organization_id, run.snapshot).await?;
                let (row, trace) = self.runs.entry(run.id).or_insert_with(|| (run.clone(), None));
                let trace = trace.get_or_insert_with(|| Trace::new(program, run.id));
                trace
                    .read(&tail)
                    .map_err(|_| StoreError::Unreadable(format!("the journal of run {}", run.id)))?;
                level.extend(trace.children().iter().map(|&(child, _)| self.top.sibling(child)));
                *row = run;
            }
        }
        if self.runs.contains_key(&self.top.id) {
            Ok(())
        } else {
            Err(StoreError::Unreadable("the run has vanished".into()))
        }
    }
}
