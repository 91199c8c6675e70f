//! Definitions that publish, drawn from the whole language. Every input is `{v, items}`, and what
//! passes from node to node is always a scalar under `v`.

use serde_json::{Value, json};

use crate::dice::Dice;
use crate::outside::{MANNERS, TOOLS};

/// The agent, and then workflows that each may start those before it.
pub fn draw(dice: &mut Dice) -> Vec<Value> {
    let mut documents = vec![agent(dice)];
    for depth in 0..=dice.below(3) {
        let mut author = Author { dice, below: &documents, nodes: 0, known: Vec::new() };
        documents.push(author.workflow(&format!("flow-{depth}")));
    }
    documents
}

/// A call names its tool in its arguments, so that the journal alone says what was called.
fn arguments(dice: &mut Dice, tools: &[&str]) -> Value {
    let manner = if dice.one_in(3) { dice.pick(&MANNERS) } else { MANNERS[0] };
    json!({"tool": dice.pick(tools), "manner": manner, "ms": dice.pick(&[0, 0, 5, 300, 2500])})
}

/// Its instructions are the calls of each turn, which the model follows.
fn agent(dice: &mut Dice) -> Value {
    let mut count = 0;
    let mut call = |dice: &mut Dice| {
        let mut call = arguments(dice, &TOOLS);
        count += 1;
        (call["v"], call["n"]) = (dice.below(3).into(), count.into());
        call
    };
    let turns = dice.list(2, 2, |dice| [vec![call(dice)], dice.list(1, 2, &mut call)].concat());
    json!({
        "kind": "agent", "name": "agent", "instructions": json!(turns).to_string(), "tool_ids": TOOLS,
        "model": {"provider": "local", "model": "priced", "max_output_tokens": 300},
        "context_policy": {"sources": dice.list(1, 1, |_| json!({"name": "notes"})), "refresh_on_resume": dice.one_in(2)},
        "budget_defaults": ceilings(dice),
    })
}

fn ceilings(dice: &mut Dice) -> Value {
    json!({
        "max_run_duration_s": dice.pick(&[60, 60, 60, 60, 60, 6]),
        "max_cost_cents": dice.pick(&[100, 100, 9, 5, 3]),
        "max_tool_calls": dice.pick(&[100, 100, 100, 100, 100, 2]),
    })
}

fn at(path: &str) -> Value {
    json!({ "$ref": path })
}

struct Author<'a> {
    dice: &'a mut Dice,
    below: &'a [Value],
    nodes: usize,
    /// The paths that the next node may read.
    known: Vec<String>,
}

