//! Playing one history: the store, the processes on it, and time.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Once};
use std::{panic, time::Duration};

use agentic_core::journal::Fact;
use agentic_core::wait::{Message, Request, Verdict};
use agentic_core::{Clock, Timestamp};
use agentic_runtime::definitions::Settings;
use agentic_runtime::{Document, Runtime, Worker};
use agentic_store_memory::MemoryStore;
use fastrand::Rng;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};
use uuid::Uuid;

use crate::clients::{actor, organization};
use crate::history::{History, LEASE, SKEW, STORM};
use crate::invariants::{self, Broken, Moment};
use crate::line::Line;
use crate::record::{Record, Transaction};
use crate::{interpreter, outside};

const MIDNIGHT_MICROS: i64 = 1_893_456_000_000_000;
/// Longer than any history's timers come to.
const PATIENCE: Duration = Duration::from_secs(1800);

thread_local! {
    static LAST_ID: Cell<u128> = const { Cell::new(0) };
    /// Set while this thread plays. Tokio would otherwise swallow a task's panic.
    static PANICS: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

#[derive(Default)]
pub struct Played {
    pub broken: Option<Broken>,
    pub seen: BTreeSet<String>,
    pub trace: Vec<String>,
}

pub struct World {
    pub history: History,
    pub store: MemoryStore,
    pub hints: Notify,
    pub down_until: Mutex<Instant>,
    pub chance: Mutex<Rng>,
    pub record: Mutex<Record>,
    pub ledger: Mutex<outside::Ledger>,
    clock: PausedClock,
    /// Faults and delays wait until the definitions are published.
    open: AtomicBool,
    processes: Mutex<Vec<Process>>,
    births: AtomicUsize,
    clients: Mutex<JoinSet<()>>,
    played: Mutex<Played>,
    traced: bool,
}

#[derive(Clone)]
pub struct Process {
    pub runtime: Runtime,
    pub worker: Worker,
    pub line: Line,
}

/// A process reaches the store and the outside only through [`Life::awake`], on the way there and on the way back.
pub struct Life {
    pub id: usize,
    over: AtomicBool,
    paused_until: Mutex<Instant>,
}

impl Life {
    pub fn new(id: usize) -> Arc<Self> {
        Arc::new(Self { id, over: AtomicBool::new(false), paused_until: Mutex::new(Instant::now()) })
    }

    pub fn end(&self) {
        self.over.store(true, SeqCst);
    }

    pub fn is_over(&self) -> bool {
        self.over.load(SeqCst)
    }

    pub fn pause(&self, time: Duration) {
        *self.paused_until.lock() = Instant::now() + time;
    }

    pub async fn awake(&self) {
        let paused_until = || *self.paused_until.lock();
        while paused_until() > Instant::now() {
            sleep_until(paused_until()).await;
        }
        if self.is_over() {
            std::future::pending().await
        }
    }
}

#[derive(Clone, Copy)]
struct PausedClock {
    began: Instant,
    micros: i64,
}

impl Clock for PausedClock {
    fn now(&self) -> Timestamp {
        Timestamp::from_micros(self.micros) + self.began.elapsed()
    }
}

pub fn play(history: History, traced: bool) -> Played {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            PANICS.with_borrow_mut(|it| {
                it.as_mut().map_or_else(|| usual(panic), |it| it.push(panic.to_string()))
            })
        }));
    });
    LAST_ID.set(0);
    PANICS.set(Some(Vec::new()));
    fastrand::seed(history.weather.seed);
    let tokio =
        tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    let world = tokio.block_on(async { World::new(history, traced) });
    let _ = panic::catch_unwind(panic::AssertUnwindSafe(|| tokio.block_on(world.run())));
    let mut played = std::mem::take(&mut *world.played.lock());
    let panicked = PANICS.take().into_iter().flatten().next();
    played.broken = played.broken.or(panicked.map(|how| ("nothing panics", how)));
    // They hold the world, which would never be freed.
    world.processes.lock().clear();
    played
}

impl World {
    fn new(history: History, traced: bool) -> Arc<Self> {
        let micros = MIDNIGHT_MICROS - history.weather.seconds_to_midnight * 1_000_000;
        let clock = PausedClock { began: Instant::now(), micros };
        let (hints, record, ledger, open, processes, births, clients, played) = Default::default();
        Arc::new(Self {
            store: MemoryStore::new().with_clock(clock),
            down_until: Mutex::new(clock.began),
            chance: Mutex::new(Rng::with_seed(history.weather.seed)),
            history,
            hints,
            record,
            ledger,
            clock,
            open,
            processes,
            births,
            clients,
            played,
            traced,
        })
    }

    fn spawn_process(self: &Arc<Self>) -> Process {
        let (weather, skew) = (self.history.weather, SKEW.as_micros() as i64);
        let line = Line { world: self.clone(), life: Life::new(self.births.fetch_add(1, SeqCst)) };
        let micros = self.clock.micros + if weather.skewed { self.chance.lock().i64(-skew..skew) } else { 0 };
        let new_id = || {
            LAST_ID.set(LAST_ID.get() + 1);
            Uuid::from_u128(LAST_ID.get())
        };
        let builder = Runtime::builder(line.clone())
            .clock(PausedClock { micros, ..self.clock })
            .ids(new_id)
            .lease(LEASE)
            .slots(weather.slots)
            .poll_interval(Duration::from_secs(weather.poll_s));
        let runtime = outside::register(builder, &line).build().unwrap();
        Process { worker: runtime.spawn_worker(), runtime, line }
    }

