//! A run as it happens.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use agentic_runtime::{Call, Span, SpanKind, SpanStatus};
use parking_lot::Mutex;
use uuid::Uuid;

use super::{escape, note, plain, prompt, spans::line};

const SLOW: Duration = Duration::from_millis(500);

/// The text of each turn in flight, by its idempotency key and attempt.
#[derive(Clone, Default)]
pub struct Stream(Arc<Mutex<HashMap<(Uuid, u32), String>>>);

impl Stream {
    pub fn push(&self, call: &Call, text: &str) {
        self.0.lock().entry((call.idempotency_key, call.attempt)).or_default().push_str(text);
    }
}

/// Prints each span when it ends, and before that if it is slow. A model's text comes as it is written.
#[derive(Default)]
pub struct Progress {
    /// When each span was first seen.
    noticed: HashMap<Uuid, Instant>,
    said: HashMap<Uuid, SpanStatus>,
    stream: Stream,
    /// How much of each turn's text is printed, and the turn whose line is unfinished.
    printed: HashMap<Uuid, usize>,
    speaker: Option<Uuid>,
}

impl Progress {
    pub fn stream(&self) -> Stream {
        self.stream.clone()
    }

    pub fn show(&mut self, spans: &[Span]) {
        let is_news = |it: &&Span| it.kind != SpanKind::Parallel && self.said.get(&it.id) != Some(&it.status);
        let mut news = Vec::from_iter(spans.iter().skip(1).filter(is_news));
        news.sort_by_key(|span| (span.ended_at.is_none(), span.ended_at));
        for span in news {
            let is_slow = self.noticed.entry(span.id).or_insert_with(Instant::now).elapsed() >= SLOW;
            if span.kind == SpanKind::Llm {
                self.speak(span);
            }
            if span.status != SpanStatus::Running || (is_slow && span.kind != SpanKind::Llm) {
                self.said.insert(span.id, span.status);
                self.end_line();
                // Nobody wrote down an agent's arguments beforehand, so they are news too.
                let by_model = || spans.iter().any(|it| it.kind == SpanKind::Llm && it.run_id == span.run_id);
                let arguments = span.input.as_ref().filter(|_| span.kind == SpanKind::Tool && by_model());
                let arguments = arguments.map(|it| super::arguments(it)).unwrap_or_default();
                note(format!("  {}{arguments}", line(span, None, true)));
            }
        }
    }

    /// Prints what is new of a turn: from the stream while it runs, and from the journal once it is over.
    fn speak(&mut self, span: &Span) {
        let streamed =
            span.idempotency_key.zip(span.attempt).and_then(|key| self.stream.0.lock().get(&key).cloned());
        let text = span
            .output
            .as_ref()
            .and_then(|it| it["text"].as_str())
            .or(streamed.as_deref())
            .unwrap_or_default();
        let from = self.printed.insert(span.id, text.len()).unwrap_or(0);
        let Some(fresh) = text.get(from..).filter(|fresh| !fresh.is_empty()) else { return };
        if self.speaker != Some(span.id) {
            self.end_line();
            self.speaker = Some(span.id);
            prompt("  │ ");
        }
        // The margin keeps a model's text from passing for the command's own.
        prompt(&escape(fresh, |c| plain(&c.to_string()), "\n").replace('\n', "\n  │ "));
    }

    fn end_line(&mut self) {
        self.speaker.take().into_iter().for_each(|_| note(""));
    }
}
