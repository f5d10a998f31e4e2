//! Showing a plan, or why there is none.

use std::ops::Range;

use super::Args;
use crate::manifest::Catalog;
use crate::plan::{Effect, Hits, Invalid, Missing, Plan, Reason, Step};
use crate::session::Preview;
use crate::syntax::quote;
use crate::terminal::ui::{Line, Tone};
use crate::terminal::{Result, Ui};
use crate::text::display::{self, escape};

/// The most of a faulty line that is shown on each side of the fault.
const CONTEXT: usize = 120;
const FILES_COUNTED: usize = 100_000;
const HITS_SHOWN: usize = 12;

/// On a terminal each command has its notes under it. Otherwise stdout holds only the commands, and the notes go to
/// stderr.
pub(super) fn show(preview: &Preview, args: &Args, catalog: &Catalog, ui: &Ui) -> Result {
    let plan = preview.plan();
    for rejected in plan.rejected().iter().filter(|_| !plan.is_fallback()) {
        ui.warn(format_args!(
            "left out `{}`: {}",
            escape(&display::shorten(rejected.line(), 200)),
            escape(rejected.reason())
        ));
    }
    if !plan.rejected().is_empty() && !plan.is_fallback() && !catalog.is_open() {
        let hint = "add a program with --tool NAME, or use `zyra ask`, which knows the installed ones";
        ui.aside(&Line::styled(Tone::Accent, "  hint: ").text(hint));
    }
    if plan.steps().is_empty() {
        return Ok(());
    }
    let explains = args.explain;
    let show = |line: &Line| {
        if !args.speaks_aside(ui) {
            return ui.show(line);
        } else if !ui.is_quiet() {
            ui.aside(line);
        }
        Ok(())
    };
    show(&Line::styled(
        Tone::Strong,
        if explains { "Suggested commands (with explanations):" } else { "Suggested commands:" },
    ))?;
    for (number, steps) in (1..).zip(plan.pipelines()) {
        let mut line = Line::plain("  ").add(Tone::Accent, shell_line(steps, ui));
        if explains {
            line = line.add(Tone::Dim, format_args!("  # {}", escape(&comment(steps, catalog))));
        }
        show(&line)?;
        if ui.is_terminal() {
            ui.show(&Line::plain("    ").join(notes(steps)))?;
        } else {
            ui.aside(&Line::plain(format_args!("command {number}: ")).join(notes(steps)));
        }
        for hits in steps.iter().filter_map(Step::hits) {
            let line = Line::plain("    ").join(describe_hits(hits, plan));
            if ui.is_terminal() { ui.show(&line)? } else { ui.aside(&line) }
        }
    }
    if args.why {
        show_reasons(plan, ui);
    }
    show_doubt(plan, preview.request(), ui);
    if let [_, others @ ..] = preview.readings()
        && !others.is_empty()
    {
        ui.aside(&Line::plain("Other readings:"));
        (2..).zip(others).for_each(|(number, other)| show_reading(number, other, ui));
    }
    Ok(())
}

/// A pipeline as it can be pasted into the user's shell.
pub(super) fn shell_line(steps: &[Step], ui: &Ui) -> String {
    steps.iter().map(Step::to_string).map(ui.spelling()).collect::<Vec<_>>().join(" | ")
}

/// What a deletion or a move by pattern will reach: how many, and the first names.
pub(crate) fn describe_hits(hits: &Hits, plan: &Plan) -> Line {
    let tone = if hits.count() == 0 { Tone::Warning } else { Tone::Danger };
    let amount = match (hits.count(), hits.is_complete()) {
        (0, true) => return Line::styled(tone, format_args!("{} nothing, as the files are now", hits.verb())),
        (0, false) => return Line::styled(tone, format_args!("the search for what it {} was cut short", hits.verb())),
        (number, true) => display::count(number, "path"),
        (number, false) => format!("at least {}", display::count(number, "path")),
    };
    let amount = match hits.files(FILES_COUNTED) {
        Some(FILES_COUNTED) => format!("{amount} with too many files to count"),
        Some(files) => format!("{amount} with {} in all", display::count(files, "file")),
        None => amount,
    };
    let shown = |path: &str| plan.secrets().mask(&escape(&quote(&display::shorten(path, CONTEXT))));
    let mut names: Vec<_> = hits.paths().iter().take(HITS_SHOWN).map(|path| shown(path)).collect();
    if hits.count() > HITS_SHOWN {
        names.push(format!("and {} more", hits.count() - HITS_SHOWN));
    }
    let line = Line::styled(tone, format_args!("{} {amount}: ", hits.verb())).text(names.join(", "));
    match hits.shared_name() {
        Some(name) => line.add(Tone::Warning, format_args!("; more than one is called {}", shown(name))),
        None => line,
    }
}

