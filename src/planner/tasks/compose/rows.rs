//! Running recipes on the rows of a table or of a JSON array. Tests join the first command that can hold them.

use std::collections::HashSet;
use std::rc::Rc;

use super::conditions::Conditions;
use super::fill::{Filler, Given, Token};
use super::{Composer, ROWS};
use crate::planner::tasks::book::Type;
use crate::planner::tasks::look::{Column, Layout, Table};
use crate::planner::tasks::read::{Form, Item};
use crate::planner::tasks::uses::Use;

/// Rows on their way through a task.
pub(super) struct Rows {
    pub(super) table: Rc<Table>,
    file: String,
    /// The tests that no command has taken yet, in awk's or jq's words.
    pub(super) conditions: Vec<String>,
    pub(super) leading_lines: usize,
    /// The jq program that gives the array so far.
    query: String,
}

impl<'a> Composer<'_, 'a> {
    /// The one data file that the task names, which all its columns and keys must come from.
    pub(super) fn data_file(&mut self) -> Option<String> {
        let mut subject = self.named_files()?;
        let items =
            self.task.uses.iter().flat_map(|it| it.bindings()).flat_map(|it| &it.mentions).flat_map(|it| &it.items);
        let mut sources = items.filter_map(|item| match &item.form {
            Form::Field { file, .. } | Form::Key { file, .. } => Some(file.clone()),
            _ => None,
        });
        if subject.is_unnamed() {
            subject = self.referent()?;
        }
        let [path] = &subject.paths[..] else { return None };
        let file = self.request.look.first_match(path).filter(|_| !subject.is_search)?;
        if !sources.all(|source| source == file)
            || self.task.others().any(|it| it.is_negated() && it.recipe.runs.is_empty())
        {
            return None;
        }
        self.set_subject(subject);
        Some(file)
    }

    pub(super) fn on_rows(&mut self) -> Option<()> {
        let file = self.data_file()?;
        let table = self.request.look.table(&file)?;
        let (leading_lines, query) = match &table.layout {
            Layout::Text { leading_lines, has_quoted_separator, separator, .. } => {
                self.doubt_if(*has_quoted_separator, "fields hold the separator");
                self.note(if separator.is_some() { "rows of a table" } else { "rows of plain text" });
                (*leading_lines, String::new())
            }
            Layout::Json { array, .. } => (0, if array.is_empty() { ".".to_owned() } else { array.clone() }),
        };
        if self.task.others().any(|test| self.would_miss_lines(test, &file)) {
            return None;
        }
        let is_json = !query.is_empty();
        self.rows = Some(Rows { table, file, conditions: Vec::new(), leading_lines, query });
        let Conditions { choices, joints, .. } = self.conditions()?;
        self.composed.explained |= joints;
        let is_alone = choices.len() == 1;
        let conditions = choices.into_iter().map(|choice| choice.test).map(|choice| {
            let (and, or) = if is_json { (" and ", " or ") } else { (" && ", " || ") };
            let any = choice.alternatives.iter().map(|all| all.join(and)).collect::<Vec<_>>().join(or);
            match () {
                () if choice.is_negated
                    && choice.alternatives == [[any.clone()]]
                    && any.matches(" == ").count() == 1
                    && !any.contains(['(', '&', '|']) =>
                {
                    any.replace(" == ", " != ")
                }
                () if choice.is_negated && is_json => format!("(({any}) | not)"),
                () if choice.is_negated => format!("!({any})"),
                () if choice.alternatives.len() > 1 && !(is_alone && is_json) => format!("({any})"),
                () => any,
            }
        });
        let rows = self.rows.as_mut()?;
        rows.conditions = conditions.collect();
        // No cell has two values. "north and south" is a list of alternatives, which is another reading.
        let equalities = rows.conditions.iter().filter_map(|it| it.split_once(" == "));
        let mut compared = HashSet::new();
        if !equalities.filter(|(_, value)| !value.contains(" == ")).all(|(column, _)| compared.insert(column)) {
            return None;
        }
        if is_json && !rows.conditions.is_empty() {
            rows.query = format!("{} | map(select({}))", rows.query, rows.conditions.join(" and "));
        }
        let task = self.task;
        let mut steps: Vec<_> = task.others().filter(|it| it.recipe.takes() == Type::Rows).collect();
        steps.sort_by_key(|it| it.recipe.traits.stage);
        let is_only_printed = task.head().recipe.name == ROWS && !is_json && !steps.is_empty();
        steps.extend((!is_only_printed).then(|| task.head()));
        let filters = self.filters_left;
        for (index, step) in steps.iter().enumerate() {
            self.filters_left = filters + steps.len() - 1 - index;
            self.row_step(step, is_json && !std::ptr::eq(*step, task.head()))?;
        }
        Some(())
    }

    /// "the errors" are not only those that happen to be the fifth word of their lines.
    fn would_miss_lines(&self, test: &Use<'_>, file: &str) -> bool {
        let cells = test.binding("cell").filter(|_| test.binding("column").is_none());
        cells.into_iter().flat_map(|it| &it.mentions).flat_map(|it| &it.items).any(|cell| {
            let (Form::Field { column, .. }, Some(text)) = (&cell.form, self.request.look.head(file)) else {
                return false;
            };
            let holding = text.to_lowercase().lines().filter(|line| line.contains(&cell.text.to_lowercase())).count();
            column.names.is_empty() && holding > column.cells.iter().filter(|it| **it == cell.text).count()
        })
    }

    fn row_step(&mut self, used: &Use<'a>, extends_query: bool) -> Option<()> {
        let barred = self.barred();
        let run = Filler::new(self, used).bar(barred).run()?;
        self.heed_options(used, run);
        self.heed_slots(used, run);
        if extends_query {
            let [Token::Word(query)] = &Filler::new(self, used).fill(&run.template)?[..] else { return None };
            self.rows.as_mut()?.query = query.text();
            return Some(());
        }
        let rows = self.rows.as_ref()?;
        let takes_tests = ["where", "tests", "rows", "files", "header"].iter().any(|hole| run.template.has(hole));
        if !takes_tests && (!rows.conditions.is_empty() || rows.leading_lines > 0) {
            let plain =
                Use { recipe: self.request.recipes.named(ROWS)?, pieces: used.pieces[..1].to_vec(), ..used.clone() };
            self.filters_left += 1;
            self.row_step(&plain, false)?;
            self.filters_left -= 1;
        }
        self.feed(used, &run.template)?;
        let rows = self.rows.as_mut()?;
        (rows.conditions, rows.leading_lines) = (Vec::new(), 0);
        Some(())
    }

    pub(super) fn given_for_rows(&self, hole: &str) -> Option<Given> {
        let rows = self.rows.as_ref()?;
        let text = |text: String| Some(Given::Items(vec![Item::literal(text)]));
        let words = |words: Vec<String>| Some(Given::Tokens(words.iter().map(|word| Token::literal(word)).collect()));
        let column = |column: Option<&Column>| {
            let form = Form::Field { file: rows.file.clone(), column: std::sync::Arc::new(column?.clone()) };
            Some(Given::Items(vec![Item { form, ..Item::literal(&column?.address) }]))
        };
        // By itself, awk prints six digits: 12345.67 as 12345.7.
        let all_digits =
            |is_wanted: bool| ["-v", "OFMT=%.12g"].into_iter().filter(move |_| is_wanted).map(String::from);
        let is_rounded = self.task.uses.iter().any(|it| it.recipe.name == "decimals");
        match (hole, &rows.table.layout) {
            ("label", _) => column(rows.table.label()),
            ("measure", _) => column(rows.table.only_measure()),
            ("dates", _) => column(rows.table.only_dates()),
            ("times", _) => column(rows.table.times_of_day()),
            ("array", Layout::Json { array, has_one_object_a_line: false }) => {
                text(if array.is_empty() { "." } else { array }.to_owned())
            }
            ("tests", Layout::Json { .. }) => text(rows.conditions.join(" and ")),
            ("header", _) => text(rows.leading_lines.to_string()),
            ("tests", _) => text(rows.conditions.join(" && ")),
            ("rows", _) => text(rows.query.clone()),
            ("fs", Layout::Json { has_one_object_a_line, .. }) => {
                words(Vec::from_iter(has_one_object_a_line.then(|| "-s".to_owned())))
            }
            ("where", Layout::Text { has_blank_lines, .. }) => {
                let header = (rows.leading_lines > 0).then(|| format!("NR > {}", rows.leading_lines));
                let filled = (*has_blank_lines && self.pipeline.is_empty()).then(|| "NF".to_owned());
                text(
                    header
                        .into_iter()
                        .chain(filled)
                        .chain(rows.conditions.iter().cloned())
                        .collect::<Vec<_>>()
                        .join(" && "),
                )
            }
            ("fs", Layout::Text { separator, has_crlf, .. }) => {
                let separator = separator.map(|it| format!("-F{}", it.escape_default()));
                let line_end =
                    (*has_crlf && self.pipeline.is_empty()).then(|| ["-v".to_owned(), r"RS=\r\n".to_owned()]);
                words(
                    separator.into_iter().chain(line_end.into_iter().flatten()).chain(all_digits(is_rounded)).collect(),
                )
            }
            ("digits", _) => {
                let has_fractions = |it: &Column| it.is_numeric && it.cells.iter().any(|cell| cell.contains('.'));
                let is_wanted = !is_rounded && rows.table.columns.iter().any(has_fractions);
                words(all_digits(is_wanted).collect())
            }
            ("separator", Layout::Text { separator, .. }) => {
                Some(Given::Items(Vec::from_iter(separator.map(Item::literal))))
            }
            _ => None,
        }
    }
}
