//! The tools of MCP servers, over stdio or streamable HTTP, as ordinary [`Tool`]s named
//! `<server>.<tool>`. They fall under the same policy, journal and budgets as any other.
//!
//! ```no_run
//! use agentic_mcp::Server;
//! use agentic_runtime::{Builder, Runtime};
//! use agentic_store_memory::MemoryStore;
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let tools = Server::stdio("time", || tokio::process::Command::new("mcp-server-time")).tools().await?;
//! let runtime = tools.into_iter().fold(Runtime::builder(MemoryStore::new()), Builder::tool).build()?;
//! # Ok(()) }
//! ```

mod answer;
mod catalog;
mod fault;
mod http;
mod pool;
mod process;
mod session;

use std::{fmt, sync::Arc, time::Duration};

use agentic_runtime::Tool;
use tokio::process::Command;

pub use http::Bearer;
use pool::Pool;
use session::Transport;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/mcp.md")]
struct Manual;

/// The largest message that a server may send.
const MESSAGE_BYTES: usize = 16 << 20;

/// How to reach one MCP server. Its name is one word of at most 64 letters, digits, `_` and `-`.
#[must_use]
pub struct Server {
    name: String,
    transport: Result<Transport, String>,
    start_timeout: Duration,
}

/// Why a server's tools could not be listed. It holds no bearer token and no URL.
#[derive(Clone, Debug, thiserror::Error)]
#[error("the MCP server `{server}`: {cause}")]
pub struct Error {
    server: String,
    cause: String,
}

impl Server {
    /// A program that speaks on its stdin and stdout, and serves every organization. The function
    /// sets its arguments, folder and environment, and is called again for each restart.
    pub fn stdio(name: &str, command: impl Fn() -> Command + Send + Sync + 'static) -> Self {
        Self::new(name, Ok(Transport::Stdio(Box::new(command))))
    }

    /// A streamable HTTP endpoint.
    pub fn http(name: &str, url: &str, bearer: Option<Bearer>) -> Self {
        Self::new(name, http::Endpoint::new(url, bearer).map(Transport::Http))
    }

    fn new(name: &str, transport: Result<Transport, String>) -> Self {
        // Under a tool's default timeout, so that a call to a server that hangs as it starts is retried.
        Self { name: name.to_owned(), transport, start_timeout: Duration::from_secs(20) }
    }

    /// How long it has to start or connect, and again to list its tools. The default is 20 seconds.
    pub fn start_timeout(self, start_timeout: Duration) -> Self {
        Self { start_timeout, ..self }
    }

    /// Connects, and lists its tools. Each is a write that is not idempotent, whatever the server
    /// hints, and one that cannot be used is left out with a warning in the log.
    ///
    /// The connection, and the program with all that it started, end when the last tool is dropped.
    pub async fn tools(self) -> Result<Vec<Tool>, Error> {
        let error = |cause| Error { server: self.name.clone(), cause };
        // With a dot, one server's tool could take the name of another's.
        if !(1..=64).contains(&self.name.len()) || !self.name.chars().all(catalog::fits_a_word) {
            return Err(error("a server's name is 1 to 64 letters, digits, `_` and `-`".into()));
        }
        let pool = Arc::new(Pool::new(self.name.clone(), self.transport.map_err(error)?, self.start_timeout));
        let listed = pool.list().await.map_err(error)?;
        Ok(catalog::tools(&self.name, &listed, &pool))
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Server").field("name", &self.name).finish_non_exhaustive()
    }
}
