//! Blanks what keeps C and C++ from parsing without a preprocessor: conditionals, and macros that stand for attributes.
//!
//! Invariant: every byte that stays keeps its position and its line.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::graph::lang::builder::is_capitals;
use crate::graph::words;

/// More tokens than this are no declaration's start, and no attribute's arguments.
const MAX_RUN: usize = 100;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let comment = r"//[^\n]*|/\*(?s:.*?)(?:\*/|\z)";
    let literal = r#"R"\((?s:.*?)(?:\)"|\z)|"(?:[^"\\\n]|\\(?s:.))*"?|[0-9][0-9A-Za-z_.']*|'(?:[^'\\\n]|\\.)*'?"#;
    let directive = r#"(?m:^)[ \t]*#(?:\\\r?\n|"(?:[^"\\\n]|\\.)*"|//[^\n]*|/\*(?s:.*?)(?:\*/|\z)|[^\n])*"#;
    Regex::new(&format!(r"{directive}|{comment}|{literal}|[A-Za-z_][0-9A-Za-z_]*|::|->|\S")).expect("a valid pattern")
});

#[derive(Clone, Copy)]
struct Token<'a> {
    text: &'a str,
    start: usize,
}

pub(in crate::graph::lang) struct Masked {
    pub text: String,
    /// The names in the conditions and macros that were blanked, each with its line.
    pub blanked: Vec<(String, u32)>,
}

impl Token<'_> {
    fn span(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    fn is_word(self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') && !self.text.ends_with('"')
    }

    fn is_name(self) -> bool {
        self.is_word() && !words::lists(self.text).iter().any(|list| list.starts_with("c-"))
    }

    /// The word after a `#`.
    fn directive(&self) -> Option<&str> {
        self.text.trim_start().strip_prefix('#')?.trim_start().split(|c: char| !c.is_alphabetic()).next()
    }
}

fn tokens(source: &str) -> impl Iterator<Item = Token<'_>> {
    TOKEN.find_iter(source).map(|found| Token { text: found.as_str(), start: found.start() })
}

fn is_comment(token: &Token<'_>) -> bool {
    token.text.starts_with("//") || token.text.starts_with("/*")
}

pub(in crate::graph::lang) fn has_cpp_keyword(source: &str) -> bool {
    tokens(source).any(|token| ["class", "namespace", "template", "::"].contains(&token.text))
}

/// The names in a macro's body or a condition.
pub(super) fn names(text: &str) -> Vec<Mention<'_>> {
    let all: Vec<_> = tokens(text).filter(|token| !is_comment(token)).collect();
    let (mut mentions, mut line, mut counted) = (Vec::new(), 0, 0);
    for (index, token) in all.iter().enumerate().filter(|(_, token)| token.is_name()) {
        line += text[counted..token.start].matches('\n').count() as u32;
        counted = token.start;
        let before = index.checked_sub(1).map_or("", |before| all[before].text);
        let is_called = all.get(index + 1).is_some_and(|next| next.text == "(");
        mentions.push(Mention { name: token.text, line, is_called, is_member: [".", "->", "::"].contains(&before) });
    }
    mentions
}

pub(super) struct Mention<'a> {
    pub name: &'a str,
    /// Counted from the text's first line, which is 0.
    pub line: u32,
    pub is_called: bool,
    pub is_member: bool,
}

