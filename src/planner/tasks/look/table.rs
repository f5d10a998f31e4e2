//! A text file as rows and columns.

use chrono::{NaiveDate, NaiveTime};

const ROW_LIMIT: usize = 2000;
const SEPARATORS: [char; 5] = ['\t', ',', ';', '|', ':'];
const LEVELS: [&str; 9] = ["TRACE", "DEBUG", "INFO", "NOTICE", "WARN", "WARNING", "ERROR", "FATAL", "CRITICAL"];
const METHODS: [&str; 7] = ["GET", "POST", "PUT", "DELETE", "HEAD", "PATCH", "OPTIONS"];

#[derive(Clone, Debug)]
pub(in crate::planner::tasks) struct Table {
    pub(in crate::planner::tasks) layout: Layout,
    pub(in crate::planner::tasks) columns: Vec<Column>,
}

#[derive(Clone, Debug)]
pub(in crate::planner::tasks) enum Layout {
    Text {
        /// None where spaces part the fields.
        separator: Option<char>,
        /// The header, and any title above it.
        leading_lines: usize,
        has_crlf: bool,
        has_blank_lines: bool,
        /// A quoted field holds the separator, so splitting at it goes wrong.
        has_quoted_separator: bool,
    },
    Json {
        /// The jq path of the array; empty for the document itself.
        array: String,
        has_one_object_a_line: bool,
    },
}

#[derive(Clone, Debug, Default)]
pub(in crate::planner::tasks) struct Column {
    /// Its heading, or what its cells look like.
    pub(in crate::planner::tasks) names: Vec<String>,
    /// Its number from 1, or its jq path.
    pub(in crate::planner::tasks) address: String,
    pub(in crate::planner::tasks) cells: Vec<String>,
    pub(in crate::planner::tasks) is_numeric: bool,
    pub(in crate::planner::tasks) is_list: bool,
}

impl Table {
    pub(super) fn read(path: &str, text: &str) -> Option<Self> {
        let lines: Vec<_> = text.lines().take(ROW_LIMIT).collect();
        let filled: Vec<_> = lines.iter().copied().filter(|line| !line.trim().is_empty()).collect();
        let is_declared = [".csv", ".tsv"].iter().any(|ending| path.to_lowercase().ends_with(ending));
        let separator = separator(&filled, is_declared);
        let width = split(filled.get(filled.len() / 2)?, separator).len();
        let is_row = |line: &&str| {
            !line.trim().is_empty()
                && !line.starts_with('#')
                && (separator.is_none() || split(line, separator).len() == width)
        };
        let first = lines.iter().position(is_row)?;
        let mut rows: Vec<_> =
            lines[first..].iter().filter(|it| !it.trim().is_empty()).map(|it| split(it, separator)).collect();
        let has_numbers = |row: &Vec<&str>| row.iter().any(|cell| is_number(cell));
        let has_header = !has_numbers(&rows[0])
            && (is_declared || rows.len() > 1 && rows[1..].iter().all(|row| has_numbers(row) && row.len() == width));
        let headings = if has_header { rows.remove(0) } else { Vec::new() };
        let column = |at: usize| {
            let cells: Vec<String> = rows.iter().filter_map(|row| row.get(at)).map(|&cell| cell.to_owned()).collect();
            let names = headings.get(at).map_or_else(|| names_by_look(&cells), |&name| vec![name.to_owned()]);
            Column { names, address: (at + 1).to_string(), is_numeric: are_numbers(&cells), cells, is_list: false }
        };
        let mut columns: Vec<_> = (0..width.max(headings.len())).map(column).collect();
        if !has_header {
            name_by_file(&mut columns, path);
        }
        let is_split_wrongly =
            |line: &&str| separator.is_some_and(|it| line.split(it).count() != split(line, separator).len());
        let layout = Layout::Text {
            separator,
            leading_lines: first + usize::from(has_header),
            has_crlf: text.contains("\r\n"),
            has_blank_lines: lines[first..].iter().any(|line| line.trim().is_empty()),
            has_quoted_separator: filled.iter().any(is_split_wrongly),
        };
        Some(Self { layout, columns })
    }

    /// The column that says who or what a row is about.
    pub(in crate::planner::tasks) fn label(&self) -> Option<&Column> {
        let is_name = |name: &String| ["name", "title"].iter().any(|word| name.to_lowercase().contains(word));
        let named = self.columns.iter().find(|column| column.names.iter().any(is_name));
        named.or_else(|| self.columns.iter().find(|column| !column.is_numeric))
    }

    pub(in crate::planner::tasks) fn only_dates(&self) -> Option<&Column> {
        let mut dated = self.columns.iter().filter(|column| column.has_dates());
        dated.next().filter(|_| dated.next().is_none())
    }

    /// The first column whose cells start like `09:30`.
    pub(in crate::planner::tasks) fn times_of_day(&self) -> Option<&Column> {
        let is_time = |cell: &String| cell.get(..5).is_some_and(|it| NaiveTime::parse_from_str(it, "%H:%M").is_ok());
        self.columns.iter().find(|column| column.cells.first().is_some_and(is_time))
    }

