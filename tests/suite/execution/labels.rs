use agentic_runtime::conversation::{Reply, Usage};
use agentic_runtime::core::funds::Account;
use agentic_runtime::{Grouping, Labels, RunFilter};
use agentic_testkit::{ScriptedModel, say};

use super::*;

impl Process {
    pub(super) async fn start_for(&self, customer: &str, name: &str, input: Value) -> RunId {
        let start = StartRequest::new(name, input, uuid::Uuid::now_v7())
            .label("customer", customer)
            .label("team", "a");
        self.runtime.start_with(&self.admin, start).await.unwrap().unwrap().run.id
    }
}

fn labels(pairs: &[(&str, &str)]) -> Labels {
    pairs.iter().map(|&(key, value)| (key.into(), value.into())).collect()
}

on_each_store! {
    async fn runs_are_found_by_label_definition_status_error_conversation_and_time(w) {
        w.apply([workflow("inner", failing("a", "no_stock")), main([child("c", "inner").tolerant()])]).await;
        let (first, conversation) = (w.start_for("1", "main", json!({})).await, uuid::Uuid::now_v7());
        w.pass(10).await;
        let (later, second) = (w.now(), w.start_for("2", "main", json!({})).await);
        let chat = StartRequest::new("inner", json!({}), "key").in_conversation(conversation);
        let (chat, inner) = (w.runtime.start_with(&w.admin, chat).await.unwrap().unwrap().run.id, w.named("inner").await.id);
        let all = RunFilter::default;
        for (filter, expected) in [
            (RunFilter { labels: labels(&[("customer", "1")]), ..all() }, vec![inner, first]),
            (RunFilter { labels: labels(&[("customer", "2"), ("team", "a")]), ..all() }, vec![second]),
            (RunFilter { labels: labels(&[("customer", "2"), ("team", "b")]), ..all() }, vec![]),
            (RunFilter { labels: labels(&[("team", "a")]), roots: true, before: Some(second), ..all() }, vec![first]),
            (RunFilter { labels: labels(&[("team", "a\0")]), ..all() }, vec![]),
            (RunFilter { definition: Some("inner".into()), ..all() }, vec![chat, inner]),
            (RunFilter { status: Some(Status::Queued), ..all() }, vec![chat, second]),
            (RunFilter { error_code: Some("no_stock".into()), ..all() }, vec![inner]),
            (RunFilter { conversation_id: Some(conversation), ..all() }, vec![chat]),
            (RunFilter { since: Some(later), ..all() }, vec![chat, second]),
            (RunFilter { until: Some(later), ..all() }, vec![inner, first]),
            (RunFilter { after: Some(first), ..all() }, vec![inner, second, chat]),
        ] {
            let page = w.runtime.runs(&w.admin, filter.clone(), 9).await.unwrap().unwrap();
            assert_eq!(Vec::from_iter(page.items.iter().map(|run| run.id)), expected, "{filter:?}");
            assert_eq!(w.runtime.runs(&w.stranger(), filter, 9).await.unwrap().unwrap().items, []);
        }
    }

    async fn a_label_that_is_not_a_short_line_is_refused(w) {
        w.apply([main([])]).await;
        let start = || StartRequest::new("main", json!({}), "key");
        let many = |count| (0..count).fold(start(), |start, n: u32| start.label(n.to_string(), "x"));
        for bad in [many(17), start().label("", "x"), start().label("a", "\0"), start().label("agentic.told_of", "x"), start().label("a", "x".repeat(201))] {
            assert_eq!(w.runtime.start_with(&w.admin, bad).await.unwrap().unwrap_err().code(), "invalid_input");
        }
        assert_eq!(w.runtime.start_with(&w.admin, many(16)).await.unwrap().unwrap().run.labels.len(), 16);
    }

    async fn usage_sums_cost_and_tokens_by_definition_model_day_and_label(w) {
        w.probe.script(ScriptedModel::new([Reply { usage: Some(Usage { input_tokens: 100, output_tokens: 7, ..Usage::default() }), ..say("ok") }]));
        w.apply([agent("helper", &[]), main([par("both", [step("a", "paid"), step("b", "paid")]), agent_node("c", "helper")])]).await;
        let first = Account::date_of(w.now());
        w.line.lossy.store(true, SeqCst);
        w.start_for("1", "main", json!({})).await;
        w.pass(DAY).await;
        w.run("main", json!({})).await.output();
        let last = Account::date_of(w.now());

        let sums = async |by, days| json!(w.runtime.usage_by(&w.admin, &by, days).await.unwrap().unwrap());
        let line = |key: Value, cents: u32, turns: u32| json!({"key": key, "cost_cents": cents, "input_tokens": 100 * turns, "output_tokens": 7 * turns});
        assert_eq!(sums(Grouping::Definition, first..=last).await, json!([line("helper".into(), 0, 2), line("main".into(), 40, 0)]));
        assert_eq!(sums(Grouping::Model, first..=first).await, json!([line(Value::Null, 20, 0), line("local/small".into(), 0, 1)]));
        assert_eq!(sums(Grouping::Day, first..=last).await, json!([line("2030-01-01".into(), 20, 1), line("2030-01-02".into(), 20, 1)]));
        assert_eq!(sums(Grouping::Label("customer".into()), first..=last).await, json!([line(Value::Null, 20, 1), line("1".into(), 20, 1)]));
        assert_eq!(sums(Grouping::Day, chrono::NaiveDate::MAX..=last).await, json!([]));
        assert_eq!(w.runtime.usage_by(&w.stranger(), &Grouping::Day, first..=last).await.unwrap().unwrap(), []);
    }

    async fn a_cursor_leaves_out_the_run_that_it_names(w) {
        let run = w.play([main([])]).await.summary();
        let all = RunFilter::default;
        assert!(all().matches(&run));
        for filter in [RunFilter { before: Some(run.id), ..all() }, RunFilter { after: Some(run.id), ..all() }] {
            assert!(!filter.matches(&run));
        }
    }
}
