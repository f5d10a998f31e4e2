//! `~`, globs and `$NAME`.
//!
//! Invariant: an expansion yields text, never more syntax.

use super::Workspace;
use super::grammar::Token;
use crate::syntax::{Part, Word};

const MATCH_LIMIT: usize = 10_000;
const PATTERN_LIMIT: usize = 4096;

/// The words that `word` stands for once `~` and globs are expanded. A pattern that matches nothing stays, as in a shell.
pub(crate) fn paths(word: &Word, workspace: &Workspace) -> Result<Vec<Word>, String> {
    let mut expanded = Word::default();
    for part in &word.0 {
        match part {
            Part::Home => expanded.push_text(&workspace.variable("HOME").ok_or("there is no home folder for `~`")?),
            Part::Text(text) => expanded.push_text(text),
            other => expanded.0.push(other.clone()),
        }
    }
    let matches = matches(&expanded, workspace)?;
    if !matches.is_empty() {
        return Ok(matches);
    }
    let mut literal = Word::default();
    for part in expanded.0 {
        match part {
            Part::Text(text) | Part::Wildcard(text) => literal.push_text(&text),
            other => literal.0.push(other),
        }
    }
    Ok(vec![literal])
}

fn matches(word: &Word, workspace: &Workspace) -> Result<Vec<Word>, String> {
    if !word.0.iter().any(|part| matches!(part, Part::Wildcard(_))) {
        return Ok(Vec::new());
    }
    let mut pattern = String::new();
    for part in &word.0 {
        match part {
            Part::Text(text) => pattern.push_str(&glob::Pattern::escape(text)),
            // To a shell, `**` is just `*`.
            Part::Wildcard(star) if star == "*" && pattern.ends_with('*') => {}
            Part::Wildcard(wildcard) => pattern.push_str(&wildcard.replacen("[^", "[!", 1)),
            // Its value would show in the expanded names, so only these two are allowed to.
            Part::Variable(name) if name == "HOME" || name == "PWD" => {
                pattern.push_str(&glob::Pattern::escape(&workspace.variable(name).unwrap_or_default()));
            }
            Part::Variable(name) => return Err(format!("a pattern cannot hold ${name}; write the path out")),
            Part::Home | Part::Placeholder(_) => return Ok(Vec::new()),
        }
    }
    if pattern.len() > PATTERN_LIMIT {
        return Err(format!("a pattern is longer than the limit of {PATTERN_LIMIT} bytes"));
    }
    let mut found = vec![String::new()];
    for segment in pattern.split_inclusive('/') {
        found = descend(found, segment, workspace)?;
    }
    found.retain(|path| workspace.folder().join(path).symlink_metadata().is_ok());
    // A file called `-rf` must not become an option.
    Ok(found
        .into_iter()
        .map(|path| Word::literal(if path.starts_with('-') { format!("./{path}") } else { path }))
        .collect())
}

/// Matches one segment at a time, so that the result keeps the form in which the pattern was written.
fn descend(folders: Vec<String>, segment: &str, workspace: &Workspace) -> Result<Vec<String>, String> {
    let (name, slash) = segment.strip_suffix('/').map_or((segment, ""), |name| (name, "/"));
    let Ok(pattern) = glob::Pattern::new(name) else { return Ok(Vec::new()) };
    if glob::Pattern::escape(name) == name {
        return Ok(folders.into_iter().map(|folder| folder + segment).collect());
    }
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let mut found = Vec::new();
    for folder in folders {
        for entry in workspace.folder().join(&folder).read_dir().into_iter().flatten().flatten() {
            let name = entry.file_name();
            if pattern.matches_with(&name.to_string_lossy(), options) {
                let name = name.to_str().ok_or_else(|| format!("a pattern matches {name:?}, which is not UTF-8"))?;
                found.push(format!("{folder}{name}{slash}"));
            }
            if found.len() > MATCH_LIMIT {
                return Err(format!(
                    "a pattern matches more than the limit of {MATCH_LIMIT} files; `find` has no such limit"
                ));
            }
        }
    }
    found.sort();
    Ok(found)
}

/// The word's text with `~` and variables expanded, if it is a pattern.
pub(super) fn pattern(word: &Word, workspace: &Workspace) -> Option<String> {
    let text = |part: &Part| match part {
        Part::Home => workspace.variable("HOME").unwrap_or_default(),
        other => token(&Word(vec![other.clone()]), workspace).text,
    };
    word.0.iter().any(|part| matches!(part, Part::Wildcard(_))).then(|| word.0.iter().map(text).collect())
}

pub(super) fn variables(word: &Word) -> impl Iterator<Item = &str> {
    word.0.iter().filter_map(|part| if let Part::Variable(name) = part { Some(name.as_str()) } else { None })
}

/// Whether `$name` may be expanded, given what the user typed.
pub(super) fn is_allowed(name: &str, typed: &str) -> bool {
    let is_part_of_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    matches!(name, "HOME" | "PWD") || typed.split(|c| !is_part_of_name(c)).any(|word| word == name)
}

/// The word as its program would get it.
pub(crate) fn token(word: &Word, workspace: &Workspace) -> Token {
    let mut token = Token::default();
    for part in &word.0 {
        match part {
            Part::Variable(name) if let Some(value) = workspace.variable(name) => token.text.push_str(&value),
            Part::Text(text) => token.text.push_str(text),
            other => {
                token.is_open = true;
                token.text.push_str(&Word(vec![other.clone()]).text());
            }
        }
    }
    token
}
