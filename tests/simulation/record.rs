//! The simulation's own account of all that the store has committed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use agentic_core::chore::Task;
use agentic_core::event::Event;
use agentic_core::funds::{Account, Balance};
use agentic_core::journal::{Entry, Fact, Outcome, Site};
use agentic_core::run::{Run, RunKey};
use agentic_core::store::{Slot, Start, Writes, plan};
use agentic_core::throttle::{Held, Throttle};
use agentic_core::wait::{Message, Request, Verdict, Wait};
use agentic_core::{Money, OrganizationId, RunId, Timestamp, WaitId};
use agentic_machine::idempotency_key;
use serde_json::Value;
use uuid::Uuid;

#[derive(Default)]
pub struct Transaction {
    pub starts: Vec<Start>,
    pub events: Vec<Event>,
    pub writes: Writes,
    /// A callee, its throttle, and who leaves and joins its line.
    pub throttle: Option<(String, Throttle, Vec<RunKey>, Vec<Held>)>,
}

impl Transaction {
    /// Whether it changes nothing that the record keeps.
    pub fn is_empty(&self) -> bool {
        let Writes { slots, entries, messages, waits, balances, delivered, .. } = &self.writes;
        let rows = slots.len() + entries.len() + messages.len() + waits.len() + balances.len();
        rows + delivered.len() + self.starts.len() + self.events.len() == 0 && self.throttle.is_none()
    }

    pub fn describe(&self) -> String {
        let Writes { slots, entries, messages, waits, balances, .. } = &self.writes;
        let starts = self.starts.iter().map(|Start { run, lease, decision, .. }| {
            format!(
                "new {} {} {} {:?} {lease:?} {decision:?}",
                run.id,
                run.definition_name,
                run.input,
                run.ancestors()
            )
        });
        let slots = slots.iter().map(|it| {
            let Slot { key, lifecycle, due_at, leased_until, messages, .. } = it;
            format!(
                "run {} {:?} due {due_at:?} leased {leased_until:?} messages {messages}",
                key.id, lifecycle.state
            )
        });
        let entries = entries.iter().map(|(run, Entry { position, record, decision, .. })| {
            let [record, decision] = [record, decision].map(|half| half.as_ref().map_or("", |it| &it.0));
            format!("entry {} {position} {record} {decision}", run.id)
        });
        (starts.chain(slots).chain(entries))
            .chain(messages.iter().map(|(run, _, it)| format!("message {} {it:?}", run.id)))
            .chain(
                waits
                    .values()
                    .map(|it| format!("wait {} of {} {:?} {:?}", it.id, it.run_id, it.request, it.closed)),
            )
            .chain(balances.iter().map(|((_, account), it)| format!("balance {account} {it:?}")))
            .chain(self.events.iter().map(|it| format!("{it:?}")))
            .chain(self.throttle.iter().map(|it| format!("{it:?}")))
            .fold(String::new(), |all, line| all + "\n    " + &line)
    }
}

#[derive(Default)]
pub struct Record {
    pub runs: BTreeMap<RunId, Stored>,
    /// By idempotency key.
    pub calls: BTreeMap<Uuid, Call>,
    pub waits: BTreeMap<WaitId, Wait>,
    /// What each wait asked of an event, or showed to a person.
    pub asked: BTreeMap<WaitId, Arc<Value>>,
    pub balances: BTreeMap<(OrganizationId, Account), Balance>,
    /// Each with whether it has been delivered.
    pub events: Vec<(Event, bool)>,
    /// Who stands in each callee's line.
    pub lines: BTreeMap<String, BTreeSet<RunKey>>,
    pub policies: BTreeMap<OrganizationId, Value>,
}

pub struct Stored {
    /// As it was inserted.
    pub run: Run,
    pub slot: Slot,
    /// The process that leased it last.
    pub holder: usize,
    pub most_takeovers: u32,
    /// How many events were stored before it. The last of them may have its very time.
    pub events_before: usize,
    /// The calls that had succeeded by then.
    pub done_before: BTreeSet<Uuid>,
    pub positions: Vec<u32>,
    pub facts: Vec<Fact>,
    pub messages: Vec<Message>,
    pub read: Vec<Message>,
}

impl Stored {
    /// The run that it continues, if it is a rerun.
    pub fn earlier(&self) -> Option<RunId> {
        self.facts
            .iter()
            .find_map(|it| if let Fact::Reruns { earlier, .. } = it { Some(earlier.id) } else { None })
    }
}

pub struct Call {
    pub run: RunKey,
    pub site: Site,
    pub arguments: Arc<Value>,
    pub attempts: Vec<Attempt>,
}

impl Call {
    fn succeeded(&self) -> bool {
        self.attempts.last().is_some_and(|it| matches!(it.settled, Some((Outcome::Output(..), _))))
    }
}

pub struct Attempt {
    pub day: Account,
    pub reserved: Money,
    pub settled: Option<(Outcome, Money)>,
}

/// What one transaction changed.
#[derive(Default)]
pub struct Changed {
    pub born: Vec<RunId>,
    /// The slots as they were.
    pub slots: Vec<Slot>,
    /// Who held each of them.
    pub holders: BTreeMap<RunId, usize>,
    pub journaled: Vec<RunId>,
    pub begun: Vec<Uuid>,
    /// Each wait, and its row as it was.
    pub waits: Vec<(WaitId, Option<Wait>)>,
    /// A callee, its throttle, and when its chore is due.
    pub throttle: Option<(String, Throttle, Option<Timestamp>)>,
}

