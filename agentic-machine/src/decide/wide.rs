//! The list of a wide tool.

use agentic_core::journal::{Fact, Site};
use agentic_core::language::{Template, Unresolved, Work};
use agentic_core::run::RunError;
use agentic_core::{Found, json};
use serde_json::Value;

use super::{Decided, Decider, contract, unresolved};

impl Decider<'_, '_> {
    /// Checks the whole list before any call. One that is too long fails; it is never cut.
    pub(super) fn fan_out(&self, site: Site, work: &Work) -> Decided {
        self.check_time()?;
        let (items, most) = (self.items(work)?, work.fanout.map_or(1, |fanout| fanout.width));
        if items.len() > most as usize {
            let message = format!("the list has {} items, and `max_fanout` is {most}", items.len());
            return Err(RunError::business("fanout_exceeded", message).into());
        }
        if let Some(position) = items.iter().position(|item| !item.is_object()) {
            let message = format!(
                "item {position} of the list is {}, not a mapping of arguments",
                json::describe(&items[position])
            );
            return Err(RunError::business("invalid_input", message).into());
        }
        Ok(Fact::Forked { site, width: items.len() as u32 })
    }

    pub(super) fn items(&self, work: &Work) -> Result<&[Value], RunError> {
        let Template::Reference(reference) = &work.input else {
            return Err(contract("a wide tool takes one reference"));
        };
        match self.read(reference) {
            Found::Value(Value::Array(items)) => Ok(items),
            Found::Value(other) => Err(RunError::business(
                "invalid_input",
                format!("`{reference}` is {}, not a list", json::describe(other)),
            )),
            Found::Missing => Err(unresolved(Unresolved::Missing(reference))),
            Found::Cut => Err(unresolved(Unresolved::Cut(reference))),
        }
    }
}