pub(in crate::graph::lang) fn mask(source: &str) -> Masked {
    // What is blanked, and the parts of it whose names still count as used.
    let (mut blanks, mut used) = (Vec::new(), Vec::new());
    let mut conditionals = Conditionals::default();
    for token in tokens(source) {
        match token.directive() {
            Some("define" | "include") => blanks.extend(comments_in(token)),
            Some(directive) => {
                if directive.contains("if") || directive == "undef" {
                    let condition = token.text.split_once(directive).map_or("", |(_, condition)| condition);
                    used.push(token.span().end - condition.len()..token.span().end);
                }
                blanks.push(token.span());
                blanks.extend(conditionals.directive(directive, token));
            }
            None if is_comment(&token) => {}
            None => conditionals.code(token),
        }
    }
    let mut code = conditionals.code;
    let attributes = attributes(source, &code);
    code.retain(|token| {
        attributes
            .get(attributes.partition_point(|span| span.end <= token.start))
            .is_none_or(|span| span.start > token.start)
    });
    let mut macros = attributes;
    for start in
        (0..code.len()).filter(|&at| at == 0 || [";", "{", "}", "(", ",", ":", ">"].contains(&code[at - 1].text))
    {
        macros.extend(extra_specifiers(&code[start..code.len().min(start + MAX_RUN)]));
    }
    used.extend_from_slice(&macros);
    blanks.extend(macros);
    let mut bytes = source.as_bytes().to_vec();
    // Nested spans are blanked once.
    blanks.sort_unstable_by_key(|span| span.start);
    let mut done = 0;
    for span in blanks {
        let fresh = span.start.max(done)..span.end.max(done);
        done = fresh.end;
        bytes[fresh].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    // After `#define NAME` and a space, the grammar takes the next line for the body. So spaces move past the line end.
    for line in bytes.split_inclusive_mut(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n")) {
        let end = line.trim_ascii_end().len();
        line[end..].fill(b' ');
        line[end] = b'\n';
    }
    Masked { text: String::from_utf8_lossy(&bytes).into_owned(), blanked: names_in(source, used) }
}

fn names_in(source: &str, mut spans: Vec<Range<usize>>) -> Vec<(String, u32)> {
    spans.sort_unstable_by_key(|span| span.start);
    let (mut found, mut line, mut counted) = (Vec::new(), 1, 0);
    for span in spans {
        line += source[counted..span.start].matches('\n').count() as u32;
        counted = span.start;
        found.extend(names(&source[span]).iter().map(|mention| (mention.name.to_owned(), line + mention.line)));
    }
    found
}

/// The grammar ends a macro's body at a comment.
fn comments_in(directive: Token<'_>) -> impl Iterator<Item = Range<usize>> {
    let after_hash = directive.text.find('#').map_or(0, |hash| hash + 1);
    let comments =
        tokens(&directive.text[after_hash..]).filter(|token| is_comment(token) && !token.text.contains('\n'));
    comments.map(move |comment| Token { start: directive.start + after_hash + comment.start, ..comment }.span())
}

/// Keeps every branch of an `#if` where that leaves the brackets paired, else the first. `#if 0` is dropped.
#[derive(Default)]
struct Conditionals<'a> {
    /// The tokens that are kept.
    code: Vec<Token<'a>>,
    open: Vec<Branch>,
    /// Opening brackets less closing ones.
    depth: i64,
}

struct Branch {
    start: usize,
    tokens_before: usize,
    depth_before: i64,
    is_dead: bool,
    /// An earlier branch was kept.
    is_alternative: bool,
}

impl<'a> Conditionals<'a> {
    fn code(&mut self, token: Token<'a>) {
        self.depth += i64::from(["(", "{"].contains(&token.text)) - i64::from([")", "}"].contains(&token.text));
        self.code.push(token);
    }

    /// Returns the branch that the directive ends, if that is to be blanked.
    fn directive(&mut self, directive: &str, token: Token<'_>) -> Option<Range<usize>> {
        let ended = (directive.starts_with("el") || directive == "endif").then(|| self.open.pop()).flatten();
        let dropped = ended
            .as_ref()
            .filter(|branch| branch.is_dead || (branch.is_alternative && branch.depth_before != self.depth));
        if let Some(branch) = dropped {
            self.code.truncate(branch.tokens_before);
            self.depth = branch.depth_before;
        }
        if directive.starts_with("if") || directive.starts_with("el") {
            let condition = token.text.split_once(directive).and_then(|(_, condition)| {
                tokens(condition)
                    .map(|token| token.text)
                    .reduce(|first, next| if next.starts_with('/') { first } else { "" })
            });
            self.open.push(Branch {
                start: token.start,
                tokens_before: self.code.len(),
                depth_before: self.depth,
                is_dead: condition == Some("0"),
                is_alternative: ended.as_ref().is_some_and(|branch| branch.is_alternative || !branch.is_dead),
            });
        }
        dropped.map(|branch| branch.start..token.start)
    }
}

