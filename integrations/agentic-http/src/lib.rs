//! Agentic's HTTP API, as an axum router that a host nests in its own app.
//!
//! ```
//! use agentic_http::{Api, PREFIX, Problem};
//! use agentic_runtime::{Actor, Runtime};
//! use axum::{Router, http::request::Parts};
//!
//! /// The host's own middleware has left the caller on the request.
//! async fn caller(request: Parts) -> Result<Actor, Problem> {
//!     request.extensions.get().cloned().ok_or_else(Problem::unauthenticated)
//! }
//!
//! let runtime = Runtime::builder(agentic_store_memory::MemoryStore::new()).build()?;
//! let app: Router = Router::new().nest(PREFIX, Api::new(runtime, caller).router());
//! # Ok::<(), agentic_runtime::BuildError>(())
//! ```

mod call;
mod explorer;
mod input;
mod output;
mod problem;
mod routes;
mod seats;
mod server;
mod shapes;
mod table;
mod tokens;

use std::{sync::Arc, time::Duration};

use agentic_runtime::{Actor, Runtime};
use axum::Router;
use axum::http::request::Parts;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use tokio_util::sync::CancellationToken;

pub use explorer::explorer;
pub use problem::Problem;
pub use server::{probes, serve};
pub use tokens::Tokens;

/// Where the router is usually nested.
pub const PREFIX: &str = "/api/v1/agentic";

/// What the API holds its callers to.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The size of a request's body. The default is 4 MiB.
    pub body_bytes: usize,
    /// How many streams and waiting requests may be open. The default is 4,096.
    pub streams: usize,
    /// How many of those one organization may have. The default is 1,024.
    pub streams_per_organization: usize,
    /// How long a stream goes on before its caller is authenticated again. The default is 15 seconds.
    pub stream_recheck: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            body_bytes: 4 << 20,
            streams: 4096,
            streams_per_organization: 1024,
            stream_recheck: Duration::from_secs(15),
        }
    }
}

type Authenticate = dyn Fn(Parts) -> BoxFuture<'static, Result<Actor, Problem>> + Send + Sync;

/// The API of one runtime.
#[must_use]
pub struct Api {
    runtime: Runtime,
    authenticate: Box<Authenticate>,
    limits: Limits,
    stopping: CancellationToken,
    seats: Arc<seats::Seats>,
}

impl Api {
    /// An API that asks `authenticate` who each request is from. It asks again while a
    /// stream is open, which ends if the answer has changed.
    pub fn new<F>(runtime: Runtime, authenticate: impl Fn(Parts) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Actor, Problem>> + Send + 'static,
    {
        let (limits, stopping, seats) = Default::default();
        Self {
            runtime,
            authenticate: Box::new(move |head| authenticate(head).boxed()),
            limits,
            stopping,
            seats,
        }
    }

    /// Uses other limits.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Ends every stream and wait once this is cancelled, so that none holds up a graceful shutdown.
    pub fn until(self, stopping: CancellationToken) -> Self {
        Self { stopping, ..self }
    }

    /// Every route, and `/openapi.json`.
    pub fn router<S: Clone + Send + Sync + 'static>(self) -> Router<S> {
        routes::all().finish().with_state(Arc::new(self))
    }
}
