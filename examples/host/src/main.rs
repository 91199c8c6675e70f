//! A host with one tool and one workflow. For runs that outlive it, use `PgStore::connect(url)`.

use agentic_runtime::{Actor, Call, Document, OrganizationId, Runtime, ToolError, tool};
use agentic_store_memory::MemoryStore;
use serde_json::json;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Refund {
    order_id: String,
    cents: u32,
}

async fn refund(call: Call, refund: Refund) -> Result<String, ToolError> {
    Ok(format!("{} cents for {}, under the key {}", refund.cents, refund.order_id, call.idempotency_key))
}

const WORKFLOW: &str = "
kind: workflow
name: refund
root: {type: tool, id: pay, tool: payments.refund, input: {order_id: {$ref: input.order}, cents: 500}}
result: {receipt: {$ref: steps.pay.output}}";

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pay = tool("payments.refund", refund).write().idempotent();
    let runtime = Runtime::builder(MemoryStore::new()).tool(pay).build()?;
    let acme = OrganizationId::from_name("acme");
    let admin = Actor::user(acme, "admin").with_scopes(["definition.publish"]);
    runtime.definitions().apply(&admin, [Document::parse(WORKFLOW)?]).await??;

    let worker = runtime.spawn_worker();
    let user = Actor::user(acme, "support").with_scopes(["run.start", "payments.*"]);
    let started = runtime.start(&user, "refund", json!({"order": "A-1042"}), "ticket-7").await??;
    let run = runtime.wait(&user, started.run.id).await??;
    println!("{}", run.result().ok_or("the run did not succeed")?.output);
    worker.shutdown().await;
    Ok(())
}
