//! What a program has said so far, so that learning more of it later asks nothing twice.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::program::Said;
use super::{Error, Program};

/// By the words that were asked, with spaces between them.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Answers(Mutex<BTreeMap<String, Said>>);

impl Answers {
    pub(super) fn ask(
        &self,
        program: &Program,
        words: &[&str],
        time: Duration,
        cancel: &AtomicBool,
    ) -> Result<Said, Error> {
        let question = words.join(" ");
        if let Some(said) = self.all().get(&question) {
            return Ok(said.clone());
        }
        let said = program.ask(words, time, cancel)?;
        self.all().insert(question, said.clone());
        Ok(said)
    }

    /// Whether the command at `path` has been asked for its help.
    pub(super) fn has(&self, path: &str) -> bool {
        ["--help", "-h"].iter().any(|flag| self.all().contains_key(&format!("{path} {flag}")))
    }

    fn all(&self) -> MutexGuard<'_, BTreeMap<String, Said>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
