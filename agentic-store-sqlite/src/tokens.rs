//! Bearer tokens.

use agentic_core::json::text;
use agentic_core::store::{StoreError, Token, TokenStore};
use agentic_core::{Digest, OrganizationId};
use async_trait::async_trait;
use uuid::Uuid;

use crate::{Connection, SqliteStore, args};

#[async_trait]
impl TokenStore for SqliteStore {
    async fn put_token(&self, hash: Digest, token: &Token) -> Result<(), StoreError> {
        let mut writer = Connection::write(self).await?;
        let sql = "INSERT INTO tokens (hash, organization_id, id, document) VALUES (?, ?, ?, ?)";
        writer.execute(sql, args![hash, token.organization_id, token.id, text(token)]).await?;
        writer.finish().await
    }

    async fn token(&self, hash: Digest) -> Result<Option<Token>, StoreError> {
        let sql = "SELECT document FROM tokens WHERE hash = ?";
        Ok(Connection::read(self).await?.documents(sql, args![hash]).await?.pop())
    }

    async fn tokens(&self, organization: OrganizationId) -> Result<Vec<Token>, StoreError> {
        let sql = "SELECT document FROM tokens WHERE organization_id = ? ORDER BY id";
        Connection::read(self).await?.documents(sql, args![organization]).await
    }

    async fn revoke_token(&self, organization: OrganizationId, id: Uuid) -> Result<bool, StoreError> {
        let mut writer = Connection::write(self).await?;
        let sql = "DELETE FROM tokens WHERE organization_id = ? AND id = ?";
        let deleted = writer.execute(sql, args![organization, id]).await?;
        writer.finish().await.map(|()| deleted > 0)
    }
}
