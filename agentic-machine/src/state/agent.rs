//! An agent's conversation. Turn N has the sites `brief-N`, `turn-N` for the model, and `turn-N/I`
//! for each call that the model asks for. A turn with no call has its answer at `turn-N/0`.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use agentic_core::conversation::{Message, Reply, ToolCall, ToolResult};
use agentic_core::journal::{Site, WaitKind};
use agentic_core::language::NodeIndex;
use agentic_core::legacy::Left;
use agentic_core::registry::SideEffects;
use agentic_core::run::{ErrorClass, PartialReason, RunError};
use agentic_core::{Digest, Timestamp, json};
use serde_json::Value;

use super::{At, Produced, State};
use crate::program::Agent;

/// A segment ends at the first turn boundary after this long.
const SEGMENT: Duration = Duration::from_secs(90);
/// How often an answer that fails its schema goes back to the model.
const REPAIRS: u32 = 2;

/// What one of an agent's sites is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Brief,
    Turn,
    Call(usize),
    Answer,
}

/// One call of the current turn.
#[derive(Debug)]
struct Asked {
    effects: Option<SideEffects>,
    /// The hash of a send's tool and arguments.
    send: Option<Digest>,
    entered: bool,
    result: Option<ToolResult>,
}

#[derive(Debug, Default)]
pub(crate) struct Conversation {
    /// The current turn, from one.
    pub turn: u32,
    /// How many turns came from an earlier run.
    pub kept_turns: u32,
    /// The first message. It comes from the run's input and from no fact, so the first turn makes it.
    pub opening: OnceLock<Arc<Message>>,
    /// All the others.
    pub messages: Vec<Arc<Message>>,
    /// The system block with the latest brief, if there is one.
    pub briefed: Option<Arc<str>>,
    pub last_reply: Option<Arc<Reply>>,
    /// The input that the provider last counted, and at most how many tokens have been added since.
    pub counted: Option<u64>,
    pub uncounted: u64,
    pub segments: u32,
    /// When the current segment began, unless a wait has ended it.
    segment_began: Option<Timestamp>,
    asked: Vec<Asked>,
    /// The first success or rejection of each send.
    sent: HashMap<Digest, ToolResult>,
    /// The sends that the last fact answered from `sent`. They have no fact of their own to draw a span from.
    pub repeats: Vec<(At, ToolCall, ToolResult)>,
    repairs: u32,
    pub answered: bool,
    /// Why nothing more may begin.
    pub stop: Option<RunError>,
}

impl Conversation {
    fn at(&self, role: Role) -> At {
        let (node, item) = (2 * self.turn as usize, |item| Some(item as u32));
        match role {
            Role::Brief => NodeIndex(node).into(),
            Role::Turn => NodeIndex(node + 1).into(),
            Role::Call(position) => At { node: NodeIndex(node + 1), item: item(position) },
            Role::Answer => At { node: NodeIndex(node + 1), item: item(0) },
        }
    }

    pub fn role(&self, at: At) -> Role {
        match at.item {
            None if at.node.0.is_multiple_of(2) => Role::Brief,
            None => Role::Turn,
            Some(_) if self.asked.is_empty() => Role::Answer,
            Some(position) => Role::Call(position as usize),
        }
    }

    pub fn site(at: At) -> Site {
        let word = if at.node.0.is_multiple_of(2) { "brief" } else { "turn" };
        Site { node: format!("{word}-{}", at.node.0 / 2).into(), item: at.item }
    }

    /// Only the current turn has sites, since a turn begins once the last is over.
    pub fn locate(&self, site: &Site) -> Option<At> {
        let places = [Role::Brief, Role::Turn].map(|role| At { item: site.item, ..self.at(role) });
        places.into_iter().find(|&at| Self::site(at) == *site)
    }

    pub fn call(&self, at: At) -> Option<&ToolCall> {
        let Role::Call(position) = self.role(at) else { return None };
        self.last_reply.as_ref()?.calls.get(position)
    }

    /// Whether this is a write or a send that must wait for an earlier one. Reads run together.
    pub fn is_behind(&self, position: usize) -> bool {
        let open = |it: &Asked| it.result.is_none() && it.effects != Some(SideEffects::Read);
        self.asked.get(position).is_some_and(open) && self.asked[..position].iter().any(open)
    }

    /// Whether a turn that began now would begin a segment.
    pub fn begins_segment(&self, now: Timestamp) -> bool {
        self.segment_began.is_none_or(|began| now >= began + SEGMENT)
    }

    pub(super) fn turn_begun(&mut self, when: Timestamp) {
        if self.begins_segment(when) {
            (self.segments, self.segment_began) = (self.segments + 1, Some(when));
        }
    }

    pub(super) fn waited(&mut self) {
        self.segment_began = None;
    }

    fn push(&mut self, message: Message) {
        self.uncounted += json::size(&message) as u64;
        self.messages.push(Arc::new(message));
    }

    /// Of two reasons to stop, the graver stands, and else the first.
    fn halt(&mut self, error: RunError) {
        self.stop.take_if(|earlier| earlier.class < error.class);
        self.stop.get_or_insert(error);
    }

    /// Moves to the next turn, and answers its first site.
    pub(super) fn next_turn(&mut self, agent: &Agent) -> At {
        self.turn += 1;
        self.asked.clear();
        let stale = self.turn == 1 || (agent.context.refresh_on_resume && self.segment_began.is_none());
        self.at(if stale && agent.sources().next().is_some() { Role::Brief } else { Role::Turn })
    }

