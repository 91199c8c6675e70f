use std::net::TcpListener;

use serde_json::{Value, json};
use tracing_subscriber::prelude::*;

use super::collector::{API_KEY, Collector, attributes};
use crate::agents::{KEY, support};
use crate::project::*;

fn gate() -> Value {
    json!({"type": "approval", "id": "gate", "action": "send it", "ttl_s": 600})
}

fn child(p: &Project, root: Value) -> Value {
    p.write("definitions/child.json", json!({"kind": "workflow", "name": "child", "root": root}).to_string());
    json!({"type": "subworkflow", "id": "sub", "workflow": "child", "input": {}})
}

on_each_store! {
    fn a_tree_is_one_trace_across_a_wait_and_a_takeover(p) {
        let c = Collector::start();
        let hang = shell("hang", r#"echo $$ >> began; while [ $AGENTIC_ATTEMPT = 1 ] && kill -0 $PPID; do sleep 0.1; done"#);
        let both = json!({"type": "parallel", "id": "both", "branches": [child(&p, call("slow", "hang")), call("quick", "echo")]});
        p.define([shell("echo", "cat"), with(hang, "idempotent", true)], seq([call("first", "echo"), gate(), both]));
        let run = c.run(&p, "--json run main").json(3);
        c.run(&p, &format!("--json approve {}", id(&p.run("--json approvals").json(0)[0]))).json(0);
        let doomed = Running(c.command(&p, "work").stderr(std::process::Stdio::null()).spawn().unwrap());
        let quick_is_over = |span: &Value| span["name"] == "quick" && span["status"] == "ok";
        until(|| p.lines("began").len() == 1 && p.show(&run)["spans"].as_array().unwrap().iter().any(quick_is_over));
        drop(doomed);
        c.run(&p, "--json work --until-idle").json(0);
        c.run(&p, &format!("--json cancel {}", id(&run)));

        let outline = Vec::from_iter(c.outline(&run).iter().map(|it| it.replace("invoke_workflow main", "")));
        assert_eq!(outline, [
            "",
            " > approval gate",
            " > execute_tool echo",
            " > parallel both",
            " > parallel both > execute_tool echo",
            " > parallel both > invoke_workflow child",
            " > parallel both > invoke_workflow child > execute_tool hang",
            " > parallel both > invoke_workflow child > execute_tool hang !worker_lost",
        ]);
        let (root, shown) = (c.trace(&run).remove(0).1, p.show(&run));
        let nanos = |key: &str| shown[key].as_str().unwrap().parse::<chrono::DateTime<chrono::Utc>>().unwrap().timestamp_nanos_opt().unwrap() as u64;
        assert!(root.start_time_unix_nano <= nanos("created_at") && nanos("ended_at") <= root.end_time_unix_nano);
        assert!(c.spans().len() == 8 && c.spans().iter().all(|(resource, _)| resource["service.name"] == "agentic"));
    }

    fn a_tree_that_is_cancelled_twice_or_denied_is_sent_once(p) {
        let c = Collector::start();
        p.define([], child(&p, gate()));
        let run = c.run(&p, "--json run main").json(3);
        for _ in 0..2 {
            c.run(&p, &format!("--json cancel {} --reason private-reason", id(&run)));
        }
        c.run(&p, "--json work --until-idle").json(0);
        assert_eq!(c.outline(&run), [
            "invoke_workflow main !cancelled",
            "invoke_workflow main > invoke_workflow child !cancelled",
            "invoke_workflow main > invoke_workflow child > approval gate !run_ended",
        ]);
        assert!(!c.was_told("private-reason"));

        p.write("agentic.yaml", "policy: {rules: [{name: closed, action: run.start, effect: deny}]}");
        c.run(&p, "--json run main");
        assert_eq!(c.outline(&p.run("--json runs").json(0)[0]), ["invoke_workflow main !policy_denied"]);
    }
}

#[test]
fn an_agent_follows_the_genai_conventions_and_none_of_its_words_leave() {
    let ((p, _), c) = (support(|config| config), Collector::start());
    let agentic = |arguments: &str| {
        let mut command = c.command(&p, &format!("-C examples/support --json {arguments}"));
        command.env("OPENAI_API_KEY", KEY).env("OTEL_SERVICE_NAME", "shop");
        finish(command, "")
    };
    let run = agentic("run support --input examples/support/complaint.json").json(3);
    agentic(&format!("approve {}", id(&agentic("approvals").json(0)[0]))).json(0);
    agentic("work --until-idle").json(0);

    let trace = c.trace(&run);
    let named = |name: &str| Vec::from_iter(trace.iter().map(|it| &it.1).filter(|it| it.name == name));
    let (agent, turns, refund) =
        (named("invoke_agent support")[0], named("chat qwen3"), named("execute_tool payments.refund")[0]);
    assert!(
        turns.len() == 3 && turns.iter().all(|turn| turn.kind == 3 && turn.parent_span_id == agent.span_id)
    );
    assert_eq!(attributes(&agent.attributes)["agentic.cost_cents"], 0.063);
    assert_eq!(attributes(&refund.attributes)["gen_ai.tool.name"], "payments.refund");
    assert_eq!(
        attributes(&turns[0].attributes),
        json!({
            "gen_ai.operation.name": "chat",
            "gen_ai.agent.name": "support",
            "gen_ai.provider.name": "local",
            "gen_ai.request.model": "qwen3",
            "gen_ai.usage.input_tokens": 1000,
            "gen_ai.usage.output_tokens": 100,
            "gen_ai.usage.cache_read.input_tokens": 0,
            "gen_ai.usage.cache_creation.input_tokens": 0,
            "agentic.organization.id": run["organization_id"],
            "agentic.run.id": run["id"],
            "agentic.node": "turn-1",
            "agentic.attempt": 1,
            "agentic.cost_cents": 0.021,
        })
    );
    assert_eq!(c.spans()[0].0["service.name"], "shop");
    for private in [KEY, API_KEY, "A-1001", "desk", "operator"] {
        assert!(!c.was_told(private), "{private}");
    }
}

#[test]
fn an_error_leaves_as_its_code_and_a_tool_never_sees_the_collectors_key() {
    let (p, c) = (Project::new(), Collector::start());
    p.define([shell("fail", "env > seen; echo private-words >&2; exit 1")], call("try", "fail"));
    let run = c.run(&p, "--json run main").json(1);
    assert_eq!(
        c.outline(&run),
        ["invoke_workflow main !tool_failed", "invoke_workflow main > execute_tool fail !tool_failed"]
    );
    assert!(run.to_string().contains("private-words") && !c.was_told("private-words"));
    assert!(p.lines("seen").concat().contains("OTEL_") && !p.lines("seen").concat().contains(API_KEY));
}

#[test]
fn a_tree_larger_than_a_request_arrives_whole() {
    let (p, c) = (Project::new(), Collector::start());
    let wide =
        with(with(child(&p, call("say", "echo")), "input", json!({"$ref": "input.rows"})), "max_fanout", 300);
    p.define([shell("echo", "cat")], wide);
    let run = finish(
        c.command(&p, "--json run main --input -"),
        &json!({"rows": vec![json!({}); 300]}).to_string(),
    );
    assert_eq!(c.trace(&run.json(0)).len(), 601);
}

#[test]
fn the_standard_variables_turn_traces_off_and_a_bad_one_stops_no_run() {
    let (p, c) = (Project::new(), Collector::start());
    p.define([shell("echo", "cat")], call("say", "echo"));
    for (name, value, note) in [
        ("OTEL_EXPORTER_OTLP_ENDPOINT", "", None),
        ("OTEL_SDK_DISABLED", "true", None),
        ("OTEL_TRACES_EXPORTER", "none", None),
        ("OTEL_TRACES_SAMPLER", "always_off", None),
        ("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc", Some("is http/protobuf")),
        ("OTEL_EXPORTER_OTLP_COMPRESSION", "gzip", Some("is none")),
        ("OTEL_EXPORTER_OTLP_ENDPOINT", "not a url?private", Some("must be an http or https URL")),
        ("OTEL_EXPORTER_OTLP_HEADERS", "x-key=private", Some("401")),
    ] {
        let mut command = c.command(&p, "--json run main");
        command.env(name, value);
        let ran = finish(command, "");
        assert_eq!(ran.json(0)["status"], "succeeded");
        assert!(
            note.map_or(!ran.stderr.contains("traces"), |note| ran.stderr.contains(note)),
            "{name}: {ran:?}"
        );
        assert!(!ran.stderr.contains("private") && c.spans().is_empty(), "{name}");
    }
}

#[test]
fn a_ratio_samples_some_trees_and_each_of_those_whole() {
    let (p, c) = (Project::new(), Collector::start());
    p.define([shell("echo", "cat")], call("say", "echo"));
    (0..50).for_each(|_| drop(p.run("--json run main --detach").json(0)));
    let mut command = c.command(&p, "--json work --until-idle");
    command.env("OTEL_TRACES_SAMPLER", "parentbased_traceidratio").env("OTEL_TRACES_SAMPLER_ARG", "0.4");
    finish(command, "").json(0);
    let roots = c.spans().iter().filter(|it| it.1.parent_span_id.is_empty()).count();
    assert!((1..50).contains(&roots) && c.spans().len() == 2 * roots, "{roots}");
}

#[test]
fn a_collector_that_never_answers_holds_up_neither_a_run_nor_the_exit() {
    let (p, mute) = (Project::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    p.define([shell("echo", "cat")], call("say", "echo"));
    let runs = [(); 3].map(|()| p.run("--json run main --detach").json(0));
    let mut command = p.command("--json work --until-idle");
    command.env("OTEL_EXPORTER_OTLP_ENDPOINT", format!("http://{}", mute.local_addr().unwrap()));
    command.env("OTEL_EXPORTER_OTLP_TIMEOUT", "86400000").env("NO_PROXY", "127.0.0.1");
    let ran = finish(command, "");
    assert!(ran.exit == 0 && ran.stderr.contains("some traces were not sent"), "{ran:?}");
    assert!(runs.iter().all(|run| p.show(run)["status"] == "succeeded"));
}

#[test]
fn a_layer_that_exports_nothing_asks_for_no_tree() {
    let log = tracing_subscriber::fmt::layer().with_filter(tracing::level_filters::LevelFilter::INFO);
    let _guard =
        tracing_subscriber::registry().with(log).with(agentic_otlp::Traces::default().layer()).set_default();
    assert!(tracing::trace_span!(target: agentic_runtime::TRACE_TARGET, "tree").is_disabled());
}
