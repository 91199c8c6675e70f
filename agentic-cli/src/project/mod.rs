//! A project folder: `agentic.yaml`, and the files under `definitions/`.

mod config;
mod contract;
mod files;
mod models;
mod problem;
mod servers;
mod store;
mod tools;

use std::sync::Arc;

use agentic_runtime::core::diagnostic::{Code, Diagnostic, Subject};
use agentic_runtime::definitions::{Applied, Refusal, Settings};
use agentic_runtime::{Actor, Builder, Document, ModelSpec, OrganizationId, Runtime, Store};
use agentic_store_memory::MemoryStore;
use serde_json::json;

pub use files::read_json;
pub use problem::Problem;
pub use store::{backend, existing_store, store, store_exists};

use crate::arguments::Options;
use crate::outcome::{Failure, Outcome};
use crate::view::{Stream, note, plain};
use config::Config;
use files::File;

const CONFIG: &str = "agentic.yaml";

/// Whoever can reach the store can do anything in it, so the command's actor holds every scope.
pub fn actor(options: &Options) -> Actor {
    let organization =
        options.organization.parse().unwrap_or_else(|_| OrganizationId::from_name(&options.organization));
    Actor::user(organization, &options.actor).with_scopes(["*"])
}

pub struct Published {
    pub definitions: Vec<Applied>,
    pub policy_changed: bool,
    pub triggers_changed: bool,
}

pub struct Project<'o> {
    options: &'o Options,
    config_file: Option<File>,
    config: Config,
    definitions: Vec<File>,
    /// What is wrong before any definition is proved.
    problems: Vec<Problem>,
    /// Whether the servers' tools could not be listed.
    serverless: bool,
    /// Where models' text goes as it streams in.
    pub stream: Option<Stream>,
}

impl<'o> Project<'o> {
    /// Reads the host's part alone, which is all that a worker needs.
    pub fn host(options: &'o Options) -> Outcome<Self> {
        let (folder, mut problems) = (&options.folder, Vec::new());
        if !folder.join(CONFIG).exists() && !folder.join("definitions").is_dir() {
            let message = format!(
                "`{}` is not a project folder: it has neither {CONFIG} nor definitions/; `agentic init` makes one",
                folder.display()
            );
            return Err(Failure::refused("no_project", message));
        }
        let read = folder.join(CONFIG).exists().then(|| File::read(folder, CONFIG.as_ref()));
        let config_file = read.and_then(|read| read.map_err(|problem| problems.push(*problem)).ok());
        if config_file.is_none() && folder.join("agentic.yml").exists() {
            problems.push(Problem::of_file(
                &folder.join("agentic.yml"),
                Code::InvalidValue,
                format!("this file must be named {CONFIG}"),
            ));
        }
        let (config, mistakes) =
            config_file.as_ref().map(|file| Config::read(file.document.value())).unwrap_or_default();
        problems
            .extend(mistakes.into_iter().map(|mistake| Problem::new(mistake, config_file.as_ref(), None)));
        Ok(Self {
            options,
            config_file,
            config,
            definitions: Vec::new(),
            problems,
            serverless: false,
            stream: None,
        })
    }

    /// Reads the whole folder.
    pub fn load(options: &'o Options) -> Outcome<Self> {
        let mut project = Self::host(options)?;
        for read in files::definitions(&options.folder) {
            read.map_or_else(
                |problem| project.problems.push(*problem),
                |file| project.definitions.push(file),
            );
        }
        Ok(project)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.definitions.iter().filter_map(|file| file.document.value()["name"].as_str())
    }

    pub fn require_clean(&mut self) -> Outcome<()> {
        if self.problems.is_empty() {
            Ok(())
        } else {
            Err(Failure::Invalid(std::mem::take(&mut self.problems)))
        }
    }

    /// Makes it a mistake that a model which one of the folder's agents names has no key.
    pub fn require_keys(&mut self) {
        let chosen = || self.definitions.iter().map(|file| &file.document.value()["model"]);
        let is_used = |spec: &ModelSpec| {
            chosen().any(|it| it["provider"] == *spec.provider && it["model"] == *spec.model)
        };
        let unset =
            self.config.models.iter().filter(|it| is_used(&it.spec)).filter_map(|it| it.unset_key.clone());
        self.problems.extend(unset.map(|mistake| Problem::new(mistake, self.config_file.as_ref(), None)));
    }

    /// A worker cannot know which models its runs will need.
    pub fn warn_of_unset_keys(&self) {
        for (spec, unset) in
            self.config.models.iter().filter_map(|it| Some((&it.spec, it.unset_key.as_ref()?)))
        {
            note(plain(&format!(
                "Any turn of `{}/{}` will fail: {}.",
                spec.provider, spec.model, unset.message
            )));
        }
    }

