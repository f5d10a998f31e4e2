//! What differs between vendors that share a wire format.

use std::sync::LazyLock;
use std::time::Duration;

use serde::Deserialize;

use super::wire::Wire;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Preset {
    pub(crate) name: String,
    pub(crate) wire: Wire,
    /// What the vendor's own service is spoken to in, if that is another.
    pub(super) own_wire: Option<Wire>,
    pub(crate) base_url: String,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the programs read the environment"))]
    pub(crate) url_variables: Vec<String>,
    pub(crate) key_variables: Vec<String>,
    /// Where to get a key. `None` where the usual server needs none.
    pub(crate) key_source: Option<String>,
    pub(crate) model: String,
    /// Put in front of a model's name that lacks one.
    pub(super) model_publisher: Option<String>,
    pub(crate) embedding_model: Option<String>,
    /// The name of the field that limits the reply's length.
    pub(super) token_limit: String,
}

static PRESETS: LazyLock<Vec<Preset>> =
    LazyLock::new(|| serde_json::from_str(include_str!("presets.json")).expect("the bundled presets are valid"));

impl Preset {
    pub(crate) fn all() -> &'static [Self] {
        &PRESETS
    }

    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        Self::all().iter().find(|preset| preset.name.eq_ignore_ascii_case(name.trim()))
    }

    /// "openai, ollama, …".
    pub(crate) fn names() -> String {
        Self::all().iter().map(|preset| preset.name.as_str()).collect::<Vec<_>>().join(", ")
    }

    /// Whether its usual server is on the user's own machine.
    pub(crate) fn is_local(&self) -> bool {
        self.key_source.is_none()
    }

    /// How long a server may stay silent. A local one first loads the model and reads the prompt, often on a CPU.
    pub(super) fn patience(&self) -> Duration {
        Duration::from_secs(if self.is_local() { 300 } else { 120 })
    }

    /// How to supply a key.
    pub(crate) fn key_advice(&self) -> String {
        let source = self.key_source.as_ref().map(|source| format!("; get one from {source}")).unwrap_or_default();
        format!("set {} or run `zyra key add {}`{source}", self.key_variables[0], self.name)
    }
}
