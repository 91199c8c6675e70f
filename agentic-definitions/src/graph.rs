//! The part of an organization's definitions that one operation has in hand.

use std::collections::HashMap;
use std::sync::Arc;

use agentic_core::DefinitionId;
use agentic_core::definition::Definition;

/// Definitions by id. A copy is cheap, so a publish keeps one from before its change and one after.
#[derive(Clone, Default)]
pub(crate) struct Graph(HashMap<DefinitionId, Arc<Definition>>);

impl Graph {
    pub fn get(&self, id: DefinitionId) -> Option<&Arc<Definition>> {
        self.0.get(&id)
    }

    pub fn insert(&mut self, definition: Definition) -> Arc<Definition> {
        self.share(Arc::new(definition))
    }

    pub fn share(&mut self, definition: Arc<Definition>) -> Arc<Definition> {
        self.0.insert(definition.id, definition.clone());
        definition
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.values().map(|definition| definition.name.as_str())
    }
}
