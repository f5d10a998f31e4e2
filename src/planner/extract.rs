//! Finding the commands in a model's reply.

use crate::manifest::Catalog;
use crate::plan::Draft;

const REASONING_TAGS: [(&str, &str); 2] = [("<think>", "</think>"), ("<thinking>", "</thinking>")];
/// Fences in these languages hold a file or a result, whose lines are not commands.
const DATA_LANGUAGES: &[&str] = &["json", "yaml", "yml", "toml", "csv", "xml", "python", "py", "diff", "output"];

/// The commands that `reply` proposes for `request`. Where it has fences only they count; otherwise bare lines and inline
/// code do.
pub(super) fn extract(reply: &str, request: &str, catalog: &Catalog) -> Draft {
    let answer = without_reasoning(reply);
    let blocks = fenced(answer).unwrap_or_else(|| unfenced(answer, catalog));
    Draft::proposed(blocks.iter().map(String::as_str), request).finished()
}

/// Some servers drop the opening tag, so everything before the last closing one is reasoning.
pub(super) fn without_reasoning(mut reply: &str) -> &str {
    for (open, close) in REASONING_TAGS {
        reply = reply.rsplit(close).next().unwrap_or(reply);
        reply = reply.split(open).next().unwrap_or(reply);
    }
    reply
}

/// The content of each fence, or `None` if there is no fence. The last one may be left open.
fn fenced(text: &str) -> Option<Vec<String>> {
    let (mut blocks, mut has_fence) = (Vec::new(), false);
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        let Some((marker, info)) = opening(line) else { continue };
        has_fence = true;
        if let Some((inline, _)) = info.split_once(marker) {
            blocks.push(inline.to_owned());
            continue;
        }
        let mut block = String::new();
        for line in lines.by_ref() {
            let last = line.trim_end().strip_suffix(marker).map(|last| last.trim_end_matches(&marker[..1]));
            block.extend([without_prompt(last.unwrap_or(line)), "\n"]);
            if last.is_some() {
                break;
            }
        }
        if !DATA_LANGUAGES.iter().any(|language| info.trim().eq_ignore_ascii_case(language)) {
            blocks.push(block);
        }
    }
    has_fence.then_some(blocks)
}

/// The marker that opens a fence on this line, and the text after it.
fn opening(line: &str) -> Option<(&'static str, &str)> {
    let tilde = line.trim_start().strip_prefix("~~~").map(|info| ("~~~", info.trim_start_matches('~')));
    tilde.or_else(|| line.split_once("```").map(|(_, info)| ("```", info.trim_start_matches('`'))))
}

fn without_prompt(line: &str) -> &str {
    line.trim_start().strip_prefix("$ ").unwrap_or(line)
}

fn unfenced(text: &str, catalog: &Catalog) -> Vec<String> {
    let is_in_catalog = |word: &str| crate::plan::manifest_for(catalog, word).is_some();
    let mut blocks = Vec::new();
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        let line = without_prompt(without_bullet(line.trim()));
        let first = line.split_whitespace().next().unwrap_or("");
        let is_sentence = line.ends_with(['.', ':', '!', '?']) || line.contains('`');
        let is_other_command =
            first.starts_with(|c: char| c.is_ascii_lowercase()) && line.contains(" -") || first.contains('=');
        let chains_to_ours =
            line.split(['&', ';', '|']).skip(1).any(|part| part.split_whitespace().next().is_some_and(is_in_catalog));
        if is_in_catalog(first) || !is_sentence && (is_other_command || chains_to_ours) {
            let mut block = line.to_owned();
            while let Some(next) = block.ends_with(['\\', '|']).then(|| lines.next()).flatten() {
                block.extend(["\n", next.trim_end()]);
            }
            blocks.push(block);
        } else {
            // A single word in backticks mentions a program, a flag or a file; it proposes nothing.
            let spans = line.split('`').skip(1).step_by(2).map(without_prompt);
            let is_command = |span: &&str| span.trim().contains(' ') && span.starts_with(char::is_alphabetic);
            blocks.extend(spans.filter(is_command).map(str::to_owned));
        }
    }
    blocks
}

fn without_bullet(line: &str) -> &str {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let bullets: &[&str] = if after_number.len() < line.len() { &[". ", ") "] } else { &["- ", "* "] };
    bullets.iter().find_map(|bullet| after_number.strip_prefix(bullet)).unwrap_or(line)
}
