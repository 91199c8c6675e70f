//! Firing triggers. Each start has a key that names its tick or its event, so however many workers
//! do one chore, and however often, it starts one run.

use std::sync::Arc;

use agentic_core::chore::{APPROVAL_REQUESTED, Chore, RUN_ENDED, Task};
use agentic_core::reader::Report;
use agentic_core::run::{Labels, Run, RunKey};
use agentic_core::store::StoreError;
use agentic_core::trigger::StoredTrigger;
use agentic_core::wait::Request;
use agentic_core::{Actor, ActorKind, OrganizationId, Timestamp, WaitId};
use agentic_definitions::{Firing, Selector, Trigger};
use serde_json::{Value, json};

use crate::reader::Row;
use crate::{Runtime, Shared, StartRefusal, StartRequest};

/// Marks the trees that one of Agentic's own events started. They raise none, or two could answer each other for ever.
const TOLD_OF: &str = "agentic.told_of";

/// An organization's triggers, as they are now.
pub(crate) struct Triggers {
    shared: Arc<Shared>,
    organization: OrganizationId,
    all: Vec<(StoredTrigger, Trigger)>,
}

type Result<T> = std::result::Result<T, StoreError>;

impl Triggers {
    pub async fn read(shared: &Arc<Shared>, organization: OrganizationId) -> Result<Self> {
        let read = |stored: StoredTrigger| match Report::strict(&stored.config, Trigger::read) {
            Ok(trigger) => Ok((stored, trigger)),
            Err(_) => Err(StoreError::Unreadable("a trigger".into())),
        };
        let all = shared.store.triggers(organization).await?.into_iter().map(read).collect::<Result<_>>()?;
        Ok(Self { shared: shared.clone(), organization, all })
    }

    /// Fires a schedule once, for all the ticks from `first` until now. Answers its next chore.
    pub async fn tick(&self, chore: &Chore, first: Timestamp) -> Result<Option<Chore>> {
        let Some(found) = self.all.iter().find(|(stored, _)| stored.id == chore.id) else { return Ok(None) };
        let Firing::Tick(schedule, input) = &found.1.firing else { return Ok(None) };
        let tick = schedule.latest(self.shared.time.now()).map_or(first, |latest| latest.max(first));
        self.start(found, &format!("tick {tick}"), input, &Labels::new()).await?;
        Ok(schedule.next(tick).map(|due_at| Chore { due_at, task: Task::Tick(due_at), ..chore.clone() }))
    }

    /// Fires those that take an event.
    pub async fn fire(&self, event_type: &str, delivery: &str, data: &Value, labels: &Labels) -> Result<()> {
        let taken = self.all.iter().filter(|(_, trigger)| trigger.takes(event_type, data));
        futures_util::future::join_all(taken.map(|it| self.start(it, delivery, data, labels)))
            .await
            .into_iter()
            .collect()
    }

    pub async fn tell_of_approval(&self, id: WaitId) -> Result<()> {
        let found = self.shared.store.read().await?.wait(self.organization, id).await?;
        let Some(wait) = found.filter(|wait| wait.closed.is_none()) else { return Ok(()) };
        let (action, summary) = match &wait.request {
            Request::Node { action, summary, .. } => (action.clone(), summary.clone()),
            Request::Admission { rule, .. } => {
                (format!("start {}", wait.definition_name), format!("The rule {rule} asks."))
            }
            Request::Call { rule, tool, .. } => (format!("call {tool}"), format!("The rule {rule} asks.")),
            request => (
                format!("resolve a call of {}", request.tool().unwrap_or_default()),
                "Its effect is unknown.".into(),
            ),
        };
        let about = |_: &Run| json!({"approval_id": id, "action": action, "summary": summary, "tool": wait.request.tool(), "node": wait.node, "expires_at": wait.expires_at});
        self.tell(APPROVAL_REQUESTED, &format!("approval {id}"), wait.run(), about).await
    }

    pub async fn tell_of_ending(&self, run: RunKey) -> Result<()> {
        let about = |run: &Run| {
            let it = run.summary();
            json!({"status": it.status, "error_code": it.error_code, "partial_reason": it.partial_reason, "cost_cents": it.cost_cents})
        };
        self.tell(RUN_ENDED, &format!("ending {}", run.id), run, about).await
    }

    /// The event holds none of the run's payloads, so a purge of that run leaves no copy behind.
    async fn tell(
        &self,
        event_type: &str,
        delivery: &str,
        run: RunKey,
        about: impl FnOnce(&Run) -> Value,
    ) -> Result<()> {
        let run = self.shared.look_up(Row(run)).await?;
        let Some(run) = run.filter(|run| !run.is_purged() && !run.labels.contains_key(TOLD_OF)) else {
            return Ok(());
        };
        let (mut data, mut labels) = (about(&run), run.labels.clone());
        (data["run_id"], data["root_run_id"], data["definition"]) =
            (json!(run.id), json!(run.root_run_id()), json!(run.definition_name));
        labels.insert(TOLD_OF.into(), run.id.to_string());
        self.fire(event_type, delivery, &data, &labels).await
    }

    /// A refusal is final, and goes in the decision log, unless another worker might not refuse.
    async fn start(
        &self,
        (stored, trigger): &(StoredTrigger, Trigger),
        delivery: &str,
        input: &Value,
        labels: &Labels,
    ) -> Result<()> {
        let Some(definition) = trigger.definition.id() else {
            return Err(StoreError::Unreadable("a trigger".into()));
        };
        let actor = Actor {
            scopes: stored.scopes.clone(),
            ..Actor::new(self.organization, ActorKind::Trigger, &trigger.name)
        };
        let key = json!([trigger.name, delivery]).to_string();
        let mut request = StartRequest::new(Selector::Id(definition), input.clone(), key).triggered();
        request.own_labels = trigger.labels.clone().into_iter().chain(labels.clone()).collect();
        match Runtime(self.shared.clone()).start_with(&actor, request).await? {
            Ok(_) | Err(StartRefusal::OrganizationBudgetExhausted) => Ok(()),
            Err(StartRefusal::PolicyUnavailable(fault)) => Err(fault),
            Err(StartRefusal::SnapshotUnbuildable(why)) => Err(StoreError::Rejected(why)),
            Err(refusal) => {
                tracing::warn!(trigger = trigger.name, refusal = refusal.code(), "a trigger started no run");
                let rule = format!("trigger {}: {}", trigger.name, refusal.code());
                self.shared.log_refused_start(self.organization, rule).await
            }
        }
    }
}
