//! A run's live events, as server-sent events.

use std::convert::Infallible;
use std::future::ready;

use agentic_runtime::core::json;
use agentic_runtime::{LiveEvents, RunId};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;

use crate::call::Call;
use crate::output::{Answer, Output};
use crate::seats::Seat;
use crate::shapes;
use crate::table::{GET, Operation, Table};

pub(super) fn add(table: &mut Table) {
    table.route(
        GET,
        "/runs/{id}/events",
        stream_run,
        &[429],
        "Stream the events of a run and of everything below it",
    );
}

struct Stream(Call, Seat, LiveEvents);

async fn stream_run(call: Call, id: RunId) -> Answer<Stream> {
    let (seat, events) = (call.seat()?, call.subscribe(&call.actor, id).await??);
    Ok(Stream(call, seat, events))
}

impl Output for Stream {
    fn respond(self) -> Response {
        let Self(call, seat, events) = self;
        let outlived = async move {
            call.outlived().await;
            drop(seat);
        };
        // A fault ends the stream short of its last event, and the client's next request is told why.
        let frames = events.take_until(outlived).filter_map(|event| ready(event.ok()));
        let frames =
            frames.map(|it| Ok::<_, Infallible>(Event::default().event(it.name).data(json::text(&it))));
        // The header keeps nginx from holding events back.
        ([("x-accel-buffering", "no")], Sse::new(frames).keep_alive(KeepAlive::default())).into_response()
    }

    fn describe(operation: &mut Operation) {
        let data = operation.schemas.subschema_for::<shapes::LiveEvent>();
        let data = serde_json::json!({"type": "string", "contentMediaType": "application/json", "contentSchema": data});
        let frame =
            serde_json::json!({"type": "object", "properties": {"event": {"type": "string"}, "data": data}});
        let description = "Every event so far, and then each as it happens, until the run's own ending.";
        let response = serde_json::json!({"description": description, "content": {"text/event-stream": {"schema": frame}}});
        operation.responses.insert("200".into(), response);
    }
}
