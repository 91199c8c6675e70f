//! The promises that hold after every commit, and those that hold once all is over.

use std::collections::BTreeMap;

use agentic_core::event::Event;
use agentic_core::funds::{Account, Balance};
use agentic_core::journal::{Fact, Outcome};
use agentic_core::limits::TAKEOVERS;
use agentic_core::run::State;
use agentic_core::store::Slot;
use agentic_core::wait::{Message, Request, Verdict, Wait};
use agentic_core::{Money, RunId, Timestamp};
use agentic_machine::idempotency_key;
use serde_json::Value;

use crate::clients::actor;
use crate::history::{History, SKEW};
use crate::interpreter::a_run_means_what_the_interpreter_says;
use crate::outside::{Ledger, TOOLS, WITHDRAWN};
use crate::record::{Call, Changed, Record, Stored};

/// A promise's name, and how it was broken.
pub type Broken = (&'static str, String);
pub type Kept = Result<(), String>;

macro_rules! ensure {
    ($holds:expr, $($how:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($how)+));
        }
    };
}
pub(crate) use ensure;

/// Checks each promise on the same arguments.
macro_rules! check {
    ($arguments:tt: $($promise:ident),+ $(,)?) => {
        Ok(())$(.and_then(|()| $promise $arguments.map_err(|how| (stringify!($promise), how))))+
    };
}
pub(crate) use check;

/// The moment after a commit.
pub struct Moment<'a> {
    pub history: &'a History,
    pub record: &'a Record,
    pub changed: &'a Changed,
    pub process: usize,
    pub now: Timestamp,
}

pub fn after_commit(it: &Moment) -> Result<(), Broken> {
    check! { (it):
        an_ended_run_stays_as_it_ended,
        an_ended_run_leaves_nothing_open,
        a_key_or_a_site_starts_one_run,
        only_the_holder_appends_to_a_journal,
        a_lease_is_taken_only_once_it_is_free,
        no_lane_passes_its_limit,
        no_call_begins_in_a_stopped_run,
        no_call_begins_against_the_policy,
        no_settled_call_begins_again,
        a_grant_narrows_down_the_tree,
        no_ceiling_is_passed,
        the_meters_match_the_journals,
        a_wait_closes_once_and_by_its_own_rule,
        no_wake_up_is_lost,
        no_event_is_missed,
        no_room_lies_idle_while_a_run_is_held,
        a_rerun_repeats_no_effect_that_succeeded,
    }
}

pub fn at_the_end(history: &History, record: &Record, ledger: &Ledger) -> Result<(), Broken> {
    check!((record): every_run_ends_and_settles_its_calls)?;
    record
        .runs
        .values()
        .try_for_each(|run| check!((history, record, ledger, run): a_run_means_what_the_interpreter_says))
}

impl Moment<'_> {
    fn run(&self, id: RunId) -> &Stored {
        &self.record.runs[&id]
    }

    /// Each slot that changed, as it was and as it is.
    fn moves(&self) -> impl Iterator<Item = (&Slot, &Slot)> {
        self.changed.slots.iter().map(|old| (old, &self.run(old.key.id).slot))
    }

    fn begun(&self) -> impl Iterator<Item = (&Call, &Stored)> {
        self.changed.begun.iter().map(|key| &self.record.calls[key]).map(|call| (call, self.run(call.run.id)))
    }

    fn born(&self) -> impl Iterator<Item = &Stored> {
        self.changed.born.iter().map(|&id| self.run(id))
    }

    fn policy(&self, of: &Stored) -> &Value {
        &self.record.policies[&of.run.organization_id]
    }

    fn has_rule(&self, of: &Stored, effect: &str, action: &Value, arguments: &Value) -> bool {
        let mut rules = self.policy(of)["rules"].as_array().into_iter().flatten();
        arguments["v"] != 0 && rules.any(|rule| rule["action"] == *action && rule["effect"] == effect)
    }

    fn ceiling(&self, of: RunId, name: &str) -> u64 {
        self.history.document(&self.run(of).run.definition_name)["budget_defaults"][name].as_u64().unwrap()
    }

    fn matches(&self, wait: &Wait, event: &Event) -> bool {
        matches!(&wait.request, Request::Event { event_type, .. } if *event_type == event.event_type)
            && wait.organization_id == event.organization_id
            && self.record.asked[&wait.id]["v"] == event.data["v"]
    }

    /// Whether an event came in time for a wait, and has ended no other wait of its run.
    fn is_owed(&self, wait: &Wait, event: &Event) -> bool {
        let took_it = |other: &Wait| {
            other.run_id == wait.run_id
                && other.closed.as_ref().is_some_and(|it| it.verdict == Verdict::Event(event.id.clone()))
        };
        let run = self.run(wait.run_id);
        self.matches(wait, event)
            && (run.slot.created_at..wait.expires_at).contains(&event.at)
            && self.record.events[run.events_before..].iter().any(|(it, _)| it == event)
            && !self.record.waits.values().any(took_it)
    }
}

