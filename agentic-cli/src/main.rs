//! The `agentic` command: checks, publishes and runs the agents and workflows of a project folder.

mod arguments;
mod command_tool;
mod commands;
mod outcome;
mod project;
mod signals;
mod telemetry;
mod temporal;
mod view;

use std::process::ExitCode;

use clap::Parser;

use arguments::{Arguments, Command};

#[tokio::main]
async fn main() -> ExitCode {
    let Arguments { options, command } = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() && std::env::args_os().any(|it| it == "--json") => {
            return ExitCode::from(outcome::Failure::refused("usage", error).report(true) as u8);
        }
        Err(error) => error.exit(),
    };
    let traces = telemetry::log_and_trace();
    let outcome = async {
        if matches!(command, Command::Serve { .. } | Command::Work { .. }) {
            telemetry::serve_metrics().await?;
        }
        commands::dispatch(&options, command).await
    };
    let exit = outcome.await.unwrap_or_else(|failure| failure.report(options.json));
    traces.flush().await;
    ExitCode::from(exit as u8)
}
