-- A new graph is built in a file of its own and renamed into place, so it needs no journal.
PRAGMA page_size = 8192;
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA cache_size = -65536;
BEGIN;

CREATE TABLE about (reader TEXT NOT NULL, folder TEXT NOT NULL, summary TEXT NOT NULL);

CREATE TABLE files (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL, digest TEXT NOT NULL,
    skipped TEXT, has_syntax_errors INTEGER NOT NULL
);
CREATE TABLE contents (file INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, content BLOB NOT NULL);

-- A file's node is followed by those of its definitions. `file` is that node, and null for an external one.
CREATE TABLE nodes (
    id INTEGER PRIMARY KEY, kind INTEGER NOT NULL, name TEXT NOT NULL COLLATE NOCASE, qualified TEXT NOT NULL,
    file INTEGER, parent INTEGER, line INTEGER, first_line INTEGER, last_line INTEGER,
    is_test INTEGER NOT NULL, mentions INTEGER NOT NULL, rank REAL NOT NULL, signature TEXT NOT NULL, doc TEXT NOT NULL
);

-- `contains` and `defines` are not stored: they are `nodes.parent`. `file` holds the line.
CREATE TABLE edges (
    source INTEGER NOT NULL, line INTEGER NOT NULL, kind INTEGER NOT NULL, target INTEGER NOT NULL,
    file INTEGER NOT NULL, guess INTEGER NOT NULL,
    PRIMARY KEY (source, line, kind, target, file)
) WITHOUT ROWID;

-- Mentions that bear the name of a definition and lead to none. A lost call has not even a guess. Format 1 lacks this.
CREATE TABLE unresolved (
    name TEXT NOT NULL, language INTEGER NOT NULL, source INTEGER NOT NULL, file INTEGER NOT NULL,
    line INTEGER NOT NULL, may_be_method INTEGER NOT NULL, is_lost_call INTEGER NOT NULL
);
