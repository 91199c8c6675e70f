//! What lies behind a run, for those who look into one.

use agentic_core::conversation::Message;
use agentic_core::snapshot::{Body, Snapshot};
use agentic_core::store::StoreError;
use agentic_core::wait::Wait;
use agentic_core::{Actor, Money, RunId, Scope, WaitId};
use agentic_machine::Trace;
use serde_json::Value;

use crate::reader::History;
use crate::runs::require;
use crate::{Access, AccessRefusal, Runtime};

impl Runtime {
    /// What has passed between an agent's run and its model. Whoever may read the run may read this.
    pub async fn conversation(&self, actor: &Actor, id: RunId) -> Access<Vec<Message>> {
        let key = match self.run(actor, id).await? {
            Ok(run) => run.key(),
            Err(refusal) => return Ok(Err(refusal)),
        };
        let found = self.0.look_up(History(key)).await?.filter(|(run, _)| !run.is_purged());
        let Some((run, journal)) = found else { return Ok(Ok(Vec::new())) };
        let mut trace = Trace::new(self.0.program(key.organization, run.snapshot).await?, id);
        trace.read(&journal).map_err(|_| StoreError::Unreadable(format!("the journal of run {id}")))?;
        Ok(Ok(trace.conversation(&run)))
    }

    /// The frozen definition of a run, and those that its nodes name. It also needs `definition.read`.
    /// A purged run has none.
    pub async fn snapshots(&self, actor: &Actor, id: RunId) -> Access<(Snapshot, Vec<Snapshot>)> {
        let run = match self.run(actor, id).await? {
            Ok(run) if run.is_purged() => return Ok(Err(AccessRefusal::NotFound)),
            Ok(run) => run,
            Err(refusal) => return Ok(Err(refusal)),
        };
        require!(actor, Scope::DEFINITION_READ);
        let program = self.0.program(run.organization_id, run.snapshot).await?;
        let mut named = Vec::new();
        if let Body::Workflow { children, .. } = &program.snapshot.body {
            named.extend(children.values().filter_map(|&it| Some(program.child_with(it)?.snapshot.clone())));
        }
        Ok(Ok((program.snapshot.clone(), named)))
    }

    /// One item of the inbox, open or closed. It needs `approval.decide`.
    pub async fn inbox_item(&self, actor: &Actor, id: WaitId) -> Access<Option<Wait>> {
        require!(actor, Scope::APPROVAL_DECIDE);
        let found = self.0.store.read().await?.wait(actor.organization, id).await?;
        Ok(Ok(found.filter(|wait| wait.request.topic().is_none())))
    }

    /// The organization's policy, as it is stored. It needs `definition.read`.
    pub async fn policy(&self, actor: &Actor) -> Access<Value> {
        require!(actor, Scope::DEFINITION_READ);
        Ok(Ok(self.0.store.policy(actor.organization).await?.0))
    }

    /// The most that the organization may spend in a day. It needs `run.read`.
    pub async fn day_cap(&self, actor: &Actor) -> Access<Option<Money>> {
        require!(actor, Scope::RUN_READ);
        Ok(Ok(self.0.fresh_policy(actor.organization).await?.policy.day_cap))
    }

    /// Asks the store for something small, to see that it answers.
    pub async fn ping(&self) -> Result<(), StoreError> {
        self.0.store.read().await?.now().await.map(drop)
    }
}
