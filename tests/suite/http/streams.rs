//! Server-sent events.

use std::time::Duration;

use agentic_core::store::TokenStore;
use agentic_runtime::Verdict;

use super::*;

on_each_store! {
    async fn f25_a_client_that_reconnects_or_reads_slowly_reaches_the_true_ending(w) {
        // Far more than the sockets between the server and a client that does not read can hold.
        let bulk = (0..12).map(|n| call(&format!("s{n}"), "insert", json!({"bytes": 1_000_000})));
        let steps = [gate("first", HOUR), gate("second", HOUR)].into_iter().chain(bulk);
        let run = w.play([main(steps).with("result", json!({"done": true}))]).await.id;
        let site = Site::of(&w).await;
        let (slow, mut broken) = (site.stream(run).await, site.stream(run).await);
        let before = broken.until("approval.requested").await;
        drop(broken);

        w.decide(w.inbox().await[0].id, Verdict::Approved).await;
        let mut again = site.stream(run).await;
        assert_eq!(again.until("approval.requested").await, before);
        assert_eq!(again.until("approval.resolved").await.len(), 1);
        drop(again);
        w.decide(w.inbox().await[0].id, Verdict::Approved).await;
        let ended = site.get(&format!("/runs/{run}")).await;
        assert_eq!(ended["status"], "succeeded");

        let (slow, late) = (slow.rest().await, site.stream(run).await.rest().await);
        assert_eq!(types(&slow).iter().filter(|&&it| it == "span.completed").count(), 15);
        assert_eq!((&late[..], &late[0]["run"]), (&slow[slow.len() - 1..], &ended));
    }
}

#[tokio::test]
async fn streams_have_a_limit_and_end_when_the_server_stops() {
    in_memory(async |w, _| {
        let run = w.play([main([gate("g", HOUR)])]).await.id;
        let site =
            Site::with(w, Limits { streams: 3, streams_per_organization: 2, ..Limits::default() }).await;
        let (events, wait) = (format!("/runs/{run}/events"), format!("/runs/{run}?wait_s=1"));
        let (kept, dropped) = (site.stream(run).await, site.stream(run).await);
        assert_eq!(site.refusal("GET", &events, NOTHING).await, "429 too_many_streams");
        assert_eq!(site.refusal("GET", &wait, NOTHING).await, "429 too_many_streams");
        assert_eq!(
            site.as_actor(&w.stranger()).await.refusal("GET", &events, NOTHING).await,
            "404 not_found"
        );

        drop(dropped);
        until(async || site.request("GET", &events).send().await.unwrap().status() == 200).await;
        site.stopping.cancel();
        assert_eq!(types(&kept.rest().await).last(), Some(&"run.updated"));
    })
    .await;
}

#[tokio::test]
async fn a_stream_ends_once_its_token_is_revoked() {
    in_memory(async |w, _| {
        let run = w.play([main([gate("g", HOUR)])]).await;
        let site =
            Site::with(w, Limits { stream_recheck: Duration::from_millis(10), ..Limits::default() }).await;
        let mut stream = site.stream(run.id).await;
        stream.until("run.updated").await;
        let token = site.store.tokens(run.organization_id).await.unwrap().remove(0);
        assert_eq!(site.store.revoke_token(run.organization_id, token.id).await, Ok(true));
        assert_eq!(stream.rest().await.len(), 0);
        assert_eq!(site.refusal("GET", "/me", NOTHING).await, "401 unauthenticated");
    })
    .await;
}
