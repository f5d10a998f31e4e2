//! One bounded HTTP exchange, for the web tools.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use reqwest::{ClientBuilder, Response};

use crate::agent::act::Answer;
use crate::mcp::client::{causes, within};
use crate::tools::Failure;

const TIME_LIMIT: Duration = Duration::from_secs(30);
const SIZE_LIMIT: usize = 5 << 20;

/// Follows no redirect, which would hide where a request ends up.
pub(super) fn client() -> ClientBuilder {
    crate::providers::transport::http_client().redirect(reqwest::redirect::Policy::none())
}

pub(super) fn block_on(work: impl Future<Output = Answer>, cancel: &AtomicBool) -> Answer {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let answer = runtime.block_on(within(TIME_LIMIT, cancel, work));
    // A name look-up cannot be cancelled, and is not worth waiting for.
    runtime.shutdown_background();
    answer.map_err(Failure)?
}

pub(super) async fn text(mut response: Response) -> Answer {
    if !response.status().is_success() {
        return Err(Failure(format!("the server answered {}", response.status())));
    }
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(failure)? {
        body.extend_from_slice(&chunk);
        if body.len() > SIZE_LIMIT {
            return Err(Failure(format!("the page is larger than the limit of {} MiB", SIZE_LIMIT >> 20)));
        }
    }
    Ok(String::from_utf8_lossy(&body).into_owned())
}

pub(super) fn failure(error: reqwest::Error) -> Failure {
    Failure(causes(&error))
}
