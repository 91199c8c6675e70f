//! A run's state, as a fold of its facts. Nothing here decides anything, or reads a policy, a
//! registry or a clock, so the same journal always folds to the same state.

mod agent;
mod calls;
mod children;
mod kept;
mod steps;
mod waits;
mod walk;
mod wide;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use agentic_core::journal::{Fact, Site, WaitKind};
use agentic_core::language::{NodeIndex, NodeKind, Work, Worker, Workflow};
use agentic_core::legacy::{Earlier, Legacy};
use agentic_core::run::{PartialReason, ResourceRef, RunError};
use agentic_core::store::Cleanup;
use agentic_core::wait::{Closed, Message};
use agentic_core::{Bounded, RunId, Timestamp, WaitId, json};

pub(crate) use agent::{Conversation, Role};
pub(crate) use calls::{CallState, Phase};
pub(crate) use waits::{OpenWait, out_of_time};
pub(crate) use walk::Progress;
pub(crate) use wide::Feed;

use crate::Program;

/// A [`Site`], by position. They are ordered as they are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct At {
    pub node: NodeIndex,
    pub item: Option<u32>,
}

impl From<NodeIndex> for At {
    fn from(node: NodeIndex) -> Self {
        Self { node, item: None }
    }
}

/// How a call, a child or a wait ended.
pub(crate) type Produced = Result<Option<Arc<Bounded>>, RunError>;

#[derive(Debug)]
pub(crate) struct State {
    pub program: Arc<Program>,
    /// The sites that await a decision.
    pub agenda: BTreeSet<At>,
    /// One for each node.
    pub progress: Vec<Progress>,
    pub outputs: BTreeMap<NodeIndex, Arc<Bounded>>,
    /// The leaves that did not succeed and that the walk went past, and what each wide node gathered.
    setbacks: HashMap<NodeIndex, steps::Setback>,
    tallies: HashMap<NodeIndex, steps::Tally>,
    /// The `end` node or the approval at which the walk ended early.
    pub exit: Option<NodeIndex>,
    pub refs: BTreeMap<At, Vec<ResourceRef>>,
    /// The first partial child that the walk went past.
    pub mark: Option<(NodeIndex, PartialReason)>,
    pub calls: HashMap<At, CallState>,
    pub calls_made: u32,
    pub argument_bytes: usize,
    pub conversation: Option<Box<Conversation>>,
    pub retries: BTreeSet<(Timestamp, At)>,
    pub waits: BTreeMap<WaitId, OpenWait>,
    /// How the admission approval ended, if there was one.
    pub admission: Option<Closed>,
    /// The children that have not reported their ending.
    pub children: BTreeMap<RunId, At>,
    /// The sites that still want such a report. The deadline ends a site before its child.
    pub awaiting: BTreeSet<At>,
    /// One wait for each event of `cancel_on`, in its order.
    pub lookouts: Vec<WaitId>,
    /// The position in `cancel_on` and the id of the first such event that came.
    pub cancelled_by: Option<(usize, String)>,
    pub messages_read: u32,
    /// The run that this one continues, and what it left once that has been read.
    pub earlier: Option<Earlier>,
    pub legacy: Option<Arc<Legacy>>,
    /// The sites that have ended, for a reader that asks for them.
    pub finished: Option<Vec<(At, Produced)>>,
}

impl State {
    pub fn new(program: Arc<Program>) -> Self {
        let mut state = Self {
            progress: program.workflow.nodes().map(|_| Progress::Idle).collect(),
            program,
            agenda: BTreeSet::new(),
            outputs: BTreeMap::new(),
            setbacks: HashMap::new(),
            tallies: HashMap::new(),
            exit: None,
            refs: BTreeMap::new(),
            mark: None,
            calls: HashMap::new(),
            calls_made: 0,
            argument_bytes: 0,
            conversation: None,
            retries: BTreeSet::new(),
            waits: BTreeMap::new(),
            admission: None,
            children: BTreeMap::new(),
            awaiting: BTreeSet::new(),
            lookouts: Vec::new(),
            cancelled_by: None,
            messages_read: 0,
            earlier: None,
            legacy: None,
            finished: None,
        };
        if let Some(agent) = &state.program.agent {
            state.agenda.insert(state.conversation.insert(Box::default()).next_turn(agent));
        } else if !state.progress.is_empty() {
            state.enter(Workflow::ROOT);
        }
        state
    }

