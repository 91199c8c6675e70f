//! Replacing an organization's triggers.

use agentic_core::chore::{Chore, Task};
use agentic_core::diagnostic::Diagnostic;
use agentic_core::store::StoreError;
use agentic_core::trigger::StoredTrigger;
use agentic_core::{Actor, Scope, Scopes};
use serde_json::Value;

use crate::prove::prove_triggers;
use crate::session::Session;
use crate::{Answer, Cause, Definitions, Document, Refusal, Settings};

impl Definitions {
    /// Replaces the organization's triggers with a list. Their runs start with this actor's scopes.
    pub async fn set_triggers(&self, actor: &Actor, triggers: impl Into<Document>) -> Answer<()> {
        let triggers = triggers.into();
        let settings = Settings { triggers: Some(triggers.value()), ..Settings::default() };
        Ok(self.apply_with(actor, &[], settings).await?.map(drop))
    }

    /// The organization's triggers. It needs `trigger.write`.
    pub async fn triggers(&self, actor: &Actor) -> Answer<Vec<StoredTrigger>> {
        if !actor.scopes.allow(Scope::TRIGGER_WRITE) {
            return Ok(Err(Refusal::Forbidden));
        }
        self.store.triggers(actor.organization).await.map(Ok)
    }
}

impl Session<'_> {
    /// Stages the triggers, if they differ from those stored. A schedule that has not changed keeps
    /// its chore, so no apply skips or repeats a tick.
    pub async fn stage_triggers(
        &mut self,
        list: &Value,
        scopes: &Scopes,
    ) -> Result<Vec<Diagnostic>, StoreError> {
        let (triggers, diagnostics) = prove_triggers(list, &self.graph, self.now);
        let (before, mut after) = (self.store().triggers(self.organization).await?, Vec::new());
        for (trigger, config) in triggers.iter().zip(list.as_array().into_iter().flatten()) {
            let same = |old: &&StoredTrigger| {
                ["name", "cron", "timezone"].iter().all(|key| old.config[key] == config[key])
            };
            let id = before.iter().find(same).map(|old| old.id).unwrap_or_else(|| {
                let id = (self.service.new_id)();
                if let Cause::Tick(schedule, _) = &trigger.cause
                    && let Some(due_at) = schedule.next(self.now)
                {
                    self.chores.push(Chore {
                        id,
                        organization_id: self.organization,
                        due_at,
                        task: Task::Tick(due_at),
                    });
                }
                id
            });
            after.push(StoredTrigger { id, config: config.clone(), scopes: scopes.clone() });
        }
        self.triggers = Some(after).filter(|after| *after != before);
        Ok(diagnostics)
    }
}
