//! Which model plans, if any: flags, then the environment, then the config file.

use std::path::Path;

use super::env::{Setting, Source};
use super::{Context, Error, Result};
use crate::model::{Mock, Provider};
use crate::sys::files;

pub(super) const OFFLINE: &str = "offline";
const SCRIPT_LIMIT: u64 = 64 << 20;

/// The flags that choose a model.
#[derive(Clone, Debug, Default, clap::Args)]
pub(crate) struct Flags {
    /// Who plans: offline or mock
    #[arg(long, value_name = "NAME")]
    pub(super) provider: Option<String>,
    /// The provider's model to use
    #[arg(long, value_name = "NAME")]
    pub(super) model: Option<String>,
}

pub(super) struct Choice {
    pub(super) provider: Setting,
    pub(super) model: Option<Setting>,
}

impl Choice {
    pub(super) fn resolve(flags: &Flags, context: &Context) -> Result<Self> {
        let config = context.config()?;
        let pick = |flag: &Option<String>, variable: &str, configured: &Option<String>| {
            let from = |value: &Option<String>, source| value.clone().map(|value| Setting { value, source });
            from(flag, Source::Flag)
                .or_else(|| context.env().setting(variable))
                .or_else(|| from(configured, Source::Config))
        };
        let default = || Setting { value: OFFLINE.to_owned(), source: Source::Default };
        let mut provider = pick(&flags.provider, "ZYRA_LLM_PROVIDER", &config.provider).unwrap_or_else(default);
        provider.value = provider.value.trim().to_lowercase();
        Ok(Self { provider, model: pick(&flags.model, "ZYRA_LLM_MODEL", &config.model) })
    }

    /// `None` for the offline planner.
    pub(super) fn connect(&self, context: &Context) -> Result<Option<Box<dyn Provider>>> {
        match self.provider.value.as_str() {
            OFFLINE => Ok(None),
            "mock" => Ok(Some(Box::new(mock(context)?))),
            other => Err(Error::usage(format_args!("unknown provider `{other}`, from {}", self.provider.source))),
        }
    }
}

fn mock(context: &Context) -> Result<Mock> {
    let Some(path) = context.env().get("ZYRA_MOCK_SCRIPT") else { return Ok(Mock::new()) };
    let path = Path::new(&path);
    let script = files::read_text(path, SCRIPT_LIMIT).map_err(|error| Error::settings(path, error))?;
    Mock::from_script(&script).map_err(|error| Error::settings(path, error))
}
