//! `work --temporal`.

use crate::project::*;

const KEY: &str = "tk-a-secret";

fn with_key(p: &Project, arguments: &str) -> Ran {
    let mut command = p.command(arguments);
    command.env("AGENTIC_TEMPORAL_API_KEY", KEY);
    let ran = finish(command, "");
    assert!(!format!("{ran:?}").contains(KEY), "{ran:?}");
    ran
}

fn project() -> Project {
    let p = Project::on_postgres();
    p.define([shell("t", "echo called >> calls; echo {}")], call("a", "t"));
    p
}

#[test]
fn help_names_the_keys_variable_and_not_its_value() {
    assert!(with_key(&project(), "work --help").stdout.contains("AGENTIC_TEMPORAL_API_KEY"));
}

#[test]
fn an_option_of_temporal_needs_its_address() {
    assert_eq!(with_key(&project(), "work --until-idle --temporal-namespace agents").exit, 2);
    assert_eq!(with_key(&project(), "work --until-idle").exit, 0);
}

#[cfg(not(feature = "temporal"))]
#[test]
fn a_build_without_the_feature_says_so() {
    let ran = with_key(&project(), "work --temporal localhost:7233");
    assert!(ran.exit == 2 && ran.stderr.contains("--features temporal"), "{ran:?}");
}

#[cfg(feature = "temporal")]
mod temporal {
    use agentic_tests::temporal::{DevServer, address, unused_queue};

    use super::*;

    #[test]
    fn a_worker_takes_its_runs_from_temporal() {
        let p = project();
        let run = p.run("--json run main --detach").json(0);
        let work =
            format!("--json work --until-idle --temporal {} --temporal-queue {}", address(), unused_queue());
        assert_eq!(p.run(&work).json(0)["stopped"], "idle");
        assert_eq!((p.show(&run)["status"].as_str(), p.lines("calls").len()), (Some("succeeded"), 1));
    }

    #[test]
    fn a_mistake_is_named_at_the_start() {
        let (p, address, nobody) = (project(), address(), DevServer::stopped());
        let unknown = p.run(&format!("work --temporal {address} --temporal-namespace elsewhere"));
        for (ran, exit, cause) in [
            (unknown, 1, "elsewhere is not found"),
            (with_key(&p, &format!("work --temporal {}", nobody.address)), 1, "Connection refused"),
            (with_key(&p, &format!("work --temporal {address}")), 1, "cannot reach Temporal"),
            (with_key(&p, &format!("work --temporal user:{KEY}@{address}")), 2, "HOST:PORT"),
            (
                with_key(&p, &format!("work --temporal {address} --temporal-ca none.pem")),
                2,
                "cannot read none.pem",
            ),
        ] {
            assert!(ran.exit == exit && ran.stderr.contains(cause), "{ran:?}");
        }
    }
}
