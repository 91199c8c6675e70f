//! A worker that comes late finds the same tick as one that comes on time, so both use one start key.

use std::time::Duration;

use agentic_core::Timestamp;
use agentic_core::reader::Report;
use agentic_definitions::{Firing, Trigger};
use serde_json::json;

use super::*;

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_latest_tick_is_the_same_until_the_next(
        cron in prop::sample::select(vec!["30 2 * * *", "0 0 * * *", "15 1,2,3 * * *", "*/20 * * * *", "45 23 * * 6", "0 */2 * * *"]),
        // Each zone, two days before its clocks change.
        (zone, eve) in prop::sample::select(vec![
            ("Europe/Berlin", "2030-03-29"), ("Europe/Berlin", "2030-10-25"), ("America/Santiago", "2030-04-05"),
            ("America/Santiago", "2030-09-06"), ("Australia/Lord_Howe", "2030-04-05"), ("Australia/Lord_Howe", "2030-10-04"),
        ]),
        lateness in 0.0..1.0f64,
    ) {
        let trigger = Report::strict(&json!({"name": "t", "definition": "d", "cron": cron, "timezone": zone}), Trigger::read).unwrap();
        let Firing::Tick(schedule, _) = trigger.firing else { panic!("it has a cron") };
        let eve: Timestamp = format!("{eve}T00:00:00Z").parse().unwrap();
        let mut tick = schedule.next(eve).unwrap();
        while tick < eve + Duration::from_secs(3 * 24 * 3600) {
            let next = schedule.next(tick).unwrap();
            prop_assert!(next > tick);
            prop_assert_eq!(schedule.latest(tick + next.since(tick).mul_f64(lateness)), Some(tick));
            tick = next;
        }
    }
}