impl Record {
    pub fn apply(&mut self, process: usize, now: Timestamp, transaction: Transaction) -> Changed {
        let (Transaction { starts, events, writes, throttle }, mut changed) =
            (transaction, Changed::default());
        if let Some((callee, throttle, leave, join)) = throttle {
            let line = self.lines.entry(callee.clone()).or_default();
            line.retain(|run| !leave.contains(run));
            line.extend(join.iter().map(Held::run));
            let chore = writes.chores.iter().find(|it| matches!(it.task, Task::ShareRoom(_)));
            changed.throttle = Some((callee, throttle, chore.map(|it| it.due_at)));
        }
        for start in starts {
            let ((slot, entry), run) = (plan::new_rows(&start, now), start.run.key());
            let (most_takeovers, positions, facts, messages, read) = Default::default();
            let stored = Stored {
                run: start.run,
                slot,
                holder: process,
                most_takeovers,
                events_before: self.events.len(),
                done_before: self
                    .calls
                    .iter()
                    .filter(|(_, it)| it.succeeded())
                    .map(|(&key, _)| key)
                    .collect(),
                positions,
                facts,
                messages,
                read,
            };
            self.runs.insert(run.id, stored);
            changed.born.push(run.id);
            entry.into_iter().for_each(|entry| self.journal(run, &entry, &mut changed));
        }
        for slot in writes.slots {
            let stored = self.stored(slot.key);
            changed.holders.insert(slot.key.id, stored.holder);
            if slot.lease_token != stored.slot.lease_token {
                stored.holder = process;
            }
            stored.most_takeovers = stored.most_takeovers.max(slot.takeovers);
            changed.slots.push(std::mem::replace(&mut stored.slot, slot));
        }
        writes.entries.iter().for_each(|(run, entry)| self.journal(*run, entry, &mut changed));
        writes.messages.into_iter().for_each(|(run, _, message)| self.stored(run).messages.push(message));
        changed.waits =
            writes.waits.into_iter().map(|(id, wait)| (id, self.waits.insert(id, wait))).collect();
        self.balances.extend(writes.balances);
        self.events.extend(events.into_iter().map(|event| (event, false)));
        for (event, delivered) in &mut self.events {
            *delivered |= writes.delivered.iter().any(|(it, _)| it == event);
        }
        changed
    }

    fn stored(&mut self, run: RunKey) -> &mut Stored {
        self.runs.get_mut(&run.id).expect("a row belongs to a run")
    }

    fn journal(&mut self, run: RunKey, entry: &Entry, changed: &mut Changed) {
        changed.journaled.push(run.id);
        self.stored(run).positions.push(entry.position);
        for fact in entry.facts().expect("a journal reads back") {
            match &fact {
                Fact::CallBegun { site, arguments, reserved, .. } => {
                    let attempt =
                        Attempt { day: Account::day_of(entry.at), reserved: *reserved, settled: None };
                    self.call(run, site, arguments).attempts.push(attempt);
                    changed.begun.push(idempotency_key(run.id, site));
                }
                Fact::CallSettled { site, outcome, cost, .. } => {
                    let open =
                        self.call(run, site, &None).attempts.last_mut().filter(|it| it.settled.is_none());
                    open.expect("only an attempt in flight settles").settled = Some((outcome.clone(), *cost));
                }
                Fact::WaitOpened { site, id, arguments: arguments @ Some(asked), .. } => {
                    self.asked.insert(*id, asked.clone());
                    if asked.get("tool").is_some() {
                        self.call(run, site, arguments);
                    }
                }
                Fact::Received(message) => self.stored(run).read.push(message.clone()),
                _ => {}
            }
            self.stored(run).facts.push(fact);
        }
    }

    fn call(&mut self, run: RunKey, site: &Site, arguments: &Option<Arc<Value>>) -> &mut Call {
        let inherited = |fact: &Fact| {
            let Fact::Inherited(legacy) = fact else { return None };
            legacy.places.values().find(|it| it.site == *site)?.arguments.clone()
        };
        self.calls.entry(idempotency_key(run.id, site)).or_insert_with(|| {
            let arguments = arguments.clone().or_else(|| self.runs[&run.id].facts.iter().find_map(inherited));
            let arguments = arguments.unwrap_or_default();
            Call { run, site: site.clone(), arguments, attempts: Vec::new() }
        })
    }

    /// What ended each of a site's waits, oldest first. The run itself is the site `None`.
    pub fn verdicts(&self, run: RunId, site: Option<&str>) -> impl Iterator<Item = (&Request, &Verdict)> {
        let waits =
            self.waits.values().filter(move |wait| wait.run_id == run && wait.node.as_deref() == site);
        waits.filter_map(|wait| Some((&wait.request, &wait.closed.as_ref()?.verdict)))
    }

    /// Whether every run has ended and been let go.
    pub fn is_at_rest(&self) -> bool {
        self.runs
            .values()
            .all(|Stored { slot, .. }| !slot.is_live() && slot.leased_until.or(slot.due_at).is_none())
    }
}
