//! Capabilities: stable ids with versioned contracts, each served by one workflow per organization.

mod install;
mod manifest;
mod reconcile;

use std::sync::Arc;

use agentic_core::definition::{Binding, Contract, Definition, Kind};
use agentic_core::diagnostic::{Code, Diagnostic, Path};
use agentic_core::reader::{Field, Report};
use agentic_core::registry::Registry;
use agentic_core::schema::Schema;
use agentic_core::store::{DefinitionFilter, StoreError};
use agentic_core::{Actor, DefinitionId, Scope, Scopes, json, words};
use serde_json::json;

pub use install::{InstallReport, InstallStatus};
pub use manifest::{Manifest, ManifestError, Revision};
pub use reconcile::{Installer, Organizations, Reconciled, Swept};

use crate::prove::Prover;
use crate::staging::{Staging, Stop, check_token, transact};
use crate::{Answer, Definitions, Refusal};

const CONTRACT_BYTES: usize = 64 * 1024;
const SCHEMA_BYTES: usize = 32 * 1024;

words! {
    /// Why a capability cannot be started.
    pub enum Unavailable {
        /// The host has no such capability.
        UnknownCapability = "unknown_capability",
        /// No workflow is bound to it.
        MissingExecutor = "missing_executor",
        /// A workflow is bound to it, and none is active.
        InactiveExecutor = "inactive_executor",
        /// None is active, and one is disabled.
        DisabledExecutor = "disabled_executor",
        /// The active workflow's contract cannot be read.
        InvalidBinding = "invalid_binding",
        /// Two workflows claim it.
        DuplicateBinding = "duplicate_binding",
        /// The active workflow's stored scopes are missing or out of date.
        StaleScopes = "stale_scopes",
    }
}

/// A capability as one organization has it now.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Capability {
    /// The workflow that serves it.
    pub executor: DefinitionId,
    /// What callers rely on.
    pub contract: Contract,
    /// What a caller needs, `run.start` included.
    pub required_scopes: Scopes,
    /// Whether the actor who asked has all of those.
    pub authorized: bool,
}

impl Definitions {
    /// Every capability that the host registered, in order of id. Nothing is cached.
    pub async fn capabilities(
        &self,
        actor: &Actor,
    ) -> Result<Vec<(String, Result<Capability, Unavailable>)>, StoreError> {
        let Ok(all) = transact!(self, actor.organization, |staging| {
            let mut all = Vec::new();
            for id in &self.registry.capabilities {
                let found = staging.executor(id).await?.and_then(|executor| describe(&executor, actor));
                all.push((id.clone(), found));
            }
            Ok::<_, Stop<std::convert::Infallible>>(all)
        })?;
        Ok(all)
    }

    /// Binds an active workflow to a contract, for good: from now on neither can change. The
    /// binding serves nothing until it is [activated](Self::activate). If a manifest has installed the
    /// capability, this is forbidden.
    pub async fn bind(
        &self,
        actor: &Actor,
        id: DefinitionId,
        contract: &Contract,
        expected_updated_at: &str,
    ) -> Answer<Definition> {
        transact!(self, actor.organization, |staging| {
            let definition = staging.get_writable(id, actor).await?;
            let fresh = check_token(&definition, expected_updated_at);
            let bound = staging.bind(definition, contract).await?;
            Ok::<_, Stop>(fresh.map(|()| bound)?)
        })
    }

    /// Makes a bound workflow the one that serves its capability. If another of the organization's
    /// own does, that one stops in the same change. If a managed one does, this is forbidden.
    pub async fn activate(
        &self,
        actor: &Actor,
        id: DefinitionId,
        expected_updated_at: &str,
    ) -> Answer<Definition> {
        transact!(self, actor.organization, |staging| {
            let definition = staging.get_writable(id, actor).await?;
            let fresh = check_token(&definition, expected_updated_at);
            let active = staging.activate(definition).await?;
            Ok::<_, Stop>(fresh.map(|()| active)?)
        })
    }

    /// Stops a workflow serving its capability. Workflows that name it can still run it.
    pub async fn deactivate(&self, actor: &Actor, id: DefinitionId) -> Answer<Definition> {
        transact!(self, actor.organization, |staging| {
            let definition = staging.get_writable(id, actor).await?;
            Ok::<_, Stop>(staging.set_serving(definition, false))
        })
    }
}

fn describe(executor: &Definition, actor: &Actor) -> Result<Capability, Unavailable> {
    let published = executor.published.as_ref().ok_or(Unavailable::MissingExecutor)?;
    let (mut required_scopes, _) = published.scopes().ok_or(Unavailable::StaleScopes)?;
    required_scopes.extend([Scope::RUN_START]);
    let authorized = required_scopes.iter().all(|scope| actor.scopes.allow(scope));
    Ok(Capability {
        executor: executor.id,
        contract: executor.binding().ok_or(Unavailable::MissingExecutor)?.contract.clone(),
        authorized,
        required_scopes,
    })
}

fn serves(definition: &Definition) -> bool {
    definition.binding().is_some_and(|binding| binding.active)
}

