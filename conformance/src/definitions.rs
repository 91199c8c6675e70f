//! The vectors of definitions: reading files, the proof, snapshots, and the lifecycle.

use std::collections::BTreeMap;

use agentic_core::definition::{Definition, Kind};
use agentic_core::diagnostic::{Diagnostic, Subject};
use agentic_core::reader::Report;
use agentic_core::{Actor, DefinitionId, OrganizationId};
use agentic_definitions::{
    Definitions, Document, Firing, FrozenTree, Referrers, Refusal, Selector, Settings, Trigger, Unrunnable,
};
use serde_json::{Value, json};

use crate::host::{self, now};
use crate::{Found, sparse, take, take_or};

pub fn document(given: &Value) -> Value {
    match Document::parse(take::<String>(given, "text")) {
        Ok(document) => json!({"value": document.value()}),
        Err(error) => json!({"error": error.code}),
    }
}

/// A definition that is text is a file.
fn documents(given: &Value) -> Vec<Document> {
    let read =
        |it: Value| it.as_str().map_or_else(|| it.clone().into(), |text| Document::parse(text).unwrap());
    take_or(given, "definitions", Vec::new()).into_iter().map(read).collect()
}

fn apply(service: &Definitions, actor: &Actor, given: &Value) -> Result<Value, Refusal> {
    let settings = Settings { policy: given.get("policy"), triggers: given.get("triggers") };
    let applied = now(service.apply_with(actor, &documents(given), settings))?;
    Ok(applied.iter().map(|it| json!(it.effect)).collect())
}

pub fn trigger(given: &Value) -> Value {
    let trigger = Report::strict(&given["trigger"], Trigger::read).unwrap();
    match &trigger.firing {
        Firing::Tick(schedule, _) => {
            let at = take(given, "at");
            let next = std::iter::successors(schedule.next(at), |&tick| schedule.next(tick));
            json!({"latest": schedule.latest(at), "next": Vec::from_iter(next.take(3))})
        }
        Firing::Event(..) => trigger.takes(&take::<String>(given, "event_type"), &given["data"]).into(),
    }
}

fn place(diagnostic: &Diagnostic) -> String {
    let document = match &diagnostic.subject {
        Some(Subject::Document { index, .. }) => index.to_string(),
        Some(Subject::Definition { name, .. }) => name.clone(),
        Some(Subject::Policy) => "policy".into(),
        Some(Subject::Triggers) => "triggers".into(),
        None => String::new(),
    };
    format!("{} {document}:{}", diagnostic.code, diagnostic.path)
}

fn places(diagnostics: &[Diagnostic]) -> Value {
    let mut places = Vec::from_iter(diagnostics.iter().map(place));
    places.sort();
    places.into()
}

pub fn validation(given: &Value) -> Found {
    let diagnostics = match apply(&host::definitions(), &host::actor(&Value::Null), given) {
        Ok(_) => return Found { expect: json!([]), recorded: Value::Null },
        Err(Refusal::Invalid(diagnostics)) => diagnostics,
        Err(other) => panic!("{other}"),
    };
    let documents = documents(given);
    let explain = |it: &Diagnostic| {
        let Some(Subject::Document { index, .. }) = it.subject else { return it.to_string() };
        match documents[index].locate(it.code, it.path.segments()) {
            Some(bytes) => format!("{it} (at bytes {bytes:?})"),
            None => it.to_string(),
        }
    };
    Found { expect: places(&diagnostics), recorded: diagnostics.iter().map(explain).collect() }
}

/// Publishes a case's definitions, and freezes the one named `main`.
pub fn freeze(given: &Value) -> FrozenTree {
    let (service, actor) = (host::definitions(), host::actor(&Value::Null));
    apply(&service, &actor, given).unwrap_or_else(|refusal| panic!("{refusal}"));
    now(service.freeze(actor.organization, &"main".into())).unwrap()
}

pub fn snapshots(given: &Value) -> Found {
    let tree = freeze(given);
    let stored = tree.snapshots.iter().map(|it| {
        json!({"digest": it.digest, "snapshot": serde_json::from_str::<Value>(&it.text).unwrap(), "shapes": it.shapes})
    });
    let expect =
        json!({"required_scopes": tree.root.required_scopes, "declared_scopes": tree.root.declared_scopes});
    Found { expect, recorded: stored.collect() }
}

