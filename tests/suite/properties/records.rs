use agentic_core::funds::{Account, Budget, Funds, Room, Settlement};
use agentic_core::run::{
    Cancellation, Lifecycle, Run, RunError, RunResult, Source, State, Status, Transition, Waiting, WaitingOn,
};
use agentic_core::{Actor, Ceilings, Digest, Money, OrganizationId, Scopes, Timestamp, WaitId, Word};
use agentic_testkit::conformance::Fixture;
use agentic_tests::{Backend, Database};

use super::*;

/// The eight moves, in the order of [`TABLE`]'s columns.
fn moves(from: u32) -> [Transition; 8] {
    let waiting = Waiting {
        on: WaitingOn::Approval,
        ref_id: Some(WaitId(uuid::Uuid::nil())),
        expires_at: Timestamp::from_micros(9),
    };
    let result = RunResult {
        summary: String::new(),
        output: json!({}),
        refs: Vec::new(),
        truncated: false,
        partial_reason: None,
    };
    let cancellation = Cancellation {
        by: Actor::user(OrganizationId::PLATFORM, "somebody").identity,
        reason: String::new(),
    };
    [
        Transition::Admit,
        Transition::Claim,
        Transition::MarkWaiting(waiting),
        Transition::AdvanceSegment { from },
        Transition::Resume,
        Transition::Succeed(result),
        Transition::Fail(RunError::business("no", "no")),
        Transition::Cancel(cancellation),
    ]
}

const TABLE: [(&str, [&str; 8]); 3] = [
    ("queued", ["-", "running", "waiting", "-", "-", "-", "failed", "cancelled"]),
    ("running", ["-", "running", "waiting", "running", "-", "succeeded", "failed", "cancelled"]),
    ("waiting", ["queued", "running", "waiting", "waiting", "running", "succeeded", "failed", "cancelled"]),
];

/// Any lifecycle that the table can reach.
fn reachable() -> impl Strategy<Value = Lifecycle> {
    prop::collection::vec(prop_oneof![9 => 0..5usize, 1 => 5..8usize], 0..8).prop_map(|path| {
        let step = |it: Lifecycle, (when, which): (usize, &usize)| {
            it.apply(moves(it.segment_index)[*which].clone(), Timestamp::from_micros(when as i64))
                .unwrap_or(it)
        };
        path.iter().enumerate().fold(Lifecycle::QUEUED, step)
    })
}

fn ceilings() -> impl Strategy<Value = Ceilings> {
    (0..9u32, 0..9u32, 0..9u32, 0..9u64, 0..9u64).prop_map(
        |(max_segments, max_agent_turns, max_tool_calls, max_run_duration_s, cents)| Ceilings {
            max_segments,
            max_agent_turns,
            max_tool_calls,
            max_run_duration_s,
            max_cost_cents: Money::cents(cents),
        },
    )
}