fn an_ended_run_stays_as_it_ended(it: &Moment) -> Kept {
    for (old, new) in it.moves() {
        let (id, [before, after]) = (old.key.id, [old, new].map(|slot| &slot.lifecycle));
        ensure!(old.is_live() || before == after, "{id} went from {before:?} to {after:?}");
        ensure!(before.started_at.is_none() || before.started_at == after.started_at, "{id} started twice");
    }
    Ok(())
}

fn an_ended_run_leaves_nothing_open(it: &Moment) -> Kept {
    for Stored { run, .. } in it.record.runs.values().filter(|it| it.slot.is_live()) {
        ensure!(
            run.parent_run_id().is_none_or(|id| it.run(id).slot.is_live()),
            "{} outlives its parent",
            run.id
        );
    }
    for wait in it.record.waits.values().filter(|wait| wait.closed.is_none()) {
        // Nobody is shown a wait for funds, and the next settlement that makes room clears it.
        let harmless = matches!(wait.request, Request::Funds { .. });
        ensure!(harmless || it.run(wait.run_id).slot.is_live(), "{wait:?} outlives its run");
    }
    Ok(())
}

fn a_key_or_a_site_starts_one_run(it: &Moment) -> Kept {
    for Stored { run: new, .. } in it.born() {
        for Stored { run: other, .. } in it.record.runs.values().filter(|other| other.run.id != new.id) {
            let same_key =
                (other.organization_id, other.idempotency_key) == (new.organization_id, new.idempotency_key);
            ensure!(
                !same_key && (new.lineage.is_none() || new.lineage != other.lineage),
                "{} repeats {}",
                new.id,
                other.id
            );
        }
    }
    Ok(())
}

fn only_the_holder_appends_to_a_journal(it: &Moment) -> Kept {
    for Stored { run, positions, holder, .. } in it.changed.journaled.iter().map(|&id| it.run(id)) {
        ensure!(
            positions.iter().copied().eq(0..positions.len() as u32),
            "{} has the entries {positions:?}",
            run.id
        );
        ensure!(*holder == it.process, "process {holder} holds {}, and {} wrote to it", run.id, it.process);
    }
    Ok(())
}

fn a_lease_is_taken_only_once_it_is_free(it: &Moment) -> Kept {
    for (old, _) in it.moves().filter(|(old, new)| old.lease_token != new.lease_token) {
        // One write can park a run, wake it and take it again.
        let own = it.changed.holders[&old.key.id] == it.process;
        ensure!(own || old.leased_until <= Some(it.now), "{} was taken from a live holder", old.key.id);
    }
    Ok(())
}

fn no_lane_passes_its_limit(it: &Moment) -> Kept {
    let claimed = it.moves().filter(|(old, _)| old.leased_until.is_none()).map(|(_, new)| new);
    for slot in claimed.chain(it.born().map(|it| &it.slot)).filter(|slot| slot.leased_until.is_some()) {
        let limit = it.policy(it.run(slot.key.id))["lane_limits"][slot.lane.to_string()].as_u64();
        let in_lane = it.record.runs.values().filter(|other| other.slot.lane_key() == slot.lane_key());
        let held = in_lane.filter(|other| other.slot.leased_until.is_some()).count() as u64;
        ensure!(limit.is_none_or(|limit| held <= limit), "{held} runs are held in {:?}", slot.lane_key());
    }
    Ok(())
}