    /// A runtime on a store that is then thrown away. If a server fails, the files' own mistakes come first.
    async fn scratch_runtime(&mut self) -> Outcome<Runtime> {
        let failure = match self.runtime(Arc::new(MemoryStore::new())).await {
            Err(failure) => failure,
            runtime => return runtime,
        };
        self.config.servers.clear();
        self.serverless = true;
        self.publish(&self.runtime(Arc::new(MemoryStore::new())).await?).await.and(Err(failure))
    }

    pub async fn runtime(&self, store: Arc<dyn Store>) -> Outcome<Runtime> {
        let listen =
            |builder: Builder, stream: Stream| builder.on_text(move |call, text| stream.push(call, text));
        self.config
            .register(self.stream.clone().into_iter().fold(Builder::new(store), listen), self.options)
            .await?
            .build()
            .map_err(|error| Failure::refused("invalid", error))
    }

    /// Proves the folder by publishing it to a store that is then thrown away.
    pub async fn check(&mut self) -> Outcome<Vec<Applied>> {
        let scratch = self.scratch_runtime().await?;
        self.publish(&scratch).await
    }

    /// Publishes the folder to its real store. A folder with mistakes does not even create one.
    pub async fn apply(&mut self) -> Outcome<(Runtime, Published)> {
        let scratch = self.scratch_runtime().await?;
        if !self.problems.is_empty() || !store_exists(self.options) {
            self.publish(&scratch).await?;
        }
        let (store, organization) = (store(self.options).await?, actor(self.options).organization);
        let settings =
            async || Outcome::Ok((store.policy(organization).await?.0, store.triggers(organization).await?));
        let (runtime, before) = (self.runtime(store.clone()).await?, settings().await?);
        let (definitions, after) = (self.publish(&runtime).await?, settings().await?);
        Ok((
            runtime,
            Published {
                definitions,
                policy_changed: after.0 != before.0,
                triggers_changed: after.1 != before.1,
            },
        ))
    }

    async fn publish(&mut self, runtime: &Runtime) -> Outcome<Vec<Applied>> {
        let documents: Vec<Document> = self.definitions.iter().map(|file| file.document.clone()).collect();
        let none = self.is_triggered(runtime).await?.then(|| json!([]));
        let triggers = self.config.triggers.as_ref().or(none.as_ref());
        let settings = Settings { policy: self.config.policy.as_ref(), triggers };
        let applied = match runtime
            .definitions()
            .apply_with(&actor(self.options), &documents, settings)
            .await?
        {
            Ok(applied) => applied,
            Err(Refusal::Invalid(mistakes)) => {
                let found: Vec<_> =
                    mistakes.into_iter().filter(|it| !self.is_an_echo(it)).map(|it| self.place(it)).collect();
                self.problems.extend(found);
                self.problems.sort_by(|a, b| a.order().cmp(&b.order()));
                Vec::new()
            }
            Err(refusal) => return self.require_clean().and(Err(Failure::refused(refusal.code(), refusal))),
        };
        self.require_clean().map(|()| applied)
    }

    /// Whether a stored trigger starts one of the folder's definitions. If so, a file that lists none has had them deleted.
    async fn is_triggered(&self, runtime: &Runtime) -> Outcome<bool> {
        let (definitions, actor) = (runtime.definitions(), actor(self.options));
        for trigger in definitions.triggers(&actor).await?.unwrap_or_default() {
            if let Ok(id) = serde_json::from_value(trigger.config["definition"].clone())
                && let Some(started) = definitions.get(&actor, id).await?
                && self.names().any(|name| name == started.name)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether a name may be unknown only because the file or the server that gives it could not be read.
    fn is_an_echo(&self, mistake: &Diagnostic) -> bool {
        let in_config = |problem: &Problem| problem.file.as_ref().is_some_and(|file| file.ends_with(CONFIG));
        match mistake.code {
            Code::UnknownTool if self.serverless => true,
            Code::UnknownTool | Code::UnknownModel => {
                self.problems.iter().any(in_config) && !self.config.is_whole
            }
            Code::UnknownDefinition => !self.problems.iter().all(in_config),
            _ => false,
        }
    }

    fn place(&self, mistake: Diagnostic) -> Problem {
        match mistake.subject {
            Some(Subject::Document { index, .. }) => Problem::new(mistake, self.definitions.get(index), None),
            Some(Subject::Policy) => Problem::new(mistake, self.config_file.as_ref(), Some("policy")),
            Some(Subject::Triggers) => Problem::new(mistake, self.config_file.as_ref(), Some("triggers")),
            _ => Problem::new(mistake, None, None),
        }
    }
}
