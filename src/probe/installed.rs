//! The programs on PATH.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::answers::Answers;
use super::cache::{self, Stamp};
use super::index::Index;
use super::later::Later;
use super::learn::Extent;
use super::{Confinement, Environment, Error, Program, learn};
use crate::manifest::{Catalog, Manifest, Overlays, Source, shipped};
use crate::text::display;

/// Where pages may be when they are not beside the program: version managers' folders, then the system's.
const OTHER_MANUALS: [&str; 4] =
    ["~/.rustup/toolchains/*/share/man", "/usr/local/share/man", "/opt/homebrew/share/man", "/usr/share/man"];
/// A shell would run what the gate cannot read, and our own commands have guards that their help does not show.
const NEVER_OFFERED: [&str; 14] =
    ["sh", "bash", "rbash", "dash", "ash", "zsh", "ksh", "mksh", "csh", "tcsh", "fish", "busybox", "zyra", "zwiz"];

/// Told how many of a program's commands are learned, and how many are known so far. It is dropped at the end.
pub type Progress = Box<dyn Fn(usize, usize) + Sync>;

/// Hears what happens while programs are learned.
pub trait Observer: Send + Sync {
    /// Called before `program` is asked for its help.
    fn start(&self, _program: &str) -> Progress {
        Box::new(|_, _| {})
    }

    /// Something that the user should know, and that stops nothing.
    fn warn(&self, _message: &str) {}

    /// A flag that stops the learning when it is set.
    fn cancel_flag(&self) -> Arc<AtomicBool> {
        Arc::default()
    }
}

struct Unobserved;

impl Observer for Unobserved {}

/// The programs on PATH, and the means to learn them.
pub struct Installed {
    environment: Environment,
    /// The absolute folders of PATH. A relative one would let the working folder supply a program.
    folders: Vec<PathBuf>,
    /// One request asks for the same few programs hundreds of times. An absent one may yet be installed.
    found: Mutex<BTreeMap<String, PathBuf>>,
    man_path: Vec<PathBuf>,
    other_manuals: OnceLock<Vec<PathBuf>>,
    cache: Option<PathBuf>,
    overlays: Overlays,
    observer: Box<dyn Observer>,
    confinement: Option<Arc<dyn Confinement>>,
    confines_named: bool,
    prefers_help: Box<dyn Fn(&str) -> bool + Send + Sync>,
    index: OnceLock<Index>,
}

impl Installed {
    /// The programs that these environment variables lead to: `PATH`, `MANPATH` and `HOME` above all. They get the
    /// shipped overlays.
    pub fn new(variables: impl IntoIterator<Item = (OsString, OsString)>) -> Self {
        let variables: Vec<_> = variables.into_iter().collect();
        let folders = |wanted: &str| {
            let value = variables.iter().rfind(|(name, _)| name.eq_ignore_ascii_case(wanted));
            value.iter().flat_map(|(_, value)| std::env::split_paths(value)).filter(|it| it.is_absolute()).collect()
        };
        Self {
            folders: folders("PATH"),
            found: Mutex::default(),
            man_path: folders("MANPATH"),
            environment: Environment::of(variables.into_iter()),
            other_manuals: OnceLock::new(),
            cache: None,
            overlays: Overlays::shipped(),
            observer: Box::new(Unobserved),
            confinement: None,
            confines_named: false,
            prefers_help: Box::new(|_| false),
            index: OnceLock::new(),
        }
    }

    /// Keeps what is learned in `folder`, until the program changes.
    pub fn with_cache(self, folder: impl Into<PathBuf>) -> Self {
        Self { cache: Some(folder.into()), ..self }
    }

    /// Uses these overlays in place of the shipped ones alone.
    pub fn with_overlays(self, overlays: Overlays) -> Self {
        Self { overlays, ..self }
    }

    /// Reports progress and warnings to `observer`.
    pub fn with_observer(self, observer: impl Observer + 'static) -> Self {
        Self { observer: Box::new(observer), ..self }
    }

    /// Lets an unknown program with no man page be asked for its help in this sandbox. With `confines_named`, one that
    /// the user names is asked there too, if it starts there.
    pub(crate) fn with_confinement(self, confinement: impl Confinement + 'static, confines_named: bool) -> Self {
        Self { confines_named, confinement: Some(Arc::new(confinement)), ..self }
    }

