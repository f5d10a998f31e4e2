//! The columns, cells and keys of the data files that a request names.

use std::ops::Range;
use std::rc::Rc;

use super::{Form, Item, Mention, Request, mask, singular};
use crate::planner::tasks::look::{Column, Layout, Table, jq_address};
use crate::text::terms;

const FILE_LIMIT: usize = 4;
/// The most words that an unquoted cell may have.
const CELL_LIMIT: usize = 4;

pub(super) fn find(request: &Request<'_>, kind: &str) -> Vec<Mention> {
    if kind == "measure" {
        let is_numeric = |it: &&Rc<Mention>| {
            matches!(&it.items[0].form, Form::Field { column, .. } if column.is_numeric) && it.quality != "of an id"
        };
        return request.mentions("column").iter().filter(is_numeric).map(|it| it.copy()).collect();
    }
    let in_file = |file: &String| match (kind, request.look.table(file)) {
        ("column", Some(table)) => columns(request, file, &table),
        ("cell", Some(table)) => cells(request, file, &table),
        ("key", _) => keys(request, file),
        ("newkey", _) => new_keys(request, file),
        ("quantity", _) => super::quantities::amounts(request, file),
        _ => Vec::new(),
    };
    named_files(request).iter().flat_map(in_file).collect()
}

/// The first few files that the request may be naming.
pub(super) fn named_files(request: &Request<'_>) -> Vec<String> {
    let (mentions, mut files) = (request.mentions("file"), Vec::new());
    let present = mentions.iter().filter(|it| it.quality != "absent");
    for file in present.filter_map(|it| request.look.first_match(&it.items[0])) {
        if !files.contains(&file) && files.len() < FILE_LIMIT {
            files.push(file);
        }
    }
    files
}

/// `unitPrice`, `unit_price` and `Unit price` all have the words "unit" and "price".
pub(super) fn name_words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for character in name.chars() {
        if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(character);
    }
    terms::words(&spaced).map(|word| singular(&word.to_lowercase()).into_owned()).collect()
}

/// Where the request says `name`, and how nearly.
fn said(request: &Request<'_>, name: &str) -> Vec<(Range<usize>, &'static str)> {
    let (wanted, mut found) = (name_words(name), Vec::new());
    let typed = |at: usize| request.words.get(at).filter(|word| !word.is_quoted).map(|word| singular(&word.lower));
    for unit in request.units.iter().filter(|unit| !wanted.is_empty() && name_words(&unit.text) == wanted) {
        found.push((unit.words.clone(), if request.may_be_value(unit.words.start) { "exact" } else { "grammar" }));
    }
    for at in (0..request.words.len()).filter(|&at| request.may_be_value(at)) {
        let Some(word) = typed(at).filter(|_| found.iter().all(|(words, _)| !words.contains(&at))) else { continue };
        let length = wanted
            .iter()
            .enumerate()
            .take_while(|(index, it)| typed(at + index).is_some_and(|own| own == **it))
            .count();
        let is_part = |part: &&String| part.len() > 2;
        let quality = match () {
            () if length == wanted.len() && length > 0 => "exact",
            () if length > 1 => "start",
            () if wanted.len() > 1 && wanted[0] == word && wanted[wanted.len() - 1] == "id" => "of an id",
            () if wanted.iter().filter(is_part).any(|part| *part == word) => {
                if length == 1 {
                    "start"
                } else {
                    "part"
                }
            }
            () if wanted.iter().filter(is_part).any(|part| terms::stem(part) == request.words[at].stem) => "stem",
            () if terms::is_slip(&word, &name.to_lowercase()) => "slip",
            () if wanted.iter().any(|part| abbreviates(part, &word) || abbreviates(&word, part)) => "short",
            () if are_synonyms(request, at, &wanted) => "synonym",
            () => continue,
        };
        found.push((at..at + length.max(1), quality));
    }
    found
}

