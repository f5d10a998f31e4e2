//! Texts to search for or to write. A word that the files hold is likelier to be one.

use super::{Form, Item, Mention, Pause, Request, Unit, singular};
use crate::planner::tasks::look::{EntryKind, Presence};
use crate::syntax::{self, Part, Simple, Statement, Word};

/// The most words of an unquoted text to search for.
const PHRASE_LIMIT: usize = 5;
/// With no file named, this many are sampled, each up to so many bytes.
const SAMPLE_FILES: usize = 200;
const SAMPLE_BYTES: u64 = 16 << 10;

/// What the named files hold, or else a sample of those below the named folders.
pub(super) struct Haystack {
    text: String,
    lower: String,
}

pub(super) fn find(request: &Request<'_>, kind: &str) -> Vec<Mention> {
    let wholes = request.units.iter().filter(|unit| {
        !unit.is_part
            || request.words[unit.words.start].pause == Pause::Comma
            || unit.words.start > 0
                && (request.words[unit.words.start - 1].pause == Pause::Comma
                    || request.words[unit.words.start - 1].lower.ends_with(['=', '<', '>']))
    });
    // "what's" is two words too, and no value.
    let is_compound = |unit: &Unit| unit.words.len() > 1 && !unit.text.contains(['\'', '’']);
    // "teh" is read as "the", unless the files have that slip too.
    let is_slip = |unit: &Unit| {
        unit.text.len() > 2
            && unit.words.len() == 1
            && !unit.text.eq_ignore_ascii_case(&request.words[unit.words.start].lower)
            && haystack(request).has_word_start(&format!("{} ", unit.text))
    };
    let units = wholes.filter(|unit| {
        is_compound(unit) || request.may_be_value(unit.words.start) || is_shouted(&unit.text) || is_slip(unit)
    });
    let plain = |unit: &Unit| Mention::of(unit.words.clone(), Item::literal(&unit.text), plainness(request, unit));
    match kind {
        "text" => units.flat_map(|unit| searched(request, unit)).chain(phrases(request)).collect(),
        "sighting" => {
            let is_there = |quality: &str| {
                !["path", "known", "unknown", "mended", "compound", "number", "grammar", "named"].contains(&quality)
            };
            request.mentions("text").iter().filter(|it| is_there(it.quality)).map(|it| it.copy()).collect()
        }
        "quotation" => request.units.iter().filter(|unit| unit.is_quoted).map(plain).collect(),
        "literal" => request.units.iter().filter(|unit| !unit.is_part || unit.words.len() == 1).map(plain).collect(),
        "word" => units.filter(|unit| !unit.text.contains([' ', '*']) && !unit.text.is_empty()).map(plain).collect(),
        "sentence" => request.units.iter().filter(|it| it.is_quoted).map(plain).chain(sentences(request)).collect(),
        "url" => units.filter(|unit| unit.text.contains("://") || unit.text.starts_with("git@")).map(plain).collect(),
        "section" => units.filter_map(|unit| section(request, unit)).collect(),
        "flags" => units.filter(|unit| is_flag(unit)).map(plain).collect(),
        "command" => request.units.iter().filter(|unit| unit.is_quoted).filter_map(command).collect(),
        _ => units.filter_map(variable).collect(),
    }
}

/// The name of a section of a settings file, with or without its brackets.
fn section(request: &Request<'_>, unit: &Unit) -> Option<Mention> {
    let name = unit.text.trim_matches(['[', ']']);
    let heading = format!("[{name}]");
    let is_there = haystack(request).text.lines().any(|line| line.trim_end() == heading);
    is_there.then(|| Mention::of(unit.words.clone(), Item::literal(name), "seen"))
}

/// A quotation that is one command, with no redirection.
fn command(unit: &Unit) -> Option<Mention> {
    let items = shell_words(&unit.text)?;
    let quality = if items.len() > 1 { "with arguments" } else { "alone" };
    Some(Mention { words: unit.words.clone(), extra: 0, items, quality })
}

/// The words that a shell makes of `text`, if it holds nothing but plain words, patterns and braces.
pub(super) fn shell_words(text: &str) -> Option<Vec<Item>> {
    let [Statement { commands, unsupported: None, .. }] = &syntax::parse(text)[..] else { return None };
    let [command] = &commands[..] else { return None };
    let item = |word: &Word| {
        let is_pattern = word.0.iter().any(|part| matches!(part, Part::Wildcard(_)));
        let is_plain = word.0.iter().all(|part| matches!(part, Part::Text(_) | Part::Wildcard(_)));
        is_plain.then(|| Item::literal(word.text()).in_form(if is_pattern { Form::Glob } else { Form::Literal }))
    };
    let is_bare = *command == Simple { words: command.words.clone(), ..Simple::default() };
    command.words.iter().map(item).collect::<Option<_>>().filter(|_| is_bare)
}

