//! A wide tool: one call for each item of a list, a few at a time, gathered in the list's order.

use std::cmp::Reverse;
use std::sync::Arc;

use agentic_core::language::NodeIndex;
use agentic_core::run::{ErrorClass, RunError};
use agentic_core::{Bounded, json, limits};
use serde_json::{Value, json};

use super::{At, Produced, Progress, State};

#[derive(Debug)]
pub(crate) struct Wide {
    items: Vec<Option<Produced>>,
    /// How many items have been let in, and how many of those have yet to finish.
    entered: u32,
    open: u32,
    /// The gravest error that is not a business error, and of those the earliest.
    stop: Option<(ErrorClass, Reverse<u32>)>,
}

impl State {
    /// Whether a call's result would be thrown away, because another has stopped its node or its agent.
    pub fn is_moot(&self, at: At) -> bool {
        if let Some(conversation) = &self.conversation {
            return conversation.stop.is_some()
                && !self.calls.get(&at).is_some_and(|call| call.needs_a_person());
        }
        match (&self.progress[at.node.0], at.item) {
            (Progress::Wide(wide), Some(item)) => {
                wide.stop.is_some_and(|(class, Reverse(first))| class == ErrorClass::Platform || first < item)
            }
            _ => false,
        }
    }

    pub(super) fn fanned_out(&mut self, node: NodeIndex, width: u32, concurrency: u32) {
        let entered = width.min(concurrency);
        self.agenda.extend((0..entered).map(|item| At { node, item: Some(item) }));
        let wide = Wide { items: vec![None; width as usize], entered, open: entered, stop: None };
        self.progress[node.0] = Progress::Wide(Box::new(wide));
        self.gather_if_done(node);
    }

    pub(super) fn item_finished(&mut self, node: NodeIndex, item: u32, produced: Produced) {
        let Progress::Wide(wide) = &mut self.progress[node.0] else { return };
        let class =
            produced.as_ref().err().map(|error| error.class).filter(|&class| class != ErrorClass::Business);
        wide.stop = wide.stop.max(class.map(|class| (class, Reverse(item))));
        wide.items[item as usize] = Some(produced);
        if wide.stop.is_none() && (wide.entered as usize) < wide.items.len() {
            self.agenda.insert(At { node, item: Some(wide.entered) });
            wide.entered += 1;
        } else {
            wide.open -= 1;
        }
        self.gather_if_done(node);
    }

    fn gather_if_done(&mut self, node: NodeIndex) {
        let Progress::Wide(wide) = &mut self.progress[node.0] else { return };
        if wide.open > 0 {
            return;
        }
        let mut items: Vec<_> = std::mem::take(&mut wide.items).into_iter().map_while(|item| item).collect();
        let stop = wide.stop.and_then(|(_, Reverse(first))| {
            items.truncate(first as usize + 1);
            items.last()?.clone().err()
        });
        let produced = match (stop, envelope(&items)) {
            (Some(error), _) if error.class == ErrorClass::Platform => Err(error),
            (_, envelope) if json::size(&envelope.value) > limits::ENVELOPE_BYTES => {
                let message =
                    format!("the items' results come to more than {} bytes", limits::ENVELOPE_BYTES);
                Err(RunError::business("fanout_output_too_large", message))
            }
            (Some(ceiling), envelope) => {
                // The prefix is kept, unless it holds nothing but the item that met the ceiling.
                self.outputs.extend((items.len() > 1).then(|| (node, Arc::new(envelope))));
                Err(ceiling)
            }
            (None, envelope) => Ok(Some(Arc::new(envelope))),
        };
        self.finish(node.into(), produced);
    }
}

fn envelope(items: &[Produced]) -> Bounded {
    let wrap = |item: &Produced| match item {
        Ok(output) => json!({"ok": true, "data": output.as_ref().map_or(&Value::Null, |it| &it.value)}),
        Err(error) => json!({"ok": false, "error": {"code": error.code, "message": error.message}}),
    };
    let truncated = items.iter().flatten().flatten().any(|output| output.truncated);
    Bounded { value: items.iter().map(wrap).collect(), truncated }
}
