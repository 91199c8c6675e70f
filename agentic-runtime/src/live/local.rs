//! A relay that stays inside one process.

use agentic_core::store::{Listener, Relay, StoreError};
use async_trait::async_trait;
use tokio::sync::broadcast;

/// Joins several runtimes of one process, each of which gets a clone. A single runtime needs no relay.
#[derive(Clone)]
pub struct LocalRelay(broadcast::Sender<Vec<u8>>);

impl Default for LocalRelay {
    fn default() -> Self {
        Self(broadcast::Sender::new(1024))
    }
}

#[async_trait]
impl Relay for LocalRelay {
    async fn send(&self, messages: &[Vec<u8>]) -> Result<(), StoreError> {
        messages.iter().for_each(|message| drop(self.0.send(message.clone())));
        Ok(())
    }

    async fn listen(&self) -> Result<Box<dyn Listener>, StoreError> {
        Ok(Box::new(Receiver(self.0.subscribe())))
    }
}

struct Receiver(broadcast::Receiver<Vec<u8>>);

#[async_trait]
impl Listener for Receiver {
    async fn next(&mut self) -> Result<Vec<u8>, StoreError> {
        self.0.recv().await.map_err(|error| StoreError::Unavailable(error.to_string()))
    }
}
