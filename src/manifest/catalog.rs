//! The manifests in use.

use std::collections::HashSet;
use std::fmt::Debug;
use std::sync::{Arc, OnceLock};

use super::{Command, Manifest};
use crate::text::display;
use crate::text::terms::Bag;

/// The programs that may be planned for and run.
///
/// A catalog is closed, and holds only the manifests that it was given, unless it is
/// [opened](Self::with_installed) to the installed programs.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    /// Those that it was given.
    pub(crate) manifests: Vec<Manifest>,
    open: Option<Arc<Open>>,
}

/// Where an open catalog gets its other programs.
pub(crate) trait Source: Debug + Send + Sync {
    /// Whether the program is there. It learns and runs nothing.
    fn offers(&self, program: &str) -> bool;
    /// The manifest with its overlays, or a sentence on why there is none.
    fn learn(&self, program: &str) -> Result<Manifest, String>;
    /// The programs that fit a request, best first. It runs nothing.
    fn rank(&self, request: &str) -> Vec<String>;
    /// The names of all the programs that it offers.
    fn names(&self) -> Vec<String>;
}

#[derive(Debug)]
struct Open {
    source: Box<dyn Source>,
    first: OnceLock<Box<Learned>>,
}

/// A list that only grows, so that a manifest can be lent out while others are learned.
#[derive(Debug)]
struct Learned {
    manifest: Manifest,
    next: OnceLock<Box<Learned>>,
}

impl Open {
    fn learned(&self) -> impl Iterator<Item = &Manifest> {
        std::iter::successors(self.first.get(), |learned| learned.next.get()).map(|learned| &learned.manifest)
    }

    fn manifest(&self, program: &str) -> Result<&Manifest, String> {
        if let Some(known) = self.learned().find(|manifest| manifest.program == program) {
            return Ok(known);
        }
        let manifest = self.source.learn(program)?;
        let mut slot = &self.first;
        loop {
            let learned = slot.get_or_init(|| Box::new(Learned { manifest: manifest.clone(), next: OnceLock::new() }));
            if learned.manifest.program == manifest.program {
                return Ok(&learned.manifest);
            }
            slot = &learned.next;
        }
    }
}

impl Catalog {
    /// A catalog of these programs. Of two manifests for one program, the first counts.
    pub fn new(manifests: impl IntoIterator<Item = Manifest>) -> Self {
        let mut catalog = Self::default();
        for manifest in manifests {
            if catalog.manifest(&manifest.program).is_none() {
                catalog.manifests.push(manifest);
            }
        }
        catalog
    }

    pub(crate) fn with_source(self, source: impl Source + 'static) -> Self {
        Self { open: Some(Arc::new(Open { source: Box::new(source), first: OnceLock::new() })), ..self }
    }

    /// Whether it takes any installed program that can be checked.
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Whether `program` was given to the catalog, or is installed and the catalog is open. It learns and runs nothing.
    pub fn offers(&self, program: &str) -> bool {
        self.given(program).is_some() || self.open.as_ref().is_some_and(|open| open.source.offers(program))
    }

    /// The names of the programs that the catalog was given.
    pub fn programs(&self) -> impl Iterator<Item = &str> {
        self.manifests.iter().map(Manifest::program)
    }

    /// The names of all the programs that it [offers](Self::offers), sorted.
    pub fn offered(&self) -> Vec<String> {
        let mut names = self.open.as_ref().map(|open| open.source.names()).unwrap_or_default();
        names.extend(self.programs().map(str::to_owned));
        names.sort();
        names.dedup();
        names
    }

    /// The manifest of `program`. An open catalog learns an installed program the first time that it is asked for.
    pub fn manifest(&self, program: &str) -> Option<&Manifest> {
        self.look_up(program).ok()
    }

    /// The manifest of `program`, if it was given or has been learned already. It learns nothing.
    pub fn known(&self, program: &str) -> Option<&Manifest> {
        self.given(program).or_else(|| self.open.as_ref()?.learned().find(|manifest| manifest.program == program))
    }

    /// Like [`manifest`](Self::manifest), with a sentence on why there is none.
    pub(crate) fn look_up(&self, program: &str) -> Result<&Manifest, String> {
        match (self.given(program), &self.open) {
            (Some(manifest), _) => Ok(manifest),
            (None, Some(open)) => open.manifest(program),
            (None, None) => Err(format!("{} is not among the chosen programs", display::shorten(program, 60))),
        }
    }

    /// Up to `limit` installed programs that `request` names or whose summaries fit it, best first. A closed catalog
    /// answers with all that it was given. No unknown program is run.
    pub fn choose(&self, request: &str, limit: usize) -> Vec<&Manifest> {
        let Some(open) = &self.open else { return self.manifests.iter().collect() };
        let (ranked, words) = (open.source.rank(request), Bag::of(request));
        let chosen = ranked.iter().filter_map(|program| self.manifest(program)).take(limit);
        chosen.inspect(|manifest| manifest.learn_for(&words)).map(Manifest::latest).collect()
    }

    fn given(&self, program: &str) -> Option<&Manifest> {
        self.manifests.iter().find(|manifest| manifest.program == program)
    }

    /// Every command of the given programs that a request can mean, with its manifest.
    pub(crate) fn plannable(&self) -> impl Iterator<Item = (&Manifest, &Command)> {
        let all = self
            .manifests
            .iter()
            .map(Manifest::latest)
            .flat_map(|manifest| manifest.commands.iter().map(move |command| (manifest, command)));
        all.filter(|(_, command)| command.is_plannable())
    }

    /// Those of them whose `topics` do not rule out a request with these words.
    pub(crate) fn in_play(&self, request: &Bag) -> Vec<(&Manifest, &Command)> {
        self.manifests.iter().for_each(|manifest| manifest.learn_for(request));
        let mut commands = Vec::new();
        for manifest in self.manifests.iter().map(Manifest::latest) {
            let triggered = manifest.commands.triggered(|words| request.holds(words));
            commands.extend(triggered.filter(|command| command.is_plannable()).map(|command| (manifest, command)));
        }
        let mut asked_for = HashSet::new();
        for &(manifest, command) in commands.iter().filter(|(_, command)| !command.topics.is_empty()) {
            let family = (manifest.program(), command.family());
            let mut triggers = command.topics.iter().chain(&command.phrases).map(String::as_str).chain([family.1]);
            if !asked_for.contains(&family) && triggers.any(|words| request.holds(words)) {
                asked_for.insert(family);
            }
        }
        let stays = |(manifest, command): &(&Manifest, &Command)| {
            command.topics.is_empty() || asked_for.contains(&(manifest.program(), command.family()))
        };
        commands.into_iter().filter(stays).collect()
    }
}
