//! Which file an import names.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Source;
use crate::graph::Language;
use crate::graph::facts::{Expr, ScopeId, TOP};
use crate::graph::project::{Project, folder, join};

pub(super) type FileId = u32;

pub(super) enum Found<'a> {
    File(FileId),
    /// A Go package, or a Python one without `__init__.py`.
    Folder(&'a str),
    /// A Java package, or C++'s global namespace.
    Package(&'a str),
    External,
    Nothing,
}

pub(super) struct Modules<'a> {
    sources: &'a [Source<'a>],
    project: &'a Project,
    files: FxHashMap<&'a str, FileId>,
    folders: FxHashMap<Language, FxHashSet<&'a str>>,
    /// The folders that hold Python's top-level packages.
    python_roots: Vec<&'a str>,
    java_packages: FxHashSet<&'a str>,
    /// The C and C++ files, by their own names.
    includable: FxHashMap<&'a str, Vec<FileId>>,
    /// Where each Rust file is declared with `mod`.
    parents: FxHashMap<FileId, (FileId, ScopeId)>,
}

const SCRIPT_ENDINGS: [&str; 9] = [".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts"];

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// How many folders two files have in common.
pub(super) fn closeness(one: &str, other: &str) -> usize {
    folder(one).split('/').zip(folder(other).split('/')).take_while(|(one, other)| one == other).count()
}

fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder(path)), |&path| (!path.is_empty()).then(|| folder(path)))
}

impl<'a> Modules<'a> {
    pub fn new(sources: &'a [Source<'a>], project: &'a Project) -> Self {
        let files = sources.iter().map(|source| source.path).zip(0..).collect();
        let mut folders = FxHashMap::<_, FxHashSet<_>>::default();
        sources.iter().for_each(|source| folders.entry(source.language).or_default().extend(ancestors(source.path)));
        let (python_roots, java_packages, includable, parents) = Default::default();
        let mut modules = Self { sources, project, files, folders, python_roots, java_packages, includable, parents };

        let packages = sources.iter().filter(|source| source.path.ends_with("/__init__.py"));
        let mut roots: Vec<_> = packages.map(|source| modules.python_root(source.path)).chain(["", "src"]).collect();
        roots.sort_by_key(|root| (root.matches('/').count(), *root));
        roots.dedup();
        modules.python_roots = roots;

