//! Agents and skills: their models, tools, skills and context sources.

use std::collections::HashSet;

use agentic_core::definition::Kind;
use agentic_core::diagnostic::{Code, Diagnostic, Path};
use agentic_core::language::{Agent, ContextSource, ModelChoice, ToolName};
use agentic_core::reader::Report;

use super::{Parsed, Prover};

impl Prover<'_> {
    pub(super) fn prove_agent(&mut self, agent: &Agent, report: &Report) {
        agent.model.iter().for_each(|model| self.prove_model(model, report));
        self.prove_tools(&agent.tools, report);
        agent.context_policy.sources.iter().for_each(|source| self.prove_source(source, report));

        let own: HashSet<_> = agent.tools.iter().map(|tool| &tool.name).collect();
        for target in &agent.skills {
            let Some((definition, read)) = self.target(target, Kind::Skill, report) else { continue };
            let Parsed::Skill(skill) = &read.parsed else { continue };
            for tool in skill.tools.iter().filter(|tool| !own.contains(&tool.name)) {
                let message = format!("the skill `{}` needs the tool `{}`", definition.name, tool.name);
                report.add(|| {
                    Diagnostic::new(Code::SkillWidensTools, &target.path, message)
                        .help("add it to `tool_ids`")
                });
            }
        }
    }

    pub(super) fn prove_tools(&self, tools: &[ToolName], report: &Report) {
        let unknown = tools.iter().filter_map(|tool| self.registry.tool(&tool.name, &tool.path).err());
        unknown.for_each(|diagnostic| report.add(diagnostic));
    }

    fn prove_model(&self, choice: &ModelChoice, report: &Report) {
        if self.registry.model(&choice.provider, &choice.model).is_none() {
            let written = format!("{}/{}", choice.provider, choice.model);
            let known: Vec<_> =
                self.registry.models.iter().map(|it| format!("{}/{}", it.provider, it.model)).collect();
            report.add(|| {
                Diagnostic::new(
                    Code::UnknownModel,
                    &Path::ROOT.key("model"),
                    format!("there is no model `{written}`"),
                )
                .suggest(&written, known.iter().map(String::as_str))
            });
        }
    }

    fn prove_source(&self, source: &ContextSource, report: &Report) {
        let ContextSource { name, options, path, .. } = source;
        match self.registry.context_sources.get(name).map(|schema| schema.check(options)) {
            Some(Ok(())) => {}
            Some(Err(why)) => {
                report.error(
                    Code::InvalidArgument,
                    &path.key("options"),
                    format!("`{name}` rejects its options: {why}"),
                );
            }
            None => report.add(|| {
                Diagnostic::new(
                    Code::UnknownContextSource,
                    &path.key("name"),
                    format!("there is no context source `{name}`"),
                )
                .suggest(name, self.registry.context_sources.keys().map(String::as_str))
            }),
        }
    }
}
