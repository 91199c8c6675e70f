//! Tools as Rust functions.

use std::{sync::Arc, time::Duration};

use agentic_core::registry::{Retry, SideEffects, ToolSpec};
use agentic_core::schema::Schema;
use agentic_core::{Actor, Money, OrganizationId, Principal, RunId};
use agentic_machine::Answer;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

/// What a handler knows of the attempt that it serves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Call {
    /// The tenant. Resolve credentials by it at each call, and return none of them.
    pub organization: OrganizationId,
    /// Who started the run's tree, which is never whoever approved the call.
    pub principal: Arc<Principal>,
    /// The run.
    pub run_id: RunId,
    /// Which attempt this is, from one.
    pub attempt: u32,
    /// The same for every attempt at this call, and for no other call. Pass it to whatever takes the effect.
    pub idempotency_key: Uuid,
    /// Fires if the run is cancelled or another worker takes it. Stop early only where that is safe.
    pub cancelled: CancellationToken,
}

impl Call {
    /// A first attempt on an actor's behalf that belongs to no stored run, for testing a handler alone.
    pub fn detached(actor: Actor) -> Self {
        Self {
            organization: actor.organization,
            principal: Arc::new(Principal { identity: actor.identity, scopes: actor.scopes }),
            run_id: RunId(Uuid::now_v7()),
            attempt: 1,
            idempotency_key: Uuid::now_v7(),
            cancelled: CancellationToken::new(),
        }
    }
}

/// Why a handler has no data. The message is journaled, so keep secrets out of it.
///
/// Nothing converts into this by `?`, because only the handler knows which of the three an error is.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0:?}")]
pub struct ToolError(Answer);

impl From<ToolError> for Answer {
    fn from(error: ToolError) -> Self {
        error.0
    }
}

impl ToolError {
    /// The answer is no. It is not retried, and `continue_on_error` tolerates it.
    pub fn business(code: impl Into<String>, message: impl ToString) -> Self {
        Self(Answer::Error { code: code.into(), message: message.to_string() })
    }

    /// A passing fault, with a promise that nothing happened. It is retried.
    pub fn transient(message: impl ToString) -> Self {
        Self(Answer::Transient { message: message.to_string(), retry_after: None })
    }

    /// The same, but not retried before this long has passed.
    pub fn retry_after(pause: Duration, message: impl ToString) -> Self {
        Self(Answer::Transient { message: message.to_string(), retry_after: Some(pause) })
    }

    /// The effect may have happened, as when a connection drops after the request is sent. Only a
    /// read or an idempotent tool is retried; any other waits for a person.
    pub fn unknown(message: impl ToString) -> Self {
        Self(Answer::Unknown { code: "tool_interrupted", message: message.to_string() })
    }
}

pub(crate) type Handler =
    Arc<dyn Fn(Call, Arc<Value>) -> BoxFuture<'static, Result<Value, ToolError>> + Send + Sync>;

/// A tool to register. Until it says otherwise it is a write that is not idempotent, which is the
/// kind that is never repeated.
#[derive(Clone)]
#[must_use]
pub struct Tool {
    name: String,
    spec: Result<ToolSpec, String>,
    handler: Handler,
}

/// A tool whose schemas come from the types of its function.
pub fn tool<Input, Output, Fut>(
    name: &str,
    function: impl Fn(Call, Input) -> Fut + Send + Sync + 'static,
) -> Tool
where
    Input: DeserializeOwned + JsonSchema,
    Output: Serialize + JsonSchema,
    Fut: Future<Output = Result<Output, ToolError>> + Send + 'static,
{
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let input = settings.clone().into_generator().into_root_schema_for::<Input>().to_value();
    let mut output = settings.for_serialize().into_generator().into_root_schema_for::<Output>().to_value();
    close(&mut output);
    let handler = move |call, arguments: Arc<Value>| {
        let input = serde_path_to_error::deserialize(&*arguments).map_err(|error| {
            ToolError::business(
                "invalid_input",
                format!("the argument at `{}` does not fit the tool's type", error.path()),
            )
        });
        let called = input.map(|input| function(call, input));
        async move {
            serde_json::to_value(called?.await?).map_err(|error| ToolError::business("output_invalid", error))
        }
    };
    Tool::untyped(name, input, handler).output_schema(output)
}

