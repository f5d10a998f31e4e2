//! A server's entry in `mcp.json`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::text::redact::{self, MASK};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Transport {
    /// Start a program and talk over its input and output
    Stdio,
    /// Streamable HTTP
    #[serde(alias = "streamable-http", alias = "streamable_http", alias = "streamableHttp")]
    Http,
    /// Tried as streamable HTTP; a server that has only the old SSE transport needs a bridge
    Sse,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, expecting = "an object with a command or a url")]
pub(crate) struct Entry {
    #[serde(rename = "type", alias = "transport", skip_serializing_if = "Option::is_none")]
    pub(crate) transport: Option<Transport>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) command: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) args: Vec<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) env: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) url: String,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) headers: BTreeMap<String, String>,
    /// Variables of ours that its process must not inherit.
    #[serde(skip)]
    pub(crate) withheld: Vec<String>,
}

impl Entry {
    pub(crate) fn transport(&self) -> Transport {
        self.transport.unwrap_or(if self.url.is_empty() { Transport::Stdio } else { Transport::Http })
    }

    /// Why the entry cannot work, if it cannot.
    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let is_web = ["http://", "https://", "${"].iter().any(|start| self.url.to_lowercase().starts_with(start));
        match self.transport() {
            Transport::Stdio if self.command.is_empty() => Err("a stdio server needs a command"),
            Transport::Stdio if !self.url.is_empty() || !self.headers.is_empty() => {
                Err("a stdio server takes no URL and no headers")
            }
            Transport::Stdio => Ok(()),
            _ if !is_web => Err("an HTTP server needs a URL that starts with http:// or https://"),
            _ if !self.command.is_empty() => Err("an HTTP server takes no command"),
            _ => Ok(()),
        }
    }

    /// With each `${NAME}` and `${NAME:-default}` replaced, so that the file need hold no secret.
    pub(crate) fn expanded(mut self, variable: impl Fn(&str) -> Option<String>) -> Result<Self, String> {
        let texts = [&mut self.command, &mut self.url].into_iter().chain(&mut self.args);
        for text in texts.chain(self.env.values_mut()).chain(self.headers.values_mut()) {
            let (mut done, mut rest) = (String::new(), text.as_str());
            while let Some((before, (inner, after))) =
                rest.split_once("${").and_then(|(before, open)| Some((before, open.split_once('}')?)))
            {
                let (name, default) =
                    inner.split_once(":-").map_or((inner, None), |(name, it)| (name, Some(it.into())));
                done.extend([before, &variable(name).or(default).ok_or_else(|| format!("{name} is not set"))?]);
                rest = after;
            }
            *text = done + rest;
        }
        Ok(self)
    }

    /// The values that must not be shown.
    pub(crate) fn secrets(&self) -> impl Iterator<Item = &str> {
        let named = self.headers.iter().chain(&self.env);
        let secret =
            named.filter(|(name, _)| redact::is_secret_variable(name) || name.eq_ignore_ascii_case("authorization"));
        secret.filter_map(|(_, value)| value.split_whitespace().next_back())
    }

    /// Fit to show. A header is hidden whatever it is called, unless it only names a variable.
    pub(crate) fn masked(mut self) -> Self {
        let mut secrets = redact::Secrets::default();
        self.secrets().for_each(|value| secrets.add(value));
        secrets.learn(&self.args.join(" "));
        let texts = [&mut self.url].into_iter().chain(&mut self.args).chain(self.env.values_mut());
        texts.for_each(|text| *text = secrets.mask(text));
        self.headers.values_mut().filter(|value| !value.ends_with('}')).for_each(|value| MASK.clone_into(value));
        self
    }
}
