//! The word lists that ship as data files. Empty lines, and those that start with `#`, are skipped.

use std::str::SplitAsciiWhitespace;

pub(crate) fn lines(file: &str) -> impl Iterator<Item = &str> {
    file.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// All the words, whatever line they are on.
pub(crate) fn words(file: &str) -> impl Iterator<Item = &str> {
    lines(file).flat_map(str::split_ascii_whitespace)
}

/// Like `split_once`, which spends more on preparing its search than it takes to read a short name.
pub(crate) fn split_row<'a>(line: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    let (bytes, mark) = (line.as_bytes(), separator.as_bytes());
    let at = (0..bytes.len()).find(|&at| bytes.get(at) == mark.first() && bytes[at..].starts_with(mark))?;
    Some((&line[..at], &line[at + mark.len()..]))
}

/// The name before each line's first `separator`, and the words after it.
pub(crate) fn rows<'a>(file: &'a str, separator: &'a str) -> impl Iterator<Item = (&'a str, SplitAsciiWhitespace<'a>)> {
    lines(file)
        .filter_map(move |line| split_row(line, separator))
        .map(|(name, words)| (name, words.split_ascii_whitespace()))
}

/// Each word of those rows, with the name of its row.
pub(crate) fn named<'a>(file: &'a str, separator: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    rows(file, separator).flat_map(|(name, words)| words.map(move |word| (word, name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_the_line_ends_of_a_windows_checkout_are_no_words() {
        let file = "# note: this\r\n\r\nsize: big  large\r\nage: old\r\n";
        assert_eq!(named(file, ": ").collect::<Vec<_>>(), [("big", "size"), ("large", "size"), ("old", "age")]);
    }
}
