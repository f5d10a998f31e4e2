//! The user's own commands, run at points in the agent's life.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::policy::names_tool;
use crate::model::ToolCall;
use crate::sys::process::{self, Ending, Limits};

const DEFAULT_SECONDS: u32 = 10;
const OUTPUT_LIMIT: usize = 8 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Moment {
    SessionStart,
    PreQuery,
    PostQuery,
    PreToolUse,
    PostToolUse,
    Stop,
    SessionEnd,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Hooks(BTreeMap<Moment, Vec<Group>>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Group {
    /// Names of tools, with `|` between them. Empty means all.
    #[serde(default)]
    matcher: String,
    hooks: Vec<Hook>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Hook {
    #[serde(default, rename = "type")]
    kind: Kind,
    command: String,
    /// In seconds.
    timeout: Option<u32>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    #[default]
    Command,
}

impl Hooks {
    pub(super) fn extend(&mut self, other: Self) {
        other.0.into_iter().for_each(|(moment, groups)| self.0.entry(moment).or_default().extend(groups));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.values().all(Vec::is_empty)
    }

    /// Runs the hooks for `moment` in order, and says how each failing one failed. A failed pre-hook is the last.
    pub(super) fn run(
        &self,
        moment: Moment,
        call: Option<&ToolCall>,
        session: &str,
        folder: &Path,
        cancel: &AtomicBool,
    ) -> Vec<String> {
        let applies = |group: &&Group| {
            let names = |call: &ToolCall| group.matcher.split('|').any(|name| names_tool(name, call.name()));
            matches!(group.matcher.trim(), "" | ".*") || call.is_none_or(names)
        };
        let run = |hook: &Hook| {
            let (event, tool) = (format!("{moment:?}"), call.map_or("", ToolCall::name));
            let input = json!({
                "hook_event_name": event, "session_id": session, "cwd": folder.to_string_lossy(),
                "tool_name": call.map(ToolCall::name), "tool_input": call.map(ToolCall::arguments),
            });
            let mut command = Command::new("sh");
            command.args(["-c", &hook.command]).current_dir(folder).env("ZYRA_CWD", folder);
            command.envs([("ZYRA_HOOK_EVENT", &*event), ("ZYRA_SESSION_ID", session), ("ZYRA_TOOL_NAME", tool)]);
            let seconds = hook.timeout.unwrap_or(DEFAULT_SECONDS);
            let limits = Limits { time: Duration::from_secs(seconds.into()), bytes: OUTPUT_LIMIT };
            let cause = match process::capture(&mut command, input.to_string().as_bytes(), limits, cancel) {
                Err(error) => format!("could not run: {error}"),
                Ok(ended) => match ended.ending {
                    Ending::Exited(0) => return None,
                    Ending::Exited(code) => {
                        let said = [ended.stderr, ended.stdout].concat();
                        format!("exited with {code}\n{}", String::from_utf8_lossy(&said))
                    }
                    Ending::TimedOut => format!("did not end within {seconds} s"),
                    Ending::Cancelled => "was interrupted".to_owned(),
                },
            };
            Some(format!("a {event} hook {}", cause.trim_end()))
        };
        let hooks = self.0.get(&moment).into_iter().flatten().filter(applies).flat_map(|group| &group.hooks);
        let blocks = matches!(moment, Moment::PreQuery | Moment::PreToolUse);
        hooks.filter_map(run).take(if blocks { 1 } else { usize::MAX }).collect()
    }
}
