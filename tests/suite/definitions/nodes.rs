use super::*;

fn wide(tool: &str, width: u32, concurrency: u32) -> Value {
    workflow("main", call("w", tool, at("input.items")).wide(width, concurrency))
}

fn without(mut node: Value, key: &str) -> Value {
    node.as_object_mut().unwrap().remove(key);
    node
}

fn briefed(sources: Value) -> Value {
    agent("helper", &[]).with("context_policy", json!({ "sources": sources }))
}

on_each_store! {
    async fn d014_d016_d017_an_agent_names_only_what_the_host_has(w) {
        for model in [json!({"provider": "local", "model": "smol"}), json!({"provider": "remote", "model": "small"})] {
            assert_eq!(w.refused([agent("helper", &[]).with("model", model)]).await, ["unknown_model model"]);
        }
        let helper = agent("helper", &["read", "reed"]).with("skill_ids", json!(["none", "other"]));
        assert_eq!(w.refused([helper, agent("other", &[])]).await, ["unknown_tool tool_ids[1]", "unknown_definition skill_ids[0]", "wrong_kind skill_ids[1]"]);
        for schema in [json!({"type": "array"}), json!({"type": "object", "required": 3}), json!({"type": "object", "$ref": "file:///etc/passwd"})] {
            assert_eq!(w.refused([agent("helper", &[]).with("output_schema", schema)]).await, ["invalid_schema output_schema"]);
        }
    }

    async fn d018_a_skill_never_widens_its_agent(w) {
        let helper = |tools| agent("helper", tools).with("skill_ids", json!(["way"]));
        assert_eq!(w.refused([skill("way", "Do.", &["send"]), helper(&["read"])]).await, ["skill_widens_tools skill_ids[0]"]);
        let [way, _] = w.published([skill("way", "Do.", &["send"]), helper(&["send"])]).await;
        assert_eq!(brief(w.republish(way, json!({"tool_ids": ["write"]})).await), ["skill_widens_tools skill_ids[0]"]);
    }

    async fn d075_d076_d077_context_sources_are_checked_even_when_off(w) {
        for enabled in [true, false] {
            let source = |name: &str, options: Value| json!({"name": name, "enabled": enabled, "options": options});
            w.apply([briefed(json!([source("notes", json!({"limit": 3}))]))]).await;
            for (sources, mistake) in [
                (json!([source("nodes", json!({}))]), "unknown_context_source context_policy.sources[0].name"),
                (json!([source("notes", json!({})), source("notes", json!({}))]), "duplicate context_policy.sources[1]"),
                (json!([source("notes", json!({"limits": 3}))]), "invalid_argument context_policy.sources[0].options"),
                (json!([source("notes", json!({"limit": "3"}))]), "invalid_argument context_policy.sources[0].options"),
            ] {
                assert_eq!(w.refused([briefed(sources)]).await, [mistake]);
            }
        }
    }

    async fn d031_d033_waits_and_approvals_are_well_formed(w) {
        let reply = || await_reply("w", json!(1), 5);
        for (node, mistake) in [
            (without(reply(), "timeout_s"), "missing_key root"),
            (without(gate("g", 5), "ttl_s"), "missing_key root"),
            (without(reply(), "event_type"), "missing_key root"),
            (reply().with("match", json!({})), "invalid_value root.match"),
            (reply().with("match", json!({"a": [1]})), "wrong_type root.match.a"),
            (reply().with("timeout_s", 1.5), "invalid_value root.timeout_s"),
            (gate("g", 0), "invalid_value root.ttl_s"),
            (gate("g", 31 * 24 * 3600), "invalid_value root.ttl_s"),
            (delay("d", 5).with("on_timeout", "fail"), "unknown_key root.on_timeout"),
            (gate("g", 5).tolerant(), "unknown_key root.continue_on_error"),
            (reply().tolerant(), "unknown_key root.continue_on_error"),
        ] {
            assert_eq!(w.refused([workflow("main", node)]).await, [mistake]);
        }
    }

    async fn d037_d038_d050_a_wide_tool_fits_its_time(w) {
        w.apply([wide("read", 200, 20)]).await;
        assert_eq!(w.refused([wide("slow", 200, 20)]).await, ["fanout_too_slow root.max_fanout"], "120 seconds leave no headroom");
        assert_eq!(w.refused([wide("read", 200, 19)]).await, ["fanout_too_slow root.max_fanout"]);
    }

    async fn d039_d040_d041_a_width_is_a_whole_number_within_its_cap(w) {
        assert_eq!(w.refused([wide("read", 2, 3)]).await, ["invalid_value root.fanout_concurrency"]);
        assert_eq!(w.refused([wide("read", 201, 21)]).await, ["invalid_value root.max_fanout", "invalid_value root.fanout_concurrency"]);
        for (width, code) in [(json!(true), "wrong_type"), (json!("2"), "wrong_type"), (json!(2.0), "invalid_value"), (json!(0), "invalid_value")] {
            let node = call("w", "read", at("input.items")).with("max_fanout", width);
            assert_eq!(w.refused([workflow("main", node)]).await, [format!("{code} root.max_fanout")]);
        }
    }

    async fn d042_d046_only_a_read_over_one_reference_is_a_wide_tool(w) {
        for tool in ["write", "send"] {
            assert_eq!(w.refused([wide(tool, 2, 2)]).await, ["fanout_not_allowed root.max_fanout"]);
        }
        assert_eq!(w.refused([wide("private", 2, 2)]).await, ["tool_not_allowed root.tool"]);
        let mapping = call("w", "read", json!({"items": at("input.items")})).wide(2, 2);
        assert_eq!(w.refused([workflow("main", mapping)]).await, ["invalid_argument root.input"]);
    }

    async fn d043_d044_declared_data_fits_its_budgets(w) {
        w.apply([wide("bulky", 96, 20), workflow("large", seq("all", (0..768).map(|n| step(&format!("s{n}"), "bulky"))))]).await;
        assert_eq!(w.refused([wide("bulky", 97, 20)]).await, ["fanout_too_large root.max_fanout"]);
        let arm = |name: &str| seq(name, (0..5).map(|n| call(&format!("{name}{n}"), "bulky", at("input.items")).wide(96, 20)));
        let both_arms = branch("b", test("input.x", "eq", 1), arm("yes"), arm("no"));
        assert_eq!(w.refused([workflow("main", both_arms)]).await, ["workflow_state_too_large root"]);
    }

    async fn d057_d059_containers_are_well_formed(w) {
        let choice = || branch("b", test("input.x", "eq", 1), step("a", "read"), seq("none", []));
        assert_eq!(w.refused([workflow("main", without(choice(), "default"))]).await, ["missing_key root"]);
        assert_eq!(w.refused([main([choice(), par("p", [step("a", "read")])])]).await, ["duplicate root.steps[1].branches[0].id"]);
        for id in ["a.b".to_owned(), "x".repeat(411)] {
            assert_eq!(w.refused([workflow("main", step(&id, "read"))]).await, ["invalid_value root.id"]);
        }
        let nested = |depth| (0..depth).fold(step("a", "read"), |inner, n| seq(&format!("s{n}"), [inner]));
        w.apply([workflow("main", nested(10))]).await;
        assert!(w.refused([workflow("main", nested(11))]).await[0].starts_with("depth_exceeded"));
    }

    async fn every_mistake_is_reported_at_once_with_the_nearest_name(w) {
        let flow = main([
            json!({"type": "tool", "id": "first", "tool": "lokup", "inptu": {}}),
            json!({"type": "sequense", "id": "second"}),
            call("third", "read", json!({"x": at("steps.frist.output"), "y": at("steps.second.output")})),
            child("fourth", "notfy"),
            json!({"type": "wait", "id": "fifth", "mode": "delay", "timeout": 5}),
        ]);
        let found = mistakes(w.definitions().apply(&w.admin, [flow, workflow("notify", seq("s", []))]).await);
        let hints: Vec<_> = found.iter().map(|it| it.help.as_deref().unwrap().trim_start_matches("did you mean ")).collect();
        assert_eq!(hints, ["`input`?", "`sequence`?", "`timeout_s`?", "`lookup`?", "`first`?", "`notify`?"]);
    }
}
