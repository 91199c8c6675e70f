//! The log, the export of traces, and the endpoint for metrics.

use std::time::Duration;

use agentic_http::Problem;
use agentic_otlp::Traces;
use agentic_runtime::core::Digest;
use axum::http::{HeaderMap, header};
use axum::{Router, routing::get};
use metrics_exporter_prometheus::PrometheusBuilder;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tracing_subscriber::{filter::Targets, prelude::*};

use crate::outcome::{Failure, Outcome};
use crate::view;

const TOKEN: &str = "AGENTIC_METRICS_TOKEN";
const TOKEN_CHARS: usize = 16;
/// The variables that hold telemetry's own secrets.
pub const SECRETS: [&str; 3] = [TOKEN, "OTEL_EXPORTER_OTLP_HEADERS", "OTEL_EXPORTER_OTLP_TRACES_HEADERS"];
/// In seconds, from a commit to a model's long turn.
const BUCKETS: [f64; 13] =
    [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1.0, 2.5, 10.0, 30.0, 120.0];
/// How often samples are folded into buckets, so that they do not pile up while nobody scrapes.
const UPKEEP: Duration = Duration::from_secs(5);

/// The variables may be meant for a whole machine, so a setting that cannot be met stops no command.
pub fn log_and_trace() -> Traces {
    // Other crates' warnings can quote a URL with a key in it.
    let warnings = Targets::new().with_target("agentic", tracing::Level::WARN);
    let log = tracing_subscriber::fmt::layer().without_time().with_target(false).with_writer(std::io::stderr);
    let traces = Traces::from_env("agentic").unwrap_or_else(|problem| {
        view::note(format!("No traces are sent: {problem}."));
        Traces::default()
    });
    tracing_subscriber::registry().with(log.with_filter(warnings)).with(traces.layer()).init();
    traces
}

/// Serves `/metrics` until the process exits, if the environment asks for that. The figures cover
/// every organization, so no organization's token opens them.
pub async fn serve_metrics() -> Outcome<()> {
    if agentic_otlp::asks_for("OTEL_METRICS_EXPORTER", "prometheus") != Some(true) {
        return Ok(());
    }
    let variable = |name| std::env::var(name).ok().map(|it| it.trim().to_owned()).filter(|it| !it.is_empty());
    let token = variable(TOKEN).filter(|it| it.len() >= TOKEN_CHARS).map(Digest::of).ok_or_else(|| {
        Failure::refused(
            "usage",
            format!("to serve metrics, set {TOKEN} to a secret of at least {TOKEN_CHARS} characters"),
        )
    })?;
    let host = variable("OTEL_EXPORTER_PROMETHEUS_HOST").unwrap_or_else(|| "127.0.0.1".into());
    let port = variable("OTEL_EXPORTER_PROMETHEUS_PORT")
        .map_or(Ok(9464), |it| it.parse::<u16>())
        .map_err(|_| Failure::refused("usage", "OTEL_EXPORTER_PROMETHEUS_PORT must be a port's number"))?;
    let cannot_listen =
        |error| Failure::failed("io", format!("cannot serve metrics on {host}:{port}: {error}"));
    let listener = TcpListener::bind((host.as_str(), port)).await.map_err(cannot_listen)?;
    view::note(format!("Metrics are at http://{}/metrics", listener.local_addr().map_err(cannot_listen)?));

    let recorder =
        PrometheusBuilder::new().set_buckets(&BUCKETS).and_then(PrometheusBuilder::install_recorder);
    let recorder =
        recorder.map_err(|error| Failure::failed("io", format!("cannot record metrics: {error}")))?;
    let scraped = recorder.clone();
    let scrape = move |headers: HeaderMap| async move {
        // Digests are compared, so the time that this takes says nothing of the token.
        match headers.get(header::AUTHORIZATION).and_then(|it| it.to_str().ok()?.split_once(' ')) {
            Some((scheme, given))
                if scheme.eq_ignore_ascii_case("bearer") && Digest::of(given.trim()) == token =>
            {
                Ok(([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], scraped.render()))
            }
            _ => Err(Problem::unauthenticated()),
        }
    };
    tokio::spawn(agentic_http::serve(
        listener,
        Router::new().route("/metrics", get(scrape)),
        CancellationToken::new(),
    ));
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(UPKEEP).await;
            recorder.run_upkeep();
        }
    });
    Ok(())
}
