//! All that a store holds, as rows that mean the same in every store.

#[derive(Debug)]
pub(crate) enum Cell {
    Null,
    Integer(i64),
    Text(String),
    Bytes(Vec<u8>),
}

pub(crate) type Row = Vec<Cell>;

pub(crate) struct Table {
    pub(crate) name: &'static str,
    /// Separated by commas. The leading ones are the key.
    pub(super) columns: &'static str,
    pub(super) key: &'static str,
    /// Whether it holds what people and agents said, and not only what can be worked out from that.
    pub(crate) is_knowledge: bool,
}

/// The entries that belong to one store, such as its server's tokens. No copy takes or replaces them.
pub(crate) const OWN_SPACE: &str = "own";

/// The rows that are passed on at a time.
pub(super) const BATCH: usize = 1_000;

pub(crate) const TABLES: &[Table] = &[
    Table {
        name: "records",
        columns: "position, id, revision, status, scope, kind, expires_at, session, fingerprint, data, terms",
        key: "position",
        is_knowledge: true,
    },
    Table { name: "revisions", columns: "record, revision, data", key: "record, revision", is_knowledge: true },
    Table {
        name: "proposals",
        columns: "position, id, status, scope, fingerprint, data",
        key: "position",
        is_knowledge: true,
    },
    Table { name: "scopes", columns: "scope, label", key: "scope", is_knowledge: true },
    Table { name: "entries", columns: "space, key, value", key: "space, key", is_knowledge: true },
    Table { name: "vectors", columns: "position, model, vector", key: "position", is_knowledge: false },
    Table { name: "jobs", columns: "kind, key, due_at, data", key: "kind, key", is_knowledge: false },
];

impl Table {
    /// The SQL that names the rows which a copy covers.
    pub(super) fn source(&self, prefix: &str) -> String {
        let only = if self.name == "entries" { format!(" WHERE space <> '{OWN_SPACE}'") } else { String::new() };
        format!("{prefix}{}{only}", self.name)
    }

    pub(super) fn select(&self, prefix: &str) -> String {
        format!("SELECT {} FROM {} ORDER BY {}", self.columns, self.source(prefix), self.key)
    }
}

impl Cell {
    pub(super) fn integer(&self) -> Option<i64> {
        if let Self::Integer(number) = self { Some(*number) } else { None }
    }

    pub(in crate::memory) fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub(super) fn bytes(&self) -> Option<&[u8]> {
        if let Self::Bytes(bytes) = self { Some(bytes) } else { None }
    }
}