    /// Asks an unknown program in the sandbox even if it has a man page, as suits the few programs of a typed line.
    pub(crate) fn preferring_help(self, is_typed: impl Fn(&str) -> bool + Send + Sync + 'static) -> Self {
        Self { prefers_help: Box::new(is_typed), ..self }
    }

    /// The manifest of the program with this name or absolute path, with its overlays. Unless the cache has it, the
    /// program is run with `--help`, so call this only for one that the user has named.
    pub fn learn(&self, program: &str) -> Result<Manifest, Error> {
        let program = self.named(program)?;
        let whole = self.cached(&program).filter(|manifest| !manifest.has_unasked());
        self.overlaid(whole.map_or_else(|| self.ask(&program, Extent::All, &Answers::default()), Ok)?)
    }

    /// Like [`learn`](Self::learn), but subcommands that are slow to ask wait until they are needed, and a program
    /// that gives no help gets a manifest that vouches for nothing.
    pub(crate) fn learn_as_needed(&self, name: &str) -> Result<Manifest, Error> {
        let program = self.named(name)?;
        let blank = Manifest::blank(&program.name);
        match self.as_needed(program, None) {
            Err(error @ Error::NoHelp { .. }) => {
                self.observer.warn(&format!("none of its words can be checked: {error}"));
                self.overlaid(blank)
            }
            other => other,
        }
    }

    /// All that the program says about itself, without overlays and whatever the cache holds.
    pub(crate) fn fresh_facts(&self, name: &str) -> Result<Manifest, Error> {
        self.ask(&self.named(name)?, Extent::All, &Answers::default())
    }

    /// A known program is spared the sandbox, which would hide the user's settings from it and slow each call.
    fn named(&self, name: &str) -> Result<Program, Error> {
        let program = self.find(name)?;
        let confinement = self.confinement.clone().filter(|_| self.confines_named && !shipped::has(&program.name));
        Ok(Program { confinement, starts_confined: Some(Arc::default()), ..program })
    }

    /// `cached` saves reading the cache again.
    fn as_needed(&self, program: Program, cached: Option<Manifest>) -> Result<Manifest, Error> {
        let answers = OnceLock::new();
        // An overlay may speak of any of a known program's commands.
        let extent = if shipped::has(&program.name) { Extent::All } else { Extent::Quick };
        let ask = || self.ask(&program, extent, answers.get_or_init(Answers::default));
        let manifest = self.overlaid(cached.or_else(|| self.cached(&program)).map_or_else(ask, Ok)?)?;
        if matches!(extent, Extent::All) || !manifest.has_unasked() {
            return Ok(manifest);
        }
        let (cache, overlays, cancel) = (self.cache_for(&program), self.overlays.clone(), self.observer.cancel_flag());
        Ok(manifest.with_learner(Later { program, cache, overlays, cancel, answers }))
    }

    /// Learns a program that nobody has named.
    fn learn_unasked(&self, name: &str) -> Result<Manifest, Error> {
        let program = self.named(name)?;
        let cached = self.cached(&program);
        if cached.is_some() || shipped::has(name) {
            return self.as_needed(program, cached);
        }
        // The help is the more exact, but a request may bring up many programs, and reading a page is much quicker.
        let stranger = Program { confinement: self.confinement.clone(), starts_confined: None, ..program };
        let cached = self.cached(&stranger).filter(|_| stranger.is_stranger());
        let from_manuals = || self.facts_in_manuals(&stranger).map(|facts| self.overlaid(facts));
        if cached.is_none()
            && !(self.prefers_help)(name)
            && let Some(manifest) = from_manuals()
        {
            return manifest;
        }
        match self.ask_confined(stranger.clone(), cached) {
            Err(unknown @ Error::Unknown { .. }) => from_manuals().unwrap_or(Err(unknown)),
            other => other,
        }
    }

    /// They are kept apart from what a program has said itself.
    fn facts_in_manuals(&self, program: &Program) -> Option<Manifest> {
        let Some(folder) = self.cache.as_ref().map(|folder| folder.join("manuals")) else {
            return learn::from_manuals(program);
        };
        let stamp = Stamp::of(program).with_folders_of(&program.manuals()?);
        cache::load(&folder, program, &stamp).or_else(|| {
            let facts = learn::from_manuals(program)?;
            // If this fails, the pages are only read again.
            let _ = cache::store(&folder, program, &stamp, &facts);
            Some(facts)
        })
    }

