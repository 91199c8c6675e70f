//! The explorer's files. What they do in a browser is tested in `tests/explorer`.

use std::fs;

use axum::Router;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../integrations/agentic-http/explorer");

#[tokio::test]
async fn a_host_serves_every_file_where_it_likes_under_a_strict_policy() {
    let app = Router::new().nest("/admin", agentic_http::explorer("/internal/agentic/"));
    let (listener, stopping) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), CancellationToken::new());
    let home = format!("http://{}/admin/explorer", listener.local_addr().unwrap());
    tokio::spawn(agentic_http::serve(listener, app, stopping.clone()));
    let _stop = stopping.drop_guard();
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let get = async |rest: &str| client.get(format!("{home}{rest}")).send().await.unwrap();

    let page = get("").await;
    assert_eq!(page.url().path(), "/admin/explorer/");
    let policy = page.headers()["content-security-policy"].to_str().unwrap();
    assert!(policy.starts_with("default-src 'none'; script-src 'self';") && !policy.contains("unsafe"));
    assert_eq!(get("/settings.json").await.text().await.unwrap(), r#"{"api":"/internal/agentic"}"#);
    assert_eq!(get("/types.d.ts").await.status(), 404);

    for path in walkdir::WalkDir::new(FOLDER).into_iter().map(|entry| entry.unwrap().into_path()) {
        let name = path.to_str().unwrap()[FOLDER.len()..].replace("index.html", "");
        if path.is_file() && !name.ends_with(".d.ts") {
            assert_eq!(get(&name).await.text().await.unwrap(), fs::read_to_string(&path).unwrap(), "{name}");
        }
    }
}