/// A basic expression, told by its `\|` or `\+`, as an extended one.
fn extended(regex: &str) -> String {
    const SPECIAL: [char; 7] = ['|', '(', ')', '{', '}', '+', '?'];
    let escaped = |mark: char| regex.contains(&format!("\\{mark}"));
    let is_plain = |mark: char| regex.match_indices(mark).any(|(at, _)| !regex[..at].ends_with('\\'));
    if !['|', '+', '{'].into_iter().any(escaped) || is_plain('|') {
        return regex.to_owned();
    }
    let mut result = String::new();
    for character in regex.chars() {
        match SPECIAL.contains(&character) {
            true if result.ends_with('\\') => _ = result.pop(),
            true => result.push('\\'),
            false => {}
        }
        result.push(character);
    }
    result
}

/// No English word looks like this.
pub(super) fn is_odd(text: &str) -> bool {
    text.chars().any(|c| !c.is_alphabetic() && !"'’-".contains(c))
        || text.chars().skip(1).any(char::is_uppercase)
        || text.starts_with('-')
}

fn is_shouted(text: &str) -> bool {
    text.len() > 1 && !text.contains(char::is_lowercase) && text.contains(char::is_uppercase)
}

fn is_flag(unit: &Unit) -> bool {
    !unit.is_quoted && unit.text.trim_start_matches('-').starts_with(char::is_alphabetic) && unit.text.starts_with('-')
}

