//! Spans, as a view of the journal. They have no table, so nothing can leave one wrong or open.

mod live;
mod nodes;
mod transcript;

use std::collections::HashMap;
use std::sync::Arc;

use agentic_core::conversation::{Reply, Usage};
use agentic_core::journal::{Entry, Fact, Outcome, Site, WaitKind};
use agentic_core::language::{NodeIndex, NodeKind, WaitFor};
use agentic_core::legacy::Left;
use agentic_core::run::{self, ErrorClass, Run, RunError};
use agentic_core::wait::{Closed, Message, Verdict};
use agentic_core::{Money, RunId, Timestamp, WaitId, json, words};
use serde::Serialize;
use serde_json::{Value, json};
use uuid::Uuid;

pub use live::{Happening, Narrator, ToolState};
pub use nodes::NodeState;

use crate::state::{Conversation, Progress, Role, State};
use crate::{Program, Unreadable};

words! {
    /// What a span covers.
    #[non_exhaustive]
    pub enum SpanKind {
        /// A whole run.
        Run = "run",
        /// A model's turn.
        Llm = "llm",
        /// One attempt at a tool call.
        Tool = "tool",
        /// The building of an agent's brief.
        Context = "context",
        /// A choice.
        Branch = "branch",
        /// The branches of a `parallel` node.
        Parallel = "parallel",
        /// A wait for an event or a time.
        Wait = "wait",
        /// A wait for a person.
        Approval = "approval",
    }
}

words! {
    /// How a span stands.
    pub enum SpanStatus {
        /// It is not over. No span of a run that has ended reads this.
        Running = "running",
        /// It ended well.
        Ok = "ok",
        /// It ended with an error.
        Error = "error",
    }
}

/// One stretch of a run's work.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Span {
    /// Its identity, the same on every read.
    pub id: Uuid,
    /// The `parallel` or `run` span around it.
    pub parent_span_id: Option<Uuid>,
    /// Its run.
    pub run_id: RunId,
    /// What it covers.
    pub kind: SpanKind,
    /// Its node, or for a root run its definition.
    pub name: String,
    /// The tool, the model, the case taken, what is waited for, or a child's definition.
    pub detail: String,
    /// Which attempt at a call it is, from one.
    pub attempt: Option<u32>,
    /// The call's idempotency key.
    pub idempotency_key: Option<Uuid>,
    /// How it stands.
    pub status: SpanStatus,
    /// When it began.
    pub started_at: Timestamp,
    /// When it ended.
    pub ended_at: Option<Timestamp>,
    /// What it was given.
    pub input: Option<Arc<Value>>,
    /// What it gave.
    pub output: Option<Value>,
    /// Why it failed.
    pub error: Option<RunError>,
    /// What it cost.
    pub cost_cents: Money,
    /// The tokens of a turn, if its provider counted them.
    pub usage: Option<Usage>,
    /// Whether a rerun took it from the run that it continues, and did not do it again.
    pub kept: bool,
}

impl Span {
    fn close(&mut self, at: Timestamp, ending: Result<Option<Value>, RunError>) {
        self.ended_at = Some(at.max(self.started_at));
        match ending {
            Ok(output) => (self.status, self.output) = (SpanStatus::Ok, output),
            Err(error) => (self.status, self.error) = (SpanStatus::Error, Some(error)),
        }
    }
}

fn turn(reply: &Reply) -> Value {
    json!({"text": reply.text, "calls": reply.calls})
}

/// The spans of one run, built up as its journal is read.
#[derive(Debug)]
pub struct Trace {
    pub(crate) run: RunId,
    pub(crate) state: State,
    pub(crate) spans: Vec<Span>,
    open: HashMap<Site, usize>,
    waits: HashMap<WaitId, usize>,
    /// Each child, with the span around the node that started it.
    children: Vec<(RunId, Uuid)>,
    next_position: u32,
}

impl Trace {
    /// A trace of which nothing has been read.
    pub fn new(program: Arc<Program>, run: RunId) -> Self {
        let (spans, open, waits, children) = Default::default();
        Self { run, state: State::new(program), spans, open, waits, children, next_position: 0 }
    }

