//! The compared workloads on Restate. This process is both the service and its caller.

#[path = "../../../src/method.rs"]
mod method;
mod workflows;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use restate_sdk::prelude::HttpServer;
use serde_json::json;

use method::{CHILDREN, Chains, Pace, Peer, Result, expect};
use workflows::step_of;

struct Restate {
    http: reqwest::Client,
    ingress: String,
    runs: AtomicU64,
}

impl Restate {
    fn new_run(&self, workflow: &str) -> String {
        format!("{}/{workflow}/run-{}", self.ingress, self.runs.fetch_add(1, Relaxed))
    }

    fn post(&self, url: &str, body: String) -> impl Future<Output = Result<String>> + use<> {
        let request = self.http.post(url).header("content-type", "application/json").body(body);
        async { Ok(request.send().await?.error_for_status()?.text().await?) }
    }

    fn result(&self, run: &str, input: u64) -> impl Future<Output = Result<String>> + use<> {
        let reply = self.post(&format!("{run}/run"), input.to_string());
        async { Ok(serde_json::from_str(&reply.await?)?) }
    }

    /// Repeats a request while the server starts.
    async fn once_ready(&self, url: &str, body: String) -> Result<String> {
        for _ in 0..250 {
            match self.post(url, body.clone()).await {
                Err(_) => tokio::time::sleep(Duration::from_millis(200)).await,
                reply => return reply,
            }
        }
        self.post(url, body).await
    }
}

impl Chains for Restate {
    async fn chain(&self, steps: u64) -> Result<()> {
        expect(step_of(&self.result(&self.new_run("Chain"), steps).await?), steps)
    }
}

impl Peer for Restate {
    async fn parent(&self) -> Result<()> {
        expect(self.result(&self.new_run("Parent"), CHILDREN).await?.parse().ok(), CHILDREN)
    }

    async fn park(&self, _: usize) -> Result<impl Future<Output = Result<()>>> {
        let run = self.new_run("Gate");
        let result = tokio::spawn(self.result(&run, 0));
        Ok(async move {
            self.post(&format!("{run}/approve"), "1".into()).await?;
            expect(step_of(&result.await??), 1)
        })
    }
}

fn setting(name: &str) -> Result<String> {
    std::env::var(name).map_err(|_| format!("{name} is not set: use scripts/bench --peer restate").into())
}

#[tokio::main]
async fn main() -> Result<()> {
    let address = |name| setting(name).map(|port| format!("127.0.0.1:{port}"));
    let (service, socket) = (address("SERVICE_PORT")?, tokio::net::TcpSocket::new_v4()?);
    // Accepted connections inherit it.
    socket.set_nodelay(true)?;
    socket.bind(service.parse()?)?;
    tokio::spawn(HttpServer::new(workflows::endpoint()).serve(socket.listen(1024)?));

    let http = reqwest::Client::builder().no_proxy().build()?;
    let ingress = format!("http://{}", address("INGRESS_PORT")?);
    let peer = Arc::new(Restate { http, ingress, runs: AtomicU64::new(0) });
    let deployment = json!({"uri": format!("http://{service}")}).to_string();
    peer.once_ready(&format!("http://{}/deployments", address("ADMIN_PORT")?), deployment).await?;
    for _ in 0..20 {
        peer.once_ready(&format!("{}/run", peer.new_run("Chain")), "1".into()).await?;
    }

    let pace = Pace { seconds: setting("PEERS_SECONDS")?.parse()?, scale: 1.0 };
    let mut figures = match std::env::args().nth(1).as_deref() {
        Some("seq10") => method::throughput(&peer, 10, pace).await,
        Some("one1") => method::throughput(&peer, 1, pace).await,
        Some("latency") => method::latency(&peer, pace).await,
        Some("children") => method::children(&peer, pace).await,
        Some("wake") => method::wake(&peer, pace).await,
        Some("long") => method::long(&peer, pace).await,
        _ => Err("no such workload".into()),
    }?;
    figures["worker_rss_mb"] = method::memory_mb("VmHWM").into();
    // The versions that package.json and Cargo.toml pin.
    figures["version"] = "1.8.1 (Rust SDK 0.13.0)".into();
    println!("RESULT {figures}");
    Ok(())
}
