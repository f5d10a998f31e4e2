//! The kinds of node and edge. Their order is part of the stored format.

use serde::{Deserialize, Serialize};

macro_rules! kinds {
    ($(#[$meta:meta])* $name:ident { $($variant:ident = $text:literal),* $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub(crate) enum $name { $(#[serde(rename = $text)] $variant),* }

        impl $name {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];

            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$variant => $text),* }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.name())
            }
        }

        impl rusqlite::types::FromSql for $name {
            fn column_result(value: rusqlite::types::ValueRef<'_>) -> rusqlite::types::FromSqlResult<Self> {
                let number = value.as_i64()?;
                let kind = usize::try_from(number).ok().and_then(|index| Self::ALL.get(index));
                kind.copied().ok_or(rusqlite::types::FromSqlError::OutOfRange(number))
            }
        }
    };
}

kinds! {
    #[derive(clap::ValueEnum)]
    NodeKind {
        File = "file",
        Class = "class",
        Function = "function",
        Method = "method",
        Model = "model",
        Route = "route",
        External = "external",
        Constant = "constant",
        Variable = "variable",
    }
}

kinds! {
    EdgeKind {
        Contains = "contains",
        Defines = "defines",
        Imports = "imports",
        DependsOn = "depends_on",
        Calls = "calls",
        Extends = "extends",
        Implements = "implements",
        Uses = "uses",
        Returns = "returns",
        ReadsDb = "reads_db",
        WritesDb = "writes_db",
    }
}

kinds! {
    Language {
        Python = "python",
        Rust = "rust",
        JavaScript = "javascript",
        TypeScript = "typescript",
        Go = "go",
        C = "c",
        Cpp = "cpp",
        Java = "java",
    }
}

impl NodeKind {
    pub(super) fn is_class(self) -> bool {
        matches!(self, Self::Class | Self::Model)
    }

    pub(super) fn is_variable(self) -> bool {
        matches!(self, Self::Constant | Self::Variable)
    }
}

impl Language {
    pub(crate) fn of(path: &str) -> Option<Self> {
        Some(match path.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
            "py" | "pyw" => Self::Python,
            "rs" => Self::Rust,
            "js" | "jsx" | "mjs" | "cjs" => Self::JavaScript,
            "ts" | "tsx" | "mts" | "cts" => Self::TypeScript,
            "go" => Self::Go,
            "c" | "h" => Self::C,
            "cc" | "cpp" | "cxx" | "hh" | "hpp" | "hxx" | "ipp" | "tpp" | "inl" => Self::Cpp,
            "java" => Self::Java,
            _ => return None,
        })
    }

    /// Languages of one family can import each other.
    pub(super) fn family(self) -> Self {
        match self {
            Self::TypeScript => Self::JavaScript,
            Self::Cpp => Self::C,
            other => other,
        }
    }

    /// Whether functions may share a name, and a method's code names its class's members without a receiver.
    pub(super) fn has_overloads(self) -> bool {
        matches!(self.family(), Self::C | Self::Java)
    }

    /// Whether a C or C++ file is there to be included.
    pub(super) fn is_header(path: &str) -> bool {
        !path.rsplit_once('.').is_some_and(|(_, ending)| ending.starts_with(['c', 'C']))
    }
}
