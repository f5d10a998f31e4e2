//! A JSON file's keys, and its array of objects as a table.

use serde_json::Value;

use super::{Column, Layout, Table};

const KEY_LIMIT: usize = 500;
const ROW_LIMIT: usize = 2000;

pub(in crate::planner::tasks) struct Document {
    pub(in crate::planner::tasks) keys: Vec<Key>,
    pub(super) table: Option<Table>,
}

pub(in crate::planner::tasks) struct Key {
    /// From the top down to the key itself.
    pub(in crate::planner::tasks) names: Vec<String>,
    /// Its jq path.
    pub(in crate::planner::tasks) address: String,
    pub(in crate::planner::tasks) is_list: bool,
    pub(in crate::planner::tasks) is_object: bool,
    pub(in crate::planner::tasks) is_text: bool,
}

impl Document {
    pub(super) fn read(text: &str) -> Option<Self> {
        let values = serde_json::Deserializer::from_str(text).into_iter::<Value>().map_while(Result::ok);
        let values: Vec<_> = values.take(ROW_LIMIT).collect();
        let [top] = &values[..] else {
            return Some(Self { keys: Vec::new(), table: Some(table(&values, String::new(), true)?) });
        };
        // A to-do list may start with `[ ]`.
        serde_json::from_str::<serde::de::IgnoredAny>(text).ok()?;
        let mut members = Vec::new();
        collect(top, &[], &mut members);
        let arrays = members.iter().map(|(key, value)| (key.address.as_str(), *value)).chain([("", top)]);
        let tables = arrays.filter_map(|(address, value)| table(value.as_array()?, address.to_owned(), false));
        let table = tables.max_by_key(|table| table.columns.iter().map(|column| column.cells.len()).sum::<usize>());
        Some(Self { keys: members.into_iter().map(|(key, _)| key).collect(), table })
    }
}

fn collect<'a>(value: &'a Value, above: &[String], members: &mut Vec<(Key, &'a Value)>) {
    for (name, value) in value.as_object().into_iter().flatten() {
        if members.len() < KEY_LIMIT {
            let names = [above, std::slice::from_ref(name)].concat();
            let key = Key {
                address: address(&names),
                names: names.clone(),
                is_list: value.is_array(),
                is_object: value.is_object(),
                is_text: value.is_string(),
            };
            members.push((key, value));
            collect(value, &names, members);
        }
    }
}

pub(in crate::planner::tasks) fn address(names: &[String]) -> String {
    let is_plain = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let step = |name: &String| if is_plain(name) { format!(".{name}") } else { format!(".{}", Value::from(&**name)) };
    names.iter().map(step).collect()
}

fn table(rows: &[Value], array: String, has_one_object_a_line: bool) -> Option<Table> {
    let mut columns: Vec<Column> = Vec::new();
    for row in rows.iter().take(ROW_LIMIT) {
        let mut members = Vec::new();
        collect(row, &[], &mut members);
        for (key, value) in members {
            let at = columns.iter().position(|column| column.address == key.address).unwrap_or_else(|| {
                let mut names = vec![key.names.join(" ")];
                names.extend(key.names[1..].last().cloned());
                columns.push(Column { names, address: key.address, is_numeric: true, ..Column::default() });
                columns.len() - 1
            });
            let column = &mut columns[at];
            column.is_numeric &= value.is_number() || value.is_null();
            column.is_list |= value.is_array();
            let cells = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter();
            let text = |cell: &Value| cell.as_str().map_or_else(|| cell.to_string(), str::to_owned);
            column.cells.extend(cells.filter(|cell| !cell.is_object()).map(text));
        }
        if columns.len() > KEY_LIMIT {
            break;
        }
    }
    (!columns.is_empty()).then_some(Table { layout: Layout::Json { array, has_one_object_a_line }, columns })
}
