//! The proof that a definition can run: everything that it names exists, and fits.

mod agent;
mod arguments;
mod budgets;
mod conditions;
mod policy;
mod reach;
mod references;
mod shape;
mod snapshot;
mod sources;
mod triggers;
mod workflow;

use std::collections::HashMap;
use std::sync::Arc;

use agentic_core::definition::{DERIVED_KEYS, Definition, Kind};
use agentic_core::diagnostic::{Code, Diagnostic, Path, Subject};
use agentic_core::language::{Agent, Skill, Target, Workflow};
use agentic_core::reader::{Field, Report};
use agentic_core::registry::Registry;
use agentic_core::{Ceilings, DefinitionId, Digest};

pub(crate) use policy::prove_policy;
pub(crate) use snapshot::too_large;
pub(crate) use triggers::prove_triggers;

use crate::graph::Graph;

/// Proves definitions against one state of the graph. It parses each of them once.
pub(crate) struct Prover<'g> {
    pub graph: &'g Graph,
    pub registry: &'g Registry,
    read: HashMap<DefinitionId, Arc<Read>>,
    reach: HashMap<DefinitionId, Option<Arc<reach::Reach>>>,
}

/// A published configuration, parsed.
pub(crate) struct Read {
    pub parsed: Parsed,
    pub ceilings: Ceilings,
    /// The mistakes in its form.
    pub diagnostics: Vec<Diagnostic>,
}

pub(crate) enum Parsed {
    Workflow(Workflow),
    Agent(Agent),
    Skill(Skill),
    /// A draft, a definition that is not there, or a configuration that is not a mapping.
    Nothing,
}

pub(crate) fn subject(definition: &Definition) -> Subject {
    Subject::Definition { id: definition.id, name: definition.name.clone() }
}

impl<'g> Prover<'g> {
    pub fn new(graph: &'g Graph, registry: &'g Registry) -> Self {
        Self { graph, registry, read: HashMap::new(), reach: HashMap::new() }
    }

    /// Every mistake in a definition's published configuration.
    pub fn prove(&mut self, id: DefinitionId) -> Vec<Diagnostic> {
        let Some(definition) = self.graph.get(id) else { return Vec::new() };
        let (read, report) = (self.read(id), Report::default());
        read.diagnostics.iter().for_each(|diagnostic| report.add(|| diagnostic.clone()));
        match &read.parsed {
            Parsed::Workflow(workflow) => self.prove_workflow(definition, workflow, &report),
            Parsed::Agent(agent) => self.prove_agent(agent, &report),
            Parsed::Skill(skill) => self.prove_tools(&skill.tools, &report),
            Parsed::Nothing => {}
        }
        let frozen_bytes = match &read.parsed {
            Parsed::Skill(skill) => skill.render(&definition.name).len(),
            _ => {
                self.snapshot(definition, |_| Digest::default()).map_or(0, |it| agentic_core::json::size(&it))
            }
        };
        if let Some(message) = too_large(frozen_bytes) {
            report.error(Code::SnapshotTooLarge, &Path::ROOT, message);
        }
        report.finish().into_iter().map(|diagnostic| diagnostic.about(subject(definition))).collect()
    }

    pub fn read(&mut self, id: DefinitionId) -> Arc<Read> {
        let parse = || {
            let report = Report::default();
            let published = self.graph.get(id).and_then(|it| Some((it.kind, &it.published.as_ref()?.config)));
            let found = published.and_then(|(kind, config)| parse(kind, &report.read(config)));
            let (parsed, ceilings) = found.unwrap_or((Parsed::Nothing, Ceilings::DEFAULT));
            Arc::new(Read { parsed, ceilings, diagnostics: report.finish() })
        };
        self.read.entry(id).or_insert_with(parse).clone()
    }

    /// The active definition of this kind that a target names, parsed.
    fn target(
        &mut self,
        target: &Target,
        kind: Kind,
        report: &Report,
    ) -> Option<(&'g Definition, Arc<Read>)> {
        let refuse = |code, message: String| report.error(code, &target.path, message);
        match find(self.graph, target, report)? {
            found if found.kind != kind => {
                refuse(
                    Code::WrongKind,
                    format!("`{}` is of kind `{}`, not `{kind}`", found.name, found.kind),
                );
            }
            found if !found.is_active() => {
                refuse(
                    Code::InactiveDefinition,
                    format!("`{}` is not active: its state is `{}`", found.name, found.state()),
                );
            }
            found => return Some((found, self.read(found.id))),
        }
        None
    }
}

/// The definition that a target names. Another organization's is as absent as one that never was.
fn find<'g>(graph: &'g Graph, target: &Target, report: &Report) -> Option<&'g Definition> {
    let found = target.id().and_then(|id| graph.get(id));
    if found.is_none() {
        let Target { written, path } = target;
        report.add(|| match graph.names().filter(|name| name == written).count() {
            0 => {
                Diagnostic::new(Code::UnknownDefinition, path, format!("there is no definition `{written}`"))
                    .suggest(written, graph.names().collect::<std::collections::BTreeSet<_>>())
            }
            _ => Diagnostic::new(
                Code::AmbiguousName,
                path,
                format!("`{written}` is not the name of one published definition"),
            )
            .help("write the id of the one that you mean"),
        });
    }
    found.map(|found| &**found)
}

fn parse(kind: Kind, field: &Field<'_>) -> Option<(Parsed, Ceilings)> {
    const BUDGET: &str = "budget_defaults";
    let map = field.mapping(&match kind {
        Kind::Workflow => [&Workflow::KEYS[..], &[BUDGET], &DERIVED_KEYS].concat(),
        Kind::Agent => [&Agent::KEYS[..], &[BUDGET]].concat(),
        Kind::Skill => Skill::KEYS.to_vec(),
    })?;
    let parsed = match kind {
        Kind::Workflow => Parsed::Workflow(Workflow::read(&map)),
        Kind::Agent => Parsed::Agent(Agent::read(&map)),
        Kind::Skill => return Some((Parsed::Skill(Skill::read(&map)), Ceilings::DEFAULT)),
    };
    Some((parsed, map.required(BUDGET).map_or(Ceilings::DEFAULT, |budget| Ceilings::DEFAULT.read(&budget))))
}