    fn ask_confined(&self, program: Program, cached: Option<Manifest>) -> Result<Manifest, Error> {
        let unknown = Error::Unknown { program: program.name.clone() };
        if !program.is_stranger() {
            return Err(unknown);
        }
        let blank = self.overlaid(Manifest::blank(&program.name))?;
        match self.as_needed(program, cached) {
            Ok(manifest) if manifest != blank => Ok(manifest),
            Err(Error::Cancelled) => Err(Error::Cancelled),
            _ => Err(unknown),
        }
    }

    /// A program that nobody has named is kept apart, so that it never passes for one that the user has.
    fn cache_for(&self, program: &Program) -> Option<PathBuf> {
        self.cache.as_ref().map(|folder| if program.is_stranger() { folder.join("confined") } else { folder.clone() })
    }

    fn overlaid(&self, mut manifest: Manifest) -> Result<Manifest, Error> {
        self.overlays.apply(&mut manifest)?.iter().for_each(|warning| self.observer.warn(warning));
        Ok(manifest)
    }

    pub(super) fn cached(&self, program: &Program) -> Option<Manifest> {
        let folder = self.cache_for(program).filter(|folder| cache::has(folder, program))?;
        cache::load(&folder, program, &Stamp::of(program))
    }

    fn ask(&self, program: &Program, extent: Extent<'_>, answers: &Answers) -> Result<Manifest, Error> {
        let stamp = Stamp::of(program);
        let learned =
            learn::learn(program, extent, answers, &self.observer.cancel_flag(), &*self.observer.start(&program.name));
        let manifest = match learned {
            // A known program's overlay says what its help does not, and an unknown one need not be asked again.
            Err(Error::NoHelp { .. }) if shipped::has(&program.name) || program.is_stranger() => {
                Manifest::blank(&program.name)
            }
            other => other?,
        };
        let store_answers =
            |folder| manifest.has_unasked().then(|| cache::store_answers(folder, program, &stamp, answers));
        let folder = self.cache_for(program);
        if let Some(folder) = &folder
            && let Err(error) =
                store_answers(folder).transpose().and_then(|_| cache::store(folder, program, &stamp, &manifest))
        {
            let (name, folder) = (&program.name, folder.display());
            self.observer.warn(&format!("cannot keep the manifest of {name} in {folder}: {error}"));
        }
        Ok(manifest)
    }

    fn file(&self, name: &str) -> Option<PathBuf> {
        let found = || self.found.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(file) = found().get(name) {
            return Some(file.clone());
        }
        let file = which::which_in(name, std::env::join_paths(&self.folders).ok(), "/").ok()?;
        found().insert(name.to_owned(), file.clone());
        Some(file)
    }

    pub(super) fn find(&self, name: &str) -> Result<Program, Error> {
        let absent = || Error::Absent { program: display::shorten(name, 60).into_owned() };
        Ok(Program {
            file: self.file(name).ok_or_else(absent)?,
            name: Path::new(name).file_name().ok_or_else(absent)?.to_string_lossy().into_owned(),
            man_path: self.man_path.clone(),
            other_manuals: self.other_manuals.get_or_init(|| self.find_other_manuals()).clone(),
            environment: self.environment.clone(),
            confinement: None,
            starts_confined: None,
        })
    }

    fn find_other_manuals(&self) -> Vec<PathBuf> {
        let home = self.environment.get("HOME").map(|home| home.to_string_lossy()).unwrap_or_default();
        let home = glob::Pattern::escape(&home);
        let newest_first = |pattern: &&str| {
            let folders: Vec<_> =
                glob::glob(&pattern.replacen('~', &home, 1)).into_iter().flatten().flatten().collect();
            folders.into_iter().rev()
        };
        OTHER_MANUALS.iter().flat_map(newest_first).collect()
    }

    /// The folders whose change calls for a new index.
    pub(super) fn folders(&self) -> &[PathBuf] {
        &self.folders
    }

    pub(super) fn cache(&self) -> Option<&Path> {
        self.cache.as_deref()
    }
}

fn may_be_offered(name: &str) -> bool {
    !name.contains(['/', '\\']) && !NEVER_OFFERED.contains(&name)
}

impl Source for Installed {
    fn offers(&self, program: &str) -> bool {
        may_be_offered(program) && self.file(program).is_some()
    }

