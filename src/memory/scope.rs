//! Where a record applies. A scope orders results; it hides nothing.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Error, Kind, Memory, Result};
use crate::text::display::shorten;

const LEVELS: [&str; 4] = ["organization", "department", "repository", "user"];
const KEY_LIMIT: usize = 200;

/// `LEVEL:KEY`, in lower case.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(transparent)]
pub(crate) struct Scope(String);

impl Scope {
    pub(super) fn user() -> Self {
        Self("user:local".to_owned())
    }

    pub(super) fn organization() -> Self {
        Self("organization:default".to_owned())
    }

    pub(super) fn parse(text: &str) -> Result<Self> {
        let lower = text.to_lowercase();
        let (level, key) = lower.split_once(':').map_or(("", ""), |(level, key)| (level.trim(), key.trim()));
        let is_plain = |character: char| character.is_alphanumeric() || "._-/@~+%".contains(character);
        if LEVELS.contains(&level) && (1..=KEY_LIMIT).contains(&key.len()) && key.chars().all(is_plain) {
            return Ok(Self(format!("{level}:{key}")));
        }
        Err(Error::invalid(format_args!(
            "`{}` is not a scope: write LEVEL:KEY, such as department:ocean. The levels are {}, and a key has up to \
             {KEY_LIMIT} letters, digits and . _ - / @ ~ + %",
            shorten(text, 60),
            LEVELS.join(", ")
        )))
    }

    /// One that was checked before it was stored.
    pub(super) fn stored(text: &str) -> Self {
        Self(text.to_owned())
    }

    pub(super) fn may_start_with(start: &str) -> bool {
        LEVELS.iter().any(|level| start.split_once(':').map_or(level.starts_with(start), |(named, _)| named == *level))
    }

    /// The scope of a git remote: its host and path, so that every way to clone it gives the same one.
    pub(crate) fn of_origin(url: &str) -> Option<Self> {
        let url = url.trim();
        let (authority, path) = match url.split_once("://") {
            Some((_, rest)) => rest.split_once('/')?,
            None => url.split_once(':').filter(|(host, _)| !host.contains('/')).unwrap_or(("", url)),
        };
        let host = authority.rsplit('@').next()?.split(':').next()?;
        let path = path.split(['?', '#']).next()?.trim_matches('/');
        let key = format!("{host}/{}", path.strip_suffix(".git").unwrap_or(path)).replace(' ', "-");
        Self::parse(&format!("repository:{}", key.trim_matches('/'))).ok()
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    fn level(&self) -> &str {
        self.0.split(':').next().unwrap_or_default()
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl Memory {
    /// Reads a scope, where a bare level stands for the caller's own.
    pub(crate) fn scope(&self, text: &str) -> Result<Scope> {
        match text.trim().to_lowercase().as_str() {
            "user" => Ok(Scope::user()),
            "organization" => Ok(Scope::organization()),
            "repository" => self.settings.repository.clone().ok_or_else(|| {
                Error::invalid("there is no git origin to take the repository from: write repository:KEY")
            }),
            _ => Scope::parse(text),
        }
    }

    /// What is known about a person follows them; the rest stays with the repository.
    pub(super) fn default_scope(&self, kind: Kind) -> Scope {
        let is_personal = matches!(kind, Kind::User | Kind::Feedback);
        self.settings.repository.clone().filter(|_| !is_personal).unwrap_or_else(Scope::user)
    }

    pub(super) fn scope_or_default(&self, text: Option<&str>) -> Result<Scope> {
        text.map_or_else(|| Ok(self.default_scope(Kind::default())), |text| self.scope(text))
    }

    /// False for another repository and another user.
    pub(super) fn applies(&self, scope: &Scope) -> bool {
        match scope.level() {
            "repository" => self.settings.repository.as_ref() == Some(scope),
            "user" => *scope == Scope::user(),
            _ => true,
        }
    }

    /// The nearer a scope is to the caller, the more its records count.
    pub(super) fn weight(&self, scope: &Scope) -> f64 {
        match scope.level() {
            _ if !self.applies(scope) => 0.8,
            "repository" => 1.3,
            "user" => 1.2,
            "department" => 1.1,
            _ => 1.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_clone_gives_one_scope_without_credentials() {
        for url in [
            "git@example.org:Ocean/Waves.git",
            "https://example.org/ocean/waves/\n",
            "https://me:hunter2@example.org/ocean/waves.git?token=abc",
            "ssh://git@example.org:2222/ocean/waves.git",
        ] {
            assert_eq!(Scope::of_origin(url).unwrap().as_str(), "repository:example.org/ocean/waves", "{url}");
        }
        assert_eq!(Scope::of_origin("/srv/git/my waves.git").unwrap().as_str(), "repository:srv/git/my-waves");
        assert_eq!(Scope::of_origin(""), None);
    }
}
