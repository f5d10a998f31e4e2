//! Cutting a request into words. A name is read as a shell would read it.

use std::ops::Range;

use super::Mask;
use crate::planner::tasks::book::{Recipes, singular};
use crate::planner::tasks::look::Look;
use crate::text::terms;

const WORD_LIMIT: usize = Mask::BITS as usize - 1;
const TEXT_LIMIT: usize = 4 << 10;
/// Each opening mark, and those that may close it. Manuals write `name' too.
const QUOTES: [(char, &[char]); 6] =
    [('"', &['"']), ('\'', &['\'']), ('`', &['`', '\'']), ('“', &['”', '“']), ('‘', &['’']), ('«', &['»'])];
const COMPARISONS: [&str; 7] = [">=", "<=", "!=", "==", ">", "<", "="];

/// The punctuation after a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::planner::tasks) enum Pause {
    #[default]
    None,
    Colon,
    Comma,
    Sentence,
}

#[derive(Debug)]
pub(in crate::planner::tasks) struct Word {
    pub(in crate::planner::tasks) lower: String,
    /// In the singular, and with a slip mended.
    pub(in crate::planner::tasks) base: String,
    pub(super) stem: String,
    pub(super) bytes: Range<usize>,
    pub(in crate::planner::tasks) is_quoted: bool,
    pub(in crate::planner::tasks) is_known: bool,
    pub(in crate::planner::tasks) is_mended: bool,
    pub(super) is_in_parentheses: bool,
    pub(in crate::planner::tasks) pause: Pause,
}

/// Text that may be a value.
#[derive(Debug)]
pub(super) struct Unit {
    pub(super) text: String,
    pub(super) words: Range<usize>,
    pub(super) is_quoted: bool,
    /// It is a part of something longer, as `10` is of `10MB`.
    pub(super) is_part: bool,
}

struct Cutter<'a> {
    text: &'a str,
    recipes: &'a Recipes,
    look: &'a Look<'a>,
    words: Vec<Word>,
    units: Vec<Unit>,
    is_in_parentheses: bool,
}

pub(super) fn cut(text: &str, recipes: &Recipes, look: &Look<'_>) -> Option<(Vec<Word>, Vec<Unit>)> {
    if text.len() > TEXT_LIMIT {
        return None;
    }
    let mut cutter = Cutter { text, recipes, look, words: Vec::new(), units: Vec::new(), is_in_parentheses: false };
    let mut rest = text.trim_start();
    while !rest.is_empty() && cutter.words.len() <= WORD_LIMIT {
        let after = cutter.quoted(rest).unwrap_or_else(|| cutter.bare(rest));
        rest = after.trim_start();
        if after[..after.len() - rest.len()].contains('\n') {
            cutter.punctuation(".");
        }
    }
    (1..=WORD_LIMIT).contains(&cutter.words.len()).then_some((cutter.words, cutter.units))
}

