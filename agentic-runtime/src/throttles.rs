//! Asking for room under rate limits. Asks about one callee take turns at the store anyway, so all
//! that gather during one transaction share the next, and they hold one connection between them.

use std::collections::HashMap;
use std::sync::Arc;

use agentic_core::Timestamp;
use agentic_core::store::{StoreError, plan};
use agentic_core::throttle::Ask;
use parking_lot::Mutex;
use tokio::sync::oneshot;

use crate::Shared;
use crate::time::within_silence;

/// How many calls may begin, and when room next lapses.
type Grant = Result<(u32, Option<Timestamp>), StoreError>;
type Asking = (Ask, oneshot::Sender<Grant>);

/// The asks that have yet to be sent. A callee is here for as long as a task is sending its asks.
#[derive(Default)]
pub(crate) struct Throttles(Mutex<HashMap<String, Vec<Asking>>>);

impl Shared {
    pub async fn ask_for_room(self: &Arc<Self>, callee: &str, ask: Ask) -> Grant {
        let (reply, answer) = oneshot::channel();
        let begin_sending = || {
            tokio::spawn(self.clone().send_asks(callee.to_owned()));
            Vec::new()
        };
        self.throttles.0.lock().entry(callee.to_owned()).or_insert_with(begin_sending).push((ask, reply));
        answer.await.unwrap_or_else(|_| Err(StoreError::Unavailable("the runtime is shutting down".into())))
    }

    async fn send_asks(self: Arc<Self>, callee: String) {
        let next = || {
            let mut unsent = self.throttles.0.lock();
            let asks = unsent.remove(&callee).filter(|asks| !asks.is_empty())?;
            unsent.insert(callee.clone(), Vec::new());
            Some(asks.into_iter().unzip::<_, _, Vec<_>, Vec<_>>())
        };
        while let Some((asks, replies)) = next() {
            let grants = within_silence(self.share_room(&callee, &asks)).await;
            for (at, reply) in replies.into_iter().enumerate() {
                let _ = reply
                    .send(grants.as_ref().map(|(calls, lapse)| (calls[at], *lapse)).map_err(Clone::clone));
            }
        }
    }

    pub async fn share_room(
        self: &Arc<Self>,
        callee: &str,
        asks: &[Ask],
    ) -> Result<(Vec<u32>, Option<Timestamp>), StoreError> {
        let limit = self.registry.rate_limit(callee);
        let grants = plan::throttle(&*self.store, callee, limit, asks, self.settings.lease).await?;
        self.wake(grants.wakes, None);
        Ok((grants.calls, grants.next_lapse))
    }
}
