//! What it takes to send an earlier turn back.

use agentic_core::conversation::{Reply, ToolCall};
use agentic_core::json;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::Api;

/// A block of a turn, in its provider's format.
pub(crate) type Part = Map<String, Value>;

/// What [`Reply::opaque`] holds: a turn's parts in their order. A call's part only marks its place
/// and keeps its signature, since the reply has the rest.
#[derive(Serialize, Deserialize)]
pub(crate) struct Opaque {
    pub api: Api,
    pub parts: Vec<Part>,
}

/// The parts that this API kept. Another's would be refused.
pub(crate) fn kept(reply: &Reply, api: Api) -> Option<Vec<Part>> {
    let opaque: Opaque = serde_json::from_str(reply.opaque.as_deref()?).ok()?;
    (opaque.api == api).then_some(opaque.parts)
}

pub(crate) fn object(call: &ToolCall) -> Option<Part> {
    json::parse(if call.arguments.trim().is_empty() { "{}" } else { &call.arguments }).ok()
}

/// Providers take only an object, so anything else is wrapped, and the model still sees what it wrote.
pub(crate) fn arguments(call: &ToolCall) -> Value {
    object(call).map_or_else(|| json!({ "invalid_arguments": call.arguments }), Value::from)
}

/// Providers refuse a blank message, and some refuse a conversation that lacks it.
pub(crate) fn never_blank(text: &str) -> &str {
    if text.trim().is_empty() { "(empty)" } else { text }
}

/// A turn's text, which may be left out only beside a call.
pub(crate) fn text(reply: &Reply) -> Option<&str> {
    (reply.calls.is_empty() || !reply.text.trim().is_empty()).then(|| never_blank(&reply.text))
}
