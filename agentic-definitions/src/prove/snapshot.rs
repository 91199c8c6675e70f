//! What one definition is, once frozen.

use agentic_core::definition::{CapabilityVersion, Definition};
use agentic_core::language::{Agent, Workflow};
use agentic_core::snapshot::{Body, Snapshot, ToolContract};
use agentic_core::{DefinitionId, Digest, limits};
use serde_json::Value;

use super::{Parsed, Prover};

impl Prover<'_> {
    /// One definition's snapshot. Publishing measures the very thing that a start later freezes.
    pub fn snapshot(
        &mut self,
        definition: &Definition,
        digest_of: impl Fn(DefinitionId) -> Digest,
    ) -> Result<Snapshot, String> {
        let (read, reach) = (self.read(definition.id), self.reach(definition.id));
        if let Some(mistake) = read.diagnostics.first() {
            return Err(mistake.to_string());
        }
        let body = match &read.parsed {
            Parsed::Workflow(workflow) => self.workflow_body(definition, workflow, digest_of)?,
            Parsed::Agent(agent) => self.agent_body(agent)?,
            Parsed::Skill(_) | Parsed::Nothing => {
                return Err("it is not a published agent or workflow".into());
            }
        };
        let capability = definition.binding().map(|binding| CapabilityVersion {
            capability_id: binding.contract.capability_id.clone(),
            contract_version: binding.contract.contract_version,
        });
        Ok(Snapshot {
            definition_id: definition.id,
            name: definition.name.clone(),
            capability,
            ceilings: read.ceilings,
            required_scopes: reach.required.clone(),
            declared_scopes: reach.declared.clone(),
            body,
        })
    }

    fn workflow_body(
        &self,
        definition: &Definition,
        workflow: &Workflow,
        digest_of: impl Fn(DefinitionId) -> Digest,
    ) -> Result<Body, String> {
        for tool in workflow.tools() {
            self.registry.tool(&tool.name, &tool.path).map_err(|unknown| unknown().message)?;
        }
        let published = definition.published.as_ref().map_or(&Value::Null, |it| &it.config);
        let config =
            Workflow::KEYS.into_iter().filter_map(|key| Some((key, published.get(key)?.clone()))).collect();
        Ok(Body::Workflow {
            config,
            children: definition.referenced_ids().iter().map(|&id| (id, digest_of(id))).collect(),
        })
    }

    fn agent_body(&mut self, agent: &Agent) -> Result<Body, String> {
        let mut model = agent.model.clone().ok_or("it has no model")?;
        let spec = self.registry.model(&model.provider, &model.model);
        let spec = spec.ok_or_else(|| format!("there is no model `{}/{}`", model.provider, model.model))?;
        model.max_output_tokens.get_or_insert(spec.max_output_tokens);

        let mut instructions = agent.instructions.trim_end().to_owned();
        for target in &agent.skills {
            let found = target.id().and_then(|id| Some((self.graph.get(id)?, self.read(id))));
            match found.as_ref().map(|(definition, read)| (definition, &read.parsed)) {
                Some((definition, Parsed::Skill(skill))) => instructions += &skill.render(&definition.name),
                _ => return Err(format!("its skill {} is gone", target.written)),
            }
        }
        let mut tools = Vec::new();
        for tool in &agent.tools {
            let spec = self.registry.tool(&tool.name, &tool.path).map_err(|unknown| unknown().message)?;
            tools.push(ToolContract {
                name: spec.name.clone(),
                description: spec.description.clone(),
                input_schema: spec.input_schema.json().clone(),
                side_effects: spec.side_effects,
            });
        }
        let output_schema = agent.output_schema.clone().map(Value::from);
        Ok(Body::Agent {
            model,
            instructions,
            tools,
            context_policy: agent.context_policy.clone(),
            output_schema,
        })
    }
}

pub(crate) fn too_large(bytes: usize) -> Option<String> {
    (bytes > limits::SNAPSHOT_BYTES)
        .then(|| format!("frozen, this is {bytes} bytes, and the limit is {}", limits::SNAPSHOT_BYTES))
}
