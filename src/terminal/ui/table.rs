//! Rows in aligned columns.

use super::{Line, Tone};

const GAP: usize = 2;

pub(super) fn lay_out(headings: &[&str], mut rows: Vec<Vec<Line>>) -> Vec<Line> {
    if !headings.is_empty() {
        rows.insert(0, headings.iter().map(|heading| Line::styled(Tone::Strong, heading)).collect());
    }
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widest = |column| rows.iter().filter_map(|row| row.get(column)).map(Line::width).max().unwrap_or(0);
    let widths: Vec<_> = (0..columns).map(widest).collect();
    let lay_out_row = |row: Vec<Line>| {
        let (mut line, mut padding) = (Line::default(), 0);
        for (cell, width) in row.into_iter().zip(&widths) {
            let used = cell.width();
            if used > 0 {
                line = line.text(" ".repeat(std::mem::take(&mut padding))).join(cell);
            }
            padding += width - used + GAP;
        }
        line
    };
    rows.into_iter().map(lay_out_row).collect()
}
