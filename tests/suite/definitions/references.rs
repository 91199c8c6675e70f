use agentic_runtime::{Call, ToolError, tool};

use super::*;

fn reads(path: &str) -> Value {
    call("reader", "read", json!({"x": at(path)}))
}

fn lookup() -> Value {
    call("found", "lookup", json!({"id": 1}))
}

/// The code of each mistake, or none if it publishes.
async fn codes(w: &Process, documents: impl IntoIterator<Item = Value>) -> Vec<String> {
    match w.definitions().apply(&w.admin, documents).await {
        Ok(Ok(_)) => Vec::new(),
        refused => mistakes(refused).iter().map(|it| it.code.to_string()).collect(),
    }
}

on_each_store! {
    async fn d033_d058_d084_a_container_a_wait_and_a_plain_approval_have_no_output(w) {
        let choice = branch("n", test("input.x", "eq", 1), seq("yes", []), seq("no", []));
        for node in [seq("n", []), par("n", []), choice, delay("n", 1), gate("n", 1)] {
            assert_eq!(codes(&w, [main([node, reads("steps.n.output")])]).await, ["no_output"]);
        }
        for path in ["output.x", "steps.n", "steps.n.x", "input..x", "input.items[0]", "arguments.x"] {
            assert_eq!(codes(&w, [main([step("n", "read"), reads(path)])]).await, ["invalid_reference"], "{path}");
        }
    }

    async fn d083_a_reference_needs_a_producer_that_has_finished(w) {
        let (a, read, when) = (|| step("a", "read"), || reads("steps.a.output"), || test("input.x", "eq", 1));
        for steps in [
            vec![reads("steps.reader.output")],
            vec![read(), a()],
            vec![par("p", [a(), read()])],
            vec![par("p", [seq("one", [a()]), seq("two", [read()])])],
            vec![branch("b", when(), a(), read())],
            vec![branch("b", test("steps.a.output.x", "eq", 1), a(), seq("no", []))],
            vec![await_reply("w", at("steps.a.output.thread"), 5), a()],
            vec![gate("g", 5).with("input", json!({"x": at("steps.a.output")})), a()],
        ] {
            assert_eq!(codes(&w, [main(steps)]).await, ["unreachable_reference"]);
        }
        for steps in [vec![par("p", [a()]), read()], vec![par("p", [seq("one", [a(), read()])])], vec![branch("b", when(), a(), seq("no", [])), read()]] {
            w.apply([main(steps)]).await;
        }
    }

    async fn a_path_that_a_schema_rules_out_is_refused(w) {
        let inner = workflow("inner", lookup()).with("result", json!({"who": at("steps.found.output"), "list": [1]}));
        let typed = agent("typed", &[]).with("output_schema", json!({"type": "object", "properties": {"n": {"type": "number"}}}));
        w.apply([inner, workflow("bare", lookup()), agent("talker", &[]), typed]).await;
        let producers = [lookup(), child("inner", "inner"), child("bare", "bare"), agent_node("talker", "talker"), agent_node("typed", "typed")];
        let producers = [&producers[..], &[call("each", "lookup", at("input.list")).wide(2, 2)]].concat();
        let schema = json!({"type": "object", "properties": {"list": {"type": "array"}, "n": {"type": "integer"}}, "additionalProperties": false});
        for (fine, impossible) in [
            ("steps.found.output.name", "steps.found.output.nmae"),
            ("steps.found.output.tags.0.label", "steps.found.output.tags.0.lable"),
            ("steps.found.output.tags.7", "steps.found.output.tags.first"),
            ("steps.found.output.age", "steps.found.output.age.years"),
            ("steps.inner.output.who.age", "steps.inner.output.who.height"),
            ("steps.inner.output.list.0", "steps.inner.output.list.1"),
            ("steps.bare.output.found.age", "steps.bare.output.lost"),
            ("steps.talker.output.text", "steps.talker.output.answer"),
            ("steps.typed.output.other", "steps.typed.output.n.digits"),
            ("steps.each.output.0.data.name", "steps.each.output.0.name"),
            ("input.list.3.x", "input.lsit"),
        ] {
            let flow = |path| main([&producers[..], &[reads(path)]].concat()).with("input_schema", schema.clone());
            assert_eq!(codes(&w, [flow(fine)]).await, [""; 0], "{fine}");
            assert_eq!(codes(&w, [flow(impossible)]).await, ["impossible_path"], "{impossible}");
        }
        assert_eq!(w.refused([main([lookup()]).with("result", json!({"x": at("steps.found.output.x")}))]).await, ["impossible_path result.x.$ref"]);
    }

    async fn a_child_cannot_drop_what_its_parent_reads(w) {
        let inner = workflow("inner", lookup()).with("result", json!({"age": at("steps.found.output.age")}));
        let [inner, _] = w.published([inner, main([child("c", "inner"), reads("steps.c.output.age")])]).await;
        assert_eq!(brief(w.republish(inner, json!({"result": {"years": 1}})).await), ["impossible_path root.steps[1].input.x.$ref"]);
    }

    async fn arguments_are_checked_as_far_as_they_are_known(w) {
        let second = |input| main([lookup(), call("again", "lookup", input)]);
        for (input, mistake) in [
            (json!({}), "invalid_argument root.steps[1].input"),
            (json!({"note": at("input.note")}), "invalid_argument root.steps[1].input"),
            (json!({"id": "one"}), "invalid_argument root.steps[1].input.id"),
            (json!({"id": at("input.id"), "note": "long"}), "invalid_argument root.steps[1].input.note"),
            (json!({"id": 1, "notes": at("input.note")}), "invalid_argument root.steps[1].input.notes"),
            (json!({"id": at("steps.found.output.name")}), "type_mismatch root.steps[1].input.id.$ref"),
            (at("steps.found.output.tags"), "type_mismatch root.steps[1].input.$ref"),
        ] {
            assert_eq!(w.refused([second(input)]).await, [mistake]);
        }
        for input in [json!({"id": at("steps.found.output.age"), "note": at("input.anything")}), at("input")] {
            w.apply([second(input)]).await;
        }
        let compared = branch("b", test("steps.found.output.name", "gt", 1), seq("yes", []), seq("no", []));
        assert_eq!(codes(&w, [main([lookup(), compared])]).await, ["type_mismatch"]);
        let strict = workflow("strict", seq("s", [])).with("input_schema", json!({"type": "object", "required": ["id"]}));
        assert_eq!(w.refused([strict, main([child("c", "strict")])]).await, ["invalid_argument root.steps[0].input"]);
    }

    async fn a_rust_tools_types_are_its_schemas(w) {
        #[derive(serde::Deserialize, schemars::JsonSchema)]
        struct Order {
            id: u32,
        }
        #[derive(serde::Serialize, schemars::JsonSchema)]
        struct Receipt {
            total: Option<Total>,
        }
        #[derive(serde::Serialize, schemars::JsonSchema)]
        struct Total {
            cents: u32,
        }
        async fn charge(_: Call, order: Order) -> Result<Receipt, ToolError> {
            Ok(Receipt { total: Some(Total { cents: order.id }) })
        }
        let host = w.process_with(|it| it.tool(tool("charge", charge)));
        let flow = |input, path| main([call("c", "charge", input)]).with("result", json!({"x": at(path)}));
        assert_eq!(codes(&host, [flow(json!({"id": -1}), "steps.c.output.total.cent")]).await, ["invalid_argument", "impossible_path"]);
        assert_eq!(host.play([flow(json!({"id": 7}), "steps.c.output.total.cents")]).await.output(), json!({"x": 7}));
    }
}