/// Says that a plan is not sure, and marks the words of the request that it does not use.
pub(crate) fn show_doubt(plan: &Plan, request: Option<&str>, ui: &Ui) {
    if plan.is_sure() {
        return;
    } else if plan.unused().is_empty() {
        return ui.warn("not sure that this is what you meant");
    }
    ui.warn(format_args!("not sure: the plan does not use {}", escape(&plan.unused().join(", "))));
    if let Some((line, marks)) = request.and_then(|request| marked(request, plan.unused())) {
        ui.aside(&line);
        ui.aside(&marks);
    }
}

/// The request with `words` marked, and the row of marks for under it. A long request would wrap away from its marks.
fn marked(request: &str, words: &[String]) -> Option<(Line, Line)> {
    let request = escape(request);
    let mut spans: Vec<_> = words.iter().filter_map(|word| whole_word(&request, &escape(word))).collect();
    spans.sort_by_key(|span| span.start);
    let (mut line, mut marks, mut at) = (Line::plain("  "), Line::default(), 0);
    for span in spans {
        let Some(before) = request.get(at..span.start) else { continue };
        let word = Line::styled(Tone::Warning, &request[span.clone()]);
        line = line.text(before);
        let gap = " ".repeat(line.width() - marks.width());
        marks = marks.text(gap).add(Tone::Warning, "^".repeat(word.width()));
        (line, at) = (line.join(word), span.end);
    }
    let line = line.text(&request[at..]);
    (at > 0 && line.width() <= CONTEXT).then_some((line, marks))
}

fn whole_word(text: &str, word: &str) -> Option<Range<usize>> {
    let (text, word) = (text.to_ascii_lowercase(), word.trim_matches('"').to_ascii_lowercase());
    let stands_alone = |span: &Range<usize>| {
        !text[..span.start].ends_with(char::is_alphanumeric) && !text[span.end..].starts_with(char::is_alphanumeric)
    };
    text.match_indices(&word).map(|(start, _)| start..start + word.len()).find(stands_alone)
}

fn show_reasons(plan: &Plan, ui: &Ui) {
    if plan.reasons().is_empty() {
        return ui.notice("Only the offline planner's own plans come with reasons.");
    }
    ui.aside(&Line::styled(Tone::Strong, "Why:"));
    let words = |reason: &Reason| Line::word(display::shorten(reason.words(), CONTEXT));
    let widest = plan.reasons().iter().map(|reason| words(reason).width()).max().unwrap_or(0);
    for reason in plan.reasons() {
        let padding = " ".repeat(widest - words(reason).width());
        let line = Line::plain("  ").join(words(reason)).text(padding).add(Tone::Dim, "  ->  ");
        ui.aside(&line.add(Tone::Accent, escape(reason.led_to())));
    }
}

/// A reading that can be picked, with its effect.
pub(super) fn show_reading(number: usize, plan: &Plan, ui: &Ui) {
    for (index, steps) in plan.pipelines().enumerate() {
        let label = if index == 0 { format!("  {number}. ") } else { " ".repeat(5) };
        let line = Line::styled(Tone::Strong, label).add(Tone::Accent, shell_line(steps, ui));
        let is_destructive = steps.iter().any(|step| step.has_effect(Effect::Destructive));
        ui.aside(&if is_destructive { line.text("  ").join(effect_label(Effect::Destructive)) } else { line });
    }
}

/// The model's comment, or else what the manifest says.
fn comment(steps: &[Step], catalog: &Catalog) -> String {
    let described =
        |step: &Step| Some(catalog.manifest(step.argv().first()?)?.command(&step.command)?.description.clone());
    let written = steps.last().map(|step| step.comment.clone()).filter(|comment| !comment.is_empty());
    written.unwrap_or_else(|| steps.iter().filter_map(described).collect::<Vec<_>>().join("; "))
}

pub(crate) fn notes(steps: &[Step]) -> Line {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unused_words_are_marked_where_they_stand_alone() {
        let (line, marks) = marked("copy notes 内 NOT to b, only", &["only".into(), "not".into()]).unwrap();
        assert_eq!(line.render(false), "  copy notes 内 NOT to b, only");
        assert_eq!(marks.render(false), "                ^^^       ^^^^");
    }
}
