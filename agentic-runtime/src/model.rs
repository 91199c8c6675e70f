//! Models, behind one method.

use std::time::Duration;

use agentic_core::conversation::{Prompt, Reply, Usage};
use agentic_machine::Answer;
use async_trait::async_trait;

use crate::Call;

/// A language model. The runtime retries, meters and journals; a model only makes one request.
#[async_trait]
pub trait Model: Send + Sync + 'static {
    /// Makes one turn, and passes its text to `stream` as it comes. Resolve the key by
    /// [`Call::organization`] each time, and keep it out of every error.
    async fn reply(
        &self,
        call: &Call,
        prompt: &Prompt,
        stream: &(dyn for<'t> Fn(&'t str) + Send + Sync),
    ) -> Result<Reply, ModelError>;
}

/// Why a model has no reply. The message is journaled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    /// The provider refused the request and would again. It costs nothing, and the run fails at once.
    #[error("{code}: {message}")]
    Refused {
        /// A stable name for the cause, such as `model_unauthorized` or `context_too_long`.
        code: &'static str,
        /// The cause.
        message: String,
    },
    /// The reply cannot be used, as when a content filter stopped it. It is charged, and the run fails at once.
    #[error("{code}: {message}")]
    Unusable {
        /// A stable name for the cause.
        code: &'static str,
        /// The cause.
        message: String,
        /// What the provider counted. Without it, the turn is charged its worst case.
        usage: Option<Usage>,
    },
    /// An outage or a rate limit turned the request away. It costs nothing, and is retried.
    #[error("{message}")]
    Unavailable {
        /// The cause.
        message: String,
        /// How long the provider wants to be left alone.
        retry_after: Option<Duration>,
    },
    /// The request was taken and its reply was lost. It is charged its worst case, and is retried.
    #[error("{0}")]
    Interrupted(String),
}

impl From<ModelError> for Answer {
    fn from(error: ModelError) -> Self {
        match error {
            ModelError::Refused { code, message } => {
                Self::Fatal { code, message, usage: Some(Usage::default()) }
            }
            ModelError::Unusable { code, message, usage } => Self::Fatal { code, message, usage },
            ModelError::Unavailable { message, retry_after } => Self::Transient { message, retry_after },
            ModelError::Interrupted(message) => Self::Unknown { code: "model_interrupted", message },
        }
    }
}