    /// The column that "the total" means when none is named.
    pub(in crate::planner::tasks) fn only_measure(&self) -> Option<&Column> {
        let is_id = |column: &Column| column.names.iter().any(|name| name.eq_ignore_ascii_case("id"));
        let mut measures = self.columns.iter().filter(|column| column.is_numeric && !is_id(column));
        measures.next().filter(|_| measures.next().is_none())
    }
}

impl Column {
    /// Dates that sort as text.
    pub(in crate::planner::tasks) fn has_dates(&self) -> bool {
        let is_date = |cell: &String| cell.get(..10).is_some_and(|day| day.parse::<NaiveDate>().is_ok());
        self.cells.first().is_some_and(is_date)
    }
}

/// The mark that most lines have equally often. In a log, a time's colons have spaces around them and do not count.
fn separator(lines: &[&str], is_declared: bool) -> Option<char> {
    let regularity = |mark: char| {
        let counts: Vec<_> = lines.iter().take(50).map(|line| split(line, Some(mark)).len()).collect();
        let usual = counts.get(counts.len() / 2).copied().filter(|&count| count > 1)?;
        let alike = counts.iter().filter(|&&count| count == usual).count();
        let is_prose =
            mark == ':' && (usual < 5 && lines.iter().any(|line| line.contains(' ')) || lines[0].contains(": "));
        (alike == counts.len() && !is_prose || is_declared && mark != ':' && 2 * alike > counts.len()).then_some(alike)
    };
    SEPARATORS.into_iter().rev().filter_map(|mark| Some((regularity(mark)?, mark))).max_by_key(|it| it.0).map(|it| it.1)
}

fn split(line: &str, separator: Option<char>) -> Vec<&str> {
    let Some(separator) = separator else { return line.split_whitespace().collect() };
    let mut is_quoted = false;
    let parts = |character: char| {
        is_quoted ^= character == '"';
        character == separator && !is_quoted
    };
    line.split(parts).collect()
}

fn is_number(cell: &str) -> bool {
    cell.trim().parse::<f64>().is_ok_and(f64::is_finite)
}

/// Empty cells and a few marks such as `NA` do not make text of a column.
fn are_numbers(cells: &[String]) -> bool {
    let filled = cells.iter().filter(|cell| !cell.trim().is_empty()).count();
    4 * cells.iter().filter(|cell| is_number(cell)).count() > 3 * filled
}

/// What people call a column of a log.
fn names_by_look(cells: &[String]) -> Vec<String> {
    let most = |test: &dyn Fn(&str) -> bool| {
        4 * cells.iter().filter(|cell| test(cell.trim_matches(['"', '[', ']', ':']))).count() > 3 * cells.len()
    };
    let is_status = |cell: &str| cell.len() == 3 && cell.parse::<u16>().is_ok_and(|code| (200..600).contains(&code));
    let has_form = |cell: &str, form: &str| {
        cell.len() >= form.len()
            && form.bytes().zip(cell.bytes()).all(|(f, c)| f == c || f == b'0' && c.is_ascii_digit())
    };
    // `user=kim`
    let key = cells.first().and_then(|cell| cell.split_once('=')).map(|(key, _)| key).filter(|key| !key.is_empty());
    if let Some(key) = key.filter(|key| most(&|cell| cell.strip_prefix(key).is_some_and(|rest| rest.starts_with('='))))
    {
        return vec![key.to_owned()];
    }
    let names: &[&str] = match () {
        () if most(&|cell| cell.parse::<std::net::IpAddr>().is_ok()) => {
            &["ip address", "ip", "client", "visitor", "host"]
        }
        () if most(&|cell| LEVELS.contains(&cell)) => &["log level", "level", "severity"],
        () if most(&|cell| METHODS.contains(&cell)) => &["http method", "request method", "method", "verb"],
        () if most(&is_status) && cells.contains(&"200".to_owned()) => &["http status code", "response code", "status"],
        () if most(&|cell| cell.starts_with('/')) => &["url", "path", "page", "endpoint", "route"],
        () if most(&|cell| cell.len() == 10 && has_form(cell, "0000-00-00")) => &["date", "day"],
        () if most(&|cell| has_form(cell, "00:00") || has_form(cell, "0000-00-00T")) => &["time", "timestamp"],
        () => &[],
    };
    names.iter().map(|&name| name.to_owned()).collect()
}

/// In `scores.txt`, the one column of numbers is the score, and the one of words is the name.
fn name_by_file(columns: &mut [Column], path: &str) {
    // In a web server's log, the size of the response follows its status.
    let status = columns.iter().position(|column| column.names.iter().any(|name| name == "status"));
    if let Some(size) = status.and_then(|at| columns.get_mut(at + 1)).filter(|column| column.is_numeric) {
        size.names = ["bytes", "response size", "size"].map(str::to_owned).to_vec();
    }
    let stem = path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default();
    if columns.len() > 2 {
        return;
    }
    let numeric = columns.iter().filter(|column| column.is_numeric).count();
    let is_pair = columns.len() == 2 && numeric == 1;
    for column in columns.iter_mut().filter(|column| column.names.is_empty() && numeric == 1) {
        if column.is_numeric {
            column.names = [stem, "value", "number"].map(str::to_owned).to_vec();
        } else if is_pair {
            column.names = vec!["name".to_owned()];
        }
    }
}
