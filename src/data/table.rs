//! A CSV file's columns, and what its first rows hold.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use chrono::{NaiveDate, NaiveDateTime, NaiveTime};
use serde::Serialize;

use super::{Error, Result};

const SAMPLE_BYTES: u64 = 256 << 10;
const SAMPLE_ROWS: usize = 50;
/// How much of a file is searched for what would spoil a chart.
const CHECKED_BYTES: u64 = 16 << 20;
/// What pandas, and so the toolkit, takes for a missing value.
const MISSING: [&str; 10] = ["", "NA", "N/A", "n/a", "#N/A", "#NA", "<NA>", "NULL", "null", "None"];
const DATE_FORMATS: [&str; 5] = ["%Y-%m-%d", "%Y/%m/%d", "%m/%d/%Y", "%d/%m/%Y", "%d-%m-%Y"];
/// Months differ in length by less than this.
const EVEN_RATIO: f64 = 1.15;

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

/// Why the toolkit would draw a wrong chart of these columns. It takes each cell of a column with any text for a label,
/// and sets the labels out evenly in the order in which they come.
pub(crate) fn chart_obstacle(path: &Path, horizontal: Option<&str>, vertical: Option<&str>) -> Option<String> {
    let mut reader = csv::ReaderBuilder::new().flexible(true).from_reader(File::open(path).ok()?.take(CHECKED_BYTES));
    let names = reader.byte_headers().ok()?.clone();
    let mut rows: Vec<_> = reader.byte_records().map_while(std::result::Result::ok).collect();
    if reader.get_ref().limit() == 0 {
        rows.pop();
    }
    let column = |name: &str| {
        let at = names.iter().position(|it| it == name.as_bytes())?;
        let cells = rows.iter().filter_map(|row| row.get(at)).map(String::from_utf8_lossy);
        Some(cells.filter(|cell| !MISSING.contains(&cell.as_ref())).collect::<Vec<_>>())
    };
    let is_number = |cell: &str| cell.trim().parse::<f64>().is_ok();
    let as_labels = |name: &str, cells: &[Cow<'_, str>]| {
        let text: String = cells.iter().find(|cell| !is_number(cell))?.chars().take(40).collect();
        Some(format!("has the text {text:?} in {name}, so its values would be drawn as labels, on no scale"))
    };
    vertical.and_then(|name| as_labels(name, &column(name)?)).or_else(|| {
        let (name, cells) = (horizontal?, column(horizontal?)?);
        if 2 * cells.iter().filter(|cell| is_number(cell)).count() > cells.len() {
            return as_labels(name, &cells);
        }
        let readings = DATE_FORMATS
            .iter()
            .filter_map(|format| cells.iter().map(|cell| moment(cell.trim(), format)).collect::<Option<Vec<_>>>());
        let evenness: Vec<_> = readings.map(|moments| rises_evenly(&moments)).collect();
        (!evenness.is_empty() && !evenness.contains(&true))
            .then(|| format!("has times in {name} that do not rise evenly, and they would be drawn as if they did"))
    })
}

/// A date with or without a time of day. Its zone is left out.
fn moment(cell: &str, format: &str) -> Option<NaiveDateTime> {
    let (date, rest) = NaiveDate::parse_and_remainder(cell, format).ok()?;
    let clock = |format| NaiveTime::parse_and_remainder(rest.get(1..)?, format).ok().map(|(time, _)| time);
    Some(date.and_time(["%H:%M:%S%.f", "%H:%M"].into_iter().find_map(clock).unwrap_or(NaiveTime::MIN)))
}

fn rises_evenly(moments: &[NaiveDateTime]) -> bool {
    let gaps = || moments.windows(2).map(|pair| (pair[1] - pair[0]).num_milliseconds());
    gaps().min().zip(gaps().max()).is_none_or(|(least, most)| least > 0 && most as f64 <= EVEN_RATIO * least as f64)
}
