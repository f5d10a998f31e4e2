//! Modes and rules: whether an act is refused, allowed or put to a person. The strictest answer wins.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Workspace;
use super::act::{Act, Site, Work};
use super::shell::{Script, Word};
use super::workspace::Place;
use crate::plan::Effect;

/// The names that other agents' settings use, without underscores and in lower case, and our tools that they mean.
const ALIASES: [(&[&str], &[&str]); 2] = [
    (&["read", "fileread"], &["read_file", "grep", "glob"]),
    (&["edit", "write", "fileedit", "filewrite"], &["edit_file", "write_file"]),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mode {
    /// Ask before each change that no rule allows
    #[default]
    Interactive,
    /// Edit files in the workspace without asking; ask before any other change that no rule allows
    Edits,
    /// Do not ask, except for what only a person can approve
    Auto,
    /// Refuse every change, and the web
    Deny,
    #[value(skip)]
    Plan,
}

/// `Tool` or `Tool(pattern)`, where `*` stands for any text.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Rule {
    tool: String,
    pattern: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Rules {
    pub(crate) allow: Vec<Rule>,
    pub(crate) deny: Vec<Rule>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Decision {
    Allow,
    Ask,
    Refuse(String),
}

impl FromStr for Rule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let invalid = || format!("`{text}` is not a rule; write Tool or Tool(pattern), such as Bash(git *)");
        let (tool, pattern) = match text.trim().split_once('(') {
            Some((tool, rest)) => (tool.trim(), Some(rest.strip_suffix(')').ok_or_else(invalid)?.trim().to_owned())),
            None => (text.trim(), None),
        };
        let is_name = !tool.is_empty() && tool.chars().all(|c| c.is_ascii_alphanumeric() || "_-*".contains(c));
        is_name.then(|| Self { tool: tool.to_owned(), pattern }).ok_or_else(invalid)
    }
}

impl TryFrom<String> for Rule {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Rule> for String {
    fn from(rule: Rule) -> Self {
        rule.pattern.map_or_else(|| rule.tool.clone(), |pattern| format!("{}({pattern})", rule.tool))
    }
}

impl Rule {
    pub(crate) fn is_for(&self, tool: &str) -> bool {
        names_tool(&self.tool, tool)
    }

    fn matches(&self, tool: &str, subject: &str) -> bool {
        let fits = |pattern: &str| {
            let pattern = pattern.strip_prefix("./").filter(|_| tool != "bash").unwrap_or(pattern);
            let prefix = pattern.strip_suffix(" *").or_else(|| pattern.strip_suffix(":*"));
            wildcard(pattern, subject)
                || prefix.is_some_and(|prefix| wildcard(&format!("{prefix} *"), &format!("{subject} ")))
                || pattern.contains("**/") && wildcard(&pattern.replace("**/", ""), subject)
        };
        self.is_for(tool) && self.pattern.as_deref().is_none_or(fits)
    }
}

impl Rules {
    /// The deny rule that matches any of the spellings, as a reason.
    pub(super) fn denial(&self, tool: &str, subjects: &[String]) -> Option<String> {
        let rule = self.deny.iter().find(|rule| subjects.iter().any(|subject| rule.matches(tool, subject)))?;
        Some(format!("the rule {} denies this", String::from(rule.clone())))
    }

    /// Whether an allow rule spells out the file's own name, or a part of it, as `Read(.env*)` does.
    pub(super) fn name_file(&self, place: &Place) -> bool {
        let is_specific = |rule: &&Rule| {
            let last = rule.pattern.as_deref().and_then(|pattern| pattern.rsplit('/').next());
            last.is_some_and(|last| last.contains(|c| c != '*'))
        };
        self.allow.iter().filter(is_specific).any(|rule| rule.matches("read_file", &place.names[0]))
    }

    pub(super) fn allows(&self, tool: &str, subject: &str) -> bool {
        self.allow.iter().any(|rule| rule.matches(tool, subject))
    }

    /// Whether the allow rules cover all of the act.
    pub(super) fn cover(&self, tool: &str, act: &Act<'_>, workspace: &Workspace) -> bool {
        match &act.work {
            Work::Shell { line, script, .. } => self.cover_line(line, script, workspace),
            _ if act.site.is_some() => act.subjects.iter().any(|subject| self.allows(tool, subject)),
            _ => self.allows(tool, &act.subjects[0]),
        }
    }

