//! Asking the subcommands that were left for when they are needed.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use super::Program;
use super::answers::Answers;
use super::cache::{self, Stamp};
use super::learn::{self, Extent};
use crate::manifest::{Learner, Manifest, Overlays};

pub(super) struct Later {
    pub(super) program: Program,
    pub(super) cache: Option<PathBuf>,
    pub(super) overlays: Overlays,
    pub(super) cancel: Arc<AtomicBool>,
    /// Read from the cache when they are first needed, unless they were just given.
    pub(super) answers: OnceLock<Answers>,
}

impl Learner for Later {
    fn learn(&self, paths: &[String]) -> Option<Manifest> {
        let (program, stamp) = (&self.program, Stamp::of(&self.program));
        let stored = || self.cache.as_ref().and_then(|folder| cache::load_answers(folder, program, &stamp));
        let answers = self.answers.get_or_init(|| stored().unwrap_or_default());
        let mut manifest = learn::learn(program, Extent::Only(paths), answers, &self.cancel, &|_, _| {}).ok()?;
        if let Some(folder) = &self.cache {
            // What cannot be kept is asked again the next time.
            let _ = cache::store_answers(folder, program, &stamp, answers)
                .and_then(|()| cache::store(folder, program, &stamp, &manifest));
        }
        // Their warnings were given when the program was first learned.
        self.overlays.apply(&mut manifest).ok().map(|_| manifest)
    }
}
