//! What a `run` line's conditions may ask about the task and the workspace.

use super::Composer;
use super::spelling::{name, parent, plain};
use crate::planner::tasks::book::{Condition, Type};
use crate::planner::tasks::look::{Layout, Look, Presence};
use crate::planner::tasks::read::{Binding, Form, Item, mask, positions};
use crate::planner::tasks::uses::Use;

/// How many of a search's hits are looked into.
const SAMPLE: usize = 20;

/// Whether some `run` line may apply, going by the use's own slots and options. A use with none would only crowd out
/// others in the search.
pub(in crate::planner::tasks) fn may_run(used: &Use<'_>, look: &Look<'_>) -> bool {
    let verdict = |condition: &Condition| {
        let Some(binding) = used.binding(&condition.name) else {
            let is_own = condition.name != "separator" && used.recipe.has_own(&condition.name);
            return is_own.then(|| used.option(&condition.name).is_some());
        };
        let Some(fact) = &condition.fact else { return Some(true) };
        let mut items = binding.mentions.iter().flat_map(|mention| &mention.items);
        match &**fact {
            _ if items.clone().any(|item| matches!(item.form, Form::Earlier)) => None,
            "several" => Some(items.count() > 1),
            "two" => Some(items.count() == 2),
            // An earlier clause may make what is absent, but what is there stays.
            "absent" => items.any(|item| look.presence(&item.text) != Presence::Absent).then_some(false),
            _ => items.try_fold(true, |all, item| Some(all & is_true_by_itself(fact, item)?)),
        }
    };
    let may_hold = |condition: &Condition| verdict(condition).is_none_or(|it| it == condition.is_wanted);
    used.recipe.runs.is_empty() || used.recipe.runs.iter().any(|run| run.conditions.iter().all(may_hold))
}

/// Nothing, if it depends on the task or the workspace.
fn is_true_by_itself(fact: &str, item: &Item) -> Option<bool> {
    Some(match (fact, &item.form) {
        ("number", Form::Field { column, .. }) => column.is_numeric,
        ("list", Form::Field { column, .. }) => column.is_list,
        ("boolean", Form::Field { column, .. }) => {
            column.cells.iter().all(|cell| ["true", "false", "null"].contains(&&**cell))
        }
        ("yes", Form::Field { column, .. }) => column.cells.iter().all(|cell| ["yes", "no", ""].contains(&&**cell)),
        ("age", Form::Field { column, .. }) => column.names.iter().any(|name| name.eq_ignore_ascii_case("age")),
        ("dates", Form::Field { column, .. }) => column.has_dates(),
        ("list", Form::Key { is_list, .. }) => *is_list,
        ("object", Form::Key { is_object, .. }) => *is_object,
        ("text", Form::Key { is_text, .. }) => *is_text,
        ("regex", form) => matches!(form, Form::Regex),
        _ if fact.contains('*') => fits(fact, item),
        _ => return None,
    })
}

fn fits(patterns: &str, item: &Item) -> bool {
    let text = item.text.to_lowercase();
    patterns.split('|').any(|pattern| super::criteria::matches(pattern, &text) == Some(true))
}

impl Composer<'_, '_> {
    pub(super) fn is_so(&self, condition: &Condition, used: &Use<'_>) -> bool {
        let (subject, fact) = (&self.subject, condition.fact.as_deref().unwrap_or_default());
        let layout = self.rows.as_ref().map(|rows| &rows.table.layout);
        let is_direct = self.pipeline.is_empty();
        match &*condition.name {
            "files" => self.is_true_of_subject(fact),
            "named" => is_direct && !subject.is_search && !subject.is_unnamed() && self.ranking.is_empty(),
            "found" => is_direct && (subject.is_search || !self.ranking.is_empty()),
            "unnamed" => is_direct && subject.is_unnamed(),
            "place" => is_direct && subject.is_place && !subject.is_search,
            "contents" => is_direct && subject.is_contents && subject.spared.is_empty() && self.ranking.is_empty(),
            "whole" => is_direct && subject.exclusions().is_some() && self.ranking.is_empty(),
            "executes" => {
                subject.tests.iter().flat_map(|test| test.alternatives.iter().flatten()).any(|word| word == "-exec")
            }
            "deep" => subject.is_deep,
            "sparing" => !subject.spared.is_empty() || subject.tests.iter().any(|test| test.is_negated),
            "ranked" => !self.ranking.is_empty(),
            "listed" => self.task.head().recipe.name == super::LIST && self.task.head().options().next().is_none(),
            "plural" => {
                let lines = if used.recipe.takes().is_printed() { self.request.saying("row") } else { 0 };
                let nouns = (self.request.saying("thing") | lines) & mask(self.extent());
                let names = self.task.others().filter(|it| it.recipe.runs.is_empty()).fold(0, |all, it| all | it.mask);
                positions(nouns & !names).any(|at| {
                    self.request.words[at].lower.ends_with('s') && !self.request.words[at].base.ends_with('s')
                })
            }
            "piped" => !is_direct,
            "last" => self.filters_left == 0,
            "edit" => self.edits_itself,
            "negated" => used.is_negated(),
            "after" => self.previous.is_some_and(|name| name == fact),
            "with" => self.task.uses.iter().any(|other| other.recipe.name == fact),
            "repository" => self.request.look.repository().is_some(),
            "table" => matches!(layout, Some(Layout::Text { .. })),
            "json" => matches!(layout, Some(Layout::Json { .. })),
            "narrowed" => {
                self.rows.as_ref().map_or_else(|| !self.conditions.is_empty(), |rows| !rows.conditions.is_empty())
            }
            "header" => self.rows.as_ref().is_some_and(|rows| rows.leading_lines > 0),
            _ => false,
        }
    }

