use agentic_core::Digest;
use agentic_core::journal::{Fact, Facts};
use agentic_core::legacy::Earlier;
use agentic_core::run::Lifecycle;
use agentic_core::store::{Batch, Start};
use agentic_runtime::{AccessRefusal, Actor};

use super::*;

on_each_store! {
    async fn of_many_reruns_at_once_one_is_made(w) {
        let (p, mend) = w.with_flaky();
        let id = p.play([main([flaky("a"), step("b", "send")])]).await.id;
        mend();
        let ask = async |key: usize| p.runtime.rerun(&p.admin, RerunRequest::new(id, key.to_string())).await.unwrap();
        let answers = futures_util::future::join_all((0..8).map(ask)).await;
        let winner = answers.iter().position(Result::is_ok).unwrap();
        let made = answers[winner].clone().unwrap().run.id;
        assert_eq!(answers.iter().filter(|it| **it == Err(RerunRefusal::AlreadyRerun(made))).count(), 7);
        p.settle().await;
        let repeat = ask(winner).await.unwrap();
        assert_eq!((repeat.duplicate, repeat.run.id, w.probe.names()), (true, made, vec!["b".into()]));
        assert_eq!(ask(9).await, Err(RerunRefusal::AlreadyRerun(made)));
    }

    async fn a_caller_must_be_able_to_read_the_run_and_to_start_it(w) {
        let id = w.play([main([step("a", "read")])]).await.id;
        let ask = async |actor: Actor| w.runtime.rerun(&actor, RerunRequest::new(id, "key")).await.unwrap();
        assert_eq!(ask(w.stranger()).await, Err(AccessRefusal::NotFound.into()));
        assert_eq!(ask(w.user(&["run.start", "read"])).await, Err(AccessRefusal::Forbidden("run.read").into()));
        assert_eq!(ask(w.user(&["run.read", "run.start"])).await.unwrap_err().code(), "policy_denied");
        let made = ask(w.user(&["run.read", "run.start", "read"])).await.unwrap().run;
        assert_eq!(made.principal.identity.id, "somebody");
        assert_eq!(ask(w.admin.clone()).await, Err(RerunRefusal::AlreadyRerun(made.id)));
    }

    async fn only_an_ended_root_of_an_active_definition_is_rerun(w) {
        let root = w.play([workflow("inner", delay("d", 60)), main([child("c", "inner")])]).await;
        assert_eq!(w.try_rerun(again(root.id)).await, Err(RerunRefusal::NotEnded));
        w.cancel(root.id).await;
        assert_eq!(w.try_rerun(again(w.named("inner").await.id)).await, Err(RerunRefusal::NotARoot(root.id)));
        for path in ["", "d", "c/e", "c/0", "c/d/e"] {
            assert_eq!(w.try_rerun(again(root.id).from(path)).await, Err(RerunRefusal::UnknownNode(path.into())));
        }
        w.definitions().disable(&w.admin, root.definition_id).await.unwrap().unwrap();
        assert_eq!(w.try_rerun(again(root.id)).await.unwrap_err().code(), "definition_not_published");
    }

    async fn a_rerun_whose_earlier_run_is_gone_calls_nothing(w) {
        let first = w.play([main([step("a", "send")])]).await;
        let earlier = Earlier { id: RunId(uuid::Uuid::now_v7()), from: Vec::new() };
        let decision = Facts::encode(&[Fact::Reruns { earlier, request: None }]);
        let run = Run { id: RunId(uuid::Uuid::now_v7()), idempotency_key: Digest::of("orphan"), lifecycle: Lifecycle::QUEUED, due_at: Some(w.now()), ..first };
        let start = Start { run: run.clone(), epochs: None, lease: None, decision, approval: None };
        w.store.write(&Batch { starts: vec![start], ..Batch::default() }).await.unwrap();
        w.settle().await;
        assert_eq!((w.read(run.id).await.failure(), w.probe.calls().len()), (("earlier_run_purged", Platform), 1));
        assert_eq!(w.try_rerun(again(run.id)).await.unwrap_err().code(), "earlier_run_purged");
    }

    async fn a_rerun_that_was_never_let_in_passes_everything_on(w) {
        let first = w.play([main([step("a", "send")])]).await;
        w.set_policy(rule("run.start", "require_approval")).await;
        let held = w.try_rerun(again(first.id).from("a").repeat_effects(true)).await.unwrap();
        w.decide(w.only_item().await.id, Verdict::Rejected).await;
        let third = w.rerun(held.id).await;
        w.decide(w.only_item().await.id, Verdict::Approved).await;
        assert_eq!((w.read(third.id).await.output(), w.probe.calls().len()), (first.output(), 1));
    }
}
