//! Finds and reads the man pages of a program.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::manifest::import::prose::man;

/// OpenSSL and Perl give their pages endings of their own.
const ENDINGS: [&str; 6] = ["", ".gz", "ssl", "ssl.gz", "p", "p.gz"];
const SECTIONS: [&str; 3] = ["1", "8", "6"];
const SIZE_LIMIT: u64 = 4 << 20;
/// Licences and macros come before a page's NAME section.
const NAME_LIMIT: u64 = 8 << 10;

/// The folder that holds a program's pages.
#[derive(Debug)]
pub(super) struct Manuals {
    root: PathBuf,
    /// The pages were not installed with this copy of the program.
    pub(super) is_foreign: bool,
}

impl Manuals {
    /// Looks beside the program's own folder, then in `chosen`, then in `others`.
    pub(super) fn find(name: &str, program: &Path, chosen: &[PathBuf], others: &[PathBuf]) -> Option<Self> {
        let beside = prefixes(program).into_iter().flat_map(|it| ["share/man", "man"].map(|folder| it.join(folder)));
        let own = beside.chain(chosen.iter().cloned()).map(|root| Self { root, is_foreign: false });
        let foreign = others.iter().map(|root| Self { root: root.clone(), is_foreign: true });
        own.chain(foreign).find(|manuals| manuals.root.is_dir() && manuals.file(name).is_some())
    }

    pub(super) fn folders(&self) -> impl Iterator<Item = PathBuf> {
        SECTIONS.iter().map(|section| self.root.join(format!("man{section}")))
    }

    /// The file of a page, such as `git-remote`.
    pub(super) fn file(&self, page: &str) -> Option<PathBuf> {
        let names =
            SECTIONS.iter().flat_map(|section| ENDINGS.map(|suffix| format!("man{section}/{page}.{section}{suffix}")));
        names.map(|name| self.root.join(name)).find(|path| path.is_file())
    }

    /// The words that follow `name-` in the names of pages, such as `remote` for `git-remote`.
    pub(super) fn below(&self, name: &str) -> Vec<String> {
        let prefix = format!("{name}-");
        let files = self.folders().flat_map(|folder| folder.read_dir()).flatten();
        let word = |file: std::fs::DirEntry| {
            Some(file.file_name().to_str()?.strip_prefix(&prefix)?.split('.').next()?.to_owned())
        };
        let mut words: Vec<_> = files.flatten().filter_map(word).collect();
        words.sort();
        words
    }

    /// The line under the page's NAME heading. Only the page's start is read.
    pub(super) fn summary(&self, page: &str) -> Option<String> {
        let source = self.read_start(page, NAME_LIMIT)?;
        let is_heading = |line: &str| line.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(".sh"));
        let mut lines = source.lines().skip_while(|line| !is_heading(line));
        let section: Vec<_> = lines.next().into_iter().chain(lines.take_while(|line| !is_heading(line))).collect();
        Some(man::parse(&section.join("\n"), page).summary)
    }

    /// The page's source. One that cannot be read counts as absent, since the help will do.
    pub(super) fn read(&self, page: &str) -> Option<String> {
        self.read_start(page, SIZE_LIMIT)
    }

    fn read_start(&self, page: &str, limit: u64) -> Option<String> {
        let source = read(&self.file(page)?, limit)?;
        match man::redirection(&source) {
            Some(target) => read(&self.file(Path::new(target).file_stem()?.to_str()?)?, limit),
            None => Some(source),
        }
    }
}

/// The installations that `program` may be part of: by its name, and by where its links lead.
pub(super) fn prefixes(program: &Path) -> Vec<PathBuf> {
    let files = [Some(program.to_owned()), program.canonicalize().ok()];
    let mut prefixes: Vec<_> =
        files.iter().flatten().filter_map(|it| Some(it.parent()?.parent()?.to_owned())).collect();
    prefixes.dedup();
    prefixes
}

fn read(path: &Path, limit: u64) -> Option<String> {
    let file = File::open(path).ok()?;
    let is_packed = path.extension().is_some_and(|extension| extension == "gz");
    let reader: Box<dyn Read> = if is_packed { Box::new(flate2::read::GzDecoder::new(file)) } else { Box::new(file) };
    let mut bytes = Vec::new();
    reader.take(limit).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
