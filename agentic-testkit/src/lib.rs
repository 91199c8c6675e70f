//! Tests for hosts and for stores. A [`TestHost`] runs real workflows on a clock that moves only
//! when told to, and [`store_conformance!`] proves a store.
//!
//! Its methods panic where the runtime would answer an error, since that fails the test.
//!
//! ```
//! use std::time::Duration;
//!
//! use agentic_runtime::Status;
//! use agentic_testkit::TestHost;
//! use serde_json::json;
//!
//! # #[tokio::main] async fn main() {
//! let host = TestHost::new(|runtime| runtime);
//! let three_days = 3 * 24 * 3600;
//! host.apply([json!({"kind": "workflow", "name": "cool-off", "root":
//!     {"type": "wait", "id": "pause", "mode": "delay", "timeout_s": three_days}})]).await;
//!
//! let run = host.run("cool-off", json!({})).await;
//! assert_eq!(run.status(), Status::Waiting);
//! host.advance(Duration::from_secs(three_days)).await;
//! assert_eq!(host.read(run.id).await.status(), Status::Succeeded);
//! # }
//! ```

mod clock;
pub mod conformance;
mod host;
mod model;

pub use clock::ManualClock;
pub use host::TestHost;
pub use model::{ScriptedModel, ask, say};
