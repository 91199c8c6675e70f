//! Runs, the inbox, events and spending.

use agentic_runtime::conversation::Reply;
use agentic_testkit::{ScriptedModel, ask, say};

use super::*;

on_each_store! {
    async fn e018_a_repeated_key_answers_200_with_the_first_run(w) {
        w.apply([main([step("a", "write")])]).await;
        let site = Site::of(&w).await;
        let start = async |input: Value| {
            let request = site.request("POST", "/runs").header("Idempotency-Key", "order-1");
            site.send(request.json(&json!({"definition": "main", "input": input}))).await
        };
        let (first, again, other) = (start(json!({"n": 1})).await, start(json!({"n": 1})).await, start(json!({"n": 2})).await);
        assert_eq!((first.0, again.0, id(&again.1)), (201, 200, id(&first.1)));
        assert_eq!((other.0, &other.1["code"]), (409, &json!("idempotency_conflict")));
        w.settle().await;
        assert_eq!((w.runs().await.len(), w.probe.calls().len()), (1, 1));
    }
}

#[tokio::test]
async fn a_start_or_a_read_can_wait_for_the_ending() {
    in_memory(async |w, site| {
        w.apply([main([step("a", "write")]), workflow("held", gate("g", HOUR))]).await;
        let worker = w.runtime.spawn_worker();
        let run = site.expect(201, "POST", "/runs?wait_s=30", json!({"definition": "main"})).await;
        assert_eq!(run["result"]["output"], json!({"a": {"name": "a"}}));

        let held = site.expect(201, "POST", "/runs?wait_s=1", json!({"definition": "held"})).await;
        assert_eq!(held["status"], "waiting");
        let (read, cancel) =
            (format!("/runs/{}?wait_s=30", id(&held)), format!("/runs/{}/cancel", id(&held)));
        let (ended, _) = tokio::join!(site.get(&read), site.post(&cancel, json!({"reason": "enough"})));
        assert_eq!(ended["cancellation"]["reason"], "enough");
        worker.shutdown().await;
    })
    .await;
}

#[tokio::test]
async fn a_run_says_why_it_waits_and_its_rerun_repeats_an_effect_only_when_told_to() {
    in_memory(async |w, site| {
        w.apply([main([step("a", "write"), gate("g", HOUR)])]).await;
        let run =
            site.expect(201, "POST", "/runs", json!({"definition": "main", "labels": {"team": "a"}})).await;
        let [spans, cancel, rerun] =
            ["spans", "cancel", "rerun"].map(|it| format!("/runs/{}/{it}", id(&run)));
        w.settle().await;
        assert_eq!(each(&site.get(&spans).await["explanation"]["reasons"], "kind"), json!(["approval"]));
        assert_eq!(site.refusal("POST", &rerun, json!({})).await, "409 not_ended");

        site.post(&cancel, json!({})).await;
        assert_eq!(site.refusal("POST", &rerun, json!({"from": "b"})).await, "422 unknown_node");
        let refused = site.expect(409, "POST", &rerun, json!({"from": "a"})).await;
        assert_eq!(each(&refused["repeats"], "node"), json!(["a"]));
        let second = site.expect(201, "POST", &rerun, json!({"from": "a", "repeat_effects": true})).await;
        w.settle().await;
        assert_eq!((&second["labels"], w.probe.calls().len()), (&run["labels"], 2));
        assert_eq!(site.get(&format!("/runs/{}/spans", id(&second))).await["rerun_of"], run["id"]);

        let second = format!("/runs/{}", id(&second));
        site.post(&format!("{second}/purge"), NOTHING).await;
        assert_eq!(
            site.refusal("POST", &format!("{second}/rerun"), json!({})).await,
            "409 earlier_run_purged"
        );
    })
    .await;
}

#[tokio::test]
async fn each_refused_start_has_its_status() {
    in_memory(async |w, site| {
        let strict = workflow("strict", step("a", "paid"))
            .with("input_schema", json!({"type": "object", "required": ["n"]}));
        w.apply([strict, skill("tone", "Be kind.", &[])]).await;
        let start = async |name: &str, input| {
            site.refusal("POST", "/runs", json!({"definition": name, "input": input})).await
        };
        assert_eq!(start("nothing\0", json!({})).await, "404 definition_not_found");
        assert_eq!(start("tone", json!({})).await, "409 definition_not_published");
        assert_eq!(start("strict", json!({})).await, "422 invalid_input");
        assert_eq!(start("strict", json!({"n": "x".repeat(40_000)})).await, "413 input_too_large");
        assert_eq!(
            site.refusal("POST", "/capabilities/search/runs", json!({"contract_version": 1})).await,
            "409 capability_unavailable"
        );

        site.expect(204, "PUT", "/policy", json!({"policy": {"day_cap_cents": 10}})).await;
        w.run("strict", json!({"n": 1})).await;
        assert_eq!(start("strict", json!({"n": 1})).await, "429 organization_budget_exhausted");
        assert_eq!(site.get("/decisions").await["items"][0]["rule"], "day_cap_cents");
        w.pass(24 * HOUR).await;
        let spend = site.get("/spend?days=3").await;
        assert_eq!(
            (&spend["day_cap_cents"], each(&spend["days"], "spent_cents")),
            (&json!(10), json!([0, 10, 0]))
        );

        w.line.down.store(true, SeqCst);
        let (status, problem) = site.ask("GET", "/runs", NOTHING).await;
        assert!(status == 503 && !problem.to_string().contains("the line is down"), "{problem}");
    })
    .await;
}