    async fn run(self: &Arc<Self>) {
        let History { documents, policy, acts, weather } = &self.history;
        let mut processes = Vec::from_iter((0..weather.processes).map(|_| self.spawn_process()));
        let documents = Vec::from_iter(documents.iter().cloned().map(Document::from));
        for which in BTreeSet::from_iter(acts.iter().map(|act| act.1)) {
            let (owner, definitions) =
                (actor(organization(which), "owner"), processes[0].runtime.definitions());
            let applied = definitions
                .apply_with(&owner, &documents, Settings { policy: Some(policy), triggers: None })
                .await
                .unwrap();
            applied.unwrap_or_else(|refusal| panic!("{refusal}"));
        }
        self.open.store(true, SeqCst);
        for act in acts {
            self.clients.lock().spawn(self.clone().act(act.clone()));
        }
        while self.clock.began.elapsed() < PATIENCE && self.played.lock().broken.is_none() {
            let stormy = self.clock.began.elapsed() < STORM;
            processes.iter().filter(|it| it.line.is_outdated() && !stormy).for_each(|it| it.line.life.end());
            for process in processes.iter_mut().filter(|it| it.line.life.is_over()) {
                self.note(|| format!("process {} is dead", process.line.life.id));
                *process = self.spawn_process();
            }
            self.processes.lock().clone_from(&processes);
            sleep(Duration::from_secs(1)).await;
            let mut clients = self.clients.lock();
            while clients.try_join_next().is_some() {}
            if clients.is_empty() && self.record.lock().is_at_rest() {
                break;
            }
        }
        self.judge(invariants::at_the_end(&self.history, &self.record.lock(), &self.ledger.lock()));
        assert!(self.clients.lock().is_empty(), "a client was never answered");
        self.survey();
    }

    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }

    pub fn process(&self, which: usize) -> Process {
        let processes = self.processes.lock();
        processes[which % processes.len()].clone()
    }

    /// Some trips take no time, so that things also happen at one instant.
    pub fn delay(&self) -> Option<Duration> {
        let mut chance = self.chance.lock();
        let slow = self.open.load(SeqCst) && chance.u8(..3) == 0;
        slow.then(|| Duration::from_millis(chance.u64(1..=self.history.weather.slowest_ms)))
    }

    pub fn strikes(&self, fault: &str) -> bool {
        let stormy = self.open.load(SeqCst) && self.clock.began.elapsed() < STORM;
        let strikes = stormy && self.chance.lock().u32(..1000) < self.history.weather.faults;
        if strikes {
            self.note(|| fault.into());
            self.see(fault);
        }
        strikes
    }

    pub fn committed(self: &Arc<Self>, process: usize, transaction: Transaction) {
        self.note(|| format!("process {process} commits{}", transaction.describe()));
        let (mut record, now) = (self.record.lock(), self.now());
        if transaction.writes.slots.iter().any(|slot| slot.stall.is_some()) {
            self.see("hand-back");
        }
        let changed = &record.apply(process, now, transaction);
        self.judge(invariants::after_commit(&Moment {
            history: &self.history,
            record: &record,
            changed,
            process,
            now,
        }));
        let opened =
            changed.waits.iter().filter(|(_, before)| before.is_none()).map(|(id, _)| &record.waits[id]);
        for wait in opened {
            for _ in 0..self.chance.lock().choice([0, 1, 1, 1, 1, 1, 2, 2]).unwrap() {
                self.clients.lock().spawn(self.clone().attend(wait.clone()));
            }
        }
    }

    /// Keeps the first promise that is broken.
    pub fn judge(&self, kept: Result<(), Broken>) {
        let broken = &mut self.played.lock().broken;
        *broken = broken.take().or(kept.err());
    }

    pub fn note(&self, line: impl FnOnce() -> String) {
        if self.traced && self.played.lock().broken.is_none() {
            self.played.lock().trace.push(format!("{} {}", self.now(), line()));
        }
    }

    pub fn see(&self, sight: &str) {
        self.played.lock().seen.insert(sight.to_owned());
    }

    /// Notes what the history came across.
    fn survey(&self) {
        let record = self.record.lock();
        for stored in record.runs.values() {
            let run = stored.slot.overlay(stored.run.clone());
            let sights = [
                (true, &*run.status().to_string()),
                (run.definition_name == "agent", "agent"),
                (run.lineage.is_some(), "child"),
                (run.result().is_some_and(|it| it.partial_reason.is_some()), "partial"),
                (stored.most_takeovers > 0, "takeover"),
                (interpreter::can_judge(&record, stored), "interpreted"),
            ]
            .map(|(seen, sight)| seen.then(|| sight.to_owned()));
            self.played.lock().seen.extend(sights.into_iter().flatten());
            for fact in &stored.facts {
                if let Fact::Failed { error, .. } = fact {
                    self.see(&error.code);
                } else if let Fact::Kept { .. } = fact {
                    self.see("kept work");
                } else if let Fact::Received(Message::Room { .. }) = fact {
                    self.see("held by a rate limit");
                }
            }
        }
        for wait in record.waits.values() {
            match (&wait.request, wait.closed.as_ref().map(|it| &it.verdict)) {
                (Request::Funds { .. }, _) => self.see("wait for funds"),
                (_, Some(Verdict::Event(_))) if wait.cancels_its_run() => self.see("cancel_on"),
                (_, Some(Verdict::Event(_))) => self.see("event"),
                (_, verdict) => self.see(verdict.map_or("open", Verdict::describe)),
            }
        }
    }
}
