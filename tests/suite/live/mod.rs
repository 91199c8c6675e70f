//! Live events.

mod relays;

use std::collections::BTreeSet;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use agentic_runtime::{LiveEvents, RunId, Verdict};
use agentic_testkit::{ScriptedModel, TestHost, ask, say};
use futures_util::StreamExt;
use serde_json::{Value, json};

use crate::build::*;
use crate::world::{Ending, HOUR, Process, World};

/// A subscriber, with all that it has heard.
pub struct Ear(LiveEvents, pub Vec<Value>);

impl Ear {
    pub async fn on(host: &TestHost, id: RunId) -> Self {
        Self(host.runtime.subscribe(&host.admin, id).await.unwrap().unwrap(), Vec::new())
    }

    /// Listens up to the next event of a type.
    pub async fn until(&mut self, name: &str) -> Value {
        loop {
            let event = json!(self.0.next().await.expect("the events ended").unwrap());
            self.1.push(event.clone());
            if event["type"] == name {
                return event;
            }
        }
    }

    pub async fn rest(self) -> Vec<Value> {
        self.1
            .into_iter()
            .chain(self.0.map(|event| json!(event.unwrap())).collect::<Vec<_>>().await)
            .collect()
    }
}

pub fn types<'e>(events: impl IntoIterator<Item = &'e Value>) -> Vec<&'e str> {
    events.into_iter().map(|event| event["type"].as_str().unwrap()).collect()
}

fn text(events: &[Value]) -> String {
    events.iter().filter_map(|event| event["text"].as_str()).collect()
}

/// It never reads the store unprompted, so whatever it hears was announced.
fn unprompted(w: &World) -> Process {
    w.process_with(|it| it.poll_interval(Duration::from_secs(HOUR)))
}

fn brood(count: usize) -> [Value; 2] {
    let children = (0..count).map(|n| child(&format!("c{n}"), "kid"));
    [workflow("kid", seq("all", [step("a", "write"), gate("g", HOUR)])), main([par("p", children)])]
}

