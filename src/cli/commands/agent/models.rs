//! The model of each agent of a project, and `zyra agent models`.

use serde::Serialize;

use crate::agent::project::{Model, Profile};
use crate::cli::agents::{self, Loaded};
use crate::cli::provider::{Choice, Flags};
use crate::cli::ui::{Line, Tone};
use crate::cli::{Context, Result};

#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  zyra agent models\n  zyra agent models --project reports --json")]
pub(super) struct Args {
    #[command(flatten)]
    project: agents::Flag,
    #[command(flatten)]
    model: Flags,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// What an agent would talk to.
#[derive(Serialize)]
pub(super) struct Partner {
    agent: String,
    provider: String,
    model: Option<String>,
    base_url: Option<String>,
    /// The variable of the key that it needs.
    key: Option<String>,
    /// Where that key was found.
    key_source: Option<String>,
}

/// Flags win over the project's file, and that over the environment and the user's settings.
pub(super) fn choose(model: &Model, flags: &Flags, context: &Context) -> Result<Choice> {
    let is_overridden = flags
        .provider
        .as_ref()
        .is_some_and(|chosen| model.provider.as_ref().is_none_or(|named| !named.eq_ignore_ascii_case(chosen)));
    let model = if is_overridden { &Model::default() } else { model };
    let merged = Flags {
        provider: flags.provider.clone().or_else(|| model.provider.clone()),
        model: flags.model.clone().or_else(|| model.model.clone()),
        effort: flags.effort.or(model.effort),
    };
    Choice::needing_model(&merged, context)
}

impl Partner {
    pub(super) fn of(agent: &Profile, flags: &Flags, context: &Context) -> Result<Self> {
        let choice = choose(&agent.model, flags, context)?;
        let needed = choice.preset.filter(|preset| preset.key_source.is_some());
        let base_url = choice.base_url.as_ref().map(|url| crate::text::redact::Secrets::default().mask(&url.value));
        Ok(Self {
            agent: agent.name.clone(),
            provider: choice.name().to_owned(),
            model: choice.model_name().map(str::to_owned),
            base_url,
            key: needed.map(|preset| preset.key_variables[0].clone()),
            key_source: choice.key(context)?.map(|key| key.origin),
        })
    }

    /// Why it could not be reached.
    pub(super) fn obstacle(&self) -> Option<String> {
        match (&self.key, &self.key_source) {
            _ if self.provider == crate::cli::provider::OFFLINE => {
                Some("no model is chosen; name one here, or run `zyra wizard --init`".to_owned())
            }
            (Some(key), None) => Some(format!("no key was found; set {key} or run `zyra key add {}`", self.provider)),
            _ => None,
        }
    }
}

pub(super) fn run(args: &Args, context: &Context) -> Result {
    let root = args.project.require(context)?;
    let (loaded, context) = (Loaded::valid(&root, context)?, &super::place::base(&args.project, context)?);
    let partners = loaded.project.agents.iter().map(|agent| Partner::of(agent, &args.model, context));
    let partners = partners.collect::<Result<Vec<_>>>()?;
    if args.json {
        return context.ui.json(&serde_json::json!({ "agents": partners }));
    }
    let row = |it: Partner| {
        let key = match (it.key, it.key_source) {
            (_, Some(source)) => Line::word(format_args!("found in {source}")),
            (Some(key), None) => Line::styled(Tone::Warning, format_args!("needs {key}")),
            (None, None) => Line::plain("none needed"),
        };
        let or_dash = |text: Option<String>| Line::word(text.as_deref().unwrap_or("-"));
        vec![Line::word(it.agent), Line::word(it.provider), or_dash(it.model), or_dash(it.base_url), key]
    };
    context.ui.table(&["AGENT", "PROVIDER", "MODEL", "SERVER", "KEY"], partners.into_iter().map(row))
}
