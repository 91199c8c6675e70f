use agentic_runtime::{Identity, OrganizationId, Rights, Scopes};

use super::*;

mockall::mock! {
    Directory {}

    #[async_trait::async_trait]
    impl Rights for Directory {
        async fn scopes(&self, organization: OrganizationId, identity: &Identity) -> Result<Scopes, Box<dyn std::error::Error + Send + Sync>>;
    }
}

async fn log(w: &Process) -> Vec<String> {
    let (mut lines, mut page) = (Vec::new(), w.runtime.decisions(&w.admin, None, 2).await.unwrap().unwrap());
    loop {
        lines.extend(
            page.items
                .iter()
                .map(|it| format!("{} {} by {}", it.judgement.effect, it.action, it.judgement.rule)),
        );
        let Some(before) = page.next else { return lines.into_iter().rev().collect() };
        page = w.runtime.decisions(&w.admin, Some(before), 2).await.unwrap().unwrap();
    }
}

on_each_store! {
    async fn admission_needs_run_start_and_every_required_scope(w) {
        w.apply([workflow("inner", step("b", "send")), main([step("a", "read"), child("c", "inner")])]).await;
        for scopes in [&["read", "send"][..], &["run.start", "read"]] {
            let run = w.runtime.start(&w.user(scopes), "main", json!({}), scopes[0]).await.unwrap().unwrap().run;
            assert_eq!((run.failure(), &w.read(run.id).await), (("policy_denied", Business), &run));
        }
        w.settle().await;
        assert_eq!((log(&w).await, w.probe.calls().len()), (vec!["deny run.start by grant".into(); 2], 0));
    }

    async fn a_deny_beats_an_approval_beats_an_allow_and_each_is_logged(w) {
        w.apply([main([call("a", "send", at("input"))])]).await;
        let over = |name: &str, effect: &str, amount: u32| json!({"name": name, "action": "send", "effect": effect, "when": test("arguments.amount", "gt", amount)});
        let welcome = json!({"action": "run.*", "effect": "allow"});
        w.set_policy(json!({"rules": [over("huge", "deny", 1000), over("any", "allow", 0), over("large", "require_approval", 100), welcome]})).await;
        w.run("main", json!({"amount": 100})).await.output();
        assert_eq!(w.run("main", json!({"amount": 101})).await.status(), Status::Waiting);
        for sly in [json!({"amount": 1001}), json!({"amount": "5000"}), json!({})] {
            assert_eq!(w.run("main", sly).await.failure(), ("denied", Business));
        }
        let start = "allow run.start by rules[3]";
        assert_eq!(log(&w).await[..5], [start, start, "require_approval send by large", start, "deny send by huge"]);
    }

    async fn a_rule_for_a_definition_covers_its_descendants(w) {
        w.apply([workflow("inner", step("a", "send")), main([child("c", "inner")])]).await;
        w.set_policy(json!({"rules": [{"action": "send", "definition": "main", "effect": "deny", "when": test("principal.id", "eq", "admin")}]})).await;
        assert_eq!(w.run("main", json!({})).await.failure(), ("denied", Business));
        w.run("inner", json!({})).await.output();
    }

    async fn a_revocation_stops_the_very_next_call_of_a_run_under_way(w) {
        let (_, _, id) = w.in_flight([main([held("a", "send"), step("b", "send").tolerant(), step("c", "read")])], 1).await;
        w.set_policy(json!({"revoked_tools": ["send"]})).await;
        w.probe.release("a");
        assert_eq!((keys(&w.ended(id).await.output()), w.probe.names()), (vec!["a", "c"], vec!["a".into(), "c".into()]));
        assert_eq!(log(&w).await[1], "deny send by revoked_tools");
    }

    async fn a_change_of_policy_loses_no_call_that_is_still_in_flight(w) {
        let (_, _, id) = w.in_flight([main([par("p", [held("slow", "write"), seq("s", [held("a", "write"), step("b", "write")])])])], 2).await;
        w.set_policy(rule("read", "deny")).await;
        w.probe.release("a");
        w.probe.reach(3).await;
        w.probe.release("slow");
        assert_eq!(keys(&w.ended(id).await.output()), ["a", "b", "slow"]);
    }

    async fn rights_that_never_answer_show_on_the_run_and_fail_it_after_an_hour(w) {
        let mut directory = MockDirectory::new();
        directory.expect_scopes().returning(|_, _| Err("no such user".into()));
        let host = w.process_with(|it| it.rights(directory));
        let run = host.play([main([step("a", "send")])]).await;
        assert!(run.stall.unwrap().missing.contains("rights"));
        w.clock.advance(Duration::from_secs(HOUR));
        host.settle().await;
        assert_eq!(host.read(run.id).await.failure(), ("worker_incapable", Platform));
    }

    async fn the_hosts_live_rights_narrow_a_grant_and_nothing_runs_without_them(w) {
        let (mut directory, mut order) = (MockDirectory::new(), mockall::Sequence::new());
        directory.expect_scopes().times(1).in_sequence(&mut order).returning(|_, _| Err("the directory is down".into()));
        directory.expect_scopes().times(1).in_sequence(&mut order).returning(|_, _| Ok(Scopes::from_iter(["*"])));
        directory.expect_scopes().withf(|_, who| who.id == "admin").times(1..).in_sequence(&mut order).returning(|_, _| Ok(Scopes::from_iter(["read"])));
        let host = w.process_with(|it| it.rights(directory));
        let id = host.play([main([step("a", "send"), step("b", "send")])]).await.id;
        assert!(w.probe.calls().is_empty());
        host.pass(2).await;
        assert_eq!((host.read(id).await.failure(), w.probe.names()), (("denied", Business), vec!["a".into()]));
    }
}
