//! The words of a line that is still being typed, each with its place. Unlike in `parse`, an open quote is no fault here.

use std::ops::Range;

use super::placeholder_name;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Piece {
    pub(crate) span: Range<usize>,
    /// Without its quotes.
    pub(crate) text: String,
    pub(crate) kind: Kind,
    /// The last quote that was opened in it.
    pub(crate) quote: Option<char>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Kind {
    #[default]
    Word,
    /// `|`, `&`, `;` or a line break: a new command follows.
    Separator,
    /// `<` or `>`: a file follows.
    Redirection,
    Comment,
}

/// Splits a command line.
pub(crate) fn of_command(line: &str) -> Vec<Piece> {
    split(line, false)
}

/// Splits a sentence, in which an apostrophe inside a word opens no quote and nothing is an operator.
pub(crate) fn of_prose(line: &str) -> Vec<Piece> {
    split(line, true)
}

/// Takes the word that ends at `cursor` from `pieces`, or makes an empty one there.
pub(crate) fn take_current(pieces: &mut Vec<Piece>, cursor: usize) -> Piece {
    let touched = pieces.pop_if(|last| last.span.end == cursor && matches!(last.kind, Kind::Word | Kind::Comment));
    touched.unwrap_or_else(|| Piece { span: cursor..cursor, ..Piece::default() })
}

fn split(line: &str, is_prose: bool) -> Vec<Piece> {
    let operator = |at: usize| match line.as_bytes()[at] {
        _ if is_prose => None,
        b'|' | b'&' | b';' | b'\n' => Some(Kind::Separator),
        b'<' if placeholder_name(&line[at..]).is_some() => None,
        b'<' | b'>' => Some(Kind::Redirection),
        _ => None,
    };
    let (mut pieces, mut characters) = (Vec::new(), line.char_indices().peekable());
    while let Some(&(start, first)) = characters.peek() {
        let mut piece = Piece::default();
        if let Some(kind) = operator(start) {
            piece.kind = kind;
            characters.next();
        } else if first.is_whitespace() {
            characters.next();
            continue;
        } else if line[start..].starts_with("\\\n") {
            characters.nth(1);
            continue;
        } else if first == '#' && !is_prose {
            piece.kind = Kind::Comment;
            while characters.next_if(|(_, character)| *character != '\n').is_some() {}
        } else {
            let mut open = None;
            while let Some((at, character)) = characters
                .next_if(|&(at, character)| open.is_some() || !character.is_whitespace() && operator(at).is_none())
            {
                match (character, open) {
                    ('"' | '\'', None) if !is_prose || at == start => {
                        (open, piece.quote) = (Some(character), Some(character))
                    }
                    (_, Some(quote)) if quote == character => open = None,
                    ('\\', None) => piece.text.extend(characters.next().map(|next| next.1)),
                    ('\\', Some('"')) => {
                        piece
                            .text
                            .push(characters.next_if(|next| "\"\\$`".contains(next.1)).map_or('\\', |next| next.1));
                    }
                    ('<', None) if !is_prose => {
                        piece.text.push('<');
                        let rest = placeholder_name(&line[at..]).map_or(0, |name| name.len() + 1);
                        piece.text.extend(characters.by_ref().take(rest).map(|next| next.1));
                    }
                    _ => piece.text.push(character),
                }
            }
        }
        piece.span = start..characters.peek().map_or(line.len(), |next| next.0);
        pieces.push(piece);
    }
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(pieces: Vec<Piece>) -> Vec<String> {
        pieces
            .into_iter()
            .map(|piece| if piece.kind == Kind::Word { piece.text } else { format!("{:?}", piece.kind) })
            .collect()
    }

    #[test]
    fn a_command_is_split_as_a_shell_would() {
        assert_eq!(
            texts(of_command("a 'b c'd\\ é <in>|h#1 >\"o p")),
            ["a", "b cd é", "<in>", "Separator", "h#1", "Redirection", "o p"]
        );
        assert_eq!(texts(of_command("a \\\n b # c d\ne")), ["a", "b", "Comment", "Separator", "e"]);
    }

    #[test]
    fn an_apostrophe_in_a_sentence_is_no_quote() {
        assert_eq!(texts(of_prose("plot today's #1 'my da")), ["plot", "today's", "#1", "my da"]);
    }
}
