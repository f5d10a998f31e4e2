//! The helpers that show and change what the session plans with.

use super::Interactive;
use crate::manifest::Catalog;
use crate::repl::Console;
use crate::terminal::ui::{Line, Tone};
use crate::terminal::{Error, Result};
use crate::text::display::{count, escape};

impl Interactive<'_> {
    pub(super) fn provider_name(&self) -> String {
        let (name, model) = (self.console.session.provider_name(), self.console.session.model_name());
        model.map_or_else(|| name.to_owned(), |model| format!("{name}, {model}"))
    }

    pub(super) fn provider(&mut self, rest: &str) -> Result {
        let words: Vec<_> = rest.split_whitespace().collect();
        if words.len() > 2 {
            return Err(Error::usage(":provider takes a provider and, if you like, a model"));
        } else if let Some(name) = words.first() {
            let names = self.console.host.providers();
            if !names.iter().any(|known| known.eq_ignore_ascii_case(name)) {
                return Err(Error::usage(format_args!("unknown provider `{name}`"))
                    .hint(format_args!("choose one of {}", names.join(", "))));
            }
            self.console.host.connect(name, words.get(1).copied(), &mut self.console.session)?;
        }
        self.console.ui.print(format_args!("Provider: {}", self.provider_name()))
    }

    /// Plain names replace the programs in use; `+NAME` adds one and `-NAME` drops one. A fault changes nothing.
    pub(super) fn tool(&mut self, rest: &str) -> Result {
        let Console { session, host, ui, .. } = &mut self.console;
        let words: Vec<_> = rest.split([' ', ',']).filter(|word| !word.is_empty()).collect();
        let keeps = words.iter().all(|word| word.starts_with(['+', '-']));
        let mut catalog = if keeps { Catalog::clone(session.catalog()) } else { Catalog::default() };
        for word in words {
            let name = word.trim_start_matches(['+', '-']);
            match catalog.manifests.iter().position(|manifest| manifest.program() == name) {
                Some(at) if word.starts_with('-') => drop(catalog.manifests.remove(at)),
                None if word.starts_with('-') => return Err(Error::usage(format_args!("`{name}` is not in use"))),
                Some(_) => {}
                None => {
                    let loaded = session.catalog().known(name).cloned();
                    catalog.manifests.push(loaded.map_or_else(|| host.manifest(name), Ok)?);
                }
            }
        }
        if catalog.manifests.is_empty() && !catalog.is_open() {
            return Err(Error::usage("at least one program must stay"));
        }
        session.set_catalog(catalog);
        let catalog = session.catalog();
        for manifest in &catalog.manifests {
            let commands = catalog.plannable().filter(|(owner, _)| owner.program() == manifest.program()).count();
            let line = Line::styled(Tone::Accent, manifest.program());
            ui.show(&line.text(format_args!(": {}", count(commands, "command"))))?;
        }
        if catalog.is_open() { ui.print("and any installed program that can be checked") } else { Ok(()) }
    }

    pub(super) fn context(&mut self, rest: &str) -> Result {
        match rest {
            "" => {}
            "clear" => self.console.session.clear_context(),
            _ => return Err(Error::usage(":context takes `clear` or nothing")),
        }
        let (ui, context) = (&self.console.ui, self.console.session.context());
        ui.print(format_args!("Last file: {}", escape(context.last_file().unwrap_or("none"))))?;
        ui.print(if context.recent().is_empty() { "Recent commands: none" } else { "Recent commands:" })?;
        context.recent().iter().try_for_each(|line| ui.show(&Line::plain("  ").add(Tone::Accent, line)))
    }
}
