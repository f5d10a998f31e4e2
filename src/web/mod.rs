//! Memory over HTTP: the review app at `/`, a JSON API under `/api`, and MCP at `/mcp`.
//!
//! Invariants: nothing but the app's own files is served without a bearer token, and there are no cookies, so another
//! site's page has no credential to borrow. What a role may do is decided by `memory`, not here.

mod api;
mod guard;
mod routes;
mod tokens;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::header::CONTENT_TYPE;
use axum::middleware::from_fn_with_state;
use axum::routing::{any, any_service, get};

use self::guard::Guard;
pub(crate) use self::tokens::Tokens;
use crate::memory::Memory;
use crate::{mcp, tools};

const BODY_LIMIT: usize = 1 << 20;
/// The requests that are at the store at once. The rest wait their turn.
const WORKERS: usize = 8;
/// How long requests in flight get once the server is told to stop.
const GRACE: Duration = Duration::from_secs(3);

const APP: &[(&str, &str, &str)] = &[
    ("/", "text/html", include_str!("app/index.html")),
    ("/admin", "text/html", include_str!("app/index.html")),
    ("/app.css", "text/css", include_str!("app/app.css")),
    ("/app.js", "text/javascript", include_str!("app/app.js")),
    ("/common.js", "text/javascript", include_str!("app/common.js")),
    ("/dashboard.js", "text/javascript", include_str!("app/dashboard.js")),
    ("/drafts.js", "text/javascript", include_str!("app/drafts.js")),
    ("/edit.js", "text/javascript", include_str!("app/edit.js")),
    ("/place.js", "text/javascript", include_str!("app/place.js")),
    ("/proposal.js", "text/javascript", include_str!("app/proposal.js")),
    ("/graph.js", "text/javascript", include_str!("app/graph.js")),
    ("/prompts.js", "text/javascript", include_str!("app/prompts.js")),
    ("/settings.js", "text/javascript", include_str!("app/settings.js")),
    ("/sync.js", "text/javascript", include_str!("app/sync.js")),
    ("/library.js", "text/javascript", include_str!("app/library.js")),
    ("/review.js", "text/javascript", include_str!("app/review.js")),
];

pub(crate) struct Service {
    pub(crate) memory: Memory,
    pub(crate) tokens: Tokens,
    /// The names that it may be reached by, besides `localhost` and addresses.
    pub(crate) hosts: Vec<String>,
    /// Whether `/mcp` answers.
    pub(crate) mcp: bool,
}

impl Service {
    /// Serves until `stop` is set.
    pub(crate) fn run(self, listener: TcpListener, stop: &Arc<AtomicBool>) -> io::Result<()> {
        let router = self.router(listener.local_addr()?.ip().is_loopback());
        listener.set_nonblocking(true)?;
        let runtime =
            tokio::runtime::Builder::new_current_thread().max_blocking_threads(WORKERS).enable_all().build()?;
        let served = runtime.block_on(async {
            let server = axum::serve(tokio::net::TcpListener::from_std(listener)?, router);
            tokio::select! {
                served = server.with_graceful_shutdown(after(Arc::clone(stop), Duration::ZERO)) => served,
                () = after(Arc::clone(stop), GRACE) => Ok(()),
            }
        });
        runtime.shutdown_timeout(GRACE);
        served
    }

    fn router(self, is_loopback: bool) -> Router {
        let guard = Arc::new(Guard { tokens: self.tokens, hosts: self.hosts, is_loopback });
        let mcp = mcp::Server::new(tools::memory::tools(&self.memory)).into_http(BODY_LIMIT);
        let private = Router::new()
            .nest("/api", api::router(self.memory, self.mcp))
            .route("/mcp", if self.mcp { any_service(mcp) } else { any(api::no_mcp) })
            .route_layer(from_fn_with_state(Arc::clone(&guard), guard::identify));
        let with_app = APP.iter().fold(private, |router, &(path, kind, text)| {
            router.route(path, get(async move || ([(CONTENT_TYPE, format!("{kind}; charset=utf-8"))], text)))
        });
        with_app
            .fallback(api::no_route)
            .layer(DefaultBodyLimit::max(BODY_LIMIT))
            .layer(from_fn_with_state(guard, guard::admit))
    }
}

/// Ends `delay` after `flag` is set.
async fn after(flag: Arc<AtomicBool>, delay: Duration) {
    while !flag.load(Ordering::Relaxed) {
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    tokio::time::sleep(delay).await;
}
