//! Finds the completion scripts that were installed for a program.

use super::Program;
use crate::manifest::import::prose::{Page, completions};
use crate::manifest::shipped;
use crate::sys::files;

/// Below `share`, with `*` for the program's name.
const PLACES: [&str; 6] = [
    "fish/vendor_completions.d/*.fish",
    "zsh/vendor-completions/_*",
    "zsh/site-functions/_*",
    "bash-completion/completions/*",
    "bash-completion/completions/*.bash",
    "fish/completions/*.fish",
];
const SIZE_LIMIT: u64 = 2 << 20;

pub(super) fn read(program: &Program) -> Page {
    let mut page = Page::default();
    for prefix in super::manuals::prefixes(&program.file) {
        let paths = PLACES.map(|place| prefix.join("share").join(place.replace('*', &program.name)));
        let scripts = paths.iter().filter_map(|path| files::read_text(path, SIZE_LIMIT).ok());
        scripts.for_each(|script| completions::read(&script, &program.name, &mut page));
    }
    // An overlay states the effects of the options that its writer could see.
    if shipped::has(&program.name) {
        page.options.clear();
    }
    page
}
