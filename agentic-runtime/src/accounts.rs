//! What an organization spent, and what its policy decided.

use std::ops::RangeInclusive;

use agentic_core::funds::{Account, Balance};
use agentic_core::policy::Ruling;
use agentic_core::store::{Page, RunFilter};
use agentic_core::usage::{Grouping, UsageLine};
use agentic_core::{Actor, RunId, Scope, Timestamp};
use chrono::NaiveDate;
use uuid::Uuid;

use crate::reader::BalanceOf;
use crate::runs::require;
use crate::{Access, Runtime};

impl Runtime {
    /// What the organization spent on the UTC day that holds an instant, and what calls in flight
    /// have reserved of it. It needs `run.read`.
    pub async fn usage(&self, actor: &Actor, day: Timestamp) -> Access<Balance> {
        require!(actor, Scope::RUN_READ);
        Ok(Ok(self.0.look_up(BalanceOf(actor.organization, Account::day_of(day))).await?))
    }

    /// What settled calls cost over some UTC days, in order of key. It needs `run.read`.
    pub async fn usage_by(
        &self,
        actor: &Actor,
        by: &Grouping,
        days: RangeInclusive<NaiveDate>,
    ) -> Access<Vec<UsageLine>> {
        require!(actor, Scope::RUN_READ);
        // Every store keeps these days, and no run has a label with the empty key.
        let day = |micros| Account::date_of(Timestamp::from_micros(micros));
        let (days, no_label) =
            ((day(0).max(*days.start()), day(i64::MAX).min(*days.end())), Grouping::Label(String::new()));
        if days.0 > days.1 {
            return Ok(Ok(Vec::new()));
        }
        let by = if matches!(by, Grouping::Label(key) if key.contains('\0')) { &no_label } else { by };
        let mut lines = self.0.store.read().await?.usage(actor.organization, days, by).await?;
        lines.sort_by(|a, b| a.key.cmp(&b.key));
        Ok(Ok(lines))
    }

    /// A page of the decision log, newest first: every admission, and every call that was denied or
    /// held, each with the rule that decided. It needs `run.read`.
    pub async fn decisions(
        &self,
        actor: &Actor,
        before: Option<Uuid>,
        limit: usize,
    ) -> Access<Page<Ruling, Uuid>> {
        require!(actor, Scope::RUN_READ);
        let (organization_id, size) = (actor.organization, Page::<(), ()>::size(limit));
        let mut session = self.0.store.read().await?;
        let mut log = session.rulings(organization_id, before, size + 1).await?;
        // An admission is kept on its run's row, so that a start stays one insert.
        let runs = session
            .list_runs(
                organization_id,
                &RunFilter { before: before.map(RunId), ..Default::default() },
                size + 1,
            )
            .await?;
        log.extend(runs.into_iter().map(|run| Ruling {
            id: run.id.0,
            organization_id,
            run_id: Some(run.id),
            action: Scope::RUN_START.into(),
            judgement: run.admission,
            at: run.created_at,
        }));
        log.sort_by_key(|ruling| std::cmp::Reverse(ruling.id));
        Ok(Ok(Page::cut(log, size, |last| last.id)))
    }
}
