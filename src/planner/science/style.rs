//! Reading how a picture is to look. The common wishes are read here, and the rest by the planner for options.

use std::ops::Range;

use indexmap::IndexMap;

use super::part::{pair, starts_time};
use super::words::{self, Words};
use crate::data::{number, units};
use crate::manifest::Manifest;
use crate::text::terms;

/// Options by name, each with its values. `None` takes the option away.
pub(super) type Changes = IndexMap<String, Option<Vec<String>>>;

/// Marks the wish to reverse whatever colour map is in use.
pub(super) const REVERSE: &str = "reverse";
/// Marks the wish to multiply whatever frame rate is in use.
pub(super) const PACE: &str = "pace";
/// Marks the wish for contours that lie this far apart.
pub(super) const INTERVAL: &str = "interval";
/// What is wanted or denied, and the option that says so.
pub(super) const SWITCHES: [(&str, &str); 4] =
    [("colorbar", "--colorbar"), ("filled", "--filled"), ("coastline", "--no-coastline"), ("borders", "--no-borders")];

fn set(changes: &mut Changes, words: &mut Words, span: Range<usize>, option: &str, value: impl ToString) {
    words.claim(span, option);
    changes.insert(option.to_owned(), Some(vec![value.to_string()]));
}

/// Titles and labels, whose words must not be read as anything else.
pub(super) fn texts(words: &mut Words, changes: &mut Changes) {
    for meaning in ["title", "label"] {
        let Some(cue) = words.find(meaning).filter(|cue| !["x", "y", "axis"].contains(&words.before(cue.start))) else {
            continue;
        };
        let start = words.past(cue.end, &["it", "of", "to", "as", "reading", "saying", "is", "="]);
        let is_end = |&at: &usize| {
            let word = &words.all[at];
            words.all[at - 1].ends_clause
                || word.is_claimed
                || word.text.contains(['.', '/'])
                || ["and", "with", "without", "from", "to", "then", "as"].contains(&&*word.lower)
        };
        let is_quoted = words.all.get(start).is_some_and(|word| word.is_quoted);
        let end = if is_quoted { start + 1 } else { (start..words.len()).find(is_end).unwrap_or(words.len()) };
        if denial(words, cue.start).is_some() {
            switch(words, meaning);
            changes.insert(format!("--{meaning}"), None);
        } else if start < end && !["x", "y", "the"].contains(&words.at(start)) {
            let text = words.text(start..end);
            set(changes, words, cue.start..end, &format!("--{meaning}"), text);
        }
    }
}

/// Gives the units of a range, if it names any.
pub(super) fn read(words: &mut Words, manifest: &Manifest, changes: &mut Changes) -> Option<String> {
    // In "no coastlines or borders" the first is denied before the second looks back at it.
    let mut switches = SWITCHES;
    switches.sort_by_key(|(meaning, _)| words.find(meaning).map(|span| span.start));
    let (mut denied_until, mut is_exclusive) = (None, false);
    for (meaning, option) in switches {
        // A legend in a file of its own is another option.
        let Some(span) = words.find(meaning).filter(|span| {
            words.at(span.start) != "legend"
                || !words.at(words.past(span.end, &["to", "as", "in", "file"])).contains('.')
        }) else {
            continue;
        };
        let goes_on = denied_until.is_some_and(|end| words.past(end, &["or", "and", "the"]) == span.start)
            && meaning != "colorbar";
        let is_wanted = switch(words, meaning) && !goes_on;
        is_exclusive |= is_wanted && option.starts_with("--no-") && take_only(words, &span);
        denied_until = (!is_wanted).then_some(span.end);
        changes.insert(option.to_owned(), (is_wanted != option.starts_with("--no-")).then(Vec::new));
    }
    for option in ["--no-coastline", "--no-borders"].into_iter().filter(|_| is_exclusive) {
        changes.entry(option.to_owned()).or_insert(Some(Vec::new()));
    }
    for (meaning, factor) in [("slower", "0.5"), ("faster", "2")] {
        if words.take(meaning) {
            changes.insert(PACE.to_owned(), Some(vec![factor.to_owned()]));
        }
    }
    let units = range(words, changes);
    colours(words, manifest, changes);
    for (meaning, option) in [("dpi", "--dpi"), ("width", "--width"), ("height", "--height")] {
        let Some(cue) = words.find(meaning) else { continue };
        let after = Some(words.past(cue.end, &["of", "to", "="])).filter(|_| words.at(cue.start) == meaning);
        let count = |at: usize| Some((at, words.at(at).trim_end_matches("px").parse::<u32>().ok()?));
        if let Some((at, count)) = cue.start.checked_sub(1).and_then(count).or(after.and_then(count)) {
            set(changes, words, at.min(cue.start)..cue.end.max(at + 1), option, count);
        }
    }
    for at in 0..words.len() {
        let size = words
            .at(at)
            .split_once('x')
            .and_then(|(wide, high)| Some((wide.parse::<u32>().ok()?, high.parse::<u32>().ok()?)));
        if let Some((width, height)) = size {
            set(changes, words, at..at + 1, "--width", width);
            changes.insert("--height".to_owned(), Some(vec![height.to_string()]));
        } else if let Some((rate, end)) = words.number(at).zip(words.phrase_at(at + 1, "fps")) {
            set(changes, words, at..end, "--fps", rate);
        } else if let Some(Ok(rate)) = words.at(at).strip_suffix("fps").map(str::parse::<u32>) {
            set(changes, words, at..at + 1, "--fps", rate);
        } else if let (Ok(count), "levels" | "contours") =
            (words.at(at).parse::<u8>(), words.at(words.past(at + 1, &["contour"])))
        {
            let end = words.past(at + 1, &["contour"]);
            set(changes, words, at..end + usize::from(words.at(end) == "levels"), "--levels", count);
        }
    }
    units
}

