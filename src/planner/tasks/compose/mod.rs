//! From a task to command lines.
//!
//! A task can leave things open: whether to print or to edit, whether to go into folders, what "it" means. Each answer
//! is composed, and the score chooses among them.

mod carry;
mod conditions;
mod criteria;
mod doubts;
mod edits;
mod facts;
mod files;
mod fill;
mod filters;
mod hazards;
mod lines;
mod misreadings;
mod overwrites;
mod rows;
mod selection;
mod spelling;
mod subject;

use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::rc::Rc;

pub(super) use self::carry::Carry;
pub(super) use self::facts::may_run;
use self::fill::{Filler, Given, Token};
use self::lines::Order;
use self::selection::Selection;
use self::spelling::{is_below, plain};
use super::book::{HOLES, Template, Type};
use super::look::{Hits, Presence};
use super::read::{Item, Mask, Request};
use super::search::Task;
use super::uses::Use;
use crate::manifest::{Catalog, Effect};
use crate::planner::score::Features;
use crate::syntax::Statement;

/// The recipes that stand for a type itself: a file's lines, a search's names, a table's rows.
const CONTENTS: &str = "contents";
const LIST: &str = "list";
const ROWS: &str = "rows";
const FILES_WITH: &str = "files-with";

pub(super) struct Composed {
    pub(super) statements: Vec<Statement>,
    pub(super) features: Features,
    pub(super) effect: Effect,
    /// Words that the composing itself accounts for, such as "or" and "in place".
    pub(super) explained: Mask,
    pub(super) edits: bool,
    /// It works on what the clause before only looked for, so that clause needs no step of its own.
    pub(super) absorbs: bool,
    pub(super) is_doubtful: bool,
    pub(super) lacks: Option<String>,
    pub(super) carry: Carry,
}

/// One answer to what a task leaves open.
#[derive(Clone, Copy)]
struct Open {
    edits: bool,
    is_shallow: bool,
    order: Order,
    means_what_was_made: bool,
}

struct Composer<'c, 'a> {
    request: &'c Request<'a>,
    catalog: &'c Catalog,
    task: &'c Task<'a>,
    carry: &'c Carry,
    open: Open,
    subject: Selection,
    hits: OnceCell<Rc<Hits>>,
    /// Set once it is clear that leaving out the subfolders gives another plan.
    depth_matters: &'c Cell<bool>,
    /// A pipeline that prints the subject's names, each ended by a NUL.
    ranking: Vec<Token>,
    rows: Option<rows::Rows>,
    /// The tests on commits, as git's options.
    conditions: Vec<Token>,
    pipeline: Vec<Token>,
    previous: Option<&'a str>,
    filters_left: usize,
    /// The one filter has a way of its own to edit a file.
    edits_itself: bool,
    composed: Composed,
}

pub(super) fn compose<'a>(request: &Request<'a>, catalog: &Catalog, task: &Task<'a>, carry: &Carry) -> Vec<Composed> {
    let both_if = |is_open: bool| if is_open { &[false, true][..] } else { &[false] };
    let may_edit = task.uses.iter().any(|it| it.recipe.traits.edits) && request.saying("onscreen") == 0
        || request.saying("inplace") != 0;
    let may_search = task.head().recipe.takes() == Type::Files && task.uses.len() > 1;
    let mut all = Vec::new();
    for &edits in both_if(may_edit) {
        for order in Order::distinct(task) {
            for &means_what_was_made in both_if(carry.result.is_some() && carry.subject.is_some()) {
                let depth_matters = Cell::new(false);
                let composed = |is_shallow| {
                    let open = Open { edits, is_shallow, order, means_what_was_made };
                    Composer::new(request, catalog, task, carry, open, &depth_matters).finish()
                };
                all.extend(composed(false));
                if may_search && depth_matters.get() {
                    all.extend(composed(true));
                }
            }
        }
    }
    all
}

impl<'c, 'a> Composer<'c, 'a> {
    fn new(
        request: &'c Request<'a>,
        catalog: &'c Catalog,
        task: &'c Task<'a>,
        carry: &'c Carry,
        open: Open,
        depth_matters: &'c Cell<bool>,
    ) -> Self {
        let composed = Composed {
            statements: Vec::new(),
            features: Features::default(),
            effect: task.uses.iter().map(|it| it.recipe.effect).max().unwrap_or(Effect::Unknown),
            explained: 0,
            edits: open.edits,
            absorbs: false,
            is_doubtful: false,
            lacks: None,
            carry: Carry::default(),
        };
        Self {
            request,
            catalog,
            task,
            carry,
            open,
            subject: Selection::default(),
            hits: OnceCell::new(),
            depth_matters,
            ranking: Vec::new(),
            rows: None,
            conditions: Vec::new(),
            pipeline: Vec::new(),
            previous: None,
            filters_left: 0,
            edits_itself: false,
            composed,
        }
    }

