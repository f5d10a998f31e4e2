//! Base URLs as people write them.

use std::fmt;
use std::net::{IpAddr, Ipv6Addr};

use reqwest::Url;

use super::preset::Preset;
use super::wire::Wire;
use crate::model::{Error, ErrorKind};

const OLLAMA_PORT: u16 = 11434;

/// Where an API lives. It displays without the password and the query, which may be secret.
#[derive(Clone)]
pub(crate) struct Endpoint {
    url: Url,
    /// The format that the URL asks for by ending in its operation.
    named_wire: Option<Wire>,
}

impl Endpoint {
    pub(super) fn parse(text: &str, preset: &Preset) -> Result<Self, Error> {
        let invalid = |reason: &dyn fmt::Display| {
            Error::new(ErrorKind::Settings, format!("the base URL for {} is invalid: {reason}", preset.name))
                .with_hint("write it as https://host/path or host:port")
        };
        let text = text.trim();
        if text.contains("{project}") {
            return Err(Error::new(ErrorKind::Settings, format!("{} needs a Google Cloud project", preset.name))
                .with_hint("set VERTEX_PROJECT, or give the whole base URL"));
        }
        let parsed = if text.contains("://") { Url::parse(text) } else { Url::parse(&with_scheme(text, preset.wire)) };
        let mut url = parsed.map_err(|error| invalid(&error))?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(invalid(&"it must start with http:// or https://"));
        }
        // A server's own listening address, as in OLLAMA_HOST.
        if address(&url).is_some_and(|address| address.is_unspecified()) {
            url.set_host(Some("127.0.0.1")).map_err(|error| invalid(&error))?;
        }
        let is_named = |wire: &Wire| url.path().trim_end_matches('/').ends_with(wire.chat_path());
        let named_wire =
            [Wire::OpenAi, Wire::Responses].into_iter().find(is_named).filter(|_| preset.wire == Wire::OpenAi);
        let path = base_path(url.path(), named_wire.unwrap_or(preset.wire), preset);
        url.set_path(&path);
        Ok(Self { url, named_wire })
    }

    pub(super) fn wire(&self, preset: &Preset) -> Wire {
        self.named_wire.or(preset.own_wire.filter(|_| self.is_vendors(preset))).unwrap_or(preset.wire)
    }

    /// The URL of one operation, such as `/embeddings`.
    pub(super) fn join(&self, operation: &str) -> Url {
        let mut url = self.url.clone();
        url.set_path(&format!("{}{operation}", self.url.path().trim_end_matches('/')));
        url
    }

    pub(crate) fn is_loopback(&self) -> bool {
        let is_named_so = |host: &str| host == "localhost" || host.ends_with(".localhost");
        address(&self.url).is_some_and(|address| address.is_loopback()) || self.url.host_str().is_some_and(is_named_so)
    }

    pub(crate) fn is_encrypted(&self) -> bool {
        self.url.scheme() == "https"
    }

    /// Whether this is the vendor's own service, in any of its regions.
    pub(super) fn is_vendors(&self, preset: &Preset) -> bool {
        let usual = Url::parse(&preset.base_url).ok();
        usual
            .as_ref()
            .and_then(Url::host_str)
            .zip(self.url.host_str())
            .is_some_and(|(usual, host)| host.replace(".us.rep.", ".").replace(".eu.rep.", ".").ends_with(usual))
    }

    /// The parts that must stay out of messages.
    pub(super) fn secrets(&self) -> impl Iterator<Item = &str> {
        self.url.password().into_iter().chain(self.url.query())
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.url.origin().ascii_serialization(), self.url.path().trim_end_matches('/'))
    }
}

fn address(url: &Url) -> Option<IpAddr> {
    url.host_str()?.trim_matches(['[', ']']).parse().ok().map(|address: IpAddr| address.to_canonical())
}

