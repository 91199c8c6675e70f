//! Serving on a socket, for a process that is not already a web server.

use std::time::Duration;

use agentic_runtime::{Runtime, StoreError};
use axum::Router;
use axum::routing::get;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::Problem;

const HEAD_TIME: Duration = Duration::from_secs(30);
const HEAD_BYTES: usize = 64 << 10;
const PING_TIME: Duration = Duration::from_secs(2);
/// How long requests in flight may take to finish, once the server is stopping.
const GRACE: Duration = Duration::from_secs(5);

/// `/healthz`, which answers while the process lives, and `/readyz`, which does while its store
/// answers too. Neither needs a token, or shows any data.
pub fn probes(runtime: Runtime) -> Router {
    let ready = move || async move {
        let silent = |_| StoreError::Unavailable(format!("no answer in {PING_TIME:?}"));
        timeout(PING_TIME, runtime.ping()).await.map_err(silent)??;
        Ok::<_, Problem>("ready\n")
    };
    Router::new().route("/healthz", get(async || "ok\n")).route("/readyz", get(ready))
}

/// Serves an app over HTTP/1.1 until `stopping` is cancelled, and then lets requests finish.
///
/// Unlike `axum::serve`, it closes a connection that does not send a request's head in time.
pub async fn serve(mut listener: TcpListener, app: Router, stopping: CancellationToken) {
    let (connections, mut http) = (TaskTracker::new(), http1::Builder::new());
    http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIME).max_buf_size(HEAD_BYTES);
    // Axum's `accept` outlasts a spell with no free file descriptor.
    while let Some((socket, _)) = stopping.run_until_cancelled(Listener::accept(&mut listener)).await {
        // An event must not wait for the next to fill its packet.
        let _ = socket.set_nodelay(true);
        let connection = http.serve_connection(TokioIo::new(socket), TowerToHyperService::new(app.clone()));
        let stopping = stopping.child_token();
        connections.spawn(async move {
            let mut connection = std::pin::pin!(connection);
            if stopping.run_until_cancelled(connection.as_mut()).await.is_none() {
                connection.as_mut().graceful_shutdown();
                let _ = timeout(GRACE, connection).await;
            }
        });
    }
    drop(listener);
    connections.close();
    connections.wait().await;
}
