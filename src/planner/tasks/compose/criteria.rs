//! Tests in `find`'s words. The common ones can be tried here, to see what a search would hit.

use crate::planner::tasks::look::{Entry, EntryKind, Look};

const MINUTE: u64 = 60;
const DAY: u64 = 86_400;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Test {
    /// One of them must pass. Each is a row of `find`'s own tests, all of which must.
    pub(super) alternatives: Vec<Vec<String>>,
    pub(super) is_negated: bool,
}

/// "And", where `None` is not known.
fn both(a: Option<bool>, b: Option<bool>) -> Option<bool> {
    if a == Some(false) || b == Some(false) { Some(false) } else { a.and(b) }
}

/// Whether `entry` passes all the tests. Those after one that fails are not tried, which may spare a look at the file.
pub(super) fn passes_all<'t>(
    tests: impl IntoIterator<Item = &'t Test>,
    entry: &Entry,
    look: &Look<'_>,
) -> Option<bool> {
    let mut verdict = Some(true);
    for test in tests {
        verdict = both(verdict, test.passes(entry, look));
        if verdict == Some(false) {
            break;
        }
    }
    verdict
}

impl Test {
    pub(super) fn of(words: &[&str]) -> Self {
        Self { alternatives: vec![words.iter().map(|&word| word.to_owned()).collect()], is_negated: false }
    }

    pub(super) fn negated(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }

    pub(super) fn is_only(&self, words: &[&str]) -> bool {
        !self.is_negated && matches!(&self.alternatives[..], [row] if row == words)
    }

    pub(super) fn is_about_measure(&self) -> bool {
        let is_measure = |word: &String| ["-size", "time", "min", "-newermt"].iter().any(|it| word.ends_with(it));
        self.alternatives.iter().flatten().filter(|word| word.starts_with('-')).any(is_measure)
    }

    pub(super) fn is_about_type(&self) -> bool {
        self.alternatives.iter().all(|row| matches!(&row[..], [test, _] if test == "-type" || test == "-xtype"))
    }

    /// Its patterns, if it asks about nothing but names.
    pub(super) fn name_patterns(&self) -> Option<Vec<&str>> {
        self.alternatives
            .iter()
            .map(|row| if let [test, pattern] = &row[..] { (test == "-name").then_some(&**pattern) } else { None })
            .collect()
    }

    /// Adds text that differs for different tests.
    pub(super) fn identify(&self, key: &mut String) {
        for row in &self.alternatives {
            row.iter().for_each(|word| key.extend(["\0 ", word]));
            key.push_str("\0|");
        }
        key.push_str(if self.is_negated { "\0!" } else { "\0&" });
    }

    pub(super) fn words(&self) -> Vec<String> {
        let mut words = self.alternatives.join(&"-o".to_owned());
        if self.is_negated && self.alternatives.len() == 1 && words.len() == 3 && words[0] == "!" {
            return words.split_off(1);
        }
        let is_single = words.len() == 1 || words.len() == 2 && words[0] != "-empty";
        if self.alternatives.len() > 1 || self.is_negated && !is_single {
            words.insert(0, "(".to_owned());
            words.push(")".to_owned());
        }
        if self.is_negated {
            words.insert(0, "!".to_owned());
        }
        // A shell needs no quotes around this spelling.
        words.into_iter().map(|word| if word == "!" { "-not".to_owned() } else { word }).collect()
    }

    pub(super) fn passes(&self, entry: &Entry, look: &Look<'_>) -> Option<bool> {
        let all_fail =
            self.alternatives.iter().map(|row| passes(row, entry, look).map(|it| !it)).fold(Some(true), both);
        all_fail.map(|all_fail| all_fail == self.is_negated)
    }
}

fn passes(row: &[String], entry: &Entry, look: &Look<'_>) -> Option<bool> {
    let (mut words, mut verdict, mut is_denied) = (row.iter().map(String::as_str), Some(true), false);
    let (bytes, age) = (|| Some(entry.measures(look)?.bytes), || entry.measures(look)?.age);
    while let Some(test) = words.next() {
        let passes = match test {
            "!" => {
                is_denied = true;
                continue;
            }
            "-name" => matches(words.next()?, entry.name()),
            "-iname" => matches(&words.next()?.to_lowercase(), &entry.name().to_lowercase()),
            "-path" => matches(words.next()?, &entry.path),
            "-ipath" => matches(&words.next()?.to_lowercase(), &entry.path.to_lowercase()),
            "-type" => Some(
                words.next()?
                    == match entry.kind {
                        EntryKind::File => "f",
                        EntryKind::Folder => "d",
                        EntryKind::Link => "l",
                        EntryKind::Other => return None,
                    },
            ),
            "-xtype" if words.next()? == "l" => {
                Some(entry.kind == EntryKind::Link && !look.resolve(&entry.path).exists())
            }
            "-empty" if entry.kind == EntryKind::Folder => {
                Some(look.resolve(&entry.path).read_dir().ok()?.next().is_none())
            }
            "-empty" => Some(entry.kind == EntryKind::File && bytes()? == 0),
            "-mtime" => compare(words.next()?, age()? / DAY),
            "-mmin" => compare(words.next()?, age()? / MINUTE),
            "-size" => {
                let wanted = words.next()?;
                let unit = [('c', 0), ('k', 10), ('M', 20), ('G', 30)]
                    .into_iter()
                    .find(|(unit, _)| wanted.ends_with(*unit))?;
                compare(&wanted[..wanted.len() - 1], bytes()?.div_ceil(1 << unit.1))
            }
            _ => return both(verdict, None),
        };
        verdict = both(verdict, passes.map(|it| it != std::mem::take(&mut is_denied)));
    }
    verdict
}

pub(super) fn matches(pattern: &str, text: &str) -> Option<bool> {
    // Most patterns are a name or a part of one, and compiling one for each file would be most of the work.
    let is_plain = |text: &str| !text.contains(['*', '?', '[', '\\']);
    match pattern.strip_prefix('*') {
        _ if is_plain(pattern) => Some(pattern == text),
        Some(ending) if is_plain(ending) => Some(text.ends_with(ending)),
        Some(rest) if let Some(inner) = rest.strip_suffix('*').filter(|it| !it.is_empty() && is_plain(it)) => {
            Some(text.contains(inner))
        }
        None if let Some(start) = pattern.strip_suffix('*').filter(|it| is_plain(it)) => Some(text.starts_with(start)),
        _ if pattern.contains("[:") || pattern.contains('\\') => None,
        _ => Some(glob::Pattern::new(pattern).ok()?.matches(text)),
    }
}

fn compare(wanted: &str, amount: u64) -> Option<bool> {
    let number: u64 = wanted.trim_start_matches(['+', '-']).parse().ok()?;
    Some(match wanted.as_bytes()[0] {
        b'+' => amount > number,
        b'-' => amount < number,
        _ => amount == number,
    })
}