impl<'a> Cutter<'a> {
    fn bytes(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    fn punctuation(&mut self, marks: &str) {
        for mark in marks.chars() {
            self.is_in_parentheses = mark == '(' || self.is_in_parentheses && mark != ')';
            let pause = match mark {
                ':' => Pause::Colon,
                '.' | ';' | '!' | '?' => Pause::Sentence,
                _ => Pause::Comma,
            };
            self.words.last_mut().into_iter().for_each(|last| last.pause = last.pause.max(pause));
        }
    }

    /// Takes the quotation that `text` starts with. An apostrophe inside a word closes none.
    fn quoted(&mut self, text: &'a str) -> Option<&'a str> {
        let opened = text.trim_start_matches('(');
        let (open, close) = QUOTES.into_iter().find(|(open, _)| opened.starts_with(*open))?;
        let inside = &opened[open.len_utf8()..];
        let closing = |close: &char| {
            let mut marks = inside.match_indices(*close).map(|(at, mark)| (at, &inside[at + mark.len()..]));
            marks.find(|(_, after)| !after.starts_with(char::is_alphanumeric))
        };
        let paired = close.iter().filter_map(closing).collect::<Vec<_>>();
        // In "`a' and `b'", the second backtick opens.
        let (end, after) = *paired.iter().find(|(at, _)| !inside[..*at].ends_with(' ')).or(paired.first())?;
        self.punctuation(&text[..text.len() - opened.len()]);
        let (at, bytes) = (self.words.len(), self.bytes(&opened[..opened.len() - after.len()]));
        self.push("\"", bytes);
        self.words[at].is_quoted = true;
        self.units.push(Unit { text: inside[..end].to_owned(), words: at..at + 1, is_quoted: true, is_part: false });
        let rest = after.trim_start_matches([',', '.', ';', ':', '!', '?', ')']);
        self.punctuation(&after[..after.len() - rest.len()]);
        Some(rest)
    }

    fn bare(&mut self, text: &'a str) -> &'a str {
        let is_end = |&(at, c): &(usize, char)| c.is_whitespace() && !(c == ' ' && text[..at].ends_with('\\'));
        let (chunk, _) = text.split_at(text.char_indices().find(is_end).map_or(text.len(), |(at, _)| at));
        // In "files(ending with x)", the bracket starts a new word.
        let bracket = chunk.find('(').filter(|&at| at > 1 && !chunk.contains(')') && !self.exists(chunk));
        let bracket = bracket.filter(|&at| chunk[at + 1..].starts_with(char::is_alphabetic));
        let (chunk, rest) = text.split_at(bracket.unwrap_or(chunk.len()));
        let core = self.without_punctuation(chunk);
        let start = self.bytes(core).start - self.bytes(chunk).start;
        self.punctuation(&chunk[..start]);
        let listed: Vec<_> = core.split(',').collect();
        let is_list = listed.len() > 1
            && listed.iter().all(|item| !item.is_empty() && !item.contains(['{', '}', '[', ']', '=']))
            && !listed[1..].iter().all(|item| item.len() == 3 && item.parse::<u16>().is_ok())
            && !self.exists(core);
        match core {
            "" => {}
            "-" | "--" | "–" | "—" => self.punctuation(","),
            _ if is_list => {
                self.unit(core, &listed);
                let count = self.words.len();
                self.words[count.saturating_sub(listed.len())..count - 1]
                    .iter_mut()
                    .for_each(|it| it.pause = Pause::Comma);
            }
            _ => self.unit(core, &self.parts(core)),
        }
        let marks = &chunk[start + core.len()..];
        self.punctuation(marks.trim_start_matches(['\'', '’']).trim_start_matches('s'));
        rest
    }

    fn unit(&mut self, whole: &'a str, parts: &[&'a str]) {
        let first = self.words.len();
        for part in parts {
            let (at, lower) = (self.words.len(), part.to_lowercase().replace('’', "'"));
            let spelled = self.recipes.spellings.get(&lower).filter(|_| lower == "." || !self.exists(part));
            match spelled {
                Some(spelling) => spelling.words.iter().for_each(|word| self.push(word, self.bytes(part))),
                None => self.push(&lower, self.bytes(part)),
            }
            if parts.len() > 1 {
                let words = at..self.words.len();
                self.units.push(Unit { text: (*part).to_owned(), words, is_quoted: false, is_part: true });
            }
        }
        let (text, is_quoted) = (whole.replace("\\ ", " ").replace("\\*", "*"), whole.contains("\\ "));
        self.units.push(Unit { text, words: first..self.words.len(), is_quoted, is_part: false });
    }

    fn push(&mut self, lower: &str, bytes: Range<usize>) {
        let is_alphabetic = lower.bytes().all(|byte| byte.is_ascii_lowercase());
        let (mut base, mut stem) = (singular(lower).into_owned(), terms::stem(lower));
        let vocabulary = &self.recipes.vocabulary;
        let is_known = vocabulary.words.contains(&base) || vocabulary.stems.contains(&stem);
        let may_be_slip = !is_known && is_alphabetic && lower.len() > 3 && !self.exists(lower);
        let meant = if may_be_slip { self.meant(lower) } else { None };
        if let Some(meant) = meant {
            (base, stem) = (meant.to_owned(), terms::stem(meant));
        }
        self.words.push(Word {
            lower: lower.to_owned(),
            base,
            stem,
            bytes,
            is_quoted: false,
            is_known,
            is_mended: meant.is_some(),
            is_in_parentheses: self.is_in_parentheses,
            pause: Pause::None,
        });
    }

    fn meant(&self, typed: &str) -> Option<&'a str> {
        let known = self.recipes.vocabulary.words.starting(typed.get(..1)?);
        let is_near = |word: &&str| {
            (terms::is_slip(typed, word) || terms::is_slip(&singular(typed), word))
                // "sorted" is no slip for "sorter", nor "listed" for "listen".
                && !(typed.ends_with("ed") && typed.len() == word.len() && typed[..typed.len() - 1] == word[..word.len() - 1])
        };
        known.filter(is_near).max_by_key(|word| (word.len(), *word))
    }

    fn exists(&self, name: &str) -> bool {
        !name.is_empty() && self.look.workspace.has(&name.replace("\\ ", " "))
    }

    /// `chunk` without the marks that belong to the sentence rather than to the word.
    fn without_punctuation(&self, chunk: &'a str) -> &'a str {
        let mut word = if self.exists(chunk) { chunk } else { chunk.trim_start_matches('(') };
        loop {
            let is_mark = match word.chars().next_back() {
                Some('.') => !matches!(word, "." | "..") && !word.ends_with("/.."),
                Some(',' | ';' | ':' | '!' | '?') => word.len() > 1,
                Some(')') => word.matches(')').count() > word.matches('(').count(),
                _ => false,
            };
            if !is_mark || !word.ends_with('.') && self.exists(word) {
                break;
            }
            word = &word[..word.len() - 1];
        }
        let is_spelled = self.recipes.spellings.position(&word.to_lowercase().replace('’', "'")).is_some();
        let owner = word.strip_suffix("'s").or_else(|| word.strip_suffix("’s"));
        owner.filter(|owner| !is_spelled && !owner.is_empty()).unwrap_or(word)
    }

    /// Parts `10MB`, `hp>50`, `read-only`, `5-9` and `files/folders`.
    fn parts(&self, word: &'a str) -> Vec<&'a str> {
        let is_known = |part: &str| self.recipes.vocabulary.words.contains(&singular(&part.to_lowercase()));
        let is_number = |part: &str| part.starts_with(|c: char| c.is_ascii_digit()) && part.parse::<f64>().is_ok();
        let is_plain = |part: &&str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
        if self.exists(word)
            || word.contains(',')
            || COMPARISONS.contains(&word)
            || is_known(word)
            || self.recipes.spellings.position(&word.to_lowercase()).is_some()
        {
            return vec![word];
        }
        if let Some((at, sign)) = COMPARISONS.iter().find_map(|sign| Some((word.find(sign)?, sign))) {
            let (left, sign, right) = (&word[..at], &word[at..at + sign.len()], &word[at + sign.len()..]);
            if is_plain(&right) && (left.is_empty() || is_plain(&left)) {
                return [left, sign].into_iter().filter(|it| !it.is_empty()).chain(self.parts(right)).collect();
            }
        }
        if let Some(amount) = word.strip_suffix('+').filter(|it| it.starts_with(|c: char| c.is_ascii_digit())) {
            return self.parts(amount).into_iter().chain([&word[amount.len()..]]).collect();
        }
        let digits = word.trim_end_matches(char::is_alphabetic);
        let suffix = &word[digits.len()..];
        if is_number(digits) && is_known(suffix) && !["st", "nd", "rd", "th"].contains(&suffix) {
            return vec![digits, suffix];
        }
        let (hyphenated, slashed): (Vec<_>, Vec<_>) = (word.split('-').collect(), word.split('/').collect());
        let is_meant = |part: &str| is_known(part) || part.len() > 5 && self.meant(part).is_some();
        match hyphenated[..] {
            [from, to] if is_number(from) && is_number(to) && from.len() < 4 => {
                vec![from, &word[from.len()..=from.len()], to]
            }
            [first, _, ..]
                if hyphenated.iter().all(is_plain)
                    && (first == "non"
                        || !word.contains('.') && hyphenated.iter().any(|it| is_known(it) && !is_number(it))) =>
            {
                hyphenated
            }
            _ if slashed.len() == 2 && slashed.iter().all(|it| is_meant(it)) && !self.exists(slashed[0]) => slashed,
            _ => vec![word],
        }
    }
}
