//! Markdown for a terminal.

use pulldown_cmark::{Alignment, Event, Options, Parser, Tag, TagEnd};

use crate::cli::ui::{Line, Tone};

/// Deeper quotes and lists are indented no further.
const MARGIN_LIMIT: usize = 16;

/// A longer cell pushes only its own row out of line.
const COLUMN_LIMIT: usize = 60;

/// The length of the start of `text` that more text cannot change: every top-level block but the last.
pub(super) fn finished(text: &str) -> usize {
    let (mut depth, mut last) = (0, 0);
    let whole_lines = &text[..text.rfind('\n').unwrap_or(0)];
    for (event, range) in Parser::new_ext(whole_lines, Options::ENABLE_TABLES).into_offset_iter() {
        if depth == 0 {
            last = range.start;
        }
        depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
    }
    text[..last].rfind('\n').map_or(0, |at| at + 1)
}

#[derive(Default)]
struct Page {
    done: Line,
    tones: Vec<Tone>,
    /// What each open quote, item or code block puts in front of a line.
    margins: Vec<String>,
    /// The next number of each open list.
    lists: Vec<Option<u64>>,
    links: Vec<String>,
    /// The line breaks that are due before more text; `None` at the very start.
    breaks: Option<usize>,
}

pub(super) fn render(text: &str) -> Line {
    let (mut page, text) = (Page::default(), with_whole_code_in_tables(text));
    let mut events = Parser::new_ext(&text, Options::ENABLE_TABLES);
    while let Some(event) = events.next() {
        match event {
            Event::Start(Tag::Table(alignments)) => {
                let inside = events.by_ref().take_while(|event| !matches!(event, Event::End(TagEnd::Table)));
                table(inside, &alignments).into_iter().for_each(|row| page.put_line(row));
                page.part(2);
            }
            Event::Start(tag) => page.open(tag),
            Event::End(tag) => page.close(tag),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                page.put(page.tones.last().copied().unwrap_or(Tone::Plain), &text);
            }
            Event::Code(code) => page.put(Tone::Accent, &code),
            Event::SoftBreak | Event::HardBreak => page.part(1),
            Event::Rule => {
                page.put(Tone::Dim, "────────");
                page.part(2);
            }
            _ => {}
        }
    }
    page.done
}

/// In a table a bare `|` ends the cell even inside code, so a pipeline would lose its rest, and the row its last cell.
fn with_whole_code_in_tables(text: &str) -> String {
    let events = Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter();
    let tables = events.filter(|(event, _)| matches!(event, Event::Start(Tag::Table(_))));
    let (mut mended, mut done) = (String::new(), 0);
    for (_, table) in tables {
        mended.push_str(&text[done..table.start]);
        done = table.end;
        for row in text[table].split_inclusive('\n') {
            let pieces: Vec<_> = row.split('`').collect();
            let mend = |(number, piece): (usize, &&str)| match number % 2 == 1 && number + 1 < pieces.len() {
                true => piece.replace("\\|", "|").replace('|', "\\|"),
                false => (*piece).to_owned(),
            };
            mended.push_str(&pieces.iter().enumerate().map(mend).collect::<Vec<_>>().join("`"));
        }
    }
    mended + &text[done..]
}

/// The rows in columns, with a rule under the first.
fn table<'a>(events: impl Iterator<Item = Event<'a>>, alignments: &[Alignment]) -> Vec<Line> {
    let (mut rows, mut row, mut cell) = (Vec::new(), Vec::new(), Line::default());
    for event in events {
        match event {
            Event::Text(text) | Event::InlineHtml(text) => {
                cell = cell.add(if rows.is_empty() { Tone::Strong } else { Tone::Plain }, text)
            }
            Event::Code(code) => cell = cell.add(Tone::Accent, code),
            Event::End(TagEnd::TableCell) => row.push(std::mem::take(&mut cell)),
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => rows.push(std::mem::take(&mut row)),
            _ => {}
        }
    }
    let widest = |column| rows.iter().filter_map(|row: &Vec<Line>| row.get(column)).map(Line::width).max().unwrap_or(0);
    let widths: Vec<_> = (0..alignments.len()).map(|column| widest(column).min(COLUMN_LIMIT)).collect();
    rows.insert(rows.len().min(1), widths.iter().map(|&width| Line::styled(Tone::Dim, "─".repeat(width))).collect());
    let lay_out = |row: Vec<Line>| {
        let (mut line, mut due) = (Line::default(), 0);
        for ((cell, width), alignment) in row.into_iter().zip(&widths).zip(alignments) {
            let room = width.saturating_sub(cell.width());
            let before = match alignment {
                Alignment::Right => room,
                Alignment::Center => room / 2,
                Alignment::Left | Alignment::None => 0,
            };
            line = line.text(" ".repeat(due + before)).join(cell);
            due = room - before + 2;
        }
        line
    };
    rows.into_iter().map(lay_out).collect()
}

