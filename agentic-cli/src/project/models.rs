//! The `models` of `agentic.yaml`.

use agentic_genai::{Api, Endpoint, Keys};
use agentic_runtime::conversation::Price;
use agentic_runtime::core::Word;
use agentic_runtime::core::diagnostic::{Code, Diagnostic};
use agentic_runtime::core::limits::CALL_SECONDS;
use agentic_runtime::core::reader::Field;
use agentic_runtime::{ModelError, ModelSpec, OrganizationId};

use super::tools::{read_rate_limit, read_retry, seconds};

pub struct ServedModel {
    pub spec: ModelSpec,
    pub endpoint: Endpoint,
    pub key_variable: Option<String>,
    /// Set if that variable is not.
    pub unset_key: Option<Diagnostic>,
}

const UNSET: &str = "the variable that `api_key_env` names is empty or not set";

/// The variable that holds a key.
struct Variable(String);

fn key_in(variable: &str) -> Option<String> {
    std::env::var(variable).ok().filter(|key| !key.trim().is_empty())
}

#[async_trait::async_trait]
impl Keys for Variable {
    async fn key(&self, _: OrganizationId) -> Result<Option<String>, ModelError> {
        key_in(&self.0)
            .map(Some)
            .ok_or_else(|| ModelError::Refused { code: "model_unauthorized", message: UNSET.into() })
    }
}

/// The name of a variable. No error repeats it, since it may be the secret itself.
pub fn read_variable(field: &Field<'_>) -> Option<String> {
    match field.prose()? {
        name if name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') => Some(name.to_owned()),
        _ => field
            .refuse(Code::InvalidValue, "this must be the name of an environment variable, not its value"),
    }
}

pub fn read_model(field: &Field<'_>) -> Option<ServedModel> {
    let map = field.mapping(&[
        "provider",
        "model",
        "api",
        "base_url",
        "api_key_env",
        "input_cents_per_mtok",
        "output_cents_per_mtok",
        "cached_input_cents_per_mtok",
        "cache_write_cents_per_mtok",
        "max_output_tokens",
        "timeout_s",
        "retry",
        "max_concurrency",
        "max_per_minute",
    ])?;
    let [provider, model] = ["provider", "model"].map(|key| map.required(key)?.name());
    let [input, output] =
        ["input_cents_per_mtok", "output_cents_per_mtok"].map(|key| map.required(key)?.money());
    let [cached, written] = ["cached_input_cents_per_mtok", "cache_write_cents_per_mtok"]
        .map(|key| map.optional(key).and_then(|it| it.money()).or(input));
    let key_variable = map.optional("api_key_env").and_then(|it| read_variable(&it));
    let api: Option<Api> = match map.optional("api") {
        Some(api) => Some(api.word()?),
        None => Word::parse(provider?),
    };
    let mut endpoint = match (api, map.optional("base_url")) {
        (api, Some(url)) => Endpoint::new(api.unwrap_or(Api::OpenAi))
            .base_url(url.prose()?)
            .map_or_else(|why| url.refuse(Code::InvalidValue, why.to_string()), Some)?,
        (Some(api), None) => Endpoint::new(api),
        // Prompts and keys go to no vendor that the file does not name.
        (None, None) => {
            return field
                .refuse(Code::InvalidValue, "a model needs a `base_url`, or an `api` for that vendor's own");
        }
    };
    if let Some(variable) = &key_variable {
        endpoint = endpoint.keys(Variable(variable.clone()));
    }

    let price = Price { input: input?, cached_input: cached?, cache_write: written?, output: output? };
    let mut spec = ModelSpec::new(provider?, model?, price);
    let max_output_tokens = map.optional("max_output_tokens").and_then(|it| it.whole(1..=1_000_000));
    spec.max_output_tokens = max_output_tokens.unwrap_or(spec.max_output_tokens);
    spec.timeout = seconds(&map, "timeout_s", 0.001, CALL_SECONDS).unwrap_or(spec.timeout);
    spec.retry = map.optional("retry").and_then(|it| read_retry(&it, spec.retry)).unwrap_or(spec.retry);
    spec.rate_limit = read_rate_limit(&map);
    let unset = map
        .optional("api_key_env")
        .filter(|_| key_variable.as_deref().is_some_and(|it| key_in(it).is_none()));
    let unset_key = unset.map(|field| Diagnostic::new(Code::InvalidValue, &field.path, UNSET));
    Some(ServedModel { spec, endpoint, key_variable, unset_key })
}
