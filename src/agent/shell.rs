//! What a shell line would start and redirect, as far as its syntax tells.
//!
//! Invariant: only a plain line can be covered by a wildcard, and a line is plain only if all its syntax is on a list.

use std::path::Path;

use tree_sitter::{Node, Parser};

use crate::text::display::head;
use crate::text::lists;

const SIZE_LIMIT: usize = 100_000;
const TOO_LONG: &str = "it is longer than the limit of 100,000 bytes that rules can judge";
/// Of the syntax tree, where a `$(…)` takes three levels.
const DEPTH_LIMIT: usize = 200;
/// Of brackets of any kind, counted before parsing. Text in quotes counts too, so it is generous.
const BRACKET_LIMIT: usize = 1000;
const TOO_DEEP: &str = "its syntax nests deeper than the limit of 200 levels";
/// Nested words hold each other's text, so what is read from a line can be far more than the line.
const TEXT_BUDGET: usize = 1 << 20;
const TOO_INVOLVED: &str = "its nested words come to more than the limit of 1 MiB";
const FOLDER_LIMIT: usize = 32;
/// How many arguments are looked for in the folders that `cd` leads to.
const MOVED_LIMIT: usize = 1000;
/// Of a variable's value: no path is longer.
const VALUE_LIMIT: usize = 4096;
const NESTING_LIMIT: usize = 4;
/// How far behind a wrapper its command is looked for.
const WRAPPER_REACH: usize = 32;
/// A line for each class: its name, and its words.
const WORDS: &str = include_str!("shell_words.txt");

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Word {
    /// Without quotes.
    pub(crate) text: String,
    /// The shell will put something else in its place.
    pub(crate) is_dynamic: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Command {
    /// `NAME=value` in front, which can change what the program does.
    pub(super) assignments: Vec<String>,
    pub(crate) words: Vec<Word>,
    /// It is `xargs`, and its input is the output of the command before it and nothing else.
    pub(super) is_fed_by_last: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Script {
    pub(crate) commands: Vec<Command>,
    /// Commands in text that the line may hand to another shell.
    pub(super) quoted: Vec<Command>,
    pipelines: Vec<String>,
    pub(super) reads: Vec<Word>,
    pub(super) writes: Vec<Word>,
    /// What the line gives its variables, by assignments and loops, in its order.
    pub(super) variables: Vec<Variable>,
    /// The bodies of its here-documents and here-strings.
    pub(super) inputs: Vec<String>,
    /// It changes to a folder that is known only when it runs.
    pub(super) is_lost: bool,
    /// It starts with `cd DIR &&`, and nothing in it can run unless that succeeds.
    pub(super) hangs_on_cd: bool,
    pub(super) is_plain: bool,
    pub(super) is_parsed: bool,
    /// The limit that kept it from being parsed.
    pub(super) limit: Option<&'static str>,
    /// The folders that `cd` leads to.
    folders: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub(super) name: String,
    pub(super) value: String,
}

/// The bytes that may still be copied out of a line.
struct Budget(usize);

impl Budget {
    fn spend(&mut self, bytes: usize) -> Result<(), &'static str> {
        self.0 = self.0.checked_sub(bytes).ok_or(TOO_INVOLVED)?;
        Ok(())
    }
}

/// Whether the line is `cd DIR && …`, joined by nothing that could run a command after a failure.
///
/// The tree's tokens are read, and not its shape, since the grammar nests pipes and redirections otherwise than bash.
fn hangs_on_cd(program: Node<'_>, line: &str) -> bool {
    let (mut stack, mut parts) = (vec![program], Vec::new());
    while let Some(node) = stack.pop() {
        match node.kind() {
            "program" if node.named_child_count() != 1 => return false,
            "program" | "list" | "pipeline" | "redirected_statement" => {
                let children: Vec<_> = node.children(&mut node.walk()).collect();
                stack.extend(children.into_iter().rev());
            }
            "command" | "file_redirect" | "&&" | "|" => parts.push(node),
            _ => return false,
        }
    }
    let [first, joint, ..] = parts[..] else { return false };
    let is_cd = first.child_count() == 2 && first.child(0).is_some_and(|name| &line[name.byte_range()] == "cd");
    is_cd && joint.kind() == "&&"
}

impl Word {
    fn inside(&self, folder: &str) -> Self {
        Self { text: format!("{folder}/{}", self.text), ..*self }
    }

    fn of(node: Node<'_>, line: &str) -> Self {
        let source = &line[node.byte_range()];
        let is_dynamic = match node.kind() {
            "raw_string" => false,
            "string" => source.contains(['$', '`']),
            _ => source.contains(['$', '`', '*', '?', '[', '{', '(']),
        };
        let unquoted = shlex::split(source).and_then(|words| <[String; 1]>::try_from(words).ok());
        Self { text: unquoted.map_or_else(|| source.to_owned(), |[word]| word), is_dynamic }
    }

    /// The word as a program's name, without its folder.
    pub(crate) fn program(&self) -> &str {
        self.text.rsplit('/').next().unwrap_or_default()
    }
}

impl Command {
    /// What an allow rule has to match.
    pub(super) fn text(&self) -> String {
        let words = self.words.iter().map(|word| word.text.as_str());
        self.assignments.iter().map(String::as_str).chain(words).collect::<Vec<_>>().join(" ")
    }

    /// The command, and what it may start if it is a wrapper such as `env`.
    fn starts(&self) -> impl Iterator<Item = &[Word]> {
        let wraps = self.words.first().is_some_and(|first| is_in("wrappers", first.program()));
        (0..self.words.len().min(if wraps { WRAPPER_REACH } else { 1 })).map(|at| &self.words[at..])
    }

    /// Whether the name of a program that it starts is known only once the line runs.
    pub(super) fn is_disguised(&self) -> bool {
        let is_computed =
            |word: &Word| word.is_dynamic && word.program().contains(['$', '`', '*', '?', '[', '{', '}', ')']);
        let runs_computed_text = |words: &[Word]| {
            let text = match words[0].program() {
                "eval" => words.get(1),
                shell if is_in("shells", shell) => {
                    words.iter().skip_while(|it| !(it.text.starts_with('-') && it.text.ends_with('c'))).nth(1)
                }
                _ => None,
            };
            text.is_some_and(|text| text.text.starts_with(['$', '`']))
        };
        self.words.first().is_some_and(is_computed) || self.starts().any(runs_computed_text)
    }

    /// Its words, and an unknown one for those that `xargs` will add.
    pub(super) fn completed(&self) -> Vec<Word> {
        let has_more = self.starts().any(|words| words[0].program() == "xargs");
        self.words.iter().cloned().chain(has_more.then(|| Word { text: String::new(), is_dynamic: true })).collect()
    }
}

impl Script {
    pub(crate) fn parse(line: &str) -> Self {
        let mut budget = Budget(TEXT_BUDGET);
        let parsed = Self::parse_nested(line, 0, &mut budget).and_then(|script| script.follow_cd(&mut budget));
        parsed.unwrap_or_else(|limit| Self { limit: Some(limit), ..Self::default() })
    }

    /// The words that may name a file which the line reads, in each folder that it may be in.
    pub(super) fn possible_inputs(&self) -> impl Iterator<Item = Word> {
        let arguments = self.commands.iter().chain(&self.quoted).flat_map(|command| command.words.iter().skip(1));
        let moved = arguments.clone().flat_map(|word| self.folders.iter().map(|folder| word.inside(folder)));
        arguments.chain(&self.reads).cloned().chain(moved.take(MOVED_LIMIT))
    }

    /// After `cd`, a relative name may mean a file in any folder that the line has been to, so it is listed for each.
    fn follow_cd(mut self, budget: &mut Budget) -> Result<Self, &'static str> {
        let moves =
            self.commands.iter().filter(|it| it.words.first().is_some_and(|it| matches!(&*it.text, "cd" | "pushd")));
        let mut folders = vec![String::new()];
        for command in moves {
            match command.words.last().filter(|to| command.words.len() > 1 && !to.is_dynamic && to.text != "-") {
                Some(to) if folders.len() <= FOLDER_LIMIT => {
                    let reached: Vec<_> =
                        folders.iter().map(|from| Path::new(from).join(&to.text).display().to_string()).collect();
                    budget.spend(reached.iter().map(String::len).sum())?;
                    folders.extend(reached);
                }
                _ => self.is_lost = true,
            }
        }
        for targets in [&mut self.reads, &mut self.writes] {
            let relative: Vec<_> =
                targets.iter().filter(|target| !target.text.starts_with(['/', '~'])).cloned().collect();
            for folder in &folders[1..] {
                budget.spend(relative.iter().map(|target| folder.len() + target.text.len()).sum())?;
                targets.extend(relative.iter().map(|target| target.inside(folder)));
            }
        }
        self.folders = folders.split_off(1);
        Ok(self)
    }

    fn parse_nested(line: &str, depth: usize, budget: &mut Budget) -> Result<Self, &'static str> {
        if line.len() > SIZE_LIMIT {
            return Err(TOO_LONG);
        } else if bracket_depth(line) > BRACKET_LIMIT {
            return Err(TOO_DEEP);
        }
        let mut parser = Parser::new();
        let is_ready = parser.set_language(&tree_sitter_bash::LANGUAGE.into()).is_ok();
        let Some(tree) = (is_ready && depth <= NESTING_LIMIT).then(|| parser.parse(line, None)).flatten() else {
            return Ok(Self::default());
        };
        // Around these the grammar and bash disagree on where a word ends.
        let is_odd = |c: char| c == '`' || (c.is_control() || c.is_whitespace()) && !matches!(c, ' ' | '\t' | '\n');
        let is_plain = !line.contains(is_odd) && !line.contains("\\\n") && !line.contains("\n\\");
        let is_parsed = !tree.root_node().has_error();
        let mut script = Self {
            is_plain,
            is_parsed,
            hangs_on_cd: is_parsed && hangs_on_cd(tree.root_node(), line),
            ..Self::default()
        };
        let (mut stack, mut texts) = (vec![(tree.root_node(), 0)], Vec::new());
        while let Some((node, level)) = stack.pop() {
            if level > DEPTH_LIMIT {
                return Err(TOO_DEEP);
            } else if is_in("copied", node.kind()) {
                budget.spend(node.byte_range().len())?;
            }
            let children: Vec<_> = node.named_children(&mut node.walk()).collect();
            script.is_plain &= is_in("plain", node.kind());
            script.visit(node, &children, line);
            match node.kind() {
                "heredoc_body" => texts.push(line[node.byte_range()].to_owned()),
                "string" | "raw_string" => texts.push(Word::of(node, line).text),
                _ => {}
            }
            // `a && b && c` nests in the tree alone.
            let below = level + usize::from(node.kind() != "list");
            stack.extend(children.into_iter().rev().map(|child| (child, below)));
        }
        if script.commands.iter().flat_map(Command::starts).any(|words| is_in("shells", words[0].program())) {
            for text in texts {
                let inner = Self::parse_nested(&text, depth + 1, budget)?;
                script.is_parsed &= depth < NESTING_LIMIT;
                script.quoted.extend(inner.commands.into_iter().chain(inner.quoted));
                script.pipelines.extend(inner.pipelines);
                script.variables.extend(inner.variables);
            }
        }
        script.is_plain &= script.is_parsed;
        Ok(script)
    }

    fn visit(&mut self, node: Node<'_>, children: &[Node<'_>], line: &str) {
        let source = |node: &Node<'_>| &line[node.byte_range()];
        match node.kind() {
            "command" => {
                let mut command = Command { is_fed_by_last: is_fed_by_last(node, line), ..Command::default() };
                for child in children {
                    match child.kind() {
                        "variable_assignment" => command.assignments.push(source(child).to_owned()),
                        "file_redirect" | "herestring_redirect" => {}
                        _ => command.words.push(Word::of(*child, line)),
                    }
                }
                self.commands.push(command);
            }
            "variable_assignment" => {
                self.is_plain &= node.parent().is_some_and(|parent| parent.kind() == "command");
                self.note_variable(node, "name", line);
            }
            "for_statement" => self.note_variable(node, "variable", line),
            "heredoc_body" | "herestring_redirect" => self.inputs.push(source(&node).to_owned()),
            "word" => self.is_plain &= !source(&node).contains('\n'),
            "pipeline" => self.pipelines.push(children.iter().map(source).collect::<Vec<_>>().join(" | ")),
            "file_redirect" => {
                let mut cursor = node.walk();
                let mut words = node.children_by_field_name("destination", &mut cursor).map(|it| Word::of(it, line));
                let Some(target) = words.next() else { return };
                // The grammar takes arguments that follow a redirection for more targets.
                if let Some(command) = self.commands.last_mut() {
                    command.words.extend(words);
                }
                let operator = source(&node).trim_start_matches(|c: char| c.is_ascii_digit());
                let is_duplicate = operator.get(1..2) == Some("&") && target.text.parse::<u8>().is_ok();
                if !is_duplicate && target.text != "/dev/null" {
                    let is_read = operator.starts_with('<') && !operator.starts_with("<>");
                    if is_read { self.reads.push(target) } else { self.writes.push(target) }
                }
            }
            _ => {}
        }
    }

    fn note_variable(&mut self, node: Node<'_>, name_field: &str, line: &str) {
        let Some(name) = node.child_by_field_name(name_field).map(|name| &line[name.byte_range()]) else { return };
        for value in node.children_by_field_name("value", &mut node.walk()) {
            let text = Word::of(value, line).text;
            self.variables.push(Variable { name: name.to_owned(), value: head(&text, VALUE_LIMIT).to_owned() });
        }
    }

    /// Every reading of the line that a deny rule is tried on.
    pub(super) fn readings(&self) -> Vec<String> {
        let commands = || self.commands.iter().chain(&self.quoted);
        let bare = commands().flat_map(Command::starts).map(|words| {
            let arguments = words[1..].iter().map(|word| word.text.as_str());
            [words[0].program()].into_iter().chain(arguments).collect::<Vec<_>>().join(" ")
        });
        bare.chain(commands().map(Command::text)).chain(self.pipelines.iter().cloned()).collect()
    }
}

