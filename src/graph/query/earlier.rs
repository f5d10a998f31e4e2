//! The code as it was before a diff, for finding the users of what the diff removes.

use std::collections::BTreeMap;
use std::io;

use super::Graph;
use crate::graph::facts::Facts;
use crate::graph::learn::STACK_BYTES;
use crate::graph::link::{Source, Target, link};
use crate::graph::project::Project;
use crate::graph::{EdgeKind, Error, Language, Result, lang, scan, store};

/// A line that referred to a definition.
pub(super) struct Mention {
    pub path: String,
    pub line: u32,
    pub kind: EdgeKind,
    pub guess: bool,
    /// What the caller knows the definition by.
    pub target: u32,
}

impl Graph {
    /// Runs `work` on a stack that is deep enough to parse and link on.
    pub(super) fn with_room<T: Send>(&self, work: impl FnOnce() -> T + Send) -> Result<T> {
        let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
        Ok(pool.map_err(|error| Error::file("read", &self.root)(io::Error::other(error)))?.install(work))
    }

    /// Links the project with the `earlier` facts in place of those files' own (`None`: there was no such file), and
    /// returns the mentions of the `wanted` definitions, which are keyed by path and index.
    pub(super) fn earlier_mentions(
        &self,
        mut earlier: BTreeMap<String, Option<Facts>>,
        wanted: &BTreeMap<(&str, u32), u32>,
    ) -> Result<Vec<Mention>> {
        let name = self.root.file_name().unwrap_or_default().to_string_lossy();
        let is_reusable = store::reusable_files(&self.connection, &name)?.is_some();
        let (mut project, mut unread) = (Project::new(&name), Vec::new());
        for record in store::files(&self.connection)?.into_iter().filter(|record| record.skipped.is_none()) {
            let (content, checksum) = store::content(&self.connection, &record.path)?;
            match Language::of(&record.path) {
                None => project.read(&record.path, &String::from_utf8_lossy(&content)),
                Some(_) if earlier.contains_key(&record.path) => {}
                Some(language) => {
                    let is_sound = is_reusable && store::checksum(&content) == checksum;
                    match is_sound.then(|| postcard::from_bytes(&content).ok()).flatten() {
                        Some(facts) => drop(earlier.insert(record.path, Some(facts))),
                        None => unread.push((self.root.join(&record.path), record.path, language)),
                    }
                }
            }
        }
        self.with_room(|| {
            for (file, path, language) in unread {
                let facts = scan::read(&file).ok().and_then(|text| lang::extract(&path, language, &text).ok());
                earlier.insert(path, facts);
            }
            let sources = earlier.iter().filter_map(|(path, facts)| {
                Some(Source { path, language: Language::of(path)?, facts: facts.as_ref()? })
            });
            let sources: Vec<_> = sources.collect();
            let linked = link(&sources, &project);
            let edges = linked
                .iter()
                .zip(&sources)
                .flat_map(|(file, source)| file.edges.iter().map(move |edge| (source, edge)));
            let mentions = edges.filter_map(|(source, edge)| {
                let Target::Own(to) = edge.to else { return None };
                let target = *wanted.get(&(sources[to.file as usize].path, to.def))?;
                Some(Mention {
                    path: source.path.to_owned(),
                    line: edge.line,
                    kind: edge.kind,
                    guess: edge.guess,
                    target,
                })
            });
            mentions.collect()
        })
    }
}
