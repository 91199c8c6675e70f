//! What a run means, by a plain recursive reading of its document. From the record it takes only what
//! the outside decided: verdicts, denials and the endings of children, each of which is judged in its turn.

use std::collections::BTreeSet;

use agentic_core::WaitId;
use agentic_core::journal::{Fact, Site, WaitKind};
use agentic_core::run::{ErrorClass, State};
use agentic_core::wait::{Request, Verdict};
use agentic_machine::idempotency_key;
use serde_json::{Map, Value, json};

use crate::history::History;
use crate::invariants::{Kept, ensure};
use crate::outside::{Ledger, answer, turns};
use crate::record::{Record, Stored};

/// Whether nothing but its own walk ended a run: no cancel, ceiling or fault of the platform.
pub fn can_judge(record: &Record, run: &Stored) -> bool {
    let is_plain = |state: &State| match state {
        State::Succeeded { result, .. } => result.partial_reason.is_none(),
        State::Failed { error, .. } => error.class == ErrorClass::Business,
        _ => true,
    };
    let expired = |id: &WaitId| {
        record
            .waits
            .get(id)
            .is_none_or(|it| it.closed.as_ref().is_some_and(|it| it.verdict == Verdict::Expired))
    };
    let interferes = |fact: &Fact| match fact {
        Fact::Failed { error, .. } => error.class != ErrorClass::Business,
        Fact::WaitOpened { id, kind, cut_short, .. } => {
            (*cut_short || matches!(kind, WaitKind::Call | WaitKind::UnknownEffect)) && expired(id)
        }
        Fact::Reruns { .. } => true,
        Fact::ChildStarted { id, .. } => !is_plain(&record.runs[id].slot.lifecycle.state),
        _ => false,
    };
    let lifecycle = &run.slot.lifecycle;
    let stopped = match &lifecycle.state {
        State::Failed { error, .. } => error.code == "worker_lost",
        state => matches!(state, State::Cancelled { .. }),
    };
    lifecycle.started_at.is_some() && !stopped && !run.facts.iter().any(interferes)
}

pub fn a_run_means_what_the_interpreter_says(
    history: &History,
    record: &Record,
    ledger: &Ledger,
    run: &Stored,
) -> Kept {
    if !can_judge(record, run) {
        return Ok(());
    }
    let (id, document) = (run.run.id, history.document(&run.run.definition_name));
    let (outputs, visited, wrong) = Default::default();
    let facts = json!({"input": run.run.input, "steps": {}});
    let mut walk = Walk { record, ledger, run, facts, outputs, visited, wrong };
    let expected =
        if document["kind"] == "agent" { Ok(walk.agent(document)) } else { walk.workflow(document) };
    ensure!(walk.wrong.is_empty(), "in {id}, {}", walk.wrong.join(", and "));
    for fact in &run.facts {
        if let Fact::CallBegun { site, .. }
        | Fact::ChildStarted { site, .. }
        | Fact::WaitOpened { site, .. } = fact
        {
            let of_the_run = site.node.is_empty() || (document["kind"] == "agent" && site.item.is_none());
            ensure!(
                of_the_run || walk.visited.contains(&site.to_string()),
                "{id} should never have reached `{site}`"
            );
        }
    }
    let found = ending(run);
    ensure!(found == expected, "{id} ended with {found:?}, and should have with {expected:?}");
    Ok(())
}

/// An output, or an error's code.
type Produced = Result<Value, String>;

fn ending(run: &Stored) -> Produced {
    match &run.slot.lifecycle.state {
        State::Succeeded { result, .. } => Ok(essence(&result.output)),
        State::Failed { error, .. } => Err(error.code.clone()),
        _ => Err("child_cancelled".into()),
    }
}

/// A value without its prose and its identities.
fn essence(value: &Value) -> Value {
    let matters = |key: &str| !["message", "run_id", "decided_by", "comment"].contains(&key);
    match value {
        Value::Array(items) => items.iter().map(essence).collect(),
        Value::Object(map) => {
            map.iter().filter(|it| matters(it.0)).map(|(key, it)| (key, essence(it))).collect()
        }
        scalar => scalar.clone(),
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

enum Stop<'d> {
    Fails(String),
    /// With the `result` of an `end`.
    Ends(Option<&'d Value>),
}

impl From<String> for Stop<'_> {
    fn from(code: String) -> Self {
        Self::Fails(code)
    }
}

struct Walk<'r> {
    record: &'r Record,
    ledger: &'r Ledger,
    run: &'r Stored,
    /// What references read.
    facts: Value,
    outputs: Map<String, Value>,
    visited: BTreeSet<String>,
    wrong: Vec<String>,
}

