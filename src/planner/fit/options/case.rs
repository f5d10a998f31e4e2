//! Requests with their answers, and whether a plan is one of them.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use serde::Deserialize;

use super::super::Result;
use crate::manifest::{Argument, Command, Manifest, Role};
use crate::plan::grammar::{self, Token};
use crate::plan::{Plan, Status};
use crate::planner::options::{Guidance, Guide};

pub(super) const ZYRA: &str = "zyra";

/// A line of a corpus file. corpus/README.md describes the fields.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Case {
    pub(super) prompt: String,
    pub(super) files: Vec<String>,
    pub(super) tool: Option<String>,
    kind: String,
    expect: Vec<Vec<String>>,
    also: Vec<Vec<Vec<String>>>,
    paths: Vec<Vec<String>>,
    flags: Vec<Vec<String>>,
    values: Option<Vec<String>>,
    /// The request may leave these values unsaid, and has no others.
    #[serde(skip)]
    allowed_values: Option<Vec<String>>,
}

/// A command line as its manifest reads it.
pub(super) struct Line<'a> {
    pub(super) command: &'a Command,
    pub(super) uses: Vec<(&'a Argument, Vec<String>)>,
    /// The manifest accounts for every word.
    pub(super) is_understood: bool,
}

/// A case's answers as its manifest reads them.
pub(super) struct Key<'a> {
    case: &'a Case,
    manifest: &'a Manifest,
    /// The first is the one to learn wording from. A request that is to be declined has one, with no lines.
    pub(super) answers: Vec<Vec<Line<'a>>>,
}

pub(super) fn read_lines<T: serde::de::DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let text = std::fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let lines = crate::text::without_bom(&text).lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let read = |(line, number)| {
        serde_json::from_str(line).map_err(|error| format!("{}:{number}: {error}", path.display()).into())
    };
    lines.map(read).collect()
}

impl<'a> Line<'a> {
    /// `words` follow the program's name.
    pub(super) fn read(manifest: &'a Manifest, words: &[String]) -> Self {
        let program = manifest.program().to_owned();
        let token = |text: &String| Token { text: text.clone(), is_open: is_placeholder(text) };
        let reading = grammar::read(manifest, &std::iter::once(&program).chain(words).map(token).collect::<Vec<_>>());
        let values = |binding: &grammar::Binding<'_>| binding.values.iter().map(|(_, value)| value.clone()).collect();
        Self {
            command: reading.command(),
            uses: reading.bindings.iter().map(|binding| (binding.argument, values(binding))).collect(),
            is_understood: reading.faults.is_empty()
                && reading.unverified.is_empty()
                && !reading.is_lost
                && !reading.exits(),
        }
    }

    /// The values of each argument that does not just have its default.
    fn settings(&self) -> BTreeMap<&str, Vec<&str>> {
        let mut settings: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (argument, values) in &self.uses {
            let default = argument.default.as_ref().map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned));
            if !matches!((&values[..], default), ([only], Some(default)) if is_same(only, &default)) {
                settings.entry(argument.name.as_str()).or_default().extend(values.iter().map(String::as_str));
            }
        }
        settings
    }
}

fn is_placeholder(word: &str) -> bool {
    word.starts_with('<') && word.ends_with('>')
}

fn is_same(one: &str, other: &str) -> bool {
    let bare = |text| str::trim_start_matches(text, "./").trim_end_matches('/');
    bare(one) == bare(other) || one.parse::<f64>().is_ok_and(|number| other.parse() == Ok(number))
}

/// The flags and the values among `words`, told apart by their looks alone.
fn flags_and_values(words: &[String]) -> (Vec<String>, Vec<String>) {
    let (mut flags, mut values) = (Vec::new(), Vec::new());
    for word in words.iter().filter(|word| *word != "--") {
        if word.starts_with("--") {
            let (name, value) = word.split_once('=').unwrap_or((word, ""));
            flags.push(name.to_owned());
            values.extend((!value.is_empty()).then(|| value.to_owned()));
        } else if word.len() > 1 && word.starts_with('-') && word[1..].bytes().all(|byte| byte.is_ascii_alphabetic()) {
            flags.extend(word[1..].chars().map(|letter| format!("-{letter}")));
        } else {
            values.push(word.clone());
        }
    }
    values.sort();
    (flags, values)
}