    fn finish(mut self) -> Option<Composed> {
        let head = self.task.head();
        // "keep" spares something only from a change.
        let is_kept = |it: &Rc<Use<'_>>| it.pieces[0].negation & self.request.saying("kept") != 0;
        if self.composed.effect == Effect::Reads && !self.open.edits && self.task.uses.iter().any(is_kept) {
            return None;
        }
        let filters = self.ordered_filters();
        self.filters_left = filters.len();
        self.prepare_edit(&filters)?;
        match head.recipe.takes() {
            Type::Files => self.start_from_files()?,
            Type::Rows => self.on_rows()?,
            Type::Json => {
                let file = self.data_file()?;
                self.request.look.document(&file)?;
                self.step(head)?;
            }
            Type::Commits => {
                self.on_commits()?;
                self.step(head)?;
            }
            _ => self.step(head)?,
        }
        for filter in filters {
            self.filters_left -= 1;
            self.step(filter)?;
        }
        self.finish_edit()?;
        if self.is_misread() {
            return None;
        }
        self.note_subject();
        self.weigh_change();
        self.weigh_edit();
        self.weigh_overwriting();
        // Nobody deletes the folder that they are in by way of saying something else.
        let is_top = |path: &Item| [".", "..", "~", "/"].contains(&plain(&path.text));
        let is_itself = !self.subject.is_search || self.subject.max_depth == Some(0);
        if head.recipe.traits.removes && is_itself && self.subject.paths.iter().any(is_top) {
            return None;
        }
        self.composed.carry = self.carry_on();
        let mut statements = lines::statements(&self.pipeline)?;
        self.heed_paths(&statements);
        let scripts_effect = self
            .task
            .uses
            .iter()
            .filter(|it| it.recipe.gives() != Type::Nothing || std::ptr::eq(it.recipe, head.recipe))
            .map(|it| it.recipe.effect)
            .max();
        statements
            .iter_mut()
            .flat_map(|it| &mut it.commands)
            .for_each(|command| command.script_effect = scripts_effect);
        let programs = statements.iter().flat_map(|it| &it.commands).filter_map(|command| command.words.first());
        let absent = programs.map(crate::syntax::Word::text).find(|program| !self.catalog.offers(program));
        self.composed.lacks = self.composed.lacks.or(absent);
        Some(Composed { statements, ..self.composed })
    }

    fn start_from_files(&mut self) -> Option<()> {
        let head = self.task.head();
        let mut subject = self.selection()?;
        let changes = self.composed.effect > Effect::Reads;
        let goes_file_by_file = head.recipe.runs.iter().any(|run| run.template.has("file"));
        if goes_file_by_file && subject.is_place && !subject.is_search {
            subject = subject.files_within();
        }
        let is_folder = |it: &Item| self.presence(&it.text) == Presence::Folder;
        self.doubt_if(
            goes_file_by_file && !subject.is_search && subject.paths.iter().any(is_folder),
            "a folder for its files",
        );
        // "delete in tmp" does not mean tmp itself.
        if subject.is_place
            && !subject.is_search
            && head.recipe.effect > Effect::Reads
            && !head.recipe.mentions("place")
        {
            return None;
        }
        if let Some(target) = head.binding("to").and_then(|it| self.items(it)?.pop()).filter(|_| subject.is_search) {
            subject.spared.extend(self.destination_within(&subject, &target.text));
        }
        self.set_subject(subject);
        self.settle_depth(changes)?;
        let is_listed = self.rank()?;
        if is_listed || head.recipe.name == CONTENTS && self.filters_left > 0 {
            return Some(());
        }
        self.step(head)
    }