/// Any other redirection than that of errors to nowhere could swap the pipe for another stream.
fn is_fed_by_last(command: Node<'_>, line: &str) -> bool {
    if !line[command.byte_range()].starts_with("xargs") {
        return false;
    }
    let Some(pipe) = command.prev_sibling().filter(|it| it.kind() == "|") else { return false };
    let mut feeder = pipe.prev_sibling();
    // `cd src && find . 2>/dev/null` may be one node, of which only the last command feeds the pipe.
    while let Some(outer) = feeder.filter(|it| matches!(it.kind(), "redirected_statement" | "list")) {
        feeder = outer.named_children(&mut outer.walk()).filter(|it| it.kind() != "file_redirect").last();
    }
    feeder.is_some_and(|it| it.kind() == "command") && line.split("2>/dev/null").all(|part| !part.contains(['<', '>']))
}

fn bracket_depth(line: &str) -> usize {
    let depths = line.bytes().scan(0_usize, |depth, byte| {
        *depth = (*depth + usize::from(b"([{".contains(&byte))).saturating_sub(usize::from(b")]}".contains(&byte)));
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

pub(super) fn is_in(class: &str, word: &str) -> bool {
    lists::named(WORDS, " ").any(|listed| listed == (word, class.trim_end()))
}

#[cfg(test)]
mod tests {
    use super::Script;

    #[test]
    fn a_line_hangs_on_its_cd_only_if_nothing_can_run_without_it() {
        for line in [
            "cd src && grep 'a;b' . | head",
            "cd 'my src' && ls 2>&1 && grep \"a||b&\" x\n",
            " cd a&&ls 2>/dev/null | cat",
        ] {
            assert!(Script::parse(line).hangs_on_cd, "{line}");
        }
        for line in [
            "cd a && ls; ls",
            "cd a && ls\nls",
            "cd a && ls & ls",
            "cd a && ls &",
            "cd a && ls || ls",
            "cd a && ls 2>&1 | cat || ls",
            "cd a | cat && ls",
            "cd a > x && ls",
            "! cd a && ls",
            "(cd a) && ls",
            "X=1 cd a && ls",
            "ls && cd a && ls",
            "cd a",
            "cd a && ls '",
        ] {
            assert!(!Script::parse(line).hangs_on_cd, "{line}");
        }
    }
}
