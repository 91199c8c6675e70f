//! How processes tell one another what their subscribers to live events should hear.

use async_trait::async_trait;

use super::StoreError;

/// The most that one message of a [`Relay`] weighs.
pub const RELAY_MESSAGE_BYTES: usize = 3900;

/// A broadcast among the processes on one store.
///
/// It promises no delivery: a lost message delays an event until the next read of the store, or
/// drops some streamed text. Messages hold that text, so only those processes may be able to read them.
#[async_trait]
pub trait Relay: Send + Sync + 'static {
    /// Sends messages, in order, to every listener, this process's own included.
    async fn send(&self, messages: &[Vec<u8>]) -> Result<(), StoreError>;

    /// Begins to listen. The listener hears what is sent once this has answered.
    async fn listen(&self) -> Result<Box<dyn Listener>, StoreError>;
}

/// The receiving end of a [`Relay`].
#[async_trait]
pub trait Listener: Send {
    /// The next message. After an error it is dropped, and another takes its place.
    async fn next(&mut self) -> Result<Vec<u8>, StoreError>;
}
