//! Showing a plan, or why there is none.

use super::session::Session;
use crate::cli::ui::{Line, Tone};
use crate::cli::{Result, Ui};
use crate::plan::{Effect, Invalid, Missing, Plan, Step};
use crate::text::display::{self, escape};

/// The most of a faulty line that is shown on each side of the fault.
const CONTEXT: usize = 120;

/// On a terminal each command has its notes under it. Otherwise stdout holds only the commands, and the notes go to
/// stderr.
pub(super) fn show(plan: &Plan, session: &Session<'_>) -> Result {
    let ui = &session.context.ui;
    for rejected in plan.rejected().iter().filter(|_| !plan.is_fallback()) {
        ui.warn(format_args!(
            "left out `{}`: {}",
            escape(&display::shorten(rejected.line(), 200)),
            escape(rejected.reason())
        ));
    }
    if plan.steps().is_empty() {
        return Ok(());
    }
    let explains = session.args.explain;
    ui.show(&Line::styled(
        Tone::Strong,
        if explains { "Suggested commands (with explanations):" } else { "Suggested commands:" },
    ))?;
    for (number, steps) in (1..).zip(plan.pipelines()) {
        let mut line = Line::plain("  ").add(Tone::Accent, Step::pipeline_text(steps));
        if explains {
            line = line.add(Tone::Dim, format_args!("  # {}", escape(&comment(steps, session))));
        }
        ui.show(&line)?;
        if ui.is_terminal() {
            ui.show(&Line::plain("    ").join(notes(steps)))?;
        } else {
            ui.aside(&Line::plain(format_args!("command {number}: ")).join(notes(steps)));
        }
    }
    if !plan.unused().is_empty() {
        ui.warn(format_args!("the plan does not use {}", escape(&plan.unused().join(", "))));
    }
    Ok(())
}

/// The model's comment, or else what the manifest says.
fn comment(steps: &[Step], session: &Session<'_>) -> String {
    let described =
        |step: &Step| Some(session.catalog.manifest(step.argv().first()?)?.command(&step.command)?.description.clone());
    let written = steps.last().map(|step| step.comment.clone()).filter(|comment| !comment.is_empty());
    written.unwrap_or_else(|| steps.iter().filter_map(described).collect::<Vec<_>>().join("; "))
}

pub(super) fn notes(steps: &[Step]) -> Line {
    let effect = steps.iter().map(Step::effect).max().unwrap_or(Effect::Unknown);
    let mut line = effect_label(effect);
    let missing: Vec<_> = steps.iter().flat_map(Step::missing).map(Missing::name).collect();
    let needs = (!missing.is_empty()).then(|| format!("needs {}", missing.join(", ")));
    for note in needs.iter().chain(steps.iter().flat_map(Step::warnings)) {
        line = line.add(Tone::Dim, "; ").add(Tone::Warning, escape(note));
    }
    line
}

pub(crate) fn effect_label(effect: Effect) -> Line {
    match effect {
        Effect::Reads => Line::styled(Tone::Good, effect),
        Effect::Writes | Effect::Network => Line::plain(effect),
        Effect::Unknown => Line::styled(Tone::Warning, "unknown effect"),
        Effect::Destructive => Line::styled(Tone::Danger, effect),
    }
}

/// Each fault under its line, with the word marked.
pub(super) fn show_faults(invalid: &Invalid, ui: &Ui) {
    for fault in invalid.diagnostics() {
        ui.aside(&Line::styled(Tone::Danger, "error: ").text(escape(fault.message())));
        let line = fault.line();
        if let Some(span) = fault.span() {
            let before = Line::plain(format_args!("  {}", display::tail(&line[..span.start], CONTEXT)));
            let word = Line::styled(Tone::Danger, display::shorten(&line[span.clone()], CONTEXT));
            let marks = Line::plain(" ".repeat(before.width())).add(Tone::Danger, "^".repeat(word.width()));
            ui.aside(&before.join(word).text(display::shorten(&line[span.end..], CONTEXT)));
            ui.aside(&marks);
        } else if !line.is_empty() {
            ui.aside(&Line::plain(format_args!("  {}", escape(&display::shorten(line, 2 * CONTEXT)))));
        }
        if let Some(hint) = fault.hint() {
            ui.aside(&Line::styled(Tone::Accent, "  hint: ").text(escape(hint)));
        }
    }
}
