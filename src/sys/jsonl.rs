//! Append-only files with one JSON value a line.
//!
//! Writers take turns under a file lock, and a line that a killed writer left unfinished spoils no other line.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::files::{self, Access};
use crate::text::BOM;

/// A longer line counts as damaged.
const LINE_LIMIT: u64 = 128 << 20;

/// The rows that could be read, and the numbers of the lines that could not.
#[derive(Debug)]
pub(crate) struct Rows<T> {
    pub(crate) rows: Vec<T>,
    pub(crate) corrupt_lines: Vec<usize>,
}

/// Adds one row, creating the file and its folder for the owner alone.
pub(crate) fn append(path: &Path, row: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(row)?;
    line.push(b'\n');
    files::create_folder(files::folder_of(path), Access::Private)?;
    let mut file = files::private_options().read(true).append(true).open(path)?;
    file.lock()?;
    if !ends_a_line(&mut file)? {
        line.insert(0, b'\n');
    }
    file.write_all(&line)
}

/// Reads every row. A file that does not exist has none.
pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> io::Result<Rows<T>> {
    let mut found = Rows { rows: Vec::new(), corrupt_lines: Vec::new() };
    let Some(file) = files::if_present(File::open(path))? else { return Ok(found) };
    file.lock_shared()?;
    let (mut reader, mut line) = (BufReader::new(file), Vec::new());
    for index in 0.. {
        line.clear();
        match reader.by_ref().take(LINE_LIMIT).read_until(b'\n', &mut line)? as u64 {
            0 => break,
            LINE_LIMIT if !line.ends_with(b"\n") => drop(reader.skip_until(b'\n')?),
            _ => {}
        }
        let line = line.strip_prefix(BOM.as_bytes()).unwrap_or(&line).trim_ascii();
        match serde_json::from_slice(line) {
            Ok(row) => found.rows.push(row),
            Err(_) if line.is_empty() => {}
            Err(_) => found.corrupt_lines.push(index + 1),
        }
    }
    Ok(found)
}

/// Replaces the file by these rows, in one step.
pub(crate) fn write(path: &Path, rows: impl IntoIterator<Item = impl Serialize>) -> io::Result<()> {
    let lines = rows.into_iter().map(|row| Ok(serde_json::to_string(&row)? + "\n"));
    files::write_atomic(path, lines.collect::<io::Result<String>>()?, Access::Private)
}

/// Changes the rows, one process at a time. Rows of a later format pass through as they are.
pub(crate) fn rewrite(path: &Path, change: impl FnOnce(&mut Vec<serde_json::Value>)) -> io::Result<()> {
    let _lock = files::lock(&path.with_extension("lock"))?;
    let Rows { mut rows, corrupt_lines } = read(path)?;
    if !corrupt_lines.is_empty() {
        // Someone may want to mend them by hand.
        std::fs::copy(path, path.with_extension("damaged"))?;
    }
    change(&mut rows);
    write(path, rows)
}

fn ends_a_line(file: &mut File) -> io::Result<bool> {
    if file.metadata()?.len() == 0 {
        return Ok(true);
    }
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    Ok(last == *b"\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_costs_only_its_own_line() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("rows");
        std::fs::write(&path, b"\xef\xbb\xbf[1]\r\n42\n\n[\xff]\n[2]\n[3").unwrap();
        append(&path, &[4]).unwrap();
        let found = read::<[u8; 1]>(&path).unwrap();
        assert_eq!(found.rows, [[1], [2], [4]]);
        assert_eq!(found.corrupt_lines, [2, 4, 6]);
    }

    #[test]
    fn concurrent_writers_lose_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("rows");
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| (0..25).for_each(|_| append(path, &"x".repeat(9000)).unwrap()));
            }
        });
        let found = read::<String>(path).unwrap();
        assert_eq!((found.rows.len(), found.corrupt_lines.len()), (200, 0));
    }
}
