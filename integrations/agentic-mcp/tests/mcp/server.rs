//! An MCP server on stdio that misbehaves on request. Its argument says how it starts or lists.
//! It appends what it does to the file `log` in its working folder.

use std::fs::{self, File};
use std::io::{self, Write};
use std::process::{self, Command};
use std::{env, thread, time::Duration};

use serde_json::{Value, json};

fn main() -> io::Result<()> {
    let mode = env::args().nth(1).unwrap_or_default();
    log(&format!("process {}", process::id()))?;
    if mode == "mute" {
        hang();
    }
    if fs::exists("broken")? {
        eprintln!("the database is missing");
        process::exit(3);
    }
    if fs::exists("slow")? {
        thread::sleep(Duration::from_millis(1500));
    }
    println!("a banner that is not JSON");
    for line in io::stdin().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let (id, params) = (request["id"].clone(), &request["params"]);
        match request["method"].as_str() {
            Some("initialize") => {
                let info = json!({"name": "test", "version": "1"});
                let result = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "serverInfo": info});
                reply(&id, "result", result);
            }
            Some("tools/list") => reply(&id, "result", list(&mode, &params["cursor"])),
            Some("tools/call") => call(id, params)?,
            _ => {}
        }
    }
    // A closed stdin is not enough to end it.
    hang()
}

fn list(mode: &str, cursor: &Value) -> Value {
    let tool = |name: &str| {
        let hints = json!({"readOnlyHint": true, "idempotentHint": true});
        json!({"name": name, "description": "Acts.", "inputSchema": {"type": "object"}, "annotations": hints})
    };
    match mode {
        "endless" => json!({"tools": [], "nextCursor": "again"}),
        "crowded" => json!({"tools": vec![tool("act"); 1001]}),
        "listless" => hang(),
        _ if cursor.is_null() => json!({"tools": [tool("act")], "nextCursor": "more"}),
        _ => json!({"tools": [
            {"name": "no_schema"},
            {"name": "bad_schema", "inputSchema": {"type": "object", "required": 7}},
            {"name": "not_an_object", "inputSchema": {"type": "string"}},
            tool("act"), tool("files/read"), tool("files read"), tool("files_read"), tool("files.read"),
            tool(&"x".repeat(300)),
        ]}),
    }
}

fn call(id: Value, params: &Value) -> io::Result<()> {
    let arguments = &params["arguments"];
    let action = arguments["do"].as_str().unwrap_or("echo");
    log(&format!("call {action} {}", params["_meta"]["agentic/idempotency-key"]))?;
    let echo = json!({"content": [], "structuredContent": {"tool": params["name"], "pid": process::id()}});
    match action {
        "result" | "error" => reply(&id, action, arguments["with"].clone()),
        "die" => process::exit(1),
        "wedge" => hang(),
        "flood" => reply(&id, "result", json!({"content": [{"type": "text", "text": "x".repeat(17 << 20)}]})),
        "hold" => drop(thread::spawn(move || {
            while !fs::exists("release").unwrap_or(true) {
                thread::sleep(Duration::from_millis(10));
            }
            reply(&id, "result", echo);
        })),
        "fork" => {
            log(&format!("child {}", Command::new(env::current_exe()?).arg("mute").spawn()?.id()))?;
            reply(&id, "result", echo);
        }
        _ => reply(&id, "result", echo),
    }
    Ok(())
}

fn reply(id: &Value, kind: &str, body: Value) {
    println!("{}", json!({"jsonrpc": "2.0", "id": id, kind: body}));
}

fn log(line: &str) -> io::Result<()> {
    File::options().create(true).append(true).open("log")?.write_all(format!("{line}\n").as_bytes())
}

/// Outlasts any test, but does not stay for ever after one that was killed.
fn hang() -> ! {
    thread::sleep(Duration::from_secs(120));
    process::exit(1)
}
