use super::*;

/// Refunds the amount that the customer names.
fn model() -> ScriptedModel {
    ScriptedModel::from_fn(|_, prompt| {
        Ok(match prompt.messages.len() {
            1 => ask([("orders.list", json!({}))]),
            3 => ask([(
                "payments.refund",
                json!({"order_id": "A-1001", "amount": opening(prompt).parse::<u32>().unwrap()}),
            )]),
            _ => say("It is refunded."),
        })
    })
}

on_each_store! {
    async fn the_agent_refunds_a_small_amount_alone_and_asks_about_a_large_one(w) {
        let it = Example::load(&w, "support", model(), echo).await;
        it.run("support", json!({"text": "40"})).await.output();
        let large = it.run("support", json!({"text": "250"})).await;
        assert_eq!((large.status(), it.calls_of("payments.refund").len()), (Status::Waiting, 1));

        let (item, notices) = (it.only_item().await, it.calls_of("approvers.notify"));
        assert_eq!(Vec::from_iter(notices.iter().map(|it| &it["approval"]["approval_id"])), [&json!(item.id)]);
        it.decide(item.id, Verdict::Approved).await;
        assert_eq!(it.read(large.id).await.output(), json!({"text": "It is refunded."}));
        assert_eq!(Vec::from_iter(it.calls_of("payments.refund").iter().map(|it| it["amount"].clone())), [40, 250]);
    }
}
