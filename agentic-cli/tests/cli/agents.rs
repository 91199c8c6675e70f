//! The support example, against a local server that speaks OpenAI's chat completions.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, Sender, channel};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::examples::copy_of;
use crate::project::*;

pub const KEY: &str = "sk-a-secret-of-the-test";
const RUN: &str = "-C examples/support run support --input examples/support/complaint.json";

fn chunk(delta: Value, finish_reason: Option<&str>) -> String {
    let usage = finish_reason.map(|_| json!({"prompt_tokens": 1000, "completion_tokens": 100}));
    let choices = json!([{"index": 0, "delta": delta, "finish_reason": finish_reason}]);
    format!("data: {}\n\n", json!({"choices": choices, "usage": usage}))
}

/// Lists the orders, refunds one, and answers. The answer's second half waits for the gate.
fn serve(listener: TcpListener, gate: Receiver<()>) {
    for mut socket in listener.incoming().map(Result::unwrap) {
        let mut reader = BufReader::new(&socket);
        let head = Vec::from_iter((&mut reader).lines().map(Result::unwrap).take_while(|it| !it.is_empty()));
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
        let request: Value = serde_json::from_reader(reader.take(length.parse().unwrap())).unwrap();
        let mut send = |text: &str| socket.write_all(text.as_bytes()).unwrap();
        if !head.contains(&format!("authorization: Bearer {KEY}")) {
            send("HTTP/1.1 401 Unauthorized\r\nconnection: close\r\n\r\n");
            continue;
        }
        send("HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\n");
        let call = |name: &str, arguments: Value| {
            let function = json!({"name": name, "arguments": arguments.to_string()});
            chunk(json!({"tool_calls": [{"index": 0, "id": name, "function": function}]}), Some("tool_calls"))
        };
        match request["messages"].as_array().unwrap().len() {
            2 => send(&call("orders_list", json!({}))),
            4 => send(&call("payments_refund", json!({"order_id": "A-1001", "amount": 250}))),
            _ => {
                send(&chunk(json!({"content": "Your desk\u{1b}[2J"}), None));
                let _ = gate.recv();
                send(&chunk(json!({"content": " is refunded."}), Some("stop")));
            }
        }
        send("data: [DONE]\n\n");
    }
}

pub fn support(edit: impl Fn(String) -> String) -> (Project, Sender<()>) {
    let (p, listener) = (copy_of("examples/support"), TcpListener::bind("127.0.0.1:0").unwrap());
    let config = p.lines("examples/support/agentic.yaml").join("\n").replace("# api_key_env", "api_key_env");
    let address = listener.local_addr().unwrap().to_string();
    p.write("examples/support/agentic.yaml", edit(config.replace("127.0.0.1:11434", &address)));
    let (open, gate) = channel();
    std::thread::spawn(move || serve(listener, gate));
    (p, open)
}

fn keyed(p: &Project, arguments: &str, key: &str) -> std::process::Command {
    let mut command = p.command(arguments);
    command.env("OPENAI_API_KEY", key).env("NO_PROXY", "127.0.0.1");
    command
}

#[test]
fn the_support_agent_pauses_for_approval_and_another_process_finishes_it() {
    let (p, _) = support(|config| config);
    let agentic =
        |arguments: &str| finish(keyed(&p, &format!("-C examples/support --json {arguments}"), KEY), "");
    let run = agentic("run support --input examples/support/complaint.json").json(3);
    agentic(&format!("approve {}", id(&agentic("approvals").json(0)[0]))).json(0);
    assert!(p.lines("examples/support/.agentic/ledger.jsonl").is_empty());
    agentic("work --until-idle").json(0);

    let run = agentic(&format!("show {}", id(&run))).json(0);
    assert_eq!((&run["status"], &run["cost_cents"]), (&json!("succeeded"), &json!(0.063)));
    assert_eq!(p.lines("examples/support/.agentic/ledger.jsonl").len(), 1);
    for file in std::fs::read_dir(p.path("examples/support/.agentic")).unwrap() {
        assert!(!String::from_utf8_lossy(&std::fs::read(file.unwrap().path()).unwrap()).contains(KEY));
    }
}