        for (file, source) in (0..).zip(sources) {
            match source.language.family() {
                Language::Java => {
                    modules
                        .java_packages
                        .extend(source.facts.packages.iter().map(|&(_, name)| source.facts.name(name)));
                }
                Language::C => modules.includable.entry(file_name(source.path)).or_default().push(file),
                _ => {}
            }
            for &(scope, module) in &source.facts.submodules {
                if let Expr::Module(name) = *source.facts.expr(module)
                    && let Some(child) = modules.rust(source.path, source.facts.name(name))
                {
                    modules.parents.entry(child).or_insert((file, scope));
                }
            }
        }
        modules
    }

    fn file(&self, path: &str) -> Option<FileId> {
        self.files.get(path).copied()
    }

    fn folder(&self, language: Language, path: &str) -> Option<Found<'a>> {
        self.folders.get(&language)?.get(path).map(|&folder| Found::Folder(folder))
    }

    pub fn find(&self, importer: FileId, spelling: &str) -> Found<'a> {
        let Source { path, language, .. } = self.sources[importer as usize];
        let found = match language {
            Language::Python => self.python(path, spelling),
            Language::Rust => return self.rust(path, spelling).map_or(Found::Nothing, Found::File),
            Language::JavaScript | Language::TypeScript => self.script(path, spelling).map(Found::File),
            Language::Java => self.java_packages.get(spelling).map(|package| Found::Package(package)),
            Language::C | Language::Cpp if spelling == "::" => Some(Found::Package("")),
            Language::C | Language::Cpp => self.header(path, spelling).map(Found::File),
            Language::Go => {
                self.project.places(Language::Go, path, spelling).find_map(|place| self.folder(Language::Go, &place))
            }
        };
        found.unwrap_or(if spelling.starts_with('.') { Found::Nothing } else { Found::External })
    }

    /// The folder above a file's outermost package.
    fn python_root(&self, path: &'a str) -> &'a str {
        let packages = ancestors(path).filter(|package| self.file(&join(package, "__init__.py")).is_some());
        folder(packages.last().unwrap_or(path))
    }

    fn python(&self, importer: &'a str, spelling: &str) -> Option<Found<'a>> {
        let dotted = spelling.trim_start_matches('.');
        let below = dotted.replace('.', "/");
        if let Some(levels) = (spelling.len() - dotted.len()).checked_sub(1) {
            return self.python_at(&join(ancestors(importer).nth(levels)?, &below));
        }
        let own_root = self.python_root(importer);
        // The learned folder may itself be a package.
        let is_package = self.file("__init__.py").is_some();
        let (top, rest) = below.split_once('/').unwrap_or((&below, ""));
        if is_package && top == self.project.name {
            return self.python_at(rest);
        }
        let roots = std::iter::once(own_root).chain(self.python_roots.iter().copied());
        roots.filter(|root| !is_package || !root.is_empty()).find_map(|root| {
            // A lone file or a plain folder far away does not hide the standard library.
            let is_near = root == own_root || ["", "src"].contains(&root);
            let found = self.python_at(&join(root, &below))?;
            (is_near || self.file(&format!("{root}/{top}/__init__.py")).is_some()).then_some(found)
        })
    }

    pub fn python_at(&self, path: &str) -> Option<Found<'a>> {
        let file = self.file(&join(path, "__init__.py")).or_else(|| self.file(&format!("{path}.py")));
        file.map(Found::File).or_else(|| self.folder(Language::Python, path))
    }

    fn script(&self, importer: &str, spelling: &str) -> Option<FileId> {
        let probe = |path: String| {
            // TypeScript spells `a.ts` as `a.js`.
            let stem = SCRIPT_ENDINGS.iter().find_map(|ending| path.strip_suffix(ending)).unwrap_or(&path);
            let stems = [stem.to_owned(), join(&path, "index")];
            let mut candidates = stems.iter().flat_map(|stem| SCRIPT_ENDINGS.map(|ending| format!("{stem}{ending}")));
            self.file(&path).or_else(|| candidates.find_map(|candidate| self.file(&candidate)))
        };
        if spelling.starts_with('.') {
            return probe(join(folder(importer), spelling));
        }
        self.project.places(Language::JavaScript, importer, spelling).find_map(probe)
    }

    /// The compiler's search path is unknown, so any file whose path ends as spelled will do, the nearest first.
    fn header(&self, includer: &str, spelling: &str) -> Option<FileId> {
        let name = spelling.trim_matches(['<', '>']);
        let is_quoted = name == spelling;
        if is_quoted && let Some(beside) = self.file(&join(folder(includer), name)) {
            return Some(beside);
        }
        let path = |file: &FileId| self.sources[*file as usize].path;
        let fits = |file: &&FileId| match path(file).strip_suffix(name) {
            Some("") => true,
            // `<time.h>` is the system's, also where some folder has a file of that name.
            Some(above) if !is_quoted && !name.contains('/') => above.ends_with("include/"),
            above => above.is_some_and(|above| above.ends_with('/')),
        };
        let candidates = self.includable.get(file_name(name))?.iter().filter(fits);
        candidates.rev().max_by_key(|file| closeness(path(file), includer)).copied()
    }

    fn rust(&self, importer: &str, name: &str) -> Option<FileId> {
        if name.ends_with(".rs") {
            return self.file(&join(folder(importer), name));
        }
        // `a.rs` keeps its modules in `a/`; `mod.rs` and a crate's root keep theirs beside them.
        [importer.trim_end_matches(".rs"), folder(importer)].into_iter().find_map(|folder| {
            let base = join(folder, name);
            self.file(&format!("{base}.rs")).or_else(|| self.file(&join(&base, "mod.rs")))
        })
    }

    pub fn rust_parent(&self, file: FileId, scope: ScopeId) -> Option<(FileId, ScopeId)> {
        match self.sources[file as usize].facts.scope(scope).parent {
            Some(parent) => Some((file, parent)),
            None => self.parents.get(&file).copied(),
        }
    }

    pub fn rust_root(&self, file: FileId) -> FileId {
        let chain = std::iter::successors(Some(file), |&file| self.rust_parent(file, TOP).map(|parent| parent.0));
        // Files can declare each other.
        chain.take(64).last().unwrap_or(file)
    }

    pub fn rust_crate(&self, name: &str) -> Option<FileId> {
        self.project.places(Language::Rust, "", name).find_map(|place| self.file(&place))
    }
}
