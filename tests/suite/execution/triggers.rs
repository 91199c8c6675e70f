use agentic_runtime::core::ActorKind;
use agentic_runtime::definitions::Refusal;
use agentic_runtime::{NewEvent, RunSummary, Timestamp};
use futures_util::future::join_all;

use super::*;

fn nightly(cron: &str, timezone: &str) -> Value {
    json!([{"name": "nightly", "definition": "main", "cron": cron, "timezone": timezone, "input": {"n": 1}}])
}

fn on(event_type: &str, definition: &str) -> Value {
    json!({"name": format!("{definition} on {event_type}"), "definition": definition, "event_type": event_type})
}

fn time(text: &str) -> Timestamp {
    text.parse().unwrap()
}

fn created(runs: Vec<RunSummary>) -> Vec<Timestamp> {
    runs.iter().map(|run| run.created_at).collect()
}

on_each_store! {
    async fn e001_a_trigger_starts_a_run_of_the_same_shape_as_any_other(w) {
        w.apply([main([step("a", "read")])]).await;
        w.set_triggers(json!([on("ping", "main").with("labels", json!({"team": "a"}))])).await;
        w.emit("ping", json!({"n": 1})).await;
        let (fired, asked) = (w.named("main").await, w.run("main", json!({"n": 1})).await);
        assert_eq!((fired.principal.identity.kind, fired.source.to_string(), &*fired.labels["team"]), (ActorKind::Trigger, "trigger".into(), "a"));
        let shape = |run: Run| (run.snapshot, run.input, run.lifecycle, run.principal.scopes);
        assert_eq!(shape(fired), shape(asked));
    }

    async fn e012_a_daily_trigger_starts_one_run_a_day_however_many_workers_there_are(w) {
        w.apply([main([])]).await;
        let workers: Vec<_> = (0..4).map(|_| w.process()).collect();
        workers[0].line.lossy.store(true, SeqCst);
        for _ in 0..3 {
            w.set_triggers(nightly("0 2 * * *", "Europe/Berlin")).await;
            w.clock.advance(Duration::from_secs(DAY));
            // An apply after the tick, and before any worker has seen it, loses nothing.
            w.set_triggers(nightly("0 2 * * *", "Europe/Berlin")).await;
            join_all(workers.iter().map(|it| it.settle())).await;
        }
        assert_eq!(w.runs().await.len(), 3);
        w.set_triggers(json!([])).await;
        w.pass(3 * DAY).await;
        assert_eq!(w.runs().await.len(), 3);
    }

    async fn f26_a_daily_schedule_fires_once_on_the_days_that_skip_and_repeat_its_hour(w) {
        w.apply([main([])]).await;
        for eve in ["2030-03-29T12:00:00Z", "2030-10-25T12:00:00Z"] {
            w.clock.advance_to(time(eve));
            w.set_triggers(nightly("30 2 * * *", "Europe/Berlin")).await;
            w.pass(3 * DAY).await;
            w.set_triggers(json!([])).await;
        }
        let ticks = ["03-30T01:30", "03-31T01:00", "04-01T00:30", "10-26T00:30", "10-27T00:30", "10-28T01:30"];
        assert_eq!(created(w.runs().await), ticks.map(|it| time(&format!("2030-{it}:00Z"))));
    }

    async fn the_ticks_that_an_outage_missed_fire_once(w) {
        w.apply([main([])]).await;
        w.set_triggers(nightly("0 * * * *", "UTC")).await;
        w.clock.advance(Duration::from_secs(30 * DAY + 60));
        w.pass(HOUR).await;
        assert_eq!(created(w.runs().await), [time("2030-01-31T12:01:00Z"), time("2030-01-31T13:00:00Z")]);
    }

    async fn spelling_out_a_schedules_default_zone_loses_no_tick(w) {
        w.apply([main([])]).await;
        w.set_triggers(json!([{"name": "nightly", "definition": "main", "cron": "0 * * * *"}])).await;
        w.clock.advance(Duration::from_secs(HOUR + 60));
        w.set_triggers(nightly("0 * * * *", "UTC")).await;
        w.settle().await;
        assert_eq!(w.runs().await.len(), 1);
    }

    async fn no_crash_separates_an_event_from_its_starts_or_doubles_one(w) {
        w.apply([main([step("a", "write")])]).await;
        w.set_triggers(json!([on("ping", "main").with("when", test("input.n", "gt", 1))])).await;
        for (id, n) in [("a", json!(2)), ("a", json!(3)), ("b", json!(1)), ("c", json!("9"))] {
            w.runtime.emit(&w.admin, NewEvent::new("ping", json!({"n": n}), id)).await.unwrap().unwrap();
        }
        let doomed = w.process();
        doomed.line.freeze_after_write.store(true, SeqCst);
        let _worker = tokio::spawn(async move { doomed.settle().await });
        until(async || !w.runs().await.is_empty()).await;
        w.pass(20).await;
        assert_eq!((w.runs().await.len(), w.named("main").await.input, w.probe.calls().len()), (1, json!({"n": 2}), 1));
    }

    async fn a_trigger_waits_for_a_worker_that_has_its_tools_and_logs_a_start_that_is_refused(w) {
        w.apply([main([step("a", "read")]).with("input_schema", json!({"type": "object", "required": ["n"]}))]).await;
        w.set_triggers(json!([on("ping", "main")])).await;
        let bare = w.bare_process(|it| it);
        bare.emit("ping", json!({"n": 1})).await;
        assert_eq!(w.runs().await, []);
        w.pass(20).await;
        w.emit("ping", json!({})).await;
        let log = w.runtime.decisions(&w.admin, None, 9).await.unwrap().unwrap().items;
        assert_eq!((w.runs().await.len(), &*log[0].judgement.rule), (1, "trigger main on ping: invalid_input"));
    }

    async fn a_triggers_runs_have_no_more_authority_than_whoever_set_it(w) {
        w.apply([main([step("a", "write")])]).await;
        let set = async |scopes: &[&str]| w.definitions().set_triggers(&w.user(scopes), json!([on("ping", "main")])).await.unwrap();
        assert_eq!(set(&["run.start", "write"]).await, Err(Refusal::Forbidden));
        set(&["trigger.write", "run.start"]).await.unwrap();
        w.emit("ping", json!({})).await;
        assert_eq!((w.named("main").await.status(), w.probe.calls().len()), (Status::Failed, 0));
    }

    async fn a_mistake_in_a_trigger_is_refused_with_its_place(w) {
        w.apply([main([]).with("input_schema", json!({"type": "object", "required": ["n"]})), skill("way", "So.", &[])]).await;
        let tick = || nightly("0 2 * * *", "UTC")[0].clone();
        for (trigger, path) in [
            (tick().with("cron", "61 2 * * *"), "[0].cron"),
            (tick().with("cron", "0 0 30 2 *"), "[0].cron"),
            (tick().with("timezone", "Europe/Berln"), "[0].timezone"),
            (tick().with("input", json!({})), "[0].input"),
            (tick().with("definition", "mian"), "[0].definition"),
            (tick().with("definition", "way"), "[0].definition"),
            (tick().with("event_type", "ping"), "[0]"),
            (on("agentic.run.end", "main"), "[0].event_type"),
            (on("ping", "main").with("input", json!({})), "[0].input"),
            (on("ping", "main").with("when", test("steps.a.output", "eq", 1)), "[0].when.path"),
        ] {
            let Err(Refusal::Invalid(found)) = w.definitions().set_triggers(&w.admin, json!([trigger])).await.unwrap() else { panic!("{trigger}") };
            assert_eq!(Vec::from_iter(found.iter().map(|it| it.path.to_string())), [path], "{trigger}");
        }
        assert!(w.definitions().set_triggers(&w.admin, json!([tick(), tick()])).await.unwrap().is_err());
        assert_eq!(w.definitions().triggers(&w.admin).await.unwrap().unwrap(), []);
    }

    async fn an_approval_and_an_ending_each_start_one_run_which_raises_neither(w) {
        let secret = gate("g", 60).with("input", json!({"secret": "hidden"}));
        w.apply([workflow("inner", secret), main([child("c", "inner")]), workflow("ask", gate("g", 30)), workflow("tell", seq("none", []))]).await;
        w.set_triggers(json!([on("agentic.approval.requested", "ask"), on("agentic.run.ended", "tell")])).await;
        let start = StartRequest::new("main", json!({}), "key").label("customer", "7");
        let root = w.runtime.start_with(&w.admin, start).await.unwrap().unwrap().run.id;
        w.settle().await;
        let (asked, item) = (w.named("ask").await, w.inbox().await.remove(0));
        assert_eq!((&asked.input["approval_id"], &asked.input["root_run_id"], &*asked.labels["customer"]), (&json!(item.id), &json!(root), "7"));
        assert!(!asked.input.to_string().contains("hidden"));

        w.cancel(root).await;
        w.pass(HOUR).await;
        let told = w.named("tell").await.input;
        assert_eq!((&told["run_id"], &told["status"], w.runs().await.len()), (&json!(root), &json!("cancelled"), 4));
        assert!(w.runtime.emit(&w.admin, NewEvent::new("agentic.run.ended", told, "forged")).await.unwrap().is_err());
    }

    async fn a_start_that_policy_holds_or_denies_is_told_of_too(w) {
        w.apply([main([]), workflow("denied", seq("none", [])), workflow("tell", seq("none", []))]).await;
        let rule = |definition, effect| json!({"action": "run.start", "definition": definition, "effect": effect});
        w.set_policy(json!({"rules": [rule("main", "require_approval"), rule("denied", "deny")]})).await;
        w.set_triggers(json!([on("agentic.approval.requested", "tell"), on("agentic.run.ended", "tell")])).await;
        w.run("main", json!({})).await;
        w.run("denied", json!({})).await;
        assert_eq!(w.runs().await.iter().filter(|run| run.definition_name == "tell").count(), 2);
    }

    async fn a_trigger_on_approvals_hears_of_nothing_else(w) {
        w.apply([main([await_reply("r", json!(1), 60), gate("g", HOUR)]), workflow("tell", seq("none", []))]).await;
        w.set_triggers(json!([on("agentic.approval.requested", "tell")])).await;
        w.run("main", json!({})).await;
        assert_eq!(w.runs().await.len(), 1);
        w.pass(60).await;
        w.decide(w.only_item().await.id, Verdict::Approved).await;
        assert_eq!(Vec::from_iter(w.runs().await.into_iter().map(|it| it.definition_name)), ["main", "tell"]);
    }
}
