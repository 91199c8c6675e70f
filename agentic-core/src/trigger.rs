//! The stored form of a trigger. `agentic-definitions` reads its configuration.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use uuid::Uuid;

use crate::Scopes;

/// A trigger that was proved and applied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredTrigger {
    /// It lasts for as long as the trigger's name and schedule do, and names its chore.
    pub id: Uuid,
    /// As it was written, but with its definition's id.
    pub config: Value,
    /// The scopes of whoever applied it. Its runs start with these.
    pub scopes: Scopes,
}
