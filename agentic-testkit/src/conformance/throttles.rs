//! Cases for rate limits.

use agentic_core::LeaseToken;
use agentic_core::run::Run;
use agentic_core::store::plan;
use agentic_core::throttle::{Ask, RateLimit};
use agentic_core::wait::Message;
use futures_util::future::join_all;

use super::{Fixture, LEASE};

/// Asks about one call of a tool that takes two at a time.
async fn ask(it: &Fixture, run: &Run, wants: u32) -> u32 {
    let ask = Ask { run: run.key(), token: LeaseToken(run.id.0), in_flight: 0, wants, woken: false };
    let limit = RateLimit { max_concurrency: Some(2), max_per_minute: None };
    plan::throttle(&*it.store, "a.b", Some(limit), &[ask], LEASE).await.unwrap().calls[0]
}

/// The rest stand in line, and room that is given back wakes the first of them alone.
pub async fn concurrent_asks_never_pass_a_rate_limit(it: Fixture) {
    let runs = join_all((0..8).map(|_| it.held())).await;
    let granted = join_all(runs.iter().map(|run| ask(&it, run, 1))).await;
    assert_eq!(granted.iter().sum::<u32>(), 2);
    let line = it.store.read().await.unwrap().line("a.b", 9).await.unwrap();
    assert_eq!(Vec::from_iter(line.iter().map(|held| held.place)), [3, 4, 5, 6, 7, 8]);

    ask(&it, &runs[granted.iter().position(|&calls| calls == 1).unwrap()], 0).await;
    for run in &runs {
        let first = run.id == line[0].run_id;
        assert_eq!(
            it.messages(run).await,
            Vec::from_iter(first.then(|| Message::Room { callee: "a.b".into() }))
        );
    }
    let keys = [line[0].run(), line[1].run()];
    assert_eq!(it.store.read().await.unwrap().held(&keys).await.unwrap(), line[1..2]);
}