    /// Where in the journal to read on from.
    pub fn next_position(&self) -> u32 {
        self.next_position
    }

    /// The run's children in the order of their starts, each with the parent of its `run` span.
    pub fn children(&self) -> &[(RunId, Uuid)] {
        &self.children
    }

    /// The run that this one continues.
    pub fn rerun_of(&self) -> Option<RunId> {
        self.state.earlier.as_ref().map(|earlier| earlier.id)
    }

    /// Reads further entries.
    pub fn read(&mut self, entries: &[Entry]) -> Result<(), Unreadable> {
        for entry in entries {
            for fact in entry.facts().map_err(|_| Unreadable("journal"))? {
                self.observe(&fact, entry.at).ok_or(Unreadable("journal"))?;
            }
            self.next_position = entry.position + 1;
        }
        Ok(())
    }

    /// The run's own span, and then the others in the order in which they began.
    pub fn spans(&self, run: &Run, parent_span_id: Option<Uuid>) -> Vec<Span> {
        let mut own =
            self.span(self.run.0, SpanKind::Run, run.lifecycle.started_at.unwrap_or(run.created_at));
        (own.name, own.detail) = match &run.lineage {
            Some(lineage) => (lineage.node.clone(), run.definition_name.clone()),
            None => (run.definition_name.clone(), String::new()),
        };
        (own.parent_span_id, own.input, own.cost_cents) =
            (parent_span_id, Some(Arc::new(run.input.clone())), run.cost);
        match &run.lifecycle.state {
            run::State::Succeeded { at, result } => own.close(*at, Ok(Some(result.output.clone()))),
            run::State::Failed { at, error } => own.close(*at, Err(error.clone())),
            run::State::Cancelled { at, cancellation: it } => {
                own.close(*at, Err(RunError::business("cancelled", format!("by {}: {}", it.by, it.reason))));
            }
            _ => {}
        }
        let mut spans: Vec<_> = [own].into_iter().chain(self.spans.iter().cloned()).collect();
        if let Some(at) = run.lifecycle.state.ended_at() {
            let open = spans.iter_mut().filter(|span| span.status == SpanStatus::Running);
            open.for_each(|span| span.close(at, Err(RunError::platform("run_ended", "its run ended first"))));
        }
        spans
    }

    fn span(&self, id: Uuid, kind: SpanKind, started_at: Timestamp) -> Span {
        let (name, detail, cost_cents, status) =
            (String::new(), String::new(), Money::ZERO, SpanStatus::Running);
        let (parent_span_id, attempt, idempotency_key, ended_at, input, output, error, usage) =
            Default::default();
        Span {
            id,
            parent_span_id,
            run_id: self.run,
            kind,
            name,
            detail,
            attempt,
            idempotency_key,
            status,
            started_at,
            ended_at,
            input,
            output,
            error,
            cost_cents,
            usage,
            kept: false,
        }
    }

    fn begin(&mut self, site: &Site, kind: SpanKind, detail: String, at: Timestamp) -> &mut Span {
        let id = Uuid::new_v5(&self.run.0, format!("#{}", self.spans.len()).as_bytes());
        let parent_span_id = Some(self.around(site));
        self.open.insert(site.clone(), self.spans.len());
        let name = if *site == Site::default() { "start".into() } else { site.to_string() };
        self.spans.push_mut(Span { parent_span_id, name, detail, ..self.span(id, kind, at) })
    }

    fn around(&self, site: &Site) -> Uuid {
        let workflow = &self.state.program.workflow;
        let containers = workflow.find(&site.node).into_iter().flat_map(|node| workflow.ancestors(node));
        containers
            .filter_map(|node| self.parallel_span(node))
            .next()
            .map_or(self.run.0, |span| self.spans[span].id)
    }

    fn parallel_span(&self, node: NodeIndex) -> Option<usize> {
        let is_parallel = matches!(self.state.program.workflow[node].kind, NodeKind::Parallel(_));
        self.open.get(&self.state.site(node.into())).copied().filter(|_| is_parallel)
    }