on_each_store! {
    async fn a_run_tells_all_eleven_types_in_order(w) {
        w.probe.script(ScriptedModel::new([ask([("read", json!({}))]), say("all is well")]));
        let rows = json!({"output": [{"id": 7, "name": "Ada"}]});
        let doomed = workflow("doomed", call("no", "write", json!({"fail": "nope"})));
        let steps = [gate("g", HOUR), call("add", "insert", rows), agent_node("ask", "helper"), child("kid", "doomed").tolerant()];
        w.apply([agent("helper", &["read"]), doomed, main(steps)]).await;
        let p = unprompted(&w);
        let id = p.run("main", json!({})).await.id;

        let mut ear = Ear::on(&p, id).await;
        let requested = ear.until("approval.requested").await;
        assert_eq!(ear.until("run.updated").await["run"]["waiting_on"], "approval");
        p.decide(requested["approval_id"].as_str().unwrap().parse().unwrap(), Verdict::Approved).await;
        let events = ear.rest().await;

        assert_eq!(BTreeSet::from_iter(types(&events)).len(), 11, "{:?}", types(&events));
        let own = events.iter().filter(|it| it["run_id"] == json!(id) && it["type"] != "run.updated");
        let expected = "span.started span.started approval.requested approval.resolved span.completed span.started \
            tool.updated tool.updated result.item_ready span.completed span.completed run.completed";
        assert_eq!(types(own).join(" "), expected);
        assert!(events.iter().all(|it| it["root_run_id"] == json!(id)));
        assert_eq!(events.last().unwrap()["run"], json!(p.read(id).await));
        let item = events.iter().find(|it| it["type"] == "result.item_ready").unwrap();
        assert_eq!((&item["item_kind"], &item["item"]), (&json!("row"), &json!({"id": 7, "name": "Ada"})));

        assert_eq!(text(&events), "all is well");
        let turn = &events.iter().find(|it| it["type"] == "text.delta").unwrap()["span_id"];
        assert_eq!(types(events.iter().filter(|it| it["span_id"] == *turn)), ["span.started", "text.delta", "span.completed"]);
        let sorted = |spans: Vec<Value>| BTreeSet::from_iter(spans.iter().map(Value::to_string));
        let told = events.iter().filter(|it| it["span"]["ended_at"].is_string()).map(|it| it["span"].clone());
        assert_eq!(sorted(told.collect()), sorted(w.spans(id).await.iter().map(|span| json!(span)).collect()));
    }

    async fn e130_a_childs_events_reach_the_root_until_twenty_are_live(w) {
        for (count, mirrored) in [(19, true), (20, false)] {
            w.apply(brood(count)).await;
            let root = w.run("main", json!({})).await.id;
            let kid = w.runs().await.last().unwrap().id;
            let (mut above, mut own) = (Ear::on(&w, root).await, Ear::on(&w, kid).await);
            for _ in 0..=count {
                above.until("run.updated").await;
            }
            own.until("approval.requested").await;
            w.cancel(root).await;

            let (above, own) = (above.rest().await, own.rest().await);
            let of_kid = Vec::from_iter(above.iter().filter(|it| it["run_id"] == json!(kid)));
            assert_eq!(types(of_kid), if mirrored { types(&own) } else { vec!["run.updated", "run.failed"] });
            assert!(own.iter().all(|it| it["run_id"] == json!(kid) && it["root_run_id"] == json!(root)));
            assert_eq!(types(&own[own.len() - 4..]), ["approval.resolved", "span.failed", "span.failed", "run.failed"]);
            assert_eq!(types(&above).iter().filter(|&&it| it == "run.failed").count(), count + 1);
            assert_eq!(above.last().unwrap()["run_id"], json!(root));
        }
    }

    async fn children_that_run_one_at_a_time_are_all_mirrored(w) {
        let children = (0..25).map(|n| child(&format!("c{n}"), "kid")).chain([gate("g", HOUR)]);
        let run = w.play([workflow("kid", step("a", "write")), main(children)]).await;
        let mut ear = Ear::on(&w, run.id).await;
        ear.until("approval.requested").await;
        w.cancel(run.id).await;
        assert_eq!(ear.rest().await.iter().filter(|it| it["state"] == "succeeded").count(), 25);
    }

    async fn a_retry_says_when(w) {
        let run = w.play([main([call("a", "write", json!({"transient": 1}))])]).await;
        let mut ear = Ear::on(&w, run.id).await;
        ear.until("run.updated").await;
        w.pass(60).await;
        let events = ear.rest().await;
        let states = Vec::from_iter(events.iter().filter_map(|it| it["state"].as_str()));
        assert_eq!(states, ["running", "failed", "retrying", "running", "succeeded"]);
        assert!(events.iter().any(|it| it["retry_at"] == json!(run.due_at.unwrap())));
    }

    async fn e129_subscribers_that_stall_vanish_or_lose_the_store_harm_no_run(w) {
        let speech = "word ".repeat(200_000);
        w.probe.script(ScriptedModel::new([say(&speech)]));
        let steps = (0..30).map(|n| step(&format!("s{n}"), "write")).chain([agent_node("ask", "helper")]);
        w.apply([agent("helper", &[]), main(steps)]).await;
        let (cut_off, id) = (w.process(), w.start("main", json!({})).await.id);
        let (mut stalled, mut gone, blind) = (Ear::on(&w, id).await, Ear::on(&w, id).await, Ear::on(&cut_off, id).await);
        stalled.until("run.updated").await;
        gone.until("run.updated").await;
        drop(gone);
        cut_off.line.down.store(true, SeqCst);
        let blind = tokio::spawn(blind.rest());

        w.settle().await;
        let run = w.read(id).await;
        assert_eq!((w.probe.calls().len(), run.result().is_some(), w.spans(id).await.len()), (30, true, 33));

        cut_off.line.down.store(false, SeqCst);
        for events in [stalled.rest().await, blind.await.unwrap()] {
            assert_eq!(types(&events).iter().filter(|&&it| it == "span.completed").count(), 33);
            assert_eq!(events.last().unwrap()["run"], json!(run));
            assert!(text(&events).len() <= 256 << 10 && speech.starts_with(&text(&events)));
        }
    }

    async fn a_tree_that_is_purged_under_a_subscriber_still_ends(w) {
        let root = w.play(brood(2)).await.id;
        let mut ear = Ear::on(&w, root).await;
        for _ in 0..3 {
            ear.until("run.updated").await;
        }
        w.runtime.purge(&w.admin, agentic_runtime::Purge::Run(root)).await.unwrap().unwrap();
        ear.1.clear();
        let events = ear.rest().await;
        assert_eq!((types(&events), &events[2]["run"]), (vec!["run.failed"; 3], &json!(w.read(root).await)));
    }

    async fn an_ended_run_tells_only_its_ending(w) {
        let run = w.play([main([step("a", "write")])]).await;
        run.output();
        assert_eq!(types(&Ear::on(&w, run.id).await.rest().await), ["run.completed"]);
        assert!(w.runtime.subscribe(&w.user(&[]), run.id).await.unwrap().is_err());
    }
}
