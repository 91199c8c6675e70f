//! A model that says what a test tells it to.

use std::sync::Arc;

use agentic_runtime::conversation::{Message, Prompt, Reply, ToolCall};
use agentic_runtime::{Call, Model, ModelError};
use parking_lot::Mutex;
use serde_json::Value;

type Script = dyn Fn(&Call, &Prompt) -> Result<Reply, ModelError> + Send + Sync;

/// A scripted model, which keeps every prompt. Its clones share them.
#[derive(Clone)]
pub struct ScriptedModel {
    script: Arc<Script>,
    prompts: Arc<Mutex<Vec<Prompt>>>,
}

/// A turn that answers.
pub fn say(text: impl ToString) -> Reply {
    Reply { text: text.to_string(), ..Reply::default() }
}

/// A turn that calls tools.
pub fn ask<'n>(calls: impl IntoIterator<Item = (&'n str, Value)>) -> Reply {
    let call = |(position, (name, arguments)): (usize, (&str, Value))| ToolCall {
        id: format!("call-{position}"),
        name: name.to_owned(),
        arguments: arguments.to_string(),
    };
    Reply { calls: calls.into_iter().enumerate().map(call).collect(), ..Reply::default() }
}

impl ScriptedModel {
    /// A model that gives every run these turns in order, and then the last one again.
    pub fn new(turns: impl IntoIterator<Item = Reply>) -> Self {
        let turns = Vec::from_iter(turns);
        Self::from_fn(move |_, prompt| {
            let past = prompt.messages.iter().filter(|it| matches!(***it, Message::Model(_))).count();
            Ok(turns.get(past).or(turns.last()).cloned().unwrap_or_default())
        })
    }

    /// A model that is a function.
    pub fn from_fn(
        script: impl Fn(&Call, &Prompt) -> Result<Reply, ModelError> + Send + Sync + 'static,
    ) -> Self {
        Self { script: Arc::new(script), prompts: Arc::default() }
    }

    /// Every prompt so far.
    pub fn prompts(&self) -> Vec<Prompt> {
        self.prompts.lock().clone()
    }
}

#[async_trait::async_trait]
impl Model for ScriptedModel {
    async fn reply(
        &self,
        call: &Call,
        prompt: &Prompt,
        stream: &(dyn for<'t> Fn(&'t str) + Send + Sync),
    ) -> Result<Reply, ModelError> {
        self.prompts.lock().push(prompt.clone());
        (self.script)(call, prompt).inspect(|reply| reply.text.split_inclusive(' ').for_each(stream))
    }
}
