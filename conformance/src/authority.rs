//! The vectors of who may do what: grants, lanes, budgets, access and rules.

use std::sync::LazyLock;

use agentic_core::funds::{Funds, Room};
use agentic_core::policy::Policy;
use agentic_core::run::{Lane, Lineage, Run};
use agentic_core::wait::{Verdict, Wait};
use agentic_core::{Ceilings, Money, Scope, Scopes, Timestamp, WaitId};
use agentic_policy::Permit;
use serde_json::{Value, json};

use crate::{definitions, host, take, take_or};

/// Any root run. The machine makes it, so that a new field of [`Run`] needs no line here.
static RUN: LazyLock<Run> = LazyLock::new(|| {
    let empty = json!({"kind": "workflow", "name": "main", "root": {"type": "end", "id": "end"}});
    let program = host::program(&definitions::freeze(&json!({"definitions": [empty]})));
    let (policy, mut new_id) = (Policy::default(), || host::id(1));
    let mut env = host::environment(&policy, &mut new_id);
    host::start(&program, &host::actor(&Value::Null), json!({}), &mut env).run
});

fn lineage(definitions: Vec<agentic_core::DefinitionId>, max_cost_cents: Money) -> Lineage {
    Lineage {
        runs: vec![RUN.id; definitions.len()],
        definitions,
        node: "child".into(),
        max_cost_cents,
        since: Timestamp::from_micros(0),
    }
}

pub fn grant(given: &Value) -> Value {
    json!(
        agentic_policy::grant(&RUN.principal.identity, &take(given, "held"), &take(given, "declared")).scopes
    )
}

pub fn lane(given: &Value) -> Value {
    let lane = Lane::of(take(given, "actor_kind"), take(given, "source"));
    json!({"lane": lane, "limit": host::policy(&given["policy"]).lane_limits.of(lane)})
}

pub fn budget(given: &Value) -> Value {
    let above = take::<Option<Money>>(given, "root_max_cost_cents");
    let run = Run { lineage: above.map(|most| lineage(vec![RUN.definition_id], most)), ..RUN.clone() };
    let own = Ceilings { max_cost_cents: take(given, "max_cost_cents"), ..Ceilings::DEFAULT };
    let (policy, funds) =
        (host::policy(&given["policy"]), Funds { tree: take(given, "tree"), day: take(given, "day") });
    let budget = agentic_policy::budget(&policy, &run, own);
    let room = match funds.room(take(given, "cents"), budget) {
        Room::Enough => "enough",
        Room::Blocked => "blocked",
        Room::Exhausted => "exhausted",
    };
    let day_is_spent = agentic_policy::day_is_spent(&policy, funds.day);
    json!({"budget": budget, "room": room, "unspent": funds.unspent(budget), "day_is_spent": day_is_spent})
}

pub fn access(given: &Value) -> Value {
    let (actor, mut run) = (host::actor(&given["actor"]), RUN.clone());
    run.principal.identity = take(given, "starter");
    let wait = Wait {
        id: WaitId(host::id(2)),
        organization_id: run.organization_id,
        run_id: run.id,
        root_run_id: run.id,
        definition_name: run.definition_name.clone(),
        node: None,
        request: take(given, "request"),
        created_at: run.created_at,
        expires_at: run.created_at,
        closed: None,
    };
    let verdicts = [
        ("approved", Verdict::Approved),
        ("edited", Verdict::Edited(json!({}))),
        ("rejected", Verdict::Rejected),
        ("done", Verdict::Done(json!({}))),
        ("retry", Verdict::Retry),
        ("failed", Verdict::Failed),
    ];
    json!({
        "may_cancel": agentic_policy::may(&actor, Scope::RUN_CANCEL, &run),
        "lacks": agentic_policy::lacks_to_decide(&actor, &wait),
        "barred": wait.request.bars(&actor.identity),
        "takes": Vec::from_iter(verdicts.iter().filter(|it| wait.request.takes(&it.1)).map(|it| it.0)),
    })
}

pub fn rule(given: &Value) -> Value {
    let (policy, action, about) =
        (host::policy(&given["policy"]), take::<String>(given, "action"), &given["run"]);
    let ancestors = take_or(given, "ancestor_definitions", Vec::new());
    let run = Run {
        id: take_or(about, "id", RUN.id),
        definition_id: take_or(about, "definition_id", RUN.definition_id),
        definition_name: take_or(about, "definition_name", RUN.definition_name.clone()),
        kind: take_or(about, "kind", RUN.kind),
        source: take_or(about, "source", RUN.source),
        lane: take_or(about, "lane", RUN.lane),
        lineage: (!ancestors.is_empty()).then(|| lineage(ancestors, Money::ZERO)),
        principal: take(given, "principal"),
        input: take(given, "arguments"),
        ..RUN.clone()
    };
    let permit = if action == Scope::RUN_START {
        agentic_policy::admit(&policy, &take(given, "held"), &take(given, "required"), &run)
    } else {
        let rights: Option<Scopes> = take(given, "rights");
        agentic_policy::permit_call(&policy, rights.as_ref(), &run, &action, &given["arguments"])
    };
    let mut found = json!(permit.judgement());
    if let Permit::Ask { ttl, approvers, .. } = permit {
        (found["ttl_s"], found["approvers"]) = (ttl.as_secs().into(), json!(approvers));
    }
    found
}
