//! Text with styles that is safe to print whatever it holds.

use std::fmt::Display;

use nu_ansi_term::{Color, Style};

use crate::text::display::escape_lines;

/// What a piece of text is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Plain,
    Strong,
    Dim,
    Accent,
    Good,
    Warning,
    Danger,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Line(Vec<(Tone, String)>);

impl Tone {
    pub(crate) fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Dim => Style::new().dimmed(),
            Self::Accent => Color::Cyan.normal(),
            Self::Good => Color::Green.normal(),
            Self::Warning => Color::Yellow.normal(),
            Self::Danger => Color::Red.bold(),
        }
    }
}

impl Line {
    pub(crate) fn plain(text: impl Display) -> Self {
        Self::styled(Tone::Plain, text)
    }

    /// Plain text that stays on one line, as a table's cell must.
    pub(crate) fn word(text: impl Display) -> Self {
        Self::plain(crate::text::display::escape(&text.to_string()))
    }

    pub(crate) fn styled(tone: Tone, text: impl Display) -> Self {
        Self::default().add(tone, text)
    }

    pub(crate) fn text(self, text: impl Display) -> Self {
        self.add(Tone::Plain, text)
    }

    pub(crate) fn add(mut self, tone: Tone, text: impl Display) -> Self {
        self.0.push((tone, escape_lines(&text.to_string()).into_owned()));
        self
    }

    pub(crate) fn join(mut self, rest: Self) -> Self {
        self.0.extend(rest.0);
        self
    }

    /// The columns that the line takes on a terminal.
    pub(crate) fn width(&self) -> usize {
        self.0.iter().map(|(_, text)| unicode_width::UnicodeWidthStr::width(text.as_str())).sum()
    }

    pub(crate) fn render(&self, colour: bool) -> String {
        let paint =
            |(tone, text): &(Tone, String)| if colour { tone.style().paint(text).to_string() } else { text.clone() };
        self.0.iter().map(paint).collect()
    }
}

impl<T: Display> From<T> for Line {
    fn from(text: T) -> Self {
        Self::plain(text)
    }
}
