use super::*;

fn endless() -> Reply {
    ask([("read", json!({}))])
}

/// A model that uses all the output that it is allowed.
fn greedy(_: &agentic_runtime::Call, prompt: &Prompt) -> Result<Reply, ModelError> {
    Ok(used(endless(), 100, prompt.max_output_tokens))
}

on_each_store! {
    async fn each_count_stops_an_agent_exactly(w) {
        let model = w.script([endless()]);
        assert_eq!(w.play([assistant().budget("max_agent_turns", 0)]).await.failure(), ("max_agent_turns", Ceiling));
        assert_eq!(w.play([assistant().budget("max_agent_turns", 3)]).await.partial().0, LimitReached);
        assert_eq!((model.prompts().len(), w.probe.calls().len()), (3, 3));
        assert_eq!(w.play([assistant().budget("max_tool_calls", 2)]).await.partial().0, LimitReached);
        assert_eq!((model.prompts().len(), w.probe.calls().len()), (6, 5));
    }

    async fn e131_segments_share_one_count_of_turns_and_have_their_own(w) {
        w.set_policy(rule("read", "require_approval")).await;
        for key in ["max_agent_turns", "max_segments"] {
            let model = w.script([endless()]);
            let id = w.play([assistant().budget(key, 5)]).await.id;
            for _ in 0..5 {
                w.decide(w.only_item().await.id, Verdict::Approved).await;
            }
            let run = w.read(id).await;
            assert_eq!((run.partial().0, model.prompts().len(), run.lifecycle.segment_index), (LimitReached, 5, 4));
        }
    }

    async fn f20_a_turn_costs_what_was_counted_and_without_a_count_its_worst_case(w) {
        let model = w.script([used(endless(), 2000, 50), say("Done.")]);
        let run = w.play([priced(assistant())]).await;
        let turns = Vec::from_iter(w.spans(run.id).await.into_iter().filter(|it| it.kind == SpanKind::Llm));
        assert_eq!((turns[0].cost_cents, turns[0].usage.unwrap().output_tokens), (Money::microcents(2_500_000), 50));
        let since: usize = model.prompts()[1].messages[1..].iter().map(agentic_core::json::size).sum();
        assert_eq!(turns[1].cost_cents, Money::microcents((2050 + since as u64) * 1000) + Money::cents(10));
        assert_eq!(run.cost, turns[0].cost_cents + turns[1].cost_cents);
    }

    async fn the_output_limit_falls_to_what_is_left_and_under_256_tokens_the_run_stops(w) {
        let model = w.probe.script(ScriptedModel::from_fn(greedy));
        let run = w.play([priced(agent("main", &["read"])).budget("max_cost_cents", 16)]).await;
        let limits = Vec::from_iter(model.prompts().iter().map(|it| it.max_output_tokens));
        assert!(matches!(limits[..], [1000, 256..590]) && run.cost <= Money::cents(16), "{limits:?}");
        assert_eq!(run.partial().0, BudgetExhausted);
        let run = w.play([priced(assistant()).budget("max_cost_cents", 3)]).await;
        assert_eq!((run.failure(), model.prompts().len()), (("budget_exhausted", Ceiling), 2));
    }

    async fn a_reply_that_the_budget_cut_stops_the_run_and_none_of_its_calls_is_made(w) {
        w.script([Reply { cut: true, ..used(endless(), 1, 1) }]);
        let run = w.play([priced(assistant()).budget("max_cost_cents", 8)]).await;
        assert_eq!((run.partial().0, w.probe.calls().len()), (BudgetExhausted, 0));
    }

    async fn f21_fifty_agents_stay_within_one_small_budget(w) {
        let model = w.probe.script(ScriptedModel::from_fn(greedy));
        let crowd = par("crowd", (0..50).map(|n| agent_node(&format!("a{n}"), "spender")));
        let run = w.play([priced(agent("spender", &["read"])), main([crowd]).budget("max_cost_cents", 57)]).await;
        let billed: u64 = model.prompts().iter().map(|it| 100_000 + 10_000 * u64::from(it.max_output_tokens)).sum();
        assert_eq!((run.cost, run.partial().0), (Money::microcents(billed), BudgetExhausted));
        assert!((Money::cents(50)..=Money::cents(57)).contains(&run.cost), "{}", run.cost);
    }
}
