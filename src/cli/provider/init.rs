//! `zyra wizard --init`: asks for a provider, a model and a key, tries them, and saves them.

use super::keys::{add, store};
use super::{Choice, Flags, OFFLINE, check, from};
use crate::cli::env::Source;
use crate::cli::{Context, Error, Kind, Result};
use crate::keys;
use crate::providers::Preset;
use crate::sys::files::{self, Access};

const SAVED_KEYS: [&str; 3] = ["provider", "model", "base_url"];

pub(in crate::cli) fn run(flags: &Flags, context: &Context) -> Result {
    // A broken file should stop us before the questions, not after them.
    context.config()?;
    if !context.ui.can_ask() {
        return Err(Error::usage("--init asks questions, and there is no terminal to ask on")
            .hint("set `provider` and `model` in ~/.zyra_wizard.yaml, and pipe the key to `zyra key add PROVIDER`"));
    }
    let name = flags.provider.clone().map_or_else(|| ask_provider(context), Ok)?;
    let Some(preset) = Preset::named(&name) else { return save(&[("provider", &name.to_lowercase())], context) };
    let mut choice = Choice::of(preset, context)?;
    let typed_key = loop {
        let typed_key = ask_settings(&mut choice, preset, flags, context)?;
        let key = typed_key.clone().or(choice.key(context)?.map(|key| key.secret)).unwrap_or_default();
        let client = choice.settings(context).and_then(|settings| Ok(settings.with_key(key).build()?));
        match client.and_then(|client| check::round_trip(&client, context)) {
            Ok(time) => {
                context.ui.print(format_args!("{} answered in {:.1} s.", preset.name, time.as_secs_f64()))?;
                break typed_key;
            }
            Err(error) if error.kind == Kind::Interrupted => return Err(error),
            Err(error) => context.ui.report(&error),
        }
        if !context.ui.confirm("Try other settings?")? {
            if context.ui.confirm("Save these anyway?")? {
                break typed_key;
            }
            return Err(Error::usage("nothing was saved"));
        }
    };
    if let Some(key) = typed_key {
        let entry = add(&preset.name, keys::DEFAULT_NAME, &key, context)?;
        store(context).activate(&preset.name, Some(&entry.name))?;
        context.ui.print(format_args!("The key is in {}.", store(context).whereabouts(&entry)))?;
    }
    let base_url = choice.base_url.as_ref().filter(|url| matches!(url.source, Source::Flag | Source::Config));
    let mut values = vec![("provider", choice.name())];
    values.extend(choice.model_name().map(|model| ("model", model)));
    values.extend(base_url.map(|url| ("base_url", url.value.as_str())));
    save(&values, context)
}

fn ask_provider(context: &Context) -> Result<String> {
    let names: Vec<_> =
        std::iter::once(OFFLINE).chain(Preset::all().iter().map(|preset| preset.name.as_str())).collect();
    for (name, number) in names.iter().zip(1..) {
        let note = match Preset::named(name) {
            None => "no model, no key and no network",
            Some(preset) if preset.is_local() => "a model on your own machine",
            Some(preset) if preset.name == "openai" => "needs a key; also any compatible server",
            Some(_) => "needs a key",
        };
        context.ui.print(format_args!("  {number}. {name:<11} {note}"))?;
    }
    loop {
        let answer = ask("Provider", OFFLINE, context)?.to_lowercase();
        match names.iter().zip(1..).find(|(name, number)| **name == answer || answer.parse() == Ok(*number)) {
            Some((name, _)) => return Ok((*name).to_owned()),
            None => context.ui.warn("type a number or a name from the list"),
        }
    }
}

/// Updates `choice`, and returns the key if the user typed one.
fn ask_settings(choice: &mut Choice, preset: &Preset, flags: &Flags, context: &Context) -> Result<Option<String>> {
    let shown = choice.endpoint(context).unwrap_or_else(|| preset.base_url.clone());
    let url = ask("Server", &shown, context)?;
    if url != shown {
        choice.base_url = Some(from(Source::Flag)(&url));
    }
    let mut usual = flags.model.as_deref().or(choice.model_name()).unwrap_or(&preset.model).to_owned();
    if preset.is_local() {
        let client = choice.settings(context).ok().and_then(|settings| settings.with_retries(0).build().ok());
        let pulled = client.and_then(|client| client.models(context.interrupt()).ok()).unwrap_or_default();
        if let Some(first) = pulled.first() {
            context.ui.print(format_args!("Models on that server: {}", pulled.join(", ")))?;
            if flags.model.is_none()
                && !pulled.iter().any(|model| model.trim_end_matches(":latest") == usual || *model == usual)
            {
                usual.clone_from(first);
            }
        }
    }
    choice.model = Some(from(Source::Flag)(&ask("Model", &usual, context)?));
    let Some(source) = &preset.key_source else { return Ok(None) };
    let question = match choice.key(context).ok().flatten() {
        Some(key) => format!("Key (Enter keeps {}): ", key.origin),
        None => format!("Key (from {source}; not shown as you type): "),
    };
    let typed = context.ui.ask_secret(&question)?;
    Ok((!typed.trim().is_empty()).then(|| keys::checked(&typed).map(str::to_owned)).transpose()?)
}

