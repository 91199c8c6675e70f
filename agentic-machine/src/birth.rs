//! A new run, with its admission decided before it is stored.

use agentic_core::journal::{Fact, Facts, Site, WaitKind};
use agentic_core::legacy::Earlier;
use agentic_core::limits::PAYLOAD_BYTES;
use agentic_core::run::{
    Labels, Lane, Lifecycle, Lineage, Run, RunError, Source, Transition, Waiting, WaitingOn,
};
use agentic_core::store::Start;
use agentic_core::wait::{Request, Wait};
use agentic_core::{Actor, Digest, Identity, Money, OrganizationId, RunId, Scopes, Timestamp, WaitId, json};
use agentic_policy::Permit;
use serde_json::Value;
use uuid::Uuid;

use crate::{Environment, Program};

/// The start of a tree.
#[derive(Clone, Copy, Debug)]
pub struct Root<'a> {
    /// Who starts it.
    pub actor: &'a Actor,
    /// Through what.
    pub source: Source,
    /// Its start key.
    pub key: Digest,
    /// The host's conversation that it belongs to.
    pub conversation_id: Option<Uuid>,
}

/// Where a run comes from, whether it is a root or a child.
pub(crate) struct Origin<'a> {
    pub organization: OrganizationId,
    pub identity: &'a Identity,
    /// The scopes of the actor, or of the parent.
    pub held: &'a Scopes,
    pub source: Source,
    pub key: Digest,
    pub conversation_id: Option<Uuid>,
    pub lineage: Option<Lineage>,
    /// Its [`Fact::Reruns`], if it continues another run.
    pub reruns: Option<Fact>,
}

/// Checks the size of a run's input or an event's data. It is refused and never cut, or a run
/// would act on part of a request.
pub fn check_input(input: &Value) -> Result<(), String> {
    if let Some(fault) = json::fault(input) {
        return Err(format!("it {fault}"));
    }
    match json::size(input) {
        bytes if bytes > PAYLOAD_BYTES => {
            Err(format!("it is {bytes} bytes as JSON, and the limit is {PAYLOAD_BYTES}"))
        }
        _ => Ok(()),
    }
}

impl Program {
    /// Checks that an input is a mapping that the definition's `input_schema` accepts.
    pub fn accepts(&self, input: &Value) -> Result<(), String> {
        if !input.is_object() {
            return Err(format!("expected a mapping, found {}", json::describe(input)));
        }
        self.workflow.input_schema.iter().try_for_each(|schema| schema.check(input))
    }

    /// A new root run: queued, held for an approval, or already failed by a denial.
    pub fn start(&self, root: Root<'_>, input: Value, env: &mut Environment<'_>) -> Start {
        self.bear_root(root, None, input, env)
    }

    /// The same, for a root that continues an earlier one.
    pub fn rerun(
        &self,
        root: Root<'_>,
        input: Value,
        earlier: Earlier,
        request: Digest,
        env: &mut Environment<'_>,
    ) -> Start {
        self.bear_root(root, Some(Fact::Reruns { earlier, request: Some(request) }), input, env)
    }

    fn bear_root(
        &self,
        root: Root<'_>,
        reruns: Option<Fact>,
        input: Value,
        env: &mut Environment<'_>,
    ) -> Start {
        let Root { actor, source, key, conversation_id } = root;
        let (organization, identity, held) = (actor.organization, &actor.identity, &actor.scopes);
        self.bear(
            Origin { organization, identity, held, source, key, conversation_id, lineage: None, reruns },
            input,
            env,
        )
    }

    pub(crate) fn bear(&self, origin: Origin<'_>, input: Value, env: &mut Environment<'_>) -> Start {
        let (snapshot, now) = (&self.snapshot, env.now);
        let mut run = Run {
            id: RunId((env.new_id)()),
            organization_id: origin.organization,
            lineage: origin.lineage,
            conversation_id: origin.conversation_id,
            labels: Labels::new(),
            definition_id: snapshot.definition_id,
            definition_name: snapshot.name.clone(),
            kind: snapshot.kind(),
            capability: snapshot.capability.clone(),
            snapshot: self.digest,
            source: origin.source,
            idempotency_key: origin.key,
            lane: Lane::of(origin.identity.kind, origin.source),
            principal: agentic_policy::grant(origin.identity, origin.held, &snapshot.declared_scopes),
            admission: Permit::Allow { rule: "" }.judgement(),
            input,
            lifecycle: Lifecycle::QUEUED,
            cost: Money::ZERO,
            due_at: Some(now),
            stall: None,
            created_at: now,
        };
        let permit = agentic_policy::admit(env.policy, origin.held, &snapshot.required_scopes, &run);
        run.admission = permit.judgement();
        let (mut facts, mut approval) = (Vec::from_iter(origin.reruns), None);
        let transition = match permit {
            Permit::Allow { .. } => None,
            Permit::Deny { why, .. } => {
                run.due_at = None;
                Some(Transition::Fail(denied(why)))
            }
            Permit::Ask { rule, ttl, approvers } => {
                let (id, expires_at, kind) = (WaitId((env.new_id)()), now + ttl, WaitKind::Admission);
                let request =
                    Request::Admission { rule: rule.to_owned(), input: run.input.clone(), approvers };
                approval = Some(wait_row(&run, id, None, request, now, expires_at));
                let site = Site::default();
                facts.push(Fact::WaitOpened {
                    site,
                    id,
                    kind,
                    expires_at,
                    cut_short: false,
                    arguments: None,
                });
                run.due_at = Some(expires_at);
                Some(Transition::MarkWaiting(Waiting {
                    on: WaitingOn::Approval,
                    ref_id: Some(id),
                    expires_at,
                }))
            }
        };
        run.lifecycle = transition.and_then(|it| run.lifecycle.apply(it, now)).unwrap_or(run.lifecycle);
        Start { run, epochs: None, lease: None, decision: Facts::encode(&facts), approval }
    }
}

pub(crate) fn denied(why: String) -> RunError {
    RunError::business("policy_denied", why)
}

pub(crate) fn wait_row(
    run: &Run,
    id: WaitId,
    site: Option<&Site>,
    request: Request,
    now: Timestamp,
    expires_at: Timestamp,
) -> Wait {
    Wait {
        id,
        organization_id: run.organization_id,
        run_id: run.id,
        root_run_id: run.root_run_id(),
        definition_name: run.definition_name.clone(),
        node: site.map(Site::to_string),
        request,
        created_at: now,
        expires_at,
        closed: None,
    }
}
