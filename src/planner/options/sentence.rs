//! Unquoted prose as a value: where it starts, and where the request goes on to other arguments.

use std::collections::HashSet;
use std::ops::Range;

use super::cue::{self, Cue, Slot};
use super::english::Class;
use super::offers::{Naming, Offer};
use super::rank::Ranked;
use super::request::Pause;
use super::{Scene, topic};
use crate::manifest::Argument;

/// The most tokens after a sentence that may be about other arguments.
const TAIL_LIMIT: usize = 16;
/// The most tokens before a colon that introduces a sentence.
const LEAD_LIMIT: usize = 12;

/// The runs of words after a cue or a colon. Where the user has quoted some words, those are the sentence.
pub(super) fn offers<'a>(naming: &Naming<'a>, ranked: &Ranked<'a>, scene: &Scene<'_>) -> Vec<Offer<'a>> {
    let (argument, cues, judge) = (naming.argument, &naming.cues, ranked.judge);
    let (request, tokens) = (scene.request, &scene.request.tokens);
    let length = tokens.iter().rposition(|token| !token.is(Class::Courtesy)).map_or(0, |last| last + 1);
    let topics = topic::find(ranked.command, scene.lexicon);
    let is_colon = |at: &usize| match tokens[*at].pause {
        Pause::Label => !tokens[*at].is_glued,
        // "agent, do this" is as good as a colon.
        pause => pause == Pause::Comma && *at == 0 && topics.iter().any(|topic| topic.found.last() == 0),
    };
    let colon = (0..length.min(LEAD_LIMIT)).find(is_colon);
    // In "note for later: …" the words up to the colon still lead in; after "note that" they are the note.
    let leads_in = |cue: &&Cue<'_>| colon > Some(cue.found.last()) && !tokens[cue.found.last()].is_stop;
    let cued = cues.iter().filter(|cue| cue.slot == Slot::Next && !leads_in(cue)).map(|cue| cue.found.last());
    let mut starts: Vec<_> = cued.chain(colon).map(|before| before + 1).filter(|&start| start < length).collect();
    starts.sort_unstable();
    starts.dedup();
    // The "about" of "know about" is a cue, and no start of what follows "know".
    let is_cue: Vec<_> = starts.iter().map(|start| start - 1).filter(|&at| tokens[at].is_stop).collect();
    starts.retain(|start| !is_cue.contains(start));
    starts.retain(|&start| {
        let mut near = tokens[start..].iter().take(LEAD_LIMIT / 2);
        let is_file =
            request.is_value[start] && tokens[start].text.contains(['.', '/']) && tokens[start].form.is_none();
        !is_file
            && tokens[start].quote.is_none()
            && !near.any(|token| token.quote.is_some() && token.text.contains(' '))
    });
    starts.retain(|&start| tokens[start..length].iter().any(|token| !token.is_stop));
    // "…, remember that"
    let closes = |cue: &&Cue<'_>| cue.slot == Slot::Previous && cue.found.last() + 1 == length && cue.found.first() > 1;
    let opening = cues.iter().find(closes).map(|cue| 0..cue.found.first());
    let opening = opening.filter(|run| tokens[run.clone()].iter().all(|token| token.quote.is_none()));
    if starts.is_empty() && opening.is_none() {
        let subject = topics.iter().map(|topic| topic.found.last()).filter(|&at| at < LEAD_LIMIT).max();
        return Vec::from_iter(subject.and_then(|subject| uncued(argument, subject + 1..length, ranked, scene)));
    }

    let meaningful = meaningful(argument, ranked, scene);
    let is_loose = |at: &usize| {
        let token = &tokens[*at];
        !(token.is_stop || token.is(Class::Negation) || token.is(Class::Contrast) || meaningful.contains(at))
    };
    let may_end = |end: &usize| {
        let (last, next) = (&tokens[end - 1], &tokens[*end]);
        let is_link = next.is(Class::Link) && !last.is(Class::Link) && !last.is(Class::Filler);
        (last.pause >= Pause::Comma || is_link) && (*end..length).any(|at| meaningful.contains(&at))
    };
    let offer = |value: Range<usize>| {
        let mut support = cue::support(cues, &value, true, judge, request);
        let after_colon = judge.when(colon.is_some_and(|colon| colon + 1 == value.start), "sentence after a colon");
        if after_colon.score > support.shared.score {
            support.shared = after_colon;
        }
        let evidence = judge.note("sentence")
            + judge.count("sentence holds values", value.clone().filter(|&at| scene.is_plain_value[at]).count())
            + judge.count("loose words after the sentence", (value.end..length).filter(is_loose).count())
            + judge.weigh("sentence starts early", ((length - value.start) as f32).ln())
            + judge.when(value.end < length, "sentence is cut short")
            + judge.when(!naming.is_usual, "value of an optional argument")
            + judge.word(format_args!("sentence opens with {}", request.stem(value.start).unwrap_or_default()))
            + judge.word(format_args!("sentence ends before {}", request.stem(value.end).unwrap_or_default()));
        let text = request.source(&value).to_owned();
        Offer { tokens: value, ..Offer::new(argument, vec![text], evidence) }.supported(support)
    };
    let runs = starts.into_iter().flat_map(|start| {
        let early = ((start + 1).max(length.saturating_sub(TAIL_LIMIT))..length).filter(may_end);
        early.chain([length]).map(move |end| start..end)
    });
    runs.chain(opening).map(offer).collect()
}

