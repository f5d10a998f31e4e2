//! What a file's own text says of an edit: which words are the keys of settings, and which stand inside longer words.

use std::rc::Rc;

use super::Composer;
use super::spelling::name;
use crate::planner::tasks::book::Run;
use crate::planner::tasks::read::{Form, Item, positions};
use crate::planner::tasks::uses::Use;

/// How many of a search's hits are read.
const SAMPLE: usize = 50;
const PROSE: &str = "*.txt|*.md|*.rst|*.org|*.tex|*.html|*.log|*.csv|*.tsv";

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The rest of the line, if it sets `key`.
fn value_in<'l>(line: &'l str, key: &str) -> Option<&'l str> {
    let line = line.trim_start();
    let rest = line.strip_prefix("export ").unwrap_or(line).strip_prefix(key)?.trim_start();
    Some(rest.strip_prefix(['=', ':'])?.trim()).filter(|value| !value.starts_with('='))
}

fn anchors_a_key(run: &Run) -> bool {
    run.conditions.iter().any(|condition| condition.fact.as_deref() == Some("key"))
}

impl Composer<'_, '_> {
    fn texts(&self) -> impl Iterator<Item = Rc<str>> {
        self.hits().paths.iter().take(SAMPLE).filter_map(|path| self.request.look.head(path))
    }

    /// "Monday: rain" in a diary sets nothing.
    fn is_prose(&self) -> bool {
        self.hits().paths.iter().all(|path| self.is_true_of(PROSE, &Item::path(path)))
    }

    /// The value of each line that sets `key`, with any comment after it.
    pub(super) fn settings(&self, key: &Item) -> Vec<String> {
        let in_text = |text: Rc<str>| -> Vec<_> {
            text.lines().filter_map(|line| value_in(line, &key.text)).map(str::to_owned).collect()
        };
        if self.is_prose() { Vec::new() } else { self.texts().flat_map(in_text).collect() }
    }

    /// Whether one line of a list starts with the word, and others only hold it, as `requests-mock` holds `requests`.
    pub(super) fn opens_one_line(&self, word: &Item) -> bool {
        let opens = |line: &&str| {
            let line = line.trim_start().trim_start_matches("export ").trim_start_matches("- ");
            line.strip_prefix(&word.text).is_some_and(|rest| !rest.starts_with(|c| is_in_word(c) || "-.".contains(c)))
        };
        self.texts().any(|text| {
            text.lines().filter(opens).count() == 1 && text.lines().filter(|it| it.contains(&word.text)).count() > 1
        })
    }

    /// Whether the files have the word both alone and inside a longer one, as `port` and `admin_port`.
    pub(super) fn is_also_part_of_words(&self, word: &Item) -> bool {
        let (mut is_alone, mut is_part) = (false, false);
        let is_word =
            matches!(word.form, Form::Literal) && word.text.starts_with(is_in_word) && word.text.ends_with(is_in_word);
        for text in self.texts().filter(|_| is_word) {
            for (at, _) in text.match_indices(&word.text) {
                let touches = text[..at].ends_with(is_in_word) || text[at + word.text.len()..].starts_with(is_in_word);
                *(if touches { &mut is_part } else { &mut is_alone }) = true;
            }
        }
        is_alone && is_part
    }

    pub(super) fn weigh_edit(&mut self) {
        let task = self.task;
        for used in task.uses.iter().filter(|it| it.recipe.traits.edits) {
            for (feature, is_doubt) in self.hazards_of(used) {
                let verb = positions(used.pieces[0].found.mask & self.request.saying("verb")).next();
                self.composed.features.note(format!("{} {feature}", used.recipe.name));
                self.composed.features.note(format!("{} {feature} by {}", used.recipe.name, self.request.label(verb)));
                self.composed.is_doubtful |= is_doubt && self.open.edits;
            }
        }
    }

    /// Features, and whether each rules out being sure.
    fn hazards_of(&self, used: &Use<'_>) -> Vec<(&'static str, bool)> {
        let (request, mut hazards) = (self.request, Vec::new());
        let only = |slot: &str| match &used.binding(slot)?.mentions[..] {
            [mention] => Some((mention.items.first()?, request.words[mention.words.start].is_quoted)),
            _ => None,
        };
        if let Some((old, is_quoted)) = only("old").filter(|_| used.binding("key").is_none()) {
            let says = |phrase| used.mask & request.saying(phrase) != 0;
            // "switch the http links to https" changes a part of each.
            if used.binding("old").is_some_and(|it| it.mentions[0].quality == "named" && it.slot.kind == "text") {
                hazards.push(("of a kind of text", true));
            }
            // "replace the space in 'my notes.txt'" may be about the name.
            let is_mark = used.binding("old").is_some_and(|it| it.slot.kind == "separator") && old.text != ".";
            if is_mark && matches!(&self.subject.paths[..], [file] if name(&file.text).contains(&old.text)) {
                hazards.push(("of a mark that the name has too", true));
            }
            // "change retries to 5" is about the value, and "rename retries to attempts" about the key.
            if !self.settings(old).is_empty() {
                hazards.push(("of a key", !says("substituting")));
            }
            if self.is_also_part_of_words(old) && used.option("word").is_none() && used.binding("word").is_none() {
                hazards.push(("of a part of other words", !is_quoted || says("renaming")));
            }
        }
        // "the port line" is one line, and "the lines with port" are any.
        if let Some((text, false)) = only("text")
            && used.mask & request.saying("containing") == 0
            && self.is_also_part_of_words(text)
            && used.binding("text").is_some_and(|it| request.label(it.mentions[0].words.start.checked_sub(1)) != "word")
            && !(used.recipe.runs.iter().any(anchors_a_key) && self.settings(text).len() == 1)
        {
            hazards.push(("of a part of other words", true));
        }
        if let Some((key, _)) = only("key") {
            hazards.extend(match &self.settings(key)[..] {
                [] => Some(("of no setting", true)),
                [value] if value.is_empty() || value.starts_with(['[', '{', '(']) => Some(("of a section", true)),
                [_] => None,
                _ => Some(("of several settings", true)),
            });
        }
        hazards
    }
}
