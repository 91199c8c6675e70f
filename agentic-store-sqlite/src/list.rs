//! A page of runs, read through the narrowest index that the filter allows.

use agentic_core::json::text;
use agentic_core::run::RunSummary;
use agentic_core::store::{RunFilter, StoreError};
use agentic_core::{OrganizationId, RunId};
use uuid::Uuid;

use crate::{Connection, args};

/// It reads a page for each pass in `?4`, which names some statuses, and merges them.
macro_rules! list {
    ($from:literal, $id:literal) => {
        [list!($from, $id, "DESC"), list!($from, $id, "ASC")]
    };
    ($from:literal, $id:literal, $order:literal) => {
        concat!(
            "SELECT summary FROM json_each(?4) AS pass CROSS JOIN runs AS page WHERE page.rowid IN (
             SELECT runs.rowid FROM ", $from, " AND ", $id, " < ?2 AND ", $id, " > ?3 AND snapshot IS NOT NULL
             AND instr(pass.value, status) AND (NOT ?5 OR id = root_run_id) AND (?6 IS NULL OR (root_run_id = ?6 AND id <> ?6))
             AND (?7 IS NULL OR summary ->> 'definition_name' = ?7) AND (?8 IS NULL OR summary ->> 'error_code' = ?8)
             AND (?9 IS NULL OR summary ->> 'created_at' >= ?9) AND (?10 IS NULL OR summary ->> 'created_at' < ?10)
             AND (?11 = '[]' OR NOT EXISTS (SELECT 1 FROM json_each(?11) AS t WHERE NOT EXISTS (
                SELECT 1 FROM tags WHERE run_id = runs.id AND tags.key = t.value ->> 0 AND tags.value = t.value ->> 1)))
             ORDER BY ", $id, " ", $order, " LIMIT ?12)
             ORDER BY page.id ", $order, " LIMIT ?12"
        )
    };
}

impl Connection<'_> {
    pub async fn list(
        &mut self,
        organization: OrganizationId,
        filter: &RunFilter,
        limit: usize,
    ) -> Result<Vec<RunSummary>, StoreError> {
        let statuses = Vec::from_iter(filter.statuses().into_iter().map(|status| status.to_string()));
        let (tags, mut passes) = (filter.tags(), vec![statuses.join(" ")]);
        let both_ways = if filter.below.is_some() {
            list!("runs INDEXED BY runs_by_tree WHERE organization_id = ?1 AND root_run_id = ?6", "id")
        } else if !tags.is_empty() {
            list!(
                "tags AS first INDEXED BY tags_by_value CROSS JOIN runs ON runs.organization_id = ?1 AND id = first.run_id
                 WHERE first.organization_id = ?1 AND first.key = ?11 ->> '$[0][0]' AND first.value = ?11 ->> '$[0][1]'",
                "first.run_id"
            )
        } else {
            passes = statuses;
            list!("runs INDEXED BY runs_by_status WHERE organization_id = ?1 AND status = pass.value", "id")
        };
        let (before, after) =
            (filter.before.unwrap_or(RunId(Uuid::max())), filter.after.unwrap_or(RunId(Uuid::nil())));
        let [since, until] = [filter.since, filter.until].map(|time| time.map(String::from));
        let RunFilter { roots, below, ref definition, ref error_code, .. } = *filter;
        let arguments = args![
            organization,
            before,
            after,
            text(&passes),
            roots,
            below,
            *definition,
            *error_code,
            since,
            until,
            text(&tags),
            limit
        ];
        self.documents(both_ways[usize::from(filter.after.is_some())], arguments).await
    }
}
