//! Servers that are processes.

use std::{fs, time::Duration};

use agentic_mcp::Server;
use agentic_runtime::{SideEffects, Tool};
use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use serde_json::json;
use tempfile::TempDir;
use tokio::process::Command;

use crate::host::{Host, Outcome, assert_outcome, eventually};

const SECOND: Duration = Duration::from_secs(1);

/// The server's working folder.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn server(&self, mode: &'static str) -> Server {
        let folder = self.0.path().to_owned();
        Server::stdio("test", move || {
            let mut command = Command::new(env!("CARGO_BIN_EXE_mcp-test-server"));
            command.arg(mode).current_dir(&folder);
            command
        })
    }

    async fn tools(&self) -> Vec<Tool> {
        self.server("plain").tools().await.unwrap()
    }

    fn touch(&self, name: &str) {
        fs::write(self.0.path().join(name), "").unwrap();
    }

    fn logged(&self, prefix: &str) -> Vec<String> {
        let log = fs::read_to_string(self.0.path().join("log")).unwrap();
        log.lines().filter_map(|line| Some(line.strip_prefix(prefix)?.trim().to_owned())).collect()
    }
}

/// An orphan stays a zombie where nothing reaps it, as in many containers.
async fn ended(pid: &str) {
    let zombie = || fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z "));
    let pid = Pid::from_raw(pid.parse().unwrap()).unwrap();
    eventually(async || (test_kill_process(pid).is_err() || zombie()).then_some(())).await;
}

/// Kills a server, and waits until the library has reaped it.
async fn kill(pid: &str) {
    let pid = Pid::from_raw(pid.parse().unwrap()).unwrap();
    kill_process(pid, Signal::KILL).unwrap();
    eventually(async || test_kill_process(pid).err()).await;
}

async fn refusal(server: Server) -> String {
    server.tools().await.err().unwrap().to_string()
}

#[tokio::test]
async fn every_usable_tool_of_every_page_is_a_write_under_a_name_of_its_own() {
    let (folder, mut specs) = (Folder::new(), Vec::new());
    let host = Host::new(folder.tools().await.into_iter().map(|it| it.with(|spec| specs.push(spec.clone()))));

    assert!(specs.iter().all(|it| it.side_effects == SideEffects::Write && !it.idempotent));
    assert_eq!(specs[0].description, "Acts.");
    assert_eq!(specs[1].name, "test.files_read-2b733164");
    assert_eq!([&specs[3].name, &specs[4].name], ["test.files_read", "test.files.read"]);
    let mut reached = Vec::new();
    for spec in &specs {
        reached.push(host.call("acme", &spec.name, json!({})).await.output()["tool"].take());
    }
    assert_eq!(reached, ["act", "files/read", "files read", "files_read", "files.read", &"x".repeat(300)]);
}

#[tokio::test]
async fn an_answer_is_its_structure_or_its_text_or_a_business_error() {
    let folder = Folder::new();
    let host = Host::new(folder.tools().await);
    let answer = |kind, with| host.call("acme", "test.act", json!({"do": kind, "with": with}));
    let text = json!({"type": "text", "text": "one"});

    let structured = json!({"content": [text], "structuredContent": {"n": 1}});
    assert_eq!(answer("result", structured).await.output(), json!({"n": 1}));
    let image = json!({"type": "image", "mimeType": "image/png", "data": "AAAA"});
    let file = json!({"type": "resource", "resource": {"uri": "file:///a", "text": "two"}});
    assert_eq!(
        answer("result", json!({"content": [text, image, file, {"type": "hologram"}]})).await.output(),
        json!({"text": "one\n[not shown: image, image/png]\ntwo\n[not shown: hologram]"})
    );
    let failed = answer("result", json!({"content": [text], "isError": true})).await;
    assert_eq!(failed, Outcome::Business("tool_failed".into(), "one".into()));
    let refused = answer("error", json!({"code": -32602, "message": "no"})).await;
    assert_eq!(refused, Outcome::Business("mcp_error".into(), "no (JSON-RPC error -32602)".into()));
    assert_outcome!(answer("result", json!(7)).await, Unknown, "not a tool's result");
    assert_eq!(folder.logged("process").len(), 1);
}

