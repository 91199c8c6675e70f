//! Carries live events between processes over Redis Pub/Sub, for a store that cannot: Postgres
//! behind a pooler, or SQLite. Give it to `Builder::relay` in every process.
//!
//! Redis stores nothing, and no run depends on it. Streamed text crosses it in the clear.
//!
//! ```
//! let relay = agentic_redis::RedisRelay::new("redis://localhost", "agentic.live")?;
//! # Ok::<(), agentic_core::store::StoreError>(())
//! ```

use agentic_core::store::{Listener, Relay, StoreError};
use async_trait::async_trait;
use futures_util::StreamExt;
use parking_lot::Mutex;
use redis::aio::{MultiplexedConnection, PubSubStream};
use redis::{Client, IntoConnectionInfo, RedisError};

/// A relay on one channel. It holds two connections, made on first use and again after a fault.
pub struct RedisRelay {
    client: Client,
    channel: String,
    sender: Mutex<Option<MultiplexedConnection>>,
}

impl RedisRelay {
    /// A relay on the server at a URL. Each store needs a channel of its own.
    pub fn new(url: impl IntoConnectionInfo, channel: impl Into<String>) -> Result<Self, StoreError> {
        // The parser's own message could quote the password.
        let form = "the Redis URL is not of the form redis://user:password@host:port; rediss:// needs the feature `tls`";
        let client = Client::open(url).map_err(|_| StoreError::Rejected(form.into()))?;
        Ok(Self { client, channel: channel.into(), sender: Mutex::default() })
    }
}

fn fault(error: RedisError) -> StoreError {
    StoreError::Unavailable(format!("Redis: {error}"))
}

#[async_trait]
impl Relay for RedisRelay {
    async fn send(&self, messages: &[Vec<u8>]) -> Result<(), StoreError> {
        // It is put back only if it works.
        let kept = self.sender.lock().take();
        let mut connection = match kept {
            Some(connection) => connection,
            None => self.client.get_multiplexed_async_connection().await.map_err(fault)?,
        };
        let mut pipeline = redis::pipe();
        messages.iter().for_each(|message| _ = pipeline.publish(&self.channel, message));
        pipeline.exec_async(&mut connection).await.map_err(fault)?;
        *self.sender.lock() = Some(connection);
        Ok(())
    }

    async fn listen(&self) -> Result<Box<dyn Listener>, StoreError> {
        let mut connection = self.client.get_async_pubsub().await.map_err(fault)?;
        connection.subscribe(&self.channel).await.map_err(fault)?;
        Ok(Box::new(Subscriber(connection.into_on_message())))
    }
}

struct Subscriber(PubSubStream);

#[async_trait]
impl Listener for Subscriber {
    async fn next(&mut self) -> Result<Vec<u8>, StoreError> {
        let message = self.0.next().await.map(|message| message.get_payload_bytes().to_vec());
        message.ok_or_else(|| StoreError::Unavailable("Redis closed the connection".into()))
    }
}