fn no_call_begins_in_a_stopped_run(it: &Moment) -> Kept {
    for (call, Stored { run, slot, .. }) in it.begun() {
        let before = it.changed.slots.iter().find(|old| old.key == slot.key).unwrap_or(slot);
        let told_to_stop = it.record.verdicts(run.id, None).any(|(_, it)| matches!(it, Verdict::Event(_)));
        ensure!(before.is_live() && !told_to_stop, "{} began `{}`", run.id, call.site);
    }
    Ok(())
}

fn no_call_begins_against_the_policy(it: &Moment) -> Kept {
    let approved =
        |run, site: Option<&str>| it.record.verdicts(run, site).any(|it| *it.1 == Verdict::Approved);
    for stored @ Stored { run, slot, .. } in it.born() {
        let has = |effect| it.has_rule(stored, effect, &"run.start".into(), &run.input);
        ensure!(!has("deny") || !slot.is_live(), "{} was started against a denial", run.id);
        ensure!(
            !has("require_approval") || !matches!(slot.lifecycle.state, State::Queued | State::Running),
            "{} was not held",
            run.id
        );
    }
    for (Call { site, arguments, .. }, stored @ Stored { run, .. }) in it.begun() {
        let (id, tool) = (run.id, &arguments["tool"]);
        let was_held = matches!(run.lifecycle.state, State::Waiting(_));
        ensure!(!was_held || approved(id, None), "{id} began `{site}`, and nobody approved its start");
        let revoked = tool.is_string() && it.policy(stored)["revoked_tools"][0] == *tool;
        ensure!(
            !revoked && !it.has_rule(stored, "deny", tool, arguments),
            "{id} began `{site}`, which is denied"
        );
        let held = it.has_rule(stored, "require_approval", tool, arguments);
        ensure!(!held || approved(id, Some(&site.to_string())), "{id} began `{site}`, which nobody approved");
    }
    Ok(())
}

fn no_settled_call_begins_again(it: &Moment) -> Kept {
    for (Call { run, site, attempts, .. }, _) in it.begun() {
        for earlier in attempts.iter().rev().skip(1).map(|it| it.settled.as_ref().map(|it| &it.0)) {
            let unanswered =
                matches!(earlier, Some(Outcome::Transient { .. } | Outcome::Unknown(_) | Outcome::Lost));
            ensure!(unanswered, "{} began `{site}` after {earlier:?}", run.id);
        }
    }
    Ok(())
}

fn a_grant_narrows_down_the_tree(it: &Moment) -> Kept {
    for Stored { run, .. } in it.born() {
        let starter = actor(run.organization_id, &run.principal.identity.id);
        let parent = run.parent_run_id().map(|id| &it.run(id).run);
        let held = parent.map_or(&starter.scopes, |parent| &parent.principal.scopes);
        ensure!(
            run.principal.scopes.iter().all(|scope| held.allow(scope)),
            "{} got {:?}",
            run.id,
            run.principal
        );
        let same = |parent: &agentic_core::run::Run| {
            (parent.organization_id, &parent.principal.identity)
                == (run.organization_id, &run.principal.identity)
        };
        ensure!(parent.is_none_or(same), "{} is not its parent's", run.id);
    }
    for (call, Stored { run, .. }) in it.begun() {
        let withdrawn = |tool| it.history.weather.rights && (&*run.principal.identity.id, tool) == WITHDRAWN;
        let granted = call.arguments["tool"]
            .as_str()
            .is_none_or(|tool| run.principal.scopes.allow(tool) && !withdrawn(tool));
        ensure!(granted, "{} began `{}` outside its grant", run.id, call.site);
    }
    Ok(())
}