impl Case {
    /// A case whose answer is `line`. Where its values are only samples, the request need not name them.
    pub(super) fn answered_by(prompt: &str, manifest: &Manifest, line: &Line<'_>, has_samples: bool) -> Self {
        let options = line.uses.iter().filter(|(argument, _)| argument.is_option());
        let values = line.uses.iter().flat_map(|(_, values)| values.clone());
        Self {
            prompt: prompt.to_owned(),
            tool: Some(manifest.program().to_owned()),
            paths: vec![line.command.path.split_whitespace().map(str::to_owned).collect()],
            flags: options.map(|(argument, _)| argument.spellings().map(str::to_owned).collect()).collect(),
            values: (!has_samples).then(|| values.clone().collect()),
            allowed_values: Some(values.collect()),
            ..Self::default()
        }
    }

    /// A row of the phrasebook: a program, a command with its flags, and ways of asking for that between `|`.
    pub(super) fn from_phrases(row: &str) -> Option<Vec<Self>> {
        let [program, answer, phrases] = row.split('\t').collect::<Vec<_>>()[..] else { return None };
        let (flags, path): (Vec<_>, Vec<_>) =
            answer.split_whitespace().map(str::to_owned).partition(|word| word.starts_with('-'));
        let flags = flags.into_iter().map(|flag| vec![flag]).collect();
        let case = Self { tool: Some(program.to_owned()), paths: vec![path], flags, ..Self::default() };
        Some(phrases.split('|').map(|phrase| Self { prompt: phrase.to_owned(), ..case.clone() }).collect())
    }

    /// The same request, put to a program that has nothing to do with it.
    pub(super) fn misdirected(&self, program: &str) -> Self {
        Self { prompt: self.prompt.clone(), tool: Some(program.to_owned()), ..Self::default() }
    }

    pub(super) fn program(&self) -> &str {
        self.tool.as_deref().unwrap_or(ZYRA)
    }

    pub(super) fn is_off_topic(&self) -> bool {
        self.expect.is_empty() && self.paths.is_empty()
    }

    pub(super) fn key<'a>(&'a self, manifest: &'a Manifest) -> Key<'a> {
        let line = |words: &Vec<String>| Line::read(manifest, words.strip_prefix(&[ZYRA.to_owned()]).unwrap_or(words));
        let by_flags = |path: &Vec<String>| {
            let command = manifest.command(&path.join(" "))?;
            let argument = |spellings: &Vec<String>| spellings.iter().find_map(|flag| command.argument(flag));
            let choices = |argument: &Argument| {
                let values = self.values.iter().chain(&self.allowed_values).flatten();
                values
                    .filter(|value| argument.choices.contains(value) || argument.values.contains_key(*value))
                    .take(1)
                    .cloned()
                    .collect()
            };
            let uses: Vec<_> =
                self.flags.iter().filter_map(argument).map(|argument| (argument, choices(argument))).collect();
            Some(vec![Line { command, is_understood: uses.len() == self.flags.len(), uses }])
        };
        let answers = if self.paths.is_empty() {
            std::iter::once(&self.expect).chain(&self.also).map(|answer| answer.iter().map(line).collect()).collect()
        } else {
            self.paths.iter().filter_map(by_flags).collect()
        };
        Key { case: self, manifest, answers }
    }

    pub(super) fn answer(&self) -> String {
        let flags = self.flags.iter().filter_map(|spellings| spellings.last());
        let by_flags = self.paths.iter().take(1).flatten().chain(flags).chain(self.values.iter().flatten());
        let lines = self.expect.iter().map(|line| line.join(" ")).collect::<Vec<_>>().join(" ; ");
        lines + &by_flags.cloned().collect::<Vec<_>>().join(" ")
    }
}

