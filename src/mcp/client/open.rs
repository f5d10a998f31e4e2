//! Starting or reaching one server.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use reqwest::header::{HeaderName, HeaderValue};
use rmcp::ServiceExt;
use rmcp::model::PaginatedRequestParams;
use rmcp::service::ClientInitializeError;
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{StreamableHttpClientTransport, TokioChildProcess};
use tokio::io::AsyncReadExt;

use super::{Connection, Entry, Service, Transport};
use crate::mcp::MESSAGE_LIMIT;
use crate::model;
use crate::providers::http::{self, causes};
use crate::providers::runtime::within;
use crate::text::display::tail;
use crate::text::redact;

const STDERR_LIMIT: usize = 400;
/// For the last words of a server that has just died to arrive.
const STDERR_GRACE: Duration = Duration::from_millis(100);
const BRIDGE: &str = "if it has only the old SSE transport, add it through a bridge: \
                      zyra mcp add NAME -- npx -y mcp-remote URL";

type LastWords = Arc<Mutex<String>>;

pub(super) async fn open(
    name: &str,
    entry: &Entry,
    folder: &Path,
    limit: Duration,
    cancel: &AtomicBool,
) -> Result<Connection, String> {
    entry.check()?;
    let last_words = LastWords::default();
    let connect = async {
        let service = match entry.transport() {
            Transport::Stdio => start(entry, folder, Arc::clone(&last_words)).await?,
            Transport::Http | Transport::Sse => reach(entry).await?,
        };
        let info = service.peer_info();
        let offers =
            info.map_or((true, false), |it| (it.capabilities.tools.is_some(), it.capabilities.resources.is_some()));
        let (has_tools, has_resources) = offers;
        let tools = if has_tools { list_tools(&service).await? } else { Vec::new() };
        let spec = |tool: rmcp::model::Tool| {
            let mut schema = (*tool.input_schema).clone();
            // Some vendors refuse the first key, and others a schema without the second.
            schema.remove("$schema");
            schema.entry("properties").or_insert_with(|| serde_json::Map::new().into());
            model::Tool::new(tool.name, tool.description.unwrap_or_default(), schema.into())
        };
        let (tools, runtime) = (tools.into_iter().map(spec).collect(), tokio::runtime::Handle::current());
        Ok(Connection { name: name.to_owned(), tools, has_resources, service, runtime })
    };
    let cause = match within(limit, cancel, connect).await.flatten() {
        Ok(connection) => return Ok(connection),
        Err(cause) => cause,
    };
    tokio::time::sleep(STDERR_GRACE).await;
    let said = last_words.lock().unwrap_or_else(PoisonError::into_inner).trim().to_owned();
    Err(redact::mask(&match entry.transport() {
        Transport::Sse => format!("{cause}; {BRIDGE}"),
        _ if said.is_empty() => cause,
        _ => format!("{cause}; it said: {said}"),
    }))
}

/// Page by page, since a server may never stop offering another.
async fn list_tools(service: &Service) -> Result<Vec<rmcp::model::Tool>, String> {
    let (mut tools, mut size, mut cursor) = (Vec::new(), 0, None);
    loop {
        let request = PaginatedRequestParams::default().with_cursor(cursor);
        let page = service.list_tools(Some(request)).await.map_err(|error| causes(&error))?;
        size += serde_json::to_vec(&page.tools).map_or(0, |text| text.len());
        if size > MESSAGE_LIMIT {
            return Err(format!("its list of tools is larger than the limit of {} MiB", MESSAGE_LIMIT >> 20));
        }
        tools.extend(page.tools);
        cursor = page.next_cursor;
        if cursor.is_none() {
            return Ok(tools);
        }
    }
}

async fn start(entry: &Entry, folder: &Path, last_words: LastWords) -> Result<Service, String> {
    let mut command = Command::new(&entry.command);
    for name in &entry.withheld {
        command.env_remove(name);
    }
    command.args(&entry.args).envs(&entry.env).current_dir(folder);
    // Ctrl-C is meant for one call, not for the server.
    crate::sys::process::give_own_group(&mut command);
    let mut command = tokio::process::Command::from(command);
    command.kill_on_drop(true);
    let started = TokioChildProcess::builder(command)
        .max_line_length(MESSAGE_LIMIT)
        .process_tree_cleanup(true)
        .stderr(Stdio::piped())
        .spawn();
    let (transport, stderr) = started.map_err(|error| format!("cannot start {}: {error}", entry.command))?;
    if let Some(mut stderr) = stderr {
        tokio::spawn(async move {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = stderr.read(&mut buffer).await {
                let mut kept = last_words.lock().unwrap_or_else(PoisonError::into_inner);
                *kept = tail(&format!("{kept}{}", String::from_utf8_lossy(&buffer[..count])), STDERR_LIMIT).to_owned();
            }
        });
    }
    ().serve(transport).await.map_err(refusal)
}

async fn reach(entry: &Entry) -> Result<Service, String> {
    let header = |(name, value): (&String, &String)| {
        let pair = HeaderName::try_from(name).ok().zip(HeaderValue::try_from(value).ok());
        pair.ok_or_else(|| format!("the header {name} is not valid"))
    };
    let headers = entry.headers.iter().map(header).collect::<Result<_, _>>()?;
    let config = StreamableHttpClientTransportConfig::with_uri(entry.url.as_str()).custom_headers(headers);
    let config = config.max_sse_event_size(MESSAGE_LIMIT).max_json_response_size(MESSAGE_LIMIT);
    let url = reqwest::Url::parse(&entry.url).map_err(|error| format!("its URL is not valid: {error}"))?;
    let client = http::client_for(&url).build().map_err(|error| causes(&error))?;
    ().serve(StreamableHttpClientTransport::with_client(client, config)).await.map_err(refusal)
}

fn refusal(error: ClientInitializeError) -> String {
    match error {
        _ if error.is_authorization_required() => "it wants credentials; give them with --header".to_owned(),
        ClientInitializeError::TransportError { error, .. } => causes(error.error.as_ref()),
        other => causes(&other),
    }
}
