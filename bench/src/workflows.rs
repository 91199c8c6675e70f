//! The workflows that the workloads publish.

use serde_json::{Value, json};

use crate::method::CHILDREN;

/// Longer than any workload.
const DAY_S: u64 = 24 * 3600;

pub fn workflow(name: &str, root: Value, result: Value) -> Value {
    json!({"kind": "workflow", "name": name, "root": root, "result": result})
}

/// `chain-N`: a sequence of steps, whose result is the last one's output.
pub fn chain(steps: u64) -> Value {
    chain_of("step", steps, json!({}))
}

/// The same, of any tool, with further arguments for every step.
pub fn chain_of(tool: &str, steps: u64, mut input: Value) -> Value {
    let nodes = Vec::from_iter((1..=steps).map(|n| {
        input["step"] = n.into();
        json!({"type": "tool", "id": format!("s{n}"), "tool": tool, "input": input})
    }));
    workflow(
        &format!("chain-{steps}"),
        json!({"type": "sequence", "id": "main", "steps": nodes}),
        json!({"$ref": format!("steps.s{steps}.output")}),
    )
}

/// Runs a workflow as many children at once, and answers each one's `step`.
pub fn family(name: &str, child: &str, count: usize, input: Value) -> Value {
    let nodes =
        Vec::from_iter((0..count).map(
            |n| json!({"type": "subworkflow", "id": format!("c{n}"), "workflow": child, "input": input}),
        ));
    let steps = Vec::from_iter((0..count).map(|n| json!({"$ref": format!("steps.c{n}.output.step")})));
    workflow(name, json!({"type": "parallel", "id": "all", "branches": nodes}), json!({"steps": steps}))
}

pub fn parent() -> Value {
    family("parent", "chain-1", CHILDREN as usize, json!({}))
}

/// Parks until an event brings its input's `n`.
pub fn gate() -> Value {
    let wait = json!({"type": "wait", "id": "gate", "mode": "event", "event_type": "go", "match": {"n": {"$ref": "input.n"}}, "timeout_s": DAY_S, "on_timeout": "fail"});
    workflow("gate", wait, json!({"step": 1}))
}

/// Parks until a person approves.
pub fn review() -> Value {
    let approval = json!({"type": "approval", "id": "review", "action": "go on", "input": {"$ref": "input"}, "ttl_s": DAY_S});
    workflow("review", approval, json!({"step": 1}))
}

/// Parks on a timer.
pub fn timer() -> Value {
    workflow(
        "timer",
        json!({"type": "wait", "id": "timer", "mode": "delay", "timeout_s": DAY_S}),
        json!({"step": 1}),
    )
}

/// Answers when its one call was made.
pub fn clock() -> Value {
    let call = json!({"type": "tool", "id": "read", "tool": "clock", "input": {"step": 1}});
    workflow("clock", call, json!({"$ref": "steps.read.output"}))
}
