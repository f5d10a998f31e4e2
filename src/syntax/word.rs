//! One word of a command line, and how it is quoted for display.

use std::fmt::{self, Write};

/// A word, with the parts that still have to be expanded kept apart from its text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Word(pub(crate) Vec<Part>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Text(String),
    /// An unquoted `*`, `?` or `[…]`.
    Wildcard(String),
    /// A leading `~`.
    Home,
    Variable(String),
    /// `<name>`: a value that is still missing.
    Placeholder(String),
}

impl Word {
    pub(crate) fn literal(text: impl Into<String>) -> Self {
        Self(vec![Part::Text(text.into())])
    }

    /// Like [`literal`](Self::literal), but a leading `~/` is the home folder.
    pub(crate) fn path(text: &str) -> Self {
        match text.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/')) {
            Some(rest) => Self(vec![Part::Home, Part::Text(rest.to_owned())]),
            None => Self::literal(text),
        }
    }

    pub(crate) fn placeholder(name: &str) -> Self {
        Self(vec![Part::Placeholder(name.trim_start_matches('-').to_owned())])
    }

    pub(crate) fn push_text(&mut self, text: &str) {
        match self.0.last_mut() {
            Some(Part::Text(last)) => last.push_str(text),
            _ => self.0.push(Part::Text(text.to_owned())),
        }
    }

    /// Turns each `text` inside the word into `part`.
    pub(crate) fn replace_text(&mut self, text: &str, part: &Part) {
        for old in std::mem::take(&mut self.0) {
            match old {
                Part::Text(old) if old.contains(text) => {
                    let pieces = old.split(text).flat_map(|piece| [part.clone(), Part::Text(piece.to_owned())]);
                    self.0.extend(pieces.skip(1).filter(|piece| *piece != Part::Text(String::new())));
                }
                other => self.0.push(other),
            }
        }
    }

    pub(crate) fn placeholders(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|part| if let Part::Placeholder(name) = part { Some(name.as_str()) } else { None })
    }

    /// The word without its quotes, and with nothing expanded.
    pub(crate) fn text(&self) -> String {
        let mut text = String::new();
        for part in &self.0 {
            match part {
                Part::Text(piece) | Part::Wildcard(piece) => text.push_str(piece),
                Part::Home => text.push('~'),
                Part::Variable(name) => text.extend(["$", name]),
                Part::Placeholder(name) => text.extend(["<", name, ">"]),
            }
        }
        text
    }
}

impl fmt::Display for Word {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, part) in self.0.iter().enumerate() {
            let follows_home = index == 1 && self.0[0] == Part::Home;
            match part {
                Part::Text(text) if text.is_empty() && self.0.len() > 1 => Ok(()),
                // A shell expands `~` only when the slash after it is not quoted.
                Part::Text(text) if follows_home && text.len() > 1 => write!(formatter, "/{}", quote(&text[1..])),
                Part::Text(text) => formatter.write_str(&quote(text)),
                Part::Wildcard(pattern) => formatter.write_str(pattern),
                Part::Home => formatter.write_char('~'),
                Part::Variable(name) if index + 1 < self.0.len() => write!(formatter, "${{{name}}}"),
                Part::Variable(name) => write!(formatter, "${name}"),
                Part::Placeholder(name) => write!(formatter, "<{name}>"),
            }?;
        }
        Ok(())
    }
}

/// The name in the `<name>` that `text` starts with.
pub(crate) fn placeholder_name(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('<')?;
    let name = &rest[..rest.find(|c: char| !c.is_ascii_alphanumeric() && !"_-./: ".contains(c))?];
    let is_closed = rest[name.len()..].starts_with('>');
    (is_closed && name.starts_with(|c: char| c.is_ascii_alphanumeric()) && !name.ends_with(' ')).then_some(name)
}

/// `text` as one shell word. What a terminal would hide or act on is spelled out, so the display is what runs.
pub(crate) fn quote(text: &str) -> String {
    // Rust's debug form escapes exactly the characters that do not print as themselves.
    let is_hidden = |c: char| !"'\"\\".contains(c) && c.escape_debug().len() > 1;
    let is_bare = |c: char| c.is_alphanumeric() || "_@%+=:,./-#".contains(c);
    if text.contains(is_hidden) {
        let escape = |c: char| match c {
            '\n' => "\\n".to_owned(),
            '\t' => "\\t".to_owned(),
            '\'' | '\\' => format!("\\{c}"),
            _ if !is_hidden(c) => c.to_string(),
            '\0'..='\x7f' => format!("\\x{:02x}", c as u32),
            '\u{80}'..='\u{ffff}' => format!("\\u{:04x}", c as u32),
            _ => format!("\\U{:08x}", c as u32),
        };
        format!("$'{}'", text.chars().map(escape).collect::<String>())
    } else if !text.is_empty() && !text.starts_with(['#', '=']) && text.chars().all(is_bare) {
        text.to_owned()
    } else if text.contains('\'') && !text.contains(['"', '$', '`', '\\', '!']) {
        format!("\"{text}\"")
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
