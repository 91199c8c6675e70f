//! A reply, built from a stream of events.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use agentic_core::conversation::{Message, Prompt, Reply, ToolCall, Usage};
use agentic_core::json;
use agentic_runtime::ModelError;
use futures_util::StreamExt;
use reqwest::Response;
use serde_json::Value;
use sse_stream::SseByteStream;

use crate::failure::{chain, message_of, of_event, refused};
use crate::names::Names;
use crate::replay::{Opaque, Part};
use crate::{Api, anthropic, gemini, openai};

const CONTENT_BYTES: usize = 1024 * 1024;
/// Room for all of the content in one event, at six bytes for an escaped character.
const EVENT_BYTES: usize = 8 * CONTENT_BYTES;
/// What a call weighs beside its text, so that a flood of empty ones meets the limit too.
const CALL_BYTES: usize = 32;

/// Why the model stopped.
pub(crate) enum Stop {
    Finished,
    Limit,
    Filtered(String),
    Failed(String),
}

pub(crate) struct Turn<'a> {
    api: Api,
    pub names: &'a Names,
    stream: &'a (dyn Fn(&str) + Send + Sync),
    text: String,
    calls: Vec<ToolCall>,
    /// The place in `calls` of each index that the stream has used.
    places: HashMap<u64, usize>,
    parts: Vec<Part>,
    bytes: usize,
    /// Whether the provider needs the parts back.
    pub signed: bool,
    pub usage: Usage,
    pub stop: Option<Stop>,
    /// Whether the event that closes the stream has come.
    pub closed: bool,
}

/// A string of an event, or nothing.
pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A list of an event, or nothing.
pub(crate) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A count of tokens, or zero.
pub(crate) fn count(value: &Value) -> u32 {
    value.as_f64().map_or(0, |count| count as u32)
}

fn too_large() -> ModelError {
    ModelError::Unusable {
        code: "reply_too_large",
        message: "the reply is over the limit of 1 MiB".into(),
        usage: None,
    }
}

impl<'a> Turn<'a> {
    pub fn new(api: Api, names: &'a Names, stream: &'a (dyn Fn(&str) + Send + Sync)) -> Self {
        Self {
            api,
            names,
            stream,
            text: String::new(),
            calls: Vec::new(),
            places: HashMap::new(),
            parts: Vec::new(),
            bytes: 0,
            signed: false,
            usage: Usage::default(),
            stop: None,
            closed: false,
        }
    }

    pub async fn read(mut self, response: Response) -> Result<Self, ModelError> {
        let kind = response.headers().get("content-type").and_then(|it| it.to_str().ok()).unwrap_or_default();
        if kind.starts_with("text/html") || kind.starts_with("application/json") {
            let message = format!("the server answered {kind}, not a stream of events: check its base URL");
            return Err(ModelError::Unusable { code: "model_refused", message, usage: None });
        }
        // The parser would hold an event that never ends, so what it is fed is counted.
        let pending = AtomicUsize::new(0);
        let chunks = response.bytes_stream().take_while(|chunk| {
            let bytes = chunk.as_ref().map_or(0, |chunk| chunk.len());
            std::future::ready(pending.fetch_add(bytes, Relaxed) + bytes <= EVENT_BYTES)
        });
        let mut events = std::pin::pin!(SseByteStream::new(chunks));
        while !self.closed
            && let Some(event) = events.next().await
        {
            pending.store(0, Relaxed);
            let event = event.map_err(|error| ModelError::Interrupted(chain(&error)))?;
            self.take(event.data.as_deref().unwrap_or_default().trim())?;
            if self.bytes > CONTENT_BYTES {
                return Err(too_large());
            }
        }
        if pending.load(Relaxed) > EVENT_BYTES { Err(too_large()) } else { Ok(self) }
    }

    fn take(&mut self, data: &str) -> Result<(), ModelError> {
        self.closed = data == "[DONE]";
        if self.closed || data.is_empty() {
            return Ok(());
        }
        let event: Value = json::parse(data).map_err(|error| {
            ModelError::Interrupted(format!("an event of the reply is not JSON: {error}"))
        })?;
        if !event["error"].is_null() {
            let broke_off =
                || ModelError::Interrupted(format!("the reply broke off: {}", message_of(&event)));
            return Err(if self.wrote() { broke_off() } else { of_event(&event) });
        }
        match self.api {
            Api::OpenAi => openai::read(&event, self),
            Api::Anthropic => anthropic::read(&event, self),
            Api::Gemini => gemini::read(&event, self),
        }
        Ok(())
    }

