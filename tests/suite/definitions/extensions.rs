//! What a publish proves of feeds, `$first`, statuses, edits, endings and schemas.

use super::*;

fn reads(value: Value) -> Value {
    call("reader", "read", json!({ "x": value }))
}

fn found() -> Value {
    call("found", "lookup", json!({"id": 1}))
}

fn editable() -> Value {
    gate("g", 5)
        .with("input", json!({"age": at("steps.found.output.age"), "name": at("steps.found.output.name")}))
        .with("editable", json!({"age": {"type": "integer"}}))
}

impl Process {
    /// The one mistake in a document.
    async fn only_mistake(&self, document: Value) -> String {
        let [mistake] = self.refused([document]).await.try_into().expect("one mistake");
        mistake
    }
}

on_each_store! {
    async fn d040_d047_only_the_state_rule_bounds_a_fan_out_of_children(w) {
        w.apply([agent("helper", &[]), workflow("inner", step("a", "send"))]).await;
        for node in [agent_node("each", "helper"), child("each", "inner")] {
            let wide = |width: u32| node.clone().with("input", at("input.items")).with("max_fanout", width);
            w.apply([workflow("main", wide(768).with("fanout_concurrency", 768))]).await;
            assert_eq!(w.only_mistake(workflow("main", wide(769))).await, "workflow_state_too_large root");
            assert_eq!(w.only_mistake(main([wide(768), step("more", "read")])).await, "workflow_state_too_large root");
            assert_eq!(w.only_mistake(workflow("main", wide(2).with("fanout_concurrency", 3))).await, "invalid_value root.fanout_concurrency");
            assert_eq!(w.only_mistake(workflow("main", wide(2).with("input", json!({"a": 1})))).await, "invalid_argument root.input");
        }
    }

    async fn a_feed_is_checked_as_far_as_it_is_known(w) {
        let each = || call("each", "lookup", at("input.items")).wide(2, 2);
        w.apply([workflow("main", each().with("as", "id").with("with", json!({"note": "a"})))]).await;
        w.apply([workflow("main", each().with("with", json!({"note": at("input.note")})))]).await;
        w.apply([workflow("main", each().with("as", "id").with("with", at("input.shared")))]).await;
        for (node, mistake) in [
            (each().with("as", "note"), "invalid_argument root.as"),
            (each().with("with", json!({"note": "long"})), "invalid_argument root.with.note"),
            (each().with("with", json!({"notes": "a"})), "invalid_argument root.with.notes"),
            (each().with("with", json!({"note": at("steps.each.failed")})), "unreachable_reference root.with.note.$ref"),
            (each().with("as", "id").with("with", json!({"id": 1})), "duplicate root.as"),
            (step("a", "read").with("as", "id"), "unknown_key root.as"),
            (step("a", "read").with("with", json!({})), "unknown_key root.with"),
        ] {
            assert_eq!(w.only_mistake(workflow("main", node)).await, mistake);
        }
    }

    async fn each_item_of_a_first_is_proved(w) {
        let (age, name) = (|| at("steps.found.output.age"), || at("steps.found.output.name"));
        let again = |id| main([found(), call("again", "lookup", json!({ "id": id }))]);
        w.apply([again(first([at("input.id"), age(), json!(7)]))]).await;
        for (id, mistake) in [
            (first([age()]), "invalid_reference root.steps[1].input.id.$first"),
            (first([json!("input.id"), age()]), "invalid_reference root.steps[1].input.id.$first[0]"),
            (first([age(), json!(1)]).with("or", 2), "invalid_reference root.steps[1].input.id"),
            (first([name(), age()]), "type_mismatch root.steps[1].input.id.$first[0].$ref"),
            (first([at("steps.again.output"), age()]), "unreachable_reference root.steps[1].input.id.$first[0].$ref"),
            (first([age(), json!("none")]), "invalid_argument root.steps[1].input.id.$first[1]"),
        ] {
            assert_eq!(w.only_mistake(again(id)).await, mistake);
        }
        let over = |list| workflow("main", call("each", "read", list).wide(2, 2));
        w.apply([over(first([at("input.items"), json!([])]))]).await;
        assert_eq!(w.only_mistake(over(first([at("input.items"), json!({})]))).await, "type_mismatch root.input.$first[1]");
    }

    async fn d033_a_node_is_read_only_for_what_it_can_have(w) {
        w.apply([workflow("inner", found())]).await;
        let each = |node: Value| node.with("input", at("input.items")).wide(2, 2);
        let producers = [found(), step("soft", "read").tolerant(), delay("d", 1), gate("plain", 1), editable(), each(child("kids", "inner")), each(step("calls", "read"))];
        for (fine, refused, code) in [
            ("g.output.decided_by.id", "plain.output", "no_output"),
            ("g.output.comment", "g.output.verdict", "impossible_path"),
            ("g.output.input.age", "g.output.input.aeg", "impossible_path"),
            ("g.output.input.name", "g.output.input.age.years", "impossible_path"),
            ("d.status", "all.status", "no_output"),
            ("plain.status", "found.status.code", "impossible_path"),
            ("soft.error.code", "found.error.code", "no_output"),
            ("soft.error.message", "soft.error.cod", "impossible_path"),
            ("calls.failed", "found.failed", "no_output"),
            ("calls.data", "found.data", "no_output"),
            ("kids.data.0.found.age", "kids.data.0.found.aeg", "impossible_path"),
            ("kids.output.0.run_id", "calls.output.0.run_id", "impossible_path"),
        ] {
            let flow = |path| main([&producers[..], &[reads(at(&format!("steps.{path}")))]].concat());
            w.apply([flow(fine)]).await;
            assert_eq!(w.only_mistake(flow(refused)).await, format!("{code} root.steps[7].input.x.$ref"), "{refused}");
        }
    }

    async fn both_sides_of_a_condition_are_proved(w) {
        let choice = |when| main([found(), branch("b", when, seq("yes", []), seq("no", []))]);
        w.apply([choice(test("input.n", "gt", at("steps.found.output.age")))]).await;
        for (when, mistake) in [
            (test("input.n", "gt", at("steps.found.output.name")), "type_mismatch root.steps[1].cases[0].when.value.$ref"),
            (test("input.n", "in", at("steps.found.output.name")), "type_mismatch root.steps[1].cases[0].when.value.$ref"),
            (test("input.n", "eq", at("steps.lost.output")), "unknown_node root.steps[1].cases[0].when.value.$ref"),
            (test("steps.found.status", "in", json!(["failed", "timeout"])), "invalid_value root.steps[1].cases[0].when.path"),
        ] {
            assert_eq!(w.only_mistake(choice(when)).await, mistake);
        }
    }

    async fn an_approvals_additions_are_well_formed(w) {
        for (node, mistake) in [
            (editable().with("editable", json!({"aeg": true})), "unknown_key root.steps[1].editable.aeg"),
            (editable().with("editable", json!({"age": {"type": "whole"}})), "invalid_schema root.steps[1].editable.age"),
            (editable().with("editable", json!({})), "invalid_value root.steps[1].editable"),
            (editable().with("input", at("steps.found.output.tags")), "type_mismatch root.steps[1].input.$ref"),
            (editable().with("allow_self", "no"), "wrong_type root.steps[1].allow_self"),
            (editable().with("on_reject", step("tell", "sned")), "unknown_tool root.steps[1].on_reject.tool"),
            (editable().with("on_reject", reads(at("steps.g.output"))), "unreachable_reference root.steps[1].on_reject.input.x.$ref"),
            (editable().with("on_reject", step("a", "read")).with("on_expire", reads(at("steps.a.output"))), "unreachable_reference root.steps[1].on_expire.input.x.$ref"),
        ] {
            assert_eq!(w.only_mistake(main([found(), node])).await, mistake);
        }
        let after = main([gate("g", 5).with("on_reject", step("a", "read")), reads(at("steps.a.output"))]);
        assert_eq!(w.only_mistake(after).await, "unreachable_reference root.steps[1].input.x.$ref");
        let denial = json!({"rules": [{"action": "send", "effect": "deny", "allow_self": false}]});
        assert_eq!(brief(w.definitions().set_policy(&w.admin, denial).await), ["unknown_key rules[0].allow_self"]);
    }

    async fn a_handler_is_part_of_its_workflows_tree(w) {
        let handled = gate("g", 5).with("on_expire", child("c", "inner"));
        let [inner, outer] = w.published([workflow("inner", step("a", "send")), workflow("main", handled)]).await;
        assert_eq!(w.scopes(outer).await, json!([["send"], ["send"]]));
        assert_eq!(w.get(outer).await.referenced_ids(), [inner]);
        let nested = |depth| (0..depth).fold(end("e"), |inner, n| gate(&format!("g{n}"), 5).with("on_reject", inner));
        w.apply([workflow("deep", nested(10))]).await;
        assert!(w.only_mistake(workflow("deep", nested(11))).await.starts_with("depth_exceeded"));
    }

    async fn nothing_ends_a_workflow_from_inside_a_parallel(w) {
        for (node, place) in [
            (seq("s", [end("e")]), "steps[0]"),
            (gate("g", 5).with("on_reject", step("a", "read")), "on_reject"),
            (gate("g", 5).with("on_expire", step("a", "read")), "on_expire"),
        ] {
            assert_eq!(w.only_mistake(workflow("main", par("p", [node]))).await, format!("end_in_parallel root.branches[0].{place}"));
        }
        w.apply([workflow("inner", end("e")), main([par("p", [child("c", "inner")]), gate("g", 5).with("on_reject", par("q", []))])]).await;
    }

    async fn a_parent_may_read_what_any_ending_of_its_child_gives(w) {
        let early = branch("b", test("input.x", "eq", 1), end("e").with("result", json!({"early": true})), seq("no", []));
        w.apply([workflow("inner", early).with("result", json!({"late": true}))]).await;
        let parent = |key| main([child("c", "inner"), reads(at(&format!("steps.c.output.{key}")))]);
        w.apply([parent("early")]).await;
        w.apply([parent("late")]).await;
        assert_eq!(w.only_mistake(parent("never")).await, "impossible_path root.steps[1].input.x.$ref");
    }

    async fn a_long_chain_of_choices_is_proved_quickly(w) {
        let link = |n: u32| {
            let before = || at(&format!("steps.g{}.output.input.x", n - 1));
            let x = if n == 0 { json!(1) } else { first([before(), before()]) };
            gate(&format!("g{n}"), 5).with("input", json!({ "x": x })).with("editable", json!({"x": {"type": "number"}}))
        };
        w.apply([main((0..100).map(link))]).await;
    }

    async fn cancel_on_matches_on_the_input_alone(w) {
        let flow = |events: Value| main([found()]).with("cancel_on", events);
        let on = |value| json!({"event_type": "stop", "match": {"who": value}});
        w.apply([flow(json!([on(at("input.who")), on(json!("all"))]))]).await;
        for (events, mistake) in [
            (json!([on(at("steps.found.output.name"))]), "unreachable_reference cancel_on[0].match.who.$ref"),
            (json!([{"event_type": "stop"}]), "missing_key cancel_on[0]"),
            (json!(vec![on(json!(1)); 17]), "invalid_value cancel_on"),
        ] {
            assert_eq!(w.only_mistake(flow(events)).await, mistake);
        }
    }

    async fn a_misspelt_keyword_of_a_schema_is_refused_with_the_nearest(w) {
        let schema = json!({"type": "object", "requird": ["a"], "properties": {"a": {"anyOf": [{"maxLenght": 1}, {"zzz": 1}]}}});
        for (document, key) in [(main([]), "input_schema"), (agent("helper", &[]), "output_schema")] {
            let found = mistakes(w.definitions().apply(&w.admin, [document.with(key, schema.clone())]).await);
            let mut hints = Vec::from_iter(found.iter().map(|it| format!("{} {}: {}", it.code, it.path, it.help.as_deref().unwrap())));
            hints.sort();
            assert_eq!(hints, [
                format!("invalid_schema {key}.properties.a.anyOf[0].maxLenght: did you mean `maxLength`?"),
                format!("invalid_schema {key}.properties.a.anyOf[1].zzz: begin an annotation of your own with `x-`"),
                format!("invalid_schema {key}.requird: did you mean `required`?"),
            ]);
        }
        let annotated = json!({"type": "object", "title": "A", "x-form": {"any": 1}, "default": {"any": 1}, "properties": {"requird": {"const": {"any": 1}}}});
        w.apply([main([]).with("input_schema", annotated)]).await;

        let foreign = json!({"type": "object", "nullable": false}).try_into().unwrap();
        let host = w.bare_process(|it| it.tool(w.probe.tool("served").with(|spec| spec.input_schema = foreign)));
        host.play([main([step("a", "served")])]).await.output();
    }
}