fn ask(question: &str, usual: &str, context: &Context) -> Result<String> {
    let answer = context.ui.ask(&format!("{question} [{usual}]: "))?;
    Ok(Some(answer.trim()).filter(|answer| !answer.is_empty()).unwrap_or(usual).to_owned())
}

fn save(values: &[(&str, &str)], context: &Context) -> Result {
    let path = &context.config_path();
    let old =
        files::if_present(files::read_text(path, u32::MAX.into())).map_err(|error| Error::settings(path, error))?;
    let new = rewrite(old.as_deref().unwrap_or_default(), values).ok_or_else(|| {
        let wanted: Vec<_> = values.iter().map(|(key, value)| format!("`{key}: {value}`")).collect();
        Error::settings(path, "its layout is not one that can be edited safely")
            .hint(format_args!("set {} there", wanted.join(", ")))
    })?;
    files::write_atomic(path, new, Access::Private).map_err(|error| Error::file("write", path, error))?;
    context.ui.print(format_args!(
        "Saved to {}. Try: zyra wizard --dry-run --prompt \"convert a.grib2 to NetCDF\"",
        path.display()
    ))?;
    for name in ["ZYRA_LLM_PROVIDER", "ZYRA_LLM_MODEL"].into_iter().filter(|name| context.env().get(name).is_some()) {
        context.ui.warn(format_args!("{name} is set, and overrides the file"));
    }
    Ok(())
}

/// Replaces the model's settings line by line, so that comments survive. `None` if anything else would change.
fn rewrite(old: &str, values: &[(&str, &str)]) -> Option<String> {
    let newline = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let (mut new, mut section) = (String::new(), "");
    for line in old.lines() {
        let key = line.split(':').next().unwrap_or_default();
        let is_nested = line.starts_with([' ', '\t']);
        if !is_nested && !line.is_empty() && !line.starts_with('#') {
            section = key.trim();
        }
        if !(SAVED_KEYS.contains(&key.trim()) && (!is_nested || section == "llm")) {
            new.extend([line, newline]);
        }
    }
    for (key, value) in values {
        new += &format!("{key}: {}{newline}", serde_saphyr::to_string(value).ok()?.trim_end());
    }
    type Tree = serde_json::Map<String, serde_json::Value>;
    let read = |text| serde_saphyr::from_str::<Option<Tree>>(text).ok().map(Option::unwrap_or_default);
    let (mut expected, mut actual) = (read(old)?, read(&new)?);
    expected.retain(|key, _| key != "llm" && !SAVED_KEYS.contains(&key.as_str()));
    expected.extend(values.iter().map(|&(key, value)| (key.to_owned(), value.into())));
    let nested = actual.remove("llm").unwrap_or_default();
    (actual == expected && SAVED_KEYS.iter().all(|key| nested.get(key).is_none())).then_some(new)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saving_keeps_comments_and_other_sections() {
        let old = "# mine\r\nmodel: a\r\nllm:\r\n  base_url: x\r\ncrew:\r\n  model: b";
        let new = rewrite(old, &[("provider", "ollama"), ("model", "qwen3:8b")]).unwrap();
        assert!(new.starts_with("# mine\r\nllm:\r\ncrew:\r\n  model: b\r\nprovider: ollama\r\nmodel: "), "{new}");
        assert_eq!(rewrite("", &[("provider", "offline")]).unwrap(), "provider: offline\n");
    }

    #[test]
    fn a_layout_that_editing_would_spoil_is_refused() {
        assert_eq!(rewrite("{provider: mock}", &[("provider", "ollama")]), None);
        assert_eq!(rewrite("llm: {base_url: x}", &[("provider", "openai")]), None);
    }
}
