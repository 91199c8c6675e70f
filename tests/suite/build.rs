//! Definitions, written short.

use serde_json::{Value, json};

pub trait With {
    fn with(self, key: &str, value: impl Into<Value>) -> Value;
    fn tolerant(self) -> Value;
    fn wide(self, width: u32, concurrency: u32) -> Value;
    fn budget(self, key: &str, value: u64) -> Value;
}

impl With for Value {
    fn with(mut self, key: &str, value: impl Into<Value>) -> Value {
        self[key] = value.into();
        self
    }

    fn tolerant(self) -> Value {
        self.with("continue_on_error", true)
    }

    fn wide(self, width: u32, concurrency: u32) -> Value {
        self.with("max_fanout", width).with("fanout_concurrency", concurrency)
    }

    fn budget(mut self, key: &str, value: u64) -> Value {
        self["budget_defaults"][key] = value.into();
        self
    }
}

/// A value of exactly this size, made by giving it enough text.
pub fn padded(bytes: usize, around: impl Fn(String) -> Value) -> Value {
    around("x".repeat(bytes - around(String::new()).to_string().len()))
}

pub fn at(path: &str) -> Value {
    json!({ "$ref": path })
}

pub fn first(options: impl IntoIterator<Item = Value>) -> Value {
    json!({"$first": Value::from_iter(options)})
}

pub fn call(id: &str, tool: &str, input: Value) -> Value {
    json!({"type": "tool", "id": id, "tool": tool, "input": input})
}

/// A call that names itself in its arguments, so that a probe can tell which ran.
pub fn step(id: &str, tool: &str) -> Value {
    call(id, tool, json!({ "name": id }))
}

pub fn seq(id: &str, steps: impl IntoIterator<Item = Value>) -> Value {
    json!({"type": "sequence", "id": id, "steps": Value::from_iter(steps)})
}

pub fn par(id: &str, branches: impl IntoIterator<Item = Value>) -> Value {
    json!({"type": "parallel", "id": id, "branches": Value::from_iter(branches)})
}

pub fn branch(id: &str, when: Value, then: Value, default: Value) -> Value {
    json!({"type": "branch", "id": id, "cases": [{"when": when, "then": then}], "default": default})
}

pub fn test(path: &str, op: &str, value: impl Into<Value>) -> Value {
    json!({"op": op, "path": path, "value": value.into()})
}

pub fn child(id: &str, workflow: impl ToString) -> Value {
    json!({"type": "subworkflow", "id": id, "workflow": workflow.to_string()})
}

pub fn agent_node(id: &str, agent: impl ToString) -> Value {
    json!({"type": "agent", "id": id, "agent": agent.to_string()})
}

pub fn gate(id: &str, ttl_s: u64) -> Value {
    json!({"type": "approval", "id": id, "action": "go on", "summary": "Check it.", "ttl_s": ttl_s})
}

pub fn end(id: &str) -> Value {
    json!({"type": "end", "id": id})
}

pub fn delay(id: &str, timeout_s: u64) -> Value {
    json!({"type": "wait", "id": id, "mode": "delay", "timeout_s": timeout_s})
}

pub fn await_reply(id: &str, thread: Value, timeout_s: u64) -> Value {
    json!({"type": "wait", "id": id, "mode": "event", "event_type": "reply", "match": {"thread": thread}, "timeout_s": timeout_s})
}

pub fn workflow(name: &str, root: Value) -> Value {
    json!({"kind": "workflow", "name": name, "root": root})
}

/// A workflow called `main` that runs these in order.
pub fn main(steps: impl IntoIterator<Item = Value>) -> Value {
    workflow("main", seq("all", steps))
}

pub fn agent(name: &str, tools: &[&str]) -> Value {
    json!({"kind": "agent", "name": name, "model": {"provider": "local", "model": "small"}, "instructions": "Help.", "tool_ids": tools})
}

pub fn skill(name: &str, instructions: &str, tools: &[&str]) -> Value {
    json!({"kind": "skill", "name": name, "description": "A way.", "instructions": instructions, "tool_ids": tools})
}

pub fn rule(action: &str, effect: &str) -> Value {
    json!({"rules": [{"name": "the-rule", "action": action, "effect": effect}]})
}
