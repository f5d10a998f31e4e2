//! Choosing a recipe's `run` line, and filling its holes.

use std::cell::Cell;

use super::Composer;
use super::filters;
use super::selection::path_word;
use super::spelling::parent;
use crate::planner::tasks::book::{Condition, Hole, Operator, PartKind, Run, Segment, Template, Term};
use crate::planner::tasks::look::Presence;
use crate::planner::tasks::read::{Form, Item};
use crate::planner::tasks::uses::Use;
use crate::syntax::{Part, Word};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Word(Word),
    Operator(Operator),
}

/// What the composer puts in a hole of its own.
#[derive(Clone)]
pub(super) enum Given {
    Items(Vec<Item>),
    Tokens(Vec<Token>),
}

pub(super) struct Filler<'f, 'c, 'a> {
    composer: &'f Composer<'c, 'a>,
    used: &'f Use<'a>,
    given: Vec<(&'static str, Given)>,
    /// Holes that cannot be filled now, so that a line which has one does not apply.
    barred: &'f [&'f str],
    /// The one item that a list stands for at present.
    chosen: Option<(&'f str, Item)>,
    pub(super) is_missing: Cell<bool>,
    /// Within what an option adds, a hole is a slot even if an option has its name.
    is_in_option: Cell<bool>,
}

impl Token {
    pub(super) fn literal(text: &str) -> Self {
        Self::Word(Word::literal(text))
    }
}

impl<'f, 'c, 'a> Filler<'f, 'c, 'a> {
    pub(super) fn new(composer: &'f Composer<'c, 'a>, used: &'f Use<'a>) -> Self {
        Self {
            composer,
            used,
            given: Vec::new(),
            barred: &[],
            chosen: None,
            is_missing: Cell::new(false),
            is_in_option: Cell::new(false),
        }
    }

    pub(super) fn give(mut self, hole: &'static str, given: Given) -> Self {
        self.given.insert(0, (hole, given));
        self
    }

