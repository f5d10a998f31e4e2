//! A flat copy of tree-sitter's named nodes.
//!
//! One pass of a cursor makes it, after which children and fields cost no calls into the parser. Invariant: no tree
//! is deeper than [`MAX_DEPTH`], so the readers may recurse.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use tree_sitter::{ParseOptions, ParseState, Parser};

use crate::graph::Language;

const MAX_DEPTH: usize = 2_000;
/// Error recovery can take quadratic time on text that is not code.
const MAX_PARSE_TIME: Duration = Duration::from_secs(20);

struct Grammar {
    language: tree_sitter::Language,
    /// Empty for the kinds that are left out: keywords and punctuation.
    kinds: Vec<String>,
    fields: Vec<String>,
}

impl Grammar {
    fn of(path: &str, language: Language) -> &'static Self {
        static GRAMMARS: [OnceLock<Grammar>; 9] = [const { OnceLock::new() }; 9];
        let (slot, source) = match language {
            Language::Python => (0, tree_sitter_python::LANGUAGE),
            Language::Rust => (1, tree_sitter_rust::LANGUAGE),
            Language::JavaScript => (2, tree_sitter_javascript::LANGUAGE),
            Language::TypeScript if path.ends_with(['x', 'X']) => (3, tree_sitter_typescript::LANGUAGE_TSX),
            Language::TypeScript => (4, tree_sitter_typescript::LANGUAGE_TYPESCRIPT),
            Language::Go => (5, tree_sitter_go::LANGUAGE),
            Language::C => (6, tree_sitter_c::LANGUAGE),
            Language::Cpp => (7, tree_sitter_cpp::LANGUAGE),
            Language::Java => (8, tree_sitter_java::LANGUAGE),
        };
        GRAMMARS[slot].get_or_init(|| {
            let language = tree_sitter::Language::new(source);
            let kind = |id| language.node_kind_for_id(id).filter(|_| language.node_kind_is_named(id));
            let kinds = (0..language.node_kind_count() as u16).map(|id| kind(id).unwrap_or("").to_owned()).collect();
            let field = |id| language.field_name_for_id(id).unwrap_or("").to_owned();
            let fields = (0..=language.field_count() as u16).map(field).collect();
            Self { language, kinds, fields }
        })
    }
}

struct Entry {
    kind: &'static str,
    field: &'static str,
    start: u32,
    end: u32,
    line: u32,
    /// The index after its last descendant.
    next: u32,
}

pub(super) struct Tree<'a> {
    source: &'a str,
    entries: Vec<Entry>,
    pub has_errors: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    tree: &'a Tree<'a>,
    index: u32,
}

thread_local!(static PARSER: RefCell<Parser> = RefCell::new(Parser::new()));

impl<'a> Tree<'a> {
    pub fn parse(path: &str, language: Language, source: &'a str) -> Result<Self, &'static str> {
        let grammar = Grammar::of(path, language);
        let started = Instant::now();
        let mut watch = |_: &ParseState| {
            if started.elapsed() < MAX_PARSE_TIME { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let parsed = PARSER.with_borrow_mut(|parser| {
            parser.reset();
            parser.set_language(&grammar.language).ok()?;
            let mut read = |at: usize, _| source.as_bytes().get(at..).unwrap_or_default();
            parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut watch)))
        });
        let parsed = parsed.ok_or("not parsed within 20 seconds")?;

        let mut entries: Vec<Entry> = Vec::with_capacity(source.len() / 8);
        let mut open = Vec::new();
        let mut cursor = parsed.walk();
        loop {
            let node = cursor.node();
            let kind = grammar.kinds.get(usize::from(node.kind_id())).map_or("ERROR", String::as_str);
            if !kind.is_empty() || entries.is_empty() {
                let field = &grammar.fields[cursor.field_id().map_or(0, |id| usize::from(id.get()))];
                let (start, end) = (node.start_byte() as u32, node.end_byte() as u32);
                let (line, next) = (node.start_position().row as u32 + 1, entries.len() as u32 + 1);
                entries.push(Entry { kind, field, start, end, line, next });
                if cursor.goto_first_child() {
                    open.push(entries.len() - 1);
                    if open.len() > MAX_DEPTH {
                        return Err("nested more than 2,000 deep");
                    }
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = open.pop() else {
                    return Ok(Self { source, entries, has_errors: parsed.root_node().has_error() });
                };
                cursor.goto_parent();
                entries[parent].next = entries.len() as u32;
            }
        }
    }

    pub fn root(&'a self) -> Node<'a> {
        Node { tree: self, index: 0 }
    }
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry {
        &self.tree.entries[self.index as usize]
    }

    pub fn kind(self) -> &'static str {
        self.entry().kind
    }

    /// The field of its parent that it fills, if any.
    pub fn role(self) -> &'static str {
        self.entry().field
    }

    pub fn start(self) -> u32 {
        self.entry().start
    }

    pub fn end(self) -> u32 {
        self.entry().end
    }

    pub fn line(self) -> u32 {
        self.entry().line
    }

    pub fn last_line(self) -> u32 {
        self.line() + self.text().trim_end().matches('\n').count() as u32
    }

    pub fn text(self) -> &'a str {
        self.source(self.start(), self.end())
    }

    /// Any part of the file.
    pub fn source(self, start: u32, end: u32) -> &'a str {
        self.tree.source.get(start as usize..end as usize).unwrap_or("")
    }

    /// The content of a string literal.
    pub fn string(self) -> Option<&'a str> {
        let text = self.kind().contains("string").then(|| self.text())?;
        Some(text.trim_start_matches(char::is_alphabetic).trim_matches('#').trim_matches(['"', '\'', '`']))
    }

    /// Its named children, without comments.
    pub fn children(self) -> impl Iterator<Item = Node<'a>> {
        let within = move |index| (index < self.entry().next).then_some(Node { tree: self.tree, index });
        std::iter::successors(within(self.index + 1), move |child| within(child.entry().next))
            .filter(|child| !child.kind().ends_with("comment"))
    }

    pub fn first(self) -> Option<Node<'a>> {
        self.children().next()
    }

    pub fn field(self, role: &str) -> Option<Node<'a>> {
        self.children().find(|child| child.role() == role)
    }

    pub fn fields(self, role: &'static str) -> impl Iterator<Item = Node<'a>> {
        self.children().filter(move |child| child.role() == role)
    }

    pub fn child(self, kind: &str) -> Option<Node<'a>> {
        self.children().find(|child| child.kind() == kind)
    }

    /// The children of one of its fields.
    pub fn inside(self, role: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.field(role).into_iter().flat_map(Node::children)
    }
}
