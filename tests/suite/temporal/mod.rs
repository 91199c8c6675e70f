//! Runs under a real Temporal. The scenarios of `execution` and `agents` that run there too are listed in each's `temporal.rs`.

mod connections;
mod histories;
mod moves;

use std::time::Duration;

use agentic_runtime::{RunId, Status, Verdict};
use agentic_temporal::Temporal;
use agentic_tests::temporal::{DevServer, address, shared, unused_queue};
use chrono::{DateTime, Utc};
use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, PgPool};
use temporalio_client::grpc::WorkflowService;
use temporalio_client::tonic::{Code, IntoRequest};
use temporalio_client::{Connection, ConnectionOptions, Url};
use temporalio_common::protos::temporal::api::common::v1::WorkflowExecution;
use temporalio_common::protos::temporal::api::enums::v1::EventType;
use temporalio_common::protos::temporal::api::history::v1::history_event::Attributes;
use temporalio_common::protos::temporal::api::history::v1::{
    HistoryEvent, WorkflowExecutionStartedEventAttributes,
};
use temporalio_common::protos::temporal::api::workflowservice::v1::GetWorkflowExecutionHistoryRequest;
use tokio::time::sleep;

use crate::build::*;
use crate::probe::Probe;
use crate::world::{DAY, Ending, Process, World, in_time};

const GLANCE: Duration = Duration::from_millis(20);

/// Has a worker under Temporal for just as long as there is work, so that nothing moves between a test's steps.
pub async fn settle(process: Process, probe: Probe, schema: (PgPool, String)) {
    if !is_settled(&process, &probe, &schema).await {
        let worker = process.spawn_worker();
        while !is_settled(&process, &probe, &schema).await {
            sleep(GLANCE).await;
        }
        worker.shutdown().await;
    }
}

/// Whether nothing is due, and every leased run waits for the test to release a call.
async fn is_settled(process: &Process, probe: &Probe, schema: &(PgPool, String)) -> bool {
    // One statement, so that no run is missed on its way from one state to another.
    let sql = "SELECT NOT EXISTS (SELECT FROM {}.runs WHERE due_at <= $1 OR (leased_until IS NOT NULL AND id <> ALL ($2)))
        AND NOT EXISTS (SELECT FROM {}.chores WHERE due_at <= $1 + interval '1 minute')
        AND NOT EXISTS (SELECT FROM {}.events WHERE document IS NOT NULL)";
    let query = sqlx::query_scalar(AssertSqlSafe(sql.replace("{}", &schema.1)));
    let holding = Vec::from_iter(probe.holding().iter().map(|id| id.0));
    query.bind(DateTime::<Utc>::from(process.now())).bind(holding).fetch_one(&schema.0).await.unwrap()
}

/// Waits for what Temporal is about to make true, without crowding it.
async fn eventually(mut holds: impl AsyncFnMut() -> bool) {
    while !holds().await {
        sleep(GLANCE).await;
    }
}

async fn connect(address: &str) -> Connection {
    let target = Url::parse(&format!("http://{address}")).unwrap();
    Connection::connect(ConnectionOptions::new(target).build()).await.unwrap()
}

/// The events of a workflow, through every time that it continued as new.
async fn history(address: &str, id: impl ToString) -> Vec<HistoryEvent> {
    let (mut temporal, mut events, mut run_id) = (connect(address).await, Vec::new(), String::new());
    loop {
        let execution = Some(WorkflowExecution { workflow_id: id.to_string(), run_id });
        let request = GetWorkflowExecutionHistoryRequest {
            namespace: "default".into(),
            execution,
            ..Default::default()
        };
        let page = match temporal.get_workflow_execution_history(request.into_request()).await {
            Err(status) if status.code() == Code::NotFound => return events,
            answer => answer.unwrap().into_inner(),
        };
        assert!(page.next_page_token.is_empty(), "a history grew long");
        events.splice(..0, page.history.unwrap().events);
        run_id = start_of(&events).continued_execution_run_id.clone();
        if run_id.is_empty() {
            return events;
        }
    }
}

fn start_of(events: &[HistoryEvent]) -> &WorkflowExecutionStartedEventAttributes {
    match &events[0].attributes {
        Some(Attributes::WorkflowExecutionStartedEventAttributes(start)) => start,
        other => panic!("a history begins with {other:?}"),
    }
}

fn count(events: &[HistoryEvent], kind: EventType) -> usize {
    events.iter().filter(|event| event.event_type() == kind).count()
}

/// A workflow's events, once it has one of this kind.
async fn history_with(address: &str, id: RunId, kind: EventType) -> Vec<HistoryEvent> {
    eventually(async || count(&history(address, id).await, kind) > 0).await;
    history(address, id).await
}
