//! From the runtime's `tracing` spans to OpenTelemetry's. Their ids and times are fields, since they
//! come from a journal, and `tracing-opentelemetry` would draw its own.

use std::time::{Duration, SystemTime};
use std::{fmt, sync::Arc};

use opentelemetry::trace::{SpanContext, SpanId, SpanKind, Status, TraceFlags, TraceId, TraceState};
use opentelemetry::{InstrumentationScope, KeyValue, Value};
use opentelemetry_sdk::trace::SpanData;
use tracing::Subscriber;
use tracing::field::{Field, Visit};
use tracing::span::{Attributes, Id};
use tracing_subscriber::layer::{Context, Layer};
use tracing_subscriber::registry::LookupSpan;

use crate::sender::{Sender, Tree};

/// Gathers the spans of each tree, and hands them over together.
pub(crate) struct Gatherer(pub Arc<Sender>);

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Gatherer {
    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        let Some(span) = context.span(id) else { return };
        if let Some(parent) = span.parent() {
            if let Some(tree) = parent.extensions_mut().get_mut::<Tree>() {
                let mut fields = Fields::new(tree.id);
                attributes.record(&mut fields);
                tree.spans.push(fields.0);
            }
        } else {
            let mut id = TreeId(0);
            attributes.record(&mut id);
            self.0.open(id.0).into_iter().for_each(|tree| span.extensions_mut().insert(tree));
        }
    }

    fn on_close(&self, id: Id, context: Context<'_, S>) {
        if let Some(tree) = context.span(&id).and_then(|span| span.extensions_mut().remove::<Tree>()) {
            self.0.queue(tree);
        }
    }
}

struct TreeId(u128);

impl Visit for TreeId {
    fn record_u128(&mut self, _: &Field, id: u128) {
        self.0 = id;
    }

    fn record_debug(&mut self, _: &Field, _: &dyn fmt::Debug) {}
}

struct Fields(SpanData);

fn context_of(trace: TraceId, span: SpanId) -> SpanContext {
    SpanContext::new(trace, span, TraceFlags::SAMPLED, false, TraceState::NONE)
}

impl Fields {
    fn new(trace: TraceId) -> Self {
        let (name, attributes, events, links) = Default::default();
        Self(SpanData {
            span_context: context_of(trace, SpanId::INVALID),
            parent_span_id: SpanId::INVALID,
            parent_span_is_remote: false,
            span_kind: SpanKind::Internal,
            name,
            start_time: SystemTime::UNIX_EPOCH,
            end_time: SystemTime::UNIX_EPOCH,
            attributes,
            dropped_attributes_count: 0,
            events,
            links,
            status: Status::Unset,
            instrumentation_scope: InstrumentationScope::builder("agentic")
                .with_version(env!("CARGO_PKG_VERSION"))
                .build(),
        })
    }

    fn set(&mut self, field: &Field, value: impl Into<Value>) {
        self.0.attributes.push(KeyValue::new(field.name(), value));
    }
}

impl Visit for Fields {
    fn record_str(&mut self, field: &Field, text: &str) {
        match field.name() {
            "otel.name" => self.0.name = text.to_owned().into(),
            "otel.kind" if text == "client" => self.0.span_kind = SpanKind::Client,
            "error.type" => {
                self.0.status = Status::error("");
                self.set(field, text.to_owned());
            }
            _ => self.set(field, text.to_owned()),
        }
    }

    fn record_u64(&mut self, field: &Field, number: u64) {
        match field.name() {
            "span_id" => self.0.span_context = context_of(self.0.span_context.trace_id(), number.into()),
            "parent_span_id" => self.0.parent_span_id = number.into(),
            _ => self.set(field, i64::try_from(number).unwrap_or(i64::MAX)),
        }
    }

    fn record_i64(&mut self, field: &Field, number: i64) {
        let time = || SystemTime::UNIX_EPOCH + Duration::from_micros(number.try_into().unwrap_or(0));
        match field.name() {
            "start_micros" => self.0.start_time = time(),
            "end_micros" => self.0.end_time = time(),
            _ => self.set(field, number),
        }
    }

    fn record_f64(&mut self, field: &Field, number: f64) {
        self.set(field, number);
    }

    fn record_bool(&mut self, field: &Field, flag: bool) {
        self.set(field, flag);
    }

    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        self.set(field, format!("{value:?}"));
    }
}
