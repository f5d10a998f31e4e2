//! Turns roff requests into a flat list of indented blocks.

use super::escapes::{CLOSE, OPEN, resolve};
use super::mdoc;

/// A paragraph that is longer is no term, whatever follows it.
const TERM_LIMIT: usize = 600;

#[derive(Debug)]
pub(super) struct Block {
    pub(super) kind: Kind,
    pub(super) depth: usize,
    pub(super) text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Section,
    Subsection,
    /// What the deeper blocks after it explain.
    Term,
    Text,
    Code,
}

#[derive(Default)]
pub(super) struct Writer {
    blocks: Vec<Block>,
    /// The depth of each `.RS` that is open.
    margins: Vec<usize>,
    pub(super) is_in_item: bool,
    pub(super) is_code: bool,
    /// Text goes on in the last block.
    is_open: bool,
    /// The next text is a block of this kind by itself.
    due: Option<Kind>,
    /// The last line ended in `\c`.
    pub(super) is_joined: bool,
    /// mdoc's `.Xo` is open, so the term goes on.
    pub(super) is_extended: bool,
    /// mdoc's `.Sm off`.
    pub(super) is_unspaced: bool,
    /// What mdoc's `.Nm` repeats.
    pub(super) name: String,
}

pub(super) fn blocks(source: &str) -> Vec<Block> {
    let mut writer = Writer::default();
    let source = source.replace("\r\n", "\n").replace("\\\\\n", "\\e\n").replace("\\\n", "");
    let mut lines = source.lines();
    while let Some(line) = lines.next() {
        let Some(request) = line.strip_prefix(['.', '\'']) else {
            if line.trim().is_empty() {
                writer.end_paragraph()
            } else {
                writer.write(&resolve(line), line.ends_with("\\c"))
            }
            continue;
        };
        let (name, rest) = request.trim_start().split_once([' ', '\t']).unwrap_or((request.trim_start(), ""));
        match name {
            "de" | "de1" | "am" | "ig" => drop(lines.find(|line| line.starts_with(".."))),
            "TS" => drop(lines.find(|line| line.starts_with(".TE"))),
            // Conditions choose between devices, and hold layout rather than words.
            "if" | "ie" | "el" | "el\\{" | "while" => {
                let opened =
                    |line: &str| line.matches("\\{").count().cast_signed() - line.matches("\\}").count().cast_signed();
                let mut open = opened(line);
                // pod2man writes a term twice, the first time for terminals.
                if let Some(term) = rest.strip_prefix("n .IP ") {
                    writer.request("IP", &arguments(term), false);
                }
                while open > 0
                    && let Some(line) = lines.next()
                {
                    open += opened(line);
                }
            }
            _ => writer.request(name, &arguments(rest), line.ends_with("\\c")),
        }
    }
    writer.blocks
}

/// A request's arguments, with their escapes.
fn arguments(text: &str) -> Vec<String> {
    let (mut all, mut characters) = (Vec::new(), text.chars().peekable());
    while let Some(&first) = characters.peek() {
        let is_quoted = first == '"';
        if first.is_whitespace() || is_quoted {
            characters.next();
        }
        if first.is_whitespace() {
            continue;
        }
        let mut word = String::new();
        while let Some(c) = characters.next() {
            match c {
                '\\' if characters.peek() == Some(&'"') => {
                    return all.into_iter().chain((!word.is_empty()).then_some(word)).collect();
                }
                '\\' => word.extend(std::iter::once(c).chain(characters.next())),
                '"' if is_quoted && characters.next_if_eq(&'"').is_none() => break,
                _ if !is_quoted && c.is_whitespace() => break,
                _ => word.push(c),
            }
        }
        all.push(word);
    }
    all
}

