//! The two workflows. Temporal replays them, so a change to the order of their commands needs a patch marker.

use std::time::Duration;

use agentic_runtime::{Next, Ticket};
use serde::{Deserialize, Serialize};
use temporalio_common::RetryPolicy;
use temporalio_macros::{workflow, workflow_methods};
use temporalio_sdk::workflows::select;
use temporalio_sdk::{
    ActivityOptions, CancellableFuture, ContinueAsNewOptions, SyncWorkflowContext, WorkflowContext,
    WorkflowResult,
};

use crate::activities::Activities;

/// A run that is cancelled while parked, or ended by the built-in worker, is never announced. Its
/// workflow finds out after this long.
const LONGEST_SLEEP: Duration = Duration::from_secs(24 * 3600);
/// Temporal requires some limit on an activity, and heartbeats are the real one.
const LONGEST_ACTIVITY: Duration = Duration::from_secs(365 * 24 * 3600);
/// A workflow carries nothing over, so a new history costs less than replaying a long one.
const HISTORY_EVENTS: u32 = 100;

/// How long an activity may go without a heartbeat before Temporal gives it to another worker.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Silence(pub Duration);

impl Silence {
    fn activity(self) -> ActivityOptions {
        let retries =
            RetryPolicy::builder().initial_interval(Duration::from_millis(100)).maximum_interval(self.0 / 2);
        ActivityOptions::with_start_to_close_timeout(LONGEST_ACTIVITY)
            .heartbeat_timeout(self.0)
            .retry_policy(retries.build())
            .build()
    }
}

fn is_long<W>(context: &WorkflowContext<W>) -> bool {
    context.history_length() >= HISTORY_EVENTS || context.continue_as_new_suggested()
}

/// One run: advance it, and sleep until there is more to do.
#[workflow]
#[derive(Default)]
pub(crate) struct Run {
    announced: bool,
}

#[workflow_methods]
impl Run {
    #[run(name = "agentic.run")]
    pub(crate) async fn run(
        context: &mut WorkflowContext<Self>,
        input: (Ticket, Silence),
    ) -> WorkflowResult<()> {
        let (ticket, silence) = input;
        loop {
            context.state_mut(|run| run.announced = false);
            let pause =
                match context.execute_activity(Activities::advance, ticket, silence.activity()).await? {
                    Next::Never => return Ok(()),
                    Next::WhenAnnounced => LONGEST_SLEEP,
                    Next::After(pause) => pause.min(LONGEST_SLEEP),
                };
            if !context.state(|run| run.announced) {
                let mut timer = std::pin::pin!(context.timer(pause));
                select! {
                    _ = timer => {}
                    woken = context.wait_condition(|run| run.announced) => {
                        timer.cancel();
                        woken?;
                    }
                }
            }
            if is_long(context) {
                context.continue_as_new(input, ContinueAsNewOptions::default())?;
            }
        }
    }

    #[signal(name = "due")]
    pub(crate) fn due(&mut self, _: &mut SyncWorkflowContext<Self>) {
        self.announced = true;
    }
}

/// One for each store. It keeps exactly one of the workers announcing due runs.
#[workflow]
#[derive(Default)]
pub(crate) struct Relay;

#[workflow_methods]
impl Relay {
    #[run(name = "agentic.relay")]
    pub(crate) async fn run(context: &mut WorkflowContext<Self>, silence: Silence) -> WorkflowResult<()> {
        loop {
            context.execute_activity(Activities::relay, (), silence.activity()).await?;
            if is_long(context) {
                context.continue_as_new(silence, ContinueAsNewOptions::default())?;
            }
        }
    }
}