pub(super) fn plainness(request: &Request<'_>, unit: &Unit) -> &'static str {
    let word = &request.words[unit.words.start];
    let is_name = unit.text.starts_with(char::is_uppercase) && unit.words.start > 0;
    match () {
        () if unit.is_quoted => "quoted",
        () if unit.text.parse::<f64>().is_ok() => "number",
        () if is_odd(&unit.text) || is_name => "odd",
        () if unit.words.len() > 1 => "compound",
        () if !request.may_be_value(unit.words.start) => "grammar",
        () if word.is_known => "known",
        () if word.is_mended => "mended",
        () => "unknown",
    }
}

fn variable(unit: &Unit) -> Option<Mention> {
    let name = unit.text.trim_start_matches('$').trim_matches(['{', '}']);
    let is_name = name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let quality = if unit.text.starts_with('$') { "dollar" } else { "capitals" };
    (is_name && (is_shouted(name) || quality == "dollar"))
        .then(|| Mention::of(unit.words.clone(), Item::literal(name), quality))
}

fn names_files(request: &Request<'_>, unit: &Unit) -> bool {
    let is_path = |quality: &str| match quality {
        "glob" => !unit.is_quoted || unit.text.starts_with('*'),
        "exact" | "found" | "within" => !unit.is_quoted || unit.text.contains(['.', '/']),
        _ => false,
    };
    request.mentions("path").iter().any(|it| it.words == unit.words && is_path(it.quality))
}

fn searched(request: &Request<'_>, unit: &Unit) -> Option<Mention> {
    let (haystack, text) = (haystack(request), unit.text.as_str());
    let plainness = plainness(request, unit);
    let mention = |item, quality| Some(Mention::of(unit.words.clone(), item, quality));
    if text.is_empty() {
        return None;
    } else if names_files(request, unit) {
        return mention(Item::literal(text), "path");
    }
    let is_typed_exactly = ["quoted", "odd", "number"].contains(&plainness);
    if haystack.text.contains(text) && (is_typed_exactly || haystack.has_word_start(text)) {
        let quality =
            ["quoted seen", "odd seen", "number seen", "known seen"].into_iter().find(|it| it.starts_with(plainness));
        return mention(Item::literal(text), quality.unwrap_or("seen"));
    } else if text.starts_with('^')
        || text.ends_with('$')
        || [".*", "]+", "]*", "]{", "[0-9]", "[a-z]", "[A-Z]", "\\b", "\\.", "\\[", "\\s", "\\S", "\\w", "|"]
            .iter()
            .any(|it| text.contains(it))
    {
        return mention(Item::literal(extended(text)).in_form(Form::Regex), "regex");
    } else if unit.is_quoted {
        return mention(Item::literal(text), "quoted");
    }
    // "errors" finds ERROR, and "TODOs" TODO.
    let lower = text.to_lowercase();
    let one = text.strip_suffix('s').filter(|_| singular(&lower) != lower);
    for wanted in [text].into_iter().chain(one) {
        match &haystack.spellings(wanted)[..] {
            [] => {}
            [only] => {
                return mention(
                    Item::literal(only),
                    if plainness == "known" { "known respelled" } else { "respelled" },
                );
            }
            _ => return mention(Item { ignores_case: true, ..Item::literal(wanted) }, "in any case"),
        }
    }
    mention(Item::literal(text), plainness)
}

/// Runs of unquoted words that the files hold.
fn phrases(request: &Request<'_>) -> Vec<Mention> {
    let wholes: Vec<_> = request.units.iter().filter(|unit| !unit.is_part).collect();
    let mut found = Vec::new();
    for (index, first) in wholes.iter().enumerate().filter(|(_, unit)| !unit.is_quoted) {
        for last in wholes[index + 1..].iter().take(PHRASE_LIMIT - 1).take_while(|unit| !unit.is_quoted) {
            let words = first.words.start..last.words.end;
            let text = request.source(words.clone());
            let has_content = request.may_be_value(words.start) && request.may_be_value(words.end - 1)
                || is_odd(&text.replace(' ', ""));
            if has_content && haystack(request).has_word_start(text) {
                let ignores_case = !haystack(request).text.contains(text);
                found.push(Mention::of(words, Item { ignores_case, ..Item::literal(text) }, "phrase"));
            }
        }
    }
    found
}

/// Unquoted words up to the end of the request, or up to where a file or another clause comes in.
fn sentences(request: &Request<'_>) -> Vec<Mention> {
    let (count, files) = (request.words.len(), request.mentions("file"));
    let leads_to_file = |at: usize| {
        request
            .phrase_end("towards", at)
            .is_some_and(|end| files.iter().any(|it| (end..end + 5).contains(&it.words.start)))
    };
    let mut found = Vec::new();
    for first in request.units.iter().filter(|unit| !unit.is_part && !unit.is_quoted) {
        for end in (first.words.end..=count).take_while(|&end| !request.words[end - 1].is_quoted) {
            let names_file = files
                .iter()
                .any(|it| !it.quality.ends_with("stem") && (first.words.start..end).contains(&it.words.start));
            let quality = match () {
                () if names_file || request.words[first.words.start].lower == "the" => continue,
                () if end == count && end - first.words.start < 3 => "short",
                () if end == count => "to the end",
                () if leads_to_file(end) => "up to a file",
                () if request.is_clause_end(end) => "up to a clause",
                () => continue,
            };
            let words = first.words.start..end;
            found.push(Mention::of(words.clone(), Item::literal(request.source(words)), quality));
        }
    }
    found
}

fn haystack<'a>(request: &'a Request<'_>) -> &'a Haystack {
    request.haystack.get_or_init(|| {
        let (look, paths) = (request.look, request.mentions("path"));
        let named = |presence| paths.iter().filter(move |it| look.presence(it.text()) == presence);
        let mut text: String = named(Presence::File)
            .filter_map(|it| look.unpacked_head(it.text()))
            .map(|head| format!("{head}\n"))
            .collect();
        let is_guess = |it: &std::rc::Rc<Mention>| !["exact", "found", "within", "phrase"].contains(&it.quality);
        if named(Presence::File).all(is_guess) || named(Presence::Folder).any(|it| it.text() != ".") {
            let trees: Vec<_> =
                named(Presence::Folder).map(|it| it.text()).chain(["."]).map(|root| look.tree(root)).collect();
            let files = trees.iter().flat_map(|tree| &tree.entries).filter(|entry| entry.kind == EntryKind::File);
            text.extend(
                files.take(SAMPLE_FILES).filter_map(|entry| look.read(&entry.path, SAMPLE_BYTES)).map(|it| it + "\n"),
            );
        }
        Haystack { lower: text.to_ascii_lowercase(), text }
    })
}

impl Haystack {
    fn starts(&self, wanted: &str) -> Vec<usize> {
        let wanted = wanted.to_ascii_lowercase();
        let starts = self.lower.match_indices(&wanted).map(|(at, _)| at);
        let is_start = |&at: &usize| {
            !wanted.starts_with(char::is_alphanumeric) || !self.lower[..at].ends_with(char::is_alphanumeric)
        };
        starts.filter(is_start).take(SAMPLE_FILES).collect()
    }

    fn has_word_start(&self, wanted: &str) -> bool {
        !self.starts(wanted).is_empty()
    }

    /// How the files write `wanted`, in any case.
    fn spellings(&self, wanted: &str) -> Vec<&str> {
        let mut spellings: Vec<_> =
            self.starts(wanted).into_iter().map(|at| &self.text[at..at + wanted.len()]).collect();
        spellings.sort_unstable();
        spellings.dedup();
        spellings
    }
}
