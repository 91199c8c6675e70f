//! A streamable HTTP endpoint and its credentials.

use std::fmt;

use agentic_runtime::{OrganizationId, ToolError};
use futures_util::{FutureExt, future::BoxFuture};
use reqwest::{Client, Url, redirect, retry};
use rmcp::transport::StreamableHttpClientTransport;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;

use crate::{MESSAGE_BYTES, fault::causes};

type Resolve = Box<dyn Fn(OrganizationId) -> BoxFuture<'static, Result<String, ToolError>> + Send + Sync>;

/// The token that an HTTP server is sent, without the word `Bearer`.
pub struct Bearer(Source);

enum Source {
    Fixed(String),
    PerOrganization { list_as: OrganizationId, resolve: Resolve },
}

impl Bearer {
    /// One token, and one session, for every organization.
    pub fn fixed(token: impl Into<String>) -> Self {
        Self(Source::Fixed(token.into()))
    }

    /// A token that is looked up at each call, and a session for each organization. The function's
    /// error becomes the call's. The tools are listed once, with the token of `list_as`.
    pub fn per_organization<Fut>(
        list_as: OrganizationId,
        resolve: impl Fn(OrganizationId) -> Fut + Send + Sync + 'static,
    ) -> Self
    where
        Fut: Future<Output = Result<String, ToolError>> + Send + 'static,
    {
        Self(Source::PerOrganization { list_as, resolve: Box::new(move |it| resolve(it).boxed()) })
    }
}

impl fmt::Debug for Bearer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Bearer").finish_non_exhaustive()
    }
}

/// Whose session a request belongs in. Without an owner, it is the one that all share.
#[derive(Clone, Default)]
pub struct Login {
    pub owner: Option<OrganizationId>,
    pub token: Option<String>,
}

pub struct Endpoint {
    url: Url,
    client: Client,
    bearer: Option<Bearer>,
}

impl Endpoint {
    pub fn new(url: &str, bearer: Option<Bearer>) -> Result<Self, String> {
        let url = Url::parse(url).map_err(|error| format!("its URL is not valid: {error}"))?;
        if !["http", "https"].contains(&url.scheme()) {
            return Err("its URL must begin with `http://` or `https://`".into());
        }
        // They would become a second `Authorization` header, in a form that `secrets` does not cover.
        if !url.username().is_empty() || url.password().is_some() {
            return Err("its URL holds a user or a password: give a bearer token instead".into());
        }
        // A request on a kept connection that the server has just closed would have an unknown outcome.
        let client = Client::builder().pool_max_idle_per_host(0);
        let client =
            client.redirect(redirect::Policy::none()).retry(retry::never()).build().map_err(causes)?;
        Ok(Self { url, client, bearer })
    }

    /// The login for an organization's call, or with none, for the listing.
    pub async fn login(&self, caller: Option<OrganizationId>) -> Result<Login, ToolError> {
        Ok(match &self.bearer {
            None => Login::default(),
            Some(Bearer(Source::Fixed(token))) => Login { owner: None, token: Some(token.clone()) },
            Some(Bearer(Source::PerOrganization { list_as, resolve })) => {
                let owner = caller.unwrap_or(*list_as);
                Login { owner: Some(owner), token: Some(resolve(owner).await?) }
            }
        })
    }

    /// The token, and each part of the URL that is long enough to be a key.
    pub fn secrets(&self, login: &Login) -> Vec<String> {
        let written =
            self.url.query().unwrap_or_default().split('&').filter_map(|it| it.splitn(2, '=').last());
        let parts = written.chain(self.url.path().split('/')).map(String::from);
        let keys =
            parts.chain(self.url.query_pairs().map(|(_, value)| value.into())).filter(|it| it.len() >= 12);
        login.token.clone().into_iter().filter(|token| !token.is_empty()).chain(keys).collect()
    }

    pub fn transport(&self, token: Option<String>) -> StreamableHttpClientTransport<Client> {
        let mut config = StreamableHttpClientTransportConfig::with_uri(self.url.as_str());
        config.auth_header = token;
        config.max_sse_event_size = MESSAGE_BYTES;
        config.max_json_response_size = MESSAGE_BYTES;
        // The runtime's slots bound the calls. One that timed out in a queue here would read as unknown.
        config.max_concurrent_requests = usize::MAX;
        // Only the runtime sends a call again, so that the journal counts every attempt.
        config.reinit_on_expired_session = false;
        StreamableHttpClientTransport::with_client(self.client.clone(), config)
    }
}
