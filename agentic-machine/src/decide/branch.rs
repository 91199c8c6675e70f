//! A `branch` node.

use agentic_core::journal::{Fact, Site};
use agentic_core::language::{Case, Truth};
use agentic_core::run::RunError;

use super::{Decided, Decider, unresolved};

impl Decider<'_, '_> {
    /// Takes the first case that holds. An unknown one is skipped, unless the cause is a value of
    /// the wrong type: skipping that would send `"5000"` down the path for small amounts.
    pub(super) fn choose(&self, site: Site, cases: &[Case]) -> Decided {
        self.check_time()?;
        for (position, case) in cases.iter().enumerate() {
            match case.when.evaluate(&|reference| self.read(reference)).map_err(unresolved)? {
                Truth::True => return Ok(Fact::CaseTaken { site, case: Some(position) }),
                Truth::Unknown { mismatch: Some((side, wanted)) } => {
                    let message = format!("{} is not a {wanted}", side.describe());
                    return Err(RunError::business("condition_mismatch", message).into());
                }
                Truth::False | Truth::Unknown { mismatch: None } => {}
            }
        }
        Ok(Fact::CaseTaken { site, case: None })
    }
}
