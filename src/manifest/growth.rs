//! Manifests that learn their subcommands as these are needed.
//!
//! Invariant: a manifest never changes. Learning adds a later version to a list that only grows, so that the earlier
//! ones can stay lent out.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::{Command, Manifest};
use crate::text::terms::{self, Bag};

/// How many commands that fit a request are asked.
const BEST_FITS: usize = 4;
/// A word of a command's name counts as this many of its summary.
const NAME_WEIGHT: f32 = 3.0;
const ROUND_LIMIT: usize = 3;

pub(crate) trait Learner: Send + Sync {
    /// The whole manifest, with these commands and all earlier ones asked.
    fn learn(&self, paths: &[String]) -> Option<Manifest>;
}

/// It is no part of what a manifest says, so it is neither compared nor stored.
#[derive(Clone, Default)]
pub(crate) struct Growth(Option<Arc<Versions>>);

struct Versions {
    learner: Box<dyn Learner>,
    first: OnceLock<Box<Version>>,
}

struct Version {
    manifest: Manifest,
    next: OnceLock<Box<Version>>,
}

impl Manifest {
    pub(crate) fn with_learner(self, learner: impl Learner + 'static) -> Self {
        Self { growth: Growth(Some(Arc::new(Versions { learner: Box::new(learner), first: OnceLock::new() }))), ..self }
    }

    pub(crate) fn has_unasked(&self) -> bool {
        self.commands.iter().any(|command| command.is_unasked)
    }

    /// All that has been learned so far.
    pub(crate) fn latest(&self) -> &Self {
        let first = self.growth.0.as_ref().and_then(|versions| versions.first.get());
        std::iter::successors(first, |version| version.next.get()).last().map_or(self, |version| &version.manifest)
    }

    /// Asks those of `commands` that have not been. Returns whether that taught anything.
    pub(crate) fn learn<'a>(&self, commands: impl IntoIterator<Item = &'a Command>) -> bool {
        let Some(versions) = &self.growth.0 else { return false };
        let paths: Vec<_> = commands.into_iter().filter(|it| it.is_unasked).map(|it| it.path.clone()).collect();
        let is_answered =
            |manifest: &Self| paths.iter().all(|path| manifest.command(path).is_none_or(|it| !it.is_unasked));
        let learned = (!paths.is_empty()).then(|| versions.learner.learn(&paths)).flatten();
        let Some(manifest) = learned.filter(is_answered) else { return false };
        let (mut slot, mut version) = (&versions.first, Box::new(Version { manifest, next: OnceLock::new() }));
        while let Err(refused) = slot.set(version) {
            (slot, version) = (slot.get().map_or(slot, |last| &last.next), refused);
        }
        true
    }

    /// Asks the commands below `path` that may have `word` for another name, since only their own help tells.
    pub(crate) fn learn_alias(&self, path: &str, word: &str) -> bool {
        let latest = self.latest();
        let parent = latest.command(path).map_or(path, |command| &command.path);
        let is_child = |command: &&Command| command.path.rsplit_once(' ').map_or("", |(above, _)| above) == parent;
        let children = || latest.commands.iter().filter(|command| command.is_unasked).filter(is_child);
        let is_short_for = |command: &&Command| {
            let mut letters = last_word(command).chars();
            last_word(command).get(..1) == word.get(..1) && word.chars().all(|letter| letters.any(|it| it == letter))
        };
        // A slip is not worth asking them all.
        let is_slip = || latest.subcommands(path).iter().any(|name| terms::is_slip(word, name));
        self.learn(children().filter(is_short_for).take(BEST_FITS)) || !is_slip() && self.learn(children())
    }

    /// Asks the commands whose names and summaries fit `request` best.
    pub(crate) fn learn_for(&self, request: &Bag) {
        for _ in 0..ROUND_LIMIT {
            if self.growth.0.is_none() || !self.learn(self.latest().best_fits(request)) {
                break;
            }
        }
    }

    fn best_fits(&self, request: &Bag) -> Vec<&Command> {
        let held = |text: &str| -> Vec<_> {
            let words = terms::words(text).map(str::to_lowercase).filter(|word| !terms::is_stop_word(word));
            words.filter(|word| request.holds(word)).map(|word| terms::stem(&word)).collect()
        };
        let commands = self.commands.iter().filter(|command| !command.path.is_empty());
        let found: Vec<_> = commands.map(|it| (it, held(&it.path), held(&it.description))).collect();
        let rarity = |word: &String| {
            1.0 / found.iter().filter(|(_, name, summary)| name.contains(word) || summary.contains(word)).count() as f32
        };
        let sum = |words: &[String]| words.iter().map(rarity).sum::<f32>();
        let scored = found.iter().map(|(command, name, summary)| (NAME_WEIGHT * sum(name) + sum(summary), *command));
        let mut scored: Vec<_> = scored.filter(|(score, _)| *score > 0.0).collect();
        scored.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        scored.into_iter().take(BEST_FITS).map(|(_, command)| command).collect()
    }
}

fn last_word(command: &Command) -> &str {
    command.path.rsplit(' ').next().unwrap_or_default()
}

impl PartialEq for Growth {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Growth {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Growth")
    }
}
