//! Which model to talk to, for every command that uses one.
//!
//! Invariant: a key is sent only to a server that the user chose for that provider.

pub(super) mod check;
mod consent;
pub(super) mod init;
pub(super) mod keys;

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use clap::ValueEnum;

use super::env::{Setting, Source};
use super::{Context, Error, Kind, Result};
use crate::model::{self, Effort, ErrorKind, Mock, OnEvent, Provider, Reply, Request};
use crate::providers::{Preset, Settings};
use crate::sys::files;

pub(super) const OFFLINE: &str = "offline";
pub(super) const MOCK: &str = "mock";
const SCRIPT_LIMIT: u64 = 64 << 20;
const LONGEST_TIMEOUT: f64 = 86_400.0;

/// The flags that choose a model. Flatten them into a command's arguments.
#[derive(Clone, Debug, Default, clap::Args)]
#[group(id = "llm")]
pub(crate) struct Flags {
    /// Who answers [default: offline; for an agent, openai if OPENAI_API_KEY is set]
    #[arg(long, ignore_case = true, value_parser = clap::builder::PossibleValuesParser::new(names()))]
    pub(crate) provider: Option<String>,
    /// The provider's model
    #[arg(long, value_name = "NAME")]
    pub(crate) model: Option<String>,
    /// How long a reasoning model thinks
    #[arg(long, ignore_case = true)]
    pub(crate) effort: Option<Effort>,
}

pub(super) fn names() -> Vec<&'static str> {
    [OFFLINE, MOCK].into_iter().chain(Preset::all().iter().map(|preset| preset.name.as_str())).collect()
}

/// The provider in use, and where each of its settings came from.
#[derive(Clone)]
pub(super) struct Choice {
    /// In lower case.
    pub(super) provider: Setting,
    pub(super) model: Option<Setting>,
    pub(super) base_url: Option<Setting>,
    /// `None` for `offline` and `mock`.
    pub(super) preset: Option<&'static Preset>,
    effort: Option<Effort>,
    /// Whether the user named the provider.
    is_chosen: bool,
}

/// A key, and where it came from.
pub(super) struct Key {
    pub(super) secret: String,
    pub(super) origin: String,
}

fn from(source: Source) -> impl Fn(&String) -> Setting {
    move |value| Setting { value: value.trim().to_owned(), source: source.clone() }
}

fn first_set(context: &Context, names: &[impl AsRef<str>]) -> Option<Setting> {
    names.iter().find_map(|name| context.env().setting(name.as_ref()))
}

impl Choice {
    /// For the planner, which needs no model: a key alone chooses one only with a yes, asked for once on a terminal.
    pub(super) fn resolve(flags: &Flags, context: &Context) -> Result<Self> {
        consent::settle(Self::needing_model(flags, context)?, context.ui.is_terminal() && context.ui.can_ask(), context)
    }

    /// What [`resolve`](Self::resolve) gives when it cannot ask.
    pub(super) fn unasked(flags: &Flags, context: &Context) -> Result<Self> {
        consent::settle(Self::needing_model(flags, context)?, false, context)
    }

    /// For work that only a model can do. Flags, then the environment, then the config file, then OPENAI_API_KEY. Reads
    /// no key and opens no connection.
    pub(super) fn needing_model(flags: &Flags, context: &Context) -> Result<Self> {
        let config = context.config()?;
        let given = |setting: Option<Setting>| setting.filter(|setting| !setting.value.is_empty());
        let chosen = (flags.provider.as_ref().map(from(Source::Flag)))
            .or_else(|| context.env().setting("ZYRA_LLM_PROVIDER"))
            .or_else(|| given(config.provider.as_ref().map(from(Source::Config))));
        let is_chosen = chosen.is_some();
        let mut provider = chosen.unwrap_or_else(|| default_provider(context));
        provider.value = provider.value.trim().to_lowercase();
        if !names().contains(&provider.value.as_str()) {
            return Err(Error::usage(format_args!("unknown provider `{}` in {}", provider.value, provider.source))
                .hint(format_args!("choose one of {}", names().join(", "))));
        }
        let preset = Preset::named(&provider.value);
        // The file's model and server were meant for the file's provider.
        let configured = config.provider.as_deref().and_then(Preset::named);
        let file_applies = preset.zip(configured).is_none_or(|(chosen, configured)| chosen.name == configured.name);
        let in_file = |value: &Option<String>| given(value.as_ref().filter(|_| file_applies).map(from(Source::Config)));
        let model = given(flags.model.as_ref().map(from(Source::Flag)))
            .or_else(|| context.env().setting("ZYRA_LLM_MODEL"))
            .or_else(|| in_file(&config.model))
            .or_else(|| preset.map(|preset| from(Source::Default)(&preset.model)));
        let base_url = preset.map(|preset| {
            (first_set(context, &preset.url_variables).or_else(|| context.env().setting("LLM_BASE_URL")))
                .or_else(|| in_file(&config.base_url))
                .unwrap_or_else(|| from(Source::Default)(&default_url(preset, context)))
        });
        Ok(Self { provider, model, base_url, preset, effort: flags.effort, is_chosen })
    }

