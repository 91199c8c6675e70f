//! What an agent does once, however many turns it takes.

use std::sync::Arc;

use super::*;

on_each_store! {
    async fn a_send_that_is_not_made_again_has_a_span(w) {
        w.set_policy(json!({"rules": [{"action": "send", "when": test("arguments.name", "eq", "no"), "effect": "require_approval"}]})).await;
        let (yes, no) = (|| ("send", named("yes")), || ("send", named("no")));
        w.script([ask([yes(), yes(), no()]), ask([no()]), say("Done.")]);
        let id = w.play([assistant()]).await.id;
        w.decide(w.only_item().await.id, Verdict::Rejected).await;
        let spans = w.spans(id).await;
        let tools = spans.iter().filter(|span| span.kind == SpanKind::Tool);
        assert_eq!(Vec::from_iter(tools.map(|it| format!("{} {} {} {}", it.name, it.detail, it.status, json!(it.input)))), [
            r#"turn-1/0 send ok {"name":"yes"}"#,
            r#"turn-1/1 send (a repeat, not made again) ok {"name":"yes"}"#,
            r#"turn-2/0 send (a repeat, not made again) error {"name":"no"}"#,
        ]);
    }

    async fn turns_share_one_first_message_and_one_system_block(w) {
        for agent in [assistant(), assistant().with("context_policy", json!({"sources": [{"name": "notes"}]}))] {
            let model = w.script([ask([("read", named("a"))]), say("Done.")]);
            w.play([agent]).await.output();
            let [one, two] = model.prompts().try_into().unwrap();
            assert!(Arc::ptr_eq(&one.system, &two.system) && Arc::ptr_eq(&one.messages[0], &two.messages[0]));
        }
    }
}
