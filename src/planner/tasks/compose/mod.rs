//! From a task to command lines.
//!
//! A task can leave things open: whether to print or to edit, whether to go into folders, what "it" means. Each answer
//! is composed, and the score chooses among them.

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
mod overwrites;
mod rows;
mod selection;
mod spelling;
mod subject;

use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::rc::Rc;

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

/// What earlier clauses leave for "it", "them" and "there".
#[derive(Clone, Debug, Default)]
pub(super) struct Carry {
    subject: Option<Selection>,
    made: Vec<Made>,
    /// What the clause just before made.
    result: Option<Selection>,
    /// It comes from an earlier request, so only a pronoun calls it up.
    is_remote: bool,
    /// That request was not understood for sure.
    is_guess: bool,
    head: String,
    /// That clause printed some of its subject's lines or rows.
    has_picked: bool,
}

#[derive(Clone, Debug)]
struct Made {
    path: String,
    presence: Presence,
}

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

impl Carry {
    /// After a request that has run, or was only shown.
    pub(super) fn remote(self, is_guess: bool) -> Self {
        Self { is_remote: true, is_guess, ..self }
    }

    /// Whether files were listed that a ranking or their contents picked, so that only the request itself says which.
    pub(super) fn has_picked_files(&self) -> bool {
        self.subject.is_none() && [LIST, FILES_WITH].contains(&&*self.head)
    }

    pub(super) fn of_file(path: &str) -> Self {
        Self { subject: Some(Selection::of(path)), is_remote: true, ..Self::default() }
    }
}

pub(super) fn compose<'a>(request: &Request<'a>, catalog: &Catalog, task: &Task<'a>, carry: &Carry) -> Vec<Composed> {
    let both_if = |is_open: bool| if is_open { &[false, true][..] } else { &[false] };
    let may_edit = task.uses.iter().any(|it| it.recipe.traits.edits) || request.saying("inplace") != 0;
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
        if head.recipe.traits.removes && !self.subject.is_search && self.subject.paths.iter().any(is_top) {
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
        self.doubt_if(matters && changes, "depth matters for a change");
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

    /// What a clause that names nothing works on.
    fn referent(&mut self) -> Option<Selection> {
        let has_pronoun = self.request.saying("them") & super::read::mask(self.extent()) != 0;
        let made = self.carry.result.clone();
        let (referent, which) = match (made, &self.carry.subject) {
            _ if self.carry.is_remote && !has_pronoun => return None,
            (Some(made), None) => (made, "result"),
            (Some(made), Some(_)) if self.open.means_what_was_made => (made, "result"),
            _ if self.request.saying("different") & super::read::mask(self.extent()) != 0 => return None,
            (_, subject) => (subject.clone()?, "subject"),
        };
        self.composed.features.note(format!("it is the {which}"));
        self.composed.features.note(format!("it is the {which} of {}", self.carry.head));
        self.composed.features.note(format!("it is the {which} for {}", self.task.head().recipe.name));
        let pronoun = super::read::positions(self.request.saying("them") & super::read::mask(self.extent())).last();
        self.composed.features.note(format!("it is the {which} by {}", self.request.label(pronoun)));
        self.composed.absorbs = self.carry.head == LIST && !self.carry.is_remote;
        self.note_if(!has_pronoun, "it is unsaid");
        self.doubt_if(self.carry.is_guess, "it was a guess");
        // After "show the errors in app.log", "them" is not the file.
        let is_plural = pronoun.is_some_and(|at| ["them", "those", "these"].contains(&&*self.request.words[at].lower));
        let is_one_file = !referent.is_search && matches!(&referent.paths[..], [only] if self.is_true_of("file", only));
        let may_mean_lines = self.carry.has_picked && (is_plural || !has_pronoun);
        if which == "subject" && may_mean_lines && self.task.head().recipe.traits.removes {
            return None;
        }
        self.doubt_if(is_plural && is_one_file && self.composed.effect > Effect::Reads, "they are one file");
        self.doubt_if(
            self.composed.effect == Effect::Destructive && (self.carry.result.is_some() || !has_pronoun),
            "it may be something else",
        );
        Some(referent)
    }

    fn carry_on(&self) -> Carry {
        let mut made = self.carry.made.clone();
        let before = made.len();
        for used in &self.task.uses {
            let items =
                used.recipe.traits.makes.as_ref().and_then(|slot| self.items(used.binding(slot)?)).unwrap_or_default();
            for item in items {
                // A bare name went where the recipe's `within` put it, which the line's last word shows.
                let placed = self.pipeline.iter().rev().find_map(|token| match token {
                    Token::Word(word) => Some(word.text()).filter(|text| text.ends_with(&format!("/{}", item.text))),
                    Token::Operator(_) => None,
                });
                let item = placed.map_or(item, Item::path);
                let is_folder = self.presence(&item.text) == Presence::Folder
                    || item.text.ends_with('/')
                    || !item.text.contains('.')
                        && used.recipe.takes() != Type::Text
                        && (self.subject.is_unnamed() && used.recipe.name.contains("folder") || self.hits().has_folder);
                made.push(Made {
                    path: item.text,
                    presence: if is_folder { Presence::Folder } else { Presence::File },
                });
            }
        }
        let subject = Some(self.subject.clone()).filter(|it| {
            !it.is_unnamed() && self.ranking.is_empty() && self.task.others().all(|it| it.recipe.takes() != Type::Files)
        });
        let head = self.task.head().recipe;
        // "them" is what was shown, which is less than was searched if anything else picked among the files.
        let picks = self.task.uses.iter().any(|it| {
            !it.recipe.is_test()
                && it.recipe.effect == Effect::Reads
                && (it.bindings().next().is_some() || it.recipe.takes().is_printed())
        });
        let is_all_shown =
            [LIST, "count-files", "disk-usage"].contains(&&*head.name) && !picks || head.effect > Effect::Reads;
        let subject = subject.filter(|it| {
            is_all_shown || !it.is_search && !self.hits().has_folder || !picks && !it.is_search && !it.is_place
        });
        let result = made[before..].last().and_then(|made| {
            let inside = |file: &Item| {
                Item::path(format!(
                    "{}/{}",
                    made.path.trim_end_matches('/'),
                    file.text.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
                ))
            };
            let goes_inside = self.presence(&made.path) == Presence::Folder && head.takes() == Type::Files;
            match &subject {
                Some(subject) if goes_inside => (!subject.is_search)
                    .then(|| Selection { paths: subject.paths.iter().map(inside).collect(), ..Selection::default() }),
                _ => Some(Selection::of(&made.path)),
            }
        });
        // gunzip takes its file away, and these leave it.
        let is_left = ["tar", "unzip"].iter().any(|program| self.pipeline.contains(&Token::literal(program)));
        Carry {
            subject: subject.filter(|_| !head.traits.removes || is_left),
            result,
            made,
            is_remote: false,
            is_guess: self.carry.is_guess,
            head: head.name.clone(),
            has_picked: (picks || head.takes() != Type::Files) && self.composed.effect == Effect::Reads,
        }
    }
}
