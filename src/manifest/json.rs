//! The manifest file: the Python wizard's schema, with fields added.

use std::fmt;

use indexmap::IndexMap;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Argument, Command, Error, Gap, Manifest};
use crate::text::without_bom;

const FORMAT_VERSION: u32 = 1;
/// The Python schema has no place for a program's name, since it describes only this one.
const DEFAULT_PROGRAM: &str = "zyra";
pub(crate) const INDEX_FILE: &str = "zyra_capabilities_index.json";

pub(super) type Entries = IndexMap<String, Command>;

impl Manifest {
    /// Reads a manifest from JSON text. Entries may be legacy, enriched or a mix.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        Self::from_entries(serde_json::from_str(without_bom(text)).map_err(Error::new)?)
    }

    /// The manifest as indented JSON. Equal manifests give equal text.
    pub fn to_json(&self) -> String {
        pretty(&self.entries())
    }

    /// The entries by path, headed by the one that describes the program.
    pub(crate) fn entries(&self) -> Entries {
        let group = || Command { subcommand_required: true, ..Command::default() };
        let root = Command {
            format_version: Some(FORMAT_VERSION),
            program: Some(self.program.clone()),
            version: self.version.clone(),
            grammar: Some(self.grammar),
            ..self.command("").cloned().unwrap_or_else(group)
        };
        let rest = self.commands.iter().filter(|command| !command.path.is_empty()).cloned();
        std::iter::once(root).chain(rest).map(|command| (command.path.clone(), command)).collect()
    }

    /// Like [`to_json`](Self::to_json), with an entry for each alias as well, which the Python wizard expects.
    #[cfg(feature = "cli")]
    pub(crate) fn to_json_with_aliases(&self) -> String {
        let mut entries = self.entries();
        for command in self.commands.iter() {
            for alias in &command.aliases {
                let copy = Command { alias_of: Some(command.path.clone()), aliases: Vec::new(), ..command.clone() };
                entries.entry(alias.clone()).or_insert(copy);
            }
        }
        pretty(&entries)
    }

    /// The names and contents of the files of the folder form: one for each first word, then their index.
    #[cfg(feature = "cli")]
    pub(crate) fn to_folder(&self) -> Vec<(String, String)> {
        let mut domains: IndexMap<String, Entries> = IndexMap::new();
        for (path, command) in self.entries() {
            let word = path.split(' ').next().filter(|word| !word.is_empty()).unwrap_or("_program");
            domains.entry(word.replace(['/', '\\'], "_")).or_default().insert(path, command);
        }
        let names: IndexMap<_, _> = domains.keys().map(|domain| (domain, format!("{domain}.json"))).collect();
        let index = pretty(&serde_json::json!({ "version": "1.0", "domains": names }));
        let parts = domains.iter().map(|(domain, entries)| (names[domain].clone(), pretty(entries)));
        parts.chain([(INDEX_FILE.to_owned(), index)]).collect()
    }

    pub(super) fn from_entries(entries: Entries) -> Result<Self, Error> {
        let root = entries.get("");
        let format_version = root.and_then(|root| root.format_version);
        if let Some(newer) = format_version.filter(|&version| version > FORMAT_VERSION) {
            return Err(Error::new(format_args!(
                "format version {newer} is newer than this program reads; upgrade it"
            )));
        }
        if entries.is_empty() {
            return Err(Error::new("the manifest has no commands"));
        }
        let program = entries.values().find_map(|entry| entry.program.clone());
        let mut manifest = Self {
            program: program.unwrap_or_else(|| DEFAULT_PROGRAM.to_owned()),
            version: root.and_then(|root| root.version.clone()),
            grammar: root.and_then(|root| root.grammar).unwrap_or_default(),
            commands: Vec::with_capacity(entries.len()).into(),
            growth: super::Growth::default(),
        };
        for (key, entry) in entries.into_iter().filter(|(_, entry)| entry.alias_of.is_none()) {
            let mut words: Vec<_> = key.split_whitespace().collect();
            if format_version.is_none() && words.first() == Some(&manifest.program.as_str()) {
                words.remove(0);
            }
            let path = words.join(" ");
            let grammar = entry.grammar.filter(|_| !path.is_empty());
            let mut command = Command { path, format_version: None, program: None, version: None, grammar, ..entry };
            if let Some(option) = command.options.iter().find(|option| !option.is_option()) {
                return Err(Error::new(format_args!("option `{}` of `{key}` does not start with a dash", option.name)));
            }
            if format_version.is_none() {
                mark_python_gaps(&mut command);
            }
            manifest.commands.push(command);
        }
        Ok(manifest)
    }
}

/// The Python generator drops short spellings, and its legacy form has no positionals.
fn mark_python_gaps(command: &mut Command) {
    command.gaps.push(Gap::ShortOptions);
    if command.positionals.is_empty() {
        command.gaps.push(Gap::Positionals);
    }
}

fn pretty(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("every map in a manifest has string keys") + "\n"
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Python writes `null` for what it does not know.
pub(super) fn null_as_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    input: D,
) -> Result<T, D::Error> {
    Ok(Option::deserialize(input)?.unwrap_or_default())
}

/// Choices may be numbers in the file, but are words on a command line.
pub(super) fn scalars_as_text<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    let scalars: Vec<serde_json::Value> = null_as_default(input)?;
    let text = |scalar| match scalar {
        serde_json::Value::String(text) => text,
        other => other.to_string(),
    };
    Ok(scalars.into_iter().map(text).collect())
}

/// Options are a map from the main spelling to either a help text (legacy) or an object.
pub(super) mod options_by_name {
    use super::{Argument, Deserialize, Deserializer, MapAccess, Visitor, de, fmt};

    pub(crate) fn serialize<S: serde::Serializer>(options: &[Argument], output: S) -> Result<S::Ok, S::Error> {
        output.collect_map(
            options.iter().map(|option| (&option.name, Argument { name: String::new(), ..option.clone() })),
        )
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<crate::manifest::Options, D::Error> {
        input.deserialize_any(Options).map(Into::into)
    }

    struct Options;

    impl<'de> Visitor<'de> for Options {
        type Value = Vec<Argument>;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("a map from options to their entries")
        }

        fn visit_unit<E>(self) -> Result<Self::Value, E> {
            Ok(Vec::new())
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
            let mut options = Vec::new();
            while let Some((name, option)) = map.next_entry_seed(std::marker::PhantomData, TextOrObject)? {
                options.push(Argument { name, ..option });
            }
            options.shrink_to_fit();
            Ok(options)
        }
    }

    /// Written out because an untagged enum would buffer every entry and lose the line of an error.
    struct TextOrObject;

    impl<'de> de::DeserializeSeed<'de> for TextOrObject {
        type Value = Argument;

        fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Argument, D::Error> {
            input.deserialize_any(self)
        }
    }

    impl<'de> Visitor<'de> for TextOrObject {
        type Value = Argument;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("a help text or an object")
        }

        fn visit_unit<E>(self) -> Result<Argument, E> {
            Ok(Argument::default())
        }

        fn visit_str<E>(self, help: &str) -> Result<Argument, E> {
            Ok(Argument { help: help.to_owned(), ..Argument::default() })
        }

        fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Argument, A::Error> {
            Argument::deserialize(de::value::MapAccessDeserializer::new(map))
        }
    }
}