/// `temp` for temperature, `dept` for department, `qty` for quantity.
fn abbreviates(short: &str, long: &str) -> bool {
    let mut letters = long.chars();
    let has_no_vowels = short.len() > 2 && !short[short.ceil_char_boundary(2)..].contains(['a', 'e', 'i', 'o', 'u']);
    short.len() > 2
        && long.len() > short.len() + 1
        && (long.starts_with(short)
            || has_no_vowels
                && long.len() > 5
                && short.chars().next() == long.chars().next()
                && short.chars().all(|letter| letters.any(|it| it == letter)))
}

fn are_synonyms(request: &Request<'_>, at: usize, wanted: &[String]) -> bool {
    let headings = request.mentions("heading");
    let meant = headings.iter().filter(|it| it.words.start == at).flat_map(|it| &it.items);
    meant.into_iter().any(|item| wanted.contains(&item.text))
}

pub(super) fn field(file: &str, column: &Column, text: &str) -> Item {
    Item::literal(text).in_form(Form::Field { file: file.to_owned(), column: std::sync::Arc::new(column.clone()) })
}

fn columns(request: &Request<'_>, file: &str, table: &Table) -> Vec<Mention> {
    let mut found = Vec::new();
    for column in &table.columns {
        for (words, quality) in column.names.iter().flat_map(|name| said(request, name)) {
            found.push(Mention::of(words, field(file, column, &column.address), quality));
        }
    }
    // A near reading counts only where no column has that very name.
    let exact = found.iter().filter(|it| it.quality == "exact").fold(0, |all, it| all | mask(it.words.clone()));
    found.retain(|it| it.quality == "exact" || mask(it.words.clone()) & exact == 0);
    found.sort_by_key(|it| (it.words.start, it.words.end, it.text().to_owned(), it.quality != "exact"));
    found.dedup_by(|a, b| a.words == b.words && a.text() == b.text());
    if matches!(table.layout, Layout::Text { .. }) {
        found.extend(numbered(request, file, table));
    }
    found
}

/// "column 2", "the second field", and the 4 of "columns 2 and 4".
fn numbered(request: &Request<'_>, file: &str, table: &Table) -> Vec<Mention> {
    let (noun, mut found) = (request.saying("column"), Vec::new());
    let first_noun = super::positions(noun).next().unwrap_or(usize::MAX);
    let mut add = |words: Range<usize>, number: &str, quality| {
        let at = if number == "last" { table.columns.len() } else { number.parse().unwrap_or(0) };
        if let Some(column) = table.columns.get(at.wrapping_sub(1)) {
            found.push(Mention::of(words, field(file, column, &column.address), quality));
        }
    };
    for count in request.mentions("count").iter().filter(|it| it.words.start > first_noun) {
        let follows_noun = super::holds(noun, count.words.start - 1);
        add(
            count.words.start - usize::from(follows_noun)..count.words.end,
            count.text(),
            if follows_noun { "numbered" } else { "number" },
        );
    }
    let last = (0..request.words.len())
        .filter(|&at| request.words[at].lower == "last")
        .map(|at| (at..at + 1, "last".to_owned()));
    let ordinals = request.mentions("ordinal");
    for (words, number) in ordinals.iter().map(|it| (it.words.clone(), it.text().to_owned())).chain(last) {
        if super::holds(noun, words.end) {
            add(words.start..words.end + 1, &number, "numbered");
        } else if (words.end..words.end + 5).any(|at| super::holds(noun, at)) {
            add(words, &number, "number");
        }
    }
    // "the first two columns"
    for count in request.mentions("count").iter().filter(|it| it.words.start > 0 && super::holds(noun, it.words.end)) {
        let length = count.text().parse().unwrap_or(0);
        let run = match &*request.words[count.words.start - 1].lower {
            "first" => table.columns.get(..length),
            "last" => table.columns.len().checked_sub(length).map(|start| &table.columns[start..]),
            _ => None,
        };
        if let Some(run) = run.filter(|run| !run.is_empty()) {
            let items = run.iter().map(|column| field(file, column, &column.address)).collect();
            found.push(Mention { words: count.words.start - 1..count.words.end + 1, extra: 0, items, quality: "run" });
        }
    }
    found
}

