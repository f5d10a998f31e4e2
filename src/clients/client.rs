//! The agents that we know, and where each keeps what.

use std::fmt;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::Places;

/// The variables by which a user moves an agent's folder.
pub(crate) const FOLDER_VARIABLES: [&str; 3] = ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub(crate) enum Client {
    /// Claude Code
    Claude,
    Codex,
    Cursor,
    /// GitHub Copilot CLI
    Copilot,
    Vscode,
    VscodeInsiders,
}

impl Client {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        Self::value_variants().iter().copied()
    }

    /// Its folder for this user.
    pub(super) fn home(self, places: &Places) -> PathBuf {
        let chosen = |name, default| places.chosen.get(name).cloned().unwrap_or_else(|| places.home.join(default));
        match self {
            Self::Claude => chosen("CLAUDE_CONFIG_DIR", ".claude"),
            Self::Codex => chosen("CODEX_HOME", ".codex"),
            Self::Cursor => places.home.join(".cursor"),
            Self::Copilot => chosen("COPILOT_HOME", ".copilot"),
            Self::Vscode => places.settings.join("Code/User"),
            Self::VscodeInsiders => places.settings.join("Code - Insiders/User"),
        }
    }

    /// The file that lists its MCP servers, and their key there.
    pub(super) fn servers(self, places: &Places) -> (PathBuf, &'static str) {
        let home = self.home(places);
        match self {
            Self::Claude => {
                let folder = places.chosen.get("CLAUDE_CONFIG_DIR").unwrap_or(&places.home);
                (folder.join(".claude.json"), "mcpServers")
            }
            Self::Codex => (home.join("config.toml"), "mcp_servers"),
            Self::Cursor => (home.join("mcp.json"), "mcpServers"),
            Self::Copilot => (home.join("mcp-config.json"), "mcpServers"),
            Self::Vscode | Self::VscodeInsiders => (home.join("mcp.json"), "servers"),
        }
    }

    /// Where it looks for the user's skills, or for a repository's.
    pub(super) fn skills(self, checkout: Option<&Path>, places: &Places) -> PathBuf {
        let folder = match (self, checkout) {
            (Self::Codex, _) => checkout.unwrap_or(&places.home).join(".agents"),
            (Self::Claude | Self::Cursor, None) => self.home(places),
            (Self::Claude, Some(checkout)) => checkout.join(".claude"),
            (Self::Cursor, Some(checkout)) => checkout.join(".cursor"),
            (_, None) => Self::Copilot.home(places),
            (_, Some(checkout)) => checkout.join(".github"),
        };
        folder.join("skills")
    }

    /// The one whose hooks it runs: VS Code reads Copilot's file.
    pub(crate) fn for_hooks(self) -> Self {
        if matches!(self, Self::Vscode | Self::VscodeInsiders) { Self::Copilot } else { self }
    }

    /// Its hooks file in a checkout, and its names for the start of a session and for a prompt.
    pub(super) fn hooks(self) -> (&'static str, [&'static str; 2]) {
        match self {
            Self::Claude => (".claude/settings.local.json", ["SessionStart", "UserPromptSubmit"]),
            Self::Codex => (".codex/hooks.json", ["SessionStart", "UserPromptSubmit"]),
            Self::Cursor => (".cursor/hooks.json", ["sessionStart", "beforeSubmitPrompt"]),
            _ => (".github/hooks/zyra-memory.json", ["sessionStart", "userPromptSubmitted"]),
        }
    }
}

impl fmt::Display for Client {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| formatter.write_str(value.get_name()))
    }
}
