//! One connection to a server, from its handshake on.

use std::time::Duration;

use rmcp::model::{ClientConfig, Implementation, ProtocolVersion};
use rmcp::service::{PeerRequestOptions, RunningService};
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{RoleClient, ServiceError, ServiceExt};
use serde_json::{Value, json};
use tokio::{process::Command, time::timeout};

use crate::{MESSAGE_BYTES, fault::Fault, http::Endpoint, process::Process};

const MAX_TOOLS: usize = 1000;
const MAX_PAGES: usize = 100;
/// The words with which many HTTP servers, in place of a 404, disown a session.
const DISOWNED: [&str; 4] =
    ["no valid session", "session not found", "missing session", "server not initialized"];

type Service = RunningService<RoleClient, ClientConfig>;

pub enum Transport {
    Stdio(Box<dyn Fn() -> Command + Send + Sync>),
    Http(Endpoint),
}

pub struct Session {
    service: Service,
    process: Option<Process>,
}

impl Session {
    pub async fn open(
        server: &str,
        transport: &Transport,
        token: Option<String>,
        limit: Duration,
    ) -> Result<Self, Fault> {
        match transport {
            Transport::Http(endpoint) => {
                Ok(Self { service: handshake(endpoint.transport(token), limit).await?, process: None })
            }
            Transport::Stdio(command) => {
                let (process, stdout, stdin) = Process::spawn(server, command()).map_err(Fault::Unsent)?;
                let pipes = AsyncRwTransport::new(stdout, stdin).with_max_line_length(MESSAGE_BYTES);
                match handshake(pipes, limit).await {
                    Ok(service) => Ok(Self { service, process: Some(process) }),
                    Err(fault) => {
                        let words = process.last_words().await.map(|words| format!(" ({words})"));
                        Err(Fault::Unstarted { cause: fault.reason(&[]), words: words.unwrap_or_default() })
                    }
                }
            }
        }
    }

    pub fn is_closed(&self) -> bool {
        self.service.is_transport_closed()
    }

    /// Answers plain JSON, so that one entry or block that `rmcp` cannot type spoils no other.
    pub async fn request(&self, method: &str, params: Value) -> Result<Value, Fault> {
        let request = serde_json::from_value(json!({"method": method, "params": params}))
            .map_err(|error| Fault::Declined("invalid_input", error.to_string()))?;
        let queued = self.service.send_request_with_option(request, PeerRequestOptions::no_options()).await;
        let queued = queued.map_err(|_| Fault::Unsent("the connection has ended".into()))?;
        match queued.await_response().await {
            Ok(result) => serde_json::to_value(result).map_err(|error| Fault::Unknown(error.to_string())),
            Err(ServiceError::McpError(error))
                if self.process.is_none()
                    && matches!(error.code.0, -32000 | -32001 | -32600)
                    && DISOWNED.iter().any(|words| error.message.to_lowercase().contains(words)) =>
            {
                Err(Fault::Unsent(error.message.into()))
            }
            Err(error) => Err(error.into()),
        }
    }

    pub async fn list(&self) -> Result<Vec<Value>, Fault> {
        let (mut tools, mut params) = (Vec::new(), json!({}));
        for _ in 0..MAX_PAGES {
            let mut page = self.request("tools/list", params).await?;
            let entries = page.get_mut("tools").and_then(Value::as_array_mut);
            tools.append(entries.ok_or(Fault::Refused("its answer is not a list of tools".into()))?);
            if tools.len() > MAX_TOOLS {
                return Err(Fault::Refused(format!("it lists more than {MAX_TOOLS} tools")));
            }
            match page["nextCursor"].as_str() {
                None | Some("") => return Ok(tools),
                Some(cursor) => params = json!({"cursor": cursor}),
            }
        }
        Err(Fault::Refused(format!("its list of tools has more than {MAX_PAGES} pages")))
    }
}

async fn handshake(
    transport: impl rmcp::transport::Transport<RoleClient> + 'static,
    limit: Duration,
) -> Result<Service, Fault> {
    let client =
        ClientConfig::new(Default::default(), Implementation::new("agentic", env!("CARGO_PKG_VERSION")))
            .with_protocol_version(ProtocolVersion::LATEST_WITH_INITIALIZE);
    let served = timeout(limit, client.serve(transport)).await;
    let served = served.map_err(|_| Fault::Unsent(format!("no handshake in {limit:?}")))?;
    served.map_err(|error| Fault::from(error).before_any_call())
}
