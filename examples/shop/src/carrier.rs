//! The shop's one tool.

use agentic_runtime::{Call, Tool, ToolError, tool};
use sqlx::PgPool;

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Parcel {
    order: String,
    /// What it is worth, which the policy reads.
    #[expect(dead_code)]
    cents: u32,
}

#[derive(serde::Serialize, schemars::JsonSchema)]
struct Shipment {
    tracking: String,
}

/// Books a parcel on the account of the merchant whose run calls it.
pub fn ship(pool: PgPool) -> Tool {
    tool("carrier.ship", move |call, parcel| book(pool.clone(), call, parcel)).write().idempotent()
}

async fn book(pool: PgPool, call: Call, parcel: Parcel) -> Result<Shipment, ToolError> {
    // The key is looked up at each call, and is neither an argument nor an output, so no journal holds it.
    let key: String = sqlx::query_scalar("SELECT carrier_key FROM merchants WHERE id = $1")
        .bind(call.organization.0)
        .fetch_one(&pool)
        .await
        .map_err(|_| ToolError::transient("the merchant's account cannot be read"))?;
    sqlx::query("INSERT INTO shipments VALUES ($1, $2, $3) ON CONFLICT DO NOTHING")
        .bind(call.idempotency_key)
        .bind(key)
        .bind(parcel.order)
        .execute(&pool)
        .await
        .map_err(|_| ToolError::unknown("the carrier did not answer"))?;
    Ok(Shipment { tracking: call.idempotency_key.to_string() })
}
