//! Lets Temporal schedule Agentic's runs. Temporal owns dispatch, timers and redelivery. The store
//! stays the truth, and Temporal is told nothing but ids, lanes and durations.
//!
//! ```no_run
//! use agentic_temporal::{Error, Temporal};
//!
//! async fn work(runtime: &agentic_runtime::Runtime) -> Result<(), Error> {
//!     let worker = Temporal::new("localhost:7233").namespace("agents").spawn_worker(runtime)?;
//!     worker.shutdown().await;
//!     Ok(())
//! }
//! ```

mod activities;
mod connection;
mod worker;
mod workflows;

pub use connection::{Error, Temporal};
