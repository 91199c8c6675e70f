//! What a host may register.

use std::sync::Arc;

use agentic_runtime::conversation::Price;
use agentic_runtime::{Builder, ModelSpec};
use agentic_store_memory::MemoryStore;

use super::*;
use crate::probe::Probe;

fn builder() -> Builder {
    Builder::new(Arc::new(MemoryStore::new()))
}

#[test]
fn a_tool_with_a_setting_out_of_range_is_refused_with_the_rule() {
    let (probe, hour) = (Probe::default(), Duration::from_secs(HOUR));
    let widest = probe.tool(&"x".repeat(200)).timeout(hour).max_concurrency(1000).max_per_minute(1_000_000);
    builder().tool(widest.read()).tool(probe.tool("a-1.b_2").read()).build().unwrap();
    for (tool, rule) in [
        (probe.tool(&"x".repeat(201)), "name"),
        (probe.tool("a..b"), "name"),
        (probe.tool("a b"), "name"),
        (probe.tool("run.start"), "reserved"),
        (probe.tool("a").timeout(Duration::ZERO), "timeout"),
        (probe.tool("a").timeout(hour + Duration::from_millis(1)), "timeout"),
        (probe.tool("a").max_output_bytes(63), "output limit"),
        (probe.tool("a").max_concurrency(0), "`max_concurrency` is 1 to 1000"),
        (probe.tool("a").max_per_minute(1_000_001), "`max_per_minute` is 1 to 1000000"),
    ] {
        let error = builder().tool(tool.read()).build().err().expect(rule);
        assert!(error.problem.contains(rule), "{error}");
    }
}

#[test]
fn a_model_is_registered_once() {
    let add = |it: Builder| it.model(ModelSpec::new("local", "small", Price::default()), Probe::default());
    assert_eq!(add(add(builder())).build().err().unwrap().subject, "the model `local/small`");
}
