//! The sources that brief an agent.

use std::{sync::Arc, time::Duration};

use agentic_core::head;
use futures_util::future::{BoxFuture, try_join_all};
use serde_json::Value;

use crate::{Call, ToolError};

/// How long all the sources of one brief may take.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(30);

/// What a context source is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ContextRequest {
    /// The run and its actor.
    pub call: Call,
    /// The options that the agent gives this source, which its schema has accepted.
    pub options: Value,
    /// The run's input.
    pub input: Arc<Value>,
}

pub(crate) type Source =
    Arc<dyn Fn(ContextRequest) -> BoxFuture<'static, Result<String, ToolError>> + Send + Sync>;

/// Asks every source at once. Short ones leave their share of the size to the others, so that one
/// long source crowds none out.
pub(crate) async fn brief(
    sources: Vec<(String, Source, ContextRequest)>,
    max_bytes: usize,
) -> Result<String, ToolError> {
    let section = async |(name, source, request): (String, Source, ContextRequest)| {
        Ok::<_, ToolError>(format!("\n\n## Context: {name}\n{}", source(request).await?.trim_end()))
    };
    let mut sections = try_join_all(sources.into_iter().map(section)).await?;
    let (mut shortest_last, mut room) = (Vec::from_iter(&mut sections), max_bytes);
    shortest_last.sort_by_key(|section| std::cmp::Reverse(section.len()));
    while let Some(section) = shortest_last.pop() {
        if let Some(cut) = head(section, room / (shortest_last.len() + 1)) {
            *section = cut;
        }
        room -= section.len();
    }
    Ok(sections.concat())
}
