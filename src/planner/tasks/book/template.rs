//! A command line with holes.
//!
//! Invariant: a template is cut into words before any hole is filled, so a value is never read as syntax.

use borsh::{BorshDeserialize, BorshSerialize};

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub(in crate::planner::tasks) struct Template(pub(in crate::planner::tasks) Vec<Term>);

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(in crate::planner::tasks) enum Term {
    Word(Vec<Segment>),
    Operator(Operator),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub(in crate::planner::tasks) enum Operator {
    Pipe,
    And,
    From,
    Into,
    Append,
    /// `2>`
    Errors,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(in crate::planner::tasks) enum Segment {
    Text(String),
    /// An unquoted `*`.
    Wildcard,
    Hole(Hole),
}

/// `{name}`, `{name:filter:filter}`, `{name=default}`, or `{name?}`, whose word goes when it has no value.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(in crate::planner::tasks) struct Hole {
    pub(in crate::planner::tasks) name: String,
    pub(in crate::planner::tasks) filters: Vec<String>,
    pub(in crate::planner::tasks) default: Option<String>,
    pub(in crate::planner::tasks) is_optional: bool,
}

impl Template {
    pub(super) fn parse(mut text: &str) -> Result<Self, String> {
        let mut terms = Vec::new();
        loop {
            text = text.trim_start();
            let first = text.split(' ').next().unwrap_or_default();
            let operator = match first {
                "" => return Ok(Self(terms)),
                "|" => Operator::Pipe,
                "&&" => Operator::And,
                "<" => Operator::From,
                ">" => Operator::Into,
                ">>" => Operator::Append,
                "2>" => Operator::Errors,
                _ => {
                    terms.push(Term::Word(word(&mut text, None)?));
                    continue;
                }
            };
            terms.push(Term::Operator(operator));
            text = &text[first.len()..];
        }
    }

    /// One word, with its spaces and quotes: a part of an awk or jq program.
    pub(super) fn verbatim(mut text: &str) -> Result<Self, String> {
        Ok(Self(vec![Term::Word(word(&mut text, Some('\n'))?)]))
    }

    pub(in crate::planner::tasks) fn holes(&self) -> impl Iterator<Item = &Hole> {
        let segments = self.0.iter().flat_map(|term| if let Term::Word(word) = term { &word[..] } else { &[] });
        segments.filter_map(|segment| if let Segment::Hole(hole) = segment { Some(hole) } else { None })
    }

    pub(in crate::planner::tasks) fn has(&self, name: &str) -> bool {
        self.holes().any(|hole| hole.name == name)
    }

    /// The words, if it has nothing but plain words.
    pub(super) fn texts(&self) -> Option<Vec<String>> {
        let text = |term: &Term| match term {
            Term::Word(word) if let [Segment::Text(text)] = &word[..] => Some(text.clone()),
            _ => None,
        };
        self.0.iter().map(text).collect()
    }

    /// The programs that it starts, where it names them itself.
    pub(in crate::planner::tasks) fn programs(&self) -> impl Iterator<Item = &str> {
        let commands = self.0.split(|term| matches!(term, Term::Operator(Operator::Pipe | Operator::And)));
        commands.filter_map(|command| match command.first() {
            Some(Term::Word(word)) if let [Segment::Text(program)] = &word[..] => Some(program.as_str()),
            _ => None,
        })
    }
}

/// Takes one word off `text`. Only between double quotes does a backslash escape.
fn word(text: &mut &str, around: Option<char>) -> Result<Vec<Segment>, String> {
    let (mut segments, mut quote) = (Vec::new(), around);
    let push = |segments: &mut Vec<Segment>, piece: &str| match segments.last_mut() {
        Some(Segment::Text(last)) => last.push_str(piece),
        _ => segments.push(Segment::Text(piece.to_owned())),
    };
    while let Some(character) = text.chars().next().filter(|&it| it != ' ' || quote.is_some()) {
        let (mut piece, mut rest) = text.split_at(character.len_utf8());
        match character {
            '\'' | '"' if quote.is_none() => (quote, piece) = (Some(character), ""),
            _ if quote == Some(character) => (quote, piece) = (None, ""),
            '\\' if quote == Some('"') && rest.starts_with(['t', 'n', 'r', '"', '\\']) => {
                (piece, rest) = rest.split_at(1);
                piece =
                    [("t", "\t"), ("n", "\n"), ("r", "\r")].iter().find(|it| it.0 == piece).map_or(piece, |it| it.1);
            }
            '*' if quote.is_none() => {
                segments.push(Segment::Wildcard);
                *text = rest;
                continue;
            }
            '{' if let Some((inside, after)) = rest.split_once('}')
                && let Some(hole) = hole(inside) =>
            {
                segments.push(Segment::Hole(hole));
                *text = after;
                continue;
            }
            _ => {}
        }
        push(&mut segments, piece);
        *text = rest;
    }
    if quote != around { Err("a quote is never closed".to_owned()) } else { Ok(segments) }
}

/// Anything else between braces, such as awk's `{ print }` or find's `{}`, is text.
fn hole(inside: &str) -> Option<Hole> {
    let (names, default) = inside.split_once('=').map_or((inside, None), |(names, default)| (names, Some(default)));
    let bare = names.trim_end_matches('?');
    let is_name = |name: &str| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase());
    let mut pieces = bare.split(':').map(str::to_owned);
    bare.split(':').all(is_name).then(|| Hole {
        name: pieces.next().unwrap_or_default(),
        filters: pieces.collect(),
        default: default.map(str::to_owned),
        is_optional: bare != names,
    })
}
