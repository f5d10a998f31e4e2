//! Reading with reedline: menus, colours, hints and search.
//!
//! Each line gets an engine of its own. So what reedline notes of a line, secrets included, is gone with it, and the
//! lines of other sessions show up.

use std::borrow::Cow;
use std::io::{self, IsTerminal};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crossterm::event::{self, Event};
use nu_ansi_term::{Color, Style};
use reedline::{
    ColumnarMenu, CompletionResult, DefaultHinter, EditCommand, Emacs, FileBackedHistory, History, HistoryItem,
    KeyCode, KeyModifiers, Keybindings, MenuBuilder, PromptEditMode, PromptHistorySearch, PromptHistorySearchStatus,
    Reedline, ReedlineEvent, ReedlineMenu, Signal, Span, StyledText, Suggestion,
};
use unicode_width::UnicodeWidthStr;

use super::{Assistant, Edited, Input, inputs};
use crate::terminal::Ui;
use crate::terminal::ui::{Line, Tone};
use crate::text::display::{escape, escape_lines, shorten};

const MENU: &str = "completions";

/// Whether the terminal can be drawn on. If not, the error is what was typed while we waited for its answer.
pub(super) fn probe(ui: &Ui) -> &'static Result<(), String> {
    static ANSWER: OnceLock<Result<(), String>> = OnceLock::new();
    ANSWER.get_or_init(|| {
        if ui.is_dumb() || !(io::stdin().is_terminal() && ui.is_terminal() && io::stderr().is_terminal()) {
            return Err(String::new());
        }
        // reedline asks this before every prompt, and would wait two seconds each time.
        crossterm::cursor::position().map(drop).map_err(|_| typed_ahead())
    })
}

