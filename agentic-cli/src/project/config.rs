//! `agentic.yaml`: what a Rust host would register in code.

use std::ffi::{OsStr, OsString};
use std::{sync::Arc, time::Duration};

use agentic_runtime::core::diagnostic::Diagnostic;
use agentic_runtime::core::limits::CALL_SECONDS;
use agentic_runtime::core::reader::Report;
use agentic_runtime::core::registry::ToolSpec;
use agentic_runtime::{Builder, SideEffects, Tool};
use futures_util::future::try_join_all;
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use super::models::{ServedModel, read_model};
use super::servers::{McpServer, read_server};
use super::tools::{read_tool, seconds};
use crate::arguments::Options;
use crate::command_tool::{self, Surroundings};
use crate::outcome::{Failure, Outcome};

#[derive(Default)]
pub struct Config {
    tools: Vec<(ToolSpec, Arc<[String]>)>,
    pub models: Vec<ServedModel>,
    pub servers: Vec<McpServer>,
    server_tools: OnceCell<Vec<Tool>>,
    /// Without one, the stored policy stays as it is.
    pub policy: Option<Value>,
    pub triggers: Option<Value>,
    retention: Option<Duration>,
    lease: Option<Duration>,
    slots: Option<usize>,
    /// Whether every tool, model and server in the file is among those above.
    pub is_whole: bool,
}

impl Config {
    pub fn read(document: &Value) -> (Self, Vec<Diagnostic>) {
        let (report, empty) = (Report::default(), json!({}));
        let mut config = Self::default();
        let keys = ["tools", "models", "mcp_servers", "policy", "triggers", "worker"];
        if let Some(map) = report.read(if document.is_null() { &empty } else { document }).mapping(&keys) {
            let [tools, models, servers] = ["tools", "models", "mcp_servers"].map(|key| map.items(key));
            for field in &tools {
                config.tools.extend(read_tool(field, &config.tools));
            }
            config.models = models.iter().filter_map(read_model).collect();
            config.servers = servers.iter().filter_map(read_server).collect();
            config.is_whole = config.tools.len() == tools.len()
                && config.models.len() == models.len()
                && config.servers.len() == servers.len()
                && map.iter().all(|(key, _)| keys.contains(&key));
            config.policy = map.optional("policy").map(|policy| policy.value.clone());
            config.triggers = map.optional("triggers").map(|triggers| triggers.value.clone());
            if let Some(worker) = map
                .optional("worker")
                .and_then(|worker| worker.mapping(&["lease_s", "slots", "retention_days"]))
            {
                config.lease = seconds(&worker, "lease_s", 0.1, CALL_SECONDS);
                let days = worker.optional("retention_days").and_then(|days| days.whole(1..=36_500u64));
                config.retention = days.map(|days| Duration::from_secs(days * 24 * 3600));
                config.slots = worker.optional("slots").and_then(|slots| slots.whole(1..=1_000_000));
            }
        }
        (config, report.finish())
    }

    pub async fn register(&self, mut builder: Builder, options: &Options) -> Outcome<Builder> {
        let folder = std::path::absolute(&options.folder).map_err(|error| Failure::failed("io", error))?;
        let surroundings =
            Arc::new(Surroundings { folder, hidden_variables: self.secret_variables(options) });
        for (spec, argv) in &self.tools {
            let (surroundings, argv) = (surroundings.clone(), argv.clone());
            let reads = spec.side_effects == SideEffects::Read;
            let handler = move |call, arguments| {
                command_tool::call(surroundings.clone(), argv.clone(), reads, call, arguments)
            };
            builder =
                builder.tool(Tool::untyped(&spec.name, json!({}), handler).with(|it| it.clone_from(spec)));
        }

        let connect = async || {
            let listed = try_join_all(self.servers.iter().map(|server| server.tools(surroundings.clone())));
            listed.await.map(|tools| tools.concat())
        };
        builder =
            self.server_tools.get_or_try_init(connect).await?.iter().cloned().fold(builder, Builder::tool);
        builder = self
            .models
            .iter()
            .fold(builder, |builder, it| builder.model(it.spec.clone(), it.endpoint.clone()));
        builder = self.retention.into_iter().fold(builder, Builder::retention);
        // Each call is a process, so the command holds fewer runs at once than a Rust host does.
        Ok(self.lease.into_iter().fold(builder.slots(self.slots.unwrap_or(32)), Builder::lease))
    }

    /// The variables that hold the database's address, a model's key or a server's token, under whatever name.
    fn secret_variables(&self, options: &Options) -> Vec<OsString> {
        let keys = self.models.iter().filter_map(|model| model.key_variable.as_deref());
        let keys = keys.chain(self.servers.iter().filter_map(|server| server.token_variable.as_deref()));
        let password = options.database_url.as_ref().map(|_| "PGPASSWORD");
        let named: Vec<_> = keys
            .chain(password)
            .chain(["AGENTIC_DATABASE_URL", crate::temporal::KEY_VARIABLE])
            .chain(crate::telemetry::SECRETS)
            .collect();
        let secrets: Vec<_> = named
            .iter()
            .filter_map(std::env::var_os)
            .chain(options.database_url.as_ref().map(OsString::from))
            .collect();
        std::env::vars_os()
            .filter(|(_, value)| secrets.iter().any(|secret| holds(value, secret)))
            .map(|(name, _)| name)
            .collect()
    }
}

/// A secret too short to be told from ordinary text counts only as a whole value.
fn holds(value: &OsStr, secret: &OsStr) -> bool {
    match secret.len() {
        0 => false,
        1..12 => value == secret,
        _ => value.to_string_lossy().contains(&*secret.to_string_lossy()),
    }
}
