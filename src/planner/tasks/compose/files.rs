//! Running a recipe on the selected files: by name, through `find`, or one step for each.

use std::collections::HashSet;

use super::Composer;
use super::fill::{Filler, Given, Token};
use super::selection::{Selection, path_word};
use crate::manifest::Effect;
use crate::planner::tasks::book::{Operator, Template, Type};
use crate::planner::tasks::look::Presence;
use crate::planner::tasks::read::{Form, Item};
use crate::planner::tasks::uses::Use;
use crate::syntax::Word;

/// The most files that get a step each.
const STEP_LIMIT: usize = 200;
/// What stands for the files in a command that `find` or `xargs` runs.
const EACH: &str = "{}";

impl<'a> Composer<'_, 'a> {
    /// Applies the operations that keep files as files, such as "the three largest".
    pub(super) fn rank(&mut self) -> Option<bool> {
        let task = self.task;
        let mut ranks = task.uses[1..].iter().filter(|it| it.recipe.takes() == Type::Files);
        let Some(rank) = ranks.next() else { return Some(false) };
        if ranks.next().is_some() {
            return None;
        } else if self.subject.is_unnamed() {
            self.subject = Selection { is_rootless: true, ..Selection::of(".") };
        }
        if !self.subject.is_search
            || self.subject.is_contents
                && self.subject.spared.is_empty()
                && self.subject.tests.is_empty()
                && !rank.recipe.mentions("contents")
        {
            self.set_subject(self.subject.files_within());
        }
        let filler = Filler::new(self, rank);
        let run = filler.run()?;
        let tokens = filler.fill(&run.template)?;
        self.heed_options(rank, run);
        let is_listed = run.conditions.iter().any(|it| it.name == "listed" && it.is_wanted);
        *(if is_listed { &mut self.pipeline } else { &mut self.ranking }) = tokens;
        Some(is_listed)
    }

    /// The holes that the present subject cannot fill.
    pub(super) fn barred(&self) -> &'static [&'static str] {
        let is_tree =
            (self.subject.is_search || self.hits().has_folder) && self.subject.grep(self.request.look).is_some();
        match () {
            () if !self.pipeline.is_empty() => &["files", "file", "find", "names", "tree", "roots", "spared"],
            () if !self.ranking.is_empty() => &["file", "find", "tree", "roots", "spared"],
            () if is_tree || self.subject.is_unnamed() => &[],
            () => &["tree"],
        }
    }

    pub(super) fn given_for_files(&self, hole: &str) -> Option<Given> {
        let (subject, look) = (&self.subject, self.request.look);
        let here = || if subject.is_unnamed() { Selection::of(".") } else { subject.clone() };
        let words = |words: Vec<Word>| words.into_iter().map(Token::Word).collect::<Vec<_>>();
        Some(match hole {
            "files" => Given::Items(subject.paths.clone()),
            "roots" => Given::Items(here().paths),
            "spared" => Given::Items(subject.exclusions()?),
            "find" => Given::Tokens(words(here().find(look))),
            "tree" => Given::Tokens(words(here().grep(look)?)),
            "names" if !self.ranking.is_empty() => Given::Tokens(self.ranking.clone()),
            "names" => Given::Tokens([words(here().find(look)), vec![Token::literal("-print0")]].concat()),
            _ => return None,
        })
    }

    /// The tokens of `template`, run on the subject.
    pub(super) fn on_files(&mut self, used: &Use<'a>, template: &Template) -> Option<Vec<Token>> {
        if template.has("file") {
            return self.for_each_file(used, template);
        } else if !template.has("files") || !self.subject.is_search && self.ranking.is_empty() {
            return self
                .filled(Filler::new(self, used), template)
                .map(|(tokens, is_missing)| self.noting(tokens, is_missing));
        }
        if let Some(pattern) = self.as_pattern().filter(|_| used.recipe.effect == Effect::Reads && !self.open.edits) {
            let filler = Filler::new(self, used).give("files", Given::Items(vec![pattern]));
            return self.filled(filler, template).map(|(tokens, is_missing)| self.noting(tokens, is_missing));
        }
        let filler = Filler::new(self, used).give("files", Given::Items(vec![Item::literal(EACH)]));
        let (tokens, is_missing) = self.filled(filler, template)?;
        let mut tokens = self.noting(tokens, is_missing);
        let is_each = |token: &Token| matches!(token, Token::Word(word) if word.text().contains(EACH));
        let at = tokens.iter().position(is_each)?;
        let start = tokens[..at].iter().rposition(|it| *it == Token::Operator(Operator::And)).map_or(0, |and| and + 1);
        let end = at + tokens[at..].iter().position(|it| matches!(it, Token::Operator(_))).unwrap_or(tokens.len() - at);
        if tokens.iter().filter(|it| is_each(it)).count() > 1
            || tokens[at] != Token::literal(EACH)
            || tokens[start..at].iter().any(|it| matches!(it, Token::Operator(_)))
        {
            return None;
        }
        let mut command = tokens[start..end].to_vec();
        let is_last = at + 1 == end;
        let literals = |words: &[&str]| words.iter().map(|word| Token::literal(word)).collect::<Vec<_>>();
        let changes = used.recipe.effect > Effect::Reads;
        let wrapped = if self.ranking.is_empty() {
            // A folder that has been moved or deleted cannot be searched, and one that was copied need not be.
            let takes_whole = changes
                && self.hits().has_folder
                && self.subject.max_depth.is_none_or(|depth| depth > 1)
                && used.recipe.mentions("files");
            if changes && self.buries_spared() {
                return None;
            }
            let find = self.subject.find(self.request.look).into_iter().map(Token::Word).collect();
            let prune = if takes_whole { literals(&["-prune"]) } else { Vec::new() };
            [find, prune, literals(&["-exec"]), command, literals(&[if is_last { "+" } else { ";" }])].concat()
        } else {
            if is_last {
                command[at - start] = Token::literal("--");
            }
            let xargs = if is_last { literals(&["xargs", "-0", "-r"]) } else { literals(&["xargs", "-0", "-I", EACH]) };
            [self.ranking.clone(), vec![Token::Operator(Operator::Pipe)], xargs, command].concat()
        };
        tokens.splice(start..end, wrapped);
        Some(tokens)
    }

    /// A shell pattern that matches just what the search hits. Unlike `find`, it gives the files in order.
    fn as_pattern(&self) -> Option<Item> {
        let (subject, hits) = (&self.subject, self.hits());
        let [root] = &subject.paths[..] else { return None };
        let names = match &subject.tests.iter().filter(|test| !test.is_only(&["-type", "f"])).collect::<Vec<_>>()[..] {
            [] => vec!["*"],
            [test] if !test.is_negated => test.name_patterns()?,
            _ => return None,
        };
        let [name] = names[..] else { return None };
        let pattern = format!("{}/{name}", root.text.trim_end_matches('/'));
        let is_same = hits.is_exact && !hits.paths.is_empty() && self.request.look.matches(&pattern) == hits.paths;
        (is_same && self.ranking.is_empty() && name.contains('*'))
            .then(|| Item { form: Form::Glob, ..Item::literal(pattern) })
    }

    /// Whether a folder that is hit holds something that the request leaves out.
    pub(super) fn buries_spared(&self) -> bool {
        let (subject, look) = (&self.subject, self.request.look);
        let mut denied = subject.tests.iter().filter(|test| test.is_negated).peekable();
        if subject.spared.is_empty() && denied.peek().is_none() || !self.hits().has_folder {
            return false;
        }
        let is_spared = |entry: &crate::planner::tasks::look::Entry| {
            subject.spared.iter().any(|it| {
                it.text.trim_start_matches("./").trim_end_matches('/') == entry.short_path()
                    || matches!(it.form, Form::Glob)
                        && glob::Pattern::new(&it.text).is_ok_and(|glob| glob.matches(entry.name()))
            }) || denied.clone().any(|test| !test.is_about_type() && test.passes(entry, look) != Some(true))
        };
        let folders = self.hits().paths.iter().filter(|path| look.presence(path) == Presence::Folder);
        folders.map(|path| look.tree(path)).any(|tree| !tree.is_whole || tree.entries.iter().any(is_spared))
    }

    /// A step for each file. A step whose last word is the file itself would change nothing, and is left out.
    fn for_each_file(&mut self, used: &Use<'a>, template: &Template) -> Option<Vec<Token>> {
        let hits = self.hits();
        if !hits.is_exact || hits.paths.len() > STEP_LIMIT {
            return None;
        }
        let (mut steps, mut results, mut clashes) = (Vec::new(), HashSet::new(), false);
        // A folder is renamed after what is in it.
        let mut paths = hits.paths.clone();
        paths.sort_by_key(|path| std::cmp::Reverse(if hits.has_folder { path.matches('/').count() } else { 0 }));
        for path in paths {
            let file = Item::path(path);
            let (mut step, is_missing) =
                self.filled(Filler::new(self, used).give("file", Given::Items(vec![file.clone()])), template)?;
            if let Some(Token::Word(last)) = step.last_mut()
                && let Some(short) = last.text().strip_prefix("./")
            {
                *last = path_word(&Item::path(short));
            }
            let Some(Token::Word(result)) = step.last().filter(|_| !is_missing) else { return None };
            if *result == path_word(&file) && template.holes().filter(|hole| hole.name == "file").count() > 1 {
                continue;
            } else if *result != path_word(&file) && self.presence(&result.text()) != Presence::Folder {
                clashes |= !results.insert(result.text()) || self.presence(&result.text()) != Presence::Absent;
            }
            steps.push(step);
        }
        self.doubt_if(clashes, "names clash");
        (!steps.is_empty()).then(|| steps.join(&Token::Operator(Operator::And)))
    }
}
