use agentic_core::definition::Kind;
use agentic_core::run::{Lane, Source};
use agentic_runtime::{AccessRefusal, Actor, RunFilter};
use futures_util::future::join_all;

use super::*;

async fn refused(w: &Process, name: &str, input: Value) -> &'static str {
    w.runtime.start(&w.admin, name, input, "key").await.unwrap().unwrap_err().code()
}

on_each_store! {
    async fn e001_e037_every_source_makes_the_same_run_and_only_a_person_is_interactive(w) {
        w.apply([main([])]).await;
        let (request, script) = (|| StartRequest::new("main", json!({}), "same key"), Actor::machine(w.admin.organization, "script").with_scopes(["*"]));
        let mut runs = Vec::new();
        for (actor, request) in [(&w.admin, request().in_conversation(uuid::Uuid::nil())), (&w.admin, request().triggered()), (&script, request())] {
            runs.push(w.read(w.runtime.start_with(actor, request).await.unwrap().unwrap().run.id).await);
        }
        let expected = [(Source::FrontDoor, Lane::Interactive), (Source::Trigger, Lane::Batch), (Source::Api, Lane::Batch)];
        assert_eq!(runs.iter().map(|run| (run.source, run.lane)).collect::<Vec<_>>(), expected);
        assert!(runs.iter().all(|run| (&run.lifecycle, run.snapshot, run.root_run_id()) == (&runs[0].lifecycle, runs[0].snapshot, run.id)));
    }

    async fn e002_e003_e007_only_ones_own_published_workflow_starts(w) {
        let theirs = w.definitions().apply(&w.stranger(), [main([])]).await.unwrap().unwrap()[0].id;
        for missing in [&theirs.to_string(), "main", &uuid::Uuid::now_v7().to_string(), "a\0b"] {
            assert_eq!(refused(&w, missing, json!({})).await, "definition_not_found");
        }
        let draft = w.definitions().create_draft(&w.admin, Kind::Workflow, "draft", json!({})).await.unwrap().unwrap();
        w.apply([skill("way", "Do.", &[])]).await;
        for unrunnable in ["draft", &draft.id.to_string(), "way"] {
            assert_eq!(refused(&w, unrunnable, json!({})).await, "definition_not_published");
        }
        assert_eq!(w.runs().await, []);
    }

    async fn e006_an_input_is_refused_and_never_cut(w) {
        w.apply([main([]).with("input_schema", json!({"type": "object", "required": ["text"]}))]).await;
        let text = |bytes: usize| json!({"text": "x".repeat(bytes - r#"{"text":""}"#.len())});
        assert_eq!(refused(&w, "main", text(32 * 1024 + 1)).await, "input_too_large");
        assert_eq!(refused(&w, "main", (0..64).fold(json!({}), |inner, _| json!({ "text": inner }))).await, "input_too_large");
        assert_eq!([refused(&w, "main", json!({})).await, refused(&w, "main", json!([])).await], ["invalid_input"; 2]);
        assert_eq!(w.runs().await, []);
        assert_eq!(w.run("main", text(32 * 1024)).await.input, text(32 * 1024));
    }

    async fn e008_e120_a_repeat_gets_the_first_run_whatever_has_changed(w) {
        let id = w.apply([main([step("a", "write")])]).await[0].id;
        let start = async || w.runtime.start(&w.admin, "main", json!({"n": 1}), "key").await.unwrap().unwrap();
        let first = start().await;
        assert_eq!((first.duplicate, start().await.duplicate), (false, true));
        w.settle().await;
        w.definitions().disable(&w.admin, id).await.unwrap().unwrap();
        w.set_policy(json!({"day_cap_cents": 0})).await;
        for _ in 0..2 {
            assert_eq!(start().await.run, w.read(first.run.id).await);
        }
        w.settle().await;
        assert_eq!(w.probe.names(), ["a"]);
    }

    async fn e017_a_reused_key_conflicts_only_for_the_api(w) {
        w.apply([main([]), workflow("other", seq("s", []))]).await;
        w.runtime.start(&w.admin, "main", json!({"n": 1}), "key").await.unwrap().unwrap();
        assert!(w.runtime.start(&w.admin, "main", json!({"n": 1.0}), "key").await.unwrap().unwrap().duplicate);
        for (actor, name, n) in [(&w.admin, "other", 1), (&w.admin, "main", 2), (&w.user(&["*"]), "main", 1)] {
            assert_eq!(w.runtime.start(actor, name, json!({ "n": n }), "key").await.unwrap(), Err(StartRefusal::IdempotencyConflict));
        }
        let delivered = async |name| w.runtime.start_with(&w.admin, StartRequest::new(name, json!({}), "key").triggered()).await.unwrap().unwrap();
        assert_eq!(delivered("main").await.run.id, delivered("other").await.run.id);
    }

    async fn e010_a_start_that_dies_before_its_insert_leaves_nothing(w) {
        w.apply([main([])]).await;
        let dying = w.process();
        *dying.line.poison.lock() = Some("main".into());
        dying.runtime.start(&w.admin, "main", json!({}), "key").await.unwrap_err();
        assert_eq!(w.runs().await, []);
        assert!(!w.runtime.start(&w.admin, "main", json!({}), "key").await.unwrap().unwrap().duplicate);
        assert_eq!(w.runs().await.len(), 1);
    }

    async fn e011_twenty_concurrent_starts_make_one_run(w) {
        w.apply([main([step("a", "write")])]).await;
        let processes: Vec<_> = (0..4).map(|_| w.process()).collect();
        let _workers: Vec<_> = processes.iter().map(|it| it.spawn_worker()).collect();
        let starts = join_all((0..20).map(|n| processes[n % 4].runtime.start(&w.admin, "main", json!({}), "key"))).await;
        let starts: Vec<_> = starts.into_iter().map(|it| it.unwrap().unwrap()).collect();
        assert_eq!(starts.iter().filter(|it| it.duplicate).count(), 19);
        assert!(starts.iter().all(|it| it.run.id == starts[0].run.id));
        w.ended(starts[0].run.id).await;
        assert_eq!(w.probe.names(), ["a"]);
    }

    async fn a_start_never_uses_a_definition_that_another_process_has_replaced(w) {
        w.play([main([step("old", "read")]).with("input_schema", json!({"type": "object", "maxProperties": 0}))]).await;
        w.process().apply([main([step("new", "read")])]).await;
        assert_eq!(keys(&w.run("main", json!({"now": "allowed"})).await.output()), ["new"]);
        w.process().apply([main([step("newer", "read")])]).await;
        assert_eq!(keys(&w.run("main", json!({})).await.output()), ["newer"]);
    }

    async fn the_row_that_a_waiter_is_handed_is_the_stored_row(w) {
        w.apply([main([step("a", "read")]), workflow("paid", step("a", "paid"))]).await;
        let _worker = w.spawn_worker();
        for name in ["main", "paid"] {
            let id = w.start(name, json!({})).await.id;
            assert_eq!(w.ended(id).await, w.read(id).await);
        }
    }

    async fn a_run_is_seen_by_its_starter_and_its_readers_only(w) {
        w.apply([main([gate("g", 60)])]).await;
        let starter = w.user(&["run.start"]);
        let id = w.runtime.start(&starter, "main", json!({}), "key").await.unwrap().unwrap().run.id;
        let other = Actor::user(w.admin.organization, "other");
        assert!(w.runtime.run(&starter, id).await.unwrap().is_ok());
        assert!(w.runtime.run(&other.clone().with_scopes(["run.read"]), id).await.unwrap().is_ok());
        for (actor, expected) in [(&other, AccessRefusal::Forbidden("run.read")), (&w.stranger(), AccessRefusal::NotFound)] {
            assert_eq!(w.runtime.run(actor, id).await.unwrap(), Err(expected));
            assert_eq!(w.runtime.spans(actor, id).await.unwrap(), Err(expected));
            assert_eq!(w.runtime.wait(actor, id).await.unwrap(), Err(expected));
        }
        assert!(w.runtime.runs(&starter, RunFilter::default(), 9).await.unwrap().is_err());
        assert!(w.runtime.inbox(&starter, None, None, 9).await.unwrap().is_err());
    }
}
