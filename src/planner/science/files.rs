//! The files that a request names: the data to read, and where the results go.

use super::words::{self, Words};
use super::{Desk, span};
use crate::data::{self, has_extension};
use crate::manifest::formats;
use crate::plan::{Doubt, Topic};
use crate::syntax::{self, Word};
use crate::text::terms;

#[derive(Default)]
pub(super) struct Files {
    pub(super) sources: Vec<Word>,
    pub(super) subset: Option<String>,
    pub(super) picture: Option<String>,
    pub(super) folder: Option<String>,
    pub(super) video: Option<String>,
    /// A name that is not there, with the one that is read in its place.
    pub(super) slips: Vec<(String, String)>,
    pub(super) notes: Vec<String>,
    pub(super) doubts: Vec<Doubt>,
}

impl Files {
    pub(super) fn names_any(&self) -> bool {
        !self.sources.is_empty()
            || [&self.subset, &self.picture, &self.folder, &self.video].iter().any(|it| it.is_some())
    }

    /// Reads the name at `at` as the end of a span, if it is a file that follows the last source in that way.
    fn end_span(&mut self, words: &mut Words, at: usize, desk: &Desk<'_>) -> Option<()> {
        let (first, last) = (self.sources.last()?.text(), words.all[at].text.clone());
        let joint = at.checked_sub(if at > 1 && words.before(at - 1) == "up" { 2 } else { 1 })?;
        let is_joined = words::is(words.before(at), "until")
            || words.before(at) == "and" && words.before(joint.checked_sub(1)?) == "between";
        let is_data = |name: &str| desk.workspace.resolve(name).is_file() && desk.workspace.source(name).is_ok();
        let follows = is_joined && words.all[joint.checked_sub(1)?].text == first;
        let is_result = says_save(words, at) && !span::are_siblings(&first, &last);
        let are_alike = first != last && data::is_netcdf(&first) == data::is_netcdf(&last);
        if !follows || is_result || !are_alike || !is_data(&first) || !is_data(&last) {
            return None;
        }
        words.claim(joint..at + 1, "the data");
        let way_out =
            if data::is_netcdf(&last) { format!("; say \"save as {last}\" to replace it") } else { String::new() };
        let Some(span) = span::between(&first, &last, desk) else {
            let note =
                format!("the names do not tell which files lie between {first} and {last}, so only those are read");
            self.doubts.push(Doubt::guess(Topic::Source, note + &way_out));
            self.sources.push(Word::path(&last));
            return Some(());
        };
        let note = format!("{first} to {last} is taken for {} files", span.files.len());
        match span.is_clear && !says_save(words, at) {
            true => self.notes.push(note),
            false => self.doubts.push(Doubt::guess(Topic::Source, note + &way_out)),
        }
        self.sources.pop();
        self.sources.extend(span.files.iter().map(|name| Word::path(name)));
        Some(())
    }

    /// A little word such as "to" is not enough to replace a data file, nor to make a result of the end of a span.
    fn check_subset(&mut self, words: &Words, at: usize, desk: &Desk<'_>) {
        let name = &words.all[at].text;
        let is_sibling = self.sources.last().is_some_and(|first| span::are_siblings(&first.text(), name));
        let note = match desk.workspace.has(name) {
            _ if says_save(words, at) => return,
            true => replacing(name),
            false if is_sibling && words.before(at) == "to" => {
                format!("{name} does not exist, so it is taken for the result")
            }
            false => return,
        };
        self.doubts.push(Doubt::guess(Topic::Other, note));
    }
}

/// What to say of a data file that would be replaced, though the request does not say to save anything.
pub(super) fn replacing(name: &str) -> String {
    format!("{name} holds data, and is taken for the result; say \"save as {name}\" if that is meant")
}

/// Whether the file at `at` is among the data, as in "a.nc and b.nc" and not in "a.nc like b.nc". `last` is the place of the
/// one before.
fn is_listed(words: &Words, at: usize, last: Option<usize>) -> bool {
    let governing = words.governing(at);
    let Some(last) = last else {
        return !words::is(governing, "comparing") || words.before(at - 1) == "would" || words.before(at - 1) == "i'd";
    };
    let goes_on = (last + 1..at).any(|at| words.phrase_at(at, "listing").is_some() || words.all[at - 1].ends_clause);
    let follows_cue =
        (last + 1..at).any(|cue| words.phrase_at(cue, "listing").is_some_and(|end| words.past(end, &["the"]) == at));
    last + 1 == at || follows_cue || goes_on && ["from", "in", "of", "for", "file"].contains(&governing)
}

pub(super) fn says_save(words: &Words, before: usize) -> bool {
    (0..before).any(|at| words::is(words.at(at), "saving") && !["model", "forecast"].contains(&words.before(at)))
}