/// Claims the "only" of "borders only" or of "only the borders".
fn take_only(words: &mut Words, span: &Range<usize>) -> bool {
    let before = (span.start.saturating_sub(3)..span.start).find_map(|start| {
        let end = words.phrase_at(start, "only").filter(|end| !words.all[end - 1].ends_clause)?;
        (words.past(end, &["the", "show", "draw", "keep"]) == span.start).then_some(start..end)
    });
    let after = words.phrase_at(span.end, "only").filter(|_| !words.all[span.end - 1].ends_clause);
    before.or(after.map(|end| span.end..end)).map(|only| words.claim(only, "no other lines")).is_some()
}

/// Only contours are spaced by a quantity, as in "every 4 hPa".
pub(super) fn implies_contours(words: &Words) -> bool {
    let gap = words.find("interval").map(|cue| words.past(cue.end, &["of"]));
    gap.is_some_and(|at| words.number(at).is_some() && units::word(words.at(at + 1)).is_some())
}

/// "every 4 hPa" among contours. Gives the units, if it names any.
pub(super) fn interval(words: &mut Words, changes: &mut Changes) -> Option<String> {
    let cue = words.find("interval")?;
    let at = words.past(cue.end, &["of"]);
    let is_time = words.phrase_at(at + 1, "hours").or(words.phrase_at(at + 1, "step")).is_some();
    let gap = words.number(at).filter(|gap| *gap > 0.0 && !is_time)?;
    let unit = units::word(words.at(at + 1));
    set(changes, words, cue.start..at + 1 + usize::from(unit.is_some()), INTERVAL, gap);
    unit.map(str::to_owned)
}

/// The words just before `at` that deny what stands there.
fn denial(words: &Words, at: usize) -> Option<Range<usize>> {
    (at.saturating_sub(3)..at).find_map(|start| {
        let end = words.phrase_at(start, "no")?;
        (words.past(end, &["the", "a", "any"]) == at).then_some(start..end)
    })
}

/// Claims the phrase with this meaning, and tells whether it is wanted or denied.
fn switch(words: &mut Words, meaning: &str) -> bool {
    let Some(span) = words.find(meaning) else { return false };
    let denial = denial(words, span.start).or((words.at(span.end) == "off").then(|| span.end..span.end + 1));
    denial.iter().for_each(|denial| words.pass(denial.clone()));
    // These also name a kind of picture.
    if words.at(span.start) != "contourf" {
        words.claim(span, meaning);
    }
    denial.is_none()
}

/// The words that may stand between a range or a limit and its numbers.
const LITTLE: [&str; 12] = ["from", "of", "to", "between", "go", "run", "be", "is", "at", "=", "it", "the"];

/// The start, the end and the values of "the range 260 to 320".
fn named_range(words: &Words) -> Option<(usize, (usize, Vec<f64>))> {
    (0..words.len()).find_map(|at| Some((at, pair(words, words.past(words.phrase_at(at, "range")?, &LITTLE), false)?)))
}

