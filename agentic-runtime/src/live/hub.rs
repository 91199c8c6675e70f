//! Who follows which tree, here and in other processes. Nothing in it waits, or grows without limit.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use agentic_core::RunId;
use agentic_core::store::{Commit, Relay};
use parking_lot::{Mutex, RwLock};
use tokio::sync::Notify;
use tokio::time::Instant;
use tokio_util::task::AbortOnDropHandle;
use uuid::Uuid;

use super::exchange::{self, Outbox, Signal};
use crate::Call;

/// The streamed text that one subscriber may leave unread. More is dropped.
const UNREAD_TEXT_BYTES: usize = 256 << 10;
/// How often a process says again which trees it follows. The others forget one after three times this.
pub(super) const RENEWAL: Duration = Duration::from_secs(10);

/// One attempt at a turn of a model: its idempotency key, and its number.
pub(super) type Turn = (Uuid, u32);

/// What a subscriber has yet to hear.
#[derive(Default)]
pub(super) struct News {
    pub changed: HashSet<RunId>,
    /// Whether any run may have changed unannounced.
    pub unsure: bool,
    pub texts: HashMap<Turn, String>,
    text_bytes: usize,
}

#[derive(Default)]
pub(super) struct Mailbox {
    pub news: Mutex<News>,
    pub bell: Notify,
}

#[derive(Default)]
struct Audience {
    here: Vec<Arc<Mailbox>>,
    /// When another process last said that it follows the tree.
    elsewhere: Option<Instant>,
}

#[derive(Default)]
pub(super) struct Board {
    /// By root.
    trees: RwLock<HashMap<RunId, Audience>>,
    pub outbox: Outbox,
}

pub(crate) struct Hub {
    board: Arc<Board>,
    relay: Option<Arc<dyn Relay>>,
    exchange: OnceLock<AbortOnDropHandle<()>>,
    pub(super) epoch: Instant,
}

impl Hub {
    pub fn new(relay: Option<Arc<dyn Relay>>) -> Self {
        Self { board: Arc::default(), relay, exchange: OnceLock::new(), epoch: Instant::now() }
    }

    /// Joins the relay, unless it has. Only a process that works or subscribes needs to.
    pub fn connect(&self) {
        if let Some(relay) = &self.relay {
            let run = || tokio::spawn(exchange::run(self.board.clone(), relay.clone()));
            self.exchange.get_or_init(|| AbortOnDropHandle::new(run()));
        }
    }

    /// Announces commits that are durable.
    pub fn committed(&self, commits: &[Commit]) {
        if !self.board.trees.read().is_empty() {
            commits
                .iter()
                .for_each(|it| self.changed(*it.ancestors.first().unwrap_or(&it.run.id), it.run.id));
        }
    }

    pub fn changed(&self, tree: RunId, run: RunId) {
        self.publish(tree, || Signal::Changed { tree, run });
    }

    pub fn text(&self, tree: RunId, call: &Call, text: &str) {
        self.publish(tree, || Signal::Text {
            tree,
            turn: (call.idempotency_key, call.attempt),
            text: text.into(),
        });
    }

    fn publish(&self, tree: RunId, signal: impl FnOnce() -> Signal) {
        if let Some(audience) = self.board.trees.read().get(&tree) {
            let signal = signal();
            audience.tell(&signal);
            if audience.elsewhere.is_some() {
                self.board.outbox.push(signal);
            }
        }
    }

    pub(super) fn join(&self, tree: RunId) -> Arc<Mailbox> {
        let mailbox = Arc::<Mailbox>::default();
        self.board.trees.write().entry(tree).or_default().here.push(mailbox.clone());
        if self.relay.is_some() {
            self.connect();
            self.board.outbox.push(Signal::Follow(tree));
        }
        mailbox
    }

    pub(super) fn leave(&self, tree: RunId, mailbox: &Arc<Mailbox>) {
        let mut trees = self.board.trees.write();
        if let Some(audience) = trees.get_mut(&tree) {
            audience.here.retain(|it| !Arc::ptr_eq(it, mailbox));
            if audience.is_gone() {
                trees.remove(&tree);
            }
        }
    }
}

impl Board {
    /// Acts on what the relay brought, which may be this process's own signal.
    pub fn hear(&self, signal: &Signal, own: bool) {
        match (signal, own) {
            (Signal::Hello, false) => self.announce(Signal::Follow),
            (Signal::Follow(tree) | Signal::Still(tree), false) => {
                self.trees.write().entry(*tree).or_default().elsewhere = Some(Instant::now());
            }
            // Once it has come back, the others have heard it too. What they did before then, they did not announce.
            (Signal::Follow(tree), true)
            | (Signal::Changed { tree, .. } | Signal::Text { tree, .. }, false) => {
                self.trees.read().get(tree).into_iter().for_each(|audience| audience.tell(signal));
            }
            _ => {}
        }
    }

    /// Names every tree that this process follows.
    pub fn announce(&self, signal: fn(RunId) -> Signal) {
        let trees = self.trees.read();
        trees
            .iter()
            .filter(|(_, it)| !it.here.is_empty())
            .for_each(|(&tree, _)| self.outbox.push(signal(tree)));
    }

    pub fn forget_the_silent(&self) {
        self.trees.write().retain(|_, audience| {
            audience.elsewhere.take_if(|heard| heard.elapsed() > 3 * RENEWAL);
            !audience.is_gone()
        });
    }
}

impl Audience {
    fn is_gone(&self) -> bool {
        self.here.is_empty() && self.elsewhere.is_none()
    }

    fn tell(&self, signal: &Signal) {
        for mailbox in &self.here {
            let mut news = mailbox.news.lock();
            match signal {
                Signal::Changed { run, .. } => _ = news.changed.insert(*run),
                Signal::Text { turn, text, .. } => {
                    // What is dropped counts too, so that the text that is kept has no hole in it.
                    news.text_bytes += text.len();
                    if news.text_bytes <= UNREAD_TEXT_BYTES {
                        news.texts.entry(*turn).or_default().push_str(text);
                    }
                }
                _ => news.unsure = true,
            }
            mailbox.bell.notify_one();
        }
    }
}
