//! Ranking the commands that have topics: guests among a program's commands, whose names may be any everyday word.

use super::lexicon::{Lexicon, Match};
use super::rank::{Hit, is_telling, whole_phrase};
use super::request::{Mention, Presence, Request, Value};
use super::{english, weights};
use crate::manifest::Command;

/// Where the request has one of the command's topics or its first word, negated or not, and whether that one is faint.
pub(super) fn find(command: &Command, lexicon: &Lexicon<'_>) -> Vec<(Match, bool)> {
    let places = |topic: &str| {
        let (is_faint, found) = (topic.ends_with('?'), [lexicon.find(topic), lexicon.find(&format!("no {topic}"))]);
        found.into_iter().flatten().map(move |found| (found, is_faint))
    };
    command.topics.iter().map(String::as_str).chain([command.family()]).flat_map(places).collect()
}

/// What asks for the command: a phrase, or a topic and an intent. With the hits comes what the topic itself is worth.
pub(super) fn hits(command: &Command, request: &Request<'_>, lexicon: &Lexicon<'_>) -> (Vec<Hit>, f32) {
    let phrases = command.phrases.iter().flat_map(|phrase| lexicon.find(phrase));
    let mut hits: Vec<_> = phrases.flat_map(|found| whole_phrase(found, 1.0)).collect();
    let topics = find(command, lexicon);
    let is_sure = !hits.is_empty() || topics.iter().any(|(_, is_faint)| !is_faint);
    if !is_sure && (topics.is_empty() || request.mentions.iter().any(|mention| is_data(mention, request))) {
        return (hits, 0.0);
    }
    let own_name = command.path.rsplit(' ').next().filter(is_telling).filter(|_| command.intents.is_empty());
    let intents = command.intents.iter().map(String::as_str).chain(own_name);
    for intent in intents.filter(|intent| is_sure || !intent.ends_with('?')) {
        let share = if intent.ends_with('?') { weights::FAINT_INTENT } else { 1.0 };
        hits.extend(lexicon.find(intent).into_iter().flat_map(|found| whole_phrase(found, share)));
        let scattered = scattered(intent, request, lexicon).filter(|_| is_sure && share == 1.0);
        hits.extend(scattered.into_iter().flat_map(|found| whole_phrase(found, weights::SCATTERED_INTENT)));
    }
    let is_typed = |found: &Match| found.first() == 0 && found.last() + 1 == found.tokens.len();
    hits.extend(lexicon.find(&command.path).into_iter().filter(is_typed).flat_map(|found| whole_phrase(found, 1.0)));
    if hits.is_empty() {
        return (hits, 0.0);
    }
    let words = topics.iter().flat_map(|(found, _)| &found.tokens).map(|found| found.1);
    let words = words.chain(lexicon.terms_in(&command.description));
    hits.extend(words.map(|term| Hit { term, token: None, weight: weights::PART_OF_PHRASE, is_direct: false }));
    (hits, if is_sure { weights::TOPIC } else { weights::TOPIC / 2.0 })
}

/// The words of an intent in any order and at any distance. Little words mean nothing out of their place.
fn scattered(intent: &str, request: &Request<'_>, lexicon: &Lexicon<'_>) -> Option<Match> {
    let mut all = Match { tokens: Vec::new(), strength: 1.0 };
    for piece in intent.split(' ') {
        let is_own = |found: &Match| {
            !request.tokens[found.first()].is_stop && all.tokens.iter().all(|taken| taken.0 != found.first())
        };
        let found = lexicon.find(piece).into_iter().find(is_own).filter(|_| piece != "no")?;
        all.strength = all.strength.min(found.strength);
        all.tokens.extend(found.tokens);
    }
    all.tokens.sort_unstable();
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