#[tokio::test]
async fn a_death_in_mid_call_is_unknown_and_the_next_call_restarts_the_server() {
    let folder = Folder::new();
    let host = Host::retrying(folder.tools().await, 5);
    // The child holds the server's stdout open.
    let first = host.act("fork").await.output();

    assert_outcome!(host.act("die").await, Unknown, "ended before the answer");
    assert_ne!(host.act("echo").await.output()["pid"], first["pid"]);
    assert_eq!(folder.logged("call die").len(), 1);
    ended(&folder.logged("child")[0]).await;
}

#[tokio::test]
async fn a_tool_that_the_host_calls_idempotent_is_retried_with_one_key() {
    let folder = Folder::new();
    let host = Host::retrying(folder.tools().await.into_iter().map(Tool::idempotent), 2);
    host.act("die").await;

    let keys = folder.logged("call die");
    assert!(matches!(&keys[..], [first, second] if first == second && first != "null"), "{keys:?}");
}

#[tokio::test]
async fn a_server_that_dies_idle_and_cannot_restart_is_a_transient_fault() {
    let folder = Folder::new();
    let host = Host::new(folder.tools().await);
    let pid = &folder.logged("process")[0];
    folder.touch("broken");
    kill(pid).await;

    assert_outcome!(host.act("echo").await, Transient, "hung up in the handshake");
    fs::remove_file(folder.0.path().join("broken")).unwrap();
    assert_eq!(host.act("echo").await.output()["tool"], "act");
}

#[tokio::test]
async fn a_wedged_server_is_replaced_and_its_other_calls_finish() {
    let folder = Folder::new();
    let mut tools = folder.tools().await;
    let hasty = tools.remove(0).timeout(SECOND);
    let host = Host::new(tools.into_iter().chain([hasty]));

    let held = host.call("acme", "test.files_read", json!({"do": "hold"}));
    let (held, next) = tokio::join!(held, async {
        eventually(async || folder.logged("call hold").pop()).await;
        assert_outcome!(host.act("wedge").await, Unknown, "no answer in 1s");
        let next = host.call("acme", "test.files_read", json!({})).await;
        folder.touch("release");
        next
    });
    let pids = [held, next].map(|outcome| outcome.output()["pid"].to_string());
    assert_eq!(folder.logged("process"), pids);
    ended(&pids[0]).await;
}

#[tokio::test]
async fn a_restart_goes_on_when_the_call_that_began_it_times_out() {
    let folder = Folder::new();
    let host = Host::retrying(folder.tools().await.into_iter().map(|it| it.read().timeout(SECOND)), 9);
    assert_eq!(host.act("echo").await.output()["tool"], "act");
    folder.touch("slow");
    kill(&folder.logged("process")[0]).await;

    assert_eq!(host.act("echo").await.output()["tool"], "act");
}

#[tokio::test]
async fn an_oversized_answer_is_not_taken() {
    let folder = Folder::new();
    let host = Host::new(folder.tools().await);

    assert_outcome!(host.act("flood").await, Unknown, "over 16777216 bytes");
    assert_eq!(host.act("echo").await.output()["tool"], "act");
}

#[tokio::test]
async fn dropping_the_tools_leaves_no_process() {
    let folder = Folder::new();
    let host = Host::new(folder.tools().await);
    host.act("fork").await.output();
    host.stop().await;

    ended(&folder.logged("process")[0]).await;
    ended(&folder.logged("child")[0]).await;
}

#[tokio::test]
async fn a_server_that_cannot_start_or_list_says_why_and_is_ended() {
    let folder = Folder::new();
    let missing = folder.0.path().join("missing");
    for (server, cause) in [
        (Server::stdio("test", move || Command::new(&missing)), "missing`: No such file"),
        (Server::stdio("a.b", || Command::new("")), "a server's name"),
        (folder.server("mute").start_timeout(SECOND), "no handshake in 1s"),
        (folder.server("listless").start_timeout(2 * SECOND), "no list of tools in 2s"),
        (folder.server("endless"), "more than 100 pages"),
        (folder.server("crowded"), "more than 1000 tools"),
    ] {
        let refusal = refusal(server).await;
        assert!(refusal.contains(cause), "{refusal}");
    }
    folder.touch("broken");
    let refusal = refusal(folder.server("plain")).await;
    assert!(refusal.ends_with("(exit status: 3: the database is missing)"), "{refusal}");
    for pid in folder.logged("process") {
        ended(&pid).await;
    }
}