fn no_ceiling_is_passed(it: &Moment) -> Kept {
    for (call, stored @ Stored { run, .. }) in it.begun() {
        let of_run =
            it.record.calls.values().filter(|other| other.run == call.run && !other.attempts.is_empty());
        let made = of_run.filter(|other| other.arguments["tool"].is_string()).count() as u64;
        ensure!(made <= it.ceiling(run.id, "max_tool_calls"), "{} made {made} calls", run.id);

        let Some(attempt) = call.attempts.last().filter(|it| !it.reserved.is_zero()) else { continue };
        let tree = (Account::Tree(run.root_run_id()), Some(it.ceiling(run.root_run_id(), "max_cost_cents")));
        for (account, limit) in [tree, (attempt.day, it.policy(stored)["day_cap_cents"].as_u64())] {
            let Balance { spent, reserved } = it.record.balances[&(run.organization_id, account)];
            ensure!(
                limit.is_none_or(|it| spent + reserved <= Money::cents(it)),
                "{account} is at {spent} + {reserved}"
            );
        }
    }
    Ok(())
}

fn the_meters_match_the_journals(it: &Moment) -> Kept {
    let (mut balances, mut costs) = (BTreeMap::<_, Balance>::new(), BTreeMap::<_, Money>::new());
    for Call { run, attempts, .. } in it.record.calls.values() {
        for attempt in attempts.iter().filter(|it| !it.reserved.is_zero()) {
            let (stored, cost) = (&it.run(run.id).run, attempt.settled.as_ref().map(|it| it.1));
            for account in [Account::Tree(stored.root_run_id()), attempt.day] {
                let balance = balances.entry((run.organization, account)).or_default();
                match cost {
                    Some(cost) => balance.spent += cost,
                    None => balance.reserved += attempt.reserved,
                }
            }
            for &id in stored.ancestors().iter().chain([&run.id]) {
                *costs.entry(id).or_default() += cost.unwrap_or_default();
            }
        }
    }
    for key in balances.keys().chain(it.record.balances.keys()) {
        let [journaled, metered] =
            [&balances, &it.record.balances].map(|it| it.get(key).copied().unwrap_or_default());
        ensure!(journaled == metered, "{} reads {metered:?}, and the journals say {journaled:?}", key.1);
    }
    for (id, Stored { slot, .. }) in &it.record.runs {
        ensure!(
            slot.cost_cents == costs.get(id).copied().unwrap_or_default(),
            "{id} costs {}",
            slot.cost_cents
        );
    }
    Ok(())
}

fn a_wait_closes_once_and_by_its_own_rule(it: &Moment) -> Kept {
    for (id, before) in &it.changed.waits {
        let wait = &it.record.waits[id];
        // A run has one row for all its waits for funds.
        let reused = matches!(wait.request, Request::Funds { .. });
        ensure!(reused || before.as_ref().is_none_or(|it| it.closed.is_none()), "{before:?} became {wait:?}");
        let Some(closed) = &wait.closed else { continue };
        let mut events = it.record.events.iter().map(|(event, _)| event);
        let by_its_rule = match &closed.verdict {
            Verdict::Expired => it.now >= wait.expires_at && !events.any(|event| it.is_owed(wait, event)),
            Verdict::Cancelled => !it.run(wait.run_id).slot.is_live(),
            Verdict::Event(id) => events.any(|event| event.id == *id && it.matches(wait, event)),
            Verdict::FundsMoved => reused,
            _ => it.now <= wait.expires_at && closed.by.as_ref().is_some_and(|by| !wait.request.bars(by)),
        };
        ensure!(by_its_rule, "at {}, {wait:?}", it.now);
    }
    Ok(())
}

