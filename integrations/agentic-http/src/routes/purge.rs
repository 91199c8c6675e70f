//! Erasing runs.

use agentic_runtime::{Purge, Purged, RunId};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::call::Call;
use crate::input::{Body, Label};
use crate::output::Answer;
use crate::table::{POST, Table};

pub(super) fn add(table: &mut Table) {
    table.route(POST, "/runs/{id}/purge", purge_run, &[409], "Cancel and erase the tree with this root");
    table.route(POST, "/purge", purge_runs, &[], "Cancel and erase the trees with a label, or all");
}

async fn purge_run(call: Call, id: RunId) -> Answer<Purged> {
    Ok(call.purge(&call.actor, Purge::Run(id)).await??)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Trees {
    /// Every tree of the organization.
    All,
    /// Those whose root has this label.
    Label(Label),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Erase {
    trees: Trees,
}

async fn purge_runs(call: Call, Body(body): Body<Erase>) -> Answer<Purged> {
    let which = match body.trees {
        Trees::All => Purge::Organization,
        Trees::Label(Label(key, value)) => Purge::Label(key, value),
    };
    Ok(call.purge(&call.actor, which).await??)
}
