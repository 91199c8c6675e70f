//! Correcting a value from the command line.

use serde_json::json;

use crate::project::*;

on_each_store! {
    fn a_second_person_approves_with_an_edit(p) {
        let review = json!({"type": "approval", "id": "review", "action": "post it", "input": {"total": 1200, "vendor": "acme"},
            "ttl_s": 600, "editable": {"total": {"type": "number"}}, "allow_self": false});
        p.define([shell("post", "cat")], seq([review, with(call("post", "post"), "input", json!({"$ref": "steps.review.output.input"}))]));
        let run = p.run("--json run main").json(3);
        let listed = p.run("approvals").stdout;
        assert!(listed.contains("[--edit FILE]  (editable: total)") && listed.contains("not for user operator"), "{listed}");

        let approve = format!("--json approve {} --edit -", id(&p.run("--json approvals").json(0)[0]));
        assert_eq!(p.feed(&approve, r#"{"total": 120}"#).json(2)["error"]["code"], "forbidden");
        let approve = format!("--actor clerk {approve}");
        assert_eq!(p.feed(&approve, r#"{"total": "120"}"#).json(2)["error"]["code"], "invalid");
        p.feed(&approve, r#"{"total": 120}"#).json(0);
        p.run("--json work --until-idle").json(0);
        assert_eq!(p.show(&run)["result"]["output"]["post"], json!({"total": 120, "vendor": "acme"}));
        assert!(p.run(&format!("show {}", id(&run))).stdout.contains("approved with an edit by user clerk"));
    }
}