impl Author<'_> {
    fn workflow(&mut self, name: &str) -> Value {
        let steps = [vec![self.node(0, false)], self.nodes(0, false, false)].concat();
        let mut workflow = json!({"kind": "workflow", "name": name, "budget_defaults": ceilings(self.dice),
            "root": {"type": "sequence", "id": "all", "steps": steps}});
        if self.dice.one_in(2) {
            workflow["result"] = json!({"v": self.value()});
        }
        if self.dice.one_in(5) {
            workflow["cancel_on"] = json!([{"event_type": "stop", "match": {"v": at("input.v")}}]);
        }
        workflow
    }

    fn path(&mut self) -> String {
        self.known
            .iter()
            .rev()
            .nth(self.dice.below(self.known.len() + 1))
            .map_or("input.v".into(), Clone::clone)
    }

    fn value(&mut self) -> Value {
        match self.dice.below(5) {
            0 => self.dice.below(3).into(),
            1 => at("input.v"),
            2 => at(&self.path()),
            _ => json!({"$first": [at(&self.path()), at(&self.path()), self.dice.below(3)]}),
        }
    }

    fn condition(&mut self) -> Value {
        let path = self.path();
        let words = [json!("succeeded"), json!("failed"), json!("timed_out")];
        let value = if path.ends_with("status") { self.dice.pick(&words) } else { self.dice.below(3).into() };
        match self.dice.below(5) {
            0 | 1 => json!({"op": "eq", "path": path, "value": value}),
            2 => json!({"op": "ne", "path": {"$first": [at(&path), at("input.v")]}, "value": value}),
            3 => json!({"op": "exists", "path": path}),
            _ => json!({"op": "not", "of": [{"op": "in", "path": path, "value": [value]}]}),
        }
    }

    /// If they are `apart`, none reads another.
    fn nodes(&mut self, depth: usize, in_parallel: bool, apart: bool) -> Vec<Value> {
        let (mut nodes, mut learnt, known) = (Vec::new(), Vec::new(), self.known.len());
        while self.nodes < 8 && nodes.len() < 3 && self.dice.below(4) > 0 {
            nodes.push(self.node(depth, in_parallel));
            if apart {
                learnt.extend(self.known.drain(known..));
            }
        }
        self.known.extend(learnt);
        nodes
    }

    fn node(&mut self, depth: usize, in_parallel: bool) -> Value {
        self.nodes += 1;
        let id = format!("n{}", self.nodes);
        let mut node = match self.dice.below(if depth < 2 { 16 } else { 11 }) {
            0..=3 => self.tool(&id),
            4..=6 => self.child(&id),
            7 | 8 => self.wait(&id),
            9 => self.approval(&id, depth, in_parallel),
            10 if in_parallel => self.tool(&id),
            10 if self.dice.one_in(2) => json!({"type": "end", "result": {"v": self.value()}}),
            10 => json!({"type": "end"}),
            11 => self.approval(&id, depth, in_parallel),
            12 | 13 => json!({"type": "parallel", "branches": self.nodes(depth + 1, true, true)}),
            14 => json!({"type": "sequence", "steps": self.nodes(depth + 1, in_parallel, false)}),
            _ => {
                let conditions = [self.condition(), self.condition()];
                let mut arms = self.nodes(depth + 1, in_parallel, true);
                arms.extend(
                    (arms.len()..2)
                        .map(|n| json!({"type": "sequence", "id": format!("{id}-{n}"), "steps": []})),
                );
                let default = arms.pop();
                let case = |(when, then)| json!({"when": when, "then": then});
                json!({"type": "branch", "cases": Value::from_iter(conditions.into_iter().zip(arms).map(case)), "default": default})
            }
        };
        node["id"] = id.into();
        node
    }

    fn learn(&mut self, id: &str, part: &str) {
        self.known.push(format!("steps.{id}.{part}"));
    }

    fn tool(&mut self, id: &str) -> Value {
        let wide = self.dice.one_in(4);
        let input = arguments(self.dice, if wide { &TOOLS[..2] } else { &TOOLS });
        self.work(id, json!({"type": "tool", "tool": input["tool"]}), input, wide, true)
    }

    fn child(&mut self, id: &str) -> Value {
        let (child, wide) = (&self.below[self.dice.below(self.below.len())], self.dice.one_in(3));
        let node = match child["kind"] == "agent" {
            true => json!({"type": "agent", "agent": child["name"]}),
            false => json!({"type": "subworkflow", "workflow": child["name"]}),
        };
        self.work(id, node, json!({"items": at("input.items")}), wide, child.get("result").is_some())
    }

    fn work(&mut self, id: &str, mut node: Value, mut input: Value, wide: bool, gives_v: bool) -> Value {
        if wide {
            (node["input"], node["as"], node["with"]) = (at("input.items"), "v".into(), input);
            (node["max_fanout"], node["fanout_concurrency"]) =
                (self.dice.pick(&[3, 3, 2]).into(), self.dice.pick(&[1, 2]).into());
            self.learn(id, "failed");
        } else {
            input["v"] = self.value();
            node["input"] = input;
        }
        self.learn(id, "status");
        if self.dice.one_in(2) {
            node["continue_on_error"] = true.into();
            self.learn(id, "error.code");
        }
        if gives_v {
            self.learn(id, if wide { "data.0.v" } else { "output.v" });
        }
        node
    }

    fn wait(&mut self, id: &str) -> Value {
        let timeout_s = self.dice.pick(&[1, 3, 10]);
        let node = match self.dice.below(3) {
            0 => json!({"type": "wait", "mode": "delay", "timeout_s": timeout_s}),
            _ => json!({"type": "wait", "mode": "event", "timeout_s": timeout_s, "event_type": "reply",
                "match": {"v": self.value()}, "on_timeout": self.dice.pick(&["continue", "continue", "fail"])}),
        };
        self.learn(id, "status");
        node
    }

    fn approval(&mut self, id: &str, depth: usize, in_parallel: bool) -> Value {
        let mut node = json!({"type": "approval", "action": "go on", "ttl_s": self.dice.pick(&[10, 3]),
            "input": {"v": self.value()}, "allow_self": !self.dice.one_in(4)});
        self.learn(id, "status");
        for handler in ["on_reject", "on_expire"] {
            if !in_parallel && depth < 2 && self.dice.one_in(2) {
                let known = self.known.len();
                self.learn(id, "error.code");
                node[handler] = self.node(depth + 1, false);
                self.known.truncate(known);
            }
        }
        if self.dice.one_in(2) {
            node["editable"] = json!({"v": {}});
            self.learn(id, "output.input.v");
        }
        node
    }
}
