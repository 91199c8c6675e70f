//! The world around one run: it plays the store, the tools, the model and the people, line by line.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use agentic_core::funds::Funds;
use agentic_core::journal::{Entry, Fact, Facts, Site, WaitKind};
use agentic_core::legacy::Earlier;
use agentic_core::policy::Policy;
use agentic_core::run::{Run, Source, Transition};
use agentic_core::store::Start;
use agentic_core::wait::{Closed, Message, Verdict};
use agentic_core::{Digest, Identity, RunId, Scopes, Timestamp, WaitId};
use agentic_machine::{Answer, Environment, Machine, Need, Program, Root, Step};
use serde_json::{Value, json};

use crate::functions::read_move;
use crate::host::{self, REGISTRY};
use crate::{take, take_or};

pub struct World {
    pub machine: Machine,
    pub start: Start,
    pub journal: Vec<Entry>,
    pub steps: Vec<(Timestamp, Step)>,
    /// Whether each step is taken by a new machine that has only the journal.
    refolds: bool,
    now: Timestamp,
    ids: u128,
    policy: Policy,
    rights: Option<Scopes>,
    funds: Funds,
    /// How many more calls the rate limits allow.
    room: u32,
    /// The runs that reruns have replaced.
    ended: HashMap<RunId, (Run, Vec<Entry>)>,
    /// The latest wait of each site, and those of `cancel_on`.
    waits: HashMap<Site, WaitId>,
    lookouts: Vec<WaitId>,
    children: HashMap<String, Run>,
}

impl World {
    /// Starts the run, and plays the case's script to its end.
    pub fn play(program: &Arc<Program>, given: &Value, refolds: bool) -> Self {
        let (policy, input, mut ids) =
            (host::policy(&given["policy"]), take_or(given, "input", json!({})), 0);
        program.accepts(&input).unwrap();
        assert_eq!(program.missing_in_tree(&REGISTRY), None);
        let actor = host::actor(&given["actor"]);
        let start =
            host::start(program, &actor, input, &mut host::environment(&policy, &mut counter(&mut ids)));
        let (steps, journal, rights, lookouts, waits, children) = Default::default();
        let (machine, now) = (Machine::new(program.clone(), start.run.clone()), host::epoch());
        let mut world = Self {
            machine,
            start,
            journal,
            steps,
            refolds,
            now,
            ids,
            policy,
            rights,
            funds: Funds::default(),
            room: take_or(given, "room", 0),
            ended: HashMap::new(),
            waits,
            lookouts,
            children,
        };
        world.meter(&given["funds"]);
        world.store(None, world.start.decision.clone());
        world.refold();
        world.step();
        for line in take_or(given, "script", Vec::<Value>::new()) {
            world.act(&line);
            world.step();
        }
        world
    }

    fn meter(&mut self, given: &Value) {
        self.funds = Funds {
            tree: take_or(given, "tree", self.funds.tree),
            day: take_or(given, "day", self.funds.day),
        };
    }

    fn act(&mut self, line: &Value) {
        self.now = self.now + Duration::from_secs(take_or(line, "after_s", 0));
        let message = || take_or(line, "message", "no".to_owned());
        let answer = match take::<String>(line, "do").as_str() {
            "output" => Answer::Output(take(line, "value")),
            "error" => Answer::Error { code: take(line, "code"), message: message() },
            "transient" => {
                let retry_after = take::<Option<u64>>(line, "retry_after_s").map(Duration::from_secs);
                Answer::Transient { message: message(), retry_after }
            }
            "time_out" => Answer::Unknown { code: "timed_out", message: message() },
            "reply" => Answer::Reply(take(line, "reply")),
            "refuse" => {
                Answer::Fatal { code: "model_refused", message: message(), usage: take(line, "usage") }
            }
            other => return self.happen(other, line),
        };
        let site = take(line, "site");
        assert!(self.machine.calls_in_flight().contains(&site), "no call is in flight at `{site}`");
        self.machine.settle(site, answer, &REGISTRY, self.now);
    }

    /// A line that is not the answer to a call.
    fn happen(&mut self, what: &str, line: &Value) {
        match what {
            "close" => {
                let id = self.waits[&take::<Site>(line, "site")];
                self.close(id, take(line, "verdict"), take(line, "by"), take(line, "comment"));
            }
            "cancel_on" => {
                let id = self.lookouts[take::<usize>(line, "position")];
                self.close(id, Verdict::Event(take(line, "event")), None, None);
            }
            "end_child" => {
                let child = &self.children[&take::<String>(line, "site")];
                let claimed = child.lifecycle.apply(Transition::Claim, self.now);
                let ended = claimed.and_then(|it| it.apply(read_move(line), self.now)).unwrap();
                self.machine.receive(Message::ChildEnded { id: child.id, lifecycle: ended.into() }, self.now);
            }
            "crash" => {
                self.refold();
                for site in self.machine.calls_in_flight() {
                    self.machine.settle(site, Answer::Lost, &REGISTRY, self.now);
                }
            }
            "wake" => {
                self.now = self.steps.last().and_then(|(_, step)| step.wake_at).expect("a timer is set")
            }
            "policy" => self.policy = host::policy(&line["policy"]),
            "rights" => self.rights = take(line, "scopes"),
            "funds" => self.meter(line),
            "room" => {
                self.room += take::<u32>(line, "calls");
                self.machine.receive(Message::Room { callee: take(line, "callee") }, self.now);
            }
            "rerun" => self.rerun(take(line, "from")),
            "look" => {}
            other => panic!("there is no line `{other}`"),
        }
    }

