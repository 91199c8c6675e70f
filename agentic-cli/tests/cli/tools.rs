use serde_json::{Value, json};

use crate::project::*;

fn outcome(tool: Value) -> Value {
    let p = Project::new();
    p.define([tool], call("a", "t"));
    let run: Value = serde_json::from_str(&p.run("--json run main").stdout).unwrap();
    if run["error"].is_null() {
        run["result"]["output"]["a"].clone()
    } else {
        json!([run["error"]["code"], run["error"]["message"]])
    }
}

#[test]
fn a_commands_exit_and_output_are_its_answer() {
    for (script, expected) in [
        ("true", json!(null)),
        (
            r#"echo '{"error": {"code": "not_found", "message": "no order"}}'; exit 1"#,
            json!(["not_found", "no order"]),
        ),
        ("echo warning >&2; echo boom >&2; exit 9", json!(["tool_failed", "exit status: 9: warning\nboom"])),
        ("echo hello", json!(["output_invalid", "stdout is not JSON: expected value at line 1 column 1"])),
        ("head -c 40000000 /dev/zero", json!(["output_invalid", "stdout is over 16777216 bytes"])),
        ("[ $AGENTIC_ATTEMPT = 2 ] || exit 75; echo 2", json!(2)),
        ("sleep 100 & echo 1", json!(1)),
    ] {
        assert_eq!(outcome(with(shell("t", script), "side_effects", "read")), expected, "{script}");
    }
    assert!(
        outcome(json!({"name": "t", "command": ["no-such-program"]}))[1]
            .as_str()
            .unwrap()
            .starts_with("cannot start `no-such-program`")
    );
}

#[test]
fn a_write_that_exits_0_with_a_garbled_answer_waits_for_a_person() {
    let p = Project::new();
    p.define([shell("t", "echo Done")], with(call("a", "t"), "continue_on_error", true));
    p.run("--json run main").json(3);
    assert!(p.run("--json approvals").json(0)[0]["cause"].as_str().unwrap().starts_with("it exited 0"));
}

#[test]
fn a_folder_without_a_policy_leaves_the_stored_one_alone() {
    let p = Project::new();
    p.write("agentic.yaml", "policy: {rules: [{action: run.start, effect: deny}]}");
    assert!(p.run("apply").stdout.contains("replaced the policy"));
    assert!(!p.run("apply").stdout.contains("policy"));
    p.define([], seq([]));
    assert!(p.run("run main").stderr.contains("denie"));
}

#[test]
fn an_input_that_gives_a_key_twice_is_refused() {
    let p = Project::new();
    p.define([], seq([]));
    let refusal = p.feed("--json run main --input -", r#"{"amount":1,"amount":2}"#).json(2);
    assert!(refusal["error"]["message"].as_str().unwrap().contains("amount"));
    assert_eq!(p.run("--json show nonsense").json(2)["error"]["code"], "usage");
}

#[test]
fn arguments_stay_data_and_no_shell_sees_them() {
    assert_eq!(outcome(json!({"name": "t", "command": ["printf", "\"%s\"", "$(id); *"]})), "$(id); *");
}

#[test]
fn a_command_that_times_out_leaves_no_process() {
    let p = Project::new();
    p.define([with(shell("t", "sleep 100 & echo $! > pid; wait"), "timeout_s", 0.5)], call("a", "t"));
    assert_eq!(p.run("--json run main").json(3)["waiting_on"], "approval");
    assert_eq!(p.run("--json approvals").json(0)[0]["cause"], "no answer in 500ms");
    let stat = format!("/proc/{}/stat", p.lines("pid")[0]);
    until(|| !std::fs::read_to_string(&stat).is_ok_and(|stat| !stat.contains(") Z ")));
}

on_each_store! {
    fn f16_invalid_utf8_does_not_stop_a_run(p) {
        p.define([shell("t", r#"printf '["\377", "\\u0000", 18446744073709551615]'"#), shell("e", r"printf 'a\0\377' >&2; exit 1")], seq([call("a", "t"), with(call("b", "e"), "continue_on_error", true)]));
        let run = p.show(&p.run("--json run main").json(0));
        assert_eq!(run["result"]["output"]["a"], json!(["\u{fffd}", "\0", u64::MAX]));
        assert_eq!(run["spans"][2]["error"]["message"], "exit status: 1: a\0\u{fffd}");
    }

    fn a_command_gets_its_ids_and_no_secret(p) {
        p.define([], call("a", "t"));
        let model = json!({"provider": "local", "model": "m", "api": "openai", "api_key_env": "MODEL_KEY", "input_cents_per_mtok": 0, "output_cents_per_mtok": 0});
        p.write("agentic.yaml", json!({"tools": [shell("t", "env > seen")], "models": [model]}).to_string());
        let mut command = p.command("--json run main");
        let on_postgres = command.get_envs().any(|(name, value)| name == "AGENTIC_DATABASE_URL" && value.is_some());
        command.env("MODEL_KEY", "sk-secret").env("ALIAS", "sk-secret").env("WRAPPED", format!("--url={}", if on_postgres { agentic_tests::database_url() } else { String::new() })).env("AGENTIC_TEMPORAL_API_KEY", "tk-secret").env("ORDINARY", "yes");
        let (run, seen) = (finish(command, "").json(0), p.lines("seen").join("\n"));
        for expected in ["ORDINARY=yes", &format!("AGENTIC_RUN_ID={}", id(&run)), "AGENTIC_IDEMPOTENCY_KEY=", "AGENTIC_ORGANIZATION_ID="] {
            assert!(seen.contains(expected), "{expected}");
        }
        assert!(!seen.contains("sk-secret") && !seen.contains("tk-secret"));
assert!(!on_postgres || !seen.contains(&agentic_tests::database_url()));
    }
}