pub(super) fn read(words: &mut Words, desk: &Desk<'_>) -> Files {
    let (mut files, mut last_source) = (Files::default(), None);
    for at in 0..words.len() {
        let name = words.all[at].text.clone();
        if words.all[at].is_claimed || formats::scheme(&name).is_some() {
            continue;
        } else if files.end_span(words, at, desk).is_some() {
            last_source = Some(at);
            continue;
        }
        let before = words.before(at);
        let (path, is_target) = (desk.workspace.resolve(&name), words::is(before, "into"));
        if has_extension(&name, &["gif"]) && is_target {
            // Only its format matters, which is among the things that cannot be made.
            (words.all[at].text, words.all[at].lower) = ("GIF".to_owned(), "gif".to_owned());
            continue;
        }
        if data::is_table(&name) && is_target && !files.sources.is_empty() && (says_save(words, at) || !path.exists()) {
            words.pass(at..at + 1);
            files.doubts.push(Doubt::unmet(Topic::Other, name, "the toolkit cannot write the data as a table"));
            continue;
        }
        let looks_like_path = name.contains(['.', '/']) && data::units::word(&name).is_none();
        let is_backdrop = ["over", "basemap", "background", "legend"]
            .iter()
            .any(|it| *it == before || at > 1 && *it == words.before(at - 1));
        let place = if has_extension(&name, &["png", "jpg", "jpeg", "svg", "pdf", "html"])
            && !is_backdrop
            && (is_target || !path.exists())
        {
            &mut files.picture
        } else if has_extension(&name, &["mp4"]) && (is_target || !path.exists() && !["of", "from"].contains(&before)) {
            &mut files.video
        } else if data::is_netcdf(&name) && is_target && (!path.exists() || !files.sources.is_empty() || before == "as")
        {
            files.check_subset(words, at, desk);
            &mut files.subset
        } else if let Some(source) = source(&name, looks_like_path, before, desk, &mut files.slips) {
            if is_listed(words, at, last_source) {
                words.claim(at..at + 1, "the data");
                files.sources.push(source);
                last_source = Some(at);
            } else {
                let note = format!("{name} is not read; join it to the other files with \"and\" if it should be");
                words.pass(at..at + 1);
                files.doubts.push(Doubt::unmet(Topic::Source, name, note));
            }
            continue;
        } else if name.ends_with('/')
            && (is_target || !["from", "of"].contains(&before) && !path.exists() && !words.has("frames"))
            || path.is_dir() && ["into", "to"].contains(&before)
            || ["folder", "directory"].contains(&before) && !terms::is_stop_word(&name)
        {
            &mut files.folder
        } else {
            continue;
        };
        if place.is_none() {
            *place = Some(name);
            words.claim(at..at + 1, "the result");
        }
    }
    files
}

fn source(
    name: &str,
    looks_like_path: bool,
    before: &str,
    desk: &Desk<'_>,
    slips: &mut Vec<(String, String)>,
) -> Option<Word> {
    let path = desk.workspace.resolve(name);
    let is_data =
        |name: &str| data::is_gridded(name) || data::is_table(name) || has_extension(name, &["npy", "tif", "tiff"]);
    if name.contains(['*', '?']) && !path.exists() {
        let pattern = syntax::parse(&name.replace(' ', "\\ ")).pop()?.commands.pop()?.words.pop()?;
        return (is_data(name) || desk.dataset(std::slice::from_ref(&pattern)).is_some()).then_some(pattern);
    } else if let Some(near) = is_data(name).then(|| data::near_name(name, &path)).flatten() {
        slips.push((name.to_owned(), near.clone()));
        return Some(Word::path(&near));
    }
    let is_folder_of_data = || {
        let is_plain_word =
            !looks_like_path && (terms::is_stop_word(name) || words::is(name, "filler") || words::is(name, "draw"));
        before != "into"
            && (!is_plain_word || ["in", "from", "for"].contains(&before))
            && !data::datasets_in(&path).is_empty()
    };
    let word = Word::path(&if name.starts_with('-') { format!("./{name}") } else { name.to_owned() });
    (is_data(name) || is_folder_of_data() || looks_like_path && desk.workspace.source(name).is_ok()).then_some(word)
}

/// Whether the request is about something else than data: an address, a folder of pictures, or any other file.
pub(super) fn names_other(words: &Words, desk: &Desk<'_>) -> bool {
    (0..words.len()).filter(|&at| !words.at(at).is_empty()).any(|at| {
        let name = &words.all[at].text;
        let has_ending = formats::extension(name).is_some_and(|it| it.starts_with(char::is_alphabetic));
        let is_backdrop = has_extension(name, &["png", "jpg", "jpeg", "json"]) && words.has("backdrop");
        let is_there = ["from", "in", "of"].contains(&words.before(at)) && desk.workspace.has(name);
        (name.contains('/') && data::units::word(name).is_none() || has_ending || is_there) && !is_backdrop
    })
}

/// The data files in the working folder that a word calls by the start of their name, as "HRRR" calls `hrrr.t00z.grib2`.
pub(super) fn called(words: &mut Words, desk: &Desk<'_>) -> Vec<String> {
    let names = data::datasets_in(desk.workspace.folder());
    for at in 0..words.len() {
        let word = words.at(at);
        let is_called =
            |name: &&String| name.to_lowercase().strip_prefix(word).is_some_and(|rest| rest.starts_with(['.', '_']));
        let mut called: Vec<_> =
            names.iter().filter(is_called).filter(|name| desk.workspace.source(name).is_ok()).cloned().collect();
        // `hrrr.nc` beside `hrrr.grib2` is a conversion of it.
        called.sort_by_key(|name| (data::cut::stem(name).to_owned(), data::is_netcdf(name)));
        called.dedup_by_key(|name| data::cut::stem(name).to_owned());
        if !called.is_empty()
            && word.len() > 2
            && !terms::is_stop_word(word)
            && !words::is(word, "draw")
            && !words::is(word, "subset")
        {
            words.claim(at..at + 1, "the data");
            return called;
        }
    }
    Vec::new()
}
