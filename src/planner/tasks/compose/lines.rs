//! Filters on lines: their order, what feeds each, and editing a file in place.

use super::fill::{Filler, Given, Token};
use super::selection::{Selection, path_word};
use super::{CONTENTS, Composer};
use crate::manifest::Effect;
use crate::planner::tasks::book::{Operator, Template, Term, Type};
use crate::planner::tasks::look::{Layout, Presence};
use crate::planner::tasks::read::{Form, Item};
use crate::planner::tasks::search::Task;
use crate::planner::tasks::uses::Use;
use crate::syntax::{Simple, Statement, Word};

const DIRECT: [&str; 5] = ["files", "file", "find", "names", "tree"];
/// How many names are tried for the file that an edit is written to.
const DRAFT_NAMES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    /// As the recipes' stages have it: filter, cut, sort, count.
    Usual,
    /// "sort it, then take the first three"
    AsSaid,
    /// "sort the first three lines"
    Nested,
}

impl Order {
    pub(super) fn distinct(task: &Task<'_>) -> Vec<Self> {
        let mut orders = vec![Self::Usual];
        let positions = |order: Self| order.sort(task).iter().map(|it| it.position()).collect::<Vec<_>>();
        for order in [Self::AsSaid, Self::Nested] {
            if orders.iter().all(|known| positions(*known) != positions(order)) {
                orders.push(order);
            }
        }
        orders
    }

    fn sort<'t, 'a>(self, task: &'t Task<'a>) -> Vec<&'t Use<'a>> {
        let mut filters: Vec<_> = task.others().filter(|it| it.recipe.takes().is_printed()).collect();
        match self {
            Self::Usual => filters.sort_by_key(|it| (it.recipe.traits.stage, it.position())),
            Self::AsSaid => filters.sort_by_key(|it| it.position()),
            Self::Nested => filters.sort_by_key(|it| std::cmp::Reverse(it.position())),
        }
        filters.sort_by_key(|it| it.recipe.gives() == Type::Nothing);
        filters
    }
}

impl<'c, 'a> Composer<'c, 'a> {
    pub(super) fn ordered_filters(&mut self) -> Vec<&'c Use<'a>> {
        let filters = self.open.order.sort(self.task);
        self.note_if(self.open.order != Order::Usual, "unusual order");
        for pair in filters.windows(2) {
            let [first, second] = pair else { continue };
            let between = first.position().min(second.position())..first.position().max(second.position());
            let is_sequence = between.clone().any(|at| self.request.phrase_end("joiner", at).is_some());
            let way = if first.position() < second.position() { "as said" } else { "reversed" };
            self.composed.features.note(format!("{} then {}", first.recipe.name, second.recipe.name));
            self.composed
                .features
                .note(format!("order {way} {}", if is_sequence { "in a sequence" } else { "in a phrase" }));
        }
        filters
    }

    /// Adds one recipe's commands to the pipeline.
    pub(super) fn step(&mut self, used: &'c Use<'a>) -> Option<()> {
        let is_first_filter = self.pipeline.is_empty() && used.recipe.takes().is_printed();
        let is_direct = |template: &Template| DIRECT.iter().any(|hole| template.has(hole));
        let choose = |composer: &Self| Filler::new(composer, used).bar(composer.barred()).run();
        let mut run = choose(self)?;
        let reads_files = is_first_filter || used.recipe.name == CONTENTS;
        if reads_files && !run.template.has("tree") && (self.hits().has_folder || self.subject.is_contents) {
            self.set_subject(self.subject.files_within());
            self.note("reads a folder's files");
            run = choose(self)?;
        }
        self.heed_options(used, run);
        self.heed_slots(used, run);
        // `find` may come to run it.
        let absent = run.template.programs().find(|program| !self.catalog.offers(program));
        self.composed.lacks = self.composed.lacks.take().or(absent.map(str::to_owned));
        if self.pipeline.is_empty() && self.rows.is_none() && is_direct(&run.template) {
            self.pipeline = self.on_files(used, &run.template)?;
        } else {
            if self.pipeline.is_empty()
                && self.subject.is_search
                && used.recipe.takes() == Type::Files
                && !run.template.has("roots")
            {
                return None;
            }
            self.feed(used, &run.template)?;
        }
        self.previous = Some(&used.recipe.name);
        Some(())
    }

