//! Real workers over a faulty store, on one thread and a paused clock, so that a seed is a whole history.
//!
//! `SIMULATION_HISTORIES` sets how many to play, and `SIMULATION_SEED` the first seed.

mod clients;
mod definitions;
mod dice;
mod history;
mod interpreter;
mod invariants;
mod line;
mod outside;
mod record;
mod world;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::Instant;

use agentic_tests::setting;
use parking_lot::Mutex;

use dice::{Dice, shrink};
use history::History;
use world::{Played, play};

/// What a search must come across, or the generator has stopped reaching it.
const SIGHTS: &str = "succeeded, failed, cancelled, partial, interpreted, child, agent, takeover, hand-back, duplicate start, \
    crash, pause, lost answer, late write, approved, approved with an edit, rejected, expired, event, cancel_on, wait for funds, \
    resolved as done, resolved to be retried, already_decided, denied, budget_exhausted, max_tool_calls, max_run_duration, \
    rerun, kept work, held by a rate limit";

fn play_seed(seed: u64, traced: bool) -> Played {
    play(History::draw(&mut Dice::new(seed)), traced)
}

/// Shrinks a seed's history for as long as it breaks the same promise.
fn explain(seed: u64, promise: &str) -> String {
    let mut dice = Dice::new(seed);
    History::draw(&mut dice);
    let breaks = |dice: &mut Dice| play(History::draw(dice), false).broken.is_some_and(|it| it.0 == promise);
    let history = History::draw(&mut shrink(dice, breaks));
    let Played { broken, trace, .. } = play(history.clone(), true);
    let (trace, how) = (trace.join("\n"), broken.expect("a history replays").1);
    format!("{trace}\n\n{history}\nSIMULATION_SEED={seed} breaks `{promise}`: {how}")
}

#[test]
fn every_history_keeps_every_promise() {
    let (first, count) = (setting("SIMULATION_SEED", 0), setting("SIMULATION_HISTORIES", 2000));
    let (next, began) = (AtomicU64::new(first), Instant::now());
    let (failures, seen) = (Mutex::new(BTreeMap::new()), Mutex::new(BTreeMap::<_, u64>::new()));
    let search = || {
        while failures.lock().len() < 20
            && let seed = next.fetch_add(1, SeqCst)
            && seed - first < count
        {
            let played = play_seed(seed, false);
            failures.lock().extend(played.broken.map(|broken| (seed, broken)));
            played.seen.into_iter().for_each(|sight| *seen.lock().entry(sight).or_default() += 1);
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(search);
        }
    });
    let mut failures = failures.into_inner();
    if let Some((seed, (promise, _))) = failures.pop_first() {
        let others =
            failures.iter().map(|(seed, (promise, how))| format!("\nSo does {seed}, `{promise}`: {how}"));
        panic!("{}{}", explain(seed, promise), String::from_iter(others));
    }
    let seen = seen.into_inner();
    println!("{count} histories in {:.1?}. How many held each thing: {seen:#?}", began.elapsed());
    let unseen = Vec::from_iter(SIGHTS.split(", ").filter(|&sight| !seen.contains_key(sight)));
    assert!(count < 1000 || unseen.is_empty(), "no history held {unseen:?}");
}

#[test]
fn a_seed_plays_the_same_history_every_time() {
    for seed in 0..60 {
        // Another thread has other hash keys, and nothing left over from the last history.
        let again = std::thread::spawn(move || play_seed(seed, true).trace);
        let trace = play_seed(seed, true).trace;
        assert!(trace == again.join().unwrap(), "seed {seed} took two courses");
        assert!(trace != play_seed(seed + 1, true).trace);
    }
}

#[test]
fn a_history_shrinks_to_what_matters() {
    let has_a_child = |dice: &mut Dice| play(History::draw(dice), false).seen.contains("child");
    let found = (0..).map(Dice::new).find_map(|mut dice| has_a_child(&mut dice).then_some(dice)).unwrap();
    let history = History::draw(&mut shrink(found, has_a_child));
    assert_eq!((history.acts.len(), history.weather.faults), (1, 0), "{history}");
}