/// The index after the bracket that closes the one at `start`.
fn after_group(code: &[Token<'_>], start: usize, [open, close]: [&str; 2]) -> Option<usize> {
    let mut depth = 0;
    let length = code.get(start..)?.iter().take(MAX_RUN).position(|token| {
        depth += i32::from(token.text == open) - i32::from(token.text == close);
        depth == 0
    })?;
    (code[start].text == open).then_some(start + length + 1)
}

/// The macros in `class EXPORT Name {`, `void f() LOCKED(mu);` and `int count GUARDED_BY(mu);`, and those
/// that fill a line with no semicolon, such as `Q_OBJECT`.
fn attributes(source: &str, code: &[Token<'_>]) -> Vec<Range<usize>> {
    let text = |at: usize| code.get(at).map_or("", |token| token.text);
    let is_name = |at: usize| code.get(at).is_some_and(|token| token.is_name());
    let (mut spans, mut follows_name) = (Vec::new(), Vec::new());
    // Whether the last token ends a function's parameters, or the qualifiers after them.
    let mut ends_head = false;
    let mut at = 0;
    while at < code.len() {
        let (before, end) = (at.wrapping_sub(1), after_group(code, at + 1, ["(", ")"]).unwrap_or(at + 1));
        if is_name(at) && is_capitals(text(at)) {
            let in_class_head = ["class", "struct"].contains(&text(before))
                && is_name(end)
                && ["{", ":", "final"].contains(&text(end + 1));
            let ends_declaration = [";", "{", "=", ":", "override"].contains(&text(end)) || is_capitals(text(end));
            let is_typed = is_name(at.wrapping_sub(2))
                || words::is("c-type", text(at.wrapping_sub(2)))
                || ["*", "&", ">"].contains(&text(at.wrapping_sub(2)));
            let after_variable = end > at + 1 && is_name(before) && is_typed && [";", "="].contains(&text(end));
            let follows_macro =
                spans.last().is_some_and(|last: &Range<usize>| at > 0 && last.end == code[before].span().end);
            let starts_statement = follows_macro || ["", ";", "{", "}", ":"].contains(&text(before));
            let ends_line =
                code.get(end).is_none_or(|next| source[code[end - 1].span().end..next.start].contains('\n'));
            // `RESULT` and `EXPORT(int)` on the line above a name are its type.
            let is_type = is_name(end) && !is_capitals(text(end)) && (end == at + 1 || text(end + 1) == "(");
            let is_complete =
                code.get(end).is_none_or(|next| next.is_word() || (next.text == "}" && text(before) != "{"));
            let stands_alone = starts_statement && ends_line && is_complete && !is_type;
            if stands_alone || in_class_head || (ends_head && ends_declaration) || after_variable {
                spans.push(code[at].start..code[end - 1].span().end);
                at = end;
                continue;
            }
        }
        ends_head = match text(at) {
            "(" => {
                follows_name.push(is_name(before) && !is_capitals(text(before)));
                false
            }
            ")" => follows_name.pop().unwrap_or(false),
            word => ends_head && ["const", "noexcept", "override", "final"].contains(&word),
        };
        at += 1;
    }
    spans
}

/// The macros in `API int f(`, `int CALL f(` and `char FAR *name`: a declaration has one type and one name.
fn extra_specifiers(code: &[Token<'_>]) -> Vec<Range<usize>> {
    let (mut names, mut has_type, mut is_declaration) = (Vec::<Range<usize>>::new(), false, false);
    // How many of the names stand before a built-in type, or before the first `*`.
    let (mut before_type, mut before_pointer) = (0, None);
    let mut at = 0;
    while let Some(&token) = code.get(at) {
        let start = at;
        at += 1;
        if token.is_name() {
            // A qualified name with its template arguments is one name.
            loop {
                at = after_group(code, at, ["<", ">"]).unwrap_or(at);
                if code.get(at).is_none_or(|next| next.text != "::") {
                    break;
                }
                at += 2;
            }
            is_declaration |= start > 0 && code[start - 1].is_word();
            names.push(start..at);
        } else if words::is("c-type", token.text) || ["struct", "enum", "union"].contains(&token.text) {
            (has_type, is_declaration, before_type) = (true, true, names.len());
            at += usize::from(!words::is("c-type", token.text));
        } else if ["*", "&"].contains(&token.text) {
            before_pointer.get_or_insert(names.len());
        } else if !words::is("c-specifier", token.text) {
            let is_complete = ["(", ";", "=", ",", ")", "[", "{"].contains(&token.text);
            if !is_complete || !is_declaration {
                return Vec::new();
            }
            // The last name is the declared one, unless the type or a `*` comes after it.
            if names.len() > before_type.max(before_pointer.unwrap_or(0)) {
                names.pop();
            }
            if !has_type {
                let candidates = &names[..before_pointer.unwrap_or(names.len()).min(names.len())];
                let plain = candidates.iter().rposition(|name| !is_capitals(code[name.start].text));
                if let Some(kept) = plain.or(candidates.len().checked_sub(1)) {
                    names.remove(kept);
                }
            }
            return names.iter().map(|name| code[name.start].span()).collect();
        }
    }
    Vec::new()
}
