//! The same, with Temporal as the scheduler and as one more thing to crash.

use super::Fault::*;
use super::*;

#[tokio::test]
async fn no_run_is_lost_stuck_or_doubled_by_crashes_of_workers_and_of_temporal() {
    let faults = [Kill, Freeze, Kill, CutConnections, Kill, CrashTemporal];
    come_through(&faults, setting("CRASH_RUNS", 60), Duration::from_secs(1), Some(DevServer::start().await))
        .await;
}
