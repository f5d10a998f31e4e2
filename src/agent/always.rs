//! The rules that a person is offered at a question, so that its like is not asked again.

use super::act::{Act, Work};
use super::policy::Rule;
use super::shell::{Command, Script, is_in};
use super::{Host, Workspace, reading};
use crate::plan::Effect;

/// None where no rule could cover the act, or where one would cover far more than was shown.
pub(super) fn rules(tool: &str, act: &Act<'_>, workspace: &Workspace, host: &mut dyn Host) -> Vec<Rule> {
    // A rule has no way to mean a `*` itself.
    let exactly = |tool: &str, text: &str| (!text.contains(['*', '\n'])).then(|| format!("{tool}({text})"));
    let subject = &act.subjects[0];
    let texts = match (&act.work, &act.site) {
        _ if !act.needs_person.is_empty() => None,
        (Work::Shell { script, .. }, _) if act.secret_files.is_empty() && is_simple(script) => {
            let mut rules = Vec::new();
            for command in &script.commands {
                let text = command.text();
                if workspace.rules().allows("bash", &text)
                    || script.commands.len() > 1 && reading::is_filter(command, workspace, host)
                {
                    continue;
                }
                rules.push(match family(command, workspace).filter(|_| act.effect != Effect::Destructive) {
                    Some(family) => Some(format!("Bash({family} *)")),
                    // A rule is matched without quotes, so one for `rm "a b"` would cover `rm a b`.
                    None if command.words.iter().any(|word| word.text.contains(char::is_whitespace)) => None,
                    None => exactly("Bash", &text),
                });
            }
            rules.into_iter().collect::<Option<_>>().or_else(|| exactly("Bash", subject).map(|rule| vec![rule]))
        }
        (Work::Shell { .. }, _) => exactly("Bash", subject).map(|rule| vec![rule]),
        (Work::Edit(_), _) => match subject.rsplit_once('/') {
            Some((folder, _)) if !folder.contains('*') => Some(vec![format!("Edit({folder}/*)")]),
            _ => exactly("Edit", subject).map(|rule| vec![rule]),
        },
        (_, Some(site)) if tool == "web_fetch" => {
            exactly("WebFetch", &format!("domain:{}", site.host)).map(|rule| vec![rule])
        }
        (_, Some(_)) => Some(vec!["WebSearch".to_owned()]),
        _ if tool.starts_with("mcp__") => Some(vec![tool.to_owned()]),
        _ => exactly("Read", subject).map(|rule| vec![rule]),
    };
    let texts: indexmap::IndexSet<_> = texts.into_iter().flatten().collect();
    let holds_secret = |text: &String| workspace.secrets.mask(text) != *text;
    texts
        .iter()
        .map(|text| text.parse().ok().filter(|_| !holds_secret(text)))
        .collect::<Option<_>>()
        .unwrap_or_default()
}

fn is_simple(script: &Script) -> bool {
    script.is_plain && script.writes.is_empty() && script.reads.is_empty()
}

/// The words that say which job a program does, such as `cargo test` and `python -m pytest`.
fn family(command: &Command, workspace: &Workspace) -> Option<String> {
    let words: Vec<_> = command.words.iter().take(3).map(|word| word.text.as_str()).collect();
    let is_name = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_lowercase())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c))
            && !workspace.root.join(word).is_file()
    };
    let length = match words[..] {
        _ if !command.assignments.is_empty() => return None,
        [program, "-m", module] if program.starts_with("python") && is_name(module) => 3,
        // Their other jobs have options or subcommands that destroy, as in `git push --force` and `gh repo delete`.
        ["git", job, ..] if is_in("git-families", job) => 2,
        ["gh", topic, job] if is_name(topic) && topic != "api" && is_in("gh-families", job) => 3,
        // After these words comes another command.
        [program, "run" | "exec", script] if is_in("families", program) && is_name(script) => 3,
        [_, "run" | "exec", ..] => return None,
        [program, subcommand, ..] if is_in("families", program) && is_name(subcommand) => 2,
        _ => return None,
    };
    Some(words[..length].join(" "))
}