    /// The settings that `--provider NAME` would give.
    pub(super) fn of(preset: &Preset, context: &Context) -> Result<Self> {
        Self::needing_model(&Flags { provider: Some(preset.name.clone()), ..Flags::default() }, context)
    }

    pub(super) fn name(&self) -> &str {
        &self.provider.value
    }

    pub(super) fn model_name(&self) -> Option<&str> {
        self.model.as_ref().map(|model| model.value.as_str())
    }

    /// Whether two choices of one provider make the same requests.
    pub(super) fn asks_like(&self, other: &Self) -> bool {
        (self.model_name(), self.effort) == (other.model_name(), other.effort)
    }

    pub(super) fn is_local(&self) -> bool {
        self.preset.is_some_and(Preset::is_local)
    }

    pub(super) fn is_offline(&self) -> bool {
        self.name() == OFFLINE
    }

    /// The key from the environment, else the active stored one.
    pub(super) fn key(&self, context: &Context) -> Result<Option<Key>> {
        let Some(preset) = self.preset else { return Ok(None) };
        if let Some(found) = first_set(context, &preset.key_variables) {
            return Ok(Some(Key { secret: found.value, origin: found.source.to_string() }));
        }
        let keys = keys::store(context).read()?;
        let stored =
            |entry: &crate::keys::Entry| Ok(Key { secret: entry.secret()?, origin: format!("the stored key {entry}") });
        keys.active(&preset.name).map(stored).transpose()
    }

    /// For callers that can fall back: `None` for the offline planner, and a missing key fails each call instead.
    pub(super) fn connect(&self, context: &Context) -> Result<Option<Box<dyn Provider>>> {
        match (!self.is_offline()).then(|| self.require(context)).transpose() {
            Err(Error { kind: Kind::Credentials, message, hint }) => {
                let error =
                    hint.into_iter().fold(model::Error::new(ErrorKind::Credentials, message), model::Error::with_hint);
                Ok(Some(Box::new(Keyless { choice: self.clone(), error })))
            }
            other => other,
        }
    }

    /// For callers that need a model. A missing key is [`Kind::Credentials`], and `offline` a usage error.
    pub(super) fn require(&self, context: &Context) -> Result<Box<dyn Provider>> {
        if self.name() == MOCK {
            return Ok(Box::new(mock(context)?));
        }
        let key = self.key(context)?.map(|key| key.secret).unwrap_or_default();
        Ok(Box::new(self.settings(context)?.with_key(key).build()?))
    }