impl Key<'_> {
    pub(super) fn accepts(&self, plan: &Plan) -> bool {
        let case = self.case;
        let lines: Vec<_> = plan.steps().iter().map(|step| Line::read(self.manifest, &step.actual[1..])).collect();
        if !case.paths.is_empty() {
            return matches!((plan.steps(), &lines[..]), ([step], [line]) if self.has_flags(&step.actual[1..], line));
        }
        let must_ask = case.kind == "missing";
        let agrees = |answer: &Vec<Line<'_>>| {
            let mut names = HashMap::new();
            answer.len() == lines.len()
                && answer.iter().zip(&lines).all(|(wanted, given)| {
                    is_same_command(wanted.command, given.command)
                        && (must_ask || has_settings(wanted, given, &mut names))
                })
        };
        must_ask == (plan.status() == Status::NeedsInput) && self.answers.iter().any(agrees)
    }

    fn has_flags(&self, words: &[String], line: &Line<'_>) -> bool {
        let case = self.case;
        let is_own_path =
            |path: &&Vec<String>| words.starts_with(path) && line.command.path.split_whitespace().count() <= path.len();
        let Some(path) = case.paths.iter().find(is_own_path) else { return false };
        let (mut flags, mut values) = flags_and_values(&words[path.len()..]);
        // Only the case can tell `-1` from a number.
        flags.extend(values.extract_if(.., |value| case.flags.iter().any(|spellings| spellings.contains(value))));
        if case.allowed_values.is_some() {
            flags =
                line.uses.iter().filter(|(argument, _)| argument.is_option()).map(|(it, _)| it.name.clone()).collect();
            values = line.uses.iter().flat_map(|(_, values)| values.clone()).collect();
        }
        let is_among = |all: &[String], value: &String| all.iter().any(|other| is_same(other, value));
        let is_implicit = |value: &&String| case.allowed_values.is_some() && *value == ".";
        case.flags.iter().all(|spellings| flags.iter().any(|flag| spellings.contains(flag)))
            && flags.iter().all(|flag| case.flags.iter().any(|spellings| spellings.contains(flag)))
            && values.iter().all(|value| self.allows_value(value) || is_placeholder(value) && case.values.is_none())
            && case.values.iter().flatten().filter(|value| !is_implicit(value)).all(|value| is_among(&values, value))
    }

    fn allows_value(&self, value: &str) -> bool {
        let known = self.case.values.as_ref().or(self.case.allowed_values.as_ref());
        // A sample stands for any value, and so for one that the request spells out.
        let is_spelt_out =
            self.case.values.is_none() && !value.chars().all(char::is_alphabetic) && self.case.prompt.contains(value);
        is_spelt_out || known.is_none_or(|known| known.iter().any(|other| is_same(other, value)))
    }
}

/// The toolkit has one command under two names, and hides one of them.
fn is_same_command(wanted: &Command, given: &Command) -> bool {
    std::ptr::eq(wanted, given) || wanted.hidden && wanted.description == given.description
}

/// `<a>` in an answer stands for any one path, and `names` has what each has stood for so far.
fn has_settings(wanted: &Line<'_>, given: &Line<'_>, names: &mut HashMap<String, String>) -> bool {
    let (wanted, given) = (wanted.settings(), given.settings());
    let mut agree = |wanted: &str, given: &str| {
        if is_placeholder(wanted) {
            given != "-" && names.entry(wanted.to_owned()).or_insert_with(|| given.to_owned()) == given
        } else {
            is_same(wanted, given)
        }
    };
    wanted.keys().eq(given.keys())
        && wanted.values().zip(given.values()).all(|(wanted, given)| {
            wanted.len() == given.len() && wanted.iter().zip(given).all(|(wanted, given)| agree(wanted, given))
        })
}

impl Guide for Key<'_> {
    fn allows(&self, command: &Command) -> bool {
        self.answers.iter().flatten().any(|line| is_same_command(line.command, command))
    }

    fn on_argument(&self, command: &Command, argument: &Argument, values: &[String]) -> Guidance {
        let lines = self.answers.iter().flatten().filter(|line| is_same_command(line.command, command));
        let mut uses = lines.flat_map(|line| &line.uses).filter(|(used, _)| used.name == argument.name).peekable();
        let case = self.case;
        if case.kind == "missing" {
            return Guidance::Allowed;
        }
        if case.paths.is_empty() {
            let is_open = |wanted: &String| is_placeholder(wanted) && argument.role == Some(Role::Output);
            let fits = |wanted: &[String]| {
                values.iter().all(|value| {
                    wanted.iter().any(|it| {
                        is_same(it, value) || is_open(it) || it.starts_with(value.as_str()) && value.ends_with('/')
                    })
                })
            };
            return match uses.any(|(_, wanted)| fits(wanted)) {
                true if values.is_empty() && argument.takes_value() => Guidance::Allowed,
                true => Guidance::Wanted,
                false => Guidance::Wrong,
            };
        }
        if argument.is_option() && uses.peek().is_none() || !values.iter().all(|value| self.allows_value(value)) {
            Guidance::Wrong
        } else if argument.is_option() || case.values.is_some() {
            Guidance::Wanted
        } else {
            Guidance::Allowed
        }
    }
}
