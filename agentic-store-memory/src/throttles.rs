//! Rate limits.

use agentic_core::run::RunKey;
use agentic_core::store::{StoreError, Throttles};
use agentic_core::throttle::{Held, Throttle};
use async_trait::async_trait;
use uuid::Uuid;

use crate::session::MemorySession;

type Result<T> = std::result::Result<T, StoreError>;

#[async_trait]
impl Throttles for MemorySession<'_> {
    async fn throttle(&mut self, callee: &str) -> Result<Throttle> {
        Ok(self.tables.throttles.get(callee).cloned().unwrap_or_default())
    }

    async fn line(&mut self, callee: &str, limit: usize) -> Result<Vec<Held>> {
        let from = self.tables.lines.range((callee.to_owned(), 0, Uuid::nil())..).map(|(_, held)| held);
        Ok(from.take_while(|held| held.callee == callee).take(limit).cloned().collect())
    }

    async fn held(&mut self, runs: &[RunKey]) -> Result<Vec<Held>> {
        let of =
            |&run| self.tables.places.range((run, String::new())..).take_while(move |(it, _)| it.0 == run);
        let places = runs.iter().flat_map(of);
        Ok(places
            .map(|((run, callee), &place)| self.tables.lines[&(callee.clone(), place, run.id.0)].clone())
            .collect())
    }

    async fn save_throttle(
        &mut self,
        callee: &str,
        throttle: &Throttle,
        leave: &[RunKey],
        join: &[Held],
    ) -> Result<()> {
        let (tables, callee) = (&mut self.tables, || callee.to_owned());
        tables.set(|it| &mut it.throttles, callee(), throttle.clone());
        for &run in leave {
            if let Some(&place) = tables.places.get(&(run, callee())) {
                tables.set(|it| &mut it.places, (run, callee()), None);
                tables.set(|it| &mut it.lines, (callee(), place, run.id.0), None);
            }
        }
        for held in join {
            tables.set(|it| &mut it.places, (held.run(), callee()), held.place);
            tables.set(|it| &mut it.lines, (callee(), held.place, held.run_id.0), held.clone());
        }
        Ok(())
    }
}
