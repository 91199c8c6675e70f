//! An agent's loop: its brief, its model's turns, the calls that they ask for, and its answer.

use std::sync::Arc;

use agentic_core::conversation::{Message, Prompt, Reply};
use agentic_core::journal::{Fact, Site};
use agentic_core::limits::{LEAST_OUTPUT_TOKENS, PAYLOAD_BYTES};
use agentic_core::registry::Retry;
use agentic_core::run::{ErrorClass, PartialReason, RunError, RunResult, Transition};
use agentic_core::{Money, bound, head, json};
use serde_json::{Value, json};

use super::call::Asker;
use super::{Decided, Decider, Halt, contract};
use crate::program::Agent;
use crate::state::{At, Conversation, Role};
use crate::{Attempt, Callee};

/// What a provider may add to a prompt by itself, such as its own words on how to call tools.
const FRAMING_TOKENS: u64 = 1024;

fn limit_reached(code: &str, message: String) -> RunError {
    RunError::ceiling(PartialReason::LimitReached, code, message)
}

/// `input.text`, followed by the other keys as JSON.
pub(crate) fn first_message(input: &Value) -> String {
    let mut rest = input.as_object().cloned().unwrap_or_default();
    match input["text"].as_str().filter(|text| !text.trim().is_empty()) {
        Some(text) if rest.len() == 1 => text.to_owned(),
        Some(text) => {
            rest.remove("text");
            format!("{text}\n\n{}", json::canonical(rest.into()))
        }
        None => json::canonical(input.clone()),
    }
}

fn parse(text: &str) -> Result<Value, String> {
    let value = json::parse(text).map_err(|error| format!("not JSON: {error}"))?;
    json::fault(&value).map_or(Ok(value), |fault| Err(format!("JSON that {fault}")))
}

/// The output that a turn with no call gives.
fn answer(agent: &Agent, reply: &Reply) -> Result<Value, RunError> {
    let invalid = |why| RunError::business("output_invalid", format!("the answer {why}"));
    let Some(schema) = &agent.output_schema else {
        let (output, cut) =
            (json!({"text": reply.text}), "the model's answer was cut at its `max_output_tokens`");
        return match json::size(&output) {
            _ if reply.cut => Err(limit_reached("max_output_tokens", cut.into())),
            0..=PAYLOAD_BYTES => Ok(output),
            _ => Err(limit_reached("output_too_large", format!("the answer is over {PAYLOAD_BYTES} bytes"))),
        };
    };
    if reply.cut {
        return Err(invalid("was cut off by the output limit".into()));
    }
    let text = reply.text.trim();
    let fenced = text.strip_prefix("```").and_then(|text| text.strip_suffix("```"));
    let text = fenced.map_or(text, |text| text.trim_start_matches("json"));
    let output = parse(text).map_err(|why| invalid(format!("is {why}")))?;
    schema.check(&output).map_err(|why| invalid(format!("does not fit its schema: {why}")))?;
    if json::size(&output) > PAYLOAD_BYTES {
        return Err(invalid(format!("is over {PAYLOAD_BYTES} bytes")));
    }
    Ok(output)
}

/// As much of a text as a run's output holds.
fn text_so_far(text: &str) -> Value {
    let escapes = json::size(&json!({ "text": text })) - text.len();
    json!({"text": head(text, PAYLOAD_BYTES.saturating_sub(escapes)).as_deref().unwrap_or(text)})
}

impl Decider<'_, '_> {
    fn conversation(&self) -> Result<&Conversation, RunError> {
        self.machine.state.conversation.as_deref().ok_or_else(|| contract("the run is no agent"))
    }

    fn last_reply(&self) -> Result<Arc<Reply>, RunError> {
        self.conversation()?.last_reply.clone().ok_or_else(|| contract("the model has not replied"))
    }

    pub(super) fn decide_for_agent(&mut self, at: At, site: Site, agent: &Agent) -> Decided {
        match self.conversation()?.role(at) {
            Role::Brief => self.brief(at, site, agent),
            Role::Turn => self.turn(at, site, agent),
            Role::Call(position) => self.asked_call(at, site, agent, position),
            Role::Answer => {
                self.answer = Some(answer(agent, &*self.last_reply()?)?);
                Ok(Fact::Answered { site })
            }
        }
    }

    fn attempt(&self, at: At) -> u32 {
        self.machine.state.calls.get(&at).map_or(0, |call| call.attempts) + 1
    }

    /// The attempts of one turn count once.
    fn check_turn(&self, at: At) -> Result<(), RunError> {
        self.check_time()?;
        let (conversation, ceilings) = (self.conversation()?, self.ceilings);
        if self.attempt(at) > 1 {
            Ok(())
        } else if conversation.turn - conversation.kept_turns > ceilings.max_agent_turns {
            Err(limit_reached(
                "max_agent_turns",
                format!("the run has had its {} turns", ceilings.max_agent_turns),
            ))
        } else if conversation.begins_segment(self.env.now) && conversation.segments >= ceilings.max_segments
        {
            Err(limit_reached(
                "max_segments",
                format!("the run has had its {} segments", ceilings.max_segments),
            ))
        } else {
            Ok(())
        }
    }

