//! Runs every workload at a tiny size. Each checks its own results.

use std::process::Command;

use serde_json::Value;

fn bench(arguments: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_agentic-bench")).args(arguments).output().unwrap();
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn measure(workload: &str, options: &[&str]) -> Value {
    let line = bench(&[&[workload, "--scale=0.002", "--seconds=0.05"], options].concat());
    println!("{line}");
    let line: Value = serde_json::from_str(&line).unwrap();
    assert_eq!(line["workload"], workload);
    line
}

#[test]
fn every_workload_runs_on_postgres() {
    let help = bench(&["-h"]);
    let (_, listed) = help.split_once("[possible values: ").unwrap();
    let workloads = Vec::from_iter(listed.split_once(']').unwrap().0.split(',').map(str::trim));
    assert!(workloads.contains(&"seq10"), "{help}");
    for workload in workloads {
        measure(workload, &[]);
    }
}

#[test]
fn the_other_stores_can_be_measured() {
    assert!(measure("seq10", &["--store=sqlite"])["stored_bytes_per_run"].as_f64() > Some(0.0));
    assert!(measure("fleet", &["--store=sqlite"])["runs_per_s"].as_f64() > Some(0.0));
    assert!(measure("fair", &["--store=memory"])["remote_batch"]["p50_ms"].as_f64() > Some(0.0));
}

#[test]
fn a_delay_reaches_every_step() {
    let line = measure("latency", &["--delay-ms=10"]);
    let round_trip = line["round_trip_ms"].as_f64().unwrap();
    assert!(round_trip > 5.0 && line["p50_ms"].as_f64() > Some(3.0 * 5.0), "{line}");
}

#[cfg(feature = "temporal")]
#[test]
fn four_workloads_run_under_temporal() {
    let option =
        format!("--temporal={}", std::env::var("TEMPORAL_ADDRESS").expect("scripts/test --all sets it"));
    for workload in ["seq10", "one1", "latency", "wake"] {
        assert_eq!(measure(workload, &[&option])["peer"], "agentic on temporal");
    }
}
