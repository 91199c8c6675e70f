//! Finding out why a run is not moving, and continuing one that has ended.

use serde_json::json;

use crate::project::*;

on_each_store! {
    fn a_rerun_keeps_what_succeeded_and_repeats_it_only_if_told_to(p) {
        p.define([shell("log", "tee -a ledger"), shell("check", "cat mended")], seq([call("a", "log"), call("b", "check")]));
        let first = p.run("--json run main").json(1);
        p.write("mended", "{}");
        let second = p.run(&format!("--json rerun {} --key k", id(&first))).json(0);
        assert_eq!((&p.show(&second)["rerun_of"], p.lines("ledger").len()), (&first["id"], 1));
        assert!(p.run(&format!("show {}", id(&second))).stdout.contains("✓ a  log  kept"));
        assert_eq!(p.run(&format!("--json rerun {} --key k", id(&first))).json(0)["id"], second["id"]);
        assert_eq!(p.run(&format!("--json rerun {}", id(&first))).json(2)["error"]["code"], "already_rerun");

        let refused = p.run(&format!("--json rerun {} --from a", id(&second)));
        assert_eq!(refused.json(2)["repeats"][0]["arguments"], json!({"node": "a"}));
        assert!(refused.stderr.contains("`a` would repeat log"), "{refused:?}");
        assert_eq!(p.run(&format!("--json rerun {} --from a --repeat-effects --detach", id(&second))).json(0)["status"], "queued");
        p.run("--json work --until-idle").json(0);
        assert_eq!(p.lines("ledger").len(), 2);
    }

    fn show_and_work_say_what_holds_a_run_up(p) {
        let tools = [shell("die", "kill -9 $$")];
        p.define(tools.clone(), call("a", "die"));
        let run = p.run("--json run main --detach").json(0);
        assert_eq!(p.show(&run)["explanation"]["reasons"][0]["kind"], "worker");
        p.write("agentic.yaml", "{}");
        let idle = p.run("work --until-idle");
        assert!(idle.exit == 0 && idle.stderr.contains("left for a worker that has the tool `die`"), "{idle:?}");
        assert!(p.run(&format!("show {}", id(&run))).stdout.contains("no worker has had the tool `die`"));

        p.define(tools, call("a", "die"));
        p.run("--json work --until-idle").json(0);
        assert_eq!(p.show(&run)["explanation"]["reasons"][0]["kind"], "unknown_effect");
        assert!(p.run("runs").stdout.contains("on an unknown effect"));
    }
}
