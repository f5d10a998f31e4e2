//! Stored API keys. `keys.json` lists them; each secret is in the system keyring, or else in that file.
//!
//! Invariant: a secret is written in plain text only if the user chose that, or says yes to it.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use chrono::{DateTime, SubsecRound, Utc};
use serde::{Deserialize, Serialize};

use crate::sys::files::{self, Access};
use crate::text::without_bom;

const FORMAT_VERSION: u32 = 1;
const SIZE_LIMIT: u64 = 4 << 20;
const SERVICE: &str = "zyra-wizard";
pub(crate) const DEFAULT_NAME: &str = "default";
/// An OAuth token can take a few thousand bytes.
pub(crate) const SECRET_LIMIT: usize = 16 << 10;

/// The keys of one state folder.
pub(crate) struct Store {
    path: PathBuf,
}

/// Where a new secret goes.
pub(crate) enum Storage<'a> {
    Keyring,
    File,
    /// The keyring, or where that fails the file, if this says yes to its path.
    KeyringElse(&'a mut dyn FnMut(&Path) -> bool),
}

/// What a change did, and why the secret that it displaced is still in the keyring, if it is.
pub(crate) struct Changed {
    pub(crate) entry: Entry,
    pub(crate) leftover: Option<String>,
}

/// No message quotes a secret.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("{}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: String },
    #[error("cannot write {}: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: io::Error },
    #[error("there is no stored key {0}")]
    Absent(String),
    #[error("{provider} has several keys")]
    Ambiguous { provider: String, example: String },
    #[error("{0}")]
    NoKey(String),
    #[error("the system keyring failed: {0}")]
    Keyring(keyring::Error),
    #[error("the key was not stored: there is no system keyring, and the file would hold it in plain text")]
    PlainText,
    #[error("cannot read {key} from the system keyring: {cause}")]
    Locked { key: String, cause: keyring::Error },
}

type Result<T> = std::result::Result<T, Error>;

#[derive(Serialize, Deserialize)]
pub(crate) struct Keys {
    format_version: u32,
    #[serde(rename = "keys")]
    pub(crate) entries: Vec<Entry>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) provider: String,
    pub(crate) name: String,
    pub(crate) active: bool,
    pub(crate) added: DateTime<Utc>,
    #[serde(flatten)]
    place: Place,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Place {
    /// Unique, so that two state folders never share an item.
    KeyringAccount(String),
    Secret(String),
}

impl Keys {
    pub(crate) fn active(&self, provider: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.provider == provider && entry.active)
    }

    /// The key of that name, or else the provider's active one.
    pub(crate) fn find(&self, provider: &str, name: Option<&str>) -> Result<&Entry> {
        let found = match name {
            Some(name) => self.entries.iter().find(|entry| entry.is(provider, name)),
            None => self.active(provider),
        };
        found
            .ok_or_else(|| Error::Absent(name.map_or_else(|| provider.to_owned(), |name| format!("{provider}/{name}"))))
    }
}

impl Store {
    pub(crate) fn new(state: &Path) -> Self {
        Self { path: state.join("keys.json") }
    }

    pub(crate) fn read(&self) -> Result<Keys> {
        let unreadable = |cause: String| Error::Unreadable { path: self.path.clone(), cause };
        let text = files::if_present(files::read_text(&self.path, SIZE_LIMIT));
        let Some(text) = text.map_err(|error| unreadable(error.to_string()))? else {
            return Ok(Keys { format_version: FORMAT_VERSION, entries: Vec::new() });
        };
        // The parser's own message can quote a secret.
        let keys: Keys =
            serde_json::from_str(&text).map_err(|error| unreadable(format!("damaged at line {}", error.line())))?;
        if keys.format_version > FORMAT_VERSION {
            return Err(unreadable("written by a newer version of this program; upgrade it".to_owned()));
        }
        Ok(keys)
    }

    /// Stores a key in place of one with the same name. A provider's first key becomes its active one.
    pub(crate) fn add(&self, provider: &str, name: &str, secret: &str, storage: Storage<'_>) -> Result<Changed> {
        let secret = checked(secret)?;
        // A damaged file should stop us before a question, and no lock is held during one.
        self.read()?;
        let place = self.put_away(&format!("{provider}/{name}"), secret, storage)?;
        self.change(|keys| {
            let old = keys.entries.iter().position(|entry| entry.is(provider, name)).map(|at| keys.entries.remove(at));
            let entry = Entry {
                provider: provider.to_owned(),
                name: name.to_owned(),
                active: keys.active(provider).is_none(),
                added: Utc::now().trunc_subsecs(0),
                place,
            };
            keys.entries.push(entry.clone());
            Ok((entry, old))
        })
        .map(|(entry, old)| Changed { entry, leftover: old.and_then(|old| old.forget()) })
    }

