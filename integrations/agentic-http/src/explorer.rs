//! The run explorer: static files, built into the program, that read the API from a browser.

use std::future::ready;

use axum::http::header;
use axum::response::Redirect;
use axum::routing::get;
use axum::{Json, Router};

/// The page can load and call nothing but its own origin, be framed by nobody, and turn no text into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

macro_rules! files {
    ($($media_type:literal: $($name:literal)+,)+) => {
        &[$($(($name, $media_type, include_str!(concat!("../explorer/", $name))),)+)+]
    };
}

const FILES: &[(&str, &str, &str)] = files! {
    "text/html; charset=utf-8": "index.html",
    "image/svg+xml": "icon.svg",
    "text/css; charset=utf-8": "css/base.css" "css/parts.css" "css/pages.css" "css/run.css" "css/graph.css",
    "text/javascript; charset=utf-8":
        "main.js" "shell.js" "keys.js" "sign-in.js"
        "lib/api.js" "lib/dom.js" "lib/exact.js" "lib/format.js" "lib/poll.js" "lib/reveal.js" "lib/stream.js"
        "parts/action.js" "parts/basics.js" "parts/dialog.js" "parts/icons.js" "parts/json.js" "parts/tabs.js"
        "pages/runs.js" "pages/run.js" "pages/inbox.js" "pages/definitions.js" "pages/definition.js"
        "pages/spend.js"
        "run/activity.js" "run/commands.js" "run/conversation.js" "run/costs.js" "run/details.js"
        "run/follow.js" "run/header.js" "run/rows.js" "run/scale.js" "run/timeline.js"
        "graph/draw.js" "graph/layout.js" "graph/words.js"
        "inbox/decide.js" "inbox/edit.js" "inbox/item.js",
};

/// The explorer, at `explorer/` under wherever the router is merged or nested. `api` is the path, on the
/// same origin, at which the browser finds the [`Api`](crate::Api).
///
/// Its files hold no data, and need no token.
pub fn explorer<S: Clone + Send + Sync + 'static>(api: &str) -> Router<S> {
    let settings = Json(serde_json::json!({"api": api.trim_end_matches('/')}));
    let router = Router::new()
        .route("/explorer", get(async || Redirect::temporary("explorer/")))
        .route("/explorer/settings.json", get(move || ready(settings.clone())));
    FILES.iter().fold(router, |router, &(name, media_type, text)| {
        let headers = [
            (header::CONTENT_TYPE, media_type),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::CACHE_CONTROL, "no-cache"),
            (header::REFERRER_POLICY, "no-referrer"),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        ];
        let path = format!("/explorer/{}", name.trim_end_matches("index.html"));
        router.route(&path, get(move || ready((headers.clone(), text))))
    })
}
