//! Who is calling, and what they may do.

use serde::Serialize;

use super::{Error, Result};

/// Each role may do all that the one before it may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Role {
    /// Searches and reads
    Reader,
    /// Also proposes, and writes short-term records
    Writer,
    /// Also approves, archives and restores
    Admin,
}

#[derive(Clone, Debug)]
pub(crate) struct Actor {
    name: String,
    role: Role,
    approves: bool,
}

impl Actor {
    /// An actor whose durable writes become proposals. History knows it by `name`.
    pub(crate) fn new(name: impl Into<String>, role: Role) -> Self {
        Self { name: name.into(), role, approves: false }
    }

    /// With `approves`, durable writes skip the review, which only an admin's may.
    pub(crate) fn approving(self, approves: bool) -> Result<Self> {
        if approves {
            self.require(Role::Admin)?;
        }
        Ok(Self { approves, ..self })
    }

    /// The same caller with no power to approve, whatever its credential.
    pub(crate) fn as_agent(&self) -> Self {
        Self::new(&self.name, self.role.min(Role::Writer))
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn role(&self) -> Role {
        self.role
    }

    pub(super) fn approves(&self) -> bool {
        self.approves
    }

    pub(crate) fn require(&self, role: Role) -> Result<()> {
        if self.role >= role { Ok(()) } else { Err(Error::Forbidden(role)) }
    }
}