    /// The sites that can now be decided. A send that repeats an earlier one waits to see how that went.
    fn release(&mut self, agent: &Agent) -> Vec<At> {
        let (mut released, calls) = (Vec::new(), self.last_reply.iter().flat_map(|reply| &reply.calls));
        for (position, call) in calls.enumerate() {
            let (earlier, [asked, ..]) = self.asked.split_at_mut(position) else { break };
            let is_twin = |it: &Asked| it.result.is_none() && it.send.is_some() && it.send == asked.send;
            if asked.entered || earlier.iter().any(is_twin) {
                continue;
            }
            asked.entered = true;
            match asked.send.and_then(|send| self.sent.get(&send)) {
                Some(first) => {
                    let result = ToolResult { id: call.id.clone(), ..first.clone() };
                    asked.result = Some(result.clone());
                    self.repeats.push((self.at(Role::Call(position)), call.clone(), result));
                }
                None => released.push(Role::Call(position)),
            }
        }
        if self.stop.is_none() && self.asked.iter().all(|it| it.result.is_some()) {
            let results = self.asked.drain(..).filter_map(|it| it.result).collect();
            self.push(Message::Results(results));
            return vec![self.next_turn(agent)];
        }
        released.into_iter().map(|role| self.at(role)).collect()
    }

    fn replied(&mut self, agent: &Agent, reply: &Arc<Reply>, lowered: bool) -> Vec<At> {
        if let Some(usage) = reply.usage {
            (self.counted, self.uncounted) = (Some(usage.all_input_tokens()), usage.output_tokens.into());
        }
        self.push(Message::Model(reply.clone()));
        self.last_reply = Some(reply.clone());
        if reply.cut && lowered {
            let why = "the model's reply was cut at what the budget had left";
            self.halt(RunError::ceiling(PartialReason::BudgetExhausted, "budget_exhausted", why));
            return Vec::new();
        }
        self.asked = Vec::from_iter(reply.calls.iter().map(|call| {
            let effects = agent.tool(&call.name).map(|tool| tool.side_effects);
            let text = (effects == Some(SideEffects::Send) && !reply.cut).then_some(&call.arguments);
            let arguments = text.and_then(|text| json::parse(text).ok());
            let send = arguments.map(|it| Digest::of(format!("{} {}", call.name, json::canonical(it))));
            Asked { effects, send, entered: false, result: None }
        }));
        if reply.calls.is_empty() { vec![self.at(Role::Answer)] } else { self.release(agent) }
    }

    fn finished(&mut self, agent: &Agent, at: At, produced: Produced) -> Option<Vec<At>> {
        let text =
            |value: &Value| value.as_str().map_or_else(|| json::canonical(value.clone()), String::from);
        let produced = produced.map(|output| output.map(|output| text(&output.value)).unwrap_or_default());
        match (self.role(at), produced) {
            (Role::Brief, Ok(brief)) => {
                self.uncounted += brief.len() as u64;
                self.briefed = Some(agent.system_with(&brief));
                return Some(vec![self.at(Role::Turn)]);
            }
            (Role::Answer, Ok(_)) => self.answered = true,
            (Role::Answer, Err(error)) if error.class == ErrorClass::Business && self.repairs < REPAIRS => {
                self.repairs += 1;
                self.push(Message::User(format!("{}. Answer again, with the JSON alone.", error.message)));
                return Some(vec![self.next_turn(agent)]);
            }
            (Role::Call(_), Err(error)) if error.class != ErrorClass::Business => self.halt(error),
            (Role::Call(position), produced) => {
                let (call, failed) = (self.call(at)?, produced.is_err());
                let is_final = produced.as_ref().err().is_none_or(|error| error.code == "approval_rejected");
                let content = produced.unwrap_or_else(|error| format!("Error {error}"));
                let result = ToolResult { id: call.id.clone(), name: call.name.clone(), content, failed };
                let asked = self.asked.get_mut(position)?;
                self.sent.extend(asked.send.filter(|_| is_final).map(|send| (send, result.clone())));
                asked.result = Some(result);
                return Some(self.release(agent));
            }
            (_, produced) => self.halt(produced.err()?),
        }
        None
    }
}

impl State {
    pub(super) fn replied(&mut self, at: At, reply: &Arc<Reply>) -> Option<()> {
        let (agent, conversation) = (self.program.agent.as_ref()?, self.conversation.as_mut()?);
        let limit = self.calls.remove(&at)?.arguments["max_output_tokens"].as_u64()?;
        self.agenda.extend(conversation.replied(agent, reply, limit < agent.max_output_tokens.into()));
        Some(())
    }

    /// The kept turns are one stretch, which ends as if at a wait. So the first new turn begins a segment.
    pub(super) fn reply_kept(&mut self, reply: &Arc<Reply>, when: Timestamp) -> Option<()> {
        let next = self.bequest(&format!("turn-{}", self.conversation.as_ref()?.turn + 1));
        let goes_on = next.is_some_and(|it| matches!(it.work, Some(Left::Reply(_))));
        let (agent, conversation) = (self.program.agent.as_ref()?, self.conversation.as_mut()?);
        conversation.kept_turns += 1;
        conversation.segment_began = goes_on.then_some(when);
        self.agenda.extend(conversation.replied(agent, reply, false));
        Some(())
    }

    pub(super) fn agent_site_finished(&mut self, at: At, produced: Produced) {
        if let (Some(agent), Some(conversation)) = (&self.program.agent, &mut self.conversation) {
            self.agenda.extend(conversation.finished(agent, at, produced).into_iter().flatten());
        }
    }

    /// Whether some call is in flight, or has an effect that a person must yet look into.
    pub fn has_unsettled_call(&self) -> bool {
        self.in_flight().next().is_some()
            || self.calls.values().any(|call| call.needs_a_person())
            || self.waits.values().any(|wait| wait.kind == WaitKind::UnknownEffect)
    }
}
