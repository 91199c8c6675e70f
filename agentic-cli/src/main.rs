//! The `agentic` command: checks, publishes and runs the workflows of a project folder.

mod arguments;
mod command_tool;
mod commands;
mod outcome;
mod project;
mod signals;
mod view;

use std::process::ExitCode;

use clap::Parser;

use arguments::Arguments;

#[tokio::main]
async fn main() -> ExitCode {
    let Arguments { options, command } = Arguments::parse();
    let warnings =
        tracing_subscriber::fmt().with_max_level(tracing::Level::WARN).without_time().with_target(false);
    warnings.with_writer(std::io::stderr).init();
    let exit =
        commands::dispatch(&options, command).await.unwrap_or_else(|failure| failure.report(options.json));
    ExitCode::from(exit as u8)
}
