//! The examples and the manual's definitions, on copies of their folders.

use std::path::Path;

use serde_json::json;

use crate::project::*;

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

pub fn copy_of(example: &str) -> Project {
    let (p, repository) = (Project::new(), Path::new(REPOSITORY));
    let files = walkdir::WalkDir::new(repository.join(example))
        .into_iter()
        .filter_entry(|it| it.file_name() != ".agentic");
    for file in files
        .map(|it| it.unwrap().into_path())
        .filter(|it| it.is_file())
        .chain([repository.join("Cargo.lock")])
    {
        p.write(file.strip_prefix(repository).unwrap().to_str().unwrap(), std::fs::read(&file).unwrap());
    }
    p
}

#[test]
fn the_audit_reads_this_repositorys_lockfile_and_holds_an_unverified_crate() {
    let p = copy_of("examples/audit-lockfile");
    let report = p.run("-C examples/audit-lockfile run audit").json(0);
    assert_eq!(
        report["packages"],
        p.lines("Cargo.lock").iter().filter(|line| *line == "[[package]]").count()
    );
    assert!(report["native"].to_string().contains("libsqlite3-sys"));

    p.write(
        "Cargo.lock",
        "[[package]]\nname = \"forked\"\nversion = \"1.0.0\"\nsource = \"git+https://example.com/forked\"\n",
    );
    p.run("-C examples/audit-lockfile --json run audit").json(3);
    assert_eq!(
        p.run("-C examples/audit-lockfile --json approvals").json(0)[0]["input"],
        json!({"crates": ["forked 1.0.0"]})
    );
}

#[test]
fn the_refund_waits_for_approval_and_then_completes() {
    let p = copy_of("examples/support");
    let agentic = |arguments: &str| p.run(&format!("-C examples/support --json {arguments}"));
    let run = agentic("run refund --input examples/support/order.json").json(3);
    agentic(&format!("approve {}", id(&agentic("approvals").json(0)[0]))).json(0);
    assert!(p.lines("examples/support/.agentic/ledger.jsonl").is_empty());
    agentic("work --until-idle").json(0);
    assert_eq!(agentic(&format!("show {}", id(&run))).json(0)["result"]["output"]["refunded"]["amount"], 250);
    assert_eq!(p.lines("examples/support/.agentic/ledger.jsonl").len(), 1);
}

#[test]
fn the_folders_of_the_jobs_have_no_mistakes() {
    for example in ["invoices", "outreach", "research", "support"].map(|name| format!("examples/{name}")) {
        copy_of(&example).run(&format!("-C {example} --json check")).json(0);
    }
}

#[test]
fn the_research_commands_find_and_store_a_company() {
    let p = copy_of("examples/research");
    let enrich = |domain| {
        p.feed(
            "-C examples/research --json run enrich-company --input -",
            &json!({"domain": domain}).to_string(),
        )
    };
    enrich("birch.example").json(0);
    enrich("unlisted.example").json(1);
    assert!(
        matches!(&p.lines("examples/research/.agentic/crm.jsonl")[..], [only] if only.contains("Cardiff"))
    );
}

#[test]
fn every_definition_in_the_language_reference_publishes() {
    let (p, manual) =
        (Project::new(), std::fs::read_to_string(format!("{REPOSITORY}/docs/language.md")).unwrap());
    let blocks: Vec<_> =
        manual.split("```yaml\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    for (at, block) in blocks.iter().enumerate() {
        p.write(
            &if block.starts_with("kind:") {
                format!("definitions/{at}.yaml")
            } else {
                "agentic.yaml".into()
            },
            block,
        );
    }
    assert_eq!(p.run("--json check").json(0)["definitions"].as_array().unwrap().len(), blocks.len() - 1);
    for node in ["tool", "agent", "subworkflow", "sequence", "parallel", "branch", "wait", "approval", "end"]
    {
        assert!(blocks.iter().any(|block| block.contains(&format!("type: {node}"))), "{node}");
    }
}
