//! Agents and skills.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Target, ToolName};
use crate::diagnostic::{Code, Path};
use crate::reader::{Field, Mapping};
use crate::{limits, schema::Schema};

/// A parsed agent.
#[derive(Clone, Debug)]
pub struct Agent {
    /// Its model, unless that could not be read.
    pub model: Option<ModelChoice>,
    /// What it is told to do.
    pub instructions: String,
    /// Every tool that it may call. No skill adds to them.
    pub tools: Vec<ToolName>,
    /// Its skills, in the order in which the model reads them.
    pub skills: Vec<Target>,
    /// What it is told at the start.
    pub context_policy: ContextPolicy,
    /// The shape of its answer. Without it, the output is `{"text": …}`.
    pub output_schema: Option<Schema>,
}

/// An agent's model and its settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelChoice {
    /// The host's name for whoever serves it.
    pub provider: String,
    /// The provider's name for it.
    pub model: String,
    /// The sampling temperature.
    pub temperature: Option<f64>,
    /// The most tokens in one reply.
    pub max_output_tokens: Option<u32>,
}

/// Which of the host's sources brief an agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ContextPolicy {
    /// The sources.
    pub sources: Vec<ContextSource>,
    /// The size of the whole brief.
    pub max_bytes: usize,
    /// Whether the brief is built again after a wait.
    pub refresh_on_resume: bool,
}

/// One source of context.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ContextSource {
    /// The name under which the host registered it.
    pub name: String,
    /// Whether it is used. A source that is not is still checked.
    pub enabled: bool,
    /// Its options.
    pub options: Value,
    /// Where it is written.
    #[serde(skip)]
    pub path: Path,
}

/// A parsed skill.
#[derive(Clone, Debug)]
pub struct Skill {
    /// When to use it.
    pub description: String,
    /// How to do it.
    pub instructions: String,
    /// The tools that it needs its agent to have.
    pub tools: Vec<ToolName>,
}

impl Agent {
    /// The keys of an agent's configuration that [`Agent::read`] reads.
    pub const KEYS: [&str; 6] =
        ["model", "instructions", "tool_ids", "skill_ids", "context_policy", "output_schema"];

    /// Reads an agent's configuration.
    pub fn read(map: &Mapping<'_>) -> Self {
        Self {
            model: map.required("model").and_then(|model| ModelChoice::read(&model)),
            instructions: prose(map, "instructions"),
            tools: distinct(map.items("tool_ids"), ToolName::read, |tool| &tool.name),
            skills: distinct(map.items("skill_ids"), Target::read, |skill| &skill.written),
            context_policy: map
                .optional("context_policy")
                .and_then(|it| ContextPolicy::read(&it))
                .unwrap_or_default(),
            output_schema: map.optional("output_schema").and_then(|schema| Schema::read_object(&schema)),
        }
    }
}

impl Skill {
    /// The keys of a skill's configuration.
    pub const KEYS: [&str; 3] = ["description", "instructions", "tool_ids"];

    /// Reads a skill's configuration.
    pub fn read(map: &Mapping<'_>) -> Self {
        Self {
            description: prose(map, "description"),
            instructions: prose(map, "instructions"),
            tools: distinct(map.items("tool_ids"), ToolName::read, |tool| &tool.name),
        }
    }

    /// The block that follows an agent's own instructions.
    pub fn render(&self, name: &str) -> String {
        format!("\n\n## Skill: {name}\n{}\n\n{}", self.description.trim_end(), self.instructions.trim_end())
    }
}

impl ModelChoice {
    fn read(field: &Field<'_>) -> Option<Self> {
        let map = field.mapping(&["provider", "model", "temperature", "max_output_tokens"])?;
        let [provider, model] = ["provider", "model"].map(|key| Some(map.required(key)?.name()?.to_owned()));
        let temperature = map.optional("temperature").and_then(|it| it.number(0.0..=2.0));
        let max_output_tokens = map.optional("max_output_tokens").and_then(|it| it.whole(1..=1_000_000));
        Some(Self { provider: provider?, model: model?, temperature, max_output_tokens })
    }
}

impl Default for ContextPolicy {
    fn default() -> Self {
        Self { sources: Vec::new(), max_bytes: limits::PAYLOAD_BYTES, refresh_on_resume: false }
    }
}

impl ContextPolicy {
    fn read(field: &Field<'_>) -> Option<Self> {
        let map = field.mapping(&["sources", "max_bytes", "refresh_on_resume"])?;
        Some(Self {
            sources: distinct(map.items("sources"), ContextSource::read, |source| &source.name),
            max_bytes: (map.optional("max_bytes").and_then(|it| it.whole(1..=limits::DOCUMENT_BYTES)))
                .unwrap_or(Self::default().max_bytes),
            refresh_on_resume: map.optional("refresh_on_resume").and_then(|it| it.flag()).unwrap_or(false),
        })
    }
}

impl ContextSource {
    fn read(field: &Field<'_>) -> Option<Self> {
        let map = field.mapping(&["name", "enabled", "options"])?;
        let enabled = map.optional("enabled").and_then(|it| it.flag()).unwrap_or(true);
        let options = map.optional("options").map_or_else(|| json!({}), |options| options.value.clone());
        Some(Self {
            name: map.required("name")?.name()?.to_owned(),
            enabled,
            options,
            path: field.path.clone(),
        })
    }
}

fn prose(map: &Mapping<'_>, key: &str) -> String {
    map.required(key).and_then(|text| text.prose()).unwrap_or_default().to_owned()
}

fn distinct<T>(fields: Vec<Field<'_>>, read: fn(&Field<'_>) -> Option<T>, name: fn(&T) -> &String) -> Vec<T> {
    let mut seen = HashSet::new();
    let once = |field: &Field<'_>| match read(field)? {
        item if seen.insert(name(&item).clone()) => Some(item),
        _ => field.refuse(Code::Duplicate, "this is already in the list"),
    };
    fields.iter().filter_map(once).collect()
}