    pub(crate) fn activate(&self, provider: &str, name: Option<&str>) -> Result<Entry> {
        self.change(|keys| {
            let chosen = Entry { active: true, ..keys.find(provider, name)?.clone() };
            for entry in keys.entries.iter_mut().filter(|entry| entry.provider == provider) {
                entry.active = entry.name == chosen.name;
            }
            Ok(chosen)
        })
    }

    /// Forgets a key. If it was the active one, the provider's oldest other key takes over.
    pub(crate) fn remove(&self, provider: &str, name: Option<&str>) -> Result<Changed> {
        let gone = self.change(|keys| {
            let gone = keys.find(provider, name)?.clone();
            if name.is_none() && keys.entries.iter().filter(|entry| entry.provider == provider).count() > 1 {
                return Err(Error::Ambiguous { provider: provider.to_owned(), example: gone.to_string() });
            }
            keys.entries.retain(|entry| !entry.is(provider, &gone.name));
            if let Some(next) = keys.entries.iter_mut().find(|entry| entry.provider == provider) {
                next.active |= gone.active;
            }
            Ok(gone)
        })?;
        Ok(Changed { leftover: gone.forget(), entry: gone })
    }

    /// Where the secret of `entry` is, for a sentence.
    pub(crate) fn whereabouts(&self, entry: &Entry) -> String {
        if entry.is_in_keyring() {
            "the system keyring".to_owned()
        } else {
            format!("{} (mode 0600)", self.path.display())
        }
    }

    fn change<T>(&self, edit: impl FnOnce(&mut Keys) -> Result<T>) -> Result<T> {
        let unwritable = |cause| Error::Unwritable { path: self.path.clone(), cause };
        let _lock = files::lock(&self.path.with_extension("lock")).map_err(unwritable)?;
        let mut keys = self.read()?;
        let outcome = edit(&mut keys)?;
        let text = serde_json::to_string_pretty(&keys).map_err(|error| unwritable(error.into()))? + "\n";
        files::write_atomic(&self.path, text, Access::Private).map_err(unwritable)?;
        Ok(outcome)
    }

    fn put_away(&self, label: &str, secret: &str, storage: Storage<'_>) -> Result<Place> {
        let account = format!("{label}#{}", uuid::Uuid::new_v4().simple());
        let in_keyring = || {
            keyring::Entry::new(SERVICE, &account)?.set_password(secret)?;
            Ok(Place::KeyringAccount(account.clone()))
        };
        let in_file = Place::Secret(secret.to_owned());
        match storage {
            Storage::Keyring => in_keyring().map_err(Error::Keyring),
            Storage::File => Ok(in_file),
            Storage::KeyringElse(agrees) => {
                in_keyring().or_else(|_| agrees(&self.path).then_some(in_file).ok_or(Error::PlainText))
            }
        }
    }
}

/// The secret without what a file or a paste adds around it.
pub(crate) fn checked(secret: &str) -> Result<&str> {
    let cause = match without_bom(secret).trim() {
        "" => "no key was given".to_owned(),
        long if long.len() > SECRET_LIMIT => format!("a key has at most {SECRET_LIMIT} bytes"),
        secret if secret.chars().all(|c| c.is_ascii_graphic()) => return Ok(secret),
        _ => "that is not a key: it holds a space, a line break or a non-ASCII character".to_owned(),
    };
    Err(Error::NoKey(cause))
}

impl Entry {
    fn is(&self, provider: &str, name: &str) -> bool {
        self.provider == provider && self.name.eq_ignore_ascii_case(name)
    }

    pub(crate) fn is_in_keyring(&self) -> bool {
        matches!(self.place, Place::KeyringAccount(_))
    }

    pub(crate) fn secret(&self) -> Result<String> {
        match &self.place {
            Place::Secret(secret) => Ok(secret.clone()),
            Place::KeyringAccount(account) => keyring::Entry::new(SERVICE, account)
                .and_then(|item| item.get_password())
                .map_err(|cause| Error::Locked { key: self.to_string(), cause }),
        }
    }

    /// Takes its secret out of the keyring, or says why that failed.
    fn forget(&self) -> Option<String> {
        let Place::KeyringAccount(account) = &self.place else { return None };
        match keyring::Entry::new(SERVICE, account).and_then(|item| item.delete_credential()) {
            Ok(()) | Err(keyring::Error::NoEntry) => None,
            Err(error) => Some(format!("the old secret of {self} is still in the system keyring: {error}")),
        }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.provider, self.name)
    }
}