impl Staging<'_> {
    /// Every workflow that is bound to the capability, serving or not.
    async fn bound_to(&mut self, capability: &str) -> Result<Vec<Arc<Definition>>, StoreError> {
        let mut bound = self.find(DefinitionFilter { bound: true, ..Default::default() }).await?;
        bound.retain(|it| it.binding().is_some_and(|binding| binding.contract.capability_id == capability));
        Ok(bound)
    }

    /// The workflow that serves a capability.
    pub(crate) async fn executor(
        &mut self,
        capability: &str,
    ) -> Result<Result<Arc<Definition>, Unavailable>, StoreError> {
        let registry = &self.service.registry;
        if !registry.capabilities.contains(capability) {
            return Ok(Err(Unavailable::UnknownCapability));
        }
        let bound = self.bound_to(capability).await?;
        let executor = match bound.iter().filter(|it| serves(it)).collect::<Vec<_>>()[..] {
            [one] => one.clone(),
            [] if bound.is_empty() => return Ok(Err(Unavailable::MissingExecutor)),
            [] if bound.iter().all(|it| it.is_active()) => return Ok(Err(Unavailable::InactiveExecutor)),
            [] => return Ok(Err(Unavailable::DisabledExecutor)),
            _ => return Ok(Err(Unavailable::DuplicateBinding)),
        };
        if executor.binding().is_none_or(|binding| check_contract(&binding.contract, registry).is_err()) {
            return Ok(Err(Unavailable::InvalidBinding));
        }
        self.load_trees(vec![executor.id]).await?;
        let reach = Prover::new(&self.graph, registry).reach(executor.id);
        Ok(if reach.is_stored_in(&executor) { Ok(executor) } else { Err(Unavailable::StaleScopes) })
    }

    async fn bind(&mut self, mut definition: Definition, contract: &Contract) -> Result<Definition, Stop> {
        let published = definition.published.as_mut().ok_or(Refusal::NotPublished)?;
        if definition.kind != Kind::Workflow {
            return Err(invalid(Code::WrongKind, "only a workflow can serve a capability"));
        }
        if published.binding.replace(Binding { contract: contract.clone(), active: false }).is_some() {
            return Err(invalid(
                Code::DefinitionBound,
                "this workflow is bound already, and a binding never changes",
            ));
        }
        check_contract(contract, &self.service.registry).map_err(Refusal::Invalid)?;
        for other in self.bound_to(&contract.capability_id).await? {
            match (other.managed, definition.managed) {
                (true, false) => return Err(Refusal::Forbidden.into()),
                // It is disabled, or the installer would have reported a conflict.
                (false, true) => {}
                _ if other.binding().is_some_and(|it| redefines(&it.contract, contract)) => {
                    return Err(invalid(
                        Code::InvalidValue,
                        "a change of schema needs a new contract version",
                    ));
                }
                _ => {}
            }
        }
        let definition = self.put(definition);
        self.prove_executor(&definition).await?;
        Ok(definition)
    }

    async fn activate(&mut self, definition: Definition) -> Result<Definition, Stop> {
        let Some(Binding { contract, .. }) = definition.binding() else {
            return Err(invalid(Code::UnknownCapability, "this definition is bound to no capability"));
        };
        check_contract(contract, &self.service.registry).map_err(Refusal::Invalid)?;
        self.prove_executor(&definition).await?;
        for other in self.bound_to(&contract.capability_id).await?.iter().filter(|it| it.id != definition.id)
        {
            if other.managed && !definition.managed && serves(other) {
                return Err(Refusal::Forbidden.into());
            }
            self.set_serving(Definition::clone(other), false);
        }
        Ok(self.set_serving(definition, true))
    }

    async fn prove_executor(&mut self, definition: &Definition) -> Result<(), Stop> {
        if !definition.is_active() {
            return Err(invalid(Code::InactiveDefinition, "a disabled workflow cannot serve a capability"));
        }
        self.prove_stored(definition.id).await
    }

    fn set_serving(&mut self, mut definition: Definition, serving: bool) -> Definition {
        match definition.published.as_mut().and_then(|published| published.binding.as_mut()) {
            Some(binding) if binding.active != serving => {
                binding.active = serving;
                self.put(definition)
            }
            _ => definition,
        }
    }
}

/// Whether two contracts give one version two meanings. Nothing can prove two schemas alike in
/// meaning, so they must be equal.
fn redefines(a: &Contract, b: &Contract) -> bool {
    a.contract_version == b.contract_version
        && (&a.input_schema, &a.output_schema) != (&b.input_schema, &b.output_schema)
}

fn invalid(code: Code, message: &str) -> Stop {
    Refusal::Invalid(vec![Diagnostic::new(code, &Path::ROOT, message)]).into()
}

fn check_contract(contract: &Contract, registry: &Registry) -> Result<(), Vec<Diagnostic>> {
    let closed_schema = |field: Field<'_>| match field.value {
        schema if json::fault(schema).is_some() || json::size(schema) > SCHEMA_BYTES => field.refuse(
            Code::LimitExceeded,
            format!("a contract's schema is at most {SCHEMA_BYTES} bytes, and 64 deep"),
        ),
        schema if schema["additionalProperties"] != false => {
            field.refuse(Code::InvalidSchema, "a contract's schema must have `additionalProperties: false`")
        }
        _ => Schema::read_object(&field),
    };
    Report::strict(&json!(contract), |field| {
        let map = field.entries()?;
        let id = &contract.capability_id;
        if !registry.capabilities.contains(id) {
            field.report.add(|| {
                Diagnostic::new(
                    Code::UnknownCapability,
                    &field.path.key("capability_id"),
                    format!("there is no capability `{id}`"),
                )
                .suggest(id, registry.capabilities.iter().map(String::as_str))
            });
        }
        map.get("contract_version")?.whole(1..=i32::MAX);
        map.get("name")?.name();
        map.get("description")?.prose();
        closed_schema(map.get("input_schema")?);
        closed_schema(map.get("output_schema")?);
        if json::size(field.value) > CONTRACT_BYTES {
            return field
                .refuse(Code::LimitExceeded, format!("a contract is at most {CONTRACT_BYTES} bytes"));
        }
        Some(())
    })
}
