//! Mending a subcommand, an option or a choice, by the manifest.

use super::slip::{self, Slip};
use super::{Change, Mender};
use crate::manifest::{Argument, shipped};
use crate::plan::grammar::Reading;
use crate::syntax::words::Piece;
use crate::text::terms;

/// A shorter word is near too many others to be changed on a mere doubt.
const TELLING_LENGTH: usize = 4;

impl Mender<'_> {
    pub(super) fn words(&self, reading: &Reading<'_>, words: &[Piece]) -> Option<Change> {
        let wrong = reading.faults.iter().filter_map(|fault| Some((fault.at?, true)));
        let mut suspects: Vec<_> =
            wrong.chain(reading.unverified.iter().filter_map(|it| Some((it.at?, false)))).collect();
        suspects.sort_unstable();
        // A name that the program's own texts give is no slip, although it has no entry.
        let is_attested = |word: &Piece| reading.mentions(word.text.split('=').next().unwrap_or_default());
        let mut suspects =
            suspects.into_iter().filter(|(at, _)| !self.is_open(&words[*at]) && !is_attested(&words[*at]));
        let in_suspect = |(at, is_wrong): (usize, bool)| {
            choice(reading, &words[at], at, is_wrong).or_else(|| option(reading, &words[at], is_wrong))
        };
        self.pasted_dash(reading, words)
            .or_else(|| self.subcommand(reading, words))
            .or_else(|| suspects.find_map(in_suspect))
            .or_else(|| self.usual_value(reading, words))
    }

    /// The usual values rule no other out, so only a likely slip counts, and no word that may be another form of one.
    fn usual_value(&self, reading: &Reading<'_>, words: &[Piece]) -> Option<Change> {
        let mut values = reading.bindings.iter().flat_map(|it| it.values.iter().map(move |value| (it.argument, value)));
        values.find_map(|(argument, (at, value))| {
            let usual = &argument.usual_values;
            let is_word =
                value.len() >= TELLING_LENGTH && value.bytes().all(|it| it.is_ascii_lowercase() || it == b'-');
            let is_known = || {
                usual.iter().any(|known| known.starts_with(value) || value.strip_suffix('s') == Some(known))
                    || terms::words(&argument.help).any(|word| word == value)
                    || self.workspace.has(value)
            };
            if usual.is_empty() || !is_word || self.is_open(&words[*at]) || is_known() {
                return None;
            }
            let mut near = slip::near(value, usual);
            near.retain(|(slip, meant)| match slip {
                Slip::Swapped | Slip::Doubled => true,
                // `bzip` is no slip for `gzip`.
                Slip::Dropped | Slip::NeighbourKey => meant.starts_with(&value[..1]),
                _ => false,
            });
            Change::to_nearest(&words[*at], value, &near, "value")
        })
    }

    /// Word processors make one long dash of two short ones, or of one.
    fn pasted_dash(&self, reading: &Reading<'_>, words: &[Piece]) -> Option<Change> {
        words.iter().filter(|word| word.quote.is_none() && !self.is_open(word)).find_map(|word| {
            let name = word.text.strip_prefix(['–', '—', '−'])?.split('=').next()?;
            let is_long = reading.options().any(|option| option.answers_to(&format!("--{name}")));
            let meant = format!("{}{name}", if is_long { "--" } else { "-" });
            Change::to_nearest(word, word.text.split('=').next()?, &[(Slip::LetterCase, meant)], "option")
        })
    }

    fn subcommand(&self, reading: &Reading<'_>, words: &[Piece]) -> Option<Change> {
        let level = reading.levels.len() - 1;
        let lost = reading.faults.iter().chain(&reading.unverified).filter_map(|fault| fault.at).max();
        let operands = reading.bindings.iter().filter(|it| it.level == level && !it.argument.is_option());
        let at = if reading.is_lost { lost } else { operands.map(|binding| binding.at).min() }?;
        let word = &words[at];
        let is_plug_in = || reading.path.is_empty() && self.catalog.offers(&format!("{}-{}", words[0].text, word.text));
        if reading.is_users_own(&word.text, self.workspace) || reading.is_lost && is_plug_in() {
            return None;
        } else if reading.is_lost && word.text == words[0].text {
            let (span, reason) = (words[at - 1].span.end..word.span.end, format!("`{}` is there twice", word.text));
            return Some(Change { span, text: String::new(), reason, is_doubtful: false });
        }
        let children = reading.manifest.subcommands(&reading.path);
        let mut near = slip::near(&word.text, &children);
        if !reading.is_lost || reading.faults.is_empty() {
            // It may be an operand, or a command that the help leaves out.
            let is_telling = word.text.len() >= 3
                && !self.workspace.has(&word.text)
                && !self.is_open(word)
                && !reading.mentions(&word.text);
            near.retain(|(slip, _)| is_telling && (reading.is_lost || *slip <= Slip::NeighbourKey));
        }
        Change::to_nearest(word, &word.text, &near, "command")
    }
}

fn choice(reading: &Reading<'_>, word: &Piece, at: usize, is_wrong: bool) -> Option<Change> {
    reading.bindings.iter().find_map(|binding| {
        let (_, value) = binding.values.iter().find(|(place, _)| *place == at)?;
        let choices = &binding.argument.choices;
        let is_suspect = !choices.contains(value) && (is_wrong || value.len() >= 3);
        is_suspect.then(|| Change::to_nearest(word, value, &slip::near(value, choices), "choice"))?
    })
}

fn option(reading: &Reading<'_>, word: &Piece, is_wrong: bool) -> Option<Change> {
    let typed = word.text.split('=').next().filter(|name| name.starts_with('-'))?;
    let bare = typed.trim_start_matches('-');
    let spellings = || reading.options().flat_map(Argument::spellings);
    if spellings().any(|spelling| spelling == typed) || !is_wrong && bare.len() < TELLING_LENGTH - 1 {
        return None;
    }
    // Parsers that take a word after one dash mostly take it after two as well. The overlays' programs do not.
    let may_take_both = !is_wrong && !shipped::has(reading.manifest.program());
    if may_take_both && spellings().any(|spelling| typed.strip_prefix('-') == Some(spelling)) {
        return None;
    }
    let slip = |spelling: &str| match spelling.trim_start_matches('-') {
        // Where the manifest is unsure, `-format` may well exist beside `-formats`.
        name if !is_wrong
            && (name.strip_suffix('s') == Some(bare)
                || bare.strip_suffix('s') == Some(name) && !bare.ends_with("ss")) =>
        {
            None
        }
        // The wrong number of dashes.
        name if name == bare => Some(Slip::LetterCase),
        // One letter is as near as any other.
        name if name.len() == 1 || bare.len() == 1 => name.eq_ignore_ascii_case(bare).then_some(Slip::Two),
        name if typed.starts_with("--") == spelling.starts_with("--") || name.len() > TELLING_LENGTH => {
            Slip::between(bare, name).filter(|slip| is_wrong || *slip < Slip::Two)
        }
        _ => None,
    };
    let mut near: Vec<_> = spellings().filter_map(|spelling| Some((slip(spelling)?, spelling.to_owned()))).collect();
    near.sort();
    near.dedup();
    Change::to_nearest(word, typed, &near, "option")
}
