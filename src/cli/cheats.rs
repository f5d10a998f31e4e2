//! The user's own tldr pages and navi cheat sheets, as examples.

use std::path::PathBuf;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Context;
use crate::planner::Cheat;
use crate::sys::files;

const SIZE_LIMIT: u64 = 1 << 20;
const SHEET_LIMIT: usize = 2000;
const PLATFORM: &str = if cfg!(target_os = "macos") { "osx" } else { std::env::consts::OS };
/// Below the cache folder: tealdeer's places, new and old, then the Python client's.
const PAGES: [&str; 4] = ["tealdeer/tldr-pages/pages.en", "tealdeer/tldr-pages/pages", "tldr/pages", "tldr/pages.en"];
const TLDR: &str = "tldr-pages (CC BY 4.0)";

fn page_folders(context: &Context) -> Vec<PathBuf> {
    let caches = directories::BaseDirs::new().map(|folders| folders.cache_dir().to_owned());
    let caches = caches.into_iter().chain([context.home.join(".cache")]);
    let roots = caches.flat_map(|cache| PAGES.map(|pages| cache.join(pages)));
    roots.flat_map(|root| [PLATFORM, "common"].map(|platform| root.join(platform))).filter(|it| it.is_dir()).collect()
}

fn sheet_folder() -> Option<PathBuf> {
    directories::BaseDirs::new().map(|folders| folders.data_dir().join("navi/cheats")).filter(|it| it.is_dir())
}

pub(super) fn are_present(context: &Context) -> bool {
    sheet_folder().is_some() || !page_folders(context).is_empty()
}

/// The tldr pages of these commands, such as `tar` or `git commit`, and every entry of the navi sheets.
pub(super) fn about(commands: &[String], context: &Context) -> Vec<Cheat> {
    let folders = page_folders(context);
    let page = |command: &String| {
        let name = format!("{}.md", command.replace([' ', '/'], "-"));
        folders.iter().find_map(|folder| files::read_text(&folder.join(&name), SIZE_LIMIT).ok())
    };
    let mut cheats: Vec<_> = commands.iter().filter_map(page).flat_map(|text| read_page(&text)).collect();
    let pattern = sheet_folder().map(|it| format!("{}/**/*.cheat", glob::Pattern::escape(&it.to_string_lossy())));
    for path in pattern.iter().flat_map(|pattern| glob::glob(pattern)).flatten().flatten().take(SHEET_LIMIT) {
        let source = format!("the navi sheet {}", path.file_name().unwrap_or_default().display());
        cheats.extend(read_sheet(&files::read_text(&path, SIZE_LIMIT).unwrap_or_default(), &source));
    }
    cheats
}

fn read_page(text: &str) -> Vec<Cheat> {
    let (mut cheats, mut task) = (Vec::new(), None);
    for row in crate::text::without_bom(text).lines().map(str::trim) {
        if let Some(words) = row.strip_prefix("- ") {
            // Brackets mark the letters that an option is named after.
            task = Some(words.trim_end_matches(':').replace(['[', ']'], ""));
        } else if let Some(line) = row.strip_prefix('`').and_then(|row| row.strip_suffix('`')) {
            cheats.extend(task.take().map(|task| Cheat {
                task,
                line: with_placeholders(line),
                source: TLDR.to_owned(),
            }));
        }
    }
    cheats
}

/// `{{[-r|--recursive]}}` becomes the long spelling, and `{{path/to/file}}` becomes `<file>`.
fn with_placeholders(line: &str) -> String {
    static BRACES: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{\{(.*?)\}\}").expect("a valid pattern"));
    let replace = |found: &Captures<'_>| match found[1].strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
        Some(spellings) if spellings.contains('|') => spellings.rsplit('|').next().unwrap_or_default().to_owned(),
        _ => {
            let first = found[1].split([' ', '|']).next().unwrap_or_default();
            let name = first.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
            let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
            let name = name.trim_matches('-');
            format!("<{}>", if name.starts_with(char::is_alphabetic) { name } else { "value" })
        }
    };
    BRACES.replace_all(line, replace).into_owned()
}

/// A variable's `$` row holds a command that lists its values, and is never run.
fn read_sheet(text: &str, source: &str) -> Vec<Cheat> {
    let (mut cheats, mut is_open) = (Vec::<Cheat>::new(), false);
    for row in crate::text::without_bom(text).lines().map(str::trim) {
        if let Some(task) = row.strip_prefix('#') {
            cheats.push(Cheat { task: task.trim().to_owned(), line: String::new(), source: source.to_owned() });
            is_open = true;
        } else if row.starts_with(['%', '$', '@']) {
            is_open = false;
        } else if let Some(cheat) = cheats.last_mut().filter(|_| is_open && !row.is_empty() && !row.starts_with(';')) {
            cheat.line.extend([if cheat.line.is_empty() { "" } else { "\n" }, row]);
        }
    }
    cheats.retain(|cheat| !cheat.line.is_empty());
    cheats
}
