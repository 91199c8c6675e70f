//! What waits for a person: approvals, and calls whose effect is unknown.

use agentic_core::schema::Schema;
use agentic_core::store::plan::{self, DecisionRefusal};
use agentic_core::store::{Page, StoreError, WaitFilter};
use agentic_core::wait::{Request, Verdict, Wait};
use agentic_core::{Actor, RunId, Scope, WaitId, json, limits};
use agentic_machine::check_input;
use serde_json::{Map, Value};

use crate::runs::require;
use crate::worker::Spare;
use crate::{Access, Runtime};

impl Runtime {
    /// A page of the items that can still be decided, oldest first: all of the organization's, or
    /// those of the tree with one root. It needs `approval.decide`.
    pub async fn inbox(
        &self,
        actor: &Actor,
        tree: Option<RunId>,
        after: Option<WaitId>,
        limit: usize,
    ) -> Access<Page<Wait, WaitId>> {
        require!(actor, Scope::APPROVAL_DECIDE);
        let (mut session, size) = (self.0.store.read().await?, Page::<(), ()>::size(limit));
        let filter = WaitFilter::Inbox { now: session.now().await?, tree, after, limit: size + 1 };
        Ok(Ok(Page::cut(session.waits(actor.organization, filter).await?, size, |last| last.id)))
    }

    /// Decides an item, once. An approval takes [`Verdict::Approved`] or [`Verdict::Rejected`], and
    /// one with `editable` keys also [`Verdict::Edited`]. An unknown effect takes [`Verdict::Done`],
    /// [`Verdict::Retry`] or [`Verdict::Failed`]. The decision is durable when this answers, and a
    /// worker then acts on it.
    pub async fn decide(
        &self,
        actor: &Actor,
        id: WaitId,
        verdict: Verdict,
        comment: Option<&str>,
    ) -> Result<Result<Wait, DecisionRefusal>, StoreError> {
        let found = self.0.store.read().await?.wait(actor.organization, id).await?;
        let Some(wait) = found.filter(|wait| wait.request.topic().is_none()) else {
            return Ok(Err(DecisionRefusal::NotFound));
        };
        if let Err(refusal) = check(actor, &wait, &verdict, comment) {
            return Ok(Err(refusal));
        }
        let (spare, comment) = (self.0.spare(1), comment.map(String::from));
        let offer = spare.as_ref().map(Spare::offer);
        let (decided, wakes) =
            plan::decide(&*self.0.store, &wait, verdict, &actor.identity, comment, offer).await?;
        self.0.wake(wakes, spare);
        Ok(decided)
    }
}

fn check(
    actor: &Actor,
    wait: &Wait,
    verdict: &Verdict,
    comment: Option<&str>,
) -> Result<(), DecisionRefusal> {
    if let Some(scope) = agentic_policy::lacks_to_decide(actor, wait) {
        return Err(DecisionRefusal::Forbidden(scope.to_owned()));
    }
    if wait.request.bars(&actor.identity) {
        return Err(DecisionRefusal::OwnRun);
    }
    Err(DecisionRefusal::Invalid(match (&wait.request, verdict) {
        _ if comment.is_some_and(|it| it.chars().count() > limits::MESSAGE_CHARS) => {
            format!("a comment is at most {} characters", limits::MESSAGE_CHARS)
        }
        (Request::UnknownEffect { max_output_bytes: most, .. }, Verdict::Done(it))
            if json::fault(it).is_some() || json::size(it) > *most =>
        {
            format!("the tool's result is at most {most} bytes, and {} deep", limits::JSON_DEPTH)
        }
        (request @ Request::Node { editable, .. }, Verdict::Edited(edit)) if request.takes(verdict) => {
            return check_edit(editable, edit).map_err(DecisionRefusal::Invalid);
        }
        (request, _) if request.takes(verdict) => return Ok(()),
        (Request::UnknownEffect { .. }, _) => {
            "this item is a call whose effect is unknown: resolve it as done, to be retried, or failed".into()
        }
        (_, Verdict::Edited(_)) => {
            "nothing in this item is editable: approve it as it is, or reject it".into()
        }
        _ => "this item is an approval: approve it or reject it".into(),
    }))
}

fn check_edit(editable: &Map<String, Value>, edit: &Value) -> Result<(), String> {
    check_input(edit).map_err(|why| format!("the edit is refused: {why}"))?;
    let edit =
        edit.as_object().ok_or_else(|| format!("an edit is a mapping, not {}", json::describe(edit)))?;
    edit.iter().try_for_each(|(key, value)| {
        let schema = editable.get(key).ok_or_else(|| {
            let known = Vec::from_iter(editable.keys().map(String::as_str));
            format!("`{key}` is not editable; these are: {}", known.join(", "))
        })?;
        Schema::try_from(schema.clone())?.check(value).map_err(|why| format!("`{key}` is refused: {why}"))
    })
}
