//! What may run.

mod apply;
mod capabilities;
mod documents;
mod extensions;
mod forks;
mod graph;
mod lifecycle;
mod limits;
mod manifests;
mod nodes;
mod references;
mod snapshots;

use agentic_core::definition::{Definition, DefinitionState, Kind};
use agentic_core::diagnostic::Diagnostic;
use agentic_core::store::Change;
use agentic_definitions::{Answer, Referrers, Refusal};
use agentic_runtime::{Actor, DefinitionId, OrganizationId};
use serde_json::{Value, json};

use crate::build::*;
use crate::world::{Ending, Process};
pub use capabilities::contract;

fn mistakes<T: std::fmt::Debug>(answer: Answer<T>) -> Vec<Diagnostic> {
    match answer.unwrap() {
        Err(Refusal::Invalid(found)) => found,
        other => panic!("expected mistakes, got {other:?}"),
    }
}

/// Each mistake as its code and its path.
fn brief<T: std::fmt::Debug>(answer: Answer<T>) -> Vec<String> {
    mistakes(answer).iter().map(|it| format!("{} {}", it.code, it.path).trim().to_owned()).collect()
}

fn refusal<T: std::fmt::Debug>(answer: Answer<T>) -> Refusal {
    answer.unwrap().unwrap_err()
}

fn platform() -> Actor {
    Actor::machine(OrganizationId::PLATFORM, "deploy").with_scopes(["*"])
}

impl Process {
    async fn ids<const N: usize>(&self, actor: &Actor, documents: [Value; N]) -> [DefinitionId; N] {
        let applied = self.definitions().apply(actor, documents).await.unwrap().unwrap();
        std::array::from_fn(|at| applied[at].id)
    }

    async fn published<const N: usize>(&self, documents: [Value; N]) -> [DefinitionId; N] {
        self.ids(&self.admin, documents).await
    }

    /// What is wrong with some documents.
    async fn refused(&self, documents: impl IntoIterator<Item = Value>) -> Vec<String> {
        brief(self.definitions().apply(&self.admin, documents).await)
    }

    async fn get(&self, id: DefinitionId) -> Definition {
        self.definitions().get(&self.admin, id).await.unwrap().expect("the definition exists")
    }

    /// A draft of a document, with a budget.
    async fn draft(&self, mut document: Value) -> Definition {
        let [kind, name] = ["kind", "name"].map(|key| document.as_object_mut().unwrap().remove(key).unwrap());
        let kind: Kind = serde_json::from_value(kind).unwrap();
        let config = if kind == Kind::Skill { document } else { document.with("budget_defaults", json!({})) };
        self.definitions()
            .create_draft(&self.admin, kind, name.as_str().unwrap(), config)
            .await
            .unwrap()
            .unwrap()
    }

    async fn edit(&self, id: DefinitionId, patch: Value) -> Definition {
        self.definitions()
            .update_draft(&self.admin, id, patch, &self.get(id).await.token())
            .await
            .unwrap()
            .unwrap()
            .definition
    }

    async fn publish(&self, id: DefinitionId) -> Answer<Definition> {
        self.definitions().publish(&self.admin, id, &self.get(id).await.token()).await
    }

    async fn republish(&self, id: DefinitionId, patch: Value) -> Answer<Definition> {
        self.edit(id, patch).await;
        self.publish(id).await
    }

    async fn disable(&self, id: DefinitionId) -> Answer<Definition> {
        self.definitions().disable(&self.admin, id).await
    }

    async fn enable(&self, id: DefinitionId) -> Answer<Definition> {
        self.definitions().enable(&self.admin, id).await
    }

    async fn scopes(&self, id: DefinitionId) -> Value {
        json!(self.get(id).await.published.unwrap().scopes())
    }

    /// Writes a row behind the service's back, as a bad seed would.
    async fn tamper(&self, definition: Definition) {
        let organization = definition.organization_id;
        let expected = self.store.epochs(organization).await.unwrap().0;
        assert!(
            self.store
                .change(organization, &Change { expected, put: vec![definition], ..Change::default() })
                .await
                .unwrap()
        );
    }
}
