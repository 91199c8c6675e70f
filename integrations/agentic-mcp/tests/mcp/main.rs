//! Real processes and a real HTTP server, called from workflows.

mod host;
mod http;
mod stdio;
