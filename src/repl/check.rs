//! `--check`, and explaining a plan word by word.

use serde_json::json;

use super::preview;
use crate::manifest::Catalog;
use crate::plan::explain::explain;
use crate::plan::grammar::{self, Token};
use crate::plan::{Draft, Plan, Step, Workspace, check, manifest_for, validate};
use crate::session::Explanation;
use crate::terminal::columns;
use crate::terminal::ui::{Line, Tone};
use crate::terminal::{Error, Kind, Result, Ui};
use crate::text::display::{escape, shorten};

const FORMER_NAME: &str = "datavizhub";

/// `way_to_add` is the hint for a program that is not in the catalog.
pub(crate) fn run(
    text: &str,
    catalog: &Catalog,
    workspace: &Workspace,
    way_to_add: Option<&str>,
    as_json: bool,
    ui: &Ui,
) -> Result {
    let draft = Draft::parse(text).finished();
    let outcome = validate(draft.clone(), catalog, workspace);
    let errors = match &outcome {
        Ok(plan) => shortcomings(&draft, plan, catalog, way_to_add),
        Err(invalid) => {
            let fault = |fault: &crate::plan::Diagnostic| Error {
                hint: fault.hint().map(str::to_owned),
                ..Error::failed(fault.message())
            };
            invalid.diagnostics().iter().map(fault).collect()
        }
    };
    if as_json {
        let steps = outcome.iter().flat_map(Plan::steps).map(|step| {
            json!({"argv": step.argv(), "effect": step.effect(), "warnings": step.warnings(), "words": explain(step, catalog)})
        });
        let faults: Vec<_> = errors.iter().map(|error| json!({"message": error.message, "hint": error.hint})).collect();
        ui.json(&json!({"schema_version": 1, "valid": errors.is_empty(), "steps": steps.collect::<Vec<_>>(), "errors": faults}))?;
    } else {
        match &outcome {
            Ok(plan) => {
                show(&Explanation::of(plan, catalog), ui).map(|()| errors.iter().for_each(|error| ui.report(error)))?
            }
            Err(invalid) => preview::show_faults(invalid, ui),
        }
    }
    if errors.is_empty() { Ok(()) } else { Err(Error::silent(Kind::Failed)) }
}

/// What planning would leave out, fill in or ask for. The command as it was typed would fail on it.
fn shortcomings(typed: &Draft, plan: &Plan, catalog: &Catalog, way_to_add: Option<&str>) -> Vec<Error> {
    let foreign = |rejected: &crate::plan::Rejected| Error {
        hint: match rejected.line().split_whitespace().next() {
            Some(FORMER_NAME) => Some("the toolkit has been renamed; write `zyra`".to_owned()),
            _ => way_to_add.map(str::to_owned),
        },
        ..Error::failed(rejected.reason())
    };
    let mut errors: Vec<_> = plan.rejected().iter().map(foreign).collect();
    for command in typed.statements.iter().flat_map(|statement| &statement.commands) {
        let tokens: Vec<_> = command.words.iter().map(|word| Token { text: word.text(), is_open: false }).collect();
        let Some(manifest) = tokens.first().and_then(|program| manifest_for(catalog, &program.text)) else { continue };
        let mut reading = grammar::read(manifest, &tokens);
        check::excuse_lacking(&mut reading, true);
        // A glob can stand for several words, so only absent options are certain.
        let has_glob = tokens.iter().any(|token| token.text.contains(['*', '?', '[']));
        let lacking = check::lacking(&reading).into_iter().filter(|argument| argument.is_option() || !has_glob);
        errors
            .extend(lacking.map(|argument| Error::failed(format_args!("{} needs {}", reading.title(), argument.name))));
    }
    if errors.is_empty() {
        let missing = plan.steps().iter().flat_map(Step::missing);
        errors.extend(missing.map(|missing| Error::failed(format_args!("{} has no value yet", missing.name()))));
    }
    if errors.is_empty() && plan.steps().is_empty() {
        errors.push(Error::failed("there is no command to check"));
    }
    errors
}

/// Each line with its effect, and the meaning of each word.
pub(super) fn show(explanation: &Explanation, ui: &Ui) -> Result {
    for (steps, words) in explanation.lines() {
        ui.show(&Line::styled(Tone::Strong, Step::pipeline_text(steps)))?;
        let rows: Vec<_> = words
            .iter()
            .map(|word| (escape(word.text()).into_owned(), shorten(word.meaning(), 300).into_owned()))
            .collect();
        columns::show(&rows, ui)?;
        ui.show(&Line::styled(Tone::Dim, "  effect: ").join(preview::notes(steps)))?;
    }
    Ok(())
}
