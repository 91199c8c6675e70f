//! Replacing an organization's triggers.

use agentic_core::chore::{Chore, Task};
use agentic_core::diagnostic::Diagnostic;
use agentic_core::reader::Report;
use agentic_core::store::StoreError;
use agentic_core::trigger::StoredTrigger;
use agentic_core::{Actor, Scope, Scopes};
use serde_json::Value;

use crate::prove::prove_triggers;
use crate::staging::Staging;
use crate::{Answer, Definitions, Document, Refusal, Settings, Trigger};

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

impl Staging<'_> {
    /// Stages the triggers, if they differ from those stored. A schedule that has not changed keeps
    /// its chore, so no apply skips or repeats a tick.
    pub async fn stage_triggers(
        &mut self,
        list: &Value,
        scopes: &Scopes,
    ) -> Result<Vec<Diagnostic>, StoreError> {
        let (triggers, diagnostics) = prove_triggers(list, &self.graph, self.now);
        let (before, mut after) = (self.store().triggers(self.organization).await?, Vec::new());
        let read = |old: &StoredTrigger| Some((Report::strict(&old.config, Trigger::read).ok()?, old.id));
        let known = Vec::from_iter(before.iter().filter_map(read));
        for (trigger, config) in triggers.iter().zip(list.as_array().into_iter().flatten()) {
            let same = known
                .iter()
                .find(|(old, _)| old.name == trigger.name && old.schedule() == trigger.schedule());
            let id = same.map(|&(_, id)| id).unwrap_or_else(|| {
                let id = (self.service.new_id)();
                if let Some(due_at) = trigger.schedule().and_then(|schedule| schedule.next(self.now)) {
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
