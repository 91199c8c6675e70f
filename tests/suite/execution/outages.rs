use futures_util::future::join_all;

use super::*;

on_each_store! {
    async fn e054_e122_e134_lost_answers_double_nothing(w) {
        w.apply([workflow("inner", step("a", "paid")), main([step("first", "send"), child("c", "inner"), gate("g", 60), step("last", "send")])]).await;
        w.line.lossy.store(true, SeqCst);
        let id = w.run("main", json!({})).await.id;
        w.decide(w.only_item().await.id, Verdict::Approved).await;
        assert_eq!((w.read(id).await.cost, w.runs().await.len()), (Money::cents(10), 2));
        assert_eq!(w.probe.names(), ["first", "a", "last"]);
    }

    async fn after_an_outage_a_worker_keeps_its_runs_and_takes_none_over(w) {
        let (cut_off, _, id) = w.in_flight([main([held("a", "write"), step("b", "write")])], 1).await;
        let rival = w.process();
        [&cut_off, &rival].iter().for_each(|it| it.line.down.store(true, SeqCst));
        rival.runtime.spawn_worker();
        w.probe.release("a");
        tokio::time::sleep(Duration::from_millis(30)).await;
        w.clock.advance(Duration::from_secs(HOUR));

        w.apply([workflow("other", seq("s", []))]).await;
        rival.line.down.store(false, SeqCst);
        w.ended(w.start("other", json!({})).await.id).await;
        cut_off.line.down.store(false, SeqCst);
        w.ended(id).await.output();
        assert_eq!(w.probe.names(), ["a", "b"]);
    }

    async fn e048_while_policy_or_the_meter_cannot_be_read_nothing_runs(w) {
        w.apply([workflow("inner", step("a", "read")), main([child("c", "inner").tolerant()]), workflow("paid", step("b", "paid"))]).await;
        let blind = w.process();
        blind.line.policy_down.store(true, SeqCst);
        assert_eq!(blind.runtime.start(&w.admin, "main", json!({}), "key").await.unwrap().unwrap_err().code(), "policy_unavailable");
        let id = w.start("main", json!({})).await.id;
        blind.pass(10).await;
        assert_eq!((w.runs().await.len(), w.probe.calls().len()), (1, 0));
        w.pass(2).await;
        w.read(id).await.output();

        let (id, unmetered) = (w.start("paid", json!({})).await.id, w.process());
        unmetered.line.reads_down.store(true, SeqCst);
        let worker = unmetered.runtime.spawn_worker();
        until(async || w.read(id).await.due_at > Some(w.now())).await;
        worker.shutdown().await;
        assert_eq!(w.probe.names(), ["a"]);
        w.pass(2).await;
        w.read(id).await.output();
    }

    async fn starts_share_a_write_and_one_that_is_refused_fails_alone(w) {
        w.apply([main([]), workflow("poison", seq("s", []))]).await;
        join_all(["main", "poison"].map(|name| w.start(name, json!({})))).await;
        let (writes, start) = (w.line.writes.load(SeqCst), |name, n: usize| w.runtime.start(&w.admin, name, json!({}), n.to_string()));
        join_all((0..100).map(|n| start("main", n))).await;
        assert!(w.line.writes.load(SeqCst) - writes <= 4);

        *w.line.poison.lock() = Some("poison".into());
        let answers = join_all((100..120).map(|n| start(if n == 107 { "poison" } else { "main" }, n))).await;
        assert_eq!(answers.iter().enumerate().filter(|(_, it)| it.is_err()).map(|(at, _)| at).collect::<Vec<_>>(), [7]);
    }
}
