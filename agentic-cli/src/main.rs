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
    let warnings =
        tracing_subscriber::fmt().with_max_level(tracing::Level::WARN).without_time().with_target(false);
    warnings.with_writer(std::io::stderr).init();
    let exit =
        commands::dispatch(&options, command).await.unwrap_or_else(|failure| failure.report(options.json));
    ExitCode::from(exit as u8)
}