fn no_wake_up_is_lost(it: &Moment) -> Kept {
    for (id, Stored { slot, messages, read, .. }) in it.record.runs.iter().filter(|(_, it)| it.slot.is_live())
    {
        let held = slot.leased_until.is_some();
        ensure!(held || slot.due_at.is_some(), "nothing will wake {id}");
        // A worker that hands a run back names a time by its own clock.
        let awake = held || slot.stall.is_some() || slot.due_at <= Some(it.now + SKEW);
        ensure!(awake || read.len() == messages.len(), "{id} sleeps over a message");
    }
    for Stored { messages, read, run, .. } in it.changed.journaled.iter().map(|&id| it.run(id)) {
        ensure!(messages.starts_with(read), "{} read {read:?} of {messages:?}", run.id);
    }
    let was_told = |run, about: &dyn Fn(&Message) -> bool| {
        !it.run(run).slot.is_live() || it.run(run).messages.iter().any(about)
    };
    for slot in
        it.moves().map(|(_, new)| new).chain(it.born().map(|it| &it.slot)).filter(|slot| !slot.is_live())
    {
        let about = |it: &Message| matches!(it, Message::ChildEnded { id, lifecycle } if *id == slot.key.id && **lifecycle == slot.lifecycle);
        ensure!(
            slot.parent_run_id.is_none_or(|parent| was_told(parent, &about)),
            "{} ended untold",
            slot.key.id
        );
    }
    for wait in
        it.changed.waits.iter().map(|(id, _)| &it.record.waits[id]).filter(|wait| wait.closed.is_some())
    {
        let about = |it: &Message| matches!(it, Message::WaitClosed { id, closed } if *id == wait.id && Some(closed) == wait.closed.as_ref());
        ensure!(was_told(wait.run_id, &about), "{} closed untold", wait.id);
    }
    Ok(())
}

fn no_event_is_missed(it: &Moment) -> Kept {
    for wait in it.record.waits.values().filter(|wait| wait.closed.is_none()) {
        for (event, _) in it.record.events.iter().filter(|(_, delivered)| *delivered) {
            ensure!(!it.is_owed(wait, event), "{wait:?} missed {event:?}");
        }
    }
    Ok(())
}

fn no_room_lies_idle_while_a_run_is_held(it: &Moment) -> Kept {
    let Some((callee, throttle, chore)) = &it.changed.throttle else { return Ok(()) };
    let room_at = if throttle.room() > 0 { Some(it.now) } else { throttle.next_lapse() };
    let in_time = chore.is_some() && *chore <= room_at;
    ensure!(
        it.record.lines[callee].is_empty() || in_time,
        "{callee} has room at {room_at:?}, and is looked at at {chore:?}"
    );
    Ok(())
}

/// A call that outlives its lease may settle after the rerun has begun, to which its effect is unknown.
fn a_rerun_repeats_no_effect_that_succeeded(it: &Moment) -> Kept {
    for (call, stored) in
        it.begun().filter(|(call, _)| TOOLS[2..].iter().any(|&it| call.arguments["tool"] == it))
    {
        let before = stored.earlier().map(|id| idempotency_key(id, &call.site));
        let done = before.filter(|key| stored.done_before.contains(key)).map(|key| &it.record.calls[&key]);
        ensure!(
            done.is_none_or(|it| it.arguments != call.arguments),
            "{} repeats `{}`",
            call.run.id,
            call.site
        );
    }
    Ok(())
}

fn every_run_ends_and_settles_its_calls(record: &Record) -> Kept {
    for (id, Stored { slot, facts, most_takeovers, .. }) in &record.runs {
        ensure!(!slot.is_live() && slot.leased_until.or(slot.due_at).is_none(), "{id} is stuck as {slot:?}");
        let failures = facts
            .iter()
            .filter_map(|fact| if let Fact::Failed { error, .. } = fact { Some(error) } else { None });
        let own = if let State::Failed { error, .. } = &slot.lifecycle.state { Some(error) } else { None };
        for error in failures.chain(own) {
            let lost_for_nothing =
                error.code == "worker_lost" && error.node.is_none() && *most_takeovers < TAKEOVERS;
            let broke = ["runtime_contract", "invalid_snapshot", "worker_incapable"].contains(&&*error.code);
            ensure!(!lost_for_nothing && !broke, "{id} failed with {error}");
        }
    }
    for Call { run, site, attempts, .. } in record.calls.values() {
        ensure!(attempts.iter().all(|it| it.settled.is_some()), "{} never settled `{site}`", run.id);
    }
    Ok(())
}
