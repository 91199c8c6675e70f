//! Counting the requests that stay open.

use std::collections::HashMap;
use std::sync::Arc;

use agentic_runtime::OrganizationId;
use axum::http::StatusCode;
use parking_lot::Mutex;

use crate::{Limits, Problem};

/// How many are taken in all, and by each organization.
#[derive(Default)]
pub(crate) struct Seats(Mutex<(usize, HashMap<OrganizationId, usize>)>);

pub(crate) struct Seat(Arc<Seats>, OrganizationId);

impl Seats {
    pub fn take(self: &Arc<Self>, organization: OrganizationId, limits: Limits) -> Result<Seat, Problem> {
        let (all, each) = &mut *self.0.lock();
        let full = if each.get(&organization).copied().unwrap_or(0) >= limits.streams_per_organization {
            format!("an organization may have {} streams and waits open", limits.streams_per_organization)
        } else if *all >= limits.streams {
            format!("the server holds {} streams and waits at most", limits.streams)
        } else {
            *all += 1;
            *each.entry(organization).or_default() += 1;
            return Ok(Seat(self.clone(), organization));
        };
        Err(Problem::new(StatusCode::TOO_MANY_REQUESTS, "too_many_streams", full))
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let (all, each) = &mut *self.0.0.lock();
        *all -= 1;
        match each.get_mut(&self.1) {
            Some(taken) if *taken > 1 => *taken -= 1,
            _ => drop(each.remove(&self.1)),
        }
    }
}
