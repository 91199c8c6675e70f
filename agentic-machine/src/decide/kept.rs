//! What a rerun takes from its legacy in place of deciding.

use agentic_core::journal::{Fact, Site};
use agentic_core::language::{NodeKind, WaitFor};
use agentic_core::legacy::{Bequest, Earlier, Left};
use agentic_core::run::RunError;
use agentic_core::wait::{Closed, Verdict};
use agentic_core::{Timestamp, json};
use serde_json::Value;

use super::Decider;
use crate::state::At;

impl Decider<'_, '_> {
    fn bequest(&self, at: At, site: &Site) -> Option<(String, &Bequest)> {
        self.machine.state.legacy.as_ref()?;
        let place =
            match (self.program.agent.is_none().then(|| self.machine.state.work(at.node)).flatten(), at.item)
            {
                (Some(work), Some(item)) => self.feed_at(at, work)?.ok()?.places.get(item as usize)?.clone(),
                _ => site.to_string(),
            };
        self.machine.state.bequest(&place).map(|bequest| (place, bequest))
    }

    /// The fact that settles a site as it was settled before. A call that did not settle only gets
    /// its key and its doubt back, and is then decided like any other.
    pub(super) fn keep(&mut self, at: At, site: &Site) -> Option<Fact> {
        let (place, bequest) =
            self.bequest(at, site).filter(|_| !self.machine.state.calls.contains_key(&at))?;
        let fact = Fact::Kept { site: site.clone(), place };
        match bequest.work {
            _ if bequest.failure.is_some() => Some(fact),
            None | Some(Left::Child { .. }) => None,
            _ if !bequest.acted() && !self.asks_the_same(at, bequest) => None,
            Some(Left::Unsettled { .. }) => {
                self.emit(fact);
                None
            }
            Some(_) => Some(fact),
        }
    }

    /// A step that failed and now succeeds can change what a later one is given.
    fn asks_the_same(&self, at: At, bequest: &Bequest) -> bool {
        let Some(before) = bequest.arguments.as_ref().filter(|_| self.program.agent.is_none()) else {
            return true;
        };
        let now = match &self.program.workflow[at.node].kind {
            NodeKind::Work(work) => self.input_at(at, work),
            NodeKind::Approval(approval) => self.resolve(&approval.input),
            NodeKind::Wait(wait) if let WaitFor::Event { event, .. } = &wait.until => self.wanted(event),
            _ => return true,
        };
        now.is_ok_and(|now| json::equal(&now, before))
    }

    /// The child that a new one at this site continues.
    pub(super) fn earlier_child(&self, at: At, site: &Site) -> Option<Earlier> {
        self.bequest(at, site)?.1.child().cloned()
    }

    /// Where an item has gone and another has come, they may be the same person in other words.
    pub(super) fn check_list(&self, at: At, site: &Site, places: &[String]) -> Result<(), RunError> {
        let Some(legacy) = &self.machine.state.legacy else { return Ok(()) };
        let before = legacy.places.values().filter(|it| it.site.node == site.node && it.child().is_some());
        let found = places.iter().filter(|&place| legacy.places.contains_key(place)).count();
        if found < before.count().min(places.len()) && self.program.child_may_act(at.node, self.env.registry)
        {
            let why = "items that the earlier run began have changed, so their effects could repeat; \
                       rerun from this node to start them all anew";
            return Err(RunError::platform("list_changed", why));
        }
        Ok(())
    }

    /// The events that ended earlier runs' waits on the same values, which must not end another.
    pub(super) fn events_taken(&self, wanted: &Value) -> Vec<String> {
        let bequests = self.machine.state.legacy.iter().flat_map(|legacy| legacy.places.values());
        let event = |bequest: &Bequest| match (&bequest.work, &bequest.arguments) {
            (Some(Left::Waited(_, Some(Closed { verdict: Verdict::Event(id), .. }))), Some(before)) => {
                json::equal(before, wanted).then(|| id.clone())
            }
            _ => None,
        };
        bequests.filter_map(event).collect()
    }

    /// When the run was created or, for a rerun, the first run of its line.
    pub(super) fn first_created(&self) -> Timestamp {
        self.machine.state.legacy.as_ref().map_or(self.machine.run.created_at, |legacy| legacy.since)
    }

    /// The same, for the root of its tree.
    pub(super) fn tree_created(&self) -> Timestamp {
        self.machine.run.lineage.as_ref().map_or_else(|| self.first_created(), |lineage| lineage.since)
    }
}
