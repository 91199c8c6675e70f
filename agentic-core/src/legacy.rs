//! What a rerun takes over from the run that it continues.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use uuid::Uuid;

use crate::conversation::Reply;
use crate::journal::{Site, WaitKind};
use crate::run::{ResourceRef, RunError};
use crate::wait::Closed;
use crate::{Bounded, RunId, Timestamp};

/// A run to continue.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Earlier {
    /// The run.
    pub id: RunId,
    /// The paths of the nodes from which on its work is to be done again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub from: Vec<String>,
}

/// All that one run leaves, with whatever it took over itself and never reached.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Legacy {
    /// When the first run of the line was created. Events count from then.
    pub since: Timestamp,
    /// The position in `cancel_on` and the id of the event that cancelled it.
    pub cancelled_by: Option<(usize, String)>,
    /// What each place left. A place is a site, but an item of a wide node goes by the hash of its
    /// value, since a list can gain an item in a rerun.
    pub places: BTreeMap<String, Bequest>,
}

/// What one site left.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bequest {
    /// Where it was.
    pub site: Site,
    /// The call's arguments, the approval's input or the event's match.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Arc<Value>>,
    /// The tool, if the call was a write or a send.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effect: Option<String>,
    /// How far it got.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub work: Option<Left>,
    /// A business error that stands, because later work rests on it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<RunError>,
}

/// How far a site got.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Left {
    /// A call succeeded, and wrote these rows.
    Output(Arc<Bounded>, Vec<ResourceRef>),
    /// A model made its turn.
    Reply(Arc<Reply>),
    /// A call was begun and did not settle.
    Unsettled {
        /// Its idempotency key.
        key: Uuid,
        /// Why it may have taken effect, if it may.
        doubt: Option<Doubt>,
    },
    /// A wait ended without failing its node. A delay has no verdict.
    Waited(WaitKind, Option<Closed>),
    /// A child was started.
    Child {
        /// The child, whose own journal says the rest.
        run: Earlier,
        /// Whether it succeeded in full.
        succeeded: bool,
    },
}

/// An attempt that may have taken effect, and that no person has looked into.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Doubt {
    /// Why it did not settle.
    pub cause: String,
    /// Whether that attempt honoured its key, whatever a deploy has changed since.
    pub repeatable: bool,
}

impl Bequest {
    /// Whether it is a write or a send that took effect, or may have.
    pub fn acted(&self) -> bool {
        self.effect.is_some()
            && matches!(self.work, Some(Left::Output(..) | Left::Unsettled { doubt: Some(_), .. }))
    }

    /// The child that it started.
    pub fn child(&self) -> Option<&Earlier> {
        if let Some(Left::Child { run, .. }) = &self.work { Some(run) } else { None }
    }
}