impl Walk<'_> {
    fn agent(&mut self, document: &Value) -> Value {
        let mut failed = 0;
        for (turn, calls) in turns(document).iter().enumerate() {
            for (item, arguments) in calls.iter().enumerate() {
                failed += u32::from(self.call(&format!("turn-{}/{item}", turn + 1), arguments).is_err());
            }
        }
        json!({"text": failed.to_string()})
    }

    fn workflow(&mut self, document: &Value) -> Produced {
        let stop = self.node(&document["root"]).err();
        let (everything, result) =
            (Value::from(self.outputs.clone()), document.get("result").map(|it| self.resolve(it)));
        match stop {
            Some(Stop::Fails(code)) => Err(code),
            Some(Stop::Ends(Some(result))) => self.resolve(result),
            Some(Stop::Ends(None)) => Ok(result.and_then(Result::ok).unwrap_or(everything)),
            None => result.unwrap_or(Ok(everything)),
        }
    }

    fn resolve(&self, template: &Value) -> Produced {
        let found = match (&template["$ref"], &template["$first"], template) {
            (Value::String(path), ..) => self.facts.pointer(&format!("/{}", path.replace('.', "/"))).cloned(),
            (_, Value::Array(options), _) => options.iter().find_map(|it| self.resolve(it).ok()),
            (.., Value::Object(map)) => {
                map.iter().map(|(key, it)| Some((key, self.resolve(it).ok()?))).collect()
            }
            _ => Some(template.clone()),
        };
        found.ok_or("unresolved_reference".into())
    }

    fn holds(&self, condition: &Value) -> Option<bool> {
        let (path, value) = (&condition["path"], &condition["value"]);
        let fact =
            || self.resolve(&if path.is_string() { json!({ "$ref": path }) } else { path.clone() }).ok();
        Some(match condition["op"].as_str()? {
            "not" => !self.holds(&condition["of"][0])?,
            "exists" => fact().is_some(),
            "in" => list(value).contains(&fact()?),
            op => (fact()? == *value) == (op == "eq"),
        })
    }

    fn node<'d>(&mut self, node: &'d Value) -> Result<(), Stop<'d>> {
        let id = node["id"].as_str().unwrap();
        match node["type"].as_str().unwrap() {
            "sequence" => list(&node["steps"]).iter().try_for_each(|step| self.node(step)),
            "parallel" => {
                Vec::from_iter(list(&node["branches"]).iter().map(|it| self.node(it))).into_iter().collect()
            }
            "branch" => {
                let taken = list(&node["cases"]).iter().find(|case| self.holds(&case["when"]) == Some(true));
                self.node(taken.map_or(&node["default"], |case| &case["then"]))
            }
            "end" => Err(Stop::Ends(node.get("result"))),
            "wait" => Ok(self.wait(id, node)?),
            "approval" => self.approval(id, node),
            _ => {
                match self.work(id, node) {
                    Ok(output) => self.succeed(id, Some(output)),
                    Err(code) if node["continue_on_error"] == true => self.set_back(id, "failed", &code),
                    Err(code) => return Err(code.into()),
                }
                Ok(())
            }
        }
    }

    fn succeed(&mut self, id: &str, output: Option<Value>) {
        self.facts["steps"][id]["status"] = "succeeded".into();
        if let Some(output) = output {
            self.facts["steps"][id]["output"] = output.clone();
            self.outputs.insert(id.into(), output);
        }
    }

    fn set_back(&mut self, id: &str, status: &str, code: &str) {
        self.facts["steps"][id] = json!({"status": status, "error": {"code": code}});
    }

    /// What ended a node's wait, which must have asked for this.
    fn verdict(&mut self, id: &str, asked: &Value) -> Option<Verdict> {
        self.visited.insert(id.into());
        let wait = self
            .record
            .waits
            .values()
            .find(|it| it.run_id == self.run.run.id && it.node.as_deref() == Some(id));
        let wait = wait.filter(|wait| *self.record.asked[&wait.id] == *asked);
        self.wrong.extend(wait.is_none().then(|| format!("`{id}` did not wait for {asked}")));
        Some(wait?.closed.clone()?.verdict)
    }

    fn wait(&mut self, id: &str, node: &Value) -> Result<(), String> {
        self.visited.insert(id.into());
        if node["mode"] == "delay"
            || self.verdict(id, &self.resolve(&node["match"])?) != Some(Verdict::Expired)
        {
            self.succeed(id, None);
        } else if node["on_timeout"] == "fail" {
            return Err("wait_timed_out".into());
        } else {
            self.facts["steps"][id]["status"] = "timed_out".into();
        }
        Ok(())
    }

    fn approval<'d>(&mut self, id: &str, node: &'d Value) -> Result<(), Stop<'d>> {
        let shown = self.resolve(&node["input"])?;
        let (handler, status, code) = match self.verdict(id, &shown) {
            Some(Verdict::Rejected) => ("on_reject", "failed", "approval_rejected"),
            Some(Verdict::Expired) => ("on_expire", "timed_out", "approval_expired"),
            verdict => {
                let input = if let Some(Verdict::Edited(edit)) = verdict { edit } else { shown };
                self.succeed(id, node.get("editable").map(|_| json!({ "input": input })));
                return Ok(());
            }
        };
        self.set_back(id, status, code);
        self.node(node.get(handler).ok_or(code.to_owned())?)?;
        Err(Stop::Ends(None))
    }

    fn work(&mut self, id: &str, node: &Value) -> Produced {
        // A revoked tool is denied before its arguments are looked at.
        self.permit(id)?;
        let input = self.resolve(&node["input"])?;
        let Some(width) = node["max_fanout"].as_u64() else { return self.one(id, node, &input) };
        if list(&input).len() as u64 > width {
            return Err("fanout_exceeded".into());
        }
        let (mut each, mut items) = (self.resolve(&node["with"])?, Vec::new());
        for (position, item) in list(&input).iter().enumerate() {
            each["v"] = item.clone();
            items.push(match self.one(&format!("{id}/{position}"), node, &each) {
                Ok(data) => json!({"ok": true, "data": data}),
                Err(code) => json!({"ok": false, "error": {"code": code}}),
            });
        }
        let data = Vec::from_iter(items.iter().filter_map(|item| item.get("data")));
        self.facts["steps"][id] = json!({"failed": items.len() - data.len(), "data": data});
        Ok(items.into())
    }

    fn one(&mut self, site: &str, node: &Value, input: &Value) -> Produced {
        if node["type"] == "tool" {
            return self.call(site, input);
        }
        self.visited.insert(site.into());
        let name = node.get("agent").unwrap_or(&node["workflow"]);
        let child = self.record.runs.values().find(|Stored { run, .. }| {
            let is_here = run.parent_run_id() == Some(self.run.run.id)
                && run.lineage.as_ref().is_some_and(|it| it.node == site);
            is_here && run.input == *input && *name == run.definition_name
        });
        self.wrong.extend(child.is_none().then(|| format!("`{site}` did not start {name} on {input}")));
        ending(child.ok_or("")?)
    }

    fn permit(&mut self, at: &str) -> Result<(), String> {
        self.visited.insert(at.into());
        let denies = |fact: &Fact| matches!(fact, Fact::Failed { site, error } if error.code == "denied" && site.to_string() == at);
        if self.run.facts.iter().any(denies) { Err("denied".into()) } else { Ok(()) }
    }

    fn call(&mut self, site: &str, arguments: &Value) -> Produced {
        self.permit(site)?;
        let (run, at) = (self.run.run.id, Site::try_from(site.to_owned()).unwrap());
        match self.record.verdicts(run, Some(site)).last() {
            Some((Request::Call { .. }, Verdict::Rejected)) => return Err("approval_rejected".into()),
            Some((_, Verdict::Failed)) => return Err("tool_failed".into()),
            Some((_, Verdict::Done(output))) => return Ok(output.clone()),
            _ => {}
        }
        let key = idempotency_key(run, &at);
        let made = self.record.calls.get(&key).is_some_and(|call| {
            *call.arguments == *arguments && self.ledger.attempts.contains(&(key, call.attempts.len() as u32))
        });
        self.wrong.extend((!made).then(|| format!("`{site}` did not call {arguments}")));
        Ok(answer(arguments)?)
    }
}
