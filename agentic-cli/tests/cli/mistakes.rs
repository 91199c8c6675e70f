use std::process::Command;

use serde_json::json;

use crate::project::*;

const FLOW: &str = "kind: workflow
name: main
root:
  type: sequence
  id: all
  steps:
    - {type: tool, id: first, tool: ecko}
    - type: tool
      id: second
      tool: echo
      inptu: {}
";

#[test]
fn check_shows_every_mistake_in_its_line_and_writes_nothing() {
    let p = Project::new();
    p.write("agentic.yaml", "tools:\n  - {name: echo, command: [cat], idempotant: true}\npolicy:\n  rules:\n    - {action: echo, effect: denny}\n");
    p.write("definitions/main.yaml", format!("\u{feff}{}", FLOW.replace('\n', "\r\n")));
    p.write("definitions/more/broken.yml", "kind: [workflow\n");
    p.write("definitions/._main.yaml", [0, 5, 22, 7]);

    let found = p.run("--json check").json(2)["diagnostics"].as_array().unwrap().clone();
    let found: Vec<_> = found
        .iter()
        .map(|it| {
            format!("{} {}:{} {} {}", it["file"], it["line"], it["column"], it["code"], it["path"])
                .replace('"', "")
        })
        .collect();
    let expected = [
        "agentic.yaml 2:34 unknown_key tools[0].idempotant",
        "agentic.yaml 5:30 invalid_value policy.rules[0].effect",
        "definitions/main.yaml 7:37 unknown_tool root.steps[0].tool",
        "definitions/main.yaml 11:7 unknown_key root.steps[1].inptu",
        "definitions/more/broken.yml 1:7 syntax ",
    ];
    assert_eq!(found, expected);
    let drawn = "error[unknown_tool]: there is no tool `ecko`
 --> definitions/main.yaml:7:37
  |
7 |     - {type: tool, id: first, tool: ecko}
  |                                     ^^^^
  |
  = help: did you mean `echo`?
";
    for command in ["check", "apply", "run main"] {
        let ran = p.run(command);
        assert!(ran.exit == 2 && ran.stderr.contains(drawn), "{}", ran.stderr);
    }
    assert!(!p.path(".agentic").exists());
}

#[test]
fn a_hostile_document_is_refused_under_a_cap_on_memory() {
    let laughs = (1..12).fold("a0: &a0 [{}, {}]\n".to_owned(), |text, n| {
        text + &format!("a{n}: &a{n} [{}]\n", vec![format!("*a{}", n - 1); 9].join(", "))
    });
    let maps = format!("a: &a [{}]\nb: [{}]", vec!["{a: 1}"; 1000].join(","), vec!["*a"; 1000].join(","));
    for text in [laughs, maps, "[".repeat(900_000), "x".repeat(50 << 20)] {
        let p = Project::new();
        p.write("definitions/bad.yaml", &text);
        let mut capped = Command::new("sh");
        capped
            .args([
                "-c",
                r#"ulimit -d 200000; exec "$0" -C "$1" --json check"#,
                env!("CARGO_BIN_EXE_agentic"),
            ])
            .arg(p.folder.path());
        capped.env("TOKIO_WORKER_THREADS", "2");
        assert_eq!(finish(capped, "").json(2)["diagnostics"][0]["code"], "limit_exceeded", "{}", &text[..30]);
    }
}

#[test]
fn an_unreachable_database_is_named_without_its_password() {
    let p = Project::new();
    p.define([], seq([]));
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    for (url, exit, cause) in [
        (format!("postgresql://app:hunter2@{closed}/app"), 1, closed.to_string()),
        ("mysql://app:hunter2@db".into(), 2, "postgresql://".into()),
    ] {
        for command in ["run main", "runs", "work"] {
            let ran = p.run(&format!("--database-url {url} {command}"));
            assert!(
                ran.exit == exit && ran.stderr.contains(&cause) && !ran.stderr.contains("hunter2"),
                "{ran:?}"
            );
        }
    }
    assert!(!p.path(".agentic").exists());
    p.write(".agentic/agentic.db", "This is not a database, but it is long enough to be mistaken for one.");
    assert_eq!(p.run("--json runs").json(1)["error"]["code"], "store_error");
}

#[test]
fn a_folder_that_is_no_project_is_refused() {
    for command in ["check", "apply", "run main", "runs", "work", "-C nowhere check"] {
        assert_eq!(Project::new().run(&format!("--json {command}")).json(2)["error"]["code"], "no_project");
    }
}

on_each_store! {
    fn a_bad_start_is_refused_and_leaves_no_run(p) {
        p.define([], seq([]));
        let too_large = json!({"x": "x".repeat(40_000)}).to_string();
        for (arguments, stdin, code, cause) in [
            ("run mian", "", "definition_not_found", "did you mean `main`?"),
            ("run main --input -", r#"{"n": 1,000}"#, "invalid_input", "line 1 column 9"),
            ("run main --input -", "[1]", "invalid_input", "expected a mapping"),
            ("run main --input -", &too_large, "input_too_large", "32768"),
            ("run main --input absent.json", "", "invalid_input", "absent.json"),
        ] {
            let error = p.feed(&format!("--json {arguments}"), stdin).json(2)["error"].clone();
            assert!(error["code"] == code && error["message"].as_str().unwrap().contains(cause), "{error}");
        }
        assert_eq!((p.run("show 12").exit, p.run("--json runs").json(0)), (2, json!([])));
        assert_eq!(p.feed("--json run main --input -", "\u{feff}{\"n\": 1}\r\n").json(0)["input"], json!({"n": 1}));
    }

    fn a_failed_apply_changes_nothing_that_is_published(p) {
        p.define([shell("echo", "cat")], call("old", "echo"));
        p.run("--json apply").json(0);
        p.define([shell("echo", "cat")], call("new", "echo"));
        p.write("definitions/other.yaml", "{kind: workflow, name: other}");
        p.run("--json apply").json(2);
        for file in ["definitions/main.json", "definitions/other.yaml"] {
            std::fs::remove_file(p.path(file)).unwrap();
        }
        assert_eq!(p.run("--json run main").json(0)["result"]["output"], json!({"old": {"node": "old"}}));
    }
}
