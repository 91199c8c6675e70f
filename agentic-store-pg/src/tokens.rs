//! Bearer tokens.

use agentic_core::json::text;
use agentic_core::store::{StoreError, Token, TokenStore};
use agentic_core::{Digest, OrganizationId};
use async_trait::async_trait;
use uuid::Uuid;

use crate::PgStore;
use crate::columns::Args;
use crate::connection::Connection;

#[async_trait]
impl TokenStore for PgStore {
    async fn put_token(&self, hash: Digest, token: &Token) -> Result<(), StoreError> {
        let mut connection = Connection::begin(self).await?;
        let sql =
            "INSERT INTO agentic.tokens (hash, organization_id, id, document) VALUES ($1, $2, $3, $4::json)";
        let args = Args::new().one(String::from(hash)).one(token.organization_id.0).one(token.id);
        connection.execute(sql, args.one(text(token))).await?;
        connection.finish().await
    }

    async fn token(&self, hash: Digest) -> Result<Option<Token>, StoreError> {
        let sql = "SELECT document::text FROM agentic.tokens WHERE hash = $1";
        Ok(Connection::begin(self).await?.documents(sql, Args::new().one(String::from(hash))).await?.pop())
    }

    async fn tokens(&self, organization: OrganizationId) -> Result<Vec<Token>, StoreError> {
        let sql = "SELECT document::text FROM agentic.tokens WHERE organization_id = $1 ORDER BY id";
        Connection::begin(self).await?.documents(sql, Args::new().one(organization.0)).await
    }

    async fn revoke_token(&self, organization: OrganizationId, id: Uuid) -> Result<bool, StoreError> {
        let mut connection = Connection::begin(self).await?;
        let sql = "DELETE FROM agentic.tokens WHERE organization_id = $1 AND id = $2 RETURNING id";
        let deleted = connection.execute(sql, Args::new().one(organization.0).one(id)).await?;
        connection.finish().await.map(|()| deleted > 0)
    }
}