pub fn publishing(given: &Value) -> Found {
    let mut editor = Editor { service: host::definitions(), known: BTreeMap::new() };
    let mut said = Vec::new();
    let answer = |step| {
        editor.step(step).unwrap_or_else(|refusal| {
            said.push(refusal.to_string());
            if let Refusal::Invalid(found) = &refusal { places(found) } else { refusal.code().into() }
        })
    };
    let expect = given.as_array().unwrap().iter().map(answer).collect();
    Found { expect, recorded: said.into() }
}

/// A client of the lifecycle, which knows definitions by the order of their creation.
struct Editor {
    service: Definitions,
    known: BTreeMap<DefinitionId, Definition>,
}

impl Editor {
    fn step(&mut self, step: &Value) -> Result<Value, Refusal> {
        let (service, mut actor) = (&self.service, host::actor(&step["actor"]));
        if take_or(step, "platform", false) {
            actor.organization = OrganizationId::PLATFORM;
        }
        let listed = now(service.list(&actor, &Default::default(), 100)).items;
        self.known.extend(listed.iter().map(|it| (it.id, it.clone())));
        let target = |nth: usize| {
            let it = self.known.values().nth(nth - 1).unwrap();
            (it.id, take_or(step, "token", it.token()))
        };
        let targets = Vec::from_iter(take_or(step, "on", Vec::new()).into_iter().map(target));
        let all = Vec::from_iter(targets.iter().map(|(id, token)| (*id, token.as_str())));
        let (id, token) = all.first().copied().unwrap_or((DefinitionId(host::id(0)), ""));
        let state = |it: Definition| json!(it.state());
        let states = |all: Vec<Definition>| all.into_iter().map(state).collect();
        Ok(match take::<String>(step, "do").as_str() {
            "apply" => apply(service, &actor, step)?,
            "create_draft" => {
                let (kind, name): (Kind, String) = (take(step, "kind"), take(step, "name"));
                state(now(service.create_draft(&actor, kind, &name, take(step, "config")))?)
            }
            "update_draft" => {
                places(&now(service.update_draft(&actor, id, take(step, "patch"), token))?.diagnostics)
            }
            "validate_draft" => places(&now(service.validate_draft(&actor, id))?),
            "delete_draft" => now(service.delete_draft(&actor, id)).map(|()| "deleted")?.into(),
            "publish" => state(now(service.publish(&actor, id, token))?),
            "publish_all" => {
                let refresh = take_or(step, "refresh_scopes", false);
                let referrers = if refresh { Referrers::RefreshScopes } else { Referrers::Keep };
                states(now(service.publish_all(&actor, &all, referrers))?)
            }
            "disable" => state(now(service.disable(&actor, id))?),
            "enable" => state(now(service.enable(&actor, id))?),
            "fork" => states(now(service.fork(&actor, id))?),
            "provision" => states(now(service.provision(&actor, &[id]))?),
            "bind" => state(now(service.bind(&actor, id, &take(step, "contract"), token))?),
            "activate" => state(now(service.activate(&actor, id, token))?),
            "deactivate" => state(now(service.deactivate(&actor, id))?),
            "list" => listed.iter().map(|it| format!("{} {} {}", it.origin(), it.state(), it.name)).collect(),
            "capabilities" => (now(service.capabilities(&actor)).into_iter())
                .map(|(id, it)| (id, it.map_or_else(|why| json!(why), |it| it.authorized.into())))
                .collect(),
            "freeze" => {
                let name = take::<Option<String>>(step, "name").map(Selector::Name);
                let selector = name.or(take::<Option<String>>(step, "capability").map(Selector::Capability));
                frozen(now(service.freeze(actor.organization, &selector.unwrap_or(id.into()))))
            }
            other => panic!("there is no step `{other}`"),
        })
    }
}

fn frozen(tree: Result<FrozenTree, Unrunnable>) -> Value {
    match tree.map(|tree| tree.root) {
        Ok(it) => sparse(
            json!({"name": it.name, "declared_scopes": it.declared_scopes, "capability": it.capability}),
        ),
        Err(Unrunnable::NotFound) => "not_found".into(),
        Err(Unrunnable::Ambiguous) => "ambiguous".into(),
        Err(Unrunnable::NotPublished(_)) => "not_published".into(),
        Err(Unrunnable::Unavailable(why)) => json!(why),
        Err(other) => panic!("{other:?}"),
    }
}
