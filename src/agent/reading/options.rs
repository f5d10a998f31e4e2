//! The arguments of a program of which only some options are known to be harmless.

use crate::agent::shell::is_in;

/// Arguments whose options are all on the program's lists in `shell_words.txt`.
#[derive(Default)]
pub(super) struct Arguments<'a> {
    pub(super) options: Vec<Given<'a>>,
    /// With the `--` that ends the options, if there is one.
    pub(super) operands: Vec<&'a str>,
}

pub(super) struct Given<'a> {
    pub(super) name: String,
    pub(super) value: Option<&'a str>,
}

impl<'a> Arguments<'a> {
    /// `None` if an option is not on the lists. Those of a program under `leading-options` end at its first operand.
    pub(super) fn read(program: &str, words: &'a [String]) -> Option<Self> {
        let is = |list: &str, name: &str| is_in(&format!("{program}-{list}"), name);
        let (mut read, mut words) = (Self::default(), words.iter().map(String::as_str));
        while let Some(word) = words.next() {
            if word == "--" || word == "-" || !word.starts_with('-') {
                read.operands.push(word);
                if word == "--" || is_in("leading-options", program) {
                    read.operands.extend(words.by_ref());
                }
            } else if word[1..].parse::<u32>().is_ok() && is("switches", "-NUM") {
                read.options.push(Given { name: word.to_owned(), value: None });
            } else if word.starts_with("--") {
                let (name, mut value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
                if is("values", name) {
                    value = Some(value.or_else(|| words.next())?);
                } else if is("pairs", name) {
                    value = Some(words.nth(1)?);
                } else if !is("attached", name) && !is("switches", name) {
                    return None;
                }
                read.options.push(Given { name: name.to_owned(), value });
            } else {
                for (at, letter) in word.char_indices().skip(1) {
                    let (name, rest) = (format!("-{letter}"), &word[at + letter.len_utf8()..]);
                    let value = match (is("values", &name), is("attached", &name)) {
                        (true, _) if rest.is_empty() => Some(words.next()?),
                        (true, _) | (_, true) => Some(rest),
                        _ if is("switches", &name) => None,
                        _ => return None,
                    };
                    read.options.push(Given { name, value });
                    if value.is_some() {
                        break;
                    }
                }
            }
        }
        Some(read)
    }

    /// Whether one of these options, with spaces between them, is given.
    pub(super) fn has(&self, names: &str) -> bool {
        self.options.iter().any(|option| names.split(' ').any(|name| name == option.name))
    }

    /// The operands, without the `--`.
    pub(super) fn names(&self) -> Vec<&'a str> {
        let end = self.operands.iter().position(|word| *word == "--");
        self.operands.iter().enumerate().filter(|(at, _)| Some(*at) != end).map(|(_, word)| *word).collect()
    }

    /// The options that are on `list`, each as one word, unless one would then mean something else.
    pub(super) fn spelled(&self, list: &str) -> Option<Vec<String>> {
        let is_listed = |option: &&Given<'_>| {
            is_in(list, &option.name) || option.name[1..].parse::<u32>().is_ok() && is_in(list, "-NUM")
        };
        let spell = |Given { name, value }: &Given<'_>| match value {
            Some(value) if name.starts_with("--") => Some(format!("{name}={value}")),
            Some(value) if value.is_empty() || value.starts_with('=') => None,
            _ => Some(format!("{name}{}", value.unwrap_or_default())),
        };
        self.options.iter().filter(is_listed).map(spell).collect()
    }
}