impl Writer {
    fn request(&mut self, name: &str, arguments: &[String], joins: bool) {
        let words = || resolve(&arguments.join(" "));
        match name {
            "SH" | "Sh" | "SS" | "Ss" => {
                (self.is_in_item, self.is_code, self.is_joined) = (false, false, false);
                self.margins.clear();
                self.start(if name.ends_with(['H', 'h']) { Kind::Section } else { Kind::Subsection }, &words());
            }
            "PP" | "P" | "LP" | "HP" | "YS" => (self.is_in_item, self.is_open) = (false, false),
            "sp" | "Sp" | "Pp" => self.end_paragraph(),
            "br" => self.break_line(),
            "TP" | "TQ" => self.start(Kind::Term, ""),
            "IP" => match arguments
                .first()
                .map(|tag| resolve(tag))
                .filter(|tag| tag.contains(|c: char| c.is_alphabetic() || c == '-'))
            {
                Some(tag) => self.start(Kind::Term, &tag),
                None => (self.is_in_item, self.is_open) = (true, false),
            },
            "RS" | "INDENT" => {
                let is_short = |block: &&mut Block| block.kind == Kind::Text && block.text.len() < TERM_LIMIT;
                if let Some(block) =
                    self.blocks.last_mut().filter(is_short).filter(|_| self.is_open && !self.is_in_item)
                {
                    block.kind = Kind::Term;
                }
                self.indent();
            }
            "RE" | "UNINDENT" => self.outdent(),
            "nf" | "EX" | "Vb" => (self.is_code, self.is_open) = (true, false),
            "fi" | "EE" | "Ve" => (self.is_code, self.is_open) = (false, false),
            "SY" => {
                self.is_open = false;
                self.write(&words(), false);
            }
            "OP" => self.write(&format!("[{}]", words()), false),
            "B" | "SM" | "SB" if !arguments.is_empty() => self.write(&words(), joins),
            "I" if !arguments.is_empty() => self.write(&format!("{OPEN}{}{CLOSE}", words()), joins),
            "BR" | "RB" | "BI" | "IB" | "IR" | "RI" => {
                let styled = arguments.iter().zip(name.chars().cycle()).map(|(word, font)| format!("\\f{font}{word}"));
                self.write(&resolve(&styled.collect::<String>()), joins);
            }
            _ => mdoc::request(self, name, arguments),
        }
    }

    /// Starts a heading or a term. Without `text`, the next line is it.
    pub(super) fn start(&mut self, kind: Kind, text: &str) {
        (self.due, self.is_open, self.is_joined, self.is_extended) = (Some(kind), false, false, false);
        if !text.is_empty() {
            self.write(text, false);
        }
    }

    pub(super) fn indent(&mut self) {
        self.margins.push(self.margin() + 1);
        (self.is_in_item, self.is_open) = (false, false);
    }

    pub(super) fn outdent(&mut self) {
        self.margins.pop();
        (self.is_in_item, self.is_open) = (false, false);
    }

    pub(super) fn end_paragraph(&mut self) {
        self.is_open = false;
    }

    pub(super) fn break_line(&mut self) {
        self.blocks.last_mut().filter(|_| self.is_open).into_iter().for_each(|block| block.text.push('\n'));
    }

    pub(super) fn is_in_section(&self, title: &str) -> bool {
        self.blocks
            .iter()
            .rev()
            .take(50)
            .find(|block| block.kind == Kind::Section)
            .is_some_and(|block| block.text == title)
    }

    fn margin(&self) -> usize {
        self.margins.last().copied().unwrap_or(0)
    }

    pub(super) fn write(&mut self, text: &str, joins: bool) {
        let was_joined = std::mem::replace(&mut self.is_joined, joins);
        let (margin, due) = (self.margin(), self.due.take());
        match (due, self.blocks.last_mut()) {
            (None, Some(block)) if was_joined => block.text.push_str(text),
            (None, Some(block)) if self.is_extended => block.text.extend([" ", text]),
            (None, Some(block)) if self.is_open => {
                let starts_line = self.is_code || text.starts_with([' ', '\t']);
                block.text.extend([if starts_line { "\n" } else { " " }, text]);
            }
            (Some(kind), _) => {
                self.is_in_item = kind == Kind::Term;
                self.blocks.push(Block { kind, depth: margin, text: text.to_owned() });
            }
            (None, _) => {
                let kind = if self.is_code { Kind::Code } else { Kind::Text };
                self.blocks.push(Block { kind, depth: margin + usize::from(self.is_in_item), text: text.to_owned() });
                self.is_open = true;
            }
        }
    }
}
