//! Quotes lines of the code, which the graph itself does not hold.
//!
//! Invariant: a line is quoted only from a file that still has the digest that was learned. So it is the line that the
//! graph means, and a graph that came with a checkout cannot make an answer show another file.

use rusqlite::OptionalExtension;
use serde::Serialize;

use super::Graph;
use crate::graph::outline::Item;
use crate::graph::{Result, scan, store};
use crate::text::display::shorten;
use crate::text::redact::Secrets;

const LINE_CHARACTERS: usize = 200;

#[derive(Debug, Serialize)]
pub(super) struct Quote {
    /// `path:line`, from the working folder.
    #[serde(skip)]
    place: String,
    /// Absent where the file has changed since it was learned.
    text: Option<String>,
}

/// Holds one file at a time, so ask in the order of files.
pub(super) struct Lines<'g> {
    graph: &'g Graph,
    path: String,
    lines: Vec<String>,
}

impl Quote {
    /// The form in which compilers and grep name a line, and which editors follow.
    pub fn item(&self) -> Item {
        Item::line(format_args!("{}: {}", self.place, self.text.as_deref().unwrap_or("(changed since it was learned)")))
    }
}

impl Graph {
    pub(super) fn lines(&self) -> Lines<'_> {
        Lines { graph: self, path: String::new(), lines: Vec::new() }
    }
}

impl Lines<'_> {
    pub fn quote(&mut self, path: &str, line: u32) -> Result<Quote> {
        if self.path != path {
            let mut statement = self.graph.connection.prepare_cached("SELECT digest FROM files WHERE path = ?")?;
            let learned: Option<String> = statement.query_row([path], |row| row.get(0)).optional()?;
            let text = scan::read(&self.graph.root.join(path));
            let text = if learned == Some(store::digest(&text)) { text.unwrap_or_default() } else { String::new() };
            (self.path, self.lines) = (path.to_owned(), text.lines().map(str::to_owned).collect());
        }
        let text = self.lines.get((line as usize).wrapping_sub(1));
        let text =
            text.map(|text| shorten(&Secrets::default().mask_code(text.trim()), LINE_CHARACTERS).replace('\t', " "));
        Ok(Quote { place: format!("{}:{line}", relative(&self.graph.here, path)), text })
    }
}

/// `path` as seen from `folder`. Both start at the root.
fn relative(folder: &str, path: &str) -> String {
    let folders: Vec<_> = folder.split('/').filter(|part| !part.is_empty()).collect();
    let shared = folders.iter().zip(path.split('/')).take_while(|(folder, part)| *folder == part).count();
    "../".repeat(folders.len() - shared) + &path.split('/').skip(shared).collect::<Vec<_>>().join("/")
}
