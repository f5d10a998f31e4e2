//! "save this as daily" and "do daily for day2.grib2".

use crate::plan::Workspace;
use crate::syntax::{self, Word, words};

pub(super) struct Call {
    pub(super) name: String,
    pub(super) files: Vec<Word>,
    pub(super) unused: Vec<String>,
}

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// The name in "save this as daily". "save it as final.png" and "save it as png" are about the picture.
pub(crate) fn name_to_save(request: &str) -> Option<&str> {
    let words: Vec<_> = request.trim_end_matches(['.', '!']).split_whitespace().collect();
    let words = words.strip_prefix(&["please"]).unwrap_or(&words);
    let [verb, between @ .., marker, name] = words.strip_suffix(&["please"]).unwrap_or(words) else { return None };
    let name = name.trim_matches(['"', '\'', '`', ',']);
    let is_frame =
        |word: &&str| is_among(word, "this that it these those the a as last steps commands plan recipe workflow");
    let is_format =
        is_among(name, "png jpg jpeg svg pdf gif mp4 html csv json netcdf nc geotiff tif tiff video well is recipe");
    let fits = is_among(verb, "save keep remember store")
        && is_among(marker, "as called named recipe")
        && between.iter().all(is_frame);
    (fits && !is_format && !name.contains(['.', '/'])).then_some(name)
}

pub(super) fn call(request: &str, workspace: &Workspace, is_saved: impl Fn(&str) -> bool) -> Option<Call> {
    let pieces = words::of_prose(request);
    let words: Vec<_> = pieces.iter().map(|piece| piece.text.trim_end_matches([',', '.', '!', '?'])).collect();
    let at = words
        .iter()
        .position(|word| !is_among(word, "please now then do run rerun apply repeat use the my saved recipe"))?;
    let goes_on =
        words.get(at + 1).is_none_or(|next| is_among(next, "for on with to again recipe") || workspace.has(next));
    if !goes_on || !is_saved(words[at]) {
        return None;
    }
    let mut call = Call { name: words[at].to_owned(), files: Vec::new(), unused: Vec::new() };
    for word in words[at + 1..].iter().filter(|word| {
        !is_among(word, "for on with to in of and again recipe the all each every file files folder please ")
    }) {
        let pattern = || syntax::parse(word).pop()?.commands.pop()?.words.pop().filter(|_| word.contains(['*', '?']));
        match word.contains(['.', '/', '*']) || workspace.has(word) {
            true => call.files.push(pattern().unwrap_or_else(|| Word::path(word))),
            false => call.unused.push(word.to_string()),
        }
    }
    Some(call)
}