    /// The script goes on with a new root, which continues the one that has ended.
    fn rerun(&mut self, from: Option<String>) {
        let (program, run) = (self.machine.program().clone(), self.machine.run().clone());
        assert!(!run.status().is_live(), "only a run that has ended is rerun");
        let (actor, key) = (host::actor(&Value::Null), Digest::of(format!("rerun\0{}", run.id)));
        let root = Root { actor: &actor, source: Source::Api, key, conversation_id: None };
        let earlier = Earlier { id: run.id, from: Vec::from_iter(from) };
        self.start = {
            let mut new_id = counter(&mut self.ids);
            let mut env = Environment { now: self.now, ..host::environment(&self.policy, &mut new_id) };
            program.rerun(root, run.input.clone(), earlier, Digest::default(), &mut env)
        };
        self.ended.insert(run.id, (run, std::mem::take(&mut self.journal)));
        (self.machine, self.funds.tree) = (Machine::new(program, self.start.run.clone()), Default::default());
        self.store(None, self.start.decision.clone());
        self.refold();
    }

    fn close(&mut self, id: WaitId, verdict: Verdict, by: Option<Identity>, comment: Option<String>) {
        let closed = Closed { verdict, by, comment, at: self.now };
        self.machine.receive(Message::WaitClosed { id, closed }, self.now);
    }

    /// Takes a step, and another for as long as the store would answer one with messages of its own.
    fn step(&mut self) {
        let step = self.decide();
        step.settled.iter().for_each(|it| {
            [&mut self.funds.tree, &mut self.funds.day].into_iter().for_each(|balance| balance.settle(it))
        });
        step.effects.reserve.iter().for_each(|&(amount, _)| self.funds.reserve(amount));
        self.store(Facts::encode(&step.record), Facts::encode(&step.decision));
        if self.refolds {
            self.refold();
        }
        let children = Vec::from_iter(step.effects.children.iter().map(|it| it.run.clone()));
        let expired = step.effects.expire.clone();
        self.steps.push((self.now, step));
        assert!(self.steps.len() < 100, "the run does not come to rest");

        let mut news = !expired.is_empty();
        expired.into_iter().for_each(|id| self.close(id, Verdict::Expired, None, None));
        for child in children {
            if !child.status().is_live() {
                let lifecycle = child.lifecycle.clone().into();
                self.machine.receive(Message::ChildEnded { id: child.id, lifecycle }, self.now);
                news = true;
            }
            self.children.insert(child.lineage.clone().unwrap().node, child);
        }
        if news {
            self.step();
        }
    }

    fn decide(&mut self) -> Step {
        let mut new_id = counter(&mut self.ids);
        let mut env = Environment {
            now: self.now,
            rights: self.rights.as_ref(),
            ..host::environment(&self.policy, &mut new_id)
        };
        loop {
            match self.machine.advance(&mut env) {
                Need::Nothing => return self.machine.take_step(),
                Need::Funds => assert!(env.funds.replace(self.funds).is_none(), "it asks for funds twice"),
                Need::Earlier(id) => {
                    self.machine.inherit(self.ended.get(&id).cloned(), &REGISTRY, self.now).unwrap()
                }
                Need::Room => {
                    for (callee, wanted) in self.machine.wanted_room() {
                        let granted = wanted.min(self.room);
                        self.room -= granted;
                        self.machine.grant_room(&callee, granted);
                    }
                }
            }
        }
    }

    fn store(&mut self, record: Option<Facts>, decision: Option<Facts>) {
        let entry = Entry { position: self.journal.len() as u32, at: self.now, record, decision };
        let facts = entry.facts().unwrap();
        self.journal.extend((!facts.is_empty()).then_some(entry));
        for fact in facts {
            match fact {
                Fact::WaitOpened { id, kind: WaitKind::CancelOn, .. } => self.lookouts.push(id),
                Fact::WaitOpened { site, id, .. } => drop(self.waits.insert(site, id)),
                _ => {}
            }
        }
    }

    fn refold(&mut self) {
        let (program, run) = (self.machine.program().clone(), self.machine.run().clone());
        self.machine = Machine::resume(program, run, &self.journal).unwrap();
    }
}

fn counter(ids: &mut u128) -> impl FnMut() -> uuid::Uuid + Send {
    move || {
        *ids += 1;
        host::id(*ids)
    }
}