    fn begin(
        &mut self,
        at: At,
        site: Site,
        callee: Callee,
        arguments: Value,
        (reserved, limited): (Money, Option<String>),
    ) -> Fact {
        let (number, idempotency_key) = (self.attempt(at), self.machine.state.key(self.machine.run.id, at));
        self.machine.step.calls.push(Attempt {
            site: site.clone(),
            callee,
            number,
            idempotency_key,
            limited,
        });
        Fact::CallBegun { site, arguments: Some(Arc::new(arguments)), repeatable: true, reserved }
    }

    fn brief(&mut self, at: At, site: Site, agent: &Agent) -> Decided {
        if let Some(decided) = self.back_off(at, &site, Retry::default()) {
            return decided;
        }
        self.check_turn(at)?;
        let sources = Vec::from_iter(agent.sources().cloned());
        let names = json!({"sources": Vec::from_iter(sources.iter().map(|source| &source.name))});
        let (input, max_bytes) = (Arc::new(self.machine.run.input.clone()), agent.context.max_bytes);
        Ok(self.begin(at, site, Callee::Context { sources, input, max_bytes }, names, (Money::ZERO, None)))
    }

    fn turn(&mut self, at: At, site: Site, agent: &Agent) -> Decided {
        let spec = agent.model(self.env.registry).ok_or_else(|| contract("the worker lacks the model"))?;
        if let Some(decided) = self.back_off(at, &site, spec.retry) {
            return decided;
        }
        self.check_turn(at)?;

        // Input that the provider has not counted yet is reserved at one token a byte.
        let conversation = self.conversation()?;
        let opening = || Arc::new(Message::User(first_message(&self.machine.run.input)));
        let first = conversation.opening.get_or_init(opening).clone();
        let first_bytes = if let Message::User(text) = &*first { text.len() } else { 0 };
        let unseen = || (agent.system.len() + json::size(&*agent.tools) + first_bytes) as u64;
        let input =
            conversation.counted.unwrap_or_else(|| unseen() + FRAMING_TOKENS) + conversation.uncounted;
        let mut output = agent.max_output_tokens;
        if !spec.price.worst_case(input, output).is_zero() {
            let affordable = spec.price.output_within(self.funds_to_reserve()?.unspent(self.budget()), input);
            // Less than this is no use, so the reservation is left too large, and is refused.
            output = output.min(affordable.max(LEAST_OUTPUT_TOKENS));
        }
        let reserved = spec.price.worst_case(input, output);
        let limited = self.make_way(reserved, spec.rate_limit, || spec.name())?;

        let conversation = self.conversation()?;
        let prompt = Prompt {
            model: agent.model.clone(),
            max_output_tokens: output,
            system: conversation.briefed.as_ref().unwrap_or(&agent.system).clone(),
            messages: [first].into_iter().chain(conversation.messages.iter().cloned()).collect(),
            tools: agent.tools.clone(),
            output_schema: agent.output_schema.clone().map(Value::from),
        };
        if self.attempt(at) == 1 && conversation.begins_segment(self.env.now) && conversation.segments > 0 {
            let from = conversation.segments - 1;
            self.machine.transition(Transition::AdvanceSegment { from }, self.env.now);
        }
        Ok(self.begin(
            at,
            site,
            Callee::Model(Box::new(prompt)),
            json!({"max_output_tokens": output}),
            (reserved, limited),
        ))
    }

    fn asked_call(&mut self, at: At, site: Site, agent: &Agent, position: usize) -> Decided {
        let reply = self.last_reply()?;
        let call = reply.calls.get(position).ok_or_else(|| contract("the model made no such call"))?;
        let refuse = |code, why: String| Halt::Fail(RunError::business(code, why));
        if reply.cut {
            let why = "the output limit cut the turn off, so none of its calls ran; write less";
            return Err(refuse("invalid_input", why.into()));
        }
        if agent.tool(&call.name).is_none() {
            return Err(refuse("unknown_tool", format!("there is no tool `{}`", call.name)));
        }
        let arguments = |_: &Self| {
            parse(&call.arguments)
                .map_err(|why| RunError::business("invalid_input", format!("the arguments are {why}")))
        };
        let asker = Asker::Model { behind: self.conversation()?.is_behind(position) };
        self.call(at, site, &call.name, asker, arguments)
    }

    /// An agent has done something once a turn has settled. Any stop lets calls in flight settle.
    pub(super) fn agent_ending(&mut self, agent: &Agent) -> Option<Result<RunResult, RunError>> {
        let (checked, conversation) = (self.answer.take(), self.conversation().ok()?);
        let (output, partial_reason) = match (&conversation.stop, &conversation.last_reply) {
            (None, Some(reply)) if conversation.answered => {
                (checked.map_or_else(|| answer(agent, reply), Ok), None)
            }
            (None, _) => return None,
            _ if self.machine.state.has_unsettled_call() => return None,
            (Some(stop), Some(reply)) if stop.class == ErrorClass::Ceiling => {
                let so_far = if agent.output_schema.is_some() { json!({}) } else { text_so_far(&reply.text) };
                (Ok(so_far), stop.partial_reason)
            }
            (Some(error), _) => return Some(Err(error.clone())),
        };
        let summary = match &conversation.stop {
            Some(stop) => stop.message.clone(),
            None => format!("answered in turn {}", conversation.turn),
        };
        Some(output.map(|output| self.result(summary, bound(output, PAYLOAD_BYTES), partial_reason)))
    }
}