    pub(super) fn bar(self, barred: &'f [&'f str]) -> Self {
        Self { barred, ..self }
    }

    /// The first line that applies and whose programs are on offer, or else the first that applies.
    pub(super) fn run(&self) -> Option<&'a Run> {
        let applies = |run: &&Run| {
            let says_negated = run.conditions.iter().any(|it| it.name == "negated" && it.is_wanted);
            (says_negated || !self.used.is_negated() || self.used.recipe.is_test())
                && run.template.holes().all(|hole| !self.barred.contains(&&*hole.name))
                && run.conditions.iter().all(|condition| self.holds(condition) == condition.is_wanted)
        };
        let mut runs = self.used.recipe.runs.iter().filter(applies);
        let first = runs.next()?;
        let is_offered = |run: &&Run| run.template.programs().all(|program| self.composer.catalog.offers(program));
        let is_substitute = |run: &&Run| run.conditions.len() == first.conditions.len();
        Some(
            Some(first)
                .filter(|run| self.used.recipe.is_test() || is_offered(run))
                .or_else(|| runs.take_while(is_substitute).find(is_offered))
                .unwrap_or(first),
        )
    }

    fn holds(&self, condition: &Condition) -> bool {
        let Some(binding) = self.used.binding(&condition.name) else {
            return match &*condition.name {
                "separator" => self.text("separator").is_some() || self.used.option("separator").is_some(),
                name if self.used.recipe.has_own(name) => self.used.option(name).is_some(),
                _ => self.composer.is_so(condition, self.used),
            };
        };
        let Some(fact) = &condition.fact else { return true };
        let items = self.composer.items(binding).unwrap_or_default();
        match &**fact {
            "choice" => binding.is_choice,
            "word" => self.composer.request.label(binding.mentions[0].words.start.checked_sub(1)) == "word",
            "several" => items.len() > 1,
            "two" => items.len() == 2,
            "nocase" => items.iter().any(|it| it.ignores_case),
            "runnable" => items.first().is_some_and(|it| self.composer.catalog.offers(&it.text)),
            "ordered" => items.is_sorted_by_key(|item| item.text.parse::<usize>().ok()),
            _ => !items.is_empty() && items.iter().all(|item| self.composer.is_true_of(fact, item)),
        }
    }

    /// A test's words, once for each item of its list.
    pub(super) fn alternatives(mut self, template: &'f Template) -> Option<Vec<Vec<String>>> {
        let is_joined = |hole: &Hole| {
            hole.filters.iter().any(|it| ["grep", "regex", "pattern", "commas", "letters", "spaces"].contains(&&**it))
        };
        let list = template.holes().filter(|hole| !is_joined(hole)).find_map(|hole| {
            let items = self.composer.items(self.used.binding(&hole.name)?)?;
            (items.len() > 1).then_some((&*hole.name, items))
        });
        let choices =
            list.map_or_else(|| vec![None], |(name, items)| items.into_iter().map(|item| Some((name, item))).collect());
        let mut alternatives = Vec::new();
        for chosen in choices {
            self.chosen = chosen;
            let text = |token: Token| if let Token::Word(word) = token { Some(word.text()) } else { None };
            alternatives.push(
                self.fill(template)?.into_iter().map(text).collect::<Option<Vec<_>>>().filter(|it| !it.is_empty())?,
            );
        }
        (!self.is_missing.get()).then_some(alternatives)
    }

    pub(super) fn fill(&self, template: &Template) -> Option<Vec<Token>> {
        let mut tokens = Vec::new();
        for term in &template.0 {
            match term {
                Term::Operator(operator) => tokens.push(Token::Operator(*operator)),
                Term::Word(segments) => {
                    let takes_anything = matches!(tokens.last(), Some(Token::Word(last)) if last.text().starts_with('-') || last.text().starts_with('%'));
                    tokens.extend(self.word(segments, template, takes_anything)?);
                }
            }
        }
        Some(tokens)
    }

    /// A word is written once for each item of a list in it.
    fn word(&self, segments: &[Segment], template: &Template, takes_anything: bool) -> Option<Vec<Token>> {
        let is_blank = |segment: &&Segment| matches!(segment, Segment::Text(text) if text.is_empty());
        let filled: Vec<_> = segments.iter().filter(|it| !is_blank(it)).collect();
        if let [Segment::Hole(hole)] = filled[..] {
            return match self.hole(hole, template)? {
                Given::Tokens(tokens) => Some(tokens),
                Given::Items(items) => {
                    let is_option = |item: &Item| {
                        matches!(item.form, Form::Literal)
                            && item.text.starts_with('-')
                            && hole.filters.is_empty()
                            && hole.default.is_none()
                    };
                    let is_typed = self.used.binding(&hole.name).is_some_and(|it| {
                        !["flags", "command"].contains(&&*it.slot.kind) && it.mentions[0].quality != "named"
                    });
                    (takes_anything || !is_typed || !items.iter().any(is_option))
                        .then(|| items.iter().map(|it| Token::Word(item_word(it))).collect())
                }
            };
        }
        let mut words = vec![Word::literal("")];
        for segment in filled {
            let pieces = match segment {
                Segment::Text(text) => vec![Word::literal(text)],
                Segment::Wildcard => vec![Word(vec![Part::Wildcard("*".to_owned())])],
                Segment::Hole(hole) => match self.hole(hole, template)? {
                    Given::Items(items) if items.is_empty() && hole.is_optional => return Some(Vec::new()),
                    Given::Items(items) if items.is_empty() => vec![Word::default()],
                    Given::Items(items) => {
                        let is_first = words[0].text().is_empty();
                        // The template has its own slash after a folder.
                        let bare = |it: &Item| match it.form {
                            Form::Path { .. } => Item { text: it.text.trim_end_matches('/').to_owned(), ..it.clone() },
                            _ => it.clone(),
                        };
                        items
                            .iter()
                            .map(bare)
                            .map(|it| if is_first { item_word(&it) } else { Word::literal(it.text) })
                            .collect()
                    }
                    Given::Tokens(tokens) => {
                        let words = tokens
                            .into_iter()
                            .filter_map(|it| if let Token::Word(word) = it { Some(word) } else { None });
                        vec![words.reduce(|a, b| join(&join(&a, &Word::literal(" ")), &b)).unwrap_or_default()]
                    }
                },
            };
            words = words.iter().flat_map(|start| pieces.iter().map(move |piece| join(start, piece))).collect();
        }
        Some(words.into_iter().map(Token::Word).collect())
    }

    fn hole(&self, hole: &Hole, template: &Template) -> Option<Given> {
        let added = |kind: &PartKind| {
            let PartKind::Option { adds, .. } = kind else { return None };
            self.is_in_option.set(true);
            let tokens = self.fill(adds);
            self.is_in_option.set(false);
            tokens
        };
        let may_be_option = !self.is_in_option.get();
        if may_be_option && hole.name == "options" {
            let unplaced = self.used.options().filter(|part| part.option().is_some_and(|name| !template.has(name)));
            return Some(Given::Tokens(unplaced.map(|part| added(&part.kind)).collect::<Option<Vec<_>>>()?.concat()));
        } else if may_be_option
            && self.used.binding(&hole.name).is_none()
            && let Some(part) = self.used.option(&hole.name)
        {
            return Some(Given::Tokens(added(&part.kind)?));
        }
        let is_option = self.used.recipe.parts.iter().any(|part| part.option() == Some(&hole.name));
        let items = match (self.value(&hole.name), &hole.default) {
            (Some(Given::Items(items)), _) if !items.is_empty() => items,
            (Some(Given::Tokens(tokens)), _) => return Some(Given::Tokens(tokens)),
            (_, Some(default)) => vec![Item::literal(default)],
            (Some(given), None) if hole.name != "files" => return Some(given),
            (_, None) if hole.is_optional || is_option => return Some(Given::Items(Vec::new())),
            (_, None) if hole.name != "files" && super::HOLES.contains(&&*hole.name) => return None,
            // What is typed into a placeholder would not be escaped.
            (_, None) if hole.filters.iter().any(|it| it != "grep" && it != "within") => return None,
            (_, None) => {
                self.is_missing.set(true);
                return Some(Given::Tokens(vec![Token::Word(Word::placeholder(if hole.name == "files" {
                    "file"
                } else {
                    &hole.name
                }))]));
            }
        };
        hole.filters.iter().try_fold(items, |items, filter| self.filter(filter, items)).map(Given::Items)
    }

    fn value(&self, name: &str) -> Option<Given> {
        match (&self.chosen, self.used.binding(name)) {
            (Some((list, item)), _) if *list == name => Some(Given::Items(vec![item.clone()])),
            (_, Some(binding)) => self.composer.items(binding).map(Given::Items),
            _ => self
                .given
                .iter()
                .find(|(hole, _)| *hole == name)
                .map(|(_, given)| given.clone())
                .or_else(|| self.composer.given(name)),
        }
    }

    fn text(&self, name: &str) -> Option<String> {
        if let Some(Given::Items(items)) = self.value(name) {
            items.into_iter().next().map(|item| item.text)
        } else {
            None
        }
    }

    /// The filters that need another value of the recipe.
    fn filter(&self, filter: &str, items: Vec<Item>) -> Option<Vec<Item>> {
        let each = |change: &dyn Fn(&Item) -> Option<Item>| items.iter().map(change).collect();
        match filter {
            "replace" => {
                let (old, new) = (self.text("old")?, self.text("new").unwrap_or_default());
                each(&|item| Some(Item::literal(item.text.replace(&old, &new))))
            }
            // A bare new name stays in the folder that the request names, or else in the file's own.
            "within" => {
                let folder = self
                    .text("place")
                    .or_else(|| self.text("file").or_else(|| self.text("files")).map(|it| parent(&it).to_owned()));
                let folder = folder.filter(|folder| folder != ".");
                each(&|item| {
                    Some(match &folder {
                        Some(folder) if !item.text.contains('/') || self.used.binding("place").is_some() => {
                            Item::path(format!("{}/{}", folder.trim_end_matches('/'), item.text))
                        }
                        _ => Item::path(&item.text),
                    })
                })
            }
            // A link's target is read from the link's own folder.
            "relative" => {
                let link = self.text("place").map(|place| format!("{place}/link")).or_else(|| self.text("to"))?;
                let is_replaced =
                    self.composer.is_true_of("link", &Item::path(&link)) && self.used.recipe.traits.makes.is_none();
                let folder = if self.composer.presence(&link) == Presence::Folder && !is_replaced {
                    link.trim_end_matches('/')
                } else {
                    parent(&link)
                };
                each(&|item| relative(&item.text, folder).map(Item::path))
            }
            _ => filters::apply(filter, items),
        }
    }
}

fn relative(path: &str, folder: &str) -> Option<String> {
    let steps =
        |path: &'_ str| path.split('/').filter(|step| !["", "."].contains(step)).map(str::to_owned).collect::<Vec<_>>();
    let (to, from) = (steps(path), steps(folder));
    if path.starts_with(['/', '~']) || from.is_empty() {
        return Some(path.to_owned());
    } else if folder.starts_with(['/', '~']) || from.iter().any(|step| step == "..") {
        return None;
    }
    let shared = to.iter().zip(&from).take_while(|(a, b)| a == b).count();
    Some("../".repeat(from.len() - shared) + &to[shared..].join("/"))
}

fn item_word(item: &Item) -> Word {
    match item.form {
        Form::Path { .. } | Form::Glob => path_word(item),
        _ => Word::literal(&item.text),
    }
}

fn join(start: &Word, piece: &Word) -> Word {
    let mut word = start.clone();
    for part in &piece.0 {
        match part {
            Part::Text(text) => word.push_text(text),
            other => word.0.push(other.clone()),
        }
    }
    if word.0.len() > 1 {
        word.0.retain(|part| *part != Part::Text(String::new()));
    }
    word
}
