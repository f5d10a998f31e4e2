//! The commands in a pipeline or workflow file of the toolkit's, as `zyra run` would start them.

use std::path::Path;

use serde_json::{Map, Value};

use super::grammar::Reading;
use crate::manifest::Manifest;
use crate::sys::files;
use crate::text::yaml;

const SIZE_LIMIT: u64 = 1 << 20;
const STAGE_LIMIT: usize = 1000;
/// Names of stages that the toolkit's runner knows and its parser does not.
const OTHER_NAMES: [(&str, &str); 6] = [
    ("acquisition", "acquire"),
    ("ingest", "acquire"),
    ("processing", "process"),
    ("transform", "process"),
    ("visualization", "visualize"),
    ("decimation", "disseminate"),
];
/// Keys that the runner reads itself.
const RUNNERS_KEYS: [&str; 1] = ["backend"];

/// The words of each stage, from the program's name on; or why they cannot be told.
pub(super) fn read(path: &Path, run: &Reading<'_>) -> Result<Vec<Vec<String>>, String> {
    let text = files::read_text(path, SIZE_LIMIT).map_err(|error| error.to_string())?;
    let document: Value = yaml::parse(&text).map_err(|error| error.to_string())?;
    let steps = document["jobs"].as_object().into_iter().flatten().filter_map(|(_, job)| job["steps"].as_array());
    let stages: Vec<_> = document["stages"].as_array().into_iter().chain(steps).flatten().collect();
    if stages.is_empty() || stages.len() > STAGE_LIMIT {
        return Err(format!("it must have from 1 to {STAGE_LIMIT} stages"));
    }
    let settings: Vec<_> =
        run.uses("--set").flat_map(|binding| &binding.values).map(|(_, pair)| pair.as_str()).collect();
    let read_one = |(number, stage): (usize, &Value)| {
        let words = match stage.get("cmd").unwrap_or(stage) {
            Value::String(line) => shlex::split(line),
            Value::Array(words) => Some(words.iter().map(plain).collect()),
            mapping => from_mapping(mapping, number, &settings, run.manifest),
        };
        let words = words.ok_or_else(|| format!("stage {number} names no command of the toolkit's"))?;
        let program = run.manifest.program();
        Ok([program.to_owned()].into_iter().chain(words.into_iter().skip_while(|word| word == program)).collect())
    };
    (1..).zip(stages).map(read_one).collect()
}

fn from_mapping(stage: &Value, number: usize, settings: &[&str], manifest: &Manifest) -> Option<Vec<String>> {
    let group = group_name(stage["stage"].as_str()?);
    let mut arguments = stage["args"].as_object().cloned().unwrap_or_default();
    let name = match stage["command"].as_str()? {
        "acquire" | "decimate" => arguments.get("backend")?.as_str()?.to_lowercase(),
        name => name.to_owned(),
    };
    let command = manifest.command(&format!("{group} {name}"))?;
    let is_this = |scope: &str| {
        let by_name = manifest.command(&format!("{} {name}", group_name(scope)));
        scope.parse() == Ok(number) || by_name.is_some_and(|other| other.path == command.path)
    };
    for (key, value) in settings.iter().filter_map(|pair| pair.split_once('=')) {
        match key.split_once('.') {
            Some((scope, key)) if is_this(scope) => drop(arguments.insert(key.to_owned(), value.into())),
            None if arguments.contains_key(key) => drop(arguments.insert(key.to_owned(), value.into())),
            _ => {}
        }
    }
    if let Some(pattern) = arguments.shift_remove("file_pattern") {
        arguments.entry("pattern").or_insert(pattern);
    }
    let mut words = vec![group, name];
    words.extend(
        command.positionals.iter().filter_map(|it| arguments.shift_remove(&it.name)).map(|value| plain(&value)),
    );
    words.extend(options(&arguments));
    Some(words)
}

fn options(arguments: &Map<String, Value>) -> Vec<String> {
    let mut words = Vec::new();
    for (key, value) in arguments.iter().filter(|(key, _)| !RUNNERS_KEYS.contains(&key.as_str())) {
        let values = match value {
            Value::Null | Value::Bool(false) => continue,
            Value::Array(values) if values.is_empty() => continue,
            Value::Bool(true) => Vec::new(),
            Value::Array(values) => values.iter().map(plain).collect(),
            other => vec![plain(other)],
        };
        words.push(format!("--{}", key.replace('_', "-")));
        words.extend(values);
    }
    words
}

fn group_name(written: &str) -> String {
    let name = written.trim().to_lowercase();
    OTHER_NAMES.iter().find(|(other, _)| *other == name).map_or(name, |(_, usual)| (*usual).to_owned())
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
