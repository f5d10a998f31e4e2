//! Offers [`Tool`]s and memory's prompts over stdio or streamable HTTP.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::http::request::Parts;
use rmcp::model::{
    self, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, GetPromptRequestParams,
    GetPromptResponse, GetPromptResult, Implementation, ListPromptsResult, ListToolsResult, PaginatedRequestParams,
    PromptArgument, PromptMessage, ServerCapabilities, ServerConfig, ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use super::long_lines::LongLines;
use crate::memory::{Actor, Role};
use crate::providers::runtime::Runtime;
use crate::tools::prompts::{self, Prompt};
use crate::tools::{Failure, Output, Tool};

const INSTRUCTIONS: &str = "Call memory_context when you start a task. Capture what will matter again, one fact a \
    record, with its evidence. A person reviews every long-term record; no tool here can approve one.";

#[derive(Clone)]
pub(crate) struct Server {
    tools: Arc<[Tool]>,
    /// The caller on stdio. Over HTTP, each request brings its own.
    actor: Option<Actor>,
}

impl Server {
    pub(crate) fn new(tools: Vec<Tool>) -> Self {
        Self { tools: tools.into(), actor: None }
    }

    /// Serves `actor` until stdin ends. `warn` is told of what no answer can report.
    pub(crate) fn serve_stdio(self, actor: Actor, warn: impl Fn(String) + Send + Unpin + 'static) -> io::Result<()> {
        Runtime::new()?.block_on(async {
            let (input, output) = rmcp::transport::stdio();
            let transport = AsyncRwTransport::new_server(LongLines::new(input, warn), output)
                .with_max_line_length(super::MESSAGE_LIMIT);
            match (Self { actor: Some(actor), ..self }).serve(transport).await {
                Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
                Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
                Err(error) => Err(io::Error::other(error)),
            }
        })
    }

    /// The caller checks Host, Origin and the token, and puts an [`Actor`] in each request's extensions. There are no
    /// sessions, so any of several servers can answer any request.
    pub(crate) fn into_http(self, body_limit: usize) -> StreamableHttpService<Self, NeverSessionManager> {
        let config = StreamableHttpServerConfig::default()
            .disable_allowed_hosts()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_max_request_body_bytes(body_limit);
        StreamableHttpService::new(move || Ok(self.clone()), Arc::default(), config)
    }

    fn offers_memory(&self) -> bool {
        self.tools.iter().any(|tool| tool.name.starts_with("memory_"))
    }

    /// Those whose tools the caller has.
    fn prompts(&self, context: &RequestContext<RoleServer>) -> Result<Vec<&'static Prompt>, ErrorData> {
        let role = self.actor(context)?.role();
        Ok(prompts::all().iter().filter(|prompt| self.offers_memory() && prompt.role() <= role).collect())
    }

    fn actor(&self, context: &RequestContext<RoleServer>) -> Result<Actor, ErrorData> {
        let of_request = context.extensions.get::<Parts>().and_then(|parts| parts.extensions.get::<Actor>());
        of_request.or(self.actor.as_ref()).cloned().ok_or_else(|| ErrorData::invalid_request("no credential", None))
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let config = ServerConfig::new(ServerCapabilities::builder().enable_prompts().enable_tools().build())
            .with_server_info(Implementation::new("zyra", env!("CARGO_PKG_VERSION")));
        if self.offers_memory() { config.with_instructions(INSTRUCTIONS) } else { config }
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        let described = self.prompts(&context)?.into_iter().map(|prompt| {
            let argument = |(name, about)| PromptArgument::new(name).with_description(about).with_required(false);
            let arguments = prompt.arguments.iter().map(argument).collect();
            model::Prompt::new(prompt.name, Some(&prompt.description), Some(arguments)).with_title(&prompt.title)
        });
        Ok(ListPromptsResult::with_all_items(described.collect()))
    }

    async fn get_prompt(
        &self,
        request: GetPromptRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        let invalid = |cause: String| ErrorData::invalid_params(cause, None);
        let prompt = self.prompts(&context)?.into_iter().find(|prompt| prompt.name == request.name);
        let prompt = prompt.ok_or_else(|| invalid(format!("there is no prompt {}", request.name)))?;
        let text = prompt.render(&request.arguments.unwrap_or_default()).map_err(|error| invalid(error.to_string()))?;
        let message = PromptMessage::new_text(model::Role::User, text);
        Ok(GetPromptResult::new(vec![message]).with_description(&prompt.description).into())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let role = self.actor(&context)?.role();
        let described = self.tools.iter().filter(|tool| tool.role <= role).map(|tool| {
            let hints =
                ToolAnnotations::new().read_only(tool.role == Role::Reader).destructive(false).open_world(false);
            model::Tool::new(tool.name, tool.description, tool.schema.clone()).annotate(hints)
        });
        Ok(ListToolsResult::with_all_items(described.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let index = self.tools.iter().position(|tool| tool.name == request.name);
        let index =
            index.ok_or_else(|| ErrorData::invalid_params(format!("there is no tool {}", request.name), None))?;
        let (tools, actor, cancel) = (Arc::clone(&self.tools), self.actor(&context)?, Arc::new(AtomicBool::new(false)));
        let (arguments, flag) = (request.arguments.unwrap_or_default().into(), Arc::clone(&cancel));
        let mut call = tokio::task::spawn_blocking(move || tools[index].call(arguments, &actor, &flag));
        let answer = tokio::select! {
            answer = &mut call => answer,
            () = context.ct.cancelled() => {
                cancel.store(true, Ordering::Relaxed);
                call.await
            }
        };
        let result = match answer.map_err(|error| ErrorData::internal_error(error.to_string(), None))? {
            Ok(Output { text, data }) => {
                let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
                result.structured_content = Some(data);
                result
            }
            Err(Failure(cause)) => CallToolResult::error(vec![ContentBlock::text(cause)]),
        };
        Ok(result.into())
    }
}
