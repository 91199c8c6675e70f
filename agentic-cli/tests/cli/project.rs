//! A project folder, and the command run in it.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use agentic_tests::{Schema, database_url};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Runs each test on SQLite and on Postgres.
macro_rules! on_each_store {
    ($(fn $name:ident($project:ident) $body:block)+) => {$(
        mod $name {
            use super::*;

            fn $name($project: Project) $body

            #[test]
            fn sqlite() {
                $name(Project::new());
            }

            #[test]
            fn postgres() {
                $name(Project::on_postgres());
            }
        }
    )+};
}

pub struct Project {
    pub folder: TempDir,
    schema: Option<Schema>,
}

#[derive(Debug)]
pub struct Ran {
    pub exit: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    /// Its one JSON value, once its exit code is checked.
    #[track_caller]
    pub fn json(&self, exit: i32) -> Value {
        assert_eq!(self.exit, exit, "{self:?}");
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// A worker, killed with this if it still runs.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

impl Project {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), schema: None }
    }

    pub fn on_postgres() -> Self {
        Self { schema: Some(Schema::unused()), ..Self::new() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn lines(&self, name: &str) -> Vec<String> {
        std::fs::read_to_string(self.path(name)).unwrap_or_default().lines().map(String::from).collect()
    }

    /// Sets the tools, and the root of the workflow `main`.
    pub fn define(&self, tools: impl IntoIterator<Item = Value>, root: Value) {
        self.write(
            "agentic.yaml",
            json!({"tools": Value::from_iter(tools), "worker": {"lease_s": 1}}).to_string(),
        );
        self.write(
            "definitions/main.json",
            json!({"kind": "workflow", "name": "main", "root": root}).to_string(),
        );
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_agentic"));
        command
            .current_dir(self.folder.path())
            .args(arguments.split(' '))
            .env_remove("AGENTIC_DATABASE_URL")
            .env("NO_COLOR", "1");
        if let Some(schema) = &self.schema {
            command.env("AGENTIC_DATABASE_URL", database_url()).env("AGENTIC_DATABASE_SCHEMA", &schema.0);
        }
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        finish(self.command(arguments), "")
    }

    pub fn feed(&self, arguments: &str, stdin: &str) -> Ran {
        finish(self.command(arguments), stdin)
    }

    pub fn spawn(&self, arguments: &str) -> Running {
        Running(
            self.command(arguments)
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        )
    }

    pub fn show(&self, run: &Value) -> Value {
        self.run(&format!("--json show {}", id(run))).json(0)
    }
}

pub fn finish(mut command: Command, stdin: &str) -> Ran {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // It may exit without reading.
    let _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!stderr.contains("panicked"), "{stderr}");
    Ran { exit: output.status.code().unwrap_or(-1), stdout, stderr }
}

pub fn id(record: &Value) -> &str {
    record["id"].as_str().unwrap()
}

pub fn shell(name: &str, script: &str) -> Value {
    json!({"name": name, "command": ["sh", "-c", script]})
}

pub fn with(mut mapping: Value, key: &str, value: impl Into<Value>) -> Value {
    mapping[key] = value.into();
    mapping
}

pub fn call(id: &str, tool: &str) -> Value {
    json!({"type": "tool", "id": id, "tool": tool, "input": {"node": id}})
}

pub fn seq(steps: impl IntoIterator<Item = Value>) -> Value {
    json!({"type": "sequence", "id": "all", "steps": Value::from_iter(steps)})
}

#[track_caller]
pub fn until(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(2));
    }
}
