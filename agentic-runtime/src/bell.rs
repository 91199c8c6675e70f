//! Telling workers that there may be work. A ring only ever shortens a poll.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::{sync::Arc, time::Duration};

use tokio::sync::watch;

use crate::Shared;

/// Other processes hear at most one hint in this long, however many rings there are.
const HINT_GAP: Duration = Duration::from_millis(5);

#[derive(Default)]
pub(crate) struct Bell {
    local: watch::Sender<()>,
    /// The rings that no hint has covered yet. Whoever raises it from zero sends the hints.
    unsent: AtomicUsize,
}

impl Bell {
    pub fn listen(&self) -> watch::Receiver<()> {
        self.local.subscribe()
    }

    pub fn ring_here(&self) {
        self.local.send_replace(());
    }
}

impl Shared {
    pub fn ring(self: &Arc<Self>) {
        self.bell.ring_here();
        if self.bell.unsent.fetch_add(1, SeqCst) > 0 {
            return;
        }
        let shared = self.clone();
        tokio::spawn(async move {
            loop {
                let covered = shared.bell.unsent.load(SeqCst);
                shared.store.notify().await;
                tokio::time::sleep(HINT_GAP).await;
                if shared.bell.unsent.fetch_sub(covered, SeqCst) == covered {
                    break;
                }
            }
        });
    }
}
