//! The tools of every test. What each call does is written in its arguments.
//!
//! | Key | The call |
//! | --- | --- |
//! | `hold: NAME` | waits until the test releases that name |
//! | `transient: N`, `unknown: N`, `panic: N` | ends its first N attempts in that way |
//! | `fail: CODE` | answers a business error |
//! | `bytes: N` | answers `{big, small}`, with text of that size |
//! | `output: VALUE` | answers that value, and without it its own arguments |

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::{sync::Arc, time::Duration};

use agentic_runtime::conversation::{Message, Price, Prompt, Reply};
use agentic_runtime::{
    Builder, Call, ContextRequest, Model, ModelError, ModelSpec, Money, RunId, Tool, ToolError,
};
use agentic_testkit::ScriptedModel;
use serde_json::{Value, json};
use tokio::sync::watch;

#[derive(Clone, Default)]
pub struct Probe {
    calls: watch::Sender<Vec<(Call, Value)>>,
    released: watch::Sender<HashSet<String>>,
    model: watch::Sender<Option<ScriptedModel>>,
    pub briefs: Arc<AtomicUsize>,
}

impl Probe {
    pub fn tool(&self, name: &str) -> Tool {
        let probe = self.clone();
        Tool::untyped(name, json!({"type": "object"}), move |call, arguments| {
            probe.clone().answer(call, arguments)
        })
    }

    pub fn register(&self, builder: Builder) -> Builder {
        let seconds = Duration::from_secs;
        let lookup_input = json!({"type": "object", "required": ["id"], "additionalProperties": false,
            "properties": {"id": {"type": "integer"}, "note": {"type": "string", "maxLength": 3}}});
        let lookup_output = json!({"type": "object", "additionalProperties": false, "properties": {
            "name": {"type": "string"}, "age": {"type": "integer"},
            "tags": {"type": "array", "items": {"type": "object", "properties": {"label": {"type": "string"}}, "additionalProperties": false}}}});
        let tools = [
            self.tool("read").read().timeout(seconds(11)).max_output_bytes(4096).item_kind("row"),
            self.tool("write").write(),
            self.tool("put").write().idempotent(),
            self.tool("send").send(),
            self.tool("insert").write().item_kind("row").max_output_bytes(1 << 20),
            self.tool("paid").read().timeout(seconds(5)).max_output_bytes(4096).cost(Money::cents(10)),
            self.tool("slow").read().timeout(seconds(12)).max_output_bytes(4096),
            self.tool("bulky").read().timeout(seconds(1)),
            self.tool("tiny").read().timeout(seconds(5)).max_output_bytes(15_000),
            self.tool("hasty").write().timeout(Duration::from_millis(20)),
            self.tool("private").read().with(|spec| spec.workflow_allowed = false),
            self.tool("lookup")
                .read()
                .output_schema(lookup_output)
                .with(|spec| spec.input_schema = lookup_input.try_into().unwrap()),
        ];
        let briefs = self.briefs.clone();
        let notes = move |request: ContextRequest| {
            let version = briefs.fetch_add(1, SeqCst) + 1;
            let padding = "x".repeat(request.options["limit"].as_u64().unwrap_or(0) as usize);
            async move { Ok(format!("notes v{version}{padding}")) }
        };
        (tools.into_iter().fold(builder, Builder::tool))
            .model(ModelSpec::new("local", "small", Price::default()), self.clone())
            .model(
                ModelSpec::new("local", "priced", Price::new(Money::cents(1000), Money::cents(10_000))),
                self.clone(),
            )
            .context_source(
                "notes",
                json!({"type": "object", "properties": {"limit": {"type": "integer"}}}),
                notes,
            )
            .capability("search")
            .capability("report")
    }

    async fn answer(self, call: Call, arguments: Arc<Value>) -> Result<Value, ToolError> {
        self.calls.send_modify(|calls| calls.push((call.clone(), Value::clone(&arguments))));
        self.hold(arguments["hold"].as_str()).await;
        let now = |key: &str| arguments[key].as_u64().is_some_and(|first| u64::from(call.attempt) <= first);
        assert!(!now("panic"), "a secret");
        match (arguments["fail"].as_str(), arguments["bytes"].as_u64()) {
            _ if now("transient") => Err(ToolError::transient("busy")),
            _ if now("unknown") => Err(ToolError::unknown("the line dropped")),
            (Some(code), _) => Err(ToolError::business(code, arguments["message"].as_str().unwrap_or("no"))),
            (_, Some(bytes)) => Ok(json!({"big": "x".repeat(bytes as usize), "small": 1})),
            _ => Ok(arguments.get("output").unwrap_or(&arguments).clone()),
        }
    }

    async fn hold(&self, name: Option<&str>) {
        if let Some(name) = name {
            self.released.subscribe().wait_for(|released| released.contains(name)).await.map(drop).unwrap();
        }
    }

    /// Scripts both models. A turn that says `hold NAME` waits, on its first attempt, for that name.
    pub fn script(&self, model: ScriptedModel) -> ScriptedModel {
        self.model.send_replace(Some(model.clone()));
        model
    }

    pub fn calls(&self) -> Vec<(Call, Value)> {
        self.calls.borrow().clone()
    }

    /// The `name` of each call so far.
    pub fn names(&self) -> Vec<String> {
        self.calls()
            .iter()
            .map(|(_, arguments)| arguments["name"].as_str().unwrap_or("?").to_owned())
            .collect()
    }

    pub async fn reach(&self, count: usize) {
        self.calls.subscribe().wait_for(|calls| calls.len() >= count).await.map(drop).unwrap();
    }

    /// The runs that have a call on hold.
    pub fn holding(&self) -> HashSet<RunId> {
        let held = |arguments: &Value| {
            arguments["hold"].as_str().is_some_and(|it| !self.released.borrow().contains(it))
        };
        self.calls().iter().filter(|(_, arguments)| held(arguments)).map(|(call, _)| call.run_id).collect()
    }

    pub fn release(&self, name: &str) {
        self.released.send_modify(|released| released.extend([name.to_owned()]));
    }
}

#[async_trait::async_trait]
impl Model for Probe {
    async fn reply(
        &self,
        call: &Call,
        prompt: &Prompt,
        stream: &(dyn for<'t> Fn(&'t str) + Send + Sync),
    ) -> Result<Reply, ModelError> {
        for (at, message) in prompt.messages.iter().enumerate() {
            let Message::Model(reply) = &**message else { continue };
            let answered = match &*prompt.messages[at + 1] {
                Message::Results(results) => Vec::from_iter(results.iter().map(|it| &it.id)),
                _ => Vec::new(),
            };
            assert_eq!(
                answered,
                Vec::from_iter(reply.calls.iter().map(|it| &it.id)),
                "a call lacks its result"
            );
        }
        let model = self.model.borrow().clone().expect("the test scripts the model");
        let reply = model.reply(call, prompt, stream).await?;
        self.hold(reply.text.strip_prefix("hold ").filter(|_| call.attempt == 1)).await;
        Ok(reply)
    }
}
