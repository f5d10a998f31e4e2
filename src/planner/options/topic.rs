//! Ranking the commands that have topics: guests among a program's commands, whose names may be any everyday word.

use super::english::{self, Class};
use super::lexicon::{Lexicon, Likeness, Match};
use super::model::{Evidence, Judge};
use super::rank::{Field, Hit, anywhere, is_telling, whole_phrase};
use super::request::{Mention, Presence, Request, Value};
use crate::manifest::Command;

/// One of a command's topics, where the request has it.
pub(super) struct Topic {
    pub(super) found: Match,
    is_faint: bool,
}

/// Where the request has one of the command's topics or its first word, negated or not.
pub(super) fn find(command: &Command, lexicon: &Lexicon<'_>) -> Vec<Topic> {
    let places = |topic: &str| {
        let (is_faint, found) = (topic.ends_with('?'), [lexicon.find(topic), lexicon.find(&format!("no {topic}"))]);
        found.into_iter().flatten().map(move |found| Topic { found, is_faint })
    };
    let family = (!command.topics.is_empty()).then(|| command.family());
    command.topics.iter().map(String::as_str).chain(family).flat_map(places).collect()
}

/// What asks for the command: a phrase, or a topic and an intent. With the hits comes what the topic itself is worth.
pub(super) fn hits(
    command: &Command,
    judge: Judge<'_>,
    request: &Request<'_>,
    lexicon: &Lexicon<'_>,
) -> (Vec<Hit>, Evidence) {
    let phrases = command.phrases.iter().flat_map(|phrase| lexicon.find(phrase));
    // "save this as out.nc" is about a file, whatever else "save this" may ask for.
    let leads_to_data = |found: &Match| {
        let is_next = |mention: &&Mention| mention.tokens.start == found.last() + 2 && is_data(mention, request);
        request.tokens[found.last()].is_stop
            && request
                .mentions
                .iter()
                .find(is_next)
                .is_some_and(|_| request.tokens[found.last() + 1].is(Class::ToOutput))
    };
    let phrases = phrases.filter(|found| !leads_to_data(found));
    let mut hits: Vec<_> = phrases.flat_map(|found| whole_phrase(found, Field::Phrase)).collect();
    let topics = find(command, lexicon);
    let is_plain = !hits.is_empty() || topics.iter().any(|topic| !topic.is_faint);
    let has_data = request.mentions.iter().any(|mention| is_data(mention, request));
    if !is_plain && (topics.is_empty() || has_data) {
        return (hits, judge.note("no topic"));
    }
    let own_name = command.path.rsplit(' ').next().filter(|name| command.intents.is_empty() && is_telling(name));
    let intents = command.intents.iter().map(String::as_str).chain(own_name);
    for intent in intents.filter(|intent| is_plain || !intent.ends_with('?')) {
        let field = if intent.ends_with('?') { Field::FaintIntent } else { Field::Intent };
        hits.extend(lexicon.find(intent).into_iter().flat_map(|found| whole_phrase(found, field)));
        if is_plain && field == Field::Intent {
            let found = scattered(intent, request, lexicon);
            hits.extend(found.into_iter().flat_map(|found| whole_phrase(found, Field::ScatteredIntent)));
        }
    }
    let is_typed = |found: &Match| found.first() == 0 && found.last() + 1 == found.words.len();
    let typed = lexicon.find(&command.path).into_iter().filter(is_typed);
    hits.extend(typed.flat_map(|found| whole_phrase(found, Field::Phrase)));
    let mut prior = judge.note(if is_plain { "topic" } else { "faint topic" });
    prior += judge.when(has_data, "topic beside data") + judge.when(hits.is_empty(), "topic without intent");
    if is_plain || !hits.is_empty() {
        hits.extend(topics.into_iter().flat_map(|topic| whole_phrase(topic.found, Field::Topic)));
        hits.extend(anywhere(&command.description, Field::DescriptionBesidePhrases, 1.0, lexicon));
    }
    (hits, prior)
}

/// The words of an intent in any order and at any distance. Little words mean nothing out of their place.
fn scattered(intent: &str, request: &Request<'_>, lexicon: &Lexicon<'_>) -> Option<Match> {
    let mut all = Match { words: Vec::new(), likeness: Likeness::Word };
    for piece in intent.split(' ') {
        let is_own = |found: &Match| {
            piece != "no" && !request.tokens[found.first()].is_stop && all.tokens().all(|taken| taken != found.first())
        };
        let found = lexicon.find(piece).into_iter().find(is_own)?;
        all.likeness = all.likeness.max(found.likeness);
        all.words.extend(found.words);
    }
    all.words.sort_by_key(|word| word.token);
    Some(all)
}

/// A URL, a folder that is here, or a file that is no source code: such a request needs more than a faint topic.
fn is_data(mention: &Mention, request: &Request<'_>) -> bool {
    let at = mention.tokens.start;
    request.is_value[at]
        && match mention.value {
            Value::Url | Value::Path(Presence::Folder) => true,
            Value::Path(_) => request.tokens[at].form.is_none() && english::known_extension(&mention.text).is_some(),
            _ => false,
        }
}
