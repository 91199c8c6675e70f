//! Which class a failure is, and so whether it is charged and retried.

use std::error::Error;
use std::time::Duration;

use agentic_core::json;
use agentic_core::limits::MESSAGE_CHARS;
use agentic_runtime::ModelError;
use chrono::{DateTime, Utc};
use reqwest::Response;
use reqwest::header::HeaderMap;
use serde_json::Value;

const BODY_BYTES: usize = 64 * 1024;

// No status sets these apart, so they are looked for in the lowercased body.
const BAD_KEY: &[&str] = &["api_key_invalid"];
/// Gemini says "exceeded your current quota" of a limit per minute too, so that phrase is not here.
const NO_CREDIT: &[&str] = &[
    "insufficient_quota",
    "billing_hard_limit",
    "credit balance is too low",
    "specified api usage limits",
    "spend_limit_reached",
    "credits are depleted",
    "perdayperproject",
];
const TOO_LONG: &[&str] = &[
    "context_length_exceeded",
    "context length",
    "context limit",
    "context size",
    "context window",
    "maximum model length",
    "prompt is too long",
    "exceeds the maximum number of tokens",
];

pub(crate) fn refused(code: &'static str, message: impl Into<String>) -> ModelError {
    ModelError::Refused { code, message: message.into() }
}

/// An error with its causes, where the useful part is.
pub(crate) fn chain(error: &dyn Error) -> String {
    let causes = std::iter::successors(Some(error), |&error| error.source());
    causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

/// A request that got no status. Once connected, the provider may have taken it.
pub(crate) fn of_transport(error: reqwest::Error) -> ModelError {
    let message = chain(&error);
    if error.is_builder() {
        refused("model_refused", message)
    } else if error.is_connect() {
        ModelError::Unavailable { message, retry_after: None }
    } else {
        ModelError::Interrupted(message)
    }
}

/// A response whose status is no success.
pub(crate) async fn of_response(mut response: Response) -> ModelError {
    let mut bytes = Vec::new();
    while bytes.len() < BODY_BYTES
        && let Ok(Some(chunk)) = response.chunk().await
    {
        bytes.extend(chunk);
    }
    let text = String::from_utf8_lossy(&bytes);
    let body = json::parse(&text).unwrap_or_else(|_| Value::from(text.as_ref()));
    classify(response.status().as_u16(), &body, retry_after(response.headers()))
}

/// An error that came in the stream before any content, and so stands for a status.
pub(crate) fn of_event(event: &Value) -> ModelError {
    let error = &event["error"];
    let status =
        error["code"].as_u64().and_then(|code| code.try_into().ok()).filter(|code| (400..600).contains(code));
    let by_words = match error["type"].as_str() {
        Some("authentication_error") => 401,
        Some("invalid_request_error") => 400,
        _ if says(event, TOO_LONG) || says(event, NO_CREDIT) => 400,
        _ => 500,
    };
    classify(status.unwrap_or(by_words), event, None)
}

fn says(body: &Value, phrases: &[&str]) -> bool {
    let lowercase = body.to_string().to_lowercase();
    phrases.iter().any(|phrase| lowercase.contains(phrase))
}

fn classify(status: u16, body: &Value, retry_after: Option<Duration>) -> ModelError {
    let says = |phrases| says(body, phrases);
    let message = format!("the provider answered {status}: {}", message_of(body));
    match status {
        // Its message tends to quote a part of the key, which no search for the whole would find.
        401 => refused("model_unauthorized", "the provider answered 401: the key is missing or not valid"),
        400..500 if status == 402 || says(NO_CREDIT) => refused("model_quota_exhausted", message),
        400..500 if status == 403 || says(BAD_KEY) => refused("model_unauthorized", message),
        408 | 429 | 500.. => {
            ModelError::Unavailable { message, retry_after: retry_after.or_else(|| retry_delay(body)) }
        }
        300..400 => {
            refused("model_refused", format!("the provider answered {status}, a redirect: set its base URL"))
        }
        _ if status == 413 || says(TOO_LONG) => refused("context_too_long", message),
        404 => refused("model_refused", format!("{message}; check the model's name and the base URL")),
        _ => refused("model_refused", message),
    }
}

/// The sentence in an error's body, or else all of the body.
pub(crate) fn message_of(body: &Value) -> String {
    let places = [&body["error"]["message"], &body["error"], &body["message"], body];
    places.into_iter().find_map(Value::as_str).map_or_else(|| body.to_string(), str::to_owned)
}

fn seconds(text: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(text.parse().ok()?).ok()
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get("retry-after")?.to_str().ok()?;
    seconds(text).or_else(|| {
        let date = DateTime::parse_from_rfc2822(text).ok()?;
        Some((date.to_utc() - Utc::now()).to_std().unwrap_or_default())
    })
}

/// Gemini puts its pause in the body.
fn retry_delay(body: &Value) -> Option<Duration> {
    let details = body["error"]["details"].as_array()?;
    details.iter().find_map(|detail| seconds(detail["retryDelay"].as_str()?.strip_suffix('s')?))
}

/// Takes the key out and then shortens the message, in that order so that no half of a key stays.
pub(crate) fn for_journal(mut error: ModelError, key: Option<&str>) -> ModelError {
    let (ModelError::Refused { message, .. }
    | ModelError::Unusable { message, .. }
    | ModelError::Unavailable { message, .. }
    | ModelError::Interrupted(message)) = &mut error;
    if let Some(key) = key {
        *message = message.replace(key, "[key]");
    }
    *message = message.chars().take(MESSAGE_CHARS).collect();
    error
}