#[tokio::test]
async fn lists_are_filtered_and_page_by_cursor() {
    in_memory(async |w, site| {
        w.apply([workflow("kid", gate("g", HOUR)), main([child("c", "kid")])]).await;
        for _ in 0..3 {
            w.run("main", json!({})).await;
        }
        for (list, count) in [
            ("/runs?", 6),
            ("/runs?roots=true&", 3),
            ("/runs?status=waiting&", 3),
            ("/approvals?", 3),
            ("/decisions?", 6),
            ("/definitions?", 2),
        ] {
            let (mut page, mut seen) = (site.get(&format!("{list}limit=1")).await, Vec::new());
            seen.push(page["items"][0].clone());
            while let Some(cursor) = page["next"].as_str() {
                page = site.get(&format!("{list}limit=1&cursor={cursor}")).await;
                seen.push(page["items"][0].clone());
            }
            assert_eq!((seen.len(), &Value::from(seen)), (count, &site.get(list).await["items"]), "{list}");
        }
    })
    .await;
}

#[tokio::test]
async fn a_run_shows_its_tree_its_conversation_and_its_frozen_definition() {
    in_memory(async |w, site| {
        let thinking = Reply { opaque: Some("signed reasoning".into()), ..ask([("paid", json!({"q": 1}))]) };
        w.probe.script(ScriptedModel::new([thinking, say("done")]));
        let node = agent_node("ask", "helper").with("input", json!({"text": "hello"}));
        let root = w.play([agent("helper", &["paid"]), main([node])]).await.id;
        w.apply([main([])]).await;

        let tree = site.get(&format!("/runs/{root}/spans")).await;
        assert_eq!(
            (&tree["spans"], each(&tree["runs"], "cost_cents")),
            (&json!(w.spans(root).await), json!([10, 10]))
        );
        let light = site.get(&format!("/runs/{root}/spans?payloads=false")).await;
        assert_eq!(each(&light["spans"], "output"), json!([null, null, null, null, null]));
        let one = site.get(&format!("/runs/{root}/spans?span_id={}", id(&tree["spans"][3]))).await;
        assert_eq!(one["spans"], json!([tree["spans"][3]]));

        let said = site.get(&format!("/runs/{}/conversation", id(&tree["runs"][1]))).await;
        let expected = json!([
            {"user": "hello"},
            {"model": {"calls": [{"id": "call-0", "name": "paid", "arguments": r#"{"q":1}"#}]}},
            {"results": [{"id": "call-0", "name": "paid", "content": r#"{"q":1}"#, "failed": false}]},
            {"model": {"text": "done"}},
        ]);
        assert_eq!(said["items"], expected);

        let frozen = site.get(&format!("/runs/{root}/definition")).await;
        let node = &frozen["definition"]["body"]["workflow"]["config"]["root"]["steps"][0];
        assert_eq!(
            (&node["agent"], &frozen["children"][0]["name"]),
            (&frozen["children"][0]["definition_id"], &json!("helper"))
        );
    })
    .await;
}

#[tokio::test]
async fn each_node_says_how_it_stands() {
    in_memory(async |w, site| {
        w.set_policy(rule("send", "deny")).await;
        let review = gate("review", 3 * HOUR).with("on_reject", end("declined"));
        let choice =
            branch("choice", test("input.n", "eq", 1), seq("other", [step("inner", "write")]), review);
        let steps = [
            step("denied", "send").tolerant(),
            await_reply("reply", json!(1), HOUR),
            choice,
            step("last", "write"),
        ];
        let run = w.play([main(steps)]).await.id;
        let states = async |ids: &[&str]| {
            w.settle().await;
            let nodes = &site.get(&format!("/runs/{run}/spans")).await["nodes"];
            Vec::from_iter(ids.iter().map(|&id| nodes[id].as_str().unwrap())).join(" ")
        };
        assert_eq!(states(&["denied", "reply", "choice", "inner"]).await, "failed waiting pending pending");

        w.pass(2 * HOUR).await;
        assert_eq!(states(&["reply", "choice", "other", "inner"]).await, "timed_out waiting skipped skipped");
        assert_eq!(states(&["review", "declined", "last"]).await, "waiting pending pending");

        site.post(&format!("/runs/{run}/cancel"), NOTHING).await;
        assert_eq!(states(&["review", "declined", "last"]).await, "stopped skipped skipped");

        let rerun = site.expect(201, "POST", &format!("/runs/{run}/rerun"), NOTHING).await;
        w.settle().await;
        site.post(&format!("/approvals/{}/approve", id(&site.get("/approvals").await["items"][0])), NOTHING)
            .await;
        w.settle().await;
        let nodes = &site.get(&format!("/runs/{}/spans", id(&rerun))).await["nodes"];
        assert_eq!(
            [&nodes["review"], &nodes["declined"], &nodes["last"]],
            ["succeeded", "skipped", "succeeded"]
        );
    })
    .await;
}

#[tokio::test]
async fn the_inbox_approves_edits_rejects_and_resolves() {
    in_memory(async |w, site| {
        w.set_policy(rule("send", "require_approval")).await;
        let review = gate("review", HOUR)
            .with("input", json!({"n": 1}))
            .with("editable", json!({"n": {"type": "integer"}}));
        let mail = call("mail", "send", json!({"to": u64::MAX})).tolerant();
        let steps =
            [review, mail, call("pay", "write", json!({"unknown": 1})), await_reply("reply", json!(1), HOUR)];
        let run = w.play([main(steps)]).await.id;
        let next = async || {
            w.settle().await;
            let item = site.get(&format!("/approvals?root_run_id={run}")).await["items"][0].clone();
            (format!("/approvals/{}", id(&item)), item)
        };

        let (item, _) = next().await;
        assert_eq!(
            site.refusal("POST", &format!("{item}/approve"), json!({"edit": {"n": "two"}})).await,
            "422 invalid"
        );
        site.post(&format!("{item}/approve"), json!({"edit": {"n": 2}, "comment": "two"})).await;
        assert_eq!(site.refusal("POST", &format!("{item}/reject"), NOTHING).await, "409 already_decided");
        assert_eq!(site.get(&item).await["closed"]["verdict"], json!({"edited": {"n": 2}}));

        let (item, shown) = next().await;
        assert_eq!(shown["arguments"], json!({"to": u64::MAX}));
        let clerk = site.as_actor(&w.user(&["approval.decide"])).await;
        assert_eq!(clerk.refusal("POST", &format!("{item}/approve"), NOTHING).await, "403 forbidden");
        site.post(&format!("{item}/reject"), NOTHING).await;

        let (item, shown) = next().await;
        assert_eq!(shown["kind"], "unknown_effect");
        site.post(&format!("{item}/resolve"), json!({"outcome": "done", "result": {"paid": true}})).await;

        let event = json!({"id": "m-1", "type": "reply", "data": {"thread": 1}});
        w.settle().await;
        assert_eq!(site.expect(201, "POST", "/events", event.clone()).await["waits_ended"], 1);
        site.post("/events", event).await;
        w.settle().await;
        let output = &site.get(&format!("/runs/{run}")).await["result"]["output"];
        assert_eq!((&output["review"]["input"], &output["pay"]), (&json!({"n": 2}), &json!({"paid": true})));
    })
    .await;
}

#[tokio::test]
async fn labels_filter_sum_and_purge_runs() {
    in_memory(async |w, site| {
        w.apply([workflow("kid", seq("all", [step("a", "paid"), gate("g", HOUR)])), main([child("c", "kid")])]).await;
        let mut roots = Vec::new();
        for team in ["a&b=c", "other", "third"] {
            let start = json!({"definition": "main", "input": {"secret": 1}, "labels": {"team": team, "tier": "gold"}});
            roots.push(site.expect(201, "POST", "/runs", start).await);
        }
        w.settle().await;
        let found = site.get("/runs?label=team%3Da%26b%3Dc&label=tier=gold&definition=kid&since=2000-01-01T00:00:00Z").await;
        assert_eq!(each(&found["items"], "parent_run_id"), json!([roots[0]["id"]]));
        let usage = site.get("/usage?by=label:tier").await;
        assert_eq!(usage["items"], json!([{"key": "gold", "cost_cents": 30, "input_tokens": 0, "output_tokens": 0}]));

        let (root, kid) = (format!("/runs/{}", id(&roots[0])), format!("/runs/{}", id(&found["items"][0])));
        let mut stream = site.stream(id(&roots[0])).await;
        stream.until("approval.requested").await;
        assert_eq!(site.refusal("POST", &format!("{kid}/purge"), NOTHING).await, "409 not_a_root");
        assert_eq!(site.post(&format!("{root}/purge"), NOTHING).await["runs"], 2);
        assert_eq!(stream.rest().await.last().unwrap()["run"]["status"], "cancelled");
        assert_eq!(site.get(&root).await["input"], NOTHING);
        assert_eq!(site.get(&format!("{root}/conversation")).await["items"], json!([]));
        assert_eq!(site.refusal("GET", &format!("{root}/definition"), NOTHING).await, "404 not_found");
        assert_eq!(site.post("/purge", json!({"trees": {"label": "team=other"}})).await["runs"], 2);
        assert_eq!(site.refusal("POST", "/purge", NOTHING).await, "400 invalid_request");
        assert_eq!(site.post("/purge", json!({"trees": "all"})).await["runs"], 2);
    })
    .await;
}
