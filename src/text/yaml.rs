//! YAML that people write, with errors that name the key and the line.

use std::fmt;

use serde::de::DeserializeOwned;
use serde_saphyr::{Error, MessageFormatter, UserMessageFormatter};

#[derive(Debug)]
pub(crate) struct Fault {
    /// Such as `agents[1].name`; empty for the document as a whole.
    pub(crate) key: String,
    message: String,
    line: Option<u64>,
}

pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Fault> {
    parse_noting(text, |_| {})
}

/// Also reports each key that `T` passes over.
pub(crate) fn parse_noting<T: DeserializeOwned>(text: &str, mut unknown: impl FnMut(String)) -> Result<T, Fault> {
    // With a closure's own type here, each caller would get a copy of the whole deserializer.
    let note: &mut dyn FnMut(serde_ignored::Path<'_>) = &mut |key| unknown(key.to_string().replace("?.", ""));
    let mut track = serde_path_to_error::Track::new();
    let parsed = serde_saphyr::with_deserializer_from_str(text, |input| {
        let input = serde_path_to_error::Deserializer::new(input, &mut track);
        serde_ignored::deserialize(input, note)
    });
    parsed.map_err(|error| Fault {
        key: track.path().to_string().trim_end_matches(['.', '?']).to_owned(),
        message: describe(error.original_error()),
        line: error.location().map(|place| place.line()).filter(|line| *line > 0),
    })
}

fn describe(error: &Error) -> String {
    let choices = |word: &str, expected: &[&str]| match super::terms::nearest(word, expected.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("use one of {}", expected.join(", ")),
    };
    match error {
        Error::SerdeUnknownField { field, expected, .. } => format!("unknown key; {}", choices(field, expected)),
        Error::SerdeUnknownVariant { variant, expected, .. } => {
            format!("`{variant}` is not a value of it; {}", choices(variant, expected))
        }
        Error::SerdeMissingField { field, .. } => format!("`{field}` is missing"),
        Error::DuplicateMappingKey { key: Some(key), .. } => format!("`{key}` is given twice"),
        Error::NullIntoString { .. } => "it has no value".to_owned(),
        Error::InvalidScalar { ty, .. } if ty.starts_with("bool") => "it must be true or false".to_owned(),
        Error::InvalidScalar { ty, .. } if ty.starts_with('u') => "it must be a whole number, not negative".to_owned(),
        Error::InvalidScalar { .. } => "it must be a number".to_owned(),
        Error::Unexpected { expected, .. } if expected.contains("sequence") => "it must be a list".to_owned(),
        Error::Unexpected { expected, .. } if expected.contains("map") => "it must be `key: value` lines".to_owned(),
        Error::Unexpected { expected, .. } if expected.contains("scalar") => "it must be a single value".to_owned(),
        Error::UnknownAnchor { .. } => "a value that starts with * needs quotes".to_owned(),
        other => UserMessageFormatter.format_message(other).into_owned(),
    }
}

/// For `deserialize_with`: a key with nothing after it, as when its lines are commented out, counts as absent.
pub(crate) fn empty_as_default<'de, D: serde::Deserializer<'de>, T: serde::Deserialize<'de> + Default>(
    input: D,
) -> Result<T, D::Error> {
    Ok(<Option<T> as serde::Deserialize>::deserialize(input)?.unwrap_or_default())
}

impl Fault {
    /// All but the key.
    pub(crate) fn cause(&self) -> String {
        self.line.map_or_else(|| self.message.clone(), |line| format!("{} (line {line})", self.message))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gap = if self.key.is_empty() { "" } else { ": " };
        write!(formatter, "{}{gap}{}", self.key, self.cause())
    }
}
