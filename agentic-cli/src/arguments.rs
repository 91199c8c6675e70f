//! The command line.

use std::path::PathBuf;

use agentic_runtime::core::Word;
use agentic_runtime::{Grouping, RunId, Status, Timestamp, WaitId};
use chrono::NaiveDate;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use uuid::Uuid;

const EXITS: &str = "Exit codes:
  0  Done; for `run` and `rerun`, the run succeeded in full
  1  The run failed or was cancelled, or the store could not be reached
  2  Refused: usage, an invalid file or input, or a refused start or decision
  3  The run is waiting, or a purge waits for calls in flight
  4  The run succeeded in part";

/// Run agents and workflows durably.
#[derive(Parser)]
#[command(name = "agentic", version, after_help = EXITS)]
pub struct Arguments {
    #[command(flatten)]
    pub options: Options,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct Options {
    /// The project folder
    #[arg(short = 'C', global = true, value_name = "DIR", default_value = ".")]
    pub folder: PathBuf,
    /// Use this Postgres instead of SQLite under .agentic/ in the folder
    #[arg(long, global = true, value_name = "URL", env = "AGENTIC_DATABASE_URL", hide_env_values = true)]
    pub database_url: Option<String>,
    /// The Postgres schema that holds the store
    #[arg(
        long,
        global = true,
        value_name = "NAME",
        env = "AGENTIC_DATABASE_SCHEMA",
        default_value = "agentic"
    )]
    pub database_schema: String,
    /// The organization to act in, by name or id
    #[arg(long, global = true, value_name = "NAME", env = "AGENTIC_ORGANIZATION", default_value = "default")]
    pub organization: String,
    /// Who to record as starting, deciding and cancelling
    #[arg(long, global = true, value_name = "NAME", env = "AGENTIC_ACTOR", default_value = "operator")]
    pub actor: String,
    /// Print one JSON value on stdout
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write a small project in which `run hello` succeeds
    Init,
    /// Validate the folder; writes nothing
    Check,
    /// Publish the folder's definitions, policy and triggers, all or none
    Apply,
    /// Apply, start a run, and work until it ends or waits for a person, an event or a timer over a minute away
    Run(Run),
    /// Continue a run that has ended as a new one, which keeps the work that succeeded
    Rerun(Rerun),
    /// Be a worker
    Work {
        /// Stop once every live run waits for a person, an event, a timer over a minute away or a tool that this worker lacks
        #[arg(long)]
        until_idle: bool,
        #[command(flatten)]
        temporal: crate::temporal::Settings,
    },
    /// List runs, newest first
    Runs(Runs),
    /// Draw one run's span tree, and say why it is not moving
    Show {
        /// The run's id
        run: RunId,
    },
    /// List what waits for a person
    Approvals,
    /// Approve an item of the inbox
    Approve {
        #[command(flatten)]
        decision: Decision,
        /// Replace editable keys of its input with those in this JSON file, or - for standard input
        #[arg(long, value_name = "FILE")]
        edit: Option<PathBuf>,
    },
    /// Reject an item of the inbox
    Reject(Decision),
    /// Settle an item of the inbox for a call whose effect is unknown
    Resolve {
        #[command(flatten)]
        decision: Decision,
        #[command(flatten)]
        finding: Finding,
    },
    /// Publish an event
    Emit {
        /// The event's type
        #[arg(value_name = "TYPE")]
        event_type: String,
        /// Its data, as a JSON file, or - for standard input [default: {}]
        #[arg(long, value_name = "FILE")]
        data: Option<PathBuf>,
        /// Its id; a second event with the same id is ignored [default: a new one]
        #[arg(long)]
        id: Option<String>,
    },
    /// Cancel a run and everything below it
    Cancel {
        /// The run's id
        run: RunId,
        /// Why
        #[arg(long, default_value = "cancelled from the command line")]
        reason: String,
    },
    /// Serve the HTTP API, and be a worker
    Serve {
        /// The address and port to listen on
        #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7474")]
        listen: std::net::SocketAddr,
    },
    /// Create, list and revoke the bearer tokens of the HTTP API
    #[command(subcommand)]
    Token(crate::commands::TokenCommand),
    /// Sum what calls cost, and their tokens
    Usage(Usage),
    /// Cancel runs and erase their inputs, results, journals and approvals, for good
    Purge(Purge),
    /// Print a script that completes these commands in a shell
    Completions {
        /// Which shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Runs {
    /// Only runs with this status
    #[arg(long, value_parser = PossibleValuesParser::new(Status::ALL.iter().map(|it| it.as_str())).try_map(|it| Status::parse(&it).ok_or("unknown")))]
    pub status: Option<Status>,
    /// Leave out child runs
    #[arg(long)]
    pub roots: bool,
    /// Only runs with this label; give it again for another
    #[arg(long, value_name = "KEY=VALUE", value_parser = label)]
    pub label: Vec<(String, String)>,
    /// Only runs of the definition with this name
    #[arg(long, value_name = "NAME")]
    pub definition: Option<String>,
    /// Only runs that failed with this code
    #[arg(long, value_name = "CODE")]
    pub error_code: Option<String>,
    /// Only runs of this conversation
    #[arg(long, value_name = "ID")]
    pub conversation: Option<Uuid>,
    /// Only runs created at or after this UTC date or RFC 3339 time
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub since: Option<Timestamp>,
    /// Only runs created before it
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub until: Option<Timestamp>,
    /// Only runs older than this one
    #[arg(long, value_name = "RUN")]
    pub before: Option<RunId>,
    /// At most this many
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    pub limit: u32,
}