    fn is_true_of_subject(&self, fact: &str) -> bool {
        let (subject, hits) = (&self.subject, self.hits());
        let is_single = !subject.is_search && hits.paths.len() == 1 && !matches!(subject.paths[0].form, Form::Glob);
        match fact {
            "one" => is_single,
            "two" => !subject.is_search && hits.paths.len() == 2,
            "several" => !is_single && !subject.is_unnamed(),
            "somefolder" if subject.is_search && !hits.is_exact => {
                !subject.requires_type("f") && !subject.requires_type("l") && (hits.has_folder || hits.paths.is_empty())
            }
            "somefolder" => {
                hits.has_folder
                    || subject.requires_type("d")
                    || hits.paths.iter().any(|it| self.presence(it) == Presence::Folder)
            }
            "folder" if subject.is_search => {
                subject.requires_type("d")
                    || !hits.paths.is_empty() && hits.paths.iter().all(|it| self.presence(it) == Presence::Folder)
            }
            "glob" => subject.paths.iter().any(|item| matches!(item.form, Form::Glob)),
            "here" => subject.is_unnamed() || subject.paths.iter().all(|item| plain(&item.text) == "."),
            _ if hits.paths.is_empty() => {
                subject.paths.iter().any(|item| fact.contains('*') && self.is_true_of(fact, item))
            }
            _ => hits.paths.iter().take(SAMPLE).all(|path| self.is_true_of(fact, &Item::path(path))),
        }
    }

    /// `fact` is a word from the manual, or patterns such as `*.tar|*.tgz`.
    pub(super) fn is_true_of(&self, fact: &str, item: &Item) -> bool {
        let look = self.request.look;
        match (fact, &item.form) {
            _ if let Some(verdict) = is_true_by_itself(fact, item) => verdict,
            ("program", _) => self.catalog.offers(&item.text),
            ("newline", _) => item.text.contains('\n'),
            ("days", _) => super::filters::apply("days", vec![item.clone()]).is_some(),
            ("nocase", _) => item.ignores_case,
            ("year", _) => name(&item.text).parse().is_ok_and(|year: u16| (1900..2100).contains(&year)),
            ("key", _) => !self.settings(item).is_empty(),
            ("quoted", _) => self.settings(item).iter().any(|value| value.starts_with(['"', '\''])),
            ("true" | "false", _) => matches!(&self.settings(item)[..], [value] if value.starts_with(fact)),
            ("bak" | "orig", _) => self.presence(&format!("{}.{fact}", item.text)) == Presence::File,
            ("shared", Form::Field { column, .. }) => self.hits().paths.iter().all(|path| {
                look.table(path).is_some_and(|it| it.columns.iter().any(|it| it.names.first() == column.names.first()))
            }),
            ("entry", _) => self.opens_one_line(item),
            ("partial", _) => self.is_also_part_of_words(item),
            ("number", _) => item.text.parse::<f64>().is_ok(),
            ("file", _) => self.presence(&item.text) == Presence::File,
            ("folder", _) => self.presence(&item.text) == Presence::Folder,
            ("absent", _) => self.presence(&item.text) == Presence::Absent,
            ("homeless", _) => self.presence(parent(&item.text)) == Presence::Absent,
            ("link", _) => look.resolve(item.text.trim_end_matches('/')).is_symlink(),
            ("empty", _) => look.resolve(&item.text).read_dir().is_ok_and(|mut inside| inside.next().is_none()),
            ("binary", _) => self.presence(&item.text) == Presence::File && look.head(&item.text).is_none(),
            ("document", _) => look.document(&item.text).is_some(),
            ("numbers", _) => look.head(&item.text).is_some_and(|head| {
                let starts =
                    |line: &str| line.split_whitespace().next().is_none_or(|first| first.parse::<f64>().is_ok());
                head.lines().take(SAMPLE).all(starts)
            }),
            ("current", _) => look.repository().is_some_and(|it| it.current.as_ref() == Some(&item.text)),
            ("tag", _) => look.repository().is_some_and(|it| it.tags.contains(&item.text)),
            ("branch", _) => look.repository().is_some_and(|it| it.branches.contains(&item.text)),
            _ => fits(fact, item),
        }
    }

    /// What is at a path once the clauses before this one have run.
    pub(super) fn presence(&self, path: &str) -> Presence {
        let made =
            self.carry.made.iter().rev().find(|made| made.path.trim_end_matches('/') == path.trim_end_matches('/'));
        made.map_or_else(|| self.request.look.presence(path), |made| made.presence)
    }

    /// Nothing, if "it" has nothing to mean.
    pub(super) fn items(&self, binding: &Binding) -> Option<Vec<Item>> {
        let is_path = ["path", "file", "folder", "target"].contains(&&*binding.slot.kind);
        let resolve = |item: &Item| match item.form {
            Form::Earlier => self.carry.made.last().map(|made| match made.presence {
                Presence::File if item.text == "there" && self.task.head().recipe.takes() == Type::Files => {
                    Item::path(parent(&made.path))
                }
                _ => Item::path(&made.path),
            }),
            Form::Literal if is_path => Some(Item::path(&item.text)),
            _ => Some(item.clone()),
        };
        binding.mentions.iter().flat_map(|mention| &mention.items).map(resolve).collect()
    }
}
