//! A snapshot, parsed once for all the runs of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use agentic_core::language::{ContextPolicy, ContextSource, ModelChoice, Target, Workflow};
use agentic_core::reader::Report;
use agentic_core::registry::{ModelSpec, Registry};
use agentic_core::schema::Schema;
use agentic_core::snapshot::{Body, Snapshot, ToolContract};
use agentic_core::{DefinitionId, Digest, json};

/// Something stored that this release cannot make sense of, most likely because a newer one wrote it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a release that can read this run's {0}")]
pub struct Unreadable(pub(crate) &'static str);

/// What a run executes, with all that its children would.
#[derive(Debug)]
pub struct Program {
    /// The hash of the snapshot.
    pub digest: Digest,
    /// The snapshot.
    pub snapshot: Snapshot,
    /// An agent has an empty one.
    pub(crate) workflow: Workflow,
    pub(crate) agent: Option<Agent>,
    children: BTreeMap<DefinitionId, Arc<Program>>,
}

#[derive(Debug)]
pub(crate) struct Agent {
    pub model: ModelChoice,
    pub max_output_tokens: u32,
    /// The system block with no brief, and where in it a brief goes.
    pub system: Arc<str>,
    brief_at: usize,
    pub tools: Arc<[ToolContract]>,
    pub context: ContextPolicy,
    pub output_schema: Option<Schema>,
}

impl Agent {
    fn read(body: Body) -> Option<Self> {
        let Body::Agent { model, instructions, tools, context_policy, output_schema } = body else {
            return None;
        };
        let shape = output_schema.clone().map(|schema| {
            let schema = json::canonical(schema);
            format!("\n\n## Answer\nGive your final answer as JSON alone, to fit this JSON Schema:\n{schema}")
        });
        Some(Self {
            max_output_tokens: model.max_output_tokens?,
            model,
            brief_at: instructions.len(),
            system: (instructions + &shape.unwrap_or_default()).into(),
            tools: tools.into(),
            context: context_policy,
            output_schema: output_schema.map(Schema::try_from).transpose().ok()?,
        })
    }

    pub fn model<'r>(&self, registry: &'r Registry) -> Option<&'r ModelSpec> {
        registry.model(&self.model.provider, &self.model.model)
    }

    pub fn tool(&self, name: &str) -> Option<&ToolContract> {
        self.tools.iter().find(|tool| tool.name == name)
    }

    pub fn sources(&self) -> impl Iterator<Item = &ContextSource> {
        self.context.sources.iter().filter(|source| source.enabled)
    }

    pub fn system_with(&self, brief: &str) -> Arc<str> {
        let (instructions, shape) = self.system.split_at(self.brief_at);
        [instructions, brief, shape].concat().into()
    }

    fn missing(&self, registry: &Registry) -> Option<String> {
        if self.model(registry).is_none() {
            return Some(format!("the model `{}/{}`", self.model.provider, self.model.model));
        }
        let unknown = self.sources().find(|source| !registry.context_sources.contains_key(&source.name));
        unknown.map(|source| format!("the context source `{}`", source.name))
    }
}

impl Program {
    /// Parses a snapshot, given the program of each child that it names.
    pub fn new(
        digest: Digest,
        snapshot: Snapshot,
        children: BTreeMap<DefinitionId, Arc<Program>>,
    ) -> Result<Self, Unreadable> {
        let read = match &snapshot.body {
            Body::Workflow { config, .. } => {
                let workflow =
                    Report::strict(config, |it| Some(Workflow::read(&it.mapping(&Workflow::KEYS)?)));
                workflow.ok().map(|workflow| (workflow, None))
            }
            body => Agent::read(body.clone()).map(|agent| (Workflow::default(), Some(agent))),
        };
        let (workflow, agent) = read.ok_or(Unreadable("snapshot"))?;
        Ok(Self { digest, snapshot, workflow, agent, children })
    }

    /// What a process with this registry lacks to advance a run of it.
    pub fn missing(&self, registry: &Registry) -> Option<String> {
        let of_agent = self.agent.iter().flat_map(|agent| &*agent.tools).map(|tool| &tool.name);
        let mut tools = self.workflow.tools().map(|tool| &tool.name).chain(of_agent);
        let unknown = tools.find(|&name| !registry.tools.contains_key(name));
        unknown.map(|name| format!("the tool `{name}`")).or_else(|| self.agent.as_ref()?.missing(registry))
    }

    /// The same, for it and for every run that it could start.
    pub fn missing_in_tree(&self, registry: &Registry) -> Option<String> {
        self.missing(registry)
            .or_else(|| self.children.values().find_map(|child| child.missing_in_tree(registry)))
    }

    /// The program of a child that it starts, by the hash of its snapshot.
    pub fn child_with(&self, digest: Digest) -> Option<&Arc<Self>> {
        self.children.values().find(|child| child.digest == digest)
    }

    pub(crate) fn child(&self, target: &Target) -> Option<&Arc<Self>> {
        self.children.get(&target.id()?)
    }
}