    /// Runs `template` on what is printed so far, or else on the subject's lines.
    pub(super) fn feed(&mut self, used: &Use<'a>, template: &Template) -> Option<()> {
        let is_filter = used.recipe.takes().is_printed() || self.rows.is_some() || template.has("input");
        let is_sink = matches!(template.0.first(), Some(Term::Operator(_)));
        let is_several = self.subject.paths.len() != 1
            || matches!(self.subject.paths[0].form, Form::Glob) && self.rows.is_none() && !template.has("input");
        let is_many =
            is_several || matches!(self.subject.paths[0].form, Form::Glob) && used.recipe.takes().is_printed();
        if is_filter
            && self.pipeline.is_empty()
            && (self.subject.is_search || !self.ranking.is_empty() || is_many || is_sink)
            && !template.has("files")
        {
            let contents = self.request.recipes.named(CONTENTS)?;
            self.pipeline = self.on_files(used, &contents.runs.last()?.template)?;
        }
        let is_fed = !self.pipeline.is_empty();
        let input = Given::Items(if is_fed { Vec::new() } else { self.subject.paths.clone() });
        let (tokens, is_missing) = self.filled(Filler::new(self, used).give("input", input), template)?;
        let mut tokens = self.noting(tokens, is_missing);
        if is_filter && !is_fed && !template.has("input") && !template.has("files") {
            let end = tokens.iter().position(|it| matches!(it, Token::Operator(_))).unwrap_or(tokens.len());
            tokens.splice(
                end..end,
                [Token::Operator(Operator::From), Token::Word(path_word(self.subject.paths.first()?))],
            );
        }
        if is_fed && !is_sink {
            self.pipeline.push(Token::Operator(Operator::Pipe));
        }
        self.pipeline.extend(tokens);
        Some(())
    }

