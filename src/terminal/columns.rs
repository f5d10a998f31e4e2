//! Terms with their meanings, laid out for the terminal's width.

use unicode_width::UnicodeWidthStr;

use crate::terminal::ui::{Line, Tone};
use crate::terminal::{Result, Ui};
use crate::text::display::{escape, squeeze};

const INDENT: usize = 2;
const WIDEST_TERM: usize = 34;
/// With less room than this beside the terms, each meaning goes under its term.
const NARROWEST_MEANING: usize = 28;

pub(crate) fn show(rows: &[(String, String)], ui: &Ui) -> Result {
    let columns = crossterm::terminal::size().ok().map(|size| usize::from(size.0)).filter(|&columns| columns > 0);
    let width = columns.filter(|_| ui.is_terminal()).unwrap_or(usize::MAX);
    lay_out(rows, width).iter().try_for_each(|line| ui.show(line))
}

fn lay_out(rows: &[(String, String)], width: usize) -> Vec<Line> {
    let widest = rows.iter().map(|row| row.0.width()).filter(|&width| width <= WIDEST_TERM).max().unwrap_or(0);
    let is_stacked = width < INDENT + widest + 2 + NARROWEST_MEANING;
    let margin = INDENT + 2 + if is_stacked { 0 } else { widest };
    let mut lines = Vec::new();
    for (term, meaning) in rows {
        let meaning = escape(&squeeze(meaning)).into_owned();
        let options = textwrap::Options::new(width.saturating_sub(margin).max(1)).break_words(false);
        let mut rows = textwrap::wrap(&meaning, options.word_splitter(textwrap::WordSplitter::NoHyphenation));
        rows.retain(|row| !row.is_empty());
        let mut line = Line::plain(" ".repeat(INDENT)).add(Tone::Accent, escape(term));
        for (index, row) in rows.iter().enumerate() {
            if index > 0 || is_stacked || line.width() + 2 > margin {
                lines.push(std::mem::take(&mut line));
            }
            let padding = margin - line.width();
            line = line.text(" ".repeat(padding)).text(row);
        }
        lines.push(line);
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn meanings_wrap_beside_or_under_their_terms() {
        let rows = [("--cmap viridis".to_owned(), "The colours in which the values are drawn".to_owned())];
        let text = |width| lay_out(&rows, width).iter().map(|line| line.render(false)).collect::<Vec<_>>();
        assert_eq!(text(50), ["  --cmap viridis  The colours in which the values", "                  are drawn"]);
        assert_eq!(text(30), ["  --cmap viridis", "    The colours in which the", "    values are drawn"]);
    }
}
