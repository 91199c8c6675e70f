//! Who may do what in a run: the grant that it starts with, its admission, the rules that each of
//! its calls must pass, its budget, and who may decide its approvals. Nothing here widens a grant.
//!
//! ```
//! use agentic_core::{Actor, OrganizationId, Scopes};
//!
//! let actor = Actor::user(OrganizationId::from_name("acme"), "user-1").with_scopes(["crm.*"]);
//! let declared = Scopes::from_iter(["crm.update", "email.send"]);
//! let principal = agentic_policy::grant(&actor.identity, &actor.scopes, &declared);
//! assert!(principal.scopes.allow("crm.update"));
//! assert!(!principal.scopes.allow("email.send") && !principal.scopes.allow("crm.delete"));
//! ```

mod rules;

use agentic_core::funds::{Balance, Budget};
use agentic_core::policy::Policy;
use agentic_core::run::Run;
use agentic_core::wait::Wait;
use agentic_core::{Actor, Ceilings, Identity, Principal, Scope, Scopes};

pub use rules::{Permit, admit, judge, permit_call};

/// The authority of a run: the scopes that its definition declares, cut down to those of its actor
/// or, for a child, of its parent.
pub fn grant(identity: &Identity, held: &Scopes, declared: &Scopes) -> Principal {
    Principal {
        identity: identity.clone(),
        scopes: declared.iter().filter(|scope| held.allow(scope)).collect(),
    }
}

/// The limits on a run's spending. A child spends its root's budget, and ignores its own.
pub fn budget(policy: &Policy, run: &Run, own: Ceilings) -> Budget {
    let tree = run.lineage.as_ref().map_or(own.max_cost_cents, |lineage| lineage.max_cost_cents);
    Budget { tree: tree.min(policy.ceilings.max_cost_cents), day: policy.day_cap }
}

/// Whether the organization has spent its day, so that no run may start.
pub fn day_is_spent(policy: &Policy, today: Balance) -> bool {
    policy.day_cap.is_some_and(|cap| today.spent >= cap)
}

/// Whether the actor may act on a run of its own organization: by a scope, or as its starter.
pub fn may(actor: &Actor, scope: &str, run: &Run) -> bool {
    actor.scopes.allow(scope) || actor.identity == run.principal.identity
}

/// The scope that the actor lacks to decide an item of the inbox. Nobody can approve a call that
/// they could not make.
pub fn lacks_to_decide<'w>(actor: &Actor, wait: &'w Wait) -> Option<&'w str> {
    let named = wait.request.approvers().into_iter().flat_map(|approvers| approvers.scopes.iter());
    let mut needed = [Scope::APPROVAL_DECIDE].into_iter().chain(wait.request.tool()).chain(named);
    needed.find(|scope| !actor.scopes.allow(scope))
}
