//! The `mdoc` macros of BSD pages, which say what a word is rather than how it looks.

use super::escapes::{CLOSE, OPEN, resolve};
use super::roff::{Kind, Writer};

/// Macros that only set a font.
const PLAIN: [&str; 20] = [
    "Cm", "Ic", "Li", "Pa", "Em", "Sy", "Ev", "Dv", "Va", "No", "Xr", "Sx", "Ql", "Dq", "Sq", "Qq", "Tn", "Xo", "Xc",
    "Aq",
];
const MEANINGFUL: [&str; 8] = ["Fl", "Ar", "Op", "Oo", "Oc", "Nm", "Ns", "Pq"];

pub(super) fn request(writer: &mut Writer, name: &str, arguments: &[String]) {
    let words = arguments.iter().map(String::as_str);
    match name {
        "Nd" => writer.write(&format!("- {}", inline(words, &writer.name)), false),
        "Sm" => (writer.is_unspaced, writer.is_joined) = (arguments.first().is_some_and(|mode| mode == "off"), false),
        "Xc" => writer.is_extended = false,
        "Bl" => writer.indent(),
        "El" => writer.outdent(),
        "It" if arguments.is_empty() => writer.end_paragraph(),
        "It" => {
            writer.start(Kind::Term, &inline(words, &writer.name));
            writer.is_extended = arguments.iter().any(|word| word == "Xo");
        }
        "Bd" | "Ed" => {
            writer.end_paragraph();
            writer.is_code = name == "Bd";
        }
        "Dl" => writer.start(Kind::Code, &inline(words, &writer.name)),
        _ if PLAIN.contains(&name) || MEANINGFUL.contains(&name) => {
            if name == "Nm" && writer.name.is_empty() {
                writer.name =
                    arguments.first().map(|word| resolve(crate::text::display::head(word, 100))).unwrap_or_default();
            } else if name == "Nm" && writer.is_in_section("SYNOPSIS") {
                writer.break_line();
            }
            let text = inline(std::iter::once(name).chain(words), &writer.name);
            writer.write(&if writer.is_unspaced { text.replace(' ', "") } else { text }, writer.is_unspaced);
        }
        _ => {}
    }
}

fn inline<'a>(words: impl Iterator<Item = &'a str>, program: &str) -> String {
    let is_macro = |word: &str| PLAIN.contains(&word) || MEANINGFUL.contains(&word);
    let is_punctuation = |word: &str| [",", ".", ";", ":", ")", "|"].contains(&word);
    let (mut text, mut closers, mut current, mut is_joined) = (String::new(), Vec::new(), "", true);
    let mut words = words.peekable();
    while let Some(word) = words.next() {
        let is_bare = words.peek().is_none_or(|next| is_macro(next) || is_punctuation(next));
        if is_macro(word) {
            current = word;
        }
        let (piece, joins) = match (word, current) {
            ("Ns", _) => (None, true),
            ("Op" | "Pq" | "Oo", _) => {
                closers.extend((word != "Oo").then_some(if word == "Op" { ']' } else { ')' }));
                (Some(if word == "Pq" { "(" } else { "[" }.to_owned()), true)
            }
            ("Oc", _) => (Some("]".to_owned()), false),
            // `Fl Fl long`
            ("Fl", _) if is_bare => (Some("-".to_owned()), true),
            ("Nm", _) if is_bare => (Some(program.to_owned()), false),
            ("Ar", _) if is_bare => (Some(format!("{OPEN}file{CLOSE} ...")), false),
            _ if is_macro(word) => (None, is_joined),
            _ if is_punctuation(word) => (Some(word.to_owned()), false),
            (_, "Fl") => (Some(format!("-{}", resolve(word))), false),
            (_, "Ar") => (Some(format!("{OPEN}{}{CLOSE}", resolve(word))), false),
            _ => (Some(resolve(word)), false),
        };
        if let Some(piece) = piece {
            let hugs = is_joined || word == "Oc" || is_punctuation(word) && word != "|";
            text.extend([if hugs { "" } else { " " }, &piece]);
        }
        is_joined = joins;
    }
    text.extend(closers.iter().rev());
    text
}
