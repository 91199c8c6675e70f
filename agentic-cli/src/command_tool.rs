//! A tool that is a program: its arguments on stdin, and its answer on stdout.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;

use agentic_runtime::core::json;
use agentic_runtime::{Call, ToolError};
use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::Value;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

/// `EX_TEMPFAIL`.
const TRANSIENT: i32 = 75;
const STDOUT_BYTES: usize = 16 << 20;
const STDERR_BYTES: usize = 1000;

/// Where every command runs, and what it may not see.
pub struct Surroundings {
    pub folder: PathBuf,
    pub hidden_variables: Vec<OsString>,
}

impl Surroundings {
    pub fn command(&self, argv: &[String]) -> Command {
        let program = argv.first().map_or("", String::as_str);
        let mut command =
            Command::new(if program.contains('/') { self.folder.join(program) } else { program.into() });
        for name in &self.hidden_variables {
            command.env_remove(name);
        }
        command.args(argv.iter().skip(1)).current_dir(&self.folder);
        command
    }
}

/// Kills a command and everything that it started, whether it exits, times out or is dropped.
struct Group(Option<Pid>);

impl Drop for Group {
    fn drop(&mut self) {
        // The group is usually empty by now, which is the only way for this to fail.
        let _ = self.0.map(|leader| kill_process_group(leader, Signal::KILL));
    }
}

pub async fn call(
    surroundings: Arc<Surroundings>,
    argv: Arc<[String]>,
    reads: bool,
    call: Call,
    arguments: Arc<Value>,
) -> Result<Value, ToolError> {
    let Some(program) = argv.first() else { return Err(failed("the command is empty")) };
    let mut command = surroundings.command(&argv);
    // A group of its own also spares it the terminal's Ctrl-C, so that it can settle.
    command
        .process_group(0)
        .env("AGENTIC_ORGANIZATION_ID", call.organization.to_string())
        .env("AGENTIC_RUN_ID", call.run_id.to_string())
        .env("AGENTIC_IDEMPOTENCY_KEY", call.idempotency_key.to_string())
        .env("AGENTIC_ATTEMPT", call.attempt.to_string());
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().map_err(
            |error| {
                let message = format!("cannot start `{program}`: {error}");
                // Anything but a missing or forbidden program is a shortage of processes, memory or files.
                use std::io::ErrorKind::{NotFound, PermissionDenied};
                if matches!(error.kind(), NotFound | PermissionDenied) {
                    failed(message)
                } else {
                    ToolError::transient(message)
                }
            },
        )?;
    let group = Group(child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)));

    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    // A command is free not to read its arguments.
    let feed = async { stdin?.write_all(format!("{arguments}\n").as_bytes()).await.ok() };
    let exit = async {
        let status = child.wait().await;
        drop(group);
        status
    };
    let (_, status, stdout, stderr) =
        tokio::join!(feed, exit, last_bytes(stdout, STDOUT_BYTES + 1), last_bytes(stderr, STDERR_BYTES));
    interpret(status.map_err(ToolError::unknown)?, &stdout, String::from_utf8_lossy(&stderr).trim(), reads)
}

/// Reads to the end, so that the command never blocks on a full pipe, and keeps only the last bytes.
async fn last_bytes(pipe: Option<impl AsyncRead + Unpin>, keep: usize) -> Vec<u8> {
    let (Some(mut pipe), mut bytes) = (pipe, Vec::with_capacity(8192)) else { return Vec::new() };
    while pipe.read_buf(&mut bytes).await.is_ok_and(|read| read > 0) {
        if bytes.len() > 2 * keep {
            bytes.drain(..bytes.len() - keep);
        }
    }
    bytes.split_off(bytes.len().saturating_sub(keep))
}

fn interpret(status: ExitStatus, stdout: &[u8], stderr: &str, reads: bool) -> Result<Value, ToolError> {
    let text = String::from_utf8_lossy(stdout);
    let text = text.trim_start_matches('\u{feff}').trim();
    let answer = if text.is_empty() { Ok(Value::Null) } else { json::parse::<Value>(text) };
    let said = if stderr.is_empty() { status.to_string() } else { format!("{status}: {stderr}") };
    // A write that exits 0 has probably happened, so a garbled answer is no failure to tolerate.
    let garbled = |why: String| match reads {
        true => ToolError::business("output_invalid", why),
        false => ToolError::unknown(format!("it exited 0, but its {why}")),
    };
    match status.code() {
        None => Err(ToolError::unknown(said)),
        Some(0) if stdout.len() > STDOUT_BYTES => {
            Err(garbled(format!("stdout is over {STDOUT_BYTES} bytes")))
        }
        Some(0) => answer.map_err(|error| garbled(format!("stdout is not JSON: {error}"))),
        Some(TRANSIENT) => Err(ToolError::transient(said)),
        Some(_) => {
            let error = answer.map(|answer| answer["error"].clone()).unwrap_or_default();
            Err(ToolError::business(
                error["code"].as_str().unwrap_or("tool_failed"),
                error["message"].as_str().unwrap_or(&said),
            ))
        }
    }
}

fn failed(message: impl ToString) -> ToolError {
    ToolError::business("tool_failed", message)
}
