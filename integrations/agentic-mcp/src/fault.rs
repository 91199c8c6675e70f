//! What a failure says about whether the server acted.

use std::{error::Error, io, iter, time::Duration};

use agentic_runtime::ToolError;
use rmcp::ServiceError;
use rmcp::service::ClientInitializeError;
use rmcp::transport::{DynamicTransportError, streamable_http_client::StreamableHttpError};

/// `rmcp` makes up a JSON-RPC error with this text when a session ends under a call that is running.
const LOST_IN_MID_CALL: &str = "Session expired (HTTP 404)";
const REASON_CHARS: usize = 4000;

#[derive(Clone)]
pub enum Fault {
    /// The server said no to this call, and the session is sound.
    Declined(&'static str, String),
    /// The server said no to the session or its token.
    Refused(String),
    /// The server never took the request.
    Unsent(String),
    /// The program did not start. Its last words could hold anything, so no journal gets them.
    Unstarted { cause: String, words: String },
    /// The server turned the request away for this long.
    Throttled(Duration),
    /// The server may have acted.
    Unknown(String),
}

impl Fault {
    pub fn spoils_the_session(&self) -> bool {
        !matches!(self, Self::Declined(..) | Self::Throttled(_))
    }

    /// The cause in words. A server may quote what it was sent, so each secret is blanked.
    pub fn reason(&self, secrets: &[String]) -> String {
        let text = match self {
            Self::Declined(_, text) | Self::Refused(text) | Self::Unsent(text) | Self::Unknown(text) => text,
            Self::Unstarted { cause, .. } => cause,
            Self::Throttled(_) => "HTTP 429 Too Many Requests",
        };
        let hidden = secrets.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "[hidden]"));
        hidden.chars().take(REASON_CHARS).collect()
    }

    pub fn into_tool_error(self, server: &str, secrets: &[String]) -> ToolError {
        let cause = self.reason(secrets);
        let named = crate::Error { server: server.to_owned(), cause };
        match self {
            Self::Declined(code, _) => ToolError::business(code, named.cause),
            Self::Refused(_) => ToolError::business("mcp_error", named),
            Self::Unsent(_) | Self::Unstarted { .. } => ToolError::transient(named),
            Self::Throttled(pause) => ToolError::retry_after(pause, named),
            Self::Unknown(_) => ToolError::unknown(named),
        }
    }

    /// The same fault from a handshake, which no call has followed.
    pub fn before_any_call(self) -> Self {
        match self {
            Self::Unknown(text) => Self::Unsent(text),
            other => other,
        }
    }
}

impl From<ServiceError> for Fault {
    fn from(error: ServiceError) -> Self {
        match error {
            ServiceError::McpError(error) if error.message == LOST_IN_MID_CALL => {
                Self::Unknown("the session expired before the answer came".into())
            }
            // A gateway answers these when the server behind it hangs up or times out.
            ServiceError::McpError(error) if matches!(error.code.0, -32000 | -32001) => {
                Self::Unknown(format!("{} (JSON-RPC error {})", error.message, error.code.0))
            }
            ServiceError::McpError(error) => {
                Self::Declined("mcp_error", format!("{} (JSON-RPC error {})", error.message, error.code.0))
            }
            ServiceError::TransportSend(error) => error.into(),
            ServiceError::ResponseTooLarge { max_line_length } => too_large(max_line_length),
            _ => Self::Unknown("the connection ended before the answer came".into()),
        }
    }
}

impl From<ClientInitializeError> for Fault {
    fn from(error: ClientInitializeError) -> Self {
        match error {
            ClientInitializeError::TransportError { error, .. } if !is_broken_pipe(&*error.error) => {
                error.into()
            }
            // A server that exits at once does so before or after it is written to, by chance.
            ClientInitializeError::TransportError { .. } | ClientInitializeError::ConnectionClosed(_) => {
                Self::Unsent("it hung up in the handshake".into())
            }
            other => Self::Unsent(other.to_string()),
        }
    }
}

impl From<DynamicTransportError> for Fault {
    fn from(DynamicTransportError { error, .. }: DynamicTransportError) -> Self {
        match error.downcast::<StreamableHttpError<reqwest::Error>>() {
            Ok(error) => http(*error),
            Err(error) if is_broken_pipe(&*error) => Self::Unsent("it has closed its stdin".into()),
            Err(error) => Self::Unknown(error.to_string()),
        }
    }
}

fn is_broken_pipe(error: &(dyn std::error::Error + Send + Sync + 'static)) -> bool {
    error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe)
}

fn http(error: StreamableHttpError<reqwest::Error>) -> Fault {
    match error {
        StreamableHttpError::Client(error) if error.is_connect() => Fault::Unsent(causes(error)),
        StreamableHttpError::Client(error) if error.is_builder() => Fault::Refused(causes(error)),
        StreamableHttpError::Client(error) => Fault::Unknown(causes(error)),
        StreamableHttpError::SessionExpired => Fault::Unsent("the session has expired".into()),
        StreamableHttpError::AuthRequired(_) => Fault::Refused("HTTP 401 Unauthorized".into()),
        StreamableHttpError::InsufficientScope(_) => Fault::Refused("HTTP 403 Forbidden".into()),
        StreamableHttpError::HttpStatus(error) if error.status == 429 => {
            let seconds = error.retry_after.and_then(|seconds| seconds.parse::<u32>().ok());
            Fault::Throttled(Duration::from_secs(seconds.unwrap_or_default().into()))
        }
        StreamableHttpError::ResponseBodyTooLarge { max_size } => too_large(max_size),
        // The text is `HTTP <status>: <body>`, and an error page often quotes the URL.
        StreamableHttpError::UnexpectedServerResponse(text) => {
            let status = text.split(':').next().unwrap_or_default().to_owned();
            if status.starts_with("HTTP 4") && !status.starts_with("HTTP 408") {
                Fault::Refused(status)
            } else {
                Fault::Unknown(status)
            }
        }
        other => Fault::Unknown(other.to_string()),
    }
}

fn too_large(limit: usize) -> Fault {
    Fault::Unknown(format!("its answer is over {limit} bytes"))
}

pub fn causes(error: reqwest::Error) -> String {
    let error = error.without_url();
    let chain = iter::successors(Some(&error as &dyn Error), |&error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
