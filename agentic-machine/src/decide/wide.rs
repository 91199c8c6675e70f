//! The list of a wide node, and the input that each of its items makes.

use agentic_core::journal::{Fact, Site};
use agentic_core::language::{Fanout, Unresolved, Work, Worker};
use agentic_core::run::RunError;
use agentic_core::{json, limits};
use serde_json::{Map, Value};

use super::{Decided, Decider, contract, unresolved};
use crate::rerun::places;
use crate::state::{At, Feed, Progress};

fn invalid(message: String) -> RunError {
    RunError::business("invalid_input", message)
}

impl Decider<'_, '_> {
    pub(super) fn fan_out(&self, at: At, site: Site, work: &Work, fanout: &Fanout) -> Decided {
        self.check_time()?;
        let feed = self.feed(at, work, fanout)?;
        self.check_list(at, &site, &feed.places)?;
        Ok(Fact::Forked { site, width: feed.items.len() as u32 })
    }

    /// The list of a node that has fanned out.
    pub(super) fn feed_at(&self, at: At, work: &Work) -> Option<Result<&Feed, RunError>> {
        let (Some(fanout), Progress::Wide(wide)) = (&work.fanout, &self.machine.state.progress[at.node.0])
        else {
            return None;
        };
        Some(wide.feed.get_or_init(|| self.feed(at, work, fanout)).as_ref().map_err(Clone::clone))
    }

    /// What a node, or one item of it, gives its tool or its child.
    pub(super) fn input_at(&self, at: At, work: &Work) -> Result<Value, RunError> {
        let (Some(item), Some(fanout), Some(feed)) =
            (at.item, &work.fanout, self.feed_at(at, work).transpose()?)
        else {
            return self.resolve(&work.input);
        };
        let item = feed.items.get(item as usize).ok_or_else(|| contract("the list has no such item"))?;
        let mut input = feed.shared.clone();
        match &fanout.wrap_as {
            Some(key) => input.extend([(key.clone(), item.clone())]),
            None => input.extend(item.as_object().cloned().unwrap_or_default()),
        }
        let input = Value::from(input);
        if json::fault(&input).is_some() || json::size(&input) > limits::ARGUMENT_BYTES {
            return Err(unresolved(Unresolved::TooLarge));
        }
        Ok(input)
    }

    /// Checks the whole list before any call. One that is too long fails; it is never cut.
    fn feed(&self, at: At, work: &Work, fanout: &Fanout) -> Result<Feed, RunError> {
        let list = work.input.find(&|reference| self.read(reference)).map_err(unresolved)?;
        let items = list.as_array().ok_or_else(|| {
            invalid(format!("{} is {}, not a list", work.input.describe(), json::describe(&list)))
        })?;
        if items.len() > fanout.width as usize {
            let message = format!("the list has {} items, and `max_fanout` is {}", items.len(), fanout.width);
            return Err(RunError::business("fanout_exceeded", message));
        }
        let shared = self.shared(work, fanout)?;
        if fanout.wrap_as.is_none() {
            items.iter().enumerate().try_for_each(|(position, item)| check_item(position, item, &shared))?;
        }
        let places =
            self.machine.state.legacy.as_ref().map(|_| places(&self.program.workflow[at.node].id, items));
        Ok(Feed { items: items.clone(), shared, places: places.unwrap_or_default() })
    }

    fn shared(&self, work: &Work, fanout: &Fanout) -> Result<Map<String, Value>, RunError> {
        let shared = match fanout.with.as_ref().map(|with| self.resolve(with)).transpose()? {
            None => return Ok(Map::new()),
            Some(Value::Object(shared)) => shared,
            Some(other) => {
                return Err(invalid(format!("`with` is {}, not a mapping", json::describe(&other))));
            }
        };
        if let Some(key) = fanout.wrap_as.as_ref().filter(|&key| shared.contains_key(key)) {
            return Err(invalid(format!("`as` and `with` both give the key `{key}`")));
        }
        if !matches!(work.by, Worker::Tool(_)) && json::size(&shared) > limits::PAYLOAD_BYTES {
            let message = format!("`with` is over the {} bytes of a child's input", limits::PAYLOAD_BYTES);
            return Err(RunError::business("input_too_large", message));
        }
        Ok(shared)
    }
}

fn check_item(position: usize, item: &Value, shared: &Map<String, Value>) -> Result<(), RunError> {
    let keys = item.as_object().ok_or_else(|| {
        let found = json::describe(item);
        invalid(format!("item {position} of the list is {found}, not a mapping; `as` would wrap it in one"))
    })?;
    match keys.keys().find(|&key| shared.contains_key(key)) {
        Some(key) => {
            Err(invalid(format!("item {position} of the list and `with` both have the key `{key}`")))
        }
        None => Ok(()),
    }
}
