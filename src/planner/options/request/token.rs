//! A request cut into tokens, with the punctuation between them kept as pauses.

use crate::planner::options::english::{self, Class, Classes};
use crate::text::terms;

const QUOTES: [(char, char); 7] =
    [('"', '"'), ('\'', '\''), ('`', '`'), ('`', '\''), ('“', '”'), ('‘', '’'), ('«', '»')];
const ARROWS: &[&str] = &["->", "=>", "-->", "→", ">"];
/// How many tokens a negation reaches.
const NEGATION_REACH: usize = 4;
/// A longer run of letters is no word.
const WORD_LIMIT: usize = 24;

/// The punctuation after a token.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Pause {
    #[default]
    None,
    /// `=` or `:`, which tie a label to its value.
    Label,
    Comma,
    Sentence,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Token {
    pub(crate) text: String,
    pub(crate) lower: String,
    /// Only a plain word has one.
    pub(crate) stem: Option<String>,
    /// Where it stands in the request, quotes included.
    pub(crate) bytes: std::ops::Range<usize>,
    pub(crate) quote: Option<char>,
    /// The word by which phrases match any value like it.
    pub(crate) form: Option<String>,
    pub(crate) pause: Pause,
    /// No space parts it from the next token.
    pub(crate) is_glued: bool,
    pub(crate) is_negated: bool,
    /// The request says to leave it alone: "don't upload x", "except x".
    pub(crate) is_forbidden: bool,
    /// The request says to keep it: "keep x", "x stays".
    pub(crate) is_spared: bool,
    pub(crate) is_stop: bool,
    /// It stands in parentheses.
    pub(crate) is_aside: bool,
    classes: Classes,
}

impl Token {
    fn new(text: &str, bytes: std::ops::Range<usize>, quote: Option<char>) -> Self {
        let lower = match text.to_lowercase() {
            _ if quote.is_none() && ARROWS.contains(&text) => "to".to_owned(),
            lower if let Some(meaning) = english::shorthand(&lower).filter(|_| quote.is_none()) => meaning.to_owned(),
            lower => lower.trim_end_matches("'s").trim_end_matches("’s").replace(['\'', '’'], ""),
        };
        let (classes, is_stop) = if quote.is_none() {
            (Classes::of(&lower), terms::is_stop_word(&lower) || matches!(text, "&" | "+"))
        } else {
            Default::default()
        };
        let is_quotation = quote.is_some_and(|quote| quote != '`' || text.contains(' '));
        let form = terms::form(text).filter(|_| !text.contains(' '));
        let form = form.or_else(|| is_quotation.then(|| terms::QUOTATION.to_owned()));
        let is_word = quote.is_none_or(|quote| quote == '`')
            && (1..=WORD_LIMIT).contains(&lower.len())
            && lower.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-');
        let stem = is_word.then(|| terms::stem(&lower));
        Self { text: text.to_owned(), lower, stem, bytes, quote, form, classes, is_stop, ..Self::default() }
    }

    pub(crate) fn is(&self, class: Class) -> bool {
        self.classes.has(class)
    }

    /// A sign that stands for a little word, as `w/` and `=>` do.
    pub(crate) fn is_shorthand(&self) -> bool {
        self.is_arrow() || self.quote.is_none() && english::shorthand(&self.text.to_lowercase()).is_some()
    }

    pub(crate) fn is_arrow(&self) -> bool {
        self.quote.is_none() && ARROWS.contains(&self.text.as_str())
    }

    /// Whether it is this unquoted word.
    pub(crate) fn says(&self, words: &[&str]) -> bool {
        self.quote.is_none() && words.contains(&self.lower.as_str())
    }
}

/// A word for which `exists` holds is a file's name, and stays whole.
pub(super) fn tokenize(request: &str, exists: &dyn Fn(&str) -> bool) -> Vec<Token> {
    let mut cutter = Cutter { request, exists, tokens: Vec::new() };
    let mut rest = request.trim_start();
    while !rest.is_empty() {
        let after = cutter.shell_word(rest).or_else(|| cutter.quoted(rest)).unwrap_or_else(|| cutter.bare(rest));
        rest = after.trim_start();
        if after[..after.len() - rest.len()].contains('\n') {
            cutter.pause(Pause::Sentence);
        }
    }
    mark_asides(request, &mut cutter.tokens);
    join_idioms(&mut cutter.tokens);
    read_but_as_except(&mut cutter.tokens);
    mark_negations(&mut cutter.tokens);
    cutter.tokens
}

