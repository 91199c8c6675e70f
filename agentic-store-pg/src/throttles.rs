//! Rate limits.

use agentic_core::json::text;
use agentic_core::run::RunKey;
use agentic_core::store::{StoreError, Throttles};
use agentic_core::throttle::{Held, Throttle};
use async_trait::async_trait;

use crate::columns::Args;
use crate::connection::Connection;
use crate::session::count;

type Result<T> = std::result::Result<T, StoreError>;

#[async_trait]
impl Throttles for Connection<'_> {
    async fn throttle(&mut self, callee: &str) -> Result<Throttle> {
        let sql = "SELECT document::text FROM agentic.throttles WHERE callee = $1";
        Ok(self.documents(sql, Args::new().one(callee)).await?.pop().unwrap_or_default())
    }

    async fn line(&mut self, callee: &str, limit: usize) -> Result<Vec<Held>> {
        let sql = "SELECT document::text FROM agentic.held_calls WHERE callee = $1 AND place >= 0 ORDER BY place, run_id LIMIT $2";
        self.documents(sql, Args::new().one(callee).one(count(limit))).await
    }

    async fn held(&mut self, runs: &[RunKey]) -> Result<Vec<Held>> {
        let sql = "SELECT document::text FROM unnest($1, $2) AS k(owner, run),
            LATERAL (SELECT document FROM agentic.held_calls WHERE organization_id = k.owner AND run_id = k.run OFFSET 0) AS held";
        self.documents(sql, Args::new().keys(runs.iter().copied())).await
    }

    async fn save_throttle(
        &mut self,
        callee: &str,
        throttle: &Throttle,
        leave: &[RunKey],
        join: &[Held],
    ) -> Result<()> {
        let mut chain = self.store.chain();
        chain.step("save_throttle(", |args| {
            args.one(callee)
                .one(text(throttle))
                .keys(leave.iter().copied())
                .keys(join.iter().map(Held::run))
                .column(join, |it| it.place.cast_signed())
                .column(join, text)
        });
        self.run_steps(chain).await
    }
}
