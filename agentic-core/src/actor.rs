//! Who acts, and what they may do.

use std::{collections::BTreeSet, fmt};

use serde::{Deserialize, Serialize};

use crate::{OrganizationId, words};

/// A permission: a tool's name, a `prefix.*`, `*`, or one of the fixed words on this type.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Scope(String);

impl Scope {
    /// Start a run.
    pub const RUN_START: &str = "run.start";
    /// Read any run of the organization. Actors can always read the runs that they started.
    pub const RUN_READ: &str = "run.read";
    /// Cancel any run of the organization. Actors can always cancel the runs that they started.
    pub const RUN_CANCEL: &str = "run.cancel";
    /// Read the inbox and decide its items. One about a tool call also needs that tool's scope.
    pub const APPROVAL_DECIDE: &str = "approval.decide";
    /// Publish an event.
    pub const EVENT_EMIT: &str = "event.emit";
    /// Read definitions and the policy over HTTP, and the frozen definition of a run.
    pub const DEFINITION_READ: &str = "definition.read";
    /// Write any definition, a draft included.
    pub const DEFINITION_PUBLISH: &str = "definition.publish";
    /// Replace the organization's policy.
    pub const POLICY_WRITE: &str = "policy.write";

    /// Read and replace the organization's triggers, whose runs then start with the writer's scopes.
    pub const TRIGGER_WRITE: &str = "trigger.write";
    /// Cancel and erase any run of the organization.
    pub const RUN_PURGE: &str = "run.purge";

    /// Whether this scope names the action, itself or by prefix.
    pub fn covers(&self, action: &str) -> bool {
        match self.0.strip_suffix('*') {
            Some(prefix) if prefix.is_empty() || prefix.ends_with('.') => action.starts_with(prefix),
            _ => self.0 == action,
        }
    }

    /// The scope as written.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl<T: Into<String>> From<T> for Scope {
    fn from(scope: T) -> Self {
        Self(scope.into())
    }
}

/// A set of scopes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Scopes(BTreeSet<Scope>);

impl Scopes {
    /// Whether any member covers the action.
    pub fn allow(&self, action: &str) -> bool {
        self.0.iter().any(|scope| scope.covers(action))
    }

    /// The members, in order.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(Scope::as_str)
    }
}

impl<T: Into<Scope>> FromIterator<T> for Scopes {
    fn from_iter<I: IntoIterator<Item = T>>(scopes: I) -> Self {
        Self(scopes.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Scope>> Extend<T> for Scopes {
    fn extend<I: IntoIterator<Item = T>>(&mut self, scopes: I) {
        self.0.extend(scopes.into_iter().map(Into::into));
    }
}

words! {
    /// What kind of thing an actor is.
    pub enum ActorKind {
        /// A person, who may be waiting for the answer.
        User = "user",
        /// A schedule or an event.
        Trigger = "trigger",
        /// A script or another service.
        Machine = "machine",
    }
}

/// An actor's name within its organization.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    /// What it is.
    pub kind: ActorKind,
    /// The host's own id for it.
    pub id: String,
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.id)
    }
}

/// The caller of an operation, as the host authenticated it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Actor {
    /// The only organization whose records it can see.
    pub organization: OrganizationId,
    /// Who it is.
    pub identity: Identity,
    /// What it may do.
    pub scopes: Scopes,
}

impl Actor {
    /// An actor with no scopes.
    pub fn new(organization: OrganizationId, kind: ActorKind, id: impl Into<String>) -> Self {
        Self { organization, identity: Identity { kind, id: id.into() }, scopes: Scopes::default() }
    }

    /// A person with no scopes.
    pub fn user(organization: OrganizationId, id: impl Into<String>) -> Self {
        Self::new(organization, ActorKind::User, id)
    }

    /// A script or service with no scopes.
    pub fn machine(organization: OrganizationId, id: impl Into<String>) -> Self {
        Self::new(organization, ActorKind::Machine, id)
    }

    /// Adds scopes.
    #[must_use]
    pub fn with_scopes(mut self, scopes: impl IntoIterator<Item = impl Into<Scope>>) -> Self {
        self.scopes.extend(scopes);
        self
    }
}

/// The authority of one run, fixed when it starts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Principal {
    /// Who started the run's tree.
    #[serde(flatten)]
    pub identity: Identity,
    /// The grant: the tools that the run may call.
    pub scopes: Scopes,
}