    fn learn(&self, program: &str) -> Result<Manifest, String> {
        let shown = display::shorten(program, 60);
        match self.offers(program) {
            true => self.learn_unasked(program).map_err(|error| error.to_string()),
            false if may_be_offered(program) => Err(format!("{shown} is not installed")),
            false => Err(format!("{shown} is not a program whose commands can be checked")),
        }
    }

    fn rank(&self, request: &str) -> Vec<String> {
        self.index.get_or_init(|| Index::of(self)).rank(request, |name| self.confinement.is_some() && self.offers(name))
    }

    fn names(&self) -> Vec<String> {
        let files = self.folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
        let names: BTreeSet<_> = files.filter_map(|file| file.file_name().into_string().ok()).collect();
        names.into_iter().filter(|name| may_be_offered(name)).collect()
    }
}

impl Catalog {
    /// Opens the catalog to the installed programs, each learned when it is first needed.
    ///
    /// A program that an overlay ships for may be asked for its help. Any other is learned from its man page and is not
    /// run, unless the cache has it from [`Installed::learn`]. Shells are never offered.
    pub fn with_installed(self, installed: Installed) -> Self {
        self.with_source(installed)
    }
}

impl fmt::Debug for Installed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Installed").field("folders", &self.folders).finish_non_exhaustive()
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::fs;

    use super::*;
    use crate::sys::files;

    const PAGE: &str = ".TH FROB 1\n.SH NAME\nfrob \\- polish gemstones\n.SH SYNOPSIS\n.B frob\n[\\fIOPTION\\fR]... \\fIFILE\\fR\n\
                        .SH OPTIONS\n.TP\n\\fB\\-\\-grit\\fR=\\fIN\\fR\nhow fine\n";

    /// Each program leaves a mark when it is run.
    fn machine(root: &Path) -> Installed {
        fs::create_dir_all(root.join("bin")).unwrap();
        fs::create_dir_all(root.join("man/man1")).unwrap();
        if !root.join("man/man1/frob.1").exists() {
            fs::write(root.join("man/man1/frob.1"), PAGE).unwrap();
        }
        for name in ["frob", "mute", "rmdir", "bash"] {
            let (file, mark) = (root.join("bin").join(name), root.join(format!("{name}.ran")));
            if !file.exists() {
                fs::write(&file, format!("#!/bin/sh\n: >'{}'\necho 'usage: {name} [-p] DIR'\n", mark.display()))
                    .unwrap();
                files::set_mode(&file, 0o755).unwrap();
            }
        }
        Installed::new([("PATH".into(), root.join("bin").into())]).with_cache(root.join("cache"))
    }

    #[test]
    fn a_man_page_is_read_again_only_after_a_change() {
        let root = tempfile::tempdir().unwrap();
        let frob = || Source::learn(&machine(root.path()), "frob").unwrap();
        let first = frob();
        let copy = fs::read_dir(root.path().join("cache/manuals")).unwrap().next().unwrap().unwrap().path();
        let written = crate::sys::cache::mark(&copy);
        assert_eq!((frob(), crate::sys::cache::mark(&copy)), (first, written));

        fs::write(root.path().join("man/man1/frob.1"), PAGE.replace("grit", "coarseness")).unwrap();
        assert!(frob().commands[0].argument("--coarseness").is_some());
    }

    #[test]
    fn only_a_known_program_is_run_unasked() {
        let root = tempfile::tempdir().unwrap();
        let has_run = |name: &str| root.path().join(format!("{name}.ran")).exists();
        let catalog = Catalog::default().with_installed(machine(root.path()));
        assert!(catalog.offers("mute") && !catalog.offers("bash") && !catalog.offers("absent"));
        assert_eq!(catalog.choose("polish my gemstone", 3).iter().map(|it| it.program()).collect::<Vec<_>>(), ["frob"]);
        assert!(catalog.manifest("frob").unwrap().commands[0].argument("--grit").is_some());
        assert!(catalog.look_up("mute").unwrap_err().contains("zyra explain mute"));
        assert!(!catalog.manifest("rmdir").unwrap().commands[0].effects.is_empty());
        assert_eq!(["frob", "mute", "rmdir"].map(has_run), [false, false, true]);

        machine(root.path()).learn("mute").unwrap();
        assert!(catalog.manifest("mute").is_some(), "a program that the user has named is known from then on");
    }
}
