//! Bearer tokens, for a server that has no host to say who is calling.

use std::num::NonZeroUsize;
use std::{sync::Arc, time::Duration};

use agentic_runtime::core::Digest;
use agentic_runtime::core::store::{Token, TokenStore};
use agentic_runtime::{Actor, StoreError};
use axum::http::{header, request::Parts};
use lru::LruCache;
use parking_lot::Mutex;
use tokio::time::Instant;

use crate::Problem;

/// It lets a scanner of secrets know one.
const MARK: &str = "agentic_";
const SECRET_BYTES: usize = 32;
/// How long a token is trusted without another read, and so how long a revoked one can last.
const TRUST: Duration = Duration::from_secs(1);

/// Issues tokens and checks them. Its clones share what they have read.
#[derive(Clone)]
pub struct Tokens {
    store: Arc<dyn TokenStore>,
    known: Arc<Mutex<LruCache<Digest, (Actor, Instant)>>>,
}

impl Tokens {
    /// The tokens of a store.
    pub fn new(store: Arc<dyn TokenStore>) -> Self {
        Self { store, known: Arc::new(Mutex::new(LruCache::sparse(NonZeroUsize::MIN.saturating_add(4095)))) }
    }

    /// Stores a token, and answers its secret, which can never be read again.
    pub async fn issue(&self, token: &Token) -> Result<String, StoreError> {
        let mut random = [0; SECRET_BYTES];
        getrandom::fill(&mut random)
            .map_err(|error| StoreError::Unavailable(format!("no random source: {error}")))?;
        let secret = format!("{MARK}{}", hex::encode(random));
        // The secret is random, so a quick hash guards it as well as a slow one would.
        self.store.put_token(Digest::of(&secret), token).await.map(|()| secret)
    }

    /// The actor that a request's `Authorization: Bearer` header stands for.
    pub async fn authenticate(self, head: Parts) -> Result<Actor, Problem> {
        let given = head.headers.get(header::AUTHORIZATION).and_then(|it| it.to_str().ok()?.split_once(' '));
        let secret =
            given.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, it)| it.trim());
        let secret =
            secret.filter(|it| it.strip_prefix(MARK).is_some_and(|hex| hex.len() == 2 * SECRET_BYTES));
        let (hash, asked_at) = (Digest::of(secret.ok_or_else(Problem::unauthenticated)?), Instant::now());
        if let Some((actor, _)) =
            self.known.lock().get(&hash).filter(|(_, read_at)| read_at.elapsed() < TRUST)
        {
            return Ok(actor.clone());
        }
        let token = self.store.token(hash).await?.ok_or_else(Problem::unauthenticated)?;
        let actor =
            Actor { organization: token.organization_id, identity: token.identity, scopes: token.scopes };
        self.known.lock().put(hash, (actor.clone(), asked_at));
        Ok(actor)
    }
}