fn with_scheme(text: &str, wire: Wire) -> String {
    let (authority, path) = text.split_at(text.find('/').unwrap_or(text.len()));
    let authority = match authority {
        bare if bare.parse::<Ipv6Addr>().is_ok() => format!("[{bare}]"),
        port if port.starts_with(':') => format!("127.0.0.1{port}"),
        other => other.to_owned(),
    };
    let port = authority.rsplit_once(':').map(|(_, port)| port).filter(|port| !port.contains([']', '@']));
    let is_local =
        Url::parse(&format!("http://{authority}")).is_ok_and(|url| Endpoint { url, named_wire: None }.is_loopback());
    match port {
        Some("443") => format!("https://{authority}{path}"),
        None if wire == Wire::Ollama => format!("http://{authority}:{OLLAMA_PORT}{path}"),
        None if !is_local => format!("https://{authority}{path}"),
        _ => format!("http://{authority}{path}"),
    }
}

fn base_path(given: &str, wire: Wire, preset: &Preset) -> String {
    let given = given.trim_end_matches('/');
    if given.is_empty() {
        let usual = Url::parse(&preset.base_url).ok().filter(|_| !preset.base_url.contains('{'));
        return usual.map_or_else(|| "/v1".to_owned(), |url| url.path().to_owned());
    }
    // People paste the URL of the chat operation, and give Ollama the URL of its compatible API.
    let extras: &[&str] = if preset.wire == Wire::Ollama { &["/api", "/v1"] } else { &[] };
    let mut endings = std::iter::once(wire.chat_path()).chain(extras.iter().copied());
    endings.find_map(|ending| given.strip_suffix(ending)).unwrap_or(given).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chat_url(provider: &str, text: &str) -> Result<String, Error> {
        let preset = Preset::named(provider).unwrap();
        let endpoint = Endpoint::parse(text, preset)?;
        Ok(endpoint.join(endpoint.wire(preset).chat_path()).to_string())
    }

    #[test]
    fn urls_are_read_as_people_write_them() {
        for (provider, text, expected) in [
            ("ollama", "localhost:5000", "http://localhost:5000/api/chat"),
            ("ollama", "https://ollama.example", "https://ollama.example/api/chat"),
            ("ollama", "http://ollama.example", "http://ollama.example/api/chat"),
            ("ollama", "ollama.example", "http://ollama.example:11434/api/chat"),
            ("ollama", "ollama.example:80", "http://ollama.example/api/chat"),
            ("ollama", " 0.0.0.0 ", "http://127.0.0.1:11434/api/chat"),
            ("ollama", ":5000", "http://127.0.0.1:5000/api/chat"),
            ("ollama", "::1", "http://[::1]:11434/api/chat"),
            ("ollama", "HTTP://Box:1/v1/", "http://box:1/api/chat"),
            ("openai", "localhost:8080", "http://localhost:8080/v1/chat/completions"),
            ("openai", "llm.example", "https://llm.example/v1/chat/completions"),
            ("openai", "llm.example:443/x", "https://llm.example/x/chat/completions"),
            ("openai", "https://llm.example/x/?api-version=1", "https://llm.example/x/chat/completions?api-version=1"),
            ("openai", "https://llm.example/v1/chat/completions", "https://llm.example/v1/chat/completions"),
            ("openai", "https://api.openai.com/v1", "https://api.openai.com/v1/responses"),
            ("openai", "api.openai.com/v1/chat/completions", "https://api.openai.com/v1/chat/completions"),
            ("lmstudio", "localhost:1/v1/responses/", "http://localhost:1/v1/responses"),
            ("gemini", "https://llm.example", "https://llm.example/v1beta/openai/chat/completions"),
            ("anthropic", "https://llm.example", "https://llm.example/v1/messages"),
        ] {
            assert_eq!(chat_url(provider, text).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn a_bad_url_is_a_settings_error_that_does_not_quote_it() {
        for text in ["", "ftp://u:hunter2@host", "u:hunter2@host:port", "http://"] {
            let error = chat_url("openai", text).unwrap_err();
            assert!(error.kind() == ErrorKind::Settings && !error.to_string().contains("hunter2"), "{error}");
        }
    }
}
