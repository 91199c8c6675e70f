//! The shortcut for the common batch: one statement, one round trip, one transaction.

use std::sync::LazyLock;

use agentic_core::store::{
    Batch, Commit, Hold, Insertion, Receipt, Receipts, Recorded, StartReceipt, StoreError, plan,
};
use chrono::{DateTime, Utc};

use crate::PgStore;
use crate::columns::{Args, LIFECYCLE, START_ARGUMENTS, micros, placeholders, time};
use crate::connection::{Connection, fault};

const COMMIT_ARGUMENTS: usize = 15 + LIFECYCLE.len();

/// `OFFSET 0` keeps each level from being inlined, so each function is called once, and in order.
static STATEMENT: LazyLock<String> = LazyLock::new(|| {
    format!(
        "SELECT now, counts, CASE WHEN counts IS NOT NULL THEN agentic.insert_runs(now, {}) END
         FROM (SELECT now, agentic.commit_plain(now, {}) AS counts
               FROM (SELECT coalesce($1, clock_timestamp()) AS now OFFSET 0) AS clock OFFSET 0) AS committed",
        placeholders(2 + COMMIT_ARGUMENTS, START_ARGUMENTS),
        placeholders(2, COMMIT_ARGUMENTS),
    )
});

pub(crate) fn insertions(codes: Vec<i32>) -> Vec<Insertion> {
    let insertion = |code| match code {
        0 => Insertion::Inserted,
        1 => Insertion::Refused,
        _ => Insertion::Busy,
    };
    codes.into_iter().map(insertion).collect()
}

/// Applies the batch, or writes nothing and answers `None` if it needs the planner.
pub(crate) async fn write(store: &PgStore, batch: &Batch) -> Result<Option<Receipts>, StoreError> {
    if !batch.is_plain() || batch.commits.iter().any(|commit| matches!(commit.hold, Hold::HandBack { .. })) {
        return Ok(None);
    }
    let mut order = Vec::from_iter(0..batch.commits.len());
    order.sort_unstable_by_key(|&at| batch.commits[at].run);
    let commits: Vec<_> = order.iter().map(|&at| &batch.commits[at]).collect();
    let starts: Vec<_> = batch.starts.iter().collect();
    let args =
        bind(Args::new().one(store.clock.as_ref().map(|clock| time(clock.now()))), &commits).starts(&starts);

    let mut bare;
    let mut connection = if store.behind_pooler {
        Connection::begin(store).await?
    } else {
        bare = store.pool.acquire().await.map_err(fault)?;
        Connection::joined(store, &mut bare)
    };
    let row = match connection
        .try_rows::<(DateTime<Utc>, Option<Vec<i32>>, Option<Vec<i32>>)>(&STATEMENT, args)
        .await
    {
        // The position is taken, so this is a commit that was sent before.
        Err(sqlx::Error::Database(error)) if error.is_unique_violation() => None,
        rows => rows.map_err(fault)?.pop(),
    };
    let Some((now, Some(counts), Some(codes))) = row else { return Ok(None) };
    let started = match insertions(codes) {
        all if all.iter().all(|it| *it == Insertion::Inserted) => vec![StartReceipt::Inserted; all.len()],
        some => plan::start_receipts(&mut connection, &starts, &some).await?,
    };
    connection.finish().await?;

    let mut receipts = vec![Receipt::Fenced; commits.len()];
    for ((at, commit), count) in order.into_iter().zip(commits).zip(counts) {
        let (held, live) = (!parks(commit), !commit.ends());
        receipts[at] =
            Receipt::Recorded(Recorded { decided: true, held, live, messages: count.cast_unsigned() });
    }
    Ok(Some(Receipts { starts: started, commits: receipts, woke: false, now: now.into() }))
}

fn parks(commit: &Commit) -> bool {
    matches!(commit.hold, Hold::Park { .. })
}

/// The arguments of the function `commit_plain`, after the time.
fn bind(args: Args, commits: &[&Commit]) -> Args {
    let changes = |commit: &&&Commit| {
        commit.hold != Hold::Keep || commit.decision.as_ref().is_some_and(|it| it.lifecycle.is_some())
    };
    let changed: Vec<_> = commits.iter().filter(changes).collect();
    args.keys(commits.iter().map(|it| it.run))
        .column(commits, |it| it.token.0)
        .column(commits, |it| it.position.cast_signed())
        .column(commits, |it| time(it.at))
        .column(commits, |it| it.record.as_ref().map(|facts| facts.0.as_str()))
        .column(commits, |it| Some(it.decision.as_ref()?.facts.as_ref()?.0.as_str()))
        .column(commits, |it| Some(it.decision.as_ref()?.policy_epoch))
        .column(commits, |it| it.progress)
        .column(commits, |it| (parks(it) && !it.ends()).then_some(it.messages_read.cast_signed()))
        .keys(changed.iter().map(|it| it.run))
        .column(&changed, |it| parks(it))
        .column(&changed, |it| {
            if let Hold::Park { until } = it.hold { until.filter(|_| !it.ends()).map(time) } else { None }
        })
        .column(
            &changed,
            |it| if let Hold::Renew(duration) = it.hold { Some(micros(duration)) } else { None },
        )
        .lifecycles(changed.iter().map(|it| it.decision.as_ref()?.lifecycle.as_ref()))
}
