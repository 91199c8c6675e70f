//! The examples' own definitions, policies and tool contracts, on scripted models and services.

mod invoices;
mod outreach;
mod research;
mod support;

use std::{ops::Deref, path::Path, sync::Arc, time::Duration};

use agentic_runtime::conversation::{Message, Price, Prompt};
use agentic_runtime::{Document, ModelSpec, Status, Tool, ToolError, Verdict};
use agentic_testkit::{ScriptedModel, ask, say};
use parking_lot::Mutex;
use serde_json::{Value, from_value, json};

use crate::world::{DAY, Ending, Process, World};

struct Example {
    process: Process,
    /// The tool and the arguments of each call that succeeded.
    calls: Arc<Mutex<Vec<(String, Value)>>>,
}

impl Deref for Example {
    type Target = Process;

    fn deref(&self) -> &Process {
        &self.process
    }
}

impl Example {
    async fn load(
        world: &World,
        name: &str,
        model: ScriptedModel,
        services: impl Fn(&str, &Value) -> Result<Value, ToolError> + Send + Sync + 'static,
    ) -> Self {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples").join(name);
        let read = |path| Document::parse(std::fs::read(path).unwrap()).unwrap();
        let config = read(folder.join("agentic.yaml")).value().clone();
        let (calls, services) = (Arc::<Mutex<Vec<_>>>::default(), Arc::new(services));
        let tool = |said: &Value| {
            let (name, calls, services) =
                (said["name"].as_str().unwrap().to_owned(), calls.clone(), services.clone());
            let schema = said.get("input_schema").cloned().unwrap_or(json!({"type": "object"}));
            let tool = Tool::untyped(&name.clone(), schema, move |_, arguments| {
                let record = |_: &Value| calls.lock().push((name.clone(), Value::clone(&arguments)));
                std::future::ready(services(&name, &arguments).inspect(record))
            });
            tool.with(|spec| {
                spec.side_effects = from_value(said["side_effects"].clone()).unwrap_or(spec.side_effects);
                spec.cost = from_value(said["cost_cents"].clone()).unwrap_or(spec.cost);
                spec.max_output_bytes =
                    from_value(said["max_output_bytes"].clone()).unwrap_or(spec.max_output_bytes);
                spec.timeout = said["timeout_s"].as_u64().map_or(spec.timeout, Duration::from_secs);
            })
        };
        let [input, output] = ["input_cents_per_mtok", "output_cents_per_mtok"]
            .map(|key| from_value(config["models"][0][key].clone()).unwrap());
        let process = world.bare_process(|builder| {
            let builder = builder.model(ModelSpec::new("local", "qwen3", Price::new(input, output)), model);
            config["tools"].as_array().unwrap().iter().fold(builder, |builder, said| builder.tool(tool(said)))
        });
        process
            .apply(folder.join("definitions").read_dir().unwrap().map(|it| read(it.unwrap().path())))
            .await;
        process.set_policy(config.get("policy").cloned().unwrap_or(json!({}))).await;
        let triggers = config.get("triggers").cloned().unwrap_or(json!([]));
        process.definitions().set_triggers(&process.admin, triggers).await.unwrap().unwrap();
        Self { process, calls }
    }

    fn calls_of(&self, tool: &str) -> Vec<Value> {
        self.calls.lock().iter().filter(|(name, _)| name == tool).map(|(_, it)| it.clone()).collect()
    }
}

fn opening(prompt: &Prompt) -> &str {
    let Message::User(text) = &*prompt.messages[0] else { panic!("a prompt opens with the user") };
    text
}

fn echo(_: &str, arguments: &Value) -> Result<Value, ToolError> {
    Ok(arguments.clone())
}
