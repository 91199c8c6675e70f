//! The vocabulary of Agentic: every stored record, the rules that keep each one in shape, the
//! language of definitions, and the traits that a store implements.
//!
//! Nothing here does I/O, reads a clock or draws a random number. Hosts depend on
//! `agentic-runtime`, which re-exports what they need; stores depend on this crate alone.
//!
//! ```
//! use agentic_core::Timestamp;
//! use agentic_core::run::{Lifecycle, Status, Transition};
//!
//! let now = Timestamp::from_micros(0);
//! let running = Lifecycle::QUEUED.apply(Transition::Claim, now).ok_or("a queued run can be claimed")?;
//! assert_eq!(running.state.status(), Status::Running);
//! assert_eq!(running.apply(Transition::Admit, now), None);
//! # Ok::<(), &str>(())
//! ```

mod actor;
mod bound;
mod ceilings;
pub mod chore;
pub mod conversation;
pub mod definition;
pub mod diagnostic;
pub mod event;
pub mod funds;
mod ids;
pub mod journal;
pub mod json;
pub mod language;
pub mod legacy;
pub mod limits;
mod money;
pub mod policy;
pub mod reader;
pub mod registry;
pub mod run;
pub mod schema;
pub mod snapshot;
pub mod store;
pub mod throttle;
mod time;
pub mod trigger;
pub mod usage;
pub mod wait;
mod words;

pub use actor::{Actor, ActorKind, Identity, Principal, Scope, Scopes};
pub use bound::{Bounded, Found, bound, head};
pub use ceilings::Ceilings;
pub use ids::{DefinitionId, Digest, LeaseToken, OrganizationId, RunId, WaitId};
pub use money::Money;
pub use time::{Clock, Timestamp};
pub use words::Word;
