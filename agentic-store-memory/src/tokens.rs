//! Bearer tokens.

use agentic_core::store::{StoreError, Token, TokenStore};
use agentic_core::{Digest, OrganizationId};
use async_trait::async_trait;
use uuid::Uuid;

use crate::MemoryStore;

#[async_trait]
impl TokenStore for MemoryStore {
    async fn put_token(&self, hash: Digest, token: &Token) -> Result<(), StoreError> {
        self.tables.lock().await.tokens.insert(hash, token.clone());
        Ok(())
    }

    async fn token(&self, hash: Digest) -> Result<Option<Token>, StoreError> {
        Ok(self.tables.lock().await.tokens.get(&hash).cloned())
    }

    async fn tokens(&self, organization: OrganizationId) -> Result<Vec<Token>, StoreError> {
        let all = &self.tables.lock().await.tokens;
        let mut own = Vec::from_iter(all.values().filter(|it| it.organization_id == organization).cloned());
        own.sort_by_key(|token| token.id);
        Ok(own)
    }

    async fn revoke_token(&self, organization: OrganizationId, id: Uuid) -> Result<bool, StoreError> {
        let all = &mut self.tables.lock().await.tokens;
        Ok(all.extract_if(.., |_, it| (it.organization_id, it.id) == (organization, id)).count() > 0)
    }
}
