//! `init`, `completions` and the tutorial.

use std::process::Command;

use serde_json::{Value, json};

use crate::project::*;

#[test]
fn init_writes_a_project_that_runs_and_never_overwrites() {
    let p = Project::new();
    let written = p.run("--json init").json(0);
    assert_eq!(p.run("run hello").json(0), json!({"greeting": {"hello": "world"}}));
    for file in
        written["files"].as_array().unwrap().iter().flat_map(Value::as_str).filter(|it| it.ends_with("yaml"))
    {
        let schema = p.lines(file)[0].split_once("$schema=").unwrap().1.to_owned();
        let schema = std::fs::read(p.path(file).with_file_name(schema)).unwrap();
        assert!(serde_json::from_slice::<Value>(&schema).unwrap()["title"].is_string());
    }

    std::fs::remove_file(p.path("agentic.yaml")).unwrap();
    p.write("definitions/hello.yaml", "mine");
    assert_eq!(p.run("--json init").json(2)["error"]["code"], "exists");
    assert!(!p.path("agentic.yaml").exists() && p.lines("definitions/hello.yaml") == ["mine"]);
}

#[test]
fn bash_completes_a_command() {
    let script = Project::new().run("completions bash").stdout;
    let mut bash = Command::new("bash");
    bash.arg("-s");
    let ask = "COMP_WORDS=(agentic appr); COMP_CWORD=1; _agentic agentic appr agentic; echo ${COMPREPLY[*]}";
    assert_eq!(finish(bash, &format!("{script}\n{ask}")).stdout, "approvals approve\n");
}

/// A YAML block whose first line names a file is saved as that file, and each shell block is run.
#[test]
fn the_tutorial_works_as_it_is_written() {
    let (p, mut script) = (Project::new(), String::new());
    for block in include_str!("../../../docs/tutorial.md").split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("yaml", text) => {
                script += &format!("cat >{} <<'END'\n{text}END\n", &text.lines().next().unwrap()[2..])
            }
            ("sh", text) => script += text,
            _ => {}
        }
    }
    p.write("tutorial.sh", script);
    let binary = std::path::Path::new(env!("CARGO_BIN_EXE_agentic")).parent().unwrap().display();
    let mut bash = Command::new("bash");
    bash.arg("tutorial.sh").current_dir(p.path("")).env_remove("AGENTIC_DATABASE_URL");
    bash.env("PATH", format!("{binary}:{}", std::env::var("PATH").unwrap()));
    let ran = finish(bash, "");
    assert!(ran.stderr.contains("did you mean `mail.send`?"), "{ran:?}");
    assert!(ran.stdout.contains("approved by user operator"), "{ran:?}");
    assert_eq!(p.lines("welcome/outbox.jsonl"), [r#"{"text":"Welcome aboard.","to":"new@example.com"}"#]);
}
