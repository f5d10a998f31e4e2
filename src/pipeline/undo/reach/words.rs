//! Telling options from operands, as getopt does, for programs that may have no manifest.

/// A program's arguments.
pub(super) struct Words<'a> {
    options: Vec<(String, Option<&'a str>)>,
    pub(super) operands: Vec<&'a str>,
}

impl<'a> Words<'a> {
    /// `valued` lists the options that take a value, such as `-t --target-directory`. With a `?` after it, a short one
    /// takes only a value that is attached.
    pub(super) fn parse(words: &'a [impl AsRef<str>], valued: &str) -> Self {
        let valued: Vec<_> = valued.split_whitespace().collect();
        let (mut parsed, mut rest) =
            (Self { options: Vec::new(), operands: Vec::new() }, words.iter().map(AsRef::as_ref));
        while let Some(word) = rest.next() {
            if word == "--" {
                parsed.operands.extend(&mut rest);
            } else if word.starts_with("--") {
                let (name, value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
                let full = valued.iter().find(|full| **full == name).or(valued.iter().find(|it| it.starts_with(name)));
                parsed.options.push(match full {
                    Some(full) => ((*full).to_owned(), value.or_else(|| rest.next())),
                    None => (name.to_owned(), value),
                });
            } else if word.len() > 1 && word.starts_with('-') {
                for (at, letter) in word.char_indices().skip(1) {
                    let (name, tail) = (format!("-{letter}"), &word[at + letter.len_utf8()..]);
                    let attached = (!tail.is_empty()).then_some(tail);
                    if valued.contains(&name.as_str()) {
                        parsed.options.push((name, attached.or_else(|| rest.next())));
                    } else if valued.contains(&format!("{name}?").as_str()) {
                        parsed.options.push((name, attached));
                    } else {
                        parsed.options.push((name, None));
                        continue;
                    }
                    break;
                }
            } else {
                parsed.operands.push(word);
            }
        }
        parsed
    }

    /// Whether one of the options in `names` is given, if only by the start of its name.
    pub(super) fn has(&self, names: &str) -> bool {
        names.split_whitespace().any(|name| self.options.iter().any(|(given, _)| name.starts_with(given.as_str())))
    }

    pub(super) fn values(&self, names: &str) -> Vec<&'a str> {
        let given = self.options.iter().filter(|(given, _)| names.split_whitespace().any(|name| name == given));
        given.filter_map(|(_, value)| *value).collect()
    }
}
