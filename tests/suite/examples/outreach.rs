use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use agentic_runtime::Request;
use agentic_tests::Backend;

use super::*;

fn address(n: usize) -> String {
    format!("{n}@example.com")
}

/// Person 0 is declined, 1 unsubscribes, 2 bounces, 3 says no, 4 answers a reminder and 5 never does. The others book.
async fn campaign(w: &World, people: usize) {
    let model = ScriptedModel::from_fn(|_, prompt| {
        Ok(say(match opening(prompt) {
            reply @ ("yes" | "no") => json!({"interested": reply == "yes"}),
            _ => json!({"subject": "Desks", "body": "Do you need any?"}),
        }))
    });
    let bounces = AtomicBool::new(true);
    let services = move |tool: &str, arguments: &Value| match tool {
        "people.list" => {
            Ok((0..people).map(|n| json!({"email": address(n), "company": "x".repeat(80)})).collect())
        }
        "email.send" if arguments["to"] == address(2) && bounces.swap(false, SeqCst) => {
            Err(ToolError::business("bounced", "full"))
        }
        "email.last_reply" => Ok(json!({"text": if arguments["from"] == address(3) { "no" } else { "yes" }})),
        _ => Ok(json!({})),
    };
    let it = Example::load(w, "outreach", model.clone(), services).await;
    let reply = async |n| it.emit("email.reply_received", json!({"from": address(n)})).await;
    let mails = || {
        let sent = it.calls_of("email.send");
        Vec::from_iter((0..people).map(address).map(|to| sent.iter().filter(|it| it["to"] == to).count()))
    };

    let id = it.run("outreach", json!({"campaign": "spring", "pitch": "Desks."})).await.id;
    for item in it.inbox().await {
        let declined = matches!(&item.request, Request::Node { input, .. } if input["to"] == address(0));
        it.decide(item.id, if declined { Verdict::Rejected } else { Verdict::Approved }).await;
    }
    it.emit("email.unsubscribed", json!({"address": address(1)})).await;
    for n in (6..people).chain([3]) {
        reply(n).await;
    }
    it.pass(4 * DAY).await;
    reply(4).await;
    it.pass(5 * DAY).await;

    let output = it.read(id).await.output();
    let outcomes =
        Vec::from_iter(output["outcomes"].as_array().unwrap().iter().map(|it| it["outcome"].clone()));
    assert_eq!(
        (&outcomes[..5], &output["stopped"]),
        (&["declined", "not_interested", "booked", "no_reply", "booked"].map(Value::from)[..], &json!(2))
    );
    let mut expected = [vec![0, 1, 0, 1, 2, 3], vec![1; people - 6]].concat();
    assert_eq!((mails(), it.calls_of("calendar.book").len()), (expected.clone(), people - 5));

    let (turns, rerun) = (model.prompts().len(), it.rerun(id).await.id);
    it.decide(it.only_item().await.id, Verdict::Approved).await;
    reply(2).await;
    expected[2] = 1;
    assert_eq!(it.read(rerun).await.output()["stopped"], 1);
    assert_eq!(
        (mails(), it.calls_of("calendar.book").len(), model.prompts().len()),
        (expected, people - 4, turns + 1)
    );
}

on_each_store! {
    async fn each_person_goes_their_own_way_and_a_rerun_mails_nobody_twice(w) {
        campaign(&w, 20).await;
    }
}

#[tokio::test]
async fn five_hundred_people_fit() {
    campaign(&World::new(Backend::Memory).await, 500).await;
}
