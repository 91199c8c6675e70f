use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::project::*;

/// Notes each attempt outside the store, before it answers.
const EFFECT: &str = r#"echo "$AGENTIC_RUN_ID $(cut -d'"' -f4) $AGENTIC_ATTEMPT $AGENTIC_IDEMPOTENCY_KEY" >> ledger; sleep 0.01"#;

/// The attempt at which each step of a run settled.
fn settled(p: &Project, run: &Value) -> BTreeMap<String, u64> {
    let spans = p.show(run)["spans"].as_array().unwrap().clone();
    let ok = spans.iter().filter(|span| span["kind"] == "tool" && span["status"] == "ok");
    ok.map(|span| {
        (format!("{} {}", id(run), span["name"].as_str().unwrap()), span["attempt"].as_u64().unwrap())
    })
    .collect()
}

/// The attempts at each step, each with its key.
fn ledger(p: &Project) -> BTreeMap<String, Vec<(u64, String)>> {
    let mut steps: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for line in p.lines("ledger") {
        // A worker that died before it sent a command its arguments leaves a line with no node.
        if let [run, node, attempt, key] = line.split_whitespace().collect::<Vec<_>>()[..] {
            steps
                .entry(format!("{run} {node}"))
                .or_default()
                .push((attempt.parse().unwrap(), key.to_owned()));
        }
    }
    steps
}

/// Kills a worker four times, each at a random moment once it has begun to work. Answers what had settled by then.
fn kill_at_random(p: &Project, runs: &[Value], dice: &mut fastrand::Rng) -> BTreeMap<String, u64> {
    let mut seen = BTreeMap::new();
    for _ in 0..4 {
        let (before, mut worker) = (p.lines("ledger").len(), p.spawn("work --until-idle"));
        until(|| p.lines("ledger").len() > before || worker.0.try_wait().unwrap().is_some());
        std::thread::sleep(Duration::from_micros(dice.u64(..60_000)));
        drop(worker);
        for (step, attempt) in runs.iter().flat_map(|run| settled(p, run)) {
            seen.entry(step).or_insert(attempt);
        }
    }
    seen
}

fn twenty_steps(tool: &str) -> Value {
    let pair = |n| json!({"type": "parallel", "id": format!("p{n}"), "branches": [call(&format!("a{n}"), tool), call(&format!("b{n}"), tool)]});
    seq((0..10).map(pair))
}

on_each_store! {
    fn after_sigkill_every_run_finishes_and_no_settled_step_runs_again(p) {
        p.define([with(shell("put", EFFECT), "idempotent", true)], twenty_steps("put"));
        let (mut dice, mut seen) = (fastrand::Rng::with_seed(7), BTreeMap::new());
        for _ in 0..2 {
            let runs = [(); 4].map(|()| p.run("--json run main --detach").json(0));
            seen.extend(kill_at_random(&p, &runs, &mut dice));
            p.run("--json work --until-idle").json(0);
            assert!(runs.iter().all(|run| p.show(run)["status"] == "succeeded"));
        }
        let ledger = ledger(&p);
        assert!(!seen.is_empty() && seen.iter().all(|(step, attempt)| ledger[step].iter().all(|(made, _)| made <= attempt)));
        assert!(ledger.values().any(|attempts| attempts.len() > 1), "no kill caught a call in flight");
        assert!(ledger.values().all(|attempts| attempts.iter().all(|(_, key)| *key == attempts[0].1)));
        assert_eq!((ledger.len(), ledger.values().map(|attempts| &attempts[0].1).collect::<BTreeSet<_>>().len()), (160, 160));
    }

    fn after_sigkill_a_send_is_never_repeated_on_a_guess(p) {
        p.define([with(shell("send", EFFECT), "side_effects", "send")], twenty_steps("send"));
        let runs = [(); 3].map(|()| p.run("--json run main --detach").json(0));
        kill_at_random(&p, &runs, &mut fastrand::Rng::with_seed(11));
        p.run("--json work --until-idle").json(0);

        let inbox = p.run("--json approvals").json(0).as_array().unwrap().clone();
        assert!(!inbox.is_empty(), "no kill caught a call in flight");
        for item in &inbox {
            let happened = ledger(&p).values().flatten().any(|(_, key)| *key == item["idempotency_key"]);
            p.feed(&format!("--json resolve {} {}", id(item), if happened { "--done -" } else { "--retry" }), "null").json(0);
        }
        p.run("--json work --until-idle").json(0);
        assert!(runs.iter().all(|run| p.show(run)["status"] == "succeeded"));
        assert_eq!(ledger(&p).values().map(Vec::len).collect::<Vec<_>>(), [1; 60]);
    }

    fn f11_on_sigterm_a_worker_settles_its_call_and_leaves_the_rest(p) {
        p.define([shell("slow", "cat >> ledger; until [ -e go ]; do sleep 0.02; done")], seq([call("a", "slow"), call("b", "slow")]));
        let run = p.run("--json run main --detach").json(0);
        let mut worker = Running(p.command("work").stderr(std::fs::File::create(p.path("log")).unwrap()).spawn().unwrap());
        until(|| p.lines("ledger").len() == 1);
        kill_process(Pid::from_child(&worker.0), Signal::TERM).unwrap();
        until(|| p.lines("log").iter().any(|line| line.starts_with("Stopping")));
        std::thread::sleep(Duration::from_millis(100));
        p.write("go", "");
        assert!(worker.0.wait().unwrap().success());

        assert_eq!((settled(&p, &run).len(), p.lines("ledger").len(), p.show(&run)["due_at"].is_string()), (1, 1, true));
        p.run("--json work --until-idle").json(0);
        assert_eq!((&p.show(&run)["status"], p.lines("ledger").len()), (&json!("succeeded"), 2));
    }
}