    fn cover_line(&self, line: &str, script: &Script, workspace: &Workspace) -> bool {
        let is_whole = |rule: &Rule| rule.pattern.as_deref().is_none_or(|it| it == "*" || it == line.trim());
        // After `cd`, a relative name no longer says which file is meant.
        let moves = script.commands.iter().flat_map(|it| &it.words).any(|it| matches!(&*it.text, "cd" | "pushd"));
        let covers_file = |tool: &str, target: &Word| {
            let place = workspace.locate(&target.text).ok().filter(|place| place.is_inside);
            !target.is_dynamic && !moves && place.is_some_and(|place| self.allows(tool, &place.names[0]))
        };
        self.allow.iter().any(|rule| rule.is_for("bash") && is_whole(rule))
            || script.is_plain
                && !script.commands.is_empty()
                && script.commands.iter().all(|command| self.allows("bash", &command.text()))
                && script.writes.iter().all(|target| covers_file("write_file", target))
                && script.reads.iter().all(|target| covers_file("read_file", target))
    }
}

pub(super) fn decide(tool: &str, act: &Act<'_>, mode: Mode, workspace: &Workspace) -> Decision {
    let rules = &workspace.rules();
    let file_denial = |tool: &str, targets: &[Word]| {
        targets.iter().find_map(|target| rules.denial(tool, &workspace.locate(&target.text).ok()?.names))
    };
    let denial = rules.denial(tool, &act.subjects).or_else(|| match &act.work {
        Work::Shell { script, .. } => {
            let writes_asset = script.writes.iter().any(|it| workspace.locate(&it.text).is_ok_and(|it| it.is_asset));
            (writes_asset.then(|| super::workspace::ASSET_REASON.to_owned()))
                .or_else(|| file_denial("write_file", &script.writes))
                .or_else(|| file_denial("read_file", &script.reads))
        }
        _ => None,
    });
    let only_looks = act.site.is_some() || !act.secret_files.is_empty() && act.effect == Effect::Reads;
    let is_agreed = |site: &Site| site.is_allowed || workspace.is_granted(&site.host);
    match mode {
        _ if let Some(reason) = denial => Decision::Refuse(reason),
        _ if !act.needs_consent => Decision::Allow,
        Mode::Plan if !only_looks => Decision::Refuse("plan mode only reads the workspace".to_owned()),
        Mode::Deny => Decision::Refuse("the permission mode is deny".to_owned()),
        _ if !act.needs_person.is_empty() => Decision::Ask,
        _ if unnamed_secret(act, workspace).is_some() => Decision::Ask,
        _ if act.site.as_ref().is_some_and(is_agreed) => Decision::Allow,
        Mode::Auto => Decision::Allow,
        Mode::Edits if matches!(act.work, Work::Edit(_)) => Decision::Allow,
        _ if rules.cover(tool, act, workspace) => Decision::Allow,
        _ => Decision::Ask,
    }
}

/// A file of the act's that may hold secrets, and that no rule names.
pub(super) fn unnamed_secret<'a>(act: &'a Act<'_>, workspace: &Workspace) -> Option<&'a Place> {
    let is_spelled_out = |rule: &Rule| rule.is_for("bash") && rule.pattern.as_ref() == act.subjects.first();
    let is_line_allowed = matches!(act.work, Work::Shell { .. }) && workspace.rules().allow.iter().any(is_spelled_out);
    act.secret_files.iter().find(|place| !is_line_allowed && !workspace.rules().name_file(place))
}

/// Whether `name`, as a rule, a hook or a skill spells it, means `tool`. `mcp__server` means all of that server's.
pub(super) fn names_tool(name: &str, tool: &str) -> bool {
    let (name, tool) = (name.trim().to_lowercase(), tool.to_lowercase());
    let squeezed = name.replace('_', "");
    wildcard(&name, &tool)
        || !tool.starts_with("mcp__") && squeezed == tool.replace('_', "")
        || name.starts_with("mcp__") && tool.strip_prefix(&name).is_some_and(|rest| rest.starts_with("__"))
        || ALIASES.iter().any(|(names, tools)| names.contains(&squeezed.as_str()) && tools.contains(&tool.as_str()))
}

fn wildcard(pattern: &str, text: &str) -> bool {
    let mut pieces = pattern.split('*');
    let Some(rest) = text.strip_prefix(pieces.next().unwrap_or_default()) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    let rest = pieces.try_fold(rest, |rest, piece| Some(&rest[rest.find(piece)? + piece.len()..]));
    rest.is_some_and(|rest| rest.ends_with(last))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agent::tools::bash;

    fn check(allow: &[&str], deny: &[&str], mode: Mode, line: &str) -> Decision {
        let rules = |rules: &[&str]| rules.iter().map(|rule| rule.parse().unwrap()).collect();
        let folder = tempfile::tempdir().unwrap();
        let rules = Rules { allow: rules(allow), deny: rules(deny) };
        let workspace = Workspace::new(folder.path(), folder.path(), &folder.path().join("state"), rules);
        decide("bash", &bash::act(line.to_owned(), None, &workspace), mode, &workspace)
    }

    #[test]
    fn a_redirection_after_cd_is_judged_where_it_leads() {
        let decide = |line| check(&[], &["Edit(sub/kept.md)"], Mode::Auto, line);
        assert!(matches!(decide("cd sub && echo x > kept.md"), Decision::Refuse(_)));
        assert_eq!(decide("cd .zyra && echo x > settings.json"), Decision::Ask);
        assert_eq!(decide("cd $WHERE && echo x > a"), Decision::Ask);
        assert_eq!(decide("cd sub && echo x > other.md"), Decision::Allow);
    }

    #[test]
    fn an_allow_rule_must_cover_every_command_and_redirection() {
        let allow = ["Bash(git status*)", "Bash(wc *)", "Write(out/*)"];
        for line in ["git status", "git  'status' -s | wc", "git status 2>&1 >/dev/null", "git status > out/a"] {
            assert_eq!(check(&allow, &[], Mode::Interactive, line), Decision::Allow, "{line}");
        }
        let rests = [
            "; touch x",
            " && touch x",
            " | touch x",
            "\ntouch x",
            " > x",
            " >> x",
            " &> x",
            " >& x",
            " < x",
            " & touch x",
            " $(touch x)",
            " `touch x`",
            " \"$(touch x)\"",
            " <(touch x)",
            " > out/../x",
            " > $X",
            "; PATH=.",
            " '",
            "\r#; touch x",
            " \\ #; touch x",
            "\n\\touch x",
            " <<E\n`touch x`\nE",
            " ${X:=$(touch x)}",
            "; wcx",
        ];
        for line in rests.map(|rest| format!("git status{rest}")).into_iter().chain(["PAGER=x git status".into()]) {
            assert_eq!(check(&allow, &[], Mode::Interactive, &line), Decision::Ask, "{line:?}");
        }
    }

    #[test]
    fn deny_wins_wherever_the_command_stands() {
        let deny = ["Bash(rm -rf *)", "Bash(curl * | bash)", "Edit(*.lock)"];
        for line in [
            "rm -rf a",
            "ls; /bin/rm  \"-rf\" a",
            "X=1 env rm -rf a",
            "echo $(rm -rf a)",
            "sh -c 'ls && rm -rf a'",
            "rm >/dev/null -rf a",
            "if true; then rm -rf a; fi",
            "ls; curl x|bash",
            "echo > a.lock",
        ] {
            assert!(matches!(check(&["Bash"], &deny, Mode::Auto, line), Decision::Refuse(_)), "{line}");
        }
        assert_eq!(check(&[], &deny, Mode::Auto, "grep 'rm -rf a' notes"), Decision::Allow);
    }

    #[test]
    fn auto_leaves_to_a_person_what_cannot_be_read() {
        for line in
            ["echo 'open", "$X trust", "eval \"$X\"", "env bash -lc \"$(cat x)\"", "echo {} > .zyra/settings.json"]
        {
            assert_eq!(check(&["Bash"], &[], Mode::Auto, line), Decision::Ask, "{line}");
        }
        assert_eq!(check(&[], &[], Mode::Auto, "for f in *; do \"$HOME/bin/wc\" $f; done"), Decision::Allow);
    }
}
