//! The commands.

mod inbox;
mod init;
mod publish;
mod rerun;
mod run;
mod runs;
mod serve;
mod token;
mod upkeep;
mod work;

pub use token::TokenCommand;

use agentic_runtime::core::run::gather_labels;
use agentic_runtime::{Builder, Labels, Runtime, Verdict};

use crate::arguments::{Command, Options};
use crate::outcome::{Failure, Outcome};
use crate::project;
use crate::signals::Signals;

pub async fn dispatch(options: &Options, command: Command) -> Outcome {
    match command {
        Command::Init => init::init(options),
        Command::Completions { shell } => init::completions(shell),
        Command::Check => Signals::listen()?.during(publish::check(options)).await,
        Command::Apply => Signals::listen()?.during(publish::apply(options)).await,
        Command::Run(request) => run::run(options, request).await,
        Command::Rerun(request) => rerun::rerun(options, request).await,
        Command::Work { until_idle, temporal } => work::work(options, until_idle, &temporal).await,
        Command::Runs(which) => runs::list(options, which).await,
        Command::Usage(which) => upkeep::usage(options, which).await,
        Command::Purge(which) => upkeep::purge(options, which).await,
        Command::Show { run } => runs::show(options, run).await,
        Command::Cancel { run, reason } => runs::cancel(options, run, &reason).await,
        Command::Emit { event_type, data, id } => runs::emit(options, event_type, data.as_deref(), id).await,
        Command::Serve { listen } => serve::serve(options, listen).await,
        Command::Token(command) => token::token(options, command).await,
        Command::Approvals => inbox::list(options).await,
        Command::Approve { decision, edit } => {
            let edit = edit.as_deref().map(project::read_json).transpose()?;
            inbox::decide(options, decision, edit.map_or(Verdict::Approved, Verdict::Edited)).await
        }
        Command::Reject(decision) => inbox::decide(options, decision, Verdict::Rejected).await,
        Command::Resolve { decision, finding } => {
            let done = finding.done.as_deref().map(project::read_json).transpose()?.map(Verdict::Done);
            inbox::decide(
                options,
                decision,
                done.unwrap_or(if finding.retry { Verdict::Retry } else { Verdict::Failed }),
            )
            .await
        }
    }
}

fn labels(given: Vec<(String, String)>) -> Outcome<Labels> {
    gather_labels(given).map_err(|why| Failure::refused("invalid", why))
}

/// A runtime for a command that advances no run, so that a mistake in the folder cannot block it.
async fn observer(options: &Options) -> Outcome<Runtime> {
    Builder::new(project::existing_store(options).await?)
        .build()
        .map_err(|error| Failure::refused("invalid", error))
}
