//! URLs, paths and patterns, and the files that are really in the folder.

use super::{Pause, Presence, Request, Token, Value};
use crate::manifest::{Kind, formats};
use crate::plan::Workspace;
use crate::planner::options::english::{Class, Classes, known_extension};

/// Beyond this many entries, a folder's files are found by their exact names only.
const LISTING_LIMIT: usize = 2000;
/// The most words in an unquoted file name.
const NAME_WORDS: usize = 5;

pub(super) fn find(request: &mut Request<'_>, workspace: &Workspace) {
    let entries = workspace.folder().read_dir().into_iter().flatten().flatten().take(LISTING_LIMIT);
    let listing: Vec<_> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| !name.starts_with('.'))
        .collect();
    // From the right, since it is the extension that shows where a name with spaces ends.
    let mut end = request.tokens.len();
    while end > 0 {
        end = spaced_name(request, end, workspace).unwrap_or_else(|| {
            single(request, end - 1, workspace, &listing);
            end - 1
        });
    }
    request.mentions.reverse();
}

fn presence(path: &str, workspace: &Workspace) -> Presence {
    match workspace.resolve(path).metadata() {
        Ok(found) if found.is_dir() && !path.is_empty() => Presence::Folder,
        Ok(found) if !found.is_dir() => Presence::File,
        _ => Presence::Nothing,
    }
}

/// An existing file whose name is several tokens that end at `end`. Returns where it starts.
fn spaced_name(request: &mut Request<'_>, end: usize, workspace: &Workspace) -> Option<usize> {
    formats::extension(&request.tokens[end - 1].text)?;
    let is_one_run =
        |start: &usize| request.pause_between(*start, end - 1) == Pause::None && request.tokens[*start].quote.is_none();
    let mut starts = (end.saturating_sub(NAME_WORDS)..end - 1).filter(is_one_run);
    let start = starts.find(|&start| presence(request.source(&(start..end)), workspace) == Presence::File)?;
    request.insist(start..end, request.source(&(start..end)).to_owned(), Value::Path(Presence::File));
    request.is_value[start..end].fill(true);
    Some(start)
}

fn single(request: &mut Request<'_>, at: usize, workspace: &Workspace, listing: &[String]) {
    let token = &request.tokens[at];
    let (text, is_quoted, here) = (token.text.clone(), token.quote.is_some(), at..at + 1);
    let has_known_extension = known_extension(&text).is_some();
    let is_out_of = token.says(&["out"]) && request.tokens.get(at + 1).is_some_and(|next| next.says(&["of"]));
    let found = if token.is_stop || is_out_of { Presence::Nothing } else { presence(&text, workspace) };
    if token.is_shorthand() || formats::scheme(&text).is_some() && text.ends_with("://") {
    } else if formats::scheme(&text).is_some() {
        request.insist(here, text, Value::Url);
    } else if found != Presence::Nothing {
        // A folder called `frames` may as well be the word.
        request.is_value[at] =
            is_quoted || found == Presence::File && text.contains('.') || !text.chars().all(char::is_alphabetic);
        request.suggest(here, text, Value::Path(found));
    } else if text.strip_prefix('.').is_some_and(|ending| ending.chars().all(char::is_alphanumeric)) && !is_quoted {
        request.suggest(here, format!("*{text}"), Value::Formed(Kind::Glob));
    } else if let Some(kind) = pattern_kind(&text) {
        request.insist(here, text, Value::Formed(kind));
    } else if let Some(name) = only(listing, |name| has_known_extension && name.eq_ignore_ascii_case(&text)) {
        request.insist(here, name, Value::Path(presence(name, workspace)));
    } else if !is_quoted && is_word_pair(request, at) {
        request.suggest(here, text, Value::Path(Presence::Nothing));
    } else if has_known_extension || looks_like_path(&text) {
        request.insist(here, text, Value::Path(Presence::Nothing));
    } else if formats::extension(&text).is_some_and(|extension| (2..=4).contains(&extension.len())) {
        request.suggest(here, text, Value::Path(Presence::Nothing));
    } else if !token.is_stop && !token.is(Class::Generic) {
        let has_stem = |name: &str| name.split_once('.').is_some_and(|(stem, _)| stem.eq_ignore_ascii_case(&text));
        let has_format =
            |name: &str| formats::extension(name).is_some_and(|extension| formats::are_same(extension, &token.lower));
        // "the GRIB file" is the one that is here; "to NetCDF" is not.
        let is_definite = at > 0 && request.tokens[at - 1].says(&["the", "my", "our", "this", "that"]);
        if let Some(name) = only(listing, has_stem).or_else(|| only(listing, has_format).filter(|_| is_definite)) {
            request.suggest(here, name, Value::Path(presence(name, workspace)));
        }
    }
}

/// Two words with a slash between them that lead up to a third, as in "vector/wind plots", may be no path.
fn is_word_pair(request: &Request<'_>, at: usize) -> bool {
    let is_word = |half: &str| !half.is_empty() && half.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_pair =
        request.tokens[at].text.split_once('/').is_some_and(|(first, second)| is_word(first) && is_word(second));
    let is_noun = |next: &Token| {
        let is_link = [Class::FolderNoun, Class::Preposition, Class::Negation, Class::Contrast, Class::Sequence];
        next.stem.is_some() && !next.is_stop && !is_link.into_iter().any(|class| next.is(class))
    };
    let is_object = request.word_before(at).is_some_and(|before| {
        request.tokens[before].is(Class::Preposition) || request.tokens[before].is(Class::FolderNoun)
    });
    is_pair && !is_object && request.word_after(at + 1).is_some_and(|next| is_noun(&request.tokens[next]))
}

fn only(listing: &[String], fits: impl Fn(&str) -> bool) -> Option<&str> {
    let mut fitting = listing.iter().filter(|name| fits(name));
    fitting.next().filter(|_| fitting.next().is_none()).map(String::as_str)
}

fn pattern_kind(text: &str) -> Option<Kind> {
    let is_media_type = text.split_once('/').is_some_and(|(family, rest)| {
        Classes::of(family).has(Class::MediaType)
            && !rest.is_empty()
            && !rest.contains('/')
            && formats::extension(text).is_none()
    });
    if is_media_type {
        Some(Kind::MediaType)
    } else if text.starts_with('^')
        || text.ends_with('$')
        || [".*", ".+", "\\.", "\\d", "\\w", "|"].iter().any(|sign| text.contains(sign)) && !text.starts_with('*')
    {
        Some(Kind::Regex)
    } else {
        (text.contains('*') && text.len() > 1).then_some(Kind::Glob)
    }
}

/// `out/maps` does, `and/or` and `3/4` do not.
fn looks_like_path(text: &str) -> bool {
    let is_word_pair = text.split_once('/').is_some_and(|(first, second)| {
        [first, second].iter().all(|word| Classes::of(&word.to_lowercase()).has(Class::Slashed))
    });
    let is_numeric = text.chars().all(|c| c.is_ascii_digit() || "/-".contains(c)) && !text.starts_with('/');
    text.contains('/') && !is_word_pair && !is_numeric && !text.contains(['%', '{']) && !text.contains(": ")
}