    fn observe(&mut self, fact: &Fact, when: Timestamp) -> Option<()> {
        // A site is described first, because the fact may end its turn.
        let described = match fact {
            Fact::CallBegun { site, .. } | Fact::Failed { site, .. } | Fact::Kept { site, .. } => {
                Some(self.describe(site, WaitKind::Node))
            }
            _ => None,
        };
        let touched = match fact {
            _ if self.state.conversation.is_some() => None,
            Fact::DelayEnded { id } | Fact::Received(Message::WaitClosed { id, .. }) => {
                self.state.waits.get(id).and_then(|wait| wait.at).map(|at| at.node)
            }
            Fact::Received(Message::ChildEnded { id, .. }) => self.state.children.get(id).map(|at| at.node),
            Fact::CallSettled { site, .. }
            | Fact::Failed { site, .. }
            | Fact::Kept { site, .. }
            | Fact::CaseTaken { site, .. }
            | Fact::Forked { site, .. } => self.state.locate(site).map(|at| at.node),
            _ => None,
        };
        self.state.apply(fact, when)?;
        self.draw(fact, described, when);
        self.draw_repeats(when);
        let program = self.state.program.clone();
        for node in
            touched.into_iter().flat_map(|node| [node].into_iter().chain(program.workflow.ancestors(node)))
        {
            if let (Progress::Done(error), Some(span)) =
                (&self.state.progress[node.0], self.parallel_span(node))
            {
                self.spans[span].close(when, error.as_deref().cloned().map_or(Ok(None), Err));
            }
        }
        Some(())
    }

    fn draw_repeats(&mut self, when: Timestamp) {
        let repeats = self.state.conversation.as_mut().map(|it| std::mem::take(&mut it.repeats));
        for (at, call, told) in repeats.into_iter().flatten() {
            let detail = format!("{} (a repeat, not made again)", call.name);
            let span = self.begin(&Conversation::site(at), SpanKind::Tool, detail, when);
            span.input = json::parse(&call.arguments).ok().map(Arc::new);
            let rejected = || RunError::business("approval_rejected", "the first was rejected");
            span.close(when, if told.failed { Err(rejected()) } else { Ok(Some(told.content.into())) });
        }
    }

    fn draw(&mut self, fact: &Fact, described: Option<(SpanKind, String)>, when: Timestamp) -> Option<()> {
        match fact {
            Fact::CallBegun { site, .. } => {
                let at = self.state.locate(site)?;
                let (call, (kind, detail)) = (self.state.calls.get(&at)?, described?);
                let begun =
                    (Some(call.attempts), Some(self.state.key(self.run, at)), Some(call.arguments.clone()));
                let span = self.begin(site, kind, detail, when);
                (span.attempt, span.idempotency_key, span.input) = begun;
            }
            Fact::CallSettled { site, outcome, cost, .. } => {
                let span = &mut self.spans[self.open.remove(site)?];
                span.cost_cents = *cost;
                if let Outcome::Reply(reply) = outcome {
                    span.usage = reply.usage;
                }
                span.close(
                    when,
                    match outcome {
                        Outcome::Output(output) => Ok(Some(output.value.clone())),
                        Outcome::Reply(reply) => Ok(Some(turn(reply))),
                        Outcome::Error(error)
                        | Outcome::Transient { error, .. }
                        | Outcome::Unknown(error) => Err(error.clone()),
                        Outcome::Lost => {
                            Err(RunError::platform("worker_lost", "the attempt was lost with its worker"))
                        }
                    },
                );
            }
            // A ceiling stops a node before it begins. Anything else that refuses one is worth seeing.
            Fact::Failed { site, error } if error.class != ErrorClass::Ceiling => {
                let (kind, detail) = described?;
                self.begin(site, kind, detail, when).close(when, Err(error.clone()));
            }
            Fact::CaseTaken { site, case } => {
                let detail = case.map_or("default".into(), |case| format!("case {}", case + 1));
                self.begin(site, SpanKind::Branch, detail, when).close(when, Ok(None));
            }
            Fact::Forked { site, .. } if self.state.work(self.state.locate(site)?.node).is_none() => {
                self.begin(site, SpanKind::Parallel, String::new(), when);
            }
            Fact::WaitOpened { site, id, kind, arguments, .. } if *kind != WaitKind::CancelOn => {
                let (kind, detail) = self.describe(site, *kind);
                self.waits.insert(*id, self.spans.len());
                self.begin(site, kind, detail, when).input = arguments.clone();
            }
            Fact::DelayEnded { id } => self.spans[self.waits.remove(id)?].close(when, Ok(None)),
            Fact::Received(Message::WaitClosed { id, closed }) => {
                let span = self.waits.remove(id)?;
                let ending = self.verdict(self.spans[span].kind, &self.spans[span].name, closed);
                self.spans[span].close(closed.at, ending);
            }
            Fact::Kept { site, place } => {
                let (bequest, (kind, detail)) = (self.state.bequest(place)?, described?);
                let ending = match (&bequest.failure, &bequest.work) {
                    (Some(error), _) => Err(error.clone()),
                    (_, Some(Left::Output(output, _))) => Ok(Some(output.value.clone())),
                    (_, Some(Left::Reply(reply))) => Ok(Some(turn(reply))),
                    (_, Some(Left::Waited(_, Some(closed)))) => self.verdict(kind, &site.node, closed),
                    (_, Some(Left::Waited(_, None))) => Ok(None),
                    _ => return None,
                };
                let input = bequest.arguments.clone();
                let span = self.begin(site, kind, detail, when);
                (span.input, span.kept) = (input, true);
                span.close(when, ending);
            }
            Fact::ChildStarted { site, id } => self.children.push((*id, self.around(site))),
            _ => {}
        }
        Some(())
    }

