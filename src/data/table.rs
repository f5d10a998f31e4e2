//! A CSV file's columns, and what its first rows hold.

use std::borrow::Cow;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Take, Write};
use std::path::Path;

use chrono::{NaiveDate, NaiveDateTime, NaiveTime};
use serde::Serialize;

use super::{Error, Result};
use crate::text::BOM;

const SAMPLE_BYTES: u64 = 256 << 10;
const SAMPLE_ROWS: usize = 50;
/// How much of a file is searched for what would spoil a chart.
const CHECKED_BYTES: u64 = 16 << 20;
/// What pandas, and so the toolkit, takes for a missing value.
const MISSING: [&str; 10] = ["", "NA", "N/A", "n/a", "#N/A", "#NA", "<NA>", "NULL", "null", "None"];
const DATE_FORMATS: [&str; 5] = ["%Y-%m-%d", "%Y/%m/%d", "%m/%d/%Y", "%d/%m/%Y", "%d-%m-%Y"];
/// Months differ in length by less than this.
const EVEN_RATIO: f64 = 1.15;

#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub(crate) separator: char,
    pub(crate) columns: Vec<Column>,
    /// It opens with lines that start with `#`, so any such line is a comment.
    has_comments: bool,
    /// The bytes before the first column's name.
    start: u64,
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

    /// Why the toolkit, which reads only a header and rows with commas, would not find its columns.
    pub(crate) fn obstacle(&self) -> Option<String> {
        if self.has_comments {
            Some("has comment lines, which the toolkit would take for rows".to_owned())
        } else {
            (self.separator != ',')
                .then(|| format!("has {:?} between its columns, and the toolkit reads only commas", self.separator))
        }
    }

    fn reader(&self, path: &Path, limit: u64) -> Result<csv::Reader<Take<File>>> {
        let mut file = File::open(path)?;
        file.seek(SeekFrom::Start(self.start))?;
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(self.separator as u8).comment(self.has_comments.then_some(b'#')).flexible(true);
        Ok(builder.from_reader(file.take(limit)))
    }
}

pub(super) fn read(path: &Path) -> Result<Table> {
    if !path.metadata()?.is_file() {
        return Err(Error::new("it is not a regular file"));
    }
    let mut start = Vec::new();
    File::open(path)?.take(SAMPLE_BYTES).read_to_end(&mut start)?;
    let table = layout(&start)?;
    let mut reader = table.reader(path, SAMPLE_BYTES)?;
    let names = csv::StringRecord::from_byte_record_lossy(reader.byte_headers().map_err(Error::new)?.clone());
    let rows = reader.byte_records().take(SAMPLE_ROWS).flatten();
    let rows: Vec<_> = rows.map(csv::StringRecord::from_byte_record_lossy).collect();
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
    Ok(Table { columns: names.iter().enumerate().map(column).collect(), ..table })
}

/// Finds the header. NumPy and others write it as the last of the comments, and then a row of values follows those.
fn layout(sample: &[u8]) -> Result<Table> {
    let (mut at, mut comments) = (if sample.starts_with(BOM.as_bytes()) { BOM.len() } else { 0 }, Vec::new());
    for line in sample[at..].split_inclusive(|byte| b"\r\n".contains(byte)) {
        let text = String::from_utf8_lossy(line);
        if text.starts_with('#') {
            comments.push((at, text));
        } else if !text.trim().is_empty() {
            let separator = [',', '\t', ';', '|'].into_iter().find(|it| text.contains(*it)).unwrap_or(',');
            let cells: Vec<_> = text.split(separator).map(str::trim).collect();
            let has_values = cells.iter().any(|cell| cell.parse::<f64>().is_ok() || is_time(cell));
            let is_header = |(_, comment): &mut (usize, Cow<'_, str>)| {
                has_values && comment.split(separator).count() == cells.len()
            };
            let start = match comments.pop_if(is_header) {
                Some((start, _)) if comments.is_empty() => start,
                Some((start, header)) => start + header.len() - header.trim_start_matches(['#', ' ']).len(),
                None => at,
            };
            return Ok(Table {
                separator,
                columns: Vec::new(),
                has_comments: !comments.is_empty(),
                start: start as u64,
            });
        }
        at += line.len();
    }
    Err(Error::new(if comments.is_empty() { "it is empty" } else { "it has only comments in its first 256 KB" }))
}

/// Writes the table as the toolkit reads it, with commas and no comments, and gives the number of its rows.
pub(crate) fn plain_copy(path: &Path, output: impl Write) -> Result<usize> {
    let mut reader = read(path)?.reader(path, u64::MAX)?;
    let (mut writer, mut rows) = (csv::WriterBuilder::new().flexible(true).from_writer(output), 0);
    writer.write_byte_record(reader.byte_headers().map_err(Error::new)?).map_err(Error::new)?;
    for row in reader.byte_records() {
        writer.write_byte_record(&row.map_err(Error::new)?).map_err(Error::new)?;
        rows += 1;
    }
    writer.flush()?;
    Ok(rows)
}

fn is_time(cell: &str) -> bool {
    cell.starts_with(|it: char| it.is_ascii_digit())
        && cell.contains(['-', '/', ':'])
        && cell.chars().all(|it| it.is_ascii_digit() || "-/:.+ TZ".contains(it))
}

/// Why the toolkit would draw a wrong chart of these columns. It takes each cell of a column with any text for a label,
/// and sets the labels out evenly in the order in which they come.
pub(crate) fn chart_obstacle(path: &Path, horizontal: Option<&str>, vertical: Option<&str>) -> Option<String> {
    let mut reader = read(path).ok()?.reader(path, CHECKED_BYTES).ok()?;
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
    let as_data = |name: &str, cells: &[Cow<'_, str>]| {
        let marker = gap_marker(&cells.iter().flat_map(|cell| cell.trim().parse()).collect::<Vec<_>>())?;
        Some(format!("has {marker:?} in {name}, which looks like a missing value and would be drawn as data"))
    };
    let of_values =
        |name: &str| column(name).and_then(|cells| as_labels(name, &cells).or_else(|| as_data(name, &cells)));
    vertical.and_then(of_values).or_else(|| {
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

/// A number such as -9999 or 1e20 that lies far from all the others.
fn gap_marker(values: &[f64]) -> Option<f64> {
    const HUGE: f64 = 1e20;
    let is_marker = |value: &f64| {
        let digits = value.abs().to_string().replace('.', "");
        let is_nines = digits.len() >= 2 && digits.bytes().all(|digit| digit == b'9') && !(0.0..99.5).contains(value);
        is_nines || value.abs() >= HUGE || [-32_768.0, -32_767.0, 32_767.0].contains(value)
    };
    let (markers, others): (Vec<f64>, Vec<f64>) =
        values.iter().filter(|it| it.is_finite()).partition(|it| is_marker(it));
    let (least, most) = (others.iter().copied().reduce(f64::min)?, others.iter().copied().reduce(f64::max)?);
    let reach = (most - least).max(most.abs() / 10.0) / 2.0;
    markers.into_iter().find(|marker| !(least - reach..=most + reach).contains(marker))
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
