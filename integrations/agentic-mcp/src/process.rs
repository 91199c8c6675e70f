//! A server's process, and everything that it starts.

use std::{process::Stdio, sync::Arc, time::Duration};

use parking_lot::Mutex;
use rustix::process::{Pid, Signal, kill_process_group};
use tokio::io::AsyncReadExt;
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

const STDERR_BYTES: usize = 1000;
const EXIT_GRACE: Duration = Duration::from_millis(500);

/// Kills the whole group when it is dropped.
pub struct Process {
    group: Group,
    ending: AbortOnDropHandle<String>,
}

#[derive(Clone)]
struct Group(Arc<Mutex<Option<Pid>>>);

impl Group {
    /// Acts once, because the system may give the id of an empty group to another.
    fn kill(&self) {
        let _ = self.0.lock().take().map(|leader| kill_process_group(leader, Signal::KILL));
    }
}

impl Process {
    pub fn spawn(server: &str, mut command: Command) -> Result<(Self, ChildStdout, ChildStdin), String> {
        // A group of its own also spares it the terminal's Ctrl-C, so that calls in flight can settle.
        command.process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().map_err(|error| {
            format!("cannot start `{}`: {error}", command.as_std().get_program().display())
        })?;
        let group = Group(Arc::new(Mutex::new(child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)))));
        let (pipes, stderr) = (child.stdout.take().zip(child.stdin.take()), child.stderr.take());

        let (server, survivors) = (server.to_owned(), group.clone());
        let ending = tokio::spawn(async move {
            let exit = async {
                let status = child.wait().await;
                // A survivor that held stdout open would make a dead server look slow.
                survivors.kill();
                status.map_or_else(|error| error.to_string(), |status| status.to_string())
            };
            let (status, stderr) = tokio::join!(exit, tail(&server, stderr));
            if stderr.is_empty() { status } else { format!("{status}: {stderr}") }
        });
        let process = Self { group, ending: AbortOnDropHandle::new(ending) };
        pipes.map(|(stdout, stdin)| (process, stdout, stdin)).ok_or("it has no pipes".into())
    }

    /// Ends it, and tells its exit status and the last that it wrote on stderr.
    pub async fn last_words(mut self) -> Option<String> {
        if let Ok(words) = timeout(EXIT_GRACE, &mut self.ending).await {
            return words.ok();
        }
        self.group.kill();
        timeout(EXIT_GRACE, &mut self.ending).await.ok()?.ok()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.group.kill();
    }
}

/// Logs stderr to its end, so that the server never blocks on a full pipe.
async fn tail(server: &str, stderr: Option<ChildStderr>) -> String {
    let (Some(mut stderr), mut kept, mut chunk) = (stderr, Vec::new(), vec![0; 8192]) else {
        return String::new();
    };
    while let Ok(read @ 1..) = stderr.read(&mut chunk).await {
        tracing::debug!(server, stderr = ?String::from_utf8_lossy(&chunk[..read]));
        kept.extend_from_slice(&chunk[..read]);
        kept.drain(..kept.len().saturating_sub(STDERR_BYTES));
    }
    String::from_utf8_lossy(&kept).trim().to_owned()
}
