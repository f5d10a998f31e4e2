//! The helpers that show and change what the session plans with.

use std::sync::Arc;

use super::Interactive;
use crate::cli::provider::Flags;
use crate::cli::ui::{Line, Tone};
use crate::cli::{Error, Result, catalog};
use crate::manifest::Catalog;
use crate::text::display::{count, escape};

impl Interactive<'_> {
    pub(super) fn provider_name(&self) -> String {
        let recorder = &self.session.recorder;
        let model = recorder.model.as_ref().filter(|_| self.session.provider.is_some());
        model.map_or_else(|| recorder.provider.clone(), |model| format!("{}, {model}", recorder.provider))
    }

    pub(super) fn provider(&mut self, rest: &str) -> Result {
        let words: Vec<_> = rest.split_whitespace().map(str::to_owned).collect();
        if words.len() > 2 {
            return Err(Error::usage(":provider takes a provider and, if you like, a model"));
        } else if let Some(name) = words.first() {
            let names = crate::cli::provider::names();
            if !names.iter().any(|known| known.eq_ignore_ascii_case(name)) {
                return Err(Error::usage(format_args!("unknown provider `{name}`"))
                    .hint(format_args!("choose one of {}", names.join(", "))));
            }
            let effort = self.session.args.model.effort;
            self.session.connect(&Flags { provider: Some(name.clone()), model: words.get(1).cloned(), effort })?;
        }
        self.session.context.ui.print(format_args!("Provider: {}", self.provider_name()))
    }

    /// Plain names replace the programs in use; `+NAME` adds one and `-NAME` drops one. A fault changes nothing.
    pub(super) fn tool(&mut self, rest: &str) -> Result {
        let session = &mut self.session;
        let words: Vec<_> = rest.split([' ', ',']).filter(|word| !word.is_empty()).collect();
        let keeps = words.iter().all(|word| word.starts_with(['+', '-']));
        let mut manifests = if keeps { session.catalog.manifests.clone() } else { Vec::new() };
        for word in words {
            if let Some(name) = word.strip_prefix('-') {
                let at = manifests.iter().position(|manifest| manifest.program() == name);
                manifests.remove(at.ok_or_else(|| Error::usage(format_args!("`{name}` is not in use")))?);
            } else {
                let name = word.trim_start_matches('+');
                let loaded = session.catalog.manifest(name).cloned();
                manifests.push(loaded.map_or_else(|| catalog::tool(name, session.context), Ok)?);
            }
        }
        if manifests.is_empty() {
            return Err(Error::usage("at least one program must stay"));
        }
        session.catalog = Arc::new(Catalog::new(manifests));
        session.load_examples();
        for manifest in &session.catalog.manifests {
            let commands = session.catalog.plannable().filter(|(owner, _)| std::ptr::eq(*owner, manifest)).count();
            let line = Line::styled(Tone::Accent, manifest.program());
            session.context.ui.show(&line.text(format_args!(": {}", count(commands, "command"))))?;
        }
        Ok(())
    }

    pub(super) fn context(&mut self, rest: &str) -> Result {
        let session = &mut self.session;
        match rest {
            "" => {}
            "clear" => {
                session.ran.clear();
                session.rebuild_context();
            }
            _ => return Err(Error::usage(":context takes `clear` or nothing")),
        }
        let (ui, conversation) = (&session.context.ui, &session.conversation);
        ui.print(format_args!("Last file: {}", escape(conversation.last_file().unwrap_or("none"))))?;
        ui.print(if conversation.recent().is_empty() { "Recent commands: none" } else { "Recent commands:" })?;
        conversation.recent().iter().try_for_each(|line| ui.show(&Line::plain("  ").add(Tone::Accent, line)))
    }
}
