//! The key store's setting, its question and its hints.

use std::path::Path;

use crate::cli::{Context, Error, Kind, Result};
use crate::keys::{self, Entry, Storage, Store};

pub(in crate::cli) fn store(context: &Context) -> Store {
    Store::new(&context.state)
}

pub(in crate::cli) fn add(provider: &str, name: &str, secret: &str, context: &Context) -> Result<Entry> {
    let mut ask = |path: &Path| {
        let question = format!("There is no system keyring. Store the key as plain text in {}?", path.display());
        context.ui.confirm(&question).unwrap_or(false)
    };
    let storage = match context.env().get("ZYRA_KEYRING").map(|word| word.trim().to_lowercase()).as_deref() {
        None => Storage::KeyringElse(&mut ask),
        Some("file") => Storage::File,
        Some("system") => Storage::Keyring,
        Some(_) => return Err(Error::usage("ZYRA_KEYRING must be `system` or `file`")),
    };
    let added = store(context).add(provider, name, secret, storage)?;
    added.leftover.iter().for_each(|warning| context.ui.warn(warning));
    Ok(added.entry)
}

impl From<keys::Error> for Error {
    fn from(error: keys::Error) -> Self {
        use keys::Error::{Absent, Ambiguous, Keyring, Locked, NoKey, PlainText, Unreadable, Unwritable};
        match &error {
            Unreadable { .. } | NoKey(_) => Self::usage(&error),
            Unwritable { .. } | Keyring(_) => Self::failed(&error),
            Ambiguous { example, .. } => Self::usage(&error).hint(format_args!("name one, as in {example}")),
            PlainText => {
                Self::usage(&error).hint("set ZYRA_KEYRING=file to allow that, or keep the key in the environment")
            }
            Absent(key) => {
                Self::failed(&error).hint(format_args!("see `zyra key ls`, or add it with `zyra key add {key}`"))
            }
            Locked { key, .. } => Self::new(Kind::Credentials, &error)
                .hint(format_args!("unlock the keyring, or add the key again with `zyra key add {key}`")),
        }
    }
}