struct Cutter<'a> {
    request: &'a str,
    exists: &'a dyn Fn(&str) -> bool,
    tokens: Vec<Token>,
}

impl<'a> Cutter<'a> {
    fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.request.as_ptr().addr()
    }

    fn push(&mut self, part: &str) {
        let start = self.offset(part);
        self.tokens.push(Token::new(part, start..start + part.len(), None));
    }

    fn pause(&mut self, pause: Pause) {
        if let Some(last) = self.tokens.last_mut() {
            last.pause = last.pause.max(pause);
        }
    }

    fn glue(&mut self, pause: Pause) {
        self.pause(pause);
        self.tokens.last_mut().into_iter().for_each(|last| last.is_glued = true);
    }

    fn punctuation(&mut self, marks: &str) {
        for mark in marks.chars() {
            self.pause(match mark {
                ':' | '=' => Pause::Label,
                '.' | ';' | '!' | '?' => Pause::Sentence,
                _ => Pause::Comma,
            });
        }
    }

    /// Takes a name that is written for a shell: `field\ notes.txt`, `logs/"a b".txt`.
    fn shell_word(&mut self, text: &'a str) -> Option<&'a str> {
        let (mut name, mut quote, mut is_escaped, mut end) = (String::new(), None, false, text.len());
        let mut characters = text.char_indices().peekable();
        while let Some((at, character)) = characters.next() {
            match (character, quote) {
                (_, None) if character.is_whitespace() => {
                    end = at;
                    break;
                }
                ('\\', None) => {
                    let is_special = |next: char| " '\"&;".contains(next) || at == 0 && next == '~';
                    let is_bracket = |next: char| is_escaped && "()[]".contains(next);
                    name.push(characters.next_if(|&(_, next)| is_special(next) || is_bracket(next))?.1);
                    is_escaped = true;
                }
                ('"' | '\'', None) if at == 0 || name.ends_with('/') => {
                    is_escaped |= at > 0;
                    quote = Some(character);
                }
                (_, Some(open)) if character == open => {
                    is_escaped |= text[at + 1..].starts_with('/');
                    quote = None;
                }
                _ => name.push(character),
            }
        }
        if !is_escaped || quote.is_some() {
            return None;
        }
        let marks = &text[text[..end].trim_end_matches([',', '.', ':', '!', '?']).len()..end];
        let name = name.strip_suffix(marks)?;
        let name = if name.starts_with('~') && text.starts_with('\\') { format!("./{name}") } else { name.to_owned() };
        let start = self.offset(text);
        self.tokens.push(Token::new(&name, start..start + end - marks.len(), Some('\'')));
        self.punctuation(marks);
        Some(&text[end..])
    }

    /// Takes the quotation that `text` starts with. An apostrophe inside a word closes none.
    fn quoted(&mut self, text: &'a str) -> Option<&'a str> {
        let opened = text.trim_start_matches(['(', '[']);
        let is_closed = |close: char| opened.chars().skip(1).any(|it| it == close);
        let (open, close) = QUOTES.into_iter().find(|&(open, close)| opened.starts_with(open) && is_closed(close))?;
        let inside = &opened[open.len_utf8()..];
        let closes = |(at, _): &(usize, &str)| {
            close == '`' || !inside[at + close.len_utf8()..].starts_with(char::is_alphanumeric)
        };
        let (end, _) = inside.match_indices(close).find(closes)?;
        let after = &inside[end + close.len_utf8()..];
        self.punctuation(&text[..text.len() - opened.len()]);
        let name = if &inside[..end] == "~" { "./~" } else { &inside[..end] };
        self.tokens.push(Token::new(name, self.offset(opened)..self.offset(after), Some(close)));
        let rest = after.trim_start_matches([',', '.', ';', ':', '!', '?', ')', ']']);
        self.punctuation(&after[..after.len() - rest.len()]);
        Some(rest)
    }

    fn bare(&mut self, text: &'a str) -> &'a str {
        let mut end = text.find(char::is_whitespace).unwrap_or(text.len());
        // `title="A b"` is a label and a quotation.
        if let Some(label) = text[..end].find("=\"").or_else(|| text[..end].find("='")) {
            end = label + 1;
        }
        let (chunk, rest) = text.split_at(end);
        let is_odd_name = |name: &str| name.contains([',', '=', '(', '/', '>']) && (self.exists)(name);
        let is_mark = chunk.len() == 1
            && english::separator(chunk).is_some()
            && self.tokens.last().is_some_and(|last| last.is(Class::Marking) && last.pause == Pause::None);
        let word = if is_mark || is_odd_name(chunk) { chunk } else { without_punctuation(chunk) };
        let is_whole = is_mark || is_odd_name(word);
        let start = self.offset(word) - self.offset(chunk);
        self.punctuation(&chunk[..start]);
        match word {
            "" => {}
            _ if is_whole => self.push(word),
            "-" | "--" | "–" | "—" | "|" => self.pause(Pause::Comma),
            "/" if self.tokens.last().is_some_and(|last| !last.is_stop && !last.is(Class::FolderNoun))
                && !rest.is_empty() =>
            {
                self.pause(Pause::Comma);
            }
            // JSON that was typed bare is as good as quoted.
            _ if word.starts_with("{\"") && word.ends_with('}') => {
                let start = self.offset(word);
                self.tokens.push(Token::new(word, start..start + word.len(), Some('\'')));
            }
            _ => self.split(word),
        }
        self.punctuation(&chunk[start + word.len()..]);
        rest
    }

    /// Parts `a,b`, `a->b`, `u10/v10`, `key=value` and `24fps`.
    fn split(&mut self, mut word: &'a str) {
        let is_pattern = word.contains("://") || word.contains(['{', '\\', '[', '^', '%', '&']);
        while let Some((first, rest)) = word.split_once(',').filter(|_| !is_pattern && !has_thousands(word)) {
            self.push(first);
            self.glue(Pause::Comma);
            word = rest;
        }
        if let Some(amount) = word.strip_prefix('@').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit())) {
            self.push(&word[..1]);
            word = amount;
        }
        let digits = word.trim_end_matches(char::is_alphabetic);
        let is_name = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || c == '_');
        let is_format = |key: &str, value: &str| is_name(key) && value.starts_with('%');
        if let Some((file, part)) = word.trim_end_matches(']').split_once([':', '['])
            && is_name(part)
            && english::known_extension(file).is_some()
            && (self.exists)(file)
        {
            // `sst.nc:temp` is a file and a part of it.
            self.push(file);
            self.glue(Pause::Label);
            self.push(part);
        } else if let Some(at) = word.find("->").filter(|&at| at > 1 && at + 2 < word.len() && !is_pattern) {
            [&word[..at], &word[at..at + 2], &word[at + 2..]].into_iter().for_each(|part| self.push(part));
        } else if let Some((key, value)) = word
            .split_once('=')
            .filter(|(key, value)| (!is_pattern || is_format(key, value)) && !key.is_empty() && !value.is_empty())
        {
            self.push(key);
            self.glue(Pause::Label);
            self.push(value);
        } else if let Some((first, second)) =
            word.split_once('/').filter(|(first, second)| are_components(first, second))
        {
            self.push(first);
            self.glue(Pause::Comma);
            self.push(second);
        } else if is_amount(digits.trim_end_matches('-')) && is_unit(&word[digits.len()..], digits.ends_with('-')) {
            self.push(digits.trim_end_matches('-'));
            self.glue(Pause::None);
            self.push(&word[digits.len()..]);
        } else if !word.is_empty() {
            self.push(word);
        }
    }
}

