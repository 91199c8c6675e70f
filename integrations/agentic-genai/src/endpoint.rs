//! One provider's address and keys, and the request that makes a turn.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use agentic_core::conversation::{Prompt, Reply};
use agentic_runtime::{Call, Model, ModelError};
use async_trait::async_trait;
use reqwest::header::HeaderValue;
use reqwest::redirect::Policy;
use reqwest::{Client, RequestBuilder, Url};

use crate::keys::{Fixed, Keys};
use crate::names::Names;
use crate::turn::Turn;
use crate::{Api, anthropic, failure, gemini, openai};

const CONNECT: Duration = Duration::from_secs(10);
/// A reasoning model can think for minutes before its first byte.
const SILENCE: Duration = Duration::from_secs(600);

/// A server of models. Each prompt names its model, so one endpoint serves them all. Its clones
/// share their connections.
#[derive(Clone)]
#[must_use]
pub struct Endpoint {
    api: Api,
    base_url: String,
    keys: Arc<dyn Keys>,
    client: Result<Client, ModelError>,
}

/// Why a text is no base URL. It does not repeat the text, which might hold a secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a base URL starts with http:// or https://, and has no user, password, query or fragment")]
#[non_exhaustive]
pub struct InvalidUrl;

impl Endpoint {
    /// The vendor's own service, with no key.
    pub fn new(api: Api) -> Self {
        let base_url = match api {
            Api::OpenAi => "https://api.openai.com/v1",
            Api::Anthropic => "https://api.anthropic.com/v1",
            Api::Gemini => "https://generativelanguage.googleapis.com/v1beta",
        };
        // A redirect would carry the key and the prompt to a host that nobody configured.
        let client =
            Client::builder().redirect(Policy::none()).connect_timeout(CONNECT).read_timeout(SILENCE);
        let client = client.build().map_err(failure::of_transport);
        Self { api, base_url: base_url.into(), keys: Arc::new(Fixed(None)), client }
    }

    /// Another server. The URL includes the version, as in `http://127.0.0.1:11434/v1`.
    pub fn base_url(self, url: impl AsRef<str>) -> Result<Self, InvalidUrl> {
        let url = Url::parse(url.as_ref()).map_err(|_| InvalidUrl)?;
        let extra = url.authority().contains('@') || url.query().is_some() || url.fragment().is_some();
        if extra || !matches!(url.scheme(), "http" | "https") {
            return Err(InvalidUrl);
        }
        Ok(Self { base_url: url.as_str().trim_end_matches('/').into(), ..self })
    }

    /// One key for every organization.
    pub fn key(self, key: impl Into<String>) -> Self {
        self.keys(Fixed(Some(key.into())))
    }

    /// A key for each organization.
    pub fn keys(self, keys: impl Keys) -> Self {
        Self { keys: Arc::new(keys), ..self }
    }

    fn request(
        &self,
        prompt: &Prompt,
        names: &Names,
        key: Option<&str>,
    ) -> Result<RequestBuilder, ModelError> {
        let (client, base) = (self.client.clone()?, self.base_url.as_str());
        let (request, header, scheme) = match self.api {
            Api::OpenAi => (openai::request(&client, base, prompt, names), "authorization", "Bearer "),
            Api::Anthropic => (anthropic::request(&client, base, prompt, names), "x-api-key", ""),
            Api::Gemini => (gemini::request(&client, base, prompt, names), "x-goog-api-key", ""),
        };
        let Some(key) = key else { return Ok(request) };
        let mut value = HeaderValue::try_from(format!("{scheme}{key}"))
            .map_err(|_| failure::refused("model_unauthorized", "the key holds a control character"))?;
        value.set_sensitive(true);
        Ok(request.header(header, value))
    }
}

#[async_trait]
impl Model for Endpoint {
    async fn reply(
        &self,
        call: &Call,
        prompt: &Prompt,
        stream: &(dyn for<'t> Fn(&'t str) + Send + Sync),
    ) -> Result<Reply, ModelError> {
        let key = self.keys.key(call.organization).await?;
        let key = key.as_deref().map(str::trim).filter(|key| !key.is_empty());
        let names = Names::new(&prompt.tools);
        let exchange = async {
            let response = self.request(prompt, &names, key)?.send().await.map_err(failure::of_transport)?;
            if !response.status().is_success() {
                return Err(failure::of_response(response).await);
            }
            Turn::new(self.api, &names, stream).read(response).await?.finish(prompt)
        };
        exchange.await.map_err(|error| failure::for_journal(error, key))
    }
}

impl fmt::Debug for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Endpoint")
            .field("api", &self.api)
            .field("base_url", &self.base_url)
            .finish_non_exhaustive()
    }
}