impl Page {
    fn put_line(&mut self, line: Line) {
        self.part(1);
        self.start_line();
        self.done = std::mem::take(&mut self.done).join(line);
        self.breaks = Some(1);
    }

    fn start_line(&mut self) {
        if self.breaks != Some(0) {
            let margin = self.margins[..self.margins.len().min(MARGIN_LIMIT)].concat();
            self.done = std::mem::take(&mut self.done).text("\n".repeat(self.breaks.unwrap_or(0)) + &margin);
        }
    }

    fn open(&mut self, tag: Tag<'_>) {
        match tag {
            Tag::Heading { .. } | Tag::Strong | Tag::Emphasis => self.tones.push(Tone::Strong),
            Tag::CodeBlock(_) => {
                self.part(1);
                self.tones.push(Tone::Accent);
                self.margins.push("    ".to_owned());
            }
            Tag::BlockQuote(_) => self.margins.push("│ ".to_owned()),
            Tag::List(first) => self.lists.push(first),
            Tag::Item => {
                self.part(1);
                let number =
                    self.lists.last_mut().and_then(Option::as_mut).map(|next| std::mem::replace(next, *next + 1));
                let marker = number.map_or_else(|| "• ".to_owned(), |number| format!("{number}. "));
                self.put(Tone::Dim, &marker);
                self.margins.push(" ".repeat(marker.chars().count()));
            }
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => self.links.push(dest_url.into_string()),
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        if matches!(tag, TagEnd::Heading(_) | TagEnd::Strong | TagEnd::Emphasis | TagEnd::CodeBlock) {
            self.tones.pop();
        }
        if matches!(tag, TagEnd::CodeBlock | TagEnd::BlockQuote(_) | TagEnd::Item) {
            self.margins.pop();
        }
        match tag {
            TagEnd::Heading(_) | TagEnd::Paragraph | TagEnd::CodeBlock => self.part(2),
            TagEnd::List(_) => {
                self.lists.pop();
                self.part(if self.lists.is_empty() { 2 } else { 1 });
            }
            TagEnd::Link | TagEnd::Image => {
                let address = self.links.pop().unwrap_or_default();
                self.put(Tone::Dim, &format!(" ({address})"));
            }
            _ => {}
        }
    }

    fn part(&mut self, breaks: usize) {
        self.breaks = self.breaks.map(|due| due.max(breaks));
    }

    fn put(&mut self, tone: Tone, text: &str) {
        for line in text.split_inclusive('\n') {
            self.start_line();
            self.done = std::mem::take(&mut self.done).add(tone, line.trim_end_matches(['\r', '\n']));
            self.breaks = Some(usize::from(line.ends_with('\n')));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_becomes_layout_and_controls_stay_text() {
        let text = "# Plan\n\n1. **Read** `a`\n   - b\n2. [c](u)\n\n```\nx\n\ny \x1b[2J\n```\n";
        assert_eq!(render(text).render(false), "Plan\n\n1. Read a\n   • b\n2. c (u)\n\n    x\n    \n    y \\u{1b}[2J");
    }

    #[test]
    fn a_table_becomes_columns() {
        let text = "Sizes:\n\n| File | KB |\n|---|--:|\n| `a.rs` | 3 |\n| 内 | 120 |\n";
        assert_eq!(render(text).render(false), "Sizes:\n\nFile   KB\n────  ───\na.rs    3\n内    120");
    }

    #[test]
    fn a_pipeline_in_a_cell_stays_whole() {
        let text = "| Run | Gives |\n|---|---|\n| `ls | wc` | one |\n| `a \\| b` | ` |\n";
        assert_eq!(render(text).render(false), "Run      Gives\n───────  ─────\nls | wc  one\na | b    `");
    }

    #[test]
    fn an_open_fence_is_held_back() {
        assert_eq!(finished("a\n\n```\nb\n\nc\n"), 3);
    }
}
