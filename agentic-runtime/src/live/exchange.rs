//! What processes say to one another over the relay.
//!
//! Each says which trees it follows, and the others announce changes to those trees alone. So with
//! no subscriber anywhere, a process sends one greeting and nothing more.

use std::collections::HashSet;
use std::convert::Infallible;
use std::{sync::Arc, time::Duration};

use agentic_core::RunId;
use agentic_core::json;
use agentic_core::store::{RELAY_MESSAGE_BYTES, Relay, StoreError};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::Notify;
use tokio::time::sleep;
use uuid::Uuid;

use super::hub::{Board, RENEWAL, Turn};
use crate::time::{back_off, within_silence};

/// A process sends at most once in this long, however much happens.
const GAP: Duration = Duration::from_millis(20);
/// What may wait for a slow relay. More is dropped.
const UNSENT_BYTES: usize = 4 << 20;
/// More than a message's frame, or a signal with no text, weighs.
const OVERHEAD: usize = 160;
/// JSON spells a byte in six at worst, so text of this size always fits in a message.
const PIECE_BYTES: usize = (RELAY_MESSAGE_BYTES - 2 * OVERHEAD) / 6;

#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Signal {
    /// The sender has just begun to listen, and knows of nobody.
    Hello,
    /// The sender has begun to follow this tree.
    Follow(RunId),
    /// It still does.
    Still(RunId),
    Changed {
        tree: RunId,
        run: RunId,
    },
    Text {
        tree: RunId,
        turn: Turn,
        text: String,
    },
}

#[derive(Serialize, Deserialize)]
struct Message {
    from: Uuid,
    signals: Vec<Signal>,
}

#[derive(Default)]
struct Unsent {
    signals: Vec<Signal>,
    /// Those that it is no use to send twice.
    distinct: HashSet<Signal>,
    bytes: usize,
}

#[derive(Default)]
pub(super) struct Outbox(Mutex<Unsent>, Notify);

impl Outbox {
    pub fn push(&self, signal: Signal) {
        let unsent = &mut *self.0.lock();
        match signal {
            _ if unsent.bytes > UNSENT_BYTES => {}
            Signal::Text { tree, turn, text } => {
                let mut rest = text.as_str();
                while !rest.is_empty() {
                    let piece;
                    (piece, rest) = rest.split_at(rest.floor_char_boundary(PIECE_BYTES));
                    unsent.bytes += OVERHEAD + piece.len();
                    unsent.signals.push(Signal::Text { tree, turn, text: piece.into() });
                }
            }
            _ if unsent.distinct.insert(signal.clone()) => {
                unsent.bytes += OVERHEAD;
                unsent.signals.push(signal);
            }
            _ => {}
        }
        self.1.notify_one();
    }
}

pub(super) async fn run(board: Arc<Board>, relay: Arc<dyn Relay>) {
    let this = Uuid::now_v7();
    let listening = async {
        let mut failures = 0;
        loop {
            let Err(fault) = listen(&board, &*relay, this, &mut failures).await;
            if failures == 1 {
                tracing::warn!(%fault, "live events from other processes are late until the relay is back");
            }
            back_off(failures).await;
            failures = failures.saturating_add(1);
        }
    };
    let renewing = async {
        loop {
            sleep(RENEWAL).await;
            board.forget_the_silent();
            board.announce(Signal::Still);
        }
    };
    tokio::join!(listening, renewing, send(&board.outbox, &*relay, this));
}

async fn listen(
    board: &Board,
    relay: &dyn Relay,
    this: Uuid,
    failures: &mut u32,
) -> Result<Infallible, StoreError> {
    let mut listener = within_silence(relay.listen()).await?;
    board.outbox.push(Signal::Hello);
    board.announce(Signal::Follow);
    loop {
        // One from a newer release may not be readable, and then it is as good as lost.
        if let Ok(Message { from, signals }) = serde_json::from_slice(&listener.next().await?) {
            signals.iter().for_each(|signal| board.hear(signal, from == this));
        }
        *failures = 0;
    }
}

async fn send(outbox: &Outbox, relay: &dyn Relay, this: Uuid) {
    loop {
        outbox.1.notified().await;
        let signals = std::mem::take(&mut *outbox.0.lock()).signals;
        let messages = pack(this, signals);
        // The usual fault is a connection that died while it was idle, so a second try finds a new one.
        if !messages.is_empty() && within_silence(relay.send(&messages)).await.is_err() {
            let _ = within_silence(relay.send(&messages)).await;
        }
        sleep(GAP).await;
    }
}

fn pack(from: Uuid, signals: Vec<Signal>) -> Vec<Vec<u8>> {
    let (mut signals, mut messages) = (signals.into_iter().peekable(), Vec::new());
    while signals.peek().is_some() {
        let mut bytes = OVERHEAD;
        let mut fits = |signal: &Signal| {
            bytes += json::size(signal) + 1;
            bytes <= RELAY_MESSAGE_BYTES
        };
        let signals = std::iter::from_fn(|| signals.next_if(&mut fits)).collect();
        messages.push(json::text(&Message { from, signals }).into_bytes());
    }
    messages
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_is_cut_into_messages_that_fit() {
        let (outbox, tree, turn) = (Outbox::default(), RunId(Uuid::max()), (Uuid::max(), u32::MAX));
        let text = "\0".repeat(5000) + &"🦀é".repeat(5000);
        outbox.push(Signal::Text { tree, turn, text: text.clone() });

        let messages = pack(Uuid::max(), outbox.0.into_inner().signals);
        assert!(messages.iter().all(|message| message.len() <= RELAY_MESSAGE_BYTES));
        let signals = messages.iter().flat_map(|it| serde_json::from_slice::<Message>(it).unwrap().signals);
        let pieces =
            signals.map(|it| if let Signal::Text { text, .. } = it { text } else { panic!("not text") });
        assert_eq!(pieces.collect::<String>(), text);
    }
}