fn cells(request: &Request<'_>, file: &str, table: &Table) -> Vec<Mention> {
    let wholes: Vec<_> = request.units.iter().filter(|unit| !unit.is_part).collect();
    let singles = request.units.iter().map(|unit| (unit.words.clone(), unit.text.clone()));
    let runs = (2..=CELL_LIMIT).flat_map(|length| wholes.windows(length)).map(|run| {
        let words = run[0].words.start..run[run.len() - 1].words.end;
        (words.clone(), request.source(words).to_owned())
    });
    let mut found = Vec::new();
    for (words, text) in singles.chain(runs).filter(|(_, text)| !text.is_empty()) {
        let digits = text.strip_suffix('s').filter(|it| it.parse::<u32>().is_ok());
        let one = digits.map_or_else(|| singular(&text.to_lowercase()).into_owned(), str::to_owned);
        for column in &table.columns {
            let bare = |cell: &'_ str| cell.trim().trim_matches(['"', '[', ']']).to_lowercase();
            let is_like = |cell: &&String| {
                cell.len().abs_diff(text.len()) < 4 && singular(&bare(cell).replace('_', " ")) == one.replace('_', " ")
            };
            // "the failed rows" for `fail`.
            let root = ["ed", "d"].map(|ending| text.strip_suffix(ending).filter(|_| text.ends_with("ed")));
            let is_root = |cell: &&String| cell.len() > 3 && root.contains(&Some(&cell.to_lowercase()));
            let cells = || column.cells.iter();
            let Some(cell) = cells().find(|it| **it == text).or_else(|| cells().find(|it| is_like(it) || is_root(it)))
            else {
                continue;
            };
            // A test for one spelling would miss the others: "errors" are `ERROR` and `Error` alike.
            if *cell != text && column.cells.iter().any(|it| it != cell && it.eq_ignore_ascii_case(cell)) {
                continue;
            }
            let quality = match () {
                () if column.is_numeric => "number",
                () if !request.may_be_value(words.start) && words.len() == 1 && *cell != text.to_uppercase() => {
                    "grammar"
                }
                () if !request.may_be_value(words.start) && words.len() == 1 && *cell != text => "grammar",
                () if *cell == text => "exact",
                () => "respelled",
            };
            // Prose has every little word somewhere.
            if quality == "grammar" && column.names.is_empty() {
                continue;
            }
            found.push(Mention::of(words.clone(), field(file, column, cell), quality));
        }
    }
    found
}

fn keys(request: &Request<'_>, file: &str) -> Vec<Mention> {
    let Some(document) = request.look.document(file) else { return Vec::new() };
    let mut found = Vec::new();
    for key in &document.keys {
        let form =
            Form::Key { file: file.to_owned(), is_list: key.is_list, is_object: key.is_object, is_text: key.is_text };
        let item = Item::literal(&key.address).in_form(form);
        let Some((own, above)) = key.names.split_last() else { continue };
        for unit in request
            .units
            .iter()
            .filter(|it| !above.is_empty() && it.text.trim_start_matches('.') == key.names.join("."))
        {
            found.push(Mention::of(unit.words.clone(), item.clone(), "dotted"));
        }
        let parents = above.iter().filter_map(|name| said(request, name).into_iter().next());
        let extra = parents.fold(0, |all, (words, _)| all | mask(words));
        for (words, quality) in said(request, own) {
            let extra = extra & !mask(words.clone());
            found.push(Mention { words, extra, items: vec![item.clone()], quality });
        }
    }
    found
}

/// A key that the file does not have yet.
fn new_keys(request: &Request<'_>, file: &str) -> Vec<Mention> {
    if request.look.document(file).is_none() {
        return Vec::new();
    }
    let (known, paths) = (request.mentions("key"), request.mentions("path"));
    let is_new = |it: &&Rc<Mention>| {
        known.iter().chain(paths.iter()).all(|other| other.words != it.words || other.quality.starts_with("absent"))
    };
    let key = |word: &Rc<Mention>| {
        let names: Vec<_> = word.text().trim_start_matches('.').split('.').map(str::to_owned).collect();
        let form = Form::Key { file: file.to_owned(), is_list: false, is_object: false, is_text: false };
        Mention::of(word.words.clone(), Item::literal(jq_address(&names)).in_form(form), word.quality)
    };
    request.mentions("word").iter().filter(is_new).map(key).collect()
}