fn typed_ahead() -> String {
    let mut text = String::new();
    while event::poll(Duration::ZERO).unwrap_or(false) {
        let Ok(Event::Key(key)) = event::read() else { break };
        match (key.code, key.modifiers == KeyModifiers::CONTROL) {
            (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => text.push('\n'),
            (KeyCode::Char('c'), true) => text.clear(),
            (KeyCode::Char(character), false) => text.push(character),
            (KeyCode::Backspace, _) => drop(text.pop()),
            _ => {}
        }
    }
    text
}

pub(super) fn read(
    name: &str,
    earlier: Vec<String>,
    assistant: Option<Arc<dyn Assistant>>,
    ui: &Ui,
) -> io::Result<Input> {
    let mut history = FileBackedHistory::new(inputs::KEPT + 1).map_err(io::Error::other)?;
    for line in earlier {
        history.save(HistoryItem::from_command_line(escape_lines(&line))).map_err(io::Error::other)?;
    }
    let mut engine = engine(assistant, keys(), ui).with_history(Box::new(history));
    // Without colour a hint would look like typed text.
    if ui.has_colour() {
        engine = engine.with_hinter(Box::new(DefaultHinter::default().with_style(Color::DarkGray.normal())));
    }
    Ok(match engine.read_line(&Prompt(escape(name).into_owned()))? {
        Signal::Success(line) => Input::Line(line),
        Signal::CtrlD => Input::End,
        _ => Input::Interrupted,
    })
}

pub(super) fn edit(text: &str, assistant: Arc<dyn Assistant>, ui: &Ui) -> io::Result<Edited> {
    ui.aside(&Line::styled(Tone::Dim, "Tab completes, Ctrl-O opens your editor"));
    let mut keys = keys();
    keys.add_binding(KeyModifiers::CONTROL, KeyCode::Char('o'), ReedlineEvent::ExecuteHostCommand(String::new()));
    let mut engine = engine(Some(assistant), keys, ui);
    engine.run_edit_commands(&[EditCommand::InsertString(text.trim_end().to_owned())]);
    Ok(match engine.read_line(&Prompt("edit".to_owned()))? {
        Signal::Success(text) => Edited::Done(text),
        Signal::HostCommand(_) => {
            ui.aside(&Line::default());
            Edited::Elsewhere(engine.current_buffer_contents().to_owned())
        }
        _ => Edited::Cancelled,
    })
}

fn keys() -> Keybindings {
    let mut keys = reedline::default_emacs_keybindings();
    let open_or_next = ReedlineEvent::UntilFound(vec![ReedlineEvent::Menu(MENU.to_owned()), ReedlineEvent::MenuNext]);
    keys.add_binding(KeyModifiers::NONE, KeyCode::Tab, open_or_next);
    keys.add_binding(KeyModifiers::SHIFT, KeyCode::BackTab, ReedlineEvent::MenuPrevious);
    keys.add_binding(KeyModifiers::ALT, KeyCode::Enter, ReedlineEvent::Edit(vec![EditCommand::InsertNewline]));
    keys
}

fn engine(assistant: Option<Arc<dyn Assistant>>, keys: Keybindings, ui: &Ui) -> Reedline {
    let menu = ColumnarMenu::default()
        .with_name(MENU)
        .with_marker("> ")
        // A menu that outlived its word would take the Enter that is meant for the line.
        .with_word_chars("_-./~=:+@#,\\\"'")
        .with_text_style(Style::new())
        .with_match_text_style(Style::new().bold())
        .with_selected_text_style(Tone::Accent.style().reverse())
        .with_selected_match_text_style(Tone::Accent.style().reverse())
        .with_description_text_style(Tone::Dim.style());
    Reedline::create()
        .with_ansi_colors(ui.has_colour())
        .use_bracketed_paste(true)
        .with_edit_mode(Box::new(Emacs::new(keys)))
        .with_highlighter(Box::new(Adapter(assistant.clone())))
        .with_completer(Box::new(Adapter(assistant)))
        .with_menu(ReedlineMenu::EngineCompleter(Box::new(menu)))
        .with_quick_completions(true)
        .with_partial_completions(true)
}

struct Adapter(Option<Arc<dyn Assistant>>);

impl reedline::Completer for Adapter {
    fn complete(&mut self, line: &str, cursor: usize) -> CompletionResult {
        let typed = &line[..line.floor_char_boundary(cursor)];
        let found = self.0.as_ref().map(|assistant| assistant.complete(typed)).unwrap_or_default();
        let widest = found.iter().map(|row| row.label.as_ref().unwrap_or(&row.text).width()).max().unwrap_or(0);
        let room = crossterm::terminal::size().map_or(80, |size| usize::from(size.0)).saturating_sub(widest + 4);
        let suggestions = found.into_iter().map(|row| {
            let help = match room.saturating_sub(row.note.width() + 1) {
                0..8 if !row.note.is_empty() => "".into(),
                room => shorten(&row.help, room),
            };
            let description = escape(format!("{help} {}", row.note).trim()).into_owned();
            Suggestion {
                display_override: row.label.map(|label| escape(&label).into_owned()),
                value: escape(&row.text).into_owned(),
                description: Some(description).filter(|text| !text.is_empty()),
                span: Span::new(row.start.min(typed.len()), typed.len()),
                append_whitespace: !row.is_partial,
                ..Suggestion::default()
            }
        });
        CompletionResult::fresh(suggestions.collect::<Vec<_>>())
    }
}

impl reedline::Highlighter for Adapter {
    fn highlight(&self, line: &str, cursor: usize) -> StyledText {
        let (mut styled, mut at) = (StyledText::new(), 0);
        for (span, tone) in self.0.iter().flat_map(|assistant| assistant.highlight(line, cursor)) {
            let Some((before, piece)) = line.get(at..span.start).zip(line.get(span.clone())) else { continue };
            styled.push((Style::new(), before.to_owned()));
            styled.push((tone.style(), piece.to_owned()));
            at = span.end;
        }
        styled.push((Style::new(), line[at..].to_owned()));
        styled
    }
}

struct Prompt(String);

impl reedline::Prompt for Prompt {
    fn render_prompt_left(&self) -> Cow<'_, str> {
        self.0.as_str().into()
    }

    fn render_prompt_right(&self) -> Cow<'_, str> {
        "".into()
    }

    fn render_prompt_indicator(&self, _: PromptEditMode) -> Cow<'_, str> {
        "> ".into()
    }

    fn render_prompt_multiline_indicator(&self) -> Cow<'_, str> {
        "    > ".into()
    }

    fn render_prompt_history_search_indicator(&self, search: PromptHistorySearch) -> Cow<'_, str> {
        let verdict = if matches!(search.status, PromptHistorySearchStatus::Failing) { "no match" } else { "search" };
        format!(" ({verdict}: {})> ", search.term).into()
    }

    fn get_prompt_color(&self) -> Color {
        Color::Green
    }

    fn get_indicator_color(&self) -> Color {
        Color::Green
    }

    fn get_prompt_multiline_color(&self) -> Color {
        Color::Green
    }
}
