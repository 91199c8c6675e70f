//! The shop over HTTP and on Postgres, with the testkit's clock and worker.

use std::{sync::Arc, time::Duration};

use agentic_store_pg::PgStore;
use agentic_testkit::{ManualClock, TestHost};
use agentic_tests::{Schema, database_url};
use example_shop::{SCHEMA, Shop, carrier};
use serde_json::{Value, json};
use sqlx::PgPool;
use sqlx::postgres::PgConnectOptions;

const HOUR: Duration = Duration::from_secs(3600);

struct Site {
    shop: Shop,
    host: TestHost,
    url: String,
    _schema: Schema,
}

impl Site {
    async fn open() -> Self {
        let (schema, clock) = (Schema::unused(), ManualClock::new());
        let options =
            database_url().parse::<PgConnectOptions>().unwrap().options([("search_path", &schema.0)]);
        let pool = PgPool::connect_lazy_with(options.application_name(&schema.0));
        let store = PgStore::open(pool.clone(), &schema.0).await.unwrap().with_clock(clock.clone());
        sqlx::raw_sql(SCHEMA).execute(&pool).await.unwrap();
        let host = TestHost::on(Arc::new(store.clone()), clock, |it| it.tool(carrier::ship(pool.clone())));
        let shop = Shop { pool, store, runtime: host.runtime.clone() };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, shop.clone().router()).into_future());
        Self { shop, host, url, _schema: schema }
    }

    async fn send(&self, token: &str, path: &str, body: Option<Value>) -> (u16, Value) {
        let (client, url) =
            (reqwest::Client::builder().no_proxy().build().unwrap(), format!("{}{path}", self.url));
        let request = body.map_or_else(|| client.get(&url), |body| client.post(&url).json(&body));
        let response = request.bearer_auth(token).send().await.unwrap();
        (response.status().as_u16(), response.json().await.unwrap())
    }

    async fn order(&self, token: &str, id: &str, cents: u32) -> (u16, Value) {
        self.send(token, "/orders", Some(json!({"id": id, "cents": cents}))).await
    }

    async fn shipments(&self) -> Vec<String> {
        let sql = "SELECT carrier_key || ' ' || order_id FROM shipments ORDER BY 1";
        sqlx::query_scalar(sql).fetch_all(&self.shop.pool).await.unwrap()
    }
}

#[tokio::test]
async fn each_merchant_ships_once_on_its_own_account_and_sees_only_its_own_runs() {
    let site = Site::open().await;
    let [north, _] = site.shop.add_merchant("north-key").await.unwrap();
    let [south, southern_manager] = site.shop.add_merchant("south-key").await.unwrap();
    let (status, run) = site.order(&north, "7", 900).await;
    assert_eq!((status, site.order(&north, "7", 900).await.1), (200, run.clone()));
    site.order(&south, "7", 900).await;
    assert_eq!(site.order("a guess", "8", 900).await.0, 401);

    site.host.advance(HOUR).await;
    assert_eq!(site.shipments().await, ["north-key 7", "south-key 7"]);
    let spans = format!("/api/v1/agentic/runs/{}/spans", run.as_str().unwrap());
    let seen = site.send(&north, &spans, None).await.1.to_string();
    assert!(seen.contains("tracking") && !seen.contains("north-key"), "{seen}");
    assert_eq!(site.send(&southern_manager, &spans, None).await.0, 404);
}

#[tokio::test]
async fn a_valuable_order_waits_for_a_manager() {
    let site = Site::open().await;
    let [clerk, manager] = site.shop.add_merchant("key").await.unwrap();
    site.order(&clerk, "7", 90_000).await;
    site.host.advance(2 * HOUR).await;
    assert!(site.shipments().await.is_empty());

    let inbox = site.send(&manager, "/api/v1/agentic/approvals", None).await.1;
    let approve = format!("/api/v1/agentic/approvals/{}/approve", inbox["items"][0]["id"].as_str().unwrap());
    assert_eq!(site.send(&clerk, &approve, Some(json!({}))).await.0, 403);
    assert_eq!(site.send(&manager, &approve, Some(json!({}))).await.0, 200);
    site.host.settle().await;
    assert_eq!(site.shipments().await, ["key 7"]);
}

#[tokio::test]
async fn an_order_that_is_not_stored_starts_no_run() {
    let site = Site::open().await;
    let [clerk, manager] = site.shop.add_merchant("key").await.unwrap();
    sqlx::raw_sql("ALTER TABLE orders ADD CHECK (id <> '13')").execute(&site.shop.pool).await.unwrap();
    assert_eq!(site.order(&clerk, "13", 900).await.0, 500);
    assert_eq!(site.send(&manager, "/api/v1/agentic/runs", None).await.1["items"], json!([]));
}
