//! The storage of bearer tokens, for a server that has no host to authenticate its callers.

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{Store, StoreError};
use crate::{Digest, Identity, OrganizationId, Scopes, Timestamp};

/// What a bearer token stands for. Its secret is stored nowhere.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Token {
    /// Its name in lists, which is no secret.
    pub id: Uuid,
    /// The only organization that it acts in.
    pub organization_id: OrganizationId,
    /// Who it acts as.
    pub identity: Identity,
    /// What it may do.
    pub scopes: Scopes,
    /// When it was made.
    pub created_at: Timestamp,
}

/// Keeps tokens under the hashes of their secrets. Each write is durable once it answers.
#[async_trait]
pub trait TokenStore: Send + Sync + 'static {
    /// Stores a new token.
    async fn put_token(&self, hash: Digest, token: &Token) -> Result<(), StoreError>;

    /// The token with this hash, in whichever organization.
    async fn token(&self, hash: Digest) -> Result<Option<Token>, StoreError>;

    /// An organization's tokens, in order of id.
    async fn tokens(&self, organization: OrganizationId) -> Result<Vec<Token>, StoreError>;

    /// Deletes one of an organization's tokens. Answers whether it had it.
    async fn revoke_token(&self, organization: OrganizationId, id: Uuid) -> Result<bool, StoreError>;
}

/// A store that keeps tokens too, for choosing one at run time.
pub trait StoreWithTokens: Store + TokenStore {}

impl<T: Store + TokenStore> StoreWithTokens for T {}
