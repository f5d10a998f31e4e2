//! A CSV file's columns, and what its first rows hold.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::Serialize;

use super::{Error, Result};

const SAMPLE_BYTES: u64 = 256 << 10;
const SAMPLE_ROWS: usize = 50;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Table {
    pub(crate) separator: char,
    pub(crate) columns: Vec<Column>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Column {
    pub(crate) name: String,
    pub(crate) holds: Cells,
    pub(crate) example: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Cells {
    Numbers,
    Times,
    Text,
}

impl Table {
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }
}

pub(super) fn read(path: &Path) -> Result<Table> {
    if !path.metadata()?.is_file() {
        return Err(Error::new("it is not a regular file"));
    }
    let mut start = Vec::new();
    File::open(path)?.take(SAMPLE_BYTES).read_to_end(&mut start)?;
    let text = String::from_utf8_lossy(&start);
    let text = crate::text::without_bom(&text).trim_start_matches(['\r', '\n']);
    let header = text.lines().next().ok_or_else(|| Error::new("it is empty"))?;
    let separator = [b',', b'\t', b';', b'|'].into_iter().find(|it| header.contains(char::from(*it))).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new().delimiter(separator).flexible(true).from_reader(text.as_bytes());
    let names = reader.headers().map_err(Error::new)?.clone();
    let rows: Vec<_> = reader.records().take(SAMPLE_ROWS).flatten().collect();
    let column = |(at, name): (usize, &str)| {
        let is_value = |cell: &&str| !["", "na", "n/a", "nan", "null"].contains(&cell.to_lowercase().as_str());
        let cells: Vec<_> = rows.iter().filter_map(|row| row.get(at)).map(str::trim).filter(is_value).collect();
        let holds = match cells.first() {
            Some(_) if cells.iter().all(|cell| cell.parse::<f64>().is_ok()) => Cells::Numbers,
            Some(_) if cells.iter().all(|cell| is_time(cell)) => Cells::Times,
            _ => Cells::Text,
        };
        Column { name: name.to_owned(), holds, example: cells.first().copied().unwrap_or_default().to_owned() }
    };
    Ok(Table { separator: separator.into(), columns: names.iter().enumerate().map(column).collect() })
}

fn is_time(cell: &str) -> bool {
    cell.starts_with(|it: char| it.is_ascii_digit())
        && cell.contains(['-', '/', ':'])
        && cell.chars().all(|it| it.is_ascii_digit() || "-/:.+ TZ".contains(it))
}