/// A struct serializes to its own fields and no others, which lets a publish refuse a misspelt one.
fn close(schema: &mut Value) {
    let Some(schema) = schema.as_object_mut() else { return };
    let composed = ["oneOf", "anyOf", "allOf", "$ref", "unevaluatedProperties"]
        .iter()
        .any(|key| schema.contains_key(*key));
    if schema.contains_key("properties") && !composed {
        schema.entry("additionalProperties").or_insert(false.into());
    }
    schema
        .get_mut("properties")
        .and_then(Value::as_object_mut)
        .into_iter()
        .flat_map(|it| it.values_mut())
        .for_each(close);
    schema.get_mut("items").into_iter().for_each(close);
}

impl Tool {
    /// A tool that takes and gives plain JSON. Its arguments have passed `input_schema` before it is called.
    pub fn untyped<Fut>(
        name: &str,
        input_schema: Value,
        function: impl Fn(Call, Arc<Value>) -> Fut + Send + Sync + 'static,
    ) -> Self
    where
        Fut: Future<Output = Result<Value, ToolError>> + Send + 'static,
    {
        let spec = Schema::try_from(input_schema).map(|schema| ToolSpec::new(name, schema));
        Self {
            name: name.to_owned(),
            spec,
            handler: Arc::new(move |call, arguments| function(call, arguments).boxed()),
        }
    }

    /// Changes any part of its contract.
    pub fn with(mut self, change: impl FnOnce(&mut ToolSpec)) -> Self {
        self.spec.iter_mut().next().map(change);
        self
    }

    /// Says what it does.
    pub fn description(self, description: &str) -> Self {
        self.with(|spec| spec.description = description.to_owned())
    }

    /// It changes nothing, so it can always be repeated, and can be wide.
    pub fn read(self) -> Self {
        self.with(|spec| spec.side_effects = SideEffects::Read)
    }

    /// It changes data.
    pub fn write(self) -> Self {
        self.with(|spec| spec.side_effects = SideEffects::Write)
    }

    /// It sends something that cannot be taken back.
    pub fn send(self) -> Self {
        self.with(|spec| spec.side_effects = SideEffects::Send)
    }

    /// A second call with the same [`Call::idempotency_key`] has no second effect.
    pub fn idempotent(self) -> Self {
        self.with(|spec| spec.idempotent = true)
    }

    /// How long one attempt may take, up to an hour. The default is 30 seconds.
    pub fn timeout(self, timeout: Duration) -> Self {
        self.with(|spec| spec.timeout = timeout)
    }

    /// What one call costs.
    pub fn cost(self, cost: Money) -> Self {
        self.with(|spec| spec.cost = cost)
    }

    /// How it is retried.
    pub fn retry(self, retry: Retry) -> Self {
        self.with(|spec| spec.retry = retry)
    }

    /// The most calls in flight at once, across all workers and organizations. A call that is held
    /// parks its run, and spends no attempt.
    pub fn max_concurrency(self, calls: u32) -> Self {
        self.with(|spec| spec.rate_limit.max_concurrency = Some(calls))
    }

    /// The most calls that begin in any sixty seconds, in the same way.
    pub fn max_per_minute(self, calls: u32) -> Self {
        self.with(|spec| spec.rate_limit.max_per_minute = Some(calls))
    }

    /// The size to which its output is cut. The default is 32 KiB.
    pub fn max_output_bytes(self, bytes: usize) -> Self {
        self.with(|spec| spec.max_output_bytes = bytes)
    }

    /// The kind of row that it writes. Each `id` that it answers becomes one of the run's refs.
    pub fn item_kind(self, kind: &str) -> Self {
        self.with(|spec| spec.item_kind = Some(kind.to_owned()))
    }

    /// The shape of its output, against which a publish checks references.
    pub fn output_schema(self, schema: Value) -> Self {
        self.with(|spec| spec.output_schema = Some(schema))
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn finish(self) -> Result<(ToolSpec, Handler), String> {
        let spec = self.spec?;
        spec.fault().map_or(Ok((spec, self.handler)), |(_, problem)| Err(problem))
    }
}