#[test]
fn run_streams_text_and_calls_and_ends_with_tokens_and_cost() {
    let (p, open) = support(|config| config.replace("value: 100", "value: 1000"));
    let log = std::fs::File::create(p.path("log")).unwrap();
    let mut running =
        Running(keyed(&p, RUN, KEY).stdout(std::process::Stdio::null()).stderr(log).spawn().unwrap());
    until(|| p.lines("log").last().is_some_and(|line| line == "  │ Your desk\\u{1b}[2J"));
    drop(open);
    assert!(running.0.wait().unwrap().success());
    let log = p.lines("log").join("\n");
    for expected in
        ["payments.refund", "\"A-1001\"", "[2J is refunded.\n", "0.063¢ (3000 tokens in, 300 out)"]
    {
        assert!(log.contains(expected), "{log}");
    }
}

#[test]
fn a_bad_or_missing_key_fails_at_once_and_says_so() {
    let (p, _) = support(|config| config);
    let ran = finish(keyed(&p, RUN, "sk-wrong"), "");
    assert!(
        ran.exit == 1 && ran.stderr.contains("model_unauthorized") && ran.stderr.contains("401"),
        "{ran:?}"
    );
    for (command, exit) in
        [(RUN, 2), ("-C examples/support check", 2), ("-C examples/support work --until-idle", 0)]
    {
        let ran = finish(keyed(&p, command, ""), "");
        assert!(ran.exit == exit && ran.stderr.contains("`api_key_env` names is empty"), "{ran:?}");
    }
    assert_eq!(finish(keyed(&p, "-C examples/support apply", ""), "").exit, 0);
}

#[test]
fn the_mistakes_in_the_files_come_before_a_server_that_cannot_be_reached() {
    let p = Project::new();
    let server = "mcp_servers: [{name: files, command: [./absent]}]";
    for (extra, node, exit, why) in [
        ("\nworker: {slot: 1}", "", 2, "`slot`"),
        ("", ", inptu: {}", 2, "`inptu`"),
        ("", "", 1, "the MCP server `files`: "),
    ] {
        p.write("agentic.yaml", format!("{server}{extra}"));
        p.write(
            "definitions/main.yaml",
            format!("{{kind: workflow, name: main, root: {{type: tool, id: a, tool: files.read{node}}}}}"),
        );
        for ran in ["check", "run main"].map(|command| p.run(command)) {
            assert!(
                ran.exit == exit && ran.stderr.contains(why) && !ran.stderr.contains("unknown_tool"),
                "{ran:?}"
            );
        }
    }
}

#[test]
fn a_model_or_a_server_that_cannot_be_used_is_named_by_check() {
    let p = Project::new();
    for (config, exit, why) in [
        (
            "models: [{provider: local, model: m, input_cents_per_mtok: 0, output_cents_per_mtok: 0}]",
            2,
            "needs a `base_url`",
        ),
        ("mcp_servers: [{name: f, command: [x], tools: [{name: a}, {name: a}]}]", 2, "already in the list"),
        ("mcp_servers: [{name: f, url: u, bearer_token_env: sk-pasted}]", 2, "must be the name"),
        ("mcp_servers: [{name: files}]", 2, "either a `command` or a `url`"),
        ("mcp_servers: [{name: files, command: [./absent]}]", 1, "the MCP server `files`: "),
    ] {
        p.write("agentic.yaml", config);
        let ran = p.run("check");
        assert!(ran.exit == exit && ran.stderr.contains(why) && !ran.stderr.contains("pasted"), "{ran:?}");
    }
}

#[test]
fn a_signal_while_a_server_starts_leaves_no_process() {
    let p = Project::new();
    p.write(
        "agentic.yaml",
        "mcp_servers: [{name: slow, command: [sh, -c, 'echo $$ > pid; exec sleep 100']}]",
    );
    for command in ["check", "work", "run main"] {
        p.write("pid", "");
        let mut running = p.spawn(command);
        until(|| !p.lines("pid").is_empty());
        kill_process(Pid::from_child(&running.0), Signal::INT).unwrap();
        assert_eq!(running.0.wait().unwrap().code(), Some(1));
        let status = format!("/proc/{}/status", p.lines("pid")[0]);
        until(|| !std::fs::read_to_string(&status).is_ok_and(|it| !it.contains("zombie")));
    }
}