/// What follows the topic, as in "could the agent fix the build".
fn uncued<'a>(
    argument: &'a Argument,
    mut value: Range<usize>,
    ranked: &Ranked<'_>,
    scene: &Scene<'_>,
) -> Option<Offer<'a>> {
    value.start += usize::from(scene.request.tokens.get(value.start)?.says(&["to", "that"]));
    let words = scene.request.tokens.get(value.clone())?;
    let is_prose = words.len() > 2 && !words[0].is_stop && words.iter().all(|word| word.quote.is_none());
    let text = is_prose.then(|| scene.request.source(&value).to_owned())?;
    Some(Offer { tokens: value, ..Offer::new(argument, vec![text], ranked.judge.note("sentence has no cue")) })
}

/// The tokens that ask for the command or for another of its arguments, and those that such a cue points at.
fn meaningful(sentence: &Argument, ranked: &Ranked<'_>, scene: &Scene<'_>) -> HashSet<usize> {
    let others = ranked.command.arguments().filter(|other| !other.hidden && !std::ptr::eq(*other, sentence));
    let mut tokens: HashSet<_> = ranked.credits.iter().filter(|it| it.field.names()).map(|it| it.token).collect();
    let mut found: Vec<_> = topic::find(ranked.command, scene.lexicon).into_iter().map(|topic| topic.found).collect();
    for other in others {
        for cue in cue::find(other, scene.request, scene.lexicon) {
            tokens.extend(cue.found.tokens());
            let value =
                if cue.slot == Slot::Previous { cue.found.first().saturating_sub(1) } else { cue.found.last() + 1 };
            tokens.extend(other.takes_value().then_some(value));
        }
        let asking = other.values.iter().flat_map(|(value, asks)| asks.iter().chain(asks.is_empty().then_some(value)));
        found.extend(asking.flat_map(|phrase| scene.lexicon.find(phrase)));
    }
    tokens.extend(found.iter().flat_map(|it| it.tokens()));
    // The unit of an amount goes with its number.
    let amounts = scene.request.mentions.iter().filter(|mention| scene.is_plain_value[mention.tokens.start]);
    let rest: Vec<_> =
        amounts.filter(|it| tokens.contains(&it.tokens.start)).flat_map(|it| it.tokens.clone()).collect();
    tokens.extend(rest);
    tokens.retain(|&at| scene.request.tokens.get(at).is_some_and(|token| !token.is_stop));
    tokens
}