    pub(super) fn prepare_edit(&mut self, filters: &[&Use<'a>]) -> Option<()> {
        let head = self.task.head().recipe;
        let is_printed = |recipe: &crate::planner::tasks::book::Recipe| recipe.gives().is_printed();
        // Lines of a layout, and lines that were saved, go to no other filter.
        if filters.windows(2).any(|pair| {
            pair[0].recipe.gives() != Type::Lines
                && (pair[1].recipe.takes() == Type::Lines || !is_printed(pair[0].recipe))
        }) {
            return None;
        }
        if !self.open.edits {
            self.task
                .uses
                .iter()
                .filter(|it| it.recipe.traits.edits)
                .for_each(|it| self.composed.features.note(format!("{} prints", it.recipe.name)));
            return Some(());
        }
        let keeps_shape = head.name == CONTENTS && !filters.is_empty() || head.traits.edits || head.name == super::ROWS;
        if !keeps_shape || filters.iter().any(|it| it.recipe.gives() != Type::Lines) {
            return None;
        }
        let said = self.request.saying("inplace");
        self.edits_itself = head.name == CONTENTS && matches!(filters, [only] if only.recipe.mentions("edit"));
        self.composed.effect = self.composed.effect.max(Effect::Writes);
        self.composed.explained |= said;
        self.note(if said == 0 { "edit unasked" } else { "edit" });
        self.doubt_if(said == 0 && self.request.saying("editing") == 0, "edit that no verb asks for");
        let editors = self.task.uses.iter().filter(|it| it.recipe.traits.edits || it.recipe.takes().is_printed());
        editors.for_each(|it| self.composed.features.note(format!("{} edits", it.recipe.name)));
        let picks = filters.iter().any(|it| !it.recipe.traits.edits) || head.name == super::ROWS;
        if picks && said == 0 {
            return None;
        }
        self.doubt_if(picks && !self.edits_itself, "edit keeps only what was picked");
        Some(())
    }

    /// `sed -i` would put a file in a link's place.
    fn edit_through_links(&mut self) {
        let in_place = self.pipeline.windows(2).position(|words| words == ["sed", "-i"].map(Token::literal));
        let has_link =
            || !self.subject.is_search && self.hits().paths.iter().any(|it| self.is_true_of("link", &Item::path(it)));
        if let Some(at) = in_place.filter(|_| has_link()) {
            self.pipeline.insert(at + 2, Token::literal("--follow-symlinks"));
        }
    }

    /// The result goes to a new file first, since a file cannot be read and written at once. It takes the old one's mode.
    pub(super) fn finish_edit(&mut self) -> Option<()> {
        let saved = self
            .task
            .others()
            .filter(|it| it.recipe.takes().is_printed())
            .find_map(|it| self.items(it.binding("to")?)?.pop());
        if saved.as_ref().is_some_and(|to| self.hits().paths.contains(&to.text)) {
            return None;
        } else if !self.open.edits || self.edits_itself {
            self.edit_through_links();
            return Some(());
        }
        let Selection { paths, is_search: false, .. } = &self.subject else { return None };
        let [file] = &paths[..] else { return None };
        let names = (0..).map(|number| format!("{}.tmp{}", file.text, "~".repeat(number)));
        let draft = Item::path(names.take(DRAFT_NAMES).find(|name| self.presence(name) == Presence::Absent)?);
        if !self.is_true_of("file", file) {
            return None;
        }
        let is_link = self.is_true_of("link", file);
        let (file, draft) = (Token::Word(path_word(file)), Token::Word(path_word(&draft)));
        let then = |program: &str| [Token::Operator(Operator::And), Token::literal(program)];
        let head = self.task.head();
        let skips_header = head.recipe.name == super::ROWS && head.option("headed").is_none() && saved.is_none();
        let layout = self.rows.as_ref().map(|rows| &rows.table.layout);
        if let Some(Layout::Text { leading_lines: header @ 1.., .. }) = layout.filter(|_| skips_header) {
            let start = ["head", "-n", &header.to_string()].map(Token::literal);
            let end = [file.clone(), Token::Operator(Operator::Into), draft.clone(), Token::Operator(Operator::And)];
            self.pipeline.splice(..0, start.into_iter().chain(end));
            self.pipeline.extend([Token::Operator(Operator::Append), draft.clone()]);
        } else {
            self.pipeline.extend([Token::Operator(Operator::Into), draft.clone()]);
        }
        if is_link {
            // Copying writes through the link, which moving would replace.
            self.pipeline.extend(then("cp").into_iter().chain([draft.clone(), file]));
            self.pipeline.extend(then("rm").into_iter().chain([draft]));
            return Some(());
        }
        self.pipeline.extend(then("chmod").into_iter().chain([
            Token::literal("--reference"),
            file.clone(),
            draft.clone(),
        ]));
        self.pipeline.extend(then("mv").into_iter().chain([draft, file]));
        Some(())
    }
}

pub(super) fn statements(tokens: &[Token]) -> Option<Vec<Statement>> {
    let statement = |tokens: &[Token]| {
        let commands =
            tokens.split(|it| *it == Token::Operator(Operator::Pipe)).map(command).collect::<Option<Vec<_>>>()?;
        let statement = Statement { commands, ..Statement::default() };
        Some(Statement { source: statement.to_string(), ..statement })
    };
    tokens.split(|it| *it == Token::Operator(Operator::And)).map(statement).collect()
}

fn command(tokens: &[Token]) -> Option<Simple> {
    let (mut command, mut tokens) = (Simple::default(), tokens.iter());
    while let Some(token) = tokens.next() {
        let Token::Operator(operator) = token else {
            command.words.extend(if let Token::Word(word) = token { Some(tidy(word)) } else { None });
            continue;
        };
        let Some(Token::Word(file)) = tokens.next() else { return None };
        *match operator {
            Operator::From => &mut command.stdin,
            Operator::Errors => &mut command.stderr,
            _ => &mut command.stdout,
        } = Some(file.clone());
        command.append |= *operator == Operator::Append;
    }
    (!command.words.is_empty()).then_some(command)
}

/// Takes out what an empty hole leaves at the start of a script.
fn tidy(word: &Word) -> Word {
    let text = word.text();
    match text
        .strip_prefix(". | ")
        .or_else(|| text.strip_prefix(" && "))
        .or_else(|| text.strip_prefix(' ').filter(|rest| rest.starts_with("{ ")))
    {
        Some(rest) if word.0.len() == 1 => Word::literal(rest),
        _ => word.clone(),
    }
}
