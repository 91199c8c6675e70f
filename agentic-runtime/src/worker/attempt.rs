//! One attempt at a tool, a model or a brief.

use std::panic::AssertUnwindSafe;
use std::{sync::Arc, time::Duration};

use agentic_machine::{Answer, Callee};
use futures_util::FutureExt;

use crate::context::{self, ContextRequest};
use crate::{Call, Shared};

/// A panic's own message is left out, since it could hold anything.
async fn guard(timeout: Duration, panicked: &'static str, work: impl Future<Output = Answer>) -> Answer {
    match tokio::time::timeout(timeout, AssertUnwindSafe(work).catch_unwind()).await {
        Ok(Ok(answer)) => answer,
        Ok(Err(_)) => Answer::Unknown { code: panicked, message: "the handler panicked".into() },
        Err(_) => Answer::Unknown { code: "timeout", message: format!("no answer in {timeout:?}") },
    }
}

/// Makes an attempt, unless the process lacks the callee.
pub(super) async fn attempt(shared: Arc<Shared>, call: Call, callee: Callee) -> Option<Answer> {
    Some(match callee {
        Callee::Tool { name, arguments } => {
            let (spec, handler) = (shared.registry.tools.get(&name)?, shared.handlers.tools.get(&name)?);
            let work = async { handler(call, arguments).await.map_or_else(Answer::from, Answer::Output) };
            guard(spec.timeout, "tool_panicked", work).await
        }
        Callee::Model(prompt) => {
            let mut models = shared.registry.models.iter().zip(&shared.handlers.models);
            let (spec, model) =
                models.find(|(spec, _)| spec.is(&prompt.model.provider, &prompt.model.model))?;
            let stream =
                |text: &str| shared.handlers.on_text.iter().for_each(|listener| listener(&call, text));
            let work =
                async { model.reply(&call, &prompt, &stream).await.map_or_else(Answer::from, Answer::Reply) };
            guard(spec.timeout, "model_panicked", work).await
        }
        Callee::Context { sources, input, max_bytes } => {
            let requests = sources.into_iter().map(|it| {
                let source = shared.handlers.sources.get(&it.name)?.clone();
                Some((
                    it.name,
                    source,
                    ContextRequest { call: call.clone(), options: it.options, input: input.clone() },
                ))
            });
            let brief = context::brief(requests.collect::<Option<_>>()?, max_bytes);
            let work = brief.map(|brief| brief.map_or_else(Answer::from, |text| Answer::Output(text.into())));
            guard(context::TIMEOUT, "context_panicked", work).await
        }
    })
}
