//! A spinner for as long as a model is being asked.

use std::sync::atomic::AtomicBool;

use crate::model::{Error, Event, OnEvent, Provider, Reply, Request};
use crate::terminal::Ui;

/// A provider that shows on stderr what it is waiting for.
pub(crate) struct Watched<'a> {
    pub(crate) provider: &'a dyn Provider,
    pub(crate) ui: &'a Ui,
}

impl Provider for Watched<'_> {
    fn name(&self) -> &str {
        self.provider.name()
    }

    fn model(&self) -> Option<String> {
        self.provider.model()
    }

    fn complete(&self, request: &Request, cancel: &AtomicBool, on_event: &mut OnEvent<'_>) -> Result<Reply, Error> {
        let name = self.name();
        let spinner = self.ui.progress(&format!("Asking {name}"), None);
        self.provider.complete(request, cancel, &mut |event| {
            match &event {
                Event::Reasoning(_) => spinner.set_message(format!("{name} is thinking")),
                Event::Text(_) => spinner.set_message(format!("{name} is answering")),
                Event::Adjusted(notice) => spinner.suspend(|| self.ui.warn(notice)),
                Event::Retry { cause, delay } => {
                    spinner.suspend(|| {
                        self.ui.notice(format_args!("{cause}; trying again in {:.1} s", delay.as_secs_f64()))
                    });
                }
            }
            on_event(event);
        })
    }

    fn embed(&self, texts: &[String], cancel: &AtomicBool) -> Result<Vec<Vec<f32>>, Error> {
        self.provider.embed(texts, cancel)
    }
}
