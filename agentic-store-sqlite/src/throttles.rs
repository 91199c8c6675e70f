//! Rate limits.

use agentic_core::json::text;
use agentic_core::run::RunKey;
use agentic_core::store::{StoreError, Throttles};
use agentic_core::throttle::{Held, Throttle};
use async_trait::async_trait;

use crate::{Connection, args};

type Result<T> = std::result::Result<T, StoreError>;

#[async_trait]
impl Throttles for Connection<'_> {
    async fn throttle(&mut self, callee: &str) -> Result<Throttle> {
        let sql = "SELECT document FROM throttles WHERE callee = ?";
        Ok(self.documents(sql, args![callee]).await?.pop().unwrap_or_default())
    }

    async fn line(&mut self, callee: &str, limit: usize) -> Result<Vec<Held>> {
        let sql = "SELECT document FROM held_calls WHERE callee = ? ORDER BY place, run_id LIMIT ?";
        self.documents(sql, args![callee, limit]).await
    }

    async fn held(&mut self, runs: &[RunKey]) -> Result<Vec<Held>> {
        let (sql, mut held) =
            ("SELECT document FROM held_calls WHERE organization_id = ? AND run_id = ?", Vec::new());
        for run in runs {
            held.extend(self.documents::<Held>(sql, args![run.organization, run.id]).await?);
        }
        Ok(held)
    }

    async fn save_throttle(
        &mut self,
        callee: &str,
        throttle: &Throttle,
        leave: &[RunKey],
        join: &[Held],
    ) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO throttles VALUES (?, ?)", args![callee, text(throttle)]).await?;
        for run in leave {
            let sql = "DELETE FROM held_calls WHERE organization_id = ? AND run_id = ? AND callee = ?";
            self.execute(sql, args![run.organization, run.id, callee]).await?;
        }
        for it in join {
            let row = args![it.organization_id, it.run_id, callee, it.place, text(it)];
            self.execute("INSERT INTO held_calls VALUES (?, ?, ?, ?, ?)", row).await?;
        }
        Ok(())
    }
}