#[derive(Args)]
pub struct Usage {
    /// definition, model, day or label:KEY
    #[arg(long, default_value = "definition")]
    pub by: Grouping,
    /// The first UTC day [default: 29 days before the last]
    #[arg(long, value_name = "DATE")]
    pub from: Option<NaiveDate>,
    /// The last UTC day [default: today]
    #[arg(long, value_name = "DATE")]
    pub to: Option<NaiveDate>,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Purge {
    /// The tree with this root
    pub run: Option<RunId>,
    /// Every tree with this label
    #[arg(long, value_name = "KEY=VALUE", value_parser = label)]
    pub label: Option<(String, String)>,
    /// Every run of the organization
    #[arg(long)]
    pub all: bool,
}

fn label(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(key, value)| (key.into(), value.into())).ok_or("expected KEY=VALUE")
}

fn time(text: &str) -> Result<Timestamp, &'static str> {
    let expected = |_| "expected a date such as 2027-01-31, or a time such as 2027-01-31T09:00:00Z";
    text.parse().or_else(|_| format!("{text}T00:00:00Z").parse()).map_err(expected)
}

#[derive(Args)]
pub struct Run {
    /// The definition's name
    pub name: String,
    /// The run's input, as a JSON file, or - for standard input [default: {}]
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// A label for the run and its children; give it again for another
    #[arg(long, value_name = "KEY=VALUE", value_parser = label)]
    pub label: Vec<(String, String)>,
    #[command(flatten)]
    pub launch: Launch,
}

#[derive(Args)]
pub struct Rerun {
    /// The id of a root run that has ended
    pub run: RunId,
    /// Do this node again, and all that comes after it; a path such as people/3/send reaches into children
    #[arg(long, value_name = "NODE")]
    pub from: Option<String>,
    /// Let --from repeat writes and sends
    #[arg(long, requires = "from")]
    pub repeat_effects: bool,
    #[command(flatten)]
    pub launch: Launch,
}

#[derive(Args)]
pub struct Launch {
    /// The start key; a second start with the same key gets the first run [default: a new one]
    #[arg(long)]
    key: Option<String>,
    /// Only start the run, and leave it to a worker
    #[arg(long)]
    pub detach: bool,
}

impl Launch {
    pub fn key(&self) -> String {
        self.key.clone().unwrap_or_else(|| uuid::Uuid::now_v7().to_string())
    }
}

#[derive(Args)]
pub struct Decision {
    /// The item's id
    pub id: WaitId,
    /// A note to keep with the decision
    #[arg(long)]
    pub comment: Option<String>,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Finding {
    /// The call took effect, with the result in this JSON file, or - for standard input
    #[arg(long, value_name = "FILE")]
    pub done: Option<PathBuf>,
    /// The call took no effect; make it again
    #[arg(long)]
    pub retry: bool,
    /// The call failed
    #[arg(long)]
    pub fail: bool,
}
