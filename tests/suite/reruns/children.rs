use super::*;

fn each(workflow: &str, list: &str) -> Value {
    child("each", workflow).with("input", at(list)).wide(9, 1)
}

fn mail() -> Value {
    call("mail", "send", json!({"name": at("input.name")}))
}

fn people() -> Value {
    json!({"all": [{"name": "a"}, {"name": "b", "broken": true}, {"name": "c"}, {"name": "c"}]})
}

on_each_store! {
    async fn an_item_is_known_by_its_value_when_its_list_gains_another(w) {
        let (p, mend) = w.with_flaky();
        let lookups = call("look", "flaky", at("input.all")).wide(9, 9);
        p.apply([workflow("person", mail()), main([lookups, each("person", "steps.look.data")])]).await;
        let first = p.run("main", people()).await;
        mend();
        let second = p.rerun(first.id).await;
        assert_eq!(p.rerun(second.id).await.output()["each"][1]["data"]["mail"]["name"], "b");
        assert_eq!(w.probe.names(), ["a", "c", "c", "b"]);
    }

    async fn a_fan_out_whose_items_have_changed_starts_nobody(w) {
        let (p, mend) = w.with_flaky();
        let list = call("list", "read", json!({"output": [{"name": "a", "checked": at("steps.check.status")}]}));
        let first = p.play([workflow("person", mail()), main([flaky("check").tolerant(), list, each("person", "steps.list.output")])]).await;
        mend();
        let second = p.rerun(first.id).await;
        assert_eq!((second.failure(), p.repeats(second.id, "each").await), (("list_changed", Platform), vec!["each/0/mail".into()]));
    }

    async fn children_that_a_rerun_never_reached_are_passed_on_at_any_depth(w) {
        let (p, mend) = w.with_flaky();
        let person = workflow("person", seq("s", [mail(), call("check", "flaky", at("input"))]));
        let team = workflow("team", each("person", "input.all"));
        p.apply([person, team, main([child("t", "team").with("input", at("input"))])]).await;
        let mut id = p.run("main", people()).await.id;
        // Each rerun is cut off one write later than the last, until one gets through.
        for writes in 0.. {
            let (doomed, _) = w.with_flaky();
            id = p.runtime.rerun(&p.admin, again(id)).await.unwrap().unwrap().run.id;
            doomed.settle_for(writes).await;
            if p.cancel(id).await.status() == Status::Succeeded {
                assert!(writes > 5);
                break;
            }
            p.pass(60).await;
        }
        mend();
        assert_eq!(p.rerun(id).await.output()["t"]["each"][1]["ok"], true);
        assert_eq!(w.probe.names(), ["a", "b", "c", "c"]);
    }

    async fn a_path_reaches_into_every_child_or_into_one(w) {
        let person = workflow("person", seq("s", [call("note", "write", json!({})), mail()]));
        w.apply([person, main([each("person", "input.all"), step("last", "send")])]).await;
        let id = w.run("main", json!({"all": [{"name": "a"}, {"name": "b"}]})).await.id;
        assert_eq!(w.repeats(id, "each/mail").await, ["last", "each/0/mail", "each/1/mail"]);
        assert_eq!(w.repeats(id, "each/1").await, ["last", "each/1/mail", "each/1/note"]);
        w.try_rerun(again(id).from("each/1/mail").repeat_effects(true)).await.unwrap().output();
        assert_eq!(w.probe.names()[5..], ["b", "last"]);
    }

    async fn a_fan_out_that_only_reads_follows_its_changed_items(w) {
        let (p, mend) = w.with_flaky();
        let list = call("list", "read", json!({"name": "list", "output": [{"name": at("steps.check.status")}]}));
        let first = p.play([workflow("person", call("look", "read", at("input"))), main([flaky("check").tolerant(), list, each("person", "steps.list.output")])]).await;
        mend();
        p.rerun(first.id).await.output();
        assert_eq!(w.probe.names(), ["list", "failed", "list", "succeeded"]);
    }

    async fn a_path_names_no_item_past_its_nodes_width(w) {
        w.apply([workflow("person", mail()), main([each("person", "input.all")])]).await;
        let id = w.run("main", json!({"all": []})).await.id;
        w.try_rerun(again(id).from("each/9")).await.unwrap_err();
        w.try_rerun(again(id).from("each/8")).await.unwrap().output();
    }

    async fn a_rerun_is_refused_where_a_child_would_lack_its_tool(w) {
        let first = w.with_flaky().0.play([workflow("inner", flaky("a")), main([child("c", "inner")])]).await;
        let refused = w.try_rerun(again(first.id)).await.unwrap_err().to_string();
        assert!(refused.contains("needs the tool `flaky`"), "{refused}");
    }

    async fn a_list_may_gain_an_item_whatever_other_children_its_run_had(w) {
        let (p, mend) = w.with_flaky();
        let lookups = call("look", "flaky", at("input.all")).wide(9, 9);
        p.apply([workflow("person", mail()), workflow("other", seq("none", [])), main([child("c", "other"), lookups, each("person", "steps.look.data")])]).await;
        let first = p.run("main", people()).await;
        mend();
        p.rerun(first.id).await.output();
        assert_eq!(w.probe.names(), ["a", "c", "c", "b"]);
    }
}

impl Process {
    /// Works until it has made this many writes and then dies, unless it runs out of work first.
    async fn settle_for(&self, writes: usize) {
        let (host, mut frozen) = (self.clone(), self.line.frozen.subscribe());
        let mut work = Box::pin(host.settle());
        for _ in 0..writes {
            self.line.freeze_after_write.store(true, SeqCst);
            self.line.frozen.send_replace(false);
            tokio::select! {
                () = &mut work => return,
                _ = frozen.wait_for(|frozen| *frozen) => {}
            }
        }
    }
}
