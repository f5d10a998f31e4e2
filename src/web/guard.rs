//! What a request must show before it reaches a route.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{self, HeaderName};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::Tokens;
use super::api::Refusal;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

pub(super) struct Guard {
    pub(super) tokens: Tokens,
    pub(super) hosts: Vec<String>,
    pub(super) is_loopback: bool,
}

impl Guard {
    /// A name that we do not know may be another site's, pointed at this address. An address cannot be.
    fn knows(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let name = authority.host().trim_matches(['[', ']']);
        name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback() || !self.is_loopback)
            || self.hosts.iter().map(String::as_str).chain(["localhost"]).any(|known| known.eq_ignore_ascii_case(name))
    }
}

fn text(request: &Request, name: HeaderName) -> Option<&str> {
    request.headers().get(name).map(|value| value.to_str().unwrap_or_default())
}

/// Checks Host and Origin, and hardens every response.
pub(super) async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let host = text(&request, header::HOST).unwrap_or_default();
    let is_ours = |origin: &str| origin.split_once("://").is_some_and(|(_, rest)| rest.eq_ignore_ascii_case(host));
    let mut response = if !guard.knows(host) {
        let message = "this server does not go by that name; start it with --allow-host NAME";
        Refusal::new(StatusCode::FORBIDDEN, "forbidden", message).into_response()
    } else if !text(&request, header::ORIGIN).is_none_or(is_ours) {
        Refusal::new(StatusCode::FORBIDDEN, "forbidden", "requests from other sites are refused").into_response()
    } else {
        next.run(request).await
    };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Turns the bearer token into the request's actor.
pub(super) async fn identify(State(guard): State<Arc<Guard>>, mut request: Request, next: Next) -> Response {
    let credential = text(&request, header::AUTHORIZATION).and_then(|value| value.split_once(' '));
    let bearer = credential.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let Some(actor) = bearer.and_then(|(_, token)| guard.tokens.identify(token.trim())) else {
        let message = "send `Authorization: Bearer TOKEN`; `zyra memory token ROLE` prints a token";
        let refusal = Refusal::new(StatusCode::UNAUTHORIZED, "unauthorized", message);
        return ([(header::WWW_AUTHENTICATE, "Bearer")], refusal).into_response();
    };
    request.extensions_mut().insert(actor);
    next.run(request).await
}