    /// Everything but the key.
    pub(super) fn settings(&self, context: &Context) -> Result<Settings> {
        let (Some(model), Some(base_url)) = (&self.model, &self.base_url) else {
            return Err(Error::usage(format_args!("this needs a model, and the provider is `{}`", self.name()))
                .hint("choose one with --provider, or set one up with `zyra wizard --init`"));
        };
        let mut settings = Settings::new(self.name())?.with_model(&model.value).with_base_url(&base_url.value);
        let scheme = if settings.endpoint()?.is_encrypted() { "https" } else { "http" };
        let both_cases = |name: &str| first_set(context, &[name.to_owned(), name.to_uppercase()]);
        if let Some(proxy) = both_cases(&format!("{scheme}_proxy")).or_else(|| both_cases("all_proxy")) {
            settings =
                settings.with_proxy(proxy.value, both_cases("no_proxy").map(|list| list.value).unwrap_or_default());
        }
        if let Some(seconds) = number(context, "ZYRA_LLM_TIMEOUT", 0.001, LONGEST_TIMEOUT)? {
            settings = settings.with_timeout(Duration::from_secs_f64(seconds));
        }
        if let Some(temperature) = number(context, "ZYRA_LLM_TEMPERATURE", 0.0, 2.0)? {
            settings = settings.with_temperature(temperature);
        }
        if let Some(model) = context.env().get("ZYRA_EMBEDDING_MODEL") {
            settings = settings.with_embedding_model(model);
        }
        let unknown = |_| Error::usage("ZYRA_LLM_EFFORT must be low, medium or high");
        let usual =
            context.env().get("ZYRA_LLM_EFFORT").map(|word| Effort::from_str(word.trim(), true).map_err(unknown));
        Ok(self.effort.or(usual.transpose()?).into_iter().fold(settings, Settings::with_effort))
    }
}

/// Stands in for a provider whose key could not be had.
struct Keyless {
    choice: Choice,
    error: model::Error,
}

impl Provider for Keyless {
    fn name(&self) -> &str {
        self.choice.name()
    }

    fn model(&self) -> Option<String> {
        self.choice.model_name().map(str::to_owned)
    }

    fn complete(&self, _: &Request, _: &AtomicBool, _: &mut OnEvent<'_>) -> std::result::Result<Reply, model::Error> {
        Err(self.error.clone())
    }
}

/// A key in a folder's `.env` must not send that folder's requests to a stranger's account.
fn default_provider(context: &Context) -> Setting {
    match context.env().setting("OPENAI_API_KEY").map(|key| key.source) {
        None => from(Source::Default)(&OFFLINE.to_owned()),
        Some(Source::DotEnv { trusted: false, .. }) => {
            context.ui.notice("The OPENAI_API_KEY in .env chooses openai only after `zyra trust`.");
            from(Source::Default)(&OFFLINE.to_owned())
        }
        Some(source) => Setting { value: "openai".to_owned(), source },
    }
}

/// Vertex's URL holds a project and a region.
fn default_url(preset: &Preset, context: &Context) -> String {
    let word = |names: &[&str]| {
        let found = first_set(context, names).map(|setting| setting.value);
        found.filter(|word| word.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'))
    };
    let project = preset
        .base_url
        .contains("{project}")
        .then(|| word(&["VERTEX_PROJECT", "GOOGLE_PROJECT_ID", "GOOGLE_CLOUD_PROJECT"]));
    let Some(project) = project.flatten() else { return preset.base_url.clone() };
    let url = preset.base_url.replace("{project}", &project);
    match word(&["VERTEX_LOCATION", "GOOGLE_CLOUD_REGION"]).as_deref().unwrap_or("global") {
        "global" => url.replace("{location}", "global"),
        area @ ("us" | "eu") => {
            url.replace("{location}", area).replace("aiplatform.", &format!("aiplatform.{area}.rep."))
        }
        region => url.replace("{location}", region).replace("://", &format!("://{region}-")),
    }
}

fn number(context: &Context, name: &str, least: f64, most: f64) -> Result<Option<f64>> {
    let parse = |text: String| {
        let number = text.trim().parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| Error::usage(format_args!("{name} must be a number from {least} to {most}, not `{text}`")))
    };
    context.env().get(name).map(parse).transpose()
}

fn mock(context: &Context) -> Result<Mock> {
    let Some(path) = context.env().get("ZYRA_MOCK_SCRIPT") else { return Ok(Mock::new()) };
    let path = Path::new(&path);
    let script = files::read_text(path, SCRIPT_LIMIT).map_err(|error| Error::settings(path, error))?;
    Mock::from_script(&script)
        .map_err(|error| Error { message: format!("{}: {error}", path.display()), ..error.into() })
}

impl From<model::Error> for Error {
    fn from(error: model::Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::Cancelled => return Self::silent(Kind::Interrupted),
            ErrorKind::Settings => Kind::Usage,
            ErrorKind::Credentials => Kind::Credentials,
            _ => Kind::Failed,
        };
        Self { hint: error.hint().map(str::to_owned), ..Self::new(kind, error) }
    }
}
