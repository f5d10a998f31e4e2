//! Sentences that say where the rest of the help is.
//!
//! Invariant: a pointer is one of a few fixed ways of asking for help. A text can choose among them, and add nothing.

use crate::manifest::import::prose::page::Page;
use crate::manifest::import::prose::words;

const LIMIT: usize = 2;

/// The arguments to run `program` with, subcommand included.
pub(super) fn find(text: &str, program: &str, path: &str, page: &Page) -> Vec<Vec<String>> {
    let mut found: Vec<Vec<String>> = Vec::new();
    // Programs that are built on Symfony's console answer with the help of their `list` command.
    let describes_list = page.usages.iter().any(|usage| usage.starts_with("list [options]"));
    found.extend((path.is_empty() && describes_list && text.contains("<namespace>")).then(|| vec!["list".to_owned()]));
    for line in text.lines().filter(|line| words::occurs("pointer_cues", line)) {
        let tokens: Vec<_> = line
            .split([' ', '\'', '"', '`'])
            .map(|word| word.trim_end_matches([',', '.']))
            .filter(|word| !word.is_empty())
            .collect();
        let is_about_commands = line.contains("commands") && (!page.commands.is_empty() || page.takes_command());
        for (at, &token) in tokens.iter().enumerate() {
            let next = tokens.get(at + 1).copied().unwrap_or_default();
            let topic = next
                .split(['<', '|', '>'])
                .find(|word| words::is("help_topics", word) && !word.contains(char::is_uppercase));
            // In `--help   all the options`, "all" is the description.
            let topic = topic.filter(|_| line.contains(&format!("{token} {next}")));
            let joined = token.strip_prefix("--help").and_then(|rest| rest.strip_prefix(['-', '=']));
            let joined =
                joined.or(token.strip_prefix("--").and_then(|it| Some(it.strip_suffix("help")?.trim_end_matches('-'))));
            let follows_program = at > 0 && tokens[at - 1] == program;
            let words: Vec<&str> = match (token, topic) {
                ("--help", Some(topic)) => path.split_whitespace().chain([token, topic]).collect(),
                // `-h full  print all options` says itself that `-h` means help.
                ("-h", Some(topic)) if page.has_short_help() || at == 0 && line.contains(" options") => {
                    path.split_whitespace().chain([token, topic]).collect()
                }
                _ if joined.is_some_and(|topic| words::is("help_topics", topic)) => {
                    path.split_whitespace().chain([token]).collect()
                }
                ("help", _)
                    if follows_program && path.is_empty() && is_about_commands && ["-a", "--all"].contains(&next) =>
                {
                    vec![token, next]
                }
                ("help", _)
                    if follows_program
                        && !path.is_empty()
                        && page.options.is_empty()
                        && line.contains(&format!("help {path}")) =>
                {
                    std::iter::once(token).chain(path.split_whitespace()).collect()
                }
                ("help", _) if follows_program && path.is_empty() && next == "commands" && page.commands.is_empty() => {
                    vec![token, next]
                }
                ("--list", _) if path.is_empty() && is_about_commands && line.contains("all commands") => vec![token],
                _ => continue,
            };
            let words: Vec<_> = words.into_iter().map(str::to_owned).collect();
            if found.len() < LIMIT && !found.contains(&words) {
                found.push(words);
            }
        }
    }
    found
}
