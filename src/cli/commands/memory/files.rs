//! `import`, `export` and `backup`.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::json;

use super::args::Format;
use super::show::Output;
use crate::cli::commands::export_file;
use crate::cli::{Error, Result};
use crate::memory::{Actor, Capture, CopyKind, Effect, Memory, exchange, holds_secret};
use crate::sys::files::{self, Access};
use crate::text::display::count;

pub(super) const SIZE_LIMIT: u64 = 256 << 20;
/// In a folder of memory files, these list or describe the others.
const INDEXES: [&str; 2] = ["MEMORY.md", "README.md"];

pub(super) fn import(
    paths: &[PathBuf],
    scope: Option<&str>,
    actor: &Actor,
    memory: &Memory,
    out: &Output<'_>,
) -> Result {
    let nothing = |error: Error| if error.hint.is_some() { error } else { error.hint("nothing was imported") };
    let bar = out.ui.progress("Importing", None);
    let mut rows = Vec::new();
    for path in paths {
        rows.extend(read(path).map_err(nothing)?);
    }
    for (_, capture) in &mut rows {
        capture.scope = capture.scope.take().or_else(|| scope.map(str::to_owned));
    }
    let counts = memory.import(actor, &rows).map_err(|error| nothing(error.into()))?;
    let is_masked = rows.par_iter().any(|(_, capture)| holds_secret(capture));
    drop(bar);
    out.warn_if_masked(is_masked);
    let of = |effect| counts.get(&effect).copied().unwrap_or_default();
    let (approved, proposed) = (of(Effect::Created) + of(Effect::Updated), of(Effect::Proposed));
    let (known, rejected, archived) = (of(Effect::Unchanged), of(Effect::Rejected), of(Effect::Archived));
    let parts = [
        (approved, "approved"),
        (proposed, "proposed"),
        (known, "known already"),
        (rejected, "rejected before"),
        (archived, "archived before"),
    ];
    let parts: String =
        parts.iter().filter(|part| part.0 > 0).map(|(number, what)| format!(", {number} {what}")).collect();
    let report = json!({
        "read": rows.len(), "approved": approved, "proposed": proposed,
        "unchanged": known, "rejected": rejected, "archived": archived,
    });
    out.either(&report, format_args!("Read {}{}.", count(rows.len(), "record"), parts.replacen(',', ":", 1)))?;
    if proposed > 0 && !out.json {
        out.ui.notice("See them with `zyra memory review`, or import again with --approve to accept them all.");
    }
    Ok(())
}

fn is_markdown(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| ["md", "markdown"].iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

fn read(path: &Path) -> Result<Vec<(String, Capture)>> {
    let failed = |error| Error::file("read", path, error);
    if path == Path::new("-") {
        return Ok(exchange::read_jsonl("stdin", &files::read_limited(std::io::stdin(), SIZE_LIMIT).map_err(failed)?)?);
    } else if path.is_dir() {
        let entries = path.read_dir().map_err(failed)?.map(|entry| Ok(entry?.path()));
        let mut inside = entries.collect::<std::io::Result<Vec<_>>>().map_err(failed)?;
        let is_index =
            |file: &Path| INDEXES.iter().any(|index| file.file_name().is_some_and(|it| it.eq_ignore_ascii_case(index)));
        inside.retain(|file| is_markdown(file) && file.is_file() && !is_index(file));
        inside.sort();
        return Ok(inside.iter().map(|file| read(file)).collect::<Result<Vec<_>>>()?.concat());
    }
    let (name, text) = (path.display().to_string(), files::read_text(path, SIZE_LIMIT).map_err(failed)?);
    if is_markdown(path) && !exchange::is_jsonl(&text) {
        let capture = exchange::read_markdown(&name, &text)?;
        return Ok(vec![(name, capture)]);
    }
    Ok(exchange::read_jsonl(&name, &text)?)
}

pub(super) fn export(
    scope: Option<String>,
    format: Format,
    output: Option<&Path>,
    memory: &Memory,
    out: &Output<'_>,
) -> Result {
    let records = &memory.export(scope)?;
    let jsonl = || -> Result<String> { records.iter().map(|record| Ok(exchange::write_jsonl(record)?)).collect() };
    let Some(path) = output.filter(|path| *path != "-") else { return out.ui.write(jsonl()?) };
    match format {
        Format::Jsonl if is_markdown(path) => {
            let refusal = Error::usage(format_args!("{} would hold JSONL, not Markdown", path.display()));
            return Err(refusal.hint("name a .jsonl file, or use --format markdown -o FOLDER for a file a record"));
        }
        Format::Jsonl => export_file::write(path, jsonl()?, |start| start.starts_with("{\"id\":\"m-"))?,
        Format::Markdown => {
            files::create_folder(path, Access::Shared).map_err(|error| Error::file("create", path, error))?;
            for record in records {
                let (name, text) = exchange::write_markdown(record)?;
                // The name holds the record's id, so it is no other file's.
                export_file::write(&path.join(name), text, |_| true)?;
            }
        }
    }
    note(CopyKind::Export, path, memory, out);
    let report = json!({"exported": records.len(), "path": path.to_string_lossy()});
    out.either(&report, format_args!("Wrote {} to {}.", count(records.len(), "record"), path.display()))
}

pub(super) fn backup(path: Option<PathBuf>, memory: &Memory, out: &Output<'_>) -> Result {
    let name = chrono::Local::now().format("memory-%Y%m%d-%H%M%S.db").to_string();
    let path = match path {
        Some(folder) if folder.is_dir() => folder.join(name),
        other => other.unwrap_or_else(|| name.into()),
    };
    memory.backup(&path)?;
    note(CopyKind::Backup, &path, memory, out);
    out.either(&json!({"path": path.to_string_lossy()}), format_args!("Wrote {}.", path.display()))
}

/// A store on a full or read-only disk can still be copied.
fn note(kind: CopyKind, path: &Path, memory: &Memory, out: &Output<'_>) {
    if let Err(error) = memory.note_copy(kind, path) {
        out.ui.warn(format_args!("`zyra memory erase` will not know of this {kind}, since {error}"));
    }
}