    fn verdict(&self, kind: SpanKind, node: &str, closed: &Closed) -> Result<Option<Value>, RunError> {
        let decision = self.state.program.workflow.find(node).and_then(|node| self.state.outputs.get(&node));
        let by = closed.by.as_ref().map(|by| format!(" by {by}")).unwrap_or_default();
        let said = format!("{}{by}", closed.verdict.describe());
        match closed.verdict {
            Verdict::Expired if kind == SpanKind::Wait => Ok(Some("timed out".into())),
            Verdict::Expired => Err(RunError::business("approval_expired", "nobody decided in time")),
            Verdict::Rejected => Err(RunError::business("approval_rejected", said)),
            Verdict::Approved | Verdict::Edited(_) if let Some(it) = decision => Ok(Some(it.value.clone())),
            _ => Ok(Some(said.into())),
        }
    }

    fn describe(&self, site: &Site, wait: WaitKind) -> (SpanKind, String) {
        let Some(at) = self.state.locate(site) else { return (SpanKind::Approval, "admission".into()) };
        let program = &self.state.program;
        let kind = program.workflow.find(&site.node).map(|node| &program.workflow[node].kind);
        match (kind, self.state.tool(at), wait) {
            (_, Some(tool), WaitKind::Call) => (SpanKind::Approval, format!("approve {tool}")),
            (_, Some(tool), WaitKind::UnknownEffect) => {
                (SpanKind::Approval, format!("unknown effect of {tool}"))
            }
            (_, Some(tool), _) => (SpanKind::Tool, tool.to_owned()),
            (None, ..) => match (self.state.role(at), &program.agent) {
                (Some(Role::Brief), _) => (SpanKind::Context, "context".into()),
                (Some(Role::Turn), Some(agent)) => (SpanKind::Llm, agent.model.model.clone()),
                _ => (SpanKind::Llm, "answer".into()),
            },
            (Some(NodeKind::Approval(approval)), ..) => (SpanKind::Approval, approval.action.clone()),
            (Some(NodeKind::Wait(wait)), ..) => match &wait.until {
                WaitFor::Event { event, .. } => (SpanKind::Wait, format!("event {}", event.event_type)),
                WaitFor::Delay => (SpanKind::Wait, format!("delay {}s", wait.timeout_s)),
            },
            (Some(NodeKind::Work(_)), ..) => (SpanKind::Run, "not started".into()),
            _ => (SpanKind::Branch, String::new()),
        }
    }
}
