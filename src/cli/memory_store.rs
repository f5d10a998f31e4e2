//! Which store memory is in, and where its server's tokens are kept.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Context, Error, Result};
use crate::memory::{Address, Postgres, Role, Sqlite, Store};
use crate::sys::files::{self, Access};
use crate::web::Tokens;

pub(super) const VARIABLE: &str = "ZYRA_DATABASE_URL";
const TOKENS: &str = "tokens";

/// A store, which is not touched until it is used.
pub(super) struct Place {
    pub(super) store: Arc<dyn Store>,
    /// `None` for PostgreSQL.
    pub(super) file: Option<PathBuf>,
}

impl Place {
    /// The one that the settings choose.
    pub(super) fn chosen(context: &Context) -> Result<Self> {
        Ok(Self::configured(context)?.unwrap_or_else(|| Self::local(context)))
    }

    /// The PostgreSQL database that the settings name.
    pub(super) fn configured(context: &Context) -> Result<Option<Self>> {
        let (name, url) = match context.env().get(VARIABLE) {
            Some(url) => (VARIABLE.to_owned(), url),
            None => match context.config()?.memory.database_url.clone().filter(|url| !url.trim().is_empty()) {
                Some(url) => (format!("{}: memory.database_url", context.config_path().display()), url),
                None => return Ok(None),
            },
        };
        (!url.trim().eq_ignore_ascii_case("sqlite")).then(|| Self::postgres(&name, &url, context)).transpose()
    }

    /// `name` says where the URL came from.
    pub(super) fn postgres(name: &str, url: &str, context: &Context) -> Result<Self> {
        let address = Address::parse(url, &context.home, &|variable| context.env().get(variable));
        let address = address.map_err(|error| Error::usage(format_args!("{name}: {error}")))?;
        Ok(Self { store: Arc::new(Postgres::new(address)), file: None })
    }

    pub(super) fn local(context: &Context) -> Self {
        Self::sqlite(folder(context).join("memory.db"))
    }

    pub(super) fn sqlite(path: PathBuf) -> Self {
        Self { store: Arc::new(Sqlite::new(path.clone())), file: Some(path) }
    }

    /// False only where that is known without opening it.
    pub(super) fn may_exist(&self) -> bool {
        self.file.as_ref().is_none_or(|file| file.exists())
    }

    pub(super) fn tokens_location(&self, context: &Context) -> String {
        if self.file.is_some() { tokens_path(context).display().to_string() } else { self.store.location() }
    }

    /// Made at their first use. Servers that share a database share them.
    pub(super) fn tokens(&self, context: &Context) -> Result<Tokens> {
        if self.file.is_some() {
            let path = tokens_path(context);
            let hint = "delete the file to get new tokens";
            return Tokens::load(&path).map_err(|error| Error::settings(&path, error).hint(hint));
        }
        self.change_shared(|tokens| tokens.unwrap_or_else(Tokens::new))
    }

    pub(super) fn renew_token(&self, role: Role, context: &Context) -> Result<Tokens> {
        if self.file.is_none() {
            return self.change_shared(|tokens| tokens.unwrap_or_else(Tokens::new).renewed(role));
        }
        let tokens = self.tokens(context)?.renewed(role);
        save(&tokens, context).map(|()| tokens)
    }

    /// Lets the agents that could use `source` use this store, unless it has tokens of its own.
    pub(super) fn inherit_tokens(&self, source: &Self, context: &Context) -> Result {
        match (self.file.is_some(), tokens_path(context).exists()) {
            (false, true) => {
                let inherited = source.tokens(context)?;
                self.change_shared(|tokens| tokens.unwrap_or(inherited)).map(drop)
            }
            (true, false) if self.file == Self::local(context).file => save(&source.tokens(context)?, context),
            _ => Ok(()),
        }
    }

    fn change_shared(&self, change: impl FnOnce(Option<Tokens>) -> Tokens) -> Result<Tokens> {
        let damaged = |error| Error::failed(format_args!("the tokens in {}: {error}", self.store.location()));
        self.store.change_own(TOKENS, |stored| {
            let tokens = change(stored.map(Tokens::parse).transpose().map_err(damaged)?);
            Ok((tokens.to_text(), tokens))
        })
    }
}

fn tokens_path(context: &Context) -> PathBuf {
    folder(context).join("tokens.json")
}

fn save(tokens: &Tokens, context: &Context) -> Result {
    let path = tokens_path(context);
    files::write_atomic(&path, tokens.to_text(), Access::Private).map_err(|error| Error::settings(&path, error))
}

fn folder(context: &Context) -> PathBuf {
    context.state.join("memory")
}
