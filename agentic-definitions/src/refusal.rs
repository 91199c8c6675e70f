//! The closed set of reasons for which a write to a definition is refused.

use std::fmt;

use agentic_core::diagnostic::Diagnostic;
use agentic_core::store::StoreError;
use agentic_core::{DefinitionId, limits};

/// The outer error is a fault of the store. The inner one is an expected answer.
pub type Answer<T> = Result<Result<T, Refusal>, StoreError>;

/// Why nothing was written. Where several apply, the earliest of these is the answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Refusal {
    /// The organization has no such definition.
    NotFound,
    /// The actor lacks the scope, or a capability's manifest manages the definition.
    Forbidden,
    /// A draft cannot be disabled, enabled, forked or bound.
    NotPublished,
    /// A published definition is disabled, never deleted.
    NotADraft,
    /// Every mistake that was found, in the definition or in those that it would break.
    Invalid(Vec<Diagnostic>),
    /// An active definition names this one.
    DefinitionInUse {
        /// One of those that do.
        by: DefinitionId,
        /// Its name.
        name: String,
    },
    /// Too many definitions would name one.
    ReferrerLimit {
        /// The definition at its limit.
        target: DefinitionId,
        /// Its name.
        name: String,
    },
    /// The definition has changed since its token was read. Read it again.
    Stale,
}

impl Refusal {
    /// Its stable name.
    pub fn code(&self) -> &'static str {
        match self {
            Self::NotFound => "not_found",
            Self::Forbidden => "forbidden",
            Self::NotPublished => "not_published",
            Self::NotADraft => "not_a_draft",
            Self::Invalid(_) => "invalid",
            Self::DefinitionInUse { .. } => "definition_in_use",
            Self::ReferrerLimit { .. } => "referrer_limit",
            Self::Stale => "stale",
        }
    }

    /// Refuses if there is any mistake.
    pub(crate) fn unless_clean(diagnostics: Vec<Diagnostic>) -> Result<(), Self> {
        diagnostics.is_empty().ok_or(Self::Invalid(diagnostics))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFound => write!(f, "there is no such definition"),
            Self::Forbidden => {
                write!(f, "the actor lacks the scope for this write, or the definition is managed")
            }
            Self::NotPublished => write!(f, "the definition has never been published"),
            Self::NotADraft => write!(f, "a published definition can be disabled, but not deleted"),
            Self::Invalid(diagnostics) => {
                write!(f, "not valid:")?;
                diagnostics.iter().try_for_each(|diagnostic| write!(f, "\n  {diagnostic}"))
            }
            Self::DefinitionInUse { name, .. } => write!(f, "the active definition `{name}` names this one"),
            Self::ReferrerLimit { name, .. } => {
                write!(f, "at most {} definitions may name `{name}`; fork it", limits::REFERRERS)
            }
            Self::Stale => write!(f, "the definition has changed since it was read"),
        }
    }
}

impl std::error::Error for Refusal {}
