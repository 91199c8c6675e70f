//! The `agentic` command: checks, publishes and runs the agents and workflows of a project folder.

mod arguments;
mod command_tool;
mod commands;
mod outcome;
mod project;
mod signals;
mod view;

use std::process::ExitCode;

use clap::Parser;
use tracing_subscriber::{filter::Targets, prelude::*};

use arguments::Arguments;

#[tokio::main]
async fn main() -> ExitCode {
    let Arguments { options, command } = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() && std::env::args_os().any(|it| it == "--json") => {
            return ExitCode::from(outcome::Failure::refused("usage", error).report(true) as u8);
        }
        Err(error) => error.exit(),
    };
    // Other crates' warnings can quote a URL with a key in it.
    let warnings = Targets::new().with_target("agentic", tracing::Level::WARN);
    let log = tracing_subscriber::fmt::layer().without_time().with_target(false).with_writer(std::io::stderr);
    tracing_subscriber::registry().with(log).with(warnings).init();
    let exit =
        commands::dispatch(&options, command).await.unwrap_or_else(|failure| failure.report(options.json));
    ExitCode::from(exit as u8)
}
