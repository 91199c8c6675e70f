//! Where a request's key comes from.

use agentic_runtime::{ModelError, OrganizationId};
use async_trait::async_trait;

/// Finds an organization's key. It is asked at every call, so a rotation holds from the next one.
#[async_trait]
pub trait Keys: Send + Sync + 'static {
    /// The key, or `None` to send none. An error is the call's own, and no request is made: answer
    /// `Unavailable` for a vault that is down, and `Refused` for an organization that has no key.
    async fn key(&self, organization: OrganizationId) -> Result<Option<String>, ModelError>;
}

/// The same for every organization.
pub(crate) struct Fixed(pub Option<String>);

#[async_trait]
impl Keys for Fixed {
    async fn key(&self, _: OrganizationId) -> Result<Option<String>, ModelError> {
        Ok(self.0.clone())
    }
}
