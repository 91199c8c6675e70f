//! An agent's conversation, as a view of the journal.

use std::sync::Arc;

use agentic_core::conversation::{Message, Reply};
use agentic_core::run::Run;

use super::Trace;
use crate::decide::first_message;

impl Trace {
    /// What has passed between the run and its model, less what only the provider reads. A workflow has none.
    pub fn conversation(&self, run: &Run) -> Vec<Message> {
        let Some(conversation) = &self.state.conversation else { return Vec::new() };
        let shown = conversation.messages.iter().map(|message| match &**message {
            Message::Model(reply) => Message::Model(Arc::new(Reply { opaque: None, ..Reply::clone(reply) })),
            other => other.clone(),
        });
        [Message::User(first_message(&run.input))].into_iter().chain(shown).collect()
    }
}
