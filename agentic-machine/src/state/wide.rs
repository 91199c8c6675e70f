//! A wide node: one call or child for each item of a list, a few at a time, gathered in the list's order.

use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use agentic_core::language::{NodeIndex, Worker};
use agentic_core::run::{ErrorClass, RunError};
use agentic_core::{Bounded, RunId, json, limits};
use serde_json::{Map, Value, json};

use super::steps::{Tally, error_json};
use super::{At, Produced, Progress, State};

#[derive(Debug)]
pub(crate) struct Wide {
    items: Vec<Option<Produced>>,
    /// How many items have been let in, and how many of those have yet to finish.
    entered: u32,
    open: u32,
    /// The gravest error that is not a business error, and of those the earliest.
    stop: Option<(ErrorClass, Reverse<u32>)>,
    /// A wide tool has none.
    brood: Option<Brood>,
    /// No fact holds it: it follows from outputs that no longer change, and is worked out when first wanted.
    pub feed: OnceLock<Result<Feed, RunError>>,
}

/// The children of a wide node.
#[derive(Debug)]
pub(super) struct Brood {
    pub run_ids: Vec<Option<RunId>>,
    pub any_partial: bool,
}

/// The list of a wide node, and its `with`.
#[derive(Debug)]
pub(crate) struct Feed {
    pub items: Vec<Value>,
    pub shared: Map<String, Value>,
    /// In a rerun, each item's place in the legacy.
    pub places: Vec<String>,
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

    pub(super) fn brood(&mut self, node: NodeIndex) -> Option<&mut Brood> {
        match &mut self.progress[node.0] {
            Progress::Wide(wide) => wide.brood.as_mut(),
            _ => None,
        }
    }

    pub(super) fn fanned_out(&mut self, node: NodeIndex, width: u32, concurrency: u32, by: &Worker) {
        let entered = width.min(concurrency);
        self.agenda.extend((0..entered).map(|item| At { node, item: Some(item) }));
        let brood = (!matches!(by, Worker::Tool(_)))
            .then(|| Brood { run_ids: vec![None; width as usize], any_partial: false });
        let (items, feed) = (vec![None; width as usize], OnceLock::new());
        let wide = Wide { items, entered, open: entered, stop: None, brood, feed };
        self.progress[node.0] = Progress::Wide(Box::new(wide));
        self.gather_if_done(node);
    }

    pub(super) fn item_finished(&mut self, node: NodeIndex, item: u32, produced: Produced) {
        let Progress::Wide(wide) = &mut self.progress[node.0] else { return };
        let class =
            produced.as_ref().err().map(|error| error.class).filter(|&class| class != ErrorClass::Business);
        wide.stop = wide.stop.max(class.map(|class| (class, Reverse(item))));
        wide.items[item as usize] = Some(produced);
        // However a child ends, its siblings go on.
        if (wide.stop.is_none() || wide.brood.is_some()) && (wide.entered as usize) < wide.items.len() {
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
        let brood = wide.brood.take();
        let stop = wide.stop.and_then(|(_, Reverse(first))| {
            if brood.is_none() {
                items.truncate(first as usize + 1);
            }
            items.get(first as usize)?.clone().err()
        });
        self.tallies.insert(node, Tally::new(items.iter().filter(|item| item.is_err()).count()));
        let produced = match (stop, envelope(&items, brood.as_ref())) {
            (Some(error), _) if error.class == ErrorClass::Platform => Err(error),
            // A child's output has a fixed limit, which the proof of the workflow's state has counted.
            (_, envelope) if brood.is_none() && json::size(&envelope.value) > limits::ENVELOPE_BYTES => {
                self.tallies.remove(&node);
                let message =
                    format!("the items' results come to more than {} bytes", limits::ENVELOPE_BYTES);
                Err(RunError::business("fanout_output_too_large", message))
            }
            (Some(ceiling), envelope) => {
                // The items are kept, unless a ceiling stopped every one before it had done anything.
                let stopped =
                    |item: &Produced| item.as_ref().is_err_and(|it| it.class == ErrorClass::Ceiling);
                let did_something = brood.is_some_and(|it| it.any_partial) || !items.iter().all(stopped);
                self.outputs.extend(did_something.then(|| (node, Arc::new(envelope))));
                Err(ceiling)
            }
            (None, envelope) => Ok(Some(Arc::new(envelope))),
        };
        self.finish(node.into(), produced);
    }
}

fn envelope(items: &[Produced], brood: Option<&Brood>) -> Bounded {
    let wrap = |(position, item): (usize, &Produced)| {
        let mut wrapped = match item {
            Ok(output) => json!({"ok": true, "data": output.as_ref().map_or(&Value::Null, |it| &it.value)}),
            Err(error) => json!({"ok": false, "error": error_json(error)}),
        };
        if let Some(brood) = brood {
            wrapped["run_id"] = json!(brood.run_ids[position]);
        }
        wrapped
    };
    let truncated = items.iter().flatten().flatten().any(|output| output.truncated);
    Bounded { value: items.iter().enumerate().map(wrap).collect(), truncated }
}
