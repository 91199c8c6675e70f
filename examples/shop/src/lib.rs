//! A shop for many merchants, with its own tables, tokens and credentials. Each merchant is an
//! organization. An order and the run that ships it are stored by one transaction.

pub mod carrier;

use agentic_http::{Api, PREFIX, Problem};
use agentic_runtime::{Actor, Document, OrganizationId, RunId, Runtime, StartRequest};
use agentic_store_pg::PgStore;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header, request::Parts};
use axum::{Json, Router, routing::post};
use serde_json::json;
use sqlx::PgPool;
use uuid::Uuid;

/// The shop's own tables.
pub const SCHEMA: &str = include_str!("../schema.sql");

/// What every request needs.
#[derive(Clone)]
pub struct Shop {
    /// The shop's pool, which the store shares.
    pub pool: PgPool,
    /// Agentic's tables.
    pub store: PgStore,
    /// A runtime on that store, with [`carrier::ship`].
    pub runtime: Runtime,
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Order {
    id: String,
    cents: u32,
}

impl Shop {
    /// `POST /orders`, and Agentic's own API for following runs and approving them.
    pub fn router(self) -> Router {
        let shop = self.clone();
        let caller = move |request: Parts| shop.clone().authenticate(request.headers);
        let agentic = Api::new(self.runtime.clone(), caller).router();
        Router::new().route("/orders", post(place_order)).nest(PREFIX, agentic).with_state(self)
    }

    /// Signs a merchant up. Answers the tokens of a clerk and a manager.
    pub async fn add_merchant(&self, carrier_key: &str) -> Result<[String; 2], Box<dyn std::error::Error>> {
        let (merchant, tokens) = (Uuid::new_v4(), [(); 2].map(|()| Uuid::new_v4().to_string()));
        let admin = Actor::machine(OrganizationId(merchant), "sign-up").with_scopes(["*"]);
        let definitions = self.runtime.definitions();
        definitions.apply(&admin, [Document::parse(include_str!("../fulfil.yaml"))?]).await??;
        let valuable = json!({"op": "gt", "path": "arguments.cents", "value": 50_000});
        let rule = json!({"action": "carrier.ship", "when": valuable, "effect": "require_approval"});
        definitions.set_policy(&admin, json!({ "rules": [rule] })).await??;

        let sql = "WITH new AS (INSERT INTO merchants VALUES ($1, $2))
            INSERT INTO staff VALUES (sha256($3), $1, 'clerk'), (sha256($4), $1, 'manager')";
        let [clerk, manager] = tokens.each_ref().map(String::as_bytes);
        sqlx::query(sql)
            .bind(merchant)
            .bind(carrier_key)
            .bind(clerk)
            .bind(manager)
            .execute(&self.pool)
            .await?;
        Ok(tokens)
    }

    async fn authenticate(self, headers: HeaderMap) -> Result<Actor, Problem> {
        let token = headers.get(header::AUTHORIZATION).and_then(|it| it.as_bytes().strip_prefix(b"Bearer "));
        let staff =
            sqlx::query_as("SELECT merchant, role FROM staff WHERE token_hash = sha256($1)").bind(token);
        let found: Option<(Uuid, String)> = staff.fetch_optional(&self.pool).await.map_err(failed)?;
        let (merchant, role) = found.ok_or_else(Problem::unauthenticated)?;
        let more: &[_] = if role == "manager" { &["run.read", "approval.decide"] } else { &[] };
        let scopes = ["run.start", "carrier.ship"].iter().chain(more).copied();
        Ok(Actor::user(OrganizationId(merchant), &role).with_scopes(scopes))
    }
}

/// The order's id is the start key, so a request that is sent again gets the first run.
async fn place_order(
    State(shop): State<Shop>,
    headers: HeaderMap,
    Json(order): Json<Order>,
) -> Result<Json<RunId>, Problem> {
    let actor = shop.clone().authenticate(headers).await?;
    let mut transaction = shop.pool.begin().await.map_err(failed)?;
    let request = StartRequest::new("fulfil", json!(order), &order.id);
    let started = shop.runtime.start_in(shop.store.join(&mut transaction), &actor, request).await??;
    if !started.duplicate {
        let insert = sqlx::query("INSERT INTO orders VALUES ($1, $2, $3)").bind(actor.organization.0);
        insert
            .bind(order.id)
            .bind(i64::from(order.cents))
            .execute(&mut *transaction)
            .await
            .map_err(failed)?;
    }
    transaction.commit().await.map_err(failed)?;
    Ok(Json(started.run.id))
}

fn failed(_: sqlx::Error) -> Problem {
    Problem::new(StatusCode::INTERNAL_SERVER_ERROR, "database_error", "the shop's database failed")
}