    /// The folder that a search's hits go to, if the search would come upon it.
    fn destination_within(&self, search: &Selection, target: &str) -> Option<Item> {
        let found = search.paths.iter().find_map(|root| spelling::as_found(target, &root.text, self.request.look));
        let target = found.as_deref().unwrap_or(target);
        let is_searched = search.paths.iter().any(|root| match plain(&root.text) {
            "." => !target.starts_with(['/', '~']) && !target.starts_with("..") && plain(target) != ".",
            root => is_below(target, root),
        });
        let is_reached = || {
            let is_inside = |hit: &String| is_below(hit, target) || plain(hit) == plain(target);
            search.max_depth != Some(1)
                || search.hits(self.request.look).paths.iter().any(is_inside)
                || !search.requires_type("f") && !search.is_restricted()
        };
        let is_folder = match self.presence(target) {
            Presence::Absent => !spelling::name(target).contains('.') || target.ends_with('/'),
            found => found == Presence::Folder,
        };
        (is_searched && is_folder && is_reached()).then(|| Item::path(format!("{}/", plain(target))))
    }

    /// "the logs in tmp" may or may not mean those in its folders. It matters only where there are both.
    fn settle_depth(&mut self, changes: bool) -> Option<()> {
        let is_open = self.subject.is_search && self.subject.max_depth.is_none() && !self.subject.is_deep;
        let shallow = Selection { max_depth: Some(1), ..self.subject.clone() };
        let matters = is_open && {
            let hits = shallow.hits(self.request.look);
            let is_root = |hit: &&String| shallow.paths.iter().any(|root| plain(&root.text) == plain(hit));
            hits.paths.iter().any(|hit| !is_root(&hit)) && hits.paths.len() < self.hits().paths.len()
        };
        self.depth_matters.set(matters);
        if self.open.is_shallow {
            self.set_subject(shallow);
            let place = if self.subject.is_rootless {
                "unsaid"
            } else if plain(&self.subject.paths[0].text) == "." {
                "here"
            } else {
                "named"
            };
            self.note("shallow");
            self.composed.features.note(format!("shallow in a place {place}"));
            self.composed.features.note(format!("shallow {}", self.task.head().recipe.name));
            self.note_if(changes, "shallow change");
        }
        self.note_if(matters, "depth matters");
        // An archive with a file too many harms none.
        self.doubt_if(matters && changes && self.task.head().recipe.name != "pack", "depth matters for a change");
        Some(())
    }

    fn on_commits(&mut self) -> Option<()> {
        let (subject, choices) = (self.named_files()?, self.conditions()?.choices);
        if choices.iter().any(|choice| choice.test.is_negated)
            || self.task.others().any(|it| it.is_negated() && it.recipe.runs.is_empty())
        {
            return None;
        }
        self.conditions =
            choices.iter().flat_map(|it| it.test.alternatives.iter().flatten()).map(|it| Token::literal(it)).collect();
        if subject.paths.iter().any(|path| path.text != ".") {
            self.conditions.push(Token::literal("--"));
            self.conditions.extend(subject.paths.iter().map(|path| Token::Word(selection::path_word(path))));
        }
        Some(())
    }

    fn set_subject(&mut self, subject: Selection) {
        (self.subject, self.hits) = (subject, OnceCell::new());
    }

    fn hits(&self) -> &Hits {
        self.hits.get_or_init(|| self.subject.hits(self.request.look))
    }

    fn given(&self, hole: &str) -> Option<Given> {
        match hole {
            "where" if self.rows.is_none() => Some(Given::Tokens(self.conditions.clone())),
            #[cfg(unix)]
            "uid" => Some(Given::Items(vec![Item::literal(rustix::process::getuid().as_raw())])),
            "current" => Some(Given::Items(vec![Item::literal(self.request.look.repository()?.current.as_ref()?)])),
            _ => self.given_for_rows(hole).or_else(|| self.given_for_files(hole)),
        }
    }

    /// The tokens, and whether a value is missing from them.
    fn filled(&self, filler: Filler<'_, 'c, 'a>, template: &Template) -> Option<(Vec<Token>, bool)> {
        Some((filler.fill(template)?, filler.is_missing.get()))
    }

    fn noting(&mut self, tokens: Vec<Token>, is_missing: bool) -> Vec<Token> {
        self.doubt_if(is_missing, "a value is missing");
        tokens
    }

    /// From the task's first word to its last, and the pronoun that may follow.
    fn extent(&self) -> Range<usize> {
        let (covered, count) = (self.task.covered, self.request.words.len());
        let is_start = |&at: &usize| self.request.is_clause_start(at);
        let start = (0..=(covered.trailing_zeros() as usize).min(count - 1)).rfind(is_start).unwrap_or(0);
        let last = (Mask::BITS - covered.leading_zeros()) as usize;
        start..(last.max(start + 1)..count).find(|&at| self.request.is_clause_end(at)).unwrap_or(count)
    }
}
