use serde_json::json;

use crate::project::*;

fn configure(p: &Project, triggers: &str) {
    let tools = json!([with(shell("log", "tee -a ledger"), "cost_cents", 2)]);
    p.define([], json!({"type": "tool", "id": "a", "tool": "log", "input": {"$ref": "input"}}));
    p.write("agentic.yaml", format!("tools: {tools}\ntriggers:\n{triggers}"));
}

on_each_store! {
    fn an_event_starts_a_run_that_can_be_found_summed_and_purged(p) {
        configure(&p, "  - {name: on-return, definition: main, event_type: returned, labels: {shop: one}}");
        assert_eq!(p.run("--json apply").json(0)["triggers_changed"], true);
        assert_eq!(p.run("--json apply").json(0)["triggers_changed"], false);
        p.feed("--json emit returned --data -", r#"{"order": 7}"#).json(0);
        p.run("--json work --until-idle").json(0);
        let other = p.run("--json run main --label shop=two --key k").json(0);

        let found = p.run("--json runs --label shop=one --since 2020-01-01").json(0);
        assert_eq!((found.as_array().unwrap().len(), &p.show(&found[0])["input"]), (1, &json!({"order": 7})));
        for command in ["runs", "run main"] {
            let twice = p.run(&format!("{command} --label shop=one --label shop=two"));
            assert!(twice.exit == 2 && twice.stderr.contains("`shop` is given two values"), "{}", twice.stderr);
        }
        let usage = p.run("--json usage --by label:shop").json(0);
        assert_eq!((&usage[1]["key"], &usage[1]["cost_cents"]), (&json!("two"), &json!(2)));
        assert!(p.run("usage").stdout.lines().last().unwrap().contains("4¢"));

        assert_eq!(p.run("purge").exit, 2);
        assert_eq!(p.run("--json purge --label shop=two").json(0)["runs"], 1);
        let again = p.run("--json run main --label shop=two --key k").json(0);
        assert_eq!((id(&again), &again["purged"], &again["result"]["output"]), (id(&other), &json!(true), &json!(null)));
        assert_eq!(p.run("--json runs").json(0), found);

        configure(&p, "");
        assert_eq!(p.run("--json apply").json(0)["triggers_changed"], true);
    }

    fn a_running_worker_sees_a_new_schedule(p) {
        configure(&p, "");
        p.run("--json apply").json(0);
        let _workers = [p.spawn("work"), p.spawn("work")];
        configure(&p, "  - {name: often, definition: main, cron: '* * * * * *'}");
        p.run("--json apply").json(0);
        until(|| p.run("--json runs --status succeeded").json(0).as_array().unwrap().len() >= 2);
    }
}

#[test]
fn a_bad_time_zone_is_shown_in_its_file() {
    let p = Project::new();
    configure(&p, "  - {name: nightly, definition: main, cron: '0 2 * * *', timezone: Europe/Berln}");
    let mistake = &p.run("--json apply").json(2)["diagnostics"][0];
    assert_eq!((&mistake["path"], &mistake["line"]), (&json!("triggers[0].timezone"), &json!(3)));
    assert!(mistake["help"].as_str().unwrap().contains("Europe/Berlin"));
}
