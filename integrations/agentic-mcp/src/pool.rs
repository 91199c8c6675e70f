//! A server's sessions: which one a request gets, and when one is replaced.

use std::{num::NonZeroUsize, sync::Arc, time::Duration};

use agentic_runtime::{Call, OrganizationId, ToolError};
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use lru::LruCache;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use crate::session::{Session, Transport};
use crate::{answer, fault::Fault, http::Login};

const SESSIONS: NonZeroUsize = NonZeroUsize::new(256).unwrap();

/// A session that is opening or open. Calls that arrive together wait for the same handshake.
type Opening = Shared<BoxFuture<'static, Result<Arc<Session>, Fault>>>;

pub struct Pool {
    server: String,
    transport: Arc<Transport>,
    start_timeout: Duration,
    slots: Mutex<LruCache<Option<OrganizationId>, Slot>>,
}

struct Slot {
    token: Option<String>,
    opening: Opening,
}

/// Takes a session out of the pool unless its call ends well, which one that times out does not.
/// Other calls in flight keep the session alive, and it ends with the last of them.
struct Lease<'a> {
    pool: &'a Pool,
    owner: Option<OrganizationId>,
    session: Arc<Session>,
    sound: bool,
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        let mut slots = self.pool.slots.lock();
        let current = slots.peek(&self.owner).and_then(|slot| slot.opening.peek()?.as_ref().ok());
        if !self.sound && current.is_some_and(|current| Arc::ptr_eq(current, &self.session)) {
            slots.pop(&self.owner);
        }
    }
}

impl Pool {
    pub fn new(server: String, transport: Transport, start_timeout: Duration) -> Self {
        Self {
            server,
            transport: Arc::new(transport),
            start_timeout,
            slots: Mutex::new(LruCache::new(SESSIONS)),
        }
    }

    pub async fn list(&self) -> Result<Vec<Value>, String> {
        let (login, secrets) = self.login(None).await.map_err(|error| format!("no token: {error}"))?;
        let listed = async {
            let session = self.session(&login).await?;
            let listed = timeout(self.start_timeout, session.list()).await;
            listed.map_err(|_| Fault::Unsent(format!("no list of tools in {:?}", self.start_timeout)))?
        };
        listed.await.map_err(|fault| match fault {
            Fault::Unstarted { cause, words } => cause + &words,
            fault => fault.reason(&secrets),
        })
    }

    pub async fn call(
        self: Arc<Self>,
        tool: Arc<str>,
        call: Call,
        arguments: Arc<Value>,
    ) -> Result<Value, ToolError> {
        let (login, secrets) = self.login(Some(call.organization)).await?;
        let meta = json!({"agentic/idempotency-key": call.idempotency_key});
        let params = json!({"name": *tool, "arguments": *arguments, "_meta": meta});
        let called = async {
            let session = self.session(&login).await?;
            let mut lease = Lease { pool: &self, owner: login.owner, session, sound: false };
            let result = lease.session.request("tools/call", params).await;
            lease.sound = !result.as_ref().is_err_and(Fault::spoils_the_session);
            answer::output(result?)
        };
        called.await.map_err(|fault| fault.into_tool_error(&self.server, &secrets))
    }

    /// A login, and what no error may show of it.
    async fn login(&self, caller: Option<OrganizationId>) -> Result<(Login, Vec<String>), ToolError> {
        let Transport::Http(endpoint) = &*self.transport else { return Ok(Default::default()) };
        let login = timeout(self.start_timeout, endpoint.login(caller)).await;
        let login = login.map_err(|_| ToolError::transient("the look-up of the token timed out"))??;
        let secrets = endpoint.secrets(&login);
        Ok((login, secrets))
    }

    fn session(&self, login: &Login) -> Opening {
        let mut slots = self.slots.lock();
        if let Some(Slot { token, opening }) = slots.get(&login.owner)
            && *token == login.token
            && opening.peek().is_none_or(|opened| opened.as_ref().is_ok_and(|session| !session.is_closed()))
        {
            return opening.clone();
        }
        let (server, transport) = (self.server.clone(), self.transport.clone());
        let (token, limit) = (login.token.clone(), self.start_timeout);
        // A task of its own, so that a server that starts more slowly than a call times out still starts.
        let task = tokio::spawn(async move { Session::open(&server, &transport, token, limit).await });
        let opening = AbortOnDropHandle::new(task)
            .map(|opened| {
                opened.map_err(|_| Fault::Unsent("its start was interrupted".into()))?.map(Arc::new)
            })
            .boxed()
            .shared();
        slots.put(login.owner, Slot { token: login.token.clone(), opening: opening.clone() });
        opening
    }
}