fn a_run() -> Run {
    block_on(async {
        let database = Database::new(Backend::Memory).await;
        Fixture::new(database.store.clone(), database.clock.clone()).await.queued().run
    })
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn e019_e020_e101_every_move_follows_the_table_and_none_leaves_an_ending(from in reachable()) {
        let row = TABLE.iter().find(|(status, _)| *status == from.state.status().as_str()).map_or(["-"; 8], |(_, row)| *row);
        let to = moves(from.segment_index).map(|it| from.apply(it, Timestamp::from_micros(99)).map_or("-", |to| to.state.status().as_str()));
        prop_assert_eq!(to, row);
    }

    #[test]
    fn e022_a_runs_clock_starts_once(from in reachable(), which in 0..8usize) {
        let now = Timestamp::from_micros(99);
        if let Some(to) = from.apply(moves(from.segment_index)[which].clone(), now) {
            prop_assert_eq!(to.started_at, from.started_at.or((which == 1).then_some(now)));
        }
    }

    #[test]
    fn e029_e030_a_segment_advances_once_and_forgets_the_wait_before_it(from in reachable()) {
        let (advance, now) = (Transition::AdvanceSegment { from: from.segment_index }, Timestamp::from_micros(99));
        if let Some(to) = from.apply(advance.clone(), now) {
            prop_assert_eq!((to.segment_index, to.resumed_from_wait, &to.state), (from.segment_index + 1, false, &from.state));
            prop_assert_eq!(to.apply(advance, now), None);
        }
        prop_assert!(from.apply(Transition::Resume, now).is_none_or(|to| to.resumed_from_wait && to.state == State::Running));
    }

    #[test]
    fn every_reachable_row_has_its_shape_and_reads_back(lifecycle in reachable()) {
        let run = Run { lifecycle, ..a_run() };
        let (row, waiting) = (json!(run), run.status() == Status::Waiting);
        prop_assert_eq!([!row["waiting_on"].is_null(), !row["waiting_expires_at"].is_null()], [waiting; 2]);
        prop_assert!(waiting || row["waiting_ref_id"].is_null());
        prop_assert_eq!(row["ended_at"].is_null(), run.status().is_live());
        prop_assert_eq!((&row["root_run_id"], &row["parent_run_id"]), (&row["id"], &Value::Null));
        prop_assert_eq!(serde_json::from_value::<Run>(row).unwrap(), run);
    }

    #[test]
    fn a_row_that_breaks_an_invariant_does_not_read(lifecycle in reachable(), which in 0..7usize) {
        let mut row = json!(Run { lifecycle, ..a_run() });
        let (time, id) = (json!("2030-01-01T00:00:00Z"), json!(uuid::Uuid::max()));
        let broken = [("status", json!("paused")), ("waiting_on", json!("event")), ("waiting_ref_id", id.clone()), ("waiting_expires_at", time.clone()),
            ("ended_at", time), ("parent_run_id", id.clone()), ("root_run_id", id)];
        let (column, value) = broken[which].clone();
        prop_assume!(column != "waiting_ref_id" || row["status"] != "waiting");
        row[column] = if row[column].is_null() || matches!(column, "status" | "root_run_id") { value } else { Value::Null };
        prop_assert!(serde_json::from_value::<Run>(row).is_err());
    }

    #[test]
    fn a_start_key_is_a_function_of_its_source_and_delivery_and_nothing_less(a in (0..4usize, "[a\\x00:]{0,3}|api\\x00a"), b in (0..4usize, "[a\\x00:]{0,3}")) {
        let key = |(source, delivery): &(usize, String)| Source::ALL[*source].start_key(delivery);
        prop_assert_eq!(key(&a) == key(&b), a == b);
        prop_assert_eq!(key(&a), Digest::of([Source::ALL[a.0].as_str(), &a.1].join("\0")));
        prop_assert_eq!(key(&a).to_string().len(), 64);
    }

    #[test]
    fn a_cap_only_lowers_each_ceiling(own in ceilings(), caps in ceilings()) {
        let [own_row, cap_row, capped] = [own, caps, own.capped_by(caps)].map(|it| json!(it));
        for (key, value) in capped.as_object().unwrap() {
            prop_assert_eq!(value.as_u64(), own_row[key].as_u64().min(cap_row[key].as_u64()));
        }
    }

    #[test]
    fn money_survives_json_exactly(microcents in prop_oneof![0..10_000_000u64, 0..=Money::MAX.as_microcents()]) {
        let money = Money::microcents(microcents);
        prop_assert_eq!(serde_json::from_str::<Money>(&json!(money).to_string()).unwrap(), money);
        prop_assert_eq!(money.to_string().parse::<f64>().map(Money::try_from), Ok(Ok(money)));
    }

    #[test]
    fn what_is_reserved_only_where_there_is_room_never_passes_a_limit(calls in prop::collection::vec((1..9u64, 0..9u64, any::<bool>()), 0..30), tree in 0..40u64, day in 0..40u64) {
        let (budget, mut funds, mut open) = (Budget { tree: Money::cents(tree), day: Some(Money::cents(day)) }, Funds::default(), Vec::new());
        for (worst, real, settle_one) in calls {
            let (reserved, room) = (Money::cents(worst), funds.room(Money::cents(worst), budget));
            prop_assert_eq!(room == Room::Exhausted, funds.tree.spent + reserved > Money::cents(tree.min(day)));
            prop_assert!(room != Room::Blocked || !open.is_empty());
            if room == Room::Enough {
                funds.reserve(reserved);
                open.push(Settlement { day: Account::day_of(Timestamp::from_micros(0)), reserved, cost: Money::cents(real.min(worst)) });
            }
            if let Some(settlement) = open.pop_if(|_| settle_one) {
                [&mut funds.tree, &mut funds.day].into_iter().for_each(|balance| balance.settle(&settlement));
            }
            prop_assert!(funds.tree.spent + funds.tree.reserved <= Money::cents(tree.min(day)));
        }
    }

    #[test]
    fn a_grant_only_narrows(held in prop::collection::vec("[ab](\\.[ab]){0,2}(\\.\\*)?|\\*", 0..3), declared in prop::collection::vec("[ab]{1,2}(\\.[ab]){0,2}", 0..6)) {
        let actor = Actor::user(OrganizationId::PLATFORM, "somebody").with_scopes(&held);
        let grant = agentic_policy::grant(&actor.identity, &actor.scopes, &Scopes::from_iter(&declared)).scopes;
        for tool in &declared {
            let prefixes = tool.match_indices('.').map(|(at, _)| format!("{}.*", &tool[..at]));
            prop_assert_eq!(grant.allow(tool), prefixes.chain([tool.clone(), "*".into()]).any(|scope| held.contains(&scope)));
        }
        prop_assert!(grant.iter().all(|scope| declared.iter().any(|tool| tool == scope)));
    }
}

#[test]
fn an_amount_past_the_most_money_is_the_most() {
    assert_eq!(Money::cents(u64::MAX), Money::MAX);
}

#[test]
fn each_grouping_is_read_from_its_name() {
    use agentic_core::usage::Grouping::{self, Day, Definition, Label, Model};
    let read = ["definition", "model", "day", "label:team", "team"].map(|it| it.parse::<Grouping>().ok());
    assert_eq!(read, [Some(Definition), Some(Model), Some(Day), Some(Label("team".into())), None]);
}
