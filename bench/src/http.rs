//! The HTTP API, on loopback, with a token checked at each request. The client shares the process.

use std::sync::Arc;

use agentic_http::{Api, PREFIX, Tokens};
use agentic_runtime::core::store::Token;
use agentic_runtime::{Actor, RunId};
use reqwest::{Client, Response};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_util::sync::{CancellationToken, DropGuard};
use uuid::Uuid;

use crate::host::{Bench, Host, each};
use crate::method::{self, Chains, IN_FLIGHT, Result, expect, memory_mb};
use crate::workflows::{chain, gate};

struct Caller {
    client: Client,
    url: String,
    secret: String,
    _server: DropGuard,
}

impl Caller {
    async fn of(bench: &Bench, host: &Host) -> Result<Arc<Self>> {
        let Actor { organization: organization_id, identity, scopes } = host.actor.clone();
        let token =
            Token { id: Uuid::now_v7(), organization_id, identity, scopes, created_at: host.runtime.now() };
        let tokens = Tokens::new(bench.database.store().await?);
        let secret = tokens.issue(&token).await?;

        let (listener, stopping) = (TcpListener::bind("127.0.0.1:0").await?, CancellationToken::new());
        let url = format!("http://{}{PREFIX}", listener.local_addr()?);
        let api = Api::new(host.runtime.clone(), move |head| tokens.clone().authenticate(head));
        let app = axum::Router::new().nest(PREFIX, api.until(stopping.clone()).router());
        tokio::spawn(agentic_http::serve(listener, app, stopping.clone()));
        Ok(Arc::new(Self {
            client: Client::builder().no_proxy().build()?,
            url,
            secret,
            _server: stopping.drop_guard(),
        }))
    }

    /// A stream that has been read up to its run's wait.
    async fn follow(&self, run: RunId) -> Result<Response> {
        let request = self.client.get(format!("{}/runs/{run}/events", self.url)).bearer_auth(&self.secret);
        let mut stream = request.send().await?.error_for_status()?;
        read_to(&mut stream, "event: run.updated").await.map(|()| stream)
    }
}

async fn read_to(stream: &mut Response, wanted: &str) -> Result<()> {
    let mut read = Vec::new();
    while !String::from_utf8_lossy(&read).contains(wanted) {
        read.extend(stream.chunk().await?.ok_or_else(|| format!("a stream ended without `{wanted}`"))?);
    }
    Ok(())
}

impl Chains for Caller {
    async fn chain(&self, steps: u64) -> Result<()> {
        let request = self.client.post(format!("{}/runs?wait_s=60", self.url)).bearer_auth(&self.secret);
        let request = request.header("Idempotency-Key", Uuid::now_v7().to_string());
        let response = request.json(&json!({"definition": format!("chain-{steps}")})).send().await?;
        expect(
            response.error_for_status()?.json::<Value>().await?["result"]["output"]["step"].as_u64(),
            steps,
        )
    }
}

pub async fn one1(bench: &Bench) -> Result<Value> {
    let host = bench.host_of([chain(1)]).await?;
    method::throughput(&Caller::of(bench, &host).await?, 1, bench.pace).await
}

/// The rate without streams is taken before and after, so that the growth of the tables favours neither.
pub async fn streams(bench: &Bench) -> Result<Value> {
    let (host, count) = (bench.host_of([chain(10), gate()]).await?, bench.pace.count(1000));
    let rate = async || -> Result<f64> {
        Ok(method::throughput(&host, 10, bench.pace).await?["runs_per_s"].as_f64().ok_or("no rate")?)
    };
    let caller = Caller::of(bench, &host).await?;
    let runs =
        each(&host, count, IN_FLIGHT, async |host, n| host.start("gate", json!({"n": n})).await).await?;
    host.settle().await;

    let (before, without_mb) = (rate().await?, memory_mb("VmRSS"));
    let mut streams = Vec::new();
    for run in runs {
        streams.push(caller.follow(run).await?);
    }
    let (with, with_mb) = (rate().await?, memory_mb("VmRSS"));
    each(&host, count, IN_FLIGHT, async |host, n| host.signal(n).await).await?;
    for mut stream in streams {
        read_to(&mut stream, "event: run.completed").await?;
    }
    let without = (before + rate().await?) / 2.0;
    Ok(json!({
        "streams": count,
        "runs_per_s_without": without,
        "runs_per_s_with": with,
        "throughput_lost_percent": 100.0 * (1.0 - with / without),
        "streams_mb": with_mb.zip(without_mb).map(|(with, without)| with - without),
    }))
}
