//! Folding a journal into what each of its sites left.

use std::collections::HashMap;
use std::sync::Arc;

use agentic_core::Timestamp;
use agentic_core::journal::{Entry, Fact, Outcome, WaitKind};
use agentic_core::language::NodeIndex;
use agentic_core::legacy::{Bequest, Doubt, Earlier, Left, Legacy};
use agentic_core::registry::{Registry, SideEffects};
use agentic_core::run::{ErrorClass, Run};
use agentic_core::wait::{Message, Verdict};

use super::{Estate, Holdings, places};
use crate::state::{At, Produced, Role, State};
use crate::{Program, Unreadable};

struct Reader<'a> {
    run: &'a Run,
    registry: &'a Registry,
    state: State,
    legacy: Legacy,
    items: HashMap<NodeIndex, Vec<String>>,
}

impl Estate {
    /// Reads the journal of a run that has ended.
    pub fn read(
        program: Arc<Program>,
        run: &Run,
        journal: &[Entry],
        registry: &Registry,
    ) -> Result<Self, Unreadable> {
        let legacy = Legacy { since: run.created_at, cancelled_by: None, places: Default::default() };
        let state = State::new(program.clone());
        let mut reader = Reader { run, registry, state, legacy, items: HashMap::new() };
        for entry in journal {
            for fact in entry.facts().map_err(|_| Unreadable("journal"))? {
                reader.observe(&fact, entry.at).ok_or(Unreadable("journal"))?;
            }
        }
        let Reader { state, legacy, .. } = reader;
        Ok(match &state.earlier {
            // A root that was never let in must not leave its caller's cut behind for the next caller.
            Some(Earlier { id, from }) if state.legacy.is_none() => Self::Deferred(Earlier {
                id: *id,
                from: run.lineage.as_ref().map_or(Vec::new(), |_| from.clone()),
            }),
            _ => Self::Own(Holdings {
                program,
                complete: run.result().is_some_and(|result| result.partial_reason.is_none()),
                in_flight: state.in_flight().next().is_some(),
                legacy: Legacy { cancelled_by: state.cancelled_by.clone(), ..legacy },
            }),
        })
    }
}

impl Reader<'_> {
    fn bequest(&mut self, at: At) -> Option<&mut Bequest> {
        let site = self.state.site(at);
        let place = match self.items.get(&at.node) {
            Some(items) => items.get(at.item? as usize)?.clone(),
            None => site.to_string(),
        };
        let bequest = self.legacy.places.entry(place).or_default();
        bequest.site = site;
        Some(bequest)
    }

    fn observe(&mut self, fact: &Fact, when: Timestamp) -> Option<()> {
        // These are read first, because the fact may end its wait or its turn.
        let (wait, closed) = match fact {
            Fact::DelayEnded { id } => (self.state.waits.get(id).cloned(), None),
            Fact::Received(Message::WaitClosed { id, closed }) => {
                (self.state.waits.get(id).cloned(), Some(closed))
            }
            _ => (None, None),
        };
        let at = fact.site().and_then(|site| self.state.locate(site)).or(wait.as_ref().and_then(|it| it.at));
        let role = at.and_then(|at| self.state.role(at));
        self.state.finished = Some(Vec::new());
        self.state.apply(fact, when)?;
        let finished = self.state.finished.take()?;
        let stopped = self.state.conversation.as_ref().is_some_and(|it| it.stop.is_some());

        match fact {
            Fact::Inherited(legacy) => self.legacy = Legacy::clone(legacy),
            Fact::Forked { site, .. } if let Some(work) = self.state.work(at?.node) => {
                let list = work.input.find(&|it| self.state.found(&self.run.input, it)).ok()?;
                self.items.insert(at?.node, places(&site.node, list.as_array()?));
            }
            // It is in the legacy already, though an item may have moved.
            Fact::Kept { .. } => return self.bequest(at?).map(drop),
            Fact::CallBegun { repeatable, .. } => self.begun(at?, *repeatable)?,
            Fact::CallSettled { outcome, .. } => match outcome {
                Outcome::Output(_) => {}
                Outcome::Reply(reply) => {
                    self.bequest(at?)?.work = (!stopped).then(|| Left::Reply(reply.clone()))
                }
                Outcome::Error(_) => self.bequest(at?)?.work = None,
                _ => self.doubt(at?, self.state.calls.get(&at?)?.doubt.clone())?,
            },
            // A turn that stopped its agent would stop the rerun too, so the model gets it again.
            Fact::Failed { .. } if role == Some(Role::Answer) => {
                if stopped {
                    self.bequest(at?.node.into())?.work = None;
                }
                return Some(());
            }
            Fact::ChildStarted { id, .. } => {
                let run = Earlier { id: *id, from: Vec::new() };
                self.bequest(at?)?.work = Some(Left::Child { run, succeeded: false });
            }
            _ => {}
        }
        if let Some((wait, at)) = wait.zip(at) {
            match (wait.kind, closed.map(|it| &it.verdict)) {
                (WaitKind::UnknownEffect, Some(Verdict::Retry)) => self.doubt(at, None)?,
                (WaitKind::UnknownEffect, Some(Verdict::Failed)) => self.bequest(at)?.work = None,
                (WaitKind::Node | WaitKind::Event | WaitKind::Delay, _) => {
                    let passed = finished.iter().all(|(_, produced)| produced.is_ok());
                    let bequest = self.bequest(at)?;
                    bequest.work = passed.then(|| Left::Waited(wait.kind, closed.cloned()));
                    bequest.arguments = wait.shown;
                }
                _ => {}
            }
        }
        finished.into_iter().for_each(|(at, produced)| self.finished(at, produced));
        Some(())
    }

    /// Until the journal says how an attempt went, it may have done anything.
    fn begun(&mut self, at: At, repeatable: bool) -> Option<()> {
        let call = self.state.calls.get(&at)?;
        let reads = |tool: &&str| {
            repeatable
                && self.registry.tools.get(*tool).is_some_and(|it| it.side_effects == SideEffects::Read)
        };
        let doubt = Some(Doubt { cause: "its run ended first".into(), repeatable });
        *self.bequest(at)? = Bequest {
            site: self.state.site(at),
            arguments: Some(call.arguments.clone()),
            effect: self.state.tool(at).filter(|tool| !reads(tool)).map(String::from),
            work: Some(Left::Unsettled { key: self.state.key(self.run.id, at), doubt }),
            failure: None,
        };
        Some(())
    }

    fn doubt(&mut self, at: At, now: Option<Doubt>) -> Option<()> {
        if let Some(Left::Unsettled { doubt, .. }) = &mut self.bequest(at)?.work {
            *doubt = now;
        }
        Some(())
    }

    fn finished(&mut self, at: At, produced: Produced) {
        let refs = self.state.refs.get(&at).cloned().unwrap_or_default();
        // A wide node has no place of its own.
        let Some(bequest) = self.bequest(at) else { return };
        match (&mut bequest.work, produced) {
            (Some(Left::Child { succeeded, .. }), Ok(_)) => *succeeded = true,
            (Some(Left::Unsettled { .. }), Ok(Some(output))) => {
                bequest.work = Some(Left::Output(output, refs))
            }
            (_, Err(error)) if error.class == ErrorClass::Business => bequest.failure = Some(error),
            _ => {}
        }
        // A partial child that the walk went past is work left to do, and no failure.
        if at.item.is_none() && self.state.outputs.contains_key(&at.node) {
            self.bequest(at).into_iter().for_each(|bequest| bequest.failure = None);
        }
    }
}
