//! What a planner took from the memo, and the steps that check it.

use agentic_core::event::Event;
use agentic_core::funds::{Account, Balance};
use agentic_core::run::RunKey;
use agentic_core::store::{CLOCK_SLACK, Lock};
use agentic_core::{Digest, OrganizationId, Timestamp, WaitId};

use crate::chain::{Chain, NOW};
use crate::columns::{Args, micros, time, words};
use crate::memo::Version;

#[derive(Default)]
pub(super) struct Reads {
    pub locks: Vec<Lock>,
    pub slots: Vec<(RunKey, Version)>,
    /// The time, unless the store has a clock of its own.
    pub now: Option<Timestamp>,
    pub policies: Vec<(OrganizationId, i64)>,
    pub balances: Vec<((OrganizationId, Account), Balance)>,
    pub waits: Vec<(OrganizationId, Digest, Option<WaitId>)>,
    pub shapes: Vec<(OrganizationId, String, usize)>,
    pub unfiled: Vec<(OrganizationId, Digest, Timestamp)>,
}

impl Reads {
    /// Locks first, in the planner's order, and then reads. Last comes the one event whose id was taken to be new.
    pub fn check(&mut self, chain: &mut Chain, events: &[(Event, Vec<Digest>)]) {
        self.waits.dedup();
        chain.lock(&self.locks);
        chain.over(&self.slots, "same_runs(", |args, slots| {
            args.keys(slots.iter().map(|it| it.0)).column(slots, |it| it.1.cast_signed())
        });
        if let Some(now) = self.now.filter(|_| !self.slots.is_empty()) {
            chain.step("near_now(", |args| args.one(time(now)).one(micros(CLOCK_SLACK)));
        }
        chain.over(&self.policies, "same_policies(", |args, policies| {
            args.column(policies, |it| it.0.0).column(policies, |it| it.1)
        });
        chain.over(&self.balances, "same_balances(", Args::balances);
        chain.over(&self.waits, "same_waits(", |args, waits| {
            args.column(waits, |it| it.0.0)
                .column(waits, |it| String::from(it.1))
                .column(waits, |it| Some(it.2?.0))
        });
        for (organization, event_type, count) in &self.shapes {
            chain.step("same_shapes(", |args| args.one(organization.0).one(event_type).one(*count as i64));
        }
        chain.over(&self.unfiled, "none_filed(", |args, topics| {
            args.column(topics, |it| it.0.0)
                .column(topics, |it| String::from(it.1))
                .column(topics, |it| time(it.2))
        });
        for (event, topics) in events {
            let opening = format!("new_event({NOW},");
            chain.step(&opening, |args| args.one(event.organization_id.0).one(&event.id).one(words(topics)));
        }
    }
}
