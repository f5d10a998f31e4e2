//! Writes a whole new graph.

use std::fs::{self, File};
use std::path::Path;

use indexmap::IndexSet;
use rusqlite::{Connection, params};

use super::rank::rank;
use super::{FORMAT, FileRecord, READER, Summary, checksum};
use crate::graph::link::{Linked, Source, Symbol, Target, Unresolved};
use crate::graph::project::Project;
use crate::graph::{EdgeKind, Error, NodeKind, Result};
use crate::sys::files;

/// Edges to a statement. Most of the cost of a small row is in starting the statement.
const BATCH: usize = 100;

type Row = [u32; 6];

/// Stores the files while `link` runs, then its result, and puts the new graph in place of the old.
pub(in crate::graph) fn replace(
    root: &Path,
    project: &Project,
    contents: &[(&FileRecord, &[u8])],
    sources: &[Source<'_>],
    link: impl FnOnce() -> Vec<Linked> + Send,
) -> Result<()> {
    // The name is fixed, so what a killed run leaves is overwritten by the next. The lock keeps others away.
    let draft = super::folder(root).join("graph.db.new");
    files::if_present(fs::remove_file(&draft)).map_err(Error::file("remove", &draft))?;
    files::private_options().create_new(true).write(true).open(&draft).map_err(Error::file("write", &draft))?;

    let (connection, linked) = rayon::join(|| start(&draft, contents), link);
    let connection = connection?;
    let mut summary = Summary {
        frameworks: project.frameworks.iter().cloned().collect(),
        skipped: contents.iter().filter(|(record, _)| record.skipped.is_some()).count(),
        ..Summary::default()
    };
    graph(&connection, sources, &linked, &mut summary)?;
    let summary = serde_json::json!(summary).to_string();
    connection.execute("INSERT INTO about VALUES (?, ?, ?)", [READER, &project.name, &summary])?;
    connection.execute_batch(&format!(
        "CREATE INDEX edges_by_target ON edges (target, guess);
         CREATE INDEX nodes_by_name ON nodes (name);
         CREATE INDEX unresolved_by_name ON unresolved (name);
         CREATE INDEX nodes_by_parent ON nodes (parent);
         CREATE INDEX files_by_path ON nodes (qualified) WHERE kind = 0;
         PRAGMA user_version = {FORMAT};
         COMMIT;"
    ))?;
    connection.close().map_err(|(_, error)| error)?;

    let path = super::path(root);
    let landed = File::options().write(true).open(&draft).and_then(|file| file.sync_all()).and_then(|()| {
        // The old graph's journal must never be played into the new one.
        files::if_present(fs::remove_file(path.with_extension("db-journal")))?;
        fs::rename(&draft, &path)
    });
    landed.map_err(Error::file("write", &path))
}

fn start(draft: &Path, contents: &[(&FileRecord, &[u8])]) -> Result<Connection> {
    let connection = Connection::open(draft)?;
    connection.execute_batch(include_str!("schema.sql"))?;
    for (id, (file, content)) in (0_u32..).zip(contents) {
        let row = params![id, file.path, file.stamp, file.digest, file.skipped, file.has_syntax_errors];
        connection.prepare_cached("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?)")?.execute(row)?;
        connection.prepare_cached("INSERT INTO contents VALUES (?, ?, ?)")?.execute((
            id,
            checksum(content),
            content,
        ))?;
    }
    Ok(connection)
}

fn graph(connection: &Connection, sources: &[Source<'_>], linked: &[Linked], summary: &mut Summary) -> Result<()> {
    let mut own = 0;
    let advance = |file: &Linked| {
        own += file.defs.len() as u32;
        own - file.defs.len() as u32
    };
    let firsts: Vec<u32> = linked.iter().map(advance).collect();
    let id = |symbol: Symbol| firsts[symbol.file as usize] + symbol.def;

    let mut externals = IndexSet::new();
    let mut rows: Vec<Row> = Vec::new();
    for (file, &first) in linked.iter().zip(&firsts) {
        for edge in &file.edges {
            let target = match &edge.to {
                Target::Own(symbol) => id(*symbol),
                Target::External(path) => own + externals.insert_full(path.as_str()).0 as u32,
            };
            // Go's implementers are found from the interface's file, but their line is their own.
            let is_structural = edge.kind == EdgeKind::Implements && edge.guess;
            let holder = if is_structural { firsts[edge.from.file as usize] } else { first };
            rows.push([id(edge.from), edge.line, edge.kind as u32, target, holder, edge.guess.into()]);
        }
    }
    rows.sort_unstable();
    rows.dedup_by(|next, kept| next[..5] == kept[..5]);
    let mut mentions = vec![0_u32; own as usize + externals.len()];
    for &[_, _, kind, target, _, guess] in &rows {
        mentions[target as usize] += 1 - guess;
        summary.guesses += guess as usize;
        *summary.edges.entry(EdgeKind::ALL[kind as usize]).or_default() += 1;
    }
    for batch in rows.chunks(BATCH) {
        let insert = format!("INSERT INTO edges VALUES {}", vec!["(?,?,?,?,?,?)"; batch.len()].join(","));
        connection.prepare_cached(&insert)?.execute(rusqlite::params_from_iter(batch.as_flattened()))?;
    }

    let mut insert = connection.prepare("INSERT INTO unresolved VALUES (?, ?, ?, ?, ?, ?, ?)")?;
    for ((source, file), &first) in sources.iter().zip(linked).zip(&firsts) {
        for &Unresolved { name, from, line, may_be_method, is_lost_call } in &file.unresolved {
            let (name, language) = (source.facts.name(name), source.language.family() as u32);
            insert.execute((name, language, first + from, first, line, may_be_method, is_lost_call))?;
        }
    }

    let mut insert = connection.prepare("INSERT INTO nodes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    for (((source, file), &first), rank) in sources.iter().zip(linked).zip(&firsts).zip(rank(sources, linked)) {
        *summary.languages.entry(source.language).or_default() += 1;
        summary.lines += source.facts.defs[0].last_line as usize;
        for ((node, def), &(kind, owner)) in (first..).zip(&source.facts.defs).zip(&file.defs) {
            let parent = (kind != NodeKind::File).then(|| id(owner));
            *summary.nodes.entry(kind).or_default() += 1;
            if parent.is_some() {
                *summary
                    .edges
                    .entry(if owner.def == 0 { EdgeKind::Defines } else { EdgeKind::Contains })
                    .or_default() += 1;
            }
            let (kind, used) = (kind as u32, mentions[node as usize]);
            let (name, qualified, signature, doc) = (&def.name, &def.qualified, &def.signature, &def.doc);
            let (line, start, end, test) = (def.line, def.first_line, def.last_line, def.is_test);
            insert.execute((
                node, kind, name, qualified, first, parent, line, start, end, test, used, rank, signature, doc,
            ))?;
        }
    }
    let mut insert =
        connection.prepare("INSERT INTO nodes VALUES (?, ?, ?, ?, NULL, NULL, NULL, NULL, NULL, 0, ?, 0, '', '')")?;
    for (node, path) in (own..).zip(externals) {
        let name = path.rsplit(['.', ':', '/']).next().unwrap_or(path);
        insert.execute((node, NodeKind::External as u32, name, path, mentions[node as usize]))?;
        *summary.nodes.entry(NodeKind::External).or_default() += 1;
    }
    Ok(())
}
