//! `~/.zyra_wizard.yaml`.

use std::path::Path;

use serde::Deserialize;

use super::config_sections::{Crew, Memory, Traces};
use super::{Error, Result, Ui};
use crate::sys::files;
use crate::text::yaml::empty_as_default;

const SIZE_LIMIT: u64 = 1 << 20;

#[derive(Debug, Default, Deserialize)]
#[serde(default, expecting = "settings as `key: value` lines")]
pub(super) struct Config {
    pub(super) provider: Option<String>,
    pub(super) model: Option<String>,
    pub(super) base_url: Option<String>,
    /// The same three keys, nested as the Python wizard also allows. Loading moves them up.
    llm: Option<Llm>,
    /// The programs to plan for when no `--tool` is given.
    #[serde(deserialize_with = "empty_as_default")]
    pub(super) tools: Vec<String>,
    pub(super) memory: Memory,
    #[serde(deserialize_with = "empty_as_default")]
    pub(super) crew: Crew,
    pub(super) sandbox: Option<crate::sandbox::Settings>,
    pub(super) traces: Option<Traces>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Llm {
    provider: Option<String>,
    model: Option<String>,
    base_url: Option<String>,
}

impl Config {
    pub(super) fn load(path: &Path, ui: &Ui) -> Result<Self> {
        let text =
            files::if_present(files::read_text(path, SIZE_LIMIT)).map_err(|error| Error::settings(path, error))?;
        let Some(text) = text else { return Ok(Self::default()) };
        let mut unknown = Vec::new();
        let parsed: Option<Self> = crate::text::yaml::parse_noting(&text, |key| unknown.push(key))
            .map_err(|error| Error::settings(path, error))?;
        for key in unknown {
            ui.warn(format_args!("{}: unknown key `{key}` is ignored", path.display()));
        }
        let mut config = parsed.unwrap_or_default();
        let nested = config.llm.take().unwrap_or_default();
        config.provider = config.provider.or(nested.provider);
        config.model = config.model.or(nested.model);
        config.base_url = config.base_url.or(nested.base_url);
        Ok(config)
    }
}
