//! The words that put a file out of bounds, and whether a request asks or orders.

use super::{Pause, Request, Value};
use crate::manifest::Kind;
use crate::planner::options::english::Class;

/// Marks the files after "not", "instead of" and "keep", and those that are listed with them.
pub(super) fn bind(request: &mut Request<'_>) {
    let is_place =
        |value: &Value| matches!(value, Value::Path(_) | Value::Url | Value::Formed(Kind::Glob) | Value::Quoted);
    let mut places: Vec<_> =
        request.mentions.iter().filter(|it| is_place(&it.value)).map(|it| it.tokens.clone()).collect();
    places.sort_by_key(|place| place.start);
    let mut last_end = None;
    for place in places {
        let tokens = &request.tokens;
        let is_skipped = |at: usize| {
            let token = &tokens[at];
            token.is(Class::Preposition) || token.is(Class::FileNoun) || token.is(Class::FolderNoun)
        };
        let direct = request.word_before(place.start);
        let lead = std::iter::successors(direct, |&at| request.word_before(at)).find(|&at| !is_skipped(at));
        let is_aimed_at = direct.is_some_and(|at| tokens[at].is(Class::Preposition));
        let mut is_forbidden = lead.is_some_and(|at| tokens[at].is(Class::Negation) && tokens[place.start].is_negated);
        let mut is_spared =
            lead.is_some_and(|at| tokens[at].is(Class::Keeping) && !tokens[at].is_negated && !is_aimed_at);
        // "delete a.txt, I need b.txt"
        let is_needed = |at: usize| tokens[at].is(Class::Needing) && !tokens[at].is_negated;
        is_spared |= lead.is_some_and(|at| is_needed(at) && tokens[..at].iter().any(|it| it.is(Class::Removal)));
        let mut after =
            tokens[place.end..].iter().take(3).take_while(|token| token.is_stop || token.is(Class::Staying));
        is_spared |= tokens[place.end - 1].pause == Pause::None && after.any(|token| token.is(Class::Staying));
        if let Some(end) = last_end.filter(|&end: &usize| end <= place.start && tokens[end - 1].pause < Pause::Sentence)
        {
            let is_listed =
                tokens[end..place.start].iter().all(|token| token.is(Class::Joiner) || token.says(&["or", "nor"]));
            is_forbidden |= is_listed && tokens[end - 1].is_forbidden;
            is_spared |= is_listed && tokens[end - 1].is_spared;
        }
        for token in &mut request.tokens[place.clone()] {
            token.is_forbidden |= is_forbidden;
            token.is_spared |= is_spared;
        }
        last_end = Some(place.end);
    }
}

impl Request<'_> {
    /// Whether nothing but little words stands before the token in its clause.
    pub(crate) fn opens_clause(&self, at: usize) -> bool {
        let ends_clause = |before: usize| {
            let token = &self.tokens[before];
            token.pause >= Pause::Comma || token.is(Class::Joiner) || token.is(Class::Sequence) || token.says(&["but"])
        };
        (0..at).rev().take_while(|&before| !ends_clause(before)).all(|before| self.tokens[before].is_stop)
    }

    /// Whether the token is a verb that orders something done.
    pub(crate) fn is_order(&self, at: usize) -> bool {
        let token = &self.tokens[at];
        token.is(Class::Action) && !token.is(Class::Generic) && !token.is_negated && self.opens_clause(at)
    }

    /// Whether it asks a question and gives no order. "How do I convert it?" and "can you convert it?" are orders.
    pub(crate) fn asks_for_information(&self) -> bool {
        let tokens = &self.tokens;
        let Some(opening) = tokens.iter().position(|token| !token.says(&["hey", "hi", "so", "ok", "please"])) else {
            return false;
        };
        let says = |words: &[&str]| tokens.iter().any(|token| token.says(words));
        let asks_how = tokens[opening].says(&["how"])
            && tokens
                .get(opening + 1)
                .is_some_and(|next| next.says(&["do", "can", "to", "would", "should", "could", "about"]));
        let asks_for_a_way = says(&["way", "possible", "command", "chance", "syntax"]);
        let asks_for_a_picture =
            tokens.windows(2).any(|pair| pair[0].says(&["look", "looks"]) && pair[1].says(&["like"]));
        let is_later_order = |at: usize| {
            let is_after_question =
                tokens[at - 1].pause >= Pause::Comma || tokens[at - 1].says(&["and", "then", "please"]);
            is_after_question && !tokens[at].is(Class::Question)
        };
        let names_output = self.mentions.iter().any(|mention| {
            let lead = self.word_before(mention.tokens.start);
            mention.value == Value::Path(super::Presence::Nothing)
                && lead.is_some_and(|at| tokens[at].says(&["to", "into", "as"]))
        });
        let asks_whether = tokens[opening].says(&["should", "shall", "must", "did", "do", "have", "am", "will"])
            && tokens.get(opening + 1).is_some_and(|next| next.says(&["i", "we"]));
        // "I accidentally deleted a.txt"
        let is_past = |token: &super::Token| token.says(&["deleted", "removed", "erased", "overwrote", "lost"]);
        let only_tells = tokens[opening].says(&["i", "we"])
            && tokens[opening + 1..].iter().take(2).any(is_past)
            && tokens.iter().rev().skip(1).all(|token| token.pause < Pause::Comma && !token.is(Class::Joiner));
        // "check if it was pushed"
        let asks_to_check = tokens[opening].says(&["check", "see", "verify", "confirm", "tell", "find", "test"])
            && tokens[opening + 1..].iter().take(2).any(|token| token.says(&["if", "whether"]))
            && tokens
                .iter()
                .any(|token| token.says(&["was", "were", "been", "is", "are", "already", "i", "we", "got"]));
        (asks_whether
            || asks_to_check
            || only_tells
            || tokens[opening].is(Class::Question)
                && !(asks_how || asks_for_a_way || asks_for_a_picture || names_output))
            && !(opening + 1..tokens.len())
                .any(|at| is_later_order(at) && self.stem(at).is_some() && !tokens[at].is_stop)
    }
}
