//! A person's answer to an item of the inbox.

use super::ledger::Ledger;
use crate::store::{Offer, RunStore, StoreError, Wakes};
use crate::wait::{Closed, Verdict, Wait};
use crate::{Identity, Timestamp};

/// Why a decision changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum DecisionRefusal {
    /// The organization has no such item.
    #[error("there is no such item in the inbox")]
    NotFound,
    /// The actor lacks this scope.
    #[error("deciding this item needs the scope `{0}`")]
    Forbidden(String),
    /// The actor started the item's run, and the item wants somebody else.
    #[error("whoever started a run may not decide this item of it")]
    OwnRun,
    /// The answer does not fit the item.
    #[error("{0}")]
    Invalid(String),
    /// Somebody was first, and this is what they decided.
    #[error("it was already {} by {} at {}", .0.verdict.describe(), .0.by.as_ref().map_or("somebody".into(), Identity::to_string), .0.at)]
    AlreadyDecided(Box<Closed>),
    /// Its time ran out.
    #[error("it expired at {0}")]
    Expired(Timestamp),
    /// Its run has ended.
    #[error("its run was cancelled, or has ended")]
    Cancelled,
}

impl DecisionRefusal {
    /// Its stable name.
    pub fn code(&self) -> &'static str {
        match self {
            Self::NotFound => "not_found",
            Self::Forbidden(_) | Self::OwnRun => "forbidden",
            Self::Invalid(_) => "invalid",
            Self::AlreadyDecided(_) => "already_decided",
            Self::Expired(_) => "expired",
            Self::Cancelled => "cancelled",
        }
    }
}

/// Closes a wait with a person's verdict, if it is open and the store's clock has not passed its
/// expiry. The caller has checked that this person may give this verdict.
pub async fn decide(
    store: &(impl RunStore + ?Sized),
    wait: &Wait,
    verdict: Verdict,
    by: &Identity,
    comment: Option<String>,
    offer: Option<Offer>,
) -> Result<(Result<Wait, DecisionRefusal>, Wakes), StoreError> {
    let mut session = store.begin().await?;
    let mut ledger = Ledger::open(&mut *session, [wait.run()].into()).await?;
    let Some(wait) = ledger.session.wait(wait.organization_id, wait.id).await? else {
        return Ok((Err(DecisionRefusal::NotFound), Wakes::default()));
    };
    let answer = match wait.closed.clone() {
        Some(Closed { verdict: Verdict::Cancelled, .. }) => Err(DecisionRefusal::Cancelled),
        Some(Closed { verdict: Verdict::Expired, .. }) => Err(DecisionRefusal::Expired(wait.expires_at)),
        Some(closed) => Err(DecisionRefusal::AlreadyDecided(Box::new(closed))),
        None if ledger.now > wait.expires_at => Err(DecisionRefusal::Expired(wait.expires_at)),
        None => Ok(ledger.close_as(wait, Closed { verdict, by: Some(by.clone()), comment, at: ledger.now })),
    };
    // A refusal commits too. A dropped transaction keeps the run's lock a moment longer, and a claim would skip it.
    let wakes = ledger.save(offer).await?;
    session.commit().await?;
    Ok((answer, wakes))
}
