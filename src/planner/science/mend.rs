//! Mending a plan that was made without a look at its files.

use super::call::Call;
use super::figure::Figure;
use super::{Desk, steps};
use crate::data::{Contents, Variable, units};
use crate::syntax::Statement;

/// Which file the labels and the range of a picture were written for.
#[derive(Clone, Copy)]
pub(in crate::planner) enum Labels<'a> {
    ForThisFile,
    /// That of these statements.
    ForAnother(&'a [Statement]),
}

/// The statements with what their files show to be needed, if that is anything.
pub(super) fn mend(statements: &[Statement], labels: Labels<'_>, desk: &Desk<'_>) -> Option<Vec<Statement>> {
    let mut mended = refit(statements, labels, desk).unwrap_or_else(|| statements.to_vec());
    for statement in &mut mended {
        if let Some(call) = Call::of(statement, desk.manifest)
            .and_then(|call| conversion(&call, desk).or_else(|| for_frames(call, desk)))
        {
            *statement = call.statement();
        }
    }
    let lines = |statements: &[Statement]| statements.iter().map(Statement::to_string).collect::<Vec<_>>();
    (lines(&mended) != lines(statements)).then_some(mended)
}

/// The same figure, by the steps that its files need now.
fn refit(statements: &[Statement], labels: Labels<'_>, desk: &Desk<'_>) -> Option<Vec<Statement>> {
    let mut figure = Figure::of(statements, desk)?;
    let dataset = desk.dataset(&figure.sources)?;
    let variable = figure.variable(&dataset)?;
    if let Labels::ForAnother(saved) = labels {
        match_units(&mut figure, variable);
        match Figure::of(saved, desk).filter(|saved| desk.dataset(&saved.sources).is_some()) {
            Some(saved) => drop(figure.keep_scale(&saved, desk)),
            // The recipe's own file is gone, so only the numbers tell what the range is in.
            None if figure.selection.units.is_none() && figure.units_of_range(variable, None).is_some() => {
                figure.drop_range()
            }
            None => {}
        }
    }
    let steps = steps::steps(&mut figure, desk).ok().filter(|steps| steps.dropped.is_empty())?;
    Some([steps.statements, figure.after].concat())
}

/// Makes the values and the units on their label agree. The values are converted where they can be, since a range that
/// the figure has is in the label's units too. Otherwise the label gives way.
fn match_units(figure: &mut Figure, variable: &Variable) {
    let text = |option: &str| figure.style.get(option)?.first().cloned();
    let on_axis = || {
        let label = text("--ylabel")?;
        let (title, units) = label.strip_suffix(')')?.rsplit_once(" (")?;
        (title == variable.title() || units::word(units).is_some()).then(|| ("--ylabel", units.to_owned()))
    };
    let Some((option, stated)) = text("--units").map(|units| ("--units", units)).or_else(on_axis) else { return };
    if figure.selection.units.is_some() || variable.units.is_empty() || stated == variable.units {
        return;
    }
    match units::change(&variable.units, &stated) {
        Ok(change) if (change.factor, change.offset) == (1.0, 0.0) => {}
        Ok(_) => figure.selection.units = units::word(&stated).map(str::to_owned),
        Err(_) => {
            figure.style.shift_remove(option);
            // A label that is no known unit may only be another spelling.
            if units::word(&stated).is_some() {
                figure.drop_range();
            }
        }
    }
}

/// A subset of everything, in place of a conversion that would fail or lose variables.
fn conversion(call: &Call, desk: &Desk<'_>) -> Option<Call> {
    let (format, file) = call.positionals.split_last().filter(|_| call.path == "process convert-format")?;
    let sources = call.options.get("--inputs").map_or(file, Vec::as_slice);
    let mut subset = Call { positionals: sources.to_vec(), options: call.options.clone(), ..Call::new("data subset") };
    subset.options.shift_remove("--inputs");
    let fits = subset.options.keys().all(|option| ["--var", "--output", "--output-dir"].contains(&option.as_str()));
    (fits && format.text() == "netcdf" && desk.dataset(sources)?.is_mixed()).then_some(subset)
}

fn for_frames(mut call: Call, desk: &Desk<'_>) -> Option<Call> {
    let option = [("visualize compose-video", "--frames"), ("process scan-frames", "--frames-dir")]
        .into_iter()
        .find(|(path, _)| *path == call.path);
    let Ok(Contents::Frames(frames)) = desk.workspace.contents(&call.options.get(option?.1)?.first()?.text()) else {
        return None;
    };
    let wanted = match &frames.timing {
        _ if call.has("--glob") || call.has("--pattern") => return None,
        // The toolkit takes every file that is of the first one's type.
        _ if call.has("--frames") => [
            ("--size", frames.video_size().filter(|_| !call.has("--preset"))),
            ("--glob", frames.stray.as_ref().map(|_| format!("*.{}", frames.extension()))),
        ],
        Some(timing) => [
            ("--datetime-format", Some(timing.datetime_format.clone())),
            ("--period-seconds", timing.period_seconds.map(|it| it.to_string())),
        ],
        None => return None,
    };
    let lacking: Vec<_> = wanted.into_iter().filter(|(option, value)| value.is_some() && !call.has(option)).collect();
    let output = call.options.shift_remove_entry("--output");
    lacking.iter().for_each(|(option, value)| call.offer(option, value.as_ref()));
    call.options.extend(output);
    (!lacking.is_empty()).then_some(call)
}
