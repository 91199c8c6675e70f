//! What Temporal is told, and what it does for a run.

use agentic_runtime::{Actor, Runtime};
use agentic_store_memory::MemoryStore;
use prost::Message;
use temporalio_common::protos::temporal::api::workflowservice::v1::TerminateWorkflowExecutionRequest;

use super::*;

const SECRET: &str = "a-customers-secret";

fn holds(events: &[HistoryEvent], text: &str) -> bool {
    events.iter().any(|event| String::from_utf8_lossy(&event.encode_to_vec()).contains(text))
}

#[tokio::test]
async fn each_run_is_a_workflow_on_its_lanes_queue_and_no_payload_enters_a_history() {
    in_time(async {
        let queue = unused_queue();
        let w = World::under(Temporal::new(address()).queue(&queue)).await;
        let fails = call("b", "read", json!({"fail": "no", "message": SECRET})).tolerant();
        let steps = [call("a", "write", at("input")), gate("g", DAY), child("c", SECRET), fails];
        w.apply([workflow(SECRET, call("x", "read", json!({"output": SECRET}))), main(steps)]).await;
        let _worker = w.spawn_worker();
        let id = w.start("main", json!({"text": SECRET})).await.id;
        eventually(async || !w.inbox().await.is_empty()).await;
        let item = w.only_item().await.id;
        w.runtime.decide(&w.admin, item, Verdict::Approved, Some(SECRET)).await.unwrap().unwrap();
        assert_eq!(w.ended(id).await.output()["a"]["text"], SECRET);

        for (id, lane) in [(id, "interactive"), (w.named(SECRET).await.id, "batch")] {
            let events = history_with(&address(), id, EventType::WorkflowExecutionCompleted).await;
            assert_eq!(start_of(&events).task_queue.as_ref().unwrap().name, format!("{queue}-{lane}"));
            assert!(holds(&events, &w.admin.organization.to_string()) && !holds(&events, SECRET));
        }
    })
    .await;
}

#[tokio::test]
async fn a_timer_of_temporals_wakes_a_run() {
    in_time(async {
        // On the real clock, and with no poll that could find the run instead.
        let runtime =
            Runtime::builder(MemoryStore::new()).poll_interval(Duration::from_secs(3600)).build().unwrap();
        let admin =
            Actor::user(agentic_runtime::OrganizationId::from_name("test"), "admin").with_scopes(["*"]);
        runtime.definitions().apply(&admin, [main([delay("d", 3)])]).await.unwrap().unwrap();
        let id = runtime.start(&admin, "main", json!({}), "key").await.unwrap().unwrap().run.id;
        let _worker = shared().spawn_worker(&runtime).unwrap();
        runtime.wait(&admin, id).await.unwrap().unwrap().output();
        let events = history_with(&address(), id, EventType::WorkflowExecutionCompleted).await;
        assert!(count(&events, EventType::TimerFired) > 0);
    })
    .await;
}

#[tokio::test]
async fn a_long_history_continues_as_new() {
    in_time(async {
        let w = World::under(shared()).await;
        w.apply([main((0..15).map(|n| gate(&format!("g{n}"), DAY)))]).await;
        let _worker = w.spawn_worker();
        let id = w.start("main", json!({})).await.id;
        for _ in 0..15 {
            eventually(async || !w.inbox().await.is_empty()).await;
            w.runtime
                .decide(&w.admin, w.only_item().await.id, Verdict::Approved, None)
                .await
                .unwrap()
                .unwrap();
        }
        w.ended(id).await.output();
        let events = history_with(&address(), id, EventType::WorkflowExecutionCompleted).await;
        assert!(count(&events, EventType::WorkflowExecutionContinuedAsNew) > 0);
    })
    .await;
}

#[tokio::test]
async fn a_call_that_outlasts_the_heartbeat_timeout_stays_in_its_first_attempt() {
    in_time(async {
        let w = World::under(shared()).await;
        let (_, _worker, id) = w.in_flight([main([call("a", "write", json!({"hold": "a"}))])], 1).await;
        let timeout = history(&address(), id).await.into_iter().find_map(|event| match event.attributes {
            Some(Attributes::ActivityTaskScheduledEventAttributes(it)) => it.heartbeat_timeout,
            _ => None,
        });
        sleep(Duration::try_from(timeout.unwrap()).unwrap() + Duration::from_secs(3)).await;
        w.probe.release("a");
        let events = history_with(&address(), id, EventType::WorkflowExecutionCompleted).await;
        let attempts = events.into_iter().filter_map(|event| match event.attributes {
            Some(Attributes::ActivityTaskStartedEventAttributes(it)) => Some(it.attempt),
            _ => None,
        });
        assert_eq!((Vec::from_iter(attempts), w.probe.calls().len()), (vec![1], 1));
    })
    .await;
}

#[tokio::test]
async fn a_run_whose_workflow_is_terminated_gets_another_and_repeats_nothing() {
    in_time(async {
        let w = World::under(shared()).await;
        let id = w.play([main([step("a", "write"), gate("g", DAY), step("b", "write")])]).await.id;
        let workflow_execution =
            Some(WorkflowExecution { workflow_id: id.to_string(), ..Default::default() });
        let request = TerminateWorkflowExecutionRequest {
            namespace: "default".into(),
            workflow_execution,
            ..Default::default()
        };
        connect(&address()).await.terminate_workflow_execution(request.into_request()).await.unwrap();
        w.decide(w.only_item().await.id, Verdict::Approved).await;
        assert_eq!(
            (w.read(id).await.status(), w.probe.names()),
            (Status::Succeeded, vec!["a".into(), "b".into()])
        );
    })
    .await;
}