/// `u10` and `v10`, the two components of a vector.
fn are_components(first: &str, second: &str) -> bool {
    let rest = first.strip_prefix(['u', 'U']);
    rest.is_some() && rest == second.strip_prefix(['v', 'V'])
}

fn is_amount(text: &str) -> bool {
    text.parse::<f64>().is_ok()
        || text == "half"
        || english::number(text).is_some_and(|(amount, is_ordinal)| amount > 1 && !is_ordinal)
}

fn is_unit(suffix: &str, follows_hyphen: bool) -> bool {
    !suffix.is_empty() && (follows_hyphen || Classes::of(&suffix.to_lowercase()).has(Class::Suffix))
}

fn has_thousands(word: &str) -> bool {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let mut groups = word.split(',');
    let first = groups.next().unwrap_or("");
    let is_round = word.matches(',').count() == 1 || word.ends_with(",000");
    is_round
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && is_digits(first)
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// `chunk` without the marks that belong to the sentence rather than to the word.
fn without_punctuation(chunk: &str) -> &str {
    let is_pattern = chunk.contains(['|', '\\'])
        || chunk.starts_with('[') && chunk.contains(']') && !chunk.trim_end_matches([',', '.']).ends_with(']');
    let mut word = if is_pattern { chunk } else { chunk.trim_start_matches(['(', '[']) };
    loop {
        let is_open = |open: char, close: char| word.matches(close).count() > word.matches(open).count();
        let is_mark = match word.chars().next_back() {
            Some('.') => !matches!(word, "." | "..") && !word.ends_with("/.."),
            Some(':') => !word.starts_with(':') || word.len() == 1,
            Some(',' | ';' | '!' | '?' | '=') => true,
            Some(')') => is_open('(', ')'),
            Some(']') => is_open('[', ']'),
            _ => false,
        };
        // A long run of marks is cut in one go, so that it costs no more than its length.
        match (is_mark, word.len() > 200) {
            (false, _) => return word.strip_suffix("'s").filter(|name| name.contains(['.', '_'])).unwrap_or(word),
            (true, true) => return word.trim_end_matches([',', ';', '!', '?', '=', '.', ':', ')', ']']),
            (true, false) => word = &word[..word.len() - 1],
        }
    }
}

fn mark_asides(request: &str, tokens: &mut [Token]) {
    let (mut depth, mut end) = (0, 0);
    for token in tokens {
        let between = request.get(end..token.bytes.start).unwrap_or("");
        depth = (depth + between.matches('(').count()).saturating_sub(between.matches(')').count());
        (token.is_aside, end) = (depth > 0, token.bytes.end);
    }
}

/// Makes one token of "minus 20", and of each pair of words in `idioms.txt`.
fn join_idioms(tokens: &mut Vec<Token>) {
    tokens.dedup_by(|second, first| {
        let is_negative = first.says(&["minus", "negative"]) && second.text.parse::<f64>().is_ok_and(f64::is_finite);
        let meaning = if is_negative {
            Some(format!("-{}", second.text))
        } else {
            english::idiom(&first.lower, &second.lower).map(str::to_owned)
        };
        let Some(meaning) =
            meaning.filter(|_| first.pause == Pause::None && first.quote.is_none() && second.quote.is_none())
        else {
            return false;
        };
        *first = Token { pause: second.pause, ..Token::new(&meaning, first.bytes.start..second.bytes.end, None) };
        true
    });
}

/// "any colormap but jet"
fn read_but_as_except(tokens: &mut [Token]) {
    for at in 2..tokens.len().saturating_sub(1) {
        let is_one_thing = tokens.get(at + 2).is_none_or(|after| after.is_stop || tokens[at + 1].pause > Pause::None);
        let names_it =
            !tokens[at + 1].is_stop && ![Class::Negation, Class::Keeping].iter().any(|it| tokens[at + 1].is(*it));
        if tokens[at].says(&["but"]) && tokens[at - 2].is(Class::Any) && names_it && is_one_thing {
            tokens[at] = Token { pause: tokens[at].pause, ..Token::new("except", tokens[at].bytes.clone(), None) };
        }
    }
}

fn mark_negations(tokens: &mut [Token]) {
    let (mut reach, mut forbids) = (0, false);
    for at in 0..tokens.len() {
        // "no coastlines and borders" denies both; "no coastlines and save it" does not.
        let continues_list = tokens[at].is(Class::Joiner)
            && tokens
                .get(at + 1)
                .is_some_and(|next| !next.is_stop && !next.is(Class::Generic) && !next.is(Class::Action));
        let is_comparison = tokens.get(at + 2).is_some_and(|token| token.says(&["than"]));
        // "without coastlines, borders or gridlines" denies all three.
        let is_item = |token: &&Token| !token.is_stop && !token.is(Class::Generic) && !token.is(Class::Action);
        let items = tokens[at + 1..].iter().take(NEGATION_REACH).take_while(is_item).count();
        let ends_list = |token: &Token| {
            token.says(&["or", "nor"])
                || items == 1 && token.is(Class::Joiner) && tokens.get(at + 3).is_some_and(|last| is_item(&last))
        };
        let leads_to_or = items > 0 && tokens.get(at + 1 + items).is_some_and(ends_list);
        let token = &mut tokens[at];
        if token.is(Class::Contrast) && !continues_list {
            reach = 0;
        }
        token.is_negated = reach > 0;
        token.is_forbidden = token.is_negated && forbids;
        forbids = token.is_forbidden || token.is_negated && token.is(Class::Transfer) || token.is(Class::Exception);
        reach = match () {
            () if token.is_negated && token.pause == Pause::Comma && leads_to_or => NEGATION_REACH,
            () if token.pause >= Pause::Label => 0,
            () if token.is(Class::Negation) && !is_comparison || token.is(Class::Exception) => NEGATION_REACH,
            () if token.says(&["or"]) || token.is_stop => reach,
            () => reach.saturating_sub(1),
        };
    }
}