    /// Applies a fact, unless it cannot follow those before it.
    pub fn apply(&mut self, fact: &Fact, when: Timestamp) -> Option<()> {
        if let Fact::CallBegun { arguments, .. } | Fact::WaitOpened { arguments, .. } = fact {
            self.argument_bytes += arguments.as_ref().map_or(0, json::size);
        }
        self.conversation.iter_mut().for_each(|conversation| conversation.repeats.clear());
        match fact {
            // An agent has no nodes to look these up in.
            Fact::CaseTaken { .. }
            | Fact::Forked { .. }
            | Fact::ChildStarted { .. }
            | Fact::WaitOpened { kind: WaitKind::Node | WaitKind::Event | WaitKind::Delay, .. }
                if self.conversation.is_some() =>
            {
                None
            }
            Fact::CallBegun { site, arguments, repeatable, reserved } => {
                let at = self.take_from_agenda(site)?;
                self.call_begun(at, arguments.as_ref(), *repeatable, *reserved, when)
            }
            Fact::CallSettled { site, outcome, refs, .. } => {
                self.call_settled(self.locate(site)?, outcome, refs)
            }
            Fact::RetryScheduled { site, at: due } => {
                let at = self.take_from_agenda(site)?;
                self.calls.get_mut(&at)?.phase = Phase::Backoff(*due);
                self.retries.insert((*due, at)).then_some(())
            }
            Fact::Failed { site, error } => {
                let at = self
                    .take_from_agenda(site)
                    .or_else(|| self.locate(site).filter(|at| self.awaiting.remove(at)))?;
                self.finish(at, Err(error.clone()));
                Some(())
            }
            Fact::CaseTaken { site, case } => {
                let at = self.take_from_agenda(site)?;
                self.case_taken(at.node, *case)
            }
            Fact::Forked { site, width } => {
                let at = self.take_from_agenda(site).filter(|at| at.item.is_none())?;
                self.forked(at.node, *width)
            }
            Fact::WaitOpened { id, kind: WaitKind::CancelOn, .. } => {
                self.lookouts.push(*id);
                Some(())
            }
            Fact::WaitOpened { site, id, kind, expires_at, cut_short, arguments } => {
                let at = if *site == Site::default() { None } else { Some(self.take_from_agenda(site)?) };
                let shown = arguments.clone();
                let wait =
                    OpenWait { at, kind: *kind, expires_at: *expires_at, cut_short: *cut_short, shown };
                self.wait_opened(*id, wait, arguments.as_ref())
            }
            Fact::DelayEnded { id } => self.wait_closed(*id, None),
            Fact::ChildStarted { site, id } => {
                let at = self.take_from_agenda(site)?;
                self.child_started(at, *id);
                Some(())
            }
            Fact::Answered { site } => {
                let at = self.take_from_agenda(site)?;
                self.finish(at, Ok(None));
                Some(())
            }
            Fact::Reruns { earlier, .. } => self.earlier.replace(earlier.clone()).is_none().then_some(()),
            Fact::Inherited(legacy) => {
                (self.cancelled_by, self.legacy) = (legacy.cancelled_by.clone(), Some(legacy.clone()));
                Some(())
            }
            Fact::Kept { site, place } => self.kept(site, place, when),
            Fact::Received(message) => {
                self.messages_read += 1;
                // A message about something that is over, or that the journal never held, only wakes the run.
                match message {
                    Message::WaitClosed { id, closed } => self.wait_closed(*id, Some(closed)),
                    Message::ChildEnded { id, lifecycle } => self.child_ended(*id, lifecycle),
                    Message::Room { .. } => None,
                }
                .or(Some(()))
            }
        }
    }

    /// A site in backoff joins the agenda by the clock, which a fold does not have.
    fn take_from_agenda(&mut self, site: &Site) -> Option<At> {
        let at = self.locate(site)?;
        let retry = match self.calls.get(&at).map(|call| &call.phase) {
            Some(Phase::Backoff(due)) => self.retries.remove(&(*due, at)),
            _ => false,
        };
        (self.agenda.remove(&at) || retry).then_some(at)
    }

    pub fn locate(&self, site: &Site) -> Option<At> {
        match &self.conversation {
            Some(conversation) => conversation.locate(site),
            None => Some(At { node: self.program.workflow.find(&site.node)?, item: site.item }),
        }
    }

    pub fn site(&self, at: At) -> Site {
        match self.conversation {
            Some(_) => Conversation::site(at),
            None => Site { node: self.program.workflow[at.node].id.clone(), item: at.item },
        }
    }

    /// What a site is for, if the run is an agent.
    pub fn role(&self, at: At) -> Option<Role> {
        Some(self.conversation.as_ref()?.role(at))
    }

    pub fn work(&self, node: NodeIndex) -> Option<&Work> {
        match &self.program.workflow[node].kind {
            NodeKind::Work(work) => Some(work),
            _ => None,
        }
    }

    /// The name of the tool that a site calls.
    pub fn tool(&self, at: At) -> Option<&str> {
        if let Some(conversation) = &self.conversation {
            return Some(&conversation.call(at)?.name);
        }
        match &self.work(at.node)?.by {
            Worker::Tool(tool) => Some(&tool.name),
            _ => None,
        }
    }

    /// What an ending now would leave behind.
    pub fn outstanding(&self) -> Option<Cleanup> {
        let waits = (!self.waits.is_empty() || !self.lookouts.is_empty()).then_some(Cleanup::Waits);
        if self.children.is_empty() { waits } else { Some(Cleanup::Subtree) }
    }

    /// Ends a node, or one item of it.
    fn finish(&mut self, at: At, produced: Produced) {
        self.calls.remove(&at);
        let produced = produced.map_err(|error| RunError { node: Some(self.site(at).to_string()), ..error });
        self.finished.iter_mut().for_each(|finished| finished.push((at, produced.clone())));
        match at.item {
            _ if self.conversation.is_some() => self.agent_site_finished(at, produced),
            Some(item) => self.item_finished(at.node, item, produced),
            None => self.leaf_finished(at.node, produced),
        }
    }
}
