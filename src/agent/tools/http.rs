//! One bounded HTTP exchange, for the web tools.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use encoding_rs::Encoding;
use reqwest::Response;
use reqwest::header::CONTENT_TYPE;

use crate::agent::act::Answer;
pub(super) use crate::providers::http::client;
use crate::providers::http::{body, causes};
use crate::providers::runtime::{Runtime, within};
use crate::tools::Failure;

const TIME_LIMIT: Duration = Duration::from_secs(30);
const SIZE_LIMIT: usize = 5 << 20;
/// A page must name its encoding within this many bytes.
const DECLARATION_REACH: usize = 1024;

pub(super) fn block_on(work: impl Future<Output = Answer>, cancel: &AtomicBool) -> Answer {
    Runtime::new()?.block_on(within(TIME_LIMIT, cancel, work)).map_err(Failure)?
}

pub(super) async fn text(response: Response) -> Answer {
    if !response.status().is_success() {
        return Err(Failure(format!("the server answered {}", response.status())));
    }
    let kind =
        response.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default().to_lowercase();
    let bytes = body(response, SIZE_LIMIT).await.map_err(Failure)?;
    let is_markup = kind.contains("html") || kind.contains("xml");
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(DECLARATION_REACH)]).to_lowercase();
    // A page whose declaration could be read as ASCII is not in UTF-16, whatever it says.
    let in_markup =
        || ["charset=", "encoding="].iter().find_map(|key| declared(&start, key)).map(Encoding::output_encoding);
    let encoding = declared(&kind, "charset=").or_else(|| is_markup.then(in_markup)?);
    Ok(encoding.unwrap_or(encoding_rs::UTF_8).decode(&bytes).0.into_owned())
}

fn declared(text: &str, key: &str) -> Option<&'static Encoding> {
    let label =
        text.split_once(key)?.1.trim_start_matches(['"', '\'']).split(['"', '\'', ';', ' ', '>', '/']).next()?;
    Encoding::for_label(label.as_bytes())
}

pub(super) fn failure(error: reqwest::Error) -> Failure {
    Failure(causes(&error))
}
