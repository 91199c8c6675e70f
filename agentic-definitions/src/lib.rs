//! The life of agents, workflows and skills: drafts, the proof at publish, forks, frozen snapshots
//! and capabilities.
//!
//! Every write reads what it needs, decides, and then asks the store for one atomic change that
//! holds only if nothing else in the organization changed meanwhile. So writes are serial, and a
//! refusal leaves nothing behind. The time comes from the store, and ids from the caller.
//!
//! ```
//! use agentic_definitions::Document;
//!
//! let document = Document::parse("kind: skill\nname: tone\nanswer: no\n")?;
//! assert_eq!(document.value()["answer"], "no");
//! # Ok::<(), agentic_definitions::SyntaxError>(())
//! ```

mod apply;
mod apply_triggers;
mod capability;
mod document;
mod fork;
mod freeze;
mod graph;
mod lifecycle;
mod links;
mod prove;
mod publish;
mod refusal;
mod staging;
mod trigger;

use std::sync::Arc;

use agentic_core::registry::Registry;
use agentic_core::store::DefinitionStore;
use uuid::Uuid;

pub use apply::{Applied, ApplyEffect, Settings};
pub use capability::{
    Capability, InstallReport, InstallStatus, Installer, Manifest, ManifestError, Organizations, Reconciled,
    Revision, Swept, Unavailable,
};
pub use document::{Document, SyntaxError, decode_text};
pub use freeze::{FrozenTree, Selector, Unrunnable};
pub use lifecycle::{ListQuery, Saved};
pub use publish::Referrers;
pub use refusal::{Answer, Refusal};
pub use trigger::{Firing, Schedule, Trigger};

/// The service through which every definition is read and written.
#[derive(Clone)]
pub struct Definitions {
    store: Arc<dyn DefinitionStore>,
    registry: Arc<Registry>,
    new_id: fn() -> Uuid,
}

impl Definitions {
    /// A service that proves definitions against a registry, and names new ones by `new_id`.
    pub fn new(store: Arc<dyn DefinitionStore>, registry: Arc<Registry>, new_id: fn() -> Uuid) -> Self {
        Self { store, registry, new_id }
    }
}