    fn wrote(&self) -> bool {
        !self.text.is_empty() || !self.calls.is_empty() || self.signed
    }

    /// Keeps a piece of the provider's own whole, with the number of calls that had begun by then.
    pub fn keep(&mut self, field: &str, piece: &Value) {
        self.signed = true;
        self.begin_part(Part::from_iter([
            (field.into(), piece.clone()),
            ("calls".into(), self.calls.len().into()),
        ]));
    }

    /// Adds to what the model said.
    pub fn say(&mut self, text: &str) {
        self.bytes += text.len();
        if !text.is_empty() && self.bytes <= CONTENT_BYTES {
            self.text += text;
            (self.stream)(text);
        }
    }

    /// Begins a call, which later events name by `index`.
    pub fn begin_call(&mut self, index: u64, id: &str, name: &str) {
        self.bytes += CALL_BYTES + id.len() + name.len();
        self.places.insert(index, self.calls.len());
        self.calls.push(ToolCall { id: id.into(), name: name.into(), arguments: String::new() });
    }

    pub fn call(&mut self, index: u64) -> Option<&mut ToolCall> {
        self.calls.get_mut(*self.places.get(&index)?)
    }

    pub fn extend_call(&mut self, index: u64, name: &str, arguments: &str) {
        self.bytes += name.len() + arguments.len();
        if let Some(call) = self.call(index) {
            call.name += name;
            call.arguments += arguments;
        }
    }

    pub fn begin_part(&mut self, part: Part) {
        // What it says aloud is counted already.
        let said = part.get("text").filter(|_| part.get("thought").is_none_or(|thought| thought != true));
        self.bytes += json::size(&part).saturating_sub(said.map_or(0, json::size));
        self.parts.push(part);
    }

    pub fn last_part(&self) -> Option<&Part> {
        self.parts.last()
    }

    /// Adds to a field of the newest part.
    pub fn extend_part(&mut self, field: &str, more: &str) {
        self.bytes += if field == "text" { 0 } else { more.len() };
        let so_far = self.parts.last_mut().map(|part| part.entry(field).or_insert("".into()));
        if let Some(Value::String(so_far)) = so_far {
            *so_far += more;
        }
    }

    pub fn finish(mut self, prompt: &Prompt) -> Result<Reply, ModelError> {
        let wrote = self.wrote();
        // Some servers say that a turn ended on its calls when it was cut just after a tool's name.
        let cut_in_silence = self.usage.output_tokens >= prompt.max_output_tokens
            && self.calls.last().is_some_and(|call| call.arguments.is_empty());
        // A count that misses the prompt or the output is no count: the worst case is charged instead.
        let whole = self.usage.all_input_tokens() > 0 && (self.usage.output_tokens > 0 || !wrote);
        // Gemini has no closing event beside the one that says why it stopped.
        let cut = match self.stop.filter(|_| self.closed || self.api == Api::Gemini) {
            None => return Err(ModelError::Interrupted("the reply ended before its last event".into())),
            Some(Stop::Failed(why)) => {
                return Err(ModelError::Interrupted(format!("the reply broke off: {why}")));
            }
            Some(Stop::Filtered(why)) => {
                let (code, message) = ("model_refused", format!("the provider declined to answer: {why}"));
                return Err(match wrote || self.usage != Usage::default() {
                    true => ModelError::Unusable { code, message, usage: whole.then_some(self.usage) },
                    false => refused(code, message),
                });
            }
            Some(Stop::Limit) => true,
            Some(Stop::Finished) => cut_in_silence,
        };
        for call in &mut self.calls {
            if let Some(own) = self.names.own(&call.name) {
                call.name = own.into();
            }
            if call.arguments.trim().is_empty() {
                call.arguments = "{}".into();
            }
        }
        make_ids_unique(&mut self.calls, prompt);
        let opaque = self.signed.then(|| json::text(&Opaque { api: self.api, parts: self.parts }));
        Ok(Reply { text: self.text, calls: self.calls, opaque, cut, usage: whole.then_some(self.usage) })
    }
}

/// Across the whole conversation, since some servers number their calls anew in each turn.
fn make_ids_unique(calls: &mut [ToolCall], prompt: &Prompt) {
    let mut taken = HashSet::from([String::new()]);
    for message in &prompt.messages {
        if let Message::Model(reply) = &**message {
            taken.extend(reply.calls.iter().map(|call| call.id.clone()));
        }
    }
    let mut number = 0;
    for call in calls {
        while !taken.insert(call.id.clone()) {
            number += 1;
            // Nine letters and digits, the only form that Mistral's chat templates take.
            call.id = format!("call{number:05}");
        }
    }
}