/// The same of "from 260 to 320".
fn bare_range(words: &Words) -> Option<(usize, (usize, Vec<f64>))> {
    let is_year = |value: &f64| (1800.0..2400.0).contains(value);
    // "from 2020-06", "from 6 to 12 UTC" and "from 850 to 500" are of times and levels.
    let is_of_values = |(start, (end, values)): &(usize, (usize, Vec<f64>))| {
        let is_dated =
            values.iter().all(is_year) || is_year(&values[0]) && words::starts_with_year(words.at(start + 1));
        !is_dated && !starts_time(words, *end) && values.is_sorted()
    };
    let starts = (0..words.len()).filter(|&at| ["from", "between"].contains(&words.at(at)));
    starts.filter_map(|at| Some((at, pair(words, at + 1, false)?))).find(is_of_values)
}

/// The ends of a range that could as well count hours, steps or levels: they are whole, and nothing says what they are.
pub(super) fn vague_range(words: &Words) -> Option<[u16; 2]> {
    let (start, (end, values)) = bare_range(words).filter(|_| named_range(words).is_none())?;
    let is_of_colours = ["colormap", "colorbar", "contour"].iter().any(|it| words::is(words.before(start), it));
    let whole = |value: f64| value.to_string().parse().ok();
    whole(values[0])
        .zip(whole(values[1]))
        .map(Into::into)
        .filter(|_| !is_of_colours && units::word(words.at(end)).is_none())
}

/// What to say of such a range, where it could be of `others`.
pub(super) fn range_in_doubt([low, high]: [u16; 2], others: &str) -> String {
    format!(
        "{low} to {high} is taken for the range of values, and could be {others}; say \"range {low} to {high}\" if that is meant"
    )
}

fn range(words: &mut Words, changes: &mut Changes) -> Option<String> {
    let mut unit = None;
    if let Some((start, (end, values))) = named_range(words).or_else(|| bare_range(words)) {
        unit = units::word(words.at(end)).map(str::to_owned);
        set(changes, words, start..end + usize::from(unit.is_some()), "--vmin", number(values[0].min(values[1])));
        changes.insert("--vmax".to_owned(), Some(vec![number(values[0].max(values[1]))]));
    }
    for (meaning, option) in [("lowest", "--vmin"), ("highest", "--vmax")] {
        let Some(cue) = words.find(meaning) else { continue };
        let at = words.past(cue.end, &LITTLE);
        if let Some(value) = words.number(at) {
            let verb = (cue.start.saturating_sub(2)..cue.start).find(|&verb| {
                words::is(words.at(verb), "moving a limit") && words.past(verb + 1, &["the"]) == cue.start
            });
            let start = verb.filter(|_| words.before(at) == "to").unwrap_or(cue.start);
            set(changes, words, start..at + 1, option, value);
        }
    }
    unit
}

fn colours(words: &mut Words, manifest: &Manifest, changes: &mut Changes) {
    let Some(option) = manifest.command("visualize heatmap").and_then(|command| command.argument("--cmap")) else {
        return;
    };
    let cue = words.find("colormap");
    let named = (0..words.len()).find_map(|at| {
        let (bare, suffix) = words.at(at).strip_suffix("_r").map_or((words.at(at), ""), |bare| (bare, "_r"));
        let (name, phrases) = option.values.iter().find(|(name, _)| name.eq_ignore_ascii_case(bare))?;
        // A name that is also an English word has phrases of its own.
        let is_meant = phrases.is_empty() || cue.is_some() || ["in", "use", "using"].contains(&words.before(at));
        is_meant.then(|| (at, format!("{name}{suffix}")))
    });
    let is_reversed = (named.is_some() || cue.is_some()) && words.take("reversed");
    if let Some((at, name)) = named {
        set(changes, words, at..at + 1, "--cmap", name);
    } else if !is_reversed {
        return;
    }
    words.take("colormap");
    if is_reversed {
        changes.insert(REVERSE.to_owned(), Some(Vec::new()));
    }
}

/// The phrases that ask for what the toolkit cannot do, each with a sentence that says so.
pub(super) fn impossible(words: &mut Words, among: impl Fn(&str) -> bool) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for meaning in words::meanings("cannot ").filter(|meaning| among(meaning)) {
        while let Some(span) = words.find(meaning) {
            let phrase =
                words.all[span.clone()].iter().map(|word| &word.text).filter(|word| !terms::is_stop_word(word));
            found.push((phrase.cloned().collect::<Vec<_>>().join(" "), format!("the toolkit {meaning}")));
            words.pass(span);
        }
    }
    found
}
